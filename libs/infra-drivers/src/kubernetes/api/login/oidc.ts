import { rootCertificates } from 'node:tls';
import { isJsonObject } from '@gybe/sol-models';
import { HttpChannel } from '../../../http/http-channel.js';
import { VimFailure } from '../../../vim-failure.js';
import { failureOfReply } from '../failures.js';
import type { Issuer } from '../connection.js';

const DEFAULT_LIFETIME_SECONDS = 300;

/** Gets an ID token by the password grant in `form`. */
export function oidcLogin(url: string, form: Record<string, string>): Issuer {
  return async ({ tls: { ca, rejectUnauthorized }, signal, ...limits }) => {
    // A cluster with a private CA often has an identity provider with a public certificate.
    const trusted = ca === undefined ? undefined : [ca, rootCertificates].flat();
    const channel = new HttpChannel('kubernetes', { ca: trusted, rejectUnauthorized }, limits);
    const attempt = { action: `log in at ${url}` };
    const { status, headers, data } = await channel
      .send({ method: 'POST', url, data: new URLSearchParams(form) }, attempt, signal)
      .finally(() => channel.close());
    if (status !== 200) {
      // This is no StatusError, because the provider's 403 or 404 says nothing about an object in
      // the cluster.
      const reply = { status, headers, data: undefined };
      const { failureClass, message, retryAfterMs } = failureOfReply(reply, attempt, []);
      throw new VimFailure(failureClass, message, { retryAfterMs });
    }
    const { id_token: token, expires_in: lifetime } = isJsonObject(data) ? data : {};
    if (typeof token !== 'string') {
      throw new VimFailure('permanent', `Could not ${attempt.action}: the reply has no id_token`);
    }
    const seconds = typeof lifetime === 'number' ? lifetime : DEFAULT_LIFETIME_SECONDS;
    return { token, expiresAt: Date.now() + seconds * 1000 };
  };
}
