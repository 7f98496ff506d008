import { randomUUID } from 'node:crypto';
import { HELM_VIM_TYPE, SANDBOX_VIM_TYPE } from '@gybe/sol-models';
import { eventually, helmProgram, kubeClient, type HttpPeer } from '@gybe/test-kit';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { Cli } from './cli/rig.js';
import { healAlert } from './testing/alerts.js';
import { buildPackage, CHART, newCnf, readyPods, workload, type Manifest } from './testing/cnf.js';
import {
  CoordinatedFunction,
  coordinationPolicies,
  coordinationsOf,
} from './testing/coordinated-function.js';
import { deploy, type Deployment } from './testing/deployment.js';
import { INSTANCES } from './testing/nfvo.js';
import { openStackVim } from './testing/openstack.js';
import { PersistentNfvo } from './testing/persistent-nfvo.js';
import { FakeCloud } from './upgrade/snapshot/fake-cloud.js';
import { instantiation, voiceCore } from './vms/testing/voice-core.js';

jest.setTimeout(180_000);

const PASSWORD = 'planted-password';
const authentication = {
  authType: ['BASIC'],
  paramsBasic: { userName: 'vnfm', password: PASSWORD },
};
const OPERATIONS = ['scale', 'heal', 'operate', 'terminate', 'change_vnfpkg'];
/** A chart resizes a workload only in an update that brings other values. */
const NEW_VALUES = { helm_parameters: { size: 'small' } };
const GRACEFUL = { terminationType: 'GRACEFUL' };

const kube = kubeClient();
const peers: HttpPeer[] = [];
let gybe: Deployment;
let nfvo: PersistentNfvo;
let fn: CoordinatedFunction;
beforeAll(async () => {
  const env = { GYBE_HELM_PROGRAM: await helmProgram(3), GYBE_SANDBOX: 'true' };
  const automation = { GYBE_LOG_LEVEL: 'debug' };
  [gybe, fn] = await Promise.all([
    deploy('serve', { ...env, ...automation }),
    CoordinatedFunction.start(),
  ]);
  nfvo = new PersistentNfvo(gybe.nfvo);
});
afterAll(async () => {
  kube.close();
  await Promise.all([gybe, fn, ...peers].map((each) => each.stop()));
  expect(gybe.apiServer.log).not.toContain(PASSWORD);
});

async function vnfcIds(id: string): Promise<string[]> {
  const { vnfcInfo = [] } = (await nfvo.instance(id)).instantiatedVnfInfo ?? {};
  return vnfcInfo.map((vnfc) => vnfc.id);
}

/** Runs an operation, and resolves to what the function was asked for meanwhile. */
async function asksOf(id: string, task: string, body: object) {
  const earlier = fn.drainsOf(id).length;
  await nfvo.operate(id, task, body);
  return fn
    .drainsOf(id)
    .slice(earlier)
    .map(({ request }) => ({ action: request.coordinationActionName, ...request.inputParams }));
}

function onboard(image?: string) {
  const manifests = [workload('Deployment', 'web', image), workload('StatefulSet', 'db')].map(
    (each) => ({ ...each, spec: { ...(each.spec as object), replicas: 2 } }),
  );
  const policies = coordinationPolicies(fn.url, OPERATIONS);
  return buildPackage(manifests, 2, randomUUID(), { policies }).then((zip) => nfvo.onboard(zip));
}

/** A package whose manifests, and not its descriptor, say how many Pods there are. */
async function onboardSelfSized(replicas: number, more: Manifest[] = []) {
  const web = workload('Deployment', 'web');
  const manifests = [{ ...web, spec: { ...(web.spec as object), replicas } }, ...more];
  const policies = coordinationPolicies(fn.url, OPERATIONS);
  const vduMetadata = { 'gybe.size': 'workload' };
  return nfvo.onboard(await buildPackage(manifests, 1, randomUUID(), { policies, vduMetadata }));
}

async function running(
  driver: 'manifests' | 'Helm' | 'sandbox',
  extensions?: object,
  vnfdId?: string,
) {
  const { id, namespace, instantiation: request } = await newCnf(nfvo, vnfdId ?? (await onboard()));
  const { cluster } = request.vimConnectionInfo;
  const own = {
    manifests: {},
    Helm: {
      vimConnectionInfo: { cluster: { ...cluster, vimType: HELM_VIM_TYPE } },
      additionalParams: { namespace, helm_chart_path: CHART },
    },
    sandbox: { vimConnectionInfo: { vim: { vimType: SANDBOX_VIM_TYPE } }, additionalParams: {} },
  };
  await nfvo.operate(id, 'instantiate', { ...request, ...own[driver], extensions });
  return { id, namespace };
}

