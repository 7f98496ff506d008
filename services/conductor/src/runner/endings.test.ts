import { createSandboxDriver, DONE, VimFailure, waitFor } from '@gybe/infra-drivers';
import { cancelOperation, failOperation, retryOperation, rollBackOperation } from '@gybe/lifecycle';
import type { Settings } from '@gybe/service-kit';
import { Problem, type CancelMode } from '@gybe/sol-models';
import { purgeOperations, purgeProcessedTasks } from '@gybe/store';
import { BACKENDS } from '@gybe/store/testing';
import { eventually } from '@gybe/test-kit';
import { afterEach, describe, expect, test } from '@jest/globals';
import { createRig, gate, graph, HEAL, SCALE_OUT, scripted, type Rig } from '../testing/rig.js';

const DIAMOND = graph({ a: [], b: ['a'], c: ['a'], d: ['b', 'c'] });

/** A driver that logs its calls, and fails those that are in `broken`. */
function logging(...calls: string[]) {
  const [log, broken] = [[] as string[], new Set(calls)];
  const call = (verb: string) => (id: string) => {
    log.push(`${verb} ${id}`);
    if (broken.has(`${verb} ${id}`)) throw new VimFailure('permanent', `cannot ${verb} ${id}`);
    return Promise.resolve(DONE);
  };
  const vnfc = {
    id: 'new',
    vduId: 'app',
    computeResource: { resourceId: 'new' },
    metadata: { uid: '1' },
  };
  const observe = () => Promise.resolve({ vnfcs: [vnfc], metadata: {} });
  return {
    log,
    broken,
    driver: scripted(DIAMOND, { run: call('run'), undo: call('undo'), observe }),
  };
}

