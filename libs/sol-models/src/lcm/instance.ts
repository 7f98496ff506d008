import { Optional, Type, type Static } from '@sinclair/typebox';
import { Fields, KeyValuePairs, MapOf, OneOf, Open } from '../schema-parts.js';
import { VnfdIdentity } from '../vnfd/model.js';
import { McioInfo, VipCpInfo, VirtualCpInfo } from './containers.js';
import { ResourceHandle, VirtualResources, VnfcCpInfo } from './resources.js';
import { VimConnectionInfo } from './vim-connection.js';

export const ScaleInfo = Fields({
  aspectId: Type.String(),
  scaleLevel: Type.Integer(),
});
export type ScaleInfo = Static<typeof ScaleInfo>;

const ServerFault = OneOf(['deleted', 'error', 'host-down']);
export type ServerFault = Static<typeof ServerFault>;

const KnownMetadata = Fields({
  /** Tells a resource from its replacement of the same name, as in a StatefulSet. */
  uid: Type.String(),
  namespace: Optional(Type.String()),
  /** Of a server: Nova's `vm_state`, its compute host if Nova tells, and what ails it. */
  vmState: Optional(Type.String()),
  host: Optional(Type.String()),
  fault: Optional(ServerFault),
  /** The id that the instance's `VDU_VNFc_mapping` gives this VNFC's place. */
  vnfc_info_id: Optional(Type.String()),
  /** The id that v1 shows, if this VNFC has replaced another in a heal. */
  v1_id: Optional(Type.String()),
});

export const VnfcResourceInfo = Fields({
  id: Type.String(),
  vduId: Type.String(),
  computeResource: ResourceHandle,
  zoneId: Optional(Type.String()),
  storageResourceIds: Optional(Type.Array(Type.String())),
  vnfcCpInfo: Optional(Type.Array(VnfcCpInfo)),
  metadata: Open(KnownMetadata),
});
export type VnfcResourceInfo = Static<typeof VnfcResourceInfo>;

export const VnfcInfo = Fields({
  id: Type.String(),
  vduId: Type.String(),
  vnfcResourceInfoId: Type.String(),
  vnfcState: OneOf(['STARTED', 'STOPPED']),
  vnfcConfigurableProperties: Optional(KeyValuePairs),
});
export type VnfcInfo = Static<typeof VnfcInfo>;

export const InstantiatedVnfInfo = Fields({
  ...VirtualResources.properties,
  flavourId: Type.String(),
  vnfState: OneOf(['STARTED', 'STOPPED']),
  localizationLanguage: Optional(Type.String()),
  scaleStatus: Optional(Type.Array(ScaleInfo)),
  maxScaleLevels: Optional(Type.Array(ScaleInfo)),
  vnfcResourceInfo: Optional(Type.Array(VnfcResourceInfo)),
  vnfcInfo: Optional(Type.Array(VnfcInfo)),
  mcioInfo: Optional(Type.Array(McioInfo)),
  virtualCpInfo: Optional(Type.Array(VirtualCpInfo)),
  /** It is never stored: some editions show the virtual CPs so. */
  vipCpInfo: Optional(Type.Array(VipCpInfo)),
  /** Those of the instantiation, as its `operationParams` has them. Only v1 shows them. */
  additionalParams: Optional(KeyValuePairs),
  /** Driver state that Tacker's clients read. */
  metadata: Optional(KeyValuePairs),
});
export type InstantiatedVnfInfo = Static<typeof InstantiatedVnfInfo>;

/** SOL003's VnfInstance, less its `_links`. */
export const VnfInstance = Fields({
  ...VnfdIdentity.properties,
  id: Type.String(),
  vnfInstanceName: Optional(Type.String()),
  vnfInstanceDescription: Optional(Type.String()),
  instantiationState: OneOf(['NOT_INSTANTIATED', 'INSTANTIATED']),
  vnfConfigurableProperties: Optional(KeyValuePairs),
  vimConnectionInfo: Optional(MapOf(VimConnectionInfo)),
  instantiatedVnfInfo: Optional(InstantiatedVnfInfo),
  metadata: Optional(KeyValuePairs),
  extensions: Optional(KeyValuePairs),
});
export type VnfInstance = Static<typeof VnfInstance>;

/** The id by which heal requests and alerts name a VNFC. */
export function vnfcInfoId({ vduId, id, metadata }: VnfcResourceInfo): string {
  return metadata.vnfc_info_id ?? `${vduId}-${id}`;
}

/** Stopped by an operate request. A terminated instance shows the same `vnfState`, as in Tacker. */
export function isStopped({ instantiationState, instantiatedVnfInfo }: VnfInstance): boolean {
  return instantiationState === 'INSTANTIATED' && instantiatedVnfInfo?.vnfState === 'STOPPED';
}

/** Reads a switch among the `vnfConfigurableProperties`, which some clients write as text. */
export function isSwitchedOn(flag: unknown): boolean {
  return flag === true || (typeof flag === 'string' && flag.toLowerCase() === 'true');
}