describe.each(['manifests', 'Helm'] as const)('on %s', (driver) => {
  test.concurrent('every operation names the Pods that go, while they still serve', async () => {
    const { id, namespace } = await running(driver);
    const drained: boolean[] = [];
    fn.behave(id, {
      polls: 0,
      retryAfter: '0',
      async onDrain({ request }) {
        const ready = await readyPods(namespace);
        const named = request.inputParams?.vnfcInstanceIds ?? [];
        drained.push(...named.map((vnfc) => vnfc.replace(/^\w+-/, '') in ready));
      },
    });
    const resume = { action: 'resume' };

    for (const aspectId of ['web', 'db']) {
      const out = await asksOf(id, 'scale', { type: 'SCALE_OUT', aspectId, numberOfSteps: 2 });
      expect(out).toEqual([{ action: 'drain', vnfcInstanceIds: [] }, resume]);
      const before = await vnfcIds(id);
      const asks = await asksOf(id, 'scale', { type: 'SCALE_IN', aspectId, numberOfSteps: 2 });
      const after = await vnfcIds(id);
      const gone = before.filter((each) => !after.includes(each));
      expect(gone).toHaveLength(2);
      expect(asks[0]?.vnfcInstanceIds?.toSorted()).toEqual(gone.toSorted());
    }

    const all = await vnfcIds(id);
    const batches = (await asksOf(id, 'heal', {})).map((ask) => ask.vnfcInstanceIds);
    expect(batches.map((batch) => batch?.length)).toEqual([2, 2, undefined]);
    expect(batches.flatMap((batch) => batch ?? []).toSorted()).toEqual(all.toSorted());

    const web = (await vnfcIds(id)).filter((each) => each.startsWith('web'));
    const vnfdId = await onboard('test.invalid/app:2');
    const [update] = await asksOf(id, 'change_vnfpkg', { vnfdId });
    expect(update).toEqual({
      action: 'drain',
      vnfcInstanceIds: [],
      rollingVnfcInstanceIds: expect.arrayContaining(web),
    });

    const whole = async () => [{ action: 'drain', vnfcInstanceIds: await vnfcIds(id) }];
    const stop = { changeStateTo: 'STOPPED', stopType: 'GRACEFUL' };
    expect(await whole()).toEqual(await asksOf(id, 'operate', stop));
    expect(await asksOf(id, 'operate', { changeStateTo: 'STARTED' })).toEqual([resume]);
    expect(await whole()).toEqual(await asksOf(id, 'terminate', GRACEFUL));
    expect(drained).toEqual(Array(16).fill(true));
  });

  test.concurrent('an update that asks for fewer Pods names those that go', async () => {
    const { id } = await running(driver, undefined, await onboardSelfSized(3));
    const before = await vnfcIds(id);
    const additionalParams = driver === 'Helm' ? NEW_VALUES : {};
    const vnfdId = await onboardSelfSized(1);
    const [drain] = await asksOf(id, 'change_vnfpkg', { vnfdId, additionalParams });
    const after = await vnfcIds(id);
    const gone = before.filter((each) => !after.includes(each));
    expect(gone).toHaveLength(2);
    expect(drain?.vnfcInstanceIds?.toSorted()).toEqual(gone.toSorted());
  });
});

test.concurrent("a chart's rollback takes the mark off the Pod that was to go", async () => {
  const { id, namespace } = await running('Helm', undefined, await onboardSelfSized(2));
  const pod = { restartPolicy: 'Never', containers: [{ name: 'm', image: 'test.invalid/m:1' }] };
  const template = { metadata: { annotations: { 'standin/exit-code': '1' } }, spec: pod };
  const hook = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'migrate', annotations: { 'helm.sh/hook': 'pre-upgrade' } },
    spec: { backoffLimit: 0, template },
  };
  const change = { vnfdId: await onboardSelfSized(1, [hook]), additionalParams: NEW_VALUES };
  const pods = async () => JSON.stringify(await kube.list(`/api/v1/namespaces/${namespace}/pods`));
  const stuck = await nfvo.operate(id, 'change_vnfpkg', change, 'FAILED_TEMP');
  expect(await pods()).toContain('pod-deletion-cost');
  await nfvo.handle(stuck.id, 'rollback', 'ROLLED_BACK');
  expect(await pods()).not.toContain('pod-deletion-cost');
});

