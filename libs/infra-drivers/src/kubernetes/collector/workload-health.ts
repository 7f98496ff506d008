import {
  unseen,
  type Assessment,
  type Finding,
  type VduFinding,
  type VnfcFinding,
} from '@gybe/sol-models';
import type { AssessedInstance, HealthView } from '../../model/collector.js';
import {
  describe,
  describeAll,
  type Collection,
  type ObjectRef,
  type ResourceType,
} from '../api/resources.js';
import { is, isVduKind, PODS, traitsOf, VDU_TYPES } from '../kinds.js';
import { PROGRESS_TIMEOUT_MS } from '../pod-health.js';
import { idOf, isLabelledFor, type ClusterEntry } from './cluster-entries.js';

type View = HealthView<ClusterEntry>;

/** Tells whether the model holds the objects of a type in a namespace. */
export type CanSee = (type: ResourceType, namespace: string | undefined) => boolean;

/** Reads from the model how an instance's workloads and their Pods are. */
export function assessWorkloads(
  instance: AssessedInstance,
  model: View,
  canSee: CanSee,
): Assessment {
  const { namespace, workloads, objects = [] } = instance.footprint;
  const ofVdus = workloads.flatMap(({ vduId, kind, name, namespace: own = namespace }) =>
    VDU_TYPES.filter((type) => type.kind === kind).map((type) => ({
      id: vduId,
      ref: { ...type, namespace: own, name },
    })),
  );
  const others = objects.filter(isVduKind);
  const hidden = [...ofVdus.map(({ ref }) => ref), ...others]
    .flatMap(collectionsBehind)
    .find((collection) => !canSee(collection, collection.namespace));
  if (hidden) return mayNotWatch(hidden);

  const assess = (id: string, ref: ObjectRef) => ({ id, ...assessWorkload(ref, instance, model) });
  return {
    vdus: ofVdus.map(({ id, ref }) => assess(id, ref)),
    objects: others.map((ref) => assess(describe(ref), ref)),
  };
}

export function mayNotWatch(collection: Collection): Assessment {
  return unseen('Refused', `The credentials may not watch ${describeAll(collection)}.`);
}

function collectionsBehind(ref: ObjectRef): Collection[] {
  const types = [ref, traitsOf(ref).pods?.via ?? ref, PODS];
  return types.map((type) => ({ ...type, namespace: ref.namespace }));
}

function assessWorkload(
  ref: ObjectRef,
  { instanceId, footprint: { releaseNames } }: AssessedInstance,
  model: View,
): Omit<VduFinding, 'id'> {
  const entry = model.get(ref.kind, idOf(ref));
  const gone = (reason: string, what: string, fault?: Finding['fault']) => ({
    state: 'Degraded' as const,
    reason,
    message: `${describe(ref)} ${what}`,
    isAbsent: true,
    fault,
    desired: 0,
    vnfcs: [],
  });
  if (!entry) return gone('Deleted', 'has been deleted', 'deleted');
  if (!isLabelledFor(entry, { instanceId, releaseNames })) {
    return gone('TakenOver', 'now belongs to someone else');
  }
  if (entry.terminating) return gone('Terminating', 'is being deleted');
  if (is(ref, PODS)) {
    const desired = entry.phase === 'Succeeded' ? 0 : 1;
    return { state: 'Healthy', desired, vnfcs: [vnfcOf(entry)] };
  }

  const vnfcs = podsOf(entry, model).map(vnfcOf);
  const desired = entry.replicas ?? 0;
  return { ...healthOfController(entry, vnfcs, desired), desired, vnfcs };
}

/** While any Pod is not Ready, that Pod has the better reason. */
function healthOfController(entry: ClusterEntry, vnfcs: VnfcFinding[], desired: number): Finding {
  const own = entry.health ?? { state: 'Healthy' };
  if (own.state === 'Degraded') return own;
  if (vnfcs.some(({ isReady }) => !isReady)) return { state: 'Healthy' };
  if (vnfcs.length >= desired) return own;
  // Only a Deployment and a ReplicaSet say in their status that they cannot create a Pod.
  const message = `${entry.kind} ${entry.id} has ${vnfcs.length} of its ${desired} Pods`;
  return { state: 'Progressing', reason: 'PodsMissing', message, timeoutMs: PROGRESS_TIMEOUT_MS };
}

/** Returns the live Pods of a controller, including those that it owns through ReplicaSets. */
function podsOf({ uid }: ClusterEntry, model: View): ClusterEntry[] {
  return model
    .childrenOf(uid)
    .flatMap((child) => (child.kind === PODS.kind ? child : model.childrenOf(child.uid)))
    .filter(({ live }) => live)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function vnfcOf({ name, uid, ready = false, restarts, health }: ClusterEntry): VnfcFinding {
  return { state: 'Unknown', ...health, id: name, uid, isReady: ready, restarts };
}
