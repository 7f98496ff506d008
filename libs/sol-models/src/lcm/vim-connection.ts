import { createHash } from 'node:crypto';
import { Optional, Type, type Static } from '@sinclair/typebox';
import type { JsonObject } from '../json.js';
import { Problem } from '../problem.js';
import { Fields, KeyValuePairs, OneOf, Time } from '../schema-parts.js';

export const KUBERNETES_VIM_TYPE = 'ETSINFV.KUBERNETES.V_1';
export const HELM_VIM_TYPE = 'ETSINFV.HELM.V_3';
export const OPENSTACK_VIM_TYPE = 'ETSINFV.OPENSTACK_KEYSTONE.V_3';
export const SANDBOX_VIM_TYPE = 'GYBE.SANDBOX.V_1';

/** What code outside the drivers may know about a kind of VIM. It never tests for a `vimType` itself. */
export interface VimKind {
  /** The `type` that such a VIM is registered with. Kinds that share one reach the same machines. */
  type: 'kubernetes' | 'openstack' | 'sandbox';
  /** Whether a VIM of that `type` is of this kind when it is registered with `extra.use_helm`. */
  usesHelm: boolean;
  /** What a registration's `auth_url` is the address of, if it needs one. */
  loginServer?: string;
  /** Whether a registration names its credentials as Keystone does. */
  usesKeystone: boolean;
  /** What a VNFC is on it. Pods live in a namespace, and servers do not. */
  vnfc: 'pod' | 'server' | 'simulated';
}

const cluster = {
  type: 'kubernetes',
  loginServer: 'the Kubernetes API server',
  usesKeystone: false,
  vnfc: 'pod',
} as const;

/** By `vimType`. */
export const VIM_KINDS: ReadonlyMap<string, VimKind> = new Map<string, VimKind>([
  [KUBERNETES_VIM_TYPE, { ...cluster, usesHelm: false }],
  [HELM_VIM_TYPE, { ...cluster, usesHelm: true }],
  [
    OPENSTACK_VIM_TYPE,
    {
      type: 'openstack',
      usesHelm: false,
      loginServer: 'Keystone',
      usesKeystone: true,
      vnfc: 'server',
    },
  ],
  [SANDBOX_VIM_TYPE, { type: 'sandbox', usesHelm: false, usesKeystone: false, vnfc: 'simulated' }],
]);

/** The `vimType` of a registered VIM, or `undefined` if there is no such kind. */
export function vimTypeOfRegistration(type: string, usesHelm = false): string | undefined {
  return [...VIM_KINDS].find(([, kind]) => kind.type === type && kind.usesHelm === usesHelm)?.[0];
}

export const VimConnectionInfo = Fields({
  vimType: Type.String(),
  vimId: Optional(Type.String()),
  interfaceInfo: Optional(KeyValuePairs),
  accessInfo: Optional(KeyValuePairs),
  extra: Optional(KeyValuePairs),
});
export type VimConnectionInfo = Static<typeof VimConnectionInfo>;

/** A registered VIM, as Tacker's registry shows it. */
export const VimDocument = Fields({
  id: Type.String(),
  tenant_id: Type.String(),
  name: Type.String(),
  description: Type.String(),
  type: Type.String(),
  auth_url: Type.String(),
  /** With its secrets masked. */
  auth_cred: KeyValuePairs,
  vim_project: KeyValuePairs,
  is_default: Type.Boolean(),
  status: OneOf(['ACTIVE']),
  placement_attr: Fields({ regions: Type.Array(Type.String()) }),
  extra: KeyValuePairs,
  created_at: Time,
  updated_at: Type.Union([Time, Type.Null()]),
});
export type VimDocument = Static<typeof VimDocument>;

/** By a key of the client's choosing. Only the first entry is used. */
export type VimConnections = Record<string, VimConnectionInfo>;

/** Listed rather than guessed, so that a credential under an unforeseen name stays hidden. */
const PUBLIC_ACCESS_KEYS = new Set([
  'username',
  'client_id',
  'oidc_token_url',
  'region',
  'project',
  'projectDomain',
  'userDomain',
  'userId',
  'userDomainId',
  'projectId',
  'projectDomainId',
]);