test.concurrent(
  'a Pod that the function marks as cheap is the one that is drained and goes',
  async () => {
    const { id, namespace } = await running('manifests');
    const [oldest = ''] = Object.keys(await readyPods(namespace)).filter((it) =>
      it.startsWith('web'),
    );
    await nfvo.operate(id, 'scale', { type: 'SCALE_OUT', aspectId: 'web' });
    const annotations = { 'controller.kubernetes.io/pod-deletion-cost': '-5' };
    await kube.patch(`/api/v1/namespaces/${namespace}/pods/${oldest}`, {
      metadata: { annotations },
    });
    const [drain] = await asksOf(id, 'scale', { type: 'SCALE_IN', aspectId: 'web' });
    expect(drain?.vnfcInstanceIds).toEqual([`web-${oldest}`]);
    expect(await readyPods(namespace)).not.toHaveProperty([oldest]);
  },
);

test.concurrent(
  'a dead function stops a heal by hand, and not one by alert or by force',
  async () => {
    const dead = await CoordinatedFunction.start();
    await dead.stop();
    const { id, namespace } = await running('manifests', {
      vnfEndpoints: { vnf: { url: dead.url } },
      lcmCoordination: { timeoutSeconds: 1 },
    });
    const before = await readyPods(namespace);
    const heal = { vnfcInstanceId: ['db-db-0'] };
    const stuck = await nfvo.operate(id, 'heal', heal, 'FAILED_TEMP');
    expect(stuck.error?.detail).toMatch(/within 1 s\. It could not be called.*--no-coordination/);
    expect(await readyPods(namespace)).toEqual(before);
    await nfvo.handle(stuck.id, 'fail', 'FAILED');

    const { path, body, alertname } = healAlert(id, 'db-db-1');
    await nfvo.must('POST', path, body);
    const healed = await nfvo.settled(await nfvo.actedOn(id, alertname));
    expect(healed.warnings?.[0]).toMatch(/^Asked for drain, .*went on without it\.$/);
    const forced = await nfvo.operate(id, 'heal', { ...heal, additionalParams: { force: true } });
    expect(forced.warnings).toEqual([
      'drain, resume is not asked for, since the request is forceful.',
    ]);
    const after = await readyPods(namespace);
    expect(
      [after['db-0'], after['db-1']].filter((uid) => Object.values(before).includes(uid ?? '')),
    ).toEqual([]);
  },
);

test.concurrent('the command line previews a drain, shows it, and can do without it', async () => {
  const { id } = await running('sandbox', { vnfEndpoints: { vnf: { authentication } } });
  const cli = new Cli({ GYBE_URL: nfvo.apiUrl });
  await nfvo.operate(id, 'modify', { vnfInstanceName: 'renamed' });
  await cli.ok('scale', id, 'web', '--out', '2', '--no-coordination');
  const { stdout: preview } = await cli.ok('scale', id, 'web', '--in', '--dry-run');
  expect(preview).toMatch(/Coordination: Ask the function for drain, before taking away sandbox-/);
  expect(fn.drainsOf(id)).toEqual([]);

  await cli.ok('scale', id, 'web', '--in');
  expect((await cli.ok('ops', 'show', id)).stdout).toMatch(/drain +VNF +CONTINUE\n.*resume +VNF/);
  expect(fn.drainsOf(id)[0]?.headers.authorization).toBe(`Basic ${btoa(`vnfm:${PASSWORD}`)}`);
  const shown = [await nfvo.instance(id), await nfvo.operationsOf(id)];
  const stored = await gybe.sql('SELECT * FROM instances, operations');
  expect(JSON.stringify([shown, stored])).not.toContain(PASSWORD);
});

test.concurrent(
  'a request that could not be carried out is refused, and names the field',
  async () => {
    const { id } = await running('sandbox');
    const terminate = (lcmCoordination: unknown) => ({
      ...GRACEFUL,
      additionalParams: { lcmCoordination },
    });
    const refusalOf = async (method: string, task: string, body: object) => {
      const reply = await nfvo.send(method, `${INSTANCES}/${id}${task}`, body);
      return `${reply.status} ${reply.body.detail}`;
    };
    expect(await refusalOf('POST', '/terminate', terminate({ timeoutSecond: 5 }))).toMatch(
      /^400 .*Did you mean 'additionalParams\/lcmCoordination\/timeoutSeconds'/,
    );
    expect(
      await refusalOf('PATCH', '', { extensions: { lcmCoordination: { action: 1 } } }),
    ).toMatch(/^400 'extensions\/lcmCoordination\/action' must be string/);
    const manager = terminate({ action: 'drain', endpointType: 'MGMT' });
    const { error } = await nfvo.operate(id, 'terminate', manager, 'ROLLED_BACK');
    expect(error?.detail).toContain('the instance has no extensions.vnfEndpoints.mgmt.url');
  },
);

