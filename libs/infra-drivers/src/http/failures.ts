import { CallFailure, parseRetryAfter } from '@gybe/service-kit';
import { isJsonObject, messageOf, type FailureClass } from '@gybe/sol-models';
import { VimFailure } from '../vim-failure.js';

const MAX_RETRY_AFTER_MS = 600_000;

/** The VIM itself answered, with an error. */
export class HttpRefusal extends VimFailure {
  constructor(
    readonly code: number,
    failureClass: FailureClass,
    message: string,
    retryAfterMs?: number,
  ) {
    super(failureClass, message, { retryAfterMs });
  }

  /** How long the VIM has asked Gybe to send no calls at all. */
  get pauseMs(): number | undefined {
    return [429, 503].includes(this.code) ? this.retryAfterMs : undefined;
  }
}

/** Resolves to the call's result, or `undefined` if the server answers with one of `codes`. */
export async function unless<T>(codes: number[], call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof HttpRefusal && codes.includes(error.code)) return undefined;
    throw error;
  }
}

export interface ErrorReply {
  status: number;
  headers: Record<string, unknown>;
  data: unknown;
}

export function retryAfterMs(headers: ErrorReply['headers']): number | undefined {
  const delay = parseRetryAfter(headers['retry-after']);
  return delay ? Math.min(delay, MAX_RETRY_AFTER_MS) : undefined;
}

const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;

/** Classifies a call that got no reply, or that the address rule refused to send. */
export function failureOfNetwork(error: unknown, action: string): VimFailure {
  const refusal = CallFailure.within(error);
  if (refusal) return new VimFailure('permanent', `Could not ${action}: ${refusal.message}`);
  const code = isJsonObject(error) && typeof error.code === 'string' ? error.code : '';
  const text = `Could not ${action}: ${messageOf(error).trim()}`;
  if (code.startsWith('ERR_SSL')) return new VimFailure('permanent', text);
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    const advice = "Give one of the certificate's names as interfaceInfo.tls_server_name";
    return new VimFailure('permanent', `${text}. ${advice}`);
  }
  if (!UNTRUSTED.test(code)) return new VimFailure('transient', text);
  return new VimFailure(
    'permanent',
    `${text}. Put the CA that signed the server's certificate in interfaceInfo.ssl_ca_cert, ` +
      'or set interfaceInfo.skipCertificateVerification to true',
  );
}
