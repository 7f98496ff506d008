import type { Effect, PlannedStep } from '@gybe/sol-models';
import { DONE, type Plan, type StepOutcome } from '../../driver.js';
import type { PlanRequest } from '../../plan-request.js';
import type { InstanceReader, StepClient } from '../api/client.js';
import { describe, refOf, type ObjectRef, type Pod } from '../api/resources.js';
import { isDriven, listAutoscalers } from '../autoscalers.js';
import { is, isScalable, PODS, STATEFUL_SETS } from '../kinds.js';
import type { KubernetesDeployment, StepData, SurplusStep, VduWorkload } from '../plan-data.js';
import { desiredPods, isLive, isReady, ordinalOf, uidOf } from '../pods.js';
import { effect, lastOf, listed, stepId, type Step } from '../steps.js';
import { replicasIn } from '../vdus.js';
import { readWorkload } from '../workloads.js';

// A controller chooses for itself which Pods go when it shrinks. A function can drain only those
// that it is told of, so here Gybe makes the choice, and has the controller follow it.

/**
 * Of equally ready Pods, a ReplicaSet removes those with the lowest cost first:
 * https://kubernetes.io/docs/concepts/workloads/controllers/replicaset/#pod-deletion-cost
 */
const DELETION_COST = 'controller.kubernetes.io/pod-deletion-cost';
const LOWEST_COST = '-2147483647';

type Request = PlanRequest<KubernetesDeployment>;

interface Surplus {
  workload: VduWorkload;
  pods: Pod[];
}

/** Gives the plan an effect for each Pod that goes because its workload shrinks, if asked to. */
export async function withSurplusNamed<Data, Deployment extends KubernetesDeployment>(
  reader: InstanceReader,
  request: Request,
  plan: Plan<Data, Deployment>,
): Promise<Plan<Data | StepData, Deployment>> {
  if (!request.namesRemovals || !('deployment' in request)) return plan;
  const surpluses = await findSurpluses(reader, request, plan);
  const pinned = surpluses.filter(({ workload }) => !is(workload.ref, STATEFUL_SETS));
  const marks = pinned.map((surplus) => stepOf(surplus, 'mark', []));
  const named = plan.steps.map((step): PlannedStep<Data> => {
    const own = surpluses.filter(({ workload }) => step === stepThatResizes(plan, workload.ref));
    const deletions = own.flatMap(({ workload, pods }) =>
      pods.map((pod) =>
        effect('delete', refOf(PODS, pod.metadata), `${describe(workload.ref)} shrinks`),
      ),
    );
    return {
      ...step,
      after: step.after.length > 0 ? step.after : marks.map(({ id }) => id),
      effects: step.effects && [...step.effects, ...deletions],
    };
  });
  const checks = pinned.map((surplus) => stepOf(surplus, 'check', lastOf(named)));
  return { ...plan, steps: [...marks, ...named, ...checks] };
}

function stepThatResizes({ steps }: Plan, ref: ObjectRef): PlannedStep | undefined {
  return steps.find(({ effects }) => effects?.some((each) => isOn(ref, each)));
}

function isOn(ref: ObjectRef, { kind, name, namespace }: Effect): boolean {
  return kind === ref.kind && name === ref.name && namespace === ref.namespace;
}

async function findSurpluses(
  reader: InstanceReader,
  request: Extract<Request, { deployment: unknown }>,
  plan: Plan<unknown, KubernetesDeployment>,
): Promise<Surplus[]> {
  const resized = request.deployment.workloads.filter(
    ({ ref }) => isScalable(ref) && stepThatResizes(plan, ref),
  );
  if (resized.length === 0) return [];
  const autoscalers = await listAutoscalers(reader, request.deployment);
  const found = resized.map(async (workload) => {
    const { object, pods } = await readWorkload(reader, workload);
    // An autoscaler takes Pods away when the load allows, and not as a part of the operation.
    if (!object || isDriven(workload.ref, object, autoscalers)) return [];
    const size = sizeAfter(request, plan, workload, desiredPods(object));
    if (size === undefined || size >= desiredPods(object)) return [];
    const live = pods.filter(isLive);
    const end = (object.spec?.ordinals?.start ?? 0) + size;
    const going = is(workload.ref, STATEFUL_SETS)
      ? live.filter(({ metadata }) => ordinalOf(metadata.name) >= end)
      : live.toSorted(byStayingOrder).slice(size);
    return going.length > 0 ? [{ workload, pods: going }] : [];
  });
  return (await Promise.all(found)).flat();
}

