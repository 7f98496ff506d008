import {
  EDITIONS,
  type JsonObject,
  type Monitor,
  type PmJob,
  type Threshold,
} from '@gybe/sol-models';
import {
  findValues,
  insertMonitor,
  listCollections,
  listNotifications,
  newId,
  type Store,
} from '@gybe/store';

// No conductor runs in these tests, so nothing is ever sent there.
const callbackUri = 'http://nfvo.invalid';

export const cpuOf = (instanceId: string) => `VCpuUsageMeanVnf.${instanceId}`;

export function job(
  objectInstanceIds: string[],
  criteria: Partial<PmJob['criteria']> = {},
  fields: Partial<PmJob> = {},
): PmJob {
  const performanceMetric = objectInstanceIds.map(cpuOf);
  return {
    id: newId(),
    objectType: 'Vnf',
    objectInstanceIds,
    callbackUri,
    criteria: { performanceMetric, collectionPeriod: 1, reportingPeriod: 600, ...criteria },
    ...fields,
  };
}

/** Its band reaches from 40 to 60. */
export function threshold(objectInstanceId: string, fields: Partial<Threshold> = {}): Threshold {
  return {
    id: newId(),
    objectType: 'Vnf',
    objectInstanceId,
    callbackUri,
    criteria: {
      performanceMetric: cpuOf(objectInstanceId),
      thresholdType: 'SIMPLE',
      simpleThresholdDetails: { thresholdValue: 50, hysteresis: 10 },
    },
    ...fields,
  };
}

/** Stores a monitor, and returns ways to see what comes of it. */
export async function addMonitor(store: Store, monitor: Monitor) {
  const { id } = monitor;
  const endpoint = { url: callbackUri, version: EDITIONS.vnfpm[0] };
  await store.write('test', (tx) => insertMonitor(tx, monitor, endpoint));
  const terms = [{ operator: 'eq' as const, path: ['subscriptionId'], values: [id] }];
  const query = { after: undefined, limit: 1000, terms };
  const all = { since: 0, maxValues: 10_000 };
  return {
    id,
    series: async () => (await store.read((session) => findValues(session, id, all))).series,
    async notifications(): Promise<JsonObject[]> {
      const rows = await store.read((session) => listNotifications(session, query));
      return rows.map(({ body }) => body);
    },
    async collection() {
      const rows = await store.read((session) => listCollections(session, query));
      return rows.find((row) => row.id === id);
    },
  };
}
