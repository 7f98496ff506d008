import { abandonable } from '../../http/abandonable.js';
import type { HttpChannel } from '../../http/http-channel.js';
import { VimFailure } from '../../vim-failure.js';
import { Catalog, type CatalogEntry } from './catalog.js';
import type { Connection } from './connection.js';
import { failureOfReply, Refusal } from './failures.js';
import type { LoginGuard } from './login-guard.js';

/** A token is renewed when this much of its lifetime has passed. */
const RENEW_AT_FRACTION = 0.8;

export interface Login {
  token: string;
  projectId: string;
  projectName: string;
  catalog: Catalog;
  user: TokenDetails['user'];
  application: TokenDetails['application_credential'];
}

interface TokenReply {
  token?: TokenDetails;
}

interface TokenDetails {
  issued_at: string;
  expires_at: string;
  project?: { id: string; name: string };
  catalog?: CatalogEntry[];
  user?: { id: string; password_expires_at?: string | null };
  application_credential?: { id: string; restricted: boolean };
}

/** Caches a project-scoped token. Callers that find none share one login. */
export class KeystoneLogin {
  private kept: { login: Login; renewAt: number } | undefined;
  private pending: Promise<Login> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly channel: HttpChannel,
    private readonly guard: LoginGuard,
  ) {}

  /** `signal` aborts only this caller's wait. The login continues for the other callers. */
  async current(signal: AbortSignal): Promise<Login> {
    signal.throwIfAborted();
    if (this.kept && Date.now() < this.kept.renewAt) return this.kept.login;
    this.pending ??= this.logIn().finally(() => (this.pending = undefined));
    return abandonable(this.pending, signal);
  }

  /** Drops a login that a service turned down, unless it has been replaced already. */
  forget(login: Login): void {
    if (this.kept?.login === login) this.kept = undefined;
  }

  /** Resolves to when the password or the application credential ends, if it does and Keystone tells. */
  async readExpiry(signal: AbortSignal): Promise<number | undefined> {
    const { user, application } = await this.current(signal);
    if (!user || !application) return parseKeystoneTime(user?.password_expires_at);
    const path = `/users/${user.id}/application_credentials/${application.id}`;
    const found = await this.readIfAllowed<{
      application_credential?: { expires_at?: string | null };
    }>(path, signal);
    return parseKeystoneTime(found?.application_credential?.expires_at);
  }

  /**
   * An older Keystone lets only an unrestricted application credential create a trust. A newer one
   * lets none even list them, unless its operator has allowed that.
   */
  async mayCreateTrusts(signal: AbortSignal): Promise<boolean> {
    const { user, application } = await this.current(signal);
    if (!user || !application) return true;
    const path = `/OS-TRUST/trusts?trustor_user_id=${user.id}`;
    return !application.restricted && (await this.readIfAllowed(path, signal)) !== undefined;
  }

  /** A credential's access rules refuse with 401, and the cloud's policy with 403. */
  private async readIfAllowed<T>(path: string, signal: AbortSignal): Promise<T | undefined> {
    const { token } = await this.current(signal);
    const request = { url: this.connection.keystone + path, headers: { 'X-Auth-Token': token } };
    const action = `GET ${path} of Keystone`;
    const reply = await this.channel.send(request, { action }, signal);
    if ([401, 403].includes(reply.status)) return undefined;
    if (reply.status >= 300) throw failureOfReply(reply, action, [token]);
    return reply.data as T;
  }

  private async logIn(): Promise<Login> {
    const { project } = this.connection;
    const scope = project && { project };
    const askedAt = Date.now();
    const reply = await this.guard
      .pass(
        this.connection,
        () => this.authenticate(scope),
        () => this.authenticate('unscoped'),
      )
      .catch(throwAsLoginFailure);

    const token: unknown = reply.headers['x-subject-token'];
    const details = (reply.data as TokenReply | null)?.token;
    if (typeof token !== 'string' || !details?.project) {
      const advice = "Is interfaceInfo.endpoint Keystone's URL?";
      throw new VimFailure(
        'permanent',
        `Could not ${this.action}: the reply has no token. ${advice}`,
      );
    }
    const catalog = new Catalog(details.catalog ?? [], this.connection);
    const { id: projectId, name: projectName } = details.project;
    const { user, application_credential: application } = details;
    const login = { token, projectId, projectName, catalog, user, application };
    // The lifetime is computed from Keystone's two timestamps, because its clock may differ from
    // ours.
    const lifetimeMs = Date.parse(details.expires_at) - Date.parse(details.issued_at);
    this.kept = { login, renewAt: askedAt + lifetimeMs * RENEW_AT_FRACTION };
    return login;
  }

  private get action(): string {
    return `log in at ${this.connection.keystone}`;
  }

  private async authenticate(scope: object | 'unscoped' | undefined) {
    const { keystone, identity, secret } = this.connection;
    const auth = { identity, scope };
    const request = { method: 'POST', url: `${keystone}/auth/tokens`, data: { auth } };
    const reply = await this.channel.send(request, { action: this.action });
    if (reply.status >= 300) throw failureOfReply(reply, this.action, [secret]);
    return reply;
  }
}

/**
 * Drops the status code, so that Keystone's 403 or 404 is not taken for an answer about the
 * caller's resource. A `Retry-After` is kept.
 */
function throwAsLoginFailure(failure: unknown): never {
  if (!(failure instanceof Refusal) || failure.pauseMs) throw failure;
  throw new VimFailure(failure.failureClass, failure.message);
}

/** These times are in UTC, and do not say so. */
function parseKeystoneTime(text: string | null | undefined): number | undefined {
  return Date.parse(text?.replace(/Z?$/, 'Z') ?? '') || undefined;
}
