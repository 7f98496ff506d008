import { eventually } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { readSnapshot, SNAPSHOTS, takeSnapshot } from '../snapshots/stateful.js';
import { PATIENCE } from '../testing/openstack.js';
import { VmRig } from './testing/vm-rig.js';
import { instantiation, voiceCore } from './testing/voice-core.js';

// The cloud stores no data, so these tests look at what Cinder, Glance and Nova were made to do. Each
// starts from what the one before it left.

let rig: VmRig;
let id: string;
let vnfdId: string;
let vnfSnapshotInfoId: string;
beforeAll(async () => {
  rig = await VmRig.start('nfv');
  vnfdId = await rig.nfvo.onboard(await voiceCore());
  id = await rig.nfvo.create(vnfdId);
  const { networkId } = await rig.newNetwork('10.9.0.0/24');
  await rig.nfvo.operate(id, 'instantiate', await instantiation(networkId));
});
afterAll(() => rig.gybe.stop());

/** The ids of what Cinder and Glance have of a snapshot. */
async function copiesOf(snapshotId: string): Promise<string[]> {
  type Copies = Record<string, { id: string; name: string }[]>;
  const { snapshots = [] } = await rig.cloud.get<Copies>('volumev3', '/snapshots');
  const { images = [] } = await rig.cloud.get<Copies>('image', '/v2/images?limit=1000');
  return [...snapshots, ...images].flatMap((each) =>
    each.name.includes(snapshotId) ? each.id : [],
  );
}

async function deleteSnapshot(snapshotId: string): Promise<void> {
  await rig.nfvo.must('DELETE', `${SNAPSHOTS}/${snapshotId}`);
  await eventually(async () => expect(await copiesOf(snapshotId)).toEqual([]), PATIENCE);
}

async function refusal(task: string, body: object) {
  return (await rig.nfvo.operate(id, task, body, 'ROLLED_BACK')).error?.detail;
}

test('a snapshot that a crash interrupts has one copy of each volume and disk', async () => {
  vnfSnapshotInfoId = String(
    (await rig.operateWithKill(id, 'create_snapshot', {}, 1)).vnfSnapshotInfoId,
  );
  const { vnfcSnapshots = [] } =
    (await readSnapshot(rig.nfvo, vnfSnapshotInfoId)).vnfSnapshot ?? {};
  const handles = vnfcSnapshots.flatMap(
    ({ computeSnapshotResource, storageSnapshotResources = [] }) => [
      computeSnapshotResource,
      ...storageSnapshotResources.map((each) => each.storageSnapshotResource),
    ],
  );
  const { vnfcResourceInfo = [] } = await rig.info(id);
  expect(handles).toHaveLength(vnfcResourceInfo.length + 1);
  expect(handles.map((each) => each?.resourceId).sort()).toEqual(
    (await copiesOf(vnfSnapshotInfoId)).sort(),
  );
});

test('what Cinder would refuse half way is refused before anything changes', async () => {
  const servers = await rig.serverIds(id, 'database');
  expect(await refusal('terminate', { terminationType: 'FORCEFUL' })).toContain(vnfSnapshotInfoId);
  const all = { additionalParams: { all: true } };
  expect(await refusal('heal', all)).toContain('Delete the snapshot first');

  const withoutDisks = { additionalParams: { excludeVolumes: ['database', 'proxy'] } };
  const later = await takeSnapshot(rig.nfvo, id, withoutDisks);
  expect(await refusal('revert_to_snapshot', { vnfSnapshotInfoId })).toMatch(
    new RegExp(`only to its latest snapshot, so \\S+${later}`),
  );
  expect(await refusal('revert_to_snapshot', { vnfSnapshotInfoId: later })).toContain(
    `does not have: the disk of server ${servers.join()}`,
  );
  await deleteSnapshot(later);
  expect(await rig.serverIds(id, 'database')).toEqual(servers);
});

test('a revert brings back the revision, the sizes, the volume and the disks, through a crash', async () => {
  const [proxies, volumes] = [await rig.serverIds(id, 'proxy'), await rig.volumeIds(id)];
  const next = await rig.nfvo.onboard(
    await voiceCore({ 'name: database\n      flavor': 'name: second\n      flavor' }),
  );
  await rig.nfvo.operate(id, 'change_vnfpkg', { vnfdId: next });
  const [aspect] = (await rig.info(id)).scaleStatus ?? [];
  await rig.nfvo.operate(id, 'scale', { type: 'SCALE_OUT', aspectId: aspect?.aspectId });

  await rig.operateWithKill(id, 'revert_to_snapshot', { vnfSnapshotInfoId }, 6);
  await rig.expectAgreement(id);
  expect(await rig.nfvo.instance(id)).toMatchObject({
    vnfdId,
    instantiatedVnfInfo: { scaleStatus: [aspect] },
  });
  expect([await rig.serverIds(id, 'proxy'), await rig.volumeIds(id)]).toEqual([proxies, volumes]);
  expect(await rig.cloud.get('volumev3', `/volumes/${volumes.join()}`)).toHaveProperty(
    'volume.metadata.gybe_reverted_by',
  );
  const { vnfcSnapshots = [] } =
    (await readSnapshot(rig.nfvo, vnfSnapshotInfoId)).vnfSnapshot ?? {};
  const [database = ''] = await rig.serverIds(id, 'database');
  for (const { vnfcResourceInfoId: was, computeSnapshotResource } of vnfcSnapshots) {
    const { image } = await rig.server(proxies.includes(was) ? was : database);
    expect(image).toMatchObject({ id: computeSnapshotResource?.resourceId });
  }
  expect((await rig.server(database)).name).toBe('database');
  expect(await rig.nfvo.get(`/gybe/v1/vnf_instances/${id}/diff`)).toMatchObject({ findings: [] });
});

test('a snapshot that has lost an image is refused, and its deletion frees the volumes', async () => {
  const servers = await rig.serverIds(id, 'database');
  const [vnfc] = (await readSnapshot(rig.nfvo, vnfSnapshotInfoId)).vnfSnapshot?.vnfcSnapshots ?? [];
  await rig.cloud.call(
    'image',
    'DELETE',
    `/v2/images/${vnfc?.computeSnapshotResource?.resourceId ?? ''}`,
  );
  expect(await refusal('revert_to_snapshot', { vnfSnapshotInfoId })).toMatch(
    /image of server \S+ is gone/,
  );
  expect(await rig.serverIds(id, 'database')).toEqual(servers);

  await deleteSnapshot(vnfSnapshotInfoId);
  await rig.nfvo.operate(id, 'terminate', { terminationType: 'FORCEFUL' });
  await rig.expectNothingLeft(id);
  expect(await rig.volumeIds(id)).toEqual([]);
});
