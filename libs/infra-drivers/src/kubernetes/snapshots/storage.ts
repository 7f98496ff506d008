import type { V1Container, V1PodSpec, V1Volume } from '@kubernetes/client-node';
import type { InstanceReader, Reader } from '../api/client.js';
import {
  byKey,
  describe,
  keyOf,
  refOf,
  type Claim,
  type LiveObject,
  type ObjectRef,
  type Pod,
} from '../api/resources.js';
import { asManifest } from '../diff.js';
import { objectsOnRecord } from '../inventory.js';
import { CLAIMS, is, isWorkload, PODS } from '../kinds.js';
import { belongsTo, claimBelongsTo, hasInstanceLabel } from '../ownership.js';
import type { KubernetesDeployment } from '../plan-data.js';
import { isTemplateClaim } from '../pods.js';
import { itemsOf, podTemplateOf } from '../references.js';

// This file finds where an instance keeps data.

/** What these kinds of volume hold ends with the Pod, or comes from elsewhere. */
const PASSING = [
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'projected',
  'secret',
];
/** These parts of a node hold devices, sockets and logs, and no function's data. */
const NODE_PLUMBING = /^\/(dev|sys|proc|run|var\/(run|log)|lib\/modules)(\/|$)/;

/** A Helm release's record also has the objects that outlast it. */
export type Holder = KubernetesDeployment & { kept?: ObjectRef[] };

export interface LiveWorkload {
  ref: ObjectRef;
  live: LiveObject;
}

export interface FoundClaim {
  ref: ObjectRef;
  live: Claim;
  isOwn: boolean;
  /** This StatefulSet has made it from a template. */
  set?: LiveWorkload;
  /** These Pods, of any owner and in any phase, name it. */
  pods: Pod[];
}

export interface Storage {
  workloads: LiveWorkload[];
  claims: FoundClaim[];
  /** These are the volumes that Pods write to without a claim, each named `workload/volume`. */
  unclaimed: { name: string; source: string }[];
}

/** The claims are those that the instance declares, has made from templates, or mounts. */
export async function readStorage(reader: InstanceReader, deployment: Holder): Promise<Storage> {
  const refs = [...objectsOnRecord(deployment).map(({ ref }) => ref), ...(deployment.kept ?? [])];
  const reads = refs.filter(isWorkload).map(async (ref) => {
    const live = await reader.get<LiveObject>(ref);
    return live && belongsTo(live, reader) ? [{ ref, live }] : [];
  });
  const workloads = (await Promise.all(reads)).flat();
  const declared = refs.filter((ref) => is(ref, CLAIMS));
  const mounted = workloads.flatMap((workload) =>
    writtenVolumesOf(workload).flatMap(({ persistentVolumeClaim: claim }) =>
      claim ? refOf(CLAIMS, { namespace: workload.ref.namespace, name: claim.claimName }) : [],
    ),
  );
  const named = byKey([...declared, ...mounted].map((ref) => ({ ref })));
  const sets = workloads.filter(({ live }) => live.spec?.volumeClaimTemplates?.length);
  const namespaces = new Set([...named.values(), ...sets].map(({ ref }) => ref.namespace));

  const found = [...namespaces].map(async (namespace) => {
    const [claims, pods] = await Promise.all([
      reader.list<Claim>({ ...CLAIMS, namespace }),
      reader.list<Pod>({ ...PODS, namespace }),
    ]);
    return claims.flatMap((live): FoundClaim[] => {
      const ref = refOf(CLAIMS, live.metadata);
      const set = sets.find((each) => isMadeBy(each, ref));
      if (!set && !named.has(keyOf(ref))) return [];
      const isOwn = claimBelongsTo(live, reader) || (!!set && !hasInstanceLabel(live.metadata));
      return [{ ref, live, isOwn, set, pods: pods.filter((pod) => mounts(pod, ref)) }];
    });
  });
  const claims = (await Promise.all(found)).flat();
  return { workloads, claims, unclaimed: workloads.flatMap(unclaimedVolumesOf) };
}

export async function podsMounting(reader: Reader, claim: ObjectRef): Promise<Pod[]> {
  const pods = await reader.list<Pod>({ ...PODS, namespace: claim.namespace });
  return pods.filter((pod) => mounts(pod, claim));
}

/** A revert stops every workload, and the controller would then delete this one's claims. */
export function lossOnStop({ ref, live }: LiveWorkload): string | undefined {
  const { persistentVolumeClaimRetentionPolicy: policy, volumeClaimTemplates } = live.spec ?? {};
  return policy?.whenScaled === 'Delete' && volumeClaimTemplates?.length
    ? `${describe(ref)} has persistentVolumeClaimRetentionPolicy.whenScaled set to Delete`
    : undefined;
}

function mounts({ spec }: Pod, claim: ObjectRef): boolean {
  return !!spec?.volumes?.some((each) => each.persistentVolumeClaim?.claimName === claim.name);
}

function isMadeBy({ ref, live }: LiveWorkload, claim: ObjectRef): boolean {
  const templates = (live.spec?.volumeClaimTemplates ?? []).map(
    (each) => each.metadata?.name ?? '',
  );
  return ref.namespace === claim.namespace && isTemplateClaim(claim.name, templates, ref.name);
}

function writtenVolumesOf({ ref, live }: LiveWorkload): V1Volume[] {
  const template = podTemplateOf(asManifest(ref, live));
  const { volumes, initContainers, containers } = (template?.spec ?? {}) as Partial<V1PodSpec>;
  const written = [initContainers, containers]
    .flatMap(itemsOf<V1Container>)
    .flatMap(({ volumeMounts = [], volumeDevices = [] }) => [
      ...volumeMounts.filter(({ readOnly }) => !readOnly),
      ...volumeDevices,
    ]);
  return itemsOf<V1Volume>(volumes).filter(
    ({ name, persistentVolumeClaim }) =>
      !persistentVolumeClaim?.readOnly && written.some((mount) => mount.name === name),
  );
}

function unclaimedVolumesOf(workload: LiveWorkload): Storage['unclaimed'] {
  return writtenVolumesOf(workload).flatMap(({ name, persistentVolumeClaim, ...sources }) => {
    const [source] = Object.keys(sources);
    const isPlumbing = NODE_PLUMBING.test(sources.hostPath?.path ?? '');
    if (source === undefined || PASSING.includes(source) || isPlumbing) return [];
    return { name: `${workload.ref.name}/${name}`, source };
  });
}
