// Every command loads this file. The index of sol-models would bring ajv and yaml with it.
import { OPERATION_TYPES } from '@gybe/sol-models/lcm/requests';
import { FAILURE_CLASSES } from '@gybe/sol-models/plan';
import { QUANTITIES } from '@gybe/sol-models/pm/metrics';
import { Fields, OneOf } from '@gybe/sol-models/schema-parts';
import { Type, type Static, type TOptional, type TSchema } from '@sinclair/typebox';
import envPaths from 'env-paths';
import { ROLES } from '../access/caller.js';

const LOG_LEVELS = ['error', 'warn', 'info', 'debug'] as const;

// These helpers build the schemas that most settings have.

const port = (value: number, description: string) =>
  Type.Integer({ minimum: 1, maximum: 65535, default: value, description });
const count = (value: number, description: string) =>
  Type.Integer({ minimum: 1, default: value, description });
const duration = (value: number, description: string, minimum = 0) =>
  Type.Number({ minimum, maximum: 1_000_000, default: value, description });
const toggle = (value: boolean, description: string) =>
  Type.Boolean({ default: value, description });
const text = (description: string, pattern = '.') =>
  Type.Optional(Type.String({ pattern, description }));
const list = (value: string[], description: string, pattern = '.') =>
  Type.Array(Type.String({ pattern }), { default: value, description });

export const service = {
  host: Type.String({ minLength: 1, default: '127.0.0.1', description: 'Address to listen on' }),
  apiPort: port(9890, 'Port of api-server'),
  alertPort: port(9891, 'Port of alert-plugin'),
  conductorPort: port(9892, "Port of a conductor's health checks and metrics"),
  publicUrl: text('Base of the links in replies; by default the host and API port', '^https?://.'),
  dataDir: Type.String({
    minLength: 1,
    default: envPaths('gybe', { suffix: '' }).data,
    description: 'Folder for the SQLite file and caches',
  }),
  databaseUrl: text('MySQL or MariaDB, as `mysql://user:password@host/name`', '^mysql://'),
  amqpUrl: text('RabbitMQ, as `amqp://…` or `amqps://…`', '^amqps?://'),
  sandbox: toggle(false, 'Offer the in-memory sandbox VIM'),

  pageSize: count(1000, 'Entries in a page of a list'),
  maxPackageMegabytes: count(16_384, 'Largest package upload'),
  packageCaFile: text("Path of the PEM authorities to which a package's signatures must lead"),
  requireSignedPackages: toggle(false, 'Refuse unsigned packages. It needs `packageCaFile`'),
};

const secret = (description: string) =>
  Type.String({ pattern: '^[!-~]+$', minLength: 16, description });
const name = (value: string, description: string) =>
  Type.String({ minLength: 1, maxLength: 255, default: value, description });

const StaticToken = Fields({
  token: secret('What the caller sends'),
  role: OneOf(ROLES),
  project: name('default', 'Whose resources the caller sees'),
});

export const access = {
  authTokens: Type.Record(Type.String(), StaticToken, {
    default: {},
    description: "Static tokens, by their holders' names: `{token, role, project?}`",
  }),
  jwtIssuer: text('The `iss` of the JWTs to accept'),
  jwtAudience: text('The `aud` that OAuth2 access tokens must have'),
  jwksUrl: text("Where the issuer's public keys are, if it has no OpenID discovery", '^https?://.'),
  oidcClientId: text(
    "The issuer's public client by which people sign in. Its ID tokens are accepted",
  ),
  oidcScopes: list(['openid', 'profile', 'offline_access'], 'The scopes that a sign-in asks for'),
  jwtRolesClaim: name('roles', 'The claim that lists roles. A dot goes a level down'),
  jwtProjectClaim: name('project', 'The claim that names the project'),
  jwtDefaultProject: text('The project of a JWT without that claim, which is otherwise refused'),
  keystoneUrl: text('The Keystone whose project-scoped tokens to accept', '^https?://.'),
  roleNames: Type.Record(Type.String(), OneOf(ROLES), {
    default: { reader: 'reader', operator: 'operator', member: 'operator', admin: 'admin' },
    description: "Gybe's role for each role name in a JWT or in Keystone",
  }),
  adminProject: name('admin', 'The project whose admins see every project'),

  alertToken: Type.Optional(secret('The bearer token that Alertmanager must send')),
  alertUser: text('The user name that Alertmanager must send by Basic authentication', '^[^:]+$'),
  alertPassword: Type.Optional(Type.String({ minLength: 16, description: 'Its password' })),

  tlsCertificateFile: text('Path of the PEM certificate chain to serve HTTPS with'),
  tlsKeyFile: text('Path of its key, if that is in another file'),
  tlsClientCaFile: text("Path of the authorities that must have signed a caller's certificate"),

  allowUnauthenticated: toggle(false, 'Listen beyond loopback even with no authentication'),
  allowedHosts: list([], 'Further names to answer to when there is no authentication'),

  requestsPerSecond: count(10_000, 'Requests that one caller may make to one process'),
  changesPerSecond: count(2000, 'How many of those may be other than GET'),
  maxConnections: count(4096, 'Connections that one port keeps open'),
};

