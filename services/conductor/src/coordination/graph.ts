import type { PlannedStep } from '@gybe/sol-models';

// Puts coordination steps into a plan. Edges are only ever added, since a rollback reverses the
// driver's steps alone, and must find them still in order.

export interface Wave<Item> {
  /** What its steps take away, but for what an earlier wave has taken. */
  items: Item[];
  steps: PlannedStep[];
}

/**
 * Groups the steps that take something away. Those of one wave do not wait for each other, and each
 * follows one of the wave before. Any other step is in the last wave that it follows. The first
 * entry has the steps that follow no removal.
 */
export function inWaves<Item>(
  steps: PlannedStep[],
  removedBy: (step: PlannedStep) => Item[],
): Wave<Item>[] {
  const waves: Wave<Item>[] = [{ items: [], steps: [] }];
  const depths = new Map<string, number>();
  const takenAt = new Map<Item, number>();
  const isTakenBy = (depth: number, item: Item) => (takenAt.get(item) ?? Infinity) <= depth;
  for (const step of steps) {
    const deepest = step.after.reduce((depth, id) => Math.max(depth, depths.get(id) ?? 0), 0);
    const items = removedBy(step).filter((item) => !isTakenBy(deepest, item));
    const depth = deepest + Math.min(items.length, 1);
    depths.set(step.id, depth);
    const wave = (waves[depth] ??= { items: [], steps: [] });
    wave.steps.push(step);
    for (const item of items) {
      if (!isTakenBy(depth, item)) wave.items.push(item);
      takenAt.set(item, depth);
    }
  }
  return waves;
}

/**
 * Has each wave wait for its `asks`, which wait for all that the wave did. The first asks come
 * before every step, so a refusal finds nothing changed. A plan that takes nothing away has one
 * wave, with no items.
 */
export function withAsksBefore<Item>(
  [lead, first, ...later]: Wave<Item>[],
  asks: (items: Item[], position: number) => PlannedStep[],
): PlannedStep[] {
  const opening = {
    items: first?.items ?? [],
    steps: [lead, first].flatMap((w) => w?.steps ?? []),
  };
  return [opening, ...later].flatMap(({ items, steps }, position) => {
    const own = new Set(steps.map(({ id }) => id));
    const isEntry = ({ after }: PlannedStep) => !after.some((id) => own.has(id));
    const earlier = steps.filter(isEntry).flatMap(({ after }) => after);
    const chain = inSequence(asks(items, position), [...new Set(earlier)]);
    const gate = chain.slice(-1).map(({ id }) => id);
    const gated = (step: PlannedStep) => ({ ...step, after: [...step.after, ...gate] });
    return [...chain, ...steps.map((step) => (isEntry(step) ? gated(step) : step))];
  });
}

/** Puts each step's `asks` between it and the steps that follow it. */
export function withAsksAfter(
  steps: PlannedStep[],
  asks: (step: PlannedStep) => PlannedStep[],
): PlannedStep[] {
  const gates = new Map<string, string>();
  return steps.flatMap((step) => {
    const after = [...step.after, ...step.after.flatMap((id) => gates.get(id) ?? [])];
    const chain = inSequence(asks(step), [step.id]);
    const gate = chain.at(-1);
    if (gate) gates.set(step.id, gate.id);
    return [{ ...step, after }, ...chain];
  });
}

export function withAsksAtEnd(steps: PlannedStep[], asks: PlannedStep[]): PlannedStep[] {
  const followed = new Set(steps.flatMap(({ after }) => after));
  const last = steps.map(({ id }) => id).filter((id) => !followed.has(id));
  return [...steps, ...inSequence(asks, last)];
}

function inSequence(steps: PlannedStep[], after: string[]): PlannedStep[] {
  return steps.map((step, position) => {
    const previous = steps[position - 1];
    return { ...step, after: previous ? [previous.id] : after };
  });
}
