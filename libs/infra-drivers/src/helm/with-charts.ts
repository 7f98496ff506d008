import {
  isAdoption,
  isJsonObject,
  namesReleaseList,
  Problem,
  type JsonObject,
} from '@gybe/sol-models';
import type { Driver } from '../driver.js';
import type { PlanRequest } from '../plan-request.js';
import { isKubernetesDeployment } from '../kubernetes/inventory.js';
import { releasesIn } from './release-list/record.js';

/**
 * This wraps every step of a Helm plan, because the Helm driver undoes even the Kubernetes driver's
 * steps in its own way.
 */
interface ChartStep {
  ofChart: unknown;
}

/**
 * Returns the driver of a Kubernetes VIM. In SOL003 the VIM's type names the cluster and the
 * package decides how to deploy on it, so an instance that is a chart is handed to Helm.
 */
export function withCharts(kubernetes: Driver, helm: Driver): Driver {
  const step =
    (method: 'run' | 'undo'): Driver['run'] =>
    (data, context) =>
      isChartStep(data) ? helm[method](data.ofChart, context) : kubernetes[method](data, context);
  const driverOf = (deployment: unknown) => (isRelease(deployment) ? helm : kubernetes);

  return {
    ...kubernetes,
    async plan(request, context) {
      if (!needsHelm(request)) return kubernetes.plan(request, context);
      const plan = await helm.plan(request, context);
      const steps = plan.steps.map((each) => ({ ...each, data: { ofChart: each.data } }));
      return { ...plan, steps };
    },
    async changesOf(plan, context) {
      const steps = plan.steps.map((each) =>
        isChartStep(each.data) ? { ...each, data: each.data.ofChart } : each,
      );
      return (await driverOf(plan.deployment).changesOf?.({ ...plan, steps }, context)) ?? [];
    },
    readDesired: async (request, context) =>
      driverOf(request.deployment).readDesired?.(request, context),
    run: step('run'),
    undo: step('undo'),
    observe: (deployment, context) => driverOf(deployment).observe(deployment, context),
    readDrift: async (request, context) =>
      (await driverOf(request.deployment).readDrift?.(request, context)) ?? {
        findings: {},
        changes: [],
      },
    readObjects: helm.readObjects?.bind(helm),
    examineRelease: helm.examineRelease?.bind(helm),
    footprint: helm.footprint?.bind(helm),
  };
}

/**
 * Returns, by VDU id, the manifests that `vdu_reses` shows masked. Only an instance that was made from
 * manifests has any. This needs no VIM, so it takes the record of any driver.
 */
export function appliedManifests(deployment: unknown): JsonObject {
  if (!isKubernetesDeployment(deployment) || isRelease(deployment)) return {};
  return Object.fromEntries(deployment.workloads.map(({ vduId, manifest }) => [vduId, manifest]));
}

function needsHelm(request: PlanRequest): boolean {
  const namesChart =
    'additionalParams' in request && 'helm_chart_path' in (request.additionalParams ?? {});
  if (request.operation === 'INSTANTIATE') {
    const { additionalParams } = request;
    return namesChart || isAdoption(additionalParams) || namesReleaseList(additionalParams);
  }
  if (isRelease(request.deployment) || !namesChart) return isRelease(request.deployment);
  throw new Problem(422, 'An instance that was made from manifests cannot become a Helm release.');
}

function isRelease(deployment: unknown): boolean {
  return releasesIn(deployment).length > 0;
}

function isChartStep(data: unknown): data is ChartStep {
  return isJsonObject(data) && 'ofChart' in data;
}
