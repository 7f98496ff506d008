import { DONE, waitFor, type StepOutcome } from '../../driver.js';
import { listed } from '../../kubernetes/steps.js';
import { allOf } from '../../kubernetes/wait.js';
import { VimFailure } from '../../vim-failure.js';
import { isFailed, readResources, SERVER, vnfcsOf, type Vnfc } from '../heat/resources.js';
import { findStack } from '../heat/stack.js';
import { attachedTo, findServer, RESTORED_IMAGE, serverPath } from '../nova.js';
import type {
  ReleaseVolumesStep,
  RestoreDisksStep,
  RevertVolumeStep,
  SavedDisks,
  SavedServer,
} from '../plan-data.js';
import type { StepSession } from '../session.js';
import { markUnhealthy, preserveVolumes } from '../steps/replace-servers.js';
import { deleteServer } from '../steps/servers.js';
import { faultsOf, findDiskCopy, findVolume, findVolumeCopy, volumePath } from './storage.js';

/** This key of a volume's or a server's metadata says which revert has reached it. */
const REVERTED_BY = 'gybe_reverted_by';

export const NO_WAY_BACK =
  'The revert has begun to replace data, which cannot be undone. Retry it, or fail it.';

export async function checkCopies(session: StepSession, saved: SavedDisks): Promise<StepOutcome> {
  const faults = await faultsOf(session, saved);
  if (faults.length === 0) return DONE;
  throw new VimFailure('permanent', `The data cannot be brought back: ${listed(faults, '; ')}.`);
}

/** Marks each server before it deletes it, so that any later update of the stack builds it again. */
export async function releaseVolumes(
  session: StepSession,
  { volumeIds, mark }: ReleaseVolumesStep,
) {
  const [resources, volumes] = await Promise.all([
    findStack(session).then((stack) => readResources(session, stack)),
    Promise.all(volumeIds.map((id) => findVolume(session, id))),
  ]);
  const holders = volumes
    .filter((volume) => volume?.metadata[REVERTED_BY] !== mark)
    .flatMap((volume) => volume?.attachments ?? []);
  const servers = [...new Set(holders.map(({ server_id }) => server_id))].map((id) => {
    const resource = resources.find((each) => each.type === SERVER && each.id === id);
    if (resource) return resource;
    throw new VimFailure('permanent', `Server ${id} holds a volume, and is not the instance's.`);
  });
  return allOf(
    servers.map(async (resource) => {
      const server = await findServer(session, resource.id);
      if (!server) return waitFor(`server ${resource.id} to let go of its volumes`);
      await preserveVolumes(session, server, attachedTo(server));
      if (!isFailed(resource)) await markUnhealthy(session, resource);
      return deleteServer(session, resource.id);
    }),
  );
}

/** A crash between the revert and its mark only has the detached volume reverted once more. */
export async function revertVolume(session: StepSession, step: RevertVolumeStep) {
  const { snapshotId, volumeId, mark } = step;
  const { status = 'gone', metadata = {} } = (await findVolume(session, volumeId)) ?? {};
  const copy = await findVolumeCopy(session, snapshotId, volumeId);
  if (status === 'gone' || status.startsWith('error') || !copy) {
    const fault = copy
      ? `Volume ${volumeId} is ${status}`
      : `Volume ${volumeId} has lost its snapshot`;
    throw new VimFailure('permanent', `${fault} in Cinder.`);
  }
  const isMarked = metadata[REVERTED_BY] === mark;
  if (isMarked && status !== 'reverting' && copy.status !== 'restoring') return DONE;
  if (!isMarked && status === 'available' && copy.status === 'available') {
    await session.change('volume', {
      action: `revert volume ${volumeId}`,
      method: 'POST',
      path: `${volumePath(volumeId)}/action`,
      // This needs microversion 3.40 (Pike).
      headers: { 'OpenStack-API-Version': 'volume 3.40' },
      body: { revert: { snapshot_id: copy.id } },
    });
    await session.change('volume', {
      action: `mark volume ${volumeId} as reverted`,
      method: 'POST',
      path: `${volumePath(volumeId)}/metadata`,
      body: { metadata: { [REVERTED_BY]: mark } },
    });
  }
  return waitFor(`volume ${volumeId} to be reverted`);
}

export async function restoreDisks(session: StepSession, step: RestoreDisksStep) {
  const { servers, layout } = step;
  const vnfcs = vnfcsOf(await readResources(session, await findStack(session)), layout);
  const own = vnfcs.filter(({ vduId }) => vduId === servers[0]?.vduId);
  return allOf(pair(servers, own).map(([saved, vnfc]) => rebuild(session, step, saved, vnfc)));
}

/** A server may have been replaced since. Its successor has its volumes or its index, or else any will do. */
function pair(servers: SavedServer[], vnfcs: Vnfc[]): [SavedServer, Vnfc][] {
  const rules: ((saved: SavedServer, vnfc: Vnfc) => boolean)[] = [
    ({ serverId }, { server }) => server.id === serverId,
    ({ volumeIds }, { volumes }) => volumes.some(({ id }) => volumeIds.includes(id)),
    ({ index }, vnfc) => index !== undefined && vnfc.index === index,
    () => true,
  ];
  const [pairs, free] = [new Map<SavedServer, Vnfc>(), new Set(vnfcs)];
  for (const fits of rules) {
    for (const saved of servers.filter((each) => !pairs.has(each))) {
      const vnfc = [...free].find((each) => fits(saved, each));
      if (!vnfc) continue;
      pairs.set(saved, vnfc);
      free.delete(vnfc);
    }
  }
  const unpaired = servers.find((each) => !pairs.has(each));
  if (!unpaired) return [...pairs];
  throw new VimFailure('permanent', `The stack has too few servers of ${unpaired.vduId}.`);
}

/** Nova stores the metadata with the request, so its mark says that the request was taken. */
async function rebuild(
  session: StepSession,
  { snapshotId, mark }: RestoreDisksStep,
  saved: SavedServer,
  { server: { id } }: Vnfc,
): Promise<StepOutcome> {
  session.wakeOnChangesTo(id);
  const server = await findServer(session, id);
  if (!server) throw new VimFailure('permanent', `Server ${id} is gone.`);
  const { status, metadata = {}, fault, 'OS-EXT-STS:task_state': task } = server;
  if (task) return waitFor(`server ${id}, which is ${task}`);
  const attempt = `${mark}.${session.context.attempt}`;
  if (status !== 'ERROR' && metadata[REVERTED_BY]?.startsWith(mark)) return DONE;
  if (metadata[REVERTED_BY] === attempt) {
    const reason = fault?.message ?? 'Nova gives no reason';
    throw new VimFailure('permanent', `Server ${id} is in ERROR: ${reason}`);
  }
  const image = await findDiskCopy(session, snapshotId, saved.serverId);
  if (!image) throw new VimFailure('permanent', `The image of server ${saved.serverId} is gone.`);
  const marks = { [REVERTED_BY]: attempt, [RESTORED_IMAGE]: image.id };
  await session.change('compute', {
    action: `rebuild server ${id}`,
    method: 'POST',
    path: `${serverPath(id)}/action`,
    body: { rebuild: { imageRef: image.id, metadata: { ...metadata, ...marks } } },
  });
  return waitFor(`server ${id} to be rebuilt`);
}
