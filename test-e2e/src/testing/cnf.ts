import { createHash, randomUUID } from 'node:crypto';
import type { ClusterAccess, Pod } from '@gybe/local-cluster';
import { createNamespace, kubeClient, testCluster, zipFiles } from '@gybe/test-kit';
import { stringify } from 'yaml';
import type { Nfvo } from './nfvo.js';

export const MANIFEST = 'Files/kubernetes/all.yaml';
/** The same objects as a chart without values. */
export const CHART = 'Files/helm/all';

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string };
  [field: string]: unknown;
}

export function workload(kind: string, name: string, image = 'test.invalid/app:1'): Manifest {
  const labels = { app: name };
  const pod = { containers: [{ name: 'app', image }] };
  if (kind === 'Pod') return { apiVersion: 'v1', kind, metadata: { name }, spec: pod };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } };
  return { apiVersion: 'apps/v1', kind, metadata: { name }, spec };
}

interface MoreContents {
  policies?: object[];
  vduMetadata?: object;
  files?: Record<string, string | Buffer>;
  /** Further blocks of TOSCA.meta. */
  declared?: string;
}

/**
 * A package in which each workload is a VDU of its own name, with `replicas` instances, and with
 * an aspect of that name that adds one a step, up to level 20.
 */
export function buildPackage(
  manifests: Manifest[],
  replicas = 1,
  vnfdId = randomUUID(),
  { files = {}, declared = '', policies = [], vduMetadata }: MoreContents = {},
): Promise<Buffer> {
  const names = manifests
    .filter(({ kind }) => /^(Pod|Deployment|.*Set)$/.test(kind))
    .map(({ metadata }) => metadata.name);
  const each = (make: (name: string) => object) =>
    Object.fromEntries(names.map((name) => [name, make(name)]));
  const policy = (name: string, type: string, properties: object, targets?: string[]) => ({
    [name]: { type: `tosca.policies.nfv.${type}`, properties, targets },
  });
  const identity = {
    descriptor_id: vnfdId,
    descriptor_version: '1',
    provider: 'Gybe',
    product_name: 'Test CNF',
    software_version: '1',
  };
  const automation = { is_autoheal_enabled: true, is_autoscale_enabled: true };
  const aspects = each((name) => ({ name, max_scale_level: 20, step_deltas: ['one'] }));
  const deltas = { one: { number_of_instances: 1 } };
  const vnfd = {
    tosca_definitions_version: 'tosca_simple_yaml_1_2',
    topology_template: {
      substitution_mappings: {
        node_type: 'tosca.nodes.nfv.VNF',
        properties: { flavour_id: 'default' },
      },
      node_templates: {
        VNF: {
          type: 'tosca.nodes.nfv.VNF',
          properties: { ...identity, configurable_properties: automation },
        },
        ...each((name) => ({
          type: 'tosca.nodes.nfv.Vdu.Compute',
          metadata: vduMetadata,
          properties: {
            name,
            vdu_profile: { min_number_of_instances: 1, max_number_of_instances: 30 },
          },
        })),
      },
      policies: [
        policy('aspects', 'ScalingAspects', { aspects }),
        policy(
          'initial',
          'VduInitialDelta',
          { initial_delta: { number_of_instances: replicas } },
          names,
        ),
        ...names.map((aspect) =>
          policy(`${aspect}_steps`, 'VduScalingAspectDeltas', { aspect, deltas }, [aspect]),
        ),
        ...policies,
      ],
    },
  };
  const manifest = manifests.map((object) => stringify(object)).join('---\n');
  return zipFiles({
    'TOSCA-Metadata/TOSCA.meta': [
      'TOSCA-Meta-File-Version: 1.0\nCSAR-Version: 1.1\nCreated-By: Gybe',
      'Entry-Definitions: Definitions/vnfd.yaml\n',
      `Name: ${MANIFEST}\nAlgorithm: SHA-256`,
      `Hash: ${createHash('sha256').update(manifest).digest('hex')}\n`,
      ...(declared ? [declared] : []),
    ].join('\n'),
    'Definitions/vnfd.yaml': stringify(vnfd),
    [MANIFEST]: manifest,
    [`${CHART}/Chart.yaml`]: 'apiVersion: v2\nname: all\nversion: 1.0.0\n',
    [`${CHART}/templates/all.yaml`]: manifest,
    ...files,
  });
}

export function vimOf({
  server,
  caCert,
  token,
}: Pick<ClusterAccess, 'server' | 'caCert' | 'token'>) {
  return {
    vimType: 'ETSINFV.KUBERNETES.V_1',
    interfaceInfo: { endpoint: server, ssl_ca_cert: caCert },
    accessInfo: { bearer_token: token },
  };
}

/** An instance with a namespace of its own, not yet instantiated. */
export async function newCnf(nfvo: Nfvo, vnfdId: string, cluster = testCluster()) {
  const [id, namespace] = await Promise.all([nfvo.create(vnfdId), createNamespace(cluster)]);
  const instantiation = {
    flavourId: 'default',
    vimConnectionInfo: { cluster: vimOf(cluster) },
    additionalParams: { 'lcm-kubernetes-def-files': [MANIFEST], namespace },
  };
  return { id, namespace, instantiation };
}

/** Onboards a package of these manifests, and instantiates it. */
export async function runningCnf(nfvo: Nfvo, manifests: Manifest[], replicas?: number) {
  const cnf = await newCnf(nfvo, await nfvo.onboard(await buildPackage(manifests, replicas)));
  await nfvo.operate(cnf.id, 'instantiate', cnf.instantiation);
  return cnf;
}

/** The UIDs, by name, of a namespace's Pods that are Ready and not being deleted. */
export async function readyPods(namespace: string, cluster = testCluster()) {
  const kube = kubeClient(cluster);
  const pods = await kube
    .list<Pod>(`/api/v1/namespaces/${namespace}/pods`)
    .finally(() => kube.close());
  const ready = pods.filter(
    ({ metadata, status }) =>
      !metadata.deletionTimestamp &&
      status.conditions?.some((is) => is.type === 'Ready' && is.status === 'True'),
  );
  return Object.fromEntries(ready.map(({ metadata }) => [metadata.name, metadata.uid]));
}

/** The same, as Gybe has it on record. */
export async function recordedPods(nfvo: Nfvo, instanceId: string) {
  const { vnfcResourceInfo = [] } = (await nfvo.instance(instanceId)).instantiatedVnfInfo ?? {};
  return Object.fromEntries(vnfcResourceInfo.map(({ id, metadata }) => [id, metadata.uid]));
}
