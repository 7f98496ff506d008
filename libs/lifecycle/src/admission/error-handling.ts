import {
  canRollBack,
  isUnderWay,
  Problem,
  problemDetails,
  type CancelMode,
  type VnfLcmOpOcc,
} from '@gybe/sol-models';
import {
  enqueue,
  listSteps,
  lockOperation,
  stopSteps,
  updateOperation,
  type OperationRow,
  type Transaction,
} from '@gybe/store';
import { moveOperation } from '../transitions.js';
import { recordInstruction } from './occurrences.js';

// SOL003's error handling tasks: retry, rollback, fail and cancel.

export function unknownOperation(id: string): Problem {
  return new Problem(404, `Operation occurrence ${id} not found.`);
}

export async function retryOperation(tx: Transaction, id: string): Promise<void> {
  const row = await lockFailed(tx, id);
  await recordInstruction(tx, row, 'retry');
  await moveOperation(tx, row, 'PROCESSING');
}

export async function rollBackOperation(tx: Transaction, id: string): Promise<void> {
  const row = await lockFailed(tx, id);
  // SOL003 answers 404 for a task that an operation does not support.
  if (!canRollBack(row.type)) {
    throw new Problem(404, `A ${row.type} operation cannot be rolled back. Retry it or fail it.`);
  }
  await refuseIfIrreversible(tx, id);
  await recordInstruction(tx, row, 'rollback');
  await moveOperation(tx, row, 'ROLLING_BACK');
}

/** The rollback must not even begin: a retry after it would run the whole plan again, on changed data. */
async function refuseIfIrreversible(tx: Transaction, id: string): Promise<void> {
  const begun = (await listSteps(tx, id)).find(
    ({ startedAt, effects }) => startedAt !== null && effects?.some((each) => each.isIrreversible),
  );
  if (!begun) return;
  const fault = `The step '${begun.summary}' has begun, and cannot be undone.`;
  throw new Problem(409, `${fault} Retry the operation, or fail it.`);
}

export async function failOperation(tx: Transaction, id: string): Promise<VnfLcmOpOcc> {
  const row = await lockFailed(tx, id);
  await recordInstruction(tx, row, 'fail');
  await moveOperation(tx, row, 'FAILED');
  return row.document;
}

/** A pending GRACEFUL cancel may be made FORCEFUL, but not the other way round. */
export async function cancelOperation(
  tx: Transaction,
  id: string,
  mode: CancelMode,
): Promise<void> {
  const row = await lockKnown(tx, id);
  if (!isUnderWay(row.state)) {
    throw new Problem(409, `Operation occurrence ${id} is ${row.state}: nothing is under way.`);
  }
  if (row.document.cancelMode === 'FORCEFUL') return;
  await recordInstruction(tx, row, 'cancel');
  const document = { ...row.document, isCancelPending: true, cancelMode: mode };
  await updateOperation(tx, row, { document, parkedUntil: null });
  // The task reaches a parked operation. A conductor that has the lease sees the flag by itself.
  await enqueue(tx, 'operations', row.id);
}

/** Ends a locked operation where it is, with nothing undone, and frees its instance. */
export async function abandonOperation(tx: Transaction, row: OperationRow): Promise<void> {
  const error = problemDetails(409, 'The operation was abandoned after a database restore.');
  await stopSteps(tx, row);
  await updateOperation(tx, row, { parkedUntil: null, leaseOwner: null, leaseExpiresAt: null });
  if (row.state === 'STARTING') return moveOperation(tx, row, 'ROLLED_BACK', { error });
  await moveOperation(tx, row, 'FAILED_TEMP', { error });
  await moveOperation(tx, row, 'FAILED');
}

async function lockFailed(tx: Transaction, id: string): Promise<OperationRow> {
  const row = await lockKnown(tx, id);
  if (row.state !== 'FAILED_TEMP') {
    throw new Problem(409, `Operation occurrence ${id} is ${row.state}, not FAILED_TEMP.`);
  }
  return row;
}

async function lockKnown(tx: Transaction, id: string): Promise<OperationRow> {
  const row = await lockOperation(tx, id);
  if (!row) throw unknownOperation(id);
  return row;
}
