import { inspectCsar } from '@gybe/csar';
import { SANDBOX_VIM_TYPE, type JsonObject, type Revision } from '@gybe/sol-models';
import {
  eventually,
  helmProgram,
  kubeClient,
  saveFile,
  startPeer,
  type HttpPeer,
} from '@gybe/test-kit';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { Cli } from './cli/rig.js';
import { newCnf, readyPods } from './testing/cnf.js';
import {
  CHART_PATH,
  configurablePackage,
  SIDE_CHART_PATH,
  startConfigurableFunction,
} from './testing/configurable.js';
import { CrashTrap } from './testing/crash-trap.js';
import { deploy, type Deployment } from './testing/deployment.js';
import { INSTANCES, OPERATIONS, type Nfvo } from './testing/nfvo.js';

jest.setTimeout(240_000);

/** Every secret of these tests has this in it. */
const SESAME = 'sesame';
/** For the tests in which only the function's interface matters, and no Pod. */
const IN_SANDBOX = {
  vimConnectionInfo: { vim: { vimType: SANDBOX_VIM_TYPE, interfaceInfo: { startMs: 0 } } },
};
const trap = new CrashTrap('SIGKILL');
const kube = kubeClient();
const peers: HttpPeer[] = [];
let gybe: Deployment;
let nfvo: Nfvo;
let subscriber: HttpPeer;

beforeAll(async () => {
  const env = { GYBE_HELM_PROGRAM: await helmProgram(3), GYBE_LOG_LEVEL: 'debug' };
  gybe = await deploy('serve', { ...env, ...trap.env, GYBE_LEASE_SECONDS: 2, GYBE_SANDBOX: true });
  ({ nfvo } = gybe);
  peers.push((subscriber = await startPeer(() => ({ status: 204 }))));
  await nfvo.must('POST', '/vnflcm/v2/subscriptions', { callbackUri: subscriber.url });
});
afterAll(async () => {
  kube.close();
  await Promise.all([gybe, ...peers].map((each) => each.stop()));
});

const own = (id: string) => `/gybe/v1/vnf_instances/${id}`;
const patchOf = (properties: JsonObject) => ({
  vnfConfigurableProperties: { additionalConfigurableProperties: properties },
});
const recorded = async (id: string) =>
  (await nfvo.instance(id)).vnfConfigurableProperties?.additionalConfigurableProperties;
const history = (id: string) => nfvo.get<Revision[]>(`${own(id)}/revisions`);
const preview = async (id: string, params: object) =>
  (await nfvo.must('POST', `${own(id)}/preview`, { operation: 'MODIFY_INFO', params })).body;

async function instantiate(zip: Buffer, request: object = {}) {
  const vnfdId = await nfvo.onboard(zip);
  const { id, namespace, instantiation } = await newCnf(nfvo, vnfdId);
  const additionalParams = { namespace, helm_chart_path: CHART_PATH };
  const body = { ...instantiation, additionalParams, ...request };
  return { id, namespace, vnfdId, operation: await nfvo.operate(id, 'instantiate', body) };
}

async function expectNoLeak(id: string, ...more: unknown[]) {
  const revisions = await history(id);
  const readings = revisions
    .filter(({ status }) => status !== 'rolled-back')
    .flatMap(({ revision: n }) => [
      `${own(id)}/revisions/${n}/values`,
      `${own(id)}/revisions/${n}/diff/1`,
    ]);
  const operations = await nfvo.operationsOf(id);
  const paths = [
    ...readings,
    ...['v1', 'v2'].map((version) => `/vnflcm/${version}/vnf_instances/${id}`),
    ...operations.flatMap((each) => [`${OPERATIONS}/${each.id}`, `/gybe/v1/operations/${each.id}`]),
  ];
  const seen = [more, revisions, subscriber.requests, gybe.processes.map(({ log }) => log)];
  for (const path of paths) seen.push([path, await nfvo.get(path)]);
  for (const table of ['instances', 'operations', 'revisions', 'operation_steps']) {
    seen.push(await gybe.sql(`SELECT * FROM ${table}`));
  }
  expect(new RegExp(`.{0,200}${SESAME}`).exec(JSON.stringify(seen))?.[0]).toBeUndefined();
}

