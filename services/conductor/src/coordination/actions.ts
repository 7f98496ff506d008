import { rulesFor, type PlanContext } from '@gybe/lifecycle';
import {
  isHandover,
  isStopped,
  Problem,
  requestedCoordination,
  standingCoordination,
  type CoordinationAction,
  type CoordinationOptions,
  type Flavour,
  type LcmRequest,
  type RequestedCoordination,
  type VnfInstance,
  type VnfInterface,
} from '@gybe/sol-models';

const INTERFACE_NAME = 'vnf_lcm_coordination';
const PARAMETER = 'additionalParams/lcmCoordination';

/** An action, with what the instance and the request say of it. */
export interface Action
  extends
    Omit<CoordinationAction, 'stage'>,
    Pick<RequestedCoordination, 'inputParams' | 'endpoint'> {
  /** Where the descriptor says that the function listens. */
  declared?: VnfInterface;
  source: 'descriptor' | 'instance' | 'request';
}

export interface Actions {
  start: Action[];
  end: Action[];
  notes: string[];
}

/**
 * Finds what an operation is to ask. The request's action takes the place of the descriptor's
 * `start` actions, and the instance's is asked where neither has one. The function that runs now is
 * asked at the start, and the one that the operation moves to at the end.
 */
export async function findActions(request: LcmRequest, planning: PlanContext): Promise<Actions> {
  const none = { start: [], end: [], notes: [] };
  // A function that only changes hands goes on as it is.
  if (isHandover(request)) return none;
  const { instance } = planning.before;
  const requested = requestedCoordination(request);
  const { action: named, ...asked } = requested || {};
  const { action: usual, endpointType, ...standing } = standingCoordination(instance);
  const { present, next, tied } = await readDescriptors(request, planning);

  const from = (flavour: Flavour | undefined) => (action: Omit<Action, 'declared'>) => ({
    ...action,
    declared: flavour?.interfaces?.get(INTERFACE_NAME),
  });
  const at = (stage: CoordinationAction['stage']) =>
    tied(stage).map((action) => tuned({ ...action, source: 'descriptor' }, standing));
  const own = (name: string, source: Action['source']) =>
    tuned({ name, endpointType: endpointType ?? 'VNF', source }, standing);
  const fallback = usual !== undefined && at('start').length === 0 ? [own(usual, 'instance')] : [];
  const first = named === undefined ? [...at('start'), ...fallback] : [own(named, 'request')];
  const start = first.map((action) => tuned(action, asked)).map(from(present));
  const end = at('end').map(from(next));

  if (requested && start.length === 0) {
    const reason = `neither the descriptor nor the instance has one for ${request.operation}`;
    throw new Problem(422, `'${PARAMETER}' needs an 'action', as ${reason}.`);
  }
  const isSkipped = requested === false || (isForceful(request) && !requested);
  if (!isSkipped) return { start, end, notes: [] };
  const names = [...new Set([...start, ...end].map(({ name }) => name))].join(', ');
  const why = requested === false ? `'${PARAMETER}' is false` : 'the request is forceful';
  return { ...none, notes: names ? [`${names} is not asked for, since ${why}.`] : [] };
}

function tuned(action: Action, options: Omit<CoordinationOptions, 'action'>): Action {
  const inputParams = { ...action.inputParams, ...options.inputParams };
  return { ...action, ...options, inputParams };
}

async function readDescriptors(request: LcmRequest, { before, openPackage }: PlanContext) {
  const { vnfdId, instantiationState, instantiatedVnfInfo } = before.instance;
  const isUp = instantiationState === 'INSTANTIATED';
  const current = { vnfdId, flavourId: isUp ? instantiatedVnfInfo?.flavourId : undefined };
  const target = { ...current, ...rulesFor(request).target() };
  const flavourOf = async ({ vnfdId: id, flavourId }: typeof current) =>
    flavourId === undefined ? undefined : (await openPackage(id)).vnfd.flavours.get(flavourId);
  const next = await flavourOf(target);
  const present = (await flavourOf(current)) ?? next;

  const tied = (stage: CoordinationAction['stage']) => {
    const general = (stage === 'start' ? present : next)?.coordination ?? [];
    // Either package may describe the change between the two.
    const changes = [present, next]
      .flatMap((flavour) => flavour?.coordination ?? [])
      .filter(({ change }) => change?.from === vnfdId && change.to === target.vnfdId)
      .filter(({ change }) => change?.flavourId === current.flavourId);
    const actions = [...general.filter(({ change }) => !change), ...changes]
      .filter(({ operation }) => operation === request.operation)
      .flatMap((rule) => rule.actions.filter((action) => action.stage === stage));
    return [...new Map(actions.map((action) => [action.name, action])).values()];
  };
  return { present, next, tied };
}

function isForceful(request: LcmRequest): boolean {
  if (request.operation === 'HEAL') return request.params.additionalParams?.force === true;
  return gracePeriodOf(request) === 0;
}

/** How long a stop or a termination lets the function take to leave service. 0 is forceful. */
export function gracePeriodOf({ operation, params }: LcmRequest): number | undefined {
  if (operation === 'TERMINATE') {
    return params.terminationType === 'GRACEFUL' ? params.gracefulTerminationTimeout : 0;
  }
  if (operation !== 'OPERATE' || params.changeStateTo !== 'STOPPED') return undefined;
  return params.stopType === 'GRACEFUL' ? params.gracefulStopTimeout : 0;
}

/** A function that does not run cannot be asked. Its manager can. */
export function canBeAsked(instance: VnfInstance) {
  const runs = instance.instantiationState === 'INSTANTIATED' && !isStopped(instance);
  return ({ endpointType }: Action) => runs || endpointType === 'MGMT';
}
