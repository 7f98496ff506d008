import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { refuseUnservedFields, SANDBOX_VIM_TYPE } from '@gybe/sol-models';
import { eventually, startPeer, type HttpPeer } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { ALARMS, alarmsBecome, faultEpisode, FM_SUBSCRIPTIONS } from '../monitoring/faults.js';
import * as pm from '../performance/rig.js';
import { buildPackage, newCnf, recordedPods, workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { ROOT } from '../testing/gybe-process.js';
import { INSTANCES, OPERATIONS } from '../testing/nfvo.js';
import { FakeCloud } from '../upgrade/snapshot/fake-cloud.js';
import { PACKAGE_KINDS, scaleOutOf } from '../upgrade/snapshot/packages.js';
import { measurement } from '../upgrade/snapshot/scenario.js';
import { Examiner } from './examiner.js';
import { fieldsOf, routeName, schemaOf, type Message, type Schema } from './standard.js';

// One tour calls every operation of the standard that Gybe serves, and the tests judge what it saw.

const SUBSCRIPTIONS = '/vnflcm/v2/subscriptions';
const SNAPSHOTS = '/vnflcm/v2/vnf_snapshots';
const SERVICE = {
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'web' },
  spec: { selector: { app: 'web' }, ports: [{ port: 38412, protocol: 'SCTP' }] },
};

/** The fields that Gybe adds, as the manual says. */
const EXTRAS = ['instantiatedVnfInfo/metadata'];
const NEVER_SENT = [
  'AlarmListRebuiltNotification',
  'SupportedIndicatorsChangeNotification',
  'VnfIndicatorValueChangeNotification',
];

let gybe: Deployment;
let nfvo: Examiner;
let subscriber: HttpPeer;
let cloud: HttpPeer;
/** The routes in Gybe's own OpenAPI document, each with the fields that its request may have. */
let served: Map<string, string[]>;

const idOf = async (method: string, path: string, body?: object) =>
  (await nfvo.must<{ id: string }>(method, path, body)).body.id;
const onboardCnf = async () =>
  nfvo.onboard(await buildPackage([workload('Deployment', 'web'), SERVICE]));

async function readEverything(path: string, id: string): Promise<void> {
  for (const each of [path, `${path}?all_fields`, `${path}/${id}`]) await nfvo.get(each);
}

async function tourLifecycle(id: string, instantiation: { additionalParams: object }) {
  const { additionalParams } = instantiation;
  const tasks = {
    instantiate: instantiation,
    scale: { type: 'SCALE_OUT', aspectId: 'web' },
    scale_to_level: { scaleInfo: [{ aspectId: 'web', scaleLevel: 0 }] },
    heal: {},
    modify: { vnfInstanceName: 'web', vnfConfigurableProperties: { colour: 'red' } },
    change_flavour: { newFlavourId: 'default', additionalParams },
    change_vnfpkg: { vnfdId: await onboardCnf() },
  };
  for (const [task, body] of Object.entries(tasks)) await nfvo.operate(id, task, body);
  for (const changeStateTo of ['STOPPED', 'STARTED']) {
    await nfvo.operate(id, 'operate', { changeStateTo });
    await nfvo.instance(id);
  }
}

async function tourSnapshots(id: string): Promise<void> {
  const vnfSnapshotInfoId = await idOf('POST', SNAPSHOTS, {});
  const path = `${SNAPSHOTS}/${vnfSnapshotInfoId}`;
  await nfvo.must('PATCH', path, { vnfSnapshotPkgId: 'package' });
  for (const [method, at] of [
    ['POST', SNAPSHOTS],
    ['PATCH', path],
  ] as const) {
    const { body } = await nfvo.send<{ detail: string }>(method, at, { vnfSnapshot: { id: 'a' } });
    expect(body.detail).toContain("'vnfSnapshot' is not supported");
  }
  await nfvo.operate(id, 'create_snapshot', { vnfSnapshotInfoId });
  await nfvo.operate(id, 'revert_to_snapshot', { vnfSnapshotInfoId });
  await readEverything(SNAPSHOTS, vnfSnapshotInfoId);
  await nfvo.must('DELETE', path);
}

