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
  catalog: Catalog;
}

interface TokenReply {
  token?: {
    issued_at: string;
    expires_at: string;
    project?: { id: string };
    catalog?: CatalogEntry[];
  };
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

  private async logIn(): Promise<Login> {
    const { project, projectDomain } = this.connection;
    const scope = { project: { name: project, domain: { name: projectDomain } } };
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
    const login = { token, projectId: details.project.id, catalog };
    // The lifetime is computed from Keystone's two timestamps, because its clock may differ from
    // ours.
    const lifetimeMs = Date.parse(details.expires_at) - Date.parse(details.issued_at);
    this.kept = { login, renewAt: askedAt + lifetimeMs * RENEW_AT_FRACTION };
    return login;
  }

  private get action(): string {
    return `log in at ${this.connection.keystone}`;
  }

  private async authenticate(scope: object | 'unscoped') {
    const { keystone, username, password, userDomain } = this.connection;
    const user = { name: username, password, domain: { name: userDomain } };
    const auth = { identity: { methods: ['password'], password: { user } }, scope };
    const request = { method: 'POST', url: `${keystone}/auth/tokens`, data: { auth } };
    const reply = await this.channel.send(request, { action: this.action });
    if (reply.status >= 300) throw failureOfReply(reply, this.action, [password]);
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
