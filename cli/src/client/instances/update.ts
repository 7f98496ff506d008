import { CHART, chooseFlavour, MANIFESTS, manifestsFor } from '@gybe/csar';
import {
  lcmRequestReader,
  packagePath,
  releaseOfInstance,
  type JsonObject,
  type LcmRequest,
  type VnfInstance,
} from '@gybe/sol-models';
import { hasBounds, type BoundsOptions } from '../../sources/describe.js';
import type { RepositoryOptions } from '../../sources/fetch-chart.js';
import { readSource } from '../../sources/source.js';
import { perform, type WaitOptions } from '../operations/perform.js';
import { openDeployed, openNamed, titleOf, type PackageSource } from '../packages/upload.js';
import { findPackageByVnfd, resolveRunning } from '../resolve.js';
import { told, withUndo, type Result, type Session } from '../session.js';
import { nextPackage, type Change } from './next-package.js';
import {
  requireFittingOptions,
  requireNamedFiles,
  requireNoChartOptions,
  statedRequest,
  withReason,
  type RequestOptions,
  type StatedRequest,
} from './stated-request.js';

const readRequest = lcmRequestReader('CHANGE_VNFPKG', { subject: 'The request' });

export interface UpdateOptions
  extends RequestOptions, RepositoryOptions, BoundsOptions, WaitOptions {
  configOnly?: boolean;
  resetValues?: boolean;
}

/** Without `path`, the instance stays with the chart or manifests that it runs. */
export async function update(
  session: Session,
  [text, path]: [instance: string, source?: string],
  options: UpdateOptions,
): Promise<Result> {
  const { api, isDryRun, progress } = session;
  api.keepToOwnProject();
  const stated = await statedRequest(options);
  if (options.resetValues) stated.additionalParams.helm_reset_values = true;
  const { additionalParams: params, ...fields } = stated;
  const statesChange =
    options.request !== undefined || Object.keys({ ...fields, ...params }).length > 0;
  if (path === undefined) requireNoSourceNeeded(options, statesChange);
  const instance = await resolveRunning(api, text);
  requireNotObserved(instance, text);
  if (!(CHART in (instance.instantiatedVnfInfo?.metadata ?? {}))) requireNoChartOptions(params);

  // This is before the files are filled in, which would hide a near miss of their key.
  const { warnings } = readRequest(structuredClone({ ...stated, vnfdId: instance.vnfdId }));
  for (const warning of warnings) progress.warn(`Note: ${warning}`);

  const source = await withUndo(session, (undo) =>
    choosePackage({ session, instance, stated, options, undo }, path, options),
  );
  await requireNamedFiles(source, options);
  const { identity } = source.csar.vnfd;
  if (identity.vnfdId === instance.vnfdId && !statesChange) {
    return told(session, { instance }, `${text} runs ${titleOf(identity)} already.`);
  }

  const request = options.configOnly
    ? await containerUpdate(session, instance, source)
    : await packageChange(session, instance, source, stated);
  if (isDryRun && !source.copy) {
    const steps = [`Would upload package ${titleOf(identity)}.`, `Would move ${text} to it.`];
    const advice = 'After `gybe package upload`, a dry run shows each change and each restart.';
    return told(session, { steps }, ...steps, advice);
  }
  await source.provide();
  return perform(session, instance.id, withReason(request, options), options);
}

/** Gybe has neither the chart nor the values of such a release, so no request could be written. */
export function requireNotObserved(instance: VnfInstance, text: string): void {
  const manager = releaseOfInstance(instance)?.managedBy;
  if (manager) throw new Error(`Gybe only observes ${text}. Update it through ${manager}.`);
}

export function requireNoSourceNeeded(options: UpdateOptions, statesChange: boolean): void {
  const { repo, version, configOnly } = options;
  const given = Object.entries({ repo, version, 'config-only': configOnly }).find(([, on]) => on);
  if (given) throw new Error(`--${given[0]} needs a source, as the last argument.`);
  if (!statesChange && !hasBounds(options)) {
    throw new Error('Say what to change: a source or a package, or values with -f or --set.');
  }
}

async function choosePackage(change: Change, path: string | undefined, options: UpdateOptions) {
  if (path === undefined) return nextPackage(change);
  const { session, stated } = change;
  session.progress.status(`Reading ${path}`);
  const source = await readSource(path, options);
  requireFittingOptions(source, stated, options);
  for (const note of source?.notes ?? []) session.progress.warn(`Note: ${note}`);
  return source ? nextPackage(change, source) : openNamed(session, path);
}

export async function packageChange(
  session: Session,
  instance: VnfInstance,
  source: PackageSource,
  stated: StatedRequest,
): Promise<LcmRequest<'CHANGE_VNFPKG'>> {
  const { additionalParams: given } = stated;
  const files =
    MANIFESTS in given || CHART in given ? {} : await nextFiles(session, instance, source);
  const { vnfdId } = source.csar.vnfd.identity;
  const { params } = readRequest({ ...stated, vnfdId, additionalParams: { ...files, ...given } });
  return { operation: 'CHANGE_VNFPKG', params };
}

/** It has to name the new files that hold configuration. */
async function containerUpdate(
  session: Session,
  instance: VnfInstance,
  source: PackageSource,
): Promise<LcmRequest> {
  const holdsConfig = (path: string) =>
    source.contents.objects.some(
      ({ file, kind }) => file === path && ['ConfigMap', 'Secret'].includes(kind),
    );
  const paths = (await nextManifests(session, instance, source))?.added.filter(holdsConfig) ?? [];
  const metadata = paths.length > 0 ? { configmap_secret_paths: paths } : undefined;
  return {
    operation: 'MODIFY_INFO',
    params: { vnfdId: source.csar.vnfd.identity.vnfdId, metadata },
  };
}

async function nextFiles(
  session: Session,
  instance: VnfInstance,
  source: PackageSource,
): Promise<JsonObject> {
  const { flavourId, metadata = {} } = instance.instantiatedVnfInfo ?? {};
  const { csar, contents } = source;
  if (chooseFlavour(csar.vnfd, flavourId).mciops) return {};
  // A chart's archive has its version in its name.
  if (CHART in metadata) return contents.charts.length === 1 ? { [CHART]: contents.charts[0] } : {};
  const next = await nextManifests(session, instance, source);
  return next ? { [MANIFESTS]: [...next.kept, ...next.added] } : {};
}

/**
 * The instance's manifests that the new package still has, and those that are new in it. One that
 * was left out of the deployment stays out.
 */
async function nextManifests(session: Session, instance: VnfInstance, source: PackageSource) {
  const { flavourId, metadata = {} } = instance.instantiatedVnfInfo ?? {};
  const { csar, contents } = source;
  const current = metadata[MANIFESTS];
  const old = await findPackageByVnfd(session.api, instance.vnfdId);
  if (!Array.isArray(current) || !old) return undefined;

  const { paths: oldPaths } = (await openDeployed(session, instance.vnfdId)).csar.files;
  const unusable = contents.unusable.find(({ file }) => !oldPaths.has(file));
  if (unusable) throw new Error(`${unusable.message}. Say what to deploy with --manifest.`);
  return {
    kept: current.map(String).filter((file) => csar.files.paths.has(packagePath(file))),
    added: manifestsFor(source, chooseFlavour(csar.vnfd, flavourId)).filter(
      (file) => !oldPaths.has(file),
    ),
  };
}
