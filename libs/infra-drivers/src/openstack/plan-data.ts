import type {
  Infrastructure,
  JsonObject,
  Links,
  PlacementRule,
  PlannedStep,
  SoftwareImage,
} from '@gybe/sol-models';
import type { Plan } from '../driver.js';

// These types are stored in plans and deployments. Later releases must still read them, so never
// rename a field.

/**
 * Which of Tacker's user data classes shapes the stack. DefaultUserData scales a VDU as a Heat
 * group, and StandardUserData gives each VNFC a top-level resource of its own.
 */
export type UserDataClass = 'default' | 'standard';

/** A top template, and the files that it refers to by their bare names. */
export interface TemplateSet {
  template: JsonObject;
  files: Record<string, string>;
}

/** Everything that a create or update request tells Heat about a stack. */
export interface StackSpec extends TemplateSet {
  nfv: JsonObject;
}

/**
 * Some top-level resources, with the entries of `nfv` that they read. The rest of the stack is left
 * unchanged.
 */
export interface StackPart {
  resources: JsonObject;
  nfv: JsonObject;
}

/** Nova's flavors and Glance's images, each a name or an id, by VNFD node. */
export interface Assets {
  flavors: Record<string, string>;
  images: Record<string, string>;
}

/** Maps the path of a volume that has been replaced to the number in its current resource name. */
export type Generations = Record<string, number>;

export interface OpenStackDeployment {
  flavourId: string;
  vimConnectionId?: string;
  convention: UserDataClass;
  infrastructure: Infrastructure;
  /** The package's BaseHOT templates, unmodified. Stored plans have them under this name. */
  blueprint: TemplateSet;
  /** The number of VNFCs, by VDU id. */
  counts: Record<string, number>;
  links: Required<Links>;
  assets: Assets;
  /** The ids of the images that were uploaded from the package, keyed by name, version and hash. */
  uploads: Record<string, string>;
  /** `vnfcInfo` ids by VDU id and index. */
  vnfcIds: Record<string, string[]>;
  generations?: Generations;
  /** The ids of the volumes that the last change of package kept for its rollback. */
  superseded?: string[];
  /** If set, some of its volumes have been snapshotted, and may therefore refuse to be deleted. */
  hasSnapshots?: boolean;
  /**
   * The planned `nfv` parameter. A step may since have moved a VNFC, so zones are read from the
   * live stack.
   */
  nfv: JsonObject;
}

/** An entry of `nfv.VDU` whose zone the template reads: one VNFC, or all those of a VDU. */
export interface Slot {
  key: string;
  vduId: string;
  /** The top-level resource that reads it. */
  resource: string;
}

export interface Placement {
  slots: Slot[];
  /** The keys of the slots that hold nothing but what this step builds. */
  movable: string[];
  rules: PlacementRule[];
}

/** The desired state of the stack. */
export interface StackChange {
  to: StackSpec | StackPart;
  /** Physical ids of the resources that Heat must replace. */
  replace?: string[];
  /** The members to keep in each top-level scaling group that shrinks. */
  keep?: Record<string, string[]>;
  placement?: Placement;
  /**
   * Earlier steps have placed these slots, and may have moved them, so they keep their live zone.
   */
  placed?: Slot[];
}

export const MARK_PREFIX = 'gybe-';

/** Creates or updates the stack, and waits for it. */
export interface ApplyStep extends StackChange {
  action: 'apply';
  /** The stack is tagged with this, so that a repeat of the step recognises its own request. */
  mark: string;
  undo?: StackChange | 'delete';
}

export interface DeleteStackStep {
  action: 'delete-stack';
  /** If it is set, a newer stack of the same name is not deleted. */
  stackId?: string;
}

export interface DeleteServerStep {
  action: 'delete-server';
  serverId: string;
}

export interface ShutDownStep {
  action: 'shut-down';
  serverId: string;
  /** When to stop waiting for the guest, in milliseconds since the epoch. */
  until: number;
  /** A step that has had to wait for others, such as a drain, gives the guest this long from its start. */
  graceMs?: number;
}

/** These are values of Nova's `status`. */
export type Power = 'ACTIVE' | 'SHUTOFF';

export interface SetPowerStep {
  action: 'set-power';
  serverId: string;
  from: Power;
  to: Power;
}

export interface UploadImageStep {
  action: 'upload-image';
  imageId: string;
  vnfdId: string;
  image: SoftwareImage;
}

/** Deletes the images that were uploaded for the instance. */
export interface DeleteImagesStep {
  action: 'delete-images';
  keep: string[];
}

/** This is a server whose own disk a snapshot has, with what tells its successor. */
export interface SavedServer {
  vduId: string;
  serverId: string;
  index?: number;
  volumeIds: string[];
}

/** This is the driver's record of a snapshot. */
export interface SavedDisks {
  snapshotId: string;
  volumes: string[];
  servers: SavedServer[];
}

/** Has Cinder snapshot a volume, or Nova make an image of a server. */
export interface CopyStep {
  action: 'copy-volume' | 'copy-disk';
  snapshotId: string;
  sourceId: string;
}

export interface CheckCopiesStep {
  action: 'check-copies';
  saved: SavedDisks;
}

/** The steps of one revert share this random `mark`, by which a repeat knows what is done. */
interface RevertStep {
  mark: string;
}

export interface ReleaseVolumesStep extends RevertStep {
  action: 'release-volumes';
  volumeIds: string[];
}

export interface RevertVolumeStep extends RevertStep {
  action: 'revert-volume';
  snapshotId: string;
  volumeId: string;
}

/** Rebuilds the servers of one VDU, which are looked up when the step runs. */
export interface RestoreDisksStep extends RevertStep {
  action: 'restore-disks';
  snapshotId: string;
  servers: SavedServer[];
  layout: Pick<OpenStackDeployment, 'infrastructure' | 'convention'>;
}

export type OpenStackStepData =
  | CopyStep
  | CheckCopiesStep
  | ReleaseVolumesStep
  | RevertVolumeStep
  | RestoreDisksStep
  | ApplyStep
  | DeleteStackStep
  | DeleteServerStep
  | ShutDownStep
  | SetPowerStep
  | UploadImageStep
  | DeleteImagesStep;

export type OpenStackStep = PlannedStep<OpenStackStepData>;
export type OpenStackPlan = Plan<OpenStackStepData, OpenStackDeployment>;
