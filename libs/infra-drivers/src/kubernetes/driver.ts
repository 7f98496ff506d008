import { Problem } from '@gybe/sol-models';
import { DONE, type Driver, type Plan, type StepOutcome, type VimContext } from '../driver.js';
import { ONLY_A_RELEASE, type PlanRequest } from '../plan-request.js';
import { VimFailure } from '../vim-failure.js';
import { clusterAccess } from './access/access.js';
import { readRenewal } from './access/tokens.js';
import { InstanceReader, Reader, retryOnConflict, StepClient } from './api/client.js';
import { ClusterPool, type ClusterPoolOptions } from './api/cluster-pool.js';
import { readCapabilities } from './api/discovery.js';
import { unless } from './api/failures.js';
import { applyObject, postObject } from './apply.js';
import { removeObject } from './delete.js';
import { findDrift, reportOf } from './drift/find-drift.js';
import { planHealOrSync } from './drift/plan-sync.js';
import { recreatePod, replacePods } from './heal/replace-pods.js';
import { countNodes, inspectPods } from './inspect.js';
import { readApplied, readInventory } from './inventory.js';
import { letExpire } from './jobs.js';
import { NAMESPACES } from './kinds.js';
import { changesOfStep, desiredStateOf } from './object-changes.js';
import { readObjectTree } from './object-tree.js';
import { footprintOf, observe } from './observe.js';
import { adopt } from './operations/adopt.js';
import { planInstantiate } from './operations/instantiate.js';
import { operateWorkload, planOperate } from './operations/operate.js';
import { planScale, scaleWorkload, undoScale } from './operations/scale.js';
import { runSurplusStep, undoSurplusStep, withSurplusNamed } from './operations/surplus.js';
import { planTerminate } from './operations/terminate.js';
import type { KubernetesDeployment, SavedClaims, StepData } from './plan-data.js';
import { planSnapshot } from './snapshots/plan-snapshot.js';
import { withDataReverted } from './snapshots/plan-revert.js';
import { revertClaim, undoRevertClaim } from './snapshots/revert-claim.js';
import {
  deleteFallbacks,
  deleteSaved,
  dropSnapshot,
  takeSnapshot,
} from './snapshots/volume-snapshots.js';
import { runMutation } from './update/mutate.js';
import { planContainerUpdate } from './update/plan-container-update.js';
import { planPackageChange } from './update/plan-package-change.js';
import { awaitObject } from './wait.js';

export function createKubernetesDriver(
  options: ClusterPoolOptions,
  clusters = new ClusterPool(options),
): Driver {
  const readerOf = (context: VimContext) => new InstanceReader(clusters.get(context.vim), context);

  // Each method is async, so that bad connection info rejects like any other failure.
  const driver: Driver<StepData, KubernetesDeployment> = {
    async check(vim, signal) {
      readRenewal(vim);
      return check(new Reader(clusters.get(vim), signal));
    },
    access: clusterAccess(clusters),
    capabilities: async (vim, signal) => readCapabilities(new Reader(clusters.get(vim), signal)),

    async plan(request, context) {
      const reader = readerOf(context);
      return withSurplusNamed(reader, request, await plan(reader, request));
    },

    async changesOf({ steps }, context) {
      const reader = readerOf(context);
      return (await Promise.all(steps.map(({ data }) => changesOfStep(reader, data)))).flat();
    },
    async readDesired({ deployment, readArtifact: readCurrentArtifact }, context) {
      const inventory = await readInventory(readerOf(context), { deployment, readCurrentArtifact });
      return desiredStateOf([...inventory.values()]);
    },

    run: async (step, context) => runStep(new StepClient(clusters.get(context.vim), context), step),
    undo: async (step, context) =>
      undoStep(new StepClient(clusters.get(context.vim), context), step),
    observe: async (deployment, context) => observe(readerOf(context), deployment),
    readObjects: async (deployment, context) => readObjectTree(readerOf(context), deployment),
    async readDrift(request, context) {
      const reader = readerOf(context);
      const applied = request.only?.size === 0 ? [] : await readApplied(reader, request);
      return reportOf(await findDrift(reader, request, applied), request.deployment);
    },
    inspect: async (vnfcs, vim, signal) =>
      inspectPods(new Reader(clusters.get(vim), signal), vnfcs),
    countHosts: async (vim, signal) => countNodes(new Reader(clusters.get(vim), signal)),
    adopt: async (request, context) => adopt(readerOf(context), request),
    cleanUp: async ({ fallbacks = [] }, context) => deleteFallbacks(readerOf(context), fallbacks),
    deleteSnapshot: async (data, context) => deleteSaved(readerOf(context), data as SavedClaims),
    footprint: footprintOf,
    close: () => clusters.close(),
  };
  return driver;
}

