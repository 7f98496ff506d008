import { Observable } from '../observable.js';
import { replaceRoute } from '../route.js';
import { currentIdToken, endSession } from './openid.js';
import type { ApiRequest } from './routes.js';

/** The page is at `console/` under it. A proxy may have put a path before both. */
const API_ROOT = new URL('..', location.href);
const TOKEN_KEY = 'gybe.token';

const READ_TIMEOUT_MS = 10_000;
/** Longer than a conductor may take over a preview. */
const WRITE_TIMEOUT_MS = 30_000;

const VERSIONS: Record<string, string> = { vnflcm: '2.0.0', vnffm: '1.3.0', vnfpm: '2.1.0' };

export interface Reply<Body> {
  body: Body;
  headers: Headers;
}

export class ApiError extends Error {
  constructor(
    message: string,
    /** Undefined if there was no answer. */
    readonly status?: number,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }

  /** Whether the same request may well succeed later. */
  get isTransient(): boolean {
    return this.status === undefined || this.status === 429 || this.status >= 500;
  }
}

/** The one signed in with. Kept for this tab only, and never put in a URL or a cookie. */
export const token = new Observable(sessionStorage.getItem(TOKEN_KEY));

/** Set while a token must be asked for. `expired`: the API has stopped accepting the last one. */
export const signedOut = new Observable<false | 'asked' | 'expired'>(false);

export function signIn(value: string): void {
  sessionStorage.setItem(TOKEN_KEY, value);
  token.set(value);
  signedOut.set(false);
}

/** Leaves nothing of this person's for the next. */
export function signOut(): void {
  forgetToken('asked');
  replaceRoute('#/');
}

/** The page stays in the address, to come back to. What was searched for on it does not. */
function refuseToken(): void {
  if (token.value === null) {
    signedOut.set(signedOut.value || 'asked');
    return;
  }
  forgetToken('expired');
  replaceRoute(location.hash.split('?')[0] || '#/');
}

function forgetToken(why: 'asked' | 'expired'): void {
  endSession({ isAsked: why === 'asked' });
  sessionStorage.removeItem(TOKEN_KEY);
  token.set(null);
  signedOut.set(why);
}

/** Not `randomUUID`, which a page served over plain HTTP does not have. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** Throws nothing but `ApiError`. */
export async function send<Body>(
  request: ApiRequest<Body>,
  bearer = token.value,
): Promise<Reply<Body>> {
  const renewed = bearer === token.value ? await currentIdToken() : undefined;
  const { response, text } = await exchange(request, renewed ?? bearer).catch(() => {
    throw new ApiError('Gybe did not answer.');
  });
  const { ok, status, headers } = response;
  const body = parseJson(text);
  if (ok && (body !== undefined || text === '')) return { body: body as Body, headers };
  if (ok) throw new ApiError('Something other than Gybe answered.');

  if (status === 401 && bearer === token.value) refuseToken();
  const { detail = `The answer was HTTP ${status}.` } = (body ?? {}) as { detail?: string };
  throw new ApiError(detail, status, 1000 * (Number(headers.get('Retry-After')) || 0));
}

async function exchange(request: ApiRequest, bearer: string | null) {
  const { method, path, body, idempotencyKey, signal } = request;
  const isFile = body instanceof File;
  const version = VERSIONS[path.slice(0, path.indexOf('/'))];
  const timeout = AbortSignal.timeout(method === 'GET' ? READ_TIMEOUT_MS : WRITE_TIMEOUT_MS);
  const response = await fetch(new URL(path, API_ROOT), {
    method,
    cache: 'no-store',
    headers: {
      Accept: 'application/json',
      ...(bearer !== null && { Authorization: `Bearer ${bearer}` }),
      ...(version && { Version: version }),
      ...(body !== undefined && {
        'Content-Type': isFile ? 'application/zip' : 'application/json',
      }),
      ...(idempotencyKey && { 'Idempotency-Key': idempotencyKey }),
    },
    body: isFile ? body : JSON.stringify(body),
    signal: isFile ? signal : AbortSignal.any(signal ? [signal, timeout] : [timeout]),
  });
  return { response, text: await response.text() };
}

/** A proxy in between may answer with a page of its own. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
