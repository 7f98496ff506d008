import type { X509Certificate } from 'node:crypto';
import { isUrl, SourceError, type Place } from '@gybe/sol-models';
import type { Archive } from '../archive.js';
import type { DeclaredArtifact } from '../declared-artifacts.js';
import { META_FILE, readLayout, type Layout } from '../layout.js';
import { inMiB, WHOLE_PACKAGE } from '../zip-directory.js';
import { findDistrust, parseCertificates, subjectOf } from './certificates.js';
import { usable, verifyCms, type Content } from './cms.js';

export interface Trust {
  /** Without any, a signature proves that nothing has changed, and not who made it. */
  authorities?: readonly X509Certificate[];
  requiresSignature?: boolean;
}

/** A signature that covers every file of a package. */
export interface PackageSignature {
  /** SOL004's option 1 is a signed manifest, and option 2 a wrapper. */
  option: 'OPTION_1' | 'OPTION_2';
  signer: X509Certificate;
}

const MAX_SIGNATURE_BYTES = 2 ** 20;
/** Each costs a pass over its file, and a search for a chain. */
const MAX_SIGNED_ARTIFACTS = 2000;
const SIGNATURE_START = /^[ \t]*-----BEGIN (?:CMS|PKCS7)-----/m;

/** Splits a manifest into what is signed and its signature, which is empty if there is none. */
export function splitManifest(bytes: Buffer): { signed: Buffer; signature: Buffer } {
  const start = SIGNATURE_START.exec(bytes.toString('latin1'))?.index ?? bytes.length;
  return { signed: bytes.subarray(0, start), signature: bytes.subarray(start) };
}

/**
 * Checks every signature of a package, and returns the outermost that covers all of it. That of a
 * manifest rests on its hashes, which `verifyContents` checks.
 *
 * @throws SourceError
 */
export async function verifySignatures(
  archive: Archive,
  layout: Layout,
  trust: Trust,
): Promise<PackageSignature | undefined> {
  const ofWrapper = await verifyWrapper(archive, trust);
  const ofManifest = await verifyManifest(archive, layout, trust);
  if (ofManifest && !ofWrapper) requireCover(archive, layout, ofManifest.place);
  await verifyArtifacts(archive, layout, ofManifest?.certificates ?? [], trust);

  if (ofWrapper) return { option: 'OPTION_2', signer: ofWrapper.signer };
  if (ofManifest) return { option: 'OPTION_1', signer: ofManifest.signer };
  if (!trust.requiresSignature) return undefined;
  throw new SourceError(WHOLE_PACKAGE, 'is not signed, and only signed packages are accepted');
}

async function verifyWrapper({ wrapper }: Archive, trust: Trust) {
  if (!wrapper) return undefined;
  const { archive, csar, signature, certificates } = wrapper;
  const supplied = await certificatesIn(archive, certificates);
  const subject = { name: csar, content: () => archive.chunks(csar) };
  return verify(await signatureIn(archive, signature), subject, supplied, trust);
}

async function verifyManifest(archive: Archive, { manifest, certificate }: Layout, trust: Trust) {
  if (!manifest) return undefined;
  const lines = (await archive.readText(manifest)).split(/\r\n?|\n/);
  const place = { file: manifest, line: lines.findIndex((text) => SIGNATURE_START.test(text)) + 1 };
  if (place.line === 0) return undefined;

  const { signed, signature } = splitManifest(await archive.readBytes(manifest));
  if (signature.length === 0) throw new SourceError(place, 'a signed manifest must be UTF-8');
  if (signature.length > MAX_SIGNATURE_BYTES) throw tooLarge(place);
  const supplied = await certificatesIn(archive, certificate ? [certificate] : []);
  const subject = { name: 'the lines before it', content: () => [signed] };
  return { ...(await verify({ bytes: signature, place }, subject, supplied, trust)), place };
}

/**
 * Any file may be run, declared or not: charts and Heat templates are found by their folder. So
 * each needs a hash that the signature vouches for, but for the files that make up signatures.
 */
