import { createHash } from 'node:crypto';
import type { Hash } from 'node:crypto';
import { isUrl, SourceError } from '@gybe/sol-models';
import type { Checksum } from '@gybe/sol-models';
import { MAX_TEXT_BYTES } from './archive.js';
import type { Archive } from './archive.js';
import type { DeclaredArtifact } from './declared-artifacts.js';
import { isDiskImage } from './zip-directory.js';

type Hashed = DeclaredArtifact & { checksum: Checksum };

/**
 * Streams each file once, which proves its size and CRC, and checks the hashes declared for it. A
 * disk image with no hash is left packed.
 */
export async function verifyContents(
  archive: Archive,
  artifacts: readonly DeclaredArtifact[],
): Promise<void> {
  const claims = new Map<string, Hashed[]>();
  for (const { path, checksum, place } of artifacts) {
    if (!checksum || isUrl(path)) continue;
    if (!archive.paths.has(path)) throw new SourceError(place, `${path} is not in the package`);
    const ofFile = claims.get(path) ?? [];
    ofFile.push({ path, checksum, place });
    claims.set(path, ofFile);
  }
  for (const path of archive.paths) {
    if (claims.has(path) || !isDiskImage(path)) await verify(archive, path, claims.get(path) ?? []);
  }
}

async function verify(archive: Archive, path: string, claims: Hashed[]): Promise<void> {
  const hashes = new Map(claims.map(({ checksum }) => [checksum.algorithm, newHash(checksum)]));
  for await (const chunk of archive.chunks(path)) {
    for (const hash of hashes.values()) hash.update(chunk);
  }
  for (const [algorithm, hash] of hashes) {
    const actual = hash.digest('hex');
    const wrong = claims.find(
      ({ checksum }) => checksum.algorithm === algorithm && checksum.hash !== actual,
    );
    if (!wrong) continue;
    const cause = (await explainMismatch(archive, path, wrong.checksum)) ?? `its hash is ${actual}`;
    throw new SourceError(wrong.place, `${path} does not match its ${algorithm} Hash: ${cause}`);
  }
}

/**
 * Git and editors make these changes to text files. Undoing one shows whether it explains a wrong
 * hash.
 */
const CONVERSIONS: [string, (bytes: string) => string][] = [
  ['only its line endings differ (hashed with LF, now CRLF)', toLf],
  ['only its line endings differ (hashed with CRLF, now LF)', toCrlf],
  ['it has gained a byte-order mark', withoutBom],
  ['it has gained a byte-order mark and CRLF line endings', (bytes) => toLf(withoutBom(bytes))],
];

function toLf(bytes: string): string {
  return bytes.replaceAll('\r\n', '\n');
}

function toCrlf(bytes: string): string {
  return bytes.replace(/\r?\n/g, '\r\n');
}

function withoutBom(bytes: string): string {
  return bytes.replace(/^\xEF\xBB\xBF/, '');
}

async function explainMismatch(archive: Archive, path: string, checksum: Checksum) {
  if (archive.sizeOf(path) > MAX_TEXT_BYTES) return undefined;
  const bytes = (await archive.readBytes(path)).toString('latin1');
  return CONVERSIONS.find(
    ([, undo]) => newHash(checksum).update(undo(bytes), 'latin1').digest('hex') === checksum.hash,
  )?.[0];
}

function newHash({ algorithm }: Checksum): Hash {
  return createHash(algorithm.replace('-', ''));
}
