import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { isJsonObject, parseConfigFile, type JsonObject } from '@gybe/sol-models';
import { readText } from '../text-file.js';
import { isTrue, textOf } from './config-values.js';
import type { VimLogin } from './registry.js';

// Not @kubernetes/client-node's reader, which knows no `tokenFile` and quotes the file in errors.

const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

export interface KubeconfigOptions {
  context?: string;
  /** The login is used once and not stored, so one that soon expires will do. */
  bootstrap?: boolean;
}

/** Returns the file that kubectl would read. */
export function ownKubeconfig(): string {
  const [file, second] = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  if (second) throw new Error('KUBECONFIG names several files. Choose one with --kubeconfig.');
  return file ?? join(homedir(), '.kube', 'config');
}

export async function readKubeconfig(
  file: string,
  options: KubeconfigOptions = {},
): Promise<VimLogin> {
  const config = new Kubeconfig(
    file,
    parseConfigFile(await readText(file, 'the kubeconfig'), file),
  );
  const name = options.context ?? config.currentContext();
  const context = config.entry('context', name);
  const cluster = config.entry('cluster', textOf(context.cluster) ?? '');
  const userName = textOf(context.user) ?? '';
  const server = textOf(cluster.server);
  if (!server) throw config.fault(`the cluster of context '${name}' has no server.`);
  const url = URL.parse(server);
  // Gybe would refuse it too, but only after it had been shown, with any password in it.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw config.fault(
      `the server of context '${name}' must be an http or https URL with no user or query.`,
    );
  }
  return {
    type: 'kubernetes',
    name,
    identity: { kubeconfig_user: options.bootstrap ? 'bootstrap' : userName },
    server,
    namespaces: [textOf(context.namespace) ?? []].flat(),
    credentials: {
      // Null removes what an earlier registration has stored.
      ssl_ca_cert: (await config.pem(cluster, 'certificate-authority')) ?? null,
      cert_verify: !isTrue(cluster['insecure-skip-tls-verify']),
      tls_server_name: textOf(cluster['tls-server-name']) ?? null,
      token_lifetime_seconds: null,
      ...proxyOf(config, cluster),
      ...(await loginOf(config, userName, cluster, options)),
    },
    inOwnTerms: inKubeconfigTerms,
  };
}

