import type { AuditEntry } from '@gybe/sol-models';
import { EntitySchema, In, LessThan, MoreThanOrEqual } from 'typeorm';
import { visibleTo } from '../database/actor.js';
import { column } from '../database/columns.js';
import { deleteSome, newId } from '../database/rows.js';
import type { Session, Transaction } from '../database/session.js';
import { Operations } from '../operations/operation-row.js';
import type { RecentQuery } from '../overview/recent.js';

interface AuditRow extends Pick<AuditEntry, 'id' | 'caller' | 'outcome'> {
  at: number;
  /** Empty if the caller is unknown, so that only an admin of all projects sees the row. */
  project: string;
  instanceId: string | null;
  document: AuditEntry;
}

export const AuditEntries = new EntitySchema<AuditRow>({
  name: 'audit_entries',
  columns: {
    id: column.key,
    at: column.number,
    project: column.text,
    caller: column.text,
    outcome: column.text,
    instanceId: column.optionalText,
    document: column.json,
  },
});

export type NewAuditEntry = Omit<AuditEntry, 'id' | 'time'>;

/** A caller's name may be a certificate's subject, of any length. */
const CALLER_WIDTH = 255;

/** The parts of a session that a connection without a secret key has too. */
type Writer = Pick<Session, 'manager' | 'now'>;

export async function insertAuditEntry(writer: Writer, given: NewAuditEntry): Promise<AuditEntry> {
  const at = await writer.now();
  const vnfInstanceId = given.vnfInstanceId ?? (await instanceOf(writer, given));
  const document = { id: newId(), time: new Date(at).toISOString(), ...given, vnfInstanceId };
  await writer.manager.insert(AuditEntries, {
    id: document.id,
    at,
    project: given.project ?? '',
    caller: given.caller.slice(0, CALLER_WIDTH),
    outcome: given.outcome,
    instanceId: vnfInstanceId ?? null,
    document,
  });
  return document;
}

/** A refused caller learns nothing of another project's operation. */
async function instanceOf({ manager }: Writer, entry: NewAuditEntry) {
  const { operationId: id, outcome, project = '' } = entry;
  if (id === undefined) return undefined;
  const where = { id, ...(outcome !== 'accepted' && { project }) };
  const select = { id: true, instanceId: true };
  return (await manager.findOne(Operations, { select, where }))?.instanceId;
}

/** Only an entry that has `begun` is ever changed. */
export async function endAuditEntry({ manager }: Transaction, document: AuditEntry): Promise<void> {
  const { id, outcome, vnfInstanceId: instanceId = null } = document;
  await manager.update(AuditEntries, { id, outcome: 'begun' }, { outcome, instanceId, document });
}

interface AuditQuery extends RecentQuery {
  callers: string[];
  outcomes: AuditEntry['outcome'][];
  since: number | undefined;
}

/** Newest first. */
export async function recentAuditEntries(session: Session, query: AuditQuery) {
  const { instanceIds, callers, outcomes, since, before, limit } = query;
  const rows = await session.manager.find(AuditEntries, {
    where: {
      ...visibleTo(session),
      ...(instanceIds.length > 0 && { instanceId: In(instanceIds) }),
      ...(callers.length > 0 && { caller: In(callers) }),
      ...(outcomes.length > 0 && { outcome: In(outcomes) }),
      ...(since !== undefined && { at: MoreThanOrEqual(since) }),
      ...(before !== undefined && { id: LessThan(before) }),
    },
    order: { id: 'DESC' },
    take: limit + 1,
  });
  const items = rows.slice(0, limit).map(({ document }) => document);
  return { items, next: rows.length > limit ? items.at(-1)?.id : undefined };
}

export async function purgeAuditEntries(tx: Transaction, before: number): Promise<number> {
  return (await deleteSome(tx, AuditEntries, { at: LessThan(before) })).length;
}
