import { VimFailure, type Plan } from '@gybe/infra-drivers';
import {
  checkRequest,
  type CapabilitiesResult,
  type ExaminationRequest,
  type ExaminationResult,
  type PlanContext,
  type Planner,
  type Preview,
  type PreviewRequest,
  type PreviewResult,
  type VimCheckResult,
} from '@gybe/lifecycle';
import {
  Problem,
  problemDetails,
  SourceError,
  type ProblemDetails,
  type VimConnectionInfo,
} from '@gybe/sol-models';
import {
  planCoordinated,
  type CoordinationDependencies,
} from './coordination/plan-coordination.js';
import { driverFor, type Drivers } from './drivers.js';
import { createPlanContext, loadSnapshot, type PlanDependencies } from './planning/context.js';
import { diffOfPlans } from './revisions.js';

// The answers to calls that a client waits for, outside any operation.

/** Takes a request as far as an operation gets before it stores its plan. */
export function preview(
  dependencies: PlanDependencies & CoordinationDependencies,
  question: PreviewRequest,
  signal: AbortSignal,
): Promise<PreviewResult> {
  return orRefusal(signal, () => plan(dependencies, question, signal));
}

async function plan(
  dependencies: PlanDependencies & CoordinationDependencies,
  { instanceId, request }: PreviewRequest,
  signal: AbortSignal,
): Promise<Preview> {
  // The checks take row locks, and so need a transaction. It writes nothing.
  const snapshot = await dependencies.store.write('preview', async (tx) => {
    const { row, order } = await checkRequest(tx, instanceId, request);
    return loadSnapshot(tx, row, order);
  });
  const planning = createPlanContext(dependencies, snapshot, { signal });
  const plans: Plan[] = [];
  const {
    steps,
    notes = [],
    matching,
    outcome,
  } = await planCoordinated(dependencies, snapshot.request, keepingPlans(planning, plans));
  return {
    steps: steps.map(({ id, summary, after, effects = [] }) => ({ id, summary, after, effects })),
    notes,
    ...matching,
    scaleStatus: outcome.instance.instantiatedVnfInfo?.scaleStatus ?? [],
    confidential: { diff: await diffOfPlans(dependencies, planning, plans) },
  };
}

/** Adds each plan that the driver makes to `plans`, so that no operation has to hand its own on. */
function keepingPlans(planning: PlanContext, plans: Plan[]): PlanContext {
  const connect: PlanContext['connect'] = () => {
    const { driver, context } = planning.connect();
    const planner: Planner = {
      observe: (deployment) => driver.observe(deployment, context),
      readDrift: driver.readDrift?.bind(driver),
      async plan(request) {
        const made = await driver.plan(request, context);
        plans.push(made);
        return made;
      },
    };
    return { driver: planner, context };
  };
  return { ...planning, connect };
}

export function examineRelease(
  { drivers }: Pick<PlanDependencies, 'drivers'>,
  { instanceId, project, vim, chart, ...query }: ExaminationRequest,
  signal: AbortSignal,
): Promise<ExaminationResult> {
  return orRefusal(signal, async () => {
    const found = await driverFor(drivers, vim.vimType).examineRelease?.(
      { ...query, chart: chart === undefined ? undefined : Buffer.from(chart, 'base64') },
      { instanceId, project, vim, signal },
    );
    if (!found) throw new Problem(422, `A VIM of type ${vim.vimType} has no Helm releases.`);
    const { files: contents, ...examination } = found;
    const files = [...contents].map(([path, bytes]): [string, string] => [
      path,
      bytes.toString('base64'),
    ]);
    return { ...examination, confidential: { files } };
  });
}

export async function checkVim(
  drivers: Drivers,
  vim: VimConnectionInfo,
  signal: AbortSignal,
): Promise<VimCheckResult> {
  try {
    return await driverFor(drivers, vim.vimType).check(vim, signal);
  } catch (error) {
    if (signal.aborted) return { refusal: 'The VIM did not answer in time.' };
    if (error instanceof VimFailure || error instanceof Problem) return { refusal: error.message };
    throw error;
  }
}

export function readCapabilities(
  drivers: Drivers,
  vim: VimConnectionInfo,
  signal: AbortSignal,
): Promise<CapabilitiesResult> {
  return orRefusal(signal, async () => {
    const capabilities = await driverFor(drivers, vim.vimType).capabilities?.(vim, signal);
    if (!capabilities) throw new Problem(422, 'The VIM is no Kubernetes cluster.');
    return capabilities;
  });
}

/** Turns the failures that a client should see into a refusal. `signal` is the work's time limit. */
export async function orRefusal<Answer>(
  signal: AbortSignal,
  work: () => Promise<Answer>,
): Promise<Answer | { refusal: ProblemDetails }> {
  try {
    return await work();
  } catch (error) {
    if (signal.aborted) return { refusal: problemDetails(503, 'The VIM did not answer in time.') };
    if (error instanceof Problem) return { refusal: error.toDetails() };
    if (error instanceof SourceError) return { refusal: problemDetails(422, error.message) };
    if (!(error instanceof VimFailure)) throw error;
    // An operation would try again after a transient failure. Here that is left to the client.
    const status = error.failureClass === 'transient' ? 503 : error.status;
    return { refusal: problemDetails(status, error.message) };
  }
}
