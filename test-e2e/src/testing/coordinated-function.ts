import { randomUUID } from 'node:crypto';
import type { CoordinationResult, JsonObject, VnfLcmOpOcc } from '@gybe/sol-models';
import { startPeer, type HttpPeer, type PeerReply, type PeerRequest } from '@gybe/test-kit';
import { OPERATIONS, type Nfvo } from './nfvo.js';

export interface Behaviour {
  /** How many polls are answered with 202. Without it, a request is answered at once, with 201. */
  polls?: number;
  retryAfter?: string;
  /** How many requests are answered with 503 first. */
  rejections?: number;
  result?: CoordinationResult;
  /** Runs when a drain begins, before it is answered. */
  onDrain?: (drain: Drain) => unknown;
}

export interface Drain {
  id: string;
  request: {
    vnfInstanceId: string;
    lcmOperationType: string;
    coordinationActionName: string;
    inputParams?: { vnfcInstanceIds?: string[] } & JsonObject;
  };
  headers: PeerRequest['headers'];
  polls: number;
  result?: CoordinationResult;
}

/** A function's side of SOL002's coordination interface. It honours `Idempotency-Key`. */
export class CoordinatedFunction {
  readonly #behaviours = new Map<string, Behaviour>();
  readonly #drains: Drain[] = [];
  #peer!: HttpPeer;

  static async start(): Promise<CoordinatedFunction> {
    const fn = new CoordinatedFunction();
    fn.#peer = await startPeer((request) => fn.#answer(request));
    return fn;
  }

  get url(): string {
    return this.#peer.url;
  }

  get requests(): PeerRequest[] {
    return this.#peer.requests;
  }

  behave(instanceId: string, behaviour: Behaviour): void {
    this.#behaviours.set(instanceId, behaviour);
  }

  /** Oldest first. */
  drainsOf(instanceId: string): Drain[] {
    return this.#drains.filter(({ request }) => request.vnfInstanceId === instanceId);
  }

  stop(): Promise<void> {
    return this.#peer.stop();
  }

  async #answer({ method, path, headers, body }: PeerRequest): Promise<PeerReply> {
    const [, found, id, task] =
      /^(\/lcmcoord\/v1\/coordinations)\/?([^/]*)\/?(.*)/.exec(path) ?? [];
    if (found && !id && method === 'POST') return this.#begin(headers, body);
    const drain = this.#drains.find((each) => each.id === id);
    if (!drain) return { status: 404 };
    if (task !== 'cancel') {
      drain.polls++;
      return this.#report(drain, 200);
    }
    if (drain.result) return { status: 409 };
    drain.result = 'CANCELLED';
    return { status: 202 };
  }

  async #begin(headers: Drain['headers'], body: string): Promise<PeerReply> {
    const key = headers['idempotency-key'];
    const known = this.#drains.find((each) => each.headers['idempotency-key'] === key);
    if (known) return this.#report(known, 201);
    const request = JSON.parse(body) as Drain['request'];
    const behaviour = this.#behaviours.get(request.vnfInstanceId);
    if (behaviour?.rejections) {
      behaviour.rejections--;
      return { status: 503, headers: { 'Retry-After': '0' } };
    }
    const drain = { id: randomUUID(), request, headers, polls: 0 };
    this.#drains.push(drain);
    await behaviour?.onDrain?.(drain);
    return this.#report(drain, 201);
  }

  #report(drain: Drain, status: number): PeerReply {
    const { id, request } = drain;
    const behaviour = this.#behaviours.get(request.vnfInstanceId) ?? {};
    const { polls = -1, retryAfter, result = 'CONTINUE' } = behaviour;
    if (drain.polls > polls) drain.result ??= result;
    const Location = `http://function.invalid/lcmcoord/v1/coordinations/${id}`;
    if (drain.result) return { status, body: { ...request, id, coordinationResult: drain.result } };
    return { status: 202, headers: { Location, ...(retryAfter && { 'Retry-After': retryAfter }) } };
  }
}

export async function coordinationsOf(nfvo: Nfvo, operationId: string) {
  const path = `${OPERATIONS}/${operationId}`;
  const { body } = await nfvo.must<VnfLcmOpOcc>('GET', path, undefined, { Version: '2.3.0' });
  return body.lcmCoordinations;
}

/** A descriptor's policies: `drain` before, and `resume` after, each of the operations. */
export function coordinationPolicies(url: string, operations: string[]): object[] {
  const policy = (name: string, type: string, properties: object) => ({
    [name]: { type: `tosca.policies.nfv.${type}`, properties },
  });
  const action = (name: string, coordination_stage: string) =>
    policy(name, 'LcmCoordinationAction', {
      action_name: name,
      action: { endpoint_type: 'vnf', coordination_stage },
    });
  const { hostname: host, port } = new URL(url);
  return [
    policy('interface', 'SupportedVnfInterface', {
      interface_name: 'vnf_lcm_coordination',
      details: { uri_components: { scheme: 'http', authority: { host, port } } },
    }),
    action('drain', 'start'),
    action('resume', 'end'),
    ...operations.map((vnf_lcm_operation) =>
      policy(`on_${vnf_lcm_operation}`, 'LcmCoordinationsForLcmOperation', {
        vnf_lcm_operation,
        actions: ['drain', 'resume'],
      }),
    ),
  ];
}
