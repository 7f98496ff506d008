import { isJsonObject } from '@gybe/sol-models';
import { DONE, waitFor, type StepOutcome } from '../driver.js';
import { VimFailure } from '../vim-failure.js';
import type { InstanceReader, StepClient } from './api/client.js';
import { unless } from './api/failures.js';
import {
  conditionOf,
  controllerOf,
  describe,
  isTerminating,
  quoteReason,
  type Controller,
  type KubeObject,
  type LabelSelector,
  type ObjectRef,
  type Pod,
} from './api/resources.js';
import { failIfPodsRefused } from './invalid-pods.js';
import { EVENTS, is, PODS, traitsOf } from './kinds.js';
import { belongsTo, ownerOf } from './ownership.js';
import type { Workload } from './plan-data.js';
import {
  availablePods,
  describeState,
  desiredPods,
  failureOf,
  isLive,
  isReady,
  orderBlocker,
  uidOf,
} from './pods.js';

export interface WorkloadState {
  /**
   * This is `undefined` if the workload is gone, or if the object with its name is not this
   * instance's.
   */
  object: Controller | undefined;
  /** These are in any phase, and may be terminating. A bare Pod is its own only Pod. */
  pods: Pod[];
  /** This names the owner of an object that has taken the name. It completes "belongs to …". */
  otherOwner?: string;
}

/**
 * Follows owner references by UID, so that overlapping selectors and similar names cause no
 * mistake.
 */
export async function readWorkload(
  reader: InstanceReader,
  { ref, selector: labelSelector }: Workload,
): Promise<WorkloadState> {
  const { namespace } = ref;
  const isBarePod = is(ref, PODS);
  const intermediateType = traitsOf(ref).pods?.via;
  const [object, intermediates, candidates] = await Promise.all([
    reader.get<Controller>(ref),
    intermediateType
      ? reader.list({ ...intermediateType, namespace }, { labelSelector, onlyMetadata: true })
      : [],
    isBarePod ? [] : reader.list<Pod>({ ...PODS, namespace }, { labelSelector }),
  ]);
  if (!object || !belongsTo(object, reader)) {
    return { object: undefined, pods: [], otherOwner: object && ownerOf(object) };
  }
  if (isBarePod) return { object, pods: [object as Pod] };

  const owners = new Set<string | undefined>([object.metadata.uid]);
  for (const each of intermediates) {
    if (controllerOf(each)?.uid === object.metadata.uid) owners.add(each.metadata.uid);
  }
  return { object, pods: candidates.filter((pod) => owners.has(controllerOf(pod)?.uid)) };
}

/** `object` is a manifest, or what the server made of it. */
export function workloadOf(ref: ObjectRef, object: object): Workload {
  const spec = 'spec' in object && isJsonObject(object.spec) ? object.spec : {};
  const { matchLabels }: LabelSelector = isJsonObject(spec.selector) ? spec.selector : {};
  const terms = Object.entries(matchLabels ?? {}).map(([key, value]) => `${key}=${value}`);
  return { ref, selector: terms.join(',') || undefined };
}

/** Says why the workload will create no more Pods, if that is so. */
export function driftOf(ref: ObjectRef, state: WorkloadState): string | undefined {
  const { object, pods, otherOwner } = state;
  if (otherOwner) return `${describe(ref)} now belongs to ${otherOwner}`;
  if (!object) return `${describe(ref)} has been deleted`;
  if (isTerminating(object)) return `${describe(ref)} is being deleted`;
  const finished = is(ref, PODS) ? pods.find((pod) => !isLive(pod)) : undefined;
  return finished && `${describe(ref)} has finished (${finished.status?.phase ?? ''})`;
}

interface WatchedWorkload extends WorkloadState {
  /** Wakes the step as soon as the Pods, with the changes since the read, satisfy `isDone`. */
  wakeWhen: (isDone: (pods: Pod[]) => boolean) => void;
}

/**
 * Reads a workload, and applies the watch's events to what was read. So a step that waits for fifty
 * Pods is woken once, when the last is Ready, and otherwise only by a new reason for failure.
 */
export async function watchWorkload(
  client: StepClient,
  workload: Workload,
): Promise<WatchedWorkload> {
  const { namespace, name } = workload.ref;
  const changes = new Map<string, Pod | undefined>();
  let isWorthWaking = () => false;
  const wake = client.wakeOn<Pod>({ ...PODS, namespace, name }, ({ object, deleted }) => {
    changes.set(uidOf(object), deleted ? undefined : object);
    return isWorthWaking();
  });

  const state = await readWorkload(client, workload);
  const knownFailures = new Set(state.pods.map((pod) => failureOf(pod)?.reason)).add(undefined);
  const hasNewFailure = (pod: Pod) => !knownFailures.has(failureOf(pod)?.reason);
  const wakeWhen = (isDone: (pods: Pod[]) => boolean) => {
    isWorthWaking = () => {
      const changed = [...changes.values()].filter((pod) => pod !== undefined);
      const unchanged = state.pods.filter((pod) => !changes.has(uidOf(pod)));
      return changed.some(hasNewFailure) || isDone([...unchanged, ...changed]);
    };
    if (changes.size > 0 && isWorthWaking()) wake();
  };
  return { ...state, wakeWhen };
}

export type WatchedController = WatchedWorkload & { object: Controller };

/**
 * Also wakes the step if the workload fails to create Pods or is deleted, and at each change of one
 * that has `minReadySeconds`. Returns `undefined` if it has gone.
 */
