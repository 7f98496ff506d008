import { isEtsiTypesFile, packagePath, SourceError } from '@gybe/sol-models';
import type { VnfdEntry } from '@gybe/sol-models';
import type { Archive } from './archive.js';
import { declaredArtifacts, digestsIn } from './declared-artifacts.js';
import type { DeclaredArtifact } from './declared-artifacts.js';
import { parseMetaBlocks } from './meta-blocks.js';
import type { MetaFile, MetaValue } from './meta-blocks.js';
import { WHOLE_PACKAGE } from './zip-directory.js';

export const META_FILE = 'TOSCA-Metadata/TOSCA.meta';

export interface Layout {
  entry: VnfdEntry;
  /** TOSCA.meta's artifacts come first, then the manifest's. A file may be in both. */
  artifacts: DeclaredArtifact[];
  manifest?: string;
  /** The certificate for signatures that hold none. */
  certificate?: string;
}

/** Finds the descriptor and the declared files, in either layout of SOL004. */
export function readLayout(archive: Archive): Promise<Layout> {
  return archive.paths.has(META_FILE) ? layoutWithMeta(archive) : layoutWithoutMeta(archive);
}

async function layoutWithMeta(archive: Archive): Promise<Layout> {
  const meta = await readMeta(archive, META_FILE);
  const header = (key: string) => meta.blocks.find((block) => block.has(key))?.get(key);
  const entry = header('entry-definitions');
  if (!entry) throw new SourceError({ file: META_FILE, line: 1 }, 'Entry-Definitions is missing');

  // SOL004 added the `ETSI-` prefix in version 2.6.1.
  const manifest = header('etsi-entry-manifest') ?? header('entry-manifest');
  if (manifest && !manifest.text.endsWith('.mf')) {
    throw new SourceError(manifest.place, `${manifest.key} must name a file that ends in .mf`);
  }
  const files = manifest ? [meta, await readMeta(archive, existing(manifest, archive))] : [meta];
  const certificate = header('etsi-entry-certificate') ?? header('entry-certificate');
  return {
    entry: { path: existing(entry, archive) },
    manifest: manifest && packagePath(manifest.text),
    certificate: certificate && ifPresent(packagePath(certificate.text), archive),
    artifacts: artifactsIn(files, archive),
  };
}

async function layoutWithoutMeta(archive: Archive): Promise<Layout> {
  const atRoot = [...archive.paths].filter((path) => !path.includes('/'));
  const descriptors = atRoot.filter((path) => /\.ya?ml$/.test(path) && !isEtsiTypesFile(path));
  const [path] = descriptors;
  if (path === undefined || descriptors.length > 1) {
    const nested = [...archive.paths].find((file) => file.endsWith(`/${META_FILE}`));
    if (nested) {
      const folder = nested.slice(0, -META_FILE.length);
      throw new SourceError({ file: nested }, `is not at the root; zip only what is in ${folder}`);
    }
    throw new SourceError(
      WHOLE_PACKAGE,
      `needs ${META_FILE}, or else exactly one YAML file at its root (it has ${descriptors.length})`,
    );
  }

  const manifest = path.replace(/\.ya?ml$/, '.mf');
  const misnamed = atRoot.find((file) => file.endsWith('.mf') && file !== manifest);
  if (misnamed) throw new SourceError({ file: misnamed }, `the manifest must be named ${manifest}`);
  const files = archive.paths.has(manifest) ? [await readMeta(archive, manifest)] : [];
  return {
    entry: { path, standsAlone: true },
    manifest: ifPresent(manifest, archive),
    certificate: ifPresent(path.replace(/\.ya?ml$/, '.cert'), archive),
    artifacts: artifactsIn(files, archive),
  };
}

function ifPresent(path: string, { paths }: Archive): string | undefined {
  return paths.has(path) ? path : undefined;
}

function artifactsIn(files: MetaFile[], { paths }: Archive): DeclaredArtifact[] {
  return files.flatMap(({ blocks, trailer }) => [
    ...declaredArtifacts(blocks),
    ...digestsIn(trailer, paths),
  ]);
}

async function readMeta(archive: Archive, file: string): Promise<MetaFile> {
  return parseMetaBlocks(await archive.readText(file), file);
}

function existing({ key, text, place }: MetaValue, archive: Archive): string {
  const path = packagePath(text);
  if (archive.paths.has(path)) return path;
  throw new SourceError(place, `${key} names ${path}, which is not in the package`);
}
