import { eventually, kubeClient } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { scaleAlert } from '../testing/alerts.js';
import { buildPackage, newCnf, readyPods, runningCnf, workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { PACKAGES } from '../testing/nfvo.js';
import { sandboxed } from './fleet.js';
import { shows, useChromium } from './tab.js';

const WEB = workload('Deployment', 'web');

let gybe: Deployment;
const kube = kubeClient();
const open = useChromium(() => gybe.nfvo.apiUrl);

beforeAll(async () => {
  gybe = await deploy('serve', { GYBE_SANDBOX: true });
});
afterAll(async () => {
  kube.close();
  await gybe.stop();
});

const podsOf = async (namespace: string) => Object.keys(await readyPods(namespace));
const historyOf = async (id: string) =>
  (await gybe.nfvo.operationsOf(id)).map(({ operation }) => operation);

test('a scale is previewed, can be backed out of, and then shows its steps', async () => {
  const { id, namespace } = await runningCnf(gybe.nfvo, [WEB]);
  const tab = await open(`fleet/${id}`);
  const level = tab.dialog.getByLabel('Level of web');
  await tab.button('Scale').click();
  await level.fill('21');
  await shows(tab.dialog, 'must be a whole number from 0 to');
  expect(await tab.button('Scale', tab.dialog).isDisabled()).toBe(true);
  await level.fill('2');
  await shows(tab.dialog, `${namespace}/web`, 'from 1 to 3 replicas');
  expect(await tab.violations()).toEqual([]);
  await tab.confirm('Back');
  expect(await historyOf(id)).toEqual(['INSTANTIATE']);

  await tab.button('Scale').click();
  await level.fill('2');
  await tab.confirm('Scale');
  await shows(tab.main, 'Completed', /Scale Deployment .* to 3/, '3 of 3 done');
  expect(await podsOf(namespace)).toHaveLength(3);
});

test('a request whose answer is lost can be sent again, and takes effect once', async () => {
  const { id } = await runningCnf(gybe.nfvo, [WEB]);
  const tab = await open(`fleet/${id}`);
  await tab.page.route(
    '**/heal',
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
  await tab.button('Replace').click();
  await tab.button('Replace', tab.dialog).click();
  await shows(tab.dialog, 'Sending it again is safe');
  const [, heal] = await gybe.nfvo.operationsOf(id);
  await gybe.nfvo.settled(heal?.id ?? '');
  await shows(tab.dialog, 'This would be refused');
  await tab.confirm('Replace');
  await shows(tab.card('Details'), heal?.id ?? '');
  expect(await historyOf(id)).toEqual(['INSTANTIATE', 'HEAL']);
});

test('a heal names the Pod that it replaces, and spares the other', async () => {
  const { id, namespace } = await runningCnf(gybe.nfvo, [WEB], 2);
  const [doomed = '', spared] = await podsOf(namespace);
  const tab = await open(`fleet/${id}`);
  await tab.button('Replace', tab.row(doomed)).click();
  await shows(tab.dialog, `Replace ${doomed} `, `${namespace}/${doomed}`);
  await tab.confirm('Replace');
  await shows(tab.main, 'Who asked', 'Completed');
  expect(await podsOf(namespace)).toContain(spared);
  expect(await podsOf(namespace)).not.toContain(doomed);
  await tab.go('operations');
  await shows(tab.main, `Replace ${doomed} `);
});

test('drift shows as it happens, and a heal ends it', async () => {
  const { id, namespace } = await runningCnf(gybe.nfvo, [WEB]);
  const tab = await open(`fleet/${id}`);
  await shows(tab.card('Objects'), '1 of 1 ready');
  await kube.delete(`/apis/apps/v1/namespaces/${namespace}/deployments/web`);
  await shows(tab.main, 'The VIM has drifted', 'Active alarms', 'Degraded (Deleted)');
  await tab.button('Heal').click();
  await shows(tab.dialog, `Create Deployment ${namespace}/web`);
  await tab.confirm('Heal');
  await shows(tab.main, 'Who asked', 'Completed');
  await tab.page.goBack();
  await shows(tab.main, 'Healthy', '1 of 1 ready');
});

test('a package is uploaded, and an instance updated to it', async () => {
  const { id, namespace } = await runningCnf(gybe.nfvo, [WEB]);
  const tab = await open('packages');
  const upload = async (buffer: Buffer) => {
    const file = { name: 'web.zip', mimeType: 'application/zip', buffer };
    await tab.dialog.getByLabel('Zip file').setInputFiles(file);
    await tab.button('Upload', tab.dialog).click();
  };
  const before = await gybe.nfvo.get(PACKAGES);
  await tab.button('Upload').click();
  await upload(Buffer.from('No zip'));
  await shows(tab.dialog.getByRole('alert'), /zip/i);
  expect(await gybe.nfvo.get(PACKAGES)).toEqual(before);

  const vnfdId = crypto.randomUUID();
  await upload(
    await buildPackage([workload('Deployment', 'web', 'test.invalid/app:2')], 1, vnfdId),
  );
  await shows(tab.dialog, 'is ready to use');
  await tab.confirm('Close');
  await shows(tab.row(vnfdId), 'Enabled');

  await tab.go(`fleet/${id}`);
  await tab.button('Update').click();
  await tab.dialog.getByRole('combobox').selectOption(vnfdId);
  await shows(tab.dialog, `Update Deployment ${namespace}/web`, '1 restart');
  await tab.confirm('Update');
  await shows(tab.main, 'Who asked', 'Completed');
  expect(await kube.get(`/apis/apps/v1/namespaces/${namespace}/deployments/web`)).toMatchObject({
    spec: { template: { spec: { containers: [{ image: 'test.invalid/app:2' }] } } },
  });
});

test('a stuck operation is cancelled, retried, cancelled again and rolled back', async () => {
  const broken = await buildPackage([workload('Deployment', 'web', 'test.invalid/broken:1')]);
  const { id, namespace, instantiation } = await newCnf(gybe.nfvo, await gybe.nfvo.onboard(broken));
  const step = `Create Deployment ${namespace}/web`;
  const tab = await open(`operations/${await gybe.nfvo.begin(id, 'instantiate', instantiation)}`);
  const cancel = async () => {
    await shows(tab.card('Steps'), `${step} Waiting`);
    await tab.button('Cancel').click();
    await shows(tab.dialog, `Stops 1 step ${step}`, 'Does not start 1 step Record the result');
    await tab.confirm('Cancel operation');
    await shows(tab.main, 'Needs a decision');
  };

  await cancel();
  await tab.button('Retry').click();
  await shows(tab.dialog, `Runs 2 steps ${step}`);
  await tab.confirm('Retry');
  await cancel();
  await tab.button('Roll back').click();
  await shows(tab.dialog, `Undoes 1 step ${step}`);
  await tab.confirm('Roll back');
  await shows(tab.main, 'ROLLED_BACK', 'Rollback');
  await shows(tab.card('Who asked'), /Started.*Cancelled.*Retried.*Cancelled.*Rolled back/);
  expect(await kube.list(`/apis/apps/v1/namespaces/${namespace}/deployments`)).toEqual([]);
});

test('marking an operation failed warns of what it leaves, and frees the instance', async () => {
  const faults = [{ class: 'permanent' }];
  const { id, operationId } = await sandboxed(gybe.nfvo, 'lost', { faults }, 'FAILED_TEMP');
  const tab = await open(`fleet/${id}`);
  await tab.main.getByRole('link', { name: 'Decide what follows' }).click();
  await tab.button('Mark failed').click();
  await shows(tab.dialog, 'cleans up nothing', /Leaves in the VIM the work of [1-9]/);
  await tab.confirm('Mark failed');
  await gybe.nfvo.settled(operationId, 'FAILED');
  await tab.page.goBack();
  await shows(tab.main, 'Not deployed');
});

test('all automation is paused on one page, and resumed on another', async () => {
  const tab = await open('fleet');
  await tab.button('Pause all automation').click();
  await shows(tab.dialog, 'no longer scale or heal the whole fleet');
  await tab.confirm('Pause');
  await tab.go('alerts');
  await shows(tab.main, 'Automation is paused for all instances');
  await tab.button('Resume all automation').click();
  await tab.confirm('Resume');
  expect(await gybe.nfvo.get('/gybe/v1/automation')).toMatchObject({ isPaused: false });
});

test('a pause holds an alert, which the preview of resuming names', async () => {
  const { id, namespace } = await runningCnf(gybe.nfvo, [WEB]);
  const tab = await open(`fleet/${id}`);
  await tab.button('Pause automation').click();
  await shows(tab.dialog, 'Alerts will no longer scale or heal', 'No alert is waiting');
  await tab.dialog.getByLabel('Reason').fill('Moving racks');
  await tab.confirm('Pause');
  await shows(tab.main, 'Automation is paused', 'Moving racks');

  const { alertname, path, body } = scaleAlert(id, 'web');
  await gybe.nfvo.must('POST', path, body);
  await shows(tab.row(alertname), 'Waiting', 'paused');
  await tab.button('Resume automation').click();
  await shows(tab.dialog, 'Waiting now: 1 alert', alertname);
  await tab.confirm('Resume');
  await shows(tab.card('Alerts'), alertname, 'Scale: completed');
  await shows(tab.row('web out by 1'), alertname);
  await eventually(async () => expect(await podsOf(namespace)).toHaveLength(2));
});

test('replacing everything names each Pod, and leaves none of them', async () => {
  const { id, namespace } = await runningCnf(gybe.nfvo, [WEB], 2);
  const before = await podsOf(namespace);
  const tab = await open(`fleet/${id}`);
  await tab.button('Heal').click();
  await shows(tab.dialog, 'Nothing would change');
  await tab.dialog.getByLabel('Restore what is missing').press('ArrowDown');
  await shows(tab.dialog, '2 restarts', ...before);
  await tab.confirm('Heal');
  await shows(tab.main, 'Who asked', 'Completed');
  const after = await podsOf(namespace);
  expect(after.map((pod) => before.includes(pod))).toEqual([false, false]);
});

test('an update of images and configuration says what it leaves out, and does', async () => {
  const { id, namespace } = await runningCnf(gybe.nfvo, [WEB]);
  const newer = workload('Deployment', 'web', 'test.invalid/app:2');
  const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'extra' } };
  const vnfdId = await gybe.nfvo.onboard(await buildPackage([newer, account]));
  const tab = await open(`fleet/${id}`);
  await tab.button('Update').click();
  await tab.dialog.getByRole('combobox').selectOption(vnfdId);
  await shows(tab.dialog, '2 changes, 1 restart');
  await tab.dialog.getByLabel('Images and configuration only').check();
  await shows(tab.dialog, '1 change, 1 restart', 'extra');
  await tab.confirm('Update');
  await shows(tab.main, 'Who asked', 'Completed');
  await shows(tab.main.getByRole('heading', { level: 1 }), /^Update /);
  expect(await historyOf(id)).toEqual(['INSTANTIATE', 'MODIFY_INFO']);
  expect(await kube.get(`/apis/apps/v1/namespaces/${namespace}/deployments/web`)).toMatchObject({
    spec: { template: { spec: { containers: [{ image: 'test.invalid/app:2' }] } } },
  });
  const accounts = await kube.list(`/api/v1/namespaces/${namespace}/serviceaccounts`);
  expect(JSON.stringify(accounts)).not.toContain('"extra"');
});
