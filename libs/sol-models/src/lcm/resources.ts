import { Optional, Type, type Static } from '@sinclair/typebox';
import { Fields, KeyValuePairs, MapOf, OneOf } from '../schema-parts.js';
import { CpConfig } from './links.js';

export const ResourceHandle = Fields({
  resourceId: Type.String(),
  vimLevelResourceType: Optional(Type.String()),
  /** A key of the instance's `vimConnectionInfo`. */
  vimConnectionId: Optional(Type.String()),
  resourceProviderId: Optional(Type.String()),
  containerNamespace: Optional(Type.String()),
});
export type ResourceHandle = Static<typeof ResourceHandle>;

export const VirtualStorageResourceInfo = Fields({
  id: Type.String(),
  virtualStorageDescId: Type.String(),
  storageResource: ResourceHandle,
  metadata: Optional(KeyValuePairs),
});
export type VirtualStorageResourceInfo = Static<typeof VirtualStorageResourceInfo>;

export const LinkPort = Fields({
  id: Type.String(),
  resourceHandle: ResourceHandle,
  cpInstanceId: Optional(Type.String()),
});
export type LinkPort = Static<typeof LinkPort>;

/** An internal link, whoever manages its network. */
export const VirtualLinkInfo = Fields({
  id: Type.String(),
  vnfVirtualLinkDescId: Type.String(),
  networkResource: ResourceHandle,
  vnfLinkPorts: Optional(
    Type.Array(Fields({ ...LinkPort.properties, cpInstanceType: Optional(OneOf(['VNFC_CP'])) })),
  ),
  extManagedMultisiteVirtualLinkId: Optional(Type.String()),
});
export type VirtualLinkInfo = Static<typeof VirtualLinkInfo>;

export const ExtVirtualLinkInfo = Fields({
  id: Type.String(),
  resourceHandle: ResourceHandle,
  extLinkPorts: Optional(Type.Array(LinkPort)),
  currentVnfExtCpData: Type.Array(Fields({ cpdId: Type.String(), cpConfig: MapOf(CpConfig) })),
});
export type ExtVirtualLinkInfo = Static<typeof ExtVirtualLinkInfo>;

const IpVersion = OneOf(['IPV4', 'IPV6']);

/** A port of a server has every field of `ipOverEthernet`, and a Service only the addresses. */
export const CpProtocolInfo = Fields({
  layerProtocol: OneOf(['IP_OVER_ETHERNET', 'IP_FOR_VIRTUAL_CP']),
  ipOverEthernet: Optional(
    Fields({
      macAddress: Optional(Type.String()),
      ipAddresses: Type.Array(
        Fields({
          type: IpVersion,
          addresses: Type.Array(Type.String()),
          isDynamic: Optional(Type.Boolean()),
          subnetId: Optional(Type.String()),
        }),
      ),
    }),
  ),
  virtualCpAddress: Optional(Fields({ type: IpVersion, loadBalancerIp: Type.String() })),
});
export type CpProtocolInfo = Static<typeof CpProtocolInfo>;

export const VnfExtCpInfo = Fields({
  id: Type.String(),
  cpdId: Type.String(),
  cpConfigId: Type.String(),
  cpProtocolInfo: Type.Array(CpProtocolInfo),
  extLinkPortId: Optional(Type.String()),
  /** It has exactly one of these three. */
  associatedVnfcCpId: Optional(Type.String()),
  associatedVipCpId: Optional(Type.String()),
  associatedVirtualCpId: Optional(Type.String()),
  metadata: Optional(KeyValuePairs),
});
export type VnfExtCpInfo = Static<typeof VnfExtCpInfo>;

export const VnfcCpInfo = Fields({
  id: Type.String(),
  cpdId: Type.String(),
  vnfExtCpId: Optional(Type.String()),
  vnfLinkPortId: Optional(Type.String()),
  cpProtocolInfo: Optional(Type.Array(CpProtocolInfo)),
});
export type VnfcCpInfo = Static<typeof VnfcCpInfo>;

/** What an instance of virtual machines has besides its VNFCs. Empty lists are left out. */
export const VirtualResources = Fields({
  virtualStorageResourceInfo: Optional(Type.Array(VirtualStorageResourceInfo)),
  /** Tacker's name, which its clients read, for SOL003's `virtualLinkResourceInfo`. */
  vnfVirtualLinkResourceInfo: Optional(Type.Array(VirtualLinkInfo)),
  extManagedVirtualLinkInfo: Optional(Type.Array(VirtualLinkInfo)),
  extVirtualLinkInfo: Optional(Type.Array(ExtVirtualLinkInfo)),
  extCpInfo: Optional(Type.Array(VnfExtCpInfo)),
});
export type VirtualResources = Static<typeof VirtualResources>;

/** Replaces all of the lists, so that one which has become empty goes. */
export function withResources<Info extends VirtualResources>(
  info: Info,
  resources: VirtualResources,
) {
  const {
    virtualStorageResourceInfo,
    vnfVirtualLinkResourceInfo,
    extManagedVirtualLinkInfo,
    extVirtualLinkInfo,
    extCpInfo,
    ...rest
  } = info;
  return { ...rest, ...withoutEmptyLists(resources) };
}

export function withoutEmptyLists<T extends object>(lists: T): Partial<T> {
  const filled = Object.entries(lists).filter(([, list]) => Array.isArray(list) && list.length > 0);
  return Object.fromEntries(filled) as Partial<T>;
}
