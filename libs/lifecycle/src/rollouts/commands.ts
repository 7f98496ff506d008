import { isActiveRollout, Problem, type RolloutState, type SiteState } from '@gybe/sol-models';
import {
  countSites,
  findHolder,
  findSitesIn,
  isDuplicateKey,
  lockRollout,
  releaseSites,
  saveSites,
  updateRollout,
  type RolloutRow,
  type SiteRow,
  type Transaction,
} from '@gybe/store';
import { nextWave, provenSites, stopped, unprovenSites, type RolloutStatus } from './decide.js';
import { moved, nameOf } from './site.js';

// These are what a person may ask of a rollout, and what each change of state does to its sites.

const NOT_BEGUN: SiteState[] = ['previewing', 'pending', 'postponed'];
/** A site in one of these states may have the change, if it has an operation. */
const AT_REST: SiteState[] = ['updated', 'left-behind', 'failed', 'stuck', 'skipped'];

export function unknownRollout(id: string): Problem {
  return new Problem(404, `Rollout ${id} not found.`);
}

/** The operations that are under way go on, and their sites are still watched. */
export async function pauseRollout(tx: Transaction, id: string): Promise<RolloutRow> {
  const row = await lockIn(tx, id, 'paused', ['RUNNING']);
  return moveRollout(tx, row, stopped('PAUSED', row.progress, `${actorOf(tx)} has paused it.`));
}

/** Goes on, and gives another try to each site that was left behind or has failed. */
export async function resumeRollout(tx: Transaction, id: string): Promise<RolloutRow> {
  const row = await lockIn(tx, id, 'resumed', ['PAUSED', 'INCOMPLETE']);
  const counts = await countSites(tx, [id]);
  const sites = await findSitesIn(tx, id, ['left-behind', 'failed']);
  const { reason, webhookRetry, ...progress } = row.progress;
  if (row.state === 'INCOMPLETE') {
    if (sites.length === 0) throw new Problem(409, `Rollout ${id} has left no site behind.`);
    // The waves that only unhealthy sites have filled are still to be proven.
    const proven = provenSites({ counts });
    const unproven = row.spec.waveTotals.findIndex((total) => total > proven) + 1;
    progress.wave = Math.min(progress.wave, unproven || Infinity);
  }
  const blockedSince = await tx.now();
  await holdAndSave(tx, sites, (site) =>
    site.operationId ? moved(site, 'changing', { blockedSince }) : moved(site, 'previewing'),
  );
  const substitutes = unprovenSites({ counts });
  // The wave may get sites that the webhook has not seen.
  if (sites.length > 0 || substitutes > progress.substitutes) progress.hasPassedWebhook = false;
  const waitingFor = progress.isPreviewed ? undefined : 'previews';
  return moveRollout(tx, row, {
    state: 'RUNNING',
    progress: { ...progress, failures: 0, substitutes, waitingFor },
  });
}

export async function approveRollout(
  tx: Transaction,
  id: string,
  afterWave?: number,
): Promise<RolloutRow> {
  const row = await lockIn(tx, id, 'approved', ['RUNNING']);
  if (row.progress.waitingFor !== 'approval') {
    throw new Problem(409, `Rollout ${id} is not waiting for an approval.`);
  }
  const { wave } = row.progress;
  if (afterWave !== undefined && afterWave !== wave) {
    throw new Problem(409, `The rollout waits after wave ${wave}, not wave ${afterWave}.`);
  }
  return moveRollout(tx, row, { state: 'RUNNING', progress: nextWave(row.progress) });
}

/** Starts nothing more. The rollout ends once the operations that are under way have. */
export async function abortRollout(tx: Transaction, id: string): Promise<RolloutRow> {
  const row = await lockIn(tx, id, 'aborted', ['RUNNING', 'PAUSED', 'ROLLING_BACK']);
  return moveRollout(tx, row, stopped('ABORTING', row.progress, `${actorOf(tx)} has aborted it.`));
}

