import type { VimConnectionInfo } from '@gybe/sol-models';
import { Fields, readTls, type VimTls } from '../../http/connection-info.js';

const INTERFACES = ['public', 'internal', 'admin'];

/** Keystone finds a thing by its id, or by its name in a domain. */
type Named = { id: string } | { name: string; domain?: Named };

/** An OpenStack VIM's validated connection info. */
export interface Connection {
  /** The root of Keystone's v3 API, with no trailing slash. */
  keystone: string;
  tls: VimTls;
  /** This is the `identity` of a request for a token, with the `secret` in it. */
  identity: object;
  secret: string;
  /** An application credential has none, since it belongs to one project. */
  project?: Named;
  region?: string;
  /** Which of the catalog's endpoints to call. */
  interface: string;
}

/** Throws a `Problem` that names the field at fault, and never quotes a value. */
export function readConnection(vim: VimConnectionInfo): Connection {
  const interfaceInfo = new Fields('interfaceInfo', vim.interfaceInfo);
  const accessInfo = new Fields('accessInfo', vim.accessInfo);
  if (interfaceInfo.optional('tokenEndpoint')) {
    throw interfaceInfo.problem(
      'tokenEndpoint',
      'is not supported: log in with a password or an application credential',
    );
  }
  if (interfaceInfo.optional('proxy_url')) {
    throw interfaceInfo.problem('proxy_url', 'is only for a Kubernetes cluster');
  }
  return {
    keystone: keystoneRoot(interfaceInfo.url('endpoint')),
    tls: readTls(interfaceInfo, accessInfo),
    ...readLogin(accessInfo),
    region: accessInfo.optional('region'),
    interface: readInterface(interfaceInfo),
  };
}

function readLogin(access: Fields): Pick<Connection, 'identity' | 'secret' | 'project'> {
  const named = (nameKey: string, idKey: string, domainKey: string): Named => {
    const [id, domainId] = [access.optional(idKey), access.optional(`${domainKey}Id`)];
    if (id && !access.optional(nameKey)) return { id };
    const domainName = access.optional(domainKey);
    const domain = domainId && !domainName ? { id: domainId } : { name: domainName ?? 'Default' };
    return { name: access.required(nameKey), domain };
  };
  const user = () => named('username', 'userId', 'userDomain');
  const [id, name] = ['id', 'name'].map((key) => access.optional(`application_credential_${key}`));
  if (id ?? name ?? access.optional('application_credential_secret')) {
    const secret = access.required('application_credential_secret');
    const credential =
      name && !id ? { name, user: user() } : { id: access.required('application_credential_id') };
    const identity = {
      methods: ['application_credential'],
      application_credential: { ...credential, secret },
    };
    return { identity, secret };
  }
  const [who, password] = [user(), access.required('password')];
  return {
    identity: { methods: ['password'], password: { user: { ...who, password } } },
    secret: password,
    project: named('project', 'projectId', 'projectDomain'),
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
