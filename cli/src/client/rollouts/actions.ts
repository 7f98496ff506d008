import { describeSites, isActiveRollout, type Rollout } from '@gybe/sol-models';
import type { ApiClient } from '../api-client.js';
import type { WaitOptions } from '../operations/perform.js';
import { printLines, printTable } from '../output.js';
import { isPrefixOf, theOnly } from '../resolve.js';
import { told, type Result, type Session } from '../session.js';
import { conclude } from './follow.js';

/** Each instruction has succeeded if the rollout comes to this state. */
const OUTCOMES = {
  pause: 'PAUSED',
  resume: 'COMPLETED',
  approve: 'COMPLETED',
  abort: 'ABORTED',
  rollback: 'ROLLED_BACK',
} as const;

export async function showRollout(
  session: Session,
  text: string | undefined,
  { wait = false, ...options }: WaitOptions & { all?: boolean },
): Promise<Result> {
  const rollout = await resolveRollout(session.api, text, 'status');
  return conclude(session, rollout, { ...options, wait }, 'COMPLETED');
}

export async function listRollouts(
  { api }: Session,
  { limit, all }: { limit: number; all?: boolean },
): Promise<Result> {
  const rollouts = (await api.list('GET /gybe/v1/rollouts')).reverse();
  const items = all ? rollouts : rollouts.slice(0, limit);
  const rows = items.map(({ id, state, selector, wave, waveTotals, createdAt, sites }) => {
    return [id, state, selector, `${wave}/${waveTotals.length}`, createdAt, describeSites(sites)];
  });
  return {
    json: { items },
    print() {
      if (rows.length === 0) printLines('There are no rollouts.');
      else printTable(['ID', 'STATE', 'SELECTOR', 'WAVE', 'STARTED', 'SITES'], rows);
    },
  };
}

export async function steer(
  session: Session,
  verb: keyof typeof OUTCOMES,
  text: string | undefined,
  { ignoreWindows, ...options }: WaitOptions & { ignoreWindows?: boolean },
): Promise<Result> {
  const { api } = session;
  const found = await resolveRollout(api, text, verb);
  const params = { id: found.id };
  if (session.isDryRun) {
    const line = `Would ${verb} rollout ${found.id}, which is ${found.state}.`;
    return told(session, { rollout: found }, line);
  }
  const rollout = await (verb === 'rollback'
    ? api.request('POST /gybe/v1/rollouts/{id}/rollback', { params, body: { ignoreWindows } })
    : api.request(`POST /gybe/v1/rollouts/{id}/${verb}`, { params, body: undefined }));
  return conclude(session, rollout, options, OUTCOMES[verb]);
}

async function resolveRollout(
  api: ApiClient,
  text: string | undefined,
  verb: keyof typeof OUTCOMES | 'status',
): Promise<Rollout> {
  const all = await api.list('GET /gybe/v1/rollouts');
  const advice = '`gybe rollout list` shows them.';
  if (text !== undefined) {
    const matches = all.filter(({ id }) => isPrefixOf(id, text));
    const match = theOnly(matches, 'rollouts', text);
    if (match) return match;
    throw new Error(`No rollout has the id '${text}'. ${advice}`);
  }
  const chosen = obviousAmong(all, verb);
  if (chosen) return chosen;
  throw new Error(all.length === 0 ? 'There are no rollouts.' : `Say which rollout. ${advice}`);
}

/** It is the only rollout, or the only one that has not ended. Only a look may guess at another. */
export function obviousAmong<Each extends Pick<Rollout, 'state' | 'createdAt' | 'endedAt'>>(
  all: Each[],
  verb: string,
): Each | undefined {
  const [active, ...others] = all.filter(({ state }) => isActiveRollout(state));
  if (!active) return all.length === 1 || verb === 'status' ? all.at(-1) : undefined;
  // Whoever has just seen a rollout end may mean that one, and not a colleague's.
  const hasRival = all.some(({ endedAt = '' }) => endedAt > active.createdAt);
  return others.length > 0 || (verb === 'rollback' && hasRival) ? undefined : active;
}
