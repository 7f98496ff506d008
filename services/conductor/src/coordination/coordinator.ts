import { setTimeout as sleep } from 'node:timers/promises';
import { findEndpoint, type LocatedEndpoint, type PlanContext } from '@gybe/lifecycle';
import { baseUrl, crashPoint, type OutgoingHttp, type Settings } from '@gybe/service-kit';
import { Problem, toWireTime, type VnfLcmOpOcc } from '@gybe/sol-models';
import {
  findUnfinishedSteps,
  newId,
  operationLeases,
  updateOperation,
  updateStep,
  type StepRow,
  type Store,
} from '@gybe/store';
import { observeVnfcs } from '../planning/plan.js';
import type { Result } from '../runner/attempt.js';
import type { Job } from '../runner/job.js';
import { advance, deadlineOf, describe, resultOf, timeOut, type Advance } from './advance.js';
import { CoordinationClient, type Answer, type CoordinationRequest } from './client.js';
import type { CoordinationStep, Progress } from './step.js';

/** An operation's record keeps this many of the newest entries. */
const KEPT_COORDINATIONS = 1000;
const KEPT_REJECTIONS = 20;

/** The end of an operation waits only for these few polls to see a cancellation confirmed. */
const CANCEL_POLLS = 4;
const CANCEL_POLL_MS = 500;

export interface CoordinatorDependencies {
  store: Store;
  http: OutgoingHttp;
  settings: Settings;
}

/** Whether the other side may still be working on an action of this operation. */
export function isCoordinating({ lcmCoordinations = [] }: VnfLcmOpOcc): boolean {
  return lcmCoordinations.some(({ endTime }) => endTime === undefined);
}

/** Runs the coordination steps of one job. */
export class Coordinator {
  constructor(
    private readonly dependencies: CoordinatorDependencies,
    private readonly job: Job,
    private readonly planning: PlanContext,
  ) {}

  /** Takes a step one call further, and commits the answer before it returns. */
  async run(row: StepRow, step: CoordinationStep, signal: AbortSignal): Promise<Result> {
    const before = await this.#progressOf(row, step);
    if (before.result) return before.result;
    const isEarly = Date.now() < (before.notBefore ?? 0);
    if (isEarly && Date.now() < deadlineOf(step, before)) return resultOf(step, before, Date.now());

    // A poll starts nothing, so there is a last one at the time limit, whatever `Retry-After` said.
    const next =
      isEarly && !before.accepted
        ? timeOut(step, { progress: before }, Date.now())
        : advance(step, before, await this.#call(row, step, before, signal), {
            now: Date.now(),
            newId: newId(),
          });
    const cancelled = next.abandonedUrl && (await this.#cancel(step, before, next.abandonedUrl));
    await this.#commit(row, step, next, cancelled ? cancelled.warning : undefined);
    return resultOf(step, next.progress, Date.now());
  }

  /**
   * Cancels at the other side whatever is under way, as the operation is about to stop. Afterwards
   * the operation is not `isCoordinating`, whatever the other side has said.
   */
  async cancelAll(): Promise<void> {
    const { store } = this.dependencies;
    const rows = await store.read(async (session) => {
      const { id, document } = await operationLeases.confirm(session, this.job.lease);
      return isCoordinating(document) ? findUnfinishedSteps(session, id, 'coordination') : [];
    });
    for (const row of rows) {
      const step = store.vault.decrypt(row.data) as CoordinationStep;
      if (!step.progress?.accepted) continue;
      const { accepted, ...progress } = step.progress;
      const { warning, coordinationResult } = await this.#cancel(step, progress, accepted.pollUrl);
      const endTime = toWireTime(Date.now());
      const entry = { id: accepted.id, coordinationResult, endTime, delay: undefined };
      await this.#commit(row, step, { progress, entry }, warning);
    }
  }

