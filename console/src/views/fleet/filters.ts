import type { Condition, HealthState } from '@gybe/sol-models';
import { useValue } from '../../observable.js';
import type { Tone } from '../../parts/badge.js';
import { useChoice } from '../../parts/filter.js';
import { here, route, type QueryValues } from '../../route.js';

type Look = [label: string, tone: Tone];

export const HEALTHS: Record<HealthState, Look> = {
  Degraded: ['Degraded', 'bad'],
  Unknown: ['Unknown', 'warn'],
  Progressing: ['Progressing', 'busy'],
  Healthy: ['Healthy', 'good'],
};

export const CONDITIONS: Record<Condition, Look> = {
  attention: ['Need attention', 'bad'],
  failed: ['Failed operation', 'bad'],
  alarmed: ['With alarms', 'bad'],
  drifting: ['Drifting', 'warn'],
  busy: ['Changing', 'busy'],
  paused: ['Paused', 'warn'],
};

/** What the address narrows the fleet to, under the names that the API has for it. */
export function useFilters() {
  const { query } = useValue(route);
  return {
    health: useChoice('health', HEALTHS),
    condition: useChoice('condition', CONDITIONS),
    vim: query.get('vim') ?? '',
    selector: query.get('selector') ?? '',
    search: query.get('search') ?? '',
  };
}

export type Filters = ReturnType<typeof useFilters>;

/** A link to the first page of the fleet, with these parameters changed. */
export function narrowed(changes: QueryValues): string {
  return here({ ...changes, offset: undefined });
}