test("properties set a chart's values, and hold through what follows", async () => {
  const properties = { level: 'info', dbPassword: undefined, peers: undefined, note: undefined };
  const values = { level: 'log.level', dbPassword: 'login', peers: 'peers' };
  const { id, namespace, vnfdId, operation } = await instantiate(
    await configurablePackage({ properties, values }),
    patchOf({ dbPassword: `${SESAME}-1`, peers: { a: 1, b: 2 }, note: 'first' }),
  );
  expect(operation.warnings).toEqual([expect.stringMatching(/only a hook script .*: note\.$/)]);
  const configMap = `/api/v1/namespaces/${namespace}/configmaps/web`;
  const live = async () => (await kube.get<{ data: JsonObject }>(configMap)).data;
  expect(await live()).toMatchObject({ level: 'info', login: `${SESAME}-1` });

  const change = patchOf({ level: 'debug', dbPassword: `${SESAME}-2`, peers: { b: null } });
  const planned = await preview(id, change);
  expect(planned).toMatchObject({ diff: expect.stringMatching(/\+ +level: debug/) });
  const pods = await readyPods(namespace);
  const changed = await nfvo.operate(id, 'modify', change);
  const configured = { level: 'debug', login: `${SESAME}-2`, peers: '{"a":1}' };
  expect(await live()).toMatchObject(configured);
  expect(Object.keys(await readyPods(namespace))).toHaveLength(1);
  expect(await readyPods(namespace)).not.toEqual(pods);
  const shown = { level: 'debug', dbPassword: '***', peers: { a: 1 }, note: 'first' };
  expect(changed.changedInfo).toEqual(patchOf(shown));

  // What a client has read changes nothing, and neither does a property with no way.
  const vnfcId = (await nfvo.instance(id)).instantiatedVnfInfo?.vnfcInfo?.[0]?.id;
  const idle = await nfvo.operate(id, 'modify', {
    ...patchOf({ ...shown, note: 'a' }),
    vnfcInfoModifications: [{ id: vnfcId, vnfcConfigurableProperties: { role: 'leader' } }],
  });
  expect(idle.warnings).toEqual([
    `The vnfcConfigurableProperties of these VNFCs are only stored: ${String(vnfcId)}.`,
    expect.stringMatching(/only a hook script .*: note\.$/),
  ]);
  expect(await history(id)).toHaveLength(2);

  await nfvo.operate(id, 'scale', { type: 'SCALE_OUT', aspectId: 'web' });
  await kube.delete(configMap);
  await nfvo.operate(id, 'heal', { additionalParams: { sync: true } });
  expect(await live()).toMatchObject(configured);

  const next = await configurablePackage({
    properties: { ...properties, extra: 'new' },
    values: { ...values, extra: 'other' },
  });
  const updated = await nfvo.operate(id, 'change_vnfpkg', {
    vnfdId: await nfvo.onboard(next),
    additionalParams: { helm_reset_values: true, helm_parameters: { 'log.level': 'warn' } },
  });
  expect(updated.warnings).toContainEqual(expect.stringContaining('log.level is not used'));
  expect(await live()).toMatchObject({ ...configured, other: 'new' });

  const rollBack = (rollbackTo: number) =>
    nfvo.operate(id, 'change_vnfpkg', { vnfdId, additionalParams: { rollbackTo } });
  await rollBack(2);
  expect(await live()).toEqual({ ...configured, other: 'none' });
  await nfvo.operate(id, 'modify', patchOf({ level: null }));
  expect(await live()).toMatchObject({ ...configured, level: 'chart' });
  await rollBack(1);
  expect(await live()).toMatchObject({ level: 'info', login: `${SESAME}-1` });
  expect(await recorded(id)).toMatchObject({ level: 'info', peers: { a: 1, b: 2 }, note: 'a' });
  expect(Object.keys(await readyPods(namespace))).toHaveLength(2);
  await expectNoLeak(id, planned);

  await nfvo.operate(id, 'operate', { changeStateTo: 'STOPPED' });
  expect((await nfvo.send('PATCH', `${INSTANCES}/${id}`, change)).status).toBe(409);
});

test('a changed property reaches an instance of several releases', async () => {
  const zip = await configurablePackage({
    properties: { level: 'info' },
    values: { level: 'log.level' },
  });
  const { id, namespace, instantiation } = await newCnf(nfvo, await nfvo.onboard(zip));
  const additionalParams = {
    namespace,
    using_helm_install_param: [
      { helmreleasename: 'a', helmchartfile_path: CHART_PATH },
      { helmreleasename: 'b', helmchartfile_path: SIDE_CHART_PATH },
    ],
    vdu_mapping: { web: { kind: 'Deployment', name: 'web', helmreleasename: 'a' } },
  };
  await nfvo.operate(id, 'instantiate', { ...instantiation, additionalParams });
  await nfvo.operate(id, 'modify', patchOf({ level: 'debug' }));
  for (const name of ['web', 'side']) {
    const configMap = await kube.get(`/api/v1/namespaces/${namespace}/configmaps/${name}`);
    expect(configMap).toMatchObject({ data: { level: 'debug' } });
  }
});

