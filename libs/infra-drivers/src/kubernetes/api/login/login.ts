import { isDeepStrictEqual } from 'node:util';
import type { ChannelOptions } from '../../../http/agents.js';
import { expiresLater } from '../../access/claims.js';
import { credentialsOf, type Connection, type Credentials } from '../connection.js';

/** Credentials are renewed when this much of their lifetime has passed. */
const USABLE_SHARE = 0.9;

/** Keeps a connection's credentials until they expire. Callers that find none share one renewal. */
export class Login {
  private readonly closing = new AbortController();
  private held: { credentials: Credentials; renewAt: number } | undefined;
  private pending: Promise<Credentials> | undefined;

  constructor(
    private connection: Connection,
    private readonly limits: ChannelOptions,
  ) {}

  /** The `tls` of the result is the same object for as long as the certificates are the same. */
  async current(): Promise<Credentials> {
    if (this.held && Date.now() < this.held.renewAt) return this.held.credentials;
    this.pending ??= this.renew().finally(() => (this.pending = undefined));
    return this.pending;
  }

  /**
   * Drops credentials that the API server turned down, unless they have been replaced already.
   * Returns whether others can be had.
   */
  forget(credentials: Credentials): boolean {
    if (!this.connection.issuer) return false;
    if (this.held?.credentials === credentials) this.held.renewAt = 0;
    return true;
  }

  /** Takes up a token that Gybe has renewed. Callers that still hold an earlier one change nothing. */
  offer(token: string): void {
    const { user } = this.connection;
    if (!expiresLater(token, user.token)) return;
    this.connection = { ...this.connection, user: { ...user, token } };
    if (this.held) this.held.renewAt = 0;
  }

  close(): void {
    this.closing.abort();
  }

  private async renew(): Promise<Credentials> {
    const { connection } = this;
    const fixed = await credentialsOf(connection);
    if (connection !== this.connection) return this.renew();
    const context = { ...this.limits, tls: fixed.tls, signal: this.closing.signal };
    const issued = (await connection.issuer?.(context)) ?? {};
    const [before, tls] = [this.held?.credentials.tls, { ...fixed.tls, ...issued.tls }];
    const credentials = {
      tls: before && isDeepStrictEqual(before, tls) ? before : tls,
      authorization: issued.token ? `Bearer ${issued.token}` : fixed.authorization,
    };
    const now = Date.now();
    const renewAt = now + ((issued.expiresAt ?? Infinity) - now) * USABLE_SHARE;
    this.held = { credentials, renewAt };
    return credentials;
  }
}
