import type { ServiceContext } from '@gybe/lifecycle';
import type { TakeWebhook } from '@gybe/service-kit';
import { Problem } from '@gybe/sol-models';
import { findAlarmedInstances, type Store } from '@gybe/store';
import { hostOf, expandHostAlerts } from '../intake/host-alerts.js';
import { switchedOff } from '../policy/intent.js';
import type { Reporter } from '../reporter.js';
import { placeAlerts } from './place-alerts.js';
import { readFaultAlert, type FaultAlert } from './read-alert.js';
import { recordAlerts } from './record-alerts.js';

/** Alerts in one transaction, which holds the locks of all their instances. */
const BATCH_ALERTS = 50;

export function faultWebhook(
  { store, settings }: ServiceContext,
  reporter: Reporter,
): TakeWebhook<'fault'> {
  const offline = { refusal: switchedOff('fault') };

  async function take(alerts: FaultAlert[]): Promise<void> {
    const placed = await placeAlerts(store, alerts);
    const judged = await recordAlerts(
      store,
      settings.faultManagement ? placed : placed.map((alert) => ({ ...alert, owner: offline })),
      Math.ceil(settings.alarmLapseSeconds * 1000),
    );
    reporter.delivered(alerts.map(({ delivery }) => delivery));
    reporter.judged(judged);
  }

  return async ({ entries }) => {
    const waiting: FaultAlert[] = [];
    for (const entry of entries) {
      waiting.push(...(await copiesOf(store, readFaultAlert(entry))));
      while (waiting.length >= BATCH_ALERTS) await take(waiting.splice(0, BATCH_ALERTS));
    }
    if (waiting.length > 0) await take(waiting);
    if (!settings.faultManagement) throw new Problem(404, offline.refusal);
  };
}

/** An alert that names only a host is one for each instance there. */
async function copiesOf(store: Store, alert: FaultAlert): Promise<FaultAlert[]> {
  if (hostOf(alert.delivery) === undefined) return [alert];
  // Its alarms may have been raised under another `startsAt`, and so by another episode.
  const alarmed = await store.read((session) => findAlarmedInstances(session, [alert.causeKey]));
  const copies = await expandHostAlerts(store, [alert.delivery], alarmed.get(alert.causeKey));
  return copies.map((delivery) => ({ ...alert, delivery }));
}
