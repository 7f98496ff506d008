import type { ReplyOf, RequestOf, RouteName } from '@gybe/api-server';
import { withQuery, type QueryValues } from '../route.js';

export interface ApiRequest<Reply = unknown> {
  method: string;
  /** From the API's root, with no slash before it. */
  path: string;
  /** A file is sent as a zip, and anything else as JSON. */
  body?: unknown;
  idempotencyKey?: string;
  signal?: AbortSignal;
  /** Never set. It carries the type of the reply. */
  reply?: Reply;
}

/** A request to the route that api-server declares under this name. */
export function request<Name extends RouteName>(
  name: Name,
  ...[parts]: RequestOf<Name, QueryValues[string]>
): ApiRequest<ReplyOf<Name>> {
  const [method = '', template = ''] = name.split(' ');
  const {
    params = {},
    query = {},
    body,
  }: { params?: Record<string, string>; query?: QueryValues; body?: unknown } = parts ?? {};
  const path = template
    .slice(1)
    .replace(/\{(\w+)\}/g, (_, key: string) => encodeURIComponent(params[key] ?? ''));
  return { method, path: withQuery(path, query), body };
}

// Names for the replies that views hand to each other. Their shapes are api-server's declarations.

export type Caller = ReplyOf<'GET /gybe/v1/whoami'>;
export type Overview = ReplyOf<'GET /gybe/v1/overview'>;
export type FleetPage = ReplyOf<'GET /gybe/v1/overview/instances'>;
export type InstanceSummary = FleetPage['items'][number];

export type RecentKind = 'operations' | 'alerts' | 'alarms';
export type Recent<Kind extends RecentKind> = ReplyOf<`GET /gybe/v1/overview/${Kind}`>;
export type OperationSummary = Recent<'operations'>['items'][number];
export type AlertSummary = Recent<'alerts'>['items'][number];

export type Operation = ReplyOf<'GET /gybe/v1/operations/{id}'>;
export type Step = Operation['plan']['do'][number];
export type Preview = ReplyOf<'POST /gybe/v1/vnf_instances/{id}/preview'>;
export type Package = ReplyOf<'GET /vnfpkgm/v1/vnf_packages/{id}'>;
export type CatalogueEntry = ReplyOf<'GET /gybe/v1/catalogue'>[number];
export type Vim = ReplyOf<'GET /gybe/v1/overview/vims'>['items'][number];
export type Collector = ReplyOf<'GET /gybe/v1/model'>['collectors'][number];
export type Values = ReplyOf<'GET /gybe/v1/pm_jobs/{id}/values'>;
