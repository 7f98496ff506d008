import type { Finding, FoundObject, FoundTree, ObjectEvent } from '@gybe/sol-models';
import { lookUp, type InstanceReader } from './api/client.js';
import { unless, withoutPodValues } from './api/failures.js';
import {
  byKey,
  controllerOf,
  describe,
  hasCondition,
  isTerminating,
  keyOf,
  type Controller,
  type KubeObject,
  type Node,
  type ObjectRef,
  type Pod,
} from './api/resources.js';
import { healthOfWorkload, imagesOf } from './collector/cluster-entries.js';
import {
  EVENTS,
  is,
  isReconciled,
  isVduKind,
  isWorkload,
  NODES,
  PODS,
  readinessOf,
} from './kinds.js';
import { healthOfCustomResource } from './kstatus.js';
import { belongsTo } from './ownership.js';
import type { KubernetesDeployment } from './plan-data.js';
import { healthOfPod } from './pod-health.js';
import { desiredPods, isLive, isReady, restartsOf } from './pods.js';
import { readWorkload, workloadOf, type KubeEvent } from './workloads.js';

/** Each costs a call, and a console asks again every few seconds. Workloads come first. */
const MAX_OBJECTS = 200;
/** The workloads share these equally, which keeps the answer well inside the bus's limit. */
const MAX_PODS = 2000;
const MAX_EVENTS = 50;
const MAX_SCANNED_EVENTS = 5000;
const MAX_MESSAGE_LENGTH = 500;

const byName = new Intl.Collator('en', { numeric: true });

/** Reads an instance's objects, down to their Pods, from the cluster itself. */
export function readObjectTree(reader: InstanceReader, deployment: KubernetesDeployment) {
  return new TreeReader(reader).read(deployment);
}

class TreeReader {
  /** By UID, all that has been read, since an event names its object by that. */
  readonly #seen = new Map<string, { id: string; object?: KubeObject & { spec?: object } }>();
  readonly #nodes = new Map<string, Promise<FoundObject['host']>>();
  readonly #notes = new Set<string>();

  constructor(private readonly reader: InstanceReader) {}

