import { startControlPlane, startNode, type Pod } from '@gybe/local-cluster';
import { eventually, helmProgram, kubeClient } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { buildPackage, CHART, newCnf, readyPods, runningCnf, workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { imageIn } from '../testing/rollouts.js';
import { behaving, expectUsable } from './rig.js';
import { shows, useChromium } from './tab.js';

const web = (image?: string) => workload('Deployment', 'web', image);
const SETTINGS = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'settings' },
  data: { mtu: '1400' },
};

let gybe: Deployment;
const kube = kubeClient();
const open = useChromium(() => gybe.nfvo.apiUrl);

beforeAll(async () => {
  gybe = await deploy('serve', { GYBE_HELM_PROGRAM: await helmProgram(3) });
});
afterAll(async () => {
  kube.close();
  await gybe.stop();
});

const podsPath = (namespace: string) => `/api/v1/namespaces/${namespace}/pods`;

test('the tree goes down to Pods, with their health, restarts, node and events', async () => {
  const crashing = behaving(web(), { 'standin/crash-after': '5' });
  const env = [{ name: 'PASSWORD', value: 'hunter2-hunter2' }];
  Object.assign((crashing.spec as { template: Pick<Pod, 'spec'> }).template.spec, {
    containers: [{ name: 'app', image: 'test.invalid/app:1', env }],
  });
  const { id, namespace } = await runningCnf(gybe.nfvo, [
    SETTINGS,
    workload('StatefulSet', 'sessions'),
    crashing,
  ]);
  const pod = (await kube.list<Pod>(podsPath(namespace))).find(({ metadata }) =>
    metadata.name.startsWith('web-'),
  );
  const { name = '', uid } = pod?.metadata ?? {};
  await kube.post(`/api/v1/namespaces/${namespace}/events`, {
    metadata: { name: 'probe' },
    involvedObject: { kind: 'Pod', namespace, name, uid },
    ...{ type: 'Warning', reason: 'Unhealthy', count: 7 },
    message: 'Liveness probe failed: no login with hunter2-hunter2',
  });

  const tab = await open(`fleet/${id}`);
  const objects = tab.card('Objects');
  await shows(
    objects,
    /Deployment web Degraded 0 of 1 ready ReplicaSet web-\w+ Degraded Pod web-.* StatefulSet sessions Healthy 1 of 1 ready Pod sessions-0 .* ConfigMap settings/,
  );
  const row = objects.getByRole('row').filter({ hasText: name });
  await shows(row, 'Degraded (CrashLoopBackOff)', pod?.spec.nodeName ?? '?');
  await shows(row.locator('[data-heading=Restarts]'), /^[1-9]/);
  await shows(
    tab.card('Recent events'),
    `Unhealthy Liveness probe failed`,
    `Pod ${name}`,
    '7 times',
  );
  expect(await tab.main.innerText()).not.toContain('hunter2');
  await expectUsable(tab);
});

test('a Pod shows as Terminating, and its node as cordoned', async () => {
  // To cordon the shared node would hold up every other test.
  const cluster = await startControlPlane();
  const node = await startNode(cluster, { name: 'rack-7' });
  const own = kubeClient(cluster);
  try {
    const slow = behaving(web(), { 'standin/stop-after': '600' });
    const vnfdId = await gybe.nfvo.onboard(await buildPackage([slow]));
    const { id, namespace, instantiation } = await newCnf(gybe.nfvo, vnfdId, cluster);
    await gybe.nfvo.operate(id, 'instantiate', instantiation);
    const [pod = ''] = Object.keys(await readyPods(namespace, cluster));
    const tab = await open(`fleet/${id}`);
    const row = tab.card('Objects').getByRole('row').filter({ hasText: pod });
    await shows(row, 'Healthy', 'rack-7');

    await own.patch('/api/v1/nodes/rack-7', { spec: { unschedulable: true } });
    await own.delete(`${podsPath(namespace)}/${pod}?gracePeriodSeconds=600`);
    await shows(row, 'Terminating', 'rack-7 Cordoned');
    await shows(tab.card('Objects'), 'Degraded (Unschedulable)');
    expect(await tab.card('Objects').locator('.good').count()).toBe(0);
  } finally {
    own.close();
    await node.stop();
    await cluster.stop();
  }
}, 180_000);

test.each(['manifests', 'a chart'])(
  'after an update of %s is cancelled halfway, it shows the real Pods',
  async (format) => {
    const { nfvo } = gybe;
    const set = (image?: string) => workload('StatefulSet', 'db', image);
    const first = await nfvo.onboard(await buildPackage([web(), set()]));
    const { id, namespace, instantiation } = await newCnf(nfvo, first);
    const chart = { additionalParams: { helm_chart_path: CHART, namespace } };
    await nfvo.operate(id, 'instantiate', { ...instantiation, ...(format === 'a chart' && chart) });
    const old = Object.keys(await readyPods(namespace)).find((name) => name.startsWith('web-'));
    const next = [web('test.invalid/app:2'), set('test.invalid/broken:2')];
    const vnfdId = await nfvo.onboard(await buildPackage(next));
    const update = await nfvo.begin(id, 'change_vnfpkg', { vnfdId });
    const real = await eventually(async () => {
      const pods = await kube.list<Pod>(podsPath(namespace));
      const names = pods.map(({ metadata }) => metadata.name);
      return JSON.stringify(pods).includes('ImagePull') && !names.includes(old ?? '') && names;
    }, nfvo.patience);
    await nfvo.handle(update, 'cancel', 'FAILED_TEMP', { cancelMode: 'FORCEFUL' });

    const tab = await open(`fleet/${id}`);
    await shows(tab.card('Objects'), /Pod db-0 test.invalid\/broken:2 Degraded/);
    const shown = tab.card('Objects').locator('.kind:text-is("Pod") + code');
    expect((await shown.allInnerTexts()).toSorted()).toEqual(real.toSorted());
  },
  120_000,
);

