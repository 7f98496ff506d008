import { randomUUID } from 'node:crypto';
import { SANDBOX_VIM_TYPE, type Rollout, type VnfInstance } from '@gybe/sol-models';
import { eventually } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { buildPackage, workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { INSTANCES } from '../testing/nfvo.js';
import { label, ROLLOUTS } from '../testing/rollouts.js';
import { expectUsable } from './rig.js';
import { shows, useChromium, type Tab } from './tab.js';

const [OLD, NEW, BAD] = [randomUUID(), randomUUID(), randomUUID()];

let gybe: Deployment;
const open = useChromium(() => gybe.nfvo.apiUrl);

beforeAll(async () => {
  gybe = await deploy('serve', { GYBE_SANDBOX: true, GYBE_PAGE_SIZE: 3 });
  for (const vnfdId of [OLD, NEW, BAD]) {
    await gybe.nfvo.onboard(await buildPackage([workload('Deployment', 'web')], 1, vnfdId));
  }
});
afterAll(() => gybe.stop());

/** Three sites, `TIER-1` to `TIER-3`, with the label `tier`. They crash with the package BAD. */
function sitesOf(tier: string): Promise<string[]> {
  const { nfvo } = gybe;
  const interfaceInfo = { endpoint: 'sandbox://sites', crashingPackages: [BAD] };
  const vimConnectionInfo = { vim: { vimType: SANDBOX_VIM_TYPE, interfaceInfo, accessInfo: {} } };
  const add = async (number: number) => {
    const request = { vnfdId: OLD, vnfInstanceName: `${tier}-${number}` };
    const { id } = (await nfvo.must<VnfInstance>('POST', INSTANCES, request)).body;
    await label(nfvo, id, { tier });
    await nfvo.operate(id, 'instantiate', { flavourId: 'default', vimConnectionInfo });
    return id;
  };
  return Promise.all([1, 2, 3].map(add));
}

const packagesOf = (ids: string[]) =>
  Promise.all(ids.map(async (id) => (await gybe.nfvo.instance(id)).vnfdId));

const wave = (tab: Tab, number: number) =>
  tab
    .card('Waves')
    .getByRole('listitem')
    .nth(number - 1);

async function start(request: object): Promise<Rollout> {
  const body = { change: { vnfdId: NEW }, soakSeconds: 0, ...request };
  return (await gybe.nfvo.must<Rollout>('POST', ROLLOUTS, body)).body;
}

async function steer(tab: Tab, verb: string): Promise<void> {
  await tab.button(verb).click();
  await tab.confirm(verb);
}

test('a rollout to a selector is watched, approved, paused, resumed and aborted', async () => {
  const ids = await sitesOf('edge');
  const tab = await open('fleet?selector=tier%3Dedge');
  await tab.button('Roll out').click();
  await shows(tab.dialog, '3 running instances: edge-1, edge-2, edge-3');
  expect(await tab.button('Start', tab.dialog).isDisabled()).toBe(true);
  await tab.dialog.getByLabel('Package').selectOption(NEW);
  await tab.dialog.getByLabel(/^Waves/).fill('1, some');
  await shows(tab.dialog, 'Waves are counts or percentages');
  await tab.dialog.getByLabel(/^Waves/).fill('1, 2, 100%');
  await tab.dialog.getByLabel(/^Soak/).fill('0');
  await tab.dialog.getByLabel('Wait for approval').check();
  await expectUsable(tab);
  await tab.confirm('Start');

  await shows(wave(tab, 1), '1 updated', 'Healthy: passed', 'Approval: needed now');
  await shows(wave(tab, 2), 'Healthy: to come');
  await shows(tab.card('Sites'), /edge-1 Updated 1 .*edge-2 Waiting/);
  expect(await packagesOf(ids)).toEqual([NEW, OLD, OLD]);
  await expectUsable(tab);
  await steer(tab, 'Approve');
  await shows(wave(tab, 1), 'Approval: given');
  await shows(wave(tab, 2), 'Approval: needed now');

  await steer(tab, 'Pause');
  await shows(tab.main, 'Paused', 'has paused it');
  await steer(tab, 'Resume');
  await shows(tab.main, 'Waits for approval');
  await steer(tab, 'Abort');
  await shows(tab.main, 'Aborted', 'edge-3 Untouched');
  expect(await packagesOf(ids)).toEqual([NEW, NEW, OLD]);
  await tab.go('rollouts');
  await shows(tab.row('3 sites with tier=edge'), 'Aborted', '2 updated, 1 untouched');
  await expectUsable(tab);
}, 120_000);

test('a rollout to ticked instances shows the gate that fails, and is rolled back', async () => {
  const ids = await sitesOf('core');
  const tab = await open('fleet?search=core-');
  await shows(tab.card('Instances'), 'core-3');
  await tab.button('Select these').click();
  await tab.main.getByLabel('Select core-1').uncheck();
  await tab.button('Roll out to 2').click();
  await shows(tab.dialog, '2 running instances: core-2, core-3');
  await tab.dialog.getByLabel('Package').selectOption(BAD);
  await tab.dialog.getByLabel('If a site fails').selectOption('pause');
  await tab.confirm('Start');

  await shows(wave(tab, 1), 'Healthy for 5 min: failed');
  await tab.main.getByRole('link', { name: 'In trouble' }).click();
  await shows(tab.row('core-2'), 'Failed', 'It became Degraded (SimulatedCrash)');
  expect(await packagesOf(ids)).toEqual([OLD, BAD, OLD]);
  await steer(tab, 'Roll back');
  await shows(tab.main, 'Rolled back', 'core-2 Taken back');
  expect(await packagesOf(ids)).toEqual([OLD, OLD, OLD]);
}, 120_000);

test('an approval that arrives after a colleague has given it lets no later wave begin', async () => {
  const ids = await sitesOf('late');
  const { id } = await start({ selector: 'tier=late', waves: [1, 2, 3], needsApproval: true });
  const tab = await open(`rollouts/${id}`);
  await tab.button('Approve').click();
  await tab.page.route('**/approve', async (route) => {
    await gybe.nfvo.must('POST', `${ROLLOUTS}/${id}/approve`);
    await shows(tab.page.locator('.waves li').nth(1), 'Approval: needed now');
    await route.continue();
  });
  await tab.button('Approve', tab.dialog).click();
  await shows(tab.dialog, 'The rollout waits after wave 2, not wave 1');
  expect(await packagesOf(ids)).toEqual([NEW, NEW, OLD]);
}, 120_000);

test('the newest rollout and package come first, however many there are', async () => {
  const [id] = await sitesOf('many');
  for (const count of [1, 2, 3, 4]) {
    await label(gybe.nfvo, id ?? '', { count: String(count) });
    const rollout = await start({ selector: `count=${count}` });
    await eventually(
      async () => (await gybe.nfvo.get<Rollout>(`${ROLLOUTS}/${rollout.id}`)).endedAt,
    );
  }
  const newest = randomUUID();
  await gybe.nfvo.onboard(await buildPackage([workload('Deployment', 'web')], 1, newest));

  const tab = await open('rollouts');
  await shows(tab.main, /count=4.*count=3.*count=2/);
  await tab.button('Next batch').click();
  await shows(tab.main, 'count=1');
  await tab.go('packages');
  await shows(tab.main.getByRole('row').nth(1), newest);
  await tab.go(`fleet/${id ?? ''}`);
  await tab.button('Update').click();
  await shows(tab.dialog.getByLabel(/^Package/), new RegExp(`${newest}.*${BAD}.*${OLD}`));
}, 120_000);

test('a rollout that names no site, or one that does not run, is refused', async () => {
  const change = { vnfdId: NEW };
  const idle = await gybe.nfvo.create(OLD);
  expect(await gybe.nfvo.send('POST', ROLLOUTS, { change })).toMatchObject({
    status: 400,
    body: { detail: "The request needs 'selector' or 'vnfInstanceIds'." },
  });
  expect(await gybe.nfvo.send('POST', ROLLOUTS, { change, vnfInstanceIds: [idle] })).toMatchObject({
    status: 422,
    body: { detail: `${idle} is no running instance of project default.` },
  });
});
