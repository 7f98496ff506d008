import { VimFailure, type StepContext } from '@gybe/infra-drivers';
import { Interrupted, type OperationPlan, type PlanContext } from '@gybe/lifecycle';
import {
  crashPoint,
  describeFailure,
  describeFault,
  type LogFields,
  type Logger,
} from '@gybe/service-kit';
import { Problem, SourceError } from '@gybe/sol-models';
import {
  LeaseLost,
  listSteps,
  operationLeases,
  startedSteps,
  StoreUnavailable,
  updateStep,
  type DecryptedInstance,
  type StepRow,
} from '@gybe/store';
import { withConfiguration, type ConfigurationStep } from '../configuration/plan-configuration.js';
import { sendConfiguration } from '../configuration/send-configuration.js';
import { Coordinator, type CoordinatorDependencies } from '../coordination/coordinator.js';
import { planCoordinated, withRollbackCoordination } from '../coordination/plan-coordination.js';
import type { CoordinationStep } from '../coordination/step.js';
import { driverFor } from '../drivers.js';
import { ensureGrantRequest } from '../hooks/hook-grant.js';
import { withHooks, type HookStep } from '../hooks/plan-hooks.js';
import { runHook, type HookContext } from '../hooks/run-hook.js';
import { pendingGrant, seekGrant, type Granting } from '../nfvo/seek-grant.js';
import { createPlanContext, type PlanDependencies } from '../planning/context.js';
import { observeVnfcs, reversePlan } from '../planning/plan.js';
import { inStepSpan, logFieldsOf } from '../telemetry/operation-trace.js';
import type { Attempt, Result } from './attempt.js';
import type { Job } from './job.js';
import { Watch } from './watch.js';

const CLEAN_UP_MS = 10_000;
/** A coordination request in flight gets this long, or it could be neither cancelled nor resumed. */
const COORDINATION_GRACE_MS = 2000;

export interface StepDependencies extends PlanDependencies, CoordinatorDependencies {
  logger: Logger;
  /** This is undefined with the built-in NFVO. */
  granting: Granting | undefined;
}

/** Runs the steps of one job. It works on the VIM, and commits only what others answer. */
export class StepExecutor {
  readonly coordinator: Coordinator;
  readonly #planning: PlanContext;
  readonly #logFields: LogFields;

