import type { JsonObject } from '@gybe/sol-models';
import type {
  V1CustomResourceDefinition,
  V1DaemonSetStatus,
  V1DeploymentStatus,
  V1Job,
  V1LabelSelector,
  V1ManagedFieldsEntry,
  V1Node,
  V1OwnerReference,
  V1PersistentVolume,
  V1PersistentVolumeClaim,
  V1Pod,
  V1PodDisruptionBudget,
  V1Service,
  V1StatefulSetSpec,
  V1StatefulSetStatus,
  V1StorageClass,
  V2HorizontalPodAutoscaler,
} from '@kubernetes/client-node';

/** This has all that is needed to address a kind of object without discovery. */
export interface ResourceType {
  apiVersion: string;
  kind: string;
  plural: string;
}

/** A collection is the objects of a type in one namespace or, without one, in the whole cluster. */
export interface Collection extends ResourceType {
  namespace?: string;
}

export interface ObjectRef extends Collection {
  name: string;
}

export type Typed = Pick<ResourceType, 'apiVersion' | 'kind'>;

export function groupOf({ apiVersion }: Pick<Typed, 'apiVersion'>): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

/**
 * Returns the kind, with its group unless it is built in, since a custom resource may be called
 * `Job` too.
 */
export function kindOf(type: Typed): string {
  const group = groupOf(type);
  const builtIn = !group.includes('.') || /^[^.]+(\.authorization)?\.k8s\.io$/.test(group);
  return builtIn ? type.kind : `${type.kind}.${group}`;
}

export function apiPath(apiVersion: string): string {
  return `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;
}

export function collectionPath({ apiVersion, plural, namespace }: Collection): string {
  const scope = namespace === undefined ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  return `${apiPath(apiVersion)}${scope}/${encodeURIComponent(plural)}`;
}

export function objectPath(ref: ObjectRef): string {
  return `${collectionPath(ref)}/${encodeURIComponent(ref.name)}`;
}

export function refOf(
  { apiVersion, kind, plural }: ResourceType,
  { name, namespace }: { name: string; namespace?: string },
): ObjectRef {
  return { apiVersion, kind, plural, name, namespace };
}

/** Returns an object's identity, which is the same in every version of its API. */
export function keyOf(ref: ObjectRef): string {
  return `${kindOf(ref)}/${ref.namespace === undefined ? '' : `${ref.namespace}/`}${ref.name}`;
}

export function byKey<T extends { ref: ObjectRef }>(objects: T[]): Map<string, T> {
  return new Map(objects.map((object) => [keyOf(object.ref), object]));
}

/** Names an object for a message, as in "Deployment core/upf". */
export function describe({
  kind,
  namespace,
  name,
}: Pick<ObjectRef, 'kind' | 'namespace' | 'name'>): string {
  return `${kind} ${namespace === undefined ? '' : `${namespace}/`}${name}`;
}

export function describeAll({ plural, namespace }: Collection): string {
  return namespace === undefined ? plural : `${plural} in namespace ${namespace}`;
}

/** Returns the `Accept` header that has the server leave out all but the metadata. */
export function metadataOnly(shape: 'object' | 'list'): string {
  const as = shape === 'list' ? 'PartialObjectMetadataList' : 'PartialObjectMetadata';
  return `application/json;as=${as};g=meta.k8s.io;v=v1,application/json`;
}

export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid: string;
  resourceVersion: string;
  generation?: number;
  creationTimestamp: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: V1OwnerReference[];
  managedFields?: V1ManagedFieldsEntry[];
}

/** The server sends an object as plain JSON, so its times are strings. */
export interface KubeObject {
  metadata: ObjectMeta;
}

type Served<T> = Omit<T, 'metadata'> & KubeObject;

export type Pod = Served<V1Pod>;
export type Job = Served<V1Job>;
export type Node = Served<V1Node>;
export type Service = Served<V1Service>;
export type Claim = Served<V1PersistentVolumeClaim>;
export type Volume = Served<V1PersistentVolume>;
export type StorageClass = Served<V1StorageClass>;
export type Autoscaler = Served<V2HorizontalPodAutoscaler>;
export type DisruptionBudget = Served<V1PodDisruptionBudget>;
export type Definition = Served<V1CustomResourceDefinition>;

/** This stands for any kind that keeps Pods running. Each kind has only some of these fields. */
export interface Controller extends KubeObject {
  spec?: Partial<V1StatefulSetSpec>;
  status?: Partial<
    V1DeploymentStatus & V1DaemonSetStatus & Pick<V1StatefulSetStatus, 'updateRevision'>
  >;
}

export type LabelSelector = Pick<V1LabelSelector, 'matchLabels'>;

interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: Date | string;
}

export interface WithStatus extends KubeObject {
  status?: { phase?: string; conditions?: Condition[] };
}

export function conditionOf(object: WithStatus, type: string): Condition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}

export function hasCondition(object: WithStatus, type: string): boolean {
  return conditionOf(object, type)?.status === 'True';
}

/** Words a condition for a message, as in "Unschedulable (0/3 nodes are available: …)". */
export function quoteReason({ reason, message }: { reason?: string; message?: string }): string {
  return reason && message ? `${reason} (${message})` : (reason ?? message ?? 'no reason given');
}

/** Returns `undefined` for a time that is absent or malformed. */
export function epochOf(time: Date | string | undefined): number | undefined {
  return (time && new Date(time).getTime()) || undefined;
}

export function isTerminating({ metadata }: KubeObject): boolean {
  return metadata.deletionTimestamp !== undefined;
}

export function controllerOf({ metadata }: KubeObject): V1OwnerReference | undefined {
  return metadata.ownerReferences?.find((owner) => owner.controller);
}

/** This is an object with all its fields, as the server sends it. */
export type LiveObject = Controller & JsonObject;
