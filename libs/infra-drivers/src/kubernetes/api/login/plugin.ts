import { execFile, type ExecFileException } from 'node:child_process';
import { createSecureContext } from 'node:tls';
import type { CredentialPlugin } from '@gybe/service-kit';
import { Fields, OneOf, pluginNameOf, Problem, validator } from '@gybe/sol-models';
import { Optional, Type, type Static } from '@sinclair/typebox';
import { redactEnds } from '../../../redact.js';
import { VimFailure } from '../../../vim-failure.js';
import type { Connection, Issued, Issuer, IssuerContext } from '../connection.js';

// See https://kubernetes.io/docs/reference/access-authn-authz/authentication/#client-go-credential-plugins

const MAX_OUTPUT_BYTES = 2 ** 20;
const MAX_QUOTE_LENGTH = 300;
/** A plugin that fails, or whose tokens the cluster turns down, is not run again for each call. */
const PAUSE_MS = 3000;
const GROUP = 'client.authentication.k8s.io';

export interface PluginOptions {
  /** These are the programs that may run, by the name that a kubeconfig has for each. */
  plugins?: Record<string, CredentialPlugin>;
  /** A person's own plugin may say where to sign in. */
  onPluginMessage?: (text: string) => void;
}

const Text = Type.String({ maxLength: 16_384, pattern: '^[^\\u0000]*$' });

/** This is a kubeconfig's `exec`, with the cluster's extension for it as `config`. */
const Exec = Fields({
  apiVersion: OneOf([`${GROUP}/v1`, `${GROUP}/v1beta1`]),
  command: Text,
  args: Optional(Type.Array(Text, { maxItems: 64 })),
  env: Optional(Type.Array(Fields({ name: Text, value: Text }), { maxItems: 64 })),
  provideClusterInfo: Optional(Type.Boolean()),
  config: Optional(Type.Unknown()),
});
type Exec = Static<typeof Exec>;
const readAccessInfo = validator(Fields({ accessInfo: Fields({ exec: Exec }) }));

const readOutput = validator(
  Fields({
    apiVersion: Type.String(),
    kind: OneOf(['ExecCredential']),
    status: Fields({
      token: Optional(Type.String({ pattern: '^[!-~]*$' })),
      clientCertificateData: Optional(Type.String()),
      clientKeyData: Optional(Type.String()),
      expirationTimestamp: Optional(Type.String()),
    }),
  }),
);

type Place = Pick<Connection, 'cluster' | 'proxy'>;

/** Throws a `Problem` unless the operator allows the program, and the variables that `given` sets. */
export function pluginLogin(given: unknown, place: Place, options: PluginOptions): Issuer {
  // Validation drops unknown fields, which must not change the connection's identity.
  const { exec } = readAccessInfo({ accessInfo: { exec: structuredClone(given) } }).accessInfo;
  const plugin = allowed(exec, options);
  let last: { run: Promise<Issued>; endedAt: number; expiresAt?: number } | undefined;
  return async (context) => {
    if (!last || Date.now() >= Math.min(last.endedAt + PAUSE_MS, last.expiresAt ?? Infinity)) {
      const env = environmentOf(plugin, exec, place);
      const run = runPlugin({ path: plugin.path, exec, env }, context, options);
      const expiresAt = (await run.catch(() => undefined))?.expiresAt;
      last = { run, endedAt: Date.now(), expiresAt };
    }
    return last.run;
  };
}

function allowed({ command, env = [] }: Exec, { plugins = {} }: PluginOptions): CredentialPlugin {
  const name = pluginNameOf(command);
  const plugin = Object.hasOwn(plugins, name) ? plugins[name] : undefined;
  if (!plugin) {
    throw new Problem(
      422,
      `The credential plugin '${name}' is not in the conductor's setting credentialPlugins. ` +
        'List it there, or use `gybe vim add --bootstrap`, which needs no plugin on the conductor.',
    );
  }
  const unlisted = env.find((variable) => !plugin.vimEnv?.includes(variable.name));
  if (!unlisted) return plugin;
  throw new Problem(
    422,
    `The variable ${unlisted.name} is not in the 'vimEnv' of '${name}' in the setting credentialPlugins.`,
  );
}

