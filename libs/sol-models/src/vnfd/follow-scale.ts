import type { ScaleInfo } from '../lcm/instance.js';
import type { Flavour, ScalingAspect } from './model.js';
import { scaleChanges } from './scaling.js';
import type { WorkloadInfo } from './workloads.js';

/** Scale levels, and the replicas by VDU id that go with them. */
export interface Size {
  scaleStatus: ScaleInfo[];
  replicas: Record<string, number>;
}

/** The most combinations of levels that are tried for aspects that share VDUs. */
const MAX_COMBINATIONS = 20_000;

/** Counts of replicas, by VDU id. */
type Counts = ReadonlyMap<string, number>;

interface Position {
  aspect: ScalingAspect;
  level: number;
}

/** Levels for some aspects, and what reaching them from the baseline adds to each VDU. */
interface Move {
  positions: Position[];
  added: Counts;
  steps: number;
}

/** Returns the size that `baseline` has once it is scaled to other levels. */
export function sizeAt(flavour: Flavour, baseline: Size, scaleStatus: ScaleInfo[]): Size {
  const targets = new Map(positionsOf(flavour, scaleStatus).map((to) => [to.aspect, to.level]));
  const { added } = positionsOf(flavour, baseline.scaleStatus)
    .map((from) => moveOf(flavour, from, targets.get(from.aspect) ?? from.level))
    .reduce(combine, NO_MOVE);
  const replicas = Object.entries(baseline.replicas).map(
    ([vduId, count]) => [vduId, count + (added.get(vduId) ?? 0)] as const,
  );
  return { scaleStatus, replicas: Object.fromEntries(replicas) };
}

/**
 * Works out which levels `replicas` correspond to: those of `baseline`, moved by as many whole
 * steps as every VDU of an aspect has made. The result does not depend on
 * the counts in between, so two half steps make a whole one, and scaling back restores the levels.
 */
export function followScale(
  flavour: Flavour,
  baseline: Size,
  replicas: Size['replicas'],
): ScaleInfo[] {
  const live = new Map(Object.entries(replicas));
  const changes = new Map(
    Object.entries(baseline.replicas).flatMap(([vduId, count]) => {
      const now = live.get(vduId);
      return now === undefined ? [] : [[vduId, now - count] as const];
    }),
  );
  const { positions } = groupBySharedVdu(positionsOf(flavour, baseline.scaleStatus))
    .map((group) => bestMove(flavour, group, changes))
    .reduce(combine, NO_MOVE);

  const levels = new Map(positions.map(({ aspect, level }) => [aspect.id, level]));
  return baseline.scaleStatus.map(({ aspectId, scaleLevel }) => ({
    aspectId,
    scaleLevel: levels.get(aspectId) ?? scaleLevel,
  }));
}

/**
 * Returns `scaleStatus` with the levels that go with the replicas of self-sized VDUs. An aspect
 * that also drives another sort of VDU keeps its level.
 */
export function selfSizedLevels(
  flavour: Flavour,
  scaleStatus: ScaleInfo[],
  workloads: Pick<WorkloadInfo, 'vduId' | 'replicas'>[],
): ScaleInfo[] {
  const vdus = [...flavour.vdus.values()];
  const own = vdus.flatMap(({ id, isSelfSized, initialDelta, minInstances }) => {
    const count = workloads.find(({ vduId }) => vduId === id)?.replicas;
    return isSelfSized && count !== undefined
      ? [{ id, count, least: initialDelta ?? minInstances }]
      : [];
  });
  const atZero = positionsOf(flavour, scaleStatus)
    .filter(({ aspect }) => {
      const driven = vdus.filter(({ id }) => drives(aspect, id));
      return driven.length > 0 && driven.every(({ isSelfSized }) => isSelfSized);
    })
    .map(({ aspect }) => ({ aspectId: aspect.id, scaleLevel: 0 }));
  const replicas = Object.fromEntries(own.map(({ id, count }) => [id, count]));
  const least = Object.fromEntries(own.map((each) => [each.id, each.least]));
  const levels = followScale(flavour, { scaleStatus: atZero, replicas: least }, replicas);
  return scaleStatus.map(
    (status) => levels.find(({ aspectId }) => aspectId === status.aspectId) ?? status,
  );
}

