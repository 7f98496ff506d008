import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { createServer as createTlsServer, Server as TlsServer } from 'node:https';
import express, { type Express, type RequestHandler } from 'express';
import { createGate, type Access } from '../access/gate.js';
import type { Logger } from '../logger.js';
import type { Registry } from '../metrics.js';
import type { Stoppable } from '../repeat.js';
import type { Settings } from '../settings/schema.js';
import { observeRequests, type RequestObservers } from '../telemetry/index.js';
import { OPENAPI_PATH, openApiDocument, type Endpoint } from './openapi.js';
import { answerProblems, notFound } from './problems.js';
import { followRenewals, serverTls } from './tls.js';
import { isIPv6 } from 'node:net';

/** How long requests in progress get to finish at shutdown. */
const DRAIN_MS = 5000;
/** Longer than the idle time of common proxies and clients, so they close first. */
const KEEP_ALIVE_MS = 125_000;
/** A large package may take this long to arrive. */
const REQUEST_TIMEOUT_MS = 3_600_000;

export interface HttpOptions extends Pick<RequestObservers, 'onAnswer'> {
  settings: Settings;
  port: number;
  access: Access;
  logger: Logger;
  metrics: Registry;
  /** Throws a 503 `Problem` that says what the service is missing. */
  checkReady: () => Promise<void>;
  /** What holds no data, and so needs no token. */
  openRoutes?: RequestHandler;
  routes?: RequestHandler;
  /** Describes the `routes`. */
  endpoints?: Endpoint[];
  /** These have a gate of their own, so `access` does not apply, and the OpenAPI document omits them. */
  guests?: { routes: RequestHandler; endpoints: Endpoint[] };
}

const Health = {
  type: 'object',
  required: ['status'],
  properties: { status: { enum: ['alive', 'ready'] } },
};

const COMMON_ENDPOINTS: Endpoint[] = [
  { route: 'GET /healthz', summary: 'Tell that the process is alive', reply: { Health } },
  { route: 'GET /readyz', summary: 'Tell that it can work, or answer 503', reply: { Health } },
  {
    route: 'GET /metrics',
    summary: 'Read metrics',
    shows: "Prometheus's text",
    as: ['text/plain'],
  },
  {
    route: `GET ${OPENAPI_PATH}`,
    summary: "Describe this port's routes",
    reply: { OpenApiDocument: { type: 'object' } },
  },
];

/** Serves `routes` beside those that all services have. Every error is a ProblemDetails. */
export async function serveHttp(options: HttpOptions): Promise<Stoppable> {
  const { settings, access, port, logger, metrics, checkReady } = options;
  const { openRoutes, routes, endpoints = [], guests, onAnswer } = options;
  const { host, maxConnections } = settings;
  const gate = createGate(settings, access);
  const tls = serverTls(settings);
  const app = express().disable('x-powered-by').disable('etag');
  app.get('/healthz', (_request, response) => {
    response.json({ status: 'alive' });
  });
  app.get('/readyz', async (_request, response) => {
    await checkReady();
    response.json({ status: 'ready' });
  });
  const observed = [...endpoints, ...(guests?.endpoints ?? [])];
  app.use(observeRequests({ logger, metrics, endpoints: observed, onAnswer }));
  if (guests) app.use(guests.routes);
  app.use(gate.outer);
  app.get('/metrics', async (_request, response) => {
    response.type(metrics.contentType).send(await metrics.metrics());
  });
  app.get(OPENAPI_PATH, (_request, response) => {
    response.json(openApiDocument([...endpoints, ...COMMON_ENDPOINTS]));
  });
  if (openRoutes) app.use(openRoutes);
  if (routes) app.use(gate.inner, routes);
  app.use(notFound, answerProblems(logger));

  const terms = {
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    ...messageClassesFor(app),
  };
  const server = tls ? createTlsServer({ ...terms, ...tls }, app) : createServer(terms, app);
  server.maxConnections = maxConnections;
  // With Node's backlog of 511, any further connections are reset while the process is busy.
  await once(server.listen({ port, host, backlog: maxConnections }), 'listening');
  logger.info('Listening', { host, port });
  const renewals =
    server instanceof TlsServer ? followRenewals(server, tls, settings, logger) : undefined;

  return {
    async stop() {
      await renewals?.stop();
      const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      // `close` ends only the connections that are idle at that moment.
      const reaper = setInterval(() => server.closeIdleConnections(), 50);
      await once(server.close(), 'close');
      clearTimeout(cutOff);
      clearInterval(reaper);
    },
  };
}

/**
 * Express sets the prototype of every request and response, and V8 is slow with an object whose
 * prototype has changed. Messages of these classes have the right one from the start.
 */
function messageClassesFor(app: Express) {
  class AppRequest extends IncomingMessage {}
  class AppResponse<Request extends IncomingMessage> extends ServerResponse<Request> {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response) as Express['response'];
  return { IncomingMessage: AppRequest, ServerResponse: AppResponse };
}

/** Where links begin. It never comes from `Host`, which is the client's to choose. */
export function baseUrl({ publicUrl, host, apiPort, tlsCertificateFile }: Settings): string {
  if (publicUrl) return publicUrl.replace(/\/+$/, '');
  const address = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `${tlsCertificateFile ? 'https' : 'http'}://${isIPv6(address) ? `[${address}]` : address}:${apiPort}`;
}
