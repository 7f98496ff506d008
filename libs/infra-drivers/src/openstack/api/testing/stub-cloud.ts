import type { VimConnectionInfo } from '@gybe/sol-models';
import {
  startStub,
  type StubReply,
  type StubRequest,
} from '../../../kubernetes/testing/stub-server.js';

export const PASSWORD = 'open-sesame';
export const PROJECT_ID = 'project-1';
const TYPES = ['orchestration', 'compute', 'image', 'network', 'volumev3', 'placement'];

interface StubOptions {
  regions?: string[];
  lifetimeMs?: number;
  types?: string[];
  /** By type, for a service that the catalog is to place on another server. */
  origins?: Record<string, string>;
  /** Whether Keystone takes a login with this body. */
  accepts?: (body: string) => boolean;
}

/**
 * A Keystone, for the answers that a real cloud cannot be made to give on demand. `handle` answers
 * for the services, which are at `/<region>/<interface>/<type>`. Tokens are `token-1` and so on.
 */
export async function startStubCloud(
  handle: (request: StubRequest) => StubReply | Promise<StubReply>,
  {
    regions = ['one'],
    lifetimeMs = 3_600_000,
    types = TYPES,
    origins = {},
    accepts,
  }: StubOptions = {},
) {
  let logins = 0;
  const endpointsOf = (type: string) =>
    regions.flatMap((region) =>
      ['internal', 'public'].map((name) => ({
        interface: name,
        region_id: region,
        url: `${origins[type] ?? stub.url}/${region}/${name}/${type}`,
      })),
    );
  const logIn = (): StubReply => {
    const token = {
      issued_at: new Date(0),
      expires_at: new Date(lifetimeMs),
      project: { id: PROJECT_ID, name: 'nfv' },
      catalog: types.map((type) => ({ type, endpoints: endpointsOf(type) })),
    };
    return { status: 201, headers: { 'X-Subject-Token': `token-${++logins}` }, body: { token } };
  };
  const stub = await startStub(async (request) => {
    if (request.url.pathname === '/v3/auth/tokens') {
      return accepts?.(request.body) === false ? { status: 401 } : logIn();
    }
    return { headers: { 'X-Openstack-Request-Id': 'req-1' }, ...(await handle(request)) };
  });
  const vim: VimConnectionInfo = {
    vimType: 'ETSINFV.OPENSTACK_KEYSTONE.V_3',
    interfaceInfo: { endpoint: `${stub.url}/v3` },
    accessInfo: { username: 'nfv', password: PASSWORD, project: 'nfv' },
  };
  return { ...stub, vim, logins: () => logins };
}
