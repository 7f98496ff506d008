import { AUDIT_OUTCOMES, AuditEntry, Fields } from '@gybe/sol-models';
import { recentAuditEntries } from '@gybe/store';
import { Optional, Type } from '@sinclair/typebox';
import { choices, RECENT_QUERY, texts, time } from '../routing/query.js';
import { route } from '../routing/route.js';

const AuditTrail = Fields({ items: Type.Array(AuditEntry), next: Optional(Type.String()) });

export const AUDIT_ROUTE = route(
  'GET /gybe/v1/audit',
  {
    summary: 'List changes and refused attempts, newest first',
    role: 'admin',
    query: {
      caller: texts("Only these callers'"),
      outcome: choices('Only those with these outcomes', AUDIT_OUTCOMES),
      since: time('Only those from this time on'),
      ...RECENT_QUERY,
    },
    reply: { AuditTrail },
  },
  ({ query: { vnfInstanceId, caller, outcome, ...rest }, view }) => {
    const query = { ...rest, instanceIds: vnfInstanceId, callers: caller, outcomes: outcome };
    return view.read((session) => recentAuditEntries(session, query));
  },
);
