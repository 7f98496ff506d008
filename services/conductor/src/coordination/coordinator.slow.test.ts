import { DONE } from '@gybe/infra-drivers';
import { cancelOperation, retryOperation } from '@gybe/lifecycle';
import type { CancelMode, LcmRequest } from '@gybe/sol-models';
import { eventually, startPeer, type PeerReply, type PeerRequest } from '@gybe/test-kit';
import { afterEach, expect, test } from '@jest/globals';
import { createRig, gate, graph, scripted } from '../testing/rig.js';

const PASSWORD = 'planted-password';
const ROOT = '/lcmcoord/v1/coordinations';
const POST = `POST ${ROOT}`;
const POLL = `GET ${ROOT}/c1`;
const CANCEL = `POST ${ROOT}/c1/cancel`;

const finished = (status: number, coordinationResult: string, more = {}): PeerReply => ({
  status,
  body: { id: 'c1', coordinationResult, ...more },
});
const later = (status: number, seconds = 0): PeerReply => ({
  status,
  headers: { Location: `${ROOT}/c1`, 'Retry-After': String(seconds) },
});

const cleanUps: (() => Promise<void>)[] = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

type Script = (PeerReply | ((request: PeerRequest) => Promise<PeerReply>))[];

/** Begins a termination whose function gives these replies in turn, and then repeats the last. */
async function begin(script: Script, asked = {}, params = {}, settings = {}) {
  const peer = await startPeer((request) => {
    const reply = script[peer.requests.length - 1] ?? script.at(-1) ?? { status: 500 };
    return typeof reply === 'function' ? reply(request) : reply;
  });
  const rig = await createRig('sqlite', settings);
  cleanUps.push(() => rig.close().then(() => peer.stop()));
  const ran: string[] = [];
  const vnfcs = [
    { id: 'a', vduId: 'app', computeResource: { resourceId: 'a' }, metadata: { uid: 'a' } },
  ];
  const driver = scripted(graph({ remove: [] }), {
    run: (step) => Promise.resolve(ran.push(step)).then(() => DONE),
    observe: () => Promise.resolve({ vnfcs, metadata: {} }),
  });
  const runner = rig.startRunner(driver);
  const authentication = {
    authType: ['BASIC'],
    paramsBasic: { userName: 'u', password: PASSWORD },
  };
  const lcmCoordination = {
    action: 'drain',
    endpoint: { url: peer.url, authentication },
    ...asked,
  };
  const request: LcmRequest = {
    operation: 'TERMINATE',
    params: { terminationType: 'GRACEFUL', additionalParams: { lcmCoordination }, ...params },
  };
  const { id } = await rig.begin(request);
  return {
    rig,
    id,
    ran,
    requests: peer.requests,
    calls: () => peer.requests.map(({ method, path }) => `${method} ${path}`),
    ended: () => rig.settled(id),
    cancel: (mode: CancelMode) => rig.store.write('cancel', (tx) => cancelOperation(tx, id, mode)),
    handOver: () => runner.stop().then(() => rig.startRunner(driver)),
    accepted: () => eventually(async () => (await rig.operation(id)).document.lcmCoordinations),
  };
}

test('a request is repeated after 503 and 409, and polled after 202, as late as each says', async () => {
  const times: number[] = [];
  const timed = (reply: PeerReply) => () =>
    Promise.resolve(times.push(Date.now())).then(() => reply);
  const done = finished(200, 'CONTINUE', { warnings: `2 calls cut, ${PASSWORD}`, error: null });
  const script = [timed(later(503, 1)), timed(later(409)), later(202), later(502), done];
  const { calls, ended, ran, requests } = await begin(script);

  const operation = await ended();
  expect(calls()).toEqual([POST, POST, POST, POLL, POLL]);
  expect((times[1] ?? 0) - (times[0] ?? 0)).toBeGreaterThanOrEqual(1000);
  expect(new Set(requests.slice(0, 3).map(({ body }) => body)).size).toBe(1);
  expect(JSON.parse(requests[0]?.body ?? '')).toMatchObject({
    inputParams: { vnfcInstanceIds: ['app-a'] },
  });
  const named = { coordinationActionName: 'drain', endpointType: 'VNF' };
  const time = expect.stringMatching(/Z$/);
  expect(operation).toMatchObject({
    operationState: 'COMPLETED',
    warnings: ['For drain, the function warns: 2 calls cut, ***.'],
    lcmCoordinations: [{ ...named, id: 'c1', coordinationResult: 'CONTINUE', endTime: time }],
    rejectedLcmCoordinations: [{ ...named, rejectionTime: time, delay: time }],
  });
  expect(JSON.stringify(operation)).not.toContain(PASSWORD);
  expect(ran).toEqual(['remove']);
});

