import { OutgoingHttp } from '@gybe/service-kit';
import type { VnfInstance, VnfInterface } from '@gybe/sol-models';
import { startPeer } from '@gybe/test-kit';
import { describe, expect, test } from '@jest/globals';
import { findEndpoint, VnfClient } from './vnf-client.js';

const API = { path: '/vnfconfig/v1', version: '1.2.0' };
const authentication = {
  authType: ['BASIC' as const],
  paramsBasic: { userName: 'gybe', password: 'hunter2' },
};
const declared: VnfInterface = { scheme: 'http', port: 80, path: '/a', cpdIds: ['CP'], data: {} };
const instanceWith = (fields: object) => fields as VnfInstance;

describe('finding an endpoint', () => {
  test("takes the instance's address before the descriptor's, and its login for either", () => {
    const named = { ...declared, host: 'upf.{namespace}.svc' };
    const instantiatedVnfInfo = { metadata: { namespace: 'core' } };
    const find = (vnf: object) =>
      findEndpoint(
        instanceWith({ instantiatedVnfInfo, extensions: { vnfEndpoints: { vnf } } }),
        'VNF',
        named,
      );
    expect(find({ authentication })).toEqual({ url: 'http://upf.core.svc:80/a', authentication });
    expect(find({ url: 'https://upf.example' })).toEqual({ url: 'https://upf.example' });
    expect(findEndpoint(instanceWith({}), 'VNF', named)).toBeUndefined();
    expect(findEndpoint(instanceWith({ instantiatedVnfInfo }), 'MGMT', named)).toBeUndefined();
  });

  test('takes the address of a target CP where the descriptor has no host', () => {
    const cp = (cpdId: string, address: string) => ({
      cpdId,
      cpProtocolInfo: [{ ipOverEthernet: { ipAddresses: [{ addresses: [address] }] } }],
    });
    const extCpInfo = [cp('other', '192.0.2.1'), cp('CP', '2001:db8::7')];
    const instance = instanceWith({ instantiatedVnfInfo: { extCpInfo } });
    expect(findEndpoint(instance, 'VNF', declared)?.url).toBe('http://[2001:db8::7]:80/a');
    const cnf = instanceWith({ instantiatedVnfInfo: { virtualCpInfo: [cp('CP', '192.0.2.2')] } });
    expect(findEndpoint(cnf, 'VNF', declared)?.url).toBe('http://192.0.2.2:80/a');
  });

  test.each([
    [{ vnf: { url: 'http://me:pw@upf.example' } }, "'extensions/vnfEndpoints/vnf/url' must be"],
    [{ mgmt: { url: 'em.example' } }, "'extensions/vnfEndpoints/mgmt/url' must be"],
    [
      { vnf: { authentification: {} } },
      "Did you mean 'extensions/vnfEndpoints/vnf/authentication'",
    ],
  ])('refuses %j', (vnfEndpoints, message) => {
    const instance = instanceWith({ extensions: { vnfEndpoints } });
    expect(() => findEndpoint(instance, 'VNF', undefined)).toThrow(message);
  });
});

describe('calling an endpoint', () => {
  test('logs in, names the version, and masks its password in messages', async () => {
    const peer = await startPeer(() => ({ status: 200, body: { error: { title: 'hunter2?' } } }));
    const http = new OutgoingHttp({ outgoingTimeoutSeconds: 10 });
    const client = new VnfClient(http, { url: `${peer.url}/vnfconfig/v1/`, authentication }, API);
    const reply = await client
      .send({ method: 'PATCH', path: '/configuration', body: {}, messageFields: ['title'] })
      .finally(() => peer.stop());
    expect(reply.body).toEqual({ error: { title: '***?' } });
    expect(peer.requests).toMatchObject([
      {
        method: 'PATCH',
        path: '/vnfconfig/v1/configuration',
        headers: { version: '1.2.0', authorization: `Basic ${btoa('gybe:hunter2')}` },
      },
    ]);
    expect(client.locate('http://localhost:1/x', '/configuration')?.href).toBe(`${peer.url}/x`);
  });

  test('refuses an address that the settings forbid', () => {
    const http = new OutgoingHttp({ outgoingTimeoutSeconds: 10, refusedNetworks: ['127.0.0.0/8'] });
    expect(() => new VnfClient(http, { url: 'http://127.0.0.1' }, API)).toThrow('refusedNetworks');
  });
});
