import { afterEach, expect, test } from '@jest/globals';
import type { JsonObject } from '@gybe/sol-models';
import { eventually } from '@gybe/test-kit';
import { UnsecuredJWT } from 'jose';
import { startStub, type StubReply, type StubRequest } from '../testing/stub-server.js';
import { testDriver, testVim } from '../testing/test-vnf.js';

const cleanUps: (() => void)[] = [];
afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

const HEALTHY = { body: { kind: 'APIVersions' } };
const status = (code: number, message: string) => ({
  status: code,
  body: { kind: 'Status', message },
});

async function setUp(handle: Parameters<typeof startStub>[0], requestTimeoutMs = 20_000) {
  const stub = await startStub(handle);
  const driver = testDriver({ concurrencyPerVim: 2, requestTimeoutMs });
  cleanUps.push(stub.close, () => driver.close());
  const check = (
    access: JsonObject = { bearer_token: 'sesame' },
    signal = new AbortController().signal,
  ) => driver.check(testVim(access, { endpoint: stub.url }), signal);
  return { stub, driver, check };
}

test.each<[string, StubReply, RegExp]>([
  ['transient', status(500, 'failed calling webhook "x"'), /HTTP 500, failed calling webhook/],
  ['transient', status(403, 'status unknown for quota: q'), /status unknown/],
  ['transient', { status: 404, body: 'no route' }, /not from a Kubernetes API server/],
  ['transient', { body: '<html>' }, /not JSON/],
  ['permanent', { status: 302, headers: { location: '/elsewhere' } }, /Redirects are not followed/],
  ['permanent', status(403, 'token sesame is banned'), /token \*\*\* is banned/],
])('a %s failure: %j', async (failureClass, reply, message) => {
  const { stub, check } = await setUp(() => reply);

  await expect(check()).rejects.toMatchObject({
    failureClass,
    message: expect.stringMatching(message),
  });
  expect(stub.requests).toHaveLength(1);
});

test.each<[string, StubReply, StubReply]>([
  ['has no roles yet', status(403, 'User "ops" cannot get path "/api"'), { status: 403 }],
  ['is not yet ready', HEALTHY, { status: 500, body: '[+]ping ok\n[-]informer-sync failed\n' }],
])('a 403 from a server that %s is transient, and no missing right', async (_, api, readyz) => {
  const denied = status(403, 'User "ops" cannot list resource "namespaces"');
  const replies = [HEALTHY, denied, api, readyz];
  const { check } = await setUp(() => replies.shift());

  await expect(check()).rejects.toMatchObject({
    failureClass: 'transient',
    message: expect.stringMatching(/cannot list resource.*starting/),
  });
});

test('a reply that never ends runs into the time limit', async () => {
  const { check } = await setUp((_, response) => void response.write('{'), 100);

  await expect(check()).rejects.toMatchObject({
    failureClass: 'transient',
    message: expect.stringContaining('no answer within 0.1 s'),
  });
});

test('a username and password are sent as HTTP Basic', async () => {
  const { stub, check } = await setUp(() => HEALTHY);

  await check({ username: 'ops', password: 'pw' });

  expect(stub.requests[0]?.headers.authorization).toBe(`Basic ${btoa('ops:pw')}`);
});

test('a list is read to its last page', async () => {
  const page = ({ url }: StubRequest) => {
    const name = url.searchParams.get('continue') ?? 'first';
    const metadata = { continue: name === 'first' ? 'a+b/=' : '' };
    return { body: { ...HEALTHY.body, metadata, items: [{ metadata: { name } }] } };
  };
  const { check } = await setUp(page);

  expect(await check()).toEqual({ regions: ['first', 'a+b/='] });
});

test('Retry-After holds back further calls to that VIM, under any credentials', async () => {
  const { stub, check } = await setUp(() => ({ status: 429, headers: { 'retry-after': '60' } }));

  await expect(check()).rejects.toMatchObject({ failureClass: 'transient', retryAfterMs: 60_000 });
  await expect(check({ bearer_token: 'other' })).rejects.toMatchObject({
    failureClass: 'transient',
    retryAfterMs: expect.any(Number),
  });

  expect(stub.requests).toHaveLength(1);
});

test('a VIM that hangs fills its own slots only, and its queued calls can be abandoned', async () => {
  const { stub, driver, check } = await setUp(() => undefined);
  const stop = new AbortController();
  const calls = Array.from({ length: 5 }, () => check(undefined, stop.signal).catch(String));
  await eventually(() => stub.requests.length === 2);

  expect((await driver.check(testVim(), stop.signal)).regions).toContain('default');
  stop.abort(new Error('Cancelled'));

  expect(await Promise.all(calls)).toEqual(Array(5).fill('Error: Cancelled'));
  expect(stub.requests).toHaveLength(2);
});

test('a renewed token reaches the callers that hold the one before, and is not taken back', async () => {
  const { stub, check } = await setUp(() => HEALTHY);
  const [first, second, third] = [1, 2, 3].map((exp) => new UnsecuredJWT({ exp }).encode());
  const tokenSent = async (renewed_token?: string) => {
    await check({ bearer_token: first, renewed_token });
    return stub.requests.at(-1)?.headers.authorization?.replace('Bearer ', '');
  };

  expect(await tokenSent()).toBe(first);
  expect([await tokenSent(third), await tokenSent(), await tokenSent(second)]).toEqual([
    third,
    third,
    third,
  ]);
});
