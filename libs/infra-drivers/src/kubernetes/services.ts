import { isIPv6 } from 'node:net';
import {
  addressInfo,
  type CpProtocolInfo,
  type ServicePortInfo,
  type VirtualCpInfo,
} from '@gybe/sol-models';
import type { V1ServicePort } from '@kubernetes/client-node';
import type { InstanceReader } from './api/client.js';
import { unless } from './api/failures.js';
import type { Service } from './api/resources.js';
import { is, SERVICES } from './kinds.js';
import { belongsTo } from './ownership.js';
import type { KubernetesDeployment } from './plan-data.js';

type Labels = Record<string, unknown>;

/** A VDU with the labels of its Pod template and of each of its Pods. */
export interface Backend {
  vduId: string;
  namespace?: string;
  labels: Labels[];
}

/** Leaves out those that are gone, are someone else's, or may not be read. */
export async function readServices(
  reader: InstanceReader,
  { layers }: KubernetesDeployment,
): Promise<Service[]> {
  const refs = layers.flat().flatMap(({ ref }) => (is(ref, SERVICES) ? ref : []));
  const found = await Promise.all(refs.map((ref) => unless([403], reader.get<Service>(ref))));
  return found.flatMap((service) => (service && belongsTo(service, reader) ? service : []));
}

/** A Service that selects no VDU is no way into the function, and so no CP of it. */
export function virtualCpsOf(services: Service[], backends: Backend[]): VirtualCpInfo[] {
  return services.flatMap((service) => {
    const vduIds = backends.flatMap((each) => (selects(service, each) ? each.vduId : []));
    if (vduIds.length === 0) return [];
    const { name, namespace } = service.metadata;
    const id = `${namespace ?? ''}.${name}`;
    const portInfo = (service.spec?.ports ?? []).map(portInfoOf);
    return {
      cpInstanceId: id,
      cpdId: name,
      vnfExtCpId: `ext.${id}`,
      resourceHandle: {
        resourceId: name,
        vimLevelResourceType: SERVICES.kind,
        containerNamespace: namespace,
      },
      vduIds,
      cpProtocolInfo: addressesOf(service),
      ...(portInfo.length > 0 && { additionalServiceInfo: [{ portInfo }] }),
      metadata: detailsOf(service),
    };
  });
}

function selects({ metadata, spec }: Service, { namespace, labels }: Backend): boolean {
  const terms = Object.entries(spec?.selector ?? {});
  if (terms.length === 0 || spec?.externalName || namespace !== metadata.namespace) return false;
  return labels.some((own) => terms.every(([key, value]) => own[key] === value));
}

/** Those that are reached from outside the cluster come first. A headless Service has none. */
function addressesOf({ spec, status }: Service): CpProtocolInfo[] {
  const balanced = (status?.loadBalancer?.ingress ?? []).flatMap(({ ip }) => ip ?? []);
  const others = [...(spec?.externalIPs ?? []), ...(spec?.clusterIPs ?? [])];
  const typeOf = (address: string) => (isIPv6(address) ? 'IPV6' : 'IPV4');
  return [
    ...balanced.map((ip): CpProtocolInfo => ({
      layerProtocol: 'IP_FOR_VIRTUAL_CP',
      virtualCpAddress: { type: typeOf(ip), loadBalancerIp: ip },
    })),
    ...others.flatMap((ip) => (ip === 'None' ? [] : addressInfo(typeOf(ip), ip))),
  ];
}

/** Only a Service's sole port may lack a name. No request of the standard's can change a port. */
function portInfoOf({ name, port, protocol = 'TCP' }: V1ServicePort): ServicePortInfo {
  return {
    name: name ?? String(port),
    protocol: protocol as ServicePortInfo['protocol'],
    port,
    portConfigurable: false,
  };
}

/** What it takes to reach the Service and the standard has no field for, in some edition or in any. */
function detailsOf({ metadata, spec = {}, status }: Service): Record<string, string> {
  const { type = 'ClusterIP', ports = [] } = spec;
  const listOf = (field: 'port' | 'nodePort') =>
    ports.flatMap((each) => (each[field] ? `${each[field]}/${each.protocol ?? 'TCP'}` : [])).join();
  const details = {
    serviceType: type,
    dnsName: `${metadata.name}.${metadata.namespace ?? ''}.svc`,
    ports: listOf('port'),
    nodePorts: listOf('nodePort'),
    hostnames: (status?.loadBalancer?.ingress ?? []).flatMap((each) => each.hostname ?? []).join(),
  };
  return Object.fromEntries(Object.entries(details).filter(([, text]) => text !== ''));
}
