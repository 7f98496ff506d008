import type { Progress } from './progress.js';

/** No route gives more than this at once. */
const PART_SIZE = 200;

export interface LimitOptions {
  limit: number;
  all?: boolean;
}

type Part<Item> = Promise<{ items: Item[]; next?: string }>;

/** Reads a list that comes newest first, in as many parts as it takes, and says if more remain. */
export async function readNewest<Item>(
  progress: Progress,
  { limit, all }: LimitOptions,
  readPart: (query: { before: string | undefined; limit: string }) => Part<Item>,
): Promise<Item[]> {
  const most = all ? Infinity : limit;
  const found: Item[] = [];
  let before: string | undefined;
  do {
    const size = Math.min(most - found.length, PART_SIZE);
    const { items, next } = await readPart({ before, limit: String(size) });
    found.push(...items);
    before = next;
  } while (before !== undefined && found.length < most);
  if (before !== undefined) progress.line(`The newest ${limit}; --all shows the rest.`);
  return found;
}
