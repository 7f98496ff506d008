import type { VimConnectionInfo, VnfSnapshotInfo } from '@gybe/sol-models';
import { EntitySchema } from 'typeorm';
import { visibleTo } from '../database/actor.js';
import { column } from '../database/columns.js';
import type { Session, Transaction } from '../database/session.js';
import type { Encrypted } from '../database/vault.js';
import { documentReader } from '../lists/batches.js';

// A snapshot is locked after the operation and the instance that use it.

export interface SnapshotSecrets {
  /** By VDU id. */
  sizes: Record<string, number>;
  /** The driver's record of what the VIM keeps for the snapshot. There is none without data. */
  data?: unknown;
  /** Reaches that data once the instance has left the VIM. */
  vim?: VimConnectionInfo;
}

export interface SnapshotRow {
  id: string;
  project: string;
  /** An `incomplete` one is being taken, or was given up. Only a `complete` one is a way back. */
  state: 'empty' | 'incomplete' | 'complete' | 'deleting';
  instanceId: string | null;
  /** The instance keeps this revision, with its values and its package, for the snapshot's sake. */
  revision: number | null;
  /** The instance's, when the snapshot was taken. */
  vimKey: string | null;
  /** The registered VIM that has its data. */
  registeredVimId: string | null;
  /** The operation that takes it or reverts to it, from admission until its state is final. */
  operationId: string | null;
  /** What clients may see. */
  document: VnfSnapshotInfo;
  secrets: Encrypted<SnapshotSecrets> | null;
}

export const Snapshots = new EntitySchema<SnapshotRow>({
  name: 'snapshots',
  columns: {
    id: column.key,
    project: column.text,
    state: column.text,
    instanceId: column.optionalText,
    revision: { type: Number, nullable: true },
    vimKey: column.optionalText,
    registeredVimId: column.optionalText,
    operationId: column.optionalText,
    document: column.json,
    secrets: column.optionalText,
  },
});

export function findSnapshot(session: Session, id: string): Promise<SnapshotRow | null> {
  return session.manager.findOneBy(Snapshots, { id, ...visibleTo(session) });
}

export function lockSnapshot(tx: Transaction, id: string): Promise<SnapshotRow | null> {
  return tx.manager.findOne(Snapshots, { where: { id, ...visibleTo(tx) }, lock: tx.forUpdate });
}

export const listSnapshots = documentReader(Snapshots, {
  'vnfSnapshot/vnfInstanceId': 'instanceId',
});

/** Oldest first. The caller has made sure that its actor may see the instance. */
export function listSnapshotsOf(
  { manager }: Session,
  instanceId: string,
): Promise<Pick<SnapshotRow, 'id' | 'revision'>[]> {
  const select = { id: true, revision: true };
  return manager.find(Snapshots, { select, where: { instanceId }, order: { id: 'ASC' } });
}

/** The id of one snapshot whose data is on the VIM. */
export async function findSnapshotOnVim({ manager }: Session, registeredVimId: string) {
  const where = { registeredVimId };
  return (await manager.findOne(Snapshots, { select: { id: true }, where }))?.id;
}

export async function insertSnapshot({ manager }: Transaction, row: SnapshotRow): Promise<void> {
  await manager.insert(Snapshots, row);
}

/** Writes to a locked snapshot, and keeps the caller's copy of the row in step. */
export async function updateSnapshot(
  { manager }: Transaction,
  row: SnapshotRow,
  values: Partial<SnapshotRow>,
): Promise<void> {
  await manager.update(Snapshots, { id: row.id }, values);
  Object.assign(row, values);
}

export async function deleteSnapshot({ manager }: Transaction, id: string): Promise<void> {
  await manager.delete(Snapshots, { id });
}