/** The registry's advice names its own fields, which a kubeconfig does not have. */
function inKubeconfigTerms(advice: string): string {
  return advice
    .replaceAll('auth_cred.ssl_ca_cert', "the kubeconfig's certificate-authority")
    .replaceAll('auth_cred.tls_server_name', "the kubeconfig's tls-server-name")
    .replaceAll(/'(vim\/)?auth_cred\/exec/g, "the kubeconfig's 'exec")
    .replaceAll('auth_cred.cert_verify to false', 'insecure-skip-tls-verify to true')
    .replaceAll(/(the VIM's )?\bauth_cred\b(?![./])/g, 'the kubeconfig')
    .replaceAll(/\bauth_url\b/g, "the kubeconfig's server");
}

function proxyOf(config: Kubeconfig, cluster: JsonObject): JsonObject {
  const text = textOf(cluster['proxy-url']);
  if (text === undefined) return { proxy_url: null, proxy_password: null };
  const url = URL.parse(text);
  if (!url?.hostname || !/^(https?|socks5):$/.test(url.protocol)) {
    throw config.fault('proxy-url must be an http, https or socks5 URL.');
  }
  const proxy_password = unescape(url.password) || null;
  url.password = '';
  return { proxy_url: url.href, proxy_password };
}

async function loginOf(
  config: Kubeconfig,
  name: string,
  cluster: JsonObject,
  { bootstrap }: KubeconfigOptions,
): Promise<JsonObject> {
  const user = config.entry('user', name);
  const fault = (complaint: string) => config.fault(`user '${name}' ${complaint}`);
  // Without the impersonation, Gybe would have more rights than the file means to give.
  if (user.as) throw fault('impersonates another, which Gybe cannot do.');

  const client_cert = await config.pem(user, 'client-certificate');
  const client_key = await config.pem(user, 'client-key');
  if (!client_cert !== !client_key) throw fault('needs both a client certificate and its key.');
  const bearer_token = ((await config.referenced(user, 'tokenFile')) ?? textOf(user.token))?.trim();
  if (bearer_token || client_cert) return { bearer_token, client_cert, client_key };
  const [username, password] = [textOf(user.username), textOf(user.password)];
  if (username && password) return { username, password };

  if (isJsonObject(user.exec)) {
    if (user.exec.interactiveMode !== 'Always') return { exec: execOf(config, user.exec, cluster) };
    throw fault('has a plugin that needs a terminal, which Gybe cannot give it.');
  }
  const provider = user['auth-provider'];
  if (!isJsonObject(provider)) throw fault('has no token, client certificate, password or plugin.');
  const { 'id-token': idToken } = isJsonObject(provider.config) ? provider.config : {};
  if (!textOf(idToken))
    throw fault('has an auth-provider that holds no id-token. Use an exec plugin.');
  if (bootstrap) return { bearer_token: idToken };
  throw fault("has an auth-provider's token, which soon expires. Use `gybe vim add --bootstrap`.");
}

function execOf(config: Kubeconfig, exec: JsonObject, cluster: JsonObject): JsonObject {
  const { apiVersion, args, env, provideClusterInfo } = exec;
  const command = textOf(exec.command) ?? '';
  const extensions = Array.isArray(cluster.extensions)
    ? cluster.extensions.filter(isJsonObject)
    : [];
  return {
    apiVersion,
    command: command.includes('/') ? config.pathOf(command) : textOf(command),
    args: args ?? undefined,
    env: env ?? undefined,
    provideClusterInfo: isTrue(provideClusterInfo),
    config: extensions.find(({ name }) => name === EXEC_EXTENSION)?.extension,
  };
}

class Kubeconfig {
  constructor(
    private readonly file: string,
    private readonly document: JsonObject,
  ) {}

  fault(complaint: string): Error {
    return new Error(`${this.file}: ${complaint}`);
  }

  currentContext(): string {
    const names = this.names('context');
    const name = textOf(this.document['current-context']) ?? (names.length === 1 && names[0]);
    if (name) return name;
    if (names.length === 0) throw this.fault('it has no context. Is it a kubeconfig?');
    throw this.fault(`it has no current-context. Choose with --context: ${names.join(', ')}.`);
  }

  entry(kind: 'context' | 'cluster' | 'user', name: string): JsonObject {
    const named = this.entries(kind).find((each) => textOf(each.name) === name);
    if (named) return isJsonObject(named[kind]) ? named[kind] : {};
    const known = this.names(kind).join(', ') || 'none';
    throw this.fault(`there is no ${kind} '${name}'. It has: ${known}.`);
  }

  /** Embedded, or else in a file. */
  async pem(entry: JsonObject, key: string): Promise<string | undefined> {
    const data = textOf(entry[`${key}-data`]);
    if (data === 'DATA+OMITTED' || data === 'REDACTED') {
      throw this.fault(`${key}-data is left out. \`kubectl config view\` needs --raw.`);
    }
    const pem = data ? Buffer.from(data, 'base64').toString() : await this.referenced(entry, key);
    if (pem === undefined || pem.includes('-----BEGIN ')) return pem;
    throw this.fault(data ? `${key}-data is not PEM in base64.` : `${key} is not a PEM file.`);
  }

  /** The text of the file that `key` names, relative to the kubeconfig. */
  async referenced(entry: JsonObject, key: string): Promise<string | undefined> {
    const path = textOf(entry[key]);
    if (path?.includes('\n')) throw this.fault(`${key} must be the path of a file.`);
    return path && readText(this.pathOf(path), `the kubeconfig's ${key}`);
  }

  pathOf(path: string): string {
    return resolve(dirname(this.file), path);
  }

  private names(kind: string): string[] {
    return this.entries(kind).flatMap(({ name }) => textOf(name) ?? []);
  }

  private entries(kind: string): JsonObject[] {
    const list = this.document[`${kind}s`];
    return Array.isArray(list) ? list.filter(isJsonObject) : [];
  }
}