const KEY = '^[0-9a-fA-F]{64}$';

export const keys = {
  secretKey: text('64 hex digits that encrypt stored credentials', KEY),
  otherSecretKeys: list([], 'More such keys, to hold while one replaces another', KEY),
};

export const telemetry = {
  logLevel: OneOf(LOG_LEVELS, { default: 'info', description: LOG_LEVELS.join(', ') }),
  otlpEndpoint: text(
    'Collector for traces, over OTLP/HTTP, such as `http://collector:4318`. Unset: no tracing',
    '^https?://.',
  ),
  traceRatio: Type.Number({
    minimum: 0,
    maximum: 1,
    default: 1,
    description: 'Share of requests that are traced, of those that bring no `traceparent`',
  }),
};

export const outgoing = {
  outgoingTimeoutSeconds: duration(20, 'Time limit of a call to a subscriber or an NFVO', 0.1),
  refusedNetworks: Type.Array(Type.String({ pattern: '^[0-9a-fA-F.:]+/[0-9]+$' }), {
    default: [],
    description: 'Networks, besides link-local ones, that no callback, download or VIM may be in',
  }),
  allowedDestinations: list(
    [],
    'If any are listed, the only networks and host names that callbacks, downloads and VIMs may be at',
  ),
  clientCertificateFile: text("Path of Gybe's PEM certificate, for OAuth2 by mutual TLS"),
  clientKeyFile: text('Path of its key, if that is in another file'),
};

const CredentialPlugin = Fields({
  path: Type.String({ pattern: '^/.' }),
  /** It gets these variables of the conductor. */
  env: Type.Optional(Type.Array(Type.String())),
  /** A VIM's kubeconfig may set these. */
  vimEnv: Type.Optional(Type.Array(Type.String())),
});
export type CredentialPlugin = Static<typeof CredentialPlugin>;

export const vimLogins = {
  credentialPlugins: Type.Record(Type.String(), CredentialPlugin, {
    default: {},
    description: "Programs that a kubeconfig's `exec` may run, by name: `{path, env?, vimEnv?}`",
  }),
  ownLoginProjects: list(
    ['default'],
    'Projects, besides the `adminProject`, whose admins may register plugins and `--in-cluster`',
  ),
  tokenRenewalSeconds: duration(
    28_800,
    'Age at which a `--bootstrap` token is replaced, or at a third of its life',
    1,
  ),
  credentialAlarmDays: duration(
    14,
    "Notice that an alarm gives of a credential's end, or a third of its life",
  ),
  serviceAccountDir: Type.String({
    minLength: 1,
    default: '/var/run/secrets/kubernetes.io/serviceaccount',
    description: "Folder with the `token` and `ca.crt` of a conductor's Pod",
  }),
};

export const nfvo = {
  maxSubscriptions: count(10_000, 'Most subscriptions that one project may have'),
  notificationBackoffSeconds: duration(1, 'First pause before a notification is sent again', 0.01),
  notificationRetryHours: duration(24, 'Age at which a notification that fails is given up'),

  nfvoUrl: text('Base of an external NFVO, which has the packages and gives grants', '^https?://.'),
  nfvoTokenUrl: text('Its OAuth2 token endpoint', '^https?://.'),
  nfvoClientId: text("Gybe's client id there, or without a token endpoint its user name"),
  nfvoClientPassword: text('The secret that goes with it, unless a certificate is used'),
};

