import { finishSteps, nextSteps, storePlan, updateStep } from '@gybe/store';
import { BACKENDS } from '@gybe/store/testing';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { INSTANCES, OPERATIONS, useApi } from '../testing/api.js';
import {
  createInstance,
  idOf,
  instantiate,
  INSTANTIATION,
  move,
  started,
  TOKEN,
  VNFC_ID,
  withOperation,
} from '../testing/lifecycle.js';
import { onboard } from '../testing/packages.js';
import { expectProblem } from '../testing/problems.js';

const SCALE_OUT = { type: 'SCALE_OUT', aspectId: 'web' };
const TERMINATE = { terminationType: 'FORCEFUL' };

describe.each(BACKENDS)('on %s', (backend) => {
  const api = useApi(backend);
  let vnfdId: string;
  beforeAll(async () => {
    ({ vnfdId } = await onboard(api));
  });

  async function instantiated(): Promise<string> {
    const instance = await createInstance(api, vnfdId);
    await instantiate(api, instance);
    return instance;
  }
  async function instantiating(): Promise<string> {
    const instance = await createInstance(api, vnfdId);
    return started(await api.client.post(`${instance}/instantiate`, INSTANTIATION));
  }
  async function failed(): Promise<string> {
    const operation = await instantiating();
    await move(api, operation, 'PROCESSING', 'FAILED_TEMP');
    return operation;
  }
  const linksOf = async (path: string) =>
    Object.keys((await api.client.get<{ _links: object }>(path))._links).sort();

  describe('instances', () => {
    test("a new instance has its package's identity and defaults, and no unknown field", async () => {
      const fields = { vnfdId, vnfInstanceName: 'gateway 📡', metadata: { site: 'a' } };
      const reply = await api.client.post(INSTANCES, { ...fields, id: 'mine', colour: 'red' });
      const href = `${api.client.base}${INSTANCES}/${reply.body.id}`;
      expect([reply.status, reply.headers.get('Location')]).toEqual([201, href]);
      expect(reply.body).toEqual({
        id: expect.stringMatching(/^[\da-f-]{36}$/),
        ...fields,
        vnfProvider: 'Gybe',
        vnfProductName: 'Edge Gateway',
        vnfSoftwareVersion: '1.0',
        vnfdVersion: '1.0',
        instantiationState: 'NOT_INSTANTIATED',
        vnfConfigurableProperties: { isAutohealEnabled: true, isAutoscaleEnabled: true },
        _links: { self: { href }, instantiate: { href: `${href}/instantiate` } },
      });
      expect(await api.client.get(href)).toEqual(reply.body);
    });

    test('an unknown vnfdId is refused', async () => {
      expectProblem(await api.client.post(INSTANCES, { vnfdId: 'nope' }), 422, "'nope'");
    });

    test('a deleted instance is gone, and its operations stay', async () => {
      const instance = await createInstance(api, vnfdId);
      const operation = started(await api.client.send('PATCH', instance, { metadata: {} }));
      expectProblem(await api.client.send('DELETE', instance), 409, idOf(operation));
      await move(api, operation, 'COMPLETED');
      expect(await api.client.send('DELETE', instance)).toMatchObject({ status: 204, text: '' });
      expectProblem(await api.client.send('GET', instance), 404, idOf(instance));
      expect(await api.client.get(operation)).toMatchObject({ operation: 'MODIFY_INFO' });
    });

    test('neither an instance nor its operation shows a credential', async () => {
      const instance = await createInstance(api, vnfdId);
      for (const path of [await instantiate(api, instance), instance]) {
        const { text } = await api.client.send('GET', path);
        expect(text).toContain('"accessInfo":{"username":"gybe"}');
        expect(text).not.toContain(TOKEN);
      }
    });

    test('an instantiated instance links to its tasks', async () => {
      expect(await linksOf(await instantiated())).toEqual([
        'changeCurrentVnfPkg',
        'changeFlavour',
        'createSnapshot',
        'heal',
        'operate',
        'revertToSnapshot',
        'scale',
        'scaleToLevel',
        'self',
        'terminate',
      ]);
    });

    test.each([
      ['scale', { ...SCALE_OUT, numberOfSteps: '2' }, { ...SCALE_OUT, numberOfSteps: 2 }],
      ['heal', { vnfcInstanceId: [VNFC_ID] }, { vnfcInstanceId: [VNFC_ID] }],
      ['terminate', TERMINATE, TERMINATE],
    ])('%s starts an operation', async (task, request, operationParams) => {
      const instance = await instantiated();
      const operation = started(await api.client.post(`${instance}/${task}`, request));
      expect(await api.client.get(operation)).toMatchObject({
        vnfInstanceId: idOf(instance),
        operation: task.toUpperCase(),
        operationState: 'STARTING',
        isAutomaticInvocation: false,
        operationParams,
      });
    });

    test('a request that does not fit the instance starts nothing', async () => {
      const [idle, live] = [await createInstance(api, vnfdId), await instantiated()];
      const before = await api.client.list(OPERATIONS);
      for (const [path, request, status, detail] of [
        [`${idle}/scale`, SCALE_OUT, 409, 'NOT_INSTANTIATED'],
        [`${idle}/instantiate`, {}, 400, 'flavourId'],
        [`${live}/instantiate`, INSTANTIATION, 409, 'INSTANTIATED'],
        [`${live}/scale`, { ...SCALE_OUT, numberOfSteps: 3 }, 400, 'outside 0 to 2'],
        [`${live}/scale`, { ...SCALE_OUT, numberOfSteps: 0 }, 400, 'numberOfSteps'],
        [`${live}/heal`, { vnfcInstanceId: ['ghost'] }, 400, 'ghost'],
        [`${live}/heal`, undefined, 400, 'request body'],
        [`${INSTANCES}/nope/terminate`, TERMINATE, 404, 'nope'],
      ] as const) {
        expectProblem(await api.client.post(path, request), status, detail);
      }
      expectProblem(await api.client.send('DELETE', live), 409, 'Terminate it first');
      expect(await api.client.list(OPERATIONS)).toEqual(before);
    });

    test('one of several requests at once gets the instance', async () => {
      const path = `${await instantiated()}/scale`;
      const replies = await Promise.all([1, 2, 3, 4].map(() => api.client.post(path, SCALE_OUT)));
      expect(replies.map(({ status }) => status).sort()).toEqual([202, 409, 409, 409]);
    });

    test.each([
      { isAutohealEnabled: 'TRUE', isAutoscaleEnabled: false, scaleCooldownSeconds: 0.5, own: [1] },
      { isAutohealEnabled: null, scaleCooldownSeconds: { web: 0, store: null } },
    ])('the configurable properties %j are accepted', async (vnfConfigurableProperties) => {
      const request = { vnfConfigurableProperties };
      const reply = await api.client.send('PATCH', await createInstance(api, vnfdId), request);
      expect((await api.client.get(started(reply))).operationParams).toEqual(request);
    });

    test.each([
      ['isAutohealEnabled', 'yes'],
      ['isAutoscaleEnabled', 1],
      ['scaleCooldownSeconds', -1],
      ['scaleCooldownSeconds', '60'],
      ['scaleCooldownSeconds', { web: -1 }],
    ])('%s cannot be %j', async (name, value) => {
      const instance = await createInstance(api, vnfdId);
      const request = { ...INSTANTIATION, vnfConfigurableProperties: { [name]: value } };
      const field = `vnfConfigurableProperties/${name}`;
      expectProblem(await api.client.send('PATCH', instance, request), 400, field);
      expectProblem(await api.client.post(`${instance}/instantiate`, request), 400, field);
    });
  });

  describe('operations', () => {
    test.each([
      ['retry', 'PROCESSING'],
      ['rollback', 'ROLLING_BACK'],
    ])('%s takes a failed operation to %s, once', async (task, operationState) => {
      const operation = await failed();
      const path = `${operation}/${task}`;
      expect(await api.client.post(path)).toMatchObject({ status: 202, text: '' });
      expect(await api.client.get(operation)).toMatchObject({ operationState });
      expectProblem(await api.client.post(path), 409, 'not FAILED_TEMP');
    });

    test('fail answers with the operation, and frees the instance', async () => {
      const { status, body } = await api.client.post(`${await failed()}/fail`);
      expect([status, body.operationState]).toEqual([200, 'FAILED']);
      const instance = `${INSTANCES}/${String(body.vnfInstanceId)}`;
      expect((await api.client.send('DELETE', instance)).status).toBe(204);
    });

    test('cancel is offered and accepted only while work is under way', async () => {
      const operation = await instantiating();
      const cancel = (body: object) => api.client.post(`${operation}/cancel`, body);
      expect(await linksOf(operation)).toContain('cancel');
      expectProblem(await cancel({}), 400, 'cancelMode');
      expect(await cancel({ cancelMode: 'GRACEFUL' })).toMatchObject({ status: 202, text: '' });
      expect(await api.client.get(operation)).toMatchObject({ isCancelPending: true });

      await move(api, operation, 'ROLLED_BACK');
      expect(await linksOf(operation)).toEqual([
        'fail',
        'retry',
        'rollback',
        'self',
        'vnfInstance',
      ]);
      expectProblem(await cancel({ cancelMode: 'FORCEFUL' }), 409, 'ROLLED_BACK');
    });

    test('an unknown operation is a 404', async () => {
      expectProblem(await api.client.send('GET', `${OPERATIONS}/nope`), 404, 'nope');
      expectProblem(await api.client.post(`${OPERATIONS}/nope/retry`), 404, 'nope');
      expectProblem(await api.client.send('GET', '/gybe/v1/operations/nope'), 404, 'nope');
    });

    test("the plan shows each step's progress, and none of its data", async () => {
      const operation = await instantiating();
      const lastError = { failureClass: 'transient' as const, detail: 'Timed out.' };
      await withOperation(api, operation, async (tx, row) => {
        await finishSteps(tx, row, await nextSteps(tx, row, 1));
        const step = (id: string, after: string[]) => ({ id, summary: id, after, data: TOKEN });
        await storePlan(tx, row, [step('a', []), step('b', ['a'])], TOKEN);
        const failures = [{ ...lastError, detail: 'Refused.' }, lastError];
        for (const first of await nextSteps(tx, row, 1)) {
          const progress = { attempts: 3, waitingFor: 'Pod a', dueAt: 1500, failures };
          await updateStep(tx, first, { state: 'waiting', ...progress });
        }
      });
      await move(api, operation, 'PROCESSING', 'FAILED_TEMP');
      await api.client.post(`${operation}/rollback`);

      const { body, text } = await api.client.send('GET', `/gybe/v1/operations/${idOf(operation)}`);
      const time = expect.stringMatching(/^\d{4}-.*Z$/);
      expect(body).toMatchObject({
        operationState: 'ROLLING_BACK',
        phase: 'undo',
        plan: {
          do: [
            { id: 'plan', state: 'done', startedAt: time, endedAt: time },
            {
              id: 'a',
              attempts: 3,
              lastError,
              waitingFor: 'Pod a',
              dueAt: '1970-01-01T00:00:01.500Z',
            },
            { id: 'b', summary: 'b', state: 'pending', after: ['a'] },
            { id: 'record', after: ['b'] },
          ],
          undo: [{ id: 'plan', state: 'running' }],
        },
      });
      expect(text).not.toMatch(/null|secret-token/);
    });
  });
});
