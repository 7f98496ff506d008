import { Optional, Type, type Static } from '@sinclair/typebox';
import { ProblemDetails } from '../problem.js';
import { Fields, KeyValuePairs, OneOf, Time } from '../schema-parts.js';
import { LcmCoordination, RejectedLcmCoordination } from './coordination.js';
import { VnfcResourceInfo } from './instance.js';
import { CANCEL_MODES, OPERATION_SPECS, OPERATION_TYPES, type OperationType } from './requests.js';
import { ExtVirtualLinkInfo, ResourceHandle, VirtualStorageResourceInfo } from './resources.js';

export const OPERATION_STATES = [
  'STARTING',
  'PROCESSING',
  'COMPLETED',
  'FAILED_TEMP',
  'FAILED',
  'ROLLING_BACK',
  'ROLLED_BACK',
] as const;
export type OperationState = (typeof OPERATION_STATES)[number];

const Presence = OneOf(['ADDED', 'REMOVED']);

export const AffectedVnfc = Fields({
  ...Type.Omit(VnfcResourceInfo, ['vnfcCpInfo', 'storageResourceIds']).properties,
  changeType: OneOf(['ADDED', 'REMOVED', 'MODIFIED']),
  affectedVnfcCpIds: Optional(Type.Array(Type.String())),
  addedStorageResourceIds: Optional(Type.Array(Type.String())),
  removedStorageResourceIds: Optional(Type.Array(Type.String())),
});
export type AffectedVnfc = Static<typeof AffectedVnfc>;

export const AffectedVirtualLink = Fields({
  id: Type.String(),
  vnfVirtualLinkDescId: Type.String(),
  changeType: OneOf(['ADDED', 'REMOVED', 'LINK_PORT_ADDED', 'LINK_PORT_REMOVED']),
  networkResource: ResourceHandle,
  vnfLinkPortIds: Optional(Type.Array(Type.String())),
});
export type AffectedVirtualLink = Static<typeof AffectedVirtualLink>;

export const AffectedExtLinkPort = Fields({
  id: Type.String(),
  changeType: Presence,
  extCpInstanceId: Type.String(),
  resourceHandle: ResourceHandle,
});
export type AffectedExtLinkPort = Static<typeof AffectedExtLinkPort>;

export const ResourceChanges = Fields({
  affectedVnfcs: Optional(Type.Array(AffectedVnfc)),
  affectedVirtualLinks: Optional(Type.Array(AffectedVirtualLink)),
  affectedExtLinkPorts: Optional(Type.Array(AffectedExtLinkPort)),
  affectedVirtualStorages: Optional(
    Type.Array(Fields({ ...VirtualStorageResourceInfo.properties, changeType: Presence })),
  ),
});
export type ResourceChanges = Static<typeof ResourceChanges>;

/** SOL003's VnfLcmOpOcc, less its `_links`. */
export const VnfLcmOpOcc = Fields({
  id: Type.String(),
  operationState: OneOf(OPERATION_STATES),
  stateEnteredTime: Time,
  startTime: Time,
  vnfInstanceId: Type.String(),
  grantId: Optional(Type.String()),
  operation: OneOf(OPERATION_TYPES),
  isAutomaticInvocation: Type.Boolean(),
  operationParams: KeyValuePairs,
  isCancelPending: Type.Boolean(),
  cancelMode: Optional(OneOf(CANCEL_MODES)),
  error: Optional(ProblemDetails),
  resourceChanges: Optional(ResourceChanges),
  changedInfo: Optional(KeyValuePairs),
  changedExtConnectivity: Optional(Type.Array(ExtVirtualLinkInfo)),
  modificationsTriggeredByVnfPkgChange: Optional(KeyValuePairs),
  vnfSnapshotInfoId: Optional(Type.String()),
  lcmCoordinations: Optional(Type.Array(LcmCoordination)),
  rejectedLcmCoordinations: Optional(Type.Array(RejectedLcmCoordination)),
  /** The notes on its request and of its plan, under the name that later editions of SOL003 give them. */
  warnings: Optional(Type.Array(Type.String())),
});
export type VnfLcmOpOcc = Static<typeof VnfLcmOpOcc>;

/** A final operation no longer holds its instance. */
export function isFinal(state: OperationState): boolean {
  return state === 'COMPLETED' || state === 'FAILED' || state === 'ROLLED_BACK';
}

/** Those in which a conductor has work to do. FAILED_TEMP is neither among them nor final. */
export const UNDER_WAY_STATES: readonly OperationState[] = [
  'STARTING',
  'PROCESSING',
  'ROLLING_BACK',
];

export function isUnderWay(state: OperationState): boolean {
  return UNDER_WAY_STATES.includes(state);
}

export function canRollBack(operation: OperationType): boolean {
  return !OPERATION_SPECS[operation].isIrreversible;
}

/** Why it has stopped, if it has. SOL003 keeps the old error on an operation that runs again. */
export function standingError(operation: VnfLcmOpOcc | undefined): VnfLcmOpOcc['error'] {
  return operation && !isUnderWay(operation.operationState) ? operation.error : undefined;
}
