import type { Readable } from 'node:stream';
import type { AxiosResponse } from 'axios';
import type { ChannelOptions } from '../../http/agents.js';
import { HttpChannel } from '../../http/http-channel.js';
import { SERVICES, type Service } from './catalog.js';
import type { Connection } from './connection.js';
import { failureOfReply } from './failures.js';
import { KeystoneLogin } from './keystone-login.js';
import type { LoginGuard } from './login-guard.js';

/** Glance answers once its store has the whole image, which may be long after the last byte. */
const UPLOAD_IDLE_TIMEOUT_MS = 300_000;

export interface CloudRequest {
  /**
   * Completes the message "Could not …". The default names the method, the path and the service.
   */
  action?: string;
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** It is relative to the root of the service's API, such as `/stacks`. The caller encodes it. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  /** It is sent as JSON. */
  body?: object;
  /** Opens a body to stream instead. It is called again if the token has to be renewed. */
  upload?: () => Readable | Promise<Readable>;
  headers?: Record<string, string>;
  /**
   * The step's `write`. It runs after the queue and the login, so the lease is confirmed just
   * before the request is sent.
   */
  write?: <T>(send: () => Promise<T>) => Promise<T>;
  signal: AbortSignal;
}

/** Sends authenticated requests to the services of one cloud. */
export class Transport {
  readonly keystone: KeystoneLogin;
  private readonly calls: HttpChannel;
  private readonly uploads: HttpChannel;

  constructor(
    private readonly connection: Connection,
    limits: ChannelOptions,
    loginGuard: LoginGuard,
  ) {
    const requestTimeoutMs = Math.max(limits.requestTimeoutMs, UPLOAD_IDLE_TIMEOUT_MS);
    this.calls = new HttpChannel('openstack', connection.tls, limits);
    this.uploads = new HttpChannel('openstack', connection.tls, { ...limits, requestTimeoutMs });
    this.keystone = new KeystoneLogin(connection, this.calls, loginGuard);
  }

  /**
   * Resolves to the body of a successful reply, and otherwise throws a `VimFailure`. After a 401 it
   * logs in again and repeats the request once.
   */
  async send(service: Service, request: CloudRequest, mayRenewToken = true): Promise<unknown> {
    const login = await this.keystone.current(request.signal);
    const url = login.catalog.urlOf(service) + request.path;
    let reply = await this.exchange(service, request, url, login.token);
    const location: unknown = reply.headers.location;
    if (service === 'orchestration' && reply.status === 302 && typeof location === 'string') {
      reply = await this.exchange(service, request, atOriginOf(url, location), login.token);
    }
    if (reply.status < 300) return reply.data;
    if (reply.status === 401 && mayRenewToken) {
      this.keystone.forget(login);
      return this.send(service, request, false);
    }
    const secrets = [login.token, this.connection.secret];
    throw failureOfReply(reply, actionOf(service, request), secrets);
  }

  close(): void {
    this.calls.close();
    this.uploads.close();
  }

  private async exchange(
    service: Service,
    request: CloudRequest,
    url: string,
    token: string,
  ): Promise<AxiosResponse<unknown>> {
    const { method = 'GET', query, body, signal, write = (send) => send() } = request;
    const stream = await request.upload?.();
    const config = {
      method,
      url,
      params: query,
      // The body is serialised here, because axios copies an object key by key and drops some, such
      // as `constructor`.
      data: stream ?? (body && Buffer.from(JSON.stringify(body))),
      headers: {
        Accept: 'application/json',
        'Content-Type': stream ? 'application/octet-stream' : body && 'application/json',
        ...SERVICES[service].headers,
        ...request.headers,
        'X-Auth-Token': token,
      },
    };
    const channel = stream ? this.uploads : this.calls;
    try {
      return await write(() =>
        channel.send(config, { action: actionOf(service, request) }, signal),
      );
    } finally {
      stream?.destroy();
    }
  }
}

export function actionOf(service: Service, { action, method = 'GET', path }: CloudRequest): string {
  return action ?? `${method} ${path} of ${SERVICES[service].name}`;
}

/**
 * Heat redirects from a stack's name to its id. Only the path is used, because the host is often
 * wrong behind a proxy, and the token must go only to the catalog's endpoint.
 */
function atOriginOf(url: string, location: string): string {
  return new URL(url).origin + (URL.parse(location, url)?.pathname ?? '');
}
