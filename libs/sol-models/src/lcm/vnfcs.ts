import {
  vnfcInfoId,
  type InstantiatedVnfInfo,
  type VnfcInfo,
  type VnfcResourceInfo,
} from './instance.js';
import type { AffectedVnfc } from './operation.js';
import { withoutEmptyLists } from './resources.js';
import { withV1Ids } from './v1-ids.js';

/**
 * Replaces the VNFC lists. A VNFC that stays keeps its configurable properties and its id on v1.
 * Those that are `absent` are listed last, as STOPPED.
 */
export function withVnfcs(
  info: InstantiatedVnfInfo,
  present: VnfcResourceInfo[],
  absent: VnfcResourceInfo[] = [],
): InstantiatedVnfInfo {
  const { vnfcResourceInfo = [], vnfcInfo = [], ...rest } = info;
  const vnfcs = withV1Ids(vnfcResourceInfo, [...present, ...absent]);
  if (vnfcs.length === 0) return rest;
  const known = new Map(vnfcInfo.map((vnfc) => [vnfc.id, vnfc]));
  const describe = (vnfc: VnfcResourceInfo, index: number): VnfcInfo => ({
    ...known.get(vnfcInfoId(vnfc)),
    id: vnfcInfoId(vnfc),
    vduId: vnfc.vduId,
    vnfcResourceInfoId: vnfc.id,
    vnfcState: index < present.length && isRunning(vnfc) ? 'STARTED' : 'STOPPED',
  });
  return { ...rest, vnfcResourceInfo: vnfcs, vnfcInfo: vnfcs.map(describe) };
}

/** A `resized` server runs, and waits for its resize to be confirmed. */
function isRunning({ metadata: { vmState = 'active', fault } }: VnfcResourceInfo): boolean {
  return !fault && ['active', 'resized'].includes(vmState);
}

/**
 * Makes the function that gives the VIM's name for a `vnfcInfo` id. One that has left the record
 * is still known by its VDU, with which its id begins.
 */
export function vnfcNamer(known: VnfcResourceInfo[]): (id: string) => string {
  const names = new Map(known.map((vnfc) => [vnfcInfoId(vnfc), vnfc.computeResource.resourceId]));
  const prefixes = [...new Set(known.map(({ vduId }) => `${vduId}-`))].sort(
    (a, b) => b.length - a.length,
  );
  return (id) => names.get(id) ?? id.slice(prefixes.find((one) => id.startsWith(one))?.length);
}

/** What a VIM says of an instance's VNFCs. */
interface Census {
  vnfcs: VnfcResourceInfo[];
  replicas?: Record<string, number>;
  missingVdus?: string[];
}

/**
 * The recorded VNFCs that are gone while their place is still empty: those of a deleted workload,
 * and as many as a VDU is short of its replicas.
 */
export function absentVnfcs(
  { vnfcResourceInfo: recorded = [] }: InstantiatedVnfInfo,
  { vnfcs, replicas = {}, missingVdus = [] }: Census,
): VnfcResourceInfo[] {
  const vacancies = new Map(Object.entries(replicas));
  for (const vduId of missingVdus) vacancies.set(vduId, Infinity);
  const takePlace = ({ vduId }: VnfcResourceInfo) => {
    const free = vacancies.get(vduId) ?? 0;
    vacancies.set(vduId, free - 1);
    return free > 0;
  };
  vnfcs.forEach(takePlace);
  const present = new Set(vnfcs.map(({ id }) => id));
  return recorded.filter((vnfc) => !present.has(vnfc.id) && takePlace(vnfc)).map(asGone);
}

/** A server's last known state and host no longer hold. */
function asGone(vnfc: VnfcResourceInfo): VnfcResourceInfo {
  if (vnfc.metadata.vmState === undefined) return vnfc;
  const { host, ...rest } = vnfc.metadata;
  return { ...vnfc, metadata: { ...rest, vmState: 'deleted', fault: 'deleted' } };
}

/** REMOVED, then ADDED, then MODIFIED: replaced under the same name, rebuilt or reconnected. */
export function affectedVnfcs(
  before: VnfcResourceInfo[] = [],
  after: VnfcResourceInfo[] = [],
): AffectedVnfc[] {
  const old = new Map(before.map((vnfc) => [vnfc.id, vnfc]));
  const newIds = new Set(after.map((vnfc) => vnfc.id));
  const modified = after.flatMap((vnfc) => {
    const was = old.get(vnfc.id);
    if (!was) return [];
    const parts = changedParts(was, vnfc);
    const isSame = makeOf(was) === makeOf(vnfc) && Object.keys(parts).length === 0;
    return isSame ? [] : [affected(vnfc, 'MODIFIED', parts)];
  });
  return [
    ...before
      .filter(({ id }) => !newIds.has(id))
      .map((vnfc) => affected(vnfc, 'REMOVED', changedParts(vnfc, {}))),
    ...after
      .filter(({ id }) => !old.has(id))
      .map((vnfc) => affected(vnfc, 'ADDED', changedParts({}, vnfc))),
    ...modified,
  ];
}

type Parts = Pick<VnfcResourceInfo, 'vnfcCpInfo' | 'storageResourceIds'>;

function affected(
  { vnfcCpInfo, storageResourceIds, ...vnfc }: VnfcResourceInfo,
  changeType: AffectedVnfc['changeType'],
  parts: ReturnType<typeof changedParts>,
): AffectedVnfc {
  return { ...vnfc, changeType, ...parts };
}

/** A server keeps its id when it is resized or rebuilt. */
function makeOf({ metadata }: VnfcResourceInfo): string {
  const make = Object.entries(metadata).filter(([key]) => /^(?:uid$|flavor$|image-)/.test(key));
  return JSON.stringify(make.toSorted());
}

function changedParts(before: Parts, after: Parts) {
  const ports = ({ vnfcCpInfo = [] }: Parts) =>
    new Map(vnfcCpInfo.map((cp) => [cp.id, cp.vnfExtCpId ?? cp.vnfLinkPortId ?? cp.id]));
  const [had, has] = [ports(before), ports(after)];
  const volumesOnlyIn = (one: Parts, other: Parts) =>
    one.storageResourceIds?.filter((id) => !other.storageResourceIds?.includes(id));
  return withoutEmptyLists({
    affectedVnfcCpIds: [...new Set([...had.keys(), ...has.keys()])].filter(
      (id) => had.get(id) !== has.get(id),
    ),
    addedStorageResourceIds: volumesOnlyIn(after, before),
    removedStorageResourceIds: volumesOnlyIn(before, after),
  });
}