export const alerts = {
  autoHeal: toggle(true, 'Act on heal alerts'),
  autoScale: toggle(true, 'Act on scale alerts'),
  healFromModel: toggle(
    false,
    'Heal the servers and Pods that the cluster model shows to be faulty',
  ),
  podFaultSeconds: duration(30, 'How long a Pod must be faulty before `healFromModel` heals it'),
  alertGatherSeconds: duration(0, 'How long a heal alert waits for others to join it'),
  alertWaitSeconds: duration(3600, 'How long an alert may wait before it is dropped'),
  scaleCooldownSeconds: duration(300, 'Pause between automatic scalings of an aspect'),
  healRepeatSeconds: duration(300, 'Pause before a heal alert that still fires may act again'),
  syncCooldownSeconds: duration(30, 'Pause between two automatic syncs of an instance'),
  syncLimit: count(3, 'Automatic syncs within the flap window after which drift is left alone'),
  flapLimit: count(10, 'Heals by alert within the flap window after which a VDU is left alone'),
  flapWindowSeconds: duration(600, 'The flap window'),
  healsPerVim: count(20, 'Automatic heals at once on one VIM'),
};

export const faults = {
  faultManagement: toggle(true, 'Raise and clear alarms for the alerts that come to /alert'),
  // Alertmanager repeats an alert every 4 hours by default, and every 12 in kube-prometheus.
  alarmLapseSeconds: duration(45_000, 'How long an alarm lasts if its alert is not repeated'),
  alarmRetentionDays: duration(90, 'How long an alarm is kept after it is cleared'),
};

const queries = (description: string) =>
  Type.Unsafe<Partial<Record<(typeof QUANTITIES)[number], string>>>({
    type: 'object',
    properties: Object.fromEntries(QUANTITIES.map((name) => [name, { type: 'string' }])),
    additionalProperties: false,
    default: {},
    description,
  });

export const performance = {
  prometheusUrl: text(
    'Where Gybe runs the queries of PM jobs and thresholds',
    '^https?://[^@?#]+$',
  ),
  prometheusUser: text('A user name for it'),
  prometheusPassword: text("That user's password"),
  prometheusToken: text('Or a bearer token', '^[!-~]+$'),
  prometheusTimeoutSeconds: duration(20, 'Time limit of a query', 0.1),
  prometheusConcurrency: count(8, 'Queries at once from each alert-plugin'),
  prometheusVimLabel: text("The label that has a VIM's endpoint", '^[a-zA-Z_]\\w*$'),
  pmPodQueries: queries('Query templates for Pods, in place of the built-in ones'),
  pmServerQueries: queries('The same for virtual machines'),
  pmWindowSeconds: count(90, 'Least time that a mean or a peak covers: three scrapes or more'),
  pmCatchUpHours: duration(24, 'How far back values are fetched after an outage'),
  thresholdPeriodSeconds: count(30, 'How often a threshold is evaluated'),
  pmReportRetentionDays: duration(7, 'How long a performance report is kept'),
  pmReportsPerJob: count(10_000, 'Most reports that are kept of one job'),
};

function optionalEach<Key extends string, T extends TSchema>(keys: readonly Key[], schema: T) {
  const entries = keys.map((key) => [key, Type.Optional(schema)]);
  return Object.fromEntries(entries) as Record<Key, TOptional<T>>;
}

const RetryRule = Fields({
  attempts: Type.Integer({ minimum: 1 }),
  attemptsPerPlace: Type.Integer({ minimum: 1 }),
  backoffSeconds: Type.Number({ minimum: 0, maximum: 86_400 }),
  maxBackoffSeconds: Type.Number({ minimum: 0, maximum: 86_400 }),
});
export type RetryRule = Static<typeof RetryRule>;

const RetryRules = Fields({
  deadlineSeconds: Type.Optional(Type.Number({ exclusiveMinimum: 0 })),
  ...optionalEach(FAILURE_CLASSES, Type.Partial(RetryRule)),
});

