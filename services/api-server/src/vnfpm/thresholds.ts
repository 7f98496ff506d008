import {
  CreateThresholdRequest,
  Linked,
  objectLink,
  readThresholdRequest,
  schemaAttributes,
  Threshold,
  THRESHOLDS_PATH,
} from '@gybe/sol-models';
import { newId, subscriptionReader } from '@gybe/store';
import { command, CREATED } from '../routing/command.js';
import { listing, unset } from '../routing/listing.js';
import { resource } from '../routing/resource.js';
import {
  DELETION,
  deletion,
  MODIFICATION,
  prepareCreation,
  prepareModification,
  requireMonitor,
} from './monitors.js';

const reply = { Threshold: Linked(Threshold.properties) };

const readThresholds = subscriptionReader('threshold');

export const THRESHOLD_ROUTES = [
  command(
    'POST /vnfpm/v2/thresholds',
    {
      summary: 'Create a threshold',
      role: 'operator',
      body: { CreateThresholdRequest },
      ...CREATED,
      reply,
      transaction: 'create-monitor',
    },
    (request, context) => {
      const threshold = readThresholdRequest(request.body, newId());
      return prepareCreation(context, request, threshold, linked(threshold.document, context.base));
    },
  ),
  listing(
    'GET /vnfpm/v2/thresholds',
    {
      summary: 'List thresholds',
      role: 'reader',
      reply,
      attributes: {
        ...unset('metadata'),
        criteria: schemaAttributes(Threshold.properties.criteria),
      },
    },
    async (session, batch, { base }) =>
      (await readThresholds(session, batch)).map((threshold) => linked(threshold, base)),
  ),
  resource(
    'GET /vnfpm/v2/thresholds/{id}',
    { summary: 'Read a threshold', role: 'reader', reply },
    async ({ params, view }, { base }) =>
      linked(await view.read((session) => requireMonitor(session, 'threshold', params.id)), base),
  ),
  command(
    'PATCH /vnfpm/v2/thresholds/{id}',
    { summary: "Change a threshold's callback", ...MODIFICATION },
    (request, context) =>
      prepareModification(context, 'threshold', request, (_session, threshold) =>
        linked(threshold, context.base),
      ),
  ),
  command(
    'DELETE /vnfpm/v2/thresholds/{id}',
    { summary: 'Delete a threshold', ...DELETION },
    ({ params }) => deletion('threshold', params.id),
  ),
];

function linked(threshold: Threshold, base: string) {
  return {
    ...threshold,
    _links: {
      self: { href: `${base}${THRESHOLDS_PATH}/${threshold.id}` },
      object: { href: base + objectLink(threshold.objectInstanceId).href },
    },
  };
}