async function tourServers(): Promise<void> {
  const { openstack } = PACKAGE_KINDS;
  const id = await nfvo.create(await nfvo.onboard(await openstack.build('')));
  const vim = {
    vimType: 'ETSINFV.OPENSTACK_KEYSTONE.V_3',
    interfaceInfo: { endpoint: `${cloud.url}/v3` },
    accessInfo: { username: 'nfv', password: 'cloud-password', project: 'nfv' },
  };
  const ipOverEthernet = { ipAddresses: [{ type: 'IPV4', numDynamicAddresses: 1 }] };
  const cpConfig = {
    one: { cpProtocolData: [{ layerProtocol: 'IP_OVER_ETHERNET', ipOverEthernet }] },
  };
  const linkTo = (resourceId: string) => ({
    extVirtualLinks: [
      { id: resourceId, resourceId, extCps: [{ cpdId: 'proxy_access', cpConfig }] },
    ],
  });
  await nfvo.operate(id, 'instantiate', {
    flavourId: 'default',
    vimConnectionInfo: { vim },
    ...openstack.parameters(),
    ...linkTo('first'),
  });
  await nfvo.operate(id, 'scale', scaleOutOf('openstack'));
  await nfvo.operate(id, 'change_ext_conn', linkTo('second'));
  expect(await nfvo.instance(id)).toHaveProperty('instantiatedVnfInfo.extCpInfo.0');
}

async function tourFailures(vnfdId: string): Promise<void> {
  const begin = async (interfaceInfo: object) =>
    nfvo.begin(await nfvo.create(vnfdId), 'instantiate', {
      flavourId: 'default',
      vimConnectionInfo: { vim: { vimType: SANDBOX_VIM_TYPE, interfaceInfo } },
    });
  const slow = await begin({ startMs: 600_000 });
  await eventually(async () => (await nfvo.operation(slow)).operationState === 'PROCESSING');
  await nfvo.handle(slow, 'cancel', 'FAILED_TEMP', { cancelMode: 'FORCEFUL' });
  await nfvo.must('POST', `${OPERATIONS}/${slow}/retry`);
  await nfvo.handle(slow, 'cancel', 'FAILED_TEMP', { cancelMode: 'FORCEFUL' });
  await nfvo.handle(slow, 'rollback', 'ROLLED_BACK');
  const failed = await begin({ faults: [{ class: 'permanent' }] });
  await nfvo.settled(failed, 'FAILED_TEMP');
  await nfvo.handle(failed, 'fail', 'FAILED');
  await readEverything(OPERATIONS, failed);

  const refusals = [
    await nfvo.send('POST', `${OPERATIONS}/${failed}/retry`),
    await nfvo.send('GET', `${INSTANCES}/none`),
    await nfvo.send('POST', INSTANCES, {}),
    await nfvo.send('POST', INSTANCES, { vnfdId: 'none' }),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([409, 404, 400, 422]);
}

async function tourAlarms(id: string): Promise<void> {
  const [pod = ''] = Object.keys(await recordedPods(nfvo, id));
  const { raised, resolved } = faultEpisode({ vnf_instance_id: id, pod });
  await nfvo.must('POST', '/alert', raised);
  const [alarm] = await alarmsBecome(nfvo, id, [{ isActive: true }]);
  await nfvo.must('PATCH', `${ALARMS}/${String(alarm?.id)}`, { ackState: 'ACKNOWLEDGED' });
  await nfvo.must('POST', '/alert', resolved);
  await alarmsBecome(nfvo, id, [{ isActive: false }]);
  await readEverything(ALARMS, String(alarm?.id));
}

/** Resolves to the paths of the job and the threshold. */
async function tourMeasurements(id: string): Promise<string[]> {
  const job = await idOf('POST', pm.JOBS, pm.jobRequest(id, subscriber.url));
  const threshold = await idOf('POST', pm.THRESHOLDS, pm.thresholdRequest(id, subscriber.url));
  await nfvo.must('POST', '/pm_event', measurement(pm.labelsFor(id, { job_id: job }), 90));
  const crossing = measurement(pm.labelsFor(id, { threshold_id: threshold }), 90);
  await nfvo.must('POST', '/pm_threshold', crossing);
  const report = await eventually(
    async () =>
      (await nfvo.get<{ reports?: { href: string }[] }>(`${pm.JOBS}/${job}`)).reports?.[0],
  );
  await pm.vnfpm(nfvo, 'GET', report.href);
  await readEverything(pm.JOBS, job);
  await readEverything(pm.THRESHOLDS, threshold);
  const paths = [`${pm.JOBS}/${job}`, `${pm.THRESHOLDS}/${threshold}`];
  for (const path of paths)
    await nfvo.must('PATCH', path, { callbackUri: `${subscriber.url}/new` });
  return paths;
}

async function tour(): Promise<void> {
  const made: string[] = [];
  for (const path of [SUBSCRIPTIONS, FM_SUBSCRIPTIONS]) {
    const id = await idOf('POST', path, { callbackUri: subscriber.url });
    await readEverything(path, id);
    made.push(`${path}/${id}`);
  }
  for (const route of served.keys()) {
    if (route.endsWith('/api_versions')) await nfvo.get(route.replace('GET ', ''));
  }
  const vnfdId = await onboardCnf();
  const { id, instantiation } = await newCnf(nfvo, vnfdId);
  await Promise.all([tourLifecycle(id, instantiation), tourServers()]);
  await readEverything(INSTANCES, id);
  await tourSnapshots(id);
  await tourAlarms(id);
  made.push(...(await tourMeasurements(id)));
  await tourFailures(vnfdId);
  await nfvo.operate(id, 'terminate', { terminationType: 'FORCEFUL' });
  await nfvo.instance(id);
  await nfvo.must('DELETE', `${INSTANCES}/${id}`);

  await eventually(async () => (await nfvo.get<object[]>('/gybe/v1/notifications')).length === 0);
  for (const path of made) await nfvo.must('DELETE', path);
  for (const request of subscriber.requests) {
    if (request.method === 'POST') nfvo.examineNotification(request);
  }
}

async function servedRoutes(): Promise<typeof served> {
  const { paths, components } = await nfvo.get<{
    paths: Record<string, Record<string, { requestBody?: Message }>>;
    components: { schemas: Record<string, Schema> };
  }>('/gybe/v1/openapi.json');
  const routes = Object.entries(paths)
    .filter(([path]) => /^\/(vnflcm(?!\/v1)|vnffm|vnfpm|vnfind)/.test(path))
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, { requestBody }]) => {
        const { $ref = '' } = (schemaOf(requestBody) ?? {}) as { $ref?: string };
        const fields = fieldsOf(components.schemas[$ref.replace(/.*\//, '')]);
        return [routeName(method, path), fields] as const;
      }),
    );
  return new Map(routes);
}

