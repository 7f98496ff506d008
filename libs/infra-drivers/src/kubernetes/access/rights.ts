import type { MissingRight } from '@gybe/sol-models';
import type { Reader } from '../api/client.js';

/** Without a right that has a `purpose`, Gybe lacks only that. It needs the others for any CNF. */
export interface Right {
  group: string;
  /** It may name a subresource, as `pods/eviction` does. */
  resource: string;
  verbs: string[];
  purpose?: string;
  isClusterWide?: true;
  /** If set, the right is on this one object. */
  name?: string;
}

const MANAGE = ['get', 'list', 'watch', 'create', 'patch', 'delete'];

function on(group: string, resources: string, verbs = MANAGE, more: Partial<Right> = {}): Right[] {
  return resources.split(' ').map((resource) => ({ group, resource, verbs, ...more }));
}

const IN_PACKAGES = { purpose: 'packages that have them' };

/** `gybe vim check` looks for these, and `--bootstrap` grants them. */
export const RIGHTS: Right[] = [
  ...on('', 'pods configmaps services persistentvolumeclaims'),
  // Helm keeps a release in Secrets, and replaces them whole.
  ...on('', 'secrets', [...MANAGE, 'update']),
  ...on('', 'pods/eviction', ['create']),
  ...on('', 'events', ['list']),
  ...on('apps', 'deployments statefulsets daemonsets replicasets'),
  ...on('apps', 'deployments/scale statefulsets/scale replicasets/scale', ['patch']),
  ...on('batch', 'jobs'),
  ...on('policy', 'poddisruptionbudgets'),
  ...on('autoscaling', 'horizontalpodautoscalers'),

  ...on('', 'serviceaccounts', MANAGE, IN_PACKAGES),
  ...on('batch', 'cronjobs', MANAGE, IN_PACKAGES),
  ...on('rbac.authorization.k8s.io', 'roles rolebindings', MANAGE, IN_PACKAGES),
  ...on('networking.k8s.io', 'ingresses networkpolicies', MANAGE, IN_PACKAGES),
  ...on('k8s.cni.cncf.io', 'network-attachment-definitions', MANAGE, IN_PACKAGES),
  ...on('monitoring.coreos.com', 'servicemonitors podmonitors', MANAGE, IN_PACKAGES),
  ...on('monitoring.coreos.com', 'prometheusrules', MANAGE, { purpose: '`gybe deploy --monitor`' }),
  ...on('snapshot.storage.k8s.io', 'volumesnapshots', MANAGE, { purpose: 'snapshots of volumes' }),
  ...on('', 'nodes', ['get', 'list', 'watch'], {
    purpose: 'telling a dead node',
    isClusterWide: true,
  }),
  ...on('storage.k8s.io', 'storageclasses', ['get'], {
    purpose: 'claims that wait for their first Pod',
    isClusterWide: true,
  }),
  ...on('snapshot.storage.k8s.io', 'volumesnapshotclasses', ['list'], {
    purpose: 'choosing the class of a snapshot',
    isClusterWide: true,
  }),
];

/** Leaves out the rights in API groups that the cluster does not have. */
export async function servedRights(reader: Reader): Promise<Right[]> {
  const request = { path: '/apis', action: 'list API groups' };
  const { groups } = await reader.call<{ groups: { name: string }[] }>(request);
  return RIGHTS.filter(({ group }) => group === '' || groups.some(({ name }) => name === group));
}

/**
 * Returns those of the rights that the reader's login lacks, each with only the verbs that it lacks.
 * It asks about each verb, since a list of a user's rules leaves out what a cloud's authorizer grants.
 */
export async function lacking(
  reader: Reader,
  rights: Right[],
  namespace: string,
): Promise<Right[]> {
  if (await isAllowed(reader, { group: '*', resource: '*', verb: '*' })) return [];
  const found: Right[] = [];
  for (const right of rights) {
    const [resource, subresource] = right.resource.split('/');
    const { group, name, isClusterWide } = right;
    const target = { group, resource, subresource, name, ...(!isClusterWide && { namespace }) };
    const answers = await Promise.all(
      right.verbs.map((verb) => isAllowed(reader, { ...target, verb })),
    );
    const verbs = right.verbs.filter((_, index) => !answers[index]);
    if (verbs.length > 0) found.push({ ...right, verbs });
  }
  return found;
}

export function asMissing(right: Right, namespace: string): MissingRight {
  const { group, resource, verbs, purpose, isClusterWide } = right;
  // kubectl writes `deployments.apps/scale`.
  const qualified = group ? resource.replace(/^[^/]+/, `$&.${group}`) : resource;
  return { resource: qualified, verbs, namespace: isClusterWide ? undefined : namespace, purpose };
}

async function isAllowed(reader: Reader, resourceAttributes: object): Promise<boolean> {
  const { status } = await reader.call<{ status: { allowed: boolean } }>({
    method: 'POST',
    path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
    body: { spec: { resourceAttributes } },
    action: 'ask for its rights',
  });
  return status.allowed;
}
