import { createHash } from 'node:crypto';
import { isJsonObject, type Finding } from '@gybe/sol-models';
import type { Claim, Entry, ModelView, Owner } from '../../model/collector.js';
import {
  conditionOf,
  controllerOf,
  epochOf,
  hasCondition,
  isTerminating,
  type Controller,
  type KubeObject,
  type Node,
  type Pod,
  type ResourceType,
} from '../api/resources.js';
import { isVduKind, NODES, PODS, readinessOf } from '../kinds.js';
import { INSTANCE_LABEL, releaseNamedBy, releaseNameOf } from '../ownership.js';
import { causeOf, healthOfPod } from '../pod-health.js';
import { desiredPods, failureOf, isLive, isReady, restartsOf } from '../pods.js';

/** The model keeps only these fields of an object, and so never an env value or an annotation. */
export interface ClusterEntry extends Entry {
  name: string;
  namespace?: string;
  uid: string;
  createdAt: string;
  terminating: boolean;
  controller?: { kind: string; name: string; uid: string };
  /** These two say which instance the object claims to belong to. */
  instanceLabel?: string;
  helmRelease?: string;

  /** Nodes and Pods have this. */
  ready?: boolean;
  /** Nodes have the next three. */
  schedulable?: boolean;
  zone?: string;
  allocatable?: { cpu?: string; memory?: string; pods?: string };
  /** Workloads have the next three. `generation` rises with every change of the spec. */
  replicas?: number;
  readyReplicas?: number;
  generation?: number;
  /** Workloads and Pods have these two. A workload's health leaves its Pods' out. */
  images?: string[];
  health?: Finding;
  /** Pods have the rest. A Pod is `live` unless it is terminating or has ended. */
  live?: boolean;
  phase?: string;
  trouble?: string;
  restarts?: number;
  node?: string;
  ip?: string;
}

export function idOf({ namespace, name }: { namespace?: string; name: string }): string {
  return namespace === undefined ? name : `${namespace}/${name}`;
}

/**
 * It stays the same while only the status changes, but for a load balancer's addresses, which are
 * on the instance's record. It says nothing of a Secret's or a ConfigMap's data.
 */
export function versionOf(object: KubeObject & { spec?: unknown; status?: unknown }): string {
  const { metadata, spec, status } = object;
  const { uid, generation, resourceVersion, deletionTimestamp, labels, annotations } = metadata;
  if (generation === undefined && spec === undefined) return resourceVersion;
  const addresses = isJsonObject(status) && status.loadBalancer;
  const substance = [uid, generation ?? spec, deletionTimestamp, labels, annotations, addresses];
  return createHash('sha256').update(JSON.stringify(substance)).digest('base64url').slice(0, 16);
}

export function nodeEntry(node: Node): ClusterEntry {
  const { cpu, memory, pods } = node.status?.allocatable ?? {};
  return {
    ...commonEntry(NODES.kind, node),
    ready: hasCondition(node, 'Ready'),
    schedulable: !node.spec?.unschedulable,
    zone: node.metadata.labels?.['topology.kubernetes.io/zone'],
    allocatable: { cpu, memory, pods },
  };
}

export function workloadEntry(type: ResourceType, workload: Controller): ClusterEntry {
  const { metadata, spec, status } = workload;
  return {
    ...commonEntry(type.kind, workload),
    replicas: desiredPods(workload),
    readyReplicas: status?.readyReplicas ?? status?.numberReady ?? 0,
    generation: metadata.generation,
    images: imagesOf(spec?.template?.spec),
    health: healthOfWorkload(type, workload),
  };
}

/** Returns `undefined` for a workload that is as an operation would leave it. */
export function healthOfWorkload(type: ResourceType, workload: Controller): Finding | undefined {
  if (readinessOf(type, { mayBeEmpty: true })?.isMet(workload)) return undefined;
  const [creation, progress] = ['ReplicaFailure', 'Progressing'].map((name) =>
    conditionOf(workload, name),
  );
  const isCurrent = workload.status?.observedGeneration === workload.metadata.generation;
  const failure =
    (creation?.status === 'True' && creation) ||
    (isCurrent && progress?.reason === 'ProgressDeadlineExceeded' && progress);
  return failure
    ? { state: 'Degraded', ...causeOf(failure), since: epochOf(failure.lastTransitionTime) }
    : { state: 'Progressing', reason: 'RollingOut' };
}

export function podEntry(pod: Pod): ClusterEntry {
  const { spec, status } = pod;
  return {
    ...commonEntry(PODS.kind, pod),
    live: isLive(pod),
    ready: isReady(pod),
    phase: status?.phase,
    trouble: failureOf(pod)?.reason,
    restarts: restartsOf(pod),
    node: spec?.nodeName,
    ip: status?.podIP,
    images: imagesOf(spec),
    health: healthOfPod(pod),
  };
}

