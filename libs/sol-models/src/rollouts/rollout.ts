import { Optional, Type, type Static } from '@sinclair/typebox';
import { ChangeCurrentVnfPkgRequest } from '../lcm/requests.js';
import { Problem } from '../problem.js';
import { Version } from '../revision.js';
import { Fields, Identifier, KeyValuePairs, OneOf, Time } from '../schema-parts.js';
import { MaintenanceWindows } from './windows.js';

// A rollout makes one change to many instances, a wave at a time. Each instance is a site of it.

export const MAX_SITES = 10_000;
const WEEK_SECONDS = 7 * 86_400;

/** A rollout in one of these states holds its sites, so that no other rollout can have them. */
export const ACTIVE_ROLLOUT_STATES = ['RUNNING', 'PAUSED', 'ROLLING_BACK', 'ABORTING'] as const;

const ROLLOUT_STATES = [
  ...ACTIVE_ROLLOUT_STATES,
  'COMPLETED',
  /** It has gone through all its waves, and some sites are left behind or were taken back. */
  'INCOMPLETE',
  'ABORTED',
  /** No site runs a revision that it has made any more. */
  'ROLLED_BACK',
  /** A preview has refused the change, or a site could not be taken back. */
  'FAILED',
] as const;
export type RolloutState = (typeof ROLLOUT_STATES)[number];

export const SITE_STATES = [
  'previewing',
  'pending',
  /** It or its partner is unhealthy, or it has no VNFC, so it waits for the last wave. */
  'postponed',
  'changing',
  'soaking',
  'updated',
  /** It had the package already, and the rollout sets no values. */
  'unchanged',
  /** It was away or busy for too long. A resume tries it again. */
  'left-behind',
  /** It has failed, and has not been taken back. */
  'failed',
  'revert-pending',
  'reverting',
  'reverted',
  /** It could not be taken back, and needs a person. */
  'stuck',
  'refused',
  /** Somebody else has changed or terminated it. */
  'skipped',
  /** The rollout has stopped before it. */
  'untouched',
] as const;
export type SiteState = (typeof SITE_STATES)[number];

/** What a site is asked for. Without a `vnfdId` it keeps its package. */
export const RolloutChange = Type.Partial(
  Fields(Type.Omit(ChangeCurrentVnfPkgRequest, ['vimConnectionInfo']).properties),
);
export type RolloutChange = Static<typeof RolloutChange>;

const policy = {
  /** Each says how many sites have the change when that wave is over: a count, or a percentage. */
  waves: Type.Array(Type.Unsafe<number | string>({ type: ['integer', 'string'] }), {
    minItems: 1,
    maxItems: 50,
  }),
  soakSeconds: Type.Integer({ minimum: 0, maximum: WEEK_SECONDS }),
  /** This is how long a site that is away or busy is retried, and so is a gate with no answer. */
  retrySeconds: Type.Integer({ minimum: 0, maximum: WEEK_SECONDS }),
  maxConcurrent: Type.Integer({ minimum: 1, maximum: 200 }),
  /** This many sites may fail, and be taken back, before the rollout stops. */
  maxFailures: Type.Integer({ minimum: 0, maximum: MAX_SITES }),
  onFailure: OneOf(['rollback', 'pause']),
  /** Of the sites that share a value of this label, only one at a time changes or soaks. */
  oneAtATimeBy: Optional(Identifier),
  windows: MaintenanceWindows,
  /** Each is PromQL that ends in a comparison with a number, and must hold when a soak ends. */
  conditions: Type.Array(Type.String({ maxLength: 4096 }), { maxItems: 10 }),
  /** Every wave after the first waits for an approval. */
  needsApproval: Type.Boolean(),
};

const RolloutPolicy = Fields(policy);
export type RolloutPolicy = Static<typeof RolloutPolicy>;

export const DEFAULT_ROLLOUT_POLICY: RolloutPolicy = {
  waves: [1, '10%', '100%'],
  soakSeconds: 300,
  retrySeconds: 300,
  maxConcurrent: 10,
  maxFailures: 0,
  onFailure: 'rollback',
  windows: [],
  conditions: [],
  needsApproval: false,
};

const RolloutWebhook = Fields({
  url: Type.String({ maxLength: 2048 }),
  /** It is sent as a bearer token. */
  token: Optional(Type.String({ pattern: '^[!-~]+$', maxLength: 8192 })),
});
export type RolloutWebhook = Static<typeof RolloutWebhook>;

