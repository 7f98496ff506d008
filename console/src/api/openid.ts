import {
  discover,
  isDue,
  renew,
  revoke,
  sessionFrom,
  type OpenIdClient,
  type OpenIdSession,
} from '@gybe/service-kit/openid';
import * as openid from 'openid-client';

// The authorization code flow with PKCE. The browser calls the provider itself, so api-server never
// has a refresh token. Everything is kept for this tab only.

const SESSION_KEY = 'gybe.session';
const ATTEMPT_KEY = 'gybe.attempt';

/** What the page must remember while it is away at the provider. */
interface Attempt extends OpenIdClient {
  checks: { pkceCodeVerifier: string; expectedState: string; expectedNonce: string };
  /** The page that was asked for. */
  hash: string;
}

function stored(key: string): unknown {
  return JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined;
}

let session = stored(SESSION_KEY) as OpenIdSession | undefined;
let renewal: Promise<void> | undefined;
/** After a sign-out, the provider's own session must not let the next person in as the last. */
let mustAskAgain = false;

function keep(next: OpenIdSession | undefined): void {
  session = next;
  if (next) sessionStorage.setItem(SESSION_KEY, JSON.stringify(next));
  else sessionStorage.removeItem(SESSION_KEY);
}

export async function leaveForProvider({ scope, ...client }: OpenIdClient & { scope: string }) {
  if (!isSecureContext) throw new Error('This needs the console on HTTPS, or on localhost.');
  const checks = {
    pkceCodeVerifier: openid.randomPKCECodeVerifier(),
    expectedState: openid.randomState(),
    expectedNonce: openid.randomNonce(),
  };
  const url = openid.buildAuthorizationUrl(await discover(client), {
    redirect_uri: location.origin + location.pathname,
    scope,
    state: checks.expectedState,
    nonce: checks.expectedNonce,
    code_challenge: await openid.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
    code_challenge_method: 'S256',
    ...(mustAskAgain && { prompt: 'login' }),
  });
  const attempt: Attempt = { ...client, checks, hash: location.hash };
  sessionStorage.setItem(ATTEMPT_KEY, JSON.stringify(attempt));
  location.assign(url);
}

/**
 * If the provider has sent the browser here, this takes its answer out of the address, and returns
 * the page that was asked for and the coming ID token.
 */
export function returnFromProvider(): { hash: string; idToken: Promise<string> } | undefined {
  const [attempt, answer] = [stored(ATTEMPT_KEY) as Attempt | undefined, new URL(location.href)];
  if (!answer.searchParams.has('state')) return undefined;
  sessionStorage.removeItem(ATTEMPT_KEY);
  history.replaceState(null, '', location.pathname);
  if (!attempt) return undefined;
  const redeem = async () => {
    const provider = await discover(attempt);
    const tokens = await openid.authorizationCodeGrant(provider, answer, attempt.checks);
    const begun = sessionFrom(attempt, tokens);
    keep(begun);
    return begun.idToken;
  };
  return { hash: attempt.hash, idToken: redeem() };
}

/** Undefined unless the person has signed in with the provider. */
export async function currentIdToken(): Promise<string | undefined> {
  const before = session;
  if (before && isDue(before)) {
    // A refresh token may be good only once.
    await (renewal ??= renew(before).then((renewed) => {
      renewal = undefined;
      if (session === before) keep(renewed);
    }));
  }
  return session?.idToken;
}

export function endSession({ isAsked }: { isAsked: boolean }): void {
  if (session) void revoke(session);
  mustAskAgain = isAsked;
  keep(undefined);
}
