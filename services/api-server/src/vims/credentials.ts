import {
  hasProxyPassword,
  isPublicAccessKey,
  MASK,
  Problem,
  ROUTE_KEYS,
  type JsonObject,
  type VimConnectionInfo,
} from '@gybe/sol-models';

// `auth_cred` is one flat map. A connection splits it into `interfaceInfo` and `accessInfo`.

/** These go to `interfaceInfo` as they are. */
const PLAIN_KEYS = ['interface', ...ROUTE_KEYS];

/** The keys of each way to log in. OIDC is the second, with a token URL. */
const LOGINS = [
  ['bearer_token', 'token_lifetime_seconds', 'renewed_token'],
  ['username', 'password', 'oidc_token_url', 'client_id', 'client_secret'],
  ['client_cert', 'client_key'],
  ['in_cluster'],
  ['exec'],
  ['application_credential_id', 'application_credential_name', 'application_credential_secret'],
];

/** These are no secret, but an instance that leaves its registered VIM must not take them along. */
const SHOWN_KEYS = [
  'in_cluster',
  'token_lifetime_seconds',
  'application_credential_id',
  'application_credential_name',
];

/**
 * A connection after the given `auth_cred`. What is left out or masked stays as it is, except
 * that naming one way to log in drops the others, which could otherwise win over it.
 */
export function withCredentials(vim: VimConnectionInfo, authCred: JsonObject): VimConnectionInfo {
  const { ssl_ca_cert: authority, cert_verify: verify, ...rest } = authCred;
  const interfaceInfo = withPlainKeys(vim.interfaceInfo ?? {}, rest);
  const login = Object.fromEntries(
    Object.entries(rest).filter(([key]) => !PLAIN_KEYS.includes(key)),
  );
  if (isBlank(authority)) delete interfaceInfo.ssl_ca_cert;
  else if (authority !== undefined && authority !== MASK) interfaceInfo.ssl_ca_cert = authority;
  if (verify !== undefined) {
    if (isBlank(verify) || toBoolean(verify, 'vim/auth_cred/cert_verify')) {
      delete interfaceInfo.skipCertificateVerification;
    } else interfaceInfo.skipCertificateVerification = true;
  }
  // A stored secret must not be sent on a route that it was never meant for.
  const isRerouted = ROUTE_KEYS.some((key) => interfaceInfo[key] !== vim.interfaceInfo?.[key]);
  const stored = Object.entries(vim.accessInfo ?? {}).filter(
    ([key]) => !isRerouted || isPublicAccessKey(key),
  );
  return { ...vim, interfaceInfo, accessInfo: mergeLogin(Object.fromEntries(stored), login) };
}

function withPlainKeys(stored: JsonObject, given: JsonObject): JsonObject {
  if (hasProxyPassword(given)) {
    throw new Problem(
      400,
      "'vim/auth_cred/proxy_url' has a password. Give it as 'proxy_password'.",
    );
  }
  const merged = new Map(Object.entries(stored));
  for (const key of PLAIN_KEYS) {
    if (isBlank(given[key])) merged.delete(key);
    else if (given[key] !== undefined) merged.set(key, given[key]);
  }
  return Object.fromEntries(merged);
}

function mergeLogin(stored: JsonObject, given: JsonObject): JsonObject {
  const merged = new Map(Object.entries(stored));
  const gives = (key: string) => given[key] !== undefined && !isBlank(given[key]);

  const unnamed = LOGINS.filter((keys) => !keys.some(gives));
  if (unnamed.length < LOGINS.length) for (const key of unnamed.flat()) merged.delete(key);
  // A stored secret must not be sent to a server that it was never meant for.
  if (gives('oidc_token_url') && given.oidc_token_url !== stored.oidc_token_url) {
    merged.delete('password');
    merged.delete('client_secret');
  }

  if (gives('bearer_token') && given.bearer_token !== MASK) merged.delete('renewed_token');

  for (const [key, value] of Object.entries(given)) {
    if (isBlank(value)) merged.delete(key);
    else if (value !== MASK) merged.set(key, value);
    else if (!merged.has(key)) {
      throw new Problem(400, `'vim/auth_cred/${key}' is masked, and its real value is needed.`);
    }
  }
  return Object.fromEntries(merged);
}

export function maskedCredentials({ interfaceInfo, accessInfo }: VimConnectionInfo): JsonObject {
  const { renewed_token: _internal, ...given } = accessInfo ?? {};
  const login = Object.entries(given).map(
    ([key, value]) =>
      [key, isPublicAccessKey(key) || SHOWN_KEYS.includes(key) ? value : MASK] as const,
  );
  return {
    ...Object.fromEntries(login),
    ssl_ca_cert: interfaceInfo?.ssl_ca_cert,
    ...Object.fromEntries(PLAIN_KEYS.map((key) => [key, interfaceInfo?.[key]])),
    cert_verify: interfaceInfo?.skipCertificateVerification ? 'False' : 'True',
  };
}

/** A registration spells these as Keystone's client does, and a connection as SOL003 does. */
const ACCESS_KEYS = new Map([
  ['user_domain_name', 'userDomain'],
  ['project_name', 'project'],
  ['project_domain_name', 'projectDomain'],
  ['region_name', 'region'],
  ['user_id', 'userId'],
  ['user_domain_id', 'userDomainId'],
  ['project_id', 'projectId'],
  ['project_domain_id', 'projectDomainId'],
]);
const CLIENT_KEYS = new Map([...ACCESS_KEYS].map(([client, access]) => [access, client]));

/** What a request says of the login, under the names of `accessInfo`. */
export function fromKeystoneNames(request: { auth_cred?: JsonObject; vim_project?: JsonObject }) {
  const { name: project_name, project_domain_name } = request.vim_project ?? {};
  const scope = Object.entries({ project_name, project_domain_name }).filter(([, value]) => value);
  return renamed({ ...request.auth_cred, ...Object.fromEntries(scope) }, ACCESS_KEYS);
}

export function toKeystoneNames(authCred: JsonObject): JsonObject {
  return renamed(authCred, CLIENT_KEYS);
}

function renamed(values: JsonObject, names: ReadonlyMap<string, string>): JsonObject {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [names.get(key) ?? key, value]),
  );
}

/** A driver's advice names the fields of a connection, which a registration does not have. */
export function inRegistryTerms(advice: string): string {
  return advice
    .replaceAll('interfaceInfo.endpoint', 'auth_url')
    .replaceAll(/accessInfo\.project\b/g, 'vim_project.name')
    .replaceAll(
      'interfaceInfo.skipCertificateVerification to true',
      'auth_cred.cert_verify to false',
    )
    .replaceAll(/\b(interfaceInfo|accessInfo)\b/g, 'auth_cred');
}

/** Tacker's client sends Python's word for a value that is not there. */
function isBlank(value: unknown): boolean {
  return value === null || value === '' || value === 'None';
}

/** Tacker's client sends Python's words for these too. */
export function toBoolean(value: unknown, field: string): boolean {
  const word = typeof value === 'string' ? value.toLowerCase() : value;
  if (word === true || word === 'true') return true;
  if (word === false || word === 'false') return false;
  throw new Problem(400, `'${field}' must be true or false.`);
}
