import { isDeepStrictEqual } from 'node:util';
import {
  UNWELL_STATES,
  type HealthSummary,
  type InstanceHealth,
  type VnfInstance,
} from '@gybe/sol-models';
import type { HealthRow, HealthSummaryRow } from '@gybe/store';

/** Changes that come within this time share one review of the alarms. */
const REVIEW_DELAY_MS = 500;

export function summarizeHealth(row: HealthSummaryRow): HealthSummary {
  return {
    state: row.state,
    reason: row.reason ?? undefined,
    message: row.message ?? undefined,
    since: new Date(row.since).toISOString(),
    ready: row.ready ?? undefined,
    desired: row.desired ?? undefined,
  };
}

export function healthIn(row: HealthRow): InstanceHealth {
  return { ...summarizeHealth(row), ...row.parts };
}

/** Where nothing of an instance can be seen, the VDUs and VNFCs on record share its state. */
export function healthWithRecord(row: HealthRow, instance: VnfInstance): InstanceHealth {
  const health = healthIn(row);
  if (health.desired !== undefined) return health;
  const { state, reason, since } = health;
  const onRecord = instance.instantiatedVnfInfo?.vnfcResourceInfo ?? [];
  const vdus = [...new Set(onRecord.map(({ vduId }) => vduId))].map((id) => ({
    id,
    state,
    reason,
    since,
    vnfcs: onRecord
      .filter(({ vduId }) => vduId === id)
      .map((vnfc) => ({ id: vnfc.id, state, reason, since })),
  }));
  return { ...health, vdus };
}

/** The record has the counts of its last correction, and readiness changes without one. */
export function withPresentCounts(instance: VnfInstance, row: HealthRow | undefined): VnfInstance {
  const info = instance.instantiatedVnfInfo;
  if (!info?.mcioInfo || !row) return instance;
  const vdus = new Map(row.parts.vdus.map((vdu) => [vdu.id, vdu]));
  const mcioInfo = info.mcioInfo.map((mcio) => {
    const { desired = mcio.desiredInstances, ready = mcio.availableInstances } =
      vdus.get(mcio.vduId) ?? {};
    return { ...mcio, desiredInstances: desired, availableInstances: ready };
  });
  return { ...instance, instantiatedVnfInfo: { ...info, mcioInfo } };
}

/** Returns the row with a new verdict in it, or `undefined` if that changes nothing. */
export function withHealth(row: HealthRow, health: InstanceHealth, now: number) {
  const { state, reason = null, message = null, ready = null, desired = null } = health;
  const { vdus, objects } = health;
  const parts = JSON.parse(JSON.stringify({ vdus, objects })) as HealthRow['parts'];
  const since = Date.parse(health.since);
  const next: HealthRow = { ...row, state, reason, message, since, ready, desired, parts };
  if (desired !== null) {
    next.vnfcNames = vdus.flatMap(({ vnfcs }) => vnfcs.map(({ id }) => id)).join('\n');
  }
  if (isDeepStrictEqual({ ...row }, next)) return undefined;

  const isUnwell = UNWELL_STATES.includes(state);
  if (state === 'Degraded') next.degradedSince ??= now;
  if (!isUnwell) next.degradedSince = null;
  next.reviewAt =
    isUnwell || row.isAlarmed ? Math.min(row.reviewAt ?? Infinity, now + REVIEW_DELAY_MS) : null;
  return next;
}
