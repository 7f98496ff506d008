import { createHash } from 'node:crypto';
import { isJsonObject } from '@gybe/sol-models';
import type { AlertKind, AlertRow } from '@gybe/store';

// The labels of a real alert are about a third of a kilobyte.
export const MAX_LABEL_CHARACTERS = 16_384;

/** One entry of a webhook message. */
export interface Delivery extends Pick<
  AlertRow,
  'episodeKey' | 'kind' | 'labels' | 'status' | 'startsAt' | 'trace'
> {
  /** Why it is malformed, if it is. */
  flaw?: string;
}

export function readDelivery(kind: AlertKind, entry: unknown): Delivery {
  const malformed = (flaw: string, labels = {}): Delivery => ({
    episodeKey: hash([kind, entry]),
    kind,
    labels,
    status: null,
    startsAt: null,
    flaw: `The alert is malformed: ${flaw}.`,
  });
  if (!isJsonObject(entry) || !isJsonObject(entry.labels)) return malformed("it has no 'labels'");
  if (JSON.stringify(entry.labels).length > MAX_LABEL_CHARACTERS) {
    return malformed(`its labels are longer than ${MAX_LABEL_CHARACTERS} characters`);
  }
  const pairs = Object.entries(entry.labels).sort(([a], [b]) => (a < b ? -1 : 1));
  const texts = pairs.filter((pair): pair is [string, string] => typeof pair[1] === 'string');
  const labels = Object.fromEntries(texts);
  const [nonText] = pairs.find(([, value]) => typeof value !== 'string') ?? [];
  if (nonText !== undefined) return malformed(`label '${nonText}' is not a string`, labels);

  const { status } = entry;
  if (status !== 'firing' && status !== 'resolved') {
    return malformed("'status' must be firing or resolved", labels);
  }
  const startsAt = toInstant(entry.startsAt);
  if (!startsAt) return malformed("'startsAt' must be an RFC 3339 time", labels);

  // With the kind in the key, a copy sent to the wrong endpoint cannot mask the right one.
  return { episodeKey: hash([kind, texts, startsAt]), kind, labels, status, startsAt };
}

const RFC_3339 = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9})\d*)?(Z|[+-]\d\d:\d\d)$/;

/** One spelling for each instant: UTC, no trailing zeros. A `Date` would lose the nanoseconds. */
function toInstant(time: unknown): string | undefined {
  const match = typeof time === 'string' && RFC_3339.exec(time.toUpperCase());
  if (!match) return undefined;
  const [, seconds = '', decimals = '', offset = ''] = match;
  const date = new Date(seconds + offset);
  if (Number.isNaN(date.getTime())) return undefined;
  return date.toISOString().replace('.000', `.${decimals}`.replace(/\.?0*$/, ''));
}

function hash(identity: unknown): string {
  return createHash('sha256').update(JSON.stringify(identity)).digest('hex');
}
