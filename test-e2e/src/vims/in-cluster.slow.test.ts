import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { IN_CLUSTER_URL, type VnfInstance } from '@gybe/sol-models';
import { helmProgram, testCluster } from '@gybe/test-kit';
import { afterAll, expect, test } from '@jest/globals';
import { folderOf } from '../cli/rig.js';
import { readyPods, vimOf } from '../testing/cnf.js';
import { deploy } from '../testing/deployment.js';
import { INSTANCES } from '../testing/nfvo.js';
import { cliOf, deployChart, newAccount, USERS, WITH_USERS } from './rig.js';

const { server, caCert } = testCluster();
const account = await newAccount();
const folder = folderOf({ 'ca.crt': caCert });
const helm = { GYBE_HELM_PROGRAM: await helmProgram(3) };
const gybe = await deploy('serve', {
  ...WITH_USERS,
  ...helm,
  GYBE_SERVICE_ACCOUNT_DIR: folder,
  KUBERNETES_SERVICE_HOST: new URL(server).hostname,
  KUBERNETES_SERVICE_PORT: new URL(server).port,
});
afterAll(() => gybe.stop());
const cli = cliOf(gybe).with(helm);
const ADD = ['vim', 'add', '--in-cluster', '-n', account.namespace];

test('a Pod that mounts no token is told so', async () => {
  expect((await cli.fails(...ADD)).cause).toMatch(/ENOENT.*token.*serviceAccountDir/);
});

test("Gybe deploys as its Pod's ServiceAccount, and goes on when the token is replaced", async () => {
  const first = await account.token();
  await writeFile(join(folder, 'token'), first);
  expect((await cli.ok(...ADD)).stdout).toContain('Registered VIM in-cluster');
  await deployChart(cli, 'in-cluster', account.namespace);

  await account.revoke(first);
  await writeFile(join(folder, 'token'), await account.token());
  await cli.ok('update', 'in-cluster', '--set', 'replicas=2');

  expect(Object.keys(await readyPods(account.namespace))).toHaveLength(2);
  expect(gybe.apiServer.log).not.toContain(first);
}, 120_000);

test("an operator, and a tenant's admin, may not register it", async () => {
  expect((await cliOf(gybe, 'operator').fails(...ADD)).cause).toContain('admin');
  expect((await cliOf(gybe, 'tenant').fails(...ADD)).cause).toContain('ownLoginProjects');
  const vim = {
    name: 'a',
    type: 'kubernetes',
    auth_url: IN_CLUSTER_URL,
    auth_cred: { in_cluster: true },
  };
  const preview = await gybe.nfvo
    .with({ api: USERS.tenant.token })
    .send('POST', '/gybe/v1/adoptions/preview', { releaseName: 'a', namespace: 'a', vim });
  expect(preview).toMatchObject({ status: 403 });
});

test('it cannot be given another address, or be asked for in a request', async () => {
  const nfvo = gybe.nfvo.with({ api: USERS.admin.token });
  const accessInfo = { in_cluster: true };
  const vim = { name: 'other', type: 'kubernetes', auth_url: server, auth_cred: accessInfo };
  expect(await nfvo.send('POST', '/v1.0/vims', { vim })).toMatchObject({ status: 400 });

  const [running] = await nfvo.get<[VnfInstance]>(INSTANCES);
  const vimConnectionInfo = { default: { ...vimOf(testCluster()), accessInfo } };
  const instantiate = `${INSTANCES}/${await nfvo.create(running.vnfdId)}/instantiate`;
  const replies = [
    await nfvo.send('POST', instantiate, { flavourId: 'default', vimConnectionInfo }),
    await nfvo.send('PATCH', `${INSTANCES}/${running.id}`, { vimConnectionInfo }),
  ];
  const refusal = {
    status: 403,
    body: { detail: expect.stringContaining('an admin has registered') },
  };
  expect(replies).toMatchObject([refusal, refusal]);
});
