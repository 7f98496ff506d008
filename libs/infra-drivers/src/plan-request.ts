import type {
  AlertedVnfc,
  Checksum,
  Flavour,
  Granted,
  JsonObject,
  Links,
  Vdu,
  VnfcResourceInfo,
} from '@gybe/sol-models';

/**
 * A request says what the VIM is to do, and not which operation of the API asked for it. A new
 * operation that can be put as one of these needs no change in any driver: SCALE_TO_LEVEL is a SCALE.
 */
export type PlanRequest<Deployment = unknown> = OperationRequest<Deployment> & {
  /** An external NFVO gives this. Its zones, images, flavours and links win over the request's. */
  grant?: Granted;
  /**
   * If set, the function will be told which VNFCs go. So the plan's effects must name each, even
   * where the VIM would choose for itself.
   */
  namesRemovals?: boolean;
};

type OperationRequest<Deployment> =
  | InstantiateRequest
  | ScaleRequest<Deployment>
  | HealRequest<Deployment>
  | TerminateRequest<Deployment>
  | DisownRequest<Deployment>
  | ChangeConnectivityRequest<Deployment>
  | ModifyRequest<Deployment>
  | ChangePackageRequest<Deployment>
  | ChangeFlavourRequest<Deployment>
  | OperateRequest<Deployment>
  | SnapshotRequest<Deployment>;

export interface InstantiateRequest {
  operation: 'INSTANTIATE';
  /** Names the package, for a driver that goes back to it in later steps. */
  vnfdId: string;
  flavourId: string;
  /** This is the key of the instance's connection, for its resource handles. */
  vimConnectionId?: string;
  /** This is the instance's own metadata. */
  metadata?: JsonObject;
  links?: Links;
  /** This lists every VDU of the flavour. Without a `count`, the package's own template decides. */
  vdus: { vdu: Vdu; count?: number }[];
  aspects?: Flavour['aspects'];
  additionalParams: JsonObject;
  /** If set, `helm_chart_path` is the URL of a chart in a repository, which lists this for it. */
  chartChecksum?: Checksum;
  chartSettings?: ChartSettings;
  /** This is the provisional record of an earlier attempt, which may be another driver's. */
  leftBehind?: unknown;
  /** Returns the text of a file of the package, or `undefined` if it declares no such artifact. */
  readArtifact: (path: string) => Promise<string | undefined>;
}

/** What an instance's configurable properties set in its chart, if it is made from one. */
export interface ChartSettings {
  values: { property: string; path: string; value: unknown }[];
  /** These texts among the values are secret, whatever the chart does with them. */
  hidden: string[];
}

export interface ScaleRequest<Deployment = unknown> {
  operation: 'SCALE';
  deployment: Deployment;
  /** Each `delta` is added to the VDU's count in the VIM, and may be negative. */
  changes: { vdu: Vdu; delta: number }[];
  /** If set, nobody has asked for a scale, so one that would delete data is refused. */
  keepsData?: boolean;
  additionalParams?: JsonObject;
}

export interface HealRequest<Deployment = unknown> {
  operation: 'HEAL';
  deployment: Deployment;
  /**
   * These are the VNFCs as last recorded, so some may be gone. `undefined` means all that the VIM
   * has now. With that, or with an empty list, every missing object is restored; otherwise only
   * what these VNFCs belong to.
   */
  vnfcs: VnfcResourceInfo[] | undefined;
  replaceVolumes: boolean;
  /** If set, the heal is a sync: each object also loses the edits of fields that Gybe has set. */
  revertsEdits?: boolean;
  additionalParams?: JsonObject;
  /**
   * Replaces all at once, whatever that does to the service. Otherwise working VNFCs go in batches.
   */
  force: boolean;
  /**
   * In a heal by alert, this is what the alerts said of `vnfcs`. A VNFC that no longer fits it is
   * skipped.
   */
  alerted?: AlertedVnfc[];
  /**
   * This gives, by VDU id, the size at which to restore a workload. Without one, its template
   * decides.
   */
  replicas?: Record<string, number>;
  /** Reads the instance's package, to restore missing objects. */
  readArtifact?: InstantiateRequest['readArtifact'];
}

