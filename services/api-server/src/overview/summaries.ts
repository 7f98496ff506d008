import { summarizeHealth } from '@gybe/lifecycle';
import {
  Alarm,
  describeVersionChange,
  Fields,
  HealthSummary,
  isStopped,
  MapOf,
  ScaleInfo,
  standingError,
  Time,
  VnfInstance,
  VnfLcmOpOcc,
  type LcmRequest,
} from '@gybe/sol-models';
import type { AlarmRow, FleetEntry, ListedAlert, OperationRow, PauseRow } from '@gybe/store';
import { Optional, Type, type Static } from '@sinclair/typebox';
import { Alert } from '../automation/alerts.js';
import { Intent, intentOf } from './intent.js';

/** Gives the name of the Pod, or the id of the server, that a VNFC is. */
export type VnfcNamer = (vnfcInfoId: string) => string;

export const Pause = Fields({
  pausedAt: Time,
  pausedBy: Optional(Type.String()),
  reason: Optional(Type.String()),
});

export const InstanceSummary = Fields({
  ...Type.Pick(VnfInstance, [
    'id',
    'vnfInstanceName',
    'vnfProductName',
    'vnfSoftwareVersion',
    'instantiationState',
  ]).properties,
  project: Type.String(),
  vim: Optional(Fields({ id: Type.String(), name: Type.String() })),
  labels: MapOf(Type.String()),
  isStopped: Type.Boolean(),
  vnfcs: Fields({ started: Type.Integer(), total: Type.Integer() }),
  scaleStatus: Type.Array(Fields({ ...ScaleInfo.properties, maxScaleLevel: Type.Integer() })),
  /** Only an instance that is instantiated has this. */
  health: Optional(HealthSummary),
  /** The one that holds it. */
  operation: Optional(
    Fields({
      ...Type.Pick(VnfLcmOpOcc, ['id', 'operation', 'operationState']).properties,
      intent: Optional(Intent),
    }),
  ),
  /** Why that operation has failed. */
  error: Optional(Type.String()),
  revision: Optional(Type.Integer()),
  /** A change to this revision was given up, and nothing has taken it back. */
  halfMadeRevision: Optional(Type.Integer()),
  drift: Optional(Fields({ since: Time, findings: Type.Array(Type.String()) })),
  pause: Optional(Pause),
  /** How many are not cleared. */
  alarms: Type.Integer(),
  /** The probable cause of the latest of those. */
  alarmCause: Optional(Type.String()),
});

export const OperationSummary = Fields({
  ...Type.Pick(VnfLcmOpOcc, [
    'id',
    'vnfInstanceId',
    'operation',
    'operationState',
    'isAutomaticInvocation',
    'startTime',
  ]).properties,
  intent: Optional(Intent),
  endTime: Optional(Time),
  requestedBy: Optional(Type.String()),
  /** What a scale, a heal or a change asked for, in words: "traffic out by 1". */
  subject: Optional(Type.String()),
  error: Optional(Type.String()),
});

/** Its `operationId` is the one that it waits for, or else the last that it started. */
export const AlertSummary = Fields({
  ...Type.Pick(Alert, [
    'id',
    'kind',
    'labels',
    'status',
    'vnfInstanceId',
    'decision',
    'reason',
    'operationId',
    'operationState',
    'deliveries',
    'lastDeliveredAt',
  ]).properties,
  operationError: Optional(Type.String()),
  /** The Pod, server or host that its labels name. */
  subject: Optional(Type.String()),
});

export const AlarmSummary = Fields({
  ...Alarm.properties,
  /** The Pods or servers of `vnfcInstanceIds`. */
  vnfcNames: Type.Array(Type.String()),
});

