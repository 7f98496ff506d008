import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  createNamespace,
  eventually,
  HELM_VERSIONS,
  kubeClient,
  promtoolPath,
  type KubeObject,
} from '@gybe/test-kit';
import { afterAll, expect, jest, test } from '@jest/globals';
import { parse } from 'yaml';
import { folderOf } from '../cli/rig.js';
import { ROOT } from '../testing/gybe-process.js';
import { GYBE_CHART, gybeRelease, SEPARATE } from './release.js';

// On the stand-in node, where the API server judges the chart and nothing runs.

jest.setTimeout(180_000);
const kube = kubeClient();
afterAll(() => kube.close());

const named = (objects: KubeObject[]) =>
  objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort();

test.each(HELM_VERSIONS)(
  'with Helm %d and no values it runs `gybe serve`, whose key outlives the release',
  async (version) => {
    const release = await gybeRelease(kube, version);
    await release.deploy({});
    const credentials = await release.credentials();
    expect(credentials['secret-key']).toMatch(/^[0-9a-f]{64}$/);
    expect(new Set(Object.values(credentials)).size).toBe(3);
    // Pod Security would refuse it.
    const [pod] = await eventually(async () => {
      const pods = await kube.list(release.path('pods'));
      return pods.length === 1 && pods;
    });
    expect(pod?.spec).toMatchObject({
      containers: [{ args: ['serve'] }],
      volumes: expect.arrayContaining([
        { name: 'data', persistentVolumeClaim: { claimName: 'gybe' } },
      ]),
    });
    for (const secret of Object.values(credentials))
      expect(JSON.stringify(pod)).not.toContain(secret);

    await release.deploy({ settings: { logLevel: 'debug' } });
    await release.helm('uninstall', 'gybe');
    await release.deploy({});

    expect(await release.credentials()).toEqual(credentials);
    const claim = await kube.get(release.path('persistentvolumeclaims/gybe'));
    expect(claim.metadata).not.toHaveProperty('deletionTimestamp');
    const blind = (await release.render({})).find(({ metadata }) => /cred/.test(metadata.name));
    await expect(kube.patch(release.path('secrets/gybe-credentials'), blind ?? {})).rejects.toThrow(
      'immutable',
    );
  },
);

test('with a database and a broker it migrates, and runs the three services', async () => {
  const [release, edge, other] = [
    await gybeRelease(kube, 4),
    await createNamespace(),
    await createNamespace(),
  ];
  await release.deploy(
    {
      ...SEPARATE,
      namespaces: [edge],
      conductor: { replicas: 3 },
      authTokens: { nfvo: { role: 'operator', existingSecret: 'nfvo' } },
      tls: { existingSecret: 'tls' },
      ingress: { enabled: true, host: 'gybe.example', tlsSecret: 'public' },
      networkPolicy: { enabled: true },
      dashboard: { enabled: true },
    },
    '--wait',
  );

  expect(await kube.list(release.path('pods?labelSelector=pod-template-hash'))).toHaveLength(7);
  expect(await kube.list(release.path('persistentvolumeclaims'))).toEqual([]);
  await eventually(async () => {
    const budgets = await kube.list(release.path('poddisruptionbudgets', 'policy/v1'));
    expect(budgets).toMatchObject(Array(3).fill({ status: { disruptionsAllowed: 1 } }));
  });
  const may = async (namespace: string | undefined, verb: string, resource: string) => {
    const user = `system:serviceaccount:${release.namespace}:gybe`;
    const review = await kube.post<KubeObject & { status: { allowed: boolean } }>(
      '/apis/authorization.k8s.io/v1/subjectaccessreviews',
      { spec: { user, resourceAttributes: { namespace, verb, resource } } },
    );
    return review.status.allowed;
  };
  const places = [edge, other, release.namespace, undefined];
  expect(await Promise.all(places.map((each) => may(each, 'list', 'secrets')))).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test('Prometheus takes its rules and the queries of its dashboard, on metrics that exist', async () => {
  const release = await gybeRelease(kube, 3);
  const enabled = { enabled: true };
  const monitored = { serviceMonitor: enabled, prometheusRule: enabled, dashboard: enabled };
  const [single, separate] = [
    await release.render(monitored),
    await release.render({ ...monitored, ...SEPARATE }),
  ];
  const find = (objects: KubeObject[], kind: string) =>
    objects.find((each) => each.kind === kind) as KubeObject & { data: Record<string, string> };
  const jobsOf = (objects: KubeObject[]) =>
    objects.flatMap(({ metadata }) => metadata.labels?.['gybe/job'] ?? []).sort();

  expect(named(single)).toContain('ServiceMonitor gybe');
  expect(jobsOf(single)).toEqual(['gybe-api-server']);
  expect(jobsOf(separate)).toEqual(['gybe-alert-plugin', 'gybe-api-server', 'gybe-conductor']);
  expect(find(separate, 'PrometheusRule').spec).toEqual(
    parse(readFileSync(join(GYBE_CHART, 'files/gybe.rules.yml'), 'utf8')),
  );
  expect(JSON.stringify(find(single, 'PrometheusRule'))).not.toMatch(/absent[^)]*conductor/);

  const { panels } = JSON.parse(find(single, 'ConfigMap').data['gybe.json'] ?? '') as {
    panels: { targets: [{ expr: string }] }[];
  };
  const rules = panels.map(({ targets: [{ expr }] }, index) => ({ record: `panel${index}`, expr }));
  const folder = folderOf({
    'rules.json': JSON.stringify(find(single, 'PrometheusRule').spec),
    'panels.json': JSON.stringify({ groups: [{ name: 'panels', rules }] }),
  });
  execFileSync(await promtoolPath(), ['check', 'rules', 'rules.json', 'panels.json'], {
    cwd: folder,
  });
  const documented = readFileSync(join(ROOT, 'docs/reference/observability.md'), 'utf8');
  const metrics = JSON.stringify(rules).match(/gybe_\w+/g) ?? [];
  expect(metrics.length).toBeGreaterThan(10);
  for (const name of metrics)
    expect(documented).toContain(`\`${name.replace(/_(bucket|count)$/, '')}\``);
});

test('values that are misspelt, incomplete or unsafe are refused by name', async () => {
  const release = await gybeRelease(kube, 3);
  const refusals: [object, string][] = [
    [{ persistance: {} }, 'persistance'],
    [{ conductor: { replicas: 'many' } }, 'replicas'],
    [{ serve: { replicas: 2 } }, 'replicas'],
    [{ database: SEPARATE.database }, 'broker.existingSecret'],
    [{ ingress: { enabled: true } }, 'ingress.host'],
    [{ settings: { secretKey: 'a' } }, 'settings.secretKey'],
    [{ namespaces: [release.namespace] }, 'where Gybe itself runs'],
  ];
  for (const [values, cause] of refusals)
    await expect(release.render(values)).rejects.toThrow(cause);
});
