import { STANDINGS, type Standing } from '@gybe/sol-models';
import type { SelectQueryBuilder } from 'typeorm';
import { Healths } from '../following/health.js';
import type { InstanceRow } from '../instances/instance-row.js';
import { isInCondition } from './selection.js';

const SEVERAL_ALARMS = `instance.id IN
  (SELECT instanceId FROM alarms WHERE state = 'active' GROUP BY instanceId HAVING COUNT(*) > 1)`;

/** Joins the table `health`, and returns the SQL for an instance's place in `STANDINGS`. */
export function joinStanding(query: SelectQueryBuilder<InstanceRow>): string {
  query.leftJoin(Healths.options.name, 'health', 'health.id = instance.id');
  const { manager } = query.dataSource;
  const drifting = isInCondition(manager, 'drifting');
  const tests: Record<Standing, string> = {
    degraded: "health.state = 'Degraded'",
    failed: isInCondition(manager, 'failed'),
    unknown: "health.state = 'Unknown'",
    // Drift raises an alarm of its own, which tells nothing more.
    alarmed: `(${isInCondition(manager, 'alarmed')} AND NOT ${drifting}) OR ${SEVERAL_ALARMS}`,
    drifting,
    changing: `health.state = 'Progressing' OR ${isInCondition(manager, 'busy')}`,
    healthy: "health.state = 'Healthy' AND COALESCE(health.reason, '') <> 'Stopped'",
    idle: '1 = 1',
  };
  return `CASE ${STANDINGS.map((each, rank) => `WHEN ${tests[each]} THEN ${rank}`).join(' ')} END`;
}
