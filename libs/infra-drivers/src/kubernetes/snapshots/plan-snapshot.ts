import type { Plan } from '../../driver.js';
import type { SnapshotRequest } from '../../plan-request.js';
import { chooseVolumes, type DataVolume } from '../../snapshot-volumes.js';
import type { InstanceReader, Reader } from '../api/client.js';
import { unless } from '../api/failures.js';
import { describe, isTerminating, type Claim, type KubeObject } from '../api/resources.js';
import { CLAIMS, SNAPSHOT_CLASSES, VOLUME_SNAPSHOTS } from '../kinds.js';
import { objectChange } from '../object-changes.js';
import type { Manifest, SavedClaims, StepData } from '../plan-data.js';
import { effect, stepId } from '../steps.js';
import { isRestored } from './revert-claim.js';
import { lossOnStop, readStorage, type FoundClaim, type Holder } from './storage.js';
import { snapshotManifest, snapshotRefOf } from './volume-snapshots.js';

/** The control plane writes this on each claim that it has a volume provisioned for. */
const PROVISIONER = 'volume.kubernetes.io/storage-provisioner';
const DEFAULT_CLASS = 'snapshot.storage.kubernetes.io/is-default-class';
/** These annotations tell of the claim's present volume. */
const OF_THE_VOLUME = /^(pv|volume|volume\.beta)\.kubernetes\.io\//;

interface SnapshotClass extends KubeObject {
  driver: string;
  deletionPolicy: 'Delete' | 'Retain';
}

/** Says which class snapshots a driver's volumes. With no name, the snapshotter takes its default. */
type ClassChooser = (driver: string) => { obstacle?: string; chosen?: SnapshotClass };

/** Each claim is snapshotted by itself, and all at once. The function goes on running. */
export async function planSnapshot<Deployment extends Holder>(
  reader: InstanceReader,
  request: SnapshotRequest<Deployment>,
): Promise<Plan<StepData, Deployment>> {
  const { deployment, snapshotId, volumeSnapshotClassName: requested } = request;
  const { claims, unclaimed } = await readStorage(reader, deployment);
  const classOf = claims.length > 0 ? await classChooser(reader, requested) : () => ({});
  const volumes: (DataVolume & { claim?: FoundClaim; chosen?: SnapshotClass })[] = [
    ...claims.map((claim) => {
      const obstacle = obstacleTo(claim);
      const driver = claim.live.metadata.annotations?.[PROVISIONER] ?? '';
      return { name: claim.ref.name, claim, ...(obstacle ? { obstacle } : classOf(driver)) };
    }),
    ...unclaimed.map(({ name, source }) => ({ name, obstacle: `it is ${source}, and no claim` })),
  ];
  const { taken, notes } = chooseVolumes(volumes, request.excludeVolumes);
  const saved = taken.flatMap(({ claim, chosen }) => {
    if (!claim) return [];
    const snapshot = snapshotRefOf(claim.ref, snapshotId);
    const className = chosen?.metadata.name ?? requested;
    const manifest = snapshotManifest(snapshot, { snapshotId, claim: claim.ref, className });
    return { ...claim, snapshot, manifest };
  });
  if (saved.length === 0) return { steps: [], deployment, notes };

  const data: SavedClaims = {
    snapshotId,
    claims: saved.map(({ ref, live, snapshot }) => ({ ref, snapshot, manifest: unbound(live) })),
  };
  const retaining = taken.flatMap(({ chosen }) =>
    chosen?.deletionPolicy === 'Retain'
      ? `VolumeSnapshotClass ${chosen.metadata.name} retains the data when the snapshot is deleted.`
      : [],
  );
  return {
    deployment,
    notes: [...notes, ...new Set(retaining)],
    steps: saved.map(({ ref, snapshot, manifest }) => ({
      id: stepId('snapshot', ref),
      summary: `Snapshot ${describe(ref)}`,
      after: [],
      effects: [effect('create', snapshot, `it keeps the data of ${describe(ref)}`)],
      data: { action: 'take-snapshot', snapshot, manifest },
    })),
    changes: saved.map(({ snapshot, manifest }) => objectChange(snapshot, undefined, manifest)),
    snapshot: {
      data,
      resources: saved.map(({ ref, snapshot, pods }) => ({
        storageId: ref.name,
        handle: { resourceId: snapshot.name, vimLevelResourceType: snapshot.kind },
        vnfcIds: pods.map(({ metadata }) => metadata.name),
      })),
    },
  };
}

/** A revert replaces the claim with one of the same name, so that too must be possible. */
export function obstacleTo({ live, isOwn, set }: FoundClaim): string | undefined {
  if (!isOwn) return "it is not the instance's own";
  if (isTerminating(live)) return 'it is being deleted';
  if (live.status?.phase !== 'Bound') return 'it is not bound';
  if (!live.metadata.annotations?.[PROVISIONER]) return 'no storage class has provisioned it';
  if (!set && live.spec?.dataSourceRef && !isRestored(live)) {
    return 'it has a dataSource, which cannot change';
  }
  return set && lossOnStop(set);
}

/** Returns the claim without what ties it to its volume. */
export function unbound({ metadata, spec }: Claim): Manifest {
  const { name, namespace, labels } = metadata;
  const { volumeName, dataSource, dataSourceRef, ...rest } = spec ?? {};
  const kept = Object.entries(metadata.annotations ?? {}).filter(
    ([key]) => !OF_THE_VOLUME.test(key),
  );
  return {
    apiVersion: CLAIMS.apiVersion,
    kind: CLAIMS.kind,
    metadata: { name, namespace, labels, annotations: Object.fromEntries(kept) },
    spec: rest,
  };
}

async function classChooser(reader: Reader, requested?: string): Promise<ClassChooser> {
  if (!(await reader.servedTypeOf(VOLUME_SNAPSHOTS))) {
    return () => ({ obstacle: 'the cluster does not serve VolumeSnapshots' });
  }
  // Credentials that are confined to a namespace may use a class without seeing it.
  const all = await unless([403], reader.list<SnapshotClass>(SNAPSHOT_CLASSES));
  return (driver) => {
    if (!all) return {};
    const fitting = all.filter(
      (each) => each.driver === driver && (requested ?? each.metadata.name) === each.metadata.name,
    );
    const defaults = fitting.filter(
      ({ metadata }) => metadata.annotations?.[DEFAULT_CLASS] === 'true',
    );
    const [chosen, second] = defaults.length > 0 ? defaults : fitting;
    if (!chosen) {
      return {
        obstacle: `${driver} has no VolumeSnapshotClass${requested ? ` ${requested}` : ''}`,
      };
    }
    const advice = 'additionalParams.volumeSnapshotClassName must choose one';
    return second
      ? { obstacle: `${driver} has several VolumeSnapshotClasses, and ${advice}` }
      : { chosen };
  };
}
