import { HEALTH_STATES, type Alarm, type Labels } from '@gybe/sol-models';
import { In } from 'typeorm';
import { Alarms } from '../alarms/alarms.js';
import { Pauses, type PauseRow } from '../alerts/automation.js';
import { visibleTo } from '../database/actor.js';
import type { Session } from '../database/session.js';
import { Drifts, type DriftRow } from '../following/drifts.js';
import { findHealthSummaries, Healths, type HealthSummaryRow } from '../following/health.js';
import { Instances, type InstanceRow } from '../instances/instance-row.js';
import { findPresentRevisions, type RevisionRow } from '../instances/revisions.js';
import { listLabelled } from '../labels/labels.js';
import { Operations, type OperationRow } from '../operations/operation-row.js';
import { countInstances, selectInstances, type Selection } from './selection.js';
import { joinStanding } from './standing.js';
import { findRegisteredVims, outlineOfOwn, type VimOutline } from './vims.js';

/** An instance, with all that says how it is doing. */
export interface FleetEntry extends Pick<InstanceRow, 'project' | 'document'> {
  operation: Pick<OperationRow, 'id' | 'type' | 'state' | 'document'> | undefined;
  vim: VimOutline | undefined;
  labels: Labels;
  health: HealthSummaryRow | undefined;
  drift: DriftRow | undefined;
  pause: PauseRow | undefined;
  alarms: number;
  latestAlarm: Alarm | undefined;
  /** The deployed one and any that are half made, oldest first. */
  revisions: RevisionRow[];
}

export const FLEET_ORDERS = ['name', 'health', 'standing'] as const;

interface FleetQuery extends Selection {
  /** `health` and `standing` put the worst first. Otherwise, and among equals, the order is by name. */
  sort?: (typeof FLEET_ORDERS)[number];
  offset: number;
  limit: number;
}

/** An instance that is not instantiated has no health, and comes last. */
const SEVERITY = `CASE health.state ${HEALTH_STATES.map((state, rank) => `WHEN '${state}' THEN ${rank}`).join(' ')} ELSE -1 END`;

export async function searchFleet(
  session: Session,
  { sort, offset, limit, ...selection }: FleetQuery,
): Promise<{ entries: FleetEntry[]; total: number }> {
  const query = selectInstances(session, selection).select('instance.id', 'id');
  if (sort === 'health') {
    query
      .leftJoin(Healths.options.name, 'health', 'health.id = instance.id')
      .orderBy(SEVERITY, 'DESC');
  }
  if (sort === 'standing') query.orderBy(joinStanding(query));
  const rows = await query
    .addOrderBy('instance.name')
    .addOrderBy('instance.id')
    .limit(limit)
    .offset(offset)
    .getRawMany<{ id: string }>();
  const ids = rows.map(({ id }) => id);
  return {
    entries: await findFleetEntries(session, ids),
    total: await countInstances(session, selection),
  };
}

/** In the order of `ids`, less those that are gone or another project's. */
export async function findFleetEntries(session: Session, ids: string[]): Promise<FleetEntry[]> {
  const { manager } = session;
  const id = In(ids);
  const instances = await manager.find(Instances, {
    select: {
      id: true,
      project: true,
      activeOperationId: true,
      registeredVimId: true,
      vimKey: true,
      document: true,
    },
    where: { id },
  });
  const operations = await manager.find(Operations, {
    select: { id: true, type: true, state: true, document: true },
    where: { id: In(instances.flatMap((row) => row.activeOperationId ?? [])) },
  });
  const vimIds = instances.flatMap((row) => row.registeredVimId ?? []);
  const vims = await findRegisteredVims(session, vimIds);
  const labelled = await listLabelled(session, 'instances', { ids });
  const healths = await findHealthSummaries(session, ids);
  const revisions = await findPresentRevisions(session, ids);
  const drifts = await manager.findBy(Drifts, { id });
  const pauses = await manager.findBy(Pauses, { id });
  const alarms = await manager.find(Alarms, {
    select: { id: true, instanceId: true },
    where: { instanceId: id, state: 'active' },
    order: { id: 'ASC' },
  });
  const latest = new Map(alarms.map((alarm) => [alarm.instanceId, alarm.id]));
  const latestAlarms = await manager.findBy(Alarms, { id: In([...latest.values()]) });

  // Here and not in the query, where SQLite would choose the project's index over the key.
  const { project: visible } = visibleTo(session);
  return ids
    .flatMap((wanted) => withId(instances, wanted) ?? [])
    .filter(({ project }) => visible === undefined || project === visible)
    .map(({ id, project, document, activeOperationId, registeredVimId, vimKey }) => ({
      project,
      document,
      operation: withId(operations, activeOperationId),
      vim: withId(vims, registeredVimId) ?? (vimKey ? outlineOfOwn(vimKey, document) : undefined),
      labels: withId(labelled, id)?.labels ?? {},
      health: withId(healths, id),
      revisions: revisions.filter(({ instanceId }) => instanceId === id),
      drift: withId(drifts, id),
      pause: withId(pauses, id),
      alarms: alarms.filter(({ instanceId }) => instanceId === id).length,
      latestAlarm: latestAlarms.find(({ instanceId }) => instanceId === id)?.document,
    }));
}

function withId<Row extends { id: string }>(rows: Row[], id: string | null): Row | undefined {
  return rows.find((row) => row.id === id);
}
