import { namesReleaseList, type FoundTree } from '@gybe/sol-models';
import type { DriftReport, Driver, Footprint, Observation, VimContext } from '../../driver.js';
import type { InstantiateRequest, PlanRequest } from '../../plan-request.js';
import type { HelmDeployment } from '../plan-data.js';
import { splitInstantiation } from './parameters.js';
import { joinDesired, joinPlans, shareOf, type ReleasePlan } from './plan.js';
import { isReleaseList, releasesIn, type ReleaseList } from './record.js';
import type { Repositories } from './repository.js';

/**
 * Lets the Helm driver carry out `using_helm_install_param` of Tacker's v1, by which an instance may
 * be several releases. Each is planned and read as if it were the only one. Its steps name it, so they
 * run as they are. A list of one makes an ordinary instance.
 */
export function withReleaseLists(helm: Driver, repositories: Repositories): Driver {
  const ofEach = <T>({ releases }: ReleaseList, read: (release: HelmDeployment) => Promise<T>) =>
    Promise.all(releases.map(read));

  return {
    ...helm,
    async plan(request, context) {
      if (request.operation === 'INSTANTIATE') {
        const isList = namesReleaseList(request.additionalParams);
        return isList
          ? planInstantiation(helm, repositories, request, context)
          : helm.plan(request, context);
      }
      const { deployment: list } = request;
      if (!isReleaseList(list)) return helm.plan(request, context);
      const plans = await ofEach(list, async (deployment) => {
        const share = shareOf(request as Parameters<typeof shareOf>[0], deployment);
        return share ? planRelease(helm, share, context) : { steps: [], deployment };
      });
      return joinPlans(plans, list.releases, request.operation);
    },

    async observe(list, context) {
      if (!isReleaseList(list)) return helm.observe(list, context);
      return joinObservations(list, await ofEach(list, (each) => helm.observe(each, context)));
    },

    async readObjects(record, context) {
      const records = isReleaseList(record) ? record.releases : [record];
      const trees = await Promise.all(
        records.map(async (each) => helm.readObjects?.(each, context)),
      );
      return joinTrees(trees.flatMap((tree) => tree ?? []));
    },

    async readDesired(request, context) {
      if (!isReleaseList(request.deployment)) return helm.readDesired?.(request, context);
      return joinDesired(
        await ofEach(request.deployment, async (deployment) => ({
          deployment,
          desired: await helm.readDesired?.({ ...request, deployment }, context),
        })),
      );
    },

    async readDrift(request, context) {
      const reports = releasesIn(request.deployment).map(async (deployment) =>
        helm.readDrift?.({ ...request, deployment }, context),
      );
      return joinReports((await Promise.all(reports)).flatMap((report) => report ?? []));
    },

    footprint(deployment, vnfcs) {
      const footprintOf = (each: unknown) => helm.footprint?.(each, vnfcs) ?? { workloads: [] };
      return isReleaseList(deployment)
        ? joinFootprints(deployment, deployment.releases.map(footprintOf))
        : footprintOf(deployment);
    },
  };
}

async function planInstantiation(
  helm: Driver,
  repositories: Repositories,
  request: InstantiateRequest,
  context: VimContext,
) {
  const shares = await splitInstantiation(request, repositories);
  const names = shares.map(({ additionalParams }) => additionalParams.helm_release_name);
  const earlier = releasesIn(request.leftBehind);
  const plans = shares.map((share, index) => {
    // What an attempt with manifests has left goes on the first release's record.
    if (earlier.length === 0 && index === 0) return planRelease(helm, share, context);
    // A release of an earlier attempt that is not named again must be noticed by one of them.
    const releases = earlier.filter(
      ({ releaseName }) => releaseName === names[index] || !names.includes(releaseName),
    );
    return planRelease(helm, { ...share, leftBehind: { releases } }, context);
  });
  const [only] = plans.length === 1 ? plans : [];
  return only ?? joinPlans(await Promise.all(plans), [], 'INSTANTIATE');
}

function planRelease(helm: Driver, request: PlanRequest, context: VimContext) {
  return helm.plan(request, context) as Promise<ReleasePlan>;
}

function merged<T>(records: (Record<string, T> | undefined)[]): Record<string, T> {
  return Object.fromEntries(records.flatMap((record) => Object.entries(record ?? {})));
}

function joinObservations({ namespace }: ReleaseList, all: Observation[]): Observation {
  return {
    vnfcs: all.flatMap(({ vnfcs }) => vnfcs),
    replicas: merged(all.map(({ replicas }) => replicas)),
    autoscaled: all.flatMap(({ autoscaled = [] }) => autoscaled),
    drift: all.flatMap(({ drift = [] }) => drift),
    missingVdus: all.flatMap(({ missingVdus = [] }) => missingVdus),
    containers: {
      workloads: all.flatMap(({ containers }) => containers?.workloads ?? []),
      services: all.flatMap(({ containers }) => containers?.services ?? []),
    },
    metadata: {
      namespace,
      tenant: namespace,
      vdu_reses: merged(all.map(({ metadata }) => metadata.vdu_reses as Record<string, unknown>)),
      releases: all.map(({ metadata: { release_name, revision, helm_chart_path } }) => ({
        release_name,
        revision,
        helm_chart_path,
      })),
    },
  };
}

/** Findings about the releases themselves share one key. */
function joinReports(reports: DriftReport[]): DriftReport {
  const findings = new Map<string, string[]>();
  for (const [key, text] of reports.flatMap((report) => Object.entries(report.findings))) {
    findings.set(key, [...(findings.get(key) ?? []), text]);
  }
  return {
    findings: Object.fromEntries([...findings].map(([key, texts]) => [key, texts.join(' ')])),
    changes: reports.flatMap(({ changes }) => changes),
    ...(reports.some(({ needsRedeployment }) => needsRedeployment) && { needsRedeployment: true }),
  };
}

function joinTrees(trees: FoundTree[]): FoundTree {
  return {
    objects: trees.flatMap(({ objects }) => objects),
    events: trees
      .flatMap(({ events }) => events)
      .sort((a, b) => b.lastSeenAt.localeCompare(a.lastSeenAt)),
    notes: [...new Set(trees.flatMap(({ notes }) => notes))],
  };
}

function joinFootprints({ namespace }: ReleaseList, all: Footprint[]): Footprint {
  return {
    namespace,
    releaseNames: all.flatMap(({ releaseNames = [] }) => releaseNames),
    workloads: all.flatMap(({ workloads }) => workloads),
    objects: all.flatMap(({ objects = [] }) => objects),
    compared: all.flatMap(({ compared = [] }) => compared),
    hasRelease: true,
  };
}
