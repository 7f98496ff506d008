import { Optional, Type, type Static, type TInteger } from '@sinclair/typebox';
import { HEALTH_STATES } from './health.js';
import { Fields, OneOf, Open, Time } from './schema-parts.js';

// What the store and the drivers tell of the fleet, in the form that the API passes on.

/** Several may hold for one instance. `attention` is any of the next three, or bad health. */
const InConditions = Fields({
  attention: Type.Integer(),
  failed: Type.Integer(),
  alarmed: Type.Integer(),
  drifting: Type.Integer(),
  busy: Type.Integer(),
  paused: Type.Integer(),
});
export type Condition = keyof Static<typeof InConditions>;

/** How an instance is doing, from worst to best. It has the first that holds. */
export const STANDINGS = [
  'degraded',
  'failed',
  'unknown',
  'alarmed',
  'drifting',
  'changing',
  'healthy',
  /** It is stopped, or not instantiated. */
  'idle',
] as const;
export type Standing = (typeof STANDINGS)[number];

/** How many instances have each. */
export const Standings = Type.Partial(countsOf(STANDINGS));
export type Standings = Static<typeof Standings>;

function countsOf<Name extends string>(names: readonly Name[]) {
  return Fields(
    Object.fromEntries(names.map((name) => [name, Type.Integer()])) as Record<Name, TInteger>,
  );
}

export const FleetCounts = Fields({
  instances: Fields({
    total: Type.Integer(),
    instantiated: Type.Integer(),
    ...InConditions.properties,
  }),
  health: countsOf(HEALTH_STATES),
  waitingAlerts: Type.Integer(),
  activeAlarms: Type.Integer(),
});
export type FleetCounts = Static<typeof FleetCounts>;

export const ALERT_DECISIONS = [
  'received',
  'waiting',
  'acted',
  'ignored',
  'dropped',
  'suppressed',
] as const;
export type AlertDecision = (typeof ALERT_DECISIONS)[number];

/** How one collector of a VIM's model fares. */
export const CollectorStatus = Fields({
  collector: Type.String(),
  /** `id` stands for the endpoint and the credentials together, and reveals neither. */
  vim: Fields({ id: Type.String(), endpoint: Optional(Type.String()) }),
  state: OneOf(['filling', 'current', 'stale', 'failed']),
  /** When the last good full sync began, and how long ago that is. */
  syncedAt: Optional(Time),
  ageSeconds: Optional(Type.Number()),
  /** When the model last took in a notification or a full sync. */
  updatedAt: Optional(Time),
  /** Says why the state is `stale` or `failed`. */
  lastError: Optional(Type.String()),
  entries: Type.Integer(),
  instances: Type.Integer(),
  notes: Type.Array(Type.String()),
});
export type CollectorStatus = Static<typeof CollectorStatus>;

/** One thing in a VIM's model, and the instance that owns it. Its other fields differ by kind. */
export const ModelEntry = Open(
  Fields({
    kind: Type.String(),
    id: Type.String(),
    name: Optional(Type.String()),
    namespace: Optional(Type.String()),
    instanceId: Optional(Type.String()),
    vduId: Optional(Type.String()),
  }),
);
export type ModelEntry = Static<typeof ModelEntry>;
