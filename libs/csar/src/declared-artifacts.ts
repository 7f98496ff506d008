import { isUrl, packagePath, SourceError } from '@gybe/sol-models';
import type { Checksum, Place } from '@gybe/sol-models';
import { ARTIFACT_KEYS, type MetaBlock, type MetaValue } from './meta-blocks.js';

export interface DeclaredArtifact {
  /** A path in the package, or a URL. */
  path: string;
  checksum?: Checksum;
  /** The paths of its own signature, and of the certificate for that. */
  signature?: string;
  certificate?: string;
  place: Place;
}

const HASH_DIGITS = new Map([
  ['SHA-224', 56],
  ['SHA-256', 64],
  ['SHA-384', 96],
  ['SHA-512', 128],
]);

/** Returns the files that the blocks of TOSCA.meta or a manifest declare. */
export function declaredArtifacts(blocks: readonly MetaBlock[]): DeclaredArtifact[] {
  return blocks.flatMap((block) => {
    const name = block.get('name') ?? block.get('source');
    const hashed = block.get('hash') ?? block.get('algorithm');
    if (!name?.text) {
      if (!hashed) return [];
      throw new SourceError(hashed.place, `${hashed.key} has no Name or Source in its block`);
    }
    const path = isUrl(name.text) ? name.text : packagePath(name.text);
    const [signature, certificate] = ['signature', 'certificate'].map((key) => {
      const file = block.get(key)?.text;
      return file ? packagePath(file) : undefined;
    });
    const checksum = hashed && checksumOf(block, name);
    return { path, place: name.place, checksum, signature, certificate };
  });
}

/**
 * Reads the blocks that follow a signature. One counts only if it is a well-formed digest of a URL
 * or of one of `paths`.
 */
export function digestsIn(
  trailer: readonly MetaBlock[],
  paths: { has(path: string): boolean },
): DeclaredArtifact[] {
  return trailer.flatMap((block) => {
    try {
      return declaredArtifacts([block]).filter(
        ({ path, checksum }) => checksum && (isUrl(path) || paths.has(path)),
      );
    } catch (error) {
      if (error instanceof SourceError) return [];
      throw error;
    }
  });
}

function checksumOf(block: MetaBlock, name: MetaValue): Checksum {
  for (const [known, { key, place }] of block) {
    if (!ARTIFACT_KEYS.has(known)) throw new SourceError(place, `an artifact has no key ${key}`);
  }
  const algorithm = block.get('algorithm');
  const hash = block.get('hash');
  if (!algorithm || !hash) {
    throw new SourceError(name.place, 'an artifact needs both Algorithm and Hash, or neither');
  }

  const checksum = {
    algorithm: algorithm.text.toUpperCase().replace(/^SHA(?=\d)/, 'SHA-'),
    hash: hash.text.toLowerCase(),
  };
  const digits = HASH_DIGITS.get(checksum.algorithm);
  if (!digits) {
    const names = [...HASH_DIGITS.keys()].join(', ');
    throw new SourceError(algorithm.place, `Algorithm must be one of ${names}`);
  }
  if (checksum.hash.length !== digits || /[^\da-f]/.test(checksum.hash)) {
    throw new SourceError(hash.place, `a ${checksum.algorithm} Hash has ${digits} hex digits`);
  }
  return checksum;
}
