import {
  UNDER_WAY_STATES,
  UNWELL_STATES,
  type Condition,
  type FleetCounts,
  type HealthState,
  type LabelSelector,
} from '@gybe/sol-models';
import {
  In,
  MoreThanOrEqual,
  type EntityManager,
  type EntitySchema,
  type ObjectLiteral,
  type SelectQueryBuilder,
} from 'typeorm';
import type { Session } from '../database/session.js';
import { Instances, type InstanceRow } from '../instances/instance-row.js';
import { Pauses } from '../alerts/automation.js';
import { Drifts } from '../following/drifts.js';
import { countByHealth, Healths } from '../following/health.js';
import { keepToSelector } from '../labels/labels.js';
import { Revisions } from '../instances/revisions.js';
import { Operations } from '../operations/operation-row.js';
import { keepToProject, ownerIsVisible, visibleTo } from '../database/actor.js';
import { Alarms } from '../alarms/alarms.js';
import { Alerts } from '../alerts/alert-row.js';

type IdQuery = (manager: EntityManager) => SelectQueryBuilder<ObjectLiteral>;

/** Selects the ids of the instances that a table has rows for, in any of these states. */
function idsIn<Row extends ObjectLiteral>(
  table: EntitySchema<Row>,
  column: keyof Row & string,
  states?: readonly string[],
): IdQuery {
  return (manager) => {
    const query = manager.createQueryBuilder(table, 'row').select(`row.${column}`, 'id');
    // The states are constants. As parameters they would be lost to the query that embeds this one.
    return states ? query.where(`row.state IN ('${states.join("', '")}')`) : query;
  };
}

const FAILED = idsIn(Operations, 'instanceId', ['FAILED_TEMP']);
const HALF_MADE: IdQuery = (manager) =>
  idsIn(Revisions, 'instanceId')(manager).where("row.status = 'half-made'");
const ALARMED = idsIn(Alarms, 'instanceId', ['active']);
const DRIFTING = idsIn(Drifts, 'id');
const UNWELL = idsIn(Healths, 'id', UNWELL_STATES);

/** An instance is in a condition if any of its queries finds it. None of them reads the whole fleet. */
const IDS_IN: Record<Condition, IdQuery[]> = {
  attention: [FAILED, HALF_MADE, ALARMED, DRIFTING, UNWELL],
  failed: [FAILED, HALF_MADE],
  alarmed: [ALARMED],
  drifting: [DRIFTING],
  busy: [idsIn(Operations, 'instanceId', UNDER_WAY_STATES)],
  paused: [idsIn(Pauses, 'id')],
};

export const CONDITIONS = Object.keys(IDS_IN) as Condition[];

/** The SQL that tests the row `instance` for a condition. */
export function isInCondition(manager: EntityManager, condition: Condition): string {
  const union = IDS_IN[condition].map((select) => select(manager).getQuery()).join(' UNION ');
  return `instance.id IN (SELECT id FROM (${union}) chosen)`;
}

/** The SQL for the id of the VIM of the row `instance`. */
export const VIM_OF_INSTANCE = 'COALESCE(instance.registeredVimId, instance.vimKey)';

export interface Selection {
  /** None means all. */
  ids?: string[];
  condition?: Condition;
  /** None means any. */
  health?: HealthState[];
  /** The start of an id, or in any case part of a name, of `namespace/pod` or of a server's id. */
  search?: string;
  selector?: LabelSelector;
  vim?: string;
  project?: string;
}

/** Starts a query for the instances that match, as far as the actor may see them. */
export function selectInstances(session: Session, selection: Selection) {
  const { ids = [], condition, health = [], search, selector, vim, project } = selection;
  const query = session.manager.createQueryBuilder(Instances, 'instance');
  if (condition) query.andWhere(isInCondition(session.manager, condition));
  if (vim) query.andWhere(`${VIM_OF_INSTANCE} = :vim`, { vim });
  if (project) query.andWhere('instance.project = :ofProject', { ofProject: project });
  if (health.length > 0) {
    const rows = idsIn(Healths, 'id')(session.manager).where('row.state IN (:...health)');
    query.andWhere(`instance.id IN (${rows.getQuery()})`, { health });
  }
  if (ids.length > 0) query.andWhere({ id: In(ids) });
  keepToProject(session, query, condition !== undefined || ids.length + health.length > 0);
  keepToSelector(query, 'instances', selector);
  if (search) keepToSearch(query, search);
  return query;
}

/** While an operation holds an instance, only its health knows of the Pods that it has made. */
function keepToSearch(query: SelectQueryBuilder<InstanceRow>, search: string): void {
  const literal = search.replace(/[!%_]/g, '!$&');
  const slash = literal.indexOf('/');
  const like = (column: string, pattern: string) => `${column} LIKE LOWER(:${pattern}) ESCAPE '!'`;
  const onRecord = (where: string) =>
    `instance.id IN (SELECT instanceId FROM vnfc_locations WHERE ${where})`;
  const inNamespace = slash < 0 ? '' : `AND ${onRecord(like('namespace', 'namespace'))}`;
  query.andWhere(
    `(${like('LOWER(instance.name)', 'part')} OR ${like('instance.id', 'start')}
      OR ((${onRecord(like('resourceId', 'vnfc'))}
        OR instance.id IN (SELECT id FROM health WHERE ${like('vnfcNames', 'vnfc')})) ${inNamespace}))`,
    {
      part: `%${literal}%`,
      start: `${literal}%`,
      namespace: `%${literal.slice(0, slash)}`,
      vnfc: `%${literal.slice(slash + 1)}%`,
    },
  );
}

export async function countInstances(session: Session, selection: Selection): Promise<number> {
  const row = await selectInstances(session, selection)
    .select('COUNT(*)', 'total')
    .getRawOne<{ total: number | string }>();
  return Number(row?.total ?? 0);
}

export async function countFleet(session: Session): Promise<FleetCounts> {
  const { manager } = session;
  const visible = visibleTo(session);
  const inCondition = {} as Record<Condition, number>;
  for (const condition of CONDITIONS) {
    inCondition[condition] = await countInstances(session, { condition });
  }
  return {
    instances: {
      total: await countInstances(session, {}),
      instantiated: await manager.countBy(Instances, {
        ...visible,
        instantiationState: 'INSTANTIATED',
      }),
      ...inCondition,
    },
    health: await countByHealth(session),
    waitingAlerts: await manager.countBy(Alerts, {
      dueAt: MoreThanOrEqual(0),
      instanceId: ownerIsVisible(session, 'instances'),
    }),
    activeAlarms: await manager.countBy(Alarms, { ...visible, state: 'active' }),
  };
}
