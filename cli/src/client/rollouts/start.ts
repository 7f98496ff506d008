import { CHART, MANIFESTS } from '@gybe/csar';
import {
  DEFAULT_ROLLOUT_POLICY,
  isJsonObject,
  messageOf,
  parseCondition,
  parseLabelSelector,
  parseWindow,
  RolloutRequest,
  validator,
  waveTotals,
  type Rollout,
  type RolloutChange,
  type RolloutPolicy,
  type VnfInstance,
} from '@gybe/sol-models';
import { readSource } from '../../sources/source.js';
import type { ApiClient } from '../api-client.js';
import { Refusal } from '../failures.js';
import { term } from '../filter.js';
import { nextPackage } from '../instances/next-package.js';
import {
  requireFittingOptions,
  requireNoChartOptions,
  statedRequest,
} from '../instances/stated-request.js';
import {
  packageChange,
  requireNoSourceNeeded,
  requireNotObserved,
  type UpdateOptions,
} from '../instances/update.js';
import { readPreview } from '../operations/preview.js';
import { printLines, printTable } from '../output.js';
import { SharedPackages } from '../packages/shared.js';
import { openNamed, titleOf, type PackageSource } from '../packages/upload.js';
import { NOTHING_CHANGED, withUndo, type Result, type Session, type Undo } from '../session.js';
import { readText } from '../text-file.js';
import { conclude } from './follow.js';

export interface StartOptions
  extends
    UpdateOptions,
    Partial<Pick<RolloutPolicy, 'maxConcurrent' | 'maxFailures' | 'onFailure' | 'oneAtATimeBy'>> {
  selector: string;
  waves?: string;
  /** These two are in seconds. */
  soak?: number;
  retryFor?: number;
  maintenanceWindow?: string[];
  condition?: string[];
  webhook?: string;
  webhookTokenFile?: string;
  approval?: boolean;
}

/** These instances run the same files of the same package, and so get the same change. */
interface Group {
  instances: VnfInstance[];
  source: PackageSource;
  change: RolloutChange;
  isUnchanged: boolean;
}

/** Without `path`, each site stays with the chart or manifests that it runs. */
export async function startRollout(
  connected: Session,
  path: string | undefined,
  options: StartOptions,
): Promise<Result> {
  const { api, progress, isDryRun } = connected;
  api.keepToOwnProject();
  const request = await requestOf(options);
  const instances = await findMatches(api, options.selector);

  // Only a package that Gybe has can be previewed, so even a dry run uploads it for a while.
  const packages = new SharedPackages();
  const session = { ...connected, packages, isDryRun: false };
  let needed: unknown[] = [];
  let rollout: Rollout;
  try {
    const groups = await withUndo(session, (undo) =>
      prepare({ session, undo }, instances, path, options),
    );
    for (const { source } of groups) await source.provide();
    if (isDryRun) return await dryRun(connected, groups, request);

    const overrides = groups.map(({ instances: members, change }) => ({
      vnfInstanceIds: members.map(({ id }) => id),
      change,
    }));
    // A request whose answer is lost may have started the rollout.
    needed = groups.map(({ change }) => change.vnfdId);
    rollout = await api.request('POST /gybe/v1/rollouts', { body: { ...request, overrides } });
  } catch (error) {
    if (error instanceof Refusal && (error.status ?? 500) < 500) needed = [];
    throw error;
  } finally {
    await packages.removeUnused(api, needed).catch((error: unknown) => {
      progress.warn(`Could not remove the packages that are not used: ${messageOf(error)}`);
    });
  }
  progress.line(`Rollout ${rollout.id} has waves up to ${rollout.waveTotals.join(', ')} sites.`);
  return conclude(connected, rollout, options, 'COMPLETED');
}

/** Checks what it can before any package is written, and so a dry run does too. */
async function requestOf(options: StartOptions): Promise<RolloutRequest> {
  const { selector, maxConcurrent, maxFailures, onFailure, oneAtATimeBy } = options;
  const { webhook: url, webhookTokenFile: file } = options;
  parseLabelSelector(selector);
  options.maintenanceWindow?.forEach(parseWindow);
  options.condition?.forEach(parseCondition);
  if (file && !url) throw new Error('--webhook-token-file needs --webhook.');
  const token = file && (await readText(file, "the webhook's token")).trim();
  const request = validator(RolloutRequest)({
    ...{ selector, maxConcurrent, maxFailures, onFailure, oneAtATimeBy },
    waves: options.waves
      ?.split(/\s*,\s*/)
      .map((wave) => (/^\d+$/.test(wave) ? Number(wave) : wave)),
    soakSeconds: options.soak,
    retrySeconds: options.retryFor,
    windows: options.maintenanceWindow,
    conditions: options.condition,
    needsApproval: options.approval,
    webhook: url ? { url, token } : undefined,
  });
  if (request.waves) waveTotals(request.waves, 1);
  return request;
}

