import type { Point } from '@gybe/sol-models';

/** A value may be this late without any being missing. */
const SLACK_MS = 2000;

/**
 * Splits a series wherever values are missing. Those that a webhook brings may come less often than
 * their job's period, so the usual spacing counts too.
 */
export function runsOf(points: Point[], periodMs: number): Point[][] {
  const spacings = points.map(([at], index) => at - (points[index - 1]?.[0] ?? at - periodMs));
  const median = spacings.toSorted((a, b) => a - b)[Math.floor((spacings.length - 1) / 2)] ?? 0;
  const longest = 1.5 * Math.max(periodMs, median) + SLACK_MS;
  const starts = spacings.flatMap((spacing, index) =>
    index === 0 || spacing > longest ? index : [],
  );
  return starts.map((start, index) => points.slice(start, starts[index + 1]));
}
