import type { RetryRule } from '@gybe/service-kit';
import type {
  Assessment,
  FailureClass,
  FoundTree,
  JsonObject,
  PlannedStep,
  ResourceHandle,
  TackerVnfInfo,
  VduMatching,
  VimConnectionInfo,
  McioInfo,
  VirtualCpInfo,
  VirtualResources,
  VnfcResourceInfo,
  VnfcState,
} from '@gybe/sol-models';
import type { AccessDriver } from './access-driver.js';
import type { ObjectRef } from './kubernetes/api/resources.js';
import type { DesiredState, InstantiateRequest, PlanRequest } from './plan-request.js';

/**
 * What the conductor asks of a kind of VIM. A driver keeps nothing about an operation between
 * calls, since any conductor may make the next one.
 *
 * Only the runner retries a failure: a method throws a `VimFailure` when the VIM fails it, and the
 * runner decides whether and when to call again. A driver never backs off. It repeats a call only at
 * once, a bounded number of times, and with something that it has just learnt: the current version
 * of an object after a conflict, a new token after a 401, or the API version that is served now.
 *
 * A step that must wait returns what it waits for, and does not sleep. The exception is a run of
 * `helm`, which holds its step until the chart's hooks have ended. Watches belong to no step, and
 * reconnect by themselves.
 *
 * `Data` and `Deployment` are the driver's own JSON, which outlives the release that stored it.
 */
export interface Driver<Data = unknown, Deployment = unknown> {
  /**
   * A driver sets this if its kind of VIM needs other retry rules or another deadline than the
   * built-in ones.
   */
  readonly retry?: RetryDefaults;

  /** Logs in, and lists the VIM's regions (on Kubernetes, namespaces) if it may. */
  check(vim: VimConnectionInfo, signal: AbortSignal): Promise<{ regions: string[] }>;

  /** A VIM that needs no credentials has none. */
  readonly access?: AccessDriver;

  /** Reads what a chart may ask about the VIM. Only a cluster has that. */
  capabilities?(vim: VimConnectionInfo, signal: AbortSignal): Promise<Capabilities>;

  /**
   * Reads the VIM and changes nothing. A thrown `Problem` refuses the request, and the operation
   * ends ROLLED_BACK.
   */
  plan(request: PlanRequest<Deployment>, context: VimContext): Promise<Plan<Data, Deployment>>;

  /** Reads what a plan that has no `changes` of its own would do to objects, for a preview. */
  changesOf?(plan: Plan<Data, Deployment>, context: VimContext): Promise<ObjectChange[]>;

  /** Works out the `desired` of a revision whose plan is not known, and changes nothing. */
  readDesired?(
    request: RevisionRequest<Deployment>,
    context: VimContext,
  ): Promise<DesiredState | undefined>;

  /** The runner calls this until it returns done, and perhaps again after that. */
  run(data: Data, context: StepContext): Promise<StepOutcome>;

  /** Reverses `run`, on the same terms. The step may have run wholly, in part or not at all. */
  undo(data: Data, context: StepContext): Promise<StepOutcome>;

  /** Reads from the VIM itself what the instance consists of now. */
  observe(deployment: Deployment, context: VimContext): Promise<Observation>;

  /**
   * Reads from the VIM itself the instance's objects and their events, for a person to look at.
   * Without it, they are shown the VNFCs on record.
   */
  readObjects?(deployment: Deployment, context: VimContext): Promise<FoundTree>;

  /**
   * Compares the instance's objects in the VIM itself with what was asked, and changes nothing.
   * Without it, an instance has only the drift that `observe` tells of.
   */
  readDrift?(request: DriftRequest<Deployment>, context: VimContext): Promise<DriftReport>;

  /**
   * Reads from the VIM itself how these VNFCs are now, and leaves out those that have gone. They may
   * be of several instances. Without it, no alert is overruled by the state of its VNFC.
   */
  inspect?(
    vnfcs: VnfcResourceInfo[],
    vim: VimConnectionInfo,
    signal: AbortSignal,
  ): Promise<VnfcState[]>;

  /**
   * Counts the machines that VNFCs run on. Returns `undefined` if the credentials may not see them.
   */
  countHosts?(vim: VimConnectionInfo, signal: AbortSignal): Promise<HostCount | undefined>;

  /**
   * Reads what Tacker has made, changes nothing, and gives the record with which later operations
   * work. A thrown `Problem` says why the instance cannot be taken over.
   */
  adopt?(
    request: AdoptRequest,
    context: VimContext,
  ): Promise<Omit<Plan<Data, Deployment>, 'steps'>>;