  constructor(
    private readonly dependencies: StepDependencies,
    private readonly job: Job,
    private readonly signal: AbortSignal,
  ) {
    this.#planning = createPlanContext(dependencies, job, { signal });
    this.coordinator = new Coordinator(dependencies, job, this.#planning);
    this.#logFields = logFieldsOf(job.operation);
  }

  /** Never rejects. A step that could not reach the database is merely interrupted. */
  async attempt(step: StepRow): Promise<Attempt> {
    const watch = new Watch();
    const graceMs = step.kind === 'coordination' ? COORDINATION_GRACE_MS : 0;
    const result = await inStepSpan(this.job.operation, step, () =>
      this.#unlessAborted(() => this.#run(step, watch), graceMs).catch((error: unknown) =>
        this.#classify(error),
      ),
    );
    const fields = { ...this.#logFields, step: step.summary };
    if (result.type === 'failed') {
      const { failureClass, detail: reason } = result.failure;
      this.dependencies.logger.warn('An attempt at a step failed', {
        ...fields,
        failureClass,
        reason,
      });
    } else {
      this.dependencies.logger.debug('Ran a step', { ...fields, result: result.type });
    }
    return { step, result, watch };
  }

  /** Returns the instance as it was, with the VNFCs that it has now, if the VIM will tell. */
  observe(): Promise<DecryptedInstance | undefined> {
    const observed = this.#unlessAborted(() => observeVnfcs(this.job.before, this.#planning));
    return observed.catch(() => undefined);
  }

  /** Never rejects: the operation has COMPLETED, whatever becomes of this. */
  async cleanUp({ deployment, instance }: DecryptedInstance): Promise<void> {
    if (!this.job.vim || instance.instantiationState !== 'INSTANTIATED') return;
    try {
      const { context } = this.#planning.connect();
      const driver = driverFor(this.dependencies.drivers, context.vim.vimType);
      // The job's own signal aborts as soon as its lease is found to be released.
      await driver.cleanUp?.(deployment, { ...context, signal: AbortSignal.timeout(CLEAN_UP_MS) });
    } catch (error) {
      const fields = { ...this.#logFields, reason: describeFailure(error) };
      this.dependencies.logger.warn('Left a clean-up to the next operation', fields);
    }
  }

  async #run(step: StepRow, watch: Watch): Promise<Result> {
    const { store } = this.dependencies;
    const data = store.vault.decrypt(step.data);
    switch (step.kind) {
      case 'plan': {
        const granting = pendingGrant(this.dependencies.granting, this.job);
        if (granting)
          return seekGrant({ ...granting, store }, this.job, this.#planning, this.signal);
        const plan = await (step.phase === 'do' ? this.#plan() : this.#planRollback());
        return { type: 'planned', plan };
      }
      case 'hook':
        await runHook(data as HookStep, this.#hookContext);
        return { type: 'done' };
      case 'coordination':
        return this.coordinator.run(step, data as CoordinationStep, this.signal);
      case 'configuration':
        return sendConfiguration(step, data as ConfigurationStep, {
          ...this.#hookContext,
          http: this.dependencies.http,
        });
      case 'vim': {
        const { context } = this.#planning.connect();
        const driver = driverFor(this.dependencies.drivers, context.vim.vimType);
        const stepContext: StepContext = {
          ...context,
          avoid: step.avoid,
          attempt: step.attempts,
          startedAt: step.startedAt ?? undefined,
          wakeOn: (source) => watch.add(source),
          report: (waitingFor) =>
            store.write('report-wait', async (tx) => {
              await operationLeases.lock(tx, this.job.lease);
              await updateStep(tx, step, { waitingFor });
            }),
          write: (change) => this.#write(change),
        };
        const outcome = await driver[step.phase === 'do' ? 'run' : 'undo'](data, stepContext);
        return outcome.done
          ? { type: 'done', notes: outcome.notes, resourceIds: outcome.resourceIds }
          : { type: 'waiting', waitingFor: outcome.waitingFor };
      }
      case 'record': {
        const planned = data as DecryptedInstance;
        // A rollback with nothing to undo must succeed even if the VIM is what went wrong.
        const needsVim = this.job.vim && (step.phase === 'do' || step.after.length > 0);
        const completed = step.phase === 'do' ? this.job.request.operation : undefined;
        const outcome = needsVim ? await observeVnfcs(planned, this.#planning, completed) : planned;
        return { type: 'recorded', outcome };
      }
    }
  }

  async #plan(): Promise<OperationPlan> {
    const plan = await planCoordinated(this.dependencies, this.job.request, this.#planning);
    if (plan.steps.some(({ kind }) => kind === 'hook')) await ensureGrantRequest(this.#hookContext);
    return plan;
  }

  get #hookContext(): HookContext {
    const { job, signal } = this;
    return {
      ...this.dependencies,
      job,
      planning: this.#planning,
      signal,
      write: (change) => this.#write(change),
    };
  }

  async #planRollback(): Promise<OperationPlan> {
    const { operation, request, before } = this.job;
    const { started, all } = await this.dependencies.store.read(async (session) => ({
      started: await startedSteps(session, operation.id),
      all: await listSteps(session, operation.id),
    }));
    const reversed = { steps: reversePlan(started), outcome: before };
    const wasSent = all.some(
      ({ kind, startedAt }) => kind === 'configuration' && startedAt !== null,
    );
    const plan =
      started.length > 0 || wasSent
        ? await withConfiguration(reversed, request, this.#planning, 'undo')
        : reversed;
    // An operation that never got a plan has run no hook, and may have been refused for one.
    const wasPlanned = all.some(({ kind }) => kind === 'record');
    if (!wasPlanned) return plan;
    const planning = this.#planning;
    const hooked = await withHooks(plan, request, planning, 'undo');
    return withRollbackCoordination(hooked, { ...this.dependencies, request, planning }, all);
  }

  async #write<T>(change: () => Promise<T>): Promise<T> {
    await this.dependencies.store.read((session) =>
      operationLeases.confirm(session, this.job.lease),
    );
    this.signal.throwIfAborted();
    crashPoint('before:side-effect');
    const result = await change();
    crashPoint('after:side-effect');
    return result;
  }

  /** Does not rely on a driver to notice the signal: a cancel or a shutdown waits for nobody. */
  async #unlessAborted<T>(work: () => Promise<T>, graceMs = 0): Promise<T> {
    this.signal.throwIfAborted();
    let onAbort = () => {};
    const aborted = new Promise<never>((_resolve, reject) => {
      const interrupt = () => reject(new Interrupted());
      onAbort = graceMs > 0 ? () => void setTimeout(interrupt, graceMs).unref() : interrupt;
    });
    this.signal.addEventListener('abort', onAbort);
    try {
      return await Promise.race([work(), aborted]);
    } finally {
      this.signal.removeEventListener('abort', onAbort);
    }
  }

  #classify(error: unknown): Result {
    if (this.signal.aborted || error instanceof LeaseLost || error instanceof StoreUnavailable) {
      return { type: 'interrupted' };
    }
    if (error instanceof VimFailure) {
      const { failureClass, message: detail, place, status, retryAfterMs, isRefusal } = error;
      const failure = { failureClass, detail, place };
      return { type: 'failed', failure, status, retryAfterMs, isRefusal };
    }
    if (error instanceof SourceError) return this.#classify(new Problem(422, error.message));
    const isRefusal = error instanceof Problem;
    if (!isRefusal) {
      this.dependencies.logger.error('Internal error', {
        ...this.#logFields,
        reason: describeFault(error),
      });
    }
    const detail = isRefusal ? error.message : "Internal error. The conductor's log has the cause.";
    const status = isRefusal ? error.status : 500;
    return { type: 'failed', failure: { failureClass: 'permanent', detail }, status, isRefusal };
  }
}
