import { once } from 'node:events';
import { freePort } from '@gybe/test-kit';
import Provider from 'oidc-provider';
import type { Page } from 'playwright-core';

/** Its login page takes any password, and each of these names. */
const GROUPS: Record<string, string[]> = { operator: ['noc'], viewer: ['staff'], visitor: [] };

export const ID_TOKEN_SECONDS = 8;

/** Runs the certified `oidc-provider`, with one public client whose refresh tokens are good once. */
export async function startProvider(consoleUrl: () => string) {
  const issuer = `http://127.0.0.1:${await freePort()}`;
  const grants: string[] = [];
  const start = async () => {
    const provider = new Provider(issuer, {
      clients: [
        {
          client_id: 'gybe',
          token_endpoint_auth_method: 'none',
          redirect_uris: [consoleUrl()],
          grant_types: [
            'authorization_code',
            'refresh_token',
            'urn:ietf:params:oauth:grant-type:device_code',
          ],
        },
      ],
      features: { deviceFlow: { enabled: true }, revocation: { enabled: true } },
      pkce: { required: () => true },
      claims: { profile: ['groups'] },
      conformIdTokenClaims: false,
      issueRefreshToken: () => true,
      rotateRefreshToken: true,
      ttl: { IdToken: ID_TOKEN_SECONDS },
      clientBasedCORS: (_context, origin) => origin === new URL(consoleUrl()).origin,
      findAccount: (_context, accountId) => ({
        accountId,
        claims: () => ({ sub: accountId, groups: GROUPS[accountId] }),
      }),
    });
    // Its pages would fetch a font from elsewhere.
    provider.use(async (context, next) => {
      await next();
      if (typeof context.body === 'string')
        context.body = context.body.replace(/@import[^;]*;/g, '');
    });
    provider.on('grant.success', ({ oidc }) => grants.push(String(oidc.params?.grant_type)));
    provider.on('grant.error', (_context, { error }) => grants.push(error));
    provider.on('refresh_token.destroyed', () => grants.push('revoked'));
    const server = provider.listen(Number(new URL(issuer).port), '127.0.0.1');
    await once(server, 'listening');
    return () => server.close().closeAllConnections();
  };
  return {
    issuer,
    /** What has become of each request for tokens, and of each revocation. */
    grants,
    start,
    settings: {
      GYBE_JWT_ISSUER: issuer,
      GYBE_OIDC_CLIENT_ID: 'gybe',
      GYBE_JWT_ROLES_CLAIM: 'groups',
      GYBE_ROLE_NAMES: '{ noc: operator, staff: reader }',
      GYBE_JWT_DEFAULT_PROJECT: 'core',
    },
  };
}

/** Goes through the provider's own pages. */
export async function logInAs(page: Page, name: string): Promise<void> {
  await page.getByPlaceholder('Enter any login').fill(name);
  await page.getByPlaceholder('and password').fill('any');
  await page.getByRole('button', { name: 'Sign-in' }).click();
  await page.getByRole('button', { name: 'Continue', exact: true }).click();
}
