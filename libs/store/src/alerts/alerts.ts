import { standingError, type OperationState, type ProblemDetails } from '@gybe/sol-models';
import { And, Between, In, IsNull, LessThan, Raw, type FindOptionsWhere } from 'typeorm';
import { inBatches, insertRows } from '../database/rows.js';
import type { Session, Transaction } from '../database/session.js';
import type { BatchReader } from '../lists/batches.js';
import { ownerIsVisible } from '../database/actor.js';
import { Alerts, type AlertRow } from './alert-row.js';
import { findOperationSummaries } from './subjects.js';

const PURGE_BATCH = 200;

/** Rows are always locked by rising id, so that a delivery and a decision do not deadlock. */
export async function lockAlerts(tx: Transaction, ids: string[]): Promise<AlertRow[]> {
  const rows: AlertRow[] = [];
  for (const batch of inBatches(ids.toSorted())) {
    // With only the primary key to go by, the server cannot choose an index with another order.
    rows.push(...(await tx.manager.find(Alerts, { where: { id: In(batch) }, lock: tx.forUpdate })));
  }
  return rows;
}

/** Locks those of the episodes that are stored. */
export async function lockEpisodes(tx: Transaction, episodeKeys: string[]): Promise<AlertRow[]> {
  const rows = await tx.manager
    .createQueryBuilder(Alerts, 'alert')
    .select('alert.id', 'id')
    .where({ episodeKey: In(episodeKeys) })
    .getRawMany<{ id: string }>();
  return lockAlerts(
    tx,
    rows.map(({ id }) => id),
  );
}

/** Finds the episodes whose keys, which are hexadecimal, begin with `prefix`. */
export function findEpisodesLike({ manager }: Session, prefix: string) {
  return manager.find(Alerts, {
    select: { id: true, episodeKey: true, instanceId: true, status: true },
    where: { episodeKey: Between(prefix, `${prefix}g`) },
  });
}

/** Fails with a duplicate key if another transaction has stored one of the episodes meanwhile. */
export async function insertAlerts(tx: Transaction, rows: AlertRow[]): Promise<void> {
  const inKeyOrder = rows.toSorted((a, b) => (a.episodeKey < b.episodeKey ? -1 : 1));
  await insertRows(tx, Alerts, inKeyOrder);
}

interface AlertChange {
  before: AlertRow;
  after: AlertRow;
}

/** Writes what differs in locked rows. In a storm most change alike, and share a statement. */
export async function updateAlerts(tx: Transaction, changes: AlertChange[]): Promise<void> {
  const groups = new Map<string, { values: Partial<AlertRow>; ids: string[] }>();
  for (const { before, after } of changes) {
    const differing = Object.entries(after).filter(
      ([name, value]) => value !== before[name as keyof AlertRow],
    );
    if (differing.length === 0) continue;
    const key = JSON.stringify(differing);
    const group = groups.get(key) ?? { values: Object.fromEntries(differing), ids: [] as string[] };
    groups.set(key, group);
    group.ids.push(after.id);
  }
  for (const { values, ids } of groups.values()) {
    for (const batch of inBatches(ids)) await tx.manager.update(Alerts, { id: In(batch) }, values);
  }
}

/** Alerts in a queue are kept. The delete checks again, as a delivery may just have come. */
export async function purgeAlerts({ manager }: Transaction, before: number): Promise<number> {
  const isStale = { lastDeliveredAt: LessThan(before), dueAt: IsNull() };
  const rows = await manager.find(Alerts, {
    select: { id: true },
    where: isStale,
    take: PURGE_BATCH,
  });
  if (rows.length > 0) {
    await manager.delete(Alerts, { id: In(rows.map(({ id }) => id)), ...isStale });
  }
  return rows.length;
}

/**
 * Finds the firing heal alerts of the last `windowMs` that were ignored because their VNFC was
 * unknown. The newest comes first.
 */
export function findUnplacedAlerts(
  { manager, clock }: Session,
  windowMs: number,
  limit: number,
): Promise<AlertRow[]> {
  return manager.find(Alerts, {
    where: {
      lastDeliveredAt: Raw((column) => `${column} > ${clock} - :windowMs`, { windowMs }),
      kind: 'heal',
      status: 'firing',
      decision: 'ignored',
      vnfcUid: IsNull(),
      dueAt: IsNull(),
    },
    order: { lastDeliveredAt: 'DESC' },
    take: limit,
  });
}

/** An alert with the present state of the operations that it names, unless those were purged. */
export interface ListedAlert extends AlertRow {
  operationState?: OperationState;
  operationError?: ProblemDetails;
  blockingOperationState?: OperationState;
}

const COLUMN_OF_ATTRIBUTE = new Map([
  ['vnfInstanceId', 'instanceId'],
  ['decision', 'decision'],
  ['operationId', 'operationId'],
]);

/** The newest alert comes first. */
export const listAlerts: BatchReader<ListedAlert> = async (session, { after, limit, terms }) => {
  const conditions = terms.flatMap(({ operator, path, values }) => {
    const column = COLUMN_OF_ATTRIBUTE.get(path.join('/'));
    return column && (operator === 'eq' || operator === 'in')
      ? [[column, In(values)] as const]
      : [];
  });
  const { instanceId, ...others } = Object.fromEntries(conditions);
  const isVisible = ownerIsVisible(session, 'instances');
  const where: FindOptionsWhere<AlertRow> = {
    ...others,
    instanceId: instanceId ? And(instanceId, isVisible) : isVisible,
  };
  if (after !== undefined) where.id = LessThan(after);
  const alerts = await session.manager.find(Alerts, { where, order: { id: 'DESC' }, take: limit });
  return withOperations(session, alerts);
};

export async function findAlert(session: Session, id: string): Promise<ListedAlert | undefined> {
  const where = { id, instanceId: ownerIsVisible(session, 'instances') };
  const [alert] = await withOperations(session, await session.manager.findBy(Alerts, where));
  return alert;
}

export async function withOperations<Row extends AlertRow>(
  session: Session,
  alerts: Row[],
): Promise<(Row & ListedAlert)[]> {
  const ids = alerts.flatMap((alert) => [alert.operationId, alert.blockingOperationId]);
  const named = new Set(ids.filter((id) => id !== null));
  const operations = await findOperationSummaries(session, [...named]);
  const byId = new Map(operations.map(({ id, document }) => [id, document]));
  const operationOf = (id: string | null) => (id === null ? undefined : byId.get(id));
  return alerts.map((alert) => ({
    ...alert,
    operationState: operationOf(alert.operationId)?.operationState,
    operationError: standingError(operationOf(alert.operationId)),
    blockingOperationState: operationOf(alert.blockingOperationId)?.operationState,
  }));
}
