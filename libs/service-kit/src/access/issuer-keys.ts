import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@gybe/sol-models';
import {
  createRemoteJWKSet,
  customFetch,
  decodeProtectedHeader,
  errors,
  jwtVerify,
  type FetchImplementation,
  type JWTPayload,
  type JWTVerifyOptions,
} from 'jose';
import type { Logger } from '../logger.js';
import { PROVIDER_TIMEOUT_MS } from './authenticator.js';

/** How long a key that the issuer has withdrawn goes on working. */
const REFRESH_AFTER_MS = 10 * 60_000;
/** The same, while the issuer cannot be reached. */
const KEEP_MS = 24 * 3_600_000;
/** However many tokens with unknown keys come, the issuer is asked no more often. */
const FETCH_INTERVAL_MS = 1000;

export class KeysUnavailable extends Error {}

/** Asks the provider where its keys are each time, since it may be away when Gybe starts. */
function discovering(issuer: string): FetchImplementation {
  return async (_url, options) => {
    const { discover } = await import('./openid.js');
    const { jwks_uri: url } = (await discover({ issuer, clientId: 'gybe' })).serverMetadata();
    if (!url) throw new Error('The provider names no jwks_uri');
    return fetch(url, options);
  };
}

/** An issuer's key set, which follows a rotation at once and outlasts an outage. */
export class IssuerKeys {
  readonly #keys: ReturnType<typeof createRemoteJWKSet>;
  #fetchedAt = -Infinity;
  #askedAt = -Infinity;
  #isAway = false;
  #fetch: Promise<boolean> | undefined;

  constructor(
    source: { jwksUrl: string } | { issuer: string },
    private readonly logger: Logger,
  ) {
    // A key set serves asymmetric algorithms only, so a token cannot choose `none` or a shared key.
    this.#keys = createRemoteJWKSet(new URL('issuer' in source ? source.issuer : source.jwksUrl), {
      ...('issuer' in source && { [customFetch]: discovering(source.issuer) }),
      timeoutDuration: PROVIDER_TIMEOUT_MS,
      // jose's own refreshes would fail every token during an outage, and a new key for 30 s.
      cacheMaxAge: Infinity,
      cooldownDuration: Infinity,
    });
  }

  /** Throws jose's error for a bad token, and `KeysUnavailable` if nobody can tell. */
  async verify(token: string, options: JWTVerifyOptions): Promise<JWTPayload> {
    const age = Date.now() - this.#fetchedAt;
    if (age > REFRESH_AFTER_MS) {
      const refreshed = this.#refresh();
      if (age > KEEP_MS && !(await refreshed)) throw new KeysUnavailable();
      // Once the issuer is known to be away, callers no longer wait for it.
      if (!this.#isAway) await refreshed;
    }
    try {
      return await this.#verifyWithAny(token, options);
    } catch (error) {
      const isMismatch = error instanceof errors.JWSSignatureVerificationFailed;
      if (!isMismatch && !(error instanceof errors.JWKSNoMatchingKey)) throw error;
      // A new key may come under a new `kid`, under the old one, or under none.
      if (await this.#refresh()) return this.#verifyWithAny(token, options);
      throw isMismatch && decodeProtectedHeader(token).kid ? error : new KeysUnavailable();
    }
  }

  /** A token without a `kid` may be signed with any key of its type. */
  async #verifyWithAny(token: string, options: JWTVerifyOptions): Promise<JWTPayload> {
    try {
      return (await jwtVerify(token, this.#keys, options)).payload;
    } catch (error) {
      if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
      for await (const key of error) {
        try {
          return (await jwtVerify(token, key, options)).payload;
        } catch (failure) {
          if (!(failure instanceof errors.JWSSignatureVerificationFailed)) throw failure;
        }
      }
      throw new errors.JWSSignatureVerificationFailed();
    }
  }

  /** Resolves to whether the issuer answered. Calls that overlap share one fetch. */
  #refresh(): Promise<boolean> {
    return (this.#fetch ??= this.#fetchInTurn().finally(() => (this.#fetch = undefined)));
  }

  async #fetchInTurn(): Promise<boolean> {
    await sleep(Math.max(this.#askedAt + FETCH_INTERVAL_MS - performance.now(), 0));
    this.#askedAt = performance.now();
    try {
      await this.#keys.reload();
      this.#fetchedAt = Date.now();
      this.#isAway = false;
    } catch (error) {
      if (!this.#isAway) {
        this.logger.warn("The issuer's keys could not be read", { reason: messageOf(error) });
      }
      this.#isAway = true;
    }
    return !this.#isAway;
  }
}
