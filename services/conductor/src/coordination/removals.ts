import type { Driver, Footprint } from '@gybe/infra-drivers';
import type { OperationPlan, PlanContext } from '@gybe/lifecycle';
import {
  vnfcInfoId,
  type Effect,
  type LcmRequest,
  type PlannedStep,
  type VnfcResourceInfo,
} from '@gybe/sol-models';
import type { DecryptedInstance } from '@gybe/store';
import { observeVnfcs } from '../planning/plan.js';

/** A VNFC that a plan may take away. */
export interface Vnfc {
  /** As in `vnfcInfo`. */
  id: string;
  resource: VnfcResourceInfo;
}

export interface Removals {
  removedBy: (step: PlannedStep) => Vnfc[];
  /** The VIM replaces these a few at a time, within one step. */
  rolled: ReadonlySet<Vnfc>;
}

interface Context {
  request: LcmRequest;
  planning: PlanContext;
  driver: () => Driver;
}

const REMOVING: Effect['action'][] = ['delete', 'recreate', 'restart'];
/** The kinds under which drivers name a single VNFC in an effect. */
const VNFC_KINDS = ['Pod', 'Server', 'Sandbox'];
const DATA_KINDS = ['PersistentVolumeClaim', 'Volume'];

/**
 * Tells from the effects of a plan's steps which of the VNFCs that the VIM has now each takes away.
 * A stop or a termination takes all with its first step, since it may remove their Service or run a
 * chart's hook before it comes to them.
 */
export async function readRemovals(
  { steps, outcome }: Pick<OperationPlan, 'steps' | 'outcome'>,
  { request, planning, driver }: Context,
): Promise<Removals> {
  const rolled = new Set<Vnfc>();
  const takesAll = stopsEverything(request, steps);
  const takesAny = takesAll || steps.some((step) => removalsOf(step).length > 0);
  const vnfcs = takesAny ? await readVnfcs(planning) : [];
  if (takesAll || vnfcs.length === 0) {
    return { removedBy: (step) => (step === steps[0] ? vnfcs : []), rolled };
  }

  const workloadsOf = ({ deployment }: DecryptedInstance) =>
    driver().footprint?.(deployment).workloads ?? [];
  const namedBy = indexByEffect(vnfcs, workloadsOf(planning.before));
  const atOnce = new Set(
    workloadsOf(outcome).flatMap((each) => (each.stopsAtOnce ? each.vduId : [])),
  );
  // A heal has a step for each batch.
  const isHeal = request.operation === 'HEAL' && !request.params.additionalParams?.sync;
  const outright = new Set<Vnfc>();
  for (const effects of steps.map(removalsOf)) {
    // A revert restores the disks of all its servers at once.
    const isGroup =
      request.operation !== 'REVERT_TO_SNAPSHOT' &&
      effects.filter(({ kind }) => kind === 'Server').length > 1;
    for (const effect of effects) {
      const rolls = !isHeal && effect.action === 'restart' && (effect.kind === 'Pod' || isGroup);
      for (const vnfc of namedBy(effect)) {
        (rolls && !atOnce.has(vnfc.resource.vduId) ? rolled : outright).add(vnfc);
      }
    }
  }
  for (const vnfc of outright) rolled.delete(vnfc);
  return { removedBy: (step) => removalsOf(step).flatMap(namedBy), rolled };
}

function stopsEverything({ operation, params }: LcmRequest, steps: PlannedStep[]): boolean {
  if (operation === 'OPERATE') return params.changeStateTo === 'STOPPED';
  // Data is brought back while nothing runs.
  const replacesData = ({ kind, action }: Effect) =>
    DATA_KINDS.includes(kind) && action !== 'create';
  if (operation === 'REVERT_TO_SNAPSHOT')
    return steps.some(({ effects }) => effects?.some(replacesData));
  return operation === 'TERMINATE';
}

function removalsOf({ effects = [] }: PlannedStep): Effect[] {
  return effects.filter(({ action }) => REMOVING.includes(action));
}

async function readVnfcs(planning: PlanContext): Promise<Vnfc[]> {
  const { instance } = await observeVnfcs(planning.before, planning);
  const { vnfcResourceInfo = [], vnfcInfo = [] } = instance.instantiatedVnfInfo ?? {};
  const ids = new Map(vnfcInfo.map(({ id, vnfcResourceInfoId }) => [vnfcResourceInfoId, id]));
  return vnfcResourceInfo.map((resource) => ({
    id: ids.get(resource.id) ?? vnfcInfoId(resource),
    resource,
  }));
}

/** An effect names a VNFC itself, or the workload of all those of a VDU. */
function indexByEffect(vnfcs: Vnfc[], workloads: Footprint['workloads']) {
  const byName = new Map(vnfcs.map((vnfc) => [vnfc.resource.computeResource.resourceId, [vnfc]]));
  const byWorkload = new Map(
    workloads
      .filter(({ vnfcId }) => vnfcId === undefined)
      .map(({ kind, name, vduId }) => [
        `${kind} ${name}`,
        vnfcs.filter(({ resource }) => resource.vduId === vduId),
      ]),
  );
  return ({ kind, name }: Effect): Vnfc[] =>
    (VNFC_KINDS.includes(kind) ? byName.get(name) : byWorkload.get(`${kind} ${name}`)) ?? [];
}

/** Returns those that serve now: the Pods that are Ready, and the servers that run with no fault. */
export async function findServing(
  vnfcs: Vnfc[],
  planning: PlanContext,
  driver: () => Driver,
): Promise<Set<Vnfc>> {
  if (vnfcs.length === 0) return new Set();
  const { vim, signal } = planning.connect().context;
  const resources = vnfcs.map(({ resource }) => resource);
  const states = await driver().inspect?.(resources, vim, signal);
  const ready = states && new Set(states.filter(({ isReady }) => isReady).map(({ id }) => id));
  const serves = ({ resource: { id, metadata } }: Vnfc) =>
    ready ? ready.has(id) : !metadata.fault && (metadata.vmState ?? 'active') === 'active';
  return new Set(vnfcs.filter(serves));
}
