import { DAY_MS, enforceRetention, type ServiceContext } from '@gybe/lifecycle';
import { Counter, type TakeWebhook } from '@gybe/service-kit';
import { purgeReports, type MonitorKind } from '@gybe/store';
import type { Feature } from '../feature.js';
import { startCollector } from './collector.js';
import { readMeasurement } from './read-measurement.js';
import { storeMeasurements, type Outcome } from './store-measurements.js';

/** Feeds PM jobs and thresholds: from webhooks, and from Prometheus if the settings name one. */
export function startPerformance(context: ServiceContext): Feature<MonitorKind> {
  const { prometheusUrl, pmReportRetentionDays } = context.settings;
  const collector = prometheusUrl ? startCollector(context, prometheusUrl) : undefined;
  const retention = enforceRetention(context, {
    name: 'performance reports',
    keepMs: pmReportRetentionDays * DAY_MS,
    purge: purgeReports,
  });
  return {
    take: measurementWebhook(context),
    async stop() {
      await Promise.all([collector?.stop(), retention.stop()]);
    },
  };
}

const LOGGED_REASONS = 5;
const LOGGED_CHARACTERS = 300;

function measurementWebhook(context: ServiceContext): TakeWebhook<MonitorKind> {
  const alerts = new Counter({
    name: 'gybe_pm_alerts_total',
    help: 'Alerts with a value for a PM job or a threshold',
    labelNames: ['outcome'],
    registers: [context.metrics],
  });
  for (const outcome of ['recorded', 'repeated', 'ignored']) alerts.inc({ outcome }, 0);

  function report(outcomes: Outcome[]): void {
    const reasons = new Set<string>();
    for (const outcome of outcomes) {
      alerts.inc({ outcome: typeof outcome === 'string' ? outcome : 'ignored' });
      if (typeof outcome !== 'string' && reasons.size < LOGGED_REASONS) {
        reasons.add(outcome.refusal.slice(0, LOGGED_CHARACTERS));
      }
    }
    for (const reason of reasons) context.logger.info('Measurement ignored', { reason });
  }

  return async ({ kind, entries }) => {
    const read = entries.map((entry) => readMeasurement(kind, entry));
    const measurements = read.filter((entry) => 'value' in entry);
    const outcomes = await storeMeasurements(context, kind, measurements);
    report([...read.filter((entry) => 'refusal' in entry), ...outcomes]);
  };
}
