import { isJsonObject, maskManifest, type VnfcResourceInfo } from '@gybe/sol-models';
import type { Footprint, Observation } from '../driver.js';
import type { InstanceReader } from './api/client.js';
import {
  byKey,
  keyOf,
  type Autoscaler,
  type Controller,
  type ObjectRef,
  type Pod,
} from './api/resources.js';
import { isDriven, lacksAutoscaler, listAutoscalers, sizeOf } from './autoscalers.js';
import { is, isReconciled, isScalable, isVduKind, PODS } from './kinds.js';
import type { KubernetesDeployment, VduWorkload } from './plan-data.js';
import { desiredPods, isLive, isReady } from './pods.js';
import { podTemplateOf } from './references.js';
import { readServices, virtualCpsOf, type Backend } from './services.js';
import { driftOf, readWorkload } from './workloads.js';

const byName = new Intl.Collator('en', { numeric: true });

/**
 * This runs after every operation and every change in the cluster, so it reads only workloads, Pods,
 * autoscalers and Services.
 */
export async function observe(
  reader: InstanceReader,
  deployment: KubernetesDeployment,
): Promise<Observation> {
  const { namespace, files, workloads } = deployment;
  const autoscalers = listAutoscalers(reader, deployment);
  const [vdus, services] = await Promise.all([
    Promise.all(workloads.map((workload) => observeVdu(reader, workload, autoscalers))),
    readServices(reader, deployment),
    autoscalers,
  ]);
  // A workload has the size that its lost autoscaler gave it, and must keep that until it is back.
  const isAnyLost = lacksAutoscaler(deployment, await autoscalers);
  return {
    vnfcs: vdus.flatMap(({ vnfcs }) => vnfcs),
    containers: {
      workloads: vdus.flatMap(({ mcio }) => mcio ?? []),
      services: virtualCpsOf(services, vdus),
    },
    replicas: Object.fromEntries(
      vdus.flatMap(({ vduId, replicas }) => (replicas === undefined ? [] : [[vduId, replicas]])),
    ),
    autoscaled: vdus.flatMap(({ vduId, isAutoscaled }) =>
      isAutoscaled || isAnyLost ? [vduId] : [],
    ),
    drift: vdus.flatMap(({ vduId, drift }) => (drift ? [`${vduId}: ${drift}.`] : [])),
    missingVdus: vdus.flatMap(({ vduId, drift }) => (drift ? [vduId] : [])),
    metadata: {
      namespace,
      tenant: namespace,
      vdu_reses: Object.fromEntries(
        workloads.map(({ vduId, manifest }) => [vduId, maskManifest(manifest)]),
      ),
      'lcm-kubernetes-def-files': files,
    },
  };
}

export function footprintOf({ namespace, layers, workloads }: KubernetesDeployment): Footprint {
  const ofVdus = byKey(workloads);
  // A Pod that is no VDU may be meant to end, as a Job is.
  const hasHealth = (ref: ObjectRef) => isReconciled(ref) || (isVduKind(ref) && !is(ref, PODS));
  return {
    namespace,
    workloads: workloads.map(({ vduId, ref, manifest }) => ({
      vduId,
      kind: ref.kind,
      name: ref.name,
      ...(ref.namespace !== namespace && { namespace: ref.namespace }),
      ...(stopsAtOnce(ref, manifest) && { stopsAtOnce: true as const }),
    })),
    compared: [...byKey([...layers.flat(), ...workloads]).values()].map(({ ref }) => ref),
    objects: layers
      .flat()
      .flatMap(({ ref }) => (hasHealth(ref) && !ofVdus.has(keyOf(ref)) ? ref : [])),
  };
}

function stopsAtOnce(ref: ObjectRef, { spec }: VduWorkload['manifest']): boolean {
  const strategy = isJsonObject(spec) && spec.strategy;
  return is(ref, PODS) || (isJsonObject(strategy) && strategy.type === 'Recreate');
}

/** A workload that has drifted has no count, so its loss is never taken for a scale-in. */
async function observeVdu(
  reader: InstanceReader,
  workload: VduWorkload,
  autoscalers: Promise<Autoscaler[]>,
) {
  const { vduId, ref } = workload;
  const state = await readWorkload(reader, workload);
  const { object, pods } = state;
  const drift = driftOf(ref, state);
  const hasCount = object && !drift && isScalable(ref);
  const replicas = hasCount ? sizeOf(ref, object, await autoscalers) : undefined;
  const isAutoscaled = hasCount && isDriven(ref, object, await autoscalers);
  const labels = [podTemplateOf(workload.manifest), ...pods].map(
    (pod) => pod?.metadata?.labels ?? {},
  );
  const backend: Backend = { vduId, namespace: ref.namespace, labels };
  const mcio = object && mcioOf(workload, object, pods);
  return { ...backend, vnfcs: vnfcsOf(workload, pods), mcio, replicas, isAutoscaled, drift };
}

function mcioOf({ vduId, ref }: VduWorkload, object: Controller, pods: Pod[]) {
  return {
    mcioId: `${ref.kind}/${ref.name}`,
    mcioName: ref.name,
    mcioNamespace: ref.namespace ?? '',
    mcioType: ref.kind,
    vduId,
    desiredInstances: desiredPods(object),
    availableInstances: pods.filter((pod) => isLive(pod) && isReady(pod)).length,
  };
}

function vnfcsOf({ vduId, ref }: VduWorkload, pods: Pod[]): VnfcResourceInfo[] {
  return pods
    .filter(isLive)
    .map(({ metadata: { name, uid, namespace } }) => ({
      id: name,
      vduId,
      computeResource: { resourceId: name, vimLevelResourceType: ref.kind },
      metadata: { uid, namespace },
    }))
    .sort((a, b) => byName.compare(a.id, b.id));
}
