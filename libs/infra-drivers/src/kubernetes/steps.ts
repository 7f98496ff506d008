import { Problem, type Effect, type PlannedStep } from '@gybe/sol-models';
import { keyOf, type ObjectRef } from './api/resources.js';
import type { StepData } from './plan-data.js';

/**
 * A join step costs the runner a checkpoint, so it is used only where direct edges would be many.
 */
const MAX_EDGES_PER_STEP = 8;

export type Step = PlannedStep<StepData>;
export type UnorderedStep<Data = StepData> = Omit<PlannedStep<Data>, 'after'>;

/** Orders each layer after the one before it, with edges linear in the number of steps. */
export function inLayers<Data = StepData>(
  layers: UnorderedStep<Data>[][],
): PlannedStep<Data | StepData>[] {
  let previous: string[] = [];
  return layers
    .filter((layer) => layer.length > 0)
    .flatMap((layer, index) => {
      const edges = previous.length * layer.length;
      const joins: Step[] =
        edges > MAX_EDGES_PER_STEP * (previous.length + layer.length)
          ? [join(`join-${index}`, previous)]
          : [];
      const after = joins.length > 0 ? joins.map(({ id }) => id) : previous;
      previous = layer.map(({ id }) => id);
      return [...joins, ...layer.map((step) => ({ ...step, after }))];
    });
}

export function join(id: string, after: string[]): Step {
  return { id, summary: 'Wait for the steps before', after, data: { action: 'join' } };
}

export function stepId(verb: string, ref: ObjectRef): string {
  return `${verb}:${keyOf(ref)}`;
}

/** Returns the ids of the steps that no other follows. */
export function lastOf(steps: Pick<Step, 'id' | 'after'>[]): string[] {
  const followed = new Set(steps.flatMap(({ after }) => after));
  return steps.map(({ id }) => id).filter((id) => !followed.has(id));
}

export function effect(
  action: Effect['action'],
  { kind, namespace, name }: ObjectRef,
  reason: string,
): Effect {
  return { action, kind, namespace, name, reason };
}

const MAX_LISTED = 10;

/** Joins items for a message, as in "a, b, c and 7 more". */
export function listed(items: string[], separator = ', '): string {
  const rest = items.length - MAX_LISTED;
  return items.slice(0, MAX_LISTED).join(separator) + (rest > 0 ? ` and ${rest} more` : '');
}

export function keysNamed(keys: string[]): string {
  return `${keys.length > 1 ? 'keys' : 'key'} ${listed(keys.map((key) => `'${key}'`))}`;
}

export function refusal(reason: string): Problem {
  return new Problem(422, reason);
}