  /**
   * Reads a Helm release that someone has installed, and changes nothing. A thrown `Problem` says why
   * it cannot be adopted.
   */
  examineRelease?(query: ReleaseQuery, context: VimContext): Promise<ReleaseExamination>;

  /**
   * This function is pure, and `vnfcs` are those on record. A driver without it has no cluster
   * model, and its instances are not followed.
   */
  footprint?(deployment: Deployment, vnfcs?: VnfcResourceInfo[]): Footprint;

  /** Tells the health of the VNFCs on record, for a VIM that has no model and nothing to look at. */
  assess?(vnfcs: VnfcResourceInfo[], deployment: Deployment): Assessment;

  /**
   * Deletes what was kept only for a rollback, once the operation has COMPLETED. It is called at
   * most once and under no lease, so the next operation must be safe beside it, and do what it missed.
   */
  cleanUp?(deployment: Deployment, context: VimContext): Promise<void>;

  /**
   * Has the VIM delete whatever it has of a planned snapshot's `data`, and does not wait for that.
   * It is called under no lease, perhaps more than once, and perhaps after the instance has gone.
   */
  deleteSnapshot?(data: unknown, context: VimContext): Promise<void>;

  /** Ends every watch and connection. */
  close(): void;
}

/** The operator's `retry` setting wins over these. */
export interface RetryDefaults extends Partial<Record<FailureClass, RetryRule>> {
  deadlineSeconds?: number;
}

export interface RevisionRequest<Deployment = unknown> {
  deployment: Deployment;
  /** If set, the instance runs this revision now. */
  isDeployed: boolean;
  readArtifact: InstantiateRequest['readArtifact'];
}

/** Each VDU's `count` is that of Tacker's record. */
export interface AdoptRequest extends Pick<
  InstantiateRequest,
  'vnfdId' | 'vimConnectionId' | 'metadata' | 'vdus' | 'readArtifact'
> {
  /**
   * This is the instance as Tacker shows it. Its `metadata` says what the instance was made from.
   */
  info: TackerVnfInfo;
}

/** This is what Helm gives a chart as `.Capabilities`. */
export interface Capabilities {
  kubeVersion: string;
  apiVersions: string[];
}

export interface ReleaseQuery {
  releaseName: string;
  namespace: string;
  /** This is the chart's archive. Without it, the release's record must hold the whole chart. */
  chart?: Buffer;
  observes?: boolean;
}

/** This is the package that the release can be adopted with. It holds none of the release's values. */
export interface ReleaseExamination {
  vnfdId: string;
  files: ReadonlyMap<string, Buffer>;
  vdus: { vduId: string; kind: string; name: string; replicas?: number }[];
  notes: string[];
}

export interface Plan<Data = unknown, Deployment = unknown> {
  steps: PlannedStep<Data>[];
  /** This is the driver's record of the instance once the plan has run. It is stored encrypted. */
  deployment: Deployment;
  /**
   * This is the record while the plan runs, if that must name more objects than the present one.
   */
  provisional?: Deployment;
  /** The plan of an instantiation, or of a change of package or flavour, has this for its revision. */
  desired?: DesiredState;
  /** This is what the plan has found to differ from the VIM. It is for a preview, and is not stored. */
  changes?: ObjectChange[];
  /**
   * Notes tell the operator of such things as edits that are not applied. They never hold a secret.
   */
  notes?: string[];
  /** A plan that brings a package's manifests or chart has this. */
  matching?: VduMatching;
  /** The request's own values state the size of these VDUs. */
  sizedVdus?: string[];
  /** The plan of a snapshot has this, if there is any data to keep. */
  snapshot?: PlannedSnapshot;
}

export interface PlannedSnapshot {
  /** This is the driver's own JSON, which a revert and a deletion are given. */
  data?: unknown;
  resources: SnapshotResource[];
}

/** The VIM's snapshot of one volume or, without a `storageId`, of a server's own disk. */
export interface SnapshotResource {
  handle: ResourceHandle;
  storageId?: string;
  /** These are the ids, in `vnfcResourceInfo`, of the VNFCs that use it. */
  vnfcIds: string[];
}

/** An object lacks `before` if it is created, and `after` if it is deleted. Neither is masked. */
export interface ObjectChange {
  title: string;
  before?: JsonObject;
  after?: JsonObject;
}

