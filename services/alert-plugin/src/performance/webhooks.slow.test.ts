import { saveInstance } from '@gybe/lifecycle';
import { deleteInstance, deleteMonitor, findInstance } from '@gybe/store';
import { BACKENDS } from '@gybe/store/testing';
import { eventually } from '@gybe/test-kit';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Rig, type Replica } from '../testing/plugin.js';
import { addMonitor, cpuOf, job, threshold } from './testing/monitors.js';

describe.each(BACKENDS)('performance webhooks on %s', (backend) => {
  let rig: Rig;
  let one: Replica;
  let other: Replica;
  let vnf: string;
  beforeAll(async () => {
    rig = await Rig.open(backend);
    [one, other] = [await rig.start({ pmReportsPerJob: 2 }), await rig.start()];
    vnf = await rig.addInstance();
  });
  afterAll(async () => {
    await rig.stopReplicas();
    await rig.context.close();
  });

  const alert = (value: unknown, labels: object) => ({
    status: 'firing',
    startsAt: '2020-01-01T00:00:00Z',
    labels: { receiver_type: 'tacker', object_instance_id: vnf, metric: cpuOf(vnf), ...labels },
    annotations: { value },
  });
  const forJob = ({ id }: { id: string }, value: unknown, labels = {}) =>
    alert(value, { function_type: 'vnfpm', job_id: id, ...labels });
  const forThreshold = ({ id }: { id: string }, value: unknown, labels = {}) =>
    alert(value, { function_type: 'vnfpm_threshold', threshold_id: id, ...labels });

  async function post(path: string, alerts: unknown[], { url } = one): Promise<void> {
    const headers = { 'Content-Type': 'application/json' };
    const reply = await fetch(url + path, {
      method: 'POST',
      headers,
      body: JSON.stringify({ alerts }),
    });
    expect(reply.status).toBe(204);
  }
  const postEverywhere = (path: string, alerts: unknown[]) =>
    Promise.all([one, other, one, other].map((replica) => post(path, alerts, replica)));

  test('copies of a message at two replicas make one report, announced for each instance', async () => {
    const second = await rig.addInstance();
    const pair = await addMonitor(rig.store, job([vnf, second]));
    await postEverywhere('/pm_event', [
      forJob(pair, 0.5, { sub_object_instance_id: null }),
      forJob(pair, '1.5e+01', { object_instance_id: second, metric: cpuOf(second) }),
    ]);
    expect(await pair.series()).toEqual([
      { objectInstanceId: vnf, performanceMetric: cpuOf(vnf), points: [[expect.any(Number), 0.5]] },
      expect.objectContaining({ objectInstanceId: second, points: [[expect.any(Number), 15]] }),
    ]);
    const sent = await pair.notifications();
    expect(sent.map(({ objectInstanceId }) => objectInstanceId)).toEqual([vnf, second]);
    expect(sent[1]).toMatchObject({
      notificationType: 'PerformanceInformationAvailableNotification',
      pmJobId: pair.id,
      _links: { performanceReport: (sent[0]?._links as Record<string, object>).performanceReport },
    });
  });

  test('bad alerts are ignored and counted, and the good one among them is kept', async () => {
    const target = await addMonitor(rig.store, job([vnf]));
    const bad = [
      null,
      { labels: {} },
      ...['', 'NaN', '+Inf', 'high', null, true].map((value) => forJob(target, value)),
      forJob({ id: 'unknown' }, 1),
      forThreshold(target, 1),
      ...[
        { receiver_type: 'other' },
        { job_id: undefined },
        { metric: `VDiskUsageMeanVnf.${vnf}` },
        { object_instance_id: await rig.addInstance() },
        { sub_object_instance_id: 'upf-upf-0' },
      ].map((labels) => forJob(target, 1, labels)),
    ];
    const replica = await rig.start();
    await post('/pm_event', [...bad, forJob(target, 7), ...bad], replica);
    expect(await target.series()).toMatchObject([{ points: [[expect.any(Number), 7]] }]);
    expect(await (await fetch(`${replica.url}/metrics`)).text()).toContain(
      `gybe_pm_alerts_total{outcome="ignored"} ${2 * bad.length}`,
    );
  });

  test('a job takes a value again after its period, and keeps only its newest reports', async () => {
    const often = await addMonitor(rig.store, job([vnf], { reportingPeriod: 1 }));
    for (const value of [1, 2, 3]) {
      await eventually(async () => {
        await post('/pm_event', [forJob(often, value)]);
        expect(await often.notifications()).toHaveLength(value);
      });
    }
    const [series] = await often.series();
    expect(series?.points.map(([, value]) => value)).toEqual([2, 3]);
  });

  test('counts are whole, and named interfaces alone are taken', async () => {
    const metric = 'ByteIncomingVnfExtCp';
    const fields = { objectType: 'VnfExtCp' as const, subObjectInstanceIds: ['n3'] };
    const bytes = await addMonitor(rig.store, job([vnf], { performanceMetric: [metric] }, fields));
    const on = (name: string) => forJob(bytes, '10.2', { metric, sub_object_instance_id: name });
    await post('/pm_event', [on('n3'), on('n6')]);
    expect(await bytes.series()).toMatchObject([{ points: [[expect.any(Number), 10]] }]);
    expect(await bytes.notifications()).toMatchObject([{ subObjectInstanceIds: ['n3'] }]);
  });

  test('nothing is taken past the boundary, or of what is terminated or deleted', async () => {
    const [terminated, deleted] = [await rig.addInstance(), await rig.addInstance()];
    const ended = await addMonitor(
      rig.store,
      job([vnf], { reportingBoundary: '2020-01-01T00:00:00Z' }),
    );
    const orphan = await addMonitor(rig.store, job([terminated, deleted]));
    const removed = await addMonitor(rig.store, job([vnf]));
    await post('/pm_event', [forJob(removed, 1)]);
    await rig.store.write('test', async (tx) => {
      const row = await findInstance(tx, terminated);
      if (!row) throw new Error('No instance');
      const instance = { ...row.document, instantiationState: 'NOT_INSTANTIATED' as const };
      await saveInstance(tx, { instance, registeredVimId: null });
      await deleteInstance(tx, deleted);
      await deleteMonitor(tx, 'pmJob', removed.id);
    });
    const of = (id: string) => forJob(orphan, 1, { object_instance_id: id, metric: cpuOf(id) });
    await post('/pm_event', [forJob(ended, 1), of(terminated), of(deleted), forJob(removed, 1)]);
    for (const monitor of [ended, orphan, removed]) expect(await monitor.series()).toEqual([]);
  });

  test('a threshold is crossed once each time that its value reaches an edge of the band', async () => {
    const band = await addMonitor(rig.store, threshold(vnf));
    for (const value of [59, 60, 61, 99, 45, 41, 40, 0, 70, 55, 80]) {
      await postEverywhere('/pm_threshold', [forThreshold(band, value)]);
    }
    await post('/pm_threshold', [{ ...forThreshold(band, 0), status: 'resolved' }]);
    const sent = await band.notifications();
    expect(sent.map((one) => [one.crossingDirection, one.performanceValue].join(' '))).toEqual([
      'UP 60',
      'DOWN 40',
      'UP 70',
      'UP 80',
    ]);
  });

  test('with no hysteresis, the threshold itself is on neither side', async () => {
    const { criteria } = threshold(vnf);
    criteria.simpleThresholdDetails.hysteresis = 0;
    const line = await addMonitor(rig.store, threshold(vnf, { criteria }));
    for (const value of [50, 51, 50, 49]) await post('/pm_threshold', [forThreshold(line, value)]);
    expect(await line.notifications()).toMatchObject([
      { crossingDirection: 'UP', performanceValue: '51' },
      { crossingDirection: 'DOWN', performanceValue: '49' },
    ]);
  });

  test('each VNFC crosses on its own, and of two alerts for one the later counts', async () => {
    const each = await addMonitor(rig.store, threshold(vnf, { objectType: 'Vnfc' }));
    const of = (id: string, value: number) =>
      forThreshold(each, value, { sub_object_instance_id: id });
    const later = { ...of('upf-upf-0', 90), startsAt: '2020-01-02T00:00:00Z' };
    const message = [later, of('upf-upf-0', 10), of('upf-upf-1', 10), of('stranger', 90)];
    await postEverywhere('/pm_threshold', message);
    expect(await each.notifications()).toMatchObject([
      { subObjectInstanceId: 'upf-upf-1', crossingDirection: 'DOWN' },
      { subObjectInstanceId: 'upf-upf-0', crossingDirection: 'UP' },
    ]);
  });

  test('reports expire', async () => {
    const old = await addMonitor(rig.store, job([vnf]));
    await post('/pm_event', [forJob(old, 1)]);
    expect(await old.series()).toHaveLength(1);
    await rig.start({ pmReportRetentionDays: 0 });
    await eventually(async () => expect(await old.series()).toEqual([]));
  });
});
