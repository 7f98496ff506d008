import { Problem } from '@gybe/sol-models';
import { DONE, type Driver, type StepContext, type VimContext } from '../driver.js';
import { ONLY_A_RELEASE, type PlanRequest } from '../plan-request.js';
import { changesBetween } from '../unified-diff.js';
import { VimFailure, withoutValues } from '../vim-failure.js';
import { cloudAccess, refuseWithoutTrusts } from './access.js';
import { adoptStack } from './adopt.js';
import type { Service } from './api/catalog.js';
import type { CloudPool } from './api/cloud-pool.js';
import { footprintOfServers } from './model/attribution.js';
import { countComputeHosts } from './model/hypervisors.js';
import { observe } from './observe/observe.js';
import type {
  OpenStackDeployment,
  OpenStackPlan,
  OpenStackStepData,
  SavedDisks,
  StackChange,
} from './plan-data.js';
import { planConnectivity } from './plan/plan-connectivity.js';
import { planHeal } from './plan/plan-heal.js';
import { planInstantiate } from './plan/plan-instantiate.js';
import { planOperate } from './plan/plan-operate.js';
import { planPackageChange } from './plan/plan-package-change.js';
import { planScale } from './plan/plan-scale.js';
import { planTerminate } from './plan/plan-terminate.js';
import { desiredStateOf } from './plan/revisions.js';
import { Session, StepSession, type OpenStackDriverOptions } from './session.js';
import { planRevert, refuseIfSnapshotted } from './snapshots/plan-revert.js';
import {
  checkCopies,
  NO_WAY_BACK,
  releaseVolumes,
  restoreDisks,
  revertVolume,
} from './snapshots/restore.js';
import { deleteSaved } from './snapshots/storage.js';
import { copyDisk, copyVolume, dropCopy, planSnapshot } from './snapshots/take.js';
import { applyStack } from './steps/apply-stack.js';
import { deleteStack, deleteSuperseded } from './steps/delete.js';
import { deleteImages, uploadImage } from './steps/images.js';
import { reattachPorts } from './steps/reattach-ports.js';
import { deleteServer, setPower, shutDown } from './steps/servers.js';
import { givenTexts } from './template/hidden.js';

const NEEDED_SERVICES: Service[] = ['orchestration', 'compute', 'image', 'network'];

/** A cloud may have many zones to try, and a failed server takes a while to delete. */
const CAPACITY_RETRIES = {
  attempts: 6,
  attemptsPerPlace: 1,
  backoffSeconds: 5,
  maxBackoffSeconds: 60,
};
const RECORD_ONLY =
  'The servers stay as they are: on OpenStack, only change_vnfpkg rolls out another package.';

const NO_CHANGE_OF_FLAVOUR =
  'A VNF on OpenStack cannot change its flavour. Terminate it, and instantiate the new flavour.';

const NO_PROMETHEUS_RULE =
  'A PrometheusRule needs a Kubernetes cluster. `gybe rules` prints the rules for servers.';

/** One Heat stack holds the whole of an instance. */
export function createOpenStackDriver(options: OpenStackDriverOptions, clouds: CloudPool): Driver {
  const sessionOf = (context: VimContext) => new Session(clouds.get(context.vim), context, options);
  const stepSessionOf = (context: StepContext) =>
    new StepSession(clouds.get(context.vim), context, options);

  const driver: Driver<OpenStackStepData, OpenStackDeployment> = {
    retry: {
      deadlineSeconds: options.deadlineSeconds,
      capacity: CAPACITY_RETRIES,
    },

    async check(vim, signal) {
      const cloud = clouds.get(vim);
      const { catalog } = await cloud.login(signal);
      // `urlOf` throws, with advice, unless the region and the interface select exactly one
      // endpoint.
      for (const service of NEEDED_SERVICES) catalog.urlOf(service);
      await cloud.checkEndpoints(catalog);
      return { regions: catalog.regions };
    },

    access: cloudAccess(clouds),

    async plan(request, context) {
      const planned = await plan(sessionOf(context), request);
      if ('deployment' in request) {
        await refuseIfSnapshotted(sessionOf(context), request.deployment, planned);
      }
      const before = 'deployment' in request ? desiredStateOf(request.deployment) : undefined;
      const desired =
        request.operation === 'TERMINATE' ? undefined : desiredStateOf(planned.deployment);
      return { ...planned, desired, changes: planned.changes ?? changesBetween(before, desired) };
    },

    readDesired: ({ deployment }) => Promise.resolve(desiredStateOf(deployment)),

    run: async (step, context) => run(stepSessionOf(context), step),

    undo: async (step, context) => undo(stepSessionOf(context), step),

    adopt: async (request, context) => adoptStack(sessionOf(context), request),

    observe: async (deployment, context) => observe(sessionOf(context), deployment),

    countHosts: async (vim, signal) => countComputeHosts(clouds.get(vim), signal),

    cleanUp: async ({ superseded = [] }, context) =>
      deleteSuperseded(sessionOf(context), superseded),

    deleteSnapshot: async (data, context) => deleteSaved(sessionOf(context), data as SavedDisks),

    footprint: (_deployment, vnfcs = []) => footprintOfServers(vnfcs),

    close: () => clouds.close(),
  };
  return driver;
}

