import { sign, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { InstanceHealth, VimAccess, VimDocument, VnfInstance } from '@gybe/sol-models';
import { createNamespace, eventually, helmProgram, testCluster } from '@gybe/test-kit';
import { afterAll, expect, test } from '@jest/globals';
import { EXAMPLES } from '../cli/rig.js';
import { readyPods } from '../testing/cnf.js';
import { CrashTrap } from '../testing/crash-trap.js';
import { deploy } from '../testing/deployment.js';
import { INSTANCES } from '../testing/nfvo.js';
import { credentialAlarms } from './alarms.js';
import {
  cliOf,
  deployChart,
  EXEC_V1,
  expectFollowed,
  kube,
  kubeconfigOf,
  newAccount,
  newPlugin,
  USERS,
  WITH_USERS,
} from './rig.js';

const RBAC = '/apis/rbac.authorization.k8s.io/v1';
const SLOWLY = { timeoutMs: 60_000 };

const trap = new CrashTrap('SIGKILL');
const helm = { GYBE_HELM_PROGRAM: await helmProgram(3) };
const gybe = await deploy('services', {
  ...WITH_USERS,
  ...helm,
  ...trap.env,
  GYBE_TOKEN_RENEWAL_SECONDS: 4,
});
afterAll(() => gybe.stop());
const cli = cliOf(gybe).with(helm);
const nfvo = gybe.nfvo.with({ api: USERS.admin.token });

const home = await createNamespace();
/** The bootstrap has to make this one. */
const second = `${home}-second`;

const ACCOUNT = `/api/v1/namespaces/${home}/serviceaccounts/gybe-vim`;

const logged = (words: string) =>
  gybe.conductors.flatMap(({ log }) => log.split(words).slice(1)).length;
const RENEWED = "Renewed a VIM's token";
async function nextRenewal() {
  const before = logged(RENEWED);
  await eventually(() => logged(RENEWED) > before, SLOWLY);
}

async function mayAccount(resourceAttributes: object): Promise<boolean> {
  const spec = { user: `system:serviceaccount:${home}:gybe-vim`, resourceAttributes };
  const path = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
  return (await kube.post<{ status: { allowed: boolean } }>(path, { spec })).status.allowed;
}

test("the caller's own plugin logs in once, and a dry run or an operator makes nothing", async () => {
  const plugin = newPlugin();
  plugin.tell({ status: { token: testCluster().token }, stderr: 'Sign in with your browser' });
  const KUBECONFIG = kubeconfigOf({
    user: { exec: { apiVersion: EXEC_V1, command: plugin.path } },
  });
  const add = ['vim', 'add', '--bootstrap', '-n', home];

  expect((await cli.with({ KUBECONFIG }).ok(...add, '--dry-run')).stderr).toContain(
    `Would apply ServiceAccount ${home}/gybe-vim`,
  );
  expect(
    (
      await cliOf(gybe, 'operator')
        .with({ KUBECONFIG })
        .fails(...add)
    ).cause,
  ).toContain('role admin');
  expect(await kube.find(ACCOUNT)).toBeUndefined();

  const { stderr, stdout } = await cli.with({ KUBECONFIG, MINE: 'yes' }).ok(...add, '--json');
  expect(stderr).toContain('Sign in with your browser');
  expect(plugin.runs()).toMatchObject([{}, { env: { MINE: 'yes' } }]);
  expect((JSON.parse(stdout) as { vim: VimDocument }).vim.auth_cred).toEqual({
    bearer_token: '***',
    token_lifetime_seconds: 86_400,
    ssl_ca_cert: testCluster().caCert,
    cert_verify: 'True',
  });
});

test('run again, it adds a namespace, and the account has no right beyond its work', async () => {
  const user = { 'auth-provider': { name: 'oidc', config: { 'id-token': testCluster().token } } };
  const add = ['vim', 'add', '--kubeconfig', kubeconfigOf({ user }), '-n', second];
  expect((await cli.fails(...add)).cause).toContain('--bootstrap');
  expect(await cli.json(...add, '--bootstrap')).toMatchObject({ action: 'update' });

  await eventually(
    async () =>
      expect((await cli.ok('vim', 'check')).stdout).toMatch(
        /Gybe renews them\.\nNo right is missing/,
      ),
    SLOWLY,
  );
  expect(await mayAccount({ namespace: second, resource: 'secrets', verb: 'create' })).toBe(true);
  for (const beyond of [
    { namespace: 'default', resource: 'secrets', verb: 'get' },
    { namespace: home, resource: 'pods', subresource: 'exec', verb: 'create' },
    {
      namespace: home,
      resource: 'serviceaccounts',
      subresource: 'token',
      name: 'default',
      verb: 'create',
    },
    { resource: 'nodes', verb: 'delete' },
  ]) {
    expect([beyond, await mayAccount(beyond)]).toEqual([beyond, false]);
  }
});

test('those rights do for the life of a chart and of manifests, while tokens come and go', async () => {
  await deployChart(cli, 'site', home, 'chart');
  await cli.ok('update', 'chart', '--set', 'unused=1');
  await cli.ok('heal', 'chart', '--all');
  await cli.ok('deploy', join(EXAMPLES, 'edge-gateway'), '-n', second);
  await cli.ok('scale', 'edge-gateway', 'traffic', '--out');
  await cli.ok('terminate', 'edge-gateway');
  expect(await readyPods(second)).toEqual({});
}, 180_000);

const chart = async () =>
  (await nfvo.get<[VnfInstance]>(`${INSTANCES}?filter=(eq,vnfInstanceName,chart)`))[0].id;

test("a renewal leaves an instance's health as it is", async () => {
  const path = `/gybe/v1/vnf_instances/${await chart()}/health`;
  const { since } = await eventually(async () => {
    const health = await nfvo.get<InstanceHealth>(path);
    return health.state === 'Healthy' && health;
  });
  await nextRenewal();
  await nextRenewal();
  expect(await nfvo.get(path)).toMatchObject({ state: 'Healthy', since });
}, 120_000);

test('a conductor that dies with a new token in hand loses nothing', async () => {
  trap.set('before:commit:renew-token');
  await eventually(() => gybe.conductors.some(({ isRunning }) => !isRunning), SLOWLY);
  await nextRenewal();
  await expectFollowed(cli, 'chart', home);
}, 120_000);

/** Returns a token of the account that has an hour left of its day, signed as the test cluster would. */
async function agedToken(): Promise<string> {
  const { status } = await kube.post<{ status: { token: string } }>(`${ACCOUNT}/token`, {});
  const [header = '', payload = ''] = status.token.split('.');
  const claims = JSON.parse(Buffer.from(payload, 'base64url').toString()) as { exp: number };
  const signed = `${header}.${Buffer.from(JSON.stringify({ ...claims, iat: claims.exp - 86_400 })).toString('base64url')}`;
  const key = readFileSync(join(dirname(testCluster().kubeconfig), 'service-account.key'));
  return `${signed}.${sign('sha256', Buffer.from(signed), { key, dsaEncoding: 'ieee-p1363' }).toString('base64url')}`;
}

test('a token that cannot be renewed raises an alarm near its end, which a renewal clears', async () => {
  const role = `${RBAC}/namespaces/${home}/roles/gybe-vim.${home}`;
  const { rules } = await kube.get<{ rules: { resourceNames?: string[] }[] }>(role);
  await kube.patch(role, { rules: rules.filter(({ resourceNames }) => !resourceNames) });
  await eventually(() => logged("Renewing a VIM's token failed") > 0, SLOWLY);
  const { vims } = await nfvo.get<{ vims: [VimDocument] }>('/v1.0/vims');
  const bearer_token = await agedToken();
  await nfvo.must('PUT', `/v1.0/vims/${vims[0].id}`, { vim: { auth_cred: { bearer_token } } });

  const alarms = () => credentialAlarms(nfvo);
  const alarm = {
    managedObjectId: await chart(),
    faultDetails: [expect.stringContaining('valid until')],
  };
  await eventually(async () => expect(await alarms()).toMatchObject([alarm]), SLOWLY);
  const { stdout, cause } = await cli.fails('vim', 'check', 'site');
  expect(stdout).toMatch(new RegExp(`create +serviceaccounts/token +${home}`));
  expect(cause).toContain(
    'lacks rights that Gybe needs, and has credentials that are about to end',
  );
  expect((await alarms())[0]).not.toHaveProperty('alarmClearedTime');

  await kube.patch(role, { rules });
  await eventually(
    async () => expect(await alarms()).toMatchObject([{ alarmClearedTime: expect.any(String) }]),
    SLOWLY,
  );
  expect(gybe.processes.map(({ log }) => log).join()).not.toContain('eyJhbGci');
}, 180_000);

test("a namespace's admin bootstraps without the cluster's rights, and a viewer is refused", async () => {
  const add = async ({ namespace, token }: Awaited<ReturnType<typeof newAccount>>) => {
    const file = kubeconfigOf({ user: { token: await token() }, namespace });
    return ['vim', 'add', '--kubeconfig', file, '--name', namespace];
  };
  const [admin, viewer] = [await newAccount(), await newAccount('view')];
  expect((await cli.ok(...(await add(admin)), '--bootstrap')).stderr).toContain(
    'get, list, watch nodes',
  );
  expect((await cli.ok('vim', 'check', admin.namespace)).stdout).toMatch(
    /nodes +- +telling a dead node/,
  );

  expect((await cli.fails(...(await add(viewer)), '--bootstrap')).cause).toContain(
    'cannot grant a right that it lacks: create, patch, delete pods',
  );
  await cli.ok(...(await add(viewer)));
  const { missingRights } = JSON.parse(
    (await cli.fails('vim', 'check', viewer.namespace, '--json')).stdout,
  ) as VimAccess;
  expect(missingRights).toContainEqual({
    resource: 'deployments.apps',
    verbs: ['create', 'patch', 'delete'],
    namespace: viewer.namespace,
  });
}, 120_000);

test("another's account of that name is left alone, and a certificate's end is told", async () => {
  const namespace = await createNamespace();
  await kube.post(`/api/v1/namespaces/${namespace}/serviceaccounts`, {
    metadata: { name: 'gybe-vim' },
  });
  const { clientCert, clientKey } = testCluster();
  const user = { 'client-certificate-data': btoa(clientCert), 'client-key-data': btoa(clientKey) };
  const add = [
    'vim',
    'add',
    '--kubeconfig',
    kubeconfigOf({ user, namespace }),
    '--name',
    'certificate',
  ];
  expect((await cli.fails(...add, '--bootstrap')).cause).toContain('Gybe did not make it');

  await cli.ok(...add);
  const { validUntil = '', isEnding } = await cli.json<VimAccess>('vim', 'check', 'certificate');
  expect([Date.parse(validUntil), isEnding]).toEqual([
    Date.parse(new X509Certificate(clientCert).validTo),
    false,
  ]);
});
