import { addAbortSignal, Readable } from 'node:stream';
import { isJsonObject } from '@gybe/sol-models';
import type { AxiosRequestConfig } from 'axios';
import { failureOfNetwork } from '../../http/failures.js';
import { abandonable } from '../../http/abandonable.js';
import { checkDestination, type ChannelOptions, type TlsOptions } from '../../http/agents.js';
import { HttpChannel, MAX_REPLY_BYTES } from '../../http/http-channel.js';
import { VimFailure } from '../../vim-failure.js';
import type { Connection, Credentials } from './connection.js';
import { failureOfReply, isDeniedByStartUp, type CallInfo } from './failures.js';
import { Login } from './login/login.js';

export interface ApiRequest extends CallInfo {
  method?: 'POST' | 'PATCH' | 'APPLY' | 'DELETE';
  path: string;
  query?: Record<string, string | number | undefined>;
  /** The body of a PATCH is a JSON merge patch. APPLY is the PATCH of server-side apply. */
  body?: object;
  accept?: string;
}

export interface Delegation {
  server: string;
  route: ChannelOptions;
  /** Ask it for each request, since a program can outlast a token. */
  login: Pick<Login, 'current' | 'forget'>;
  /** No message may repeat these. */
  secrets: string[];
}

const CONTENT_TYPES: Record<string, string> = {
  PATCH: 'application/merge-patch+json',
  APPLY: 'application/apply-patch+yaml',
};

/**
 * Sends authenticated requests to one API server. Whatever goes wrong is thrown as a `VimFailure`.
 */
export class Transport {
  readonly login: Login;
  private readonly route: ChannelOptions;
  private open: { tls: TlsOptions; channel: HttpChannel } | undefined;

  constructor(
    private readonly connection: Connection,
    options: ChannelOptions,
  ) {
    this.login = new Login(connection, options);
    this.route = { ...options, proxy: connection.proxy };
  }

  async json<T>(request: ApiRequest, signal: AbortSignal): Promise<T> {
    const data = await this.send(request, 'json', signal);
    if (isJsonObject(data)) return data as T;
    throw new VimFailure(
      'transient',
      `Could not ${request.action}: the reply is not JSON. Is interfaceInfo.endpoint an API server?`,
    );
  }

  /**
   * Streams the reply's body as it arrives, until `signal` aborts. Its size is the caller's to
   * limit.
   */
  async stream(request: ApiRequest, signal: AbortSignal): Promise<Readable> {
    return addAbortSignal(signal, (await this.send(request, 'stream', signal)) as Readable);
  }

  /**
   * Returns what it takes to call the cluster for another program. A server that the address rule
   * refuses is not handed on.
   */
  async delegate(): Promise<Delegation> {
    const { cluster, secrets } = this.connection;
    const { login, route } = this;
    try {
      checkDestination(cluster.server, route);
      await route.addressRule.checkAhead(
        route.proxy ? `http://${route.proxy.host}` : cluster.server,
      );
    } catch (error) {
      throw failureOfNetwork(error, `reach ${cluster.server}`);
    }
    return {
      server: cluster.server,
      route,
      login,
      secrets: [...secrets, ...presentedIn(await login.current())],
    };
  }

  close(): void {
    this.login.close();
    this.open?.channel.close();
  }

  /** A new certificate needs new connections. The calls on the old ones go on to their end. */
  private channelFor(tls: TlsOptions): HttpChannel {
    if (this.open?.tls !== tls) {
      this.open = { tls, channel: new HttpChannel('kubernetes', tls, this.route) };
    }
    return this.open.channel;
  }

  private async send(
    request: ApiRequest,
    responseType: 'json' | 'stream',
    signal: AbortSignal,
    mayRenewToken = true,
  ): Promise<unknown> {
    const credentials = await abandonable(this.login.current(), signal);
    const { tls, authorization } = credentials;
    const channel = this.channelFor(tls);
    const config = this.configOf(request, responseType, authorization);
    const reply = await channel.send(config, request, signal);
    if (reply.status < 300) return reply.data;
    if (reply.data instanceof Readable) reply.data.destroy();
    if (reply.status === 401 && mayRenewToken && this.login.forget(credentials)) {
      return this.send(request, responseType, signal, false);
    }
    const secrets = [...this.connection.secrets, ...presentedIn(credentials)];
    const failure = failureOfReply(reply, request, secrets);
    const probe = (path: string) =>
      channel.send(this.configOf({ path }, 'json', authorization), request, signal);
    if (!(await isDeniedByStartUp(failure, probe))) throw failure;
    throw new VimFailure('transient', `${failure.message}. The API server seems to be starting`);
  }

  private configOf(
    request: Omit<ApiRequest, 'action'>,
    responseType: 'json' | 'stream',
    authorization: string | undefined,
  ): AxiosRequestConfig {
    const { method = 'GET', path, query, body, accept = 'application/json' } = request;
    return {
      method: method === 'APPLY' ? 'PATCH' : method,
      url: this.connection.cluster.server + path,
      params: query,
      // The body goes as bytes, because axios copies an object key by key and drops some, such as
      // `constructor`.
      data: body && Buffer.from(method === 'APPLY' ? toYamlJson(body) : JSON.stringify(body)),
      responseType,
      // Under a limit, axios wraps a stream in one that cannot close an idle connection.
      maxContentLength: responseType === 'stream' ? -1 : MAX_REPLY_BYTES,
      headers: {
        Accept: accept,
        Authorization: authorization,
        'Content-Type': body && (CONTENT_TYPES[method] ?? 'application/json'),
      },
    };
  }
}

function presentedIn({ authorization }: Credentials): string[] {
  return authorization?.split(' ').slice(1) ?? [];
}

/** JSON is YAML, but for a few characters that YAML wants escaped. */
export function toYamlJson(value: object): string {
  return JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
