import { toWireTime, type LcmCoordination, type RejectedLcmCoordination } from '@gybe/sol-models';
import type { Result } from '../runner/attempt.js';
import type { Answer } from './client.js';
import { peerName, type CoordinationStep, type Progress } from './step.js';

/** The pause before a request is sent again, if the other side names none. */
const DEFAULT_PAUSE_MS = 2000;
/** Whatever `Retry-After` says, calls are at least this far apart. */
const SHORTEST_PAUSE_MS = 200;
/** A later time is beyond every time limit, and may be beyond what a date can hold. */
const LONGEST_PAUSE_MS = 7 * 86_400_000;

const WAY_OUT =
  'To do without it, end the operation, and send it again with --no-coordination or ' +
  'additionalParams.lcmCoordination: false.';

/** What follows from one answer. All of it is committed together. */
export interface Advance {
  progress: Progress;
  /** Fields for the step's entry in `lcmCoordinations`. Without an entry under way, it makes one. */
  entry?: Partial<LcmCoordination> & { id: string };
  rejection?: RejectedLcmCoordination;
  /** The operation stops, so the action that is still running at this URL is to be cancelled. */
  abandonedUrl?: string;
}

/** Decides what an answer means for a step. It is pure. `newId` names a result that has no id. */
export function advance(
  step: CoordinationStep,
  before: Progress,
  answer: Answer,
  { now, newId }: { now: number; newId: string },
): Advance {
  const next = follow(step, before, answer, { now, newId });
  return !next.progress.result && now >= deadlineOf(step, before) ? timeOut(step, next, now) : next;
}

export function deadlineOf({ timeoutSeconds }: CoordinationStep, { startedAt }: Progress): number {
  return startedAt + timeoutSeconds * 1000;
}

function follow(
  step: CoordinationStep,
  { notBefore: _delay, obstacle: _obstacle, ...before }: Progress,
  answer: Answer,
  { now, newId }: { now: number; newId: string },
): Advance {
  const { action, endpointType } = step;
  const peer = peerName(endpointType);
  const { accepted, ...idle } = before;
  const endTime = toWireTime(now);
  switch (answer.type) {
    case 'finished': {
      const { id = newId, result: coordinationResult, warnings, error } = answer;
      const notes = warnings ? [sentence(`For ${action}, ${peer} warns: ${warnings}`)] : [];
      const reason = `answered ${coordinationResult}${error ? `: ${error}` : ''}`;
      const result =
        coordinationResult === 'CONTINUE' ? done(notes) : failed(step, 409, reason, notes);
      const entry = { id: accepted?.id ?? id, coordinationResult, endTime, delay: undefined };
      return { progress: { ...idle, result }, entry };
    }
    case 'running': {
      const { id, pollUrl, pauseMs } = answer;
      const notBefore = pauseMs === undefined ? undefined : after(now, pauseMs);
      const progress = { ...idle, accepted: { id, pollUrl }, notBefore };
      return { progress, entry: { id, delay: notBefore ? toWireTime(notBefore) : undefined } };
    }
    case 'lost': {
      const obstacle = 'has lost the action that it had accepted';
      const notBefore = after(now, DEFAULT_PAUSE_MS);
      const progress = { ...idle, repeats: idle.repeats + 1, obstacle, notBefore };
      return { progress, entry: accepted && { id: accepted.id, endTime } };
    }
    case 'busy':
    case 'silent':
      return tryLater(step, before, answer, now);
    case 'refused':
      return { progress: { ...idle, result: failed(step, 409, answer.reason) } };
    case 'broken':
      return giveUp(step, { progress: before }, now, { status: 502, reason: answer.reason });
  }
}

function tryLater(
  step: CoordinationStep,
  before: Progress,
  { type, reason, status, pauseMs = DEFAULT_PAUSE_MS }: Answer & { type: 'busy' | 'silent' },
  now: number,
): Advance {
  const { action, endpointType, goesOn } = step;
  const notBefore = after(now, pauseMs);
  const rejection = {
    coordinationActionName: action,
    rejectionTime: toWireTime(now),
    delay: toWireTime(notBefore),
    endpointType,
  };
  // A request that got no answer may have arrived, so it is repeated under the same key.
  const repeats = before.repeats + Number(status !== undefined && !before.accepted);
  const next = {
    progress: { ...before, repeats, obstacle: reason, notBefore },
    rejection: status === 503 && !before.accepted ? rejection : undefined,
  };
  // One that has accepted the request is at work, and a failed poll does not say otherwise.
  const isDead = type === 'silent' && goesOn === 'unless-refused' && !before.accepted;
  return isDead ? giveUp(step, next, now, { status: 502, reason }) : next;
}

/** Ends a step whose time limit has passed. */
export function timeOut(step: CoordinationStep, last: Advance, now: number): Advance {
  const reason = `did not finish within ${step.timeoutSeconds} s${lastWords(last.progress)}`;
  return giveUp(step, last, now, { status: 504, reason });
}

/** What the runner is told of a step that has come this far. */
export function resultOf(step: CoordinationStep, progress: Progress, now: number): Result {
  const { result, accepted, notBefore } = progress;
  if (result) return result;
  const task = `${accepted ? 'finish' : 'take on'} ${step.action}`;
  const waitingFor = `${peerName(step.endpointType)} to ${task}${lastWords(progress)}`;
  if (notBefore === undefined) return { type: 'waiting', waitingFor };
  const pauseMs = Math.max(Math.min(notBefore, deadlineOf(step, progress)) - now, 0);
  return { type: 'waiting', waitingFor, pauseMs };
}

function lastWords({ obstacle }: Progress): string {
  return obstacle === undefined ? '' : `. It ${obstacle}`;
}

/** An operation that goes on cancels nothing, as that would put back into service what is to go. */
function giveUp(
  step: CoordinationStep,
  { progress: { accepted, ...idle }, rejection }: Advance,
  now: number,
  { status, reason }: { status: 502 | 504; reason: string },
): Advance {
  const goesOn = step.goesOn === 'unless-refused' || (step.goesOn && status === 504);
  const result = goesOn
    ? done([`${describe(step, reason)} The operation went on without it.`])
    : failed(step, status, reason, [WAY_OUT]);
  return {
    progress: { ...idle, result },
    entry: accepted && { id: accepted.id, endTime: toWireTime(now) },
    rejection,
    abandonedUrl: goesOn ? undefined : accepted?.pollUrl,
  };
}

function after(now: number, pauseMs: number): number {
  return now + Math.min(Math.max(pauseMs, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
}

function done(notes: string[]): Progress['result'] {
  return { type: 'done', notes };
}

function failed(step: CoordinationStep, status: number, reason: string, more: string[] = []) {
  const detail = [describe(step, reason), ...more].join(' ');
  const failure = { failureClass: 'permanent' as const, detail };
  return { type: 'failed' as const, failure, status, isRefusal: false };
}

export function describe({ action, endpointType }: CoordinationStep, reason: string): string {
  return sentence(`Asked for ${action}, ${peerName(endpointType)} ${reason}`);
}

function sentence(text: string): string {
  return text.replace(/\.?$/, '.');
}
