import { findEndpoint, type SubscriptionKind } from '@gybe/store';
import { startPeer } from '@gybe/test-kit';
import { describe, expect, test } from '@jest/globals';
import { INSTANCES, OPERATIONS, useApi } from './testing/api.js';
import {
  createInstance,
  idOf,
  instantiate,
  INSTANTIATION,
  started,
  VNFC_ID,
} from './testing/lifecycle.js';
import { onboard } from './testing/packages.js';
import { expectProblem } from './testing/problems.js';

const LATEST = { Version: '2.12.0' };

describe('editions', () => {
  const api = useApi('sqlite');
  const liveInstance = async () => {
    const instance = await createInstance(api, (await onboard(api)).vnfdId);
    await instantiate(api, instance);
    return instance;
  };

  test.each([
    [OPERATIONS, '2.12.0-impl:acme', '2.12.0'],
    [`${OPERATIONS}/none`, '2.3.0', '2.3.0'],
    ['/vnflcm/v1/vnf_instances', '2.12.0', '1.3.0'],
    ['/vnffm/v1/alarms', '1.5.0', '1.5.0'],
    ['/vnfpm/v2/pm_jobs', '2.10.0', '2.10.0'],
  ])('%s, asked for %s, answers in %s', async (path, Version, answered) => {
    const { status, headers } = await api.client.send('GET', path, undefined, { Version });
    expect(status).toBe(path.endsWith('none') ? 404 : 200);
    expect([headers.get('Version'), headers.get('Vary')]).toEqual([answered, 'Version']);
  });

  const linked = (config: object) => ({
    ...INSTANTIATION,
    extVirtualLinks: [{ id: 'l', resourceId: 'n', extCps: [{ cpdId: 'c', cpConfig: [config] }] }],
  });
  const CONFIG = 'extVirtualLinks/0/extCps/0/cpConfig/0';

  test.each([
    ['selectedDeployableModule', { ...INSTANTIATION, selectedDeployableModule: ['core'] }],
    [`${CONFIG}/netAttDefResourceId`, linked({ netAttDefResourceId: ['n3'] })],
  ])("%s is refused by name, and in Tacker's edition warned of", async (field, body) => {
    const path = `${await createInstance(api, (await onboard(api)).vnfdId)}/instantiate`;
    expectProblem(await api.client.post(path, body, LATEST), 422, `'${field}' is not supported`);
    const { warnings } = await api.client.get(started(await api.client.post(path, body)));
    expect(warnings).toEqual([expect.stringContaining(field)]);
  });

  test('a creation, which cannot warn, refuses in any edition', async () => {
    const body = { vnfdId: 'any', certificateConfigurationData: { securityPolicy: [{}] } };
    expectProblem(await api.client.post(INSTANCES, body), 422, 'certificateConfigurationData');
  });

  test("a creation may have its package's id too, as in Tacker", async () => {
    const body = { vnfdId: (await onboard(api)).vnfdId, vnfPkgId: 'of-the-orchestrator' };
    expect((await api.client.post(INSTANCES, body)).status).toBe(201);
  });

  test('what Tacker knows is accepted with a warning, and what is unset with none', async () => {
    const ipOverEthernet = {
      segmentationId: '7',
      ipAddresses: [{ type: 'IPV4', numDynamicAddresses: 1 }],
    };
    const body = {
      ...linked({ cpProtocolData: [{ layerProtocol: 'IP_OVER_ETHERNET', ipOverEthernet }] }),
      extensions: { trunkResourceId: "a vendor's own" },
      selectedDeployableModule: [],
    };
    const path = `${await createInstance(api, (await onboard(api)).vnfdId)}/instantiate`;
    const { warnings } = await api.client.get(started(await api.client.post(path, body, LATEST)));
    expect(warnings).toContain(
      `These fields have no effect: ${CONFIG}/cpProtocolData/0/ipOverEthernet/segmentationId.`,
    );
  });

  test.each([
    ['v2', { vnfcInstanceId: [VNFC_ID] }, 422],
    ['v1', { vnfcInstanceId: [VNFC_ID] }, 422],
    ['v2', { vnfcInstanceId: VNFC_ID }, 400],
    ['v2', { vnfcIds: [VNFC_ID] }, 400],
    ['v2', { additionalParams: { vnfcInstanceId: [VNFC_ID] } }, 400],
  ])('on %s, a stop of %j stops nothing', async (version, named, status) => {
    const instance = await liveInstance();
    const path = `${instance.replace('v2', version)}/operate`;
    const reply = await api.client.post(path, { changeStateTo: 'STOPPED', ...named });
    expectProblem(reply, status, 'vnfcInstanceId');
    const filter = `(eq,vnfInstanceId,${idOf(instance)})`;
    expect(await api.client.list(OPERATIONS, { filter })).toMatchObject([
      { operation: 'INSTANTIATE' },
    ]);
  });

  test.each([
    ['create_snapshot', 'vnfcInstanceId'],
    ['revert_to_snapshot', 'vnfcInstanceId'],
    ['revert_to_snapshot', 'vnfcSnapshotInfoId'],
  ])('%s refuses %s, where it would take the whole VNF', async (task, field) => {
    const body = { vnfSnapshotInfoId: 'any', [field]: VNFC_ID };
    const reply = await api.client.post(`${await liveInstance()}/${task}`, body);
    expectProblem(reply, 422, `'${field}' is not supported`);
  });

  test('a size is asked for in one way, and once for each aspect', async () => {
    const path = `${await createInstance(api, (await onboard(api)).vnfdId)}/instantiate`;
    const level = { aspectId: 'web', scaleLevel: 1 };
    const ask = (size: object) => api.client.post(path, { ...INSTANTIATION, ...size });
    expectProblem(await ask({ targetScaleLevelInfo: [level, level] }), 400, "'web' twice");
    const both = { targetScaleLevelInfo: [level], instantiationLevelId: 'small' };
    expectProblem(await ask(both), 400, 'not both');
  });

  const threshold = (objectInstanceId: string) => ({
    objectType: 'Vnf',
    objectInstanceId,
    criteria: {
      performanceMetric: `VCpuUsageMeanVnf.${objectInstanceId}`,
      thresholdType: 'SIMPLE',
      simpleThresholdDetails: { thresholdValue: 1, hysteresis: 0 },
    },
  });

  test.each<[SubscriptionKind, string, string]>([
    ['lcm', '/vnflcm/v2/subscriptions', '2.10.0'],
    ['fm', '/vnffm/v1/subscriptions', '1.5.0'],
    ['threshold', '/vnfpm/v2/thresholds', '2.2.0'],
  ])(
    'a subscriber of %s is called in the version that it asked in',
    async (kind, path, Version) => {
      const peer = await startPeer(() => ({ status: 204 }));
      const asked = kind === 'threshold' && threshold(idOf(await liveInstance()));
      const { body } = await api.client
        .post(path, { callbackUri: peer.url, ...asked }, { Version })
        .finally(() => peer.stop());
      expect(peer.requests).toMatchObject([{ headers: { version: Version } }]);
      const endpoint = await api.context.store.read((session) =>
        findEndpoint(session, kind, body.id),
      );
      expect(endpoint?.version).toBe(Version);
    },
  );
});