export interface TerminateRequest<Deployment = unknown> {
  operation: 'TERMINATE';
  deployment: Deployment;
  /** This is 0 for FORCEFUL. Without it, each VNFC has as long as its own template gives it. */
  gracePeriodSeconds?: number;
}

export const ONLY_A_RELEASE = 'Only a Helm release can be disowned.';

/** Ends the instance, and leaves its Helm release running. */
export interface DisownRequest<Deployment = unknown> {
  operation: 'DISOWN';
  deployment: Deployment;
}

export interface ChangeConnectivityRequest<Deployment = unknown> {
  operation: 'CHANGE_EXT_CONN';
  deployment: Deployment;
  /** This holds only the links that change. */
  links: Links;
  additionalParams: JsonObject;
}

/**
 * A container update applies the new package's configuration and images, and nothing else of it.
 */
export interface ModifyRequest<Deployment = unknown> extends NewPackage<Deployment> {
  operation: 'MODIFY_INFO';
  /** These files of the new package take the place of those that define the same objects. */
  configPaths: string[];
}

/** Rolls out the whole of the new package. */
export interface ChangePackageRequest<Deployment = unknown> extends NewPackage<Deployment> {
  operation: 'CHANGE_VNFPKG';
  /** This holds only the links that change. */
  links?: Links;
  additionalParams: JsonObject;
  /**
   * In a rollback, this is the record that the earlier revision left. Its files and values take the
   * place of the present ones, whole. Its sizes do not.
   */
  restores?: Deployment;
  /** In a revert to a snapshot, these VDUs take these counts, by VDU id. */
  sizes?: Record<string, number>;
  /** In a revert, this is the `data` of the snapshot's plan, which replaces what the volumes hold. */
  snapshotData?: unknown;
}

/** Moves to another flavour of the same package, in which every VDU takes its `count`. */
export interface ChangeFlavourRequest<Deployment = unknown> extends NewPackage<Deployment> {
  operation: 'CHANGE_FLAVOUR';
  additionalParams: JsonObject;
}

/** Stops or starts every VNFC. Some or all may be in that state already. */
export interface OperateRequest<Deployment = unknown> {
  operation: 'OPERATE';
  deployment: Deployment;
  state: 'STARTED' | 'STOPPED';
  /** This applies to a stop, and means the same as in a termination. */
  gracePeriodSeconds?: number;
  /**
   * This gives, by VDU id, the size that the last operation left, for a VDU that is found with no
   * VNFC.
   */
  replicas?: Record<string, number>;
}

/** Has the VIM keep a copy of the instance's data. */
export interface SnapshotRequest<Deployment = unknown> {
  operation: 'CREATE_SNAPSHOT';
  deployment: Deployment;
  snapshotId: string;
  /** Any other volume that cannot be snapshotted has the request refused. */
  excludeVolumes: string[];
  volumeSnapshotClassName?: string;
}

interface NewPackage<Deployment> {
  vnfdId: string;
  deployment: Deployment;
  /**
   * These are the VDUs of the new flavour. A `count` is for a VDU that is new: the others keep
   * their size.
   */
  vdus: InstantiateRequest['vdus'];
  aspects?: Flavour['aspects'];
  chartSettings?: ChartSettings;
  /** The VIM may have any part of these changes, which `deployment` does not tell. Oldest first. */
  abandoned?: AbandonedChange<Deployment>[];
  /** Reads the new package. */
  readArtifact: InstantiateRequest['readArtifact'];
  /** Reads the package that the instance has now. */
  readCurrentArtifact: InstantiateRequest['readArtifact'];
}

/** This is what the plan of a change that was given up had aimed at, as far as that is known. */
export interface AbandonedChange<Deployment = unknown> {
  deployment?: Deployment;
  desired?: DesiredState;
}

/** This is what a revision asks of the VIM. It holds secrets, and is stored encrypted. */
export interface DesiredState {
  /** These are a chart's values, or a stack's `nfv`. Manifests have none. */
  values: JsonObject;
  /** These are the manifests or templates, each under a title such as "Deployment core/upf". */
  objects: Record<string, JsonObject>;
  images: string[];
  /** These texts are secret though no Secret holds them, as a stack's hidden parameter is. */
  hidden?: string[];
}
