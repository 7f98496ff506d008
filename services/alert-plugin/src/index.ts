import {
  auditAnswers,
  DAY_MS,
  enforceRetention,
  takeRelayedWebhooks,
  type StartService,
} from '@gybe/lifecycle';
import {
  serveHttp,
  WEBHOOK_ENDPOINTS,
  webhookAccess,
  webhookRoutes,
  type TakeWebhook,
} from '@gybe/service-kit';
import { purgeAlerts, purgeAutomationLeftovers } from '@gybe/store';
import { startAlarms } from './alarms/index.js';
import { AlertController } from './decisions/controller.js';
import { createIntake } from './intake/intake.js';
import { actionWebhook } from './intake/action-webhook.js';
import { reportModelFaults } from './intake/model-faults.js';
import { expandHostAlerts } from './intake/host-alerts.js';
import { storeBatch } from './intake/episodes.js';
import { startPerformance } from './performance/index.js';
import { createReporter } from './reporter.js';

/** Takes webhooks, records a decision on each alert, and admits the operations that they call for. */
export const startAlertPlugin: StartService = async (context) => {
  const { settings, logger, metrics, store } = context;
  const reporter = createReporter(context);
  const controller = new AlertController(context, reporter);
  const intake = createIntake(async (batch) => {
    const { judged, instanceIds } = await storeBatch(store, settings, batch);
    reporter.delivered(batch);
    reporter.judged(judged);
    for (const instanceId of instanceIds) controller.enqueue(instanceId);
  });
  const act = actionWebhook(context, async (all) => intake(await expandHostAlerts(store, all)));
  const [alarms, performance] = [startAlarms(context, reporter), startPerformance(context)];
  const take: TakeWebhook = ({ kind, ...post }) => {
    if (post.truncated > 0) {
      const count = post.truncated;
      logger.warn('Alertmanager left alerts out of a message. Set max_alerts to 0.', { count });
    }
    if (kind === 'heal' || kind === 'scale') return act({ kind, ...post });
    return kind === 'fault' ? alarms.take({ kind, ...post }) : performance.take({ kind, ...post });
  };
  const server = await serveHttp({
    settings,
    access: webhookAccess(settings),
    port: settings.alertPort,
    logger,
    metrics,
    // Alerts are stored without the broker, and those that would act wait for it.
    checkReady: () => store.ping(),
    routes: webhookRoutes(take),
    endpoints: WEBHOOK_ENDPOINTS,
    onAnswer: auditAnswers(context),
  });
  controller.start();
  const sources = [
    server,
    takeRelayedWebhooks(context, take),
    alarms,
    performance,
    reportModelFaults(context, intake),
    enforceRetention(context, {
      name: 'alerts',
      keepMs: settings.alertRetentionDays * DAY_MS,
      purge: async (tx, before) =>
        (await purgeAlerts(tx, before)) + (await purgeAutomationLeftovers(tx)),
    }),
  ];
  return {
    async stop() {
      await Promise.all(sources.map((source) => source.stop()));
      await controller.stop();
    },
  };
};
