import { randomUUID } from 'node:crypto';
import type { Effect, PlannedStep } from '@gybe/sol-models';
import type { Plan } from '../../driver.js';
import type { ChangePackageRequest } from '../../plan-request.js';
import type { InstanceReader } from '../api/client.js';
import { byKey, describe, keyOf, refOf, type Claim } from '../api/resources.js';
import { asManifest } from '../diff.js';
import { objectsOnRecord } from '../inventory.js';
import { is, isVduKind, PODS } from '../kinds.js';
import { planOperate } from '../operations/operate.js';
import type {
  OperateStep,
  RevertClaimStep,
  SavedClaim,
  SavedClaims,
  StepData,
  VduWorkload,
} from '../plan-data.js';
import { desiredPods, isLive, uidOf } from '../pods.js';
import {
  effect,
  inLayers,
  join,
  lastOf,
  listed,
  refusal,
  stepId,
  type UnorderedStep,
} from '../steps.js';
import { readWorkload, workloadOf } from '../workloads.js';
import { obstacleTo, unbound } from './plan-snapshot.js';
import { lossOnStop, readStorage, type FoundClaim, type Holder, type Storage } from './storage.js';
import { faultOf, snapshotRefOf, type VolumeSnapshot } from './volume-snapshots.js';

type Request = ChangePackageRequest<Holder>;
type ClaimRevert = Omit<RevertClaimStep, 'action'>;

/**
 * Puts the steps that bring a snapshot's data back around the plan that brings back its revision and
 * sizes. Every workload is stopped meanwhile, so neither revision ever runs on the other's data. A
 * request that is no revert keeps its plan.
 */
export async function withDataReverted<Data, Deployment extends Holder>(
  reader: InstanceReader,
  request: Request,
  plan: Plan<Data | StepData, Deployment>,
): Promise<Plan<Data | StepData, Deployment>> {
  const { deployment, restores = deployment, sizes } = request;
  if (!sizes) return plan;
  if (restores.namespace !== deployment.namespace) {
    throw refusal(`The snapshot was taken while the instance was in ${restores.namespace}.`);
  }
  const storage = await readStorage(reader, deployment);
  refuseDataLoss(request, storage);
  const saved = request.snapshotData as SavedClaims | undefined;
  if (!saved) return plan;

  const running = runningWorkloads(deployment, storage);
  const reverts = await planClaims(reader, saved, storage);
  await refuseOtherUsers(reader, running, storage.claims, saved);
  const stopping = { ...deployment, workloads: running, layers: [] };
  const stop = await planOperate(reader, {
    operation: 'OPERATE',
    deployment: stopping,
    state: 'STOPPED',
  });
  const stops = (stop.steps as PlannedStep<OperateStep>[]).map((step) => ({
    ...step,
    effects: [effect('restart', step.data.ref, 'it is stopped while the data is replaced')],
  }));
  const covered = byKey(saved.claims);
  const others = storage.claims.flatMap(({ ref }) => (covered.has(keyOf(ref)) ? [] : ref.name));
  const note = `These claims are not in the snapshot, and keep their data: ${listed(others)}.`;
  return {
    ...plan,
    steps: ordered(plan.steps, reverts, stops, startsOf(stops, plan.deployment, sizes)),
    // No step deletes these, since a hook or a call to the function may follow it, and fail.
    deployment: { ...plan.deployment, fallbacks: reverts.map(({ fallback }) => fallback.snapshot) },
    notes: [...(plan.notes ?? []), ...(others.length > 0 ? [note] : [])],
  };
}

/** With data to bring back, every workload is stopped. Without, only some may shrink. */
function refuseDataLoss(request: Request, { workloads }: Storage): void {
  const { deployment, sizes = {}, snapshotData, additionalParams } = request;
  const vdus = byKey(deployment.workloads);
  for (const workload of workloads) {
    const loss = lossOnStop(workload);
    if (loss && snapshotData) throw refusal(`The revert would lose data: ${loss}.`);
    const size = sizes[vdus.get(keyOf(workload.ref))?.vduId ?? ''] ?? Infinity;
    if (loss && size < desiredPods(workload.live) && additionalParams.deleteData !== true) {
      const advice = 'Send additionalParams.deleteData to allow that.';
      throw refusal(`Going back to ${size} replicas would delete claims: ${loss}. ${advice}`);
    }
  }
}

