import { isDeepStrictEqual } from 'node:util';
import { unknownInstance } from '@gybe/lifecycle';
import type { OutgoingHttp } from '@gybe/service-kit';
import {
  CallbackModifications,
  Fields,
  isConnectionPoint,
  objectsOf,
  Problem,
  type Monitor,
  type MonitorRequest,
  type SubscriptionAuthentication,
} from '@gybe/sol-models';
import {
  changeEndpoint,
  deleteMonitor,
  findEndpoint,
  findInstanceDocument,
  findSubscription,
  insertMonitor,
  lockEndpoint,
  type Endpoint,
  type MonitorKind,
  type Session,
  type StoreView,
  type SubscriptionKinds,
  type Transaction,
} from '@gybe/store';
import type { Static } from '@sinclair/typebox';
import type { Request } from 'express';
import type { ApiContext } from '../context.js';
import type { Effect } from '../routing/command.js';
import { versionOf } from '../routing/interfaces.js';
import { checkIfMatch, IF_MATCH } from '../routing/resource.js';
import { readEndpoint, testCallback } from '../subscriptions/callback.js';
import { checkCount } from '../subscriptions/subscriptions.js';

// What PM jobs and thresholds do alike.

const TITLES = { pmJob: 'PM job', threshold: 'Threshold' };

const CallbackChange = Fields({ callbackUri: CallbackModifications.properties.callbackUri });

/** What both declare for their PATCH, and for their DELETE. */
export const MODIFICATION = {
  role: 'operator',
  requestHeaders: IF_MATCH,
  body: { CallbackModifications },
  reply: { CallbackChange },
  transaction: 'modify-monitor',
} as const;
export const DELETION = { role: 'operator', status: 204, transaction: 'delete-monitor' } as const;

export async function prepareCreation<Shown extends { _links: { self: { href: string } } }>(
  { http, settings }: ApiContext,
  { view, http: request }: { view: StoreView; http: Request },
  { document, authentication }: MonitorRequest<Monitor>,
  shown: Shown,
) {
  const endpoint = readEndpoint(http, { ...document, authentication }, versionOf(request));
  await view.read((session) => checkObjects(session, document));
  await testCallback(http, endpoint, 422);
  return async (tx: Transaction) => {
    await insertMonitor(tx, document, endpoint);
    await checkCount(tx, settings.maxSubscriptions);
    return { location: shown._links.self.href, body: shown };
  };
}

interface Modification {
  params: { id: string };
  body: Static<typeof CallbackModifications>;
  view: StoreView;
  http: Request;
}

/** `show` gives what a GET would, for `If-Match`. */
export async function prepareModification<Kind extends MonitorKind>(
  { http }: ApiContext,
  kind: Kind,
  request: Modification,
  show: (session: Session, monitor: SubscriptionKinds[Kind]) => object | Promise<object>,
): Promise<Effect<Static<typeof CallbackChange>>> {
  const {
    params: { id },
    body: changes,
    view,
  } = request;
  const current = await view.read((session) => findEndpoint(session, kind, id));
  if (!current) throw unknownMonitor(kind, id);
  const endpoint = modifiedEndpoint(http, current, changes);
  await testCallback(http, endpoint, 422);
  return async (tx) => {
    const locked = await lockEndpoint(tx, id);
    const monitor = await requireMonitor(tx, kind, id);
    await checkIfMatch(request.http, async () => show(tx, monitor));
    if (!isDeepStrictEqual(locked, current)) {
      throw new Problem(409, 'Another request has just changed the callback. Try again.');
    }
    await changeEndpoint(tx, monitor, endpoint);
    return { body: { callbackUri: changes.callbackUri } };
  };
}

export function deletion(kind: MonitorKind, id: string): Effect {
  return async (tx) => {
    if (!(await deleteMonitor(tx, kind, id))) throw unknownMonitor(kind, id);
  };
}

export async function requireMonitor<Kind extends MonitorKind>(
  session: Session,
  kind: Kind,
  id: string,
): Promise<SubscriptionKinds[Kind]> {
  const monitor = await findSubscription(session, kind, id);
  if (!monitor) throw unknownMonitor(kind, id);
  return monitor;
}

function unknownMonitor(kind: MonitorKind, id: string): Problem {
  return new Problem(404, `${TITLES[kind]} ${id} not found.`);
}

/** Takes no lock, because a monitor outlives whatever happens to its objects next. */
async function checkObjects(session: Session, monitor: Monitor): Promise<void> {
  for (const id of objectsOf(monitor)) {
    const instance = await findInstanceDocument(session, id);
    if (!instance) throw unknownInstance(id);
    if (instance.instantiationState !== 'INSTANTIATED') {
      throw new Problem(409, `VNF instance ${id} is not instantiated.`);
    }
    if (isConnectionPoint(monitor.objectType)) continue;
    const vnfcIds = new Set(instance.instantiatedVnfInfo?.vnfcInfo?.map((vnfc) => vnfc.id));
    const unknown = monitor.subObjectInstanceIds?.find((vnfcId) => !vnfcIds.has(vnfcId));
    if (unknown !== undefined) {
      throw new Problem(400, `'subObjectInstanceIds' has '${unknown}', which is no VNFC of ${id}.`);
    }
  }
}

/** Stored credentials stay with their origin, or anyone who may patch could have them sent out. */
function modifiedEndpoint(
  http: OutgoingHttp,
  current: Endpoint,
  changes: { callbackUri?: string; authentication?: SubscriptionAuthentication | null },
): Endpoint {
  const { callbackUri = current.url, authentication } = changes;
  if (changes.callbackUri === undefined && authentication === undefined) {
    throw new Problem(400, "The request body needs 'callbackUri' or 'authentication'.");
  }
  const request = { callbackUri, authentication: authentication ?? undefined };
  const endpoint = readEndpoint(http, request, current.version);
  if (authentication !== undefined || !current.credentials) return endpoint;
  if (new URL(callbackUri).origin !== new URL(current.url).origin) {
    throw new Problem(400, "A 'callbackUri' on another server needs 'authentication', or null.");
  }
  return { ...endpoint, credentials: current.credentials };
}
