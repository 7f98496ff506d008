import { Problem, type VimConnectionInfo } from '@gybe/sol-models';
import type { User } from '@kubernetes/client-node';
import { Fields, readProxy, readTls } from '../../http/connection-info.js';
import type { Connection, Issuer } from './connection.js';
import { podConnection, type PodIdentity } from './login/in-cluster.js';
import { oidcLogin } from './login/oidc.js';
import { pluginLogin, type PluginOptions } from './login/plugin.js';

/** These are the ways in which the operator lets Gybe log in as itself. */
export interface OwnLogins extends PluginOptions {
  pod?: PodIdentity;
}

/** Throws a `Problem` that names the field at fault, and never quotes a value. */
export function readConnection(vim: VimConnectionInfo, own: OwnLogins = {}): Connection {
  const interfaceInfo = new Fields('interfaceInfo', vim.interfaceInfo);
  const accessInfo = new Fields('accessInfo', vim.accessInfo);
  // `interfaceInfo` then has no say, so that the Pod's token goes to no other server.
  if (accessInfo.flag('in_cluster')) return podConnection(own.pod);
  const server = interfaceInfo.url('endpoint').replace(/\/+$/, '');
  const { ca, cert, key, rejectUnauthorized, servername } = readTls(interfaceInfo, accessInfo);
  const cluster = {
    name: 'vim',
    server,
    caData: base64(ca),
    skipTLSVerify: !rejectUnauthorized,
    tlsServerName: servername,
  };
  const proxy = readProxy(interfaceInfo, accessInfo);
  const exec = vim.accessInfo?.exec;
  const { issuer, ...login }: ReturnType<typeof readLogin> = exec
    ? { issuer: pluginLogin(exec, { cluster, proxy }, own) }
    : readLogin(accessInfo);
  const user = {
    name: 'gybe',
    ...(cert && { certData: base64(cert), keyData: base64(key) }),
    ...login,
  };
  if (!issuer && !user.token && !user.password && !user.certData) {
    throw new Problem(
      400,
      'accessInfo needs bearer_token, username and password, or client_cert and client_key.',
    );
  }
  const secrets = ['password', 'client_secret'].flatMap((name) => accessInfo.optional(name) ?? []);
  return { cluster, user, proxy, issuer, secrets };
}

function readLogin(
  access: Fields,
): Pick<User, 'token' | 'username' | 'password'> & { issuer?: Issuer } {
  if (access.optional('oidc_token_url')) {
    const secret = access.optional('client_secret');
    const form = {
      grant_type: 'password',
      scope: 'openid',
      username: access.required('username'),
      password: access.required('password'),
      client_id: access.required('client_id'),
      ...(secret && { client_secret: secret }),
    };
    return { issuer: oidcLogin(access.url('oidc_token_url'), form) };
  }
  const token = access.optional('renewed_token') ?? access.optional('bearer_token')?.trim();
  if (token) {
    if (!/^[!-~]+$/.test(token)) throw access.problem('bearer_token', 'must be one line of ASCII');
    return { token };
  }
  if (!access.optional('password')) return {};
  return { username: access.required('username'), password: access.required('password') };
}

function base64(pem: string | undefined): string | undefined {
  return pem && Buffer.from(pem).toString('base64');
}
