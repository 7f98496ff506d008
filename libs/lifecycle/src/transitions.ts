import { isFinal, toWireTime, type OperationState, type VnfLcmOpOcc } from '@gybe/sol-models';
import {
  beginPhase,
  endHalfMadeChanges,
  enqueue,
  expireAlarmsOf,
  findInstance,
  freeInstance,
  lockActiveAlarms,
  lockInstance,
  restartPlan,
  reviveSteps,
  updateOperation,
  type OperationResults,
  type OperationRow,
  type Phase,
  type Transaction,
} from '@gybe/store';
import { clearAlarms, raiseAlarm } from './alarms/alarms.js';
import { healAlarmKeys } from './alarms/own-alarms.js';
import { isSync } from './drift/sync.js';
import { announceLcmEvent } from './instances.js';
import { OPERATIONS } from './operations/index.js';
import { reviseHistory } from './revisions/recording.js';
import { releaseSnapshot } from './snapshots/recording.js';

/** Something that follows from a change of state, in the same transaction. `row` has the new state. */
type Effect = (tx: Transaction, row: OperationRow, before: VnfLcmOpOcc) => Promise<void>;

/** The state machine of SOL003 clause 5.6.2, with what follows from each transition, in order. */
const TRANSITIONS: Record<OperationState, Partial<Record<OperationState, Effect[]>>> = {
  STARTING: {
    PROCESSING: [notify],
    ROLLED_BACK: [releaseInstance, notify, raiseFailureAlarms, expireFailureAlarms],
  },
  PROCESSING: {
    COMPLETED: [endSyncedChanges, releaseInstance, notify, clearRepairedAlarms],
    FAILED_TEMP: [notify, raiseFailureAlarms],
  },
  FAILED_TEMP: {
    PROCESSING: [notify, resumePlan],
    ROLLING_BACK: [notify, resumeRollback],
    FAILED: [releaseInstance, notify, expireFailureAlarms],
  },
  ROLLING_BACK: {
    ROLLED_BACK: [releaseInstance, notify, expireFailureAlarms],
    FAILED_TEMP: [notify, raiseFailureAlarms],
  },
  COMPLETED: {},
  FAILED: {},
  ROLLED_BACK: {},
};

/** A fault may pass with no operation. A day is long enough for its alarm to have been seen. */
const FAILURE_ALARM_MS = 24 * 3_600_000;

/** Every change of a locked operation's state goes through here. */
export async function moveOperation(
  tx: Transaction,
  row: OperationRow,
  state: OperationState,
  results: OperationResults = {},
): Promise<void> {
  const effects = TRANSITIONS[row.state][state];
  if (!effects) throw new Error(`Operation ${row.id} cannot go from ${row.state} to ${state}.`);
  const now = await tx.now();
  const before = row.document;
  const document = { ...before, ...results };
  document.operationState = state;
  document.stateEnteredTime = toWireTime(now);
  if (state === 'COMPLETED') delete document.error;
  document.isCancelPending = false;
  delete document.cancelMode;
  await updateOperation(tx, row, { state, document, endedAt: isFinal(state) ? now : null });
  await reviseHistory(tx, row);
  for (const effect of effects) await effect(tx, row, before);
  await releaseSnapshot(tx, row);
}

export function notify(tx: Transaction, { instanceId, document }: OperationRow): Promise<void> {
  const type = 'VnfLcmOperationOccurrenceNotification';
  return announceLcmEvent(tx, instanceId, { type, operation: document });
}

function releaseInstance(tx: Transaction, { instanceId }: OperationRow): Promise<void> {
  return freeInstance(tx, instanceId);
}

async function endSyncedChanges(tx: Transaction, row: OperationRow): Promise<void> {
  if (isSync(row.document)) await endHalfMadeChanges(tx, row.instanceId);
}

/** Steps that are done stay done, unless a rollback has begun since. */
async function resumePlan(tx: Transaction, row: OperationRow): Promise<void> {
  const wasRollingBack = row.phase === 'undo';
  await enterPhase(tx, row, 'do');
  await (wasRollingBack ? restartPlan(tx, row) : reviveSteps(tx, row));
}

/** A rollback that has failed goes on from where it stopped. */
async function resumeRollback(tx: Transaction, row: OperationRow): Promise<void> {
  const wasRollingBack = row.phase === 'undo';
  await enterPhase(tx, row, 'undo');
  await (wasRollingBack ? reviveSteps(tx, row) : beginPhase(tx, row));
}

/** The operation gets its whole deadline again, and a task that takes it to a conductor. */
async function enterPhase(tx: Transaction, row: OperationRow, phase: Phase): Promise<void> {
  await updateOperation(tx, row, { phase, clockStartedAt: await tx.now(), lapsedOwners: [] });
  await enqueue(tx, 'operations', row.id);
}

/** Nobody is watching an automatic operation, unless somebody has cancelled it. */
async function raiseFailureAlarms(tx: Transaction, row: OperationRow, before: VnfLcmOpOcc) {
  if (!row.isAutomatic || before.isCancelPending) return;
  const instance = await lockInstance(tx, row.instanceId);
  if (!instance) return;
  const details = [`operation: ${row.id}`, `detail: ${row.document.error?.detail ?? 'none'}`];
  const failure = { operation: row.document, instance: instance.document, details };
  for (const report of (await OPERATIONS[row.type].failureAlarms?.(failure, tx)) ?? []) {
    await raiseAlarm(tx, instance, { ...report, operationId: row.id });
  }
}

async function expireFailureAlarms(tx: Transaction, row: OperationRow): Promise<void> {
  if (row.isAutomatic) await expireAlarmsOf(tx, row, (await tx.now()) + FAILURE_ALARM_MS);
}

/** Whoever asked for it, a completed operation shows that what had failed now works. */
async function clearRepairedAlarms(tx: Transaction, row: OperationRow): Promise<void> {
  const active = await lockActiveAlarms(tx, row.instanceId);
  if (active.length === 0) return;
  const info = (await findInstance(tx, row.instanceId))?.document.instantiatedVnfInfo;
  const { affectedVnfcs = [] } = row.document.resourceChanges ?? {};
  const repaired = new Set([
    ...healAlarmKeys(affectedVnfcs.filter(({ changeType }) => changeType !== 'REMOVED')),
    ...(OPERATIONS[row.type].repairs?.(row.document, info) ?? []),
  ]);
  await clearAlarms(
    tx,
    active.filter(({ operationId, causeKey }) => operationId === row.id || repaired.has(causeKey)),
  );
}
