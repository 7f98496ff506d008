import type { VnfInstance } from '@gybe/sol-models';
import { createNamespace, eventually, helmProgram, testCluster } from '@gybe/test-kit';
import { afterAll, expect, test } from '@jest/globals';
import { readyPods, vimOf } from '../testing/cnf.js';
import { deploy } from '../testing/deployment.js';
import { INSTANCES } from '../testing/nfvo.js';
import {
  cliOf,
  deployChart,
  EXEC_V1,
  kubeconfigOf,
  newAccount,
  newPlugin,
  USERS,
  WITH_USERS,
} from './rig.js';

const plugins = { token: newPlugin(), certificate: newPlugin(), faulty: newPlugin() };
const helm = { GYBE_HELM_PROGRAM: await helmProgram(3) };
const allowed = Object.entries(plugins).map(([name, { path }]) => [
  name,
  { path, env: ['LISTED'], vimEnv: ['PROFILE'] },
]);
const gybe = await deploy('serve', {
  ...WITH_USERS,
  ...helm,
  GYBE_CREDENTIAL_PLUGINS: JSON.stringify(Object.fromEntries(allowed)),
  LISTED: 'listed-value',
  UNLISTED: 'unlisted-value',
});
afterAll(() => gybe.stop());
const cli = cliOf(gybe).with(helm);

function add(name: string, exec: object, namespace?: string): string[] {
  const user = { exec: { apiVersion: EXEC_V1, command: name, env: null, ...exec } };
  return ['vim', 'add', '--name', name, '--kubeconfig', kubeconfigOf({ user, namespace })];
}

test('a plugin runs once for calls, watches and Helm, and again when its token is turned down', async () => {
  const account = await newAccount();
  const first = await account.token();
  plugins.token.tell({ status: { token: first }, seconds: 3600 });
  const exec = {
    command: '/home/me/bin/token',
    args: ['get-token', '--cluster', 'a b; $HOME'],
    env: [{ name: 'PROFILE', value: 'edge' }],
    provideClusterInfo: true,
  };
  await cli.ok(...add('token', exec, account.namespace));
  await deployChart(cli, 'token', account.namespace);

  const runs = plugins.token.runs();
  expect(runs).toEqual([
    {
      args: exec.args,
      env: { LISTED: 'listed-value', PROFILE: 'edge', KUBERNETES_EXEC_INFO: expect.any(String) },
    },
  ]);
  expect(JSON.parse(runs[0]?.env.KUBERNETES_EXEC_INFO ?? '')).toMatchObject({
    kind: 'ExecCredential',
    spec: { interactive: false, cluster: { server: testCluster().server } },
  });

  await account.revoke(first);
  plugins.token.tell({ status: { token: await account.token() }, seconds: 3600 });
  await eventually(() => cli.ok('update', 'token', '--set', 'replicas=2'), { timeoutMs: 40_000 });
  expect(Object.keys(await readyPods(account.namespace))).toHaveLength(2);
  expect(gybe.apiServer.log).not.toContain(first);
}, 120_000);

test('a plugin may give a certificate, and runs again as that expires', async () => {
  const { clientCert: clientCertificateData, clientKey: clientKeyData } = testCluster();
  plugins.certificate.tell({ status: { clientCertificateData, clientKeyData }, seconds: 2 });
  const namespace = await createNamespace();
  await cli.ok(...add('certificate', {}, namespace));
  await deployChart(cli, 'certificate', namespace);
  await eventually(() => plugins.certificate.runs().length > 2);
});

test('a program or a variable that is not listed is refused, naming the setting', async () => {
  const unlisted = newPlugin();
  expect((await cli.fails(...add('a', { command: unlisted.path }))).cause).toMatch(
    /'cloud-login' is not in .* credentialPlugins/,
  );
  const env = [{ name: 'OTHER', value: 'a' }];
  expect((await cli.fails(...add('faulty', { env }))).cause).toMatch(
    /OTHER is not in .* credentialPlugins/,
  );
  expect((await cli.fails(...add('faulty', { args: 'a b' }))).cause).toContain(
    "the kubeconfig's 'exec/args' must be array",
  );
  expect([...unlisted.runs(), ...plugins.faulty.runs()]).toEqual([]);
});

test("only a trusted admin's registered VIM may use one", async () => {
  expect((await cliOf(gybe, 'operator').fails(...add('faulty', {}))).cause).toContain('admin');
  expect((await cliOf(gybe, 'tenant').fails(...add('faulty', {}))).cause).toContain(
    'ownLoginProjects',
  );
  const nfvo = gybe.nfvo.with({ api: USERS.admin.token });
  const [{ vnfdId }] = await nfvo.get<[VnfInstance]>(INSTANCES);
  const own = {
    ...vimOf(testCluster()),
    accessInfo: { exec: { apiVersion: EXEC_V1, command: 'faulty' } },
  };
  const request = { flavourId: 'default', vimConnectionInfo: { own } };
  const path = `${INSTANCES}/${await nfvo.create(vnfdId)}/instantiate`;
  expect(await nfvo.send('POST', path, request)).toMatchObject({ status: 403 });
  expect(plugins.faulty.runs()).toEqual([]);
});

test.each([
  [{ code: 3, stderr: 'debug\nNo login for planted' }, "'faulty' ended with 3: No login for ***"],
  [{ stdout: 'planted' }, `'faulty' printed no valid ExecCredential of ${EXEC_V1}`],
  [{ status: {} }, 'printed no valid ExecCredential'],
  [{ stdout: 'planted'.repeat(200_000) }, 'printed more than 1 MiB'],
])('a plugin that fails is quoted without its secrets (%#)', async (order, message) => {
  plugins.faulty.tell(order);
  // Other arguments make another connection, which has no failure to remember.
  const args = ['--secret=planted', String(plugins.faulty.runs().length)];
  const { cause } = await cli.fails(...add('faulty', { args }));
  expect(cause).toContain(message);
  expect(cause).not.toContain('planted');
});
