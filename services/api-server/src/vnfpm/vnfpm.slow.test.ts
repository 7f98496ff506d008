import { recordValues } from '@gybe/lifecycle';
import type { Point } from '@gybe/sol-models';
import { findEndpoint, findMonitors, lockMonitor } from '@gybe/store';
import { BACKENDS } from '@gybe/store/testing';
import { startPeer, type HttpPeer } from '@gybe/test-kit';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { useApi, type Resource } from '../testing/api.js';
import { createInstance, idOf, instantiate, VNFC_ID } from '../testing/lifecycle.js';
import { onboard } from '../testing/packages.js';
import { expectProblem } from '../testing/problems.js';

const JOBS = '/vnfpm/v2/pm_jobs';
const THRESHOLDS = '/vnfpm/v2/thresholds';
const PASSWORD = 'subscriber-secret';
const SSH_PASSWORD = 'ssh-secret';

const authentication = { authType: ['BASIC'], paramsBasic: { userName: 'a', password: PASSWORD } };
const metadata = { monitoring: { targetsInfo: [{ authInfo: { ssh_password: SSH_PASSWORD } }] } };

let peer: HttpPeer;
let otherPeer: HttpPeer;
beforeAll(async () => {
  peer = await startPeer(({ path }) => ({ status: path === '/missing' ? 404 : 204 }));
  otherPeer = await startPeer(() => ({ status: 204 }));
});
afterAll(() => Promise.all([peer.stop(), otherPeer.stop()]));