export function isPublicAccessKey(key: string): boolean {
  return PUBLIC_ACCESS_KEYS.has(key);
}

/** The `auth_url` of the cluster that Gybe runs in. Each conductor knows its real address. */
export const IN_CLUSTER_URL = 'https://kubernetes.default.svc';

/** With one of these keys, Gybe logs in with rights that the sender has not shown to hold. */
const OWN_LOGIN_KEYS = ['in_cluster', 'exec'];

export function ownLoginIn(vim: { accessInfo?: JsonObject | null } | null): string | undefined {
  return OWN_LOGIN_KEYS.find((key) => (vim?.accessInfo?.[key] ?? null) !== null);
}

/** A kubeconfig may give the plugin's path on its owner's machine, of which only the name counts. */
export function pluginNameOf(command: string): string {
  return command.replace(/^.*[/\\]/s, '').replace(/\.exe$/i, '');
}

/** Clients can read `interfaceInfo`, so the password of a proxy has its place in `accessInfo`. */
export function hasProxyPassword(interfaceInfo: JsonObject | undefined): boolean {
  const url = interfaceInfo?.proxy_url;
  return typeof url === 'string' && Boolean(URL.parse(url)?.password);
}

/** Every connection that comes from a request or a grant, and not from the registry, must pass this. */
export function checkRequestedVims(vims: Record<string, Partial<VimConnectionInfo> | null>): void {
  for (const [name, vim] of Object.entries(vims)) {
    const field = `vimConnectionInfo/${name}`;
    if (hasProxyPassword(vim?.interfaceInfo)) {
      const advice = "Give it as 'accessInfo/proxy_password'.";
      throw new Problem(400, `'${field}/interfaceInfo/proxy_url' has a password. ${advice}`);
    }
    const key = ownLoginIn(vim);
    if (key === undefined) continue;
    throw new Problem(
      403,
      `'${field}/accessInfo/${key}' is only for a VIM that an admin has registered. ` +
        "Name that VIM by its 'vimId'.",
    );
  }
}

export function withoutCredentials<
  T extends { accessInfo?: JsonObject | null; extra?: JsonObject | null },
>(vim: T): T {
  const shown = Object.entries(vim.accessInfo ?? {}).filter(([key]) => isPublicAccessKey(key));
  return {
    ...vim,
    ...(vim.accessInfo && { accessInfo: Object.fromEntries(shown) }),
    ...(vim.extra && { extra: withoutSshLogin(vim.extra) }),
  };
}

/** Tacker's v1 runs Helm over SSH, with the login in a VIM's `extra.helm_info`. Gybe needs none. */
export function withoutSshLogin({ helm_info, ...extra }: JsonObject): JsonObject {
  return extra;
}

/** These keys of `interfaceInfo` have a say in which server is reached. */
export const ROUTE_KEYS = ['proxy_url', 'tls_server_name'];

/** Sites behind NAT may all have the same endpoint, each through a proxy of its own. */
export function vimAddress({ interfaceInfo = {} }: VimConnectionInfo): string {
  const endpoint = typeof interfaceInfo.endpoint === 'string' ? interfaceInfo.endpoint : '';
  const route = ROUTE_KEYS.map((key) => interfaceInfo[key]).filter(
    (part) => typeof part === 'string',
  );
  return [(URL.parse(endpoint)?.href ?? endpoint).replace(/\/$/, ''), ...route].join(' ');
}

/** Equal for connections that reach the same endpoint, whatever their credentials. */
export function vimEndpointKey(vim: VimConnectionInfo): string {
  return createHash('sha256')
    .update(`${vim.vimType} ${vimAddress(vim)}`)
    .digest('hex');
}

/** The endpoint's key under each `vimType` that reaches it, as a cluster is one VIM with Helm and without. */
export function allEndpointKeys(vim: VimConnectionInfo): string[] {
  const type = VIM_KINDS.get(vim.vimType)?.type;
  const vimTypes = [...VIM_KINDS].flatMap(([name, kind]) => (kind.type === type ? name : []));
  return [...new Set([...vimTypes, vim.vimType])].map((vimType) =>
    vimEndpointKey({ ...vim, vimType }),
  );
}
