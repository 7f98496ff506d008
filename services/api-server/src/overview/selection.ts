import { HEALTH_STATES } from '@gybe/sol-models';
import { CONDITIONS, type Selection } from '@gybe/store';
import { choice, choices, integer, limit, selector, text, texts } from '../routing/query.js';

/** The parameters that narrow the fleet. */
export const SELECTION = {
  id: texts('Only these instances'),
  search: text("The start of an id, or part of a name, of `namespace/pod` or of a server's id"),
  condition: choice('Only those in this condition', CONDITIONS),
  selector,
  health: choices('Only those in these states of health', HEALTH_STATES),
  vim: text('Only those on the VIM with this id'),
  project: text('Only those of this project'),
};

export const PAGE = {
  offset: integer('How many matches to skip', { minimum: 0, maximum: 2 ** 31 - 1, default: 0 }),
  limit,
};

export function selectionOf({ id, search, ...rest }: Selection & { id: string[] }): Selection {
  return { ...rest, ids: id, search: search?.trim() };
}
