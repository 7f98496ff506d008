import type { VimDocument } from '@gybe/sol-models';
import { createNamespace, helmProgram, testCluster } from '@gybe/test-kit';
import { afterAll, expect, test } from '@jest/globals';
import { Cli } from '../cli/rig.js';
import { vimOf } from '../testing/cnf.js';
import { deploy } from '../testing/deployment.js';
import { INSTANCES } from '../testing/nfvo.js';
import { startSiteProxy } from './proxies.js';
import { deployChart, expectFollowed, kubeconfigOf } from './rig.js';

const SITE = 'site.invalid:6443';
/** Nothing listens here, and the guard refuses it. */
const REFUSED = '127.0.0.2';

const helm = { GYBE_HELM_PROGRAM: await helmProgram(3) };
const gybe = await deploy('serve', {
  ...helm,
  GYBE_ALLOWED_DESTINATIONS: '127.0.0.1,site.invalid',
});
const cli = new Cli({ ...helm, GYBE_URL: gybe.nfvo.apiUrl });
const proxies = {
  http: await startSiteProxy('http'),
  https: await startSiteProxy('https'),
  socks5: await startSiteProxy('socks5'),
};
afterAll(async () => {
  await gybe.stop();
  for (const proxy of Object.values(proxies)) proxy.stop();
});

const behind = (proxyUrl: string, more: object = {}) => ({
  server: `https://${SITE}`,
  'proxy-url': proxyUrl,
  'tls-server-name': 'localhost',
  ...more,
});
const add = (cluster: object, namespace?: string) => [
  'vim',
  'add',
  '--kubeconfig',
  kubeconfigOf({ cluster, namespace }),
];

test.each(['http', 'https', 'socks5'] as const)(
  'calls, Helm and watches reach a site through a proxy of %s, also after it has cut them',
  async (scheme) => {
    const [proxy, namespace] = [proxies[scheme], await createNamespace()];
    const authorities = { 'certificate-authority-data': btoa(testCluster().caCert + proxy.caCert) };
    const { vim } = await cli.json<{ vim: VimDocument }>(
      ...add(behind(proxy.url(), authorities), namespace),
    );

    await deployChart(cli, vim.name, namespace, scheme);
    proxy.cut();
    await expectFollowed(cli, scheme, namespace);

    expect([...new Set(proxy.asked)]).toEqual([SITE]);
    const shown = [
      await gybe.nfvo.get('/v1.0/vims'),
      await gybe.nfvo.get(`${INSTANCES}?all_fields`),
    ];
    expect(JSON.stringify(shown) + gybe.apiServer.log).not.toMatch(/p(@|%40)ss/);
  },
  90_000,
);

test('sites with one address, context and user stay apart, each by its proxy', async () => {
  expect(await gybe.sql('SELECT DISTINCT id FROM vims')).toHaveLength(3);
  expect(await gybe.sql('SELECT DISTINCT vimKey FROM instances')).toHaveLength(3);
  expect(await cli.json(...add(behind(proxies.socks5.url())), '--dry-run')).toMatchObject({
    action: 'update',
  });
});

test.each([
  ['http', /the proxy 127.0.0.1:\d+ failed: it answered HTTP 407/],
  ['socks5', /the proxy 127.0.0.1:\d+ failed: .*Authentication failed/],
] as const)('a proxy of %s that refuses the password is named', async (scheme, message) => {
  const { cause } = await cli.fails(...add(behind(proxies[scheme].url('planted'))));
  expect(cause).toMatch(message);
  expect(cause).not.toContain('planted');
});

test('the certificate must have the name that is expected, with a proxy and without', async () => {
  const advice = /does not match certificate's altnames.*the kubeconfig's tls-server-name/;
  const unnamed = behind(proxies.http.url(), { 'tls-server-name': undefined });
  expect((await cli.fails(...add(unnamed))).cause).toMatch(advice);
  expect((await cli.fails(...add({ 'tls-server-name': 'other.invalid' }))).cause).toMatch(advice);
  await cli.ok(...add({ ...unnamed, 'tls-server-name': '127.0.0.1' }), '--name', 'by-address');
});

test('the guard covers the proxy, and what it is asked for', async () => {
  const { url, asked } = proxies.socks5;
  for (const cluster of [
    behind(url().replace('127.0.0.1', REFUSED)),
    behind(url(), { server: `https://${REFUSED}:6443` }),
    behind(url(), { server: 'https://other.invalid:6443' }),
  ]) {
    expect((await cli.fails(...add(cluster))).cause).toContain('not among the allowedDestinations');
  }
  expect([...new Set(asked)]).toEqual([SITE]);
});

test("a stored token follows no new route, and a proxy's password is kept from what clients read", async () => {
  const { vims } = await gybe.nfvo.get<{ vims: [VimDocument] }>('/v1.0/vims');
  const put = (proxy_url: string) =>
    gybe.nfvo.send('PUT', `/v1.0/vims/${vims[0].id}`, { vim: { auth_cred: { proxy_url } } });
  const refusal = (status: number, words: string) => ({
    status,
    body: { detail: expect.stringContaining(words) },
  });
  expect(await put(proxies.socks5.url(''))).toMatchObject(refusal(422, 'needs bearer_token'));
  expect(await put(proxies.socks5.url())).toMatchObject(refusal(400, 'proxy_password'));

  const [{ id }] = await gybe.nfvo.get<[{ id: string }]>(INSTANCES);
  const own = { ...vimOf(testCluster()), interfaceInfo: { proxy_url: proxies.http.url() } };
  const patch = await gybe.nfvo.send('PATCH', `${INSTANCES}/${id}`, {
    vimConnectionInfo: { default: own },
  });
  expect(patch).toMatchObject(refusal(400, 'proxy_password'));
});
