import { randomUUID } from 'node:crypto';
import { applyMergePatch, type Vdu, type VduMatching } from '@gybe/sol-models';
import type { AbandonedChange } from '../../plan-request.js';
import { InstanceReader, lookUp } from '../../kubernetes/api/client.js';
import {
  byKey,
  keyOf,
  refOf,
  type LiveObject,
  type ObjectRef,
} from '../../kubernetes/api/resources.js';
import { digestOf } from '../../kubernetes/apply.js';
import type { ConfigChange } from '../../kubernetes/config.js';
import { isKept } from '../../kubernetes/delete.js';
import { asManifest } from '../../kubernetes/diff.js';
import { objectsOnRecord } from '../../kubernetes/inventory.js';
import { DEFINITIONS, is, PODS, traitsOf } from '../../kubernetes/kinds.js';
import type { PlacedObject } from '../../kubernetes/manifests.js';
import { belongsTo, describeTakenName } from '../../kubernetes/ownership.js';
import type { Manifest } from '../../kubernetes/plan-data.js';
import { isLive } from '../../kubernetes/pods.js';
import { refusal } from '../../kubernetes/steps.js';
import { withAbandoned } from '../../kubernetes/update/abandoned.js';
import { compareAll, type Candidate, type Comparison } from '../../kubernetes/update/compare.js';
import {
  planRemovals,
  refuseOverlap,
  type Dropped,
  type Removals,
} from '../../kubernetes/update/plan-removals.js';
import { replicasIn } from '../../kubernetes/vdus.js';
import { readWorkload, workloadOf } from '../../kubernetes/workloads.js';
import { withoutValues } from '../../vim-failure.js';
import type { GeneratedValue, HelmDeployment, PatchEdit, ReleaseSpec } from '../plan-data.js';
import type { HelmPlanContext } from '../program/helm.js';
import { findGenerated, keepingGenerated } from '../release/generated.js';
import { configChangesOf, dueHooks, refuseTakenHooks, type PlacedHook } from '../release/hooks.js';
import { distinct, namespaceObject, objectsOf, withHelmMetadata } from '../release/objects.js';
import { baseRevision, listRevisions, MAX_HISTORY, type Revision } from '../release/revisions.js';
import type { Configuration } from './parameters.js';
import { render, renderInstallTwice, renderUpgrade, type Rendering } from './render.js';
import { podsRolledBy } from './upgrade-object.js';
import {
  autoscalingEdits,
  matchingAtSize,
  matchVdus,
  sizeKeepingEdits,
  valuesWith,
  type Counts,
  type Sizes,
} from './vdus.js';

export const RELEASE_IS_GONE = 'The Helm release is gone. A heal restores it.';

/** A draft is the next revision of a release, as it would be if it were made now. */
export interface Draft {
  spec: ReleaseSpec;
  deployId: string;
  /** This is the instance's record once the revision is deployed. */
  deployment: HelmDeployment;
  /** These are the namespace and all of `crds/`, which are no part of the release. */
  prerequisites: Comparison[];
  /**
   * These compare the release's objects, with Helm's label and annotations, against the cluster.
   */
  comparisons: Comparison[];
  removals: Removals;
  /** These hooks run when the revision is deployed. */
  hooks: PlacedHook[];
  allHooks: PlacedHook[];
  /** These are the changes that hooks make to ConfigMaps and Secrets. */
  hookChanges: ConfigChange[];
  generated: GeneratedValue[];
  matching: VduMatching;
  /** These edits must be made to the rendering, whatever else the plan does. */
  overrides: PatchEdit[];
  /**
   * These are the objects of the last deployed revision, by `keyOf`, if there is such a revision.
   */
  before: Map<string, PlacedObject> | undefined;
}

interface DraftRequest {
  configuration: Configuration;
  vdus: Vdu[];
  sizes: Sizes;
  current?: HelmDeployment;
  abandoned?: AbandonedChange[];
  deleteData?: boolean;
  /** The request changes the release's values. */
  hasNewValues?: boolean;
  /** These are the counts that requests have last given to the VDUs' replica values. */
  givenCounts?: Counts;
  /** The chart is rendered as for an installation, even if its release is there. */
  rendersAsInstall?: boolean;
}

/**
 * Renders the chart. Refuses it if a dry run does, or if it would give a VDU another replica count.
 */
