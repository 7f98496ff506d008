import { EDITIONS, type Alarm, type JsonObject } from '@gybe/sol-models';
import { eventually, type HttpPeer } from '@gybe/test-kit';
import { expect } from '@jest/globals';
import { firing, type Nfvo } from '../testing/nfvo.js';

export const ALARMS = '/vnffm/v1/alarms';
export const FM_SUBSCRIPTIONS = '/vnffm/v1/subscriptions';

/** Throws unless the status is a success. */
export async function callFm<Body>(nfvo: Nfvo, method: string, path: string, body?: object) {
  return (await nfvo.must<Body>(method, path, body, { Version: EDITIONS.vnffm[0] })).body;
}

/** An instance's alarms, oldest first, once they are like `expected`. */
export function alarmsBecome(nfvo: Nfvo, id: string, expected: Record<string, unknown>[]) {
  return eventually(async () => {
    const alarms = await callFm<Alarm[]>(
      nfvo,
      'GET',
      `${ALARMS}?filter=(eq,managedObjectId,${id})`,
    );
    expect(alarms.map((alarm) => ({ ...alarm, isActive: !alarm.alarmClearedTime }))).toMatchObject(
      expected,
    );
    return alarms;
  }, nfvo.patience);
}

/** The two messages of one episode. */
export function faultEpisode(labels: Record<string, string>) {
  const raised = firing({ function_type: 'vnffm', perceived_severity: 'MAJOR', ...labels });
  const alerts = raised.alerts.map((alert) => ({ ...alert, status: 'resolved' }));
  return { raised, resolved: { ...raised, alerts } };
}

/** What a subscriber has been sent at a path. */
export function heardBy({ requests }: HttpPeer, at: string): JsonObject[] {
  return requests
    .filter(({ method, path }) => method === 'POST' && path === at)
    .map(({ body }) => JSON.parse(body) as JsonObject);
}
