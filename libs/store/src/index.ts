export {
  expireAlarmsOf,
  findActiveAlarm,
  findAlarm,
  findAlarmedInstances,
  findAlarmedInstancesByVim,
  findInstancesWithLapsedAlarms,
  findLastAlarm,
  insertAlarm,
  listActiveAlarms,
  listAlarms,
  lockActiveAlarms,
  lockAlarm,
  purgeAlarms,
  updateAlarm,
  type AlarmRow,
} from './alarms/alarms.js';
export type { AlertKind, AlertRow } from './alerts/alert-row.js';
export {
  findAlert,
  findEpisodesLike,
  findUnplacedAlerts,
  insertAlerts,
  listAlerts,
  lockEpisodes,
  purgeAlerts,
  updateAlerts,
  type ListedAlert,
} from './alerts/alerts.js';
export * from './alerts/queue.js';
export * from './alerts/subjects.js';
export * from './alerts/automation.js';
export {
  endAuditEntry,
  insertAuditEntry,
  purgeAuditEntries,
  recentAuditEntries,
  type NewAuditEntry,
} from './audit/audit.js';
export { writeBackup } from './backup/back-up.js';
export { checkBackup, type BackupHeader } from './backup/format.js';
export { restoreBackup } from './backup/restore.js';
export * from './database/actor.js';
export { isDuplicateKey, StoreUnavailable, TooLargeToStore } from './database/errors.js';
export { lockFile } from './database/sqlite.js';
export type { DatabaseLocation } from './database/connect.js';
export { migrate } from './database/migrate.js';
export { newId } from './database/rows.js';
export * from './database/session.js';
export * from './database/store.js';
export * from './database/vault.js';
export { findDrift, listDrifts, saveDrift, type DriftRow } from './following/drifts.js';
export { findDueFaults, markReported, savePodFaults, type FaultRow } from './following/faults.js';
export * from './following/followed-vims.js';
export {
  countByHealth,
  findDueHealthReviews,
  findHealth,
  findHealthSummaries,
  forgetHealthOn,
  listHealth,
  lockHealth,
  recordHealthReview,
  replaceHealth,
  type HealthRow,
  type HealthSummaryRow,
  findHealths,
} from './following/health.js';
export { findInstancesOnHosts, type HostRow } from './following/hosts.js';
export {
  deleteDirtyMarks,
  findDirtyInstances,
  findDirtyVims,
  findDirtyMarks,
} from './following/dirty-marks.js';
export * from './idempotency/answers.js';
export type { InstanceRow } from './instances/instance-row.js';
export * from './instances/instances.js';
export * from './instances/revisions.js';
export * from './instances/snapshots.js';
export {
  listKeys,
  listLiveHolders,
  waitForHolders,
  type HolderRow,
  type SecretKeyRow,
} from './keys/keys.js';
export { rotateKey } from './keys/rotate.js';
export { listLabelled, saveLabels, type Labelled, type LabelOwner } from './labels/labels.js';
export * from './leases/leases.js';
export * from './lists/batches.js';
export * from './lists/documents.js';
export * from './notifications/deliveries.js';
export {
  appendNotification,
  listNotifications,
  type NotificationRow,
} from './notifications/notifications.js';
export * from './notifications/subscriptions.js';
export * from './operations/leases.js';
export type {
  GrantProgress,
  HookResults,
  Instruction,
  OperationRow,
  OperationInput,
  Phase,
} from './operations/operation-row.js';
export * from './operations/operations.js';
export {
  beginPhase,
  listSteps,
  restartPlan,
  reviveSteps,
  startedSteps,
  storePlan,
} from './operations/plans.js';
export { PLAN_VERSION, type StepKind, type StepRow } from './operations/step-row.js';
export * from './operations/steps.js';
export * from './operations/wakes.js';
export * from './outbox/backlog.js';
export * from './outbox/outbox.js';
export type { Task, TaskQueue } from './outbox/outbox-row.js';
export { findInstanceNames, purgeNames, type InstanceName } from './instances/names.js';
export * from './overview/fleet.js';
export * from './overview/groups.js';
export * from './overview/recent.js';
export { CONDITIONS, countFleet, type Selection } from './overview/selection.js';
export { findConnectionTo, listVimNames, outlineVims } from './overview/vims.js';
export * from './packages/content.js';
export * from './packages/copies.js';
export * from './packages/fetches.js';
export * from './packages/packages.js';
export * from './performance/collections.js';
export * from './performance/monitors.js';
export * from './performance/reports.js';
export type { MonitorKind, MonitorRow } from './performance/tables.js';
export {
  claimRollout,
  findDueRollouts,
  findRollout,
  insertRollout,
  listRollouts,
  lockRollout,
  purgeRollouts,
  readRolloutSecrets,
  rolloutLeases,
  updateRollout,
  type RolloutProgress,
  type RolloutRow,
  type RolloutSecrets,
} from './rollouts/rollouts.js';
export * from './rollouts/site-facts.js';
export * from './rollouts/sites.js';
export { protectClearText } from './upgrades/clear-text.js';
export {
  countHeldOperations,
  findHold,
  keepOperation,
  listHeldOperations,
  lockHold,
  lockUndecidedOperations,
  releaseHold,
  type Hold,
} from './upgrades/hold.js';
export { placeHold } from './upgrades/place-hold.js';
export * from './vims/vims.js';
