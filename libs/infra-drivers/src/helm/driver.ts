import { Problem } from '@gybe/sol-models';
import {
  DONE,
  type Driver,
  type Footprint,
  type StepContext,
  type StepOutcome,
  type VimContext,
} from '../driver.js';
import type { PlanRequest } from '../plan-request.js';
import {
  InstanceReader,
  retryOnConflict,
  StepClient,
  type ReleaseId,
} from '../kubernetes/api/client.js';
import { ClusterPool, type ClusterPoolOptions } from '../kubernetes/api/cluster-pool.js';
import { createKubernetesDriver, runStep, undoStep } from '../kubernetes/driver.js';
import { readObjectTree } from '../kubernetes/object-tree.js';
import { footprintOf } from '../kubernetes/observe.js';
import { planOperate } from '../kubernetes/operations/operate.js';
import { withSurplusNamed } from '../kubernetes/operations/surplus.js';
import { planSnapshot } from '../kubernetes/snapshots/plan-snapshot.js';
import { claimRelease, examineRelease, planAdoption, unclaimRelease } from './adoption/adopt.js';
import { disownRelease, planDisown } from './adoption/disown.js';
import { planForObserved } from './adoption/observed.js';
import { observeRelease } from './observe.js';
import type { HelmDeployment, HelmPlan, HelmStepData, StoredStep } from './plan-data.js';
import { changesOfHelmStep, readDesired } from './plan/contents.js';
import { planHeal } from './plan/plan-heal.js';
import { adopt, planChange, planInstantiate, planModify } from './plan/plan-package.js';
import { planReleaseRevert } from './plan/plan-revert.js';
import { planScale } from './plan/plan-scale.js';
import { planTerminate } from './plan/plan-terminate.js';
import {
  Helm,
  type HelmOptions,
  type HelmPlanContext,
  type HelmStepContext,
} from './program/helm.js';
import { withReleaseLists } from './release-list/driver.js';
import { readReleaseDrift } from './release/drift.js';
import { adoptedRelease, findForeign, releaseIn, releaseOf } from './release/ownership.js';
import { awaitRelease, letJobsExpire } from './steps/await-release.js';
import { amendDeployed, deploy, undoDeploy } from './steps/deploy.js';
import { scaleRelease } from './steps/scale-release.js';
import { uninstall } from './steps/uninstall.js';

interface HelmDriverOptions extends ClusterPoolOptions {
  helm: HelmOptions;
}

/** `helm` renders, runs hooks, and writes the release with its objects. All else is the Kubernetes driver's work. */
export function createHelmDriver(
  options: HelmDriverOptions,
  clusters = new ClusterPool(options),
): Driver {
  const kubernetes = createKubernetesDriver(options, clusters);
  const helm = new Helm(options.helm, options.requestTimeoutMs);
  const planContextOf = (context: VimContext, release?: ReleaseId): HelmPlanContext => ({
    kube: new InstanceReader(clusters.get(context.vim), context, release),
    helm,
    project: context.project,
    signal: context.signal,
  });
  const stepContextOf = (context: StepContext, { release }: StoredStep): HelmStepContext => ({
    kube: new StepClient(clusters.get(context.vim), context, release),
    helm,
    project: context.project,
    signal: context.signal,
    write: (change) => context.write(change),
    report: context.report,
  });

  const driver: Driver<StoredStep, HelmDeployment> = {
    ...kubernetes,
    async check(vim, signal) {
      await helm.majorVersion(signal);
      return kubernetes.check(vim, signal);
    },

    async plan(request, context) {
      const release = releaseIn(request, context.instanceId);
      const planning = planContextOf(context, release);
      const planned = await withSurplusNamed(planning.kube, request, await plan(planning, request));
      const steps = planned.steps.map((step) => ({ ...step, data: { ...step.data, release } }));
      return { ...planned, steps };
    },

    async changesOf({ steps, deployment }, context) {
      const { kube } = planContextOf(context, releaseOf(deployment));
      return (await Promise.all(steps.map(({ data }) => changesOfHelmStep(kube, data)))).flat();
    },
    readDesired: async (request, context) =>
      readDesired(planContextOf(context, releaseOf(request.deployment)), request),

    run: async (step, context) => run(stepContextOf(context, step), step),
    undo: async (step, context) => undo(stepContextOf(context, step), step),

    adopt: async (request, context) => adopt(planContextOf(context), request),

    async examineRelease(query, context) {
      const release = adoptedRelease(query);
      return examineRelease(planContextOf(context, release), release, query);
    },

    observe: async (deployment, context) =>
      observeRelease(deployment, (release) => planContextOf(context, release).kube),
    readObjects: async (deployment, context) =>
      readObjectTree(planContextOf(context, releaseOf(deployment)).kube, deployment),
    readDrift: async (request, context) =>
      readReleaseDrift(planContextOf(context, releaseOf(request.deployment)).kube, request),

    footprint: releaseFootprint,
  };
  return withReleaseLists(waitingForSlots(driver, helm), options.helm);
}

