import { startPeer, type HttpPeer } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { deploy, type Deployment } from '../testing/deployment.js';
import { firing } from '../testing/nfvo.js';
import { sandboxed } from './fleet.js';
import { shows, useChromium } from './tab.js';

let gybe: Deployment;
let subscriber: HttpPeer;
let prometheus: HttpPeer;
const open = useChromium(() => gybe.nfvo.apiUrl);

beforeAll(async () => {
  subscriber = await startPeer(() => ({ status: 204 }));
  prometheus = await startPeer(() => ({ status: 502 }));
  gybe = await deploy('serve', { GYBE_SANDBOX: true, GYBE_PROMETHEUS_URL: prometheus.url });
});
afterAll(() => Promise.all([gybe.stop(), subscriber.stop(), prometheus.stop()]));

test.each([
  ['fleet', 'vnflcm/v2/vnf_instances'],
  ['fleet', 'gybe/v1/overview/instances'],
  ['operations', 'gybe/v1/operations'],
])('a page of %s says that it is old while only %s fails', async (section, resource) => {
  const { id, operationId } = await sandboxed(gybe.nfvo, 'quiet');
  const tab = await open(`${section}/${section === 'fleet' ? id : operationId}`);
  await shows(tab.main, 'quiet', 'Details');
  await tab.page.route(`**/${resource}/*`, (route) => route.fulfill({ status: 503 }));
  await shows(tab.main, 'This may be out of date', 'Details');
  await tab.page.unrouteAll();
  await tab.main.getByText('This may be out of date').waitFor({ state: 'detached' });
});

test('in an outage, an open dialog cannot be confirmed, nor an alarm acknowledged', async () => {
  const { id } = await sandboxed(gybe.nfvo, 'cut off');
  const labels = { function_type: 'vnffm', perceived_severity: 'MAJOR', vnf_instance_id: id };
  await gybe.nfvo.must('POST', '/alert', firing(labels));
  const tab = await open(`fleet/${id}`);
  await shows(tab.main, 'Acknowledge');
  await tab.button('Heal').click();
  await tab.dialog.getByLabel('Replace everything').check();
  await shows(tab.dialog, 'Nothing has been done yet');

  await tab.page.context().setOffline(true);
  await shows(tab.main, 'Not live');
  const buttons = [tab.button('Heal', tab.dialog), tab.button('Acknowledge')];
  expect(await Promise.all(buttons.map((one) => one.isDisabled()))).toEqual([true, true]);
  await shows(tab.dialog, 'Gybe has not answered');
  await tab.page.context().setOffline(false);
  await tab.confirm('Heal');
  await shows(tab.main, 'Who asked', 'Completed');
});

test('a half-made change shows on its instance, with the way back', async () => {
  const { id } = await sandboxed(gybe.nfvo, 'torn');
  await gybe.sql(
    `INSERT INTO revisions (instanceId, number, project, vnfdId, status, createdAt, document)
     SELECT instanceId, 2, project, vnfdId, 'half-made', createdAt, document
     FROM revisions WHERE instanceId = '${id}' RETURNING number`,
  );
  const tab = await open(`fleet/${id}`);
  await shows(tab.main, 'Half-made change', 'revision 2 is half made', 'Roll it back');
  await tab.main.getByRole('link', { name: 'Roll it back' }).click();
  await shows(tab.row('Revision 1'), 'Deployed', 'Roll back');
});

test("a job's page says why its queries bring nothing", async () => {
  const { id } = await sandboxed(gybe.nfvo, 'unmeasured');
  const performanceMetric = [`VCpuUsageMeanVnf.${id}`];
  const request = {
    objectType: 'Vnf',
    objectInstanceIds: [id],
    callbackUri: subscriber.url,
    criteria: { performanceMetric, collectionPeriod: 1, reportingPeriod: 1 },
  };
  const { body: job } = await gybe.nfvo.send<{ id: string }>('POST', '/vnfpm/v2/pm_jobs', request, {
    Version: '2.1.0',
  });
  const tab = await open(`measurements/${job.id}`);
  await shows(tab.main, 'Prometheus gives no usable answer', 'Nothing was reported');
});

test('on hold, a banner says so, and no operation is offered', async () => {
  const { id } = await sandboxed(gybe.nfvo, 'restored');
  await gybe.stop();
  await gybe.apiServer.start({ GYBE_HOLD: 'restore' }).ready();
  const tab = await open(`fleet/${id}`);
  await shows(tab.main, 'on hold after a restore', 'Pause automation');
  const buttons = ['Scale', 'Heal', 'Update'].map((name) => tab.button(name));
  expect(await Promise.all(buttons.map((one) => one.isDisabled()))).toEqual([true, true, true]);

  await gybe.nfvo.must('POST', '/gybe/v1/hold/release', {});
  await tab.button('Heal').click();
  expect(await tab.main.innerText()).not.toContain('on hold');
});
