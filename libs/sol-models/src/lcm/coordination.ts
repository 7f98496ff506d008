import { Optional, Type, type Static } from '@sinclair/typebox';
import { isJsonObject, type JsonObject } from '../json.js';
import { CallbackUri } from '../notifications/delivery.js';
import { Fields, Identifier, KeyValuePairs, OneOf, Time } from '../schema-parts.js';
import { requestValidator } from '../validator.js';
import type { VnfInstance } from './instance.js';
import type { LcmRequest } from './requests.js';
import { checkEndpointUrl, ENDPOINT_TYPES, publicEndpoint, VnfEndpoint } from './vnf-endpoints.js';

// SOL002's LCM coordination: Gybe asks a function, or its manager, before an operation goes on.

export const MAX_COORDINATION_SECONDS = 86_400;

export const CoordinationResult = OneOf(['CONTINUE', 'ABORT', 'CANCELLED']);
export type CoordinationResult = Static<typeof CoordinationResult>;

/** One that has timed out, or was given up, has an `endTime` and no result. */
export const LcmCoordination = Fields({
  id: Type.String(),
  coordinationActionName: Type.String(),
  coordinationResult: Optional(CoordinationResult),
  startTime: Time,
  endTime: Optional(Time),
  /** When the last `Retry-After` ends. */
  delay: Optional(Time),
  endpointType: OneOf(ENDPOINT_TYPES),
});
export type LcmCoordination = Static<typeof LcmCoordination>;

/** A request that was answered with 503. */
export const RejectedLcmCoordination = Fields({
  coordinationActionName: Type.String(),
  rejectionTime: Time,
  delay: Time,
  endpointType: OneOf(ENDPOINT_TYPES),
});
export type RejectedLcmCoordination = Static<typeof RejectedLcmCoordination>;

/** What Gybe reads of an LcmCoord. Generated servers send `null` for a field that is unset. */
export const LcmCoord = Type.Object({
  id: Optional(Identifier),
  coordinationResult: CoordinationResult,
  warnings: Optional(Type.Unknown()),
  error: Optional(Type.Unsafe<JsonObject | null>({ type: ['object', 'null'] })),
});

/** What Tacker's stock script reads of a `new_vnfc_param` or an `old_vnfc_param`. */
export const StockScriptParams = Type.Object({
  endpoint: VnfEndpoint.properties.url,
  authentication: VnfEndpoint.properties.authentication,
  inputParams: Optional(KeyValuePairs),
  timeout: Optional(Type.Unknown()),
});

/** What an instance's `extensions.lcmCoordination` asks of every operation. */
const CoordinationOptions = Fields({
  action: Optional(Identifier),
  endpointType: Optional(OneOf(ENDPOINT_TYPES)),
  inputParams: Optional(KeyValuePairs),
  timeoutSeconds: Optional(Type.Integer({ minimum: 1, maximum: MAX_COORDINATION_SECONDS })),
});
export type CoordinationOptions = Static<typeof CoordinationOptions>;

/** What a request's `additionalParams.lcmCoordination` asks of its operation. */
const RequestedCoordination = Fields({
  ...CoordinationOptions.properties,
  endpoint: Optional(Fields({ ...VnfEndpoint.properties, url: CallbackUri })),
});
export type RequestedCoordination = Static<typeof RequestedCoordination>;

const readRequest = requestValidator(
  Type.Object({ additionalParams: Type.Object({ lcmCoordination: RequestedCoordination }) }),
);
const readInstance = requestValidator(
  Type.Object({ extensions: Type.Object({ lcmCoordination: CoordinationOptions }) }),
);

export function additionalParamsOf({ params }: LcmRequest): JsonObject {
  return ('additionalParams' in params && params.additionalParams) || {};
}

/** `false` turns coordination off for this request. Throws a 400 if the parameter is malformed. */
export function requestedCoordination(
  request: LcmRequest,
): RequestedCoordination | false | undefined {
  const lcmCoordination = structuredClone(additionalParamsOf(request).lcmCoordination);
  if (lcmCoordination === undefined || lcmCoordination === false) return lcmCoordination;
  const read = readRequest({ additionalParams: { lcmCoordination } }).additionalParams;
  const { endpoint } = read.lcmCoordination;
  checkEndpointUrl('additionalParams/lcmCoordination/endpoint/url', endpoint?.url);
  return read.lcmCoordination;
}

/** Throws a 400 if the extension is malformed. */
export function standingCoordination({ extensions }: VnfInstance): CoordinationOptions {
  const lcmCoordination = structuredClone(extensions?.lcmCoordination ?? {});
  return readInstance({ extensions: { lcmCoordination } }).extensions.lcmCoordination;
}

/** Shows only the known fields, so that a login in the wrong place stays hidden too. */
export function withoutCoordinationLogin(params: JsonObject): JsonObject {
  const { additionalParams } = params;
  const asked = isJsonObject(additionalParams) && additionalParams.lcmCoordination;
  if (!isJsonObject(additionalParams) || !isJsonObject(asked)) return params;
  const known = Object.entries(asked).filter(([key]) =>
    Object.hasOwn(CoordinationOptions.properties, key),
  );
  const lcmCoordination = {
    ...Object.fromEntries(known),
    ...(asked.endpoint !== undefined && { endpoint: publicEndpoint(asked.endpoint) }),
  };
  return { ...params, additionalParams: { ...additionalParams, lcmCoordination } };
}
