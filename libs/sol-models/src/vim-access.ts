import { Optional, Type, type Static } from '@sinclair/typebox';
import { Fields, Time } from './schema-parts.js';

export const MissingRight = Fields({
  resource: Type.String(),
  verbs: Type.Array(Type.String()),
  namespace: Optional(Type.String()),
  /** Only an optional right has this. It says what Gybe would use the right for. */
  purpose: Optional(Type.String()),
});
export type MissingRight = Static<typeof MissingRight>;

/** What a conductor finds when it logs in to a registered VIM. */
export const VimAccess = Fields({
  missingRights: Type.Array(MissingRight),
  /** This is absent if the credentials have no end, or none that Gybe can see. */
  validUntil: Optional(Time),
  /** If set, that time is near enough for an alarm. */
  isEnding: Type.Boolean(),
});
export type VimAccess = Static<typeof VimAccess>;

export function describeRight({ verbs, resource, namespace }: MissingRight): string {
  return `${verbs.join(', ')} ${resource}${namespace ? ` in namespace ${namespace}` : ''}`;
}
