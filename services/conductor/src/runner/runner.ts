import { setImmediate } from 'node:timers/promises';
import { VimSlots } from '@gybe/infra-drivers';
import { LeaseLoop } from '@gybe/lifecycle';
import type { Registry, Settings } from '@gybe/service-kit';
import { isUnderWay, problemDetails, vimEndpointKey } from '@gybe/sol-models';
import {
  LeaseLost,
  operationLeases,
  recordHeartbeat,
  TooLargeToStore,
  type OperationRow,
  type StepRow,
  type Task,
} from '@gybe/store';
import pLimit from 'p-limit';
import { pendingGrant } from '../nfvo/seek-grant.js';
import type { RetryPolicy } from '../retry/policy.js';
import { OperationReporter } from '../telemetry/operation-reporter.js';
import { type Attempt, attemptAndWait, failIfStoring, withResult } from './attempt.js';
import { checkpoint, type CheckpointOptions, type Next } from './checkpoint.js';
import { claim, type ClaimOptions, poisonReason } from './claim.js';
import { fail, isBeyondRollback, type Failure } from './endings.js';
import { reloadJob, type Job } from './job.js';
import { watchLifetime } from './schedule.js';
import { StepExecutor, type StepDependencies } from './step-executor.js';
import { wakeOverdue, Waker } from './waker.js';
import { Watch } from './watch.js';

const SWEEP_INTERVAL_MS = 250;

// Together these stay below the size of the connection pool, so that a backlog of tasks never
// keeps a lease from being renewed.
const CLAIMS_AT_ONCE = 4;
const CHECKPOINTS_AT_ONCE = 6;

export interface RunnerOptions extends StepDependencies {
  conductorId: string;
  policy: RetryPolicy;
  settings: Settings;
  metrics: Registry;
}

/** Advances operations: claim, then rounds of due steps, each followed by a checkpoint. */
export class Runner {
  readonly leases: LeaseLoop<OperationRow>;
  readonly #jobOptions: ClaimOptions & CheckpointOptions;
  readonly #waker: Waker;
  readonly #reporter: OperationReporter;
  readonly #slots: VimSlots;
  readonly #claims = pLimit(CLAIMS_AT_ONCE);
  readonly #checkpoints = pLimit(CHECKPOINTS_AT_ONCE);

  constructor(private readonly options: RunnerOptions) {
    const { conductorId, policy, settings, store, logger, metrics } = options;
    const { stepConcurrency, leaseSeconds } = settings;
    const durationMs = Math.round(leaseSeconds * 1000);
    this.#jobOptions = { owner: conductorId, durationMs, stepConcurrency, policy };
    this.leases = new LeaseLoop(options, {
      leases: operationLeases,
      owner: conductorId,
      durationMs,
      beforeRenewal: (session) => recordHeartbeat(session, conductorId, durationMs),
      onRenewed: (operation) => this.interruptIfCancelled(operation),
    });
    this.#waker = new Waker(store, logger);
    this.#reporter = new OperationReporter(logger, metrics);
    this.#slots = new VimSlots(settings.operationsPerVim);
  }

  /** Begins to renew leases, and to wake the operations whose time has come. */
  start(): void {
    this.leases.start(SWEEP_INTERVAL_MS, (stopping) => wakeOverdue(this.options.store, stopping));
  }

