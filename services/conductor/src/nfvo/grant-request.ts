import { randomUUID } from 'node:crypto';
import { instantiatedInfo, type PlanContext } from '@gybe/lifecycle';
import {
  cpConfigsOf,
  flavourOf,
  isJsonObject,
  vimConnectionIdOf,
  withoutEmptyLists,
  type GrantRequest,
  type Infrastructure,
  type InstantiatedVnfInfo,
  type Links,
  type PlacementConstraint,
  type ResourceDefinition,
  type ResourceHandle,
  type VirtualResources,
  type VnfcResourceInfo,
  type VnfLcmOpOcc,
} from '@gybe/sol-models';
import { vnfcChangesOf, without, type DryRun, type VnfcChanges } from './dry-run.js';

export async function grantRequest(
  { id, operation, isAutomaticInvocation, operationParams }: VnfLcmOpOcc,
  { before: { instance }, openPackage }: Pick<PlanContext, 'before' | 'openPackage'>,
  { requests, after }: DryRun,
): Promise<GrantRequest> {
  const { flavourId } = instantiatedInfo({ instance: after, registeredVimId: null });
  const { infrastructure } = flavourOf((await openPackage(after.vnfdId)).vnfd, flavourId);
  const info: Partial<InstantiatedVnfInfo> = instance.instantiatedVnfInfo ?? {};
  const present = info.vnfcResourceInfo ?? [];
  const changes = requests.map((request) => vnfcChangesOf(request, present));
  const parts = changes.map((change) => resourcesFor(change, infrastructure, info));

  const addResources = parts.flatMap(({ add }) => add);
  const leaving = changes.flatMap(({ removed = [], replaced }) =>
    replaced?.parts.includes('COMPUTE') ? [...removed, ...replaced.vnfcs] : removed,
  );
  const staying = {
    vnfcs: without(present, leaving),
    vimConnectionId: vimConnectionIdOf(instance),
  };
  // These are the parameters as clients see them, so they hold no credential.
  const { instantiationLevelId, additionalParams } = operationParams;
  return {
    vnfInstanceId: instance.id,
    vnfLcmOpOccId: id,
    vnfdId: instance.vnfdId,
    ...((operation === 'CHANGE_VNFPKG' || after.vnfdId !== instance.vnfdId) && {
      dstVnfdId: after.vnfdId,
    }),
    flavourId,
    operation,
    isAutomaticInvocation,
    ...(typeof instantiationLevelId === 'string' && { instantiationLevelId }),
    ...withoutEmptyLists({
      addResources,
      removeResources: parts.flatMap(({ remove }) => remove),
      updateResources: parts.flatMap(({ update }) => update),
      placementConstraints: constraints(infrastructure, addResources, staying),
    }),
    ...(isJsonObject(additionalParams) && { additionalParams }),
  };
}

function resourcesFor(
  changes: VnfcChanges,
  infrastructure: Infrastructure,
  info: Partial<InstantiatedVnfInfo>,
) {
  const { added = [], removed = [], updated = [], replaced, links = {} } = changes;
  const coming = newResources(infrastructure, info, links);
  const existing = existingResources(info);
  const { vnfcs = [], parts = [], onlyPortsOf } = replaced ?? {};
  const isReplaced = ({ type, resourceTemplateId }: ResourceDefinition) =>
    parts.some((part) => part === type) && (onlyPortsOf?.includes(resourceTemplateId) ?? true);
  return {
    add: [
      ...added.flatMap((vduId) => coming.ofVnfc(vduId)),
      ...vnfcs.flatMap(({ vduId }) => coming.ofVnfc(vduId)).filter(isReplaced),
      ...(changes.addsLinks ? coming.links() : []),
    ],
    remove: [
      ...removed.flatMap((vnfc) => existing.ofVnfc(vnfc)),
      ...vnfcs.flatMap((vnfc) => existing.ofVnfc(vnfc)).filter(isReplaced),
      ...(changes.removesLinks ? existing.links() : []),
    ],
    update: updated
      .flatMap((vnfc) => existing.ofVnfc(vnfc))
      .filter(({ type }) => type === 'COMPUTE'),
  };
}

