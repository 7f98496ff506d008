import { asExternalCp, asVipCp } from './lcm/containers.js';
import type { InstantiatedVnfInfo, VnfcResourceInfo, VnfInstance } from './lcm/instance.js';
import type { VnfLcmOpOcc } from './lcm/operation.js';
import { withoutEmptyLists } from './lcm/resources.js';

// Records are kept with the fields of the latest edition. A reply leaves out those that came after
// the edition that its request names in the `Version` header.

/** The versions of each interface, oldest first: SOL003 3.3.1 to 3.7.1, and 4.3.1 to 4.5.1. */
export const EDITIONS = {
  vnflcm: ['2.0.0', '2.1.0', '2.2.0', '2.3.0', '2.10.0', '2.11.0', '2.12.0'],
  vnffm: ['1.3.0', '1.4.0', '1.5.0', '1.10.0', '1.11.0', '1.12.0'],
  vnfpm: ['2.1.0', '2.2.0', '2.10.0', '2.11.0', '2.12.0'],
} as const;

export type LcmEdition = (typeof EDITIONS.vnflcm)[number];

/** The edition that each field came with. A field that is not listed is in them all. */
type Additions<Field extends string> = Partial<Record<Field, LcmEdition>>;

/** `warnings` came with 2.1.0 too, but Tacker's clients send 2.0.0 and must be warned all the same. */
const OF_OPERATIONS: Additions<keyof VnfLcmOpOcc> = {
  lcmCoordinations: '2.1.0',
  rejectedLcmCoordinations: '2.1.0',
};

const OF_INSTANCES: Additions<keyof InstantiatedVnfInfo> = {
  mcioInfo: '2.10.0',
  virtualCpInfo: '2.10.0',
};

/** `version` is a `Version` header. That of v1 is older than every edition. */
export function isAtLeast(version: string, edition: LcmEdition): boolean {
  const editions: readonly string[] = EDITIONS.vnflcm;
  return editions.indexOf(version) >= editions.indexOf(edition);
}

export function operationInEdition(operation: VnfLcmOpOcc, version: string): VnfLcmOpOcc {
  return withoutLater(operation, OF_OPERATIONS, version);
}

export function instanceInEdition(instance: VnfInstance, version: string): VnfInstance {
  const { instantiatedVnfInfo: info, ...attributes } = instance;
  if (!info) return instance;
  // What a termination leaves behind is only for Tacker's clients.
  if (instance.instantiationState !== 'INSTANTIATED' && isAtLeast(version, '2.1.0'))
    return attributes;
  const whole = { ...info, ...derivedIn(info, version) };
  return { ...instance, instantiatedVnfInfo: withoutLater(whole, OF_INSTANCES, version) };
}

/** What an edition says of a CNF that follows from the rest of its record. 2.0.0 says what Tacker does. */
function derivedIn(info: InstantiatedVnfInfo, version: string): Partial<InstantiatedVnfInfo> {
  const { virtualCpInfo: cps = [], vnfcResourceInfo = [] } = info;
  if (isAtLeast(version, '2.10.0')) {
    return withoutEmptyLists({
      vnfcResourceInfo: vnfcResourceInfo.map(withContainerNamespace),
      extCpInfo: cps.map((cp) => ({ ...asExternalCp(cp), associatedVirtualCpId: cp.cpInstanceId })),
    });
  }
  const vips = isAtLeast(version, '2.1.0') ? cps.map(asVipCp) : [];
  return withoutEmptyLists({
    vipCpInfo: vips,
    extCpInfo: vips.map((cp) => ({ ...asExternalCp(cp), associatedVipCpId: cp.cpInstanceId })),
  });
}

function withContainerNamespace(vnfc: VnfcResourceInfo): VnfcResourceInfo {
  const { computeResource, metadata } = vnfc;
  return {
    ...vnfc,
    computeResource: { ...computeResource, containerNamespace: metadata.namespace },
  };
}

function withoutLater<T extends object>(whole: T, added: Additions<string>, version: string): T {
  const shown = Object.entries(whole).filter(([field]) => {
    const edition = added[field];
    return edition === undefined || isAtLeast(version, edition);
  });
  return Object.fromEntries(shown) as T;
}
