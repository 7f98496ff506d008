import {
  HEALTH_STATES,
  type Assessment,
  type Finding,
  type HealthStatus,
  type InstanceHealth,
  type OperationType,
  type PodFault,
  type VduFinding,
  type VduHealth,
  type VnfcFinding,
} from '@gybe/sol-models';

/** This is all that bears on an instance's health besides the model. */
export interface HealthContext {
  now: number;
  /** The last verdict tells since when a state has held. */
  previous?: InstanceHealth;
  isStopped: boolean;
  /** This operation is under way, and so may have taken things away on purpose. */
  operation?: OperationType;
  /** These are the VNFCs on record. They stand in for those of a workload that has gone. */
  vnfcs: { id: string; vduId: string; uid: string }[];
}

export interface HealthVerdict {
  health: InstanceHealth;
  /** These Pods are Degraded in a way that a heal may mend. */
  faults: { name: string; uid: string; fault: PodFault }[];
  /** At this time the same assessment may get another verdict. It is Infinity if it never will. */
  validUntil: number;
}

/** Nothing tells a follower that an operation has stalled, so it looks again this often. */
const OPERATION_RECHECK_MS = 1000;

/** Turns what the model says of an instance into the health of its VNFCs, its VDUs and itself. */
export function judgeHealth(assessment: Assessment, context: HealthContext): HealthVerdict {
  return new Judgement(context).of(assessment);
}

/** Judges one object, of which there is no earlier verdict. */
export function judgeFinding(finding: Finding, context: HealthContext): HealthStatus {
  return new Judgement(context).statusOf(finding);
}

/** A status with the name of its subject, which a whole puts before the message of its part. */
type Part = HealthStatus & { id?: string };

class Judgement {
  readonly #faults: HealthVerdict['faults'] = [];
  #validUntil = Infinity;

  constructor(private readonly context: HealthContext) {}

  of({ blindSpot, ...found }: Assessment): HealthVerdict {
    const { previous, isStopped, now } = this.context;
    const [oldVdus, oldObjects] = [byId(previous?.vdus), byId(previous?.objects)];
    const vdus = found.vdus.map((vdu) => this.#ofVdu(this.#withRecorded(vdu), oldVdus.get(vdu.id)));
    const objects = found.objects.map(({ id, vnfcs = [], ...own }) => {
      const old = oldObjects.get(id);
      const pods = vnfcs.map((pod) => ({ id: pod.id, ...this.statusOf(pod) }));
      return { id, ...dated(worstOf(this.statusOf(own, old), pods), old) };
    });
    const own: Finding = blindSpot
      ? { state: 'Unknown', ...blindSpot }
      : { state: 'Healthy', ...(isStopped && { reason: 'Stopped' }) };
    const status = worstOf(statusAt(now, own), [...vdus, ...objects]);
    const counts = vdus.length > 0 || !blindSpot ? sumOf(vdus) : {};
    // An instance is Progressing since it began to be, whatever has been its reason meanwhile.
    const since = previous?.state === status.state ? previous.since : status.since;
    const health = { ...status, since, ...counts, vdus, objects };
    return { health, faults: this.#faults, validUntil: this.#validUntil };
  }

  #withRecorded(vdu: VduFinding): VduFinding {
    if (!vdu.isAbsent || this.context.isStopped) return vdu;
    const { state, reason, fault, isAbsent } = vdu;
    const vnfcs = this.context.vnfcs
      .filter(({ vduId }) => vduId === vdu.id)
      .map(({ id, uid }) => ({ id, uid, state, reason, fault, isAbsent, isReady: false }));
    return { ...vdu, desired: vnfcs.length, vnfcs };
  }

  #ofVdu({ id, desired, vnfcs: found, ...own }: VduFinding, old: VduHealth | undefined): VduHealth {
    const oldVnfcs = byId(old?.vnfcs);
    const vnfcs = found.map((vnfc) => this.#ofVnfc(vnfc, oldVnfcs.get(vnfc.id)));
    const status = dated(worstOf(this.statusOf(own, old), vnfcs), old);
    return { id, ...status, ready: found.filter(({ isReady }) => isReady).length, desired, vnfcs };
  }

  #ofVnfc(finding: VnfcFinding, old: HealthStatus | undefined) {
    const { id, uid, fault, restarts } = finding;
    const status = dated(this.statusOf(finding, old), old);
    if (status.state === 'Degraded' && fault && uid) this.#faults.push({ name: id, uid, fault });
    return { id, ...status, restarts };
  }

  /** Applies to a finding what was asked of the instance, and the time that has passed. */
  statusOf(finding: Finding, old?: HealthStatus): HealthStatus {
    const { now, isStopped, operation } = this.context;
    const { isAbsent, recoversAt, timeoutMs, reason } = finding;
    if (isAbsent && isStopped) return statusAt(now, { state: 'Healthy', reason: 'Stopped' });
    // What was missing before the operation began is still missing, until the operation mends it.
    if (isAbsent && operation && !(old?.state === 'Degraded' && old.reason === reason)) {
      this.#expireAt(now + OPERATION_RECHECK_MS);
      const message = `a ${operation} operation is under way`;
      return statusAt(now, { state: 'Progressing', reason: 'Changing', message });
    }
    if (recoversAt !== undefined) {
      if (recoversAt <= now) return statusAt(now, { state: 'Healthy', since: recoversAt });
      this.#expireAt(recoversAt);
    }
    if (timeoutMs === undefined) return statusAt(now, finding);

    const since = finding.since ?? (old && old.reason === reason ? Date.parse(old.since) : now);
    const isOverdue = since + timeoutMs <= now;
    if (!isOverdue) this.#expireAt(since + timeoutMs);
    return statusAt(now, { ...finding, since, ...(isOverdue && { state: 'Degraded' }) });
  }

  #expireAt(time: number): void {
    this.#validUntil = Math.min(this.#validUntil, time);
  }
}

/** The VIM's clock may be ahead. */
function statusAt(now: number, { state, reason, message, since = now }: Finding): HealthStatus {
  return { state, reason, message, since: new Date(Math.min(since, now)).toISOString() };
}

/** Of the parts that are worse than the whole's own status, the worst and oldest is the cause. */
function worstOf(own: HealthStatus, parts: Part[]): HealthStatus {
  const rank = ({ state }: Part) => HEALTH_STATES.indexOf(state);
  const [worst] = parts
    .filter((part) => rank(part) > rank(own))
    .sort((a, b) => rank(b) - rank(a) || a.since.localeCompare(b.since));
  if (!worst) return own;
  const { id, state, reason, message, since } = worst;
  return { state, reason, message: [id, message].filter(Boolean).join(': '), since };
}

/** A state keeps its beginning. Progress for a new reason starts afresh, as its timeout does. */
function dated(status: HealthStatus, old: HealthStatus | undefined): HealthStatus {
  const isSame =
    old?.state === status.state && (status.state !== 'Progressing' || old.reason === status.reason);
  return isSame ? { ...status, since: old.since } : status;
}

function sumOf(vdus: VduHealth[]) {
  const total = (count: 'ready' | 'desired') =>
    vdus.reduce((sum, vdu) => sum + (vdu[count] ?? 0), 0);
  return { ready: total('ready'), desired: total('desired') };
}

function byId<T extends { id: string }>(parts: T[] = []): Map<string, T> {
  return new Map(parts.map((part) => [part.id, part]));
}
