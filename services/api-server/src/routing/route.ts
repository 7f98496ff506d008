import { auditBeginning } from '@gybe/lifecycle';
import type { Endpoint, Role } from '@gybe/service-kit';
import { requestValidator } from '@gybe/sol-models';
import type { StoreView } from '@gybe/store';
import type { Static, TSchema } from '@sinclair/typebox';
import type { Request, Response } from 'express';
import type { ApiContext } from '../context.js';
import { requestUrl, sendJson, viewOf } from './http.js';
import { readQuery, type Query } from './query.js';

// A route is declared once, by `route` or by one of `resource`, `listing` and `command`, which
// build on it. The router, its checks, the OpenAPI document and the clients' types all follow.

/** A method and a path, whose parameters are in braces: `GET /things/{id}`. */
export type RouteName = Endpoint['route'];

/** One schema under the name that the OpenAPI document gives it: `{ VnfInstance }`. */
export type NamedSchema = Record<string, TSchema>;

export interface Declaration extends Omit<Endpoint, 'route' | 'parameters' | 'description'> {
  /** The least role that may call it. With `anyone`, it needs no token. */
  role: Role | 'anyone';
  /** It reads or changes what all projects share, so it takes an admin of the `adminProject`. */
  spansProjects?: true;
  /** Any other parameter is a 400. */
  query?: Query;
  /** Parameters that Tacker's clients send, and that Tacker answers as if they had not. */
  ignoredQuery?: readonly string[];
  /** What each header that it reads means, by its name. */
  requestHeaders?: Record<string, string>;
  /** The schema that a JSON body is checked against, or the media type of a file. */
  body?: NamedSchema | string;
  /** Takes the place of the usual limit of a JSON body. */
  maxBodyBytes?: number;
  /** Takes the place of the usual check of a JSON body. */
  readBody?: (body: unknown) => unknown;
  reply?: NamedSchema;
}

/** A generic argument may have any further key, so this refuses a misspelt one. */
export type Exact<Given, Shape> = Given & Record<Exclude<keyof Given, keyof Shape>, never>;

export type ValueOf<Named> = Named extends NamedSchema ? Static<Named[keyof Named]> : undefined;
export type BodyOf<D> = D extends { body: infer Named } ? ValueOf<Named> : undefined;
export type ReplyOf<D> = D extends { reply: infer Named } ? ValueOf<Named> : undefined;
export type QueryNameOf<D> = D extends { query: infer Declared } ? keyof Declared : never;
export type ParamNameOf<Name> = Name extends `${string}{${infer Param}}${infer Rest}`
  ? Param | ParamNameOf<Rest>
  : never;

/** A request that has passed its route's checks. */
export interface ApiRequest<Name = RouteName, D = unknown> {
  params: Record<ParamNameOf<Name>, string>;
  query: D extends { query: infer Declared extends Query }
    ? { [Key in keyof Declared]: ReturnType<Declared[Key]['read']> }
    : unknown;
  body: D extends { readBody: (body: unknown) => infer Read } ? Read : BodyOf<D>;
  /** The store as the caller sees it, which is without other projects' resources. */
  view: StoreView;
  /** As the client would write it. */
  url: URL;
  http: Request;
  response: Response;
}

export type Handler<Name, D, Result> = (
  request: ApiRequest<Name, D>,
  context: ApiContext,
) => Result | Promise<Result>;

/** What a client sends and gets. */
export interface Contract<QueryName = unknown, Body = unknown, Reply = unknown> {
  queryName: QueryName;
  body: Body;
  reply: Reply;
}

export type ContractOf<D> = Contract<QueryNameOf<D>, BodyOf<D>, ReplyOf<D>>;

export interface Route<Name extends RouteName = RouteName, Types extends Contract = Contract> {
  name: Name;
  declaration: Declaration;
  serve: (http: Request, response: Response, context: ApiContext) => Promise<void>;
  /** Never set. It carries the types from the declaration to the clients. */
  contract?: Types;
}

/**
 * Declares a route whose handler returns the reply's body, or sends a file itself. A change that is
 * one transaction belongs in a `command`.
 */
export function route<const Name extends RouteName, D extends Declaration>(
  name: Name,
  declaration: Exact<D, Declaration>,
  handle: NoInfer<Handler<Name, D, ReplyOf<D>>>,
): Route<Name, ContractOf<D>> {
  const read = requestReader<Name, D>(declaration);
  const answer: Handler<Name, D, unknown> = handle;
  const isChange = !name.startsWith('GET ') && !declaration.changesNothing;
  return {
    name,
    declaration,
    async serve(http, response, context) {
      const request = read(http, response, context);
      if (isChange) await auditBeginning(context.store, http);
      const reply = await answer(request, context);
      if (response.headersSent || response.destroyed) return;
      response.status(declaration.status ?? 200);
      if (reply === undefined) response.end();
      else sendJson(response, reply);
    },
  };
}

/** Makes the function that checks a request against a declaration, and throws a 400 if it fails. */
export function requestReader<Name, D>(declaration: Declaration) {
  const { query = {}, body, isBodyOptional } = declaration;
  const [schema] = typeof body === 'object' ? Object.values(body) : [];
  const readBody = declaration.readBody ?? (schema && requestValidator(schema));
  return (http: Request, response: Response, { store, base }: ApiContext) => {
    const url = requestUrl(http, base);
    // Express gives the segments of a wildcard as a list.
    const params = Object.entries(http.params).map(([key, value]) => [
      key,
      [value].flat().join('/'),
    ]);
    return {
      params: Object.fromEntries(params) as unknown,
      query: readQuery(url.searchParams, query),
      body: readBody?.(isBodyOptional ? (http.body ?? {}) : http.body),
      view: viewOf(store, http),
      url,
      http,
      response,
    } as ApiRequest<Name, D>;
  };
}