function requireCover(archive: Archive, layout: Layout, signature: Required<Place>): void {
  const { artifacts, certificate } = layout;
  const late = artifacts.find(
    ({ place }) => place.file === signature.file && (place.line ?? 0) > signature.line,
  );
  if (late) throw new SourceError(late.place, 'follows the signature, which does not cover it');

  const hashed = artifacts.filter(({ checksum }) => checksum);
  const hasMeta = hashed.some(({ path, place }) => path === META_FILE && place.file !== META_FILE);
  const covered = new Set([signature.file, certificate]);
  for (const artifact of hashed.filter(({ place }) => hasMeta || place.file !== META_FILE)) {
    covered.add(artifact.path).add(artifact.signature).add(artifact.certificate);
  }
  // TOSCA.meta says which files the manifest and the certificate are, so nothing else may excuse it.
  if (!hasMeta) covered.delete(META_FILE);
  const urls = artifacts.map(({ path }) => path).filter(isUrl);
  const [first, ...more] = [...archive.paths, ...urls].filter((path) => !covered.has(path));
  if (first === undefined) return;
  throw new SourceError(
    signature,
    `the signature does not cover ${first}${more.length > 0 ? ` and ${more.length} more` : ''}: ` +
      'a signed manifest needs a Hash of every file',
  );
}

/**
 * The files that may be deployed or run. Where a manifest signs the package, a certificate or a
 * signature without a hash is left out: anybody can put a chart or a script around its PEM block.
 */
export async function deployableFiles(archive: Archive): Promise<string[]> {
  const { manifest, certificate, artifacts } = await readLayout(archive);
  const isSigned = manifest !== undefined && SIGNATURE_START.test(await archive.readText(manifest));
  if (!isSigned || archive.wrapper) return [...archive.paths];
  const unhashed = new Set([certificate]);
  for (const artifact of artifacts) unhashed.add(artifact.signature).add(artifact.certificate);
  for (const { path, checksum } of artifacts) if (checksum) unhashed.delete(path);
  return [...archive.paths].filter((path) => !unhashed.has(path));
}

/** What lies at a URL is held to its hash when it is fetched. */
async function verifyArtifacts(
  archive: Archive,
  layout: Layout,
  ofManifest: readonly X509Certificate[],
  trust: Trust,
): Promise<void> {
  const signed = layout.artifacts.filter(
    (artifact): artifact is DeclaredArtifact & { signature: string } =>
      artifact.signature !== undefined && !isUrl(artifact.path),
  );
  if (signed.length > MAX_SIGNED_ARTIFACTS) {
    throw new SourceError(WHOLE_PACKAGE, `has more than ${MAX_SIGNED_ARTIFACTS} signed artifacts`);
  }
  const seen = new Set<string>();
  for (const { path, place, signature, certificate = layout.certificate } of signed) {
    // TOSCA.meta and the manifest may say the same.
    const pair = JSON.stringify([path, signature]);
    if (seen.has(pair)) continue;
    seen.add(pair);
    const missing = [path, signature].find((file) => !archive.paths.has(file));
    if (missing) throw new SourceError(place, `${missing} is not in the package`);
    const supplied = certificate ? await certificatesIn(archive, [certificate]) : ofManifest;
    const subject = { name: path, content: () => archive.chunks(path) };
    await verify(await signatureIn(archive, signature), subject, supplied, trust);
  }
}

async function verify(
  signature: { bytes: Buffer; place: Place },
  subject: { name: string; content: Content },
  supplied: readonly X509Certificate[],
  { authorities }: Trust,
) {
  const { signers, certificates } = await verifyCms(signature, subject, supplied);
  for (const signer of signers) {
    const reason = authorities && (await findDistrust(signer, certificates, authorities));
    if (!reason) continue;
    throw new SourceError(signature.place, `the certificate of ${subjectOf(signer)} ${reason}`);
  }
  return { signer: signers[0], certificates };
}

async function signatureIn(archive: Archive, file: string) {
  if (archive.sizeOf(file) > MAX_SIGNATURE_BYTES) throw tooLarge({ file });
  return { bytes: await archive.readBytes(file), place: { file } };
}

async function certificatesIn(archive: Archive, files: string[]): Promise<X509Certificate[]> {
  const found: X509Certificate[] = [];
  for (const file of files) {
    const { bytes, place } = await signatureIn(archive, file);
    try {
      found.push(...parseCertificates(bytes).map(usable));
    } catch {
      throw new SourceError(place, 'is not an X.509 certificate in PEM or DER');
    }
  }
  return found;
}

function tooLarge(place: Place): SourceError {
  const limit = inMiB(MAX_SIGNATURE_BYTES);
  return new SourceError(place, `a signature or a certificate may have up to ${limit}`);
}
