import { eventually, startPeer } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { Examiner } from '../etsi/examiner.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { INSTANCES } from '../testing/nfvo.js';
import { StandInCsi } from '../testing/stand-in-csi.js';
import { instantiate, readSnapshot, SNAPSHOTS, statefulCnf, takeSnapshot } from './stateful.js';

jest.setTimeout(240_000);

/** The standard requires an external connection point of every instance. */
const service = {
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'web' },
  spec: { type: 'NodePort', selector: { app: 'web' }, ports: [{ port: 80 }] },
};

const csi = new StandInCsi();
let gybe: Deployment;
beforeAll(async () => {
  await csi.start();
  gybe = await deploy('serve');
});
afterAll(() => Promise.all([gybe.stop(), csi.stop()]));

test("the replies and notifications of a snapshot with data fit ETSI's files of 3.7.1", async () => {
  const { id } = await instantiate(gybe.nfvo, csi, [...statefulCnf(csi, 1), service]);
  const nfvo = new Examiner(gybe.nfvo.apiUrl, gybe.nfvo.alertUrl);
  const subscriber = await startPeer(() => ({ status: 204 }));
  await nfvo.must('POST', '/vnflcm/v2/subscriptions', { callbackUri: subscriber.url });

  const vnfSnapshotInfoId = (await nfvo.must<{ id: string }>('POST', SNAPSHOTS, {})).body.id;
  const path = `${SNAPSHOTS}/${vnfSnapshotInfoId}`;
  await nfvo.must('PATCH', path, { vnfSnapshotPkgId: 'pkg' });
  await takeSnapshot(nfvo, id, { vnfSnapshotInfoId, userDefinedData: { name: 'monday' } });
  const { vnfSnapshot } = await readSnapshot(nfvo, vnfSnapshotInfoId);
  expect(vnfSnapshot?.vnfcSnapshots[0]?.storageSnapshotResources).toHaveLength(1);
  await nfvo.get(`${SNAPSHOTS}?all_fields`);
  await nfvo.operate(id, 'revert_to_snapshot', { vnfSnapshotInfoId });
  const refusals = [
    await nfvo.send('PATCH', path, {}),
    await nfvo.send('POST', `${INSTANCES}/${id}/create_snapshot`, { vnfSnapshotInfoId: 'none' }),
    await nfvo.send('GET', `${SNAPSHOTS}/none`),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([409, 422, 404]);
  await nfvo.must('DELETE', path);

  // Each of the two operations is STARTING, PROCESSING and COMPLETED.
  const posted = () => subscriber.requests.filter(({ method }) => method === 'POST');
  await eventually(() => expect(posted()).toHaveLength(6));
  await subscriber.stop();
  for (const notification of posted()) nfvo.examineNotification(notification);
  expect([...nfvo.faults]).toEqual([]);
  expect([...nfvo.extras].filter((field) => /snapshot/i.test(field))).toEqual([]);
  const standard = nfvo.operations
    .map(({ name }) => name)
    .filter((name) => name.includes('snapshot'));
  expect(new Set(standard.filter((name) => !nfvo.examined.has(name)))).toEqual(
    new Set(['GET /vnflcm/v2/vnf_snapshots/{id}/vnf_state_snapshot']),
  );
});
