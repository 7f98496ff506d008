import { unless } from '../../http/failures.js';
import type { SavedDisks, SavedServer } from '../plan-data.js';
import type { Session } from '../session.js';

// This file reads and deletes what Cinder and Glance keep for a snapshot. Each copy is found by its
// name, since both services choose the id, and a step may not live to hear of it.

export interface Volume {
  id: string;
  status: string;
  size: number;
  metadata: Record<string, string | undefined>;
  attachments: { server_id: string }[];
}

/** This is a snapshot in Cinder, or an image in Glance. */
export interface Copy {
  id: string;
  name: string | null;
  status: string;
}

export interface VolumeSnapshot extends Copy {
  volume_id: string;
  size: number;
  created_at: string;
  metadata: Record<string, string | undefined>;
}

export function copyName(snapshotId: string, sourceId: string): string {
  return `vnf-snapshot-${snapshotId}-${sourceId}`;
}

export function volumePath(id: string): string {
  return `/volumes/${encodeURIComponent(id)}`;
}

export async function findVolume(session: Session, id: string): Promise<Volume | undefined> {
  return (await session.find<{ volume: Volume }>('volume', volumePath(id), `read volume ${id}`))
    ?.volume;
}

/** Lists a volume's snapshots, whoever has taken them. */
export function snapshotsOf(session: Session, volumeId: string): Promise<VolumeSnapshot[]> {
  const action = `list the snapshots of volume ${volumeId}`;
  return session.list<VolumeSnapshot>('volume', '/snapshots', action, { volume_id: volumeId });
}

export async function findVolumeCopy(session: Session, snapshotId: string, volumeId: string) {
  const name = copyName(snapshotId, volumeId);
  return (await snapshotsOf(session, volumeId)).find((each) => each.name === name);
}

export async function findDiskCopy(session: Session, snapshotId: string, serverId: string) {
  const name = copyName(snapshotId, serverId);
  const images = await session.list<Copy>('image', '/images', `look for image ${name}`, { name });
  // Another project could publish an image of this name.
  const { projectId } = await session.cloud.login(session.context.signal);
  return images.find((image) => 'owner' in image && image.owner === projectId);
}

/** Says what keeps the snapshot from being brought back, a sentence for each fault. */
export async function faultsOf(session: Session, saved: SavedDisks): Promise<string[]> {
  const { snapshotId, volumes, servers } = saved;
  const ofDisk = async ({ serverId }: SavedServer) => {
    const { status = 'gone' } = (await findDiskCopy(session, snapshotId, serverId)) ?? {};
    return status === 'active' ? [] : `the image of server ${serverId} is ${status}`;
  };
  const faults = await Promise.all([
    ...volumes.map((id) => faultOfVolume(session, snapshotId, id)),
    ...servers.map(ofDisk),
  ]);
  return faults.flat();
}

/** Cinder reverts a volume only to its latest snapshot, and only if both are of one size. */
async function faultOfVolume(session: Session, snapshotId: string, id: string) {
  const [volume, all] = await Promise.all([findVolume(session, id), snapshotsOf(session, id)]);
  const own = all.find(({ name }) => name === copyName(snapshotId, id));
  if (!volume || !['in-use', 'available'].includes(volume.status)) {
    return `volume ${id} is ${volume?.status ?? 'gone'}`;
  }
  if (own?.status !== 'available')
    return `the snapshot of volume ${id} is ${own?.status ?? 'gone'}`;
  if (own.size !== volume.size) return `volume ${id} has been extended since`;
  const later = all.find((each) => each !== own && each.created_at >= own.created_at);
  return later
    ? `Cinder reverts volume ${id} only to its latest snapshot, so ${later.name ?? later.id} must go first`
    : [];
}

export async function deleteSaved(session: Session, saved: SavedDisks): Promise<void> {
  const { snapshotId, volumes, servers } = saved;
  const remove = async (service: 'volume' | 'image', collection: string, copy?: Copy) => {
    if (!copy || copy.status === 'deleting') return;
    const request = { action: `delete ${copy.name ?? ''}`, path: `${collection}/${copy.id}` };
    const { cloud, context } = session;
    await unless(
      [404],
      cloud.call(service, { ...request, method: 'DELETE', signal: context.signal }),
    );
  };
  await Promise.all([
    ...volumes.map(async (id) =>
      remove('volume', '/snapshots', await findVolumeCopy(session, snapshotId, id)),
    ),
    ...servers.map(async ({ serverId }) =>
      remove('image', '/images', await findDiskCopy(session, snapshotId, serverId)),
    ),
  ]);
}
