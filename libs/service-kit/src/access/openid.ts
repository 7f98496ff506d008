import * as openid from 'openid-client';

// The console, the command line and api-server share this file, so it needs nothing of Node.js.
// As in Kubernetes, a person's bearer token is their ID token: that is a JWT with every provider.

const TIMEOUT_SECONDS = 10;

/** A token is renewed when this much of its life is over, which leaves time to try again. */
const RENEW_AFTER = 0.75;

/** A public client, which has no secret. */
export interface OpenIdClient {
  issuer: string;
  clientId: string;
}

export interface OpenIdSession extends OpenIdClient {
  idToken: string;
  refreshToken?: string;
  /** In epoch milliseconds, on the holder's own clock. */
  renewAt: number;
}

export function discover({ issuer, clientId }: OpenIdClient): Promise<openid.Configuration> {
  const url = new URL(issuer);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- the library marks it so to be noticed
  const execute = url.protocol === 'http:' ? [openid.allowInsecureRequests] : [];
  const options = { execute, timeout: TIMEOUT_SECONDS };
  return openid.discovery(url, clientId, undefined, openid.None(), options);
}

/** A provider that does not rotate refresh tokens sends none with a renewal. */
export function sessionFrom(
  { issuer, clientId, refreshToken }: OpenIdClient & { refreshToken?: string },
  tokens: openid.TokenEndpointResponse & openid.TokenEndpointResponseHelpers,
): OpenIdSession {
  const claims = tokens.claims();
  if (!claims || !tokens.id_token) {
    throw new Error('The provider gave no ID token. The setting oidcScopes must have openid.');
  }
  return {
    issuer,
    clientId,
    idToken: tokens.id_token,
    refreshToken: tokens.refresh_token ?? refreshToken,
    renewAt: Date.now() + (claims.exp - claims.iat) * 1000 * RENEW_AFTER,
  };
}

export function isDue({ refreshToken, renewAt }: OpenIdSession): boolean {
  return refreshToken !== undefined && Date.now() >= renewAt;
}

/** Never rejects. Where the provider gives no new token, the old one serves until Gybe refuses it. */
export async function renew(session: OpenIdSession): Promise<OpenIdSession> {
  try {
    const provider = await discover(session);
    return sessionFrom(
      session,
      await openid.refreshTokenGrant(provider, session.refreshToken ?? ''),
    );
  } catch (error) {
    const isEnded = error instanceof openid.ResponseBodyError && error.error === 'invalid_grant';
    if (isEnded) return { ...session, refreshToken: undefined };
    return { ...session, renewAt: Date.now() + TIMEOUT_SECONDS * 1000 };
  }
}

/** Resolves to whether the provider has ended the session too. */
export async function revoke(session: OpenIdSession): Promise<boolean> {
  if (session.refreshToken === undefined) return true;
  try {
    await openid.tokenRevocation(await discover(session), session.refreshToken);
    return true;
  } catch {
    return false;
  }
}

/** The library's own message does not have what the provider said. */
export function describeRefusal(error: unknown): string {
  const isSaid =
    error instanceof openid.ResponseBodyError || error instanceof openid.AuthorizationResponseError;
  if (isSaid) return `The provider refused: ${error.error_description ?? error.error}`;
  return `Signing in with the provider failed: ${error instanceof Error ? error.message : String(error)}`;
}
