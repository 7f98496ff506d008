import {
  keepingV1Id,
  Problem,
  vnfcInfoId,
  withoutV1Id,
  type VnfcResourceInfo,
  type VnfLcmOpOcc,
} from '@gybe/sol-models';
import { listSteps, type DecryptedInstance, type Transaction } from '@gybe/store';
import { causeKey } from '../alarms/alarms.js';
import { healAlarmKeys, ownFault } from '../alarms/own-alarms.js';
import { withSizeRestored } from '../drift/size.js';
import { askedOf, isSync, planSync } from '../drift/sync.js';
import { expectStarted, instantiatedInfo, type Operation } from './operation.js';

const SYNC_FAILED = causeKey('SyncFailed');

export const heal: Operation<'HEAL'> = {
  check(params, { document: instance }) {
    expectStarted(instance);
    const known = new Set(instance.instantiatedVnfInfo?.vnfcInfo?.map(({ id }) => id));
    const unknown = params.vnfcInstanceId?.find((id) => !known.has(id));
    if (unknown !== undefined) {
      throw new Problem(400, `'vnfcInstanceId' names '${unknown}', which is not in 'vnfcInfo'.`);
    }
    if (params.additionalParams?.restoreOnly && params.vnfcInstanceId?.length) {
      throw new Problem(400, "'restoreOnly' replaces no VNFC, so leave 'vnfcInstanceId' out.");
    }
    const { sync, all, force, restoreOnly } = params.additionalParams ?? {};
    if (sync && (params.vnfcInstanceId?.length || all || force || restoreOnly)) {
      const others = "'vnfcInstanceId', 'all', 'force' or 'restoreOnly'";
      throw new Problem(400, `'sync' cannot be given with ${others}.`);
    }
  },

  async plan(params, planning) {
    if (params.additionalParams?.sync) return planSync(planning, params.additionalParams);
    const { before, alerted, connect, openPackage } = planning;
    const { all = false, restoreOnly = false, force = false } = params.additionalParams ?? {};
    const named = new Set(params.vnfcInstanceId);
    const scope = named.size > 0 ? 'named' : restoreOnly ? 'restore' : 'all';
    const { vnfcResourceInfo = [] } = instantiatedInfo(before);
    const vnfcs = vnfcResourceInfo.filter((vnfc) => named.has(vnfcInfoId(vnfc)));

    const { driver, context } = connect();
    const { steps, deployment, notes } = await driver.plan(
      {
        ...askedOf(before, openPackage),
        operation: 'HEAL',
        vnfcs: scope === 'all' ? undefined : vnfcs,
        replaceVolumes: all,
        additionalParams: params.additionalParams,
        force,
        alerted,
        replicas: sizesToRestore(before, scope),
      },
      context,
    );
    const instance = withEachVnfc(before, (vnfc) => {
      if (scope === 'all') return withoutV1Id(vnfc);
      return named.has(vnfcInfoId(vnfc)) ? keepingV1Id(vnfc) : vnfc;
    });
    const plan = { steps, notes, outcome: { ...before, instance, deployment } };
    if (scope === 'named') return plan;
    return withSizeRestored(plan, planning, { mayRemove: scope === 'all' });
  },

  mayCreateVnfcs: () => true,

  /** Each VDU gets an alarm of its own, since it may be repaired without the others. */
  async failureAlarms({ operation, instance, details }, tx) {
    if (isSync(operation))
      return [{ causeKey: SYNC_FAILED, fault: ownFault('SyncFailed', details) }];
    const named = new Set(namedVnfcs(operation));
    const vnfcs = instance.instantiatedVnfInfo?.vnfcInfo?.filter(({ id }) => named.has(id)) ?? [];
    const skipped = await findSkippedWaves(tx, operation.id);
    const type = skipped.length > 0 ? 'HealStopped' : 'HealFailed';
    const fault = ownFault(type, [
      ...details,
      ...skipped.map((summary) => `not begun: ${summary}`),
    ]);
    return [...new Set(vnfcs.map(({ vduId }) => vduId))].map((vduId) => ({
      causeKey: causeKey(type, vduId),
      fault: {
        ...fault,
        vnfcInstanceIds: vnfcs.filter((vnfc) => vnfc.vduId === vduId).map(({ id }) => id),
      },
    }));
  },

  repairs(operation, info) {
    if (isSync(operation)) return [SYNC_FAILED];
    const isWhole = namedVnfcs(operation).length === 0;
    return healAlarmKeys(
      (isWhole ? info?.vnfcInfo : operation.resourceChanges?.affectedVnfcs) ?? [],
    );
  },
};

function withEachVnfc(
  record: DecryptedInstance,
  change: (vnfc: VnfcResourceInfo) => VnfcResourceInfo,
) {
  const info = instantiatedInfo(record);
  const vnfcResourceInfo = info.vnfcResourceInfo?.map(change);
  return { ...record.instance, instantiatedVnfInfo: { ...info, vnfcResourceInfo } };
}

/**
 * Returns the size at which to restore each VDU's workload. A heal of VNFCs keeps the size that was
 * last seen, a heal of all takes the one that was asked for, and a restore the larger of the two.
 */
function sizesToRestore(before: DecryptedInstance, scope: 'named' | 'all' | 'restore') {
  const counts = new Map<string, number>();
  for (const { vduId } of instantiatedInfo(before).vnfcResourceInfo ?? []) {
    counts.set(vduId, (counts.get(vduId) ?? 0) + 1);
  }
  const sizes = new Map([...counts, ...Object.entries(before.replicas ?? {})]);
  const asked = scope === 'named' ? {} : (before.anchor?.replicas ?? {});
  for (const [vduId, count] of Object.entries(asked)) {
    sizes.set(vduId, scope === 'all' ? count : Math.max(count, sizes.get(vduId) ?? 0));
  }
  return Object.fromEntries(sizes);
}

function namedVnfcs({ operationParams: { vnfcInstanceId } }: VnfLcmOpOcc): unknown[] {
  return Array.isArray(vnfcInstanceId) ? vnfcInstanceId : [];
}

/** The summaries of the waves that never began because an earlier wave did not end. */
async function findSkippedWaves(tx: Transaction, operationId: string): Promise<string[]> {
  const waves = (await listSteps(tx, operationId)).filter(
    ({ kind, effects }) => kind === 'vim' && effects?.some(({ action }) => action === 'restart'),
  );
  const skipped = waves.filter(({ startedAt }) => startedAt === null);
  return skipped.length < waves.length ? skipped.map(({ summary }) => summary) : [];
}
