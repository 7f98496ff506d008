import type { Effect, Revision } from '@gybe/sol-models';
import { eventually, helmProgram, kubeClient } from '@gybe/test-kit';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { buildPackage, readyPods, recordedPods, type Manifest } from '../testing/cnf.js';
import { CoordinatedFunction, coordinationPolicies } from '../testing/coordinated-function.js';
import { CrashTrap } from '../testing/crash-trap.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { INSTANCES, OPERATIONS, type Nfvo } from '../testing/nfvo.js';
import { StandInCsi } from '../testing/stand-in-csi.js';
import {
  claim,
  ENGINES,
  instantiate,
  mounting,
  readSnapshot,
  SNAPSHOTS,
  statefulCnf,
  takeSnapshot,
  writer,
  type Engine,
} from './stateful.js';

jest.setTimeout(300_000);
const PATIENCE = { timeoutMs: 100_000 };

const trap = new CrashTrap('SIGKILL');
const kube = kubeClient();
const csi = new StandInCsi();
let gybe: Deployment;
let nfvo: Nfvo;
let fn: CoordinatedFunction;

beforeAll(async () => {
  await csi.start();
  fn = await CoordinatedFunction.start();
  gybe = await deploy('serve', {
    ...trap.env,
    GYBE_HELM_PROGRAM: await helmProgram(4),
    GYBE_LEASE_SECONDS: 3,
    GYBE_RETRY: JSON.stringify({ CREATE_SNAPSHOT: { transient: { attempts: 2 } } }),
  });
  ({ nfvo } = gybe);
  nfvo.patience = PATIENCE;
});
afterAll(async () => {
  await Promise.all([gybe.stop(), csi.stop(), fn.stop()]);
  kube.close();
});

const MONDAY = { files: 'files: monday', 'data-db-0': 'data-db-0: monday' };
const TUESDAY = { files: 'files: tuesday', 'data-db-0': 'data-db-0: tuesday' };

/** An instance whose snapshot has Monday's data, and whose volumes have Tuesday's. */
async function snapshotted(manifests = statefulCnf(csi, 1), engine?: Engine, policies?: object[]) {
  const cnf = await instantiate(nfvo, csi, manifests, engine, policies);
  await csi.write(cnf.namespace, 'monday');
  const vnfSnapshotInfoId = await takeSnapshot(nfvo, cnf.id);
  await csi.write(cnf.namespace, 'tuesday');
  return { ...cnf, vnfSnapshotInfoId, revert: { vnfSnapshotInfoId } };
}

async function upgrade(id: string, manifests: Manifest[]) {
  const vnfdId = await nfvo.onboard(await buildPackage(manifests));
  await nfvo.operate(id, 'change_vnfpkg', { vnfdId });
  return vnfdId;
}

interface Pod {
  metadata: { uid: string };
  spec: { containers: [{ image: string }] };
}

async function versions(namespace: string) {
  const pods = await kube.list<Pod>(`/api/v1/namespaces/${namespace}/pods`);
  const ready = Object.values(await readyPods(namespace));
  const running = pods.filter(({ metadata }) => ready.includes(metadata.uid));
  return running.map(({ spec }) => spec.containers[0].image.replace(/.*:/, ''));
}

function untilWaiting(operationId: string, text: string) {
  return eventually(async () => {
    expect(JSON.stringify(await nfvo.get(`/gybe/v1/operations/${operationId}`))).toContain(text);
  }, PATIENCE);
}

function cancel(operationId: string) {
  return nfvo.handle(operationId, 'cancel', 'FAILED_TEMP', { cancelMode: 'FORCEFUL' });
}

function untilSnapshotsAre(count: number, namespace: string) {
  return eventually(
    async () => expect(await csi.snapshots(namespace)).toHaveLength(count),
    PATIENCE,
  );
}

const migration = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'migrate', annotations: { 'helm.sh/hook': 'pre-upgrade' } },
  spec: {
    backoffLimit: 0,
    template: {
      metadata: { annotations: { 'standin/exit-code': '1' } },
      spec: { restartPolicy: 'Never', containers: [{ name: 'm', image: 'test.invalid/m:1' }] },
    },
  },
};

