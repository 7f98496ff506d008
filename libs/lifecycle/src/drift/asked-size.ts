import {
  followScale,
  selfSizedLevels,
  sizeAt,
  type Flavour,
  type OperationType,
  type ScaleInfo,
  type Size,
} from '@gybe/sol-models';
import type { DecryptedInstance } from '@gybe/store';
import { instantiatedInfo } from '../operations/operation.js';

/** What has led to a record. A follower has neither. */
export interface Change {
  /** The record from which an operation began. */
  before?: DecryptedInstance;
  /** The type of that operation, once all its steps are done. */
  completed?: OperationType;
}

/** These may give a VDU another size through its package or its values, with no change of level. */
const RESIZING: (OperationType | undefined)[] = ['CHANGE_VNFPKG', 'MODIFY_INFO'];

/** These ask for no level. The levels in their plans follow the VIM, and so any scale by hand. */
const REDEPLOYING: (OperationType | undefined)[] = [...RESIZING, 'HEAL'];

/**
 * Returns the size that has been asked of an instance whose VDUs have the replicas `seen`. An
 * operation changes it only where it has moved a level or resized a VDU, so a scale by hand stays
 * drift through any other. A VDU with no size on record is taken as it is seen.
 */
export function askedSize(
  flavour: Flavour,
  open: DecryptedInstance,
  seen: Size['replicas'],
  { before, completed }: Change,
): Size {
  const { anchor, instance } = open;
  const { scaleStatus = [] } = instantiatedInfo(open);
  const isSamePackage = anchor?.vnfdId === instance.vnfdId;
  if (!before) {
    const last = isSamePackage ? anchor : { scaleStatus, replicas: open.replicas };
    return { scaleStatus: last.scaleStatus, replicas: { ...seen, ...last.replicas } };
  }
  if (!anchor) return { scaleStatus, replicas: seen };

  // A scale adds to the replicas that it finds, which may be ahead of the levels on record.
  const reached =
    completed === 'SCALE'
      ? followScale(flavour, sizeAt(flavour, anchor, scaleStatus), seen)
      : scaleStatus;
  const began = REDEPLOYING.includes(completed)
    ? scaleStatus
    : (before.instance.instantiatedVnfInfo?.scaleStatus ?? []);
  const levels = levelsAsked(flavour, anchor.scaleStatus, { began, planned: scaleStatus, reached });
  // Another package may have other steps, so its levels are not counted from the old ones.
  const stepped = isSamePackage
    ? sizeAt(flavour, anchor, levels)
    : { ...anchor, scaleStatus: levels };
  const isResized = (vduId: string) =>
    RESIZING.includes(completed) && seen[vduId] !== open.replicas?.[vduId];
  const kept = Object.entries(stepped.replicas).filter(
    ([vduId]) => Object.hasOwn(seen, vduId) && !isResized(vduId),
  );
  const replicas = { ...seen, ...Object.fromEntries(kept) };
  if (isSamePackage) return { scaleStatus: followScale(flavour, stepped, replicas), replicas };
  const sized = Object.entries(replicas).map(([vduId, count]) => ({ vduId, replicas: count }));
  return { scaleStatus: selfSizedLevels(flavour, levels, sized), replicas };
}

/** An aspect that the operation has not moved keeps its level, whatever it was scaled to by hand. */
function levelsAsked(
  { aspects }: Flavour,
  earlier: ScaleInfo[],
  { began, planned, reached }: Record<'began' | 'planned' | 'reached', ScaleInfo[]>,
): ScaleInfo[] {
  return planned.map(({ aspectId, scaleLevel }) => {
    const levelIn = (levels: ScaleInfo[]) =>
      levels.find((each) => each.aspectId === aspectId)?.scaleLevel;
    const asked = levelIn(levelIn(began) === scaleLevel ? earlier : reached) ?? scaleLevel;
    return { aspectId, scaleLevel: Math.min(asked, aspects.get(aspectId)?.maxScaleLevel ?? asked) };
  });
}
