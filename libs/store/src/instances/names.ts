import { EntitySchema, In, Raw } from 'typeorm';
import { visibleTo } from '../database/actor.js';
import { column } from '../database/columns.js';
import { deleteSome, upsertRows } from '../database/rows.js';
import type { Session, Transaction } from '../database/session.js';
import { Instances, type InstanceRow } from './instance-row.js';

type NameRow = Pick<InstanceRow, 'id' | 'project' | 'name'>;

export type InstanceName = NameRow & { isDeleted: boolean };

const NAME = { id: true, project: true, name: true } as const;

/** An instance's operations, alarms and alerts outlast it, and people know it by its name. */
export const DeletedInstances = new EntitySchema<NameRow>({
  name: 'deleted_instances',
  columns: { id: column.key, project: column.text, name: column.optionalText },
});

export async function keepName(tx: Transaction, id: string): Promise<void> {
  const rows = await tx.manager.find(Instances, { select: NAME, where: { id } });
  await upsertRows(tx, DeletedInstances, rows);
}

/** By id, as far as the actor may see them. */
export async function findInstanceNames(session: Session, ids: string[]) {
  const where = { id: In(ids) };
  const deleted = await session.manager.findBy(DeletedInstances, where);
  const present = await session.manager.find(Instances, { select: NAME, where });
  // Here and not in the query, where SQLite would choose the project's index over the key.
  const { project: visible } = visibleTo(session);
  return new Map<string | null, InstanceName>(
    [
      ...deleted.map((row) => ({ ...row, isDeleted: true })),
      ...present.map((row) => ({ ...row, isDeleted: false })),
    ]
      .filter(({ project }) => visible === undefined || project === visible)
      .map((row) => [row.id, row]),
  );
}

/** Deletes a batch of the names that nothing refers to any more. */
export async function purgeNames(tx: Transaction): Promise<number> {
  const id = Raw((own) =>
    ['operations', 'alarms', 'alerts']
      .map((table) => `NOT EXISTS (SELECT 1 FROM ${table} WHERE ${table}.instanceId = ${own})`)
      .join(' AND '),
  );
  return (await deleteSome(tx, DeletedInstances, { id })).length;
}