export async function draftRevision(
  context: HelmPlanContext,
  request: DraftRequest,
): Promise<Draft> {
  const { kube } = context;
  const { configuration, sizes, current, deleteData = false } = request;
  const { namespace, chart, valueNames, vduMapping, foundValues } = configuration;
  const spec = { namespace, chart, values: valuesWith(configuration, sizes.counts) };
  const { rendering, objects, workloads, before, ...edits } = await nextObjects(
    context,
    spec,
    request,
  );
  refuseOverlap(current?.workloads ?? [], workloads);

  const candidates = [
    ...(await outsideRelease(kube, rendering, namespace, current)),
    ...objects.values(),
  ];
  const { dropped, staying } = await findDropped(kube, { current, before, objects, candidates });
  const hooks = dueHooks(rendering.hooks, before ? 'upgrade' : 'install');
  const [compared, removals, hookChanges] = await withoutValues(
    [spec.values, current?.values],
    Promise.all([
      compareWithCluster(kube, candidates, request.abandoned),
      planRemovals(kube, dropped, { staying, deleteData }),
      configChangesOf(kube, hooks),
      refuseTakenHooks(kube, hooks, namespace),
    ]),
  );
  const comparisons = compared.filter(({ ref }) => objects.has(keyOf(ref)));
  // Helm shares no object of a release, not even a namespace.
  const taken = comparisons.find(({ live }) => live && !belongsTo(live, kube));
  if (taken?.live) throw refusal(describeTakenName(taken.ref, taken.live));

  const deployId = randomUUID();
  const deployment = {
    ...spec,
    releaseName: kube.release?.name,
    valueNames,
    vduMapping,
    foundValues,
    settings: configuration.settings,
    files: [],
    layers: [removable([...objects.values()]).map((ref) => ({ ref }))],
    kept: [...objects.values()].flatMap(({ ref, manifest }) => (isKept(manifest) ? ref : [])),
    workloads,
    leftovers: removals.leftovers,
    definitions: rendering.definitions.map((each) => ({
      ...each.ref,
      digest: digestOf(each.manifest),
    })),
    sources: [...(current?.sources ?? []), { mark: deployId, chart, valueNames }].slice(
      -MAX_HISTORY,
    ),
  };
  const prerequisites = compared.filter(({ ref }) => !objects.has(keyOf(ref)));
  const matching = matchingAtSize(kube, [...objects.values()], workloads, request);
  const found = {
    prerequisites,
    comparisons,
    removals,
    hooks,
    allHooks: rendering.hooks,
    hookChanges,
    matching,
  };
  return { spec, deployId, deployment, ...found, ...edits, before };
}

interface Contents extends Pick<DraftRequest, 'current'>, Pick<Draft, 'before'> {
  objects: Map<string, PlacedObject>;
  candidates: Candidate[];
}

/** Finds the objects that the next revision lacks, and those that stay and may still use them. */
async function findDropped(kube: InstanceReader, contents: Contents) {
  const { current, before, objects, candidates } = contents;
  const dropped = byKey<Dropped>([
    ...(current ? objectsOnRecord(current) : []),
    ...(before?.values() ?? []),
  ]);
  for (const key of objects.keys()) dropped.delete(key);
  const unrolled = dropped.size > 0 ? await unrolledPods(kube, candidates) : [];
  return { dropped: [...dropped.values()], staying: [...candidates, ...unrolled] };
}

/** The steps around Helm go by what the release's record has, so that stays each one's `previous`. */
async function compareWithCluster(
  kube: InstanceReader,
  candidates: Candidate[],
  abandoned: AbandonedChange[] | undefined,
): Promise<Comparison[]> {
  const released = byKey(candidates);
  const compared = await compareAll(kube, await withAbandoned(kube, candidates, abandoned));
  return compared.map((each) => ({ ...each, previous: released.get(keyOf(each.ref))?.previous }));
}

