import type { PlannedStep } from '@gybe/sol-models';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { inWaves, withAsksBefore } from './graph.js';

type Step = PlannedStep<number[]>;

const some = fc.array(fc.nat(11), { maxLength: 3 });
const plans = fc.array(fc.record({ after: some, data: some }), { maxLength: 12 }).map((drafts) =>
  drafts.map(({ after, data }, position): Step => {
    const earlier = after.filter((each) => each < position);
    return { id: String(position), summary: '', after: earlier.map(String), data };
  }),
);

test('in any plan, what a step takes away has been asked for, and the order is kept', () => {
  const holds = fc.property(plans, (steps) => {
    const waves = inWaves(steps, ({ data }) => data as number[]);
    const ask = (data: number[], wave: number) => [
      { id: `ask ${wave}`, summary: '', after: [], data },
    ];
    const ancestors = new Map<string, Set<Step>>();
    const asks: Step[] = [];
    for (const step of withAsksBefore(waves, ask) as Step[]) {
      expect(step.after.filter((id) => !ancestors.has(id))).toEqual([]);
      const before = new Set(step.after.flatMap((id) => [...(ancestors.get(id) ?? [])]));
      ancestors.set(step.id, new Set([...before, step]));
      const original = steps.find(({ id }) => id === step.id);
      if (!original) {
        expect(asks.filter((earlier) => !before.has(earlier))).toEqual([]);
        asks.push(step);
        continue;
      }
      const awaited = asks.filter((each) => before.has(each));
      expect(awaited[0]?.id).toBe('ask 0');
      expect(awaited.flatMap(({ data }) => data)).toEqual(expect.arrayContaining(step.data));
      expect(step.after).toEqual(expect.arrayContaining(original.after));
    }
    expect(ancestors.size).toBe(steps.length + asks.length);
  });
  fc.assert(holds, { seed: 2002, numRuns: 300 });
});
