import { unknownInstance } from '@gybe/lifecycle';
import {
  ALERT_DECISIONS,
  Fields,
  FleetCounts,
  OPERATION_STATES,
  OPERATION_TYPES,
  PERCEIVED_SEVERITIES,
  Time,
  vnfcNamer,
  type VnfcResourceInfo,
} from '@gybe/sol-models';
import {
  ALL_INSTANCES,
  countFleet,
  findFleetEntries,
  findHold,
  findInstanceNames,
  findPause,
  findRecordedVnfcs,
  FLEET_ORDERS,
  recentAlarms,
  recentAlerts,
  recentOperations,
  searchFleet,
  type InstanceName,
  type RecentRows,
  type Session,
} from '@gybe/store';
import { Optional, Type, type TProperties } from '@sinclair/typebox';
import { choice, choices, RECENT_QUERY, texts, time } from '../routing/query.js';
import { route } from '../routing/route.js';
import { PAGE, SELECTION, selectionOf } from './selection.js';
import {
  AlarmSummary,
  AlertSummary,
  InstanceSummary,
  labelledVnfc,
  OperationSummary,
  Pause,
  summarizeAlarm,
  summarizeAlert,
  summarizeInstance,
  summarizeOperation,
  summarizePause,
  toTime,
  type VnfcNamer,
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

/** What people know an instance by, even once it has been deleted. */
const naming = {
  vnfInstanceName: Optional(Type.String()),
  project: Optional(Type.String()),
  isInstanceDeleted: Optional(Type.Boolean()),
};

const InstanceNames = Fields({ items: Type.Array(Fields({ id: Type.String(), ...naming })) });

/** Part of a list, newest first. While more remain, `next` is the `before` of the next part. */
function Recent<T extends TProperties>(item: T) {
  return Fields({
    items: Type.Array(Fields({ ...item, ...naming })),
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
        ...SELECTION,
        sort: choice('By name, as is the default, or with the worst first', FLEET_ORDERS),
        ...PAGE,
      },
      reply: { FleetPage },
    },
    async ({ query: { sort, offset, limit, ...selection }, view }) => {
      const { entries, total } = await view.read((session) =>
        searchFleet(session, { ...selectionOf(selection), sort, offset, limit }),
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
    'GET /gybe/v1/overview/names',
    {
      summary: 'Name instances, deleted ones too',
      role: 'reader',
      query: { id: texts('The instances') },
      reply: { InstanceNames },
    },
    async ({ query, view }) => {
      const names = await view.read((session) => findInstanceNames(session, query.id));
      return { items: [...names.values()].map((name) => ({ id: name.id, ...renderName(name) })) };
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
      return view.read(async (session) =>
        render(session, await recentOperations(session, query), {
          summarize: summarizeOperation,
          namesVnfcs: ({ type }) => type === 'HEAL',
          formerVnfcs: ({ document }) => document.resourceChanges?.affectedVnfcs,
        }),
      );
    },
  ),
  route(
    'GET /gybe/v1/overview/alerts',
    {
      summary: 'List the latest alerts',
      role: 'reader',
      query: {
        id: texts('Only these alerts'),
        decision: choices('Only those with these decisions', ALERT_DECISIONS),
        ...RECENT_QUERY,
      },
      reply: { RecentAlerts: Recent(AlertSummary.properties) },
    },
    async ({ query: { id: ids, vnfInstanceId, decision, ...rest }, view }) => {
      const query = { ...rest, ids, instanceIds: vnfInstanceId, decisions: decision };
      return view.read(async (session) =>
        render(session, await recentAlerts(session, query), {
          summarize: summarizeAlert,
          namesVnfcs: (row) => labelledVnfc(row) !== undefined,
        }),
      );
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
      reply: { RecentAlarms: Recent(AlarmSummary.properties) },
    },
    async ({ query: { vnfInstanceId, state, severity, ...rest }, view }) => {
      const query = { ...rest, instanceIds: vnfInstanceId, states: state, severities: severity };
      return view.read(async (session) =>
        render(session, await recentAlarms(session, query), {
          summarize: summarizeAlarm,
          namesVnfcs: ({ document }) => document.vnfcInstanceIds !== undefined,
        }),
      );
    },
  ),
];

interface Rendering<Row, Item> {
  summarize: (row: Row, nameOf: VnfcNamer) => Item;
  /** Only then is its instance's record read. */
  namesVnfcs: (row: Row) => boolean;
  /** Those that the row knows of, though the record may no longer. */
  formerVnfcs?: (row: Row) => VnfcResourceInfo[] | undefined;
}

async function render<Row extends { id: string; instanceId: string | null }, Item>(
  session: Session,
  { rows, hasMore }: RecentRows<Row>,
  { summarize, namesVnfcs, formerVnfcs }: Rendering<NoInfer<Row>, Item>,
) {
  const ids = rows.filter(namesVnfcs).flatMap(({ instance }) => instance?.id ?? []);
  const recorded = await findRecordedVnfcs(session, ids);
  const items = rows.map((row) => {
    const vnfcs = [...(recorded.get(row.instanceId) ?? []), ...(formerVnfcs?.(row) ?? [])];
    return { ...summarize(row, vnfcNamer(vnfcs)), ...renderName(row.instance) };
  });
  return { items, next: hasMore ? rows.at(-1)?.id : undefined };
}

function renderName(instance: InstanceName | undefined) {
  return {
    vnfInstanceName: instance?.name ?? undefined,
    project: instance?.project,
    isInstanceDeleted: instance?.isDeleted || undefined,
  };
}