async function plan(
  reader: InstanceReader,
  request: PlanRequest<KubernetesDeployment>,
): Promise<Plan<StepData, KubernetesDeployment>> {
  switch (request.operation) {
    case 'INSTANTIATE':
      return planInstantiate(reader, request);
    case 'SCALE':
      return { ...(await planScale(reader, request)), deployment: request.deployment };
    case 'HEAL':
      return {
        ...(await planHealOrSync(reader, request, () => readApplied(reader, request))),
        deployment: request.deployment,
      };
    case 'TERMINATE':
      return { steps: await planTerminate(reader, request), deployment: request.deployment };
    case 'DISOWN':
      throw new Problem(422, ONLY_A_RELEASE);
    case 'CHANGE_EXT_CONN':
      throw new Problem(422, 'Only a VNF on OpenStack has external links to change.');
    case 'MODIFY_INFO':
      return planContainerUpdate(reader, request);
    case 'CHANGE_VNFPKG':
      return withDataReverted(reader, request, await planPackageChange(reader, request));
    case 'CHANGE_FLAVOUR':
      return planPackageChange(reader, request);
    case 'OPERATE':
      return planOperate(reader, request);
    case 'CREATE_SNAPSHOT':
      return planSnapshot(reader, request);
  }
}

async function check(reader: Reader): Promise<{ regions: string[] }> {
  // Any authenticated user may read this, and no anonymous one.
  const action = `log in to ${reader.cluster.endpoint}`;
  const { kind } = await reader.call<{ kind?: string }>({ path: '/api', action });
  if (kind !== 'APIVersions') {
    throw new VimFailure('permanent', `Could not ${action}: it is not a Kubernetes API server`);
  }
  const namespaces = await unless([403], reader.list(NAMESPACES, { onlyMetadata: true }));
  return { regions: namespaces?.map(({ metadata }) => metadata.name) ?? [] };
}

export function runStep(client: StepClient, step: StepData): Promise<StepOutcome> {
  return retryOnConflict(async () => {
    switch (step.action) {
      case 'apply':
        return applyObject(client, step);
      case 'restore':
        return applyObject(client, step, { keepsExisting: true });
      case 'await':
        return awaitObject(client, step);
      case 'expire':
        return letExpire(client, step.ref);
      case 'post':
        return postObject(client, step);
      case 'scale':
        return scaleWorkload(client, step);
      case 'surplus':
        return runSurplusStep(client, step);
      case 'replace':
        return replacePods(client, step);
      case 'recreate':
        return recreatePod(client, step);
      case 'remove':
        return removeObject(client, step, step.gracePeriodSeconds);
      case 'change':
        return runMutation(client, step.forward);
      case 'operate':
        return operateWorkload(client, step, step.to);
      case 'take-snapshot':
        return takeSnapshot(client, step);
      case 'try-snapshot':
      case 'save-claim':
      case 'replace-claim':
        return revertClaim(client, step);
      case 'join':
        return DONE;
    }
  });
}

/** The other steps either change nothing or belong to operations that are never rolled back. */
export function undoStep(client: StepClient, step: StepData): Promise<StepOutcome> {
  return retryOnConflict(async () => {
    if (step.action === 'apply') return removeObject(client, step);
    if (step.action === 'change') return runMutation(client, step.backward);
    if (step.action === 'surplus') return undoSurplusStep(client, step);
    if (step.action === 'operate') return operateWorkload(client, step, step.from);
    if (step.action === 'take-snapshot') return dropSnapshot(client, step.snapshot);
    if ('snapshotId' in step) return undoRevertClaim(client, step);
    return step.action === 'scale' ? undoScale(client, step) : DONE;
  });
}