export const operations = {
  operationDeadlineSeconds: duration(600, 'How long an operation may take', 0.1),
  vmOperationDeadlineSeconds: duration(3600, 'The same for an operation on OpenStack', 0.1),
  placementFallbackBestEffort: toggle(false, 'Let a VM that must change zone break anti-affinity'),
  retry: Fields(optionalEach(['default', ...OPERATION_TYPES], RetryRules), {
    default: {},
    description: 'Retry rules by operation and failure class',
  }),
  retryPolicyModule: text('Path of a module that replaces the retry policy'),
  cleanUpAutomatic: toggle(true, 'Roll back or fail an automatic operation that has failed'),
  leaseSeconds: duration(10, 'How long a silent conductor keeps an operation', 0.2),
  parkAfterSeconds: duration(0.15, 'How long a waiting operation keeps its lease before it parks'),
  maxTaskAttempts: count(5, 'Conductors lost in a row on one step before its operation is stopped'),
  taskConcurrency: count(1024, 'Operations that a conductor advances at once'),
  operationsPerVim: count(64, 'How many of those may be on one VIM'),
  stepConcurrency: count(16, 'Steps of one operation that run at once'),
  vimConcurrency: count(32, 'Calls at once from a conductor to one VIM'),
  vimTimeoutSeconds: duration(30, 'Time limit of one call to a VIM', 0.1),
  helmProgram: Type.String({ minLength: 1, default: 'helm', description: 'Name or path of helm' }),
  helmConcurrency: count(8, 'helm processes of a conductor that change releases on one VIM'),
  helmTimeoutSeconds: duration(300, 'Time limit of one run of helm, with its hooks', 1),
  allowPackageCode: toggle(false, "Run packages' hook scripts, with the conductor's own rights"),
  pythonProgram: Type.String({
    minLength: 1,
    default: 'python3',
    description: 'Name or path of the Python for hook scripts',
  }),
  hookTimeoutSeconds: duration(300, 'Time limit of one run of a hook script', 0.1),
};

export const upgrades = {
  hold: text(
    'Start on hold after a database restore. Name each restore anew: a name holds only once',
    '^[\\w.:+-]{1,64}$',
  ),
};

const CloudBroker = Fields({
  keystone: Type.String({ pattern: '^https?://.' }),
  region: text('Only for a Keystone that serves several'),
  url: Type.String({ pattern: '^amqps?://' }),
  caFile: text('Path of the certificate of the authority to trust for `amqps`'),
});

export const model = {
  vimProbeSeconds: duration(
    2,
    'Pause between probes of a cluster, and the time limit of each',
    0.1,
  ),
  healthAlarmSeconds: duration(120, 'How long an instance is Degraded or Unknown before an alarm'),
  modelSyncSeconds: duration(3600, 'Pause between full syncs of the cluster model', 1),
  collectorModules: Type.Array(Type.String({ minLength: 1 }), {
    default: [],
    description: 'Paths of modules that add collectors to the cluster model',
  }),
  openstackBrokers: Type.Record(Type.String(), CloudBroker, {
    default: {},
    description: "Clouds' brokers, by any name: `{keystone, url, region?, caFile?}`",
  }),
  openstackTopics: list(
    ['nova.versioned_notifications', 'openstack.notifications', 'heat.notifications'],
    'Where notifications are published, as `exchange.topic`',
    '^[^.]+\\..',
  ),
  openstackPublishers: list(
    ['nova-*', 'volume.*', 'capacity.*', 'orchestration.*'],
    'Publishers whose notifications count. `*` is any text',
  ),
  openstackEvents: list(
    [
      'instance.*.end',
      'instance.*.error',
      'instance.update',
      'instance.lock',
      'instance.unlock',
      'service.*',
      'volume.*.end',
      'capacity.pool',
      'orchestration.stack.*',
    ],
    'Types of notification that count. `*` is any text',
  ),
  openstackPollSeconds: duration(
    30,
    "Pause between looks at a cloud's hosts and changed servers",
    1,
  ),
};

export const retention = {
  operationRetentionDays: duration(90, 'How long ended operations are kept'),
  auditRetentionDays: duration(365, 'How long an entry of the audit trail is kept'),
  alertRetentionDays: duration(30, 'How long an alert is kept after its last delivery'),
  notificationRetentionDays: duration(30, 'How long a notification that was given up is kept'),
  dedupeRetentionHours: duration(24, 'How long dedupe rows and idempotency keys are kept'),
};
