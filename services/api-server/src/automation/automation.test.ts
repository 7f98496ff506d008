import { insertAlerts, newId, type AlertRow } from '@gybe/store';
import { BACKENDS } from '@gybe/store/testing';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { useApi, type Resource } from '../testing/api.js';
import { createInstance, idOf, INSTANTIATION, move, started } from '../testing/lifecycle.js';
import { onboard } from '../testing/packages.js';
import { expectProblem } from '../testing/problems.js';

const ALERTS = '/gybe/v1/alerts';
const FOR_ALL = '/gybe/v1/automation';
const NEW_YEAR = '2020-01-01T00:00:00.000Z';

describe.each(BACKENDS)('on %s', (backend) => {
  const api = useApi(backend, { pageSize: 2 });
  let vnfdId: string;
  beforeAll(async () => {
    ({ vnfdId } = await onboard(api));
  });

  async function addAlert(fields: Partial<AlertRow>): Promise<string> {
    const [id, at] = [newId(), Date.parse(NEW_YEAR)];
    const row: AlertRow = {
      ...{ id, episodeKey: id, kind: 'heal', labels: { pod: 'upf-0' }, status: 'firing' },
      ...{ startsAt: NEW_YEAR, deliveries: 2, firstDeliveredAt: at, lastDeliveredAt: at },
      ...{ instanceId: null, vnfcUid: null, queuedAt: at, dueAt: null },
      ...{ decision: 'ignored', reason: 'Because.', decidedAt: at, servedAt: null },
      ...{ operationId: null, blockingOperationId: null, blockingVimKey: null },
      ...fields,
    };
    await api.context.store.write('test', (tx) => insertAlerts(tx, [row]));
    return id;
  }
  const idsOf = (alerts: Resource[]) => alerts.map(({ id }) => id);

  test('an alert shows its decision, and how its operation stands now', async () => {
    const instance = await createInstance(api, vnfdId);
    const operation = started(await api.client.post(`${instance}/instantiate`, INSTANTIATION));
    const [instanceId, operationId] = [idOf(instance), idOf(operation)];
    const id = await addAlert({ decision: 'acted', instanceId, operationId });
    const blocked = await addAlert({ decision: 'waiting', blockingOperationId: operationId });
    await move(api, operation, 'PROCESSING', 'FAILED_TEMP');
    expect(await api.client.get(`${ALERTS}/${blocked}`)).toMatchObject({
      blockingOperationId: operationId,
      blockingOperationState: 'FAILED_TEMP',
    });

    await move(api, operation, 'FAILED');
    const filter = '(in,operationState,FAILED,ROLLED_BACK)';
    expect(await api.client.list(ALERTS, { filter })).toEqual([
      {
        id,
        kind: 'heal',
        labels: { pod: 'upf-0' },
        status: 'firing',
        startsAt: NEW_YEAR,
        vnfInstanceId: instanceId,
        decision: 'acted',
        reason: 'Because.',
        operationId,
        operationState: 'FAILED',
        operationError: { status: 422, detail: 'The quota is exceeded.' },
        deliveries: 2,
        firstDeliveredAt: NEW_YEAR,
        lastDeliveredAt: NEW_YEAR,
        decidedAt: NEW_YEAR,
        _links: {
          self: { href: `${api.client.base}${ALERTS}/${id}` },
          vnfInstance: { href: api.client.base + instance },
          vnfLcmOpOcc: { href: api.client.base + operation },
        },
      },
    ]);
    expectProblem(await api.client.send('GET', `${ALERTS}/other`), 404, 'other');
  });

  test('alerts are listed newest first, filtered and in pages', async () => {
    const instanceId = newId();
    const ids = [];
    for (let i = 0; i < 3; i++) ids.unshift(await addAlert({ instanceId }));
    await addAlert({ instanceId, decision: 'dropped' });
    await addAlert({ instanceId: newId() });

    const query = `filter=(eq,vnfInstanceId,${instanceId});(eq,decision,ignored)`;
    const first = await api.client.send<Resource[]>('GET', `${ALERTS}?${query}`);
    const [, next = ''] = /<(.*)>/.exec(first.headers.get('Link') ?? '') ?? [];
    expect(idsOf(first.body)).toEqual(ids.slice(0, 2));
    expect(idsOf(await api.client.get<Resource[]>(next))).toEqual(ids.slice(2));
  });

  test("the pause for all and an instance's own are set and lifted apart", async () => {
    const { client } = api;
    const vnfInstanceId = idOf(await createInstance(api, vnfdId));
    const forOne = `/gybe/v1/vnf_instances/${vnfInstanceId}/automation`;
    expect((await client.post(`${FOR_ALL}/pause`)).status).toBe(204);
    await client.post(`${forOne}/pause`, { reason: 'first' });
    const { pausedAt } = await client.get(forOne);
    await client.post(`${forOne}/pause`, { reason: 'upgrade' });

    const own = { isPaused: true, pausedAt, reason: 'first' };
    expect(await client.get(forOne)).toEqual({ ...own, isPausedForAll: true });
    expect(await client.get(FOR_ALL)).toMatchObject({ isPaused: true });

    expect((await client.post(`${FOR_ALL}/resume`)).status).toBe(204);
    const pausedInstances = [{ vnfInstanceId, ...own }];
    expect(await client.get(FOR_ALL)).toEqual({ isPaused: false, pausedInstances });
    await client.post(`${forOne}/resume`);
    expect((await client.post(`${forOne}/resume`)).status).toBe(204);
    expect(await client.get(forOne)).toEqual({ isPaused: false, isPausedForAll: false });
  });

  test('paused instances come in pages', async () => {
    const client = await api.startReplica({ pageSize: 1 });
    const ids = [idOf(await createInstance(api, vnfdId)), idOf(await createInstance(api, vnfdId))];
    for (const id of ids) await client.post(`/gybe/v1/vnf_instances/${id}/automation/pause`);
    const first = await client.send('GET', FOR_ALL);
    const second = await client.get(/<(.+)>/.exec(first.headers.get('Link') ?? '')?.[1] ?? '');
    expect([first.body, second]).toMatchObject(
      ids.map((vnfInstanceId) => ({ pausedInstances: [{ vnfInstanceId }] })),
    );
  });

  test('a pause needs a known instance, and text for a reason', async () => {
    expectProblem(await api.client.post('/gybe/v1/vnf_instances/*/automation/pause'), 404, '*');
    expectProblem(await api.client.post(`${FOR_ALL}/pause`, { reason: 1 }), 400, "'reason'");
    expect(await api.client.get(FOR_ALL)).toMatchObject({ isPaused: false });
  });
});