  async read({ layers, workloads, leftovers = [] }: KubernetesDeployment): Promise<FoundTree> {
    const vduIds = new Map(workloads.map(({ ref, vduId }) => [keyOf(ref), vduId]));
    const asked = byKey([...workloads, ...layers.flat()]);
    const refs = [...byKey([...asked.values(), ...leftovers]).values()]
      .map(({ ref }) => ref)
      .sort((a, b) => Number(isWorkload(b)) - Number(isWorkload(a)));
    const chosen = refs.slice(0, MAX_OBJECTS);
    if (refs.length > chosen.length) {
      this.#notes.add(`${refs.length - chosen.length} more objects are left out.`);
    }
    const maxPods = Math.floor(MAX_PODS / chosen.filter(isWorkload).length);
    const found = await Promise.all(chosen.map((ref) => this.#readObject(ref, maxPods)));
    const objects = found
      .filter(({ id, presence }) => presence !== 'Missing' || asked.has(id))
      .map((object) => ({ ...object, vduId: vduIds.get(object.id) }));
    const namespaces = new Set(chosen.flatMap(({ namespace }) => namespace ?? []));
    const events = await Promise.all([...namespaces].map((each) => this.#readEvents(each)));
    const latest = events.flat().sort((a, b) => b.lastSeenAt.localeCompare(a.lastSeenAt));
    return { objects, events: latest.slice(0, MAX_EVENTS), notes: [...this.#notes] };
  }

  async #readObject(ref: ObjectRef, maxPods: number): Promise<FoundObject> {
    const named = { id: keyOf(ref), kind: ref.kind, name: ref.name, namespace: ref.namespace };
    const read = await lookUp(this.reader, ref);
    if (!read) return { ...named, finding: { state: 'Unknown', reason: 'Refused' } };
    const { live } = read;
    if (!live) {
      // A Job may be deleted once it has ended, and the server keeps no review.
      const isNeeded = isVduKind(ref) || isReconciled(ref);
      const finding: Finding = { state: 'Degraded', reason: 'Deleted', isAbsent: true };
      return { ...named, presence: 'Missing', finding: isNeeded ? finding : undefined };
    }
    if (isWorkload(ref) && !belongsTo(live, this.reader)) {
      return { ...named, finding: { state: 'Degraded', reason: 'TakenOver' } };
    }
    if (is(ref, PODS)) return this.#ofPod(live);
    const object = { ...named, ...this.#factsOf(named.id, live), finding: findingOf(ref, live) };
    return isWorkload(ref) ? { ...object, ...(await this.#readPods(ref, live, maxPods)) } : object;
  }

  /** The selector is the live one, which a change that stopped halfway may have replaced. */
  async #readPods(
    ref: ObjectRef,
    workload: Controller,
    max: number,
  ): Promise<Partial<FoundObject>> {
    const { pods } = await readWorkload(this.reader, workloadOf(ref, workload));
    const rank = (pod: Pod) => (isLive(pod) ? Number(isReady(pod)) : 2);
    pods.sort((a, b) => rank(a) - rank(b) || byName.compare(a.metadata.name, b.metadata.name));
    if (pods.length > max) {
      this.#notes.add(`${pods.length - max} more Pods of ${describe(ref)} are left out.`);
    }
    const children: FoundObject[] = [];
    const between = new Map<string, FoundObject[]>();
    const childrenOf = (pod: Pod) => {
      const { kind = '', name = '', uid = '' } = controllerOf(pod) ?? {};
      if (uid === workload.metadata.uid) return children;
      const siblings = between.get(uid) ?? [];
      if (!between.has(uid)) {
        const id = keyOf({ ...ref, kind, name });
        this.#seen.set(uid, { id, object: pod });
        between.set(uid, siblings);
        const { namespace } = ref;
        children.push({ id, kind, name, namespace, children: siblings });
      }
      return siblings;
    };
    const described = pods.slice(0, max).map(async (pod) => [pod, await this.#ofPod(pod)] as const);
    for (const [pod, object] of await Promise.all(described)) childrenOf(pod).push(object);
    if (!isVduKind(ref)) return { children };
    return { children, ready: pods.filter(isReady).length, desired: desiredPods(workload) };
  }

  async #ofPod(pod: Pod): Promise<FoundObject> {
    const { name, namespace } = pod.metadata;
    const id = keyOf({ ...PODS, namespace, name });
    const node = pod.spec?.nodeName;
    if (node && !this.#nodes.has(node)) this.#nodes.set(node, this.#readNode(node));
    return {
      ...{ id, kind: PODS.kind, name, namespace, ...this.#factsOf(id, pod) },
      finding: isTerminating(pod) ? undefined : healthOfPod(pod),
      hasEnded: !isLive(pod),
      restarts: restartsOf(pod),
      images: imagesOf(pod.spec),
      host: await this.#nodes.get(node ?? ''),
    };
  }

  #factsOf(id: string, object: KubeObject): Pick<FoundObject, 'createdAt' | 'presence'> {
    this.#seen.set(object.metadata.uid, { id, object });
    const presence = isTerminating(object) ? 'Terminating' : undefined;
    return { createdAt: object.metadata.creationTimestamp, presence };
  }

  async #readNode(name: string): Promise<FoundObject['host']> {
    const node = await unless([403], this.reader.get<Node>({ ...NODES, name }));
    if (!node) return { name };
    const isCordoned = node.spec?.unschedulable === true;
    return { name, isReady: hasCondition(node, 'Ready'), isCordoned };
  }

  async #readEvents(namespace: string): Promise<ObjectEvent[]> {
    const scan = async () => {
      const events: ObjectEvent[] = [];
      let scanned = 0;
      for await (const event of this.reader.each<KubeEvent>({ ...EVENTS, namespace }, {})) {
        const about = this.#seen.get(event.involvedObject?.uid ?? '');
        if (about) events.push(eventOf(event, about.id, about.object?.spec));
        if (++scanned < MAX_SCANNED_EVENTS) continue;
        this.#notes.add(`Namespace ${namespace} has too many events to read them all.`);
        break;
      }
      return events;
    };
    const events = await unless([403], scan());
    if (!events) this.#notes.add(`The credentials may not list events in namespace ${namespace}.`);
    return events ?? [];
  }
}

/** An object that is ready as soon as it is stored has no health. */
function findingOf(ref: ObjectRef, object: KubeObject): Finding | undefined {
  if (isReconciled(ref)) return healthOfCustomResource(object);
  if (isTerminating(object)) {
    return isVduKind(ref)
      ? { state: 'Degraded', reason: 'Terminating', isAbsent: true }
      : undefined;
  }
  if (isVduKind(ref)) return healthOfWorkload(ref, object) ?? { state: 'Healthy' };
  const readiness = readinessOf(ref);
  if (!readiness) return undefined;
  if (readiness.isMet(object)) return { state: 'Healthy' };
  const failure = readiness.failure?.(object);
  if (failure) return { state: 'Degraded', reason: 'Failed', message: failure };
  return { state: 'Progressing', message: `It has yet ${readiness.goal}` };
}

/** An event may quote a command or a variable of its object, which a reader must not see. */
function eventOf(event: KubeEvent, objectId: string, spec: object | undefined): ObjectEvent {
  const { type, reason = '', message = '', count, series, lastTimestamp, metadata } = event;
  const lastSeenAt = series?.lastObservedTime ?? lastTimestamp ?? metadata.creationTimestamp;
  return {
    objectId,
    isWarning: type === 'Warning',
    reason,
    message: withoutPodValues(message, spec).slice(0, MAX_MESSAGE_LENGTH),
    count: series?.count ?? count ?? 1,
    lastSeenAt: new Date(lastSeenAt).toISOString(),
  };
}
