import type { ScaleInfo } from '../lcm/instance.js';
import { Problem } from '../problem.js';
import type { Flavour, InstantiationLevel, ScalingAspect, Vdu, Vnfd } from './model.js';

export interface InitialSize {
  scaleStatus: ScaleInfo[];
  maxScaleLevels: ScaleInfo[];
  /**
   * Every VDU of the flavour. Where the descriptor gives no count, the manifest's count applies.
   */
  vdus: { vdu: Vdu; count?: number }[];
}

export interface ScaleChange {
  vdu: Vdu;
  /** The number of VNFCs to add or, if negative, to remove. It is never 0. */
  delta: number;
}

export function flavourOf(vnfd: Vnfd, flavourId: string): Flavour {
  return choose(vnfd.flavours, flavourId, `VNFD ${vnfd.identity.vnfdId} has no flavour`);
}

/** Returns the size of a new instance at the named level, else at the default or the only one. */
export function initialSize(flavour: Flavour, levelId?: string): InitialSize {
  return sizeAtLevel(flavour, levelOf(flavour, levelId ?? flavour.defaultLevelId));
}

/** How an instantiation or a change of flavour says what size it wants. */
export interface SizeRequest {
  instantiationLevelId?: string;
  targetScaleLevelInfo?: ScaleInfo[];
}

/** The aspects that `targetScaleLevelInfo` leaves out, and their VDUs, are as at the default level. */
export function requestedSize(flavour: Flavour, request: SizeRequest): InitialSize {
  const { instantiationLevelId, targetScaleLevelInfo: targets = [] } = request;
  if (targets.length === 0) return initialSize(flavour, instantiationLevelId);
  const hasDefault = flavour.defaultLevelId !== undefined || flavour.levels.size === 1;
  const usual = hasDefault ? initialSize(flavour) : sizeAtLevel(flavour, undefined);
  const changes = levelChanges(flavour, usual.scaleStatus, targets);
  const scaleStatus = usual.scaleStatus.map(
    (status) => targets.find(({ aspectId }) => aspectId === status.aspectId) ?? status,
  );
  const named = new Set(targets.flatMap(({ aspectId }) => vdusOf(flavour.aspects.get(aspectId))));
  const added = levelChanges(flavour, [], scaleStatus);

  const vdus = usual.vdus.map(({ vdu, count }) => {
    const change = changes.get(vdu.id) ?? 0;
    if (!named.has(vdu.id)) return { vdu, count };
    if (vdu.isSelfSized) {
      return { vdu, count: (vdu.initialDelta ?? vdu.minInstances) + (added.get(vdu.id) ?? 0) };
    }
    if (change === 0) return { vdu, count };
    if (count !== undefined) return { vdu, count: count + change };
    throw new Problem(
      422,
      `'targetScaleLevelInfo' cannot size ${vdu.id}: the descriptor gives it no initial count.`,
    );
  });
  for (const { vdu, count } of vdus.filter((each) => named.has(each.vdu.id))) {
    if (count === undefined || (count >= vdu.minInstances && count <= vdu.maxInstances)) continue;
    const range = `${vdu.minInstances} to ${vdu.maxInstances}`;
    throw new Problem(422, `'targetScaleLevelInfo' gives ${vdu.id} ${count} VNFCs, not ${range}.`);
  }
  return { ...usual, scaleStatus, vdus };
}

/** Throws a 400 for whatever can be told to be wrong without the descriptor. */
export function checkSizeRequest({ instantiationLevelId, targetScaleLevelInfo = [] }: SizeRequest) {
  if (targetScaleLevelInfo.length > 0 && instantiationLevelId !== undefined) {
    throw new Problem(400, "Give 'instantiationLevelId' or 'targetScaleLevelInfo', not both.");
  }
  checkDistinctAspects('targetScaleLevelInfo', targetScaleLevelInfo);
}

export function checkDistinctAspects(field: string, levels: ScaleInfo[]): void {
  const named = new Set<string>();
  for (const { aspectId } of levels) {
    if (named.has(aspectId)) throw new Problem(400, `'${field}' names '${aspectId}' twice.`);
    named.add(aspectId);
  }
}

function vdusOf(aspect: ScalingAspect | undefined): string[] {
  return aspect?.stepDeltas.flatMap((step) => [...step.keys()]) ?? [];
}

/**
 * Returns the size of an instance that keeps its scale levels when it moves to another package's
 * flavour.
 */
export function carriedSize(flavour: Flavour, scaleStatus: ScaleInfo[] = []): InitialSize {
  for (const { aspectId, scaleLevel } of scaleStatus) {
    const max = flavour.aspects.get(aspectId)?.maxScaleLevel ?? Infinity;
    if (scaleLevel <= max) continue;
    throw new Problem(
      422,
      `Aspect ${aspectId} is at level ${scaleLevel}, and the new package allows ${max}. Scale in first.`,
    );
  }
  const scaleLevels = new Map(scaleStatus.map((status) => [status.aspectId, status.scaleLevel]));
  return sizeAtLevel(flavour, { scaleLevels, vduCounts: new Map() });
}

