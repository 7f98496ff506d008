import type { Checksum, JsonObject, PlannedStep } from '@gybe/sol-models';
import type { Plan } from '../driver.js';
import type { ReleaseId } from '../kubernetes/api/client.js';
import type { ObjectRef } from '../kubernetes/api/resources.js';
import type { Edit } from '../kubernetes/apply.js';
import type {
  KubernetesDeployment,
  Manifest,
  Mutation,
  ScaleStep,
  StepData,
} from '../kubernetes/plan-data.js';

// The driver stores these types between calls. A later version of Gybe must still be able to read
// them, so no field may be renamed.

/** This is all that Helm needs to make a revision. The chart itself stays in its package. */
export interface ReleaseSpec {
  namespace: string;
  /**
   * Several paths are installed together, as the subcharts of one release. With a `checksum`, the path
   * is a URL in a repository.
   */
  chart: { vnfdId: string; path: string | string[]; checksum?: Checksum };
  values: JsonObject;
}

/** These parameters of the request tie VDUs to the chart, by VDU id. */
export interface VduLinks {
  valueNames: Record<string, { replica: string }>;
  vduMapping: Record<string, { kind: string; name: string }>;
  /** No request has named the values of these VDUs. Each change looks for them anew. */
  foundValues?: string[];
}

export interface PropertyLinks {
  /** Configurable properties have set the values at these paths, and these texts in them are secret. */
  settings?: { paths: string[]; hidden: string[] };
}

/** Its `layers` hold the objects that go when the release is uninstalled. */
export interface HelmDeployment extends KubernetesDeployment, ReleaseSpec, VduLinks, PropertyLinks {
  /** This is absent if the release has Tacker's name. */
  releaseName?: string;
  /** This names who manages a release that Gybe only observes. */
  managedBy?: string;
  /** These are the objects of the chart's `crds/` folders. */
  definitions?: (ObjectRef & { digest: string })[];
  /**
   * This records the chart of each recent revision by its deploy id (`mark`), in case someone rolls
   * back to it.
   */
  sources?: { mark: string; chart: ReleaseSpec['chart']; valueNames: VduLinks['valueNames'] }[];
  /** The release was taken over at this revision, and Gybe has not deployed it since. */
  foundRevision?: number;
  /** The chart has these outlast the release, so they are in no layer. */
  kept?: ObjectRef[];
}

/** Installs or upgrades the release. */
export interface DeployStep {
  action: 'helm-deploy';
  spec: ReleaseSpec;
  /**
   * This random deploy id labels the revisions that the step makes, so that a second run recognises
   * them.
   */
  mark: string;
  hooks: boolean;
  /** Helm may write or delete these objects. */
  objects: ObjectRef[];
  dueHooks?: { ref: ObjectRef }[];
  /** These mutations are made just before Helm runs. */
  before?: Mutation[];
  /** Helm is to make the chart's Jobs without their `ttlSecondsAfterFinished`. */
  defersExpiry?: boolean;
  generated?: GeneratedValue[];
  /** These edits are made to the rendered manifests before Helm applies them. */
  overrides?: DocumentEdit[];
  /** If set, Helm applies nothing, and the revision records these objects, which exist already. */
  adopts?: DocumentEdit[];
  /** Without it, the revision stays when the operation is rolled back. */
  undo?: Undo;
}

export type Undo =
  | { by: 'uninstall'; removed: ObjectRef[] }
  /** Only plans of version 1, in which a scale was an upgrade, have `scales`. */
  | {
      by: 'rollback';
      removed: ObjectRef[];
      /**
       * These objects are new to the release but were in the cluster before, so Helm must not
       * delete them.
       */
      spared?: ObjectRef[];
      before?: Mutation[];
      scales?: ScaleStep[];
    };

/** Edits the record of the deployed revision, and no object. */
export interface AmendStep {
  action: 'helm-amend';
  namespace: string;
  edits: DocumentEdit[];
  undo: DocumentEdit[];
}

/** Scales workloads and changes what the chart derives from their counts, without Helm. */
export interface ScaleReleaseStep {
  action: 'helm-scale';
  namespace: string;
  /** This is the UID of the Secret of the revision that the plan started from. */
  revision: string;
  values: { from: JsonObject; to: JsonObject };
  scales: ScaleStep[];
  edited: Edit[];
  added: DerivedObject[];
  dropped: DerivedObject[];
}

/** The chart renders this object at only one of the two replica counts. */
export interface DerivedObject {
  ref: ObjectRef;
  manifest: Manifest;
  /** It is not deleted at the other count, because it holds data or was there already. */
  stays: boolean;
}

export interface UninstallStep {
  action: 'helm-uninstall';
  namespace: string;
  objects: ObjectRef[];
}

/** Waits for the objects that Helm really made, which may be named after the revision. */
export interface AwaitReleaseStep {
  action: 'helm-await';
  namespace: string;
  /** If set, the step waits only in a rollback. */
  phase?: 'undo';
  vdus?: ObjectRef[];
  /**
   * The step does not wait for these: objects that are being removed, and Jobs that have run
   * before.
   */
  skipped?: ObjectRef[];
}

export interface ExpireJobsStep {
  action: 'helm-expire';
  namespace: string;
}

/** Makes a release that someone has installed the instance's. */
export interface ClaimStep {
  action: 'helm-claim';
  namespace: string;
  /** This is the UID of the Secret of the last revision that the plan saw. */
  revision: string;
}

/** Makes the release's record say how large it is, and takes Gybe's marks off it. */
export interface DisownStep extends Pick<VduLinks, 'valueNames'> {
  action: 'helm-disown';
  namespace: string;
  /** These go into the release's values, by VDU id. */
  counts: Record<string, number>;
  replicas: { ref: ObjectRef; replicas: number }[];
}

export type HelmStepData =
  | ClaimStep
  | DisownStep
  | DeployStep
  | AmendStep
  | ScaleReleaseStep
  | UninstallStep
  | AwaitReleaseStep
  | ExpireJobsStep
  | StepData;
/** Each step is stored with its release, unless that has Tacker's name. */
export type StoredStep = HelmStepData & { release?: ReleaseId };
export type HelmStep = PlannedStep<HelmStepData>;

export type HelmPlan = Plan<HelmStepData, HelmDeployment>;

export interface PatchEdit {
  ref: ObjectRef;
  /** This is a JSON merge patch. */
  patch: JsonObject;
}

/** An edit changes one object in the text that Helm has rendered. */
export type DocumentEdit =
  | PatchEdit
  | Edit
  /** Applies only to a workload that states its replicas. */
  | { ref: ObjectRef; replicas: number }
  /** Takes the object's place or is added. `null` removes the object. */
  | { ref: ObjectRef; manifest: Manifest | null };

/** The chart generates this key of a Secret, and `value` is what the cluster has now. */
export interface GeneratedValue {
  ref: ObjectRef;
  key: string;
  value: string;
}
