import { describeRight, type JsonObject, type MissingRight } from '@gybe/sol-models';
import { FIELD_MANAGER, Reader } from '../api/client.js';
import type { Cluster } from '../api/cluster-pool.js';
import { unless } from '../api/failures.js';
import { describe, objectPath, type ResourceType } from '../api/resources.js';
import {
  CLUSTER_ROLE_BINDINGS,
  CLUSTER_ROLES,
  NAMESPACES,
  ROLE_BINDINGS,
  ROLES,
  SERVICE_ACCOUNTS,
} from '../kinds.js';
import { asMissing, lacking, servedRights, type Right } from './rights.js';
import { requestToken, rightToRenew, type ServiceAccount } from './tokens.js';

// A person's own login makes a ServiceAccount for Gybe. Each step is safe to run again.

const ACCOUNT = 'gybe-vim';
const MANAGED_BY = 'app.kubernetes.io/managed-by';

interface Wanted {
  ref: ResourceType & { namespace?: string; name: string };
  fields: JsonObject;
}

export interface Bootstrap {
  account: ServiceAccount;
  /** These name the objects that `run` makes or updates. */
  objects: string[];
  /** Nobody can grant a right that they lack, so the account goes without these. */
  withheld: MissingRight[];
  /** Resolves to the `accessInfo` of the account's first token. */
  run(tokenSeconds: number): Promise<JsonObject>;
}

/** Changes nothing. The account is in the first of the namespaces, and has rights in all of them. */
export async function planBootstrap(
  cluster: Cluster,
  namespaces: [string, ...string[]],
  signal: AbortSignal,
): Promise<Bootstrap> {
  const reader = new Reader(cluster, signal);
  const account = { namespace: namespaces[0], name: ACCOUNT };
  const { wanted: grants, withheld } = await planGrants(reader, account, namespaces);
  const wanted: Wanted[] = [
    { ref: { ...SERVICE_ACCOUNTS, ...account }, fields: { automountServiceAccountToken: false } },
    ...grants,
  ];
  for (const { ref } of wanted) {
    const live = await reader.get(ref);
    if (live && live.metadata.labels?.[MANAGED_BY] !== FIELD_MANAGER) {
      throw new Error(`${describe(ref)} exists, and Gybe did not make it. Delete or rename it.`);
    }
  }
  for (const name of namespaces) {
    const ref = { ...NAMESPACES, name };
    const isAbsent = await unless(
      [403],
      reader.get(ref).then((live) => !live),
    );
    if (isAbsent) wanted.unshift({ ref, fields: {} });
  }
  return {
    account,
    objects: wanted.map(({ ref }) => describe(ref)),
    withheld,
    async run(tokenSeconds) {
      for (const each of wanted) await apply(reader, each);
      const bearer_token = await requestToken(reader, account, tokenSeconds);
      return { bearer_token, token_lifetime_seconds: tokenSeconds };
    },
  };
}

async function planGrants(reader: Reader, account: ServiceAccount, namespaces: string[]) {
  const served = await servedRights(reader);
  const [wanted, withheld]: [Wanted[], MissingRight[]] = [[], []];
  for (const namespace of namespaces) {
    const rights = [
      ...served.filter(({ isClusterWide }) => !isClusterWide),
      ...(namespace === account.namespace ? [rightToRenew(account)] : []),
    ];
    const lacks = await lacking(reader, rights, namespace);
    const needed = lacks
      .filter(({ purpose }) => !purpose)
      .map((right) => asMissing(right, namespace));
    if (needed[0]) {
      const more = needed.length > 1 ? `, and ${needed.length - 1} more` : '';
      throw new Error(
        `Your login cannot grant a right that it lacks: ${describeRight(needed[0])}${more}.`,
      );
    }
    const held = rights.filter(
      (right) => !lacks.some(({ resource }) => resource === right.resource),
    );
    wanted.push(...grant(account, held, namespace));
    withheld.push(...lacks.map((right) => asMissing(right, namespace)));
  }
  const wide = served.filter(({ isClusterWide }) => isClusterWide);
  const toGrant = [CLUSTER_ROLES, CLUSTER_ROLE_BINDINGS].map(({ plural }): Right => ({
    group: 'rbac.authorization.k8s.io',
    resource: plural,
    verbs: ['get', 'create', 'patch'],
    isClusterWide: true,
  }));
  if ((await lacking(reader, [...wide, ...toGrant], '')).length === 0)
    wanted.push(...grant(account, wide));
  else withheld.push(...wide.map((right) => asMissing(right, '')));
  return { wanted, withheld };
}

/** Returns a role and its binding. Their name keeps apart the accounts of different namespaces. */
function grant(account: ServiceAccount, rights: Right[], namespace?: string): Wanted[] {
  const [role, binding] = namespace
    ? [ROLES, ROLE_BINDINGS]
    : [CLUSTER_ROLES, CLUSTER_ROLE_BINDINGS];
  const name = `${account.name}.${account.namespace}`;
  const rules = rights.map((right) => ({
    apiGroups: [right.group],
    resources: [right.resource],
    verbs: right.verbs,
    resourceNames: right.name && [right.name],
  }));
  const subjects = [{ kind: SERVICE_ACCOUNTS.kind, ...account }];
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: role.kind, name };
  return [
    { ref: { ...role, namespace, name }, fields: { rules } },
    { ref: { ...binding, namespace, name }, fields: { roleRef, subjects } },
  ];
}

function apply(reader: Reader, { ref, fields }: Wanted): Promise<unknown> {
  const { apiVersion, kind, namespace, name } = ref;
  const metadata = { namespace, name, labels: { [MANAGED_BY]: FIELD_MANAGER } };
  return reader.call({
    method: 'APPLY',
    path: objectPath(ref),
    query: { fieldManager: FIELD_MANAGER, force: 'true' },
    body: { apiVersion, kind, metadata, ...fields },
    action: `make ${describe(ref)}`,
  });
}
