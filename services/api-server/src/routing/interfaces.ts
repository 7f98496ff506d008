import { EDITIONS, Fields, Problem } from '@gybe/sol-models';
import { Type } from '@sinclair/typebox';
import { Router, type Request } from 'express';
import { route } from './route.js';

// What ETSI's interfaces do alike: SOL013 clause 9 says how one tells and checks its version.

/** SOL003 and SOL005 2.6.1. */
const V1_VERSIONS = ['1.3.0'];

interface Conventions {
  /** Oldest first. A reply has one of them in its `Version` header. */
  versions?: readonly string[];
  /** Each request must name one. */
  needsVersion?: boolean;
  /** The `Accept` header must admit JSON. */
  needsJson?: boolean;
}

/** The first root that a path is under applies. Its `api_versions` lists `earlier` and `versions`. */
const INTERFACES: (Conventions & { root: string; earlier?: string[] })[] = [
  { root: '/vnflcm/v2', versions: EDITIONS.vnflcm, needsVersion: true, needsJson: true },
  // Tacker never reads the header on v1, and its own client does not always send it.
  { root: '/vnflcm/v1', versions: V1_VERSIONS, needsJson: true },
  { root: '/vnflcm', versions: EDITIONS.vnflcm, earlier: V1_VERSIONS },
  { root: '/vnfpkgm/v1', versions: V1_VERSIONS, needsJson: true },
  { root: '/vnfpkgm', earlier: V1_VERSIONS },
  { root: '/vnffm/v1', versions: EDITIONS.vnffm, needsVersion: true, needsJson: true },
  { root: '/vnffm', versions: EDITIONS.vnffm, needsJson: true },
  { root: '/vnfpm/v2', versions: EDITIONS.vnfpm, needsVersion: true, needsJson: true },
  { root: '/vnfpm', versions: EDITIONS.vnfpm, needsJson: true },
];

const ApiVersionInformation = Fields({
  uriPrefix: Type.String(),
  apiVersions: Type.Array(Fields({ version: Type.String(), isDeprecated: Type.Boolean() })),
});

export const VERSION_ROUTES = INTERFACES.map(({ root, earlier = [], versions = [] }) =>
  route(
    `GET ${root}/api_versions`,
    { summary: 'List the versions served here', role: 'reader', reply: { ApiVersionInformation } },
    () => ({
      uriPrefix: root,
      apiVersions: [...earlier, ...versions].map((version) => ({ version, isDeprecated: false })),
    }),
  ),
);

/**
 * Sets the header on every reply under an interface's root, errors included: to the version that
 * was asked for if that is served, and otherwise to the oldest.
 */
export function announceVersions(): Router {
  const router = Router();
  for (const { root, versions = [] } of INTERFACES) {
    const [oldest] = versions;
    if (oldest === undefined) continue;
    router.use(root, (http, response, next) => {
      const asked = askedVersion(http) ?? oldest;
      response.setHeader('Version', versions.includes(asked) ? asked : oldest);
      response.vary('Version').setHeader('Accept-Ranges', 'none');
      next('router');
    });
  }
  return router;
}

export function conventionsOf(path: string): Conventions {
  const found: Conventions = INTERFACES.find(({ root }) => path.startsWith(`${root}/`)) ?? {};
  // A client asks for the versions because it does not know them yet.
  if (path.endsWith('/api_versions')) return { needsJson: found.needsJson };
  // Tacker's client accepts only JSON even where it sends or expects a file.
  return /\/(package_content|vnfd$|artifacts\/)/.test(path)
    ? { ...found, needsJson: false }
    : found;
}

export function expectConventions(
  http: Request,
  { versions = [], needsVersion, needsJson }: Conventions,
): void {
  // Tacker's clients accept the type that they send, which in a PATCH may be that of a merge patch.
  if (needsJson && !http.accepts('application/json', 'application/merge-patch+json')) {
    throw new Problem(406, "The 'Accept' header must admit application/json.");
  }
  if (!needsVersion) return;
  const version = askedVersion(http);
  if (version !== undefined && versions.includes(version)) return;
  const advice = `Send one of ${versions.join(', ')}.`;
  throw version === undefined
    ? new Problem(400, `The 'Version' header is missing or malformed. ${advice}`)
    : new Problem(406, `Version ${version} is not supported. ${advice}`);
}

/** The version that a request is answered in, and that what it subscribes to is sent in. */
export function versionOf({ res }: Request): string {
  return String(res?.getHeader('Version'));
}

function askedVersion(http: Request): string | undefined {
  return /^(\d+\.\d+\.\d+)(?:-impl:.*)?$/.exec(http.get('Version') ?? '')?.[1];
}
