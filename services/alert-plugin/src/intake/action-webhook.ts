import type { ServiceContext } from '@gybe/lifecycle';
import type { TakeWebhook } from '@gybe/service-kit';
import { Problem } from '@gybe/sol-models';
import { KINDS, switchedOff } from '../policy/intent.js';
import type { Intake } from './intake.js';
import { readDelivery } from './webhook.js';

export function actionWebhook(
  { settings }: ServiceContext,
  intake: Intake,
): TakeWebhook<'heal' | 'scale'> {
  return async ({ kind, entries, trace }) => {
    await intake(entries.map((entry) => ({ ...readDelivery(kind, entry), trace })));
    // Recorded all the same. After a 404, Alertmanager offers the alerts again at each flush.
    if (!settings[KINDS[kind].setting]) throw new Problem(404, switchedOff(kind));
  };
}
