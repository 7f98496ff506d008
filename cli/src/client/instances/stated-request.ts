import { CHART, MANIFESTS, type OpenedPackage } from '@gybe/csar';
import {
  applyMergePatch,
  isJsonObject,
  packagePath,
  parseRequestFile,
  type JsonObject,
  type LcmRequest,
} from '@gybe/sol-models';
import { hasBounds, type BoundsOptions } from '../../sources/describe.js';
import type { Source } from '../../sources/source.js';
import { hasValues, NO_CHART, withValues, type ValuesOptions } from '../../sources/values.js';
import { ruleSettingsOf, type RuleOptions } from '../commands/rule-options.js';
import { readText } from '../text-file.js';

/** The options by which `deploy` and `update` take what the package cannot tell. */
export interface RequestOptions extends ValuesOptions, RuleOptions {
  request?: string;
  /** This is no part of the stated request, since a reason alone changes nothing. */
  reason?: string;
  manifest?: string[];
  chart?: string;
  namespace?: string;
  release?: string;
  autoHeal?: boolean;
  autoScale?: boolean;
  autoSync?: boolean;
  monitor?: boolean;
}

export type StatedRequest = JsonObject & { additionalParams: JsonObject };

export const BOUNDS_ARE_WRITTEN =
  "--min-replicas and --max-replicas cannot change a package's own descriptor. Edit that instead.";

/** The request file, with the flags laid over it. */
export async function statedRequest(options: RequestOptions): Promise<StatedRequest> {
  const { request: file, manifest, chart, namespace, release } = options;
  const request =
    file === undefined ? {} : parseRequestFile(await readText(file, 'the request'), file);
  const inFile = request.additionalParams ?? {};
  if (!isJsonObject(inFile)) throw new Error(`${file ?? ''}: additionalParams must be a mapping.`);
  const { [MANIFESTS]: files, [CHART]: path, ...withoutFiles } = inFile;
  const values = inFile.helm_parameters ?? {};
  if (!isJsonObject(values)) throw new Error(`${file ?? ''}: helm_parameters must be a mapping.`);
  const params = {
    ...((manifest ?? chart) ? withoutFiles : inFile),
    ...(manifest && { [MANIFESTS]: manifest }),
    ...(chart && { [CHART]: chart }),
    ...(namespace && { namespace }),
    ...(release && { helm_release_name: release }),
    ...monitoringOf(options, inFile.prometheusRule),
  };
  return { ...withSwitches(request, options), additionalParams: await withValues(params, options) };
}

function monitoringOf(options: RequestOptions, inFile: unknown): JsonObject {
  const settings = ruleSettingsOf(options);
  const hasSettings = Object.keys(settings).length > 0;
  if (options.monitor === false) {
    if (hasSettings) throw new Error('--no-monitor takes no options for the rules.');
    return { prometheusRule: false };
  }
  return options.monitor || hasSettings
    ? { prometheusRule: applyMergePatch(inFile, settings) }
    : {};
}

/** They belong to the instance, so that a package need not differ by them. */
export function switchesOf({
  autoHeal,
  autoScale,
  autoSync,
}: Pick<RequestOptions, 'autoHeal' | 'autoScale' | 'autoSync'>): JsonObject | undefined {
  if ((autoHeal ?? autoScale ?? autoSync) === undefined) return undefined;
  return {
    ...(autoHeal !== undefined && { isAutohealEnabled: autoHeal }),
    ...(autoScale !== undefined && { isAutoscaleEnabled: autoScale }),
    ...(autoSync !== undefined && { isAutosyncEnabled: autoSync }),
  };
}

function withSwitches(request: JsonObject, options: RequestOptions): JsonObject {
  const [switches, { vnfConfigurableProperties: own }] = [switchesOf(options), request];
  if (!switches) return request;
  return { ...request, vnfConfigurableProperties: { ...(isJsonObject(own) && own), ...switches } };
}

/** Refuses options that would have no effect on `source`, which is `undefined` for a package. */
export function requireFittingOptions(
  source: Source | undefined,
  { additionalParams: params }: StatedRequest,
  options: BoundsOptions,
): void {
  if (!source) {
    if (hasBounds(options)) throw new Error(BOUNDS_ARE_WRITTEN);
  } else if (CHART in params || MANIFESTS in params) {
    throw new Error(
      '--chart and --manifest choose among the files of a package, and this is none.',
    );
  } else if (!('chart' in source.content)) requireNoChartOptions(params);
}

export function requireNoChartOptions(params: JsonObject): void {
  if (hasValues(params) || 'helm_reset_values' in params) throw new Error(NO_CHART);
  if ('helm_release_name' in params) {
    throw new Error('--release is for a Helm chart, and this deploys none.');
  }
}

/** A mistyped path would otherwise leave a failed operation, which holds the instance. */
export async function requireNamedFiles(
  { csar, contents }: OpenedPackage,
  { manifest = [], chart }: RequestOptions,
): Promise<void> {
  const missing = (what: string, known: string[]) =>
    new Error(`The package declares no ${what}. It has: ${known.join(', ') || 'none'}.`);
  for (const path of manifest) {
    if (csar.externalArtifacts.has(path) || (await csar.readArtifact(path)) !== undefined) continue;
    throw missing(`manifest ${path}`, [...new Set(contents.objects.map(({ file }) => file))]);
  }
  if (chart === undefined || csar.externalArtifacts.has(chart)) return;
  const forms = [packagePath(chart), packagePath(`${chart}/Chart.yaml`)];
  if (!forms.some((path) => csar.files.paths.has(path))) {
    throw missing(`chart ${chart}`, contents.charts);
  }
}

export function withReason(request: LcmRequest, { reason }: RequestOptions): LcmRequest {
  if (reason === undefined) return request;
  return { ...request, params: { ...request.params, reason } } as LcmRequest;
}
