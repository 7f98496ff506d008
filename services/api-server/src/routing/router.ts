import {
  allowOnly,
  callerOf,
  covers,
  jsonBody,
  type Endpoint,
  type Parameter,
} from '@gybe/service-kit';
import { Problem } from '@gybe/sol-models';
import { Router, type Request } from 'express';
import type { ApiContext } from '../context.js';
import { conventionsOf, expectConventions } from './interfaces.js';
import { expectKnownQuery } from './query.js';
import type { Declaration, Route } from './route.js';

// The two readings of the declarations: as an Express router, and for the OpenAPI document.

const MAX_BODY_BYTES = 2 ** 20;
const METHODS = ['get', 'post', 'put', 'patch', 'delete'] as const;

const readJson = jsonBody(MAX_BODY_BYTES);

/** Checks the caller, the query and the headers before it reads a body. */
export function routerOf(routes: readonly Route[], context: ApiContext): Router {
  const router = Router();
  for (const path of new Set(routes.map(pathOf))) {
    const layer = router.route(inExpressTerms(path) + (suffixOf(path) && `{${suffixOf(path)}}`));
    const allowed = METHODS.flatMap((method) => {
      const route = routes.find(({ name }) => name === `${method.toUpperCase()} ${path}`);
      if (!route) return [];
      const { declaration } = route;
      const { query = {}, ignoredQuery = [], body, maxBodyBytes } = declaration;
      const conventions = conventionsOf(path);
      layer[method]((http, _response, next) => {
        expectAccess(http, declaration);
        expectKnownQuery(new URL(http.url, context.base).searchParams, query, ignoredQuery);
        expectConventions(http, conventions);
        next();
      });
      if (typeof body === 'object') layer[method](maxBodyBytes ? jsonBody(maxBodyBytes) : readJson);
      layer[method]((http, response) => route.serve(http, response, context));
      return method.toUpperCase();
    });
    layer.all(allowOnly(...allowed));
  }
  return router;
}

export function endpointsOf(routes: readonly Route[]): Endpoint[] {
  return routes.flatMap((route) => {
    const { name, declaration } = route;
    const endpoint = {
      ...declaration,
      description: describeAccess(declaration),
      parameters: parametersOf(route),
    };
    const suffixes = new Set(['', suffixOf(pathOf(route))]);
    return [...suffixes].map((suffix): Endpoint => ({ ...endpoint, route: `${name}${suffix}` }));
  });
}

function expectAccess(http: Request, { role: needed, spansProjects }: Declaration): void {
  if (needed === 'anyone') return;
  const { role, seesAllProjects } = callerOf(http);
  if (!covers(role, needed)) {
    throw new Problem(403, `This takes the role ${needed}. Yours is ${role}.`);
  }
  if (spansProjects && !seesAllProjects) {
    throw new Problem(403, 'This spans all projects, and takes an admin of the adminProject.');
  }
}

function describeAccess({ role, spansProjects }: Declaration): string {
  if (role === 'anyone') return 'Needs no token.';
  return spansProjects ? 'Takes an admin of the `adminProject`.' : `Takes the role ${role}.`;
}

function parametersOf(route: Route): Parameter[] {
  const { query = {}, requestHeaders = {} } = route.declaration;
  const { versions = [], needsVersion } = conventionsOf(pathOf(route));
  const versionHeader: Parameter = {
    name: 'Version',
    in: 'header',
    description: `The version of the interface: ${versions.join(', ')}`,
    required: needsVersion,
    schema: { type: 'string', default: versions[0] },
  };
  return [
    ...(versions.length === 0 ? [] : [versionHeader]),
    ...Object.entries(query).map(([name, { description, schema }]): Parameter => ({
      name,
      in: 'query',
      description,
      schema,
    })),
    ...Object.entries(requestHeaders).map(([name, description]): Parameter => ({
      name,
      in: 'header',
      description,
    })),
  ];
}

function pathOf({ name }: Route): string {
  return name.slice(name.indexOf(' ') + 1);
}

/** Tacker's client adds `.json` to each path of the VIM registry. */
function suffixOf(path: string): string {
  return path.startsWith('/v1.0/') ? '.json' : '';
}

/** A parameter that is called `path` takes all the segments that are left. */
function inExpressTerms(path: string): string {
  return path.replace('{path}', '*path').replaceAll(/\{(\w+)\}/g, ':$1');
}
