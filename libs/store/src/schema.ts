import { Revisions } from './instances/revisions.js';
import { Snapshots } from './instances/snapshots.js';
import { KeyHolders, SecretKeys } from './keys/keys.js';
import { Alarms } from './alarms/alarms.js';
import { Alerts } from './alerts/alert-row.js';
import { HealGates } from './alerts/queue.js';
import { Histories, Pauses } from './alerts/automation.js';
import { AuditEntries } from './audit/audit.js';
import { Drifts } from './following/drifts.js';
import { Faults } from './following/faults.js';
import { FollowedVims } from './following/followed-vims.js';
import { Healths } from './following/health.js';
import { InstanceHosts } from './following/hosts.js';
import { DirtyMarks } from './following/dirty-marks.js';
import { IdempotencyKeys } from './idempotency/answers.js';
import { Instances, VnfcLocations } from './instances/instance-row.js';
import { DeletedInstances } from './instances/names.js';
import { InstanceLabels, VimLabels } from './labels/labels.js';
import { Lifecycle } from './migrations/0001-lifecycle.js';
import { Idempotency } from './migrations/0002-idempotency.js';
import { AlertsAndAutomation } from './migrations/0003-alerts.js';
import { Following } from './migrations/0004-following.js';
import { StepEffects } from './migrations/0005-step-effects.js';
import { Servers } from './migrations/0006-servers.js';
import { ListsAndFetches } from './migrations/0007-lists-and-fetches.js';
import { Nfvo } from './migrations/0008-nfvo.js';
import { OperationHookResults } from './migrations/0009-hook-results.js';
import { Projects } from './migrations/0010-projects.js';
import { Keys } from './migrations/0011-keys.js';
import { Upgrades } from './migrations/0012-upgrades.js';
import { Overview } from './migrations/0013-overview.js';
import { FaultManagement } from './migrations/0014-alarms.js';
import { PerformanceManagement } from './migrations/0015-performance.js';
import { StartupWaits } from './migrations/0016-startup-waits.js';
import { SecretsAtRest } from './migrations/0017-secrets-at-rest.js';
import { AlarmLapses } from './migrations/0018-alarm-lapses.js';
import { RevisionHistory } from './migrations/0019-revisions.js';
import { Health } from './migrations/0020-health.js';
import { Labels } from './migrations/0021-labels.js';
import { RolloutsAndWindows } from './migrations/0022-rollouts.js';
import { Audit } from './migrations/0023-audit.js';
import { VnfSnapshots } from './migrations/0024-snapshots.js';
import { Names } from './migrations/0025-names.js';
import { RevisionProperties } from './migrations/0026-revision-properties.js';
import { Notifications } from './notifications/notifications.js';
import { Subscriptions, SubscriptionScopes } from './notifications/subscriptions.js';
import { Conductors } from './operations/wakes.js';
import { Operations } from './operations/operation-row.js';
import { Steps } from './operations/step-row.js';
import { Outbox, ProcessedTasks } from './outbox/outbox-row.js';
import { PackageChunks } from './packages/content.js';
import { PackageCopies } from './packages/copies.js';
import { PackageFetches } from './packages/fetches.js';
import { Packages } from './packages/packages.js';
import { Monitors, Reports } from './performance/tables.js';
import { Rollouts } from './rollouts/rollouts.js';
import { VimWindows } from './rollouts/site-facts.js';
import { Sites } from './rollouts/sites.js';
import { Holds, KeptOperations } from './upgrades/hold.js';
import { Vims } from './vims/vims.js';

const entities = [
  Alarms,
  Alerts,
  AuditEntries,
  Conductors,
  DeletedInstances,
  Drifts,
  Faults,
  FollowedVims,
  HealGates,
  Healths,
  Histories,
  Holds,
  IdempotencyKeys,
  InstanceHosts,
  InstanceLabels,
  Instances,
  KeyHolders,
  KeptOperations,
  Monitors,
  DirtyMarks,
  Notifications,
  Operations,
  Outbox,
  PackageChunks,
  PackageCopies,
  PackageFetches,
  Packages,
  Pauses,
  ProcessedTasks,
  Reports,
  Revisions,
  Rollouts,
  SecretKeys,
  Sites,
  Snapshots,
  Steps,
  Subscriptions,
  SubscriptionScopes,
  VimLabels,
  Vims,
  VimWindows,
  VnfcLocations,
];

export const migrations = [
  Lifecycle,
  Idempotency,
  AlertsAndAutomation,
  Following,
  StepEffects,
  Servers,
  ListsAndFetches,
  Nfvo,
  OperationHookResults,
  Projects,
  Keys,
  Upgrades,
  Overview,
  FaultManagement,
  PerformanceManagement,
  StartupWaits,
  SecretsAtRest,
  AlarmLapses,
  RevisionHistory,
  Health,
  Labels,
  RolloutsAndWindows,
  Audit,
  VnfSnapshots,
  Names,
  RevisionProperties,
];

/** The options that the data sources of both databases share. */
export const SCHEMA_OPTIONS = {
  entities,
  migrations,
  // Ignoring such a value would widen a statement to rows that it was not meant for.
  invalidWhereValuesBehavior: { null: 'throw', undefined: 'throw' } as const,
};
