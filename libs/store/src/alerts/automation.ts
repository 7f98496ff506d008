import { EntitySchema, In, Raw } from 'typeorm';
import { wakeAlerts, wakeAllAlerts } from './queue.js';
import { visibleTo } from '../database/actor.js';
import { column } from '../database/columns.js';
import type { Session, Transaction } from '../database/session.js';
import { Instances } from '../instances/instance-row.js';
import type { BatchQuery } from '../lists/batches.js';
import { deleteSome, inBatches } from '../database/rows.js';

/** The id of the pause that holds for every instance. Any other id is an instance's. */
export const ALL_INSTANCES = '*';

export interface PauseRow {
  id: string;
  pausedAt: number;
  reason: string | null;
  /** Unknown where nobody authenticates. */
  pausedBy?: string | null;
}

export const Pauses = new EntitySchema<PauseRow>({
  name: 'automation_pauses',
  columns: {
    id: column.key,
    pausedAt: column.number,
    reason: column.optionalText,
    pausedBy: column.optionalText,
  },
});

export function findPause({ manager }: Session, id: string): Promise<PauseRow | null> {
  return manager.findOneBy(Pauses, { id });
}

/** Lists the pauses by instance id, and leaves out those whose instance has been deleted. */
export function listInstancePauses(
  session: Session,
  { after = '', limit }: BatchQuery,
): Promise<PauseRow[]> {
  const { project } = visibleTo(session);
  return session.manager
    .createQueryBuilder(Pauses, 'pause')
    .innerJoin(Instances.options.name, 'instance', 'instance.id = pause.id')
    .where('pause.id > :after', { after })
    .andWhere(project === undefined ? '1 = 1' : 'instance.project = :project', { project })
    .orderBy('pause.id')
    .limit(limit)
    .getMany();
}

/**
 * Locks the pauses that apply to an instance. A resume waits for the lock, and so also wakes the
 * alerts that this transaction leaves waiting.
 */
export function lockPauses(tx: Transaction, instanceId: string): Promise<PauseRow[]> {
  const where = { id: In([ALL_INSTANCES, instanceId]) };
  return tx.manager.find(Pauses, { where, order: { id: 'ASC' }, lock: tx.forShare });
}

/** A pause that is there stands. Only whoever placed it can give it another reason. */
export async function pauseAutomation(
  tx: Transaction,
  ids: string | string[],
  reason: string | null,
) {
  const pausedAt = await tx.now();
  const pausedBy = tx.actor && !tx.actor.isUnrestricted ? tx.actor.name : null;
  for (const batch of inBatches([ids].flat())) {
    await tx.manager
      .createQueryBuilder()
      .insert()
      .into(Pauses)
      .values(batch.map((id) => ({ id, pausedAt, reason, pausedBy })))
      .orUpdate(['id'], ['id'])
      .updateEntity(false)
      .execute();
    if (pausedBy !== null && reason !== null) {
      await tx.manager.update(Pauses, { id: In(batch), pausedBy }, { reason });
    }
    await wake(tx, batch);
  }
}

export async function resumeAutomation(tx: Transaction, ids: string | string[]): Promise<void> {
  for (const batch of inBatches([ids].flat())) {
    const { affected } = await tx.manager.delete(Pauses, { id: In(batch) });
    if (affected) await wake(tx, batch);
  }
}

/** What blocks the waiting alerts has changed, and they should say so or go. */
async function wake(tx: Transaction, ids: string[]): Promise<void> {
  await (ids.includes(ALL_INSTANCES) ? wakeAllAlerts(tx) : wakeAlerts(tx, ...ids));
}

/** What alerts have lately done to one instance. It outlives the alerts and their operations. */
export interface AutomationHistory {
  /** The heals within the flap window. One that may yet spare its Pods has its `operationId`. */
  heals: { vduIds: string[]; at: number; operationId?: string }[];
  /** The last scaling of each aspect. */
  scales: { aspectId: string; operationId: string; at: number }[];
}

/** A row's id is its instance's. */
export const Histories = new EntitySchema<{ id: string; history: AutomationHistory }>({
  name: 'automation_histories',
  columns: { id: column.key, history: column.json },
});

export async function findHistory(session: Session, id: string): Promise<AutomationHistory> {
  return (await session.manager.findOneBy(Histories, { id }))?.history ?? { heals: [], scales: [] };
}

/** The caller holds the instance's lock. */
export async function saveHistory(tx: Transaction, id: string, history: AutomationHistory) {
  await tx.manager.upsert(Histories, { id, history }, ['id']);
}

/** Deletes a batch of the histories and pauses whose instance has been deleted. */
export async function purgeAutomationLeftovers(tx: Transaction): Promise<number> {
  const id = Raw((own) => `${own} <> :all AND ${own} NOT IN (SELECT id FROM instances)`, {
    all: ALL_INSTANCES,
  });
  const histories = await deleteSome(tx, Histories, { id });
  const pauses = await deleteSome(tx, Pauses, { id });
  return histories.length + pauses.length;
}
