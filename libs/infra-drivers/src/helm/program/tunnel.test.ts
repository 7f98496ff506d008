import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { AddressRule } from '@gybe/service-kit';
import { startPeer, type HttpPeer } from '@gybe/test-kit';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { withTunnel } from './tunnel.js';

let cluster: HttpPeer;
beforeEach(async () => {
  cluster = await startPeer(() => ({ status: 200 }));
});
afterEach(() => cluster.stop());

/** Resolves to the status that the tunnel gives one request, made as Helm would make it. */
function statusOf(authorization: string, { hasPassword }: { hasPassword: boolean }) {
  const credentials = { tls: { rejectUnauthorized: true }, authorization };
  const options = {
    server: cluster.url,
    login: { current: () => Promise.resolve(credentials), forget: () => false },
    route: { addressRule: new AddressRule(), requestTimeoutMs: 30_000 },
  };
  return withTunnel(options, async (kubeconfig) => {
    expect(kubeconfig).not.toContain('planted');
    const { port, username, password } = new URL(
      /"proxy-url":"([^"]*)"/.exec(kubeconfig)?.[1] ?? '',
    );
    const login = `Basic ${btoa(`${username}:${hasPassword ? password : 'other'}`)}`;
    const headers = { 'Proxy-Authorization': login };
    const request = get({ host: '127.0.0.1', port, path: `${cluster.url}/version`, headers });
    const [reply] = (await once(request, 'response')) as [IncomingMessage];
    return reply.resume().statusCode;
  });
}

test("the VIM's credentials serve only a caller with the run's password", async () => {
  expect(await statusOf('Bearer planted', { hasPassword: false })).toBe(407);
  expect(cluster.requests).toEqual([]);
  expect(await statusOf('Bearer planted', { hasPassword: true })).toBe(200);
  expect(cluster.requests).toMatchObject([{ headers: { authorization: 'Bearer planted' } }]);
});

test('a token that cannot be sent fails the request, and not the process', async () => {
  expect(await statusOf('Bearer planted\n', { hasPassword: true })).toBe(502);
});
