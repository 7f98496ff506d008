import { Optional, Type, type Static } from '@sinclair/typebox';
import { Fields, OneOf, Time } from './schema-parts.js';

/** `begun` is a change of several transactions whose end was not seen. It may have been made. */
export const AUDIT_OUTCOMES = ['accepted', 'refused', 'failed', 'begun'] as const;

/** Who did or tried what. It has nothing of a request's body, query or headers. */
export const AuditEntry = Fields({
  id: Type.String(),
  time: Time,
  /** `unknown` if the request proved no identity. Automation is `alert ID` or `gybe`. */
  caller: Type.String(),
  /** The caller's, or for automation and rollouts the instance's. */
  project: Optional(Type.String()),
  action: Type.String(),
  outcome: OneOf(AUDIT_OUTCOMES),
  /** Why it was refused, where that cannot quote the request. */
  reason: Optional(Type.String()),
  vnfInstanceId: Optional(Type.String()),
  operationId: Optional(Type.String()),
  request: Optional(
    Fields({
      id: Type.String(),
      /** The peer's address, which behind a proxy is the proxy's. */
      client: Optional(Type.String()),
      method: Type.String(),
      path: Type.String(),
      status: Optional(Type.Integer()),
      /** The path of what it made. */
      location: Optional(Type.String()),
    }),
  ),
});
export type AuditEntry = Static<typeof AuditEntry>;
