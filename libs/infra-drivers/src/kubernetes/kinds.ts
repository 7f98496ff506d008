import { SCALABLE_KINDS, VDU_KINDS, type JsonObject } from '@gybe/sol-models';
import {
  conditionOf,
  groupOf,
  hasCondition,
  kindOf,
  quoteReason,
  type Controller,
  type Job,
  type KubeObject,
  type Pod,
  type ResourceType,
  type Typed,
  type WithStatus,
} from './api/resources.js';
import { healthOfCustomResource } from './kstatus.js';
import { desiredPods, failureOf, isReady } from './pods.js';

// This file holds all that differs by kind: first the rules of readiness, then the table of kinds.
// The linter checks that no other file names a kind by a string.

export interface Readiness<T extends KubeObject = KubeObject> {
  /** Completes "waiting for the object …". */
  goal: string;
  isMet(object: T): boolean;
  /** Says why the object will never be ready, if that is so. */
  failure?(object: T): string | undefined;
  /** Says why the object is not ready, if its status does. */
  explain?(object: T): string | undefined;
  /** This rule applies instead to a workload that is no VDU, and so need not have a Pod. */
  ifMayBeEmpty?: Readiness<T>;
}

/** A Pod is available once it has been Ready for the workload's `minReadySeconds`. */
const replicasReady: Readiness<Controller> = {
  goal: 'to be Ready',
  isMet(object) {
    const { observedGeneration = 0, replicas = 0, availableReplicas = 0 } = object.status ?? {};
    const wanted = desiredPods(object);
    const isCurrent = observedGeneration >= (object.metadata.generation ?? 0);
    return isCurrent && replicas === wanted && availableReplicas === wanted;
  },
};

/** After an update, the Ready Pods might all be the old ones. */
const rolledOut: Readiness<Controller> = {
  ...replicasReady,
  isMet: (object) =>
    replicasReady.isMet(object) && (object.status?.updatedReplicas ?? 0) === desiredPods(object),
};

const daemonsReady: Readiness<Controller> = {
  goal: 'to be Ready on every node that it selects',
  isMet({ metadata, spec, status = {} }) {
    const { desiredNumberScheduled: wanted, numberAvailable, updatedNumberScheduled } = status;
    const isCurrent = (status.observedGeneration ?? 0) >= (metadata.generation ?? 0);
    const isRolled =
      (updatedNumberScheduled ?? 0) === wanted || spec?.updateStrategy?.type === 'OnDelete';
    return isCurrent && wanted !== undefined && (numberAvailable ?? 0) === wanted && isRolled;
  },
};

/** A VDU without a Pod would be a function that does not run. */
const someDaemonsReady: Readiness<Controller> = {
  goal: `${daemonsReady.goal}, and on one at least`,
  isMet: (object) => daemonsReady.isMet(object) && desiredPods(object) > 0,
  ifMayBeEmpty: daemonsReady,
};

const podReady: Readiness<Pod> = {
  goal: 'to be Ready',
  isMet: (pod) => isReady(pod) || pod.status?.phase === 'Succeeded',
  failure: (pod) =>
    pod.status?.phase === 'Failed' ? quoteReason(failureOf(pod) ?? {}) : undefined,
};

const jobComplete: Readiness<Job> = {
  goal: 'to complete',
  isMet: (job) => job.spec?.suspend === true || hasCondition(job, 'Complete'),
  failure: (job) =>
    hasCondition(job, 'Failed') ? quoteReason(conditionOf(job, 'Failed') ?? {}) : undefined,
};

type Quota = KubeObject & Partial<Record<'spec' | 'status', { hard?: object }>>;

/** Until its controller has counted, a quota is either ignored or refuses everything. */
const quotaCounted: Readiness<Quota> = {
  goal: 'to have its usage computed',
  isMet: ({ spec, status }) => spec?.hard === undefined || status?.hard !== undefined,
};

function inPhase(...phases: string[]): Readiness<WithStatus> {
  return {
    goal: `to be ${phases.join(' or ')}`,
    isMet: ({ status }) => phases.includes(status?.phase ?? ''),
  };
}

function withCondition(condition: string): Readiness<WithStatus> {
  const isMet = (object: WithStatus) => hasCondition(object, condition);
  const explain = (object: WithStatus) => {
    const stated = conditionOf(object, condition);
    return stated && quoteReason(stated);
  };
  return { goal: `to be ${condition}`, isMet, explain };
}

const reconciled: Readiness = {
  goal: 'to be reconciled',
  isMet: (object) => healthOfCustomResource(object).state === 'Healthy',
  failure(object) {
    const health = healthOfCustomResource(object);
    return health.state === 'Degraded' ? quoteReason(health) : undefined;
  },
  explain: (object) => quoteReason(healthOfCustomResource(object)),
};

