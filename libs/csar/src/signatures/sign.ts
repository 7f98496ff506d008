import { posix } from 'node:path';
import { readVnfd, toWireTime, type VnfdIdentity } from '@gybe/sol-models';
import { bytesOf, withArchive, type Archive } from '../archive.js';
import { META_FILE, readLayout, type Layout } from '../layout.js';
import { writeZip, type ZipEntry } from '../write-zip.js';
import { digestOf, signCms, type SigningKey } from './cms.js';
import { splitManifest, type PackageSignature } from './verify.js';

/** SOL004's grammar has the digests before this section. */
const ARTIFACT_SETS = /^non_mano_artifact_sets:|$(?![^])/m;

/**
 * Writes a signed copy of a package to the new file `destination`. The signature replaces one of
 * the same option, and a wrapper is never kept. It does not check the package.
 */
export function signPackage(
  zipPath: string,
  destination: string,
  option: PackageSignature['option'],
  key: SigningKey,
): Promise<void> {
  return withArchive(zipPath, async (archive) => {
    const entries = option === 'OPTION_1' ? withSignedManifest : wrapped;
    await writeZip(destination, await entries(archive, key));
  });
}

async function wrapped({ source }: Archive, key: SigningKey): Promise<ZipEntry[]> {
  const { size, bytes } = await bytesOf(source);
  const content = () => bytes(0, size);
  return [
    { path: 'package.csar', size, content },
    inMemory('package.cms', await signCms(content, key)),
  ];
}

async function withSignedManifest(archive: Archive, key: SigningKey): Promise<ZipEntry[]> {
  const layout = await readLayout(archive);
  const { entry } = layout;
  const manifest = layout.manifest ?? `${posix.parse(entry.path).name}.mf`;
  if (!layout.manifest && archive.paths.has(manifest)) {
    throw new Error(`Name ${manifest} in TOSCA.meta as ETSI-Entry-Manifest, or remove it.`);
  }
  const files = [...archive.paths]
    .filter((path) => path !== manifest)
    .map((path): ZipEntry => ({ path, ...archive.entry(path) }));
  if (!layout.manifest && archive.paths.has(META_FILE)) {
    const meta = (await archive.readText(META_FILE)).replace(
      /^[ \t]*Entry-Definitions[ \t]*:/im,
      (line) => `ETSI-Entry-Manifest: ${manifest}\n${line}`,
    );
    files[files.findIndex(({ path }) => path === META_FILE)] = inMemory(META_FILE, meta);
  }

  const head = layout.manifest
    ? splitManifest(Buffer.from(await archive.readText(manifest))).signed.toString()
    : metadataOf((await readVnfd(entry, archive)).vnfd.identity);
  const digests = await missingDigests(files, layout);
  const text = `${head.trimEnd()}\n\n`.replace(ARTIFACT_SETS, (sets) => digests + sets);
  const signature = await signCms(() => [Buffer.from(text)], key);
  return [...files, inMemory(manifest, text + signature)];
}

function metadataOf({ vnfProvider, vnfProductName, vnfdVersion }: VnfdIdentity): string {
  const lines = Object.entries({
    vnf_provider_id: vnfProvider,
    vnf_product_name: vnfProductName,
    vnf_release_date_time: toWireTime(Date.now()),
    vnf_package_version: vnfdVersion,
  }).map(([name, value]) => `${name}: ${value.replace(/\s+/g, ' ')}\n`);
  return `metadata:\n${lines.join('')}`;
}

async function missingDigests(files: ZipEntry[], { manifest, artifacts }: Layout) {
  const hashed = artifacts.filter(({ checksum, place }) => checksum && place.file === manifest);
  const listed = new Set(hashed.map(({ path }) => path));
  let text = '';
  for (const { path, content } of files.filter((file) => !listed.has(file.path))) {
    const hash = (await digestOf('sha256', content)).toString('hex');
    text += `Source: ${path}\nAlgorithm: SHA-256\nHash: ${hash}\n\n`;
  }
  return text;
}

function inMemory(path: string, text: string): ZipEntry {
  const bytes = Buffer.from(text);
  return { path, size: bytes.length, content: () => [bytes], compress: true };
}
