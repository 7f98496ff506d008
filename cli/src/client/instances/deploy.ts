import { deployedBy, isForHeat, writePackage, type PackageContent } from '@gybe/csar';
import {
  VIM_KINDS,
  vimTypeOfRegistration,
  type JsonObject,
  type Labels,
  type LcmRequest,
} from '@gybe/sol-models';
import {
  boundsOf,
  requireReleaseName,
  workloadsOf,
  type BoundsOptions,
  type Release,
} from '../../sources/describe.js';
import type { RepositoryOptions } from '../../sources/fetch-chart.js';
import { ProgramMissing } from '../../sources/programs.js';
import { readSource, slugOf, type Source } from '../../sources/source.js';
import { Refusal } from '../failures.js';
import { patchLabels, readLabels } from '../labels.js';
import { follow, verdictOn } from '../operations/follow.js';
import { activeOperations } from '../operations/listing.js';
import { conclude, start, type WaitOptions } from '../operations/perform.js';
import { readPreview } from '../operations/preview.js';
import { openNamed, removePackage, storableWritten } from '../packages/upload.js';
import { isInside } from '../packages/zip-folder.js';
import { findInstanceNamed } from '../resolve.js';
import { withUndo, type Result, type Session, type Undo } from '../session.js';
import {
  chooseTarget,
  namespaceOf,
  registered,
  type Target,
  type TargetOptions,
} from '../vims/target.js';
import { alreadyDeployed } from './already-deployed.js';
import { dryRun } from './dry-run.js';
import {
  describeRequest,
  instantiationOf,
  onVim,
  requireMatchedVdus,
  type DeployPlan,
} from './instantiation.js';
import {
  requireFittingOptions,
  requireNamedFiles,
  statedRequest,
  withReason,
  type RequestOptions,
  type StatedRequest,
} from './stated-request.js';
import { usesLookup, workloadsByTrial } from './trial.js';

export interface DeployOptions
  extends RequestOptions, RepositoryOptions, BoundsOptions, TargetOptions, WaitOptions {
  name?: string;
  flavour?: string;
  level?: string;
  label?: string[];
}

/** What is to be deployed, once its files have been read. */
export interface ReadDeployment {
  text: string;
  /** This is `undefined` if `text` names a package. */
  given: Source | undefined;
  stated: StatedRequest;
  labels: Labels;
  metadata?: JsonObject;
  /** Without one, the options choose it. */
  target?: Target;
  /** Without one, a release has the instance's name. */
  defaultRelease?: string;
}

interface Deployment extends ReadDeployment {
  session: Session;
  options: DeployOptions;
  /** Takes back the VIM, package and instance that were added, if no operation comes of them. */
  undo: Undo;
}

/** Each step is skipped if it has been done, so a run that was cut short can be repeated. */
export async function deploy(
  session: Session,
  text: string,
  options: DeployOptions,
): Promise<Result> {
  session.api.keepToOwnProject();
  const stated: StatedRequest = {
    ...(await statedRequest(options)),
    ...(options.flavour && { flavourId: options.flavour }),
    ...(options.level && { instantiationLevelId: options.level }),
  };
  const labels = readLabels(options.label);
  session.progress.status(`Reading ${text}`);
  const given = await readSource(text, options);
  return deployRead(session, { text, given, stated, labels }, options);
}

export function deployRead(
  session: Session,
  read: ReadDeployment,
  options: DeployOptions,
): Promise<Result> {
  const { api } = session;
  const { text, given, stated, labels, defaultRelease } = read;
  return withUndo(session, async (undo) => {
    const deployment = { ...read, session, options, undo };
    requireFittingOptions(given, stated, options);
    const { name, source, target } = await (given
      ? fromSource(deployment, given)
      : fromPackage(deployment, text));

    const existing = await findInstanceNamed(api, name);
    const [active] = existing ? await activeOperations(api, existing.id) : [];
    if (existing && (active ?? existing.instantiationState === 'INSTANTIATED')) {
      const isVimStated = options.kubeconfig !== undefined || options.vim !== undefined;
      const vimId = isVimStated ? (target.vim?.id ?? null) : undefined;
      const wanted = { vnfd: source.csar.vnfd, stated, labels, vimId };
      return alreadyDeployed(session, existing, active, wanted, options);
    }

    const defaults = { namespace: namespaceOf(target), release: defaultRelease ?? name };
    const instantiation = instantiationOf(source, stated, defaults);
    const notes = [...(given?.notes ?? []), ...instantiation.notes];
    const plan = { ...instantiation, ...target, name, source, existing, notes, isWritten: !!given };
    requireFittingVim(plan);
    return session.isDryRun ? dryRun(session, plan) : carryOut(deployment, plan);
  });
}

async function fromPackage(deployment: Deployment, text: string) {
  const { session, options } = deployment;
  const source = await openNamed(session, text);
  await requireNamedFiles(source, options);
  const name = options.name ?? slugOf(source.csar.vnfd.identity.vnfProductName);
  return { name, source, target: await targetOf(deployment, source.folder) };
}

