import type { ServerResponse } from 'node:http';
import { AddressRule, createLogger } from '@gybe/service-kit';
import type { VimConnectionInfo } from '@gybe/sol-models';
import { eventually, startProxy, testCluster } from '@gybe/test-kit';
import { afterEach, expect, jest, test } from '@jest/globals';
import { useCluster } from '../testing/cluster-fixture.js';
import { object } from '../testing/manifests.js';
import { startStub } from '../testing/stub-server.js';
import { testVim } from '../testing/test-vnf.js';
import { readConnection } from './read-connection.js';
import { Transport } from './transport.js';
import { WatchHub, type Change } from './watch.js';

const SECRETS = { apiVersion: 'v1', kind: 'Secret', plural: 'secrets' };
const { kube, newVnf } = useCluster();
const cleanUps: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

function openHub(vim: VimConnectionInfo): WatchHub {
  const transport = new Transport(readConnection(vim), {
    addressRule: new AddressRule(),
    requestTimeoutMs: 20_000,
  });
  const hub = new WatchHub(transport, createLogger('silent'));
  cleanUps.unshift(() => [hub, transport].forEach((each) => each.close()));
  return hub;
}

function hubOf(vim: VimConnectionInfo) {
  const hub = openHub(vim);
  return (namespace: string, name: string) => {
    const heard: (Change | 'unknown')[] = [];
    hub.listen({ ...SECRETS, namespace, name }, (change) => heard.push(change));
    return heard;
  };
}

test('after a cut, listeners are told so and hear of changes again, without secret values', async () => {
  const { ns } = await newVnf();
  const proxy = await startProxy(testCluster().server);
  cleanUps.push(() => proxy.stop());
  const heard = hubOf(testVim(undefined, { endpoint: proxy.url }))(ns.name, 'keys');
  await eventually(() => heard.length === 1);

  proxy.cut();
  proxy.restore();
  await eventually(() => heard.length === 2);
  for (const name of ['other', 'keys']) {
    await kube.post(ns.path('secrets'), object('v1', 'Secret', name, { stringData: { pin: '1' } }));
  }
  await eventually(() => heard.length === 3);

  expect(heard).toMatchObject(['unknown', 'unknown', { object: { metadata: { name: 'keys' } } }]);
  expect(heard[2]).not.toHaveProperty('object.data');
});

test('listeners share one watch, which starts afresh when its version has expired', async () => {
  let version = 0;
  const stub = await startStub(({ url }, response) => {
    if (!url.searchParams.has('watch'))
      return { body: { metadata: { resourceVersion: `${++version}` } } };
    if (version === 1)
      return { body: { type: 'ERROR', object: { code: 410, message: 'too old' } } };
    response.flushHeaders();
    return undefined;
  });
  cleanUps.push(stub.close);
  const listen = hubOf(testVim(undefined, { endpoint: stub.url }));

  const listeners = [listen('a', 'keys'), listen('b', 'keys')];
  await eventually(() => listeners.every((heard) => heard.length === 2));

  const versions = stub.requests.flatMap(({ url }) => url.searchParams.getAll('resourceVersion'));
  expect(versions).toEqual(['1', '2']);
});

test.each([
  ['goes silent is opened again', true, 2],
  ['nobody listens to is closed', false, 1],
])('a watch that %s', async (_, keepListening, connections) => {
  const open = new Set<ServerResponse>();
  const stub = await startStub(({ url }, response) => {
    if (!url.searchParams.has('watch')) return { body: { metadata: { resourceVersion: '1' } } };
    open.add(response.on('close', () => open.delete(response)));
    response.flushHeaders();
    return undefined;
  });
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
  cleanUps.push(stub.close, () => jest.useRealTimers());
  const hub = openHub(testVim(undefined, { endpoint: stub.url }));
  let opened = 0;
  const stop = hub.listen(SECRETS, () => opened++);
  await eventually(() => opened === 1);
  const [first] = open;

  if (!keepListening) stop();
  jest.advanceTimersByTime(5 * 60_000);
  jest.useRealTimers();
  await eventually(() => opened === connections && !!first && !open.has(first));

  expect([hub.isWatching, open.size]).toEqual([keepListening, connections - 1]);
});
