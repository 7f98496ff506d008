import {
  askedOf,
  checkPlanSize,
  notesOnRequest,
  rulesFor,
  type OperationPlan,
  type PlanContext,
} from '@gybe/lifecycle';
import type { LcmRequest, OperationType, PlannedStep } from '@gybe/sol-models';
import type { DecryptedInstance } from '@gybe/store';
import { withConfiguration } from '../configuration/plan-configuration.js';
import { observedRecord } from '../follow/observed-record.js';
import { withHooks } from '../hooks/plan-hooks.js';

/** The operation's own plan, with the package's hooks around it. */
export async function planOperation(
  request: LcmRequest,
  planning: PlanContext,
): Promise<OperationPlan> {
  const own = await withConfiguration(
    await rulesFor(request).plan(planning),
    request,
    planning,
    'do',
  );
  const plan = await withHooks(own, request, planning, 'do');
  checkGraph(plan.steps);
  checkPlanSize(request.operation, plan.steps);
  const notes = await notesOnRequest(request, planning, plan.outcome.instance);
  return { ...plan, notes: [...notes, ...(plan.notes ?? [])] };
}

/** A repeated id or a forward edge would run steps out of order, or never. */
function checkGraph(steps: PlannedStep[]): void {
  const seen = new Set<string>();
  for (const { id, after } of steps) {
    if (seen.has(id)) throw new Error(`The plan has two steps named '${id}'.`);
    const missing = after.find((predecessor) => !seen.has(predecessor));
    if (missing !== undefined) throw new Error(`Step '${id}' comes before '${missing}'.`);
    seen.add(id);
  }
}

/** The instance with the VNFCs and the replicas that its VIM has now. */
export async function observeVnfcs(
  open: DecryptedInstance,
  planning: PlanContext,
  completed?: OperationType,
): Promise<DecryptedInstance> {
  if (open.instance.instantiationState !== 'INSTANTIATED') return open;
  const { before, openPackage } = planning;
  const { driver, context } = planning.connect();
  const observation = await driver.observe(open.deployment, context);
  const observer = { role: 'operation', before, completed, openPackage } as const;
  const observed = await observedRecord(open, observation, observer);
  const only = new Set(Object.keys(observed.objectDrift ?? {}));
  if (only.size === 0) return observed;

  // The operation may have ended some drift. If that cannot be told now, the follower will.
  const report = await driver
    .readDrift?.({ ...askedOf(observed, openPackage), only }, context)
    .catch(() => undefined);
  return report
    ? observedRecord({ ...open, objectDrift: report.findings }, observation, observer)
    : observed;
}

/** The same steps with every edge turned round: a step is undone after all that followed it. */
export function reversePlan(steps: PlannedStep[]): PlannedStep[] {
  const successors = new Map(steps.map(({ id }): [string, string[]] => [id, []]));
  for (const { id, after } of steps) {
    for (const predecessor of after) successors.get(predecessor)?.push(id);
  }
  return steps.toReversed().map(({ id, summary, data }) => ({
    id,
    summary: `Undo: ${summary}`,
    after: successors.get(id) ?? [],
    data,
  }));
}
