import { applyMergePatch, Problem, type ScaleChange, type Vdu } from '@gybe/sol-models';
import type { Plan } from '../../driver.js';
import type { ChangeFlavourRequest, ChangePackageRequest } from '../../plan-request.js';
import { InstanceReader } from '../api/client.js';
import { byKey, isTerminating, keyOf, type Controller, type ObjectRef } from '../api/resources.js';
import {
  addedAutoscalers,
  listAutoscalers,
  sizeOf,
  targets,
  withScaledMinimum,
} from '../autoscalers.js';
import {
  currentVduMapping,
  layersOf,
  objectsOnRecord,
  readInventory,
  readObjects,
  withLeftovers,
  type AppliedObject,
} from '../inventory.js';
import { AUTOSCALERS, is, isScalable, layerOf, LAYERS, traitsOf, type Layer } from '../kinds.js';
import { resolveTypes, type PlacedObject } from '../manifests.js';
import { changeOfScale, changesOfComparisons, desiredStateOf } from '../object-changes.js';
import { planScale } from '../operations/scale.js';
import { readParameters, type Parameters } from '../parameters.js';
import type { KubernetesDeployment, Manifest, StepData, VduWorkload } from '../plan-data.js';
import { inLayers, lastOf, type UnorderedStep } from '../steps.js';
import {
  bindVdus,
  mapVdus,
  matchingOf,
  needingPods,
  notesOnMatching,
  replicasIn,
} from '../vdus.js';
import { withAbandoned } from './abandoned.js';
import { changedConfigOf, compareAll, type Candidate, type Comparison } from './compare.js';
import { planObjectChange, type ObjectChange } from './plan-object-change.js';
import { planRemovals, refuseOverlap, type Removals } from './plan-removals.js';
import { restartLayers } from './plan-rolling-update.js';

type Request =
  ChangePackageRequest<KubernetesDeployment> | ChangeFlavourRequest<KubernetesDeployment>;
type Offered = AppliedObject & Pick<PlacedObject, 'file' | 'stored'>;
type PlannedChange = ObjectChange & { comparison: Comparison };

type ChangePlan = Plan<StepData, KubernetesDeployment>;

/**
 * The workloads that stay are resized last, when those that go have given their resources back. In a
 * change of flavour or a revert every VDU takes its count. Otherwise only one whose manifest asks for another does.
 */
export async function planPackageChange(
  reader: InstanceReader,
  request: Request,
): Promise<ChangePlan> {
  const { plan, resized } = await planObjects(reader, request);
  const { deployment } = plan;
  const changes = await resizesOf(reader, resized, deployment);
  if (changes.length === 0) return plan;

  const { steps: scales } = await planScale(reader, { operation: 'SCALE', deployment, changes });
  const after = lastOf(plan.steps);
  return {
    ...plan,
    steps: [...plan.steps, ...scales.map((step) => ({ ...step, after }))],
    changes: [...(plan.changes ?? []), ...scales.map(({ data }) => changeOfScale(data))],
  };
}

