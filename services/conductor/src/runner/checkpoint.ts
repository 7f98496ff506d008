import {
  recordPlannedRevision,
  recordPlannedSnapshot,
  recordSnapshotResources,
} from '@gybe/lifecycle';
import { problemDetails, type ProblemDetails } from '@gybe/sol-models';
import {
  finishSteps,
  nextSteps,
  operationLeases,
  releaseOperation,
  saveDeployment,
  storePlan,
  updateOperation,
  updateStep,
  type OperationRow,
  type ScheduledStep,
  type Transaction,
} from '@gybe/store';
import { isCoordinating } from '../coordination/coordinator.js';
import type { RetryPolicy } from '../retry/policy.js';
import { withResult, type Attempt } from './attempt.js';
import { complete, endTask, halt, leaveStarting } from './endings.js';
import type { Job } from './job.js';
import { schedule, type StepUpdate } from './schedule.js';

/** An operation's error quotes this many steps, of however many stopped it. */
const ERRORS_QUOTED = 3;

export interface CheckpointOptions {
  owner: string;
  stepConcurrency: number;
  policy: RetryPolicy;
}

/** What the runner does after a checkpoint. Only the last does not leave it holding the lease. */
export type Next =
  | { action: 'run'; due: ScheduledStep[] }
  | { action: 'fail'; error: ProblemDetails; updates: StepUpdate[] }
  /** Nothing is committed. The checkpoint is to be made again afterwards. */
  | { action: 'cancel-coordination' }
  | { action: 'leave'; operation: OperationRow };

/**
 * Commits a round of attempts under the fence, and finds what is due next. If nothing is, the
 * operation parks or ends here, in the transaction that also marks the task processed.
 */
export async function checkpoint(
  tx: Transaction,
  job: Job,
  attempts: Attempt[],
  options: CheckpointOptions & { handOver: boolean; watchCount: number; hasCancelled?: boolean },
): Promise<Next> {
  const row = await operationLeases.lock(tx, job.lease);
  const { cancelMode } = row.document;
  if (cancelMode && !options.hasCancelled && isCoordinating(row.document)) {
    return { action: 'cancel-coordination' };
  }
  const leave = { action: 'leave', operation: row } as const;
  const done = withResult(attempts, 'done');
  await finishSteps(
    tx,
    row,
    done.map(({ step }) => step),
  );
  await addWarnings(
    tx,
    row,
    done.flatMap(({ result }) => result.notes ?? []),
  );
  const resourceIds = done.flatMap(({ result }) => Object.entries(result.resourceIds ?? {}));
  await recordSnapshotResources(tx, row, new Map(resourceIds));

  if (cancelMode) {
    const reasons = await reasonsStuck(tx, row, attempts);
    const detail = [`The operation was cancelled (${cancelMode}).`, ...reasons].join(' ');
    await halt(tx, job, row, problemDetails(409, detail));
    return leave;
  }
  const [recorded] = withResult(attempts, 'recorded');
  if (recorded) {
    await finishSteps(tx, row, [recorded.step]);
    await complete(tx, job, row, recorded.result.outcome);
    return leave;
  }
  for (const { step, result } of withResult(attempts, 'planned')) {
    await leaveStarting(tx, row);
    await storePlan(tx, row, result.plan.steps, result.plan.outcome);
    await recordPlannedRevision(tx, row, result.plan);
    await recordPlannedSnapshot(tx, row, result.plan);
    const { notes = [], provisional } = result.plan;
    if (provisional) await saveDeployment(tx, { ...job.before, deployment: provisional });
    await addWarnings(tx, row, notes);
    await finishSteps(tx, row, [step]);
  }

  // The job has old credentials, so its failures do not count, and it is claimed afresh.
  const isRenewed = row.renewedAccess !== job.operation.renewedAccess;
  const judged = isRenewed ? [] : attempts;
  const failure = await reschedule(tx, row, judged, { ...options, vimType: job.vim?.vimType });
  if (failure) return failure;
  if (row.lapsedOwners.length > 0 && attempts.length > 0) {
    await updateOperation(tx, row, { lapsedOwners: [] });
  }

  if (options.handOver || isRenewed) {
    await releaseOperation(tx, job.lease, row);
    return leave;
  }
  const now = await tx.now();
  const steps = await nextSteps(tx, row, options.stepConcurrency);
  const due = steps.filter(({ dueAt }) => dueAt <= now);
  if (due.length > 0) return { action: 'run', due };
  if (!steps[0]) throw new Error(`Operation ${row.id} is ${row.state}, but has no step to run.`);
  await endTask(tx, job, row, steps[0].dueAt);
  return leave;
}

/** Says what kept the unfinished steps from ending, as last seen. */
async function reasonsStuck(tx: Transaction, row: OperationRow, attempts: Attempt[]) {
  const steps = await nextSteps(tx, row, ERRORS_QUOTED);
  const reasons = steps.flatMap((step) => {
    const { result } = attempts.find((each) => each.step.position === step.position) ?? {};
    const waitingFor = result?.type === 'waiting' ? result.waitingFor : step.waitingFor;
    const failure = result?.type === 'failed' ? result.failure : step.failures.at(-1);
    if (waitingFor && result?.type !== 'failed') return `It was waiting for ${waitingFor}`;
    return failure ? `Its last attempt had failed: ${failure.detail}` : [];
  });
  return [...new Set(reasons)].map((reason) => reason.replace(/\.?$/, '.'));
}

async function addWarnings(tx: Transaction, row: OperationRow, notes: string[]): Promise<void> {
  if (notes.length === 0) return;
  const warnings = [...new Set([...(row.document.warnings ?? []), ...notes])];
  await updateOperation(tx, row, { document: { ...row.document, warnings } });
}

/** Steps that stop the operation stay due, so that a crash before it stops only repeats them. */
async function reschedule(
  tx: Transaction,
  row: OperationRow,
  attempts: Attempt[],
  {
    owner,
    policy,
    vimType,
    watchCount,
  }: CheckpointOptions & { vimType?: string; watchCount: number },
): Promise<Next | undefined> {
  const { type: operation, clockStartedAt } = row;
  const now = await tx.now();
  const options = {
    operation,
    vimType,
    policy,
    clockStartedAt,
    conductorId: owner,
    watchCount,
    now,
  };
  const updates = withResult(attempts, 'waiting', 'failed').map((one) => schedule(one, options));

  const errors = updates.flatMap(({ error }) => error ?? []);
  if (errors[0]) {
    const details = [...new Set(errors.map(({ detail }) => detail))].slice(0, ERRORS_QUOTED);
    return { action: 'fail', error: { ...errors[0], detail: details.join('; ') }, updates };
  }
  for (const { step, changes } of updates) await updateStep(tx, step, changes);
  return undefined;
}