  /**
   * Advances the task's operation until it parks or ends. However this returns or throws, the
   * message may be acknowledged: a task that is not processed stays in the outbox and comes again.
   */
  async process(task: Task): Promise<void> {
    const { store, logger } = this.options;
    const claimed = await this.#claims(() =>
      this.leases.isStopping
        ? undefined
        : store.write('claim', (tx) => claim(tx, task, this.#jobOptions)),
    );
    if (claimed?.outcome === 'taken') this.interruptIfCancelled(claimed.operation);
    if (claimed?.outcome === 'too new') {
      logger.warn('Left an operation for a newer conductor', { operationId: task.subjectId });
    }
    if (claimed?.outcome !== 'claimed') return;

    const { job, due } = claimed;
    this.#reporter.claimed(job.operation);
    try {
      await this.leases.hold(job.lease, (signal) => this.#advance(job, due, signal));
    } catch (error) {
      if (!(error instanceof LeaseLost)) throw error;
      this.#reporter.lost(job.operation);
    }
  }

  /** Makes every job hand its operation over at its next checkpoint, which comes at once. */
  async stop(): Promise<void> {
    await Promise.all([this.leases.stop(), this.#waker.stop()]);
  }

  /** Aborts this conductor's work on an operation, if a forceful cancel is pending. */
  interruptIfCancelled({ id, document }: OperationRow): void {
    if (document.cancelMode === 'FORCEFUL')
      this.leases.interrupt(id, 'The operation is cancelled.');
  }

  async #advance(job: Job, firstDue: StepRow[], signal: AbortSignal): Promise<void> {
    const { lapsedOwners, document } = job.operation;
    const reason = poisonReason(lapsedOwners, this.options.settings.maxTaskAttempts);
    if (reason) return this.#giveUp(job, firstDue, reason);

    const executor = new StepExecutor(this.options, job, signal);
    const attemptAll = (steps: StepRow[]) => this.#attemptAll(job, executor, steps);
    const timeoutMs = this.options.settings.parkAfterSeconds * 1000;
    let due = document.isCancelPending || this.leases.isStopping ? [] : firstDue;
    for (;;) {
      let attempts = await attemptAndWait(due, attemptAll, { timeoutMs, signal });
      let next = await this.#checkpoint(job, attempts, signal).catch((error: unknown) => {
        if (!(error instanceof TooLargeToStore)) throw error;
        attempts = attempts.map((attempt) => failIfStoring(attempt, error));
        return this.#checkpoint(job, attempts, signal);
      });
      if (next.action === 'cancel-coordination') {
        await executor.coordinator.cancelAll();
        next = await this.#checkpoint(job, attempts, signal, { hasCancelled: true });
      }
      if (next.action === 'leave') {
        this.#reporter.left(next.operation);
        const [recorded] = withResult(attempts, 'recorded');
        const isCompleted = recorded && next.operation.state === 'COMPLETED';
        if (isCompleted) await executor.cleanUp(recorded.result.outcome);
        return;
      }
      if (next.action === 'fail') {
        await executor.coordinator.cancelAll();
        const isRefusal = withResult(attempts, 'failed').some(({ result }) => result.isRefusal);
        const isGivenUp = this.#cleansUp(job) && isBeyondRollback(job.operation);
        const observed = isGivenUp ? await executor.observe() : undefined;
        return this.#fail(job, { ...next, isRefusal, observed });
      }
      due = next.action === 'run' ? next.due : [];
      if (withResult(attempts, 'granted').length > 0) {
        // The grant may have named another VIM.
        const granted = await this.options.store.read((session) => reloadJob(session, job));
        return this.#advance(granted, due, signal);
      }
      // SQLite answers without I/O, so a long plan could otherwise starve timers and sockets.
      await setImmediate();
    }
  }

  async #attemptAll(job: Job, executor: StepExecutor, due: StepRow[]): Promise<Attempt[]> {
    const attemptAll = () => Promise.all(due.map((step) => executor.attempt(step)));
    const peer = this.#peerOf(job, due);
    if (!peer) return attemptAll();
    const waitForSlot = (step: StepRow): Attempt => {
      const watch = new Watch();
      watch.add(this.#slots.freeSlot(peer.key));
      const waitingFor = `a free slot on a busy ${peer.kind}`;
      return { step, watch, result: { type: 'waiting', waitingFor, isQueued: true } };
    };
    return (await this.#slots.use(peer.key, attemptAll)) ?? due.map(waitForSlot);
  }

  /** Names what the job's steps call. Like a VIM, an NFVO or a function that hangs fills no other's slots. */
  #peerOf(job: Job, due: StepRow[]): { kind: string; key: string } | undefined {
    if (pendingGrant(this.options.granting, job)) return { kind: 'NFVO', key: 'NFVO' };
    if (due.every(({ kind }) => kind === 'coordination' || kind === 'configuration')) {
      return {
        kind: 'function',
        key: `functions on ${job.vim ? vimEndpointKey(job.vim) : 'none'}`,
      };
    }
    return job.vim && { kind: 'VIM', key: vimEndpointKey(job.vim) };
  }

  /** An aborted job can run no step, so it hands over whatever is left. */
  async #checkpoint(
    job: Job,
    attempts: Attempt[],
    signal: AbortSignal,
    { hasCancelled = false } = {},
  ): Promise<Next> {
    const watchCount = this.#waker.watchCount;
    let next: Next | undefined;
    try {
      next = await this.#checkpoints(() =>
        this.options.store.write('checkpoint', (tx) =>
          checkpoint(tx, job, attempts, {
            ...this.#jobOptions,
            watchCount,
            hasCancelled,
            handOver: this.leases.isStopping || signal.aborted,
          }),
        ),
      );
      return next;
    } finally {
      const goesOn =
        next?.action === 'run' || (next?.action === 'leave' && isUnderWay(next.operation.state));
      const dueNow = new Set(
        next?.action === 'run' ? next.due.map(({ position }) => position) : [],
      );
      for (const { step, result, watch } of attempts) {
        const isWaiting = goesOn && result.type === 'waiting' && !dueNow.has(step.position);
        if (isWaiting) this.#waker.arm(step, watch, watchLifetime(watchCount));
        else watch.release();
      }
    }
  }

  /** Runs nothing, since whatever is due may be what kills its conductors. */
  #giveUp(job: Job, due: StepRow[], reason: string): Promise<void> {
    const steps = due.map(({ summary }) => summary).join('; ');
    const detail = `Stopped because ${reason} while working on: ${steps}`;
    return this.#fail(job, { error: problemDetails(500, detail), updates: [], isRefusal: false });
  }

  async #fail(job: Job, failure: Omit<Failure, 'cleanUp'>): Promise<void> {
    const cleanUp = this.#cleansUp(job);
    const { store, granting } = this.options;
    // Without its grant an operation must not get to PROCESSING, whatever stopped it.
    const isRefusal = failure.isRefusal || pendingGrant(granting, job) !== undefined;
    const ending = { ...failure, isRefusal, cleanUp };
    this.#reporter.left(await store.write('failure', (tx) => fail(tx, job, ending)));
  }

  #cleansUp({ operation }: Job): boolean {
    return operation.isAutomatic && this.options.settings.cleanUpAutomatic;
  }
}
