import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createNamespace, eventually, kubeClient, testCluster } from '@gybe/test-kit';
import { afterAll, expect } from '@jest/globals';
import { stringify } from 'yaml';
import { chartFiles } from '../cli/charts.js';
import { Cli, folderOf } from '../cli/rig.js';
import { readyPods } from '../testing/cnf.js';
import type { Deployment } from '../testing/deployment.js';

export const kube = kubeClient();
afterAll(() => kube.close());

export const USERS = {
  admin: { token: randomUUID(), role: 'admin' },
  operator: { token: randomUUID(), role: 'operator' },
  tenant: { token: randomUUID(), role: 'admin', project: 'tenant' },
};
export const WITH_USERS = {
  GYBE_AUTH_TOKENS: JSON.stringify(USERS),
  GYBE_ALERT_TOKEN: randomUUID(),
};

export function cliOf({ nfvo }: Deployment, user: keyof typeof USERS = 'admin'): Cli {
  return new Cli({ GYBE_URL: nfvo.apiUrl, GYBE_TOKEN: USERS[user].token });
}

/** A ServiceAccount with a role in a new namespace, and in no other. */
export async function newAccount(role = 'admin') {
  const namespace = await createNamespace();
  const metadata = { name: 'account' };
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts`;
  await kube.post(path, { metadata });
  await kube.post(`/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/rolebindings`, {
    metadata,
    roleRef: { kind: 'ClusterRole', name: role },
    subjects: [{ kind: 'ServiceAccount', namespace, ...metadata }],
  });
  const token = async () =>
    (await kube.post<{ status: { token: string } }>(`${path}/account/token`, {})).status.token;
  /** Makes the account anew, and waits until the cluster has stopped taking this token of it. */
  const revoke = async (old: string) => {
    await kube.delete(`${path}/account`);
    await kube.post(path, { metadata });
    const holder = kubeClient({ ...testCluster(), token: old });
    await eventually(() => expect(holder.get('/api')).rejects.toMatchObject({ status: 401 }), {
      timeoutMs: 30_000,
    }).finally(() => holder.close());
  };
  return { namespace, token, revoke };
}

/** The path of a kubeconfig for the test cluster. Each part adds to, or replaces, the usual fields. */
export function kubeconfigOf(parts: { cluster?: object; user?: object; namespace?: string }) {
  const { server, caCert, token } = testCluster();
  const cluster = { server, 'certificate-authority-data': btoa(caCert), ...parts.cluster };
  const config = stringify({
    clusters: [{ name: 'site', cluster }],
    users: [{ name: 'me', user: parts.user ?? { token } }],
    contexts: [
      { name: 'site', context: { cluster: 'site', user: 'me', namespace: parts.namespace } },
    ],
  });
  return join(folderOf({ config }), 'config');
}

/** Deploys a chart of one Pod, which takes Gybe's own calls, its watches and a run of Helm. */
export async function deployChart(cli: Cli, vim: string, namespace: string, name = vim) {
  const chart = join(folderOf(chartFiles('app')), 'app');
  await cli.ok('deploy', chart, '--name', name, '--vim', vim);
  expect(Object.keys(await readyPods(namespace))).toHaveLength(1);
}

/** Deletes an instance's Pod behind Gybe's back, and waits until a watch has told of the next. */
export async function expectFollowed(cli: Cli, name: string, namespace: string) {
  const [old = ''] = Object.keys(await readyPods(namespace));
  await kube.delete(`/api/v1/namespaces/${namespace}/pods/${old}`);
  await eventually(
    async () => {
      const [next] = Object.keys(await readyPods(namespace));
      expect(next).toBeDefined();
      expect((await cli.ok('show', name)).stdout).toContain(next);
    },
    { timeoutMs: 40_000 },
  );
}

export const EXEC_V1 = 'client.authentication.k8s.io/v1';

interface PluginRun {
  args: string[];
  env: Record<string, string>;
}

/** A credential plugin that does as it was last told, and keeps a record of its runs. */
export function newPlugin() {
  const folder = folderOf({ runs: '' });
  const [path, order, log] = [
    join(folder, 'cloud-login'),
    join(folder, 'order'),
    join(folder, 'runs'),
  ];
  const script = `#!${process.execPath}
    const fs = require('node:fs');
    const run = { args: process.argv.slice(2), env: process.env };
    fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(run) + '\\n');
    const { status, seconds, stdout, stderr = '', code = 0 } = JSON.parse(fs.readFileSync(${JSON.stringify(order)}));
    if (seconds) status.expirationTimestamp = new Date(Date.now() + seconds * 1000);
    console.log(stdout ?? JSON.stringify({ apiVersion: '${EXEC_V1}', kind: 'ExecCredential', status }));
    console.error(stderr);
    process.exitCode = code;`;
  writeFileSync(path, script, { mode: 0o700 });
  return {
    path,
    tell(next: {
      status?: object;
      seconds?: number;
      stdout?: string;
      stderr?: string;
      code?: number;
    }) {
      writeFileSync(`${order}.next`, JSON.stringify(next));
      renameSync(`${order}.next`, order);
    },
    runs: () =>
      readFileSync(log, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line) as PluginRun),
  };
}
