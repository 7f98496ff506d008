import { X509Certificate } from 'node:crypto';
import { Problem, type VimConnectionInfo } from '@gybe/sol-models';
import type { Validity } from '../../access-driver.js';
import type { Reader } from '../api/client.js';
import type { Connection } from '../api/connection.js';
import { claimsOf } from './claims.js';
import type { Right } from './rights.js';

/** The API server issues no token with a shorter life. */
const LEAST_SECONDS = 600;

export interface ServiceAccount {
  namespace: string;
  name: string;
}

/** Of a token and a certificate, the one that ends first counts. */
export function validityOf(
  { accessInfo = {} }: VimConnectionInfo,
  { user }: Connection,
): Validity | undefined {
  const { iat, exp } = claimsOf(
    user.token && (accessInfo.renewed_token ?? accessInfo.bearer_token),
  );
  const certificate = user.certData && new X509Certificate(Buffer.from(user.certData, 'base64'));
  const periods = [
    { from: iat && iat * 1000, until: Number(exp) * 1000 },
    ...(certificate
      ? [{ from: Date.parse(certificate.validFrom), until: Date.parse(certificate.validTo) }]
      : []),
  ];
  return periods
    .filter(({ until }) => new Date(until).getTime() > 0)
    .sort((a, b) => a.until - b.until)[0];
}

/** Returns what a VIM with `token_lifetime_seconds` is to be renewed with, or throws a `Problem`. */
export function readRenewal({ accessInfo = {} }: VimConnectionInfo) {
  const { token_lifetime_seconds: seconds, bearer_token: token } = accessInfo;
  if (seconds === undefined) return undefined;
  if (typeof seconds !== 'number' || !Number.isInteger(seconds) || seconds < LEAST_SECONDS) {
    throw new Problem(
      400,
      `accessInfo.token_lifetime_seconds must be a whole number, ${LEAST_SECONDS} or more.`,
    );
  }
  const { sub, exp } = claimsOf(token);
  const [, namespace, name] =
    /^system:serviceaccount:([\w-]+):(\w[\w.-]*)$/.exec(String(sub)) ?? [];
  if (namespace && name && exp) return { account: { namespace, name }, seconds };
  throw new Problem(
    400,
    "accessInfo.token_lifetime_seconds needs a ServiceAccount's bearer_token that expires.",
  );
}

export function rightToRenew({ name }: ServiceAccount): Right {
  return { group: '', resource: 'serviceaccounts/token', verbs: ['create'], name };
}

/**
 * The account's earlier tokens stay valid, so a new one that
 * is lost before it is stored does no harm.
 */
export async function requestToken(
  reader: Reader,
  { namespace, name }: ServiceAccount,
  seconds: number,
): Promise<string> {
  const { status } = await reader.call<{ status: { token: string } }>({
    method: 'POST',
    path: `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`,
    body: { spec: { expirationSeconds: seconds } },
    action: `get a token for ServiceAccount ${namespace}/${name}`,
  });
  return status.token;
}