/** A bare Pod that is no VDU has no manifest on record, and so could not be started again. */
function runningWorkloads({ workloads: vdus }: Holder, { workloads }: Storage): VduWorkload[] {
  const known = byKey(vdus);
  const others = workloads
    .filter(({ ref }) => isVduKind(ref) && !is(ref, PODS) && !known.has(keyOf(ref)))
    .map(({ ref, live }) => ({
      ...workloadOf(ref, live),
      vduId: keyOf(ref),
      manifest: asManifest(ref, live),
    }));
  return [...vdus, ...others];
}

/** Refuses, before anything has changed, unless every claim can be brought back. */
async function planClaims(reader: InstanceReader, saved: SavedClaims, { claims }: Storage) {
  const [found, revertId] = [byKey(claims), `before-${randomUUID()}`];
  const planned = await Promise.all(
    saved.claims.map(async (claim) => {
      const source = await reader.get<VolumeSnapshot>(claim.snapshot);
      const present = found.get(keyOf(claim.ref)) ?? (await readDropped(reader, claim));
      const isBound = present?.live.status?.phase === 'Bound';
      const obstacle = present && (isBound || !present.isOwn) && obstacleTo(present);
      const revert: ClaimRevert = {
        ...claim,
        // The claim may have grown since, and the fallback would not fit a smaller one.
        manifest: present ? unbound(present.live) : claim.manifest,
        snapshotId: saved.snapshotId,
        fallback: {
          snapshot: snapshotRefOf(claim.ref, revertId),
          className: source?.spec.volumeSnapshotClassName,
          isNeeded: isBound,
        },
        node: present?.pods.find((pod) => isLive(pod) && pod.spec?.nodeName)?.spec?.nodeName,
      };
      const conflict = obstacle ? `${describe(claim.ref)} cannot be replaced, as ${obstacle}` : [];
      return { revert, faults: [faultOf(claim.snapshot, source) ?? [], conflict].flat() };
    }),
  );
  const faults = planned.flatMap((each) => each.faults);
  if (faults.length > 0) throw refusal(`The data cannot be brought back: ${listed(faults, '; ')}.`);
  return planned.map(({ revert }) => revert);
}

/**
 * A later revision may have dropped the workload of a claim. What has the claim's name now is the
 * instance's if it still has the claim's labels.
 */
async function readDropped(reader: InstanceReader, { ref, manifest }: SavedClaim) {
  const live = await reader.get<Claim>(ref);
  const labels = Object.entries(manifest.metadata.labels ?? {});
  const isOwn =
    labels.length > 0 && labels.every(([key, value]) => live?.metadata.labels?.[key] === value);
  return live && { ref, live, isOwn, pods: [] };
}

async function refuseOtherUsers(
  reader: InstanceReader,
  running: VduWorkload[],
  claims: FoundClaim[],
  saved: SavedClaims,
): Promise<void> {
  const states = await Promise.all(running.map((workload) => readWorkload(reader, workload)));
  const [stopped, replaced] = [
    new Set(states.flatMap(({ pods }) => pods.map(uidOf))),
    byKey(saved.claims),
  ];
  for (const { ref, pods } of claims.filter((claim) => replaced.has(keyOf(claim.ref)))) {
    const user = pods.find((pod) => isLive(pod) && !stopped.has(uidOf(pod)));
    if (!user) continue;
    const pod = describe(refOf(PODS, user.metadata));
    throw refusal(`${describe(ref)} is in use by ${pod}, which the revert cannot stop.`);
  }
}

