import { decodeJwt, type JWTPayload } from 'jose';

/** A token need not be a JWT. Its signature is the cluster's to check. */
export function claimsOf(token: unknown): JWTPayload {
  try {
    return decodeJwt(String(token).trim());
  } catch {
    return {};
  }
}

export function expiresLater(token: string, other: string | undefined): boolean {
  return token !== other && Number(claimsOf(token).exp) > Number(claimsOf(other).exp);
}