function sizeAtLevel(flavour: Flavour, level: InstantiationLevel | undefined): InitialSize {
  const aspects = [...flavour.aspects.values()];
  const scaleStatus = aspects.map(({ id }) => ({
    aspectId: id,
    scaleLevel: level?.scaleLevels.get(id) ?? 0,
  }));
  const added = levelChanges(flavour, [], scaleStatus);

  return {
    scaleStatus,
    maxScaleLevels: aspects.map(({ id, maxScaleLevel }) => ({
      aspectId: id,
      scaleLevel: maxScaleLevel,
    })),
    vdus: [...flavour.vdus.values()].map((vdu) => {
      const stepped =
        vdu.initialDelta === undefined ? undefined : vdu.initialDelta + (added.get(vdu.id) ?? 0);
      const count = level?.vduCounts.get(vdu.id) ?? (vdu.isSelfSized ? undefined : stepped);
      // Packages for Tacker use 0 to mean "as in the manifest". It is a real count only if the
      // profile allows 0.
      return count === undefined || (count === 0 && vdu.minInstances > 0)
        ? { vdu }
        : { vdu, count };
    }),
  };
}

/**
 * Returns what moving an aspect from one scale level to another does to each VDU that it drives.
 */
export function scaleChanges(
  flavour: Flavour,
  aspectId: string,
  fromLevel: number,
  toLevel: number,
): ScaleChange[] {
  const aspect = choose(flavour.aspects, aspectId, `Flavour ${flavour.id} has no scaling aspect`);
  const inRange = (level: number) =>
    Number.isInteger(level) && level >= 0 && level <= aspect.maxScaleLevel;
  if (!inRange(fromLevel) || !inRange(toLevel)) {
    throw new Problem(
      400,
      `Aspect ${aspectId} cannot go from scale level ${fromLevel} to ${toLevel}: ` +
        `its levels are 0 to ${aspect.maxScaleLevel}.`,
    );
  }

  const sizes = stepSizes(aspect, Math.min(fromLevel, toLevel), Math.max(fromLevel, toLevel));
  return [...sizes].flatMap(([vduId, size]) => {
    const vdu = flavour.vdus.get(vduId);
    return vdu && size > 0 ? [{ vdu, delta: toLevel > fromLevel ? size : -size }] : [];
  });
}

/**
 * Returns the VNFCs to add to each VDU when several aspects move at once. An aspect that `to` omits
 * keeps its level.
 */
export function levelChanges(
  flavour: Flavour,
  from: ScaleInfo[],
  to: ScaleInfo[],
): Map<string, number> {
  const levels = new Map(from.map(({ aspectId, scaleLevel }) => [aspectId, scaleLevel]));
  const changes = to.flatMap(({ aspectId, scaleLevel }) =>
    scaleChanges(flavour, aspectId, levels.get(aspectId) ?? 0, scaleLevel),
  );
  return sumByVdu(changes.map(({ vdu, delta }) => [vdu.id, delta]));
}

/** Whether an aspect drives the VDU, or two instantiation levels give it different counts. */
export function variesInSize({ aspects, levels }: Flavour, vduId: string): boolean {
  const counts = new Set([...levels.values()].map(({ vduCounts }) => vduCounts.get(vduId)));
  const steps = [...aspects.values()].flatMap(({ stepDeltas }) => stepDeltas);
  return counts.size > 1 || steps.some((step) => (step.get(vduId) ?? 0) > 0);
}

function stepSizes({ stepDeltas }: ScalingAspect, low: number, high: number): Map<string, number> {
  const [steps, repeats] =
    stepDeltas.length === 1 ? [stepDeltas, high - low] : [stepDeltas.slice(low, high), 1];
  return sumByVdu(
    steps.flatMap((step) => [...step].map(([id, count]) => [id, count * repeats] as const)),
  );
}

function sumByVdu(counts: (readonly [vduId: string, count: number])[]): Map<string, number> {
  const sums = new Map<string, number>();
  for (const [vduId, count] of counts) sums.set(vduId, (sums.get(vduId) ?? 0) + count);
  return sums;
}

function levelOf({ id, levels }: Flavour, levelId?: string): InstantiationLevel | undefined {
  if (levelId !== undefined) {
    return choose(levels, levelId, `Flavour ${id} has no instantiation level`);
  }
  if (levels.size <= 1) return [...levels.values()][0];
  throw new Problem(
    400,
    `Flavour ${id} has no default level, so instantiationLevelId must be one of: ${names(levels)}.`,
  );
}

function choose<T>(choices: ReadonlyMap<string, T>, id: string, lacks: string): T {
  const choice = choices.get(id);
  if (choice === undefined) throw new Problem(400, `${lacks} "${id}". It has: ${names(choices)}.`);
  return choice;
}

function names(choices: ReadonlyMap<string, unknown>): string {
  return [...choices.keys()].join(', ') || 'none';
}
