import type { BodyOf } from '@gybe/api-server';
import { ROUTE_KEYS, type JsonObject, type VimDocument } from '@gybe/sol-models';
import type { ApiClient } from '../api-client.js';
import { Refusal } from '../failures.js';
import { isPrefixOf, theOnly } from '../resolve.js';
import type { Session } from '../session.js';

/** What a registration needs of a kubeconfig's context, or of another source. */
export interface VimLogin {
  type: 'kubernetes' | 'openstack';
  /** The source's own name for the VIM. */
  name: string;
  /** This goes into the VIM's `extra`, and tells this login from others at the same address. */
  identity?: { kubeconfig_user?: string; cloud_login?: string };
  server: string;
  /** The first is where instances go by default. */
  namespaces?: string[];
  /** The registry's `auth_cred`. */
  credentials: JsonObject;
  /** Rewrites the registry's advice, which names fields that the source does not have. */
  inOwnTerms?: (advice: string) => string;
}

/** What registering a login comes to. */
export interface Registration {
  name: string;
  login: VimLogin;
  /** The VIM that only gets new credentials. */
  existing?: VimDocument;
  currentDefault?: VimDocument;
}

export function listVims(api: ApiClient): Promise<VimDocument[]> {
  return api.list('GET /v1.0/vims');
}

/** By id, name or id prefix. */
export async function resolveVim(api: ApiClient, text: string): Promise<VimDocument> {
  return vimAmong(await listVims(api), text);
}

export function vimAmong<Vim extends VimDocument>(vims: Vim[], text: string): Vim {
  const exact = vims.filter(({ id, name }) => id === text || name === text);
  const matches = exact.length > 0 ? exact : vims.filter(({ id }) => isPrefixOf(id, text));
  const vim = theOnly(matches, 'VIMs', text);
  if (vim) return vim;
  throw new Error(`No VIM has the name or id '${text}'. \`gybe vim list\` shows them.`);
}

/** Returns the namespaces that the VIM was registered for. */
export function namespacesOf({ extra }: VimDocument): string[] {
  return [extra.namespace, extra.other_namespaces]
    .flat()
    .filter((name) => typeof name === 'string');
}

export async function defaultVim(api: ApiClient): Promise<VimDocument | undefined> {
  return defaultAmong(await listVims(api), '--vim');
}

/** `option` is how the user can choose another. */
export function defaultAmong<Vim extends VimDocument>(vims: Vim[], option: string) {
  if (vims.length < 2) return vims[0];
  const vim = theOnly(
    vims.filter(({ is_default }) => is_default),
    'VIMs',
    'the default',
  );
  if (vim) return vim;
  const names = vims.map(({ name }) => name).join(', ');
  throw new Error(`No VIM is the default. Choose with ${option}: ${names}.`);
}

/** Changes nothing. */
export async function planRegistration(
  { api }: Session,
  login: VimLogin,
  options: { name?: string } = {},
): Promise<Registration> {
  const vims = await listVims(api);
  const currentDefault = vims.find(({ is_default }) => is_default);
  const { name: context, identity = {}, server } = login;
  const user = identity.kubeconfig_user;
  // Every k3s calls its context `default`, and every kubeadm `kubernetes-admin@kubernetes`.
  const { proxy_url: proxy } = login.credentials;
  const place = `${context}@${URL.parse(typeof proxy === 'string' ? proxy : server)?.host ?? ''}`;
  const names = options.name
    ? [options.name]
    : [context, place, ...(user ? [`${user}:${place}`] : [])];
  // Another user may have fewer rights than the VIM's instances need, and another proxy may lead to
  // another site. So only --name swaps one in.
  const isSameLogin = ({ auth_cred, extra }: VimDocument) =>
    Object.entries(identity).every(([key, value]) => extra[key] === value) &&
    ROUTE_KEYS.every((key) => (auth_cred[key] ?? null) === (login.credentials[key] ?? null));
  const isSame = (vim: VimDocument) =>
    vim.auth_url === server && (Boolean(options.name) || isSameLogin(vim));
  const existing = vims.find((vim) => names.includes(vim.name) && isSame(vim));
  const name = existing?.name ?? names.find((each) => !vims.some((vim) => vim.name === each));
  if (name) return { name, login, existing, currentDefault };
  throw new Error(
    `Another VIM is called ${names[0] ?? ''}. Choose a name with \`gybe vim add --name\`.`,
  );
}

/** A conductor logs in first, so credentials that do not work replace none that do. */
export async function register(
  { api, progress }: Session,
  { name, login, existing, currentDefault }: Registration,
): Promise<VimDocument> {
  progress.status(`Logging in to ${login.server}`);
  // `gybe vim add --in-cluster` has no namespace of its own to replace the earlier ones with.
  const [namespace, ...others] = login.namespaces ?? (existing ? namespacesOf(existing) : []);
  const other_namespaces = others.length > 0 ? others : undefined;
  const fields = {
    auth_cred: login.credentials,
    extra: { ...existing?.extra, namespace, other_namespaces, ...login.identity },
  };
  const identity = { name, type: login.type, auth_url: login.server } as const;
  const vim = { ...fields, ...identity, is_default: !currentDefault };
  try {
    if (existing) return await changeVim(api, existing.id, fields);
    return (await api.request('POST /v1.0/vims', { body: { vim } })).vim;
  } catch (error) {
    if (!(error instanceof Refusal) || !login.inOwnTerms) throw error;
    throw new Refusal(login.inOwnTerms(error.message), error.status);
  }
}

export async function changeVim(
  api: ApiClient,
  id: string,
  vim: BodyOf<'PUT /v1.0/vims/{id}'>['vim'],
): Promise<VimDocument> {
  return (await api.request('PUT /v1.0/vims/{id}', { params: { id }, body: { vim } })).vim;
}

export function describeRegistration({ name, login, existing }: Registration, isDone: boolean) {
  const vim = `VIM ${name} (${login.server})`;
  if (existing) return `${isDone ? 'Renewed' : 'Would renew'} the credentials of ${vim}.`;
  return `${isDone ? 'Registered' : 'Would register'} ${vim}.`;
}
