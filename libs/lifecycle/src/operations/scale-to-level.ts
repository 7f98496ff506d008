import type { Observation } from '@gybe/infra-drivers';
import {
  checkDistinctAspects,
  flavourOf,
  initialSize,
  levelChanges,
  Problem,
  sizeAt,
  variesInSize,
  type Flavour,
  type InstantiatedVnfInfo,
  type ScaleInfo,
  type ScaleVnfToLevelRequest,
} from '@gybe/sol-models';
import { scaleAlarmKey } from '../alarms/own-alarms.js';
import { expectStarted, instantiatedInfo, type Operation } from './operation.js';
import { positionOf } from './scale.js';

/** Reaches the driver as one ordinary scale, in which some VDUs may grow while others shrink. */
export const scaleToLevel: Operation<'SCALE_TO_LEVEL'> = {
  check(params, { document: instance }) {
    expectStarted(instance);
    checkTargetLevels(instance.instantiatedVnfInfo, params);
  },

  async plan(params, planning) {
    const { before } = planning;
    const { vnfdId } = before.instance;
    const info = instantiatedInfo(before);
    const flavour = flavourOf((await planning.openPackage(vnfdId)).vnfd, info.flavourId);
    const { levels, counts } = targetOf(flavour, params);
    const deltas = levelChanges(flavour, info.scaleStatus ?? [], levels);

    const { driver, context } = planning.connect();
    const reached: Record<string, number> = {};
    const observation = counts.size > 0 && (await driver.observe(before.deployment, context));
    for (const [vduId, count] of counts) {
      const present = observation ? countIn(observation, vduId) : undefined;
      if (present === undefined) continue;
      deltas.set(vduId, count - present);
      reached[vduId] = count;
    }
    const changes = [...flavour.vdus.values()]
      .map((vdu) => ({ vdu, delta: deltas.get(vdu.id) ?? 0 }))
      .filter(({ delta }) => delta !== 0);
    const request = { operation: 'SCALE', deployment: before.deployment, changes } as const;
    const { steps, deployment, notes } =
      changes.length > 0
        ? await driver.plan(request, context)
        : { ...request, steps: [], notes: [] };

    const reaching = (from: ScaleInfo[]) =>
      from.map((status) => levels.find(({ aspectId }) => aspectId === status.aspectId) ?? status);
    const scaleStatus = info.scaleStatus && reaching(info.scaleStatus);
    const instance = { ...before.instance, instantiatedVnfInfo: { ...info, scaleStatus } };
    // A level's counts need not agree with the aspects' steps, and must not be taken for drift.
    const stepped =
      before.anchor && sizeAt(flavour, before.anchor, reaching(before.anchor.scaleStatus));
    const baseline = stepped && {
      ...stepped,
      vnfdId,
      replicas: { ...stepped.replicas, ...reached },
    };
    return { steps, notes, outcome: { ...before, instance, deployment, anchor: baseline } };
  },

  mayCreateVnfcs: () => true,
  repairs: (_operation, info) =>
    (info?.scaleStatus ?? []).map(({ aspectId }) => scaleAlarmKey(aspectId)),
};

/** Only an instantiation level has `counts`. They win over what the aspects' steps come to. */
function targetOf(flavour: Flavour, { instantiationLevelId, scaleInfo }: ScaleVnfToLevelRequest) {
  if (scaleInfo) return { levels: scaleInfo, counts: new Map<string, number>() };
  const { scaleStatus, vdus } = initialSize(flavour, instantiationLevelId);
  const counts = vdus.flatMap(({ vdu, count }) =>
    count !== undefined && variesInSize(flavour, vdu.id) ? [[vdu.id, count] as const] : [],
  );
  return { levels: scaleStatus, counts: new Map(counts) };
}

/** `undefined` for a VDU whose size the VIM cannot set. */
function countIn({ replicas, vnfcs }: Observation, vduId: string): number | undefined {
  return replicas ? replicas[vduId] : vnfcs.filter((vnfc) => vnfc.vduId === vduId).length;
}

/** Throws a 400 for whatever can be told to be wrong without the descriptor. */
function checkTargetLevels(
  info: InstantiatedVnfInfo | undefined,
  { instantiationLevelId, scaleInfo }: ScaleVnfToLevelRequest,
): void {
  if ((instantiationLevelId === undefined) === (scaleInfo === undefined)) {
    throw new Problem(400, "Give either 'instantiationLevelId' or 'scaleInfo'.");
  }
  checkDistinctAspects('scaleInfo', scaleInfo ?? []);
  for (const { aspectId, scaleLevel } of scaleInfo ?? []) {
    const { max } = positionOf(info, aspectId);
    if (scaleLevel <= max) continue;
    throw new Problem(400, `Aspect '${aspectId}' has the levels 0 to ${max}, not ${scaleLevel}.`);
  }
}
