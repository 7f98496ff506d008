import { randomUUID } from 'node:crypto';
import type { ClientRequest } from 'node:http';
import { Agent } from 'node:https';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SecureContextOptions } from 'node:tls';
import type { QueryOf, ReplyOf, RequestOf, RouteName } from '@gybe/api-server';
import { isJsonObject, messageOf, type VnfPkgInfo } from '@gybe/sol-models';
import axios, {
  type AxiosInstance,
  type AxiosRequestConfig,
  type AxiosResponse,
  type RawAxiosRequestHeaders,
} from 'axios';
import { adviceOn, NoAnswer, retryWindowMs, Refusal } from './failures.js';

/** Of silence. A write may be an adoption or an onboarding, and a transfer may last longer. */
const READ_TIMEOUT_MS = 60_000;
const WRITE_TIMEOUT_MS = 300_000;
const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 2000;

interface ClientOptions {
  /** Whom errors name. Gybe serves Tacker's API, so one client does for both. */
  name?: 'Gybe' | 'Tacker';
  headers?: Record<string, string>;
  /** Gives the bearer token, before each request. */
  token?: () => Promise<string | undefined>;
  tls?: SecureContextOptions;
  readTimeoutMs?: number;
}

interface Reply {
  body: unknown;
  headers: AxiosResponse['headers'];
}

type Method<Name extends string> = Extract<RouteName, `${Name} ${string}`>;

/** What a collection holds. The VIM registry wraps each page in an object. */
type EntryOf<Name extends RouteName> =
  ReplyOf<Name> extends (infer Entry)[] | { vims: (infer Entry)[] } ? Entry : never;

const VIM_LIST = 'GET /v1.0/vims';

type Request = Omit<AxiosRequestConfig, 'headers'> & {
  method: string;
  url: string;
  headers?: RawAxiosRequestHeaders;
};

/**
 * A request is sent again through an outage or a 429, and takes effect once. A "no" is thrown as a
 * `Refusal`. No redirect and no link's host is followed, so credentials go nowhere else.
 */
export class ApiClient {
  readonly name: string;
  /** The address, less any login in it. */
  readonly origin: string;
  /** Hears why a request is being sent again, once for each request. */
  onDelay?: (reason: string) => void;
  readonly #http: AxiosInstance;
  readonly #token: ClientOptions['token'];
  readonly #readTimeoutMs: number;
  #hasAnswered = false;

