import type { JsonObject, LcmRequest, Revision, RevisionStatus } from '@gybe/sol-models';
import { EntitySchema, In, type FindOptionsWhere } from 'typeorm';
import { column } from '../database/columns.js';
import type { Session, Transaction } from '../database/session.js';
import type { Encrypted } from '../database/vault.js';
import { listSnapshotsOf } from './snapshots.js';

// A revision is written only under its instance's lock, or by the operation that holds the instance.

export interface RevisionRow {
  instanceId: string;
  number: number;
  project: string;
  vnfdId: string;
  status: RevisionStatus;
  operationId: string | null;
  createdAt: number;
  /** The rest of what clients may see. */
  document: Omit<Revision, 'revision' | 'vnfdId' | 'status' | 'operationId' | 'createdAt'>;
}

/** Each of these may be megabytes long, so they are read and written one at a time. */
export interface RevisionContents {
  request: LcmRequest;
  /** The driver's record of the instance at this revision, which has its values. */
  deployment: unknown;
  /** The driver's `DesiredState`. */
  desired: unknown;
  /** The instance's `vnfConfigurableProperties`. */
  properties: JsonObject;
}

type Part = keyof RevisionContents;
type RevisionKey = Pick<RevisionRow, 'instanceId' | 'number'>;

interface StoredRevision extends RevisionRow {
  request?: Encrypted<LcmRequest> | null;
  deployment?: Encrypted<unknown> | null;
  desired?: Encrypted<unknown> | null;
  properties?: Encrypted<JsonObject> | null;
}

const content = { ...column.optionalText, select: false };

export const Revisions = new EntitySchema<StoredRevision>({
  name: 'revisions',
  columns: {
    instanceId: column.key,
    number: { type: Number, primary: true },
    project: column.text,
    vnfdId: column.text,
    status: column.text,
    operationId: column.optionalText,
    createdAt: column.number,
    document: column.json,
    request: content,
    deployment: content,
    desired: content,
    properties: content,
  },
});

/** Oldest first. The caller has made sure that its actor may see the instance. */
export function listRevisions({ manager }: Session, instanceId: string): Promise<RevisionRow[]> {
  return manager.find(Revisions, { where: { instanceId }, order: { number: 'ASC' } });
}

/** Those of the instances' revisions that say what runs now. */
export function findPresentRevisions(
  { manager }: Session,
  instanceIds: string[],
): Promise<RevisionRow[]> {
  const where = { instanceId: In(instanceIds), status: In(['deployed', 'half-made']) };
  return manager.find(Revisions, { where, order: { number: 'ASC' } });
}

/**
 * The revisions that a rollback or a snapshot would need this package for. An earlier release may
 * have terminated or deleted an instance, and have left its revisions as they were.
 */
export function findRevisionsNeeding(
  { manager }: Session,
  { project, vnfdId }: { project: string; vnfdId: string | null },
): Promise<RevisionRow[]> {
  return manager
    .createQueryBuilder(Revisions, 'revision')
    .where({ vnfdId: vnfdId ?? '', project, status: In(['superseded', 'terminated']) })
    .andWhere(
      `(revision.status = 'superseded' AND EXISTS (SELECT 1 FROM instances
          WHERE instances.id = revision.instanceId AND instances.instantiationState = 'INSTANTIATED')
        OR EXISTS (SELECT 1 FROM snapshots
          WHERE snapshots.instanceId = revision.instanceId AND snapshots.revision = revision.number))`,
    )
    .orderBy('revision.instanceId')
    .addOrderBy('revision.number')
    .limit(100)
    .getMany();
}

export async function insertRevision({ manager }: Transaction, row: RevisionRow): Promise<void> {
  await manager.insert(Revisions, row);
}

/** Keeps the caller's copy of the row in step. */
export async function updateRevision(
  { manager }: Transaction,
  row: RevisionRow,
  values: Partial<Pick<RevisionRow, 'status' | 'document'>>,
): Promise<void> {
  await manager.update(Revisions, keyOf(row), values);
  Object.assign(row, values);
}

/** For an operation that has brought the whole instance to one revision. */
export async function endHalfMadeChanges({ manager }: Transaction, instanceId: string) {
  await manager.update(Revisions, { instanceId, status: 'half-made' }, { status: 'failed' });
}

export async function saveRevisionContent<Each extends Part>(
  { manager, vault }: Transaction,
  key: RevisionKey,
  part: Each,
  value: RevisionContents[Each],
): Promise<void> {
  await manager.update(Revisions, keyOf(key), { [part]: vault.encrypt(value) });
}

/** Resolves to `undefined` if the revision has no such part. */
export async function readRevisionContent<Each extends Part>(
  { manager, vault }: Session,
  key: RevisionKey,
  part: Each,
): Promise<RevisionContents[Each] | undefined> {
  const select = { instanceId: true, number: true, [part]: true };
  const stored = (await manager.findOne(Revisions, { select, where: keyOf(key) }))?.[part];
  return stored ? vault.decrypt(stored as Encrypted<RevisionContents[Each]>) : undefined;
}

export function hasRevisionContent({ manager }: Session, key: RevisionKey, part: Part) {
  return manager
    .createQueryBuilder(Revisions, 'revision')
    .where(keyOf(key))
    .andWhere(`revision.${part} IS NOT NULL`)
    .getExists();
}

/** Deletes the values of those of the revisions that no snapshot needs. */
export async function releaseRevisionContents(
  tx: Transaction,
  instanceId: string,
  revisions: RevisionRow[],
): Promise<void> {
  const pinned = await pinnedRevisions(tx, instanceId);
  const numbers = revisions.map(({ number }) => number).filter((number) => !pinned.has(number));
  const contents = { request: null, deployment: null, desired: null, properties: null };
  await tx.manager.update(Revisions, { instanceId, number: In(numbers) }, contents);
}

/** Maps the number of each revision that a snapshot needs to the id of one such snapshot. */
export async function pinnedRevisions(session: Session, instanceId: string) {
  const snapshots = await listSnapshotsOf(session, instanceId);
  return new Map(snapshots.map(({ id, revision }) => [revision, id]));
}

export async function deleteRevision({ manager }: Transaction, key: RevisionKey): Promise<void> {
  await manager.delete(Revisions, keyOf(key));
}

function keyOf({ instanceId, number }: RevisionKey): FindOptionsWhere<StoredRevision> {
  return { instanceId, number };
}
