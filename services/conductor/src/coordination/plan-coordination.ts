import { findEndpoint, type OperationPlan, type PlanContext } from '@gybe/lifecycle';
import type { OutgoingHttp } from '@gybe/service-kit';
import {
  endpointOf,
  Problem,
  type LcmRequest,
  type PlannedStep,
  type VnfInstance,
} from '@gybe/sol-models';
import type { DecryptedInstance, StepRow } from '@gybe/store';
import { driverFor, type Drivers } from '../drivers.js';
import { planOperation } from '../planning/plan.js';
import { canBeAsked, findActions, gracePeriodOf, type Action } from './actions.js';
import { CoordinationClient } from './client.js';
import { inWaves, withAsksAtEnd, withAsksBefore } from './graph.js';
import { findServing, readRemovals, type Vnfc } from './removals.js';
import { coordinationStep, type CoordinationStep } from './step.js';
import { withStockScript } from './stock-script.js';

const DEFAULT_TIMEOUT_SECONDS = 600;
/** A VNFC that is down has nothing to drain, and an outage lasts until it is replaced. */
const DEAD_TIMEOUT_SECONDS = 30;
const MAX_NAMES_IN_SUMMARY = 5;

export interface CoordinationDependencies {
  http: OutgoingHttp;
  drivers: Drivers;
}

interface Context extends CoordinationDependencies {
  request: LcmRequest;
  planning: PlanContext;
  notes: Set<string>;
}

/** The operation's whole plan: its own steps and hooks, and the steps that ask the function. */
export async function planCoordinated(
  dependencies: CoordinationDependencies,
  request: LcmRequest,
  planning: PlanContext,
): Promise<OperationPlan> {
  const actions = await findActions(request, planning);
  const start = actions.start.filter(canBeAsked(planning.before.instance));
  const plan = await planOperation(request, start.length > 0 ? namingRemovals(planning) : planning);
  // Only a modification does its work with no step.
  if (plan.steps.length === 0 && request.operation !== 'MODIFY_INFO') return plan;

  const context = { ...dependencies, request, planning, notes: new Set(actions.notes) };
  const scripted = await withStockScript(plan.steps, context, 'do');
  const drained = await withStartActions(scripted, start, plan.outcome, context);
  const goesOn = planning.alerted ? 'unless-refused' : undefined;
  const steps = withAsksAtEnd(drained, endSteps(actions.end, plan.outcome, context, { goesOn }));
  checkEndpoints(steps, context);
  return { ...plan, steps, notes: [...(plan.notes ?? []), ...context.notes] };
}

/**
 * A rollback must work when the function does not, so it waits for no drain. If the operation has
 * asked for one, it asks for the `end` actions, which put back into service what was drained.
 */
export async function withRollbackCoordination(
  plan: OperationPlan,
  given: Omit<Context, 'notes'>,
  done: Pick<StepRow, 'kind' | 'name' | 'effects' | 'startedAt'>[],
): Promise<OperationPlan> {
  const context = { ...given, notes: new Set<string>() };
  const effects = new Map(done.map((step) => [step.name, step.effects ?? []]));
  const steps = await withStockScript(plan.steps, context, 'undo', ({ id }) => effects.get(id));
  const hasAsked = done.some(({ kind, startedAt }) => kind === 'coordination' && startedAt);
  const { end } = hasAsked ? await findActions(given.request, given.planning) : { end: [] };
  const told = end.map((each) => ({
    ...each,
    inputParams: { ...each.inputParams, isRollback: true },
  }));
  const asks = endSteps(told, plan.outcome, context, { goesOn: 'unless-refused' });
  return { ...plan, steps: withAsksAtEnd(steps, asks), notes: [...context.notes] };
}

function namingRemovals(planning: PlanContext): PlanContext {
  const connect: PlanContext['connect'] = () => {
    const { driver, context } = planning.connect();
    const plan: typeof driver.plan = (request) =>
      driver.plan({ ...request, namesRemovals: true }, context);
    return { driver: { ...driver, plan }, context };
  };
  return { ...planning, connect };
}

async function withStartActions(
  steps: PlannedStep[],
  actions: Action[],
  outcome: DecryptedInstance,
  context: Context,
): Promise<PlannedStep[]> {
  if (actions.length === 0) return steps;
  const { request, planning, drivers } = context;
  const driver = () => driverFor(drivers, planning.connect().context.vim.vimType);
  const { removedBy, rolled } = await readRemovals(
    { steps, outcome },
    { request, planning, driver },
  );
  const waves = inWaves(steps, removedBy);
  const removed = waves.flatMap(({ items }) => items);
  const serving = await findServing(removed, planning, driver);
  // The request may bring the address or the login.
  const instance = { ...planning.before.instance, extensions: outcome.instance.extensions };

  return withAsksBefore(waves, (vnfcs, wave) =>
    actions.flatMap((action, position) => {
      if (vnfcs.length === 0 && action.source === 'instance') return [];
      const endpoint = locate(action, instance, context);
      if (!endpoint) return [];
      const data = {
        ...dataOf(action, endpoint),
        inputParams: { ...action.inputParams, ...paramsOf(vnfcs, rolled) },
      };
      const isServing = vnfcs.some((vnfc) => serving.has(vnfc));
      const limits = limitsOf(action, { isServing, timeoutSeconds: data.timeoutSeconds }, context);
      const id = `coordinate:${wave + 1}:${position + 1}`;
      return coordinationStep(id, { ...data, ...limits }, occasionOf(vnfcs, rolled));
    }),
  );
}

