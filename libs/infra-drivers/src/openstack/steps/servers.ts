import { DONE, waitFor, type StepOutcome } from '../../driver.js';
import { unless } from '../../http/failures.js';
import { VimFailure } from '../../vim-failure.js';
import { findServer, serverPath } from '../nova.js';
import type { Power, ShutDownStep } from '../plan-data.js';
import type { StepSession } from '../session.js';

/**
 * A delete is lost if its host is down and Nova does not know that yet, so it is sent again after
 * this long.
 */
const STALLED_MS = 30_000;

/**
 * A guest keeps running through a reboot, a migration and the like, and is stopped once that is
 * over.
 */
const RUNNING = /^(?:ACTIVE|(?:HARD_)?REBOOT|MIGRATING|PASSWORD|REBUILD|RESCUE|(?:\w+_)?RESIZE)$/;

export async function deleteServer(session: StepSession, serverId: string): Promise<StepOutcome> {
  session.wakeOnChangesTo(serverId);
  const server = await findServer(session, serverId);
  if (!server) return DONE;
  const isStalled = Date.now() - Date.parse(server.updated) > STALLED_MS;
  if (server['OS-EXT-STS:task_state'] !== 'deleting' || isStalled) {
    const request = { action: `delete server ${serverId}`, path: serverPath(serverId) };
    await unless([404], session.change('compute', { ...request, method: 'DELETE' }));
  }
  return waitFor(`server ${server.name} (${serverId}) to be deleted`);
}

/**
 * Has Nova ask the guest to shut down. The step ends early if the guest is not running, and at
 * `until` at the latest.
 */
export async function shutDown(
  session: StepSession,
  { serverId, until: planned, graceMs = 0 }: ShutDownStep,
): Promise<StepOutcome> {
  const until = Math.max(planned, (session.context.startedAt ?? 0) + graceMs);
  session.wakeOnChangesTo(serverId, until);
  const server = await findServer(session, serverId);
  if (!server || !RUNNING.test(server.status) || Date.now() >= until) return DONE;
  if (!server['OS-EXT-STS:task_state'])
    await unless([404, 409], switchTo(session, serverId, 'SHUTOFF'));
  return waitFor(`server ${server.name} (${serverId}) to shut down`);
}

/** A server that is gone is skipped with a note, because only a heal can bring it back. */
export async function setPower(
  session: StepSession,
  serverId: string,
  to: Power,
): Promise<StepOutcome> {
  session.wakeOnChangesTo(serverId);
  const server = await findServer(session, serverId);
  if (!server) return { done: true, notes: [`Server ${serverId} is gone, so it was skipped.`] };
  const { name, status, fault, 'OS-EXT-STS:task_state': task } = server;
  if (status === 'ERROR') {
    const reason = fault?.message ?? 'Nova gives no reason';
    throw new VimFailure('permanent', `Server ${name} (${serverId}) is in ERROR: ${reason}`);
  }
  if (!task && status === to) return DONE;
  if (!task) await switchTo(session, serverId, to);
  return waitFor(`server ${name} (${serverId}), which is ${task ?? status}, to be ${to}`);
}

function switchTo(session: StepSession, serverId: string, power: Power): Promise<unknown> {
  const verb = power === 'ACTIVE' ? 'start' : 'stop';
  return session.change('compute', {
    action: `${verb} server ${serverId}`,
    method: 'POST',
    path: `${serverPath(serverId)}/action`,
    body: { [`os-${verb}`]: null },
  });
}
