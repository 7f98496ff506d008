import type { Stoppable, TakeWebhook, WebhookKind } from '@gybe/service-kit';

/** Webhooks of one kind, with the background work that goes with them. */
export interface Feature<Kind extends WebhookKind> extends Stoppable {
  take: TakeWebhook<Kind>;
}
