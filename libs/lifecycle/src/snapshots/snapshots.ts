import { Problem, type VnfSnapshotInfo } from '@gybe/sol-models';
import {
  deleteSnapshot,
  insertSnapshot,
  listRevisions,
  lockInstance,
  lockSnapshot,
  findSnapshot,
  releaseRevisionContents,
  updateSnapshot,
  type SnapshotRow,
  type Transaction,
} from '@gybe/store';

// The rules of a snapshot as a resource. `recording.ts` has what operations do to one.

/** The columns of a snapshot that holds nothing. */
export const EMPTY = {
  state: 'empty',
  instanceId: null,
  revision: null,
  vimKey: null,
  registeredVimId: null,
  operationId: null,
  secrets: null,
} as const;

export async function createEmptySnapshot(
  tx: Transaction,
  project: string,
  document: VnfSnapshotInfo,
): Promise<SnapshotRow> {
  const row = { ...EMPTY, id: document.id, project, document };
  await insertSnapshot(tx, row);
  return row;
}

export function unknownSnapshot(id: string, status = 404): Problem {
  return new Problem(status, `VNF snapshot ${id} not found.`);
}

/** Throws a 404, or a 409 that names the operation in the way. */
export async function lockIdleSnapshot(tx: Transaction, id: string): Promise<SnapshotRow> {
  const row = await lockSnapshot(tx, id);
  if (!row) throw unknownSnapshot(id);
  if (!row.operationId) return row;
  throw new Problem(409, `VNF snapshot ${id} is in use by operation ${row.operationId}.`);
}

/** For a request that names the snapshot in its body, where SOL003 has 422 for a wrong id. */
export async function lockNamedSnapshot(tx: Transaction, project: string, id: string) {
  if ((await findSnapshot(tx, id))?.project !== project) throw unknownSnapshot(id, 422);
  return lockIdleSnapshot(tx, id);
}

export function expectEmpty({ id, state }: SnapshotRow): void {
  if (state !== 'empty') throw new Problem(409, `VNF snapshot ${id} has been taken already.`);
}

/** From here on nothing reverts to the snapshot, since any part of its data may be gone. */
export async function beginSnapshotDeletion(tx: Transaction, id: string): Promise<SnapshotRow> {
  const row = await lockIdleSnapshot(tx, id);
  await updateSnapshot(tx, row, { state: 'deleting' });
  return row;
}

/** A termination has spared the values of the snapshot's revision, so they go now. */
export async function endSnapshotDeletion(
  tx: Transaction,
  { id, instanceId, revision: number }: SnapshotRow,
): Promise<void> {
  const instance = instanceId !== null && (await lockInstance(tx, instanceId));
  await deleteSnapshot(tx, id);
  if (!instance) return;
  const revision = (await listRevisions(tx, instance.id)).find((each) => each.number === number);
  if (revision?.status === 'terminated') await releaseRevisionContents(tx, instance.id, [revision]);
}