function run(session: StepSession, step: OpenStackStepData) {
  switch (step.action) {
    case 'apply':
      return apply(session, step, step.mark);
    case 'delete-stack':
      return deleteStack(session, step.stackId);
    case 'delete-server':
      return deleteServer(session, step.serverId);
    case 'shut-down':
      return shutDown(session, step);
    case 'set-power':
      return setPower(session, step.serverId, step.to);
    case 'upload-image':
      return uploadImage(session, step);
    case 'delete-images':
      return deleteImages(session, (id) => !step.keep.includes(id));
    case 'copy-volume':
      return copyVolume(session, step);
    case 'copy-disk':
      return copyDisk(session, step);
    case 'check-copies':
      return checkCopies(session, step.saved);
    case 'release-volumes':
      return releaseVolumes(session, step);
    case 'revert-volume':
      return revertVolume(session, step);
    case 'restore-disks':
      return restoreDisks(session, step);
  }
}

async function undo(session: StepSession, step: OpenStackStepData) {
  if (step.action === 'upload-image') return deleteImages(session, (id) => id === step.imageId);
  if (step.action === 'set-power') return setPower(session, step.serverId, step.from);
  if ('sourceId' in step) return dropCopy(session, step);
  if (['release-volumes', 'revert-volume', 'restore-disks'].includes(step.action)) {
    throw new VimFailure('permanent', NO_WAY_BACK);
  }
  if (step.action !== 'apply' || !step.undo) return DONE;
  if (step.undo === 'delete') return deleteStack(session);
  const { to } = step.undo;
  const outcome = await apply(session, step.undo, `${step.mark}-undo`);
  if (!outcome.done || 'template' in to) return outcome;
  return reattachPorts(session, Object.keys(to.resources));
}

function apply(session: StepSession, change: StackChange, mark: string) {
  return withoutValues(givenTexts(change.to.nfv), applyStack(session, change, mark));
}

async function plan(
  session: Session,
  request: PlanRequest<OpenStackDeployment>,
): Promise<OpenStackPlan> {
  if ('additionalParams' in request && request.additionalParams?.prometheusRule) {
    throw new Problem(422, NO_PROMETHEUS_RULE);
  }
  switch (request.operation) {
    case 'INSTANTIATE':
      await refuseWithoutTrusts(session.cloud, session.context.signal);
      return planInstantiate(session, request);
    case 'SCALE':
      return planScale(session, request);
    case 'HEAL':
      return planHeal(session, request);
    case 'TERMINATE':
      return planTerminate(session, request);
    case 'DISOWN':
      throw new Problem(422, ONLY_A_RELEASE);
    case 'CHANGE_EXT_CONN':
      return planConnectivity(session, request);
    case 'CHANGE_VNFPKG':
      return (request.sizes ? planRevert : planPackageChange)(session, request);
    case 'CHANGE_FLAVOUR':
      throw new Problem(422, NO_CHANGE_OF_FLAVOUR);
    case 'OPERATE':
      return planOperate(session, request);
    case 'CREATE_SNAPSHOT':
      return planSnapshot(session, request);
    case 'MODIFY_INFO':
      return { steps: [], deployment: request.deployment, notes: [RECORD_ONLY] };
  }
}
