import { createHmac } from 'node:crypto';
import { MASK, type JsonObject, type VimConnectionInfo } from '@gybe/sol-models';

/**
 * Returns an id that depends only on the endpoint and the credentials, and not on the `vimId`, the
 * `vimType` or the order of keys. It is an HMAC, so a guessed password cannot be tested against it
 * without `secretKey`. A token that Gybe has renewed leaves it as it is, so that watches and models
 * outlast the renewal.
 */
export function vimIdentity({ interfaceInfo, accessInfo }: VimConnectionInfo, secretKey = '') {
  const sorted = (fields: JsonObject = {}) =>
    Object.entries(fields)
      .filter(([key]) => key !== 'renewed_token')
      .sort(([a], [b]) => (a < b ? -1 : 1));
  return createHmac('sha256', secretKey)
    .update(JSON.stringify([sorted(interfaceInfo), sorted(accessInfo)]))
    .digest('hex')
    .slice(0, 32);
}

/** Returns the endpoint without any user, password or query. */
export function publicEndpoint({ interfaceInfo }: VimConnectionInfo): string | undefined {
  const endpoint = interfaceInfo?.endpoint;
  const url = typeof endpoint === 'string' ? URL.parse(endpoint) : null;
  return url ? `${url.protocol}//${url.host}${url.pathname}`.replace(/\/+$/, '') : undefined;
}

/**
 * Masks the VIM's credentials in `text`, because an operator's collector may quote them in an
 * error.
 */
export function withoutCredentials(text: string, { accessInfo = {} }: VimConnectionInfo): string {
  return Object.entries(accessInfo).reduce(
    (rest, [key, value]) =>
      /password|secret|token$|key$/i.test(key) && typeof value === 'string' && value.trim()
        ? rest.replaceAll(value.trim(), MASK)
        : rest,
    text,
  );
}
