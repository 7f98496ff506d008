import { isDeepStrictEqual } from 'node:util';
import { messageOf, Problem } from '@gybe/sol-models';
import type { AdoptRequest } from '../../driver.js';
import type {
  AbandonedChange,
  InstantiateRequest,
  ModifyRequest,
  PlanRequest,
} from '../../plan-request.js';
import type { InstanceReader } from '../../kubernetes/api/client.js';
import { describe, keyOf, type ObjectRef } from '../../kubernetes/api/resources.js';
import { targets } from '../../kubernetes/autoscalers.js';
import { isKept } from '../../kubernetes/delete.js';
import { withEarlierAttempt, withLeftovers } from '../../kubernetes/inventory.js';
import { isScalable, isVduKind, traitsOf } from '../../kubernetes/kinds.js';
import type { PlacedObject } from '../../kubernetes/manifests.js';
import { releaseNameOf } from '../../kubernetes/ownership.js';
import { listed } from '../../kubernetes/steps.js';
import { notesOnMatching, replicasIn } from '../../kubernetes/vdus.js';
import { isPermanent } from '../../vim-failure.js';
import type { HelmDeployment, HelmPlan, VduLinks } from '../plan-data.js';
import type { HelmPlanContext } from '../program/helm.js';
import { releasesIn } from '../release-list/record.js';
import { objectsIn } from '../release/objects.js';
import { refuseSecondRelease } from '../release/ownership.js';
import {
  baseRevision,
  listRevisions,
  readRecord,
  type ReleaseRecord,
} from '../release/revisions.js';
import { withLargeIntegers } from '../values.js';
import { contentsOf } from './contents.js';
import { draftRevision, RELEASE_IS_GONE, type Draft } from './draft.js';
import {
  notesOnValues,
  readConfiguration,
  resolveConfiguration,
  withGivenValues,
} from './parameters.js';
import { chooseCounts, findReplicaValues, unlessRefused } from './replica-values.js';
import { notesOnSettings, refuseSettingOfSize, withoutSettings, withSettings } from './settings.js';
import { installSteps, upgradeSteps } from './steps.js';
import { notesOnUnreadValues } from './unread-values.js';
import { matchVdus, readSizes } from './vdus.js';

// This file plans the operations that bring a package's chart.

interface Request extends Pick<
  InstantiateRequest,
  'vnfdId' | 'vdus' | 'additionalParams' | 'chartChecksum' | 'chartSettings'
> {
  /** If set, every VDU takes the request's count, or else the chart's default, and not its live size. */
  resizes?: boolean;
  restores?: HelmDeployment;
  sizes?: Record<string, number>;
  abandoned?: AbandonedChange[];
  rendersAsInstall?: boolean;
}

/** A container update may change these paths, outside ConfigMaps and Secrets. */
const IMAGE_OR_METADATA = /(^|\.)metadata\.(labels|annotations)|\.(image|caBundle)$/;

export async function planInstantiate(
  context: HelmPlanContext,
  request: InstantiateRequest,
): Promise<HelmPlan> {
  const earlier = releasesIn(request.leftBehind);
  for (const release of earlier) await refuseSecondRelease(context.kube, release);
  const same = earlier.find(({ releaseName }) => releaseName === context.kube.release?.name);
  const { draft, notes } = await draftPackage(context, request);
  await refuseRunningWorkloads(context.kube, draft);
  const { deployment, matching } = draft;
  return {
    steps: installSteps(draft),
    notes,
    matching,
    ...contentsOf(draft),
    ...withEarlierAttempt(deployment, { leftBehind: same ?? request.leftBehind }),
  };
}

/**
 * Helm would take over the workloads of a release whose record is lost, and only that record could
 * have said whose they are.
 */
async function refuseRunningWorkloads(kube: InstanceReader, { comparisons, spec }: Draft) {
  const running = comparisons.find(({ ref, live }) => isVduKind(ref) && live && !isKept(live));
  if (!running || !kube.release || (await listRevisions(kube, spec.namespace)).length > 0) return;
  const owner = `an earlier Helm release called ${kube.release.name}, whose record is gone`;
  throw new Problem(409, `${describe(running.ref)} already exists, and belongs to ${owner}.`);
}

