import { findEndpoint, type SubscriptionKind } from '@gybe/store';
import { startPeer } from '@gybe/test-kit';
import { describe, expect, test } from '@jest/globals';
import { OPERATIONS, useApi } from './testing/api.js';
import { createInstance, idOf, instantiate } from './testing/lifecycle.js';
import { onboard } from './testing/packages.js';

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
