import { scaleTarget } from '@gybe/lifecycle';
import { isStopped, messageOf, type VnfcResourceInfo } from '@gybe/sol-models';
import { ALL_INSTANCES, type AlertRow } from '@gybe/store';
import {
  describeVnfc,
  type HealIntent,
  type Intent,
  KINDS,
  mayHaveMadeVnfc,
  readIntent,
  type ScaleIntent,
  SERVER_FAULT_ALERT,
  switchedOff,
  type VnfcFinder,
} from './intent.js';
import { overrule, uidLabel, waitOutDisruption } from './overrule.js';
import {
  cooldownEnd,
  deadlineOf,
  enablingProperty,
  endOf,
  isEnabled,
  recentHeals,
  type PolicyContext,
} from './context.js';
import { ignored, timeOf, wait, type Verdict, type Wait } from './verdict.js';

/** What an alert may do now. */
export type Action = { heal: VnfcResourceInfo[] } | { scale: ScaleIntent };

/** Judges one firing alert as if it were alone in its queue. */
export function judge(alert: AlertRow, context: PolicyContext, find: VnfcFinder): Verdict | Action {
  const intent = readIntent(alert);
  if ('refusal' in intent) return ignored(intent.refusal);
  const outcome =
    checkRepeat(alert, intent, context) ??
    checkInstance(alert, context) ??
    (intent.kind === 'heal'
      ? judgeHeal(alert, intent, context, find(intent))
      : judgeScale(intent, context));
  if ('decision' in outcome && outcome.decision !== 'waiting') return outcome;

  const { alertWaitSeconds } = context.settings;
  const isWaiting = 'decision' in outcome;
  const startupUntil = (isWaiting ? outcome.startupUntil : undefined) ?? alert.startupUntil;
  const deadline = deadlineOf({ ...alert, startupUntil }, context.settings);
  if (context.now >= deadline && (isWaiting || alert.decision === 'waiting')) {
    const last = isWaiting ? outcome.reason : alert.reason;
    return { decision: 'dropped', reason: `Gave up after ${alertWaitSeconds} s. ${last}` };
  }
  return isWaiting ? { ...outcome, until: Math.min(outcome.until, deadline) } : outcome;
}

/** An episode that has been served acts again only on a delivery that comes after its pause. */
function checkRepeat(alert: AlertRow, intent: Intent, context: PolicyContext): Verdict | undefined {
  if (alert.servedAt === null) return undefined;
  const repeatAt =
    intent.kind === 'scale'
      ? cooldownEnd(context, intent.aspectId)
      : endOf(context, alert.operationId, alert.servedAt) +
        context.settings.healRepeatSeconds * 1000;
  if (alert.lastDeliveredAt >= repeatAt) return undefined;
  const pause = intent.kind === 'scale' ? 'cooldown' : 'pause between repeated heals';
  return ignored(
    repeatAt === Infinity
      ? `It came while the operation was running, so before the end of the ${pause}.`
      : `It came before ${timeOf(repeatAt)}, the end of the ${pause}.`,
  );
}

function checkInstance(
  { kind, instanceId }: AlertRow,
  context: PolicyContext,
): Verdict | undefined {
  const { instance, activeOperation, settings } = context;
  if (!settings[KINDS[kind].setting]) return ignored(switchedOff(kind));
  if (!instance) return ignored(`There is no VNF instance '${instanceId ?? ''}'.`);
  if (instance.instantiationState !== 'INSTANTIATED') {
    return activeOperation?.operation === 'INSTANTIATE'
      ? findObstacle(context)
      : ignored('The instance is NOT_INSTANTIATED.');
  }
  // What fires during a start is about the stopped instance too, so it does not wait for the end.
  if (isStopped(instance)) return ignored('The instance is STOPPED.');
  return isEnabled(instance, kind)
    ? undefined
    : ignored(`The instance's vnfConfigurableProperties.${enablingProperty(kind)} is not true.`);
}

