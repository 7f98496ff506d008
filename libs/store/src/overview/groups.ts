import { STANDINGS, type Standings } from '@gybe/sol-models';
import { keepToProject } from '../database/actor.js';
import type { Session } from '../database/session.js';
import { InstanceLabels, labelValueIn, VimLabels } from '../labels/labels.js';
import { selectInstances, VIM_OF_INSTANCE, type Selection } from './selection.js';
import { joinStanding } from './standing.js';

/** The instances that share a VIM, or a value of a label. */
export interface Group {
  /** `null` for those that have no VIM, or not the label. */
  key: string | null;
  standings: Standings;
  /** The earliest time since which one of them has been out of reach. */
  silentSince?: number;
}

interface GroupRow {
  groupKey: string | null;
  standing: number | string;
  total: number | string;
  silentSince: number | string | null;
}

/** Groups by VIM, or by the label with this key. */
export async function groupFleet(session: Session, selection: Selection, label?: string) {
  const query = selectInstances(session, selection);
  const rows = await query
    .select(label ? labelValueIn(query, 'instances', 'groupLabel') : VIM_OF_INSTANCE, 'groupKey')
    .addSelect(joinStanding(query), 'standing')
    .addSelect('COUNT(*)', 'total')
    .addSelect("MIN(CASE WHEN health.reason = 'Unreachable' THEN health.since END)", 'silentSince')
    .setParameter('groupLabel', label ?? '')
    .groupBy('groupKey')
    .addGroupBy('standing')
    .getRawMany<GroupRow>();
  const groups = new Map<string | null, Group>();
  for (const { groupKey: key, standing, total, silentSince } of rows) {
    const group = groups.get(key) ?? { key, standings: {} };
    groups.set(key, group);
    group.standings[STANDINGS[Number(standing)] ?? 'idle'] = Number(total);
    if (silentSince !== null) {
      group.silentSince = Math.min(group.silentSince ?? Infinity, Number(silentSince));
    }
  }
  return [...groups.values()];
}

/** Puts first the group that has most of the worst. */
export function byTrouble(a: Pick<Group, 'standings'>, b: Pick<Group, 'standings'>): number {
  const troubles = STANDINGS.slice(0, STANDINGS.indexOf('changing'));
  const gaps = troubles.map((each) => (b.standings[each] ?? 0) - (a.standings[each] ?? 0));
  return gaps.find((gap) => gap !== 0) ?? 0;
}

const MAX_LABEL_KEYS = 100;

/** The first keys, in their order, of the labels on the actor's instances and VIMs. */
export async function listLabelKeys(session: Session): Promise<string[]> {
  const keys = new Set<string>();
  for (const [table, owners] of [
    [InstanceLabels, 'instances'],
    [VimLabels, 'vims'],
  ] as const) {
    const query = session.manager
      .createQueryBuilder<{ project: string }>(owners, 'owner')
      .innerJoin(table.options.name, 'label', 'label.ownerId = owner.id')
      .select('label.name', 'name')
      .distinct();
    keepToProject(session, query, true);
    const rows = await query
      .orderBy('label.name')
      .limit(MAX_LABEL_KEYS)
      .getRawMany<{ name: string }>();
    for (const { name } of rows) keys.add(name);
  }
  return [...keys].sort().slice(0, MAX_LABEL_KEYS);
}
