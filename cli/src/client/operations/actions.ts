import {
  canRollBack,
  describeVersionChange,
  isUnderWay,
  type OperationState,
} from '@gybe/sol-models';
import { term } from '../filter.js';
import { instanceNames, resolveInstance, resolveOperation } from '../resolve.js';
import { printFacts, printLines, printTable } from '../output.js';
import { told, type Result, type Session } from '../session.js';
import { follow, verdictOn } from './follow.js';
import { latestOperations, describeStep, readPlan, type Operation, type Step } from './listing.js';
import { changesOf, conclude, type WaitOptions } from './perform.js';

export interface ListOptions {
  state?: string;
  limit: number;
  all?: boolean;
}

export async function listOperations(
  { api, progress }: Session,
  text: string | undefined,
  { state, limit, all }: ListOptions,
): Promise<Result> {
  const terms = [
    ...(text === undefined
      ? []
      : [term('eq', 'vnfInstanceId', (await resolveInstance(api, text)).id)]),
    ...(state === undefined ? [] : [term('eq', 'operationState', state)]),
  ];
  const found = (await latestOperations(api, all ? Infinity : limit + 1, terms)).toReversed();
  const operations = all ? found : found.slice(0, limit);
  if (operations.length < found.length) progress.line(`The newest ${limit}; --all shows the rest.`);
  const nameOf = await instanceNames(
    api,
    operations.map(({ vnfInstanceId }) => vnfInstanceId),
  );
  const rows = operations.map((each) => [
    each.startTime,
    nameOf(each.vnfInstanceId),
    each.operation,
    each.operationState,
    each.isAutomaticInvocation ? 'automatic' : 'request',
    each.id,
  ]);
  return {
    json: operations,
    print() {
      const none = terms.length > 0 ? 'No operation matches.' : 'No operation has run.';
      if (rows.length === 0) printLines(none);
      else printTable(['STARTED', 'INSTANCE', 'OPERATION', 'STATE', 'ORIGIN', 'ID'], rows);
    },
  };
}

/** Only when it has waited does an operation that has not completed fail the command. */
export async function showOperation(
  session: Session,
  text: string,
  { wait, timeout }: WaitOptions,
): Promise<Result> {
  const { api } = session;
  const { id, vnfInstanceId } = await resolveOperation(api, text);
  const planned = await (wait ? follow(session, id, timeout) : readPlan(api, id));
  // The first edition that has `lcmCoordinations`.
  const edition = { Version: '2.1.0' };
  const { body } = await api.send('GET', `/vnflcm/v2/vnf_lcm_op_occs/${id}`, undefined, edition);
  const operation = { ...(body as Operation), ...planned };
  const nameOf = await instanceNames(api, [vnfInstanceId]);
  return {
    json: { operation },
    failure: wait && planned.operationState !== 'COMPLETED' ? verdictOn(planned) : undefined,
    print() {
      printFacts({
        Id: id,
        Operation: planned.operation,
        Instance: nameOf(vnfInstanceId),
        Goes: planned.versions && describeVersionChange(planned.versions),
        State: planned.operationState,
        Started: planned.startTime,
        By: planned.requestedBy,
        Error: planned.error?.detail,
      });
      printSteps('STEP', planned.plan.do);
      printSteps('ROLLBACK STEP', planned.plan.undo);
      printCoordinations(operation);
      const rest = [...changesOf(operation), ...planned.notes.map((note) => `Note: ${note}`)];
      if (rest.length > 0) printLines('', ...rest);
    },
  };
}

function printSteps(title: string, steps: Step[]): void {
  if (steps.length === 0) return;
  const rows = steps.map((step) => {
    const { state, attempts, startedAt = '', endedAt = '' } = step;
    const ms = Date.parse(endedAt) - Date.parse(startedAt);
    const took = Number.isNaN(ms) ? undefined : `${(ms / 1000).toFixed(2)}s`;
    return [state, attempts, took, describeStep(step)];
  });
  printLines('');
  printTable(['STATE', 'TRIES', 'TOOK', title], rows);
}

function printCoordinations({ lcmCoordinations = [], rejectedLcmCoordinations = [] }: Operation) {
  const rows = [
    ...rejectedLcmCoordinations.map((each) => [
      each.rejectionTime,
      each.coordinationActionName,
      each.endpointType,
      `put off until ${each.delay}`,
    ]),
    ...lcmCoordinations.map((each) => [
      each.startTime,
      each.coordinationActionName,
      each.endpointType,
      each.coordinationResult ?? (each.endTime ? 'given up' : 'under way'),
    ]),
  ].sort(([a = ''], [b = '']) => a.localeCompare(b));
  if (rows.length === 0) return;
  printLines('');
  printTable(['ASKED', 'COORDINATION', 'OF', 'RESULT'], rows);
}

export type Instruction = 'retry' | 'rollback' | 'fail' | 'cancel';

/** The states in which each instruction has done what it was for. */
const GOALS: Record<Instruction, OperationState[]> = {
  retry: ['COMPLETED'],
  rollback: ['ROLLED_BACK'],
  fail: ['FAILED'],
  cancel: ['FAILED_TEMP', 'ROLLED_BACK'],
};

export async function instruct(
  session: Session,
  instruction: Instruction,
  text: string,
  options: WaitOptions & { force?: boolean },
): Promise<Result> {
  const operation = await resolveOperation(session.api, text);
  const { id, operation: type, operationState: state } = operation;
  if (session.isDryRun) {
    const isDue = instruction === 'cancel' ? isUnderWay(state) : state === 'FAILED_TEMP';
    if (!isDue || (instruction === 'rollback' && !canRollBack(type))) {
      throw new Error(`${type} operation ${id} is ${state}, and allows no ${instruction}.`);
    }
    const verb = instruction === 'rollback' ? 'roll back' : instruction;
    return told(session, { operation }, `Would ${verb} ${type} operation ${id}.`);
  }
  const cancelMode = options.force ? 'FORCEFUL' : 'GRACEFUL';
  const body = instruction === 'cancel' ? ({ cancelMode } as const) : undefined;
  await session.api.request(`POST /vnflcm/v2/vnf_lcm_op_occs/{id}/${instruction}`, {
    params: { id },
    body,
  });
  return conclude(session, id, options, GOALS[instruction]);
}