export const RolloutRequest = Fields({
  /** One of these two must name the sites. With both, a site must match both. */
  selector: Optional(Type.String()),
  vnfInstanceIds: Optional(Type.Array(Identifier, { minItems: 1, maxItems: 200 })),
  change: Optional(RolloutChange),
  /** These sites get another change, as when each has a package with bounds of its own. */
  overrides: Optional(
    Type.Array(Fields({ vnfInstanceIds: Type.Array(Identifier), change: RolloutChange }), {
      maxItems: 1000,
    }),
  ),
  ...Type.Partial(RolloutPolicy).properties,
  /** It is called after each wave. */
  webhook: Optional(RolloutWebhook),
});
export type RolloutRequest = Static<typeof RolloutRequest>;

export const RolloutSpec = Fields({
  /** This is empty if the sites were named by their ids alone. */
  selector: Type.String(),
  /** These are shown as an operation's `operationParams` are, without any values. */
  changes: Type.Array(KeyValuePairs),
  ...policy,
  /** The rest of its address may hold a token. */
  webhookOrigin: Optional(Type.String()),
  /** This is `waves`, as counts of the sites that the selector has matched. */
  waveTotals: Type.Array(Type.Integer()),
});
export type RolloutSpec = Static<typeof RolloutSpec>;

const SiteCounts = Type.Unsafe<Partial<Record<SiteState, number>>>({
  type: 'object',
  additionalProperties: Type.Integer(),
});

export const Rollout = Fields({
  id: Type.String(),
  state: OneOf(ROLLOUT_STATES),
  /** This says why it has stopped. */
  reason: Optional(Type.String()),
  waitingFor: Optional(OneOf(['previews', 'webhook', 'approval'])),
  /** The first wave is 1. */
  wave: Type.Integer(),
  /** These count its sites by their state. */
  sites: SiteCounts,
  /** These do the same for each wave. A site belongs to one once its change has begun. */
  sitesByWave: Type.Array(SiteCounts),
  ...RolloutSpec.properties,
  project: Type.String(),
  requestedBy: Type.String(),
  createdAt: Time,
  endedAt: Optional(Time),
});
export type Rollout = Static<typeof Rollout>;

export const RolloutSite = Fields({
  /** This is the instance's id. */
  id: Type.String(),
  name: Optional(Type.String()),
  state: OneOf(SITE_STATES),
  wave: Optional(Type.Integer()),
  /** This says what it waits for, or why it is in this state. */
  detail: Optional(Type.String()),
  failure: Optional(Type.String()),
  /** This is set if it was Degraded before the change, which is then not blamed for its health. */
  unhealthyBefore: Optional(Type.String()),
  /** A spell in which it is not seen Healthy moves this on. */
  soakEndsAt: Optional(Time),
  /** A rollback takes it back to this revision. */
  from: Optional(Version),
  operationId: Optional(Type.String()),
  revertOperationId: Optional(Type.String()),
});
export type RolloutSite = Static<typeof RolloutSite>;

export function isActiveRollout(state: RolloutState): boolean {
  return ACTIVE_ROLLOUT_STATES.some((active) => active === state);
}

/**
 * Turns waves into running totals of `siteCount` sites, or throws a 400. A percentage is rounded
 * up, a wave that would add no site is left out, and a last wave takes whatever remains.
 */
export function waveTotals(waves: RolloutPolicy['waves'], siteCount: number): number[] {
  const totals: number[] = [];
  const latest = { count: 0, percentage: 0 };
  for (const wave of waves) {
    const [, digits, percent] = /^(\d{1,6})(%?)$/.exec(String(wave)) ?? [];
    const [size, unit] = [Number(digits), percent ? 'percentage' : 'count'] as const;
    if (!(size >= 1) || (percent && size > 100)) {
      throw new Problem(400, "Each of 'waves' must be a count, or a percentage from 1% to 100%.");
    }
    if (size <= latest[unit]) {
      throw new Problem(400, `'waves' are running totals, so ${wave} must exceed those before it.`);
    }
    latest[unit] = size;
    const total = Math.min(percent ? Math.ceil((siteCount * size) / 100) : size, siteCount);
    if (total > (totals.at(-1) ?? 0)) totals.push(total);
  }
  return totals.at(-1) === siteCount ? totals : [...totals, siteCount];
}

/** Words the counts of a rollout's sites, as in "9 updated, 1 left-behind". */
export function describeSites(sites: Rollout['sites']): string {
  return SITE_STATES.flatMap((state) => (sites[state] ? `${sites[state]} ${state}` : [])).join(
    ', ',
  );
}