/** Leaves out aspects and levels that the flavour lacks, as it may after a change of package. */
function positionsOf({ aspects }: Flavour, scaleStatus: ScaleInfo[]): Position[] {
  return scaleStatus.flatMap(({ aspectId, scaleLevel: level }) => {
    const aspect = aspects.get(aspectId);
    return aspect && level <= aspect.maxScaleLevel ? [{ aspect, level }] : [];
  });
}

function drives({ stepDeltas }: ScalingAspect, vduId: string): boolean {
  return stepDeltas.some((step) => (step.get(vduId) ?? 0) > 0);
}

/** Groups the aspects that share a VDU, directly or through others, and keeps their order. */
function groupBySharedVdu(positions: Position[]): Position[][] {
  let groups: Position[][] = [];
  for (const position of positions) {
    const vduIds = [...new Set(position.aspect.stepDeltas.flatMap((step) => [...step.keys()]))];
    const shares = (group: Position[]) =>
      group.some(({ aspect }) => vduIds.some((vduId) => drives(aspect, vduId)));
    const joined = new Set([position, ...groups.filter(shares).flat()]);
    groups = [...groups.filter((group) => !shares(group)), positions.filter((p) => joined.has(p))];
  }
  return groups;
}

const NO_MOVE: Move = { positions: [], added: new Map(), steps: 0 };

function moveOf(flavour: Flavour, { aspect, level: from }: Position, level: number): Move {
  const changes = scaleChanges(flavour, aspect.id, from, level);
  return {
    positions: [{ aspect, level }],
    added: new Map(changes.map(({ vdu, delta }) => [vdu.id, delta])),
    steps: Math.abs(level - from),
  };
}

function combine(a: Move, b: Move): Move {
  const added = new Map(a.added);
  for (const [vduId, count] of b.added) added.set(vduId, (added.get(vduId) ?? 0) + count);
  return { positions: [...a.positions, ...b.positions], added, steps: a.steps + b.steps };
}

/**
 * Picks the move that explains the most replicas. Ties go to the fewest steps, then to the earliest
 * aspects.
 */
function bestMove(flavour: Flavour, group: Position[], changes: Counts): Move {
  const hasChanged = [...changes].some(
    ([vduId, change]) => change !== 0 && group.some(({ aspect }) => drives(aspect, vduId)),
  );
  const reach = hasChanged ? Math.floor((MAX_COMBINATIONS ** (1 / group.length) - 1) / 2) : 0;
  let moves = [NO_MOVE];
  for (const position of group) {
    const options = levelsNear(position, reach).map((level) => moveOf(flavour, position, level));
    moves = options.flatMap((option) => moves.map((move) => combine(move, option)));
  }
  const scored = moves.map((move) => ({ move, score: accountedFor(move, changes) }));
  return scored.reduce((best, next) =>
    (next.score - best.score || best.move.steps - next.move.steps) > 0 ? next : best,
  ).move;
}

/** Lists the levels within `reach`, nearest first. */
function levelsNear({ aspect, level }: Position, reach: number): number[] {
  const levels = [level];
  for (let steps = 1; steps <= Math.min(reach, aspect.maxScaleLevel); steps++) {
    levels.push(level + steps, level - steps);
  }
  return levels.filter((each) => each >= 0 && each <= aspect.maxScaleLevel);
}

/**
 * Counts the replicas that a move explains. It is negative if the move overshoots a VDU's change,
 * or opposes it.
 */
function accountedFor({ added }: Move, changes: Counts): number {
  let replicas = 0;
  for (const [vduId, count] of added) {
    const change = changes.get(vduId);
    if (change === undefined) continue;
    if (count < Math.min(change, 0) || count > Math.max(change, 0)) return -1;
    replicas += Math.abs(count);
  }
  return replicas;
}
