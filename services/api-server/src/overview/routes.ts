import { unknownInstance } from '@gybe/lifecycle';
import {
  Alarm,
  ALERT_DECISIONS,
  Fields,
  FleetCounts,
  HEALTH_STATES,
  OPERATION_STATES,
  OPERATION_TYPES,
  PERCEIVED_SEVERITIES,
  Time,
} from '@gybe/sol-models';
import {
  ALL_INSTANCES,
  CONDITIONS,
  countFleet,
  findFleetEntries,
  findHold,
  findPause,
  FLEET_ORDERS,
  recentAlarms,
  recentAlerts,
  recentOperations,
  searchFleet,
  type RecentRows,
} from '@gybe/store';
import { Optional, Type, type TProperties } from '@sinclair/typebox';
import {
  choice,
  choices,
  integer,
  limit,
  RECENT_QUERY,
  selector,
  text,
  texts,
  time,
} from '../routing/query.js';
import { route } from '../routing/route.js';
import {
  AlertSummary,
  InstanceSummary,
  OperationSummary,
  Pause,
  summarizeAlert,
  summarizeInstance,
  summarizeOperation,
  summarizePause,
  toTime,
} from './summaries.js';

// What the console polls. Each answer is small however large the fleet, and comes from the database
// alone, so every api-server gives the same.

const Overview = Fields({
  ...FleetCounts.properties,
  /** On the database's clock, as all other times are. */
  now: Time,
  /** The pause for all instances. */
  pause: Optional(Pause),
  /** Set while Gybe is on hold after a restore. */
  heldSince: Optional(Time),
});

const FleetPage = Fields({
  items: Type.Array(InstanceSummary),
  /** How many match, on all pages. */
  total: Type.Integer(),
});

/** Part of a list, newest first. While more remain, `next` is the `before` of the next part. */
function Recent<T extends TProperties>(item: T) {
  return Fields({
    items: Type.Array(Fields({ ...item, vnfInstanceName: Optional(Type.String()) })),
    next: Optional(Type.String()),
  });
}

export const OVERVIEW_ROUTES = [
  route(
    'GET /gybe/v1/overview',
    { summary: 'Count the fleet', role: 'reader', reply: { Overview } },
    ({ view }) =>
      view.read(async (session) => {
        const pause = await findPause(session, ALL_INSTANCES);
        const hold = await findHold(session);
        return {
          ...(await countFleet(session)),
          pause: pause ? summarizePause(pause) : undefined,
          heldSince: hold && toTime(hold.placedAt),
          now: toTime(await session.now()),
        };
      }),
  ),
  route(
    'GET /gybe/v1/overview/instances',
    {
      summary: 'Search the fleet',
      role: 'reader',
      query: {
        id: texts('Only these instances'),
        search: text("Part of a name, the start of an id, or a Pod's name or server's id"),
        condition: choice('Only those in this condition', CONDITIONS),
        selector,
        health: choices('Only those in these states of health', HEALTH_STATES),
        sort: choice('By name, as is the default, or with the worst health first', FLEET_ORDERS),
        offset: integer('How many matches to skip', {
          minimum: 0,
          maximum: 2 ** 31 - 1,
          default: 0,
        }),
        limit,
      },
      reply: { FleetPage },
    },
    async ({ query: { id: ids, search, ...rest }, view }) => {
      const { entries, total } = await view.read((session) =>
        searchFleet(session, { ...rest, ids, search: search?.trim() }),
      );
      return { items: entries.map(summarizeInstance), total };
    },
  ),
  route(
    'GET /gybe/v1/overview/instances/{id}',
    { summary: 'Tell how an instance is doing', role: 'reader', reply: { InstanceSummary } },
    async ({ params: { id }, view }) => {
      const [entry] = await view.read((session) => findFleetEntries(session, [id]));
      if (!entry) throw unknownInstance(id);
      return summarizeInstance(entry);
    },
  ),
  route(
    'GET /gybe/v1/overview/operations',
    {
      summary: 'List the latest operations',
      role: 'reader',
      query: {
        operation: choices('Only those of these types', OPERATION_TYPES),
        state: choices('Only those in these states', OPERATION_STATES),
        since: time('Leaves out those that had ended by this time'),
        ...RECENT_QUERY,
      },
      reply: { RecentOperations: Recent(OperationSummary.properties) },
    },
    async ({ query: { vnfInstanceId, operation, state, ...rest }, view }) => {
      const query = { ...rest, instanceIds: vnfInstanceId, types: operation, states: state };
      return render(
        await view.read((session) => recentOperations(session, query)),
        summarizeOperation,
      );
    },
  ),
  route(
    'GET /gybe/v1/overview/alerts',
    {
      summary: 'List the latest alerts',
      role: 'reader',
      query: {
        decision: choices('Only those with these decisions', ALERT_DECISIONS),
        ...RECENT_QUERY,
      },
      reply: { RecentAlerts: Recent(AlertSummary.properties) },
    },
    async ({ query: { vnfInstanceId, decision, ...rest }, view }) => {
      const query = { ...rest, instanceIds: vnfInstanceId, decisions: decision };
      return render(await view.read((session) => recentAlerts(session, query)), summarizeAlert);
    },
  ),
  route(
    'GET /gybe/v1/overview/alarms',
    {
      summary: 'List the latest alarms',
      role: 'reader',
      query: {
        state: choices('Only those in these states', ['active', 'cleared']),
        severity: choices('Only those of these severities', PERCEIVED_SEVERITIES),
        ...RECENT_QUERY,
      },
      reply: { RecentAlarms: Recent(Alarm.properties) },
    },
    async ({ query: { vnfInstanceId, state, severity, ...rest }, view }) => {
      const query = { ...rest, instanceIds: vnfInstanceId, states: state, severities: severity };
      return render(
        await view.read((session) => recentAlarms(session, query)),
        ({ document }) => document,
      );
    },
  ),
];

function render<Row extends { id: string }, Item>(
  { rows, hasMore }: RecentRows<Row>,
  summarize: (row: Row) => Item,
) {
  return {
    items: rows.map((row) => ({ ...summarize(row), vnfInstanceName: row.instanceName })),
    next: hasMore ? rows.at(-1)?.id : undefined,
  };
}
