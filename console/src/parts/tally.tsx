import type { Standing, Standings } from '@gybe/sol-models';
import { formatNumber } from '../words.js';
import type { Tone } from './badge.js';

export interface Share {
  tone: Tone;
  /** Follows the count: "degraded". */
  label: string;
  count: number;
}

/** A bar in proportion to some counts, and the same in words. `of` leaves room for those to come. */
export function Tally({ shares, of = 0 }: { shares: Share[]; of?: number }) {
  const rest = of - shares.reduce((sum, { count }) => sum + count, 0);
  return (
    <div class="tally">
      <div class="bar" aria-hidden="true">
        {shares.map(({ tone, count }) => (
          <span class={tone} style={{ flexGrow: count }} />
        ))}
        {rest > 0 && <span style={{ flexGrow: rest }} />}
      </div>
      <small>
        {shares.map(({ tone, label, count }, index) => (
          <>
            {index > 0 && ', '}
            <span class={tone}>
              {formatNumber(count)} {label}
            </span>
          </>
        ))}
      </small>
    </div>
  );
}

/** Worst first. */
const STANDINGS: Record<Standing, [Tone, string]> = {
  degraded: ['bad', 'degraded'],
  failed: ['bad', 'failed'],
  unknown: ['warn', 'unknown'],
  alarmed: ['bad', 'alarmed'],
  drifting: ['warn', 'drifting'],
  changing: ['busy', 'changing'],
  healthy: ['good', 'healthy'],
  idle: ['idle', 'not running'],
};

/** In the order of `looks`, and without those that are not counted. */
export function sharesOf<Name extends string>(
  counts: Partial<Record<Name, number>>,
  looks: Record<Name, readonly [Tone, string]>,
): Share[] {
  return (Object.entries(looks) as [Name, [Tone, string]][])
    .map(([name, [tone, label]]) => ({
      tone,
      label: label.toLowerCase(),
      count: counts[name] ?? 0,
    }))
    .filter(({ count }) => count > 0);
}

export function sharesOfFleet(standings: Standings): Share[] {
  return sharesOf(standings, STANDINGS);
}
