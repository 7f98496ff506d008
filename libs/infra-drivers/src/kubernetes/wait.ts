import { DONE, waitFor, type StepOutcome } from '../driver.js';
import { VimFailure } from '../vim-failure.js';
import type { StepClient } from './api/client.js';
import { unless } from './api/failures.js';
import {
  describe,
  quoteReason,
  type Claim,
  type KubeObject,
  type ObjectRef,
  type StorageClass,
} from './api/resources.js';
import {
  CLAIMS,
  DAEMON_SETS,
  is,
  isWorkload,
  JOBS,
  NAMESPACES,
  readinessOf,
  SERVICE_ACCOUNTS,
  STORAGE_CLASSES,
  type Readiness,
} from './kinds.js';
import type { AwaitStep } from './plan-data.js';
import { desiredPods } from './pods.js';
import {
  because,
  explainUnready,
  latestEvent,
  latestWarning,
  wakeOnPodFailure,
  watchController,
  workloadGoneError,
  workloadOf,
} from './workloads.js';

type WaitOptions = Omit<AwaitStep, 'action'>;

export async function awaitObject(client: StepClient, step: WaitOptions): Promise<StepOutcome> {
  const object = await client.get(step.ref);
  if (object) return awaitReady(client, step, object);
  if (!is(step.ref, JOBS)) throw workloadGoneError(step);
  const unseen = `${describe(step.ref)} was deleted before its result was seen.`;
  if (step.expires) return { done: true, notes: [unseen] };
  throw new VimFailure('permanent', unseen);
}

/** `object` has just been read or written. No watch is opened if it is ready as it is. */
export async function awaitReady(
  client: StepClient,
  step: WaitOptions,
  object: KubeObject,
): Promise<StepOutcome> {
  const { ref } = step;
  const readiness = readinessOf(ref, step);
  if (!readiness || isMet(readiness, ref, object)) {
    if (is(ref, NAMESPACES)) return awaitDefaultAccount(client, ref.name);
    const isIdle = is(ref, DAEMON_SETS) && desiredPods(object) === 0;
    return isIdle
      ? { done: true, notes: [`${describe(ref)} matches no node, so it has no Pod.`] }
      : DONE;
  }
  const wake = wakeOnOutcome(client, ref, readiness);
  const live = await client.get(ref);
  if (!live) {
    wake();
    return waitFor(`${describe(ref)} ${readiness.goal}`);
  }
  if (isMet(readiness, ref, live)) return awaitReady(client, step, live);
  if (is(ref, CLAIMS) && (await bindsOnFirstUse(client, live))) return DONE;
  const reason = await explain(client, ref, live, readiness);
  return waitFor(because(`${describe(ref)} ${readiness.goal}`, reason));
}

/**
 * Creates an object and waits for it. A workload is watched from before it exists, so there is
 * nothing to read until something has happened.
 */
export async function awaitCreated(
  client: StepClient,
  step: WaitOptions,
  create: () => Promise<KubeObject>,
): Promise<StepOutcome> {
  const { ref } = step;
  const readiness = readinessOf(ref, step);
  if (!readiness || !isWorkload(ref)) return awaitReady(client, step, await create());
  wakeOnOutcome(client, ref, readiness);
  wakeOnPodFailure(client, ref);
  return isMet(readiness, ref, await create())
    ? DONE
    : waitFor(`${describe(ref)} ${readiness.goal}`);
}

/** Waits until the deleted object is gone. One that has taken its name does not count. */
export async function awaitDeletion(
  client: StepClient,
  ref: ObjectRef,
  deleted: KubeObject,
): Promise<StepOutcome> {
  const remains = async () => {
    const live = await client.get(ref);
    return live?.metadata.uid === deleted.metadata.uid ? live : undefined;
  };
  // Most kinds go at once, and those need no watch.
  if (!(await remains())) return DONE;
  client.wakeOn(ref, (change) => change.deleted);
  const live = await remains();
  return live ? waitFor(describeDeletion(ref, live)) : DONE;
}

export function describeDeletion(ref: ObjectRef, { metadata }: KubeObject): string {
  const held = metadata.finalizers?.length ? `: held by ${metadata.finalizers.join(', ')}` : '';
  return `${describe(ref)} to be deleted${held}`;
}

/** This is done when all the parts are. Otherwise it waits for the first that is not. */
export async function allOf(parts: Promise<StepOutcome>[]): Promise<StepOutcome> {
  // No part may still be running, and about to open a watch, when the step has ended.
  await Promise.allSettled(parts);
  const outcomes = await Promise.all(parts);
  const notes = outcomes.flatMap((outcome) => (outcome.done && outcome.notes) || []);
  return outcomes.find(({ done }) => !done) ?? { done: true, notes };
}

function wakeOnOutcome(client: StepClient, ref: ObjectRef, readiness: Readiness) {
  return client.wakeOn(
    ref,
    ({ object, deleted }) => deleted || readiness.isMet(object) || !!readiness.failure?.(object),
  );
}

function isMet(readiness: Readiness, ref: ObjectRef, object: KubeObject): boolean {
  const failure = readiness.failure?.(object);
  if (failure) throw new VimFailure('permanent', `${describe(ref)} failed: ${failure}`);
  return readiness.isMet(object);
}

async function explain(
  client: StepClient,
  ref: ObjectRef,
  object: KubeObject,
  readiness: Readiness,
): Promise<string | undefined> {
  if (isWorkload(ref)) {
    const watched = await watchController(client, workloadOf(ref, object));
    watched?.wakeWhen(() => false);
    return watched && explainUnready(client, ref, watched);
  }
  const stated = readiness.explain?.(object);
  if (stated) return stated;
  if (!is(ref, CLAIMS)) return latestWarning(client, object);
  // That no volume fits a claim is reported as a Normal event.
  const event = await latestEvent(client, object, () => true);
  return event && quoteReason(event);
}

/** No Pod is admitted to a new namespace before a controller has made this account. */
async function awaitDefaultAccount(client: StepClient, namespace: string): Promise<StepOutcome> {
  const ref = { ...SERVICE_ACCOUNTS, namespace, name: 'default' };
  client.wakeOn(ref, () => true);
  const isMissing = await unless(
    [403],
    client.get(ref).then((account) => !account),
  );
  return isMissing ? waitFor(`${describe(ref)} to be created`) : DONE;
}

/** Such a claim stays Pending until a Pod uses it, and then that Pod's readiness covers it. */
export async function bindsOnFirstUse(client: StepClient, claim: Claim): Promise<boolean> {
  const mode = 'WaitForFirstConsumer';
  const name = claim.spec?.storageClassName;
  if (!name) return false;
  const storageClass = await unless([403], client.get<StorageClass>({ ...STORAGE_CLASSES, name }));
  if (storageClass) return storageClass.volumeBindingMode === mode;
  return (await latestEvent(client, claim, ({ reason }) => reason === mode)) !== undefined;
}