/** A rule is worth stating if it binds a new VNFC to another. */
function constraints(
  { placementRules }: Infrastructure,
  added: ResourceDefinition[],
  { vnfcs, vimConnectionId }: { vnfcs: VnfcResourceInfo[]; vimConnectionId?: string },
): PlacementConstraint[] {
  return placementRules.flatMap(({ type, scope, vduIds }): PlacementConstraint[] => {
    const created = added
      .filter(({ vduId }) => vduId !== undefined && vduIds.includes(vduId))
      .map(({ id }) => ({ idType: 'GRANT' as const, resourceId: id }));
    const known = vnfcs
      .filter(({ vduId }) => vduIds.includes(vduId))
      .map(({ computeResource: { resourceId } }) => ({
        idType: 'RES_MGMT' as const,
        resourceId,
        vimConnectionId,
      }));
    const resource = [...created, ...known];
    if (created.length === 0 || resource.length < 2) return [];
    return [
      {
        affinityOrAntiAffinity: type,
        scope: scope === 'zone' ? 'ZONE' : 'NFVI_NODE',
        resource,
        fallbackBestEffort: false,
      },
    ];
  });
}

// A port's or a volume's id is its node's name and the id of its VNFC's definition, as in Tacker.

function define(
  type: ResourceDefinition['type'],
  resourceTemplateId: string,
  { owner, resource }: { owner?: string; resource?: ResourceHandle } = {},
): ResourceDefinition {
  const id = owner === undefined ? randomUUID() : `${resourceTemplateId}-${owner}`;
  return { id, type, resourceTemplateId, ...(resource && { resource }) };
}

/** Describes resources that are yet to be made, from the descriptor. */
export function newResources(infrastructure: Infrastructure, info: VirtualResources, links: Links) {
  const { computes, connectionPoints } = infrastructure;
  const supplied = suppliedPorts(info, links);
  const managed = [
    ...(info.extManagedVirtualLinkInfo ?? []),
    ...(links.extManagedVirtualLinks ?? []),
  ];
  return {
    ofVnfc(vduId: string): ResourceDefinition[] {
      const compute = { ...define('COMPUTE', vduId), vduId };
      const owner = compute.id;
      const ports = connectionPoints.filter((cp) => cp.vduId === vduId && !supplied.has(cp.id));
      const volumes = computes.find(({ id }) => id === vduId)?.storageIds ?? [];
      return [
        compute,
        ...ports.map(({ id }) => define('LINKPORT', id, { owner })),
        ...volumes.map((id) => define('STORAGE', id, { owner })),
      ];
    },
    links: () =>
      infrastructure.links
        .filter((id) => !managed.some(({ vnfVirtualLinkDescId }) => vnfVirtualLinkDescId === id))
        .map((id) => define('VL', id)),
  };
}

/** Describes resources that exist, from the record. */
export function existingResources(info: Partial<InstantiatedVnfInfo>) {
  const { vnfVirtualLinkResourceInfo: internal = [], extManagedVirtualLinkInfo = [] } = info;
  const volumes = new Map(info.virtualStorageResourceInfo?.map((volume) => [volume.id, volume]));
  const ports = new Map(
    [
      ...[...internal, ...extManagedVirtualLinkInfo].flatMap((link) => link.vnfLinkPorts ?? []),
      ...(info.extVirtualLinkInfo ?? []).flatMap((link) => link.extLinkPorts ?? []),
    ].map((port) => [port.cpInstanceId, port.resourceHandle]),
  );
  const supplied = suppliedPorts(info, {});
  return {
    ofVnfc(vnfc: VnfcResourceInfo): ResourceDefinition[] {
      const { vduId, computeResource, vnfcCpInfo = [], storageResourceIds = [] } = vnfc;
      const compute = { ...define('COMPUTE', vduId, { resource: computeResource }), vduId };
      const owner = compute.id;
      return [
        compute,
        ...vnfcCpInfo
          .filter(({ cpdId }) => !supplied.has(cpdId))
          .map(({ id, cpdId, vnfExtCpId = id }) =>
            define('LINKPORT', cpdId, { owner, resource: ports.get(vnfExtCpId) }),
          ),
        ...storageResourceIds
          .flatMap((id) => volumes.get(id) ?? [])
          .map(({ virtualStorageDescId, storageResource: resource }) =>
            define('STORAGE', virtualStorageDescId, { owner, resource }),
          ),
      ];
    },
    links: () =>
      internal.map(({ vnfVirtualLinkDescId, networkResource: resource }) =>
        define('VL', vnfVirtualLinkDescId, { resource }),
      ),
  };
}

/** The CPs whose ports the client has made, and which are therefore not Gybe's to ask for. */
function suppliedPorts(
  { extVirtualLinkInfo = [] }: VirtualResources,
  { extVirtualLinks = [] }: Links,
) {
  const latest = new Map(
    [
      ...extVirtualLinkInfo.flatMap((link) => link.currentVnfExtCpData),
      ...extVirtualLinks.flatMap((link) => link.extCps),
    ].map((cp) => [cp.cpdId, Object.values(cpConfigsOf(cp))]),
  );
  const supplied = [...latest].filter(([, configs]) => configs.some((one) => one.linkPortId));
  return new Set(supplied.map(([cpdId]) => cpdId));
}
