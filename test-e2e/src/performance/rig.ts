import { EDITIONS } from '@gybe/sol-models';
import { startPeer } from '@gybe/test-kit';
import type { Nfvo } from '../testing/nfvo.js';

export const JOBS = '/vnfpm/v2/pm_jobs';
export const THRESHOLDS = '/vnfpm/v2/thresholds';

export interface PmNotification {
  id: string;
  notificationType: string;
  crossingDirection?: string;
  performanceValue?: string;
  _links: Record<string, { href: string } | undefined>;
}

export const cpuOf = (instanceId: string) => `VCpuUsageMeanVnf.${instanceId}`;

/** Calls `/vnfpm/v2` by a path or a link, and throws unless the status is a success. */
export async function vnfpm<Body = { id: string }>(
  nfvo: Nfvo,
  method: string,
  target: string,
  request?: object,
): Promise<Body> {
  const path = target.replace(nfvo.apiUrl, '');
  return (await nfvo.must<Body>(method, path, request, { Version: EDITIONS.vnfpm[0] })).body;
}

/** A callback that takes everything. */
export async function startConsumer() {
  const peer = await startPeer(() => ({ status: 204 }));
  return {
    ...peer,
    /** What was posted to `path`, in order and without repeats. */
    received(path: string): PmNotification[] {
      const all = peer.requests
        .filter((request) => request.method === 'POST' && request.path === path)
        .map(({ body }) => JSON.parse(body) as PmNotification);
      return [...new Map(all.map((one) => [one.id, one])).values()];
    },
  };
}

export type Consumer = Awaited<ReturnType<typeof startConsumer>>;

export function jobRequest(instanceId: string, callbackUri: string) {
  const performanceMetric = [cpuOf(instanceId)];
  return {
    objectType: 'Vnf',
    objectInstanceIds: [instanceId],
    criteria: { performanceMetric, collectionPeriod: 1, reportingPeriod: 1 },
    callbackUri,
  };
}

/** Its band reaches from 40 to 60. */
export function thresholdRequest(objectInstanceId: string, callbackUri: string) {
  return {
    objectType: 'Vnf',
    objectInstanceId,
    criteria: {
      performanceMetric: cpuOf(objectInstanceId),
      thresholdType: 'SIMPLE',
      simpleThresholdDetails: { thresholdValue: 50, hysteresis: 10 },
    },
    callbackUri,
  };
}

/** What an alert needs to carry an instance's CPU usage to a job or a threshold. */
export function labelsFor(
  instanceId: string,
  monitor: { job_id: string } | { threshold_id: string },
) {
  return {
    receiver_type: 'gybe',
    function_type: 'job_id' in monitor ? 'vnfpm' : 'vnfpm_threshold',
    object_instance_id: instanceId,
    metric: cpuOf(instanceId),
    ...monitor,
  };
}
