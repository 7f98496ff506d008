import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  createNamespace,
  helmProgram,
  testCluster,
  type HelmVersion,
  type KubeClient,
  type KubeObject,
} from '@gybe/test-kit';
import { parseAllDocuments } from 'yaml';
import { folderOf } from '../cli/rig.js';
import { ROOT } from '../testing/gybe-process.js';

export const GYBE_CHART = join(ROOT, 'deploy/helm/gybe');

/** The values that run the three services, on the URLs in the Secret `backends`. */
export const SEPARATE = {
  database: { existingSecret: 'backends', key: 'database' },
  broker: { existingSecret: 'backends', key: 'broker' },
};

/** Gybe's own chart, as the release `gybe` in a namespace that admits only restricted Pods. */
export async function gybeRelease(kube: KubeClient, version: HelmVersion) {
  const namespace = await createNamespace();
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await kube.patch(`/api/v1/namespaces/${namespace}`, { metadata: { labels } });
  const path = (rest: string, group?: string) =>
    `${group ? `/apis/${group}` : '/api/v1'}/namespaces/${namespace}/${rest}`;

  async function helm(...args: string[]): Promise<string> {
    const target = ['-n', namespace, '--kubeconfig', testCluster().kubeconfig];
    return (await promisify(execFile)(await helmProgram(version), [...args, ...target])).stdout;
  }
  const chartWith = (values: object) => {
    const folder = folderOf({ 'values.json': JSON.stringify(values) });
    return ['gybe', GYBE_CHART, '-f', join(folder, 'values.json')];
  };

  return {
    namespace,
    path,
    helm,
    deploy: (values: object, ...flags: string[]) =>
      helm('upgrade', '--install', ...chartWith(values), '--timeout', '170s', ...flags),
    async render(values: object): Promise<KubeObject[]> {
      const documents = parseAllDocuments(await helm('template', ...chartWith(values)));
      return documents.flatMap((each) => (each.toJS() as KubeObject | null) ?? []);
    },
    addSecret: (name: string, stringData: object) =>
      kube.post(path('secrets'), { metadata: { name }, stringData }),
    async credentials(): Promise<Record<string, string>> {
      const { data } = await kube.get<KubeObject & { data: Record<string, string> }>(
        path('secrets/gybe-credentials'),
      );
      return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, atob(value)]));
    },
  };
}

export type GybeRelease = Awaited<ReturnType<typeof gybeRelease>>;
