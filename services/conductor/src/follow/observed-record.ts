import type { Csar } from '@gybe/csar';
import type { Observation } from '@gybe/infra-drivers';
import {
  askedSize,
  describeSizeDrift,
  findSizeDrift,
  instantiatedInfo,
  type Change,
} from '@gybe/lifecycle';
import {
  absentVnfcs,
  flavourOf,
  followScale,
  vimConnectionIdOf,
  withDeclaredId,
  withoutEmptyLists,
  withResources,
  withVimConnectionId,
  withVnfcs,
  type InstantiatedVnfInfo,
  type ScaleInfo,
} from '@gybe/sol-models';
import type { DecryptedInstance } from '@gybe/store';

export interface Observer extends Change {
  /** Only a follower reports new drift. */
  role: 'operation' | 'follower';
  openPackage: (vnfdId: string) => Promise<Csar>;
}

/** The record of an instantiated instance, brought into line with what its VIM has. */
export async function observedRecord(
  open: DecryptedInstance,
  observation: Observation,
  observer: Observer,
): Promise<DecryptedInstance> {
  const { vnfcs, resources, missingVdus = [] } = observation;
  const metadata = { ...open.hookMetadata, ...observation.metadata };
  const last = await withContainers(open, observation, observer);
  const recorded = resources ? withResources(last, resources) : last;
  if (recorded.vnfState === 'STOPPED') {
    // It keeps its size and its levels for the start, and nothing that it lacks is drift.
    const instantiatedVnfInfo = { ...withVnfcs(recorded, [], vnfcs), metadata };
    return {
      ...open,
      instance: { ...open.instance, instantiatedVnfInfo },
      drift: [],
      objectDrift: undefined,
    };
  }
  const info = { ...withVnfcs(recorded, vnfcs, absentVnfcs(recorded, observation)), metadata };

  const remembered = Object.entries(open.replicas ?? {}).filter(([id]) => missingVdus.includes(id));
  const replicas = { ...Object.fromEntries(remembered), ...observation.replicas };
  const { anchor, scaleStatus } = await followReplicas(open, replicas, observer);
  if (info.scaleStatus && scaleStatus) info.scaleStatus = scaleStatus;

  const onObjects = Object.values(open.objectDrift ?? {}).sort();
  const found = [
    ...(observation.drift ?? []),
    ...findSizeDrift({ anchor }, observation).map(describeSizeDrift),
    ...onObjects,
  ];
  return {
    ...open,
    instance: { ...open.instance, instantiatedVnfInfo: info },
    replicas,
    anchor,
    objectDrift: onObjects.length > 0 ? open.objectDrift : undefined,
    // An operation only ends drift. The follower, who reads next, is the one to report it.
    drift: found.filter((text) => observer.role === 'follower' || open.drift?.includes(text)),
  };
}

async function withContainers(
  open: DecryptedInstance,
  { containers }: Observation,
  { openPackage }: Observer,
): Promise<InstantiatedVnfInfo> {
  if (!containers) return instantiatedInfo(open);
  const { mcioInfo, virtualCpInfo, ...info } = instantiatedInfo(open);
  const { workloads, services } = containers;
  const vnfd = services.length > 0 ? (await openPackage(open.instance.vnfdId)).vnfd : undefined;
  const declared = vnfd?.flavours.get(info.flavourId)?.virtualCps;
  const cismId = vimConnectionIdOf(open.instance) ?? '';
  const lists = {
    mcioInfo: workloads.map((workload) => ({ ...workload, cismId })),
    virtualCpInfo: services.map((cp) => withVimConnectionId(withDeclaredId(cp, declared), cismId)),
  };
  return { ...info, ...withoutEmptyLists(lists) };
}

async function followReplicas(
  open: DecryptedInstance,
  replicas: Record<string, number>,
  observer: Observer,
): Promise<Pick<DecryptedInstance, 'anchor'> & { scaleStatus?: ScaleInfo[] }> {
  if (Object.keys(replicas).length === 0) return {};
  const { vnfdId } = open.instance;
  const { vnfd } = await observer.openPackage(vnfdId);
  const flavour = flavourOf(vnfd, instantiatedInfo(open).flavourId);
  const anchor = { ...askedSize(flavour, open, replicas, observer), vnfdId };
  return { anchor, scaleStatus: followScale(flavour, anchor, replicas) };
}