  /** A retry goes on with an action that is still running, and otherwise asks anew. */
  async #progressOf({ attempts: attempt }: StepRow, step: CoordinationStep): Promise<Progress> {
    const { progress } = step;
    if (progress?.attempt === attempt) return progress;
    const endpoint = progress?.accepted ? progress.endpoint : await this.#locate(step);
    return { attempt, startedAt: Date.now(), endpoint, repeats: 0, accepted: progress?.accepted };
  }

  async #locate({ endpoint }: CoordinationStep): Promise<LocatedEndpoint | undefined> {
    if ('url' in endpoint) return endpoint;
    const { outcome, declared } = endpoint;
    const { instance } = this.job.vim ? await observeVnfcs(outcome, this.planning) : outcome;
    return findEndpoint(instance, 'VNF', declared);
  }

  async #call(row: StepRow, step: CoordinationStep, progress: Progress, signal: AbortSignal) {
    const client = this.#clientOf(progress);
    if (!(client instanceof CoordinationClient)) return client;
    if (progress.accepted) return client.poll(progress.accepted.pollUrl, signal);

    const { store } = this.dependencies;
    await store.read((session) => operationLeases.confirm(session, this.job.lease));
    signal.throwIfAborted();
    const key = [row.operationId, row.phase, row.position, row.attempts, progress.repeats];
    crashPoint('before:send:coordination');
    // The signal does not cut this call short, since only its answer tells what to cancel.
    const answer = await client.request(this.#requestOf(step), key.join('-'));
    crashPoint('after:send:coordination');
    return answer;
  }

  #clientOf({ endpoint }: Progress): CoordinationClient | Answer {
    const unusable = (why: string) => ({
      type: 'broken' as const,
      reason: `cannot be called: ${why}`,
    });
    if (!endpoint) return unusable('the instance has no address for it');
    try {
      return new CoordinationClient(this.dependencies.http, endpoint);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return unusable(error.message);
    }
  }

  #requestOf({ action, inputParams }: CoordinationStep): CoordinationRequest {
    const { id, instanceId, type } = this.job.operation;
    const root = `${baseUrl(this.dependencies.settings)}/vnflcm/v2`;
    return {
      vnfInstanceId: instanceId,
      vnfLcmOpOccId: id,
      lcmOperationType: type,
      coordinationActionName: action,
      inputParams,
      _links: {
        vnfLcmOpOcc: { href: `${root}/vnf_lcm_op_occs/${id}` },
        vnfInstance: { href: `${root}/vnf_instances/${instanceId}` },
      },
    };
  }

  async #cancel(step: CoordinationStep, progress: Progress, pollUrl: string) {
    const warn = (reason: string) => ({
      warning: `${describe(step, `could not be told to cancel it. It ${reason}`)} It may still be draining.`,
      coordinationResult: undefined,
    });
    const client = this.#clientOf(progress);
    if (!(client instanceof CoordinationClient)) return warn('cannot be called');
    crashPoint('before:send:cancel-coordination');
    const reason = await client.cancel(pollUrl);
    crashPoint('after:send:cancel-coordination');
    if (reason !== undefined) return warn(reason);
    return { warning: undefined, coordinationResult: await awaitResult(client, pollUrl) };
  }

  #commit(row: StepRow, step: CoordinationStep, next: Advance, warning?: string): Promise<void> {
    const { progress } = next;
    return this.dependencies.store.write('coordinate', async (tx) => {
      const operation = await operationLeases.lock(tx, this.job.lease);
      await updateStep(tx, row, { data: tx.vault.encrypt({ ...step, progress }) });
      // A coordination has a time limit of its own, so it leaves the work its whole deadline.
      const tookMs = progress.result ? Math.max(Date.now() - progress.startedAt, 0) : 0;
      await updateOperation(tx, operation, {
        document: recorded(operation.document, step, next, warning),
        clockStartedAt: Math.min(operation.clockStartedAt + tookMs, await tx.now()),
      });
    });
  }
}

async function awaitResult(client: CoordinationClient, pollUrl: string) {
  for (let polls = 0; polls < CANCEL_POLLS; polls++) {
    const answer = await client.poll(pollUrl);
    if (answer.type !== 'running') return answer.type === 'finished' ? answer.result : undefined;
    await sleep(CANCEL_POLL_MS);
  }
  return undefined;
}

function recorded(
  document: VnfLcmOpOcc,
  { action: coordinationActionName, endpointType }: CoordinationStep,
  { entry, rejection }: Advance,
  warning: string | undefined,
): VnfLcmOpOcc {
  const { lcmCoordinations: all = [], rejectedLcmCoordinations = [], warnings = [] } = document;
  const open = all.find(({ id, endTime }) => id === entry?.id && endTime === undefined);
  const begun = { coordinationActionName, endpointType, startTime: toWireTime(Date.now()) };
  const entries = open
    ? all.map((each) => (each === open ? { ...open, ...entry } : each))
    : entry && [...all, { ...begun, ...entry }];
  return {
    ...document,
    ...(entries && { lcmCoordinations: entries.slice(-KEPT_COORDINATIONS) }),
    ...(rejection && {
      rejectedLcmCoordinations: [...rejectedLcmCoordinations, rejection].slice(-KEPT_REJECTIONS),
    }),
    ...(warning && { warnings: [...new Set([...warnings, warning])] }),
  };
}