/** This tells the cluster model where an instance is in its VIM. */
export interface Footprint {
  namespace?: string;
  /** These are the names of the instance's Helm releases, unless it has one with Tacker's name. */
  releaseNames?: string[];
  /**
   * A workload that is a single VNFC, as a server is, has its `vnfcId`. One outside the instance's
   * namespace has its own. With `stopsAtOnce`, an update stops all its VNFCs before it starts any.
   */
  workloads: {
    vduId: string;
    vnfcId?: string;
    kind: string;
    name: string;
    namespace?: string;
    stopsAtOnce?: true;
  }[];
  /** The model also watches these, which are no VDU's workload. */
  objects?: ObjectRef[];
  /** The model tells when one of these changes, so that `readDrift` can compare it. */
  compared?: ObjectRef[];
  /** If set, the model also tells when the record of the instance's Helm release changes. */
  hasRelease?: boolean;
}

export interface DriftRequest<Deployment = unknown> {
  deployment: Deployment;
  /** This gives, by VDU id, the size that was asked for. */
  replicas?: Record<string, number>;
  /** If set, only the objects with these keys are compared. */
  only?: ReadonlySet<string>;
  readArtifact: InstantiateRequest['readArtifact'];
}

export interface DriftReport {
  /**
   * This has a sentence for each object that has drifted, under the object's key, and never a value.
   * Any other key is for the instance as a whole, which is judged whatever `only` says.
   */
  findings: Record<string, string>;
  /** These would end the drift. */
  changes: ObjectChange[];
  /** If set, only deploying the instance's revision again would end the drift. */
  needsRedeployment?: boolean;
}

export interface Observation {
  vnfcs: VnfcResourceInfo[];
  /** These are the volumes, networks and ports. Without them, those on record stay. */
  resources?: VirtualResources;
  /** These are a CNF's workloads and Services. Each `cpdId` is its Service's name. */
  containers?: { workloads: Omit<McioInfo, 'cismId'>[]; services: VirtualCpInfo[] };
  /**
   * This gives, by VDU id, how many VNFCs the VIM is told to run or, under an autoscaler, to run at
   * least. It has only the VDUs that can be scaled.
   */
  replicas?: Record<string, number>;
  /** An autoscaler drives the workloads of these VDUs, so their replicas are never drift. */
  autoscaled?: string[];
  /**
   * This lists what differs from the deployment and cannot be followed, such as a deleted workload.
   */
  drift?: string[];
  /**
   * The workloads of these VDUs are gone. Their VNFCs stay on record, so that a heal can name them.
   */
  missingVdus?: string[];
  /** Becomes `instantiatedVnfInfo.metadata`, which clients see. */
  metadata: JsonObject;
}

/** Leaves out the hosts that an operator has declared to be out of service. */
export interface HostCount {
  /** This is what the VIM calls them, in the plural. */
  noun: string;
  total: number;
  down: number;
}

export interface VimContext {
  instanceId: string;
  /** The `vnfdId`s name packages of this project. */
  project: string;
  vim: VimConnectionInfo;
  /** Aborts when the work must stop at once: the lease is lost, or a forceful cancel came. */
  signal: AbortSignal;
}

export interface StepContext extends VimContext {
  /**
   * Every change to the VIM goes through here: read the object, then `write` it with the UID or
   * version that was read. Confirms the lease first, and throws if it is lost.
   */
  write<T>(change: () => Promise<T>): Promise<T>;

  /**
   * Has the step run again when `source` signals. Call it before the read that may lead to a
   * wait, so that no change falls between the two.
   */
  wakeOn: (source: WakeSource) => void;

  /** Says what the step is waiting for, in a wait that it cannot return from, as while Helm runs. */
  report: (waitingFor: string) => Promise<void>;

  /** The retry policy has given up on these zones. Placement is redone on each attempt. */
  avoid: readonly string[];

  /** Counts from 1. It rises with each retry, by the policy or by hand, but not while waiting. */
  attempt: number;

  /** When the steps before this one were done, in epoch milliseconds. */
  startedAt?: number;
}

/** Starts listening, and returns the function that stops it. Spurious wakes are harmless. */
export type WakeSource = (wake: () => void) => () => void;

export type StepOutcome =
  | {
      done: true;
      /** As a plan's notes do, these join the operation's `warnings`. */
      notes?: string[];
      /** These are the ids that the VIM has given to a snapshot's resources, by the planned ones. */
      resourceIds?: Record<string, string>;
    }
  | {
      done: false;
      /** Completes "waiting for …", with the object's name and the VIM's own reason. */
      waitingFor: string;
    };

export const DONE: StepOutcome = { done: true };

export function waitFor(waitingFor: string): StepOutcome {
  return { done: false, waitingFor };
}