  constructor(url: string, options: ClientOptions = {}) {
    const { name = 'Gybe', headers, token, tls, readTimeoutMs = READ_TIMEOUT_MS } = options;
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
      throw new Error(`${name}'s address must be a URL such as http://127.0.0.1:9890.`);
    }
    this.name = name;
    this.#token = token;
    this.#readTimeoutMs = readTimeoutMs;
    this.origin = new URL(url).origin;
    this.#http = axios.create({
      // Keystone's catalog lists Tacker with or without this ending.
      baseURL: url.replace(/\/v1\.0\/?$/, ''),
      allowAbsoluteUrls: false,
      headers: { Version: '2.0.0', Accept: 'application/json', ...headers },
      httpsAgent: new Agent({ keepAlive: true, ...tls }),
      responseType: 'stream',
      maxRedirects: 0,
      proxy: false,
      validateStatus: null,
    });
  }

  /** For whoever looks up a name or a `vnfdId` to add to it: an admin may see other projects' too. */
  keepToOwnProject(): void {
    this.#http.defaults.headers['Gybe-Scope'] = 'project';
  }

  /** Calls a route by the name that api-server declares it under, which gives the types. */
  async request<Name extends RouteName>(
    route: Name,
    ...[parts]: RequestOf<Name>
  ): Promise<ReplyOf<Name>> {
    const { method, url, data } = locate(route, parts);
    const { body } = await this.send(method, url, data);
    if (body === undefined && method === 'GET') {
      throw new Error(`${this.origin} did not answer ${url} with JSON.`);
    }
    return body as ReplyOf<Name>;
  }

  /** As `request`, but a 404 gives `undefined`. */
  async find<Name extends Method<'GET' | 'DELETE'>>(
    route: Name,
    ...parts: RequestOf<Name>
  ): Promise<ReplyOf<Name> | undefined> {
    try {
      return await this.request(route, ...parts);
    } catch (error) {
      if (error instanceof Refusal && error.status === 404) return undefined;
      throw error;
    }
  }

  /** What is gone already counts as deleted: an earlier try may have got through. */
  async delete<Name extends Method<'DELETE'>>(
    route: Name,
    ...parts: RequestOf<Name>
  ): Promise<void> {
    await this.find(route, ...parts);
  }

  /** Every entry of every page. */
  async list<Name extends Method<'GET'>>(
    route: Name,
    query: QueryOf<Name> = {},
  ): Promise<EntryOf<Name>[]> {
    const pages: EntryOf<Name>[][] = [];
    for await (const page of this.pages(route, query)) pages.push(page);
    return pages.flatMap((page) => page);
  }

  pages<Name extends Method<'GET'>>(route: Name, query: QueryOf<Name> = {}) {
    const { url } = locate(route, { query });
    return this.pagesAt(url, route === VIM_LIST ? 'vims' : undefined) as AsyncGenerator<
      EntryOf<Name>[]
    >;
  }

  /** As `pages`, for a collection that has no type. `key` names the list in a wrapped page. */
  async *pagesAt(url: string, key?: string): AsyncGenerator<unknown[]> {
    const [path = '', first = ''] = url.split('?');
    const asked = new Set<string>();
    for (let search = first; !asked.has(search);) {
      asked.add(search);
      const { body, headers } = await this.send('GET', search ? `${path}?${search}` : path);
      const page = key && isJsonObject(body) ? body[key] : body;
      if (!Array.isArray(page)) throw new Error(`${this.name} did not answer ${path} with a list.`);
      yield page;
      const next = key ? nextInBody(body, key) : nextInHeader(headers.link);
      if (next !== undefined) search = next.replace(/^[^?]*\??/, '');
    }
  }

  /** For a URL that is known only at run time, or that is not api-server's. */
  send(method: string, url: string, data?: object, headers = {}): Promise<Reply> {
    const key = ['POST', 'PATCH'].includes(method) && { 'Idempotency-Key': randomUUID() };
    const request = { method, url, data, headers: { ...key, ...headers } };
    return this.#retry(method, () => this.#exchange(request));
  }

  async download(packageId: string): Promise<Readable> {
    const { url } = locate('GET /vnfpkgm/v1/vnf_packages/{id}/package_content', {
      params: { id: packageId },
    });
    const request = { method: 'GET', url, headers: { Accept: 'application/zip' } };
    return (await this.#retry('GET', () => this.#open(request))).data;
  }

  /** Gives an empty package its content. */
  async upload(id: string, open: OpenZip): Promise<void> {
    const put = locate('PUT /vnfpkgm/v1/vnf_packages/{id}/package_content', { params: { id } });
    await this.#sendZip(put, open);
  }

  /** Makes a package of a zip, or finds the one that the same bytes have made. */
  async onboard(open: OpenZip, size: number): Promise<VnfPkgInfo> {
    const { body } = await this.#sendZip(locate('POST /gybe/v1/vnf_packages'), open, size);
    return body as VnfPkgInfo;
  }

  #sendZip({ method, url }: { method: string; url: string }, open: OpenZip, size?: number) {
    return this.#retry(method, async () => {
      const data = await open();
      const headers = { 'Content-Type': 'application/zip', 'Content-Length': size };
      return this.#exchange({ method, url, data, headers }).finally(() => data.destroy());
    });
  }

  async #retry<T>(method: string, attempt: () => Promise<T>): Promise<T> {
    let firstFailedAt: number | undefined;
    for (
      let backoffMs = FIRST_BACKOFF_MS;
      ;
      backoffMs = Math.min(backoffMs * 2, LONGEST_BACKOFF_MS)
    ) {
      try {
        return await attempt();
      } catch (error) {
        const waitMs = Math.max(backoffMs, (error instanceof Refusal && error.retryAfterMs) || 0);
        const spentMs = performance.now() - (firstFailedAt ?? performance.now());
        const windowMs = retryWindowMs(error, { method, hasAnswered: this.#hasAnswered });
        if (spentMs + waitMs > windowMs) throw error;
        if (firstFailedAt === undefined) this.onDelay?.(messageOf(error));
        firstFailedAt ??= performance.now();
        await sleep(waitMs);
      }
    }
  }

  async #exchange(request: Request): Promise<Reply> {
    const { data, headers } = await this.#open(request);
    return { body: await this.#read(data), headers };
  }

  async #open(request: Request): Promise<AxiosResponse<Readable>> {
    const timeout = request.method === 'GET' ? this.#readTimeoutMs : WRITE_TIMEOUT_MS;
    const token = await this.#token?.();
    const login = token ? { Authorization: `Bearer ${token}` } : {};
    const response = await this.#http
      .request<Readable>({ timeout, ...request, headers: { ...login, ...request.headers } })
      .catch((error: unknown) => this.#noAnswer(error));
    const { status, headers, data } = response;
    const sent = response.request as ClientRequest;
    // An upload can be refused before it ends. Its open connection would keep the process alive.
    data.once('end', () => sent.writableEnded || sent.destroy());
    // axios stops watching once a stream has begun.
    sent.once('timeout', () => {
      const silence = new Error(`its answer stopped for ${timeout / 1000} s`);
      data.destroy(Object.assign(silence, { code: 'ETIMEDOUT' }));
    });
    if (status < 500) this.#hasAnswered = true;
    if (status < 300) return response;

    const body = (await this.#read(data)) as
      { detail?: string; TackerError?: { message?: string } } | undefined;
    const detail = body?.detail ?? body?.TackerError?.message;
    const path = request.url.replace(/\?.*/, '');
    const message =
      this.name === 'Gybe' && detail
        ? `${detail}${status === 401 ? ' Set GYBE_TOKEN to a token that Gybe accepts, with GYBE_URL, or use `gybe login`.' : ''}`
        : `${this.name} answered ${path} with ${status}${detail ? `: ${detail}` : '.'}`;
    throw new Refusal(message, status, Number(headers['retry-after']) * 1000 || undefined);
  }

  /** An error page, or the empty body of a 202, is no JSON. */
  async #read(body: Readable): Promise<unknown> {
    const json = await text(body).catch((error: unknown) => this.#noAnswer(error));
    try {
      return JSON.parse(json);
    } catch {
      return undefined;
    }
  }

  /** Drops the cause, as axios puts the request's credentials in it. */
  #noAnswer(error: unknown): never {
    const { code } = error as { code?: string };
    // OpenSSL's own message is a line of its source, and a pointer.
    const reason = code === 'EPROTO' ? 'the TLS handshake failed' : messageOf(error).trim();
    const advice = this.name === 'Gybe' ? adviceOn(code) : '';
    throw new NoAnswer(`${this.name} at ${this.origin}: ${reason}${advice}`, code);
  }
}

/** Gives a zip from its start, and is called for each try. */
type OpenZip = () => Readable | Promise<Readable>;

interface Arguments {
  params?: Record<string, string>;
  query?: Record<string, string | undefined>;
  body?: unknown;
}

function locate(route: RouteName, { params = {}, query = {}, body }: Arguments = {}) {
  const [method = '', template = ''] = route.split(' ');
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(params[name] ?? ''),
  );
  const given = Object.entries(query).filter((pair): pair is [string, string] => !!pair[1]);
  const search = new URLSearchParams(given).toString();
  return { method, url: search ? `${path}?${search}` : path, data: body as object | undefined };
}

function nextInHeader(link: unknown): string | undefined {
  return /<([^>]*)>;\s*rel="next"/.exec(String(link))?.[1];
}

function nextInBody(body: unknown, key: string): string | undefined {
  const links = (body as Record<string, { rel: string; href: string }[] | undefined>)[
    `${key}_links`
  ];
  return links?.find(({ rel }) => rel === 'next')?.href;
}
