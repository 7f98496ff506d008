import type { Rollout, RolloutState, SiteState } from '@gybe/sol-models';
import { useCatalogue } from '../../api/catalogue.js';
import { Badge, type Tone } from '../../parts/badge.js';
import { counted, packageName } from '../../words.js';

const PACKAGES_POLL_MS = 60_000;

const STATES: Record<RolloutState, [Tone, string]> = {
  RUNNING: ['busy', 'Running'],
  PAUSED: ['warn', 'Paused'],
  ROLLING_BACK: ['warn', 'Rolling back'],
  ABORTING: ['warn', 'Aborting'],
  COMPLETED: ['good', 'Completed'],
  INCOMPLETE: ['warn', 'Incomplete'],
  ABORTED: ['idle', 'Aborted'],
  ROLLED_BACK: ['warn', 'Rolled back'],
  FAILED: ['bad', 'Failed'],
};

/** In the order in which they are listed: those in trouble, under way, done and yet to come. */
export const SITES: Record<SiteState, [Tone, string]> = {
  stuck: ['bad', 'Stuck'],
  failed: ['bad', 'Failed'],
  refused: ['bad', 'Refused'],
  'left-behind': ['warn', 'Left behind'],
  reverted: ['warn', 'Taken back'],
  'revert-pending': ['warn', 'To be taken back'],
  reverting: ['busy', 'Going back'],
  changing: ['busy', 'Changing'],
  soaking: ['busy', 'Soaking'],
  updated: ['good', 'Updated'],
  previewing: ['idle', 'Being previewed'],
  pending: ['idle', 'Waiting'],
  postponed: ['idle', 'Postponed'],
  unchanged: ['idle', 'Had it already'],
  skipped: ['idle', 'Skipped'],
  untouched: ['idle', 'Untouched'],
};

export function toneOf({ state }: Rollout): Tone {
  return STATES[state][0];
}

export function RolloutBadge({ state, waitingFor }: Rollout) {
  if (waitingFor === 'approval') return <Badge tone="warn">Waits for approval</Badge>;
  const [tone, label] = STATES[state];
  return <Badge tone={tone}>{label}</Badge>;
}

export function selectionOf({ selector, sites }: Rollout): string {
  const total = Object.values(sites).reduce((sum, count) => sum + count, 0);
  return `${counted(total, 'site')}${selector && ` with ${selector}`}`;
}

/** Names a rollout by what it brings. A deleted package has no name any more. */
export function useChangeNames(): (rollout: Rollout) => string {
  const { data = [] } = useCatalogue(PACKAGES_POLL_MS);
  return ({ changes, project }) => {
    const names = changes.map(({ vnfdId }) => {
      const entry = data.find((each) => each.project === project && each.vnfdId === vnfdId);
      if (vnfdId === undefined) return 'New values';
      return entry ? packageName(entry) : 'A package';
    });
    return [...new Set(names)].join(', ');
  };
}