export async function planChange(
  context: HelmPlanContext,
  request: Request & Pick<PlanRequest, 'operation'> & { deployment: HelmDeployment },
  check?: (draft: Draft) => void,
): Promise<HelmPlan> {
  const { deployment: current } = request;
  const { draft, sizes, sizedVdus, notes } = await draftPackage(context, request, current);
  if (!draft.before) throw new Problem(422, RELEASE_IS_GONE);
  check?.(draft);
  const plan = await upgradeSteps(context.kube, draft, sizes);
  const { deployment } = draft;
  const provisional = withLeftovers(current, deployment.layers.flat());
  const isSettled = draft.comparisons.every((each) =>
    isDeepStrictEqual(each.completed, each.previous),
  );
  const isIdle = request.operation === 'MODIFY_INFO' && isSettled && changesOf(draft).length === 0;
  return {
    steps: isIdle ? [] : plan.steps,
    deployment,
    provisional,
    ...contentsOf(draft),
    notes: [...notes, ...plan.notes],
    matching: draft.matching,
    sizedVdus,
  };
}

/**
 * Helm cannot apply part of a chart, so a PATCH accepts only one that differs in configuration and
 * images.
 */
export function planModify(
  context: HelmPlanContext,
  request: ModifyRequest<HelmDeployment>,
): Promise<HelmPlan> {
  return planChange(context, { ...request, additionalParams: {} }, (draft) => {
    const excess = changesOf(draft).find(
      ({ ref, paths }) =>
        !traitsOf(ref).isConfig && !paths?.every((path) => IMAGE_OR_METADATA.test(path)),
    );
    if (!excess) return;
    const where = excess.paths?.filter((path) => !IMAGE_OR_METADATA.test(path)) ?? [];
    const change = `${excess.action} ${describe(excess.ref)}${where.length > 0 ? ` in ${listed(where)}` : ''}`;
    const rule = 'A PATCH changes only configuration and images: use change_vnfpkg.';
    throw new Problem(422, `The new package's chart would ${change}. ${rule}`);
  });
}

function changesOf({ prerequisites, comparisons, removals, hookChanges, before }: Draft) {
  const dropped = removals.found.filter(({ ref }) => before?.has(keyOf(ref)));
  const changes: { ref: ObjectRef; action: string; paths?: string[] }[] = [
    ...prerequisites,
    ...comparisons,
    ...hookChanges.map(({ ref }) => ({ ref, action: 'update' })),
    ...dropped.map(({ ref }) => ({ ref, action: 'drop' })),
  ];
  return changes.filter(({ action }) => action !== 'keep');
}

/**
 * A text of many digits may be a password, an IMSI or an image's tag, and prints the same as the
 * integer that `--set` would make of it. So it becomes that integer only if the text is refused.
 */
async function draftPackage(context: HelmPlanContext, request: Request, current?: HelmDeployment) {
  try {
    return await draftAsStated(context, request, current);
  } catch (refusal) {
    const { helm_parameters: given, helm_parameters_typed: isTyped } = request.additionalParams;
    const integers = !isTyped && withLargeIntegers(given);
    if (!integers || !isPermanent(refusal)) throw refusal;
    const additionalParams = { ...request.additionalParams, helm_parameters: integers };
    const retyped = { ...request, additionalParams };
    return draftAsStated(context, retyped, current).catch((error: unknown) => {
      throw isPermanent(error) ? refusal : error;
    });
  }
}