test('an instantiation that is stuck shows the Pod that holds it up', async () => {
  const vnfdId = await gybe.nfvo.onboard(await buildPackage([web('test.invalid/broken:1')]));
  const { id, instantiation } = await newCnf(gybe.nfvo, vnfdId);
  await gybe.nfvo.begin(id, 'instantiate', instantiation);
  const tab = await open(`fleet/${id}`);
  await shows(tab.card('Objects'), /Pod web-\S+ test.invalid\/broken:1 Degraded \(\w*Image/);
});

test('drift is a diff: Restore makes what is missing, and Sync undoes an edit', async () => {
  const { id, namespace } = await runningCnf(gybe.nfvo, [SETTINGS, web()]);
  const settings = `/api/v1/namespaces/${namespace}/configmaps/settings`;
  const containers = [{ name: 'app', image: 'test.invalid/app:hotfix' }];
  await kube.patch(`/apis/apps/v1/namespaces/${namespace}/deployments/web`, {
    spec: { template: { spec: { containers } } },
  });
  await kube.delete(settings);
  const tab = await open(`fleet/${id}`);
  const drift = tab.card('Drift');
  await shows(
    drift,
    /- +- image: test.invalid\/app:hotfix \+ +- image: test.invalid\/app:1/,
    'is added',
  );
  await shows(tab.card('Objects'), 'ConfigMap settings Missing');
  await expectUsable(tab);

  await tab.button('Restore').click();
  await shows(tab.dialog, `Create ConfigMap ${namespace}/settings`);
  await tab.confirm('Restore');
  await shows(tab.main, 'Who asked', 'Completed');
  expect(await kube.get(settings)).toMatchObject({ data: { mtu: '1400' } });
  expect(await imageIn(namespace)).toBe('test.invalid/app:hotfix');

  await tab.page.goBack();
  await tab.button('Sync').click();
  await tab.confirm('Sync');
  await shows(tab.main, 'Who asked', 'Completed');
  expect(await imageIn(namespace)).toBe('test.invalid/app:1');
  await tab.page.goBack();
  await shows(tab.card('Objects'), 'Healthy');
  await drift.waitFor({ state: 'detached' });
}, 120_000);

test('any two revisions are compared, and one is rolled back to', async () => {
  const { nfvo } = gybe;
  const { id, namespace } = await runningCnf(nfvo, [web()]);
  for (const version of [2, 3]) {
    const vnfdId = await nfvo.onboard(await buildPackage([web(`test.invalid/app:${version}`)]));
    await nfvo.operate(id, 'change_vnfpkg', { vnfdId, reason: `Try ${version}` });
  }
  const tab = await open(`fleet/${id}`);
  await tab.main.getByRole('link', { name: 'History' }).click();
  await shows(tab.row('Revision 3'), 'Deployed', 'app:3', 'Try 3');
  const compare = tab.card('Compare');
  await shows(compare, /- +- image: \S+app:2 \+ +- image: \S+app:3/);
  await compare.getByLabel('From').selectOption('3');
  await compare.getByLabel(/^To/).selectOption('1');
  await shows(compare, /- +- image: \S+app:3 \+ +- image: \S+app:1/);
  await expectUsable(tab);

  await tab.button('Roll back', tab.row('Revision 1')).click();
  await tab.dialog.getByLabel('Reason').fill('It drops calls');
  await shows(tab.dialog, '1 restart', 'The diff');
  await expectUsable(tab);
  await tab.confirm('Roll back');
  await shows(tab.main, 'Who asked', 'Completed');
  expect(await imageIn(namespace)).toBe('test.invalid/app:1');
  await tab.page.goBack();
  await shows(tab.row('Revision 4'), 'Deployed', 'Rollback to 1', 'It drops calls');
}, 120_000);

test("a revision's values are shown, with its secrets masked", async () => {
  const { nfvo } = gybe;
  const vnfdId = await nfvo.onboard(await buildPackage([web()]));
  const { id, namespace, instantiation } = await newCnf(nfvo, vnfdId);
  const helm_parameters = { 'radio.band': 'n78', 'db.password': 'hunter2-hunter2' };
  const additionalParams = { helm_chart_path: CHART, namespace, helm_parameters };
  await nfvo.operate(id, 'instantiate', { ...instantiation, additionalParams });
  await nfvo.operate(id, 'change_vnfpkg', {
    vnfdId,
    additionalParams: { helm_parameters: { 'radio.band': 'n41' } },
  });
  const tab = await open(`fleet/${id}?tab=values`);
  await shows(tab.card('Values'), 'radio.band n41', 'db.password ***');
  await tab.card('Values').getByLabel('Revision').selectOption('1');
  await shows(tab.card('Values'), 'radio.band n78');
  expect(await tab.page.content()).not.toContain('hunter2');
  await expectUsable(tab);
});

test('a page that cannot be drawn says so, and the others can still be reached', async () => {
  const id = await gybe.nfvo.create(await gybe.nfvo.onboard(await buildPackage([web()])));
  const tab = await open('fleet');
  await tab.page.route('**/objects', (route) => route.fulfill({ json: {} }));
  await tab.go(`fleet/${id}`);
  await shows(tab.main, 'This page cannot be shown');
  expect(tab.mishaps.splice(0).join()).toMatch(/TypeError/);
  await tab.page.getByRole('link', { name: 'Packages' }).click();
  await shows(tab.main, 'Catalogue');
});
