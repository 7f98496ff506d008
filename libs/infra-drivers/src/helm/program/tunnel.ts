import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { failureOfNetwork } from '../../http/failures.js';
import { checkDestination, createAgents, type TlsOptions } from '../../http/agents.js';
import type { Credentials } from '../../kubernetes/api/connection.js';
import { failureOfReply, isStatusError } from '../../kubernetes/api/failures.js';
import type { Delegation } from '../../kubernetes/api/transport.js';
import { VimFailure } from '../../vim-failure.js';

/**
 * The proxy fails a request with this status. If it cut the connection instead, Helm would retry
 * for 10 s.
 */
const BAD_GATEWAY = 502;
const MAX_CONNECTIONS = 32;
/** This much of an error's body is read. The reason stands at its start. */
const MAX_REASON_LENGTH = 65_536;
/** An aggregated API may be down for good, and Helm does without it. */
const GROUP_DISCOVERY = /\/apis\/[^/]+\/[^/]+$/;

/** The cluster may be silent on one request for the route's `requestTimeoutMs`. */
type TunnelOptions = Omit<Delegation, 'secrets'>;

/**
 * Helm follows redirects, resolves names by itself, waits for ever, and ends every failure with
 * exit code 1. So it reaches a cluster through a proxy on loopback, which logs in for it, leads to
 * that server alone, and classifies each answer as the Kubernetes driver would. `use` gets a
 * kubeconfig with the proxy's password, which is of no use afterwards.
 */
export async function withTunnel<T>(
  options: TunnelOptions,
  use: (kubeconfig: string) => Promise<T>,
): Promise<T> {
  const tunnel = new Tunnel(options);
  try {
    const result = await use(await tunnel.listen()).catch((error: unknown) => {
      throw error instanceof VimFailure ? tunnel.explain(error) : error;
    });
    // Helm reports success even if it could not record the outcome in its release.
    const [lostWrite] = tunnel.lostWrites.values();
    if (lostWrite) throw lostWrite;
    return result;
  } finally {
    tunnel.close();
  }
}

class Tunnel {
  /** This holds, by method and path, the writes that met an outage and were not repeated. */
  readonly lostWrites = new Map<string, VimFailure>();
  /** This is the failure of the last request that the cluster did not answer. */
  private unanswered: VimFailure | undefined;
  /** This is the last answer that is worth a retry. */
  private retryable: VimFailure | undefined;
  private readonly password = randomBytes(24).toString('hex');
  private readonly cluster: URL;
  private readonly agents = new Map<TlsOptions, http.Agent>();
  private readonly proxy = http.createServer({ requestTimeout: 0, keepAliveTimeout: 0 });

  constructor(private readonly options: TunnelOptions) {
    this.cluster = checkDestination(options.server, options.route);
    this.proxy.on('request', (incoming, response) => {
      const url = URL.parse(incoming.url ?? '');
      if (!url || !this.isFromHelm(incoming)) return void response.writeHead(407).end();
      options.login
        .current()
        .then((credentials) => this.relay(url, incoming, response, credentials))
        .catch((error: unknown) => {
          // Node also throws at a header that it cannot send, such as an identity provider's odd token.
          const action = `reach ${this.cluster.origin}`;
          this.unanswered = error instanceof VimFailure ? error : failureOfNetwork(error, action);
          const write = writeOf(incoming, url);
          if (write) this.lostWrites.set(write, this.unanswered);
          response.writeHead(BAD_GATEWAY).end();
        });
    });
  }

