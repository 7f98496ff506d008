import { createHash } from 'node:crypto';
import {
  LccnSubscription,
  LccnSubscriptionRequest,
  Linked,
  schemaAttributes,
  withVersionsAsText,
  type LcmVersion,
} from '@gybe/sol-models';
import { newId, subscriptionReader } from '@gybe/store';
import { Optional, type Static } from '@sinclair/typebox';
import type { ApiContext } from '../context.js';
import { command, CREATED, type Effect } from '../routing/command.js';
import { versionOf } from '../routing/interfaces.js';
import { listing } from '../routing/listing.js';
import { resource } from '../routing/resource.js';
import { readEndpoint, testCallback } from '../subscriptions/callback.js';
import { requireSubscription, subscribe, unsubscribe } from '../subscriptions/subscriptions.js';

/** v1 does not show the verbosity. */
const Shown = Linked({
  ...LccnSubscription.properties,
  verbosity: Optional(LccnSubscription.properties.verbosity),
});

const readSubscriptions = subscriptionReader('lcm');

export function subscriptionRoutes(version: LcmVersion) {
  const reply = { LccnSubscription: Shown };
  const also: Record<number, string> =
    version === 'v1' ? { 303: '`Location` is an equal subscription' } : {};
  return [
    command(
      `POST /vnflcm/${version}/subscriptions`,
      {
        summary: 'Subscribe',
        role: 'operator',
        body: { LccnSubscriptionRequest },
        ...CREATED,
        reply,
        also,
        transaction: 'subscribe',
      },
      ({ body, http }, context) => prepareSubscription(context, version, body, versionOf(http)),
    ),
    listing(
      `GET /vnflcm/${version}/subscriptions`,
      {
        summary: 'List subscriptions',
        role: 'reader',
        reply,
        attributes: { filter: schemaAttributes(Shown.properties.filter) },
      },
      async (session, batch, { base }) =>
        (await readSubscriptions(session, batch)).map((each) => render(base, version, each)),
    ),
    resource(
      `GET /vnflcm/${version}/subscriptions/{id}`,
      { summary: 'Read a subscription', role: 'reader', reply },
      async ({ params, view }, { base }) =>
        render(base, version, await requireSubscription(view, 'lcm', params.id)),
    ),
    command(
      `DELETE /vnflcm/${version}/subscriptions/{id}`,
      { summary: 'Unsubscribe', role: 'operator', status: 204, transaction: 'unsubscribe' },
      ({ params }) => unsubscribe('lcm', params.id),
    ),
  ];
}

async function prepareSubscription(
  { http, base, settings }: ApiContext,
  version: LcmVersion,
  request: Static<typeof LccnSubscriptionRequest>,
  edition: string,
): Promise<Effect<Static<typeof Shown>>> {
  const isV1 = version === 'v1';
  const endpoint = readEndpoint(http, request, edition);
  await testCallback(http, endpoint, isV1 ? 400 : 422);
  const { callbackUri, verbosity = 'FULL' } = request;
  const filter = request.filter && withVersionsAsText(request.filter);
  const document = { id: newId(), callbackUri, filter, verbosity, version };
  const fingerprint = isV1 ? fingerprintOf([callbackUri, filter ?? {}]) : undefined;
  return async (tx) => {
    const asked = { kind: 'lcm' as const, document, endpoint, fingerprint };
    const twinId = await subscribe(tx, asked, settings.maxSubscriptions);
    const location = urlOf(base, version, twinId ?? document.id);
    return twinId === undefined
      ? { location, body: render(base, version, document) }
      : { status: 303, location };
  };
}

function render(base: string, shownIn: LcmVersion, subscription: LccnSubscription) {
  const { version, verbosity, ...shown } = subscription;
  return {
    ...shown,
    ...(shownIn !== 'v1' && { verbosity }),
    _links: { self: { href: urlOf(base, shownIn, shown.id) } },
  };
}

function urlOf(base: string, version: LcmVersion, id: string): string {
  return `${base}/vnflcm/${version}/subscriptions/${id}`;
}

/** The same whatever the order of keys, and of the values in a list. */
function fingerprintOf(value: unknown): string {
  const parts =
    typeof value === 'object' && value !== null
      ? Object.entries(value).map(
          ([key, child]) => (Array.isArray(value) ? '' : key) + fingerprintOf(child),
        )
      : [JSON.stringify(value)];
  return createHash('sha256').update(parts.sort().join()).digest('hex');
}
