import { BusUnavailable, type Subscription } from '@gybe/bus';
import { webhookTerms, type TakeWebhook, type WebhookPost } from '@gybe/service-kit';
import { Problem, type ProblemDetails } from '@gybe/sol-models';
import type { Encrypted } from '@gybe/store';
import type { ServiceContext } from './service.js';

// Tacker takes Alertmanager's posts on the API's port. api-server passes them to alert-plugin over
// the bus, so that neither needs the other's address.

const TOPIC = 'gybe.webhook';
const PART_TIMEOUT_MS = 30_000;
const PART_ALERTS = 5000;
/** Encrypted, this still fits into one message of the bus. */
const PART_MEBIBYTES = 4;
const PART_BYTES = PART_MEBIBYTES * 2 ** 20;

type Context = Pick<ServiceContext, 'bus' | 'store' | 'settings'>;

interface Part extends WebhookPost {
  /** What api-server has asked of the caller. */
  terms: string;
}

interface Answer {
  refusal?: ProblemDetails;
}

/** Has an alert-plugin take a post, and ends as that does. Throws a 503 if none answers. */
export function relayWebhooks({ bus, store, settings }: Context): TakeWebhook {
  const terms = webhookTerms(settings);
  const send = async (part: Part) => {
    try {
      return (await bus.request(TOPIC, store.vault.encrypt(part), PART_TIMEOUT_MS)) as Answer;
    } catch (error) {
      if (!(error instanceof BusUnavailable)) throw error;
      throw new Problem(503, 'No alert-plugin answered, so the alerts may not be stored.');
    }
  };
  return async (post) => {
    const { parts, hasOversized } = split(post.entries);
    let problem: Problem | undefined;
    for (const [index, entries] of parts.entries()) {
      const truncated = index === 0 ? post.truncated : 0;
      const { refusal } = await send({ ...post, entries, truncated, terms });
      problem = refusal ? new Problem(refusal.status, refusal.detail) : problem;
      // Alertmanager sends the whole message again after a 5xx. After a 4xx it does not.
      if (problem && problem.status >= 500) break;
    }
    if (problem) throw problem;
    if (hasOversized) {
      const rule = `On this port an alert may have ${PART_MEBIBYTES} MiB`;
      throw new Problem(413, `${rule}. The others are stored. Post larger ones to the alertPort.`);
    }
  };
}

/** Takes the posts that api-servers pass on. */
export function takeRelayedWebhooks(
  { bus, store, settings }: Context,
  take: TakeWebhook,
): Subscription {
  const ownTerms = webhookTerms(settings);
  return bus.respond(TOPIC, async (encrypted): Promise<Answer> => {
    const { terms, ...post } = store.vault.decrypt(encrypted as Encrypted<Part>);
    try {
      // Otherwise an api-server that lacks the alertToken would be a way round it.
      if (terms !== ownTerms) {
        const names = 'alertToken, alertUser, alertPassword and tlsClientCaFile';
        throw new Problem(503, `Give api-server the same ${names} as alert-plugin.`);
      }
      await take(post);
      return {};
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { refusal: error.toDetails() };
    }
  });
}

/** Even an empty message has one part, since its endpoint may be switched off. */
function split(entries: unknown[]): { parts: unknown[][]; hasOversized: boolean } {
  const parts = [];
  let [part, bytes, hasOversized] = [[] as unknown[], 0, false];
  for (const entry of entries) {
    const size = Buffer.byteLength(JSON.stringify(entry));
    if (size > PART_BYTES) {
      hasOversized = true;
      continue;
    }
    if (bytes + size > PART_BYTES || part.length === PART_ALERTS) {
      parts.push(part);
      [part, bytes] = [[], 0];
    }
    part.push(entry);
    bytes += size;
  }
  return { parts: [...parts, part], hasOversized };
}