/** A chart is rendered as the conductor will render it, so its cluster is registered first. */
async function fromSource(deployment: Deployment, { content, name: ownName }: Source) {
  const { session, options, stated } = deployment;
  const { name = ownName } = options;
  const { additionalParams: params } = stated;
  const isChart = 'chart' in content;
  const release = textOf(params.helm_release_name) ?? deployment.defaultRelease ?? name;
  if (isChart) requireReleaseName(release);

  let target = await targetOf(deployment);
  if (target.vim && vnfcKindOf(target.vim) === 'server') {
    throw new Error(`VIM ${target.vim.name} is no Kubernetes cluster. --vim names another.`);
  }
  if (isChart && !session.isDryRun) target = await registered(session, target, deployment.undo);

  const namespace = textOf(params.namespace) ?? namespaceOf(target) ?? 'default';
  const workloads = await workloadsOn(session, target, content, {
    name: release,
    namespace,
    params,
  });
  const written = await writePackage(content, workloads, { bounds: boundsOf(options, workloads) });
  return { name, source: await storableWritten(session, written), target };
}

async function workloadsOn(
  session: Session,
  { vim }: Target,
  content: PackageContent,
  release: Release,
) {
  if (!('chart' in content) || !vim || vnfcKindOf(vim) !== 'pod') {
    return workloadsOf(content, release);
  }
  const capabilities = await session.api.request('GET /gybe/v1/vims/{id}/capabilities', {
    params: { id: vim.id },
  });
  return workloadsOf(content, { ...release, ...capabilities }).catch(async (error: unknown) => {
    const isTrialUseless = error instanceof ProgramMissing || !(await usesLookup(content.chart));
    if (isTrialUseless || session.isDryRun) throw error;
    const { name, namespace, params } = release;
    const additionalParams = { ...params, namespace, helm_release_name: name };
    return workloadsByTrial(session, content.chart, vim, additionalParams);
  });
}

/** `folder` is that of a package, all of which is uploaded. */
async function targetOf(
  { session, options, stated, target: chosen }: Deployment,
  folder?: string,
): Promise<Target> {
  if (chosen) return chosen;
  const { kubeconfig, context, vim } = options;
  if (stated.vimConnectionInfo && (kubeconfig ?? context ?? vim) === undefined) return {};
  const target = await chooseTarget(session, options);
  if (kubeconfig !== undefined && folder !== undefined && (await isInside(folder, kubeconfig))) {
    throw new Error(`${kubeconfig} would be uploaded with the package. Move it out of ${folder}.`);
  }
  return target;
}

function requireFittingVim({ source, request, registration, vim }: DeployPlan): void {
  const isCluster = registration !== undefined || (vim && vnfcKindOf(vim) === 'pod');
  const hasFiles = Object.keys(deployedBy(request.additionalParams)).length > 0;
  if (!isCluster || hasFiles || !isForHeat(source.csar)) return;
  const name = registration?.name ?? vim?.name ?? '';
  throw new Error(
    `The package is for OpenStack, and VIM ${name} is a Kubernetes cluster. --vim names another.`,
  );
}

function vnfcKindOf({ type }: { type: string }) {
  return VIM_KINDS.get(vimTypeOfRegistration(type) ?? '')?.vnfc;
}

async function carryOut(deployment: Deployment, plan: DeployPlan): Promise<Result> {
  const { session, options, labels, undo } = deployment;
  const { api, progress } = session;
  for (const note of plan.notes) progress.warn(`Note: ${note}`);
  const { vim } = await registered(session, plan, undo);
  const uploaded = await plan.source.provide();
  // An instance that was there before is moved to the package, which it then keeps in use.
  if (uploaded && !plan.existing) undo.add('the package', () => removePackage(api, uploaded));
  const id = await provideInstance(deployment, plan);
  if (Object.keys(labels).length > 0) await patchLabels(api, 'vnf_instances', id, labels);

  const request: LcmRequest = { operation: 'INSTANTIATE', params: onVim(plan.request, vim) };
  if (!plan.isWritten && !isForHeat(plan.source.csar)) {
    // Whatever else is wrong, the operation will say, and keep on record.
    const preview = await readPreview(api, id, request).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
    if (preview) requireMatchedVdus(preview);
  }
  undo.forget();
  progress.line(`Instantiating ${describeRequest(plan.request)}.`);
  return conclude(session, await start(api, id, withReason(request, options)), options);
}

async function provideInstance(deployment: Deployment, plan: DeployPlan): Promise<string> {
  const { session, metadata, undo } = deployment;
  const { api, progress } = session;
  const { existing, name, source } = plan;
  const { vnfdId } = source.csar.vnfd.identity;
  if (!existing) {
    const { id } = await api.request('POST /vnflcm/v2/vnf_instances', {
      body: { vnfdId, vnfInstanceName: name, metadata },
    });
    progress.line(`Created instance ${name} (${id}).`);
    undo.add('the instance', () =>
      api.delete('DELETE /vnflcm/v2/vnf_instances/{id}', { params: { id } }),
    );
    return id;
  }
  progress.line(`Using instance ${name} (${existing.id}), which is not instantiated.`);
  if (existing.vnfdId !== vnfdId) {
    const request: LcmRequest = { operation: 'MODIFY_INFO', params: { vnfdId } };
    const operation = await follow(session, await start(api, existing.id, request));
    if (operation.operationState !== 'COMPLETED') throw new Error(verdictOn(operation));
  }
  return existing.id;
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