/** The Healthy ones come first, as the first of a group is asked what the chart will run. */
async function findMatches(api: ApiClient, selector: string): Promise<VnfInstance[]> {
  const filter = term('eq', 'instantiationState', 'INSTANTIATED');
  const query = { selector, filter, fields: 'instantiatedVnfInfo' };
  const instances = await api.list('GET /vnflcm/v2/vnf_instances', query);
  if (instances.length === 0) throw new Error(`No running instance matches ${selector}.`);
  for (const instance of instances) requireNotObserved(instance, nameOf(instance));
  const unwell = await api.list('GET /gybe/v1/health', {
    filter: term('in', 'state', 'Progressing', 'Unknown', 'Degraded'),
  });
  const ids = new Set(unwell.map(({ id }) => id));
  return instances.sort((a, b) => Number(ids.has(a.id)) - Number(ids.has(b.id)));
}

/** A package that is written from a source keeps each group's own VDUs and bounds. */
async function prepare(
  { session, undo }: { session: Session; undo: Undo },
  all: VnfInstance[],
  path: string | undefined,
  options: StartOptions,
): Promise<Group[]> {
  const stated = await statedRequest(options);
  const { additionalParams: params, ...fields } = stated;
  const statesChange = Object.keys({ ...fields, ...params }).length > 0;
  if (path === undefined) requireNoSourceNeeded(options, statesChange);
  session.progress.status(`Reading ${path ?? 'the packages'}`);
  const content = path === undefined ? undefined : await readSource(path, options);
  if (path !== undefined) requireFittingOptions(content, stated, options);
  for (const note of content?.notes ?? []) session.progress.warn(`Note: ${note}`);
  const named = path !== undefined && !content ? await openNamed(session, path) : undefined;

  const groups: Group[] = [];
  for (const instances of alike(all)) {
    const [instance] = instances;
    try {
      if (!(CHART in (instance.instantiatedVnfInfo?.metadata ?? {}))) requireNoChartOptions(params);
      const context = { session, instance, stated, options, undo, mayBeUnreachable: true };
      const source = named ?? (await nextPackage(context, content));
      const { vnfdId } = source.csar.vnfd.identity;
      const isUnchanged = vnfdId === instance.vnfdId && !statesChange;
      const request = isUnchanged
        ? undefined
        : await packageChange(session, instance, source, stated);
      const reason = options.reason ?? request?.params.reason;
      const change = { ...request?.params, vnfdId, reason };
      groups.push({ instances, source, change, isUnchanged });
    } catch (error) {
      if (error instanceof Error) error.message = `${nameOf(instance)}: ${error.message}`;
      throw error;
    }
  }
  return groups;
}

function alike(instances: VnfInstance[]): [VnfInstance, ...VnfInstance[]][] {
  const groups = new Map<string, [VnfInstance, ...VnfInstance[]]>();
  for (const instance of instances) {
    const { flavourId, metadata } = instance.instantiatedVnfInfo ?? {};
    const files = isJsonObject(metadata) ? [metadata[CHART], metadata[MANIFESTS]] : [];
    const key = JSON.stringify([instance.vnfdId, flavourId, files]);
    if (!groups.get(key)?.push(instance)) groups.set(key, [instance]);
  }
  return [...groups.values()];
}

async function dryRun({ api, progress }: Session, groups: Group[], request: RolloutRequest) {
  const sites = [];
  for (const { instances, source, change } of groups) {
    const { identity } = source.csar.vnfd;
    const params = { ...change, vnfdId: identity.vnfdId };
    for (const instance of instances) {
      const site = { id: instance.id, name: nameOf(instance), to: titleOf(identity) };
      progress.status(`Previewing ${site.name}`);
      const outcome = await readPreview(api, site.id, { operation: 'CHANGE_VNFPKG', params }).then(
        (preview) => ({ preview }),
        (error: unknown) => ({ refusal: messageOf(error) }),
      );
      sites.push({ preview: undefined, refusal: undefined, ...site, ...outcome });
    }
  }
  const toChange = groups.flatMap(({ instances, isUnchanged }) => (isUnchanged ? [] : instances));
  const totals = waveTotals(request.waves ?? DEFAULT_ROLLOUT_POLICY.waves, toChange.length);
  const rows = sites.map(({ name, to, preview, refusal }) => {
    return [name, to, preview?.changes.length, preview?.restarts.length, refusal];
  });
  const refused = sites.filter(({ refusal }) => refusal !== undefined).length;
  return {
    json: { dryRun: true, waveTotals: totals, sites },
    failure: refused > 0 ? `The preview has failed on ${refused} of the sites.` : undefined,
    print() {
      printTable(['SITE', 'TO', 'CHANGES', 'RESTARTS', 'REFUSAL'], rows);
      printLines(`The waves would go up to ${totals.join(', ')} sites.`);
      printLines(NOTHING_CHANGED);
    },
  };
}

function nameOf({ id, vnfInstanceName = id }: VnfInstance): string {
  return vnfInstanceName;
}
