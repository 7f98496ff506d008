import type { JsonObject } from '@gybe/sol-models';
import type { ObjectRef } from './api/resources.js';

// The driver stores these types between calls. A later release must still be able to read them, so
// no field may be renamed.

export interface Manifest extends JsonObject {
  apiVersion: string;
  kind: string;
  metadata: JsonObject & { labels?: JsonObject; annotations?: JsonObject };
  spec?: JsonObject;
}

/** A workload is an object that has Pods, or is one. */
export interface Workload {
  ref: ObjectRef;
  /** The selector narrows the search for its Pods, but owner references decide. */
  selector?: string;
}

/** This is an object of the instance, with what it takes to remove it. */
export interface OwnObject {
  ref: ObjectRef;
  /** These are the names of a StatefulSet's volume claim templates. */
  claimTemplates?: string[];
  /** Tacker created the StatefulSet, so its claims have no instance label. */
  hasBareClaims?: boolean;
  /**
   * These are the UIDs of the claims that matched the StatefulSet's names when it was imported:
   * those that its Pods mounted, and the others. A later claim is its own if it has the labels that
   * the controller gives.
   */
  bareClaims?: { mounted: string[]; others: string[]; labels: Record<string, string> };
}

export interface VduWorkload extends Workload {
  vduId: string;
  manifest: Manifest;
  /** This is the VDU's own `isSelfSized`. Such a DaemonSet is ready even if it selects no node. */
  isSelfSized?: boolean;
  /**
   * This is the count that the manifest, or the chart and its values, last asked for. An update
   * resizes the workload only if it asks for another.
   */
  askedReplicas?: number;
}

export interface KubernetesDeployment {
  namespace: string;
  files: string[];
  /** Layers are in the order of creation. The objects of one layer do not depend on each other. */
  layers: OwnObject[][];
  workloads: VduWorkload[];
  /**
   * These objects are in no package: data that a change has kept, and what a failed one may have
   * created.
   */
  leftovers?: OwnObject[];
  /** These manifests were applied, and differ from the package because of a container update. */
  departures?: { ref: ObjectRef; manifest: Manifest }[];
  /** While the instance is stopped, this says how each workload ran before, by VDU id. */
  stopped?: Record<string, Running>;
  /** The last revert kept these VolumeSnapshots for its rollback. They go once it has COMPLETED. */
  fallbacks?: ObjectRef[];
}

export interface Running {
  runs: true;
  /** Only a workload that has a replica count has this. */
  replicas?: number;
  /**
   * This is false for a workload that was not Ready, which need not be Ready when it comes back.
   */
  waits: boolean;
}

export interface Stopped {
  runs: false;
  gracePeriodSeconds?: number;
}

export interface ApplyStep extends OwnObject {
  action: 'apply';
  manifest: Manifest;
  previous?: Manifest;
  /** If this is false, an `await` step follows in a later layer. */
  waits: boolean;
  mayBeEmpty?: AwaitStep['mayBeEmpty'];
}

/** Makes a missing object again. One that is back by then is left as it is. */
export interface RestoreStep extends Pick<ApplyStep, 'ref' | 'manifest' | 'waits' | 'mayBeEmpty'> {
  action: 'restore';
}

export interface AwaitStep {
  action: 'await';
  ref: ObjectRef;
  /** The object is no VDU, so a DaemonSet need not match any node. */
  mayBeEmpty?: boolean;
  /** Only plans of version 1 have it: their Jobs may be deleted as soon as they end. */
  expires?: boolean;
}

/** Gives a Job that has succeeded its `ttlSecondsAfterFinished`. */
export interface ExpireStep {
  action: 'expire';
  ref: ObjectRef;
}

/** Sends an object that the server answers and does not keep, such as a TokenReview. */
export interface PostStep {
  action: 'post';
  ref: ObjectRef;
  manifest: Manifest;
}

export interface AutoscalerLimits {
  minReplicas: number;
  maxReplicas: number;
  /** This is the minimum that the package states, once a scale has moved it. */
  packageMinimum: string | null;
}

export interface ScaleStep extends Workload {
  action: 'scale';
  /** `from` and `to` are the replicas or, under an autoscaler, its minimum. */
  from: number;
  to: number;
  /** `replicas` is what the autoscaler had given the workload when the plan was made. */
  autoscaler?: { ref: ObjectRef; replicas: number; from: AutoscalerLimits; to: AutoscalerLimits };
  /** These are the UIDs of the live Pods when the plan was made. */
  before: { ready: string[]; unready: string[] };
}

/** Has a controller that shrinks remove the Pods that the plan names, or checks that it has. */
export interface SurplusStep extends Workload {
  action: 'surplus';
  task: 'mark' | 'check';
  /** By the UID of each Pod that is to go: the deletion cost that it had. */
  costs: Record<string, string | null>;
}

export interface PodToReplace {
  name: string;
  uid: string;
  /** These template claims are replaced along with the Pod. */
  claims: { name: string; uid: string }[];
}

/** Replaces one batch of a heal's Pods, which are its `victims`. */
export interface ReplaceStep extends Workload {
  action: 'replace';
  victims: PodToReplace[];
  /** These are the UIDs of all the workload's Pods at the plan. Any other Pod is a replacement. */
  known: string[];
  /** Earlier batches have brought this many replacements. */
  earlier: number;
  /** If set, Ready Pods go through the Eviction API, which honours disruption budgets. */
  evict: boolean;
  /** The Pods with these UIDs, of this batch or an earlier one, are skipped if they are Ready. */
  onlyIfUnready?: string[];
}

