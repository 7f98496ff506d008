import { applyMergePatch } from '@gybe/sol-models';
import { DONE, waitFor, type StepOutcome } from '../../driver.js';
import { VimFailure } from '../../vim-failure.js';
import type { StepClient } from '../api/client.js';
import {
  describe,
  groupOf,
  isTerminating,
  quoteReason,
  refOf,
  type Claim,
  type ObjectRef,
} from '../api/resources.js';
import { PODS } from '../kinds.js';
import type { Manifest, RevertClaimStep } from '../plan-data.js';
import { isLive } from '../pods.js';
import { awaitDeletion, awaitReady, bindsOnFirstUse } from '../wait.js';
import { because, latestEvent } from '../workloads.js';
import { podsMounting } from './storage.js';
import {
  dropSnapshot,
  faultOf,
  SNAPSHOT_LABEL,
  snapshotManifest,
  takeSnapshot,
  trialClaimOf,
  type VolumeSnapshot,
} from './volume-snapshots.js';

// A volume cannot be reverted in place, so its claim is replaced by one that is made from the
// snapshot. No claim is deleted unless both ways lie open: forward to the snapshot, and back to a
// second one, the fallback, which is taken when the claim's Pods have stopped.

/** This says which revert has made a claim, and in which direction. */
const RESTORED_BY = 'gybe/restored-by';
/** This is the UID of the claim that a fallback was taken from. */
const TAKEN_FROM = 'gybe/taken-from';
/** The scheduler writes this to have a volume provisioned that waits for its first consumer. */
const SELECTED_NODE = 'volume.kubernetes.io/selected-node';
/** A manifest lacks `dataSource`, which cannot change. So it must not be among Gybe's own fields. */
const RESTORER = 'gybe-restore';

export function isRestored({ metadata }: Claim): boolean {
  return metadata.annotations?.[RESTORED_BY] !== undefined;
}

export function revertClaim(client: StepClient, step: RevertClaimStep): Promise<StepOutcome> {
  switch (step.action) {
    case 'try-snapshot':
      return trySnapshot(client, step);
    case 'save-claim':
      return saveClaim(client, step);
    case 'replace-claim':
      return replaceClaim(client, step, 'forward');
  }
}

export async function undoRevertClaim(
  client: StepClient,
  step: RevertClaimStep,
): Promise<StepOutcome> {
  if (step.action === 'replace-claim') {
    const [live, fallback] = await Promise.all([
      client.get(step.ref),
      client.get(step.fallback.snapshot),
    ]);
    const isIntact = live && !isTerminating(live) && markOf(live) !== mark(step, 'forward');
    if (isIntact && markOf(live) !== mark(step, 'back')) return DONE;
    // A claim that was missing before the revert has no state to go back to.
    return fallback || step.fallback.isNeeded ? replaceClaim(client, step, 'back') : DONE;
  }
  if (step.action !== 'try-snapshot') return DONE;
  // This is the last step of a rollback, so Pods have had the time to bind a claim from the fallback.
  await removeTrial(client, step);
  const { snapshot } = step.fallback;
  const live = await client.get<Claim>(step.ref);
  if (live?.status?.phase === 'Bound' || !(await client.get(snapshot))) {
    return dropSnapshot(client, snapshot);
  }
  const note = `${describe(snapshot)} stays, since ${describe(step.ref)} is not yet made from it.`;
  return { done: true, notes: [note] };
}

/** `readyToUse` says only how a snapshot was once. A volume that is made from it says how it is now. */
async function trySnapshot(client: StepClient, step: RevertClaimStep): Promise<StepOutcome> {
  const { snapshot, snapshotId, node } = step;
  const ref = trialClaimOf(snapshot);
  client.wakeOn(ref, () => true);
  const source = await usable(client, snapshot);
  const create = () => {
    const { name, namespace } = ref;
    const labels = { [SNAPSHOT_LABEL]: snapshotId };
    const metadata = { name, namespace, labels, annotations: { [SELECTED_NODE]: node } };
    return client.create(ref, madeFrom({ ...step.manifest, metadata }, snapshot, source));
  };
  const trial = ((await client.get(ref)) ?? (await create())) as Claim;
  if (isTerminating(trial)) return waitFor(`an earlier ${describe(ref)} to be deleted`);
  if (trial.status?.phase === 'Bound') return removeTrial(client, step);
  if (!node && (await bindsOnFirstUse(client, trial))) {
    await removeTrial(client, step);
    const reason = 'its volume waits for a Pod, and none uses the claim';
    return { done: true, notes: [`${describe(snapshot)} was not tried out: ${reason}.`] };
  }
  const event = await latestEvent(client, trial, () => true);
  return waitFor(
    because(`a trial volume to be made from ${describe(snapshot)}`, event && quoteReason(event)),
  );
}

async function removeTrial(client: StepClient, { snapshot }: RevertClaimStep) {
  const ref = trialClaimOf(snapshot);
  const trial = await client.get(ref);
  if (trial && !isTerminating(trial)) await client.delete(ref, trial);
  return DONE;
}