  async listen(): Promise<string> {
    await once(this.proxy.listen(0, '127.0.0.1'), 'listening');
    const { port } = this.proxy.address() as AddressInfo;
    const name = 'vim';
    const cluster = {
      server: this.options.server.replace(/^https:/i, 'http:'),
      'proxy-url': `http://helm:${this.password}@127.0.0.1:${port}`,
    };
    return JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': name,
      contexts: [{ name, context: { cluster: name, user: name } }],
      clusters: [{ name, cluster }],
      users: [{ name, user: {} }],
    });
  }

  close(): void {
    this.proxy.close().closeAllConnections();
    for (const agent of this.agents.values()) agent.destroy();
  }

  /** Helm may fail long after the answer that caused it, so any answer of the run counts. */
  explain(failure: VimFailure): VimFailure {
    // All that Helm can tell of such a failure is that its proxy answered 502.
    if (this.unanswered) return this.unanswered;
    if (!this.retryable) return failure;
    const { failureClass, retryAfterMs } = this.retryable;
    return new VimFailure(failureClass, failure.message, { retryAfterMs });
  }

  private isFromHelm({ headers }: IncomingMessage): boolean {
    const given = Buffer.from(headers['proxy-authorization'] ?? '');
    const expected = Buffer.from(`Basic ${btoa(`helm:${this.password}`)}`);
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  private agentFor(tls: TlsOptions): http.Agent {
    const scheme = this.cluster.protocol === 'https:' ? 'https' : 'http';
    const agent =
      this.agents.get(tls) ?? createAgents(tls, this.options.route, MAX_CONNECTIONS)[scheme];
    this.agents.set(tls, agent);
    return agent;
  }

  private relay(
    url: URL,
    incoming: IncomingMessage,
    response: ServerResponse,
    credentials: Credentials,
  ): void {
    if (response.closed) return;
    const { login } = this.options;
    const { requestTimeoutMs } = this.options.route;
    const { origin, protocol } = this.cluster;
    const { method = 'GET' } = incoming;
    const { host, 'proxy-authorization': _password, ...headers } = incoming.headers;
    if (credentials.authorization) headers.authorization = credentials.authorization;
    const isWatch = url.searchParams.get('watch') === 'true';
    const write = writeOf(incoming, url);

    const failRequest = (failure: VimFailure) => {
      if (response.closed || response.writableEnded) return;
      // Helm resumes a watch by itself.
      if (isWatch && response.headersSent) return void response.destroy();
      this.unanswered = failure;
      if (write) this.lostWrites.set(write, failure);
      if (response.headersSent) response.destroy();
      else response.writeHead(BAD_GATEWAY).end();
    };
    const onError = (error: Error) => failRequest(failureOfNetwork(error, `reach ${origin}`));
    const onward = (protocol === 'https:' ? https : http).request(origin, {
      path: url.pathname + url.search,
      method,
      headers,
      agent: this.agentFor(credentials.tls),
      timeout: requestTimeoutMs,
    });
    onward.on('timeout', () => {
      onError(new Error(`no answer within ${requestTimeoutMs / 1000} s`));
      onward.destroy();
    });
    onward.on('error', onError).on('response', (reply) => {
      const { statusCode: status = 0 } = reply;
      reply.on('error', onError);
      if (status < 200 || (status >= 300 && status < 400 && status !== 304)) {
        const advice = 'Redirects are not followed: give the final URL';
        failRequest(
          new VimFailure('permanent', `${origin} sent helm to another server. ${advice}`),
        );
        return;
      }
      if (status === 401 && login.forget(credentials)) {
        failRequest(new VimFailure('transient', `${origin} turned down a token while helm ran`));
        return;
      }
      if (write) this.lostWrites.delete(write);
      if (status >= 400) this.classify(reply, url.pathname, write);
      response.writeHead(status, reply.headers).flushHeaders();
      reply.pipe(response);
    });
    response.on('close', () => onward.destroy());
    incoming.pipe(onward);
  }

  private classify(reply: IncomingMessage, path: string, write: string | undefined): void {
    const { statusCode: status = 0, headers } = reply;
    if (status === 503 && GROUP_DISCOVERY.test(path)) return;
    let text = '';
    reply.on('data', (chunk: Buffer) => {
      if (text.length < MAX_REASON_LENGTH) text += chunk.toString();
    });
    reply.on('end', () => {
      // The Status is in JSON or in protobuf, and its message is plain text in both.
      const data = text.includes('Status') ? { kind: 'Status', message: text } : text;
      const attempt = { action: 'make a change for helm', confidential: true };
      const failure = failureOfReply({ status, headers, data }, attempt, []);
      // Helm has looked for the object before it creates it, and would only meet it again.
      const isTaken = isStatusError(failure, 409) && text.includes('AlreadyExists');
      if (failure.failureClass === 'permanent' || isTaken) return;
      this.retryable = failure;
      if (write && status >= 500) this.lostWrites.set(write, failure);
    });
  }
}

function writeOf({ method = 'GET' }: IncomingMessage, url: URL): string | undefined {
  return method === 'GET' ? undefined : `${method} ${url.pathname}`;
}
