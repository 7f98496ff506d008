import type { ChangePackageRequest } from '../../plan-request.js';
import { describe } from '../../kubernetes/api/resources.js';
import { targets } from '../../kubernetes/autoscalers.js';
import { isWorkload } from '../../kubernetes/kinds.js';
import { planScale } from '../../kubernetes/operations/scale.js';
import { withDataReverted } from '../../kubernetes/snapshots/plan-revert.js';
import { lastOf, listed, refusal } from '../../kubernetes/steps.js';
import type { HelmDeployment, HelmPlan, HelmStep } from '../plan-data.js';
import type { HelmPlanContext } from '../program/helm.js';
import { planChange } from './plan-package.js';
import { readSizes } from './vdus.js';

/**
 * An upgrade hook that runs a Pod expects the function to be up, and often migrates its data. A
 * snapshot's data fits its revision already, so such a chart is deployed without its hooks.
 */
export async function planReleaseRevert(
  context: HelmPlanContext,
  request: ChangePackageRequest<HelmDeployment>,
): Promise<HelmPlan> {
  const { deployment, restores = deployment, snapshotData } = request;
  if (restores.releaseName !== deployment.releaseName) {
    throw refusal('The snapshot was taken while the instance had another Helm release.');
  }
  const plan = await withMinimums(context, request, await planChange(context, request));
  const hooks = plan.steps.flatMap(({ data }) => ('dueHooks' in data && data.dueHooks) || []);
  const names = hooks.map(({ ref }) => describe(ref));
  if (!snapshotData || !hooks.some(({ ref }) => isWorkload(ref))) {
    return withDataReverted(context.kube, request, plan);
  }
  const skipped = new Set(names);
  const withoutHooks = (step: HelmStep): HelmStep =>
    step.data.action === 'helm-deploy'
      ? {
          ...step,
          data: { ...step.data, hooks: false, dueHooks: [] },
          effects: step.effects?.filter((each) => !skipped.has(describe(each))),
        }
      : step;
  return withDataReverted(context.kube, request, {
    ...plan,
    steps: plan.steps.map(withoutHooks),
    notes: [...(plan.notes ?? []), `The revert runs no hook of the chart: ${listed(names)}.`],
  });
}

/** Under an autoscaler a size is its minimum, which an upgrade leaves where a scale has put it. */
async function withMinimums(
  { kube }: HelmPlanContext,
  { vdus, sizes = {} }: ChangePackageRequest<HelmDeployment>,
  plan: HelmPlan,
): Promise<HelmPlan> {
  const { deployment } = plan;
  const { counts, refs, autoscalers } = await readSizes(
    kube,
    deployment.namespace,
    deployment.workloads,
  );
  const changes = vdus.flatMap(({ vdu }) => {
    const [ref, from, to] = [refs.get(vdu.id), counts.get(vdu.id), sizes[vdu.id]];
    const isDriven = ref && autoscalers.some((each) => targets(each, ref));
    return isDriven && from && to && from !== to ? { vdu, delta: to - from } : [];
  });
  if (changes.length === 0) return plan;
  const { steps } = await planScale(kube, { operation: 'SCALE', deployment, changes });
  const after = lastOf(plan.steps);
  return { ...plan, steps: [...plan.steps, ...steps.map((step) => ({ ...step, after }))] };
}
