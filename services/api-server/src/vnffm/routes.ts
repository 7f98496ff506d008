import { acknowledgeAlarm } from '@gybe/lifecycle';
import {
  Alarm,
  AlarmModifications,
  FmSubscription,
  FmSubscriptionRequest,
  Linked,
  linkedAlarm,
  Problem,
  schemaAttributes,
  withVersionsAsText,
} from '@gybe/sol-models';
import {
  findAlarm,
  listActiveAlarms,
  listAlarms,
  lockAlarm,
  newId,
  subscriptionReader,
} from '@gybe/store';
import { command, CREATED } from '../routing/command.js';
import { versionOf } from '../routing/interfaces.js';
import { listing, unset } from '../routing/listing.js';
import type { QueryParameter } from '../routing/query.js';
import { checkIfMatch, IF_MATCH, resource } from '../routing/resource.js';
import { readEndpoint, testCallback } from '../subscriptions/callback.js';
import { requireSubscription, subscribe, unsubscribe } from '../subscriptions/subscriptions.js';
import { RESOURCE_HANDLE } from '../vnflcm/resources.js';

// SOL003's fault management interface.

const ALARM = { Alarm: Linked(Alarm.properties) };
const SUBSCRIPTION = { FmSubscription: Linked(FmSubscription.properties) };

/** SOL013's filters cannot ask for an attribute to be absent. */
const active: QueryParameter<boolean> = {
  description: '`yes` leaves out cleared ones',
  schema: { type: 'string', enum: ['yes'] },
  read(values) {
    if (values.length === 0 || values.join() === 'yes') return values.length > 0;
    throw new Problem(400, "'active' must be yes, or be left out.");
  },
};

const readSubscriptions = subscriptionReader('fm');

export const FAULT_ROUTES = [
  listing(
    'GET /vnffm/v1/alarms',
    {
      summary: 'List alarms',
      role: 'reader',
      query: { active },
      reply: ALARM,
      attributes: {
        ...unset('correlatedAlarmIds'),
        rootCauseFaultyResource: { faultyResourceType: true, faultyResource: RESOURCE_HANDLE },
      },
    },
    async (session, batch, { base }, { query }) => {
      const alarms = await (query.active ? listActiveAlarms : listAlarms)(session, batch);
      return alarms.map((alarm) => linkedAlarm(alarm, base));
    },
  ),
  resource(
    'GET /vnffm/v1/alarms/{id}',
    { summary: 'Read an alarm', role: 'reader', reply: ALARM },
    async ({ params: { id }, view }, { base }) => {
      const alarm = await view.read((session) => findAlarm(session, id));
      if (!alarm) throw unknownAlarm(id);
      return linkedAlarm(alarm, base);
    },
  ),
  command(
    'PATCH /vnffm/v1/alarms/{id}',
    {
      summary: 'Acknowledge an alarm, or take that back',
      role: 'operator',
      requestHeaders: IF_MATCH,
      body: { AlarmModifications },
      reply: { AlarmModifications },
      transaction: 'acknowledge-alarm',
    },
    ({ params: { id }, body: { ackState }, http }, { base }) =>
      async (tx) => {
        const alarm = await lockAlarm(tx, id);
        if (!alarm) throw unknownAlarm(id);
        await checkIfMatch(http, () => Promise.resolve(linkedAlarm(alarm, base)));
        if (alarm.ackState === ackState) {
          throw new Problem(409, `Alarm ${id} is ${ackState} already.`);
        }
        await acknowledgeAlarm(tx, alarm, ackState);
        return { body: { ackState } };
      },
  ),
  command(
    'POST /vnffm/v1/subscriptions',
    {
      summary: 'Subscribe to alarms',
      role: 'operator',
      body: { FmSubscriptionRequest },
      ...CREATED,
      reply: SUBSCRIPTION,
      transaction: 'subscribe',
    },
    async ({ body, http: request }, { http, base, settings }) => {
      const endpoint = readEndpoint(http, body, versionOf(request));
      await testCallback(http, endpoint, 422);
      const filter = body.filter && withVersionsAsText(body.filter);
      const document = { id: newId(), callbackUri: body.callbackUri, filter };
      return async (tx) => {
        await subscribe(tx, { kind: 'fm', document, endpoint }, settings.maxSubscriptions);
        const created = linkedSubscription(document, base);
        return { location: created._links.self.href, body: created };
      };
    },
  ),
  listing(
    'GET /vnffm/v1/subscriptions',
    {
      summary: 'List subscriptions to alarms',
      role: 'reader',
      reply: SUBSCRIPTION,
      attributes: { filter: schemaAttributes(FmSubscription.properties.filter) },
    },
    async (session, batch, { base }) =>
      (await readSubscriptions(session, batch)).map((each) => linkedSubscription(each, base)),
  ),
  resource(
    'GET /vnffm/v1/subscriptions/{id}',
    { summary: 'Read a subscription to alarms', role: 'reader', reply: SUBSCRIPTION },
    async ({ params, view }, { base }) =>
      linkedSubscription(await requireSubscription(view, 'fm', params.id), base),
  ),
  command(
    'DELETE /vnffm/v1/subscriptions/{id}',
    {
      summary: 'Unsubscribe from alarms',
      role: 'operator',
      status: 204,
      transaction: 'unsubscribe',
    },
    ({ params }) => unsubscribe('fm', params.id),
  ),
];

function linkedSubscription(subscription: FmSubscription, base: string) {
  const href = `${base}/vnffm/v1/subscriptions/${subscription.id}`;
  return { ...subscription, _links: { self: { href } } };
}

function unknownAlarm(id: string): Problem {
  return new Problem(404, `Alarm ${id} not found.`);
}