/** Takes back every site that has the change, even after the rollout has ended. */
export async function rollBackRollout(tx: Transaction, id: string, ignoresWindows: boolean) {
  const row = await lockRollout(tx, id);
  if (!row) throw unknownRollout(id);
  if (row.state === 'ROLLED_BACK') throw new Problem(409, `Rollout ${id} is ROLLED_BACK already.`);
  const changed = await findSitesIn(tx, id, AT_REST);
  const waiting = await findSitesIn(tx, id, ['revert-pending']);
  const sites = [...changed.filter(({ operationId }) => operationId), ...waiting];
  await holdAndSave(tx, sites, (site) => ({ ...site, dueAt: 0 }));
  // The state stays the same then, and the sites that are stuck still get another turn.
  if (row.state === 'ROLLING_BACK') await turnBack(tx, row);
  const isTurned = row.state === 'ROLLING_BACK' || row.state === 'FAILED';
  const reason = isTurned ? row.progress.reason : `${actorOf(tx)} has asked for a rollback.`;
  return moveRollout(tx, row, stopped('ROLLING_BACK', { ...row.progress, ignoresWindows }, reason));
}

/** Every change of a locked rollout's state goes through here. */
export async function moveRollout(tx: Transaction, row: RolloutRow, status: RolloutStatus) {
  const { state, progress } = status;
  const isActive = isActiveRollout(state);
  if (state !== row.state) {
    if (state === 'ROLLING_BACK') await turnBack(tx, row);
    if (state === 'ABORTING') await queueUnfinished(tx, row);
    if (state === 'ABORTING' || !isActive) await dropNotBegun(tx, row);
    if (!isActive) await releaseSites(tx, row.id);
  }
  await updateRollout(tx, row, { state, progress, endedAt: isActive ? null : await tx.now() });
  return row;
}

/**
 * Queues the held sites that have the change, those in trouble first. A rollout that catches up
 * holds only the sites that it had left behind, so a failure there takes no other site back.
 */
async function turnBack(tx: Transaction, row: RolloutRow): Promise<void> {
  const now = await tx.now();
  const back = (site: SiteRow) => {
    if (!site.operationId) return site.state === 'skipped' ? site : moved(site, 'untouched');
    if (site.state === 'changing') return moved(site, 'reverting');
    return moved(site, 'revert-pending', {}, site.notes.failure ? 0 : now);
  };
  const sites = await findSitesIn(tx, row.id, [...NOT_BEGUN, 'changing', 'soaking', ...AT_REST]);
  await saveSites(tx, sites.filter(({ heldId, operationId }) => heldId ?? !operationId).map(back));
}

/** An abort must undo, or report as stuck, each change that may have stopped halfway. */
async function queueUnfinished(tx: Transaction, { id }: RolloutRow): Promise<void> {
  const sites = await findSitesIn(tx, id, ['failed', 'left-behind']);
  const unfinished = sites.filter(({ operationId, notes }) => operationId && !notes.changedAt);
  const queued = unfinished.map((site) => moved(site, 'revert-pending'));
  await saveSites(tx, queued);
}

async function dropNotBegun(tx: Transaction, { id }: RolloutRow): Promise<void> {
  const dropped = (await findSitesIn(tx, id, NOT_BEGUN)).map((site) => moved(site, 'untouched'));
  await saveSites(tx, dropped);
}

function holdAndSave(tx: Transaction, sites: SiteRow[], change: (site: SiteRow) => SiteRow) {
  const free = sites.filter(({ heldId }) => heldId === null);
  const held = sites.map((site) => ({ ...change(site), heldId: site.id }));
  return unlessHeld(tx, free, () => saveSites(tx, held));
}

/** Runs a write that holds these sites, or throws a 409 if another rollout has one of them. */
export async function unlessHeld(tx: Transaction, sites: SiteRow[], hold: () => Promise<void>) {
  const ids = sites.map(({ id }) => id);
  const holder = await findHolder(tx, ids);
  if (holder) {
    const advice = 'Let that end, or abort it.';
    throw new Problem(409, `Rollout ${holder.rolloutId} holds ${nameOf(holder)}. ${advice}`);
  }
  try {
    await hold();
    // MySQL may report the failure of a write only with the statement after it.
    await findHolder(tx, ids.slice(0, 1));
  } catch (error) {
    if (!isDuplicateKey(error)) throw error;
    throw new Problem(409, 'Another rollout has just taken one of these instances.');
  }
}

async function lockIn(tx: Transaction, id: string, verb: string, states: RolloutState[]) {
  const row = await lockRollout(tx, id);
  if (!row) throw unknownRollout(id);
  if (states.includes(row.state)) return row;
  throw new Problem(409, `Rollout ${id} is ${row.state}, so it cannot be ${verb}.`);
}

function actorOf({ actor }: Transaction): string {
  return actor?.name ?? 'gybe';
}