function sizeAfter(
  request: Request,
  { deployment, steps }: Plan<unknown, KubernetesDeployment>,
  { vduId, ref }: VduWorkload,
  size: number,
): number | undefined {
  if (request.operation === 'SCALE') {
    return size + (request.changes.find(({ vdu }) => vdu.id === vduId)?.delta ?? 0);
  }
  if (request.operation === 'CHANGE_VNFPKG') {
    if (request.sizes) return request.sizes[vduId];
    // A request's values, a chart or a manifest may each ask for another size.
    const scales = (each: Effect) => each.action === 'scale' && isOn(ref, each);
    if (!steps.some(({ effects }) => effects?.some(scales))) return undefined;
  } else if (request.operation !== 'CHANGE_FLAVOUR') return undefined;
  const next = deployment.workloads.find((workload) => workload.vduId === vduId);
  return next && replicasIn(next);
}

/** As the controller would have it: the Ready Pods stay, then the costly, then the old. */
function byStayingOrder(a: Pod, b: Pod): number {
  return (
    Number(isReady(b)) - Number(isReady(a)) ||
    Number(costOf(b) ?? 0) - Number(costOf(a) ?? 0) ||
    a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp) ||
    a.metadata.name.localeCompare(b.metadata.name)
  );
}

function costOf({ metadata }: Pod): string | undefined {
  return metadata.annotations?.[DELETION_COST];
}

function stepOf({ workload, pods }: Surplus, task: SurplusStep['task'], after: string[]): Step {
  const { ref, selector } = workload;
  const names = `Pod ${listed(pods.map(({ metadata }) => metadata.name))} of ${describe(ref)}`;
  const costs = Object.fromEntries(pods.map((pod) => [uidOf(pod), costOf(pod) ?? null]));
  return {
    id: stepId(`${task}-surplus`, ref),
    summary: task === 'mark' ? `Mark ${names} to go first` : `Check that ${names} has gone`,
    after,
    data: { action: 'surplus', task, ref, selector, costs },
  };
}

/** The controller prefers a Pod that is not Ready to a marked one, so a marked one may be left. */
export async function runSurplusStep(client: StepClient, step: SurplusStep): Promise<StepOutcome> {
  if (step.task === 'mark') return setCosts(client, step, () => LOWEST_COST);
  const notes = (await findMarked(client, step)).map(
    ({ metadata }) =>
      `${describe(step.ref)} has kept Pod ${metadata.name}, which was to go, and removed another. ` +
      'Heal that Pod if it was drained.',
  );
  return { done: true, notes };
}

export function undoSurplusStep(client: StepClient, step: SurplusStep): Promise<StepOutcome> {
  return setCosts(client, step, (pod) => step.costs[uidOf(pod)] ?? null);
}

async function setCosts(client: StepClient, step: SurplusStep, cost: (pod: Pod) => string | null) {
  const due = (await findMarked(client, step)).filter((pod) => (costOf(pod) ?? null) !== cost(pod));
  await Promise.all(
    due.map((pod) =>
      client.patch(refOf(PODS, pod.metadata), pod, {
        metadata: { annotations: { [DELETION_COST]: cost(pod) } },
      }),
    ),
  );
  return DONE;
}

async function findMarked(client: StepClient, step: SurplusStep): Promise<Pod[]> {
  const { pods } = await readWorkload(client, step);
  return pods.filter((pod) => isLive(pod) && uidOf(pod) in step.costs);
}
