import { VnfClient, type LocatedEndpoint, type VnfCall } from '@gybe/lifecycle';
import { CallFailure, retryAfterMs, type OutgoingHttp, type Reply } from '@gybe/service-kit';
import {
  LcmCoord,
  messageOf,
  validator,
  type CoordinationResult,
  type JsonObject,
  type OperationType,
} from '@gybe/sol-models';

/** Version 1.1.0 changes nothing that Gybe sends, and servers that were made for Tacker know 1.0.0. */
const API = { path: '/lcmcoord/v1', version: '1.0.0' };
const COORDINATIONS = '/coordinations';
const MAX_ID_LENGTH = 255;

/** SOL002's LcmCoordRequest. */
export interface CoordinationRequest {
  vnfInstanceId: string;
  vnfLcmOpOccId: string;
  lcmOperationType: OperationType;
  coordinationActionName: string;
  inputParams?: JsonObject;
  _links: Record<'vnfLcmOpOcc' | 'vnfInstance', { href: string }>;
}

/** What an answer to a request or to a poll means. `reason` completes "The function …". */
export type Answer =
  | { type: 'finished'; id?: string; result: CoordinationResult; warnings?: string; error?: string }
  | { type: 'running'; id: string; pollUrl: string; pauseMs?: number }
  /** Nothing is known to have begun or ended, and the same call may work later. */
  | { type: 'busy' | 'silent'; reason: string; status?: number; pauseMs?: number }
  /** The action that was polled is gone, as after a restart of the other side. */
  | { type: 'lost' }
  | { type: 'refused' | 'broken'; reason: string };

const readResult = validator(LcmCoord, 'The body');

/** SOL002's LCM coordination interface, as its client. A call rejects only if its signal aborts. */
export class CoordinationClient {
  readonly #client: VnfClient;

  /** Throws a `Problem` if no call to this endpoint could work. */
  constructor(http: OutgoingHttp, endpoint: LocatedEndpoint) {
    this.#client = new VnfClient(http, endpoint, API);
  }

  /** SOL002 has no way to repeat a request safely. `key` gives one to a server that wants it. */
  request(body: CoordinationRequest, key: string): Promise<Answer> {
    const headers = { 'Idempotency-Key': key };
    return this.#call({ method: 'POST', path: COORDINATIONS, body, headers }, (reply) => {
      if (reply.status === 403) return { type: 'refused', reason: reasonOf(reply) };
      if (reply.status !== 202) return undefined;
      const { location } = reply.headers;
      const url = location === undefined ? undefined : this.#client.locate(location, COORDINATIONS);
      if (url) return running(url, reply);
      return { type: 'broken', reason: 'answered 202, but gave no Location to poll' };
    });
  }

  poll(pollUrl: string, signal?: AbortSignal): Promise<Answer> {
    const url = new URL(pollUrl);
    return this.#call({ path: url, signal }, (reply) => {
      if (reply.status === 404) return { type: 'lost' };
      return reply.status === 202 ? running(url, reply) : undefined;
    });
  }

  /** Resolves to the reason if the action may still be running. A 409 says that it has finished. */
  async cancel(pollUrl: string): Promise<string | undefined> {
    const path = new URL(pollUrl);
    path.pathname = path.pathname.replace(/\/?$/, '/cancel');
    const answer = await this.#call({ method: 'POST', path }, ({ status }) =>
      status < 300 || status === 409 ? { type: 'lost' } : undefined,
    );
    return 'reason' in answer ? answer.reason : undefined;
  }

  async #call(call: VnfCall, readOwn: (reply: Reply) => Answer | undefined): Promise<Answer> {
    try {
      const reply = await this.#client.send({ ...call, messageFields: ['warnings', 'detail'] });
      return readOwn(reply) ?? readCommon(reply);
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      const reason = `could not be called: ${error.message}`;
      return { type: error.isTransient ? 'silent' : 'broken', reason };
    }
  }
}

function running({ href, pathname }: URL, reply: Reply): Answer {
  const id = pathname.split('/').findLast(Boolean) ?? '';
  const pauseMs = retryAfterMs(reply);
  return { type: 'running', id: id.slice(0, MAX_ID_LENGTH), pollUrl: href, pauseMs };
}

function readCommon(reply: Reply): Answer {
  const { status, body } = reply;
  if (status === 200 || status === 201) return finished(body);
  const later = { reason: reasonOf(reply), status, pauseMs: retryAfterMs(reply) };
  // A proxy in front of a dead function answers 503 too, but does not say when to come back.
  if (status === 409 || status === 429 || (status === 503 && later.pauseMs !== undefined)) {
    return { type: 'busy', ...later };
  }
  const isTransient = status === 408 || (status >= 500 && status !== 501);
  return isTransient ? { type: 'silent', ...later } : { type: 'broken', reason: later.reason };
}

function finished(body: unknown): Answer {
  const textOf = (value: unknown) => (typeof value === 'string' && value) || undefined;
  try {
    const { id, coordinationResult: result, warnings, error } = readResult(body);
    return {
      type: 'finished',
      id,
      result,
      warnings: textOf(warnings),
      error: textOf(error?.detail),
    };
  } catch (error) {
    return { type: 'broken', reason: `gave a result that cannot be used: ${messageOf(error)}` };
  }
}

function reasonOf({ status, detail }: Reply): string {
  return `answered ${status}${detail ? `: ${detail}` : ''}`;
}