describe('on OpenStack', () => {
  const SCRIPT = 'BaseHOT/default/coordinate_vnf.py';
  /** The calls of Tacker's stock script, by which it is known. */
  const STOCK = `
class CoordScript:
    def run(self):
        coord_req['coordinationActionName'] = 'prv.acme.moved'
        coord_client.create_coordination(endpoint, authentication, coord_req)
script = CoordScript()
script.run()
`;

  async function onCloud(extensions?: object) {
    const cloud = new FakeCloud();
    const server = await cloud.listen();
    peers.push(server);
    const files = { 'coordinate_vnf.py': STOCK, 'own.py': `${STOCK}\ntime.sleep(60)` };
    const vnfdId = await nfvo.onboard(await voiceCore({}, randomUUID(), files));
    const id = await nfvo.create(vnfdId);
    const { vimType, accessInfo } = openStackVim();
    const interfaceInfo = { endpoint: `${server.url}/v3` };
    const vim = { vimType, interfaceInfo, accessInfo: { ...accessInfo, region: 'one' } };
    const request = { ...(await instantiation('access')), vimConnectionInfo: { cloud: vim } };
    await nfvo.operate(id, 'instantiate', { ...request, extensions });
    return { id, vnfdId, cloud };
  }

  test.concurrent("the instance's own action comes before each server that goes", async () => {
    const { id, cloud } = await onCloud({
      vnfEndpoints: { mgmt: { url: fn.url } },
      lcmCoordination: { action: 'drain', endpointType: 'MGMT' },
    });
    const [aspect] = (await nfvo.instance(id)).instantiatedVnfInfo?.scaleStatus ?? [];
    const scale = (type: string) => asksOf(id, 'scale', { type, aspectId: aspect?.aspectId });
    const first = await vnfcIds(id);
    expect(await scale('SCALE_OUT')).toEqual([]);
    const added = (await vnfcIds(id)).filter((each) => !first.includes(each));
    expect(await scale('SCALE_IN')).toEqual([{ action: 'drain', vnfcInstanceIds: added }]);
    const one = first.slice(0, 1);
    const heal = await asksOf(id, 'heal', { vnfcInstanceId: one });
    expect(heal).toEqual([{ action: 'drain', vnfcInstanceIds: one }]);

    fn.behave(id, { result: 'ABORT' });
    const servers = cloud.serversOf(id);
    const aborted = await nfvo.operate(id, 'terminate', GRACEFUL, 'FAILED_TEMP');
    expect(fn.drainsOf(id).at(-1)?.request.inputParams?.vnfcInstanceIds).toEqual(await vnfcIds(id));
    expect(await coordinationsOf(nfvo, aborted.id)).toMatchObject([
      { endpointType: 'MGMT', coordinationResult: 'ABORT' },
    ]);
    expect(cloud.serversOf(id)).toEqual(servers);
  });

  test.concurrent("Tacker's stock script is followed after each move, and back", async () => {
    const { id, vnfdId, cloud } = await onCloud();
    const side = (name: string) => ({ endpoint: fn.url, authentication, inputParams: { name } });
    const change = (script: string) => ({
      vnfdId,
      additionalParams: {
        nfv: { VDU: { 'proxy-0': { computeFlavourId: 'm1.large' } } },
        'lcm-operation-coordinate-new-vnf': `./${script}`,
        'lcm-operation-coordinate-old-vnf': `./${SCRIPT}`,
        vdu_params: [{ vdu_id: 'proxy', new_vnfc_param: side('new'), old_vnfc_param: side('old') }],
      },
    });
    const refused = await nfvo.operate(
      id,
      'change_vnfpkg',
      change('BaseHOT/default/own.py'),
      'ROLLED_BACK',
    );
    expect(refused.error?.detail).toContain(
      "BaseHOT/default/own.py, which is not Tacker's stock script",
    );

    const isMoved: boolean[] = [];
    const onDrain = () => isMoved.push(JSON.stringify(cloud.state.stacks).includes('m1.large'));
    fn.behave(id, { result: 'ABORT', onDrain });
    const stuck = await nfvo.operate(id, 'change_vnfpkg', change(SCRIPT), 'FAILED_TEMP');
    fn.behave(id, { onDrain });
    await nfvo.handle(stuck.id, 'rollback', 'ROLLED_BACK');
    expect(isMoved).toEqual([true, false]);
    expect(fn.drainsOf(id).map(({ request }) => request)).toMatchObject(
      ['new', 'old'].map((name) => ({
        coordinationActionName: 'prv.acme.moved',
        inputParams: { name },
      })),
    );
    await eventually(async () => expect(await coordinationsOf(nfvo, stuck.id)).toHaveLength(2));
    expect(JSON.stringify(await nfvo.operationsOf(id))).not.toContain(PASSWORD);
  });
});