export function summarizeInstance(entry: FleetEntry): Static<typeof InstanceSummary> {
  const { project, document, operation, health, drift, pause, alarms } = entry;
  const { id, vnfInstanceName, vnfProductName, vnfSoftwareVersion, instantiationState } = document;
  const info = instantiationState === 'INSTANTIATED' ? document.instantiatedVnfInfo : undefined;
  const { vnfcInfo = [], scaleStatus = [], maxScaleLevels = [] } = info ?? {};
  return {
    id,
    project,
    vnfInstanceName,
    vnfProductName,
    vnfSoftwareVersion,
    instantiationState,
    vim: entry.vim && { id: entry.vim.id, name: entry.vim.name },
    labels: entry.labels,
    isStopped: isStopped(document),
    vnfcs: {
      started: vnfcInfo.filter(({ vnfcState }) => vnfcState === 'STARTED').length,
      total: vnfcInfo.length,
    },
    scaleStatus: scaleStatus.map(({ aspectId, scaleLevel }) => ({
      aspectId,
      scaleLevel,
      maxScaleLevel:
        maxScaleLevels.find((max) => max.aspectId === aspectId)?.scaleLevel ?? scaleLevel,
    })),
    health: health && summarizeHealth(health),
    operation: operation && {
      id: operation.id,
      operation: operation.type,
      intent: intentOf(operation.document),
      operationState: operation.state,
    },
    error: operation && standingError(operation.document)?.detail,
    revision: entry.revisions.find(({ status }) => status === 'deployed')?.number,
    halfMadeRevision: entry.revisions.findLast(({ status }) => status === 'half-made')?.number,
    drift: drift && { since: toTime(drift.since), findings: drift.findings },
    pause: pause && summarizePause(pause),
    alarms,
    alarmCause: entry.latestAlarm?.probableCause,
  };
}

export function summarizePause({ pausedAt, pausedBy, reason }: PauseRow): Static<typeof Pause> {
  return {
    pausedAt: toTime(pausedAt),
    pausedBy: pausedBy ?? undefined,
    reason: reason ?? undefined,
  };
}

export function summarizeOperation(
  row: OperationRow,
  nameOf: VnfcNamer,
): Static<typeof OperationSummary> {
  const { id, vnfInstanceId, operation, operationState, isAutomaticInvocation } = row.document;
  const [start] = row.instructions ?? [];
  return {
    id,
    vnfInstanceId,
    operation,
    operationState,
    intent: intentOf(row.document),
    isAutomaticInvocation,
    // The document's is in whole seconds, which many operations do not last.
    startTime: start ? toTime(start.at) : row.document.startTime,
    endTime: row.endedAt === null ? undefined : toTime(row.endedAt),
    requestedBy: start?.name,
    subject: row.versions
      ? describeVersionChange(row.versions)
      : subjectOf({ operation, params: row.document.operationParams } as LcmRequest, nameOf),
    error: standingError(row.document)?.detail,
  };
}

function subjectOf({ operation, params }: LcmRequest, nameOf: VnfcNamer): string | undefined {
  switch (operation) {
    case 'SCALE': {
      const direction = params.type === 'SCALE_OUT' ? 'out' : 'in';
      return `${params.aspectId} ${direction} by ${params.numberOfSteps ?? 1}`;
    }
    case 'SCALE_TO_LEVEL':
      return (
        params.scaleInfo?.map((to) => `${to.aspectId} to level ${to.scaleLevel}`).join(', ') ??
        params.instantiationLevelId
      );
    case 'HEAL': {
      const [first, ...others] = params.vnfcInstanceId ?? [];
      const name = first && nameOf(first);
      return name && others.length > 0 ? `${name} and ${others.length} more` : name;
    }
    default:
      return undefined;
  }
}

export function summarizeAlert(row: ListedAlert, nameOf: VnfcNamer): Static<typeof AlertSummary> {
  const { id, kind, labels, decision, reason, deliveries, blockingOperationId } = row;
  const vnfcId = labelledVnfc(row);
  const resource = vnfcId ? nameOf(vnfcId) : labels.server_id || labels.pod || labels.host;
  return {
    id,
    kind,
    labels,
    status: row.status ?? undefined,
    vnfInstanceId: row.instanceId ?? undefined,
    // A scale alert's `pod` is only that of its exporter.
    subject: kind === 'scale' ? undefined : resource || undefined,
    decision,
    reason,
    operationId: blockingOperationId ?? row.operationId ?? undefined,
    operationState: blockingOperationId ? row.blockingOperationState : row.operationState,
    operationError: blockingOperationId ? undefined : row.operationError?.detail,
    deliveries,
    lastDeliveredAt: toTime(row.lastDeliveredAt),
  };
}

export function labelledVnfc({ labels }: ListedAlert): string | undefined {
  return labels.vnfc_info_id || labels.vnfcInfoId;
}

export function summarizeAlarm({ document }: AlarmRow, nameOf: VnfcNamer) {
  return { ...document, vnfcNames: document.vnfcInstanceIds?.map(nameOf) ?? [] };
}

export function toTime(epochMs: number): string {
  return new Date(epochMs).toISOString();
}
