import type { OperationState, OperationType, VnfcResourceInfo } from '@gybe/sol-models';
import { In, type SelectQueryBuilder } from 'typeorm';
import { Alarms, type AlarmRow } from '../alarms/alarms.js';
import { Alerts, type AlertRow } from '../alerts/alert-row.js';
import { withOperations } from '../alerts/alerts.js';
import type { Session } from '../database/session.js';
import { Instances } from '../instances/instance-row.js';
import { findInstanceNames, type InstanceName } from '../instances/names.js';
import { keepToProject, ownerIsVisible } from '../database/actor.js';
import { Operations } from '../operations/operation-row.js';

export interface RecentQuery {
  /** None means all. */
  instanceIds: string[];
  /** The last id of the part before. */
  before: string | undefined;
  limit: number;
}

/** Newest first. */
export interface RecentRows<Row> {
  rows: (Row & { instance: InstanceName | undefined })[];
  hasMore: boolean;
}

/** `since` leaves out those that had ended by then. */
export function recentOperations(
  session: Session,
  options: RecentQuery & { types: OperationType[]; states: OperationState[]; since?: number },
) {
  const { types, states, since, ...query } = options;
  const rows = session.manager.createQueryBuilder(Operations, 'row');
  if (states.length > 0) rows.andWhere({ state: In(states) });
  if (types.length > 0) rows.andWhere({ type: In(types) });
  if (since !== undefined) rows.andWhere('COALESCE(row.endedAt, :since) >= :since', { since });
  keepToProject(session, rows, states.length + query.instanceIds.length > 0);
  return newest(session, rows, query);
}

export async function recentAlerts(
  session: Session,
  { ids, decisions, ...query }: RecentQuery & { ids: string[]; decisions: AlertRow['decision'][] },
) {
  const rows = session.manager.createQueryBuilder(Alerts, 'row');
  rows.andWhere({ instanceId: ownerIsVisible(session, 'instances') });
  if (decisions.length > 0) rows.andWhere({ decision: In(decisions) });
  if (ids.length > 0) rows.andWhere({ id: In(ids) });
  const found = await newest(session, rows, query);
  return { ...found, rows: await withOperations(session, found.rows) };
}

export function recentAlarms(
  session: Session,
  options: RecentQuery & { states: AlarmRow['state'][]; severities: AlarmRow['severity'][] },
) {
  const { states, severities, ...query } = options;
  const rows = session.manager.createQueryBuilder(Alarms, 'row');
  if (states.length > 0) rows.andWhere({ state: In(states) });
  if (severities.length > 0) rows.andWhere({ severity: In(severities) });
  keepToProject(session, rows, states.includes('active') || query.instanceIds.length > 0);
  return newest(session, rows, query);
}

async function newest<Row extends { id: string; instanceId: string | null }>(
  session: Session,
  query: SelectQueryBuilder<Row>,
  { instanceIds, before, limit }: RecentQuery,
): Promise<RecentRows<Row>> {
  if (instanceIds.length > 0)
    query.andWhere('row.instanceId IN (:...instanceIds)', { instanceIds });
  if (before !== undefined) query.andWhere('row.id < :before', { before });
  const found = await query
    .orderBy('row.id', 'DESC')
    .limit(limit + 1)
    .getMany();
  const rows = found.slice(0, limit);
  const names = await findInstanceNames(
    session,
    rows.flatMap(({ instanceId }) => instanceId ?? []),
  );
  return {
    rows: rows.map((row) => ({ ...row, instance: names.get(row.instanceId) })),
    hasMore: found.length > limit,
  };
}

/**
 * By instance. One that has none on record is known by those that its last termination removed. The
 * caller has found that the actor may see them.
 */
export async function findRecordedVnfcs({ manager }: Session, instanceIds: string[]) {
  const rows = await manager.find(Instances, {
    select: { id: true, document: true },
    where: { id: In(instanceIds) },
  });
  const vnfcs = new Map<string | null, VnfcResourceInfo[] | undefined>(
    rows.map(({ id, document }) => [id, document.instantiatedVnfInfo?.vnfcResourceInfo]),
  );
  const terminations = await manager.find(Operations, {
    select: { id: true, instanceId: true, document: true },
    where: { instanceId: In(instanceIds.filter((id) => !vnfcs.get(id))), type: 'TERMINATE' },
    order: { id: 'DESC' },
  });
  for (const { instanceId, document } of terminations) {
    vnfcs.set(instanceId, vnfcs.get(instanceId) ?? document.resourceChanges?.affectedVnfcs);
  }
  return vnfcs;
}
