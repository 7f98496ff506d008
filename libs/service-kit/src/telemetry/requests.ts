import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { ProblemDetails } from '@gybe/sol-models';
import { SpanKind, type Span } from '@opentelemetry/api';
import type { Request, RequestHandler } from 'express';
import { callerOf, type Caller } from '../access/caller.js';
import { OPENAPI_PATH, type Endpoint } from '../http/openapi.js';
import type { Logger, LogLevel } from '../logger.js';
import { Histogram, sharedMetric, type Registry } from '../metrics.js';
import { routeMatcher, type RouteMatch } from './route-templates.js';
import { markFailed, startSpan, traceIdOf, traceparentOf } from './spans.js';

const REQUEST_ID_HEADER = 'X-Openstack-Request-Id';
const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';
const IS_UUID = new RegExp(`^${UUID}$`);
const IS_REQUEST_ID = new RegExp(`^req-${UUID}$`);

const READS = ['GET', 'HEAD', 'OPTIONS'];
const METHODS = [...READS, 'POST', 'PUT', 'PATCH', 'DELETE'];
const COMMON_ROUTES = [{ route: 'GET /metrics' }, { route: `GET ${OPENAPI_PATH}` }] as const;
/** The label of a method or a route that Gybe does not have. */
const OTHER = 'other';
/** nginx logs this status when a client disconnects before the reply is complete. */
export const CLIENT_LEFT = 499;
const MAX_LOGGED_PATH = 256;

/** What ties a request to the work that follows from it. */
export interface RequestTrace {
  requestId: string;
  traceparent?: string;
}

const traces = new WeakMap<IncomingMessage, RequestTrace>();

export function traceOf(request: IncomingMessage): Partial<RequestTrace> {
  return traces.get(request) ?? {};
}

/** What may be told of a request, which is nothing of its query, headers or body. */
export interface RequestSummary extends Answer {
  requestId: string;
  caller: Caller;
  client: string | undefined;
  method: string;
  path: string;
  /** Its route's summary, if it has a route. */
  action: string | undefined;
  isChange: boolean;
  instanceId: string | undefined;
  operationId: string | undefined;
}

interface Answer {
  status?: number;
  location?: string;
  /** What the client was told of a refusal. */
  detail?: string;
}

const summarizers = new WeakMap<IncomingMessage, (answer: Answer) => RequestSummary>();

/** Sums a request up as it would be with this answer. Undefined if nothing observes it. */
export function summaryOf(request: IncomingMessage, answer: Answer = {}) {
  return summarizers.get(request)?.(answer);
}

export interface RequestObservers {
  logger: Logger;
  metrics: Registry;
  endpoints: Pick<Endpoint, 'route' | 'summary' | 'changesNothing'>[];
  /** Is called when a request has been answered, or its client has left. */
  onAnswer?: (request: IncomingMessage, summary: RequestSummary) => void;
}

/** Gives each request an id, and logs, times and traces it. No query or body is ever read. */
export function observeRequests(observers: RequestObservers): RequestHandler {
  const { logger, metrics, endpoints, onAnswer } = observers;
  const durations = sharedMetric(metrics, Histogram, {
    name: 'gybe_http_request_duration_seconds',
    help: 'Requests answered, health checks apart',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10],
  });
  const matchRoute = routeMatcher([...endpoints, ...COMMON_ROUTES]);
  const declared = new Map<string, (typeof endpoints)[number]>(
    endpoints.map((each) => [each.route, each]),
  );

  return (request, response, next) => {
    const { path } = request;
    const method = METHODS.includes(request.method) ? request.method : OTHER;
    const match = matchRoute(path);
    const route = match?.template ?? OTHER;
    const stopTimer = durations.startTimer({ method, route });
    const span = spanOf(request, method, match);
    const requestId = `req-${randomUUID()}`;
    const traceparent = span && traceparentOf(span);
    traces.set(request, { requestId, traceparent });
    response.setHeader(REQUEST_ID_HEADER, requestId);
    const endpoint = declared.get(`${method} ${route}`);
    // The address is gone once the client has left.
    const client = request.socket.remoteAddress;
    const summarize = ({ status, location, detail }: Answer): RequestSummary => ({
      requestId,
      caller: callerOf(request),
      client,
      method: request.method,
      path: path.slice(0, MAX_LOGGED_PATH),
      action: endpoint?.summary,
      isChange: !READS.includes(method) && !endpoint?.changesNothing,
      status,
      location: location && URL.parse(location)?.pathname,
      detail,
      ...subjectsOf(match, location, matchRoute),
    });
    summarizers.set(request, summarize);

    response.once('close', () => {
      const status = response.writableEnded ? response.statusCode : CLIENT_LEFT;
      const durationMs = Math.round(stopTimer({ status }) * 1000);
      const { detail } = (response.locals.problem ?? {}) as Partial<ProblemDetails>;
      const summary = summarize({ status, location: response.get('Location'), detail });
      const { instanceId, operationId } = summary;
      logger[levelOf(method, status)]('Request', {
        requestId,
        globalRequestId: globalIdOf(request),
        traceId: traceIdOf(traceparent),
        caller: summary.caller.name,
        client,
        method: summary.method,
        path: summary.path,
        status,
        durationMs,
        instanceId,
        operationId,
      });
      if (span) endSpan(span, status, summary);
      onAnswer?.(request, summary);
    });
    next();
  };
}

function endSpan(span: Span, status: number, summary: RequestSummary): void {
  span.setAttributes({
    'http.response.status_code': status,
    'gybe.request.id': summary.requestId,
    'gybe.instance.id': summary.instanceId,
    'gybe.operation.id': summary.operationId,
  });
  if (status >= 500) markFailed(span, String(status));
  span.end();
}

/** Clients poll, so a read is traced only if it is part of a trace already. */
function spanOf(request: Request, method: string, match: RouteMatch | undefined) {
  const parent = request.get('traceparent');
  if (parent === undefined && READS.includes(method)) return undefined;
  const attributes = { 'http.request.method': method, 'http.route': match?.template };
  const name = match ? `${method} ${match.template}` : method;
  return startSpan(name, { parent, kind: SpanKind.SERVER, attributes });
}

/** As in OpenStack, a client's id is logged beside the server's own, and never replaces it. */
function globalIdOf(request: Request): string | undefined {
  const id = request.get(REQUEST_ID_HEADER);
  return id !== undefined && IS_REQUEST_ID.test(id) ? id : undefined;
}

/** Returns the instance and the operation that the request named or created. */
function subjectsOf(
  match: RouteMatch | undefined,
  created: string | undefined,
  matchRoute: (path: string) => RouteMatch | undefined,
) {
  // `publicUrl` may put a prefix of its own before the interface's path.
  const location = /\/vnflcm\/.*/.exec(created ?? '')?.[0];
  const ids = { ...(location && matchRoute(location)?.ids), ...match?.ids };
  const idIn = (...collections: string[]) =>
    collections.map((name) => ids[name]).find((id) => id !== undefined && IS_UUID.test(id));
  return {
    instanceId: idIn('vnf_instances', 'instances'),
    operationId: idIn('vnf_lcm_op_occs', 'operations'),
  };
}

function levelOf(method: string, status: number): LogLevel {
  if (status >= 500 || [401, 403, 429].includes(status)) return 'warn';
  const isRefusal = status >= 400 && status !== CLIENT_LEFT;
  return isRefusal || !READS.includes(method) ? 'info' : 'debug';
}
