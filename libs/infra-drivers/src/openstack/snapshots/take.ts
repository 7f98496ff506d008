import { DONE, waitFor, type SnapshotResource, type StepOutcome } from '../../driver.js';
import { unless } from '../../http/failures.js';
import type { SnapshotRequest } from '../../plan-request.js';
import { chooseVolumes, type DataVolume } from '../../snapshot-volumes.js';
import { VimFailure } from '../../vim-failure.js';
import { inUse, readResources, vnfcsOf, VOLUME, type Vnfc } from '../heat/resources.js';
import { findStack } from '../heat/stack.js';
import { attachedTo, findServer, serverPath, type Server } from '../nova.js';
import type {
  CopyStep,
  OpenStackDeployment,
  OpenStackPlan,
  OpenStackStep,
  SavedDisks,
} from '../plan-data.js';
import type { Session, StepSession } from '../session.js';
import { copyName, findDiskCopy, findVolume, findVolumeCopy, type Copy } from './storage.js';

const KINDS = { 'copy-volume': 'VolumeSnapshot', 'copy-disk': 'Image' };

/** This is a volume, named after its node, or a server's own disk, named after its VDU. */
interface Source extends DataVolume {
  action: CopyStep['action'];
  id: string;
  vnfcs: Vnfc[];
}

/** Cinder snapshots each volume, and Nova makes an image of each server that boots from none. */
export async function planSnapshot(
  session: Session,
  { deployment, snapshotId, excludeVolumes }: SnapshotRequest<OpenStackDeployment>,
): Promise<OpenStackPlan> {
  const { taken, notes } = chooseVolumes(await findSources(session, deployment), excludeVolumes);
  if (taken.length === 0) return { steps: [], deployment, notes };
  const data: SavedDisks = {
    snapshotId,
    volumes: taken.flatMap(({ action, id }) => (action === 'copy-volume' ? id : [])),
    servers: taken
      .flatMap(({ action, vnfcs }) => (action === 'copy-disk' ? vnfcs : []))
      .map(({ vduId, index, server, volumes }) => ({
        vduId,
        index,
        serverId: server.id,
        volumeIds: volumes.map(({ id }) => id),
      })),
  };
  const resources = taken.map(({ action, id, vnfcs }): SnapshotResource => ({
    handle: { resourceId: copyName(snapshotId, id), vimLevelResourceType: KINDS[action] },
    storageId: action === 'copy-volume' ? id : undefined,
    vnfcIds: vnfcs.map(({ server }) => server.id),
  }));
  const steps = taken.map(({ action, id: sourceId, name }): OpenStackStep => {
    const what = action === 'copy-volume' ? `volume ${name}` : `the disk of a server of ${name}`;
    const reason = `it keeps the data of ${what}`;
    return {
      id: `snapshot ${sourceId}`,
      summary: `Snapshot ${what} (${sourceId})`,
      after: [],
      effects: [
        { action: 'create', kind: KINDS[action], name: copyName(snapshotId, sourceId), reason },
      ],
      data: { action, snapshotId, sourceId },
    };
  });
  const marked = data.volumes.length > 0 ? { ...deployment, hasSnapshots: true } : deployment;
  return { steps, notes, deployment: marked, provisional: marked, snapshot: { data, resources } };
}

async function findSources(session: Session, deployment: OpenStackDeployment): Promise<Source[]> {
  const resources = await readResources(session, await findStack(session));
  const live = await Promise.all(
    vnfcsOf(resources, deployment).map(async (vnfc) => ({
      vnfc,
      server: await findServer(session, vnfc.server.id),
    })),
  );
  const users = new Map<string, Vnfc[]>();
  for (const { vnfc, server } of live) {
    for (const id of attachedTo(server)) users.set(id, [...(users.get(id) ?? []), vnfc]);
  }
  const own = new Map(
    inUse(resources).flatMap(({ type, id, name }) => (type === VOLUME ? [[id, name]] : [])),
  );
  const volumes = [...new Set([...own.keys(), ...users.keys()])].map(
    async (id): Promise<Source> => {
      const name = own.get(id);
      const source = {
        action: 'copy-volume',
        id,
        name: name ?? id,
        vnfcs: users.get(id) ?? [],
      } as const;
      if (name === undefined) return { ...source, obstacle: 'it is no resource of the stack' };
      const { status = 'gone', attachments = [] } = (await findVolume(session, id)) ?? {};
      if (!['in-use', 'available'].includes(status))
        return { ...source, obstacle: `it is ${status}` };
      const isShared = attachments.length > source.vnfcs.length;
      return { ...source, obstacle: isShared ? 'a server that is no VNFC has it' : undefined };
    },
  );
  const disks = live.flatMap(({ vnfc, server }): Source[] => {
    if (server && !server.image && !server.flavor?.ephemeral) return [];
    const { id } = vnfc.server;
    return [
      {
        action: 'copy-disk',
        id,
        name: vnfc.vduId,
        vnfcs: [vnfc],
        obstacle: obstacleTo(id, server),
      },
    ];
  });
  return [...(await Promise.all(volumes)), ...disks];
}

