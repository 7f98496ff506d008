import { isJsonObject, type JsonObject } from '@gybe/sol-models';
import type { InstantiateRequest } from '../../plan-request.js';
import { problem, readNamespace, readVduMapping } from '../../kubernetes/parameters.js';
import type { PropertyLinks, ReleaseSpec, VduLinks } from '../plan-data.js';
import type { HelmPlanContext } from '../program/helm.js';
import {
  hasIndex,
  isMisprinted,
  leavesOf,
  readPath,
  withListsOn,
  withParameters,
} from '../values.js';

export type Configuration = ReleaseSpec & VduLinks & PropertyLinks;

type Request = Pick<InstantiateRequest, 'vnfdId' | 'vdus' | 'additionalParams' | 'chartChecksum'>;

/**
 * Works like `readConfiguration`, but first reads the chart's default values if a path has a list
 * index.
 */
export async function resolveConfiguration(
  context: HelmPlanContext,
  request: Request,
  current?: Configuration,
): Promise<Configuration> {
  const stated = readConfiguration(request, current);
  const keys = Object.keys(request.additionalParams.helm_parameters ?? {});
  const replicaPaths = Object.values(stated.valueNames).map(({ replica }) =>
    readPath(replica, 'helm_value_names'),
  );
  const paths = [...keys.map((key) => readPath(key, 'helm_parameters')), ...replicaPaths];
  if (!paths.some(hasIndex)) return stated;

  const { defaults } = await context.helm.inspect(context, stated.chart);
  const { values } = readConfiguration(request, current, defaults);
  return { ...stated, values: withListsOn(values, replicaPaths, defaults) };
}

/** What the request leaves out stays as in `current`, and the namespace stays in any case. */
export function readConfiguration(
  { vnfdId, vdus, additionalParams: params, chartChecksum }: Request,
  current?: Configuration,
  defaults?: JsonObject,
): Configuration {
  const vduIds = new Set(vdus.map(({ vdu }) => vdu.id));
  const stillValid = (links: JsonObject = {}) =>
    Object.fromEntries(Object.entries(links).filter(([vduId]) => vduIds.has(vduId)));

  const path = params.helm_chart_path ?? current?.chart.path;
  if (!isPath(path) && !(Array.isArray(path) && path.length > 0 && path.every(isPath))) {
    throw problem('helm_chart_path must be the path of a chart archive or folder in the package');
  }
  const checksum =
    chartChecksum ?? (path === current?.chart.path ? current.chart.checksum : undefined);
  // Each of several charts has its values under its name, so those of a lone chart do not carry over.
  const carried = Array.isArray(path) === Array.isArray(current?.chart.path) ? current : undefined;
  const named = Object.entries(stillValid(carried?.valueNames)).filter(
    ([vduId]) => !carried?.foundValues?.includes(vduId),
  );
  const valueNames = params.helm_value_names ?? Object.fromEntries(named);
  const { helm_reset_values: isReset = false } = params;
  if (typeof isReset !== 'boolean') throw problem('helm_reset_values must be true or false');
  const mapping = params.vdu_mapping ?? stillValid(current?.vduMapping);
  return {
    namespace: current?.namespace ?? readNamespace(params.namespace ?? '') ?? 'default',
    chart: { vnfdId, path, ...(checksum && { checksum }) },
    values: withGivenValues(isReset ? {} : (carried?.values ?? {}), params, defaults),
    valueNames: readValueNames(valueNames, vduIds),
    vduMapping: Object.fromEntries(readVduMapping(mapping, vduIds)),
  };
}

/** Lays the request's `helm_parameters` over `base`. */
export function withGivenValues(base: JsonObject, params: JsonObject, defaults?: JsonObject) {
  const { helm_parameters: parameters, helm_parameters_typed: isTyped = false } = params;
  if (typeof isTyped !== 'boolean') throw problem('helm_parameters_typed must be true or false');
  return withParameters(base, parameters ?? {}, defaults, { isTyped });
}

function isPath(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

function readValueNames(value: unknown, vduIds: Set<string>): VduLinks['valueNames'] {
  if (!isJsonObject(value)) throw problem('helm_value_names must be an object');
  const entries = Object.entries(value).map(([vduId, names]) => {
    const field = `helm_value_names.${vduId}`;
    if (!vduIds.has(vduId)) throw problem(`${field} is not a VDU of the flavour`);
    const { replica } = isJsonObject(names) ? names : {};
    if (typeof replica !== 'string') throw problem(`${field}.replica must name a chart's value`);
    readPath(replica, field);
    return [vduId, { replica }] as const;
  });
  return Object.fromEntries(entries);
}

export function notesOnValues({ helm_parameters: parameters }: JsonObject): string[] {
  return Object.entries(isJsonObject(parameters) ? parameters : {})
    .filter(([, value]) => leavesOf(value).some(isMisprinted))
    .map(
      ([key]) =>
        `helm_parameters.${key} has a large number that is no exact integer, which a template may ` +
        'print with an exponent. Give it as text to prevent that.',
    );
}
