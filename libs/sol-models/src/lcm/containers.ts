import { Optional, Type, type Static } from '@sinclair/typebox';
import { Fields, MapOf, OneOf } from '../schema-parts.js';
import type { VirtualCp } from '../vnfd/model.js';
import { CpProtocolInfo, ResourceHandle, type VnfExtCpInfo } from './resources.js';

// How SOL003 4.x describes a CNF: each VDU's workload is an MCIO, and each Service a virtual CP.

export const McioInfo = Fields({
  mcioId: Type.String({ description: 'The kind and the name, as in `Deployment/upf`' }),
  mcioName: Type.String(),
  mcioNamespace: Type.String(),
  mcioType: Type.String({ description: 'The kind' }),
  vduId: Type.String(),
  cismId: Type.String({ description: 'A key of `vimConnectionInfo`' }),
  desiredInstances: Type.Integer(),
  availableInstances: Type.Integer(),
});
export type McioInfo = Static<typeof McioInfo>;

export const ServicePortInfo = Fields({
  name: Type.String(),
  protocol: OneOf(['TCP', 'UDP', 'SCTP']),
  port: Type.Integer(),
  portConfigurable: Type.Boolean(),
});
export type ServicePortInfo = Static<typeof ServicePortInfo>;

const connectionPoint = {
  cpInstanceId: Type.String(),
  cpdId: Type.String(),
  vnfExtCpId: Type.String(),
  cpProtocolInfo: Type.Array(CpProtocolInfo),
  metadata: MapOf(Type.String()),
};

export const VirtualCpInfo = Fields({
  ...connectionPoint,
  resourceHandle: ResourceHandle,
  vduIds: Type.Array(Type.String()),
  additionalServiceInfo: Optional(Type.Array(Fields({ portInfo: Type.Array(ServicePortInfo) }))),
});
export type VirtualCpInfo = Static<typeof VirtualCpInfo>;

export const VipCpInfo = Fields(connectionPoint);
export type VipCpInfo = Static<typeof VipCpInfo>;

/**
 * Gives a Service the id of the descriptor's `VirtualCp` that has its name or, failing that, whose
 * VDUs and ports it serves. Any other keeps its own name.
 */
export function withDeclaredId(cp: VirtualCpInfo, declared: VirtualCp[] = []): VirtualCpInfo {
  const ports = cp.additionalServiceInfo?.flatMap(({ portInfo }) => portInfo) ?? [];
  const isServed = ({ vduIds, ports: wanted }: VirtualCp) =>
    vduIds.length > 0 &&
    vduIds.every((id) => cp.vduIds.includes(id)) &&
    wanted.every((number) => ports.some(({ port }) => port === number));
  const found =
    declared.find(({ id }) => id.toLowerCase().replaceAll('_', '-') === cp.cpdId) ??
    declared.filter(isServed).sort((a, b) => b.ports.length - a.ports.length)[0];
  return found ? { ...cp, cpdId: found.id } : cp;
}

/** Any Service can be reached from outside its VNF, so each is an external CP too. */
export function asExternalCp(cp: VipCpInfo): VnfExtCpInfo {
  const { vnfExtCpId: id, cpdId, cpProtocolInfo, metadata } = cp;
  return { id, cpdId, cpConfigId: id, cpProtocolInfo, metadata };
}

/** Before 4.x, an address that several VNFCs share is that of a VIP CP. */
export function asVipCp(cp: VirtualCpInfo): VipCpInfo {
  const { cpInstanceId, cpdId, vnfExtCpId, metadata } = cp;
  const cpProtocolInfo = cp.cpProtocolInfo.map((info) => {
    const { type, loadBalancerIp } = info.virtualCpAddress ?? {};
    return type && loadBalancerIp ? addressInfo(type, loadBalancerIp) : info;
  });
  return { cpInstanceId, cpdId, vnfExtCpId, cpProtocolInfo, metadata };
}

export function addressInfo(type: 'IPV4' | 'IPV6', address: string): CpProtocolInfo {
  const ipAddresses = [{ type, addresses: [address] }];
  return { layerProtocol: 'IP_OVER_ETHERNET', ipOverEthernet: { ipAddresses } };
}