describe.each(BACKENDS)('on %s', (backend) => {
  let rig: Rig;
  const setUp = async (settings?: Partial<Settings>) => (rig = await createRig(backend, settings));
  afterEach(() => rig.close());

  const retry = async (id: string) => {
    await rig.store.write('retry', (tx) => retryOperation(tx, id));
    return rig.settled(id);
  };
  const rollBack = async (id: string) => {
    await rig.store.write('rollback', (tx) => rollBackOperation(tx, id));
    return rig.settled(id);
  };
  const cancel = (id: string, mode: CancelMode) =>
    rig.store.write('cancel', (tx) => cancelOperation(tx, id, mode));

  test('a retry runs only what is not done, and clears the error', async () => {
    const { log, broken, driver } = logging('run c');
    (await setUp()).startRunner(driver);
    const { id } = await rig.begin(SCALE_OUT);
    expect(await rig.settled(id)).toMatchObject({
      operationState: 'FAILED_TEMP',
      error: { status: 422, detail: 'cannot run c' },
    });

    broken.clear();
    log.length = 0;
    const retried = await retry(id);
    expect([retried.operationState, retried.error]).toEqual(['COMPLETED', undefined]);
    expect(log).toEqual(['run c', 'run d']);
  });

  test('a rollback is refused once an irreversible step has begun, and a retry goes on', async () => {
    const { log, broken, driver } = logging('run a', 'run c');
    const effect = { action: 'update', kind: 'Volume', name: 'v', reason: '' } as const;
    const effects = [{ ...effect, isIrreversible: true }];
    const steps = DIAMOND.map((step) => (step.id === 'c' ? { ...step, effects } : step));
    const plan = () => Promise.resolve({ steps, deployment: null });
    (await setUp()).startRunner({ ...driver, plan });
    const early = await rig.begin(SCALE_OUT);
    await rig.settled(early.id);
    expect((await rollBack(early.id)).operationState).toBe('ROLLED_BACK');

    broken.delete('run a');
    const { id } = await rig.begin(SCALE_OUT);
    await rig.settled(id);
    await expect(rollBack(id)).rejects.toThrow("The step 'c' has begun, and cannot be undone.");
    broken.clear();
    log.length = 0;
    expect((await retry(id)).operationState).toBe('COMPLETED');
    expect(log).toEqual(['run c', 'run d']);
  });

  test("a step's notes join the plan's among the warnings", async () => {
    const plan = () => Promise.resolve({ steps: DIAMOND, deployment: null, notes: ['planned'] });
    const run = (id: string) => Promise.resolve({ done: true as const, notes: [id, 'common'] });
    (await setUp()).startRunner(scripted([], { plan, run }));
    const { warnings = [] } = await rig.settled((await rig.begin(SCALE_OUT)).id);
    expect(warnings.toSorted()).toEqual(['a', 'b', 'c', 'common', 'd', 'planned']);
  });

  test('a driver cleans up only after an operation that has COMPLETED', async () => {
    const { broken, driver } = logging('run c');
    const cleaned: string[] = [];
    (await setUp()).startRunner({
      ...driver,
      async cleanUp(_deployment, { instanceId }) {
        cleaned.push(instanceId);
        await Promise.reject(new VimFailure('transient', 'cannot clean up'));
      },
    });
    const undone = await rig.begin(SCALE_OUT);
    await rig.settled(undone.id);
    await rollBack(undone.id);

    broken.clear();
    const { id, vnfInstanceId } = await rig.begin(SCALE_OUT);
    await eventually(() => expect(cleaned).toEqual([vnfInstanceId]));
    expect(await rig.operation(id)).toMatchObject({ state: 'COMPLETED' });
  });

  test('a rollback undoes the started steps in reverse, and keeps the scale level', async () => {
    const { log, driver } = logging('run c');
    (await setUp()).startRunner(driver);
    const { id, vnfInstanceId } = await rig.begin(SCALE_OUT);
    await rig.settled(id);

    log.length = 0;
    expect(await rollBack(id)).toMatchObject({
      operationState: 'ROLLED_BACK',
      error: { detail: 'cannot run c' },
    });
    expect([log.slice(0, 2).sort(), log.slice(2)]).toEqual([['undo b', 'undo c'], ['undo a']]);
    expect(await rig.instance(vnfInstanceId)).toMatchObject({
      activeOperationId: null,
      document: { instantiatedVnfInfo: { scaleStatus: [{ scaleLevel: 0 }] } },
    });
  });

  test('a retry after half a rollback runs the whole plan again', async () => {
    const { log, broken, driver } = logging('run d', 'undo a');
    (await setUp()).startRunner(driver);
    const { id } = await rig.begin(SCALE_OUT);
    await rig.settled(id);
    expect((await rollBack(id)).error?.detail).toBe(
      'cannot run d; then the rollback failed: cannot undo a',
    );

    broken.clear();
    log.length = 0;
    expect((await retry(id)).operationState).toBe('COMPLETED');
    expect(log.sort()).toEqual(['run a', 'run b', 'run c', 'run d']);
  });

  test('a heal cannot be rolled back, and failing it frees the instance', async () => {
    (await setUp()).startRunner(logging('run a').driver);
    const { id, vnfInstanceId } = await rig.begin(HEAL);
    await rig.settled(id);
    await expect(rollBack(id)).rejects.toMatchObject({ status: 404 });
    await expect(cancel(id, 'FORCEFUL')).rejects.toMatchObject({ status: 409 });

    await rig.store.write('fail', (tx) => failOperation(tx, id));
    expect((await rig.instance(vnfInstanceId))?.activeOperationId).toBeNull();
    await expect(retry(id)).rejects.toMatchObject({ status: 409 });
  });

  test('a refused request ends ROLLED_BACK, and a VIM that fails the planning FAILED_TEMP', async () => {
    const errors = [new Problem(400, 'no such thing'), new VimFailure('permanent', 'forbidden')];
    (await setUp()).startRunner(
      scripted([], { plan: () => Promise.reject(errors.shift() as Error) }),
    );
    const refused = await rig.settled((await rig.begin(SCALE_OUT)).id);
    expect(refused).toMatchObject({ operationState: 'ROLLED_BACK', error: { status: 400 } });
    const failed = await rig.settled((await rig.begin(SCALE_OUT)).id);
    expect(failed).toMatchObject({ operationState: 'FAILED_TEMP', error: { detail: 'forbidden' } });
    expect((await rollBack(failed.id)).operationState).toBe('ROLLED_BACK');
  });

  test("an unforeseen error's text stays out of the operation", async () => {
    const run = () => Promise.reject(new Error('Bearer s3cret'));
    (await setUp()).startRunner(scripted(DIAMOND, { run }));
    const { error } = await rig.settled((await rig.begin(HEAL)).id);
    expect(error?.status).toBe(500);
    expect(error?.detail).not.toContain('s3cret');
  });

  test('at its deadline an operation says what it was waiting for', async () => {
    await setUp({ retry: { HEAL: { deadlineSeconds: 0.3 } } });
    rig.startRunner(scripted(DIAMOND, { run: () => Promise.resolve(waitFor('Pod upf-0')) }));
    const { error } = await rig.settled((await rig.begin(HEAL)).id);
    expect(error?.detail).toBe('Timed out after 0.3 s waiting for Pod upf-0');
  });

  test('a step is placed afresh for each attempt, as the rules say', async () => {
    await setUp({ retry: { default: { transient: { attemptsPerPlace: 2, backoffSeconds: 0 } } } });
    rig.startRunner(createSandboxDriver());
    const faults = [
      { zone: 'full', class: 'capacity' },
      { zone: 'flaky', class: 'transient' },
    ];
    const { id } = await rig.begin(SCALE_OUT, {
      interfaceInfo: { zones: ['full', 'flaky', 'good'], faults },
    });

    expect((await rig.settled(id)).resourceChanges?.affectedVnfcs).toHaveLength(1);
    const [, step] = await rig.steps(id);
    expect(step?.failures.map(({ place }) => place)).toEqual(['full', 'flaky', 'flaky']);
    expect(step?.attempts).toBe(4);
  });

  test("a step is not retried sooner than the VIM's Retry-After", async () => {
    const run = () => Promise.reject(new VimFailure('transient', '429', { retryAfterMs: 90_000 }));
    (await setUp()).startRunner(scripted(DIAMOND, { run }));
    const before = Date.now();
    const { id } = await rig.begin(HEAL);
    await rig.parked(id);
    expect((await rig.operation(id)).parkedUntil).toBeGreaterThanOrEqual(before + 90_000);
  });

  test.each([
    ['a scale is rolled back', SCALE_OUT, ['run b'], {}, 'ROLLED_BACK'],
    ['a scale whose rollback fails is given up', SCALE_OUT, ['run b', 'undo a'], {}, 'FAILED'],
    ['a heal is given up', HEAL, ['run b'], {}, 'FAILED'],
    ['a setting leaves it', HEAL, ['run b'], { cleanUpAutomatic: false }, 'FAILED_TEMP'],
  ])('when an automatic operation fails, %s', async (_name, request, broken, settings, state) => {
    (await setUp(settings)).startRunner(logging(...broken).driver);
    const { id, vnfInstanceId } = await rig.begin(request, { isAutomatic: true });
    expect((await rig.settled(id)).operationState).toBe(state);

    // The next alert must find the instance free, and the VNFCs that the failure left.
    const instance = await rig.instance(vnfInstanceId);
    const isLeft = state === 'FAILED_TEMP';
    expect(instance?.activeOperationId).toBe(isLeft ? id : null);
    expect(instance?.document.instantiatedVnfInfo?.vnfcInfo?.[0]?.id).toBe(
      isLeft ? undefined : 'app-new',
    );
  });

  test('a cancel while STARTING ends ROLLED_BACK with nothing run', async () => {
    const { id } = await (await setUp()).begin(SCALE_OUT);
    await cancel(id, 'GRACEFUL');
    expect((await rig.operation(id)).document).toMatchObject({
      isCancelPending: true,
      cancelMode: 'GRACEFUL',
    });
    const { log, driver } = logging();
    rig.startRunner(driver);
    expect(await rig.settled(id)).toMatchObject({
      operationState: 'ROLLED_BACK',
      isCancelPending: false,
    });
    expect(log).toEqual([]);
  });

  test.each([
    ['GRACEFUL', 'lets the call in flight finish', 'done'],
    ['FORCEFUL', 'abandons the call in flight', 'stopped'],
  ] as const)('a %s cancel %s, and starts no other', async (mode, _name, state) => {
    const [entered, answer] = [gate(), gate()];
    const ran: string[] = [];
    const run = (step: string) => (ran.push(step), entered.open(), answer.opened.then(() => DONE));
    (await setUp()).startRunner(scripted(DIAMOND, { run }));
    const { id } = await rig.begin(SCALE_OUT, { isAutomatic: true });
    await entered.opened;

    await cancel(id, mode);
    if (mode === 'GRACEFUL') answer.open();
    expect((await rig.settled(id)).operationState).toBe('FAILED_TEMP');
    expect([(await rig.steps(id))[1]?.state, ran]).toEqual([state, ['a']]);
    answer.open();
    expect((await retry(id)).operationState).toBe('COMPLETED');
  });

  test('late news of a cancel that is over does not strand the operation', async () => {
    const [entered, answer] = [gate(), gate()];
    const run = () => (entered.open(), answer.opened.then(() => DONE));
    const runner = (await setUp()).startRunner(scripted(DIAMOND, { run }));
    const { id } = await rig.begin(SCALE_OUT);
    await entered.opened;

    const row = await rig.operation(id);
    runner.interruptIfCancelled({ ...row, document: { ...row.document, cancelMode: 'FORCEFUL' } });
    answer.open();
    expect((await rig.settled(id)).operationState).toBe('COMPLETED');
  });

  test('a cancel stops a parked rollback, which can then go on', async () => {
    let isGone = false;
    const run = () => Promise.reject(new VimFailure('permanent', 'no'));
    const undo = () => Promise.resolve(isGone ? DONE : waitFor('a to go'));
    (await setUp()).startRunner(scripted(DIAMOND, { run, undo }));
    const { id } = await rig.begin(SCALE_OUT);
    await rig.settled(id);
    await rig.store.write('rollback', (tx) => rollBackOperation(tx, id));
    await rig.parked(id);

    await cancel(id, 'GRACEFUL');
    expect((await rig.settled(id)).operationState).toBe('FAILED_TEMP');
    isGone = true;
    expect((await rollBack(id)).operationState).toBe('ROLLED_BACK');
  });

  test('retention removes ended operations and dedupe rows, never a FAILED_TEMP one', async () => {
    const { broken, driver } = logging();
    (await setUp()).startRunner(driver);
    await rig.settled((await rig.begin(HEAL)).id);
    broken.add('run a');
    const { id } = await rig.settled((await rig.begin(HEAL)).id);
    const purge = (before: number) =>
      rig.store.write('purge', async (tx) => [
        await purgeOperations(tx, before),
        await purgeProcessedTasks(tx, before),
      ]);

    expect(await purge(Date.now() - 60_000)).toEqual([0, 0]);
    expect(await purge(Date.now() + 60_000)).toEqual([1, 2]);
    expect(await rig.sql('SELECT id FROM operations')).toEqual([{ id }]);
    expect(await rig.sql('SELECT DISTINCT operationId AS id FROM operation_steps')).toEqual([
      { id },
    ]);
  });
});
