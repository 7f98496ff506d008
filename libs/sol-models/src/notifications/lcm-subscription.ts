import { Optional, Type, type Static } from '@sinclair/typebox';
import { OPERATION_STATES } from '../lcm/operation.js';
import { OPERATION_TYPES } from '../lcm/requests.js';
import type { LcmVersion } from '../lcm/v1.js';
import { Fields, OneOf } from '../schema-parts.js';
import { CallbackUri, SubscriptionAuthentication } from './delivery.js';
import { AnyOf, InstanceFilter } from './instance-filter.js';

const LcmFilter = Fields({
  vnfInstanceSubscriptionFilter: Optional(InstanceFilter),
  notificationTypes: AnyOf(
    OneOf([
      'VnfLcmOperationOccurrenceNotification',
      'VnfIdentifierCreationNotification',
      'VnfIdentifierDeletionNotification',
    ]),
  ),
  /** A filter may also name the one of SOL003 that Gybe lacks. */
  operationTypes: AnyOf(OneOf([...OPERATION_TYPES, 'SELECT_DEPL_MODS'])),
  operationStates: AnyOf(OneOf(OPERATION_STATES)),
});

export const LccnSubscriptionRequest = Fields({
  callbackUri: CallbackUri,
  filter: Optional(LcmFilter),
  authentication: Optional(SubscriptionAuthentication),
  verbosity: Optional(OneOf(['FULL', 'SHORT'])),
});

/** SOL003's LccnSubscription, less its `_links`. */
export const LccnSubscription = Fields({
  id: Type.String(),
  callbackUri: Type.String(),
  filter: Optional(LcmFilter),
  verbosity: OneOf(['FULL', 'SHORT']),
});

/** As it is stored. */
export type LccnSubscription = Static<typeof LccnSubscription> & {
  /** The version that it was made through, which its notifications follow. Never shown. */
  version: LcmVersion;
};
