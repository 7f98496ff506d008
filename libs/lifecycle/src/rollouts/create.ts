import {
  DEFAULT_ROLLOUT_POLICY,
  MAX_SITES,
  parseCondition,
  parseLabelSelector,
  parseWindow,
  Problem,
  publicParams,
  waveTotals,
  type JsonObject,
  type RolloutChange,
  type RolloutRequest,
} from '@gybe/sol-models';
import {
  findSiteInstances,
  insertRollout,
  insertSites,
  listLabelled,
  newId,
  projectOf,
  type Labelled,
  type RolloutRow,
  type SiteRow,
  type Transaction,
} from '@gybe/store';
import { holdUsablePackage } from '../instances.js';
import { unlessHeld } from './commands.js';

/** A reply shows this many of the changes, of which there may be one for each site. */
const SHOWN_CHANGES = 10;

/**
 * Writes a rollout over the running instances that match now, and holds them. Its actor must see
 * only its own project. A refusal is a `Problem`.
 */
export async function createRollout(tx: Transaction, request: RolloutRequest): Promise<RolloutRow> {
  const { selector = '', vnfInstanceIds, change, overrides = [], webhook, ...stated } = request;
  const policy = { ...DEFAULT_ROLLOUT_POLICY, ...stated };
  policy.windows.forEach(parseWindow);
  policy.conditions.forEach(parseCondition);
  const changes = [...overrides.map((each) => each.change), ...(change ? [change] : [])];
  await checkChanges(tx, changes);

  const id = newId();
  const overridden = new Map(
    overrides.flatMap(({ vnfInstanceIds }, index) => vnfInstanceIds.map((each) => [each, index])),
  );
  const sites = (await findMatches(tx, request)).map((match, position): SiteRow => {
    const changeIndex = overridden.get(match.id) ?? overrides.length;
    const { vnfdId = match.vnfdId, reason, ...rest } = changes[changeIndex] ?? lacksChange(match);
    const isUnchanged = vnfdId === match.vnfdId && isEmpty(rest);
    const { name, labels } = match;
    return {
      ...{ rolloutId: id, id: match.id, heldId: match.id, position, name, vnfdId: match.vnfdId },
      changeIndex,
      partnerKey: new Map(Object.entries(labels)).get(policy.oneAtATimeBy ?? '') ?? null,
      state: isUnchanged ? 'unchanged' : 'previewing',
      ...{ dueAt: 0, wave: null, operationId: null, wasUnhealthy: false, notes: {} },
    };
  });
  if (policy.oneAtATimeBy !== undefined && sites.every(({ partnerKey }) => partnerKey === null)) {
    throw new Problem(422, `No instance that matches has the label '${policy.oneAtATimeBy}'.`);
  }

  const toChange = sites.filter(({ state }) => state !== 'unchanged').length;
  const row: RolloutRow = {
    id,
    project: projectOf(tx),
    state: 'RUNNING',
    progress: { wave: 1, failures: 0, substitutes: 0, waitingFor: 'previews' },
    spec: {
      selector,
      changes: changes.slice(0, SHOWN_CHANGES).map(publicChange),
      ...policy,
      webhookOrigin: webhook && new URL(webhook.url).origin,
      waveTotals: waveTotals(policy.waves, toChange),
    },
    requestedBy: tx.actor?.name ?? 'gybe',
    createdAt: await tx.now(),
    endedAt: null,
    heldUntil: 0,
    claimId: null,
  };
  await insertRollout(tx, row, { changes, webhook });
  await unlessHeld(tx, sites, () => insertSites(tx, sites));
  return row;
}

async function checkChanges(tx: Transaction, changes: RolloutChange[]): Promise<void> {
  if (changes.length === 0) throw new Problem(400, "The request needs 'change' or 'overrides'.");
  if (changes.some(({ additionalParams }) => additionalParams?.rollbackTo !== undefined)) {
    throw new Problem(
      400,
      "'rollbackTo' names a revision of one instance, so no rollout takes it.",
    );
  }
  for (const vnfdId of new Set(changes.flatMap((change) => change.vnfdId ?? []))) {
    await holdUsablePackage(tx, projectOf(tx), vnfdId);
  }
}

/** Finds the running instances that match, in the order of their names, and then of their age. */
async function findMatches(tx: Transaction, { selector: text, vnfInstanceIds }: RolloutRequest) {
  if (text === undefined && !vnfInstanceIds) {
    throw new Problem(400, "The request needs 'selector' or 'vnfInstanceIds'.");
  }
  const selector = text === undefined ? undefined : parseLabelSelector(text);
  const query = { selector, ids: vnfInstanceIds, limit: MAX_SITES + 1 };
  const labelled = await listLabelled(tx, 'instances', query);
  if (labelled.length > MAX_SITES) {
    throw new Problem(422, `The selector matches more than ${MAX_SITES} instances. Narrow it.`);
  }
  const ids = labelled.map(({ id }) => id);
  const instances = new Map((await findSiteInstances(tx, ids)).map((each) => [each.id, each]));
  const matches = labelled.flatMap((each) => {
    const instance = instances.get(each.id);
    const isRunning = instance?.instantiationState === 'INSTANTIATED';
    return isRunning ? { ...each, vnfdId: instance.vnfdId } : [];
  });
  const lacking = vnfInstanceIds?.find((id) => !matches.some((match) => match.id === id));
  if (lacking !== undefined && text === undefined) {
    throw new Problem(422, `${lacking} is no running instance of project ${projectOf(tx)}.`);
  }
  if (matches.length === 0) throw new Problem(422, `No running instance matches ${text ?? ''}.`);
  const names = new Intl.Collator('en', { numeric: true });
  return matches.sort((a, b) => names.compare(a.name ?? '', b.name ?? ''));
}

function lacksChange({ id, name }: Labelled): never {
  throw new Problem(
    422,
    `${name ?? id} matches the selector, and the request has no change for it.`,
  );
}

function isEmpty({ additionalParams = {}, ...rest }: RolloutChange): boolean {
  return Object.keys({ ...additionalParams, ...rest }).length === 0;
}

function publicChange(change: RolloutChange): JsonObject {
  const params = { vnfdId: '', ...change };
  return { ...publicParams({ operation: 'CHANGE_VNFPKG', params }), vnfdId: change.vnfdId };
}
