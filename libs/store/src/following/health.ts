import {
  HEALTH_STATES,
  type HealthState,
  type InstanceHealth,
  type UnknownReason,
} from '@gybe/sol-models';
import { And, EntitySchema, In, MoreThan, Not } from 'typeorm';
import { ownerIsVisible } from '../database/actor.js';
import { column } from '../database/columns.js';
import { hasCome, upsertRows } from '../database/rows.js';
import type { Session, Transaction } from '../database/session.js';
import { isEquality, type BatchReader } from '../lists/batches.js';

/** An instance has this row for as long as it is instantiated. Lock the instance first, if at all. */
export interface HealthRow {
  /** This is the instance's id. */
  id: string;
  vimKey: string;
  state: HealthState;
  reason: string | null;
  message: string | null;
  since: number;
  ready: number | null;
  desired: number | null;
  parts: Pick<InstanceHealth, 'vdus' | 'objects'>;
  /** The Pods or servers that were last seen, one a line, for search. The record may lag them. */
  vnfcNames?: string | null;
  /** This is when Gybe found it Degraded. A spell of Unknown, as in a restart, does not reset it. */
  degradedSince: number | null;
  isAlarmed: boolean;
  /** At this time its alarms are next compared with its state. */
  reviewAt: number | null;
}

export const Healths = new EntitySchema<HealthRow>({
  name: 'health',
  columns: {
    id: column.key,
    vimKey: column.text,
    state: column.text,
    reason: column.optionalText,
    message: column.optionalText,
    since: column.number,
    ready: column.optionalNumber,
    desired: column.optionalNumber,
    parts: column.json,
    vnfcNames: column.optionalText,
    degradedSince: column.optionalNumber,
    isAlarmed: column.boolean,
    reviewAt: column.optionalNumber,
  },
});

/** Lists read these columns, and never the parts, of which there may be thousands. */
const SUMMARY = {
  id: true,
  state: true,
  reason: true,
  message: true,
  since: true,
  ready: true,
  desired: true,
} as const;

export type HealthSummaryRow = Pick<HealthRow, keyof typeof SUMMARY>;

export function findHealth({ manager }: Session, id: string): Promise<HealthRow | null> {
  return manager.findOneBy(Healths, { id });
}

export function findHealths({ manager }: Session, ids: string[]): Promise<HealthRow[]> {
  return manager.findBy(Healths, { id: In(ids) });
}

export function findHealthSummaries(session: Session, ids: string[]): Promise<HealthSummaryRow[]> {
  return session.manager.find(Healths, { select: SUMMARY, where: { id: In(ids) } });
}

export const listHealth: BatchReader<HealthSummaryRow> = (
  session,
  { after = '', limit, terms },
) => {
  const term = terms.find((each) => isEquality(each, 'state'));
  return session.manager.find(Healths, {
    select: SUMMARY,
    where: {
      id: And(MoreThan(after), ownerIsVisible(session, 'instances')),
      ...(term && { state: In(term.values) }),
    },
    order: { id: 'ASC' },
    take: limit,
  });
};

/** Counts the instances that the actor may see. */
export async function countByHealth(session: Session): Promise<Record<HealthState, number>> {
  const rows = await session.manager
    .createQueryBuilder(Healths, 'health')
    .select('health.state', 'state')
    .addSelect('COUNT(*)', 'total')
    .where({ id: ownerIsVisible(session, 'instances') })
    .groupBy('health.state')
    .getRawMany<{ state: HealthState; total: number | string }>();
  const countOf = (state: HealthState) =>
    Number(rows.find((row) => row.state === state)?.total ?? 0);
  return Object.fromEntries(HEALTH_STATES.map((state) => [state, countOf(state)])) as Record<
    HealthState,
    number
  >;
}

export function lockHealth(tx: Transaction, ids: string[]): Promise<HealthRow[]> {
  const options = { where: { id: In(ids) }, order: { id: 'ASC' }, lock: tx.forUpdate } as const;
  return tx.manager.find(Healths, options);
}

/** Replaces locked rows. A DELETE of many may scan the table, and deadlock with another VIM's. */
export function replaceHealth(tx: Transaction, rows: HealthRow[]): Promise<void> {
  return upsertRows(tx, Healths, rows);
}

function unknown(reason: UnknownReason, message: string, since: number) {
  const parts = { vdus: [], objects: [] };
  return { state: 'Unknown' as const, reason, message, since, ready: null, desired: null, parts };
}

/** A follower has nearly always seen a new instance by then, which spares it the review. */
const FIRST_REVIEW_MS = 2000;

/** Gives a locked, instantiated instance its row, or tells the row which VIM it is on now. */
export async function openHealth(tx: Transaction, id: string, vimKey: string): Promise<void> {
  if ((await tx.manager.update(Healths, { id }, { vimKey })).affected !== 0) return;
  const now = await tx.now();
  await tx.manager.insert(Healths, {
    id,
    vimKey,
    ...unknown('NotYetSeen', 'No conductor has looked at it yet.', now),
    degradedSince: null,
    isAlarmed: false,
    reviewAt: now + FIRST_REVIEW_MS,
  });
}

export async function deleteHealth({ manager }: Transaction, id: string): Promise<void> {
  await manager.delete(Healths, { id });
}

/** Makes every instance on a VIM Unknown, because nobody follows that VIM any more. */
export async function forgetHealthOn(tx: Transaction, vimKey: string, graceMs: number) {
  const now = await tx.now();
  const values = unknown('NotFollowed', 'The conductor that followed its VIM has stopped.', now);
  const isKnown = { vimKey, state: Not('Unknown' as const) };
  await tx.manager.update(Healths, isKnown, { ...values, reviewAt: Math.ceil(now + graceMs) });
}

export async function findDueHealthReviews(session: Session, limit: number): Promise<string[]> {
  const where = { reviewAt: hasCome(session) };
  const rows = await session.manager.find(Healths, { select: { id: true }, where, take: limit });
  return rows.map(({ id }) => id);
}

export async function recordHealthReview(
  { manager }: Transaction,
  id: string,
  outcome: Pick<HealthRow, 'isAlarmed' | 'reviewAt'>,
): Promise<void> {
  await manager.update(Healths, { id }, outcome);
}