/** Objects are created one layer after another, and removed in reverse. */
export const LAYERS = [
  'definitions',
  'policies',
  'configuration',
  'workloads',
  // These follow the operator that serves them, so that it is still there to clear their
  // finalizers.
  'custom resources',
  'readiness',
  // Webhooks, APIServices and autoscalers call into the workloads or steer them, so they need them
  // Ready.
  'hooks',
] as const;

export type Layer = (typeof LAYERS)[number];

interface Traits {
  /** The default is `configuration`. */
  layer?: Layer;
  /** Without it, an object is ready once it is stored. */
  ready?: Readiness;
  /** This is set for a kind that has Pods, or is one. */
  pods?: {
    /** This is the path to the Pod template. */
    template: string[];
    /** The workload owns its Pods through objects of this kind. */
    via?: ResourceType;
    /** This field of the spec says how the controller replaces Pods, if it does. */
    strategy?: string;
  };
  /** Its deletion loses data, so it is never recreated. */
  holdsData?: true;
  /** Several instances may list it: whoever comes first creates it. */
  isShareable?: true;
  /** No error about it is quoted, and its values are read only to be compared. */
  isConfidential?: true;
  /** Pods read it as they start, so they restart when it changes. */
  isConfig?: true;
  /** An empty list in it allows nothing, and is no placeholder for others to fill. */
  deniesByDefault?: true;
}

type Kind = ResourceType & Traits;

const KINDS = new Map<string, Kind>();

function define(apiVersion: string, kind: string, traits: Traits & { plural?: string } = {}): Kind {
  const plural = kind.toLowerCase() + (kind.endsWith('s') ? 'es' : 's');
  const { plural: stated = plural, ...rest } = traits;
  const type = { apiVersion, kind, plural: stated };
  KINDS.set(kindOf(type), { ...type, ...rest });
  // Steps store these, so they hold no traits.
  return type;
}

const ADMISSION = 'admissionregistration.k8s.io/v1';
const RBAC = 'rbac.authorization.k8s.io/v1';
const SHARED = { layer: 'definitions', holdsData: true, isShareable: true } as const;
const POLICY = { layer: 'policies' } as const;
const HOOK = { layer: 'hooks' } as const;
const template = ['spec', 'template'];
const workload = (ready: Readiness | undefined, pods: Traits['pods']): Traits => ({
  layer: 'workloads',
  ready,
  pods,
});

export const NAMESPACES = define('v1', 'Namespace', { ...SHARED, ready: inPhase('Active') });
export const DEFINITIONS = define('apiextensions.k8s.io/v1', 'CustomResourceDefinition', {
  ...SHARED,
  ready: withCondition('Established'),
});

export const QUOTAS = define('v1', 'ResourceQuota', { ...POLICY, ready: quotaCounted });
define('v1', 'LimitRange', POLICY);
export const SERVICE_ACCOUNTS = define('v1', 'ServiceAccount', POLICY);
export const ROLES = define(RBAC, 'Role', POLICY);
export const CLUSTER_ROLES = define(RBAC, 'ClusterRole', POLICY);
export const PRIORITY_CLASSES = define('scheduling.k8s.io/v1', 'PriorityClass', POLICY);
export const RUNTIME_CLASSES = define('node.k8s.io/v1', 'RuntimeClass', POLICY);
export const STORAGE_CLASSES = define('storage.k8s.io/v1', 'StorageClass', POLICY);
export const VOLUMES = define('v1', 'PersistentVolume', {
  ...POLICY,
  ready: inPhase('Available', 'Bound'),
  holdsData: true,
});

export const CONFIG_MAPS = define('v1', 'ConfigMap', { isConfig: true });
export const SECRETS = define('v1', 'Secret', { isConfig: true, isConfidential: true });
export const NETWORKS = define('k8s.cni.cncf.io/v1', 'NetworkAttachmentDefinition', {
  plural: 'network-attachment-definitions',
  isConfig: true,
});
export const CLAIMS = define('v1', 'PersistentVolumeClaim', {
  ready: inPhase('Bound'),
  holdsData: true,
});
export const VOLUME_SNAPSHOTS = {
  apiVersion: 'snapshot.storage.k8s.io/v1',
  kind: 'VolumeSnapshot',
  plural: 'volumesnapshots',
};
export const SNAPSHOT_CLASSES = {
  apiVersion: 'snapshot.storage.k8s.io/v1',
  kind: 'VolumeSnapshotClass',
  plural: 'volumesnapshotclasses',
};
export const SERVICES = define('v1', 'Service');
define('networking.k8s.io/v1', 'NetworkPolicy', {
  plural: 'networkpolicies',
  deniesByDefault: true,
});
export const ROLE_BINDINGS = define(RBAC, 'RoleBinding');
export const CLUSTER_ROLE_BINDINGS = define(RBAC, 'ClusterRoleBinding');
export const DISRUPTION_BUDGETS = define('policy/v1', 'PodDisruptionBudget');

