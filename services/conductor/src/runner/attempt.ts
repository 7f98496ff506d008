import type { OperationPlan } from '@gybe/lifecycle';
import type { Problem, ProblemDetails, StepFailure } from '@gybe/sol-models';
import type { DecryptedInstance, StepRow } from '@gybe/store';
import type { Watch } from './watch.js';
import { setTimeout as sleep } from 'node:timers/promises';

/** How one run of a step went. Nothing of it counts until a checkpoint commits it. */
export type Result =
  /** The grant is stored. The step is still due, and has yet to plan. */
  | { type: 'granted' }
  | { type: 'planned'; plan: OperationPlan }
  | { type: 'done'; notes?: string[]; resourceIds?: Record<string, string> }
  | { type: 'recorded'; outcome: DecryptedInstance }
  | {
      type: 'waiting';
      waitingFor: string;
      /** It waits for a free slot, and has not asked the VIM anything. */
      isQueued?: true;
      /** When to ask again, if the other side has said. */
      pauseMs?: number;
    }
  | {
      type: 'failed';
      failure: StepFailure;
      status: ProblemDetails['status'];
      /** The request itself was turned down, as opposed to the VIM failing it. */
      isRefusal: boolean;
      retryAfterMs?: number;
    }
  | { type: 'interrupted' };

export interface Attempt {
  step: StepRow;
  result: Result;
  watch: Watch;
}

export type AttemptThat<Type extends Result['type']> = Attempt & { result: { type: Type } };

export function withResult<Type extends Result['type']>(attempts: Attempt[], ...types: Type[]) {
  return attempts.filter((attempt): attempt is AttemptThat<Type> =>
    (types as string[]).includes(attempt.result.type),
  );
}

/** Fails an attempt whose result is too large to store. Only a plan or a record can be that large. */
export function failIfStoring(attempt: Attempt, { status, message }: Problem): Attempt {
  if (attempt.result.type !== 'planned' && attempt.result.type !== 'recorded') return attempt;
  const failure = { failureClass: 'permanent' as const, detail: message };
  return { ...attempt, result: { type: 'failed', failure, status, isRefusal: true } };
}

/**
 * Runs a round of steps. If all of them wait, it holds on to the lease for up to `timeoutMs` and
 * runs again those whose watch fires: that is cheaper than to park, wake, publish and claim.
 */
export async function attemptAndWait(
  due: StepRow[],
  attemptAll: (steps: StepRow[]) => Promise<Attempt[]>,
  { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal },
): Promise<Attempt[]> {
  let attempts = await attemptAll(due);
  const until = performance.now() + timeoutMs;
  const hasTimeLeft = () => !signal.aborted && performance.now() < until;
  while (attempts.length > 0 && attempts.every(isWatching) && hasTimeLeft()) {
    await untilFired(attempts, until - performance.now(), signal);
    const woken = attempts.filter(({ watch }) => watch.fired);
    if (woken.length === 0 || signal.aborted) break;
    const asleep = attempts.filter(({ watch }) => !watch.fired);
    attempts = [...asleep, ...(await attemptAll(woken.map(({ step }) => step)))];
    for (const { watch } of woken) watch.release();
  }
  return attempts;
}

function isWatching({ result, watch }: Attempt): boolean {
  return result.type === 'waiting' && !result.isQueued && watch.hasSources;
}

async function untilFired(attempts: Attempt[], limitMs: number, signal: AbortSignal) {
  const over = new AbortController();
  const end = () => over.abort();
  for (const { watch } of attempts) void watch.firing.then(end);
  signal.addEventListener('abort', end, { signal: over.signal });
  await sleep(limitMs, undefined, { signal: over.signal }).then(end, end);
}
