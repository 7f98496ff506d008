import { randomUUID } from 'node:crypto';
import type { Alarm } from '@gybe/sol-models';
import { eventually, startPeer, type HttpPeer } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { readyPods, runningCnf, workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { firing, type Nfvo } from '../testing/nfvo.js';
import { fillFleet, sandboxed } from './fleet.js';
import { shows, useChromium, type Tab } from './tab.js';

const USERS = {
  root: { token: randomUUID(), role: 'admin', project: 'admin' },
  operator: { token: randomUUID(), role: 'operator', project: 'core' },
  reader: { token: randomUUID(), role: 'reader', project: 'core' },
};
const ALERT_TOKEN = randomUUID();
const MARKUP = '<img src=x><b>&amp;</b>';
const FM = { Version: '1.3.0' };

let gybe: Deployment;
let nfvo: Nfvo;
let subscriber: HttpPeer;
/** Of project core, but for `cnf`, which is the admin's. */
const ids = { healthy: '', failed: '', failure: '', job: '', alarm: '', cnf: '', pod: '' };

const open = useChromium(() => gybe.nfvo.apiUrl);

async function openAs(user: keyof typeof USERS, ...where: Parameters<typeof open>): Promise<Tab> {
  const tab = await open(...where);
  await tab.signIn(USERS[user].token);
  // A phone folds it away.
  await tab.page.getByText(`${USERS[user].role} in`).waitFor({ state: 'attached' });
  return tab;
}

async function raiseAlarm(): Promise<string> {
  const labels = { function_type: 'vnffm', perceived_severity: 'MAJOR', alertname: MARKUP };
  await nfvo.must('POST', '/alert', firing({ ...labels, vnf_instance_id: ids.healthy }));
  return eventually(async () => {
    const { body } = await nfvo.send<Alarm[]>('GET', '/vnffm/v1/alarms', undefined, FM);
    expect(body).toHaveLength(1);
    return body[0]?.id ?? '';
  });
}

/** A job with the value 0.9 before a scale, and 0.4 after it. */
async function measure(): Promise<string> {
  const metric = `VCpuUsageMeanVnf.${ids.healthy}`;
  const request = {
    objectType: 'Vnf',
    objectInstanceIds: [ids.healthy],
    callbackUri: subscriber.url,
    criteria: { performanceMetric: [metric], collectionPeriod: 1, reportingPeriod: 1 },
  };
  const { body: job } = await nfvo.send<{ id: string }>('POST', '/vnfpm/v2/pm_jobs', request, {
    Version: '2.1.0',
  });
  const labels = {
    function_type: 'vnfpm',
    job_id: job.id,
    metric,
    object_instance_id: ids.healthy,
  };
  const report = (value: number) =>
    eventually(async () => {
      const alerts = firing(labels).alerts.map((alert) => ({ ...alert, annotations: { value } }));
      await nfvo.must('POST', '/pm_event', { alerts });
      const values = await nfvo.get(`/gybe/v1/pm_jobs/${job.id}/values`);
      expect(JSON.stringify(values)).toContain(`,${value}]`);
    });
  await report(0.9);
  await nfvo.operate(ids.healthy, 'scale', { type: 'SCALE_OUT', aspectId: 'web' });
  await report(0.4);
  return job.id;
}

beforeAll(async () => {
  subscriber = await startPeer(() => ({ status: 204 }));
  gybe = await deploy('serve', {
    GYBE_SANDBOX: true,
    GYBE_AUTH_TOKENS: JSON.stringify(USERS),
    GYBE_ALERT_TOKEN: ALERT_TOKEN,
  });
  nfvo = gybe.nfvo.with({ api: USERS.operator.token, alerts: ALERT_TOKEN });
  const cnf = await runningCnf(nfvo.with({ api: USERS.root.token }), [
    workload('Deployment', 'web'),
  ]);
  const failed = await sandboxed(
    nfvo,
    'ailing',
    { faults: [{ class: 'permanent' }] },
    'FAILED_TEMP',
  );
  const [pod] = Object.keys(await readyPods(cnf.namespace));
  Object.assign(ids, { cnf: cnf.id, pod, failed: failed.id, failure: failed.operationId });
  ids.healthy = (await sandboxed(nfvo, MARKUP)).id;
  ids.alarm = await raiseAlarm();
  ids.job = await measure();
}, 120_000);
afterAll(() => Promise.all([gybe.stop(), subscriber.stop()]));

/** Each page, with something that it shows only once it has all of its data. */
const pages = (): [route: string, ...texts: string[]][] => [
  ['fleet', MARKUP, 'Deploy failed', 'web out by 1'],
  [`fleet/${ids.healthy}`, MARKUP, '3 of 3 ready', 'Major', 'Acted', 'web out by 1'],
  ['operations', MARKUP, 'Needs a decision'],
  [`operations/${ids.failure}`, 'Deploy ailing', 'Started by operator', 'What went wrong'],
  ['alarms', MARKUP, 'Major'],
  ['alerts', MARKUP, 'Acted'],
  ['measurements', MARKUP, 'Mean CPU usage'],
  [`measurements/${ids.job}`, MARKUP, 'lately 0.4', 'web out by 1'],
  ['packages', 'Test CNF'],
  [`fleet/${ids.healthy}?tab=history`, MARKUP, 'Revision 1'],
  ['rollouts', 'No rollouts'],
  ['vims', 'Answers'],
];

test('the page needs no token, and may load nothing from elsewhere', async () => {
  const { ok, url, headers } = await fetch(`${gybe.nfvo.apiUrl}/console`);
  expect({ ok, url }).toEqual({ ok: true, url: `${gybe.nfvo.apiUrl}/console/` });
  const policy = headers.get('Content-Security-Policy');
  expect(policy).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
  expect(policy).not.toMatch(/unsafe|\*|:/);
});

test('a token is asked for, kept over a reload, and forgotten on signing out', async () => {
  const tab = await open(`fleet/${ids.failed}`);
  await tab.signIn('wrong');
  await shows(tab.page.getByRole('alert'), /token/i);
  expect(await tab.violations()).toEqual([]);
  await tab.signIn(` Bearer ${USERS.operator.token} `);
  await shows(tab.main, 'ailing');
  await tab.page.reload();
  await shows(tab.main, 'ailing');
  expect(JSON.stringify(await tab.page.context().storageState())).not.toContain(
    USERS.operator.token,
  );

  await tab.page.getByRole('button', { name: 'Sign out' }).click();
  await tab.page.reload();
  await shows(tab.main, 'Sign in to Gybe');
});

test.each(['light', 'dark'] as const)(
  'in %s, every page passes axe and keeps text as text',
  async (colorScheme) => {
    const tab = await openAs('root', '', { colorScheme });
    for (const [route, ...texts] of [...pages(), ['model', 'Current'] as const]) {
      await tab.go(route);
      await shows(tab.main, ...texts);
      expect([route, await tab.violations()]).toEqual([route, []]);
      expect(await tab.main.locator('img, b').count()).toBe(0);
    }
  },
  120_000,
);

test("a reader is offered no action, and nothing of another project's", async () => {
  const tab = await openAs('reader', '', { viewport: { width: 390, height: 800 } });
  for (const [route, ...texts] of pages()) {
    await tab.go(route);
    await shows(tab.main, ...texts);
    expect([route, await tab.main.getByRole('button').allInnerTexts()]).toEqual([route, []]);
    expect(await tab.page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  }
  expect(await tab.page.getByRole('link', { name: 'Cluster model' }).count()).toBe(0);
  await tab.go(`fleet/${ids.cnf}`);
  await shows(tab.main, 'not found');
});

test('a switch that is given as text is read in any case, as alert-plugin reads it', async () => {
  const vnfConfigurableProperties = { isAutohealEnabled: 'True', isAutoscaleEnabled: 'False' };
  const root = nfvo.with({ api: USERS.root.token });
  await root.operate(ids.cnf, 'modify', { vnfConfigurableProperties });
  const tab = await openAs('root', `fleet/${ids.cnf}`);
  await shows(tab.card('Details'), 'Heal by alert On', 'Scale by alert Off');
});

test('an alarm is acknowledged, and that is taken back', async () => {
  const tab = await openAs('operator', 'alarms');
  const state = async () =>
    (await nfvo.send<Alarm>('GET', `/vnffm/v1/alarms/${ids.alarm}`, undefined, FM)).body.ackState;
  await tab.button('Acknowledge').click();
  await shows(tab.main, 'Take back');
  expect(await state()).toBe('ACKNOWLEDGED');
  await tab.button('Take back').click();
  await tab.button('Acknowledge').waitFor();
  expect(await state()).toBe('UNACKNOWLEDGED');
});

test("a plot marks a scale at its time, and leads to the scale's page", async () => {
  const tab = await openAs('operator', `fleet/${ids.healthy}`);
  await tab.card('Details').getByRole('link', { name: 'Measurements' }).click();
  await tab.main.getByRole('link', { name: 'Mean CPU usage' }).click();
  const plot = tab.card('Mean CPU usage');
  const mark = plot.getByRole('link', { name: 'Scale' });
  await shows(plot, 'from 0.4 cores to 0.9 cores', 'Scale');

  // It was within the last few minutes of the hour.
  const [area, rule] = await Promise.all(
    ['.u-over', '.mark'].map((one) => plot.locator(one).boundingBox()),
  );
  const share = area && rule && (rule.x - area.x) / area.width;
  expect(share).toBeGreaterThan(0.8);
  expect(share).toBeLessThanOrEqual(1);
  await mark.click();
  await shows(tab.main, 'Started by operator', 'Completed');
});

test("the cluster model shows how an instance's Pods are doing", async () => {
  const tab = await openAs('root', `fleet/${ids.cnf}`);
  await tab.main.getByRole('link', { name: 'In the cluster model' }).click();
  await tab.row('kubernetes').getByRole('link').click();
  await shows(tab.card('Entries'), /Deployment .*1 of 1 ready/);
  await tab.main.getByRole('link', { name: 'Pod', exact: true }).click();
  await eventually(async () => (await tab.main.getByRole('row').count()) === 2);
  await shows(tab.row(ids.pod), 'Ready');
  expect(await tab.violations()).toEqual([]);
});

test('the keyboard alone finds an instance and scales it', async () => {
  const tab = await openAs('operator', 'packages');
  const { keyboard } = tab.page;
  const focus = tab.page.locator(':focus');
  const tabTo = (target: string) =>
    eventually(async () => {
      await keyboard.press('Tab');
      return (await tab.page.locator(`${target}:focus`).count()) === 1;
    });

  await keyboard.type('go');
  await shows(focus, /^Operations$/);
  await keyboard.press('/');
  await tab.page.locator('input:focus').waitFor();
  await keyboard.type('img');
  await eventually(async () => (await tab.card('Instances').getByRole('row').count()) === 2);
  await keyboard.press('Tab');
  await keyboard.type('jk');
  await shows(focus, MARKUP);
  await keyboard.press('Enter');
  await shows(tab.main, 'Objects');

  await tabTo('button:text-is("Scale")');
  await keyboard.press('Enter');
  await keyboard.press('Escape');
  await tab.page.locator('dialog').waitFor({ state: 'detached' });
  await shows(focus, /^Scale$/);
  await keyboard.press('Enter');
  await tabTo('input');
  await keyboard.press('ArrowUp');
  await shows(tab.dialog, 'Nothing has been done yet');
  await tabTo('dialog button:text-is("Scale")');
  await keyboard.press('Enter');
  await shows(tab.main, 'Who asked', 'Completed');
  const { instantiatedVnfInfo } = await nfvo.instance(ids.healthy);
  expect(instantiatedVnfInfo?.scaleStatus).toMatchObject([{ scaleLevel: 2 }]);
});

test("the theme is the system's, until another is chosen", async () => {
  const tab = await openAs('reader', '', { colorScheme: 'dark' });
  const background = () => tab.page.evaluate('getComputedStyle(document.body).backgroundColor');
  expect(await background()).toBe('rgb(14, 17, 22)');
  await tab.page.getByRole('button', { name: 'Light theme' }).click();
  await tab.page.reload();
  expect(await background()).toBe('rgb(245, 246, 249)');
});

test('an outage is announced, and the page catches up after it', async () => {
  const tab = await openAs('operator', 'fleet');
  await shows(tab.main, 'ailing');
  await gybe.apiServer.kill();
  await shows(tab.main, 'Not live', 'ailing');
  await gybe.apiServer.start().ready();
  await sandboxed(nfvo, 'newcomer');
  await shows(tab.main, 'newcomer');
  await shows(tab.page.getByRole('banner'), 'Live');
});

test('of 10,000 instances, a page at a time is read and drawn', async () => {
  await fillFleet({ ...gybe, nfvo });
  const tab = await openAs('reader', 'fleet?search=site-');
  const list = tab.card('Instances');
  const names = list.getByRole('table').getByRole('link');
  await shows(list, 'site-4950 rack=0 Degraded', '1–50 of 10,000');
  expect(await names.count()).toBe(50);
  await shows(tab.card('Where'), '1 degraded, 1 drifting, 98 healthy', '1–8 of 100');
  await tab.button('Next', list).click();
  await shows(list, 'site-5050', '51–100 of 10,000');
  await tab.main.getByRole('link', { name: '100 Drifting' }).click();
  await shows(list, 'site-4900', '1–50 of 100');
  await tab.main.getByRole('searchbox').fill('site-99');
  await shows(list, 'site-9900');
  expect(await names.count()).toBe(1);
});
