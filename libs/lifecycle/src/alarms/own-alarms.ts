import { toWireTime, vnfcInfoId, type Fault, type VnfInstance } from '@gybe/sol-models';
import {
  findActiveAlarm,
  findAlarmedInstances,
  findAlarmedInstancesByVim,
  lockActiveAlarms,
  lockInstance,
  wakeAlerts,
  type InstanceRow,
  type Session,
  type Transaction,
} from '@gybe/store';
import { causeKey, clearAlarms, raiseAlarm } from './alarms.js';

// The alarms that Gybe raises itself. Each belongs in the transaction of its cause.

const OWN_FAULTS = {
  AutomationStopped: { perceivedSeverity: 'CRITICAL', probableCause: 'Most of a VIM looks dead' },
  CredentialsEnding: { perceivedSeverity: 'MAJOR', probableCause: "The VIM's credentials expire" },
  Degraded: { perceivedSeverity: 'MAJOR', probableCause: 'The instance is degraded' },
  Drift: { perceivedSeverity: 'MAJOR', probableCause: 'The VIM differs from the record' },
  Flapping: { perceivedSeverity: 'MAJOR', probableCause: 'Healing does not cure a VDU' },
  SyncContested: { perceivedSeverity: 'MAJOR', probableCause: 'Syncing does not end the drift' },
  SyncFailed: { perceivedSeverity: 'MAJOR', probableCause: 'An automatic sync failed' },
  HealStopped: { perceivedSeverity: 'CRITICAL', probableCause: 'A heal stopped at a wave' },
  HealFailed: { perceivedSeverity: 'MAJOR', probableCause: 'An automatic heal failed' },
  HealthUnknown: { perceivedSeverity: 'WARNING', probableCause: 'The instance cannot be seen' },
  ScaleFailed: { perceivedSeverity: 'MAJOR', probableCause: 'An automatic scale failed' },
} as const satisfies Record<string, Partial<Fault>>;

type OwnFaultType = keyof typeof OWN_FAULTS;

export function ownFault(faultType: OwnFaultType, faultDetails: string[]): Fault {
  return { ...OWN_FAULTS[faultType], eventType: 'PROCESSING_ERROR_ALARM', faultType, faultDetails };
}

export function scaleAlarmKey(aspectId: string): string {
  return causeKey('ScaleFailed', aspectId);
}

/** The cause keys of the alarms that failed heals of these VNFCs' VDUs may have raised. */
export function healAlarmKeys(vnfcs: { vduId: string }[]): string[] {
  const vduIds = [...new Set(vnfcs.map(({ vduId }) => vduId))];
  return vduIds.flatMap((vduId) => [causeKey('HealFailed', vduId), causeKey('HealStopped', vduId)]);
}

const DRIFT = causeKey('Drift');
const SYNC_CONTESTED = causeKey('SyncContested');

/** An empty list of findings clears the alarm. The caller holds the instance's lock. */
export async function reportDrift(tx: Transaction, instanceId: string, findings: string[]) {
  if (findings.length === 0) {
    await clearAlarms(tx, await lockActiveAlarms(tx, instanceId, { causeKey: DRIFT }));
    await clearAlarms(tx, await lockActiveAlarms(tx, instanceId, { causeKey: SYNC_CONTESTED }));
    return;
  }
  const instance = await lockInstance(tx, instanceId);
  if (!instance) return;
  await raiseAlarm(tx, instance, { causeKey: DRIFT, fault: ownFault('Drift', findings) });
}

export async function isSyncContested(tx: Transaction, instanceId: string): Promise<boolean> {
  return (await lockActiveAlarms(tx, instanceId, { causeKey: SYNC_CONTESTED })).length > 0;
}

/** Reports that a locked instance's drift is left alone. The alarm clears with the drift. */
export async function reportContestedSync(
  tx: Transaction,
  instance: InstanceRow,
  { limit, windowSeconds }: { limit: number; windowSeconds: number },
): Promise<void> {
  const detail = `The drift is left alone after ${limit} automatic syncs in ${windowSeconds} s.`;
  const fault = ownFault('SyncContested', [detail]);
  await raiseAlarm(tx, instance, { causeKey: SYNC_CONTESTED, fault });
}

/**
 * Reports that a locked instance's VDU was left alone. The alarm lapses after a whole window
 * without that: to clear it at the next heal would make it flap with the VDU.
 */
export async function reportFlapping(
  tx: Transaction,
  instance: InstanceRow,
  { vduId, limit, windowSeconds }: { vduId: string; limit: number; windowSeconds: number },
): Promise<void> {
  const detail = `VDU '${vduId}' is left alone after ${limit} heals by alert in ${windowSeconds} s.`;
  await raiseAlarm(tx, instance, {
    causeKey: causeKey('Flapping', vduId),
    fault: {
      ...ownFault('Flapping', [detail]),
      vnfcInstanceIds: vnfcsOf(instance.document, vduId),
    },
    lapsesAt: Math.ceil((await tx.now()) + windowSeconds * 1000),
  });
}

function vnfcsOf({ instantiatedVnfInfo }: VnfInstance, vduId: string): string[] | undefined {
  return instantiatedVnfInfo?.vnfcResourceInfo
    ?.filter((vnfc) => vnfc.vduId === vduId)
    .map(vnfcInfoId);
}

// Once an alert has found its VIM disrupted, the instance's automation stays stopped for as long as
// this alarm is active. The alarm is the only record of that, so the two cannot disagree.
const AUTOMATION_STOPPED = causeKey('AutomationStopped');

/** The caller holds the instance's lock. */
export async function reportVimDisrupted(tx: Transaction, instance: InstanceRow, cause: string) {
  const fault = ownFault('AutomationStopped', [cause]);
  await raiseAlarm(tx, instance, { causeKey: AUTOMATION_STOPPED, fault });
}

export async function reportVimRecovered(tx: Transaction, instanceId: string): Promise<void> {
  await lockInstance(tx, instanceId);
  await clearAlarms(tx, await lockActiveAlarms(tx, instanceId, { causeKey: AUTOMATION_STOPPED }));
  await wakeAlerts(tx, instanceId);
}

/** Why the instance's automation has stopped, if it has. */
export async function findDisruption(session: Session, instanceId: string) {
  return (await findActiveAlarm(session, instanceId, AUTOMATION_STOPPED))?.faultDetails[0];
}

/** The ids of the instances whose automation has stopped, by VIM endpoint. */
export function findStoppedInstances(session: Session): Promise<Map<string, string[]>> {
  return findAlarmedInstancesByVim(session, AUTOMATION_STOPPED);
}

const CREDENTIALS_ENDING = causeKey('CredentialsEnding');

/** `end` is when the credentials of the instance's VIM expire. `null` clears the alarm. */
export async function reportCredentialsEnd(
  tx: Transaction,
  instanceId: string,
  end: number | null,
) {
  const instance = await lockInstance(tx, instanceId);
  if (end === null || instance?.instantiationState !== 'INSTANTIATED') {
    await clearAlarms(tx, await lockActiveAlarms(tx, instanceId, { causeKey: CREDENTIALS_ENDING }));
    return;
  }
  const detail = `The VIM's credentials are valid until ${toWireTime(end)}. Renew them.`;
  await raiseAlarm(tx, instance, {
    causeKey: CREDENTIALS_ENDING,
    fault: ownFault('CredentialsEnding', [detail]),
  });
}

export async function findInstancesWithEndingCredentials(session: Session): Promise<string[]> {
  return (await findAlarmedInstances(session, [CREDENTIALS_ENDING])).get(CREDENTIALS_ENDING) ?? [];
}