async function saveClaim(client: StepClient, step: RevertClaimStep): Promise<StepOutcome> {
  const { ref, snapshotId } = step;
  const { snapshot, className } = step.fallback;
  const live = await client.get<Claim>(ref);
  const holdsData = live?.status?.phase === 'Bound' && !isTerminating(live);
  if (!holdsData || markOf(live) === mark(step, 'forward')) return DONE;
  const user = await awaitUnused(client, ref);
  if (!user.done) return user;

  // After a rollback that got far enough, the claim is another, and may have been written to.
  const earlier = await client.get(snapshot);
  const { uid } = live.metadata;
  if (earlier && earlier.metadata.annotations?.[TAKEN_FROM] !== uid) {
    await dropSnapshot(client, snapshot);
  }
  const manifest = applyMergePatch(
    snapshotManifest(snapshot, { snapshotId, claim: ref, className }),
    {
      metadata: { annotations: { [TAKEN_FROM]: uid } },
    },
  ) as Manifest;
  return takeSnapshot(client, { snapshot, manifest });
}

type Direction = 'forward' | 'back';

async function replaceClaim(client: StepClient, step: RevertClaimStep, direction: Direction) {
  const { ref, fallback } = step;
  const live = await client.get<Claim>(ref);
  if (live && !isTerminating(live) && markOf(live) === mark(step, direction)) {
    return awaitReady(client, step, live);
  }
  const snapshot = direction === 'forward' ? step.snapshot : fallback.snapshot;
  const source = await usable(client, snapshot);
  if (live) {
    const user = await awaitUnused(client, ref);
    if (!user.done) return user;
    if (!isTerminating(live)) {
      const holdsData = direction === 'forward' && live.status?.phase === 'Bound';
      if (holdsData) await expectSaved(client, step, live);
      await client.delete(ref, live);
    }
    const deletion = await awaitDeletion(client, ref, live);
    if (!deletion.done) return deletion;
  }
  const annotations = { [RESTORED_BY]: mark(step, direction) };
  const manifest = applyMergePatch(step.manifest, { metadata: { annotations } }) as Manifest;
  const made = await client.createAs(RESTORER, ref, madeFrom(manifest, snapshot, source));
  return awaitReady(client, step, made);
}

async function expectSaved(client: StepClient, { ref, fallback }: RevertClaimStep, live: Claim) {
  const saved = await usable(client, fallback.snapshot);
  if (saved.metadata.annotations?.[TAKEN_FROM] === live.metadata.uid) return;
  const change = `${describe(ref)} has been made anew since its data was saved, so it stays.`;
  throw new VimFailure('permanent', `${change} Roll the revert back, and request it again.`);
}

/** A Pod that has finished still holds its claims, and has nothing else to lose. */
async function awaitUnused(client: StepClient, ref: ObjectRef): Promise<StepOutcome> {
  const pods = await podsMounting(client, ref);
  const finished = pods.filter((pod) => !isLive(pod) && !isTerminating(pod));
  await Promise.all(finished.map((pod) => client.deletePod(pod)));
  const user = pods.find((pod) => !finished.includes(pod));
  if (!user) return DONE;
  return waitFor(`${describe(refOf(PODS, user.metadata))} to stop using ${describe(ref)}`);
}

async function usable(client: StepClient, ref: ObjectRef): Promise<VolumeSnapshot> {
  const live = await client.get<VolumeSnapshot>(ref);
  const fault = faultOf(ref, live);
  if (!live || fault) throw new VimFailure('permanent', `${fault ?? ''}.`);
  return live;
}

/** A driver may have rounded the volume's size up, and no smaller one is made from its snapshot. */
function madeFrom(manifest: Manifest, ref: ObjectRef, { status }: VolumeSnapshot): Manifest {
  const { resources } = manifest.spec as NonNullable<Claim['spec']>;
  const [asked = '0', needed = '0'] = [resources?.requests?.storage, status?.restoreSize];
  const storage = bytesOf(needed) > bytesOf(asked) ? needed : asked;
  const dataSource = { apiGroup: groupOf(ref), kind: ref.kind, name: ref.name };
  const spec = { dataSource, resources: { requests: { storage } } };
  return applyMergePatch(manifest, { spec }) as Manifest;
}

/** Reads a quantity in the form that the server gives it, such as `5Gi` or `500M`. */
function bytesOf(quantity: string): number {
  const [, number, prefix = '', binary] = /^([\d.e+]+)([kKMGTPEm])?(i)?$/.exec(quantity) ?? [];
  const power = prefix === 'm' ? -1 : ' KMGTPE'.indexOf(prefix.toUpperCase());
  return Number(number) * (binary ? 1024 : 1000) ** power;
}

/** A fallback's name is unique to its revert. */
function mark({ fallback }: RevertClaimStep, direction: Direction): string {
  return `${direction}/${fallback.snapshot.name}`;
}

function markOf({ metadata }: Pick<Claim, 'metadata'>): string | undefined {
  return metadata.annotations?.[RESTORED_BY];
}