describe.each(ENGINES)('%s', (engine) => {
  test('a revert brings back the revision, the sizes and the data', async () => {
    const first = [...statefulCnf(csi, 1), ...(engine === 'Helm' ? [migration] : [])];
    const { id, namespace, vnfdId, vnfSnapshotInfoId, revert } = await snapshotted(first, engine);
    const { vnfSnapshot } = await readSnapshot(nfvo, vnfSnapshotInfoId);
    expect(vnfSnapshot?.vnfcSnapshots.find((each) => each.id === 'db-0')).toMatchObject({
      storageSnapshotResources: [
        {
          storageResourceId: 'data-db-0',
          storageSnapshotResource: { resourceId: `data-db-0-${vnfSnapshotInfoId}` },
        },
      ],
    });
    await upgrade(id, statefulCnf(csi, 2));
    await nfvo.operate(id, 'scale', { type: 'SCALE_OUT', aspectId: 'db' });
    await csi.write(namespace, 'tuesday');

    const { body: preview } = await nfvo.must<Record<'changes' | 'restarts', Effect[]>>(
      'POST',
      `/gybe/v1/vnf_instances/${id}/preview`,
      { operation: 'revert_to_snapshot', params: revert },
    );
    const replaced = preview.changes.filter(({ action }) => action === 'recreate');
    expect(replaced.map(({ name }) => name).sort()).toEqual(['data-db-0', 'files']);
    const stopped = preview.restarts.filter(({ kind }) => kind !== 'Pod');
    expect(stopped.map(({ name }) => name).sort()).toEqual(['db', 'web']);
    expect(await csi.read(namespace)).toMatchObject(TUESDAY);

    const { warnings } = await nfvo.operate(id, 'revert_to_snapshot', revert);
    expect(warnings?.join()).toContain('not in the snapshot, and keep their data: data-db-1');
    expect(await csi.read(namespace)).toEqual({ ...MONDAY, 'data-db-1': 'data-db-1: tuesday' });
    expect(await versions(namespace)).toEqual(['1', '1']);
    expect(await recordedPods(nfvo, id)).toEqual(await readyPods(namespace));
    expect(await nfvo.instance(id)).toMatchObject({
      vnfdId,
      instantiatedVnfInfo: { scaleStatus: [{ scaleLevel: 0 }, { scaleLevel: 0 }] },
    });
    const own = `/gybe/v1/vnf_instances/${id}`;
    expect((await nfvo.get<Revision[]>(`${own}/revisions`)).at(-1)).toMatchObject({
      status: 'deployed',
      rollbackTo: 1,
      vnfdId,
    });
    expect(await nfvo.get(`${own}/diff`)).toMatchObject({ findings: [] });
    await untilSnapshotsAre(2, namespace);

    // A restored claim takes later changes, twice over, and is still the instance's.
    for (const tier of ['gold', 'silver']) {
      const [files, ...rest] = statefulCnf(csi, 1);
      await upgrade(id, [
        { ...files, metadata: { name: 'files', labels: { tier } } } as Manifest,
        ...rest,
      ]);
    }
    await nfvo.operate(id, 'terminate', { terminationType: 'FORCEFUL' });
    expect(await csi.read(namespace)).not.toHaveProperty('files');
    expect(await csi.snapshots(namespace)).toHaveLength(2);
    await nfvo.must('DELETE', `${INSTANCES}/${id}`);
    await nfvo.must('DELETE', `${SNAPSHOTS}/${vnfSnapshotInfoId}`);
    await untilSnapshotsAre(0, namespace);
  });

  test("a revert moves an autoscaler's minimum back", async () => {
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
    const autoscaler = {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'web' },
      spec: { scaleTargetRef, minReplicas: 1, maxReplicas: 5 },
    };
    const manifests = [writer('Deployment', 'web', 1, []), autoscaler];
    const { id, namespace, revert } = await snapshotted(manifests, engine);
    const path = `/apis/autoscaling/v2/namespaces/${namespace}/horizontalpodautoscalers/web`;
    await nfvo.operate(id, 'scale', { type: 'SCALE_OUT', aspectId: 'web' });
    expect(await kube.get(path)).toHaveProperty('spec.minReplicas', 2);
    await nfvo.operate(id, 'revert_to_snapshot', revert);
    expect(await kube.get(path)).toHaveProperty('spec.minReplicas', 1);
    expect(await nfvo.instance(id)).toHaveProperty(
      'instantiatedVnfInfo.scaleStatus.0.scaleLevel',
      0,
    );
    expect(await nfvo.get(`/gybe/v1/vnf_instances/${id}/diff`)).toMatchObject({ findings: [] });
  });

  test('a revert that fails half way is rolled back with the data that it found', async () => {
    const { id, namespace, revert } = await snapshotted(undefined, engine);
    const vnfdId = await upgrade(id, statefulCnf(csi, 2));
    csi.refuses = ({ metadata }) =>
      metadata.namespace === namespace && metadata.name === 'data-db-0';
    const operationId = await nfvo.begin(id, 'revert_to_snapshot', revert);
    await untilWaiting(operationId, `StatefulSet ${namespace}/db to be Ready`);
    expect(await csi.read(namespace)).toMatchObject({ files: MONDAY.files });
    await cancel(operationId);

    csi.refuses = ({ spec }) =>
      !!spec.dataSource?.name.endsWith(`db-0-${revert.vnfSnapshotInfoId}`);
    await nfvo.handle(operationId, 'rollback', 'ROLLED_BACK');
    csi.refuses = () => false;
    expect(await csi.read(namespace)).toEqual(TUESDAY);
    expect(await versions(namespace)).toEqual(['2', '2']);
    expect(await nfvo.instance(id)).toMatchObject({ vnfdId });
    await untilSnapshotsAre(2, namespace);
  });

  test('a revert that fails after its last change can still be rolled back', async () => {
    const policies = coordinationPolicies(fn.url, ['revert_to_snapshot']);
    const { id, namespace, revert } = await snapshotted(undefined, engine, policies);
    // The drain is granted, and the action at the end is not.
    fn.behave(id, {
      onDrain: () => fn.drainsOf(id).length > 1 && fn.behave(id, { result: 'ABORT' }),
    });
    const stuck = await nfvo.operate(id, 'revert_to_snapshot', revert, 'FAILED_TEMP');
    expect(await csi.read(namespace)).toEqual(MONDAY);

    fn.behave(id, {});
    await nfvo.handle(stuck.id, 'rollback', 'ROLLED_BACK');
    expect(await csi.read(namespace)).toEqual(TUESDAY);
    expect(await versions(namespace)).toEqual(['1', '1']);
    await untilSnapshotsAre(2, namespace);
  });
});

