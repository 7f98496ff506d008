import type { InstantiateRequest, PlanRequest } from '@gybe/infra-drivers';
import type { PlanContext, Planner } from '@gybe/lifecycle';
import {
  isJsonObject,
  type LcmRequest,
  type Links,
  type VnfcResourceInfo,
  type VnfInstance,
} from '@gybe/sol-models';
import { planOperation } from '../planning/plan.js';

export interface DryRun {
  /** What the operation would ask of the driver. */
  requests: PlanRequest[];
  after: VnfInstance;
}

/**
 * Plans an operation against a driver that only records its requests. So any operation can say
 * what it needs granted, even before the grant has named its VIM, and a bad request is refused
 * without troubling the NFVO.
 */
export async function dryRun(
  request: LcmRequest,
  planning: PlanContext,
  signal: AbortSignal,
): Promise<DryRun> {
  const requests: PlanRequest[] = [];
  const driver: Planner = {
    plan(asked) {
      requests.push(asked);
      return Promise.resolve({ steps: [], deployment: planning.before.deployment });
    },
    async readDrift(asked) {
      const real = planning.connect();
      return (await real.driver.readDrift?.(asked, real.context)) ?? { findings: {}, changes: [] };
    },
    observe(deployment) {
      const real = planning.connect();
      return real.driver.observe(deployment, real.context);
    },
  };
  const [vim = { vimType: '' }] = Object.values(planning.vims);
  const context = {
    instanceId: planning.before.instance.id,
    project: planning.project,
    vim,
    signal,
  };
  const { outcome } = await planOperation(request, {
    ...planning,
    connect: () => ({ driver, context }),
  });
  return { requests, after: outcome.instance };
}

export type Part = 'COMPUTE' | 'STORAGE' | 'LINKPORT';

/** What a request to a driver does to an instance's resources, in terms of whole VNFCs. */
export interface VnfcChanges {
  /** A VDU's id for each new VNFC. */
  added?: string[];
  removed?: VnfcResourceInfo[];
  updated?: VnfcResourceInfo[];
  /** These keep their place, but some of their parts go and come back. */
  replaced?: { vnfcs: VnfcResourceInfo[]; parts: Part[]; onlyPortsOf?: string[] };
  /** Whether the internal networks go, and whether they come. */
  removesLinks?: boolean;
  addsLinks?: boolean;
  links?: Links;
}

/** A request that is not listed here changes no numbers, and asks to update every VNFC. */
export function vnfcChangesOf(request: PlanRequest, present: VnfcResourceInfo[]): VnfcChanges {
  switch (request.operation) {
    case 'INSTANTIATE':
      return { ...resized(request.vdus, []), addsLinks: true, links: request.links };
    case 'SCALE':
      return changedBy(
        request.changes.map(({ vdu, delta }) => [vdu.id, delta]),
        present,
      );
    case 'HEAL': {
      const { vnfcs = present, replaceVolumes } = request;
      const isRebuild = replaceVolumes && request.vnfcs === undefined;
      const parts: Part[] = ['COMPUTE'];
      if (replaceVolumes) parts.push('STORAGE');
      if (isRebuild) parts.push('LINKPORT');
      return { replaced: { vnfcs, parts }, removesLinks: isRebuild, addsLinks: isRebuild };
    }
    case 'TERMINATE':
      return { removed: present, removesLinks: true };
    case 'CHANGE_FLAVOUR': {
      const sizes = resized(request.vdus, present);
      return { ...sizes, updated: without(present, sizes.removed) };
    }
    case 'CHANGE_VNFPKG': {
      const byVdu = groupByVdu(present);
      const kept = request.vdus.map(({ vdu, count }) => ({
        vdu,
        count: request.sizes?.[vdu.id] ?? byVdu.get(vdu.id)?.length ?? count,
      }));
      const sizes = resized(kept, present);
      const vnfcs = namedByVduParams(request.additionalParams, without(present, sizes.removed));
      return { ...sizes, replaced: { vnfcs, parts: ['COMPUTE', 'STORAGE'] }, links: request.links };
    }
    case 'CHANGE_EXT_CONN': {
      const { links } = request;
      const cps = (links.extVirtualLinks ?? []).flatMap(({ extCps }) => extCps);
      const onlyPortsOf = cps.map(({ cpdId }) => cpdId);
      const vnfcs = present.filter(({ vnfcCpInfo }) =>
        vnfcCpInfo?.some(({ cpdId }) => onlyPortsOf.includes(cpdId)),
      );
      return { updated: vnfcs, replaced: { vnfcs, parts: ['LINKPORT'], onlyPortsOf }, links };
    }
    default:
      return { updated: present };
  }
}

/** A VDU whose size is left to its template counts as small as it may be, and at least one. */
function resized(vdus: InstantiateRequest['vdus'], present: VnfcResourceInfo[]): VnfcChanges {
  const deltas = new Map([...groupByVdu(present)].map(([vduId, { length }]) => [vduId, -length]));
  for (const { vdu, count = Math.max(vdu.minInstances, 1) } of vdus) {
    deltas.set(vdu.id, count + (deltas.get(vdu.id) ?? 0));
  }
  return changedBy([...deltas], present);
}

/** OpenStack's VNFCs are on record in the order in which they go. Kubernetes chooses for itself. */
function changedBy(deltas: [string, number][], present: VnfcResourceInfo[]): VnfcChanges {
  const byVdu = groupByVdu(present);
  return {
    added: deltas.flatMap(([vduId, delta]) => Array.from({ length: delta }, () => vduId)),
    removed: deltas.flatMap(
      ([vduId, delta]) => byVdu.get(vduId)?.slice(0, Math.max(-delta, 0)) ?? [],
    ),
  };
}

function namedByVduParams(
  { vdu_params: listed }: Record<string, unknown>,
  vnfcs: VnfcResourceInfo[],
) {
  if (!Array.isArray(listed) || listed.length === 0) return vnfcs;
  const vduIds = new Set(listed.filter(isJsonObject).map(({ vdu_id }) => vdu_id));
  return vnfcs.filter(({ vduId }) => vduIds.has(vduId));
}

function groupByVdu(vnfcs: VnfcResourceInfo[]): Map<string, VnfcResourceInfo[]> {
  const groups = new Map(vnfcs.map(({ vduId }): [string, VnfcResourceInfo[]] => [vduId, []]));
  for (const vnfc of vnfcs) groups.get(vnfc.vduId)?.push(vnfc);
  return groups;
}

export function without(vnfcs: VnfcResourceInfo[], others: VnfcResourceInfo[] = []) {
  const gone = new Set(others);
  return vnfcs.filter((vnfc) => !gone.has(vnfc));
}