test.each([
  [
    finished(201, 'ABORT', { error: { detail: 'Emergency call' } }),
    'answered ABORT: Emergency call.',
  ],
  [finished(201, 'CANCELLED'), 'answered CANCELLED.'],
  [{ status: 403, body: { detail: 'Busy hour' } }, 'answered 403: Busy hour.'],
  [{ status: 401 }, 'answered 401.'],
  [{ status: 202 }, 'gave no Location to poll.'],
  [{ status: 201, body: {} }, "must have required property 'coordinationResult'."],
])('%j stops the operation with nothing changed, and a retry asks anew', async (reply, detail) => {
  const { rig, id, calls, ended, ran } = await begin([reply, finished(201, 'CONTINUE')]);
  const stopped = await ended();
  expect([stopped.operationState, ran]).toEqual(['FAILED_TEMP', []]);
  expect(stopped.error?.detail).toContain(detail);
  await rig.store.write('retry', (tx) => retryOperation(tx, id));
  expect([(await ended()).operationState, calls()]).toEqual(['COMPLETED', [POST, POST]]);
});

test('an action that the function has lost is asked for again', async () => {
  const { calls, ended } = await begin([later(202), { status: 404 }, finished(201, 'CONTINUE')]);
  const { lcmCoordinations = [] } = await ended();
  expect(calls()).toEqual([POST, POLL, POST]);
  expect(lcmCoordinations.map((each) => each.coordinationResult)).toEqual([undefined, 'CONTINUE']);
});

test('at its time limit an action is cancelled, however long Retry-After is', async () => {
  const { calls, ended, ran } = await begin(
    [later(202, 10 ** 20), later(202), { status: 202 }, finished(200, 'CANCELLED')],
    { timeoutSeconds: 1 },
  );
  const { error, lcmCoordinations } = await ended();
  expect(error).toMatchObject({ status: 504, detail: expect.stringContaining('within 1 s') });
  expect(lcmCoordinations?.[0]).toHaveProperty('endTime');
  expect(lcmCoordinations?.[0]).not.toHaveProperty('coordinationResult');
  expect([calls().filter((call) => call !== POLL), ran]).toEqual([[POST, CANCEL], []]);
});

test('a graceful timeout ends the wait, and the termination goes on with no cancel', async () => {
  const { calls, ended } = await begin([later(202)], {}, { gracefulTerminationTimeout: 1 });
  expect(await ended()).toMatchObject({
    operationState: 'COMPLETED',
    warnings: [expect.stringMatching(/within 1 s\. The operation went on without it/)],
  });
  expect(calls()).not.toContain(CANCEL);
});

test("a drain may outlast the operation's deadline", async () => {
  const script = [later(202, 2), finished(200, 'CONTINUE')];
  const { rig, id, ended } = await begin(script, {}, {}, { operationDeadlineSeconds: 1 });
  const { clockStartedAt } = await rig.operation(id);
  expect((await ended()).operationState).toBe('COMPLETED');
  expect((await rig.operation(id)).clockStartedAt - clockStartedAt).toBeGreaterThanOrEqual(2000);
});

test.each(['GRACEFUL', 'FORCEFUL'] as const)(
  'a %s cancel of a parked operation reaches the function',
  async (mode) => {
    const script = [later(202, 300), { status: 202 }, later(202), finished(200, 'CANCELLED')];
    const { rig, id, accepted, cancel, calls, ended, ran } = await begin(script);
    expect(await accepted()).toMatchObject([{ id: 'c1', delay: expect.any(String) }]);
    await rig.parked(id);
    await cancel(mode);
    expect(await ended()).toMatchObject({
      operationState: 'FAILED_TEMP',
      error: { detail: expect.stringContaining('waiting for the function to finish drain') },
      lcmCoordinations: [{ coordinationResult: 'CANCELLED' }],
    });
    expect([calls(), ran]).toEqual([[POST, CANCEL, POLL, POLL], []]);
  },
);

test('a cancel that overtakes the request reaches it too, and says so if it fails', async () => {
  const { open, opened } = gate();
  const script = [() => opened.then(() => later(202, 300)), { status: 500 }];
  const { requests, cancel, calls, ended } = await begin(script);
  await eventually(() => requests.length > 0);
  await cancel('FORCEFUL');
  open();
  expect((await ended()).warnings).toEqual([
    expect.stringMatching(/500\. It may still be draining/),
  ]);
  expect(calls()).toEqual([POST, CANCEL]);
});

test('the next conductor goes on polling, and does not ask again', async () => {
  const script = [later(202)];
  const { accepted, handOver, calls, ended } = await begin(script);
  await accepted();
  await handOver();
  script[0] = finished(200, 'CONTINUE');
  expect((await ended()).operationState).toBe('COMPLETED');
  expect(calls().filter((call) => call !== POLL)).toEqual([POST]);
});

test('an address that the settings refuse ends the operation before any change', async () => {
  const { calls, ended } = await begin([], {}, {}, { refusedNetworks: ['127.0.0.0/8'] });
  const { operationState, error } = await ended();
  expect([operationState, calls()]).toEqual(['ROLLED_BACK', []]);
  expect(error?.detail).toContain('refusedNetworks');
});