async function draftAsStated(context: HelmPlanContext, request: Request, current?: HelmDeployment) {
  const vdus = request.vdus.map(({ vdu }) => vdu);
  const { chartSettings, restores: base = current } = request;
  const carried = base && { ...base, values: withoutSettings(base) };
  const stated = withSettings(await resolveConfiguration(context, request, carried), chartSettings);
  const chart = await context.helm.inspect(context, stated.chart).catch(unlessRefused);
  const found = chart ? await findReplicaValues(context, stated, vdus, chart) : {};
  const valueNames = { ...found, ...stated.valueNames };
  const configuration = { ...stated, valueNames, foundValues: Object.keys(found) };
  refuseSettingOfSize(configuration, chartSettings);
  const given = withGivenValues({}, request.additionalParams);
  const isReset = request.additionalParams.helm_reset_values === true;
  const live = await readSizes(context.kube, stated.namespace, current?.workloads ?? []);
  const {
    counts,
    givenCounts,
    sizedVdus,
    notes: onCounts,
  } = chooseCounts(live.counts, { ...request, configuration, given, isReset, current });
  const sizes = { ...live, counts };
  const draft = await draftRevision(context, {
    configuration,
    vdus,
    sizes,
    current,
    abandoned: request.abandoned,
    rendersAsInstall: request.rendersAsInstall,
    givenCounts,
    // A rollback resizes nothing, whatever its values make the chart ask for.
    hasNewValues: !request.restores && !isDeepStrictEqual(stated.values, current?.values),
    deleteData: request.additionalParams.deleteData === true,
  });
  const rendered = [...draft.comparisons, ...draft.hooks].map(({ manifest }) => manifest);
  const notes = [
    ...notesOnMatching(draft.matching, vdus),
    ...notesOnValueNames(stated, draft),
    ...onCounts,
    ...notesOnValues(request.additionalParams),
    ...notesOnSettings(given, chartSettings),
    ...(chart ? notesOnUnreadValues(chart, given, JSON.stringify(rendered)) : []),
    ...[...draft.prerequisites, ...draft.comparisons].flatMap(({ note }) => note ?? []),
    ...draft.removals.notes,
  ];
  return { draft, sizes, sizedVdus, notes };
}

function notesOnValueNames({ valueNames }: VduLinks, { deployment, comparisons }: Draft): string[] {
  return deployment.workloads
    .filter(({ vduId, ref }) => Object.hasOwn(valueNames, vduId) && isScalable(ref))
    .filter(({ ref }) => !comparisons.some(({ manifest }) => targets(manifest, ref)))
    .filter((workload) => replicasIn(workload) === undefined)
    .map(({ vduId, ref }) => `${vduId}: the chart states no replicas for ${describe(ref)}.`);
}

/** Tacker does not keep a release's values, but Helm does. */
export async function adopt(context: HelmPlanContext, request: AdoptRequest) {
  const { kube } = context;
  const stated = { ...request, additionalParams: request.info.metadata ?? {} };
  const { namespace } = readConfiguration(stated);
  const base = baseRevision(await listRevisions(kube, namespace));
  if (!base) {
    throw new Problem(
      422,
      `Namespace ${namespace} has no deployed release ${releaseNameOf(kube)}.`,
    );
  }
  const record = await readRecord(kube, base);
  return draftInstalled(context, stated, {
    record,
    objects: await objectsIn(kube, record, namespace),
  });
}

/**
 * Returns the record of a release that is there already, with its values and at its present size.
 * It comes from the draft of an update that asks for nothing, and the notes say what that would change.
 */
export async function draftInstalled(
  context: HelmPlanContext,
  request: Request,
  { record, objects }: { record: ReleaseRecord; objects: PlacedObject[] },
): Promise<Pick<Draft, 'deployment' | 'matching'> & { notes: string[] }> {
  const configuration = { ...readConfiguration(request), values: record.config ?? {} };
  const vdus = request.vdus.map(({ vdu }) => vdu);
  const workloads = matchVdus(objects, vdus, configuration, context.kube);
  const current = { ...configuration, workloads, files: [], layers: [] };
  const { draft, refusals } = await draftUnchanged(context, request, current);
  const notes = changesOf(draft).map(({ action, ref, paths }) => {
    const where = paths?.length ? ` in ${listed(paths)}` : '';
    return `The next upgrade will ${action} ${describe(ref)}${where}, as the chart does not give what the cluster has.`;
  });
  const deployment = { ...draft.deployment, foundRevision: record.version };
  return { deployment, matching: draft.matching, notes: [...refusals, ...notes] };
}

/**
 * Some charts refuse every upgrade whose values do not repeat the passwords that they have generated.
 * Their releases can be taken over all the same, as that upgrades nothing.
 */
async function draftUnchanged(context: HelmPlanContext, request: Request, current: HelmDeployment) {
  try {
    return { ...(await draftPackage(context, request, current)), refusals: [] };
  } catch (refusal) {
    if (!isPermanent(refusal)) throw refusal;
    const asInstall = { ...request, rendersAsInstall: true };
    const { draft } = await draftPackage(context, asInstall, current).catch((error: unknown) => {
      throw isPermanent(error) ? refusal : error;
    });
    const note = `The chart refuses an update with the release's present values: ${messageOf(refusal)}`;
    return { draft, refusals: [note] };
  }
}