/** Returns the objects as Helm will be made to send them, each beside its earlier manifests. */
async function nextObjects(context: HelmPlanContext, spec: ReleaseSpec, request: DraftRequest) {
  const { kube } = context;
  const { current } = request;
  const withMetadata = (objects: PlacedObject[]) => withHelmMetadata(objects, kube, spec.namespace);
  const revisions = await listRevisions(kube, spec.namespace);
  const base = baseRevision(revisions);
  // Helm may have deployed a revision for an operation that was then given up.
  const isOnRecord = ({ deployId }: Revision) =>
    current?.sources?.some((each) => each.mark === deployId);
  const settled = baseRevision(revisions.filter(isOnRecord)) ?? base;
  const [released, earlier, rendering] = await Promise.all([
    objectsOf(kube, base),
    settled === base ? undefined : objectsOf(kube, settled),
    base
      ? (request.rendersAsInstall ? renderInstallTwice : renderUpgrade)(context, spec)
      : render(context, spec, false).then((each) => ({ ...each, again: [] })),
  ]);
  const [before, completed] = [
    byKey(withMetadata(released)),
    byKey(withMetadata(earlier ?? released)),
  ];
  const [{ overrides, workloads }, generated] = await Promise.all([
    sizeVdus(kube, rendering.objects, before, request),
    findGenerated(kube, rendering.objects, rendering.again),
  ]);
  const overridden = byKey(overrides);
  const keep = keepingGenerated(
    rendering.objects.map(({ manifest }) => manifest),
    generated,
  );
  const objects = withMetadata(rendering.objects).map((object): Candidate & PlacedObject => {
    const key = keyOf(object.ref);
    const manifest = applyMergePatch(
      keep(object.manifest),
      overridden.get(key)?.patch ?? {},
    ) as Manifest;
    return {
      ...object,
      manifest,
      previous: before.get(key)?.manifest,
      completed: completed.get(key)?.manifest,
    };
  });
  const edits = { overrides, generated };
  return { rendering, objects: byKey(objects), workloads, before: base && before, ...edits };
}

/** Returns the VDUs' workloads, and the edits without which Helm would resize some. */
async function sizeVdus(
  kube: InstanceReader,
  objects: PlacedObject[],
  before: Map<string, PlacedObject>,
  { configuration, vdus, sizes, current, hasNewValues = false, givenCounts }: DraftRequest,
) {
  const matched = matchVdus(objects, vdus, configuration, kube);
  const ofAutoscaling = await autoscalingEdits(kube, objects, sizes, before);
  const driven = byKey(ofAutoscaling);
  const recorded = current?.workloads ?? [];
  const kept = byKey(
    sizeKeepingEdits(
      matched.filter(({ ref }) => !driven.has(keyOf(ref))),
      { configuration, sizes, objects, before, recorded, hasNewValues },
    ),
  );
  const workloads = matched.map((workload) => {
    const { vduId, ref, manifest } = workload;
    const hasValue = Object.hasOwn(configuration.valueNames, vduId);
    return {
      ...workload,
      manifest: applyMergePatch(manifest, kept.get(keyOf(ref))?.patch ?? {}) as Manifest,
      askedReplicas: hasValue ? givenCounts?.get(vduId) : replicasIn(workload),
    };
  });
  return { workloads, overrides: [...ofAutoscaling, ...kept.values()] };
}

/**
 * Finds the Pods that an update strategy leaves on their old template. What they use must not be
 * deleted.
 */
async function unrolledPods(kube: InstanceReader, candidates: Candidate[]) {
  const found = candidates
    .filter(({ ref }) => traitsOf(ref).pods?.strategy === 'updateStrategy')
    .map(async ({ ref, manifest }) => {
      const { pods } = await readWorkload(kube, workloadOf(ref, manifest));
      const rolled = podsRolledBy(ref, manifest, pods);
      return pods.filter((pod) => isLive(pod) && !rolled.includes(pod));
    });
  return (await Promise.all(found)).flat().map((pod) => {
    const ref = refOf(PODS, pod.metadata);
    return { ref, manifest: asManifest(ref, pod as LiveObject) };
  });
}

/**
 * Returns the namespace and the objects of `crds/`. Helm would not create them on an upgrade, nor
 * with credentials that are confined to a namespace. As with Helm, an existing object of `crds/`
 * that is no CRD is left unchanged.
 */
async function outsideRelease(
  kube: InstanceReader,
  { definitions, objects }: Rendering,
  namespace: string,
  current: HelmDeployment | undefined,
): Promise<Candidate[]> {
  const digests = new Map(current?.definitions?.map((each) => [keyOf(each), each.digest]));
  const candidates = definitions.map(async (object): Promise<Candidate[]> => {
    const { ref, manifest } = object;
    if (!is(ref, DEFINITIONS)) {
      const isMissing = !(await lookUp(kube, ref))?.live;
      return isMissing ? withHelmMetadata([object], kube, namespace) : [];
    }
    const digest = digests.get(keyOf(ref));
    if (digest === digestOf(manifest)) return [{ ref, manifest, previous: manifest }];
    return [{ ref, manifest, isEdited: digest !== undefined }];
  });
  const all = byKey([namespaceObject(namespace), ...(await Promise.all(candidates)).flat()]);
  for (const { ref } of objects) all.delete(keyOf(ref));
  return [...all.values()];
}

export function removable(objects: { ref: ObjectRef; manifest: Manifest }[]): ObjectRef[] {
  return distinct(objects.filter(({ manifest }) => !isKept(manifest)).map(({ ref }) => ref));
}