test('volumes that cannot be snapshotted are named, and left out only on request', async () => {
  const volumes = [
    mounting('files'),
    { name: 'share', nfs: { server: 'nfs.test.invalid', path: '/' } },
    { name: 'pages', hostPath: { path: '/dev/hugepages' } },
    { name: 'scratch', emptyDir: {} },
  ];
  const manifests = [claim('files', csi.name), writer('Deployment', 'web', 1, volumes)];
  const { id, namespace } = await instantiate(nfvo, csi, manifests);
  const refusal = async (additionalParams: object) =>
    (await nfvo.operate(id, 'create_snapshot', { additionalParams }, 'ROLLED_BACK')).error?.detail;

  expect(await refusal({ volumeSnapshotClassName: 'gold' })).toContain(
    `snapshotted: files (${csi.name} has no VolumeSnapshotClass gold); web/share (it is nfs, and no claim).`,
  );
  expect(await refusal({ excludeVolumes: ['share'] })).toContain('are: files, web/share.');
  await takeSnapshot(nfvo, id, { additionalParams: { excludeData: true } });
  expect(await csi.snapshots(namespace)).toEqual([]);
  await takeSnapshot(nfvo, id, { additionalParams: { excludeVolumes: ['web/share'] } });
  expect(await csi.snapshots(namespace)).toHaveLength(1);
});

test('claims that a stop would delete are not taken, nor dropped by a revert unasked', async () => {
  const policy = { persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' } };
  const { id, namespace } = await instantiate(nfvo, csi, statefulCnf(csi, 1, policy));
  const { error } = await nfvo.operate(id, 'create_snapshot', {}, 'ROLLED_BACK');
  expect(error?.detail).toMatch(/data-db-0 \(StatefulSet .* set to Delete\)/);

  const vnfSnapshotInfoId = await takeSnapshot(nfvo, id, {
    additionalParams: { excludeData: true },
  });
  await nfvo.operate(id, 'scale', { type: 'SCALE_OUT', aspectId: 'db' });
  const refused = await nfvo.operate(
    id,
    'revert_to_snapshot',
    { vnfSnapshotInfoId },
    'ROLLED_BACK',
  );
  expect(refused.error?.detail).toContain('Send additionalParams.deleteData');
  const { 'db-0': before } = await readyPods(namespace);
  const additionalParams = { deleteData: true };
  await nfvo.operate(id, 'revert_to_snapshot', { vnfSnapshotInfoId, additionalParams });
  const pods = await readyPods(namespace);
  expect([pods['db-0'], pods['db-1']]).toEqual([before, undefined]);
});

test('a slow snapshot is waited for, and a failing one retried, rolled back or given up', async () => {
  const { id, namespace } = await instantiate(nfvo, csi, statefulCnf(csi, 1));
  csi.stuck.set(namespace, undefined);
  const operationId = await nfvo.begin(id, 'create_snapshot', {});
  await untilWaiting(operationId, 'to be ready to use');
  const { vnfSnapshotInfoId } = await nfvo.operation(operationId);
  const path = `${SNAPSHOTS}/${vnfSnapshotInfoId ?? ''}`;
  expect((await nfvo.send('DELETE', path)).status).toBe(409);

  csi.stuck.set(namespace, 'the pool is full');
  const { error } = await nfvo.settled(operationId, 'FAILED_TEMP');
  expect(error?.detail).toContain('has failed: the pool is full');
  await nfvo.handle(operationId, 'rollback', 'ROLLED_BACK');
  expect(await readSnapshot(nfvo, vnfSnapshotInfoId)).not.toHaveProperty('vnfSnapshot');
  await untilSnapshotsAre(0, namespace);

  const givenUp = await nfvo.operate(id, 'create_snapshot', { vnfSnapshotInfoId }, 'FAILED_TEMP');
  await nfvo.handle(givenUp.id, 'fail', 'FAILED');
  const revert = await nfvo.send('POST', `${INSTANCES}/${id}/revert_to_snapshot`, {
    vnfSnapshotInfoId,
  });
  expect(revert).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('incomplete') },
  });
  await nfvo.must('DELETE', path);
  await untilSnapshotsAre(0, namespace);

  const retried = await nfvo.operate(id, 'create_snapshot', {}, 'FAILED_TEMP');
  csi.stuck.delete(namespace);
  await eventually(async () =>
    (await csi.snapshots(namespace)).every((it) => it.status?.readyToUse),
  );
  await nfvo.handle(retried.id, 'retry');
  const { vnfSnapshot } = await readSnapshot(nfvo, retried.vnfSnapshotInfoId);
  expect(vnfSnapshot).toHaveProperty('creationFinishedAt');
});

