import { randomUUID } from 'node:crypto';
import { eventually, kubeClient, startProxy, testCluster, type TcpProxy } from '@gybe/test-kit';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { buildPackage, workload } from '../testing/cnf.js';
import { deploy, MODES, type Deployment } from '../testing/deployment.js';
import type { Nfvo } from '../testing/nfvo.js';
import { crashingWorkload, label } from '../testing/rollouts.js';
import { sandboxed } from './fleet.js';
import { expectUsable, registerCluster, siteOn } from './rig.js';
import { shows, useChromium, type Tab } from './tab.js';

const USERS = {
  root: { token: randomUUID(), role: 'admin', project: 'admin' },
  admin: { token: randomUUID(), role: 'admin', project: 'core' },
  stranger: { token: randomUUID(), role: 'operator', project: 'other' },
};

const kube = kubeClient();
afterAll(() => kube.close());

describe.each(MODES)('a fleet in trouble, in %s', (mode) => {
  let gybe: Deployment;
  let nfvo: Nfvo;
  let oslo: TcpProxy;
  const open = useChromium(() => gybe.nfvo.apiUrl);

  async function openAs(user: keyof typeof USERS, route: string): Promise<Tab> {
    const tab = await open(route);
    await tab.signIn(USERS[user].token);
    return tab;
  }
  const lists = (tab: Tab, ...names: string[]) =>
    eventually(async () => {
      const links = tab.card('Instances').getByRole('table').getByRole('link');
      expect(await links.allInnerTexts()).toEqual(names);
    });

  // Their names are in the opposite order of their trouble.
  beforeAll(async () => {
    gybe = await deploy(mode, {
      GYBE_SANDBOX: true,
      GYBE_AUTH_TOKENS: JSON.stringify(USERS),
      GYBE_ALERT_TOKEN: randomUUID(),
    });
    nfvo = gybe.nfvo.with({ api: USERS.admin.token });
    oslo = await startProxy(testCluster().server);
    const north = await registerCluster(nfvo, 'oslo', { ...testCluster(), server: oslo.url });
    const south = await registerCluster(nfvo, 'rome', testCluster());
    await registerCluster(nfvo, 'spare', testCluster());
    await nfvo.must('PATCH', `/gybe/v1/vims/${south}/labels`, { labels: { region: 'south' } });
    const good = await nfvo.onboard(await buildPackage([workload('Deployment', 'web')]));
    const bad = await nfvo.onboard(await buildPackage([crashingWorkload(5)]));
    const [well, edited] = await Promise.all([
      siteOn(nfvo, south, 'a-well', good),
      siteOn(nfvo, south, 'b-edited', good),
      siteOn(nfvo, north, 'c-cut-off', good),
      sandboxed(nfvo, 'd-failed', { faults: [{ class: 'permanent' }] }, 'FAILED_TEMP'),
      siteOn(nfvo, south, 'e-crashing', bad),
    ]);
    await label(nfvo, well.id, { tier: 'edge' });
    const containers = [{ name: 'app', image: 'test.invalid/app:hotfix' }];
    await kube.patch(`/apis/apps/v1/namespaces/${edited.namespace}/deployments/web`, {
      spec: { template: { spec: { containers } } },
    });
    oslo.cut();
  }, 180_000);
  afterAll(() => Promise.all([gybe.stop(), oslo.stop()]));

  test('the worst come first, each with its cause, and only the well one is green', async () => {
    const tab = await openAs('admin', 'fleet');
    await lists(tab, 'e-crashing', 'd-failed', 'c-cut-off', 'b-edited', 'a-well');
    const row = (name: string) => tab.card('Instances').getByRole('row').filter({ hasText: name });
    await shows(
      row('e-crashing'),
      'Degraded (CrashLoopBackOff)',
      'container app',
      '0 of 1',
      'rome',
    );
    await shows(row('d-failed'), 'Deploy failed', 'Injected permanent fault');
    await shows(row('c-cut-off'), 'Unknown', /oslo has not answered since \d/);
    await shows(row('b-edited'), 'Drifting', 'Deployment');
    await shows(tab.main, '4 need attention', '1 Degraded 1 Unknown 1 Failed operation');
    await eventually(async () =>
      expect(await tab.card('Instances').locator('.good').allInnerTexts()).toEqual(['Healthy']),
    );
    await expectUsable(tab);

    const colour = () =>
      tab.page.evaluate("getComputedStyle(document.querySelector('.fleet .good')).color");
    const green = await colour();
    await tab.page.context().setOffline(true);
    await eventually(async () => (await colour()) !== green);
  });

  test('it is grouped and filtered by VIM and by label, in the address', async () => {
    const tab = await openAs('admin', 'fleet');
    const where = tab.card('Where');
    await shows(
      where,
      /rome 1 degraded, 1 drifting, 1 healthy On no VIM yet 1 failed oslo 1 unknown Not answered/,
    );
    await where.getByRole('link', { name: 'rome' }).click();
    await lists(tab, 'e-crashing', 'b-edited', 'a-well');
    await where.getByLabel('Group by').selectOption('tier');
    await where.getByRole('link', { name: 'No tier' }).click();
    await tab.page.reload();
    await lists(tab, 'e-crashing', 'b-edited');
    await where.getByRole('link', { name: 'tier=edge' }).click();
    await lists(tab, 'a-well');

    await tab.main.getByRole('link', { name: 'Clear filters' }).click();
    const selector = tab.main.getByLabel('Filter by label');
    await selector.fill('region in (');
    await selector.press('Enter');
    await shows(tab.card('Instances'), 'The selector cannot be read');
    await selector.fill('region!=south');
    await selector.press('Enter');
    await lists(tab, 'd-failed', 'c-cut-off');
    await tab.main.getByRole('link', { name: '1 Unknown', exact: true }).click();
    await lists(tab, 'c-cut-off');
  });

  test("an admin of all projects sees each row's project, and a stranger sees nothing", async () => {
    const root = await openAs('root', 'fleet');
    for (const route of ['fleet', 'packages', 'vims']) {
      await root.go(route);
      await shows(root.main.locator('td[data-heading=Project]').first(), 'core');
    }
    const stranger = gybe.nfvo.with({ api: USERS.stranger.token });
    const { items } = await nfvo.get<{ items: { id: string }[] }>('/gybe/v1/overview/vims');
    expect(await stranger.get('/gybe/v1/overview/vims')).toEqual({ items: [], total: 0 });
    expect(await stranger.get('/gybe/v1/overview/groups?label=region')).toEqual({
      items: [],
      total: 0,
      labelKeys: [],
    });
    expect((await stranger.send('GET', `/gybe/v1/vims/${items[0]?.id}/status`)).status).toBe(404);
  });

  test('the page of VIMs says whether each answers, with instances or without', async () => {
    const { id } = await sandboxed(nfvo, 'own connection');
    const tab = await openAs('admin', 'vims');
    await shows(tab.row('oslo'), 'Does not answer', 'not answered since', '1 unknown');
    await shows(tab.row('rome'), 'Answers', 'region=south', '1 degraded');
    await shows(tab.row('spare'), 'Answers', 'None');
    await shows(tab.row(id), 'Answers', 'Not registered');
    await expectUsable(tab);

    await tab.main.getByRole('link', { name: 'oslo' }).click();
    await tab.card('Instances').getByRole('link', { name: 'c-cut-off' }).click();
    await shows(tab.card('Objects'), 'These are the VNFCs on record', /web-\S+ Unknown/);
    expect(await tab.card('Objects').locator('.good').count()).toBe(0);

    const link = await startProxy(testCluster().server);
    await registerCluster(nfvo, 'unplugged', { ...testCluster(), server: link.url });
    await link.stop();
    oslo.restore();
    await tab.go('vims');
    await shows(tab.row('unplugged'), 'Cannot log in', 'Could not log in');
    await shows(tab.row('oslo'), 'Answers', '1 healthy');
  }, 120_000);
});
