import type { SnapshotResource } from '@gybe/infra-drivers';
import {
  isFinal,
  rewrite,
  toWireTime,
  vimConnectionIdOf,
  vnfcInfoId,
  type LcmRequest,
  type VnfcSnapshotInfo,
  type VnfInstance,
  type VnfSnapshotInfo,
} from '@gybe/sol-models';
import {
  lockSnapshot,
  publicInstance,
  updateSnapshot,
  type InstanceRow,
  type OperationRow,
  type Transaction,
} from '@gybe/store';
import type { OperationPlan } from '../operations/operation.js';
import { History } from '../revisions/history.js';
import { createEmptySnapshot, EMPTY } from './snapshots.js';

// Each function here runs in the transaction of the change that it records.

/** The snapshot that a request takes, or reverts to. */
export function snapshotIdIn({ params }: LcmRequest): string | undefined {
  return 'vnfSnapshotInfoId' in params ? params.vnfSnapshotInfoId : undefined;
}

/** Gives an operation that has just been admitted its snapshot. A new one pins the revision. */
export async function claimSnapshot(
  tx: Transaction,
  { id: operationId, project, document }: OperationRow,
  request: LcmRequest,
  instance: InstanceRow,
): Promise<void> {
  const id = document.vnfSnapshotInfoId;
  if (id === undefined) return;
  const row = (await lockSnapshot(tx, id)) ?? (await createEmptySnapshot(tx, project, { id }));
  if (request.operation !== 'CREATE_SNAPSHOT') return updateSnapshot(tx, row, { operationId });

  const { deployed } = await History.catchUp(tx, instance);
  const vnfSnapshot = {
    id,
    vnfInstanceId: instance.id,
    vnfdId: instance.vnfdId,
    creationStartedAt: document.startTime,
    vnfInstance: instance.document,
    vnfcSnapshots: [],
    userDefinedData: request.params.userDefinedData,
  };
  await updateSnapshot(tx, row, {
    state: 'incomplete',
    operationId,
    instanceId: instance.id,
    revision: deployed?.number,
    vimKey: instance.vimKey,
    document: { ...row.document, vnfSnapshot },
  });
}

/** Stores what the VIM is to keep before any step makes it, so that a deletion finds it all. */
export async function recordPlannedSnapshot(
  tx: Transaction,
  { document: operation }: OperationRow,
  { snapshot, outcome }: OperationPlan,
): Promise<void> {
  const row = snapshot && (await lockSnapshot(tx, operation.vnfSnapshotInfoId ?? ''));
  if (!snapshot || !row?.document.vnfSnapshot) return;
  const { instance, sizes, data, resources } = snapshot;
  const [vim] = data === undefined ? [] : Object.values(instance.vimConnectionInfo ?? {});
  const vnfSnapshot = {
    ...row.document.vnfSnapshot,
    vnfInstance: publicInstance(instance),
    vnfcSnapshots: vnfcSnapshotsOf(instance, resources, operation.startTime),
  };
  await updateSnapshot(tx, row, {
    registeredVimId: vim ? outcome.registeredVimId : null,
    document: { ...row.document, vnfSnapshot },
    secrets: tx.vault.encrypt({ sizes, data, vim }),
  });
}

function vnfcSnapshotsOf(
  instance: VnfInstance,
  resources: SnapshotResource[],
  creationStartedAt: string,
): VnfcSnapshotInfo[] {
  const vimConnectionId = vimConnectionIdOf(instance);
  const handleOf = ({ handle }: SnapshotResource) => ({ ...handle, vimConnectionId });
  return (instance.instantiatedVnfInfo?.vnfcResourceInfo ?? []).map((vnfc) => {
    const own = resources.filter(({ vnfcIds }) => vnfcIds.includes(vnfc.id));
    const compute = own.find(({ storageId }) => storageId === undefined);
    const storage = own.flatMap((each) =>
      each.storageId === undefined
        ? []
        : { storageResourceId: each.storageId, storageSnapshotResource: handleOf(each) },
    );
    return {
      id: vnfc.id,
      vnfcInstanceId: vnfcInfoId(vnfc),
      vnfcResourceInfoId: vnfc.id,
      creationStartedAt,
      computeSnapshotResource: compute && handleOf(compute),
      ...(storage.length > 0 && { storageSnapshotResources: storage }),
    };
  });
}

/** Gives the snapshot's resources the ids that the VIM has chosen, in place of the planned ones. */
export async function recordSnapshotResources(
  tx: Transaction,
  { document: operation }: OperationRow,
  ids: ReadonlyMap<string, string>,
): Promise<void> {
  const row = ids.size > 0 && (await lockSnapshot(tx, operation.vnfSnapshotInfoId ?? ''));
  if (!row) return;
  const document = rewrite(row.document, (name, field) =>
    name === 'resourceId' ? (ids.get(String(field)) ?? field) : field,
  );
  await updateSnapshot(tx, row, { document: document as VnfSnapshotInfo });
}

/** Follows a change of an operation's state. One that was given up leaves its snapshot incomplete. */
export async function releaseSnapshot(tx: Transaction, operation: OperationRow): Promise<void> {
  const { type, state, document } = operation;
  const id = isFinal(state) ? document.vnfSnapshotInfoId : undefined;
  const row = id === undefined ? null : await lockSnapshot(tx, id);
  if (!row?.document.vnfSnapshot) return;
  const { vnfSnapshot: taken, ...info } = row.document;
  if (type !== 'CREATE_SNAPSHOT' || state === 'FAILED') {
    return updateSnapshot(tx, row, { operationId: null });
  }
  if (state === 'ROLLED_BACK') return updateSnapshot(tx, row, { ...EMPTY, document: info });

  const creationFinishedAt = toWireTime(await tx.now());
  const vnfcSnapshots = taken.vnfcSnapshots.map((each) => ({ ...each, creationFinishedAt }));
  await updateSnapshot(tx, row, {
    state: 'complete',
    operationId: null,
    document: { ...info, vnfSnapshot: { ...taken, creationFinishedAt, vnfcSnapshots } },
  });
}