function environmentOf(plugin: CredentialPlugin, exec: Exec, { cluster, proxy }: Place) {
  const info = {
    server: cluster.server,
    'tls-server-name': cluster.tlsServerName,
    'insecure-skip-tls-verify': cluster.skipTLSVerify,
    'certificate-authority-data': cluster.caData,
    'proxy-url': proxy?.href,
    config: exec.config,
  };
  const spec = { interactive: false, cluster: exec.provideClusterInfo ? info : undefined };
  return {
    ...Object.fromEntries((plugin.env ?? []).map((name) => [name, process.env[name]])),
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({
      apiVersion: exec.apiVersion,
      kind: 'ExecCredential',
      spec,
    }),
  };
}

interface Run {
  path: string;
  exec: Exec;
  env: NodeJS.ProcessEnv;
}

async function runPlugin(
  run: Run,
  { requestTimeoutMs: timeout, signal }: IssuerContext,
  { onPluginMessage }: PluginOptions,
): Promise<Issued> {
  const { path, exec, env } = run;
  const limits = { timeout, signal, killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT_BYTES } as const;
  const output = await new Promise<string>((resolve, reject) => {
    const child = execFile(path, exec.args ?? [], { ...limits, env }, (error, stdout, stderr) => {
      if (error) reject(failureOfRun(run, error, stderr, timeout));
      else resolve(stdout);
    });
    child.stdin?.end();
    if (onPluginMessage) child.stderr?.on('data', onPluginMessage);
  });
  return credentialsIn(output, exec);
}

function failure({ command }: Exec, failureClass: 'permanent' | 'transient', what: string) {
  return new VimFailure(failureClass, `The credential plugin '${pluginNameOf(command)}' ${what}`);
}

/** The error's own message is not used, since it repeats the arguments. */
function failureOfRun(
  { exec, env }: Run,
  { code, killed, signal }: ExecFileException,
  stderr: string,
  timeoutMs: number,
): VimFailure {
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
    return failure(exec, 'permanent', `printed more than ${MAX_OUTPUT_BYTES / 2 ** 20} MiB`);
  }
  if (code === 'ENOENT' || code === 'EACCES')
    return failure(exec, 'permanent', `cannot be run: ${code}`);
  if (killed) return failure(exec, 'transient', `took more than ${timeoutMs / 1000} s`);
  const secrets = [env, exec.args?.map((arg) => arg.replace(/^-[^=]*=?/, ''))];
  const lastLine = redactEnds(stderr, secrets).trim().split('\n').at(-1) ?? '';
  const quote = lastLine && `: ${lastLine.slice(0, MAX_QUOTE_LENGTH)}`;
  return failure(exec, 'transient', `ended with ${code ?? signal ?? 'an error'}${quote}`);
}

/** No error quotes the output, which may hold a credential however it is malformed. */
function credentialsIn(output: string, exec: Exec): Issued {
  try {
    const { apiVersion, status } = readOutput(JSON.parse(output));
    const {
      token,
      clientCertificateData: cert,
      clientKeyData: key,
      expirationTimestamp: end,
    } = status;
    const tls = cert && key ? { cert, key } : undefined;
    if (tls) createSecureContext(tls);
    const expiresAt = end ? Date.parse(end) : undefined;
    if (apiVersion === exec.apiVersion && (token || tls) && !Number.isNaN(expiresAt)) {
      return { token, tls, expiresAt };
    }
  } catch {
    // It gets the same message as output that has no credential.
  }
  throw failure(exec, 'permanent', `printed no valid ExecCredential of ${exec.apiVersion}`);
}
