import {
  abortRollout,
  approveRollout,
  createRollout,
  pauseRollout,
  resumeRollout,
  rollBackRollout,
  siteCounts,
  unknownRollout,
} from '@gybe/lifecycle';
import { checkUrl } from '@gybe/service-kit';
import {
  Fields,
  Problem,
  Rollout,
  RolloutRequest,
  RolloutSite,
  SITE_STATES,
  unknownFields,
  validator,
} from '@gybe/sol-models';
import {
  countSites,
  findRollout,
  listRollouts,
  listSites,
  type RolloutRow,
  type Session,
  type SiteCount,
  type SiteRow,
  type Transaction,
} from '@gybe/store';
import { Optional, Type } from '@sinclair/typebox';
import { command, CREATED } from '../routing/command.js';
import { actorOf } from '../routing/http.js';
import { listing } from '../routing/listing.js';
import { sort } from '../routing/query.js';
import { route } from '../routing/route.js';
import { readRequest } from '../vnflcm/instances.js';

/** Values may be as large as in a change of one instance, and overrides name every instance. */
const MAX_BODY_BYTES = 8 * 2 ** 20;

const RollbackRequest = Fields({
  /** Sites that are well are taken back outside their maintenance windows too. */
  ignoreWindows: Optional(Type.Boolean()),
});

const Approval = Fields({
  /** The wave whose outcome the approver has seen. If another waits by now, it is refused. */
  afterWave: Optional(Type.Integer({ minimum: 1 })),
});

const STEER = { role: 'operator', reply: { Rollout }, transaction: 'steer-rollout' } as const;

export const ROLLOUT_ROUTES = [
  command(
    'POST /gybe/v1/rollouts',
    {
      summary: 'Start a rollout over the running instances that are named, or match a selector',
      role: 'operator',
      body: { RolloutRequest },
      readBody,
      maxBodyBytes: MAX_BODY_BYTES,
      ...CREATED,
      reply: { Rollout },
      transaction: 'create-rollout',
    },
    async ({ body, http: request }, { base, http, nfvoPackages, store }) => {
      // A package belongs to one project, so even an admin's selector keeps to that.
      const actor = { ...actorOf(request), seesAllProjects: false };
      if (body.webhook) checkUrl(http, 'webhook/url', body.webhook.url, 'webhook/token');
      for (const vnfdId of new Set(changesIn(body).flatMap((change) => change.vnfdId ?? []))) {
        await nfvoPackages.provide(store.as(actor), vnfdId);
      }
      return async (tx) => {
        const row = await createRollout({ ...tx, actor }, body);
        return { location: `${base}/gybe/v1/rollouts/${row.id}`, body: await show(tx, row) };
      };
    },
  ),
  listing(
    'GET /gybe/v1/rollouts',
    { summary: 'List rollouts', role: 'reader', query: { sort }, reply: { Rollout } },
    async (session, batch, _context, { query }) => {
      const rows = await listRollouts(session, { ...batch, ...query });
      const ids = rows.map(({ id }) => id);
      const counts = await countSites(session, ids);
      return rows.map((row) => render(row, counts));
    },
  ),
  route(
    'GET /gybe/v1/rollouts/{id}',
    { summary: 'Read a rollout', role: 'reader', reply: { Rollout } },
    ({ params, view }) =>
      view.read(async (session) => show(session, await known(session, params.id))),
  ),
  listing(
    'GET /gybe/v1/rollouts/{id}/sites',
    { summary: "List a rollout's sites", role: 'reader', reply: { RolloutSite } },
    async (session, batch, _context, { params }) => {
      const { id } = await known(session, params.id);
      return (await listSites(session, id, batch)).map(renderSite);
    },
  ),
  command(
    'POST /gybe/v1/rollouts/{id}/pause',
    { ...STEER, summary: 'Change no further site until a resume' },
    steer(pauseRollout),
  ),
  command(
    'POST /gybe/v1/rollouts/{id}/resume',
    { ...STEER, summary: 'Go on, and catch up the sites that were left behind' },
    steer(resumeRollout),
  ),
  command(
    'POST /gybe/v1/rollouts/{id}/approve',
    { ...STEER, summary: 'Let the next wave begin', body: { Approval }, isBodyOptional: true },
    (request) => steer((tx, id) => approveRollout(tx, id, request.body.afterWave))(request),
  ),
  command(
    'POST /gybe/v1/rollouts/{id}/abort',
    { ...STEER, summary: 'End a rollout, and leave the sites that it has changed as they are' },
    steer(abortRollout),
  ),
  command(
    'POST /gybe/v1/rollouts/{id}/rollback',
    {
      ...STEER,
      summary: 'Take the sites that it has changed back to their earlier revisions',
      body: { RollbackRequest },
      isBodyOptional: true,
    },
    (request) =>
      steer((tx, id) => rollBackRollout(tx, id, request.body.ignoreWindows ?? false))(request),
  ),
];

const validate = validator(RolloutRequest);

/** A gate or a limit that was dropped for its spelling would let a bad version through. */
function readBody(given: unknown): RolloutRequest {
  const [stray] = unknownFields(RolloutRequest, given);
  if (stray !== undefined) throw new Problem(400, `The request has no field '${stray}'.`);
  const body = validate(given);
  for (const change of changesIn(body)) readRequest('CHANGE_VNFPKG', { vnfdId: 'own', ...change });
  return body;
}

function changesIn({ change, overrides = [] }: RolloutRequest) {
  return [...(change ? [change] : []), ...overrides.map((override) => override.change)];
}

function steer(instruct: (tx: Transaction, id: string) => Promise<RolloutRow>) {
  return ({ params }: { params: { id: string } }) =>
    async (tx: Transaction) => ({ body: await show(tx, await instruct(tx, params.id)) });
}

async function known(session: Session, id: string): Promise<RolloutRow> {
  const row = await findRollout(session, id);
  if (!row) throw unknownRollout(id);
  return row;
}

async function show(session: Session, row: RolloutRow): Promise<Rollout> {
  return render(row, await countSites(session, [row.id]));
}

function render(row: RolloutRow, counts: SiteCount[]): Rollout {
  const { id, state, progress, spec, project, requestedBy, createdAt, endedAt } = row;
  const own = counts.filter(({ rolloutId }) => rolloutId === id);
  return {
    id,
    state,
    reason: progress.reason,
    waitingFor: progress.waitingFor,
    wave: progress.wave,
    sites: siteCounts(own, SITE_STATES),
    sitesByWave: spec.waveTotals.map((_, index) =>
      siteCounts(
        own.filter(({ wave }) => wave === index + 1),
        SITE_STATES,
      ),
    ),
    ...spec,
    project,
    requestedBy,
    createdAt: new Date(createdAt).toISOString(),
    endedAt: endedAt === null ? undefined : new Date(endedAt).toISOString(),
  };
}

function renderSite({ id, name, state, wave, dueAt, operationId, notes }: SiteRow): RolloutSite {
  const { detail, failure, unhealthyBefore, from, revertOperationId } = notes;
  return {
    id,
    name: name ?? undefined,
    state,
    wave: wave ?? undefined,
    detail,
    failure,
    unhealthyBefore,
    soakEndsAt: state === 'soaking' ? new Date(dueAt).toISOString() : undefined,
    from,
    operationId: operationId ?? undefined,
    revertOperationId,
  };
}