describe.each(BACKENDS)('/vnfpm/v2 on %s', (backend) => {
  const api = useApi(backend);
  let vnfdId: string;
  let vnf: string;
  let metric: string;
  beforeAll(async () => {
    ({ vnfdId } = await onboard(api));
    const instance = await createInstance(api, vnfdId);
    await instantiate(api, instance);
    vnf = idOf(instance);
    metric = `VCpuUsageMeanVnf.${vnf}`;
  });

  const send = <Body = Resource>(method: string, path: string, body?: object, headers = {}) =>
    api.client.send<Body>(method, path, body, { Version: '2.1.0', ...headers });
  const get = async <Body = Resource>(path: string) => (await send<Body>('GET', path)).body;
  const job = (fields = {}, criteria = {}) => ({
    objectType: 'Vnf',
    objectInstanceIds: [vnf],
    criteria: { performanceMetric: [metric], collectionPeriod: 1, reportingPeriod: 5, ...criteria },
    callbackUri: peer.url,
    ...fields,
  });
  const threshold = (fields = {}, hysteresis = 1) => ({
    objectType: 'Vnf',
    objectInstanceId: vnf,
    criteria: {
      performanceMetric: metric,
      thresholdType: 'SIMPLE',
      simpleThresholdDetails: { thresholdValue: 5, hysteresis },
    },
    callbackUri: peer.url,
    ...fields,
  });
  const KINDS = [
    [JOBS, job, 'pmJob'],
    [THRESHOLDS, threshold, 'threshold'],
  ] as const;

  /** Writes a report, as alert-plugin would. */
  const record = (id: string, points: Point[]) =>
    api.context.store.write('test', async (tx) => {
      const [row, [monitor]] = [await lockMonitor(tx, id), await findMonitors(tx, 'pmJob', [id])];
      if (!row || !monitor) throw new Error(`There is no job ${id}`);
      const series = [{ objectInstanceId: vnf, performanceMetric: metric, points }];
      await recordValues(tx, row, monitor, series, api.context.settings);
    });
  const rows = (query: string) =>
    api.context.store.read(({ manager }) => manager.query<unknown[]>(query));

  test.each(KINDS)(
    '%s are made, shown without credentials, and deleted',
    async (...[path, make]) => {
      const { status, headers, body } = await send(
        'POST',
        path,
        make({ authentication, metadata }),
      );
      const href = `${api.client.base}${path}/${body.id}`;
      expect([status, headers.get('Location'), headers.get('Version')]).toEqual([
        201,
        href,
        '2.1.0',
      ]);
      expect(body).toEqual({
        id: body.id,
        ...make(),
        _links: expect.objectContaining({ self: { href } }),
      });
      expect(peer.requests.at(-1)).toMatchObject({
        method: 'GET',
        headers: { version: '2.1.0', authorization: `Basic ${btoa(`a:${PASSWORD}`)}` },
      });
      expect(await get(href)).toEqual(body);
      expect(await get(`${path}?filter=(eq,id,${body.id})`)).toEqual([body]);
      expect(await get(`/gybe/v1/pm_collections?filter=(eq,id,${body.id})`)).toMatchObject([
        { state: 'NOT_STARTED' },
      ]);
      expect(JSON.stringify(await rows('SELECT * FROM subscriptions'))).not.toContain('secret');

      const asOtherKind = `${path === JOBS ? THRESHOLDS : JOBS}/${body.id}`;
      expectProblem(await send('DELETE', asOtherKind), 404, body.id);
      expect((await send('DELETE', href)).status).toBe(204);
      expectProblem(await send('DELETE', href), 404, body.id);
      expectProblem(await send('GET', href), 404, body.id);
    },
  );

  test.each(KINDS)('%s keep a login only for its own server', async (path, make, kind) => {
    const { id } = (await send('POST', path, make({ authentication }))).body;
    const patch = (changes: object, headers = {}) =>
      send('PATCH', `${path}/${id}`, changes, headers);
    const stored = () => api.context.store.read((session) => findEndpoint(session, kind, id));

    const callbackUri = `${peer.url}/new`;
    const reply = await patch({ callbackUri }, { Accept: 'application/merge-patch+json' });
    expect(reply).toMatchObject({ status: 200, body: { callbackUri } });
    expectProblem(await patch({}), 400, "needs 'callbackUri' or 'authentication'");
    expectProblem(await patch({ callbackUri: `${peer.url}/missing` }), 422, 'must give 204');
    expectProblem(await patch({ callbackUri: otherPeer.url }), 400, 'another server');
    expect((await patch({ callbackUri: peer.url }, { 'If-Match': '"stale"' })).status).toBe(412);
    expect(await get(`${path}/${id}`)).toMatchObject({ callbackUri });
    expect(await stored()).toMatchObject({ url: callbackUri, credentials: { password: PASSWORD } });

    expect((await patch({ authentication })).text).toBe('{}');
    await patch({ callbackUri: otherPeer.url, authentication: null });
    expect(await stored()).toEqual({ url: otherPeer.url, version: '2.1.0' });
    expect(otherPeer.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test('a request that could never work is refused by its field, and leaves nothing', async () => {
    const idle = idOf(await createInstance(api, vnfdId));
    const group = { performanceMetric: [], performanceMetricGroup: ['VirtualisedComputeResource'] };
    const before = await rows('SELECT id FROM pm_monitors');
    const refusals: [object, number, string][] = [
      [job({ objectType: 'Pod' }), 400, 'objectType'],
      [job({ objectInstanceIds: [] }), 400, 'objectInstanceIds'],
      [job({ objectInstanceIds: [vnf, idle], subObjectInstanceIds: [VNFC_ID] }), 400, 'a single'],
      [job({ subObjectInstanceIds: ['stranger'] }), 400, "'stranger', which is no VNFC"],
      [job({}, { performanceMetric: [] }), 400, "needs a 'performanceMetric'"],
      [job({}, { performanceMetric: ['VCpuUsageMeanVnf'] }), 400, 'The metrics of a Vnf are'],
      [job({}, { performanceMetricGroup: ['VnfExternalCp'] }), 400, 'performanceMetricGroup'],
      [job({}, { collectionPeriod: 0 }), 400, 'collectionPeriod'],
      [job({}, { reportingPeriod: 3601 }), 400, 'at most 3600 times'],
      [job({}, { reportingBoundary: 'soon' }), 400, 'reportingBoundary'],
      [job({ objectInstanceIds: ['unknown'] }, group), 404, 'unknown'],
      [job({ objectInstanceIds: [idle] }, group), 409, 'not instantiated'],
      [job({ callbackUri: `${peer.url}/missing` }), 422, 'must give 204'],
    ];
    for (const [body, status, detail] of refusals) {
      const reply = await send('POST', JOBS, { ...body, authentication, metadata });
      expectProblem(reply, status, detail);
      expect(reply.text).not.toContain('secret');
    }
    expectProblem(await send('POST', THRESHOLDS, threshold({}, -1)), 400, 'hysteresis');
    expect((await send('POST', JOBS, job(), { Version: '1.3.0' })).status).toBe(406);
    expect(await rows('SELECT id FROM pm_monitors')).toEqual(before);
  });

  test('a repeat with the same Idempotency-Key makes no second job', async () => {
    const create = () => send('POST', JOBS, job(), { 'Idempotency-Key': 'once' });
    const [first, second] = await Promise.all([create(), create()]);
    expect([first.status, first.body.id]).toEqual([201, second.body.id]);
  });

  test('a job links its reports, which go when it does', async () => {
    const { id } = (await send('POST', JOBS, job())).body;
    await record(id, [[1000, 0.5]]);
    const { reports } = await get<{ reports: { href: string }[] }>(`${JOBS}/${id}`);
    const href = reports[0]?.href ?? '';
    expect(await get(href)).toEqual({
      entries: [
        {
          objectType: 'Vnf',
          objectInstanceId: vnf,
          performanceMetric: metric,
          performanceValues: [
            { timeStamp: expect.stringMatching(/^1970-01-01T00:00:01/), value: '0.5' },
          ],
        },
      ],
    });
    const listed = `${JOBS}?filter=(eq,id,${id})`;
    expect(await get(listed)).not.toHaveProperty('0.reports');
    expect(await get(`${listed}&all_fields`)).toMatchObject([{ reports }]);
    expect(await get(`${listed}&fields=reports`)).toMatchObject([{ reports }]);
    const other = (await send('POST', JOBS, job())).body;
    expectProblem(await send('GET', href.replace(id, other.id)), 404, 'Report');

    await send('DELETE', `${JOBS}/${id}`);
    expect(await rows(`SELECT id FROM pm_reports WHERE jobId = '${id}'`)).toEqual([]);
  });

  test('values are joined across reports, and the oldest give way to the limit', async () => {
    const { id } = (await send('POST', JOBS, job())).body;
    const path = `/gybe/v1/pm_jobs/${id}/values`;
    const run = (from: number, length: number) =>
      Array.from({ length }, (_, i): Point => [(from + i) * 1000, from + i]);
    const only = (points: Point[]) => [
      { objectInstanceId: vnf, performanceMetric: metric, points },
    ];
    expect(await get(path)).toEqual({ series: [], isTruncated: false });

    await record(id, run(1, 2));
    await record(id, run(3, 2));
    expect(await get(path)).toEqual({ series: only(run(1, 4)), isTruncated: false });
    expect(await get(`${path}?since=1970-01-01T01:00:02+01:00`)).toMatchObject({
      series: only(run(2, 3)),
    });
    expectProblem(await send('GET', `${path}?since=yesterday`), 400, 'since');

    await record(id, run(5, 19_998));
    expect(await get(path)).toEqual({ series: only(run(3, 20_000)), isTruncated: true });
  });

  test("another project can neither see a job or a threshold, nor measure this one's instance", async () => {
    const [jobId, thresholdId] = [
      (await send('POST', JOBS, job())).body.id,
      (await send('POST', THRESHOLDS, threshold())).body.id,
    ];
    await record(jobId, [[1000, 1]]);
    const { reports } = await get<{ reports: { href: string }[] }>(`${JOBS}/${jobId}`);
    const holder = (project: string) => ({
      token: project.padEnd(16, '-'),
      role: 'operator' as const,
      project,
    });
    const authTokens = { owner: holder('default'), stranger: holder('other') };
    const guarded = await api.startReplica({ authTokens });
    const as = (name: keyof typeof authTokens, method: string, path: string, body?: object) =>
      guarded.send(method, path, body, {
        Version: '2.1.0',
        Authorization: `Bearer ${authTokens[name].token}`,
      });

    for (const path of [JOBS, THRESHOLDS, '/gybe/v1/pm_collections']) {
      expect((await as('stranger', 'GET', path)).body).toEqual([]);
      expect((await as('owner', 'GET', path)).body).not.toEqual([]);
    }
    const items = [`${JOBS}/${jobId}`, `${THRESHOLDS}/${thresholdId}`];
    const report = new URL(reports[0]?.href ?? '').pathname;
    const requests: [string, string, object?][] = [
      ['POST', JOBS, job()],
      ['POST', THRESHOLDS, threshold()],
      ['GET', report],
      ['GET', `/gybe/v1/pm_jobs/${jobId}/values`],
      ...items.flatMap((item): typeof requests => [
        ['GET', item],
        ['PATCH', item, { callbackUri: peer.url }],
        ['DELETE', item],
      ]),
    ];
    for (const request of requests) {
      expectProblem(await as('stranger', ...request), 404, 'not found');
      expect((await as('owner', ...request)).status).toBeLessThan(300);
    }
  });

  test('jobs count against maxSubscriptions', async () => {
    await send('POST', JOBS, job());
    const full = await api.startReplica({ maxSubscriptions: 1 });
    expectProblem(await full.post(JOBS, job(), { Version: '2.1.0' }), 409, 'maxSubscriptions');
  });
});
