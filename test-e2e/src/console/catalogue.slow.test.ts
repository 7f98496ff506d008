import { randomUUID } from 'node:crypto';
import type { VnfInstance } from '@gybe/sol-models';
import { createNamespace, helmProgram, testCluster } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { buildPackage, CHART, readyPods, runningCnf, workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { INSTANCES, PACKAGES } from '../testing/nfvo.js';
import { expectUsable, registerCluster } from './rig.js';
import { shows, useChromium } from './tab.js';

let gybe: Deployment;
const open = useChromium(() => gybe.nfvo.apiUrl);

beforeAll(async () => {
  gybe = await deploy('serve', { GYBE_HELM_PROGRAM: await helmProgram(3) });
  await registerCluster(gybe.nfvo, 'lab', testCluster());
});
afterAll(() => gybe.stop());

const onboard = async () =>
  gybe.nfvo.onboard(await buildPackage([workload('Deployment', 'web')], 1, randomUUID()));
const named = (name: string) =>
  gybe.nfvo.get<VnfInstance[]>(`${INSTANCES}?all_fields&filter=(eq,vnfInstanceName,${name})`);

/** Opens the dialog for a new package, and fills in what every deployment needs. */
async function prepare(name: string) {
  const [vnfdId, namespace] = await Promise.all([onboard(), createNamespace()]);
  const tab = await open('packages');
  await tab.button('Deploy', tab.row(vnfdId)).click();
  await tab.dialog.getByLabel('Name', { exact: true }).fill(name);
  await tab.dialog.getByLabel('Namespace').fill(namespace);
  return { tab, vnfdId, namespace };
}

test('a package is deployed, terminated and deployed again, and then all is deleted', async () => {
  const { tab, vnfdId, namespace } = await prepare('edge');
  await tab.dialog.getByLabel('Labels').fill('tier=edge');
  await expectUsable(tab);
  await tab.confirm('Deploy');
  await shows(tab.main, 'Deploy edge', 'Completed');
  expect(Object.keys(await readyPods(namespace))).toHaveLength(1);
  await tab.go('packages');
  await shows(tab.row(vnfdId), 'Yes');
  expect(await tab.button('Delete', tab.row(vnfdId)).isDisabled()).toBe(true);

  const [{ id } = { id: '' }] = await named('edge');
  const terminate = async () => {
    await tab.go(`fleet/${id}`);
    await shows(tab.card('Details'), 'tier=edge', 'VIM lab');
    await tab.button('Terminate').click();
    await shows(tab.dialog, `Delete Deployment ${namespace}/web`);
    expect(await tab.button('Terminate', tab.dialog).isDisabled()).toBe(true);
    await tab.dialog.getByLabel('Type edge to confirm').fill('edge');
    await tab.confirm('Terminate');
    await shows(tab.main, 'Terminate edge', 'Completed');
    expect(await readyPods(namespace)).toEqual({});
    await tab.page.goBack();
  };
  await terminate();
  await tab.button('Deploy').click();
  await tab.dialog.getByLabel('Namespace').fill(namespace);
  await tab.confirm('Deploy');
  await shows(tab.main, 'Deploy edge', 'Completed');
  await terminate();

  await tab.button('Delete').click();
  await tab.confirm('Delete');
  expect(await named('edge')).toEqual([]);
  await tab.go('packages');
  await tab.button('Delete', tab.row(vnfdId)).click();
  await tab.confirm('Delete');
  expect(await gybe.nfvo.get(`${PACKAGES}?filter=(eq,vnfdId,${vnfdId})`)).toEqual([]);
}, 180_000);

test('a refusal leaves no instance, and a lost answer makes no second one', async () => {
  const { tab } = await prepare('Not A Release');
  await tab.dialog.getByLabel('Deploy from').selectOption(`Chart ${CHART}`);
  await tab.dialog.getByLabel('Values').fill('band=n78');
  await tab.button('Deploy', tab.dialog).click();
  await shows(tab.dialog.getByRole('alert'), /release/i);
  expect(await named('Not A Release')).toEqual([]);

  await tab.dialog.getByLabel('Name', { exact: true }).fill('radio');
  await tab.page.route(
    '**/instantiate',
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
  await tab.button('Deploy', tab.dialog).click();
  await shows(tab.dialog.getByRole('alert'), 'did not answer');
  await tab.confirm('Deploy');
  await shows(tab.main, 'Deploy radio', 'Completed');
  const instances = await named('radio');
  expect(instances).toMatchObject([
    { instantiatedVnfInfo: { metadata: { release_name: 'radio' } } },
  ]);
  const id = instances[0]?.id ?? '';
  expect(await gybe.nfvo.operationsOf(id)).toHaveLength(1);
  expect(await gybe.nfvo.get(`/gybe/v1/vnf_instances/${id}/revisions/1/values`)).toMatchObject({
    values: { band: 'n78' },
  });

  await tab.go(`fleet/${id}`);
  await tab.button('Update').click();
  await tab.dialog.getByLabel('Values').fill('cell: [');
  await shows(tab.dialog, 'Values:1:');
  expect(await tab.button('Update', tab.dialog).isDisabled()).toBe(true);
  await tab.dialog.getByLabel('Values').fill('# Ours\ncell:\n  ids: [1, 2]\na.b: "7"\nsync: yes');
  await tab.confirm('Update');
  await shows(tab.main, 'Update radio', 'Completed');
  expect(await gybe.nfvo.get(`/gybe/v1/vnf_instances/${id}/revisions/2/values`)).toMatchObject({
    values: { band: 'n78', cell: { ids: [1, 2] }, 'a.b': '7', sync: true },
  });

  const again = await prepare('radio');
  await again.tab.button('Deploy', again.tab.dialog).click();
  await shows(again.tab.dialog, 'There is an instance named radio already');
}, 120_000);

test('a package that a rollback needs is deleted only once that revision is forgotten', async () => {
  const { id } = await runningCnf(gybe.nfvo, [workload('Deployment', 'web')]);
  const { vnfdId: old } = await gybe.nfvo.instance(id);
  await gybe.nfvo.operate(id, 'change_vnfpkg', { vnfdId: await onboard() });
  const tab = await open('packages');
  await tab.button('Delete', tab.row(old)).click();
  await shows(tab.dialog, 'It is kept for a rollback');
  expect(await tab.button('Delete', tab.dialog).isDisabled()).toBe(true);
  await tab.dialog.getByRole('link', { name: 'Revision 1 of' }).click();
  await tab.button('Forget').click();
  await tab.confirm('Forget');
  await tab.go('packages');
  await tab.button('Delete', tab.row(old)).click();
  await tab.confirm('Delete');
  await tab.row(old).waitFor({ state: 'detached' });
});