function judgeHeal(
  alert: AlertRow,
  intent: HealIntent,
  context: PolicyContext,
  vnfcs: VnfcResourceInfo[],
): Verdict | Action {
  const { activeOperation, now, settings, vim } = context;
  const name = describeVnfc(intent);
  const [vnfc, another] = vnfcs;
  if (another && !('host' in intent)) {
    return ignored(`The alert is ambiguous: ${name} fits several VNFCs.`);
  }
  const overtaken = checkOvertaken(alert, intent, vnfc);
  if (overtaken) return overtaken;
  const obstacle = findObstacle(context);
  if (!vnfc) {
    const mayAppear = activeOperation && mayHaveMadeVnfc(activeOperation, alert.queuedAt);
    return mayAppear && obstacle ? obstacle : ignored(`The instance has no ${name}.`);
  }
  const objection = obstacle ?? waitOutDisruption(context) ?? overrule(alert, vnfc, context);
  if (objection) return objection;

  const healsOf = ({ vduId }: VnfcResourceInfo) =>
    recentHeals(context).filter(({ vduIds }) => vduIds.includes(vduId)).length;
  const curable = vnfcs.filter((each) => healsOf(each) < settings.flapLimit);
  if (curable.length === 0) {
    const reason =
      `VDU '${vnfc.vduId}' has been healed by alert ${healsOf(vnfc)} times in ` +
      `${settings.flapWindowSeconds} s, so it is left alone. Healing does not cure it.`;
    return {
      decision: 'suppressed',
      reason,
      vduIds: [...new Set(vnfcs.map(({ vduId }) => vduId))],
    };
  }
  const gathered = alert.queuedAt + settings.alertGatherSeconds * 1000;
  if (settings.alertGatherSeconds > 0 && now < gathered) {
    return wait(`Waits until ${timeOf(gathered)} for other heal alerts to join it.`, gathered);
  }
  if (vim && !vim.hasSlot) {
    const reason = `Waits for a slot: its VIM has a cap of ${settings.healsPerVim} automatic heals at once.`;
    return { ...wait(reason), blockingVimKey: vim.key };
  }
  return { heal: curable };
}

/** What the alert was about may have passed while it waited. */
function checkOvertaken(
  alert: AlertRow,
  intent: HealIntent,
  vnfc: VnfcResourceInfo | undefined,
): Verdict | undefined {
  const name = describeVnfc(intent);
  // If the record was behind the alert's own `uid`, only the VIM can tell what became of that Pod.
  const wasOnRecord = ((vnfc && uidLabel(alert, vnfc)) ?? alert.vnfcUid) === alert.vnfcUid;
  if (alert.vnfcUid !== null && wasOnRecord && alert.vnfcUid !== vnfc?.metadata.uid) {
    const reason = `${name} was replaced or removed while the alert waited.`;
    return { decision: 'dropped', reason, isServed: true };
  }
  if (alert.decision !== 'waiting') return undefined;
  if ('host' in intent && !vnfc) {
    return { decision: 'dropped', reason: `The instance no longer has a ${name}.` };
  }
  // The record is ahead of the alert's `resolved`.
  if (alert.labels.alertname === SERVER_FAULT_ALERT && !vnfc?.metadata.fault) {
    return { decision: 'dropped', reason: `The fault of ${name} ended while the alert waited.` };
  }
  return undefined;
}

function judgeScale(intent: ScaleIntent, context: PolicyContext): Verdict | Action {
  const info = context.instance?.instantiatedVnfInfo;
  // The level may move during a wait, so only an unknown aspect is refused before it.
  const isKnown = info?.scaleStatus?.some(({ aspectId }) => aspectId === intent.aspectId);
  const obstacle = findObstacle(context);
  if (isKnown && obstacle) return obstacle;
  try {
    scaleTarget(info, intent);
  } catch (problem) {
    return ignored(messageOf(problem));
  }
  const end = cooldownEnd(context, intent.aspectId);
  return context.now < end
    ? wait(
        `Waits for the cooldown of aspect '${intent.aspectId}' to end at ${timeOf(end)}. The setting scaleCooldownSeconds gives its length.`,
        end,
      )
    : (waitOutDisruption(context) ?? { scale: intent });
}

/** Finds the pause or operation that blocks every alert of the instance. Its end wakes them. */
function findObstacle({ pause, activeOperation }: PolicyContext): Wait | undefined {
  if (pause) {
    const scope = pause.id === ALL_INSTANCES ? 'all instances' : 'this instance';
    const why = pause.reason === null ? '.' : `: ${pause.reason}`;
    return wait(`Waits because automation is paused for ${scope}${why}`);
  }
  if (!activeOperation) return undefined;
  const { id, operation } = activeOperation;
  return { ...wait(`Waits for ${operation} operation ${id} to end.`), blockingOperationId: id };
}
