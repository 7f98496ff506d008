import { Problem, RELEASE_LIST, type PlannedStep } from '@gybe/sol-models';
import type { Plan } from '../../driver.js';
import { lastOf } from '../../kubernetes/steps.js';
import type { DesiredState, PlanRequest } from '../../plan-request.js';
import type { HelmDeployment } from '../plan-data.js';
import { listOf, releasesIn, type ReleaseList } from './record.js';

// This file divides a request among an instance's releases, and joins their plans.

export type ReleasePlan = Plan<unknown, HelmDeployment>;

/** Returns the release's share of the request, or `undefined` if that does not concern it. */
export function shareOf(
  request: Exclude<PlanRequest<ReleaseList>, { operation: 'INSTANTIATE' }>,
  deployment: HelmDeployment,
): PlanRequest<HelmDeployment> | undefined {
  const { releases } = request.deployment;
  // A VDU that a later package has brought is looked for in the first release.
  const isOwn = (vduId: string) =>
    deployment === (releases.find((each) => hasVdu(each, vduId)) ?? releases[0]);
  const sameIn = (record: unknown) =>
    releasesIn(record).find(({ releaseName }) => releaseName === deployment.releaseName);

  switch (request.operation) {
    case 'TERMINATE':
    case 'OPERATE':
      return { ...request, deployment };
    case 'SCALE': {
      const changes = request.changes.filter(({ vdu }) => isOwn(vdu.id));
      return changes.length > 0 ? { ...request, deployment, changes } : undefined;
    }
    case 'HEAL': {
      const vnfcs = request.vnfcs?.filter(({ vduId }) => isOwn(vduId));
      const isPassedOver = Boolean(request.vnfcs?.length) && vnfcs?.length === 0;
      return isPassedOver ? undefined : { ...request, deployment, vnfcs };
    }
    case 'MODIFY_INFO':
    case 'CHANGE_VNFPKG':
    case 'CHANGE_FLAVOUR': {
      const params = request.operation === 'MODIFY_INFO' ? {} : request.additionalParams;
      const stated = Object.keys(params).find(
        (key) => /^helm_|^vdu_mapping$/.test(key) || key === RELEASE_LIST,
      );
      if (stated) throw notForSeveral(`additionalParams.${stated}`);
      const share = {
        deployment,
        vdus: request.vdus.filter(({ vdu }) => isOwn(vdu.id)),
        abandoned: request.abandoned?.map((each) => ({
          ...each,
          deployment: sameIn(each.deployment),
        })),
      };
      return request.operation === 'CHANGE_VNFPKG'
        ? { ...request, ...share, restores: sameIn(request.restores) }
        : { ...request, ...share };
    }
    default:
      throw notForSeveral(request.operation);
  }
}

function hasVdu({ vduMapping, workloads }: HelmDeployment, id: string): boolean {
  return Object.hasOwn(vduMapping, id) || workloads.some(({ vduId }) => vduId === id);
}

function notForSeveral(what: string): Problem {
  return new Problem(422, `${what} is not supported for an instance of several Helm releases.`);
}

/**
 * A release may need those before it, so each waits for the last, and a termination goes backwards.
 * `current` has the records that the plans began from, and is empty in an instantiation.
 */
export function joinPlans(
  plans: ReleasePlan[],
  current: HelmDeployment[],
  operation: PlanRequest['operation'],
): Plan<unknown, ReleaseList> {
  const steps = (operation === 'TERMINATE' ? plans.toReversed() : plans).reduce(appendSteps, []);
  const matchings = plans.flatMap(({ matching }) => matching ?? []);
  const whileRunning = plans.map(
    ({ provisional, deployment }, index) => provisional ?? current[index] ?? deployment,
  );
  return {
    steps,
    deployment: listOf(plans.map(({ deployment }) => deployment)),
    notes: plans.flatMap(({ notes = [] }) => notes),
    desired: joinDesired(plans),
    sizedVdus: plans.flatMap(({ sizedVdus = [] }) => sizedVdus),
    ...(plans.some(({ provisional }) => provisional) && { provisional: listOf(whileRunning) }),
    ...(plans.some(({ changes }) => changes) && {
      changes: plans.flatMap(({ changes = [] }) => changes),
    }),
    ...(matchings.length > 0 && {
      matching: {
        workloads: matchings.flatMap(({ workloads }) => workloads),
        unmatchedVdus: matchings.flatMap(({ unmatchedVdus }) => unmatchedVdus),
      },
    }),
  };
}

function appendSteps(earlier: PlannedStep[], { steps, deployment }: ReleasePlan): PlannedStep[] {
  const { releaseName = '' } = deployment;
  const last = lastOf(earlier);
  const own = steps.map((step) => ({
    ...step,
    id: `${releaseName}:${step.id}`,
    summary: `${releaseName}: ${step.summary}`,
    after: step.after.length > 0 ? step.after.map((id) => `${releaseName}:${id}`) : last,
  }));
  return [...earlier, ...own];
}

/** Each release has its values under its name. */
export function joinDesired(
  parts: Pick<ReleasePlan, 'deployment' | 'desired'>[],
): DesiredState | undefined {
  const states = parts.flatMap(({ deployment: { releaseName = '' }, desired }) =>
    desired ? { ...desired, releaseName } : [],
  );
  if (states.length < parts.length) return undefined;
  return {
    values: Object.fromEntries(states.map(({ releaseName, values }) => [releaseName, values])),
    objects: Object.fromEntries(states.flatMap(({ objects }) => Object.entries(objects))),
    images: [...new Set(states.flatMap(({ images }) => images))],
    hidden: states.flatMap(({ hidden = [] }) => hidden),
  };
}
