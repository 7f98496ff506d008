import { clearLapsedAlarms, DAY_MS, enforceRetention, type ServiceContext } from '@gybe/lifecycle';
import { repeat, type Stoppable } from '@gybe/service-kit';
import type { Alarm } from '@gybe/sol-models';
import { findInstancesWithLapsedAlarms, purgeAlarms } from '@gybe/store';
import type { Feature } from '../feature.js';
import type { Reporter } from '../reporter.js';
import { isFromAlert } from './read-alert.js';
import { faultWebhook } from './webhook.js';

const SWEEP_INTERVAL_MS = 1000;
const SWEEP_LIMIT = 200;

/** Alarms from alerts, and the upkeep of all alarms. */
export function startAlarms(context: ServiceContext, reporter: Reporter): Feature<'fault'> {
  const loops = [
    sweepLapsedAlarms(context),
    enforceRetention(context, {
      name: 'alarms',
      keepMs: context.settings.alarmRetentionDays * DAY_MS,
      purge: purgeAlarms,
    }),
  ];
  return {
    take: faultWebhook(context, reporter),
    async stop() {
      await Promise.all(loops.map((loop) => loop.stop()));
    },
  };
}

function sweepLapsedAlarms({ store, logger }: ServiceContext): Stoppable {
  return repeat('Clearing lapsed alarms', SWEEP_INTERVAL_MS, logger, async () => {
    const ids = await store.read((session) => findInstancesWithLapsedAlarms(session, SWEEP_LIMIT));
    for (const id of ids) {
      await store.write('clear-alarms', (tx) => clearLapsedAlarms(tx, id, explainLapse));
    }
  });
}

function explainLapse(alarm: Alarm): string[] {
  const reason =
    'cleared: Its alert is no longer repeated, and no resolution came. ' +
    'It may be silenced, or have ended while it was.';
  return isFromAlert(alarm) ? [reason] : [];
}
