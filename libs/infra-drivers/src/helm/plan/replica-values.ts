import { isJsonObject, Problem, SCALABLE_KINDS, type JsonObject, type Vdu } from '@gybe/sol-models';
import type { InstantiateRequest } from '../../plan-request.js';
import { targets } from '../../kubernetes/autoscalers.js';
import { isScalable } from '../../kubernetes/kinds.js';
import { replicasIn } from '../../kubernetes/vdus.js';
import type { HelmDeployment, PropertyLinks, ReleaseSpec, VduLinks } from '../plan-data.js';
import type { Chart } from '../program/chart-files.js';
import type { HelmPlanContext } from '../program/helm.js';
import { keyOfPath, leavesOf, mergeValues, readPath, valueAt, withValue } from '../values.js';
import type { Configuration } from './parameters.js';
import { render } from './render.js';
import { withoutSettings } from './settings.js';
import { matchVdus, type Counts } from './vdus.js';

const MAX_CANDIDATES = 128;
/**
 * This is above the defaults of charts. Trial counts are odd, as a chart with a quorum may insist.
 */
const FIRST_TRIAL_COUNT = 11;
/** The limits of an autoscaler and the like are no counts. */
const NAME_OF_COUNT = /^(?!(min|max)(imum)?[-_]?replica).*replica/i;
const NAME_OF_MINIMUM = /^min(imum)?[-_]?replica/i;

/**
 * SOL001 has no place for the value that sets a VDU's replicas. So each value that is named like
 * one gets a count of its own, and a trial rendering shows which workload takes which. A value that
 * several workloads take is left out, since it could not scale one alone.
 */
export async function findReplicaValues(
  context: HelmPlanContext,
  configuration: Configuration,
  vdus: Vdu[],
  { defaults }: Chart,
): Promise<VduLinks['valueNames']> {
  const isWanted = ({ id, kind }: Vdu) =>
    (kind === undefined || SCALABLE_KINDS.includes(kind)) &&
    !Object.hasOwn(configuration.valueNames, id);
  if (!vdus.some(isWanted)) return {};

  const { objects, trials } = await tryCounts(context, configuration, defaults, NAME_OF_COUNT);
  if (objects.length === 0) return {};
  const wanted = new Set(vdus.filter(isWanted).map(({ id }) => id));
  const found = matchVdus(objects, vdus, configuration, context.kube).flatMap((workload) => {
    const count = replicasIn(workload) ?? 0;
    const path = trials.get(count);
    const takers = objects.filter((each) => isScalable(each.ref) && replicasIn(each) === count);
    if (!path || takers.length > 1 || !wanted.has(workload.vduId)) return [];
    return [[workload.vduId, { replica: keyOfPath(path) }] as const];
  });
  return Object.fromEntries(found);
}

/** Finds in the same way, by VDU id, the value that sets the minimum of a VDU's autoscaler. */
export async function findMinimumValues(
  context: HelmPlanContext,
  deployment: HelmDeployment,
): Promise<VduLinks['valueNames']> {
  const { defaults } = await context.helm.inspect(context, deployment.chart);
  const { objects, trials } = await tryCounts(context, deployment, defaults, NAME_OF_MINIMUM);
  const minimums = objects.map(({ manifest }) => manifest.spec?.minReplicas);
  const found = deployment.workloads.flatMap(({ vduId, ref }) => {
    const minimum = minimums[objects.findIndex(({ manifest }) => targets(manifest, ref))];
    const path = trials.get(Number(minimum));
    const isShared = minimums.indexOf(minimum) !== minimums.lastIndexOf(minimum);
    return path && !isShared ? [[vduId, { replica: keyOfPath(path) }] as const] : [];
  });
  return Object.fromEntries(found);
}

