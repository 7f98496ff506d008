import { Type, type Static } from '@sinclair/typebox';
import type { JsonObject } from '../json.js';
import { Fields, KeyValuePairs } from '../schema-parts.js';

/** What Gybe needs of a SOL001 descriptor, with imports, types and defaults resolved. */
export interface Vnfd {
  identity: VnfdIdentity;
  /** Initial `vnfConfigurableProperties`, under their SOL003 names (`isAutohealEnabled`). */
  configurableProperties: JsonObject;
  /** The names of the properties that its data types declare, which need have no initial value. */
  declaredProperties?: string[];
  /** The path of the chart's value that a property sets, by its name. A flavour may add to them. */
  chartValues?: Record<string, string>;
  flavours: ReadonlyMap<string, Flavour>;
}

export const VnfdIdentity = Fields({
  vnfdId: Type.String(),
  vnfProvider: Type.String(),
  vnfProductName: Type.String(),
  vnfSoftwareVersion: Type.String(),
  vnfdVersion: Type.String(),
});
export type VnfdIdentity = Static<typeof VnfdIdentity>;

export interface Flavour {
  id: string;
  /** What the flavour's own VNF node sets; it wins over the descriptor's values. */
  configurableProperties: JsonObject;
  vdus: ReadonlyMap<string, Vdu>;
  aspects: ReadonlyMap<string, ScalingAspect>;
  levels: ReadonlyMap<string, InstantiationLevel>;
  defaultLevelId?: string;
  infrastructure: Infrastructure;
  mciops?: Mciops;
  virtualCps?: VirtualCp[];
  chartValues?: Vnfd['chartValues'];
  /** The key is the hook's name, such as `instantiate_end`. */
  hooks?: ReadonlyMap<string, Hook>;
  /** The key is the `interface_name`, such as `vnf_configuration`. */
  interfaces?: ReadonlyMap<string, VnfInterface>;
  coordination?: CoordinationRule[];
}

/** The coordination actions that a flavour ties to a type of operation. */
export interface CoordinationRule {
  /** As an occurrence names it, such as `SCALE`. */
  operation: string;
  /** If set, the rule holds only for this change between two `vnfdId`s. */
  change?: { from: string; to: string; flavourId: string };
  actions: CoordinationAction[];
}

export interface CoordinationAction {
  name: string;
  endpointType: 'VNF' | 'MGMT';
  stage: 'start' | 'end';
  timeoutSeconds?: number;
}

/** An interface of SOL002 that the function serves, and the parts of its `apiRoot`. */
export interface VnfInterface {
  scheme: string;
  host?: string;
  port?: number;
  /** It is empty, or begins with a slash. */
  path: string;
  /** The connection points that it is reached through. */
  cpdIds: string[];
  /** Its `interface_specific_data`. */
  data: Record<string, string>;
}

/** A script that the descriptor wants run before or after an operation. */
export interface Hook {
  /** The name of its artifact. */
  implementation: string;
  /** The file name as the descriptor gives it. */
  file: string;
  /**
   * The file's path in the package, if it exists. Packages for Tacker often name a file that they
   * lack.
   */
  path?: string;
  isPython: boolean;
}

/** The files of a flavour's `Mciop` nodes, as paths in the package. */
export interface Mciops {
  charts: string[];
  manifests: string[];
  /** Scripts that would turn a request into a chart's values. */
  mappingScripts: string[];
}

/**
 * What a flavour needs from a cloud of virtual machines. It is plain JSON, and every id is a node's
 * name.
 */
export interface Infrastructure {
  computes: ComputeNode[];
  storages: { id: string; imageName?: string }[];
  connectionPoints: ConnectionPoint[];
  /** The internal virtual links. */
  links: string[];
  placementRules: PlacementRule[];
}

export interface ComputeNode {
  id: string;
  /** The name of its Nova flavor. */
  flavorName?: string;
  imageName?: string;
  storageIds: string[];
}

export interface ConnectionPoint {
  id: string;
  vduId: string;
  /** Without an internal link, it is an external CP. */
  linkId?: string;
}

/** A way into some VDUs of a CNF, which a Service provides. */
export interface VirtualCp {
  id: string;
  vduIds: string[];
  ports: number[];
}

/** The rule holds between every two VNFCs of these VDUs. */
export interface PlacementRule {
  type: 'AFFINITY' | 'ANTI_AFFINITY';
  scope: 'zone' | 'nfvi_node';
  vduIds: string[];
}

export interface Vdu {
  /** The node template's name. */
  id: string;
  /** `properties.name`: on Kubernetes, the name of the VDU's workload. */
  name: string;
  /** The workload's kind, where `mcio_identification_data` gives it along with the name. */
  kind?: string;
  minInstances: number;
  /** It is `Infinity` when the descriptor sets no bound. */
  maxInstances: number;
  /** The count at scale level 0, from `VduInitialDelta`. */
  initialDelta?: number;
  /**
   * The chart or manifest gives its size, and the level of its aspect follows from that. A DaemonSet
   * of this sort may have no Pod.
   */
  isSelfSized?: boolean;
  /** The chart's template that renders its workload, whatever the release and its values call that. */
  template?: string;
}

/** SOL001 has no place for `isSelfSized` and `template`, so they are in the node's `metadata`. */
export const SELF_SIZED = { key: 'gybe.size', value: 'workload' };
export const TEMPLATE_KEY = 'gybe.template';

export interface ScalingAspect {
  id: string;
  maxScaleLevel: number;
  /**
   * VNFCs added by a step, by VDU id. A single entry serves every step; in a longer list, entry
   * `n` is the step from level `n` to `n + 1`.
   */
  stepDeltas: readonly ReadonlyMap<string, number>[];
}

export interface InstantiationLevel {
  /** The scale level of each aspect, by its id. */
  scaleLevels: ReadonlyMap<string, number>;
  /** The number of VNFCs of each VDU, by its id. */
  vduCounts: ReadonlyMap<string, number>;
}

export const Checksum = Fields({
  algorithm: Type.String(),
  hash: Type.String(),
});
export type Checksum = Static<typeof Checksum>;

/** SOL005's VnfPackageSoftwareImageInfo, less `createdAt`. Sizes are in bytes. */
export const SoftwareImage = Fields({
  /** The name of the node that boots from it. */
  id: Type.String(),
  name: Type.String(),
  provider: Type.String(),
  version: Type.String(),
  checksum: Checksum,
  containerFormat: Type.String(),
  diskFormat: Type.String(),
  minDisk: Type.Number(),
  minRam: Type.Number(),
  size: Type.Number(),
  /** A path in the package or a URL; empty for an image that the VIM must already have. */
  imagePath: Type.String(),
  userMetadata: KeyValuePairs,
});
export type SoftwareImage = Static<typeof SoftwareImage>;
