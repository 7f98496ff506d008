import { inRegistryTerms, withCredentials } from '@gybe/api-server/vim-credentials';
import { ClusterPool, planBootstrap } from '@gybe/infra-drivers';
import { createLogger, type CredentialPlugin } from '@gybe/service-kit';
import {
  describeRight,
  isJsonObject,
  KUBERNETES_VIM_TYPE,
  messageOf,
  pluginNameOf,
} from '@gybe/sol-models';
import type { Session } from '../session.js';
import { textOf } from './config-values.js';
import { namespacesOf, type Registration, type VimLogin } from './registry.js';

const DEFAULT_TOKEN_HOURS = 24;
/** A plugin may wait for its user to sign in with a browser. */
const TIMEOUT_MS = 300_000;
/** These keys of a kubeconfig's credentials say how to reach its cluster. The rest is the user's own. */
const CLUSTER_KEYS = [
  'ssl_ca_cert',
  'cert_verify',
  'tls_server_name',
  'proxy_url',
  'proxy_password',
];

/**
 * Uses the registration's login, on this machine, to make a ServiceAccount. Resolves to the
 * registration of that account, which has nothing of the user's login. A dry run makes nothing.
 */
export async function bootstrap(
  { api, progress, isDryRun }: Session,
  registration: Registration,
  tokenHours = DEFAULT_TOKEN_HOURS,
): Promise<Registration> {
  const { login, existing } = registration;
  // The instances of a VIM that was bootstrapped before keep their rights, and it keeps its account.
  const earlier = existing?.auth_cred.token_lifetime_seconds ? namespacesOf(existing) : [];
  const [home, ...others] = new Set([...earlier, ...(login.namespaces ?? [])]);
  if (home === undefined) throw new Error('Say with --namespace where Gybe may deploy.');
  const { role } = await api.request('GET /gybe/v1/whoami');
  // Gybe would refuse too, but only after the account had been made.
  if (role !== 'admin')
    throw new Error(`To register a VIM takes the role admin, and yours is ${role}.`);

  const pool = new ClusterPool({
    logger: createLogger('silent'),
    concurrencyPerVim: 8,
    requestTimeoutMs: TIMEOUT_MS,
    plugins: ownPlugin(login),
    onPluginMessage: (text) => progress.line(text.trimEnd()),
  });
  try {
    progress.status(`Logging in to ${login.server}`);
    const endpoint = { vimType: KUBERNETES_VIM_TYPE, interfaceInfo: { endpoint: login.server } };
    const cluster = pool.get(withCredentials(endpoint, login.credentials));
    const plan = await planBootstrap(cluster, [home, ...others], new AbortController().signal);
    for (const right of plan.withheld) {
      progress.warn(
        `Your login cannot grant this, which is for ${right.purpose ?? ''}: ${describeRight(right)}.`,
      );
    }
    const token = isDryRun ? {} : await plan.run(tokenHours * 3600);
    progress.line(`${isDryRun ? 'Would apply' : 'Applied'} ${plan.objects.join(', ')}.`);
    const route = Object.fromEntries(CLUSTER_KEYS.map((key) => [key, login.credentials[key]]));
    const credentials = { ...route, ...token };
    return { ...registration, login: { ...login, namespaces: [home, ...others], credentials } };
  } catch (cause) {
    const message = inRegistryTerms(messageOf(cause));
    throw new Error(login.inOwnTerms?.(message) ?? message, { cause });
  } finally {
    pool.close();
  }
}

/** On its user's machine a plugin runs as it would for kubectl, with the whole environment. */
function ownPlugin({ credentials: { exec } }: VimLogin): Record<string, CredentialPlugin> {
  if (!isJsonObject(exec)) return {};
  const path = textOf(exec.command) ?? '';
  const variables = Array.isArray(exec.env) ? exec.env.filter(isJsonObject) : [];
  const vimEnv = variables.flatMap(({ name }) => textOf(name) ?? []);
  return { [pluginNameOf(path)]: { path, env: Object.keys(process.env), vimEnv } };
}