async function planObjects(reader: InstanceReader, request: Request) {
  const { deployment } = request;
  const [inventory, autoscalers, { offered, vduMapping, ...sources }] = await Promise.all([
    readInventory(reader, request),
    listAutoscalers(reader, deployment),
    readOffered(reader, request),
  ]);
  const packaged = offered.map((object: Offered) => ({
    ...object,
    manifest: withScaledMinimum(object.manifest, autoscalers),
  }));
  const { objects, workloads, resized } = await sizeVdus(reader, request, packaged, vduMapping);
  const vdus = request.vdus.map(({ vdu }) => vdu);
  const matching = matchingOf(
    [...objects, ...addedAutoscalers(autoscalers, reader)],
    workloads,
    vdus,
  );

  refuseOverlap(deployment.workloads, workloads);
  const [recorded, ofVdus] = [byKey(objectsOnRecord(deployment)), byKey(workloads)];
  const allAutoscalers = [
    ...autoscalers,
    ...objects.map(({ manifest }) => manifest).filter((each) => is(each, AUTOSCALERS)),
  ];
  const isSizedElsewhere = (ref: ObjectRef) =>
    ofVdus.has(keyOf(ref)) || allAutoscalers.some((each) => targets(each, ref));
  const candidates = objects.map((object) => ({
    ...candidateOf(object, inventory.get(keyOf(object.ref))?.manifest, isSizedElsewhere),
    // If a StatefulSet is added again and that is rolled back, the claims from its earlier life
    // must stay.
    ...(recorded.has(keyOf(object.ref)) && { claimTemplates: [] }),
  }));
  const defined = byKey(objects);
  const dropped = [...recorded].flatMap(([key, own]) =>
    defined.has(key) ? [] : [{ ...inventory.get(key), ...own }],
  );
  const deleteData = request.additionalParams.deleteData === true;
  const [comparisons, removals] = await Promise.all([
    withAbandoned(reader, candidates, request.abandoned).then((all) => compareAll(reader, all)),
    planRemovals(reader, dropped, { staying: objects, deleteData }),
  ]);
  const [config, withPods] = [changedConfigOf(comparisons), byKey(needingPods(workloads))];
  const changes = await Promise.all(
    comparisons.map(async (comparison) => ({
      comparison,
      ...(await planObjectChange(reader, comparison, config, withPods.has(keyOf(comparison.ref)))),
    })),
  );

  const [{ namespace }, { leftovers }] = [deployment, removals];
  const notes = comparisons.flatMap(({ note }) => note ?? []);
  const plan: ChangePlan = {
    steps: inLayers(orderSteps(changes, removals)),
    deployment: { namespace, ...sources, layers: layersOf(objects), workloads, leftovers },
    provisional: withLeftovers(deployment, objects),
    desired: desiredStateOf(objects),
    changes: [...changesOfComparisons(comparisons), ...removals.changes],
    notes: [...notesOnMatching(matching, vdus), ...notes, ...removals.notes],
    matching,
  };
  return { plan, resized };
}

function restoredBy(request: Request): KubernetesDeployment | undefined {
  return request.operation === 'CHANGE_VNFPKG' ? request.restores : undefined;
}

/** A rollback takes the objects as its revision had them, which a container update may have made. */
async function readOffered(reader: InstanceReader, request: Request) {
  const restored = restoredBy(request);
  if (!restored) {
    const { files, vduMapping } = parametersOf(request);
    return { files, vduMapping, offered: await readObjects(reader, request, files) };
  }
  const { files, departures, workloads } = restored;
  const source = { deployment: restored, readCurrentArtifact: request.readArtifact };
  const applied = [...(await readInventory(reader, source, resolveTypes)).values()];
  const ofVdus = byKey(workloads);
  return {
    files,
    ...(departures && { departures }),
    vduMapping: new Map(workloads.map(({ vduId, ref }) => [vduId, ref])),
    offered: applied.map((object) => {
      // The record has the size that the workload had then, and not the one that it was asked for.
      const replicas = ofVdus.get(keyOf(object.ref))?.askedReplicas;
      const patch = replicas === undefined ? {} : { spec: { replicas } };
      return {
        ...object,
        manifest: applyMergePatch(object.manifest, patch) as Manifest,
        file: object.file ?? 'an earlier package',
        stored: true,
      };
    }),
  };
}

/** A workload keeps its live size, unless the package alone decides that and has changed it. */
function candidateOf(
  object: Offered,
  previous: Manifest | undefined,
  isSizedElsewhere: (ref: ObjectRef) => boolean,
): Candidate {
  const { ref, manifest } = object;
  const { replicas = previous?.spec?.replicas } = manifest.spec ?? {};
  const isResized = previous !== undefined && previous.spec?.replicas !== replicas;
  const keepsSize = isScalable(ref) && (isSizedElsewhere(ref) || !isResized);
  return { ...object, previous, completed: previous, keepsSize };
}

/** Each parameter defaults to what the instance has. */
function parametersOf({ deployment, additionalParams, vdus }: Request) {
  const withDefaults = { 'lcm-kubernetes-def-files': deployment.files, ...additionalParams };
  const { namespace = deployment.namespace, ...rest } = readParameters({
    additionalParams: withDefaults,
    vdus,
  });
  if (namespace === deployment.namespace) return rest;
  throw new Problem(
    400,
    `additionalParams.namespace cannot be changed from ${deployment.namespace}.`,
  );
}