export const PODS = define('v1', 'Pod', workload(podReady, { template: [] }));
const REPLICA_SETS = define('apps/v1', 'ReplicaSet', workload(replicasReady, { template }));
export const DEPLOYMENTS = define(
  'apps/v1',
  'Deployment',
  workload(rolledOut, { template, via: REPLICA_SETS, strategy: 'strategy' }),
);
export const STATEFUL_SETS = define(
  'apps/v1',
  'StatefulSet',
  workload(replicasReady, { template, strategy: 'updateStrategy' }),
);
export const DAEMON_SETS = define(
  'apps/v1',
  'DaemonSet',
  workload(someDaemonsReady, { template, strategy: 'updateStrategy' }),
);
define('v1', 'ReplicationController', workload(replicasReady, { template }));
export const JOBS = define('batch/v1', 'Job', workload(jobComplete, { template }));
define(
  'batch/v1',
  'CronJob',
  workload(undefined, { template: ['spec', 'jobTemplate', ...template], via: JOBS }),
);
// A Binding schedules a Pod, which therefore cannot be Ready first.
export const BINDINGS = define('v1', 'Binding', { layer: 'workloads' });

define(ADMISSION, 'MutatingWebhookConfiguration', HOOK);
define(ADMISSION, 'ValidatingWebhookConfiguration', HOOK);
define(ADMISSION, 'MutatingAdmissionPolicyBinding', HOOK);
define(ADMISSION, 'ValidatingAdmissionPolicyBinding', HOOK);
define('apiregistration.k8s.io/v1', 'APIService', { ...HOOK, ready: withCondition('Available') });
export const AUTOSCALERS = define('autoscaling/v2', 'HorizontalPodAutoscaler', HOOK);

export const NODES = define('v1', 'Node');
export const EVENTS = define('v1', 'Event');
define('authentication.k8s.io/v1', 'TokenReview', { isConfidential: true });

/** These are the types of workload that a VDU may be. */
export const VDU_TYPES: ResourceType[] = [...KINDS.values()]
  .filter(isVduKind)
  .map(({ apiVersion, kind, plural }) => ({ apiVersion, kind, plural }));

export function traitsOf(type: Typed): Traits {
  return KINDS.get(kindOf(type)) ?? {};
}

/** Returns `undefined` for a kind that is ready as soon as it is stored. */
export function readinessOf(type: Typed, { mayBeEmpty = false } = {}): Readiness | undefined {
  const { ready = isReconciled(type) ? reconciled : undefined } = traitsOf(type);
  return (mayBeEmpty && ready?.ifMayBeEmpty) || ready;
}

/** Tells whether the type is one of `kinds`, in any API version. */
export function is(type: Typed, ...kinds: ResourceType[]): boolean {
  return kinds.some((kind) => kindOf(kind) === kindOf(type));
}

export function isCustom(type: Typed): boolean {
  return kindOf(type) !== type.kind;
}

/** Tells whether the kind is a custom one that a controller may report on in its status. */
export function isReconciled(type: Typed): boolean {
  return isCustom(type) && !KINDS.has(kindOf(type));
}

export function isWorkload(type: Typed): boolean {
  return traitsOf(type).pods !== undefined;
}

export function isVduKind(type: Typed): boolean {
  return isWorkload(type) && VDU_KINDS.includes(type.kind);
}

export function isScalable(type: Typed): boolean {
  return isWorkload(type) && SCALABLE_KINDS.includes(type.kind);
}

export function isShareable(type: Typed): boolean {
  return traitsOf(type).isShareable === true;
}

export function holdsSecrets(type: Typed): boolean {
  return traitsOf(type).isConfidential === true;
}

/** `definition` is set if a CustomResourceDefinition of the instance defines the object's kind. */
export function layerOf(object: {
  ref: Typed;
  definition?: { conversion?: { strategy: string } };
}): Layer {
  const { ref, definition } = object;
  const { layer = 'configuration', isConfig } = traitsOf(ref);
  if (!definition || isConfig) return layer;
  return definition.conversion?.strategy === 'Webhook' ? 'hooks' : 'custom resources';
}

/** Returns the name of the CustomResourceDefinition that a custom kind has. */
export function definitionNameOf(type: ResourceType): string {
  return `${type.plural}.${groupOf(type)}`;
}

export function strategyOf(type: Typed, { spec }: { spec?: unknown }): JsonObject | undefined {
  const field = traitsOf(type).pods?.strategy;
  return field ? (spec as Record<string, JsonObject> | undefined)?.[field] : undefined;
}

/** Replaces the strategy whole, as its fields exclude each other. */
export function withStrategy<T extends { spec?: unknown }>(
  type: Typed,
  object: T,
  strategy: JsonObject | undefined,
): T {
  const field = traitsOf(type).pods?.strategy;
  return field ? { ...object, spec: { ...(object.spec as object), [field]: strategy } } : object;
}
