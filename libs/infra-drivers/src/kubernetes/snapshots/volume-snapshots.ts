import { DONE, waitFor, type StepOutcome } from '../../driver.js';
import { VimFailure } from '../../vim-failure.js';
import type { InstanceReader, StepClient } from '../api/client.js';
import { unless } from '../api/failures.js';
import {
  describe,
  isTerminating,
  objectPath,
  refOf,
  type KubeObject,
  type ObjectRef,
} from '../api/resources.js';
import { CLAIMS, VOLUME_SNAPSHOTS } from '../kinds.js';
import type { Manifest, SavedClaims, TakeSnapshotStep } from '../plan-data.js';
import { because } from '../workloads.js';

// See https://kubernetes.io/docs/concepts/storage/volume-snapshots/

/**
 * This holds the id of the VNF snapshot. Its objects lack the instance's label, as they outlast the
 * instance and must keep its namespace from being deleted.
 */
export const SNAPSHOT_LABEL = 'gybe/snapshot';

export interface VolumeSnapshot extends KubeObject {
  spec: { volumeSnapshotClassName?: string };
  status?: {
    readyToUse?: boolean;
    restoreSize?: string;
    error?: { message?: string };
  };
}

export function snapshotManifest(
  { apiVersion, kind, name, namespace }: ObjectRef,
  { snapshotId, claim, className }: { snapshotId: string; claim: ObjectRef; className?: string },
): Manifest {
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels: { [SNAPSHOT_LABEL]: snapshotId } },
    spec: { volumeSnapshotClassName: className, source: { persistentVolumeClaimName: claim.name } },
  };
}

/** The claim that shows whether a snapshot can be restored has the snapshot's own name. */
export function trialClaimOf(snapshot: ObjectRef): ObjectRef {
  return refOf(CLAIMS, snapshot);
}

/** Says why no volume can be made from the snapshot, if that is so. */
export function faultOf(ref: ObjectRef, live: VolumeSnapshot | undefined): string | undefined {
  if (!live) return `${describe(ref)} is gone`;
  if (isTerminating(live)) return `${describe(ref)} is being deleted`;
  const { readyToUse, error } = live.status ?? {};
  return readyToUse ? undefined : because(`${describe(ref)} is not ready to use`, error?.message);
}

/**
 * The snapshotter tries again by itself after an error, and clears it when it succeeds. So an error
 * is transient: the step is retried, and stops the operation with that reason if it lasts.
 */
export async function takeSnapshot(
  client: StepClient,
  { snapshot: ref, manifest }: Omit<TakeSnapshotStep, 'action'>,
): Promise<StepOutcome> {
  client.wakeOn(ref, () => true);
  const live = ((await client.get(ref)) ?? (await client.create(ref, manifest))) as VolumeSnapshot;
  if (isTerminating(live)) return waitFor(`an earlier ${describe(ref)} to be deleted`);
  const { readyToUse, error } = live.status ?? {};
  if (readyToUse) return DONE;
  if (!error) return waitFor(`${describe(ref)} to be ready to use`);
  throw new VimFailure('transient', because(`${describe(ref)} has failed`, error.message));
}

/** Does not wait, since a storage system that has failed may hold a finalizer for a long time. */
export async function dropSnapshot(client: StepClient, ref: ObjectRef): Promise<StepOutcome> {
  const live = await client.get(ref);
  if (live && !isTerminating(live)) await client.delete(ref, live);
  return DONE;
}

/** A revert that was given up may have left a trial claim, which would hold its snapshot. */
export async function deleteSaved(reader: InstanceReader, { snapshotId, claims }: SavedClaims) {
  const remove = async (ref: ObjectRef) => {
    const live = await reader.get(ref);
    if (live?.metadata.labels?.[SNAPSHOT_LABEL] !== snapshotId) return;
    await deleteUnleased(reader, ref, { preconditions: { uid: live.metadata.uid } });
  };
  await Promise.all(claims.map(({ snapshot }) => remove(trialClaimOf(snapshot))));
  await Promise.all(claims.map(({ snapshot }) => remove(snapshot)));
}

/** A fallback's name is unique to its revert, so no later operation has an object of that name. */
export async function deleteFallbacks(reader: InstanceReader, fallbacks: ObjectRef[]) {
  await Promise.all(fallbacks.map((ref) => deleteUnleased(reader, ref)));
}

function deleteUnleased(reader: InstanceReader, ref: ObjectRef, body: object = {}) {
  const action = `delete ${describe(ref)}`;
  return unless([404], reader.call({ method: 'DELETE', path: objectPath(ref), body, action }));
}

/** An object's name may have 253 characters, and `id` has at most 52. */
export function snapshotRefOf({ name, namespace }: ObjectRef, id: string): ObjectRef {
  return refOf(VOLUME_SNAPSHOTS, { namespace, name: `${name.slice(0, 200)}-${id}` });
}
