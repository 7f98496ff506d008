/*
 * All that Gybe needs of ETSI's type files (SOL001 2.6.1 to 4.x) is their names: none of the types
 * that it reads derives from another, or has a default for a property that it reads.
 */

export const VNF = 'tosca.nodes.nfv.VNF';
export const VDU = 'tosca.nodes.nfv.Vdu.Compute';
export const STORAGE = 'tosca.nodes.nfv.Vdu.VirtualBlockStorage';
export const CONNECTION_POINT = 'tosca.nodes.nfv.VduCp';
export const VIRTUAL_CP = 'tosca.nodes.nfv.VirtualCp';
export const VIRTUAL_LINK = 'tosca.nodes.nfv.VnfVirtualLink';
export const CONTAINER_VDU = 'tosca.nodes.nfv.Vdu.OsContainerDeployableUnit';
export const CONTAINER = 'tosca.nodes.nfv.Vdu.OsContainer';
export const MCIOP = 'tosca.nodes.nfv.Mciop';
export const HELM_CHART = 'tosca.artifacts.nfv.HelmChart';
export const SW_IMAGE = 'tosca.artifacts.nfv.SwImage';

export const POLICIES = {
  affinity: 'tosca.policies.nfv.AffinityRule',
  antiAffinity: 'tosca.policies.nfv.AntiAffinityRule',
  aspects: 'tosca.policies.nfv.ScalingAspects',
  coordinationAction: 'tosca.policies.nfv.LcmCoordinationAction',
  coordinations: 'tosca.policies.nfv.LcmCoordinationsForLcmOperation',
  deltas: 'tosca.policies.nfv.VduScalingAspectDeltas',
  initialDelta: 'tosca.policies.nfv.VduInitialDelta',
  interfaces: 'tosca.policies.nfv.SupportedVnfInterface',
  levels: 'tosca.policies.nfv.InstantiationLevels',
  packageChange: 'tosca.policies.nfv.VnfPackageChange',
  vduLevels: 'tosca.policies.nfv.VduInstantiationLevels',
} as const;

const UNREAD_NODES = [
  'Cp',
  'Vdu.VirtualFileStorage',
  'Vdu.VirtualObjectStorage',
  'VduSubCp',
  'VipCp',
  'VnfExtCp',
];

const UNREAD_POLICIES = [
  'Abstract.SecurityGroupRule',
  'DataFlowInfo',
  'SecurityGroupRule',
  'VipCpInitialDelta',
  'VipCpInstantiationLevels',
  'VipCpScalingAspectDeltas',
  'VirtualLinkBitrateInitialDelta',
  'VirtualLinkBitrateScalingAspectDeltas',
  'VirtualLinkInstantiationLevels',
  'VnfIndicator',
];

const ETSI_TYPES = new Set([
  VNF,
  VDU,
  STORAGE,
  CONNECTION_POINT,
  VIRTUAL_CP,
  VIRTUAL_LINK,
  CONTAINER_VDU,
  CONTAINER,
  MCIOP,
  ...Object.values(POLICIES),
  ...UNREAD_NODES.map((name) => `tosca.nodes.nfv.${name}`),
  ...UNREAD_POLICIES.map((name) => `tosca.policies.nfv.${name}`),
]);

/** ETSI's nodes and policies are known by name, since a misspelt one would silently do nothing. */
export function isBuiltInType(name: string): boolean {
  return /^tosca\.(?:nodes|policies)\.nfv\./.test(name)
    ? ETSI_TYPES.has(name)
    : name.startsWith('tosca.');
}

/** If the type belongs to a PNFD or an NSD, this says so in words for an error message. */
export function otherSubjectOf(name: string): string | undefined {
  const [, own = ''] = /^tosca\.(?:nodes|policies)\.nfv\.(.+)/.exec(name) ?? [];
  if (/^(?:PNF$|Pnf[A-Z])/.test(own)) return 'a physical network function (a PNFD)';
  const isOfService = /^(?:NS$|Sap$|NFP$|Forwarding$|Ns[A-Z]|Nfp[A-Z])/.test(own);
  return isOfService ? 'a network service (an NSD)' : undefined;
}

/** Whether a path or URL names one of ETSI's type files, of any version. */
export function isEtsiTypesFile(reference: string): boolean {
  return /(?:^|[/\\])etsi_nfv_sol001_[\w.-]{0,40}types\.ya?ml(?:$|[?#])/.test(reference);
}
