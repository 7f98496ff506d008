import { SIGN_IN } from './access/sign-in.js';
import { WHOAMI } from './access/whoami.js';
import { AUDIT_ROUTE } from './audit/routes.js';
import { ALERT_ROUTES } from './automation/alerts.js';
import { PAUSE_ROUTES } from './automation/pauses.js';
import { HEALTH_ROUTES } from './health/routes.js';
import { HOLD_ROUTES } from './hold/routes.js';
import { IMPORT_ROUTES } from './imports/routes.js';
import { LABEL_ROUTES } from './labels.js';
import { COLLECTOR_ROUTES } from './model/collectors.js';
import { DRIFT_ROUTES } from './model/drift.js';
import { OBJECTS_ROUTE } from './objects/routes.js';
import { GROUP_ROUTES } from './overview/groups.js';
import { OVERVIEW_ROUTES } from './overview/routes.js';
import { PREVIEW_ROUTES } from './plans/preview.js';
import { PLAN_ROUTES } from './plans/routes.js';
import { RELEASE_ROUTES } from './releases/routes.js';
import { REVISION_ROUTES } from './revisions/routes.js';
import { ROLLOUT_ROUTES } from './rollouts/routes.js';
import { WINDOW_ROUTES } from './rollouts/windows.js';
import { VERSION_ROUTES } from './routing/interfaces.js';
import type { ParamNameOf } from './routing/route.js';
import { RULE_ROUTES } from './rules/routes.js';
import { DELIVERY_ROUTES } from './subscriptions/undelivered.js';
import { ACCESS_ROUTE } from './vims/access.js';
import { CAPABILITIES_ROUTE } from './vims/capabilities.js';
import { VIM_ROUTES } from './vims/routes.js';
import { VIM_STATUS_ROUTE } from './vims/status.js';
import { FAULT_ROUTES } from './vnffm/routes.js';
import { V2 } from './vnflcm/dialect.js';
import { instanceRoutes } from './vnflcm/instances.js';
import { operationRoutes } from './vnflcm/operations.js';
import { SNAPSHOT_ROUTES } from './vnflcm/snapshots.js';
import { subscriptionRoutes } from './vnflcm/subscriptions.js';
import { V1 } from './vnflcm/v1-dialect.js';
import { CATALOGUE_ROUTES } from './vnfpkgm/catalogue.js';
import { DOWNLOAD_ROUTES } from './vnfpkgm/downloads.js';
import { PACKAGE_ROUTES } from './vnfpkgm/routes.js';
import { COLLECTION_ROUTES } from './vnfpm/collections.js';
import { JOB_ROUTES } from './vnfpm/jobs.js';
import { THRESHOLD_ROUTES } from './vnfpm/thresholds.js';

/** Every route of api-server. */
export const ROUTES = [
  ...[V2, V1].flatMap((dialect) => [
    ...instanceRoutes(dialect),
    ...operationRoutes(dialect),
    ...subscriptionRoutes(dialect.version),
  ]),
  ...SNAPSHOT_ROUTES,
  ...PACKAGE_ROUTES,
  ...DOWNLOAD_ROUTES,
  ...VIM_ROUTES,
  ...FAULT_ROUTES,
  ...JOB_ROUTES,
  ...THRESHOLD_ROUTES,
  ...VERSION_ROUTES,
  // The rest are Gybe's own, under `/gybe/v1`.
  WHOAMI,
  SIGN_IN,
  AUDIT_ROUTE,
  ...PLAN_ROUTES,
  ...PREVIEW_ROUTES,
  ...REVISION_ROUTES,
  ...LABEL_ROUTES,
  ...ROLLOUT_ROUTES,
  ...WINDOW_ROUTES,
  ...ALERT_ROUTES,
  ...PAUSE_ROUTES,
  ...DELIVERY_ROUTES,
  ...HEALTH_ROUTES,
  ...DRIFT_ROUTES,
  ...COLLECTOR_ROUTES,
  ...COLLECTION_ROUTES,
  ...RULE_ROUTES,
  ...OVERVIEW_ROUTES,
  ...GROUP_ROUTES,
  OBJECTS_ROUTE,
  ...CATALOGUE_ROUTES,
  VIM_STATUS_ROUTE,
  ...RELEASE_ROUTES,
  ...IMPORT_ROUTES,
  ...HOLD_ROUTES,
  CAPABILITIES_ROUTE,
  ACCESS_ROUTE,
];

// The types by which the command line and the console call them.

type Declared = (typeof ROUTES)[number];
/** v1 is left out, as its routes are declared with v2's types. */
type Contracts = {
  [Each in Declared as Exclude<Each['name'], `${string} /vnflcm/v1/${string}`>]: NonNullable<
    Each['contract']
  >;
};

export type RouteName = keyof Contracts;
export type BodyOf<Name extends RouteName> = Contracts[Name]['body'];
export type ReplyOf<Name extends RouteName> = Contracts[Name]['reply'];
export type ParamsOf<Name extends RouteName> = Record<ParamNameOf<Name>, string>;
export type QueryOf<Name extends RouteName, Value = string> = Partial<
  Record<Contracts[Name]['queryName'], Value>
>;

type Parts<Name extends RouteName, Value> = { query?: QueryOf<Name, Value> } & ([
  ParamNameOf<Name>,
] extends [never]
  ? { params?: undefined }
  : { params: ParamsOf<Name> }) &
  (BodyOf<Name> extends undefined ? { body?: undefined } : { body: BodyOf<Name> });

/** The arguments after a route's name: one object, which is optional if all its parts are. */
export type RequestOf<Name extends RouteName, QueryValue = string> =
  object extends Parts<Name, QueryValue>
    ? [request?: Parts<Name, QueryValue>]
    : [request: Parts<Name, QueryValue>];