function obstacleTo(id: string, server: Server | undefined): string | undefined {
  const { status = 'gone', flavor } = server ?? {};
  if (!['ACTIVE', 'SHUTOFF'].includes(status)) return `server ${id} is ${status}`;
  return flavor?.ephemeral ? `Nova does not copy the ephemeral disk of server ${id}` : undefined;
}

/** A snapshot that has failed is reported once, and a retry replaces it. */
export async function copyVolume(session: StepSession, step: CopyStep): Promise<StepOutcome> {
  const { snapshotId, sourceId } = step;
  const attempt = String(session.context.attempt);
  const found = await findVolumeCopy(session, snapshotId, sourceId);
  if (found?.status === 'available') return made(found);
  if (found?.status === 'error' && found.metadata.gybe_attempt !== attempt) {
    await dropCopy(session, step);
  } else if (found?.status.startsWith('error')) {
    const failure = `Snapshot ${found.id} of volume ${sourceId} is in ${found.status}.`;
    throw new VimFailure('permanent', `${failure} \`openstack volume message list\` may say why.`);
  }
  if (!found) {
    const name = copyName(snapshotId, sourceId);
    await session.change('volume', {
      action: `snapshot volume ${sourceId}`,
      method: 'POST',
      path: '/snapshots',
      body: {
        snapshot: { name, volume_id: sourceId, force: true, metadata: { gybe_attempt: attempt } },
      },
    });
  }
  return waitFor(`the snapshot of volume ${sourceId}, which is ${found?.status ?? 'creating'}`);
}

/** Nova registers the image before it answers, and deletes it if the upload fails. */
export async function copyDisk(session: StepSession, step: CopyStep): Promise<StepOutcome> {
  const { snapshotId, sourceId } = step;
  const server = await findServer(session, sourceId);
  const found = await findDiskCopy(session, snapshotId, sourceId);
  const task = server?.['OS-EXT-STS:task_state'];
  if (found?.status === 'active' && !task?.startsWith('image')) return made(found);
  if (!server) throw new VimFailure('permanent', `Server ${sourceId} is gone.`);
  if (!found && !task) {
    await session.change('compute', {
      action: `make an image of server ${sourceId}`,
      method: 'POST',
      path: `${serverPath(sourceId)}/action`,
      body: { createImage: { name: copyName(snapshotId, sourceId) } },
    });
  }
  return waitFor(`the image of server ${sourceId}, which is ${found?.status ?? task ?? 'queued'}`);
}

function made({ id, name }: Copy): StepOutcome {
  return { done: true, resourceIds: { [name ?? id]: id } };
}

/** Cinder refuses to delete a snapshot that it is still creating. */
export async function dropCopy(session: StepSession, step: CopyStep): Promise<StepOutcome> {
  const { action, snapshotId, sourceId } = step;
  const isVolume = action === 'copy-volume';
  const found = await (isVolume ? findVolumeCopy : findDiskCopy)(session, snapshotId, sourceId);
  if (!found) return DONE;
  if (!['creating', 'deleting'].includes(found.status)) {
    const path = `${isVolume ? '/snapshots' : '/images'}/${found.id}`;
    const request = { action: `delete ${found.name ?? ''}`, method: 'DELETE', path } as const;
    await unless([404], session.change(isVolume ? 'volume' : 'image', request));
  }
  return waitFor(`${found.name ?? ''} to be deleted`);
}
