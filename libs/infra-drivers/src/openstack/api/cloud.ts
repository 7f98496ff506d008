import { CallFailure, type AddressRule, type Logger } from '@gybe/service-kit';
import { isJsonObject, type JsonObject } from '@gybe/sol-models';
import type { WakeSource } from '../../driver.js';
import type { CallLimiter } from '../../http/call-limiter.js';
import { failureOfNetwork } from '../../http/failures.js';
import type { ChannelOptions } from '../../http/agents.js';
import { VimFailure } from '../../vim-failure.js';
import type { Catalog, Service } from './catalog.js';
import type { Connection } from './connection.js';
import type { KeystoneLogin, Login } from './keystone-login.js';
import type { LoginGuard } from './login-guard.js';
import { actionOf, Transport, type CloudRequest } from './transport.js';

export type ListOptions = Pick<CloudRequest, 'action' | 'query' | 'headers' | 'signal'>;

/** All the credentials of one Keystone share these limits. */
export interface Limiters {
  calls: CallLimiter;
  /** This limit is lower, so that long uploads never take every slot of `calls`. */
  uploads: CallLimiter;
}

export interface CloudOptions extends ChannelOptions {
  logger: Logger;
  limiters: Limiters;
  loginGuard: LoginGuard;
  changesTo: (subject: string) => WakeSource;
}

/** A client for one cloud, logged in as one user to one project. It throws `VimFailure`s. */
export class Cloud {
  readonly logger: Logger;
  readonly limiters: Limiters;
  /**
   * Signals each notification about a stack (by name), or a server or volume (by id). If Gybe does
   * not consume the cloud's notifications it never signals, and the runner polls the step instead.
   */
  readonly changesTo: (subject: string) => WakeSource;
  private readonly transport: Transport;
  private readonly addressRule: AddressRule;
  private callsInFlight = 0;

  constructor(
    readonly connection: Connection,
    options: CloudOptions,
  ) {
    this.logger = options.logger.child({ endpoint: connection.keystone });
    this.limiters = options.limiters;
    this.changesTo = options.changesTo;
    this.transport = new Transport(connection, options, options.loginGuard);
    this.addressRule = options.addressRule;
  }

  get isBusy(): boolean {
    return this.callsInFlight > 0;
  }

  /** Logs in, unless a valid token is cached. */
  async login(signal: AbortSignal): Promise<Omit<Login, 'token'>> {
    const { token: _token, ...login } = await this.transport.keystone.current(signal);
    return login;
  }

  get credentials(): Pick<KeystoneLogin, 'readExpiry' | 'mayCreateTrusts'> {
    return this.transport.keystone;
  }

  /**
   * Throws if the address rule refuses an endpoint. A name that does not resolve is accepted, as it
   * may resolve later.
   */
  async checkEndpoints(catalog: Catalog): Promise<void> {
    const checks = catalog.endpoints.map(({ name, url }) =>
      this.addressRule.checkAhead(url).catch((error: unknown) => {
        if (!(error instanceof CallFailure)) return;
        throw failureOfNetwork(error, `use the endpoint of ${name} in Keystone's catalog`);
      }),
    );
    await Promise.all(checks);
  }

  /**
   * Resolves to the reply's body. An error status is thrown as a `Refusal`, which `unless` can
   * catch.
   */
  async call<T = unknown>(service: Service, request: CloudRequest): Promise<T> {
    const { method = 'GET', upload, signal } = request;
    const send = () => this.limiters.calls.run(() => this.transport.send(service, request), signal);
    this.callsInFlight++;
    const sending = upload ? this.limiters.uploads.run(send, signal) : send();
    const body = await sending.finally(() => this.callsInFlight--);
    if (method === 'GET' && !isJsonObject(body))
      throw malformedReply(service, request, 'is not JSON');
    return body as T;
  }

  /** Collects the items under `key` from every page. */
  async list<T>(service: Service, path: string, key: string, options: ListOptions): Promise<T[]> {
    const pages: T[][] = [];
    for await (const page of this.pages<T>(service, path, key, options)) pages.push(page);
    return pages.flat();
  }

  /** Yields the pages one at a time, for a collection that is too large to hold in memory. */
  async *pages<T>(
    service: Service,
    path: string,
    key: string,
    options: ListOptions,
  ): AsyncGenerator<T[]> {
    const seen = new Set<string>();
    let marker: string | undefined;
    do {
      const request = { ...options, path, query: { ...options.query, marker } };
      const page = await this.call<JsonObject>(service, request);
      const items = page[key];
      if (!Array.isArray(items)) throw malformedReply(service, request, `has no list '${key}'`);
      yield items as T[];
      marker = nextMarker(page);
      if (marker && seen.has(marker))
        throw malformedReply(service, request, 'leads back to an earlier page');
      if (marker) seen.add(marker);
    } while (marker);
  }

  close(): void {
    this.transport.close();
  }
}

function malformedReply(service: Service, request: CloudRequest, fault: string): VimFailure {
  return new VimFailure('transient', `Could not ${actionOf(service, request)}: the reply ${fault}`);
}

/**
 * Returns the marker of the next page. The rest of the link is ignored, because a service behind a
 * proxy often reports its own address wrongly.
 */
function nextMarker(page: JsonObject): string | undefined {
  // Glance has `next`, Heat `links`, and the rest `<name>_links`, in the plural or the singular.
  const links = Object.entries(page)
    .flatMap(([name, value]) => (name.endsWith('links') ? value : []))
    .filter(isJsonObject);
  const next = page.next ?? links.find((link) => link.rel === 'next')?.href;
  if (typeof next !== 'string') return undefined;
  return new URLSearchParams(next.slice(next.indexOf('?'))).get('marker') ?? undefined;
}