beforeAll(async () => {
  [gybe, subscriber, cloud] = await Promise.all([
    deploy('serve', { GYBE_SANDBOX: true }),
    startPeer(() => ({ status: 204 })),
    new FakeCloud().listen(),
  ]);
  nfvo = new Examiner(gybe.nfvo.apiUrl, gybe.nfvo.alertUrl);
  served = await servedRoutes();
  await tour();
}, 300_000);
afterAll(() => Promise.all([gybe.stop(), subscriber.stop(), cloud.stop()]));

const namesOf = (operations: { name: string }[]) => [
  ...new Set(operations.map(({ name }) => name)),
];

test('every route that is served has been examined, as has every notification', () => {
  const sent = namesOf(nfvo.notifications).filter((name) => !NEVER_SENT.includes(name));
  expect([...nfvo.examined].sort()).toEqual([...served.keys(), ...sent].sort());
});

test("replies and notifications fit ETSI's files, with only the known additions", () => {
  expect([...nfvo.faults].sort()).toEqual([]);
  expect([...nfvo.extras].sort()).toEqual(EXTRAS);
});

test('each field of a request of the standard is read, or refused by name', () => {
  const isRefused = (path: string) => {
    // The tour has seen this one refused.
    if (/^vnfSnapshot\b/.test(path)) return true;
    const body = path.split('/').reduceRight<unknown>((value, key) => ({ [key]: value }), 'set');
    try {
      refuseUnservedFields(body);
      return false;
    } catch {
      return true;
    }
  };
  const dropped = nfvo.operations.flatMap(({ name, requestBody }) =>
    fieldsOf(schemaOf(requestBody))
      .filter((path) => served.get(name)?.includes(path) === false && !isRefused(path))
      .map((path) => `${name}: ${path}`),
  );
  expect([...new Set(dropped)]).toEqual([]);
});

test("the manual's table says of each operation of the standard whether it is served", () => {
  const page = readFileSync(join(ROOT, 'docs/reference/etsi.md'), 'utf8');
  const rows = [...page.matchAll(/^\| `(\/\S+)` +\|([^|]*)\|([^|]*)\|$/gm)];
  const listedIn = (column: number) =>
    rows.flatMap(
      (row) => row[column]?.match(/\b[A-Z]{3,6}\b/g)?.map((verb) => `${verb} ${row[1]}`) ?? [],
    );
  const isIndicators = (name: string) => name.includes('/vnfind/');
  // One row says that none of those is served.
  expect([...served.keys()].filter(isIndicators)).toEqual([]);
  const unserved = namesOf(nfvo.operations).filter(
    (name) => !served.has(name) && !isIndicators(name),
  );
  expect(listedIn(2).sort()).toEqual([...served.keys()].sort());
  expect(listedIn(3).sort()).toEqual(
    [...unserved, 'POST /vnflcm/v2/vnf_instances/{id}/select_depl_mods'].sort(),
  );
});