test('a property may not set the size of a VDU', async () => {
  const zip = await configurablePackage({ properties: { n: '2' }, values: { n: 'replicaCount' } });
  await expect(instantiate(zip)).rejects.toThrow(/ROLLED_BACK.* n would set replicaCount/);
});

test.each([
  [{ level: 'a[0]' }, /vnfd.yaml:\d+: gybe.value.level must be a path/],
  [{ isAutohealEnabled: 'a' }, /a vendor's own property/],
])('a package that maps %j is refused', async (values, message) => {
  const zip = await saveFile(await configurablePackage({ properties: {}, values }));
  await expect(inspectCsar(zip)).rejects.toThrow(message);
});

async function configurableFunction(request: object = {}) {
  const vnf = await startConfigurableFunction();
  peers.push(vnf);
  const properties = {
    mode: 'calm',
    adminPassword: `${SESAME}-0`,
    limits: undefined,
    extra: undefined,
  };
  const zip = await configurablePackage({ properties, api: vnf.api });
  return { vnf, ...(await instantiate(zip, request)) };
}

test('properties are sent to /vnfconfig/v1, and again whenever VNFCs may be new', async () => {
  const paramsBasic = { userName: 'gybe', password: `${SESAME}-login` };
  const { vnf, id, vnfdId } = await configurableFunction({
    vnfConfigurableProperties: { isAutohealEnabled: false, undeclared: 1, limits: { a: 1, b: 2 } },
    extensions: { vnfEndpoints: { vnf: { authentication: { authType: ['BASIC'], paramsBasic } } } },
  });
  const first = { mode: 'calm', adminPassword: `${SESAME}-0`, limits: { a: 1, b: 2 } };
  expect(vnf.data).toEqual(first);
  expect(vnf.requests[0]?.headers).toMatchObject({
    'content-type': 'application/merge-patch+json',
    version: '1.3.0',
    authorization: `Basic ${btoa(`gybe:${SESAME}-login`)}`,
  });

  const change = {
    vnfConfigurableProperties: { mode: 'busy', adminPassword: `${SESAME}-3`, limits: { b: null } },
  };
  expect(await preview(id, change)).toMatchObject({
    changes: [{ kind: 'Configuration', reason: 'it changes mode, adminPassword, limits' }],
  });
  await nfvo.operate(id, 'modify', { vnfConfigurableProperties: { isAutohealEnabled: true } });
  expect(vnf.requests).toHaveLength(1);
  await nfvo.operate(id, 'modify', change);
  const second = { mode: 'busy', adminPassword: `${SESAME}-3`, limits: { a: 1 } };
  expect(vnf.data).toEqual(second);
  expect(await nfvo.get(`${own(id)}/revisions/1/diff/2`)).toMatchObject({
    diff: expect.stringMatching(/\+ +mode: busy/),
  });

  expect(await nfvo.get(`${own(id)}/diff`)).toEqual({ isDrifting: false, findings: [], diff: '' });
  vnf.data = { ...second, mode: 'by hand', limits: { a: 1, own: 2 } };
  expect(await nfvo.get(`${own(id)}/diff`)).toMatchObject({
    findings: ["The function's property mode is not as it was sent."],
  });

  for (const [task, body] of [
    ['scale', { type: 'SCALE_OUT', aspectId: 'web' }],
    ['heal', {}],
    ['heal', { additionalParams: { sync: true } }],
    ['change_vnfpkg', { vnfdId, additionalParams: { helm_parameters: { tag: 'b' } } }],
  ] as const) {
    vnf.data = {};
    await nfvo.operate(id, task, body);
    expect({ task, ...vnf.data }).toEqual({ task, ...second });
  }
  const snapshot = await nfvo.must<{ id: string }>('POST', '/vnflcm/v2/vnf_snapshots', {});
  const taken = { vnfSnapshotInfoId: snapshot.body.id };
  await nfvo.operate(id, 'create_snapshot', taken);
  await nfvo.operate(id, 'change_vnfpkg', { vnfdId, additionalParams: { rollbackTo: 1 } });
  expect(vnf.data).toEqual(first);
  expect((await nfvo.instance(id)).vnfConfigurableProperties?.isAutohealEnabled).toBe(true);
  await nfvo.operate(id, 'revert_to_snapshot', taken);
  expect(vnf.data).toEqual(second);

  vnf.fault = () => ({ status: 500 });
  expect(await nfvo.get(`${own(id)}/diff`)).toMatchObject({
    diff: expect.stringContaining('not compared'),
  });
  await nfvo.operate(id, 'scale', { type: 'SCALE_IN', aspectId: 'web' });
  await nfvo.operate(id, 'operate', { changeStateTo: 'STOPPED' });
  await nfvo.operate(id, 'modify', { vnfConfigurableProperties: { mode: 'rested' } });
  vnf.fault = undefined;
  await nfvo.operate(id, 'operate', { changeStateTo: 'STARTED' });
  expect(vnf.data).toEqual({ ...second, mode: 'rested' });
  await expectNoLeak(id, await nfvo.get(`/vnflcm/v2/vnf_snapshots/${snapshot.body.id}`));
});

test('sending waits, survives a crash, and can be retried, rolled back or given up', async () => {
  const { vnf, id } = await configurableFunction(IN_SANDBOX);
  vnf.fault = () => ({ status: 503 });
  const waiting = await nfvo.begin(id, 'modify', patchOf({ mode: 'one' }));
  await eventually(async () =>
    JSON.stringify(await nfvo.get(`/gybe/v1/operations/${waiting}`)).includes('answered 503'),
  );
  vnf.fault = undefined;
  await nfvo.settled(waiting);

  const sent = vnf.requests.length;
  trap.set('after:side-effect');
  const crashed = await nfvo.begin(id, 'modify', patchOf({ mode: 'two' }));
  await eventually(() => !gybe.apiServer.isRunning);
  await gybe.apiServer.start().ready();
  await nfvo.settled(crashed);
  expect(vnf.requests).toHaveLength(sent + 2);
  const settled = { mode: 'two', adminPassword: `${SESAME}-0` };
  expect(vnf.data).toEqual(settled);

  const refuse = () => {
    vnf.fault = (body) =>
      body.includes('bad') ? { status: 422, body: { detail: `No: ${body}` } } : undefined;
    const change = patchOf({ extra: 'bad', adminPassword: `${SESAME}-4` });
    return nfvo.operate(id, 'modify', change, 'FAILED_TEMP');
  };
  const refused = await refuse();
  expect(refused.error?.detail).toMatch(/did not take its configuration: .* answered 422: No:/);
  await nfvo.handle(refused.id, 'rollback', 'ROLLED_BACK');
  expect(vnf.data).toEqual(settled);

  await nfvo.handle((await refuse()).id, 'fail', 'FAILED');
  expect(vnf.data).toMatchObject({ extra: 'bad' });
  await nfvo.operate(id, 'heal', { additionalParams: { sync: true } });
  expect(vnf.data).toEqual(settled);

  const retried = await refuse();
  vnf.fault = undefined;
  await nfvo.handle(retried.id, 'retry');
  expect(await recorded(id)).toEqual({ mode: 'two', extra: 'bad', adminPassword: '***' });
  await expectNoLeak(id);
});

test('a function with no address is said to be unconfigured, until it is given one', async () => {
  const zip = await configurablePackage({ properties: { mode: 'calm' }, api: null });
  const { id, operation } = await instantiate(zip, IN_SANDBOX);
  expect(operation.warnings).toContainEqual(expect.stringContaining('No property was sent'));
  const refused = await nfvo.operate(id, 'modify', patchOf({ mode: 'busy' }), 'ROLLED_BACK');
  expect(refused.error?.detail).toContain('extensions.vnfEndpoints.vnf.url');
  const masked = await nfvo.send('PATCH', `${INSTANCES}/${id}`, patchOf({ token: '***' }));
  expect(masked.status).toBe(400);

  const vnf = await startConfigurableFunction();
  peers.push(vnf);
  await nfvo.operate(id, 'modify', { extensions: { vnfEndpoints: { vnf: { url: vnf.url } } } });
  expect(vnf.data).toEqual({ mode: 'calm' });

  const cli = new Cli({ GYBE_URL: nfvo.apiUrl });
  const { stdout } = await cli.ok('configure', id, '--set', 'mode=busy', '--dry-run');
  expect(stdout).toContain('it changes mode');
  await cli.ok('configure', id, '--set', 'mode=busy', '--reason', 'Rush hour');
  expect([vnf.data, await recorded(id)]).toEqual([{ mode: 'busy' }, { mode: 'busy' }]);
  expect((await history(id)).at(-1)).toMatchObject({ reason: 'Rush hour' });
  await cli.ok('rollback', id);
  expect(vnf.data).toEqual({ mode: 'calm' });
});
