import { randomUUID } from 'node:crypto';
import { clearAlarms, raiseAlarm, saveInstance } from '@gybe/lifecycle';
import type { HealthState } from '@gybe/sol-models';
import {
  insertAlerts,
  lockActiveAlarms,
  lockHealth,
  lockInstance,
  newId,
  purgeNames,
  replaceHealth,
  type AlertRow,
  type InstanceRow,
  type Transaction,
} from '@gybe/store';
import { BACKENDS } from '@gybe/store/testing';
import { beforeAll, describe, expect, test } from '@jest/globals';
import type { ReplyOf } from '../routes.js';
import { Client, INSTANCES, useApi, type Api } from '../testing/api.js';
import { createInstance, idOf, instantiate, move, started } from '../testing/lifecycle.js';
import { onboard } from '../testing/packages.js';
import { expectProblem } from '../testing/problems.js';

const ROOT = '/gybe/v1/overview';
const USERS = {
  root: { token: randomUUID(), role: 'admin', project: 'admin' },
  core: { token: randomUUID(), role: 'operator', project: 'core' },
  edge: { token: randomUUID(), role: 'operator', project: 'edge' },
  stranger: { token: randomUUID(), role: 'reader', project: 'empty' },
} as const;
type User = keyof typeof USERS;

class SignedIn extends Client {
  constructor(
    base: string,
    private readonly user: User,
  ) {
    super(base);
  }

  override send<Body>(method: string, path: string, body?: unknown, headers = {}) {
    const Authorization = `Bearer ${USERS[this.user].token}`;
    return super.send<Body>(method, path, body, { Authorization, ...headers });
  }
}

