import type { LocatedEndpoint } from '@gybe/lifecycle';
import type { EndpointType, JsonObject, PlannedStep, VnfInterface } from '@gybe/sol-models';
import type { DecryptedInstance } from '@gybe/store';
import type { Result } from '../runner/attempt.js';

/** One coordination action, as a step of a plan. */
export interface CoordinationStep {
  action: string;
  endpointType: EndpointType;
  endpoint: LocatedEndpoint | LateEndpoint;
  inputParams?: JsonObject;
  timeoutSeconds: number;
  /**
   * By default only CONTINUE lets the operation go on. With `after-timeout` the time limit does too,
   * and with `unless-refused` so does any failure to get an answer, at once.
   */
  goesOn?: 'after-timeout' | 'unless-refused';
  progress?: Progress;
}

/** An address that is known only once the operation's changes have been made. */
export interface LateEndpoint {
  outcome: DecryptedInstance;
  declared: VnfInterface;
}

/** Each answer is committed here as it comes, so whichever conductor is next goes on from it. */
export interface Progress {
  /** The step's attempt that this belongs to. A retry of the operation asks anew. */
  attempt: number;
  startedAt: number;
  /** A late address may turn out not to exist. */
  endpoint?: LocatedEndpoint;
  /** How many requests of this attempt have been turned away or lost by the other side. */
  repeats: number;
  /** Set while the other side works on a request that it has accepted. */
  accepted?: { id: string; pollUrl: string };
  /** Why the last call led nowhere. It completes "The function …". */
  obstacle?: string;
  /** When the last `Retry-After` ends. */
  notBefore?: number;
  result?: Extract<Result, { type: 'done' | 'failed' }>;
}

export function peerName(endpointType: EndpointType): string {
  return endpointType === 'VNF' ? 'the function' : "the function's manager";
}

export function coordinationStep(id: string, data: CoordinationStep, occasion: string) {
  const summary = `Ask ${peerName(data.endpointType)} for ${data.action}${occasion}`;
  const step: PlannedStep<CoordinationStep> = {
    id,
    kind: 'coordination',
    summary,
    after: [],
    data,
  };
  return step;
}
