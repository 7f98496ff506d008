import type { VimConnectionInfo } from '@gybe/sol-models';
import { Fields, readTls, type VimTls } from '../../http/connection-info.js';

const INTERFACES = ['public', 'internal', 'admin'];

/**
 * An OpenStack VIM's validated connection info. The user, project and domains are names, not ids.
 */
export interface Connection {
  /** The root of Keystone's v3 API, with no trailing slash. */
  keystone: string;
  tls: VimTls;
  username: string;
  password: string;
  userDomain: string;
  project: string;
  projectDomain: string;
  region?: string;
  /** Which of the catalog's endpoints to call. */
  interface: string;
}

/** Throws a `Problem` that names the field at fault, and never quotes a value. */
export function readConnection(vim: VimConnectionInfo): Connection {
  const interfaceInfo = new Fields('interfaceInfo', vim.interfaceInfo);
  const accessInfo = new Fields('accessInfo', vim.accessInfo);
  if (interfaceInfo.optional('tokenEndpoint')) {
    throw interfaceInfo.problem('tokenEndpoint', 'is not supported: log in with a password');
  }
  if (interfaceInfo.optional('proxy_url')) {
    throw interfaceInfo.problem('proxy_url', 'is only for a Kubernetes cluster');
  }
  return {
    keystone: keystoneRoot(interfaceInfo.url('endpoint')),
    tls: readTls(interfaceInfo, accessInfo),
    username: accessInfo.required('username'),
    password: accessInfo.required('password'),
    userDomain: accessInfo.optional('userDomain') ?? 'Default',
    project: accessInfo.required('project'),
    projectDomain: accessInfo.optional('projectDomain') ?? 'Default',
    region: accessInfo.optional('region'),
    interface: readInterface(interfaceInfo),
  };
}

/** An `openrc` file may give Keystone's URL with the version or without. */
export function keystoneRoot(url: string): string {
  return `${new URL(url).href.replace(/(\/v3)?\/*$/, '')}/v3`;
}

function readInterface(interfaceInfo: Fields): string {
  // `OS_ENDPOINT_TYPE` spells them `publicURL` and so on.
  const name = interfaceInfo.optional('interface')?.replace(/URL$/, '') ?? 'public';
  if (INTERFACES.includes(name)) return name;
  throw interfaceInfo.problem('interface', `must be one of ${INTERFACES.join(', ')}`);
}