test('nothing is stopped or removed unless every snapshot can be restored', async () => {
  const { id, namespace, vnfSnapshotInfoId, revert } = await snapshotted();
  const pods = await readyPods(namespace);
  const refusal = async () =>
    (await nfvo.operate(id, 'revert_to_snapshot', revert, 'ROLLED_BACK')).error?.detail;

  const podsPath = `/api/v1/namespaces/${namespace}/pods`;
  const spec = {
    containers: [{ name: 'c', image: 'test.invalid/c:1' }],
    volumes: [mounting('files')],
  };
  await kube.post(podsPath, { metadata: { name: 'backup' }, spec });
  expect(await refusal()).toContain(`in use by Pod ${namespace}/backup`);
  await kube.delete(`${podsPath}/backup`, { gracePeriodSeconds: 0 });

  await csi.lose(namespace);
  const operationId = await nfvo.begin(id, 'revert_to_snapshot', revert);
  await untilWaiting(operationId, 'a trial volume to be made');
  await cancel(operationId);
  await nfvo.handle(operationId, 'rollback', 'ROLLED_BACK');

  await kube.delete(csi.snapshotPath(namespace, `files-${vnfSnapshotInfoId}`));
  expect(await refusal()).toMatch(/cannot be brought back: VolumeSnapshot \S+files-\S+ is/);
  await eventually(async () => expect(await csi.read(namespace)).toEqual(TUESDAY));
  expect(await readyPods(namespace)).toEqual(pods);
});

test('a snapshot outlasts a termination, and brings its data to the next instantiation', async () => {
  const { id, namespace, vnfdId, request, revert } = await snapshotted();
  await upgrade(id, statefulCnf(csi, 2));
  await nfvo.operate(id, 'terminate', { terminationType: 'FORCEFUL' });
  expect(await csi.read(namespace)).toEqual({});
  await nfvo.operate(id, 'instantiate', request);
  await nfvo.operate(id, 'revert_to_snapshot', revert);
  expect(await csi.read(namespace)).toEqual(MONDAY);
  expect(await nfvo.instance(id)).toMatchObject({ vnfdId });
});

test('a revert survives a crash after each of its writes', async () => {
  const manifests = [claim('files', csi.name), writer('Deployment', 'web', 1, [mounting('files')])];
  const { id, namespace, revert } = await snapshotted(manifests);
  const { apiServer } = gybe;
  trap.set('after:side-effect', 1);
  const operationId = await nfvo.begin(id, 'revert_to_snapshot', revert);
  // The trial claim, its deletion, the stop, the fallback, the claim's deletion, and the new claim.
  const WRITES = 6;
  for (let write = 1; write <= WRITES; write++) {
    expect(await apiServer.exited).toMatchObject({ signal: 'SIGKILL' });
    if (write < WRITES) trap.set('after:side-effect', 1);
    apiServer.start({ ...trap.env, GYBE_MAX_TASK_ATTEMPTS: 20 });
  }
  await apiServer.ready();
  await nfvo.settled(operationId);
  expect(await csi.read(namespace)).toEqual({ files: MONDAY.files });
  expect(await versions(namespace)).toEqual(['1']);
  await untilSnapshotsAre(1, namespace);
  expect(await nfvo.get(`${OPERATIONS}/${operationId}`)).toHaveProperty('_links.vnfSnapshot');
});