/** Silence stops an operation only if going on would cut off service that could be saved. */
function limitsOf(
  { source }: Action,
  { isServing, timeoutSeconds }: { isServing: boolean; timeoutSeconds: number },
  { request, planning }: Context,
): Partial<CoordinationStep> {
  const grace = gracePeriodOf(request) || undefined;
  if (request.operation === 'HEAL' && !isServing) {
    const shorter = Math.min(timeoutSeconds, DEAD_TIMEOUT_SECONDS);
    return { goesOn: 'unless-refused', timeoutSeconds: shorter };
  }
  // An alert may mean that the function hangs, though its VNFCs look well.
  if (planning.alerted || (!isServing && source !== 'request')) {
    return { goesOn: 'unless-refused', timeoutSeconds: grace ?? timeoutSeconds };
  }
  // SOL003 has a function shut down when its graceful timeout ends, drained or not.
  return grace ? { goesOn: 'after-timeout', timeoutSeconds: grace } : {};
}

function endSteps(
  actions: Action[],
  outcome: DecryptedInstance,
  context: Context,
  limits: Partial<CoordinationStep>,
): PlannedStep[] {
  return actions.filter(canBeAsked(outcome.instance)).flatMap((action, position) => {
    const { endpointType, declared } = action;
    const isLate = endpointType === 'VNF' && declared && !endpointOf(outcome.instance, 'VNF').url;
    const endpoint = isLate ? { outcome, declared } : locate(action, outcome.instance, context);
    if (!endpoint) return [];
    const data = { ...dataOf(action, endpoint), ...limits };
    return coordinationStep(`coordinate:end:${position + 1}`, data, ', after the changes');
  });
}

function dataOf(
  { name, endpointType, inputParams = {}, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: Action,
  endpoint: CoordinationStep['endpoint'],
): CoordinationStep {
  const hasParams = Object.keys(inputParams).length > 0;
  return {
    action: name,
    endpointType,
    endpoint,
    timeoutSeconds,
    ...(hasParams && { inputParams }),
  };
}

/** A descriptor may offer an action to a manager that this site does not have, which is no error. */
function locate(action: Action, instance: VnfInstance, { notes }: Context) {
  const { name, endpointType, declared, source, endpoint: given } = action;
  // The instance's login never goes to an address that a request brings.
  if (given) return given;
  const endpoint = findEndpoint(instance, endpointType, declared);
  if (endpoint) return endpoint;
  const field = `extensions.vnfEndpoints.${endpointType.toLowerCase()}.url`;
  const message = `${name} cannot be asked for, since the instance has no ${field}.`;
  if (source !== 'descriptor') throw new Problem(422, message);
  notes.add(message);
  return undefined;
}

/** Refuses now, while nothing has changed, an endpoint that could never be called. */
function checkEndpoints(steps: PlannedStep[], { http }: Context): void {
  for (const step of steps.filter(({ kind }) => kind === 'coordination')) {
    const { action, endpoint, goesOn } = step.data as CoordinationStep;
    if (!('url' in endpoint) || goesOn === 'unless-refused') continue;
    try {
      new CoordinationClient(http, endpoint);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw new Problem(422, `${action} cannot be asked for. ${error.message}`);
    }
  }
}

/**
 * The VIM replaces the VNFCs of a rolling update at its own pace, and they serve until then. So they
 * have a field of their own: a function that drained them all at once would serve nobody.
 */
function paramsOf(vnfcs: Vnfc[], rolled: ReadonlySet<Vnfc>) {
  const idsOf = (isRolled: boolean) =>
    vnfcs.filter((vnfc) => rolled.has(vnfc) === isRolled).map(({ id }) => id);
  const rolling = idsOf(true);
  return {
    vnfcInstanceIds: idsOf(false),
    ...(rolling.length > 0 && { rollingVnfcInstanceIds: rolling }),
  };
}

function occasionOf(vnfcs: Vnfc[], rolled: ReadonlySet<Vnfc>): string {
  if (vnfcs.length === 0) return ', before the changes';
  const names = vnfcs.map(({ resource }) => resource.computeResource.resourceId);
  const listed = names.length > MAX_NAMES_IN_SUMMARY ? `${names.length} VNFCs` : names.join(', ');
  return `, before ${vnfcs.every((vnfc) => rolled.has(vnfc)) ? 'rolling' : 'taking away'} ${listed}`;
}
