import { isJsonObject, Problem } from '@gybe/sol-models';
import { Router } from 'express';
import { traceOf, type RequestTrace } from '../telemetry/requests.js';
import { jsonBody } from './json-body.js';
import type { Endpoint } from './openapi.js';
import { allowOnly } from './problems.js';

// Alertmanager sets no bound. A real alert is about a kilobyte, a third of it labels.
const MAX_BODY_BYTES = 64 * 1024 * 1024;
export const MAX_ALERTS = 100_000;

/** The paths are Tacker's. */
export const WEBHOOKS = {
  heal: { path: '/alert/auto_healing', takes: 'heal alerts' },
  scale: { path: '/alert/auto_scaling', takes: 'scale alerts' },
  fault: { path: '/alert', takes: 'fault alerts' },
  pmJob: { path: '/pm_event', takes: 'values for PM jobs' },
  threshold: { path: '/pm_threshold', takes: 'values for thresholds' },
} as const;

export type WebhookKind = keyof typeof WEBHOOKS;

/** One bad entry must not lose the others, so each is checked, and answered, on its own. */
const WebhookMessage = {
  type: 'object',
  required: ['alerts'],
  properties: {
    alerts: {
      type: 'array',
      maxItems: MAX_ALERTS,
      items: { description: 'An alert, with `labels`, `status` and `startsAt`' },
    },
  },
};

export const WEBHOOK_ENDPOINTS = Object.values(WEBHOOKS).map(({ path, takes }): Endpoint => ({
  route: `POST ${path}`,
  summary: `Take Alertmanager's ${takes}`,
  body: { WebhookMessage },
  status: 204,
}));

/** One message from Alertmanager. */
export interface WebhookPost<Kind extends WebhookKind = WebhookKind> {
  kind: Kind;
  entries: unknown[];
  /** How many alerts Alertmanager has left out. */
  truncated: number;
  trace: Partial<RequestTrace>;
}

/** Resolves once all of the message has been stored. A `Problem` becomes the reply. */
export type TakeWebhook<Kind extends WebhookKind = WebhookKind> = (
  post: WebhookPost<Kind>,
) => Promise<void>;

export function webhookRoutes(take: TakeWebhook): Router {
  const router = Router();
  for (const kind of Object.keys(WEBHOOKS) as WebhookKind[]) {
    router
      .route(WEBHOOKS[kind].path)
      .post(jsonBody(MAX_BODY_BYTES), async (request, response) => {
        await take({ kind, ...readMessage(request.body), trace: traceOf(request) });
        response.status(204).end();
      })
      .all(allowOnly('POST'));
  }
  return router;
}

/** Throws only if the body as a whole is no webhook message. */
export function readMessage(body: unknown): Pick<WebhookPost, 'entries' | 'truncated'> {
  if (!isJsonObject(body) || !Array.isArray(body.alerts)) {
    throw new Problem(400, "The body is no Alertmanager webhook message: it has no 'alerts' list.");
  }
  if (body.alerts.length > MAX_ALERTS) {
    throw new Problem(413, `The message holds more than ${MAX_ALERTS} alerts.`);
  }
  const { alerts, truncatedAlerts } = body;
  return { entries: alerts, truncated: typeof truncatedAlerts === 'number' ? truncatedAlerts : 0 };
}
