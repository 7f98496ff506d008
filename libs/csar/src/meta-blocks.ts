import { SourceError } from '@gybe/sol-models';
import type { Place } from '@gybe/sol-models';

export interface MetaValue {
  /** The key keeps the case in which it was written. */
  key: string;
  text: string;
  place: Place;
}

/**
 * Keys are in lower case, because tools disagree on the case of `Created-By` and `Content-Type`.
 */
export type MetaBlock = ReadonlyMap<string, MetaValue>;

export interface MetaFile {
  blocks: MetaBlock[];
  /**
   * These blocks follow the first signature or certificate, where signing tools may print any text.
   */
  trailer: MetaBlock[];
}

export const ARTIFACT_KEYS = new Set([
  'name',
  'source',
  'algorithm',
  'hash',
  'content-type',
  'signature',
  'certificate',
]);

const MAX_LINES = 200_000;
const PEM_BLOCK = /^[^\S\r\n]*-----BEGIN[^]*?(?:-----END.*|$(?![^]))/gm;

/** Reads TOSCA.meta or a manifest: blocks of `Key: value` lines, split by blank lines. */
export function parseMetaBlocks(text: string, file: string): MetaFile {
  // A signature's lines are blanked and not removed, so that later line numbers stay right.
  const unsigned = text.replace(PEM_BLOCK, (pem) => pem.replace(/[^\r\n]+/g, ''));
  const lines = unsigned.split(/\r\n?|\n/, MAX_LINES + 1);
  if (lines.length > MAX_LINES) throw new SourceError({ file }, `has more than ${MAX_LINES} lines`);

  const signedFrom = text.split(/\r\n?|\n/).findIndex((line) => /^\s*-----BEGIN/.test(line));
  const parsed: MetaFile = { blocks: [], trailer: [] };
  let block: Map<string, MetaValue> | undefined;
  let previous: MetaValue | undefined;
  for (const [index, line] of lines.entries()) {
    const content = line.trim();
    if (content.startsWith('#')) continue;

    const isTrailer = signedFrom >= 0 && index >= signedFrom;
    const blocks = isTrailer ? parsed.trailer : parsed.blocks;
    const place = { file, line: index + 1 };
    const [, key, value = ''] = /^(?:- +)?([\w.-]+)[ \t]*:(?!\/\/)(.*)$/.exec(content) ?? [];
    if (key) {
      const name = key.toLowerCase();
      if (!block || startsNextBlock(name, value.trim(), block)) blocks.push((block = new Map()));
      previous = { key, text: value.trim().replace(/^(["'])(.*)\1$/, '$2'), place };
      block.set(name, previous);
    } else if (!content) {
      block = previous = undefined;
    } else if (isTrailer) {
      continue;
    } else if (previous && /^\s/.test(line)) {
      previous.text += previous.text ? ` ${content}` : content;
    } else {
      throw new SourceError(place, 'expected a line of the form "Key: value"');
    }
  }
  return parsed;
}

/**
 * SOL004 needs no blank line between the sections of a manifest, and tools leave it out between
 * two blocks. A section, such as `non_mano_artifact_sets`, and each set in it begin with a bare key.
 */
function startsNextBlock(key: string, value: string, block: MetaBlock): boolean {
  if (block.has(key)) return true;
  if (!ARTIFACT_KEYS.has(key)) return value === '';
  const [first = ''] = block.keys();
  return (key === 'name' || key === 'source') && !ARTIFACT_KEYS.has(first);
}
