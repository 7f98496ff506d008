import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  createCertificateAuthority,
  createNamespace,
  eventually,
  tempDir,
  testCluster,
  zipFiles,
} from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import { readyPods } from '../testing/cnf.js';
import { prepare, type Deployment } from '../testing/deployment.js';
import { startTacker, TACKER_TOKEN } from '../testing/tacker.js';
import { Cli, EXAMPLES, folderOf, packageFiles } from './rig.js';

const EXAMPLE = join(EXAMPLES, 'edge-gateway');
const USERS = {
  root: { token: randomUUID(), role: 'admin', project: 'admin' },
  owner: { token: randomUUID(), role: 'admin', project: 'core' },
  operator: { token: randomUUID(), role: 'operator', project: 'core' },
  reader: { token: randomUUID(), role: 'reader', project: 'core' },
};
const pki = tempDir();
let gybe: Deployment;
let anonymous: Cli;

const as = (name: keyof typeof USERS) => anonymous.with({ GYBE_TOKEN: `${USERS[name].token}\n` });

beforeAll(async () => {
  const authority = await createCertificateAuthority(pki);
  await authority.issue('server', '/CN=gybe');
  await authority.issue('client', '/CN=user');
  gybe = await prepare('serve', {
    GYBE_AUTH_TOKENS: JSON.stringify(USERS),
    GYBE_ALERT_TOKEN: randomUUID(),
    GYBE_TLS_CERTIFICATE_FILE: join(pki, 'server.crt'),
    GYBE_TLS_KEY_FILE: join(pki, 'server.key'),
    GYBE_TLS_CLIENT_CA_FILE: join(pki, 'ca.crt'),
    // So that commands run into the limit.
    GYBE_REQUESTS_PER_SECOND: 5,
  });
  anonymous = new Cli({
    GYBE_URL: gybe.nfvo.apiUrl.replace('http', 'https'),
    GYBE_CA_FILE: join(pki, 'ca.crt'),
    GYBE_CERT_FILE: join(pki, 'client.crt'),
    GYBE_KEY_FILE: join(pki, 'client.key'),
  });
  gybe.apiServer.start();
  await eventually(() => as('root').ok('list'), { timeoutMs: 55_000 });
});
afterAll(() => gybe.stop());

/** As minikube and an editor on Windows would leave it, with the cluster in its second context. */
function kubeconfig(): string {
  const { server, caCert, clientCert, clientKey } = testCluster();
  const config = stringify({
    clusters: [{ name: 'lab', cluster: { server, 'certificate-authority': '../pki/ca.crt' } }],
    users: [
      { name: 'cloud', user: { exec: { command: 'false' } } },
      {
        name: 'me',
        user: { 'client-certificate': '../pki/me.crt', 'client-key': '../pki/me.key' },
      },
    ],
    contexts: [
      { name: 'cloud', context: { cluster: 'lab', user: 'cloud' } },
      { name: 'lab', context: { cluster: 'lab', user: 'me', namespace } },
    ],
    'current-context': 'cloud',
  });
  const folder = folderOf({
    'kube/config': `\uFEFF${config.replaceAll('\n', '\r\n')}`,
    'pki/ca.crt': caCert,
    'pki/me.crt': clientCert,
    'pki/me.key': clientKey,
  });
  return join(folder, 'kube/config');
}

const namespace = await createNamespace();

test('each missing credential is named', async () => {
  expect((await anonymous.fails('list')).cause).toContain('Set GYBE_TOKEN');
  expect((await as('reader').with({ GYBE_CA_FILE: '' }).fails('list')).cause).toContain(
    '--ca-file',
  );
  const bare = as('reader').with({ GYBE_CERT_FILE: '', GYBE_KEY_FILE: '' });
  expect((await bare.fails('list')).cause).toMatch(/certificate/);
});

test("an admin adds a kubeconfig's context, and an operator deploys to its namespace", async () => {
  const add = ['vim', 'add', '--kubeconfig', kubeconfig()];
  expect((await as('owner').fails(...add)).cause).toContain('ownLoginProjects');
  expect((await as('operator').fails(...add, '--context', 'lab')).cause).toMatch(/admin/);
  expect((await as('owner').ok(...add, '--context', 'lab')).stdout).toContain('It is the default');
  expect(await as('owner').json(...add, '--context', 'lab')).toMatchObject({ action: 'update' });
  expect((await as('reader').ok('vim', 'list')).stdout).toMatch(
    /^NAME.*\nlab +kubernetes +yes +\S+ +\S+ +-\n$/,
  );

  const { stderr } = await as('operator').ok('deploy', EXAMPLE);
  expect(stderr).toContain('Trying again');
  expect(Object.keys(await readyPods(namespace))).toHaveLength(2);
  expect((await as('reader').ok('ops', 'show', 'edge-gateway')).stdout).toMatch(/By +operator/);
  expect((await as('reader').fails('terminate', 'edge-gateway')).cause).toMatch(/operator/);
});

test("an admin of all projects takes no other's VIM, package or instance for its own", async () => {
  const own = await createNamespace();
  const { stderr } = await as('root').ok(
    'deploy',
    EXAMPLE,
    '--kubeconfig',
    kubeconfig(),
    '--context',
    'lab',
    '-n',
    own,
  );
  expect(stderr).toMatch(/Registered VIM lab.*Uploaded package.*Created instance/s);
  expect(Object.keys(await readyPods(own))).toHaveLength(2);
  expect((await as('root').fails('terminate', 'edge-gateway')).cause).toContain(
    'matches 2 instances',
  );
});

test("another user's kubeconfig replaces no VIM's credentials, unless it is given its name", async () => {
  const file = kubeconfig();
  await writeFile(file, (await readFile(file, 'utf8')).replaceAll(/: me\b/g, ': guest'));
  const add = ['vim', 'add', '--kubeconfig', file, '--context', 'lab', '--dry-run'];
  expect(await as('owner').json(...add)).toMatchObject({ action: 'create' });
  expect(await as('owner').json(...add, '--name', 'lab')).toMatchObject({ action: 'update' });
});

test("a cluster's refusal is told in a kubeconfig's terms", async () => {
  const { kubeconfig: file, token } = testCluster();
  const folder = folderOf({ config: (await readFile(file, 'utf8')).replace(token, 'expired') });
  const { cause } = await as('owner').fails('vim', 'add', '--kubeconfig', join(folder, 'config'));
  expect(cause).toMatch(/401.*Check the credentials in the kubeconfig$/);
});

test("import-tacker takes an admin's token, and imports into that admin's project", async () => {
  const tacker = await startTacker();
  const files = packageFiles({});
  const [, vnfdId = ''] = /descriptor_id: (.*)/.exec(Object.values(files).join('\n')) ?? [];
  const id = tacker.addPackage(vnfdId, await zipFiles(files));
  const env = { OS_TOKEN: TACKER_TOKEN, OS_AUTH_TYPE: '' };
  const command = ['import-tacker', tacker.url];
  try {
    expect((await anonymous.with(env).fails(...command)).cause).toContain('GYBE_TOKEN');
    expect(
      (
        await as('operator')
          .with(env)
          .fails(...command)
      ).cause,
    ).toContain('role admin');
    for (const verdict of ['imported', 'present']) {
      expect(
        await as('owner')
          .with(env)
          .json(...command),
      ).toEqual({
        resources: [{ kind: 'package', id, verdict, notes: [] }],
      });
    }
    expect((await as('reader').ok('package', 'list')).stdout).toContain(id);
  } finally {
    await tacker.stop();
  }
});