describe.each(BACKENDS)('on %s', (backend) => {
  const api = useApi(backend, { authTokens: USERS });
  const as = (user: User): Api => ({ ...api, client: new SignedIn(api.client.base, user) });
  const get = <Body>(user: User, path: string) => as(user).client.get<Body>(ROOT + path);
  const names = async (user: User, query: string) =>
    (await get<ReplyOf<'GET /gybe/v1/overview/instances'>>(user, `/instances?${query}`)).items.map(
      (one) => one.vnfInstanceName,
    );
  const latest = async (user: User, path: string) =>
    (await get<ReplyOf<'GET /gybe/v1/overview/operations'>>(user, path)).items.map(
      (one) => one.vnfInstanceName,
    );

  /** All are core's but `other`, which is edge's and has every kind of trouble. */
  const ids = { ailing: '', busy: '', calm_1: '', 'calm%2': '', other: '' };

  function change(id: string, work: (tx: Transaction, row: InstanceRow) => Promise<unknown>) {
    return api.context.store.write('test', async (tx) => {
      const row = await lockInstance(tx, id);
      if (!row) throw new Error(`There is no ${id}`);
      await work(tx, row);
    });
  }

  /** No conductor runs here to give a verdict. */
  function setHealth(id: string, state: HealthState) {
    return change(id, async (tx) => {
      const rows = await lockHealth(tx, [id]);
      await replaceHealth(
        tx,
        rows.map((row) => ({ ...row, state, reason: null, reviewAt: null })),
      );
    });
  }

  function minorAlarm(tx: Transaction, row: InstanceRow) {
    const fault = { probableCause: 'Heat', faultType: '', faultDetails: [] };
    return raiseAlarm(tx, row, {
      causeKey: 'heat',
      fault: { ...fault, perceivedSeverity: 'MINOR', eventType: 'QOS_ALARM' },
    });
  }

  function alert(instanceId: string | null, decision: AlertRow['decision']): AlertRow {
    const [id, at] = [newId(), Date.now()];
    return {
      ...{ id, episodeKey: id, kind: 'heal', labels: { alertname: 'Down' }, status: 'firing' },
      ...{ startsAt: null, deliveries: 1, firstDeliveredAt: at, lastDeliveredAt: at },
      ...{ instanceId, vnfcUid: null, queuedAt: at, dueAt: decision === 'waiting' ? at : null },
      ...{ decision, reason: 'Because.', decidedAt: at, servedAt: null },
      ...{ operationId: null, blockingOperationId: null, blockingVimKey: null },
    };
  }

  async function scale(user: User, id: string) {
    const request = { type: 'SCALE_OUT', aspectId: 'web' };
    return started(await as(user).client.post(`${INSTANCES}/${id}/scale`, request));
  }

  async function afflict(user: User, id: string) {
    await move(api, await scale(user, id), 'PROCESSING', 'FAILED_TEMP');
    await as(user).client.post(`/gybe/v1/vnf_instances/${id}/automation/pause`, { reason: 'Work' });
    await change(id, async (tx, row) => {
      await minorAlarm(tx, row);
      await clearAlarms(tx, await lockActiveAlarms(tx, id));
      await minorAlarm(tx, row);
      // This raises a major alarm.
      await saveInstance(tx, { instance: row.document, registeredVimId: null, drift: ['Gone.'] });
      await insertAlerts(tx, [alert(id, 'acted'), alert(id, 'waiting')]);
    });
  }

  beforeAll(async () => {
    const packages = { core: await onboard(as('core')), edge: await onboard(as('edge')) };
    for (const name of ['other', 'calm_1', 'calm%2', 'busy', 'ailing'] as const) {
      const user = name === 'other' ? 'edge' : 'core';
      const path = await createInstance(as(user), packages[user].vnfdId, { vnfInstanceName: name });
      if (!name.startsWith('calm')) await instantiate(as(user), path);
      ids[name] = idOf(path);
      await setHealth(ids[name], 'Healthy');
    }
    await afflict('edge', ids.other);
    await afflict('core', ids.ailing);
    await scale('core', ids.busy);
    await api.context.store.write('test', (tx) => insertAlerts(tx, [alert(null, 'ignored')]));
  });

  test.each<[User, number, number, number, number]>([
    ['core', 4, 2, 1, 1],
    ['edge', 1, 1, 1, 0],
    ['root', 5, 3, 2, 1],
    ['stranger', 0, 0, 0, 0],
  ])('%s counts what it may see, each once', async (user, total, instantiated, ailing, busy) => {
    const troubles = { attention: ailing, failed: ailing, alarmed: ailing, drifting: ailing };
    expect(await get(user, '')).toEqual({
      instances: { total, instantiated, ...troubles, paused: ailing, busy },
      health: { Healthy: instantiated, Progressing: 0, Unknown: 0, Degraded: 0 },
      waitingAlerts: ailing,
      activeAlarms: 2 * ailing,
      now: expect.any(String),
    });
  });

  test('the pause for all is shown to all, and is no instance', async () => {
    await as('root').client.post('/gybe/v1/automation/pause', { reason: 'Storm' });
    expect(await get('edge', '')).toMatchObject({ pause: { reason: 'Storm' } });
    expect((await get<ReplyOf<'GET /gybe/v1/overview'>>('root', '')).instances.paused).toBe(2);
  });

  test('a summary holds all that is the matter', async () => {
    expect(await get('core', `/instances/${ids.ailing}`)).toMatchObject({
      project: 'core',
      vnfcs: { started: 1, total: 1 },
      scaleStatus: [{ aspectId: 'web', scaleLevel: 0, maxScaleLevel: 2 }],
      operation: { operation: 'SCALE', operationState: 'FAILED_TEMP' },
      drift: { findings: ['Gone.'] },
      pause: { reason: 'Work' },
      alarms: 2,
    });
  });

  test.each(['Degraded', 'Unknown'] as const)(
    '%s needs attention, and sorts first',
    async (state) => {
      await setHealth(ids.busy, state);
      expect(await names('core', 'condition=attention')).toEqual(['ailing', 'busy']);
      expect(await names('core', `health=${state}`)).toEqual(['busy']);
      expect(await names('edge', `health=${state}`)).toEqual([]);
      expect(await names('core', 'sort=health&limit=2')).toEqual(['busy', 'ailing']);
      expect(await get('core', `/instances/${ids.busy}`)).toMatchObject({ health: { state } });
      expect(await as('edge').client.get('/gybe/v1/health')).toMatchObject([{ id: ids.other }]);
      await setHealth(ids.busy, 'Healthy');
    },
  );

  test('the fleet is paged in the order of its names', async () => {
    expect(await get('root', '/instances?limit=2')).toMatchObject({
      items: [{ id: ids.ailing }, { id: ids.busy }],
      total: 5,
    });
    expect(await names('root', 'offset=4')).toEqual(['other']);
    expect(await get('root', '/instances?offset=9')).toEqual({ items: [], total: 5 });
  });

  test.each([
    ['search=ILIN', ['ailing']],
    ['search=%25', ['calm%2']],
    ['search=_', ['calm_1']],
    ["search='%20OR%201=1%20--", []],
    ['search=web-1', ['ailing', 'busy']],
    ['search=EB-1', ['ailing', 'busy']],
    ['search=nowhere/web-1', []],
    ['search=other', []],
    ['condition=attention', ['ailing']],
    ['condition=busy&search=web-1', ['busy']],
  ])('%s finds %j', async (query, found) => {
    expect(await names('core', query)).toEqual(found);
  });

  test("an id finds an instance, unless it is another project's", async () => {
    expect(await names('core', `search=${ids.busy}`)).toEqual(['busy']);
    expect(await names('core', `id=${ids.busy}&id=${ids.other}`)).toEqual(['busy']);
    expect(await names('core', `search=${ids.other}`)).toEqual([]);
    const reply = await as('core').client.send('GET', `${ROOT}/instances/${ids.other}`);
    expectProblem(reply, 404, ids.other);
  });

  test("a deleted instance's name is purged once nothing refers to it", async () => {
    const { vnfdId } = await onboard(as('core'));
    const path = await createInstance(as('core'), vnfdId, { vnfInstanceName: 'brief' });
    await as('core').client.send('DELETE', path);
    const named = () => get('core', `/names?id=${idOf(path)}`);
    expect(await named()).toMatchObject({
      items: [{ vnfInstanceName: 'brief', isInstanceDeleted: true }],
    });
    expect(await api.context.store.write('test', purgeNames)).toBe(1);
    expect(await named()).toEqual({ items: [] });
  });

  test.each(['operations', 'alerts', 'alarms'])('%s are kept to their project', async (list) => {
    expect(new Set(await latest('edge', `/${list}`))).toEqual(new Set(['other']));
    expect(await latest('stranger', `/${list}`)).toEqual([]);
    expect(await latest('core', `/${list}?vnfInstanceId=${ids.other}`)).toEqual([]);
    expect(await latest('root', `/${list}`)).toEqual(expect.arrayContaining(['ailing', 'other']));
  });

  test('operations come newest first, in parts, with who asked', async () => {
    const first = await get<ReplyOf<'GET /gybe/v1/overview/operations'>>(
      'core',
      '/operations?limit=2',
    );
    expect(first.items).toMatchObject([
      { vnfInstanceName: 'busy', requestedBy: 'core', subject: 'web out by 1' },
      { vnfInstanceName: 'ailing', error: 'The quota is exceeded.' },
    ]);
    const rest = await get<ReplyOf<'GET /gybe/v1/overview/operations'>>(
      'core',
      `/operations?limit=2&before=${first.next ?? ''}`,
    );
    expect(rest.items).toMatchObject([{ operation: 'INSTANTIATE' }, { operation: 'INSTANTIATE' }]);
    expect(rest.next).toBeUndefined();
  });

  test.each([
    ['/operations?state=FAILED_TEMP', ['ailing']],
    ['/operations?operation=SCALE&operation=HEAL', ['busy', 'ailing']],
    ['/operations?since=2999-01-01T00:00:00Z', ['busy', 'ailing']],
    ['/alerts?decision=waiting', ['ailing']],
    ['/alerts?decision=ignored', []],
    ['/alarms?state=active', ['ailing', 'ailing']],
    ['/alarms?state=cleared', ['ailing']],
    ['/alarms?severity=MAJOR', ['ailing']],
  ])('%s finds those of %j', async (path, found) => {
    expect(await latest('core', path)).toEqual(found);
  });

  test.each([
    ['/instances?colour=red', "Unknown parameter 'colour'"],
    ['/instances?condition=fine', "'condition' must be one of"],
    ['/instances?limit=201', "'limit' must be a whole number from 1 to 200"],
    ['/instances?offset=-1', "'offset' must be"],
    ['/instances?search=a&search=b', "'search' must be given once"],
    [`/instances?search=${'a'.repeat(256)}`, "'search' must be at most 255"],
    [`/alerts?${'vnfInstanceId=a&'.repeat(101)}`, 'at most 100 times'],
    ['/operations?since=yesterday', "'since' must be a time"],
  ])('bad query %# is refused by name', async (path, detail) => {
    expectProblem(await as('core').client.send('GET', ROOT + path), 400, detail);
  });

  test('nothing is told without a token', async () => {
    expect((await api.client.send('GET', ROOT)).status).toBe(401);
  });
});
