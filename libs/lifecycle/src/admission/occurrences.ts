import { OPERATION_SPECS, publicParams, toWireTime, type VnfLcmOpOcc } from '@gybe/sol-models';
import {
  beginPhase,
  enqueue,
  insertAuditEntry,
  insertOperation,
  updateOperation,
  type InstanceRow,
  type Instruction,
  type OperationInput,
  type OperationResults,
  type OperationRow,
  type Origin,
  type Transaction,
} from '@gybe/store';
import { beginRevision } from '../revisions/recording.js';
import { claimSnapshot, snapshotIdIn } from '../snapshots/recording.js';
import { notify } from '../transitions.js';

/** A client that retries in a loop must not grow the row for ever. The start is always kept. */
const MAX_INSTRUCTIONS = 100;

export interface NewOperation {
  id: string;
  project: string;
  instanceId: string;
  isAutomatic: boolean;
  origin: Origin | undefined;
  order: OperationInput;
  warnings?: string[];
}

/** Writes an operation with its revision, its first step and its first task. */
export async function beginOperation(
  tx: Transaction,
  given: NewOperation,
  instance: InstanceRow,
): Promise<VnfLcmOpOcc> {
  const row = await newOperationRow(tx, given);
  await insertOperation(tx, row);
  await beginRevision(tx, row, given.order.request, instance);
  await claimSnapshot(tx, row, given.order.request, instance);
  await beginPhase(tx, row);
  await enqueue(tx, 'operations', row.id);
  await notify(tx, row);
  // A request has an entry of its own.
  if (!tx.actor) await auditUnrequested(tx, given);
  return row.document;
}

function auditUnrequested(tx: Transaction, given: NewOperation) {
  const { id, project, instanceId, isAutomatic, origin, order } = given;
  return insertAuditEntry(tx, {
    caller: origin?.name ?? 'gybe',
    project,
    action: `Begin ${order.request.operation} ${isAutomatic ? 'automatically' : 'in a rollout'}`,
    outcome: 'accepted',
    vnfInstanceId: instanceId,
    operationId: id,
  });
}

/** Records an operation that this transaction has carried out. It never holds its instance. */
export async function recordCompletedOperation(
  tx: Transaction,
  given: NewOperation,
  results: OperationResults,
): Promise<VnfLcmOpOcc> {
  const begun = await newOperationRow(tx, given);
  const document = { ...begun.document, ...results, operationState: 'COMPLETED' as const };
  const row = { ...begun, state: document.operationState, endedAt: await tx.now(), document };
  await insertOperation(tx, row);
  await notify(tx, begun);
  await notify(tx, row);
  return document;
}

async function newOperationRow(
  tx: Transaction,
  { id, project, instanceId, isAutomatic, origin, order, warnings = [] }: NewOperation,
): Promise<OperationRow> {
  const now = await tx.now();
  const type = order.request.operation;
  const state = OPERATION_SPECS[type].skipsGrant ? 'PROCESSING' : 'STARTING';
  return {
    id,
    project,
    instanceId,
    type,
    state,
    isAutomatic,
    endedAt: null,
    phase: 'do',
    clockStartedAt: now,
    parkedUntil: null,
    leaseOwner: null,
    leaseEpoch: 0,
    leaseExpiresAt: null,
    lapsedOwners: [],
    instructions: [instructionOf('start', now, origin)],
    order: tx.vault.encrypt(order),
    document: {
      id,
      operationState: state,
      stateEnteredTime: toWireTime(now),
      startTime: toWireTime(now),
      vnfInstanceId: instanceId,
      operation: type,
      isAutomaticInvocation: isAutomatic,
      operationParams: publicParams(order.request),
      isCancelPending: false,
      vnfSnapshotInfoId: snapshotIdIn(order.request),
      ...(warnings.length > 0 && { warnings }),
    },
  };
}

function instructionOf(
  action: Instruction['action'],
  at: number,
  { name, requestId, traceparent }: Origin = { name: 'gybe' },
): Instruction {
  return { action, at, name, requestId, traceparent };
}

/** Notes that the transaction's actor has asked for something on a locked operation. */
export async function recordInstruction(
  tx: Transaction,
  row: OperationRow,
  action: Instruction['action'],
): Promise<void> {
  const instructions = [
    ...(row.instructions ?? []),
    instructionOf(action, await tx.now(), tx.actor),
  ];
  if (instructions.length > MAX_INSTRUCTIONS) instructions.splice(1, 1);
  await updateOperation(tx, row, { instructions });
}
