import { randomUUID } from 'node:crypto';
import type { Alarm } from '@gybe/sol-models';
import { eventually, kubeClient } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { healAlert, scaleAlert } from '../testing/alerts.js';
import { buildPackage, runningCnf, workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { firing, INSTANCES, OPERATIONS, type Nfvo } from '../testing/nfvo.js';
import { breakSandbox, sandboxed } from './fleet.js';
import { shows, useChromium, type Tab } from './tab.js';

// What whoever is on call relies on: that the console says what is so, in their own words.

const USERS = {
  root: { token: randomUUID(), role: 'admin', project: 'admin' },
  day: { token: randomUUID(), role: 'operator', project: 'core' },
  night: { token: randomUUID(), role: 'operator', project: 'core' },
  stranger: { token: randomUUID(), role: 'operator', project: 'edge' },
};
const ALERT_TOKEN = randomUUID();
const FM = { Version: '1.3.0' };

let gybe: Deployment;
let nfvo: Nfvo;
const open = useChromium(() => gybe.nfvo.apiUrl);

beforeAll(async () => {
  gybe = await deploy('serve', {
    GYBE_SANDBOX: true,
    GYBE_AUTH_TOKENS: JSON.stringify(USERS),
    GYBE_ALERT_TOKEN: ALERT_TOKEN,
  });
  nfvo = gybe.nfvo.with({ api: USERS.day.token, alerts: ALERT_TOKEN });
});
afterAll(() => gybe.stop());

async function openAs(user: keyof typeof USERS, ...where: Parameters<typeof open>): Promise<Tab> {
  const tab = await open(...where);
  await tab.signIn(USERS[user].token);
  await tab.page.getByRole('banner').waitFor();
  return tab;
}

function fault(id: string, cause: string, severity = 'MINOR') {
  const labels = { function_type: 'vnffm', perceived_severity: severity, vnf_instance_id: id };
  const { alerts } = firing({ ...labels, alertname: cause });
  return alerts.map((alert) => ({ ...alert, annotations: { probable_cause: cause } }));
}

test('an alarm is acknowledged by a double click, and by a click after a colleague', async () => {
  const { id } = await sandboxed(nfvo, 'noisy');
  await nfvo.must('POST', '/alert', { alerts: [...fault(id, 'Twice'), ...fault(id, 'Both')] });
  const alarms = async () =>
    (await nfvo.must<Alarm[]>('GET', '/vnffm/v1/alarms', undefined, FM)).body;
  const tab = await openAs('day', 'alarms');
  const patches: string[] = [];
  tab.page.on('request', (request) => request.method() === 'PATCH' && patches.push(request.url()));

  // The second click comes once the button has turned.
  await tab.button('Acknowledge', tab.row('Twice')).click();
  await tab.button('Take back', tab.row('Twice')).dispatchEvent('click', { detail: 2 });
  await tab.page.route('**/vnffm/v1/alarms/*', async (route) => {
    await route.fetch();
    await route.continue();
  });
  await tab.button('Acknowledge', tab.row('Both')).dblclick();
  await shows(tab.row('Both'), 'Take back');
  expect(await tab.main.getByRole('alert').count()).toBe(0);
  expect(patches).toHaveLength(2);
  expect(await alarms()).toMatchObject([
    { ackState: 'ACKNOWLEDGED' },
    { ackState: 'ACKNOWLEDGED' },
  ]);
});

test("a list's page is in the address, and a filter or the menu leads to the newest", async () => {
  const { id } = await sandboxed(nfvo, 'stormy');
  const alerts = Array.from({ length: 122 }, (_, at) => fault(id, `Fault ${at}.`)).flat();
  await nfvo.must('POST', '/alert', { alerts });
  const tab = await openAs('day', 'alarms');
  await shows(tab.main, 'Fault 121.');
  await nfvo.must('POST', '/alert', { alerts: fault(id, 'Newest', 'CRITICAL') });
  const turn = async () => {
    await shows(tab.main, 'Critical Newest');
    await tab.button('Older').click();
    await tab.row('Newest').waitFor({ state: 'detached' });
  };

  await turn();
  const second = await tab.main.getByText(/^Fault \d+/).allInnerTexts();
  await tab.page.reload();
  await shows(tab.main, ...second);
  await tab.main.getByRole('link', { name: 'Major' }).click();
  await tab.main.getByRole('link', { name: 'Any severity' }).click();
  await turn();
  await tab.page.getByRole('banner').getByRole('link', { name: 'Alarms' }).click();
  await shows(tab.main, 'Critical Newest');
});

test('an alert whose heal has failed says so, with its Pod, and its operation leads back to it', async () => {
  const { id } = await sandboxed(nfvo, 'incurable');
  const [vnfc] = (await nfvo.instance(id)).instantiatedVnfInfo?.vnfcInfo ?? [];
  const pod = ` ${vnfc?.vnfcResourceInfoId ?? ''} `;
  await breakSandbox(nfvo, id);
  const { alertname, path, body } = healAlert(id, vnfc?.id ?? '');
  await nfvo.must('POST', path, body);

  const tab = await openAs('root', 'alerts');
  await shows(tab.row(alertname), pod, 'core', 'Firing', 'Heal: failed', 'Injected permanent');
  expect(await tab.row(alertname).locator('.good').count()).toBe(0);
  await tab.go('alarms');
  await shows(tab.row('An automatic heal failed'), pod, 'See the operation');
  await tab.go('operations');
  await shows(tab.row(alertname), `Replace${pod}incurable core`);
  await tab.row(alertname).getByRole('link', { name: 'Replace' }).click();
  await shows(tab.main, 'Replace incurable', `Started by ${alertname}`);
  await tab.card('Details').getByRole('link', { name: alertname }).click();
  await shows(tab.card('One alert'), alertname);

  const { alerts } = body as { alerts: object[] };
  await nfvo.must('POST', path, { alerts: alerts.map((one) => ({ ...one, status: 'resolved' })) });
  await shows(tab.card('One alert'), 'Resolved', 'Heal: failed');

  await nfvo.operate(id, 'terminate', { terminationType: 'FORCEFUL' });
  await tab.go('alarms?state=cleared');
  await shows(tab.row('An automatic heal failed'), pod);
  await tab.go('operations');
  await shows(tab.row(alertname), `Replace${pod}incurable core`);
});

test("a time in a reason is on the reader's clock", async () => {
  const { id } = await sandboxed(nfvo, 'cooling');
  const [first, second] = [scaleAlert(id, 'web'), scaleAlert(id, 'web')];
  const tab = await openAs('day', 'alerts', { timezoneId: 'Asia/Kathmandu', locale: 'en-GB' });
  await nfvo.must('POST', first.path, first.body);
  await shows(tab.row(first.alertname), 'Scale: completed');
  await nfvo.must('POST', second.path, second.body);
  await shows(tab.row(second.alertname), 'cooldown');
  const alerts = await nfvo.get(`/gybe/v1/alerts?filter=(eq,vnfInstanceId,${id})`);
  const end = new Date(/to end at ([^"]+Z)/.exec(JSON.stringify(alerts))?.[1] ?? '');
  const local = end.toLocaleTimeString('en-GB', { timeZone: 'Asia/Kathmandu' });
  await shows(tab.row(second.alertname), local);
});

test('after a cancelled update the real Pods are found, and a retry shows no old error', async () => {
  const { id, namespace } = await runningCnf(nfvo, [workload('Deployment', 'web')]);
  await nfvo.operate(id, 'modify', { vnfInstanceName: 'halfway' });
  const broken = await buildPackage([workload('Deployment', 'web', 'test.invalid/broken:2')]);
  const update = await nfvo.begin(id, 'change_vnfpkg', { vnfdId: await nfvo.onboard(broken) });
  const kube = kubeClient();
  const pod = await eventually(async () => {
    const pods = await kube.list<{ metadata: { name: string } }>(
      `/api/v1/namespaces/${namespace}/pods`,
    );
    return pods.find((one) => JSON.stringify(one).includes('broken'))?.metadata.name ?? false;
  }).finally(() => kube.close());
  await nfvo.must('POST', `${OPERATIONS}/${update}/cancel`, { cancelMode: 'FORCEFUL' });
  const { error } = await nfvo.settled(update, 'FAILED_TEMP');
  expect(JSON.stringify(await nfvo.instance(id))).not.toContain(pod);

  const tab = await openAs('day', 'fleet');
  const search = tab.main.getByRole('searchbox');
  for (const text of [pod.slice(6).toUpperCase(), `${namespace}/${pod}`, `${namespace}/`]) {
    await search.fill(`elsewhere/${pod}`);
    await shows(tab.card('Instances'), 'No instance matches');
    await search.fill(text);
    await shows(tab.card('Instances'), 'halfway');
  }

  await tab.go(`operations/${update}`);
  await shows(tab.main, error?.detail ?? 'an error');
  await tab.button('Retry').click();
  await tab.page.keyboard.press('Enter');
  await shows(tab.main, 'Retried by', 'Running');
  expect(await tab.main.innerText()).not.toContain(error?.detail);
  await tab.go('operations?state=busy');
  await shows(tab.row('halfway'), 'Running');
  expect(await tab.row('halfway').innerText()).not.toContain(error?.detail);
  // SOL003 asks for it there.
  expect(await nfvo.operation(update)).toMatchObject({ operationState: 'PROCESSING', error });
});

test("a colleague's pause stands, and names them", async () => {
  const { id } = await sandboxed(nfvo, 'contested');
  const automation = `/gybe/v1/vnf_instances/${id}/automation`;
  const tab = await openAs('night', `fleet/${id}`);
  await tab.button('Pause automation').click();
  await tab.dialog.getByLabel('Reason').fill('Mine');
  await nfvo.must('POST', `${automation}/pause`, { reason: 'Moving racks' });
  await shows(tab.dialog, 'It is paused already', /By day, .*: Moving racks/);
  expect(await tab.button('Pause', tab.dialog).isDisabled()).toBe(true);
  await tab.confirm('Back');

  await nfvo.must('POST', `${automation}/pause`, { reason: 'Moving two racks' });
  await nfvo
    .with({ api: USERS.night.token })
    .must('POST', `${automation}/pause`, { reason: 'Mine' });
  expect(await nfvo.get(automation)).toMatchObject({ pausedBy: 'day', reason: 'Moving two racks' });
  await shows(tab.main, /By day, .*: Moving two racks/);
});

test('Enter confirms a dialog, but not a level that cannot be, nor one that changes nothing', async () => {
  const { id } = await sandboxed(nfvo, 'keyed');
  const tab = await openAs('day', `fleet/${id}`);
  const level = tab.dialog.getByLabel('Level of web');
  await tab.button('Scale').click();
  for (const [typed, answer] of [
    ['-1', 'must be a whole number from 0'],
    ['0', 'Nothing would change'],
    ['1.5', 'must be a whole number from 0'],
  ] as const) {
    await level.fill(typed);
    await shows(tab.dialog, answer);
    await level.press('Enter');
    expect(await tab.button('Scale', tab.dialog).isDisabled()).toBe(true);
  }
  await level.fill('1');
  await shows(tab.dialog, 'Nothing has been done yet');
  await level.press('Enter');
  await shows(tab.main, 'Who asked', 'Completed');
  expect(await nfvo.operationsOf(id)).toHaveLength(2);
});

test('a deleted instance keeps its name, for its own project', async () => {
  const { id, operationId } = await sandboxed(nfvo, 'bygone');
  await nfvo.operate(id, 'terminate', { terminationType: 'FORCEFUL' });
  await nfvo.must('DELETE', `${INSTANCES}/${id}`);
  const tab = await openAs('day', 'operations');
  await shows(tab.row('Terminate').filter({ hasText: 'bygone' }), 'bygone (deleted)');
  expect(await tab.main.getByRole('columnheader').allInnerTexts()).not.toContain('Project');
  await tab.go(`operations/${operationId}`);
  await shows(tab.main, 'Deploy bygone', 'bygone (deleted)');
  const stranger = nfvo.with({ api: USERS.stranger.token });
  expect(await stranger.get(`/gybe/v1/overview/names?id=${id}`)).toEqual({ items: [] });
});

test('while whoami fails the page says so, and asks again long before its usual 30 s', async () => {
  const tab = await openAs('day', 'packages');
  await tab.page.clock.install();
  await tab.page.clock.pauseAt(Date.now() + 60_000);
  await tab.page.route('**/whoami', (route) => route.fulfill({ status: 503 }));
  await tab.page.reload();
  const waitFor = (text: string) =>
    eventually(async () => {
      await tab.page.clock.runFor(100);
      return (await tab.main.innerText()).includes(text);
    });
  await waitFor('until Gybe tells who you are');
  const began = await tab.page.evaluate<number>('Date.now()');
  await tab.page.unrouteAll();
  await waitFor('Upload');
  expect((await tab.page.evaluate<number>('Date.now()')) - began).toBeLessThan(20_000);
});

test('nothing of one person is left for the next, whether they sign out or their token expires', async () => {
  const tab = await openAs('day', 'fleet?search=private');
  const left = () => tab.page.evaluate<string>('JSON.stringify([location.hash, sessionStorage])');
  await tab.page.getByRole('button', { name: 'Sign out' }).click();
  expect(await left()).toBe('["#/",{}]');
  await tab.signIn(USERS.night.token);
  expect(await tab.main.getByRole('searchbox').inputValue()).toBe('');

  await tab.go('fleet?search=private');
  await tab.page.route('**/overview', (route) => route.fulfill({ status: 401 }));
  await shows(tab.main, 'no longer accepted');
  expect(await left()).toBe('["#/fleet",{}]');
});

test('on a phone the navigation folds away', async () => {
  const tab = await openAs('day', 'operations', { viewport: { width: 390, height: 800 } });
  const banner = tab.page.getByRole('banner');
  const alerts = banner.getByRole('link', { name: 'Alerts' });
  await shows(tab.main, 'Completed');
  expect(await alerts.isVisible()).toBe(false);
  await tab.button('Menu', banner).click();
  expect(await tab.violations()).toEqual([]);
  await alerts.click();
  await shows(tab.main, 'What Alertmanager has sent');
  expect(await alerts.isVisible()).toBe(false);
});