export async function watchController(
  client: StepClient,
  workload: Workload,
): Promise<WatchedController | undefined> {
  let wasFailing = false;
  client.wakeOn<Controller>(
    workload.ref,
    ({ object, deleted }) =>
      deleted || (!wasFailing && isFailing(object)) || !!object.spec?.minReadySeconds,
  );
  const { object, ...rest } = await watchWorkload(client, workload);
  if (!object) return undefined;
  wasFailing = isFailing(object);
  return { object, ...rest };
}

/** Wakes the step if a workload that has no Pods yet fails to create one, or one of them fails. */
export function wakeOnPodFailure(client: StepClient, ref: ObjectRef): void {
  const { namespace, name } = ref;
  client.wakeOn<Controller>(ref, ({ object }) => isFailing(object));
  client.wakeOn<Pod>({ ...PODS, namespace, name }, ({ object }) => failureOf(object) !== undefined);
}

export function workloadGoneError({ ref }: Workload): VimFailure {
  const loss = "no longer exists, or no longer carries this instance's label";
  return new VimFailure('permanent', `${describe(ref)} ${loss}.`);
}

function isFailing(object: Controller): boolean {
  return conditionOf(object, 'ReplicaFailure') !== undefined;
}

/**
 * Waits until the workload's Ready Pods are available, which takes `minReadySeconds` of being
 * Ready. The controller's count may still be from before a Pod was replaced, and this machine's
 * clock may be ahead of the cluster's, so both must agree. The caller must be watching the
 * controller.
 */
export function awaitAvailability(
  client: StepClient,
  ref: ObjectRef,
  { object, pods }: { object: Controller; pods: Pod[] },
): StepOutcome {
  const seconds = object.spec?.minReadySeconds;
  if (!seconds) return DONE;
  const ready = pods.filter(isReady);
  const remainingMs = Math.max(0, ...ready.map(readySince)) + seconds * 1000 - Date.now();
  if (remainingMs > 0) client.wakeAfter(remainingMs);
  else if (availablePods(object) >= ready.length) return DONE;
  return waitFor(
    `the new Pods of ${describe(ref)} to be available: its minReadySeconds is ${seconds}`,
  );
}

function readySince(pod: Pod): number {
  return new Date(conditionOf(pod, 'Ready')?.lastTransitionTime ?? 0).getTime();
}

/**
 * Finds Kubernetes' reason why a workload lacks Ready Pods. `awaited` are those that the step
 * needs. Throws if no wait can help, because the cluster refuses its Pods.
 */
export async function explainUnready(
  client: StepClient,
  ref: ObjectRef,
  { object, pods }: { object: Controller; pods: Pod[] },
  awaited = pods,
): Promise<string | undefined> {
  const failure = conditionOf(object, 'ReplicaFailure');
  await failIfPodsRefused(client, ref, object, failure?.message);

  const unready = awaited.filter((pod) => isLive(pod) && !isReady(pod));
  const failing = unready.find(failureOf);
  if (failing) return explainPod(client, failing);
  if (failure) return quoteReason(failure);
  if (unready[0]) return explainPod(client, unready[0]);

  const blocker = orderBlocker(object, pods.filter(isLive), desiredPods(object));
  if (blocker) return explainBlocker(blocker);
  const { minReadySeconds } = object.spec ?? {};
  if (minReadySeconds && pods.filter(isReady).length >= desiredPods(object)) {
    return `its Pods are available after its minReadySeconds of ${minReadySeconds}`;
  }
  // StatefulSets, DaemonSets and Jobs report a Pod that they could not create only in an event.
  const warning = await latestWarning(client, object);
  await failIfPodsRefused(client, ref, object, warning);
  return warning;
}

async function explainPod(client: StepClient, pod: Pod): Promise<string> {
  const warning = failureOf(pod) ? undefined : await latestWarning(client, pod);
  return `Pod ${pod.metadata.name}: ${warning ?? describeState(pod)}`;
}

export function explainBlocker(pod: Pod): string {
  return `its OrderedReady policy waits for Pod ${pod.metadata.name}: ${describeState(pod)}`;
}

export interface KubeEvent extends KubeObject {
  involvedObject?: { uid?: string };
  count?: number;
  /** An event that was sent to `events.k8s.io` counts its repeats here. */
  series?: { count?: number; lastObservedTime?: string };
  type?: string;
  reason?: string;
  message?: string;
  lastTimestamp?: string | null;
}

/** Returns the newest of the object's events that `matches`, if events may be read. */
export async function latestEvent(
  client: StepClient,
  { metadata: { namespace = 'default', uid } }: KubeObject,
  matches: (event: KubeEvent) => boolean,
): Promise<KubeEvent | undefined> {
  if (client.hasWritten) return undefined;
  const fieldSelector = `involvedObject.uid=${uid}`;
  const listing = client.list<KubeEvent>({ ...EVENTS, namespace }, { fieldSelector });
  const timeOf = (event: KubeEvent) => event.lastTimestamp ?? event.metadata.creationTimestamp;
  return (await unless([403], listing))
    ?.filter(matches)
    .sort((a, b) => timeOf(a).localeCompare(timeOf(b)))
    .at(-1);
}

/** Kubernetes gives some reasons only as events: a volume that will not mount, a full quota. */
export async function latestWarning(
  client: StepClient,
  object: KubeObject,
): Promise<string | undefined> {
  const event = await latestEvent(client, object, ({ type }) => type === 'Warning');
  return event && quoteReason(event);
}

export function because(waitingFor: string, reason: string | undefined): string {
  return reason === undefined ? waitingFor : `${waitingFor}: ${reason}`;
}