export interface RecreateStep {
  action: 'recreate';
  ref: ObjectRef;
  manifest: Manifest;
  /** This bare Pod is deleted first. It is absent if the Pod had gone when the plan was made. */
  uid?: string;
  evict: boolean;
  /** If set, that Pod is left alone if it is Ready. */
  onlyIfUnready?: boolean;
}

export interface RemoveStep extends OwnObject {
  action: 'remove';
  gracePeriodSeconds?: number;
}

export interface OperateStep extends Workload {
  action: 'operate';
  from: Running | Stopped;
  to: Running | Stopped;
  /** A bare Pod has this, because it can only be stopped by deleting it. */
  manifest?: Manifest;
}

/** This is a claim, and the VolumeSnapshot that has its data. */
export interface SavedClaim {
  ref: ObjectRef;
  snapshot: ObjectRef;
  /** This is the claim as it was, with nothing that ties it to its volume. */
  manifest: Manifest;
}

/** This is the driver's record of a snapshot. */
export interface SavedClaims {
  snapshotId: string;
  claims: SavedClaim[];
}

export interface TakeSnapshotStep {
  action: 'take-snapshot';
  snapshot: ObjectRef;
  manifest: Manifest;
}

/** These are the steps of a revert for one claim, in the order in which they run. */
export interface RevertClaimStep extends SavedClaim {
  action: 'try-snapshot' | 'save-claim' | 'replace-claim';
  snapshotId: string;
  /**
   * This VolumeSnapshot keeps what the claim holds now, for a rollback. It is not needed if the plan
   * has found no volume.
   */
  fallback: { snapshot: ObjectRef; className?: string; isNeeded: boolean };
  /** A Pod uses the claim on this node, so a volume that waits for a consumer can be made there. */
  node?: string;
}

export type StepData =
  | ApplyStep
  | RestoreStep
  | AwaitStep
  | ExpireStep
  | PostStep
  | ScaleStep
  | SurplusStep
  | ReplaceStep
  | RecreateStep
  | RemoveStep
  | ChangeStep
  | OperateStep
  | TakeSnapshotStep
  | RevertClaimStep
  | { action: 'join' };

/** Brings an object to a manifest. Fields that the manifest does not state are left to others. */
export interface Update {
  ref: ObjectRef;
  manifest: Manifest;
  /** This is the manifest that was applied before. A field that only it states is removed. */
  previous?: Manifest;
  /** The live replicas stay, whatever the manifest says. */
  keepsSize?: boolean;
  /** Without this, a value that someone else has set stays, unless the manifest changes it too. */
  revertsEdits?: boolean;
}

/**
 * This is a step of an update. A rollback walks the plan backwards, yet must restore configuration
 * before it restarts Pods, as the update did. So a workload's rollback is a step of its own, which
 * stands before the configuration and has no `forward`.
 */
export interface ChangeStep {
  action: 'change';
  forward?: Mutation;
  backward?: Mutation;
}

export type Mutation =
  | UpdateMutation
  | WriteConfigMutation
  | PatchMutation
  | RecreateMutation
  | RollMutation
  | PauseMutation
  | RemoveMutation;

/** Brings an object to a manifest in place, or makes it if it is missing. */
export interface UpdateMutation extends Update {
  type: 'update';
}

/** Gives a ConfigMap or Secret this content and no other. Only plans of version 1 have it. */
interface WriteConfigMutation {
  type: 'write-config';
  ref: ObjectRef;
  manifest: Manifest;
}

export interface PatchMutation {
  type: 'patch';
  ref: ObjectRef;
  patch: JsonObject;
  /** An object that has gone needs no rolling back, and one that holds data may refuse it. */
  isUndo?: boolean;
}

/**
 * Deletes an object and creates it again, unless it has the update id `stamp` or the UID `spare`.
 */
export interface RecreateMutation {
  type: 'renew';
  ref: ObjectRef;
  manifest: Manifest;
  stamp: string;
  spare?: string;
  waits: boolean;
}

/** Patches a controller, and has its Pods replaced one at a time. */
export interface RollMutation extends Workload {
  type: 'roll';
  /**
   * This is the random update id. The new Pod template carries it, and so do the Pods made from
   * that.
   */
  stamp: string;
  patch: JsonObject;
  /** This is applied in place of the patch, if the workload is given a whole manifest. */
  update?: Omit<Update, 'ref'>;
  /**
   * This is the workload's update strategy while it rolls, and afterwards. A ReplicaSet has none.
   */
  strategy?: { during: JsonObject; after: JsonObject };
  /** If set, this mutation is the rollback, and returns the workload to that state. */
  origin?: StateBeforeUpdate;
}

/** This is a workload as the update found it. A rollback need not leave it any healthier. */
export interface StateBeforeUpdate {
  pods: { uid: string; isReady: boolean; restarts: number }[];
  missingPods: number;
  /** If set, any container that has started since may have read the new configuration. */
  readsChangedConfig: boolean;
}

/** Pauses a Deployment's rollout while its configuration is restored. */
export interface PauseMutation {
  type: 'halt';
  ref: ObjectRef;
  stamp: string;
}

interface RemoveMutation {
  type: 'remove';
  ref: ObjectRef;
  /** An object with this UID is not deleted. */
  spare?: string;
}
