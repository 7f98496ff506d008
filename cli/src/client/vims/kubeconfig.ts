import { dirname, resolve } from 'node:path';
import { isJsonObject, parseConfigFile, type JsonObject } from '@gybe/sol-models';
import { readText } from '../text-file.js';
import type { VimLogin } from './registry.js';

// Not @kubernetes/client-node's reader, which knows no `tokenFile` and quotes the file in errors.

const YAML_TRUE = /^(true|yes|y|on)$/i;
const TOKEN_ADVICE = "Give it a ServiceAccount's token: see docs/how-to/connect-a-vim.md.";

export async function readKubeconfig(file: string, contextName?: string): Promise<VimLogin> {
  const config = new Kubeconfig(
    file,
    parseConfigFile(await readText(file, 'the kubeconfig'), file),
  );
  const name = contextName ?? config.currentContext();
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
  const ignored = ['proxy-url', 'tls-server-name'].filter((key) => cluster[key]);
  return {
    type: 'kubernetes',
    name,
    user: userName,
    server,
    namespace: textOf(context.namespace),
    credentials: {
      // Null removes what an earlier registration has stored.
      ssl_ca_cert: (await config.pem(cluster, 'certificate-authority')) ?? null,
      cert_verify: !YAML_TRUE.test(textOf(cluster['insecure-skip-tls-verify']) ?? ''),
      ...(await loginOf(config, userName)),
    },
    inOwnTerms: inKubeconfigTerms,
    warnings: ignored.map((key) => `${file}: Gybe does not use the cluster's ${key}.`),
  };
}

/** The registry's advice names its own fields, which a kubeconfig does not have. */
function inKubeconfigTerms(advice: string): string {
  return advice
    .replaceAll('auth_cred.ssl_ca_cert', "the kubeconfig's certificate-authority")
    .replaceAll('auth_cred.cert_verify to false', 'insecure-skip-tls-verify to true')
    .replaceAll(/(the VIM's )?\bauth_cred\b(?![./])/g, 'the kubeconfig')
    .replaceAll(/\bauth_url\b/g, "the kubeconfig's server");
}

async function loginOf(config: Kubeconfig, name: string): Promise<JsonObject> {
  const user = config.entry('user', name);
  const fault = (complaint: string) => config.fault(`user '${name}' ${complaint}`);
  // Without the impersonation, Gybe would have more rights than the file means to give.
  if (user.as) throw fault(`impersonates another, which Gybe cannot do. ${TOKEN_ADVICE}`);

  const client_cert = await config.pem(user, 'client-certificate');
  const client_key = await config.pem(user, 'client-key');
  if (!client_cert !== !client_key) throw fault('needs both a client certificate and its key.');
  const bearer_token = ((await config.referenced(user, 'tokenFile')) ?? textOf(user.token))?.trim();
  if (bearer_token || client_cert) return { bearer_token, client_cert, client_key };
  const [username, password] = [textOf(user.username), textOf(user.password)];
  if (username && password) return { username, password };

  const plugin = ['exec', 'auth-provider'].find((key) => user[key]);
  if (!plugin) throw fault('has no token, client certificate or password.');
  throw fault(
    `logs in through an ${plugin} plugin. Gybe cannot run it, and what it gives soon expires. ` +
      TOKEN_ADVICE,
  );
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
    return path && readText(resolve(dirname(this.file), path), `the kubeconfig's ${key}`);
  }

  private names(kind: string): string[] {
    return this.entries(kind).flatMap(({ name }) => textOf(name) ?? []);
  }

  private entries(kind: string): JsonObject[] {
    const list = this.document[`${kind}s`];
    return Array.isArray(list) ? list.filter(isJsonObject) : [];
  }
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