/** A VDU that is not `resized` keeps its size, even if its workload gets another name. */
async function sizeVdus(
  reader: InstanceReader,
  request: Request,
  objects: Offered[],
  stated: Parameters['vduMapping'],
) {
  const { deployment, vdus: requested } = request;
  const vdus = requested.map(({ vdu }) => vdu);
  const mapping = mapVdus(
    objects,
    vdus,
    new Map([...currentVduMapping(deployment, objects), ...stated]),
  );
  const asPackaged = bindVdus(objects, requested, mapping);
  if (request.operation === 'CHANGE_FLAVOUR' || request.sizes)
    return { ...asPackaged, resized: vdus };

  const before = new Map(deployment.workloads.map((workload) => [workload.vduId, workload]));
  const isAskedAnew = ({ vduId, ref, askedReplicas }: VduWorkload) =>
    !restoredBy(request) &&
    askedReplicas !== undefined &&
    before.get(vduId)?.isSelfSized &&
    askedReplicas !== before.get(vduId)?.askedReplicas &&
    !objects.some(({ manifest }) => targets(manifest, ref));
  const resized = new Set(asPackaged.workloads.filter(isAskedAnew).map(({ vduId }) => vduId));
  const sized = requested.map(async ({ vdu, count }) => {
    const ref = resized.has(vdu.id) ? undefined : before.get(vdu.id)?.ref;
    const live = ref && isScalable(ref) ? await reader.get<Controller>(ref) : undefined;
    return { vdu, count: live?.spec?.replicas ?? count };
  });
  const bound = bindVdus(objects, await Promise.all(sized), mapping);
  return { ...bound, resized: vdus.filter(({ id }) => resized.has(id)) };
}

/**
 * A rollback runs these layers from the bottom up. So what only the new Pods need stands above the
 * rollback steps and outlasts those Pods, while what the old Pods need is restored before they
 * return.
 */
function orderSteps(changes: PlannedChange[], removals: Removals): UnorderedStep[][] {
  const restarts = changes.flatMap(({ restart }) => restart ?? []);
  const read = new Set(restarts.flatMap(({ reads }) => reads.map(({ ref }) => keyOf(ref))));
  const isNeededByOldPods = ({ comparison: { ref, previous } }: PlannedChange) =>
    traitsOf(ref).isConfig && (previous !== undefined || read.has(keyOf(ref)));
  const stepsOf = (layer: Layer, part: Exclude<keyof ObjectChange, 'restart'>, among = changes) =>
    among.flatMap((change) => (layerOf(change.comparison) === layer && change[part]) || []);
  const written = (layer: Layer) =>
    changes.flatMap(
      (each) => (layerOf(each.comparison) === layer && (each.creation ?? each.modification)) || [],
    );
  return [
    stepsOf('definitions', 'creation'),
    stepsOf('policies', 'creation'),
    stepsOf(
      'configuration',
      'creation',
      changes.filter((each) => !isNeededByOldPods(each)),
    ),
    [...restarts.map(({ rollbackStep }) => rollbackStep), ...removals.rollbackSteps],
    stepsOf('definitions', 'modification'),
    stepsOf('policies', 'modification'),
    [
      ...stepsOf('configuration', 'creation', changes.filter(isNeededByOldPods)),
      ...stepsOf('configuration', 'modification'),
    ],
    written('workloads'),
    written('custom resources'),
    ...restartLayers(restarts),
    LAYERS.filter((layer) => layer !== 'hooks').flatMap((layer) => stepsOf(layer, 'readiness')),
    [...written('hooks'), ...stepsOf('workloads', 'expiry')],
    stepsOf('hooks', 'readiness'),
    ...removals.layers,
  ];
}

async function resizesOf(
  reader: InstanceReader,
  vdus: Vdu[],
  { namespace, workloads }: KubernetesDeployment,
): Promise<ScaleChange[]> {
  if (vdus.length === 0) return [];
  const autoscalers = await listAutoscalers(reader, { namespace, workloads });
  const resizes = vdus.map(async (vdu): Promise<ScaleChange[]> => {
    const workload = workloads.find(({ vduId }) => vduId === vdu.id);
    const count = workload && replicasIn(workload);
    if (count === undefined || !workload || !isScalable(workload.ref)) return [];
    const live = await reader.get<Controller>(workload.ref);
    const delta =
      live && !isTerminating(live) ? count - sizeOf(workload.ref, live, autoscalers) : 0;
    return delta === 0 ? [] : [{ vdu, delta }];
  });
  return (await Promise.all(resizes)).flat();
}
