import type { VnfInstance } from '@gybe/sol-models';
import { helmProgram, kubeClient, testCluster } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { helmUser, PLAIN_CHART } from './cli/releases.js';
import { Cli, configMap, folderOf } from './cli/rig.js';
import { buildPackage, runningCnf, workload } from './testing/cnf.js';
import { deploy, type Deployment } from './testing/deployment.js';

// An operation may begin before the follower has recorded a scale by hand.

jest.setTimeout(180_000);
const kube = kubeClient();
let gybe: Deployment;
let cli: Cli;
beforeAll(async () => {
  const env = { GYBE_HELM_PROGRAM: await helmProgram(3) };
  gybe = await deploy('services', env);
  cli = new Cli({ ...env, GYBE_URL: gybe.nfvo.apiUrl });
});
afterAll(() => gybe.stop());
afterAll(() => kube.close());

/** Makes the change and begins the operation while no conductor runs, and then lets it end. */
async function operateUnseen(change: () => Promise<unknown>, begin: () => Promise<string>) {
  await Promise.all(gybe.conductors.map((conductor) => conductor.kill('SIGTERM')));
  await change();
  const operationId = await begin();
  await Promise.all(gybe.conductors.map((conductor) => conductor.start().ready()));
  await gybe.nfvo.settled(operationId);
}

const driftOf = async (id: string) =>
  (await gybe.nfvo.get<{ findings: string[] }>(`/gybe/v1/vnf_instances/${id}/diff`)).findings;

test('an update does not take it for the size that was asked', async () => {
  const { nfvo } = gybe;
  const web = workload('Deployment', 'web');
  const { id, namespace } = await runningCnf(nfvo, [web]);
  const vnfdId = await nfvo.onboard(await buildPackage([configMap('new', 'x'), web]));
  const path = `/apis/apps/v1/namespaces/${namespace}/deployments/web`;

  await operateUnseen(
    () => kube.patch(path, { spec: { replicas: 2 } }),
    () => nfvo.begin(id, 'change_vnfpkg', { vnfdId }),
  );

  expect(await driftOf(id)).toEqual(["VDU 'web' has 2 replicas instead of the 1 asked for."]);
});

test('nor does a sync that deploys a chart again', async () => {
  const { nfvo } = gybe;
  const { namespace, helm, path } = await helmUser(kube, 3);
  const chart = folderOf(PLAIN_CHART);
  const where = ['-n', namespace, '--kubeconfig', testCluster().kubeconfig];
  const { instance } = await cli.json<{ instance: VnfInstance }>(
    ...['deploy', chart, '--name', 'shop', ...where],
  );
  await nfvo.operate(instance.id, 'scale', { type: 'SCALE_OUT', aspectId: 'edge' });
  const sync = () => nfvo.begin(instance.id, 'heal', { additionalParams: { sync: true } });

  await operateUnseen(() => helm('upgrade', 'shop', chart, '--reuse-values', '--no-hooks'), sync);

  expect(await driftOf(instance.id)).toEqual([expect.stringContaining('spec.minReplicas')]);
  await nfvo.settled(await sync());
  expect(await driftOf(instance.id)).toEqual([]);
  expect(
    await kube.get(path('horizontalpodautoscalers/shop-edge', 'autoscaling/v2')),
  ).toMatchObject({ spec: { minReplicas: 2 } });
});
