import { DONE, type StepOutcome } from '../../driver.js';
import { unless } from '../../http/failures.js';
import {
  isFailed,
  isInMultiMemberGroup,
  pathOf,
  SERVER,
  VOLUME,
  type Resource,
} from '../heat/resources.js';
import { findServer, serverPath, type Server } from '../nova.js';
import type { StackSpec } from '../plan-data.js';
import type { StepSession } from '../session.js';
import { blockDevicesOf, expand, isReplaced } from '../template/expand.js';
import { deleteServer } from './servers.js';

/** An update that is about to be sent. */
export interface Update {
  resources: Resource[];
  /** Reads the last spec that Heat was sent. */
  readLive: () => Promise<StackSpec>;
  target: StackSpec;
  /** Throws if Heat would refuse the update. */
  dryRun: () => Promise<unknown>;
  /** The ids of the servers that change zone. */
  moved: string[];
}

/**
 * Deletes the servers that an update is about to replace, and keeps their volumes. Heat would build
 * the new server first, which Nova refuses while the old one holds the volumes, even if it was
 * never scheduled. This works from the live stack, so it also serves a retry and a rollback.
 */
export async function deleteReplacedServers(
  session: StepSession,
  update: Update,
): Promise<StepOutcome> {
  const { resources, moved } = update;
  const predictionOf = await predictChanges(update);
  let dryRun: Promise<unknown> | undefined;
  const prepare = async (resource: Resource) => {
    const { change, staying } = predictionOf(resource);
    const isMoved = moved.includes(resource.id);
    if (!change && !isMoved && !isFailed(resource)) return DONE;
    const server = await findServer(session, resource.id);
    const isLost = isMoved || (isFailed(resource) && server?.status === 'ERROR');
    // Heat rolls a group one batch at a time, so deleting all its members here would take them all
    // down.
    const blocksReplacement = change === 'replaced' && !isInMultiMemberGroup(resource, resources);
    if (blocksReplacement && !isFailed(resource)) await (dryRun ??= update.dryRun());
    if (server && (change || isLost)) await preserveVolumes(session, server, staying);
    // The mark makes the next update rebuild the server, even an update that undoes this one.
    if (blocksReplacement && !isFailed(resource)) await markUnhealthy(session, resource);
    return server && (isLost || blocksReplacement) ? deleteServer(session, resource.id) : DONE;
  };
  const servers = resources.filter(({ type, id }) => type === SERVER && id !== '');
  const outcomes = await Promise.all(servers.map(prepare));
  return outcomes.find(({ done }) => !done) ?? DONE;
}

/**
 * Predicts whether the update replaces or drops each server that was created with a volume, and
 * which volumes must survive.
 */
async function predictChanges({ resources, readLive, target }: Update) {
  const volumes = resources.filter(({ type, id }) => type === VOLUME && id !== '');
  if (volumes.length === 0) return () => ({ change: undefined, staying: [] });
  const live = await readLive();
  const existing = expand(live);
  const desired = expand({ ...target, files: { ...live.files, ...target.files } });
  const changeOf = (server: Resource) => {
    const path = pathOf(server);
    const definition = existing.get(path);
    if (!definition || !blockDevicesOf(definition).some(({ volume }) => volume)) return undefined;
    if (!desired.has(path)) return 'dropped';
    const isMarked = server.status === 'CHECK_FAILED';
    return isMarked || isReplaced(path, existing, desired) ? 'replaced' : undefined;
  };
  const all = volumes.map(({ id }) => id);
  const desiredIds = volumes.filter((volume) => desired.has(pathOf(volume))).map(({ id }) => id);
  return (server: Resource) => {
    const change = changeOf(server);
    return { change, staying: change === 'dropped' ? desiredIds : all };
  };
}

export async function preserveVolumes(session: StepSession, server: Server, staying: string[]) {
  const attached = server['os-extended-volumes:volumes_attached'] ?? [];
  for (const { id, delete_on_termination } of attached) {
    if (!delete_on_termination || !staying.includes(id)) continue;
    const request = session.change('compute', {
      action: `keep volume ${id} from being deleted with server ${server.id}`,
      method: 'PUT',
      path: `${serverPath(server.id)}/os-volume_attachments/${id}`,
      // This needs microversion 2.85 (Ussuri). An older Nova refuses, so the step fails before the
      // server is deleted. See
      // https://docs.openstack.org/releasenotes/python-novaclient/victoria.html.
      headers: { 'OpenStack-API-Version': 'compute 2.85' },
      body: { volumeAttachment: { volumeId: id, delete_on_termination: false } },
    });
    await unless([404], request);
  }
}

export async function markUnhealthy(session: StepSession, { stack, heatName }: Resource) {
  await session.change('orchestration', {
    action: `mark resource ${heatName} of stack ${session.stackName} unhealthy`,
    method: 'PATCH',
    path: `/stacks/${stack}/resources/${encodeURIComponent(heatName)}`,
    body: { mark_unhealthy: true, resource_status_reason: 'The VNF manager is taking it out' },
  });
}
