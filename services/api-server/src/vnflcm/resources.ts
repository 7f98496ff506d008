import {
  ANY_KEY,
  InstantiatedVnfInfo,
  isUnderWay,
  LcmCoordination,
  Linked,
  ProblemDetails,
  RejectedLcmCoordination,
  ResourceChanges,
  ResourceHandle,
  ScaleInfo,
  VimConnectionInfo,
  VnfcInfo,
  VnfcResourceInfo,
  VnfInstance,
  VnfLcmOpOcc,
  type Attributes,
  type LcmVersion,
} from '@gybe/sol-models';
import { Optional, type Static } from '@sinclair/typebox';
import { fieldsOf, unset } from '../routing/listing.js';

// Instances and operations as the lifecycle interface shows them.

export const ShownInstance = Linked(VnfInstance.properties);
export type ShownInstance = Static<typeof ShownInstance>;

/** A list leaves `operationParams` out by default. */
export const ShownOperation = Linked({
  ...VnfLcmOpOcc.properties,
  operationParams: Optional(VnfLcmOpOcc.properties.operationParams),
});
export type ShownOperation = Static<typeof ShownOperation>;

export const PROBLEM = { ...fieldsOf(ProblemDetails), ...unset('type instance') };
export const RESOURCE_HANDLE = {
  ...fieldsOf(ResourceHandle),
  ...unset('vimLevelAdditionalResourceInfo'),
};
export const VIM_CONNECTION = { ...unset('id'), ...fieldsOf(VimConnectionInfo) };
const SCALE_INFO = { ...fieldsOf(ScaleInfo), ...unset('vnfdId') };

export const INSTANCE_ATTRIBUTES: Attributes = {
  ...unset('vnfPkgId'),
  vimConnectionInfo: { [ANY_KEY]: VIM_CONNECTION },
  instantiatedVnfInfo: {
    ...fieldsOf(InstantiatedVnfInfo),
    ...unset('monitoringParameters virtualLinkResourceInfo'),
    scaleStatus: SCALE_INFO,
    maxScaleLevels: SCALE_INFO,
    vnfcResourceInfo: {
      ...fieldsOf(VnfcResourceInfo),
      ...unset('vnfdId reservationId'),
      computeResource: RESOURCE_HANDLE,
    },
    vnfcInfo: fieldsOf(VnfcInfo),
  },
};

export const OPERATION_ATTRIBUTES: Attributes = {
  ...unset('affectedVipCps'),
  lcmCoordinations: fieldsOf(LcmCoordination),
  rejectedLcmCoordinations: fieldsOf(RejectedLcmCoordination),
  error: PROBLEM,
  resourceChanges: fieldsOf(ResourceChanges),
};

export function lcmUrls(base: string, version: LcmVersion = 'v2') {
  const root = `${base}/vnflcm/${version}`;
  return {
    instanceUrl: (id: string) => `${root}/vnf_instances/${id}`,
    operationUrl: (id: string) => `${root}/vnf_lcm_op_occs/${id}`,
    snapshotUrl: (id: string) => `${root}/vnf_snapshots/${id}`,
  };
}

export function instanceLinks(instance: VnfInstance, base: string, version: LcmVersion) {
  const href = lcmUrls(base, version).instanceUrl(instance.id);
  return {
    ...linksTo(href, instanceTasks(instance)),
    ...(instance.instantiationState === 'INSTANTIATED' && {
      ...(version !== 'v1' && {
        changeCurrentVnfPkg: { href: `${href}/change_vnfpkg` },
        createSnapshot: { href: `${href}/create_snapshot` },
        revertToSnapshot: { href: `${href}/revert_to_snapshot` },
      }),
      changeFlavour: { href: `${href}/change_flavour` },
      scaleToLevel: { href: `${href}/scale_to_level` },
      operate: { href: `${href}/operate` },
    }),
    ...(instance.instantiatedVnfInfo?.extVirtualLinkInfo && {
      changeExtConn: { href: `${href}/change_ext_conn` },
    }),
  };
}

export function operationLinks(operation: VnfLcmOpOcc, base: string, version: LcmVersion) {
  const { instanceUrl, operationUrl, snapshotUrl } = lcmUrls(base, version);
  const snapshotId = version === 'v1' ? undefined : operation.vnfSnapshotInfoId;
  return {
    ...linksTo(operationUrl(operation.id), operationTasks(operation)),
    vnfInstance: { href: instanceUrl(operation.vnfInstanceId) },
    ...(snapshotId !== undefined && { vnfSnapshot: { href: snapshotUrl(snapshotId) } }),
  };
}

function instanceTasks({ instantiationState, instantiatedVnfInfo }: VnfInstance): string[] {
  if (instantiationState === 'NOT_INSTANTIATED') return ['instantiate'];
  return ['terminate', 'heal', ...(instantiatedVnfInfo?.scaleStatus?.length ? ['scale'] : [])];
}

/** Tacker's clients find the first three in every state. */
function operationTasks({ operationState }: VnfLcmOpOcc): string[] {
  return ['retry', 'rollback', 'fail', ...(isUnderWay(operationState) ? ['cancel'] : [])];
}

function linksTo(href: string, tasks: string[]): Record<string, { href: string }> {
  const links: Record<string, { href: string }> = { self: { href } };
  for (const task of tasks) links[task] = { href: `${href}/${task}` };
  return links;
}