function commonEntry(kind: string, object: KubeObject): ClusterEntry {
  const { name, namespace, uid, creationTimestamp, labels } = object.metadata;
  const owner = controllerOf(object);
  return {
    kind,
    id: idOf(object.metadata),
    name,
    namespace,
    uid,
    createdAt: creationTimestamp,
    terminating: isTerminating(object),
    // A controller's own Pods and ReplicaSets are many, and in no manifest.
    version: kind === NODES.kind || (owner && isVduKind(owner)) ? undefined : versionOf(object),
    controller: owner && { kind: owner.kind, name: owner.name, uid: owner.uid },
    instanceLabel: labels?.[INSTANCE_LABEL],
    helmRelease: releaseNamedBy(object),
  };
}

export function imagesOf(spec: Pod['spec']): string[] {
  return (spec?.containers ?? []).flatMap(({ image }) => image ?? []);
}

type View = ModelView<ClusterEntry>;

/**
 * The longest chain is Pod, ReplicaSet, Deployment. The limit also ends a cycle of owner
 * references.
 */
const MAX_OWNER_CHAIN = 3;

/**
 * All the Pods of a controller have the same owner, so it is cached by snapshot and the
 * controller's UID.
 */
const ownersOfControllers = new WeakMap<View, Map<string, Owner | undefined>>();

/** Follows owner references, so that overlapping selectors and similar names cause no mistake. */
export function ownerOfEntry(entry: ClusterEntry, model: View): Owner | undefined {
  const owner = entry.kind === PODS.kind ? ownerOfPod(entry, model) : traceOwner(entry, model);
  if (owner?.vduId === undefined || !entry.live) return owner;
  return { instanceId: owner.instanceId, vduId: owner.vduId, vnfcId: entry.name };
}

function ownerOfPod(pod: ClusterEntry, model: View): Owner | undefined {
  const { controller } = pod;
  if (!controller) return traceOwner(pod, model);
  const known = ownersOfControllers.get(model) ?? new Map<string, Owner | undefined>();
  if (known.size === 0) ownersOfControllers.set(model, known);
  if (!known.has(controller.uid)) {
    const parent = controllerIn(model, pod);
    known.set(controller.uid, parent && traceOwner(parent, model));
  }
  return known.get(controller.uid) ?? labelledOwner(pod);
}

function traceOwner(entry: ClusterEntry, model: View): Owner | undefined {
  const lineage = ownerChainOf(entry, model);
  for (const workload of lineage) {
    const claim = model.claimsOn(workload).find((each) => isLabelledFor(workload, each));
    if (claim) return { instanceId: claim.instanceId, vduId: claim.vduId };
  }
  return labelledOwner(lineage.at(-1) ?? entry);
}

function labelledOwner({ instanceLabel }: ClusterEntry): Owner | undefined {
  return instanceLabel === undefined ? undefined : { instanceId: instanceLabel };
}

/**
 * A Pod's event may arrive before its ReplicaSet's, and then leads to no instance. The ReplicaSet's
 * event makes up for that.
 */
export function affectedBy(
  before: ClusterEntry | undefined,
  after: ClusterEntry | undefined,
  model: View,
): string[] {
  if (before && after && recordedFieldsOf(before) === recordedFieldsOf(after)) return [];
  return [before, after]
    .flatMap((entry) => (entry ? ownerChainOf(entry, model) : []))
    .flatMap((workload) => model.claimsOn(workload))
    .map(({ instanceId }) => instanceId);
}

/** An instance's record depends on these fields, and not on readiness, restarts and the like. */
function recordedFieldsOf(entry: ClusterEntry): string {
  const { uid, terminating, live, replicas, generation, instanceLabel, helmRelease } = entry;
  const owner = entry.controller?.uid;
  return [uid, terminating, live, replicas, generation, instanceLabel, helmRelease, owner].join();
}

/** Returns the entry, its controller, and so on. */
export function ownerChainOf(
  entry: ClusterEntry,
  model: Pick<View, 'get'>,
  depth = MAX_OWNER_CHAIN,
): ClusterEntry[] {
  const parent = depth > 1 ? controllerIn(model, entry) : undefined;
  return parent ? [entry, ...ownerChainOf(parent, model, depth - 1)] : [entry];
}

function controllerIn(model: Pick<View, 'get'>, { controller, namespace }: ClusterEntry) {
  if (!controller) return undefined;
  const parent = model.get(controller.kind, idOf({ namespace, name: controller.name }));
  return parent?.uid === controller.uid ? parent : undefined;
}

/** Someone else's object may have taken the name. */
export function isLabelledFor(
  { instanceLabel, helmRelease }: ClusterEntry,
  claim: Omit<Claim, 'vduId'>,
): boolean {
  const { instanceId, releaseNames = [releaseNameOf(claim)] } = claim;
  return instanceLabel === instanceId || releaseNames.some((name) => name === helmRelease);
}