function releaseFootprint(deployment: HelmDeployment): Footprint {
  const { releaseName, managedBy, kept = [] } = deployment;
  const { compared = [], ...footprint } = footprintOf(deployment);
  const releaseNames = releaseName === undefined ? undefined : [releaseName];
  if (managedBy) return { ...footprint, releaseNames };
  // The Kubernetes driver's instances come here too, and those of manifests have no chart.
  const hasRelease = 'chart' in deployment;
  return { ...footprint, releaseNames, compared: [...compared, ...kept], hasRelease };
}

function waitingForSlots(driver: Driver, helm: Helm): Driver {
  return {
    ...driver,
    run: (step, context) => helm.inStep(context, () => driver.run(step, context)),
    undo: (step, context) => helm.inStep(context, () => driver.undo(step, context)),
  };
}

async function plan(
  context: HelmPlanContext,
  request: PlanRequest<HelmDeployment>,
): Promise<HelmPlan> {
  const { kube } = context;
  if (kube.release?.mode) {
    return request.operation === 'INSTANTIATE'
      ? planAdoption(context, kube.release, request)
      : planForObserved(kube, request);
  }
  const foreign = await findForeign(kube);
  if (foreign && (request.operation === 'TERMINATE' || request.operation === 'DISOWN')) {
    return { steps: [], deployment: request.deployment, notes: [foreign.message] };
  }
  if (foreign) throw foreign;

  switch (request.operation) {
    case 'INSTANTIATE':
      return planInstantiate(context, request);
    case 'SCALE':
      return planScale(context, request);
    case 'HEAL':
      return planHeal(context, request);
    case 'TERMINATE':
      return planTerminate(context, request);
    case 'DISOWN':
      return planDisown(context, request.deployment);
    case 'CHANGE_EXT_CONN':
      throw new Problem(422, 'Only a VNF on OpenStack has external links to change.');
    case 'MODIFY_INFO':
      return planModify(context, request);
    case 'CHANGE_VNFPKG':
      return (request.sizes ? planReleaseRevert : planChange)(context, request);
    case 'CHANGE_FLAVOUR':
      return planChange(context, { ...request, resizes: true });
    case 'OPERATE':
      return planOperate(context.kube, request);
    case 'CREATE_SNAPSHOT':
      return planSnapshot(context.kube, request);
  }
}

/** Someone else may have taken the release's name since the plan, so each step checks it again. */
async function run(context: HelmStepContext, step: HelmStepData): Promise<StepOutcome> {
  const { kube } = context;
  const foreign = await findForeign(kube);
  if (foreign && ['helm-uninstall', 'helm-disown', 'remove'].includes(step.action)) return DONE;
  if (foreign) throw foreign;

  switch (step.action) {
    case 'helm-claim':
      return retryOnConflict(() => claimRelease(kube, step));
    case 'helm-disown':
      return retryOnConflict(() => disownRelease(kube, step));
    case 'helm-deploy':
      return deploy(context, step);
    case 'helm-amend':
      return amendDeployed(kube, step.namespace, step.edits);
    case 'helm-scale':
      return retryOnConflict(() => scaleRelease(kube, step, 'to'));
    case 'helm-uninstall':
      return uninstall(context, step);
    case 'helm-await':
      return step.phase === 'undo' ? DONE : awaitRelease(kube, step);
    case 'helm-expire':
      return letJobsExpire(kube, step.namespace);
    default:
      return runStep(kube, step);
  }
}

async function undo(context: HelmStepContext, step: HelmStepData): Promise<StepOutcome> {
  const { kube } = context;
  if (await findForeign(kube)) return DONE;

  switch (step.action) {
    case 'helm-claim':
      return retryOnConflict(() => unclaimRelease(kube, step));
    case 'helm-deploy':
      return undoDeploy(context, step);
    case 'helm-amend':
      return amendDeployed(kube, step.namespace, step.undo);
    case 'helm-scale':
      return retryOnConflict(() => scaleRelease(kube, step, 'from'));
    case 'helm-await':
      return step.phase === 'undo' ? awaitRelease(kube, step) : DONE;
    case 'change':
    case 'operate':
    case 'scale':
    case 'surplus':
    case 'take-snapshot':
    case 'try-snapshot':
    case 'replace-claim':
      return undoStep(kube, step);
    default:
      // Definitions and the namespace stay, as they do after a termination.
      return DONE;
  }
}
