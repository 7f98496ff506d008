import type { Credentials } from '@gybe/sol-models';

export type { Credentials };

export interface Call {
  /**
   * The default is GET. Only a GET follows redirects, because a redirected POST would lose its
   * body.
   */
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  url: string;
  /** `false` keeps a GET from following them too. */
  followsRedirects?: boolean;
  headers?: Record<string, string>;
  /** It is sent as JSON, or as a form if it is a `URLSearchParams`. */
  body?: object;
  credentials?: Credentials;
  /** The call's credentials are masked in the reply's fields of these names, at any depth. */
  messageFields?: readonly string[];
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  /** The names are in lower case. */
  headers: Record<string, string | undefined>;
  /** It is `undefined` unless the body is JSON. */
  body: unknown;
  /** The `detail` of a ProblemDetails body, shortened, with the call's credentials masked. */
  detail?: string;
}

/**
 * A call that got no usable answer. The message names only the origin, as a path or a query may
 * hold a token. There is no `cause`, because an HTTP client's error carries its headers.
 */
export class CallFailure extends Error {
  override readonly name = 'CallFailure';

  constructor(
    readonly kind: 'forbidden' | 'unreachable' | 'too-large' | 'status' | 'no-token',
    message: string,
    /** The server's reply or, for `no-token`, the token endpoint's. */
    readonly reply?: Reply,
  ) {
    super(message);
  }

  static ofReply(url: string, reply: Reply): CallFailure {
    return new CallFailure('status', `${new URL(url).origin} answered ${reply.status}`, reply);
  }

  /** axios and its redirect handler each wrap what the address rule throws. */
  static within(error: unknown): CallFailure | undefined {
    if (error instanceof CallFailure) return error;
    const { cause } = error as { cause?: unknown };
    return cause ? CallFailure.within(cause) : undefined;
  }

  /** Whether a retry of the same call may succeed. */
  get isTransient(): boolean {
    if (!this.reply) return this.kind === 'unreachable';
    const { status } = this.reply;
    return status === 408 || status === 429 || (status >= 500 && status !== 501);
  }
}

/** Where a `Location` in the reply to `url` leads. Credentials go to no host but that of `url`. */
export function locateOnOrigin(location: string, url: string): URL | undefined {
  const named = URL.parse(location, url);
  // Under another scheme a path need not begin with a slash, and would run on into the host.
  if (named?.protocol !== 'http:' && named?.protocol !== 'https:') return undefined;
  return new URL(new URL(url).origin + named.pathname + named.search);
}

/** Returns the delay that a reply's `Retry-After` asks for. */
export function retryAfterMs({ headers }: Reply): number | undefined {
  return parseRetryAfter(headers['retry-after']);
}

/** Converts a `Retry-After` header, which is either seconds or a date, to milliseconds from now. */
export function parseRetryAfter(value: unknown): number | undefined {
  if (typeof value !== 'string') return undefined;
  const pause = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(pause) ? undefined : Math.max(pause, 0);
}
