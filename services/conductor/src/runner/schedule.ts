import { problemDetails, type OperationType, type ProblemDetails } from '@gybe/sol-models';
import type { StepRow } from '@gybe/store';
import type { RetryPolicy } from '../retry/policy.js';
import type { AttemptThat } from './attempt.js';

// A watch event ends a wait. A recheck only covers a missed event, or a wait without a watch.

const FIRST_RECHECK_MS = 1000;
const SLOWEST_UNWATCHED_MS = 5000;
const SLOWEST_WATCHED_MS = 60_000;
/** All long waits share this rate, so that thousands cost a conductor no more than hundreds. */
const LONG_WAIT_RECHECKS_PER_MINUTE = 200;
const SLOWEST_SHARED_MS = 15 * 60_000;

export interface ScheduleContext {
  operation: OperationType;
  vimType?: string;
  policy: RetryPolicy;
  conductorId: string;
  /** How many steps that conductor watches. */
  watchCount: number;
  now: number;
  clockStartedAt: number;
}

/** What becomes of a step that is not done. With an `error`, it stops the operation. */
export interface StepUpdate {
  step: StepRow;
  changes: Partial<StepRow>;
  error?: ProblemDetails;
}

/** Decides when a step that waits or has failed runs again, if at all. */
export function schedule(
  attempt: AttemptThat<'waiting' | 'failed'>,
  context: ScheduleContext,
): StepUpdate {
  const { step, result, watch } = attempt;
  const { operation, vimType, policy, now } = context;
  const allowedMs = policy.deadlineMs(operation, vimType);
  // A coordination has a time limit of its own.
  const deadline =
    step.kind === 'coordination' ? Infinity : Math.ceil(context.clockStartedAt + allowedMs);
  const timedOut = `Timed out after ${allowedMs / 1000} s`;
  const stop = (changes: Partial<StepRow>, status: number, detail: string): StepUpdate => ({
    step,
    changes: { ...changes, state: 'failed', endedAt: now, dueAt: null, watchedBy: null },
    error: problemDetails(status, detail),
  });

  if (result.type === 'waiting') {
    const { waitingFor } = result;
    if (now >= deadline) return stop({ waitingFor }, 422, `${timedOut} waiting for ${waitingFor}`);
    const waitedMs = now - (step.startedAt ?? now);
    const wait = { waitedMs, isWatched: watch.hasSources, watchCount: context.watchCount };
    const pause = watch.fired ? 0 : (result.pauseMs ?? recheckPause(wait));
    const changes: Partial<StepRow> = {
      state: 'waiting',
      waitingFor,
      dueAt: Math.min(now + pause, deadline),
      watchedBy: context.conductorId,
    };
    if (!result.isQueued) {
      // The VIM answers again, so calls that failed on the way no longer count against the step.
      changes.failures = step.failures.filter(
        (past) => past.failureClass !== 'transient' || past.place,
      );
    }
    return { step, changes };
  }

  const { failure, status, retryAfterMs = 0 } = result;
  const failures = [...step.failures, failure];
  const decision = policy.decide({ operation, vimType, failure, failures });
  if (!decision.retry) return stop({ failures }, status, failure.detail);
  if (now >= deadline) return stop({ failures }, status, `${timedOut}: ${failure.detail}`);
  const changes: Partial<StepRow> = {
    state: 'retrying',
    failures,
    attempts: step.attempts + 1,
    avoid: decision.avoid ?? [],
    dueAt: Math.min(now + Math.ceil(Math.max(decision.afterMs, retryAfterMs)), deadline),
    watchedBy: null,
  };
  return { step, changes };
}

export interface Wait {
  waitedMs: number;
  isWatched: boolean;
  /** How many steps this conductor watches. */
  watchCount: number;
}

/** The pause is as long as the step has already waited, up to a limit. */
export function recheckPause({ waitedMs, isWatched, watchCount }: Wait): number {
  const doubled = Math.max(waitedMs, FIRST_RECHECK_MS);
  if (!isWatched) return Math.min(doubled, SLOWEST_UNWATCHED_MS);
  return doubled < SLOWEST_WATCHED_MS ? doubled : slowestRecheck(watchCount);
}

/** By then the step has been checked again, and has a new watch if it needs one. */
export function watchLifetime(watchCount: number): number {
  return slowestRecheck(watchCount) + 5000;
}

function slowestRecheck(watchCount: number): number {
  const shared = (watchCount * 60_000) / LONG_WAIT_RECHECKS_PER_MINUTE;
  return Math.min(Math.max(shared, SLOWEST_WATCHED_MS), SLOWEST_SHARED_MS);
}