/** Renders the chart with a count of its own in each value whose name fits. */
async function tryCounts(
  context: HelmPlanContext,
  spec: ReleaseSpec & PropertyLinks,
  defaults: JsonObject,
  names: RegExp,
) {
  const paths = candidatesIn(mergeValues(defaults, withoutSettings(spec)), names).slice(
    0,
    MAX_CANDIDATES,
  );
  const trials = new Map(paths.map((path, index) => [FIRST_TRIAL_COUNT + 2 * index, path]));
  if (paths.length === 0) return { objects: [], trials };
  const values = [...trials].reduce<JsonObject>(
    (result, [count, path]) => withValue(result, path, count),
    spec.values,
  );
  const rendering = await render(context, { ...spec, values }, false).catch(unlessRefused);
  return { objects: rendering?.objects ?? [], trials };
}

/** If the chart is at fault, and not what was tried on it, the real rendering says so. */
export function unlessRefused(error: unknown): undefined {
  if (!(error instanceof Problem)) throw error;
  return undefined;
}

function candidatesIn(values: unknown, names: RegExp, prefix: string[] = []): string[][] {
  return Object.entries(isJsonObject(values) ? values : {}).flatMap(([name, value]) => {
    const path = [...prefix, name];
    const isCount = typeof value === 'number' && names.test(name);
    return isCount ? [path] : candidatesIn(value, names, path);
  });
}

interface CountRequest extends Pick<InstantiateRequest, 'vdus'> {
  resizes?: boolean;
  /** These counts of a snapshot take the place of the live ones, by VDU id. */
  sizes?: Record<string, number>;
  configuration: Configuration;
  /** These are the values that this request gives. */
  given: JsonObject;
  /** They replace all others, and so are a whole file of values however few they are. */
  isReset?: boolean;
  current?: HelmDeployment;
}

/**
 * Decides which counts go into the values. A VDU keeps its `live` size, and a new one takes the
 * descriptor's. A count among the request's own values wins over both, but not if it only repeats
 * the last one beside other changes, as a file of values does at every update. As with Tacker, it
 * never wins for a value that `helm_value_names` names.
 */
export function chooseCounts(live: Counts, request: CountRequest) {
  const { vdus, resizes, configuration, given, isReset, current } = request;
  const { valueNames, foundValues = [], chart } = configuration;
  const counts = new Map([...(resizes ? [] : live), ...Object.entries(request.sizes ?? {})]);
  for (const { vdu, count } of vdus) {
    const isSettable = count !== undefined && Object.hasOwn(valueNames, vdu.id);
    if (isSettable && !counts.has(vdu.id)) counts.set(vdu.id, count);
  }

  const stated = Object.entries(valueNames).flatMap(([vduId, { replica: key }]) => {
    const count = valueAt(given, readPath(key, 'helm_value_names'));
    return typeof count === 'number' ? [{ vduId, key, count }] : [];
  });
  const asksNothingElse =
    !isReset && chart.vnfdId === current?.chart.vnfdId && leavesOf(given).length === stated.length;
  const givenCounts: Counts = new Map();
  for (const { vduId, askedReplicas } of current?.workloads ?? []) {
    if (askedReplicas !== undefined) givenCounts.set(vduId, askedReplicas);
  }
  const notes: string[] = [];
  const sizedVdus: string[] = [];
  for (const { vduId, key, count } of stated) {
    const isRepeated = givenCounts.get(vduId) === count && live.has(vduId) && !asksNothingElse;
    const isFound = foundValues.includes(vduId);
    givenCounts.set(vduId, count);
    if (isFound && !isRepeated) {
      counts.set(vduId, count);
      sizedVdus.push(vduId);
    }
    if ((counts.get(vduId) ?? count) === count) continue;
    const cause = isFound ? 'is the same as before' : 'follows the size of the VDU';
    notes.push(
      `${vduId} stays at ${counts.get(vduId) ?? 0} replicas, since ${key} ${cause}. A scale changes that.`,
    );
  }
  return { counts, givenCounts, sizedVdus, notes };
}