/** Starts each stopped workload that the snapshot's revision has, at the snapshot's size. */
function startsOf(
  stops: PlannedStep<OperateStep>[],
  target: Holder,
  sizes: Record<string, number>,
): UnorderedStep[] {
  const [vdus, staying] = [byKey(target.workloads), byKey(objectsOnRecord(target))];
  const kept = new Set(target.kept?.map(keyOf));
  return stops.flatMap(({ data: { ref, selector, from, to } }) => {
    const vdu = vdus.get(keyOf(ref));
    const isStaying = staying.has(keyOf(ref)) || kept.has(keyOf(ref));
    if (!vdu && (!isStaying || !from.runs)) return [];
    const replicas = sizes[vdu?.vduId ?? ''] ?? (from.runs ? from.replicas : undefined);
    const manifest = is(ref, PODS) ? vdu?.manifest : undefined;
    const running = { runs: true, replicas, waits: true } as const;
    return {
      id: stepId('start', ref),
      summary: `Start ${describe(ref)}`,
      data: { action: 'operate', ref, selector, manifest, from: to, to: running },
    };
  });
}

/**
 * The workloads start when the revision's objects are written, and beside its waits, since any
 * workload may need another to become Ready.
 */
function ordered<Data>(
  revision: PlannedStep<Data | StepData>[],
  reverts: ClaimRevert[],
  stops: PlannedStep<OperateStep>[],
  starts: UnorderedStep[],
): PlannedStep<Data | StepData>[] {
  const each = (action: RevertClaimStep['action']) => reverts.map((one) => claimStep(action, one));
  // The rollback of the revision starts workloads, which must let go of the claims once more.
  const holds = stops.map(({ data }) => ({
    id: stepId('hold', data.ref),
    summary: `Keep ${describe(data.ref)} stopped`,
    data: { ...data, from: data.to },
  }));
  // A rollback waits for its Pods when they have their own data back, and not before.
  const rollbackWaits = revision.filter(({ data }) => roleOf(data) === 'rollback wait');
  const first = inLayers<Data | StepData>([
    each('try-snapshot'),
    rollbackWaits,
    stops,
    each('save-claim'),
    each('replace-claim'),
    holds,
  ]).map((step) => ({
    ...step,
    id: `data/${step.id}`,
    after: step.after.map((id) => `data/${id}`),
  }));
  const restored = lastOf(first);
  const steps = revision
    // The start gives a workload its size. A scale's own rollback would start it on the wrong data.
    .filter(({ data }) => roleOf(data) !== 'scale')
    .map((step) => (rollbackWaits.includes(step) ? join(step.id, step.after) : step))
    .map((step) => (step.after.length > 0 ? step : { ...step, after: restored }));
  const firstWait = steps.findIndex(({ data }) => roleOf(data) === 'wait');
  const written = lastOf([...first, ...(firstWait < 0 ? steps : steps.slice(0, firstWait))]);
  return [...first, ...steps, ...starts.map((step) => ({ ...step, after: written }))];
}

/** Sorts out the steps of either driver that wait for Pods to be Ready. */
function roleOf(data: unknown): 'scale' | 'wait' | 'rollback wait' | undefined {
  const { action, phase, autoscaler } = data as {
    action: string;
    phase?: string;
    autoscaler?: object;
  };
  if (action === 'scale' && !autoscaler) return 'scale';
  if (!['await', 'scale', 'helm-await'].includes(action)) return undefined;
  return phase === 'undo' ? 'rollback wait' : 'wait';
}

function claimStep(action: RevertClaimStep['action'], revert: ClaimRevert): UnorderedStep {
  const { ref, snapshot, fallback } = revert;
  const reason = `it loses what it holds now, and gets the data of ${describe(snapshot)}`;
  const steps: Record<typeof action, [summary: string, ...effects: Effect[]]> = {
    'try-snapshot': [`Make a trial volume from ${describe(snapshot)}`],
    'save-claim': [`Save ${describe(ref)} as ${fallback.snapshot.name}, for a rollback`],
    'replace-claim': [`Restore ${describe(ref)}`, effect('recreate', ref, reason)],
  };
  const [summary, ...effects] = steps[action];
  return { id: stepId(action, ref), summary, effects, data: { ...revert, action } };
}
