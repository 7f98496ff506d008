import {
  ACTIVE_ROLLOUT_STATES,
  type Rollout,
  type RolloutChange,
  type RolloutSpec,
  type RolloutState,
  type RolloutWebhook,
} from '@gybe/sol-models';
import { EntitySchema, In, LessThan } from 'typeorm';
import { visibleTo } from '../database/actor.js';
import { column } from '../database/columns.js';
import { hasCome, newId } from '../database/rows.js';
import type { Session, Transaction } from '../database/session.js';
import type { Encrypted } from '../database/vault.js';
import { Leases, type Lease, type LeaseOptions } from '../leases/leases.js';
import { batchOptions, type SortedBatchQuery } from '../lists/batches.js';
import { Sites } from './sites.js';

export interface RolloutProgress extends Pick<Rollout, 'wave' | 'reason' | 'waitingFor'> {
  /** Every site that could be reached has been previewed. */
  isPreviewed?: boolean;
  /** This counts the sites that have failed since the start, or since the last resume. */
  failures: number;
  /** A resume has accepted this many sites as proving nothing, so the waves take others instead. */
  substitutes: number;
  /** The webhook has passed this wave. */
  hasPassedWebhook?: boolean;
  /** This is set while the webhook gives no answer. */
  webhookRetry?: { since: number; dueAt: number };
  /** Sites are taken back outside their maintenance windows too. */
  ignoresWindows?: boolean;
}

export interface RolloutSecrets {
  changes: RolloutChange[];
  webhook?: RolloutWebhook;
}

/** Its lock comes before those of operations and instances, and covers its sites' rows. */
export interface RolloutRow {
  id: string;
  project: string;
  state: RolloutState;
  progress: RolloutProgress;
  /** This is what was asked, as clients may see it. */
  spec: RolloutSpec;
  requestedBy: string;
  createdAt: number;
  endedAt: number | null;
  /** This is the end of a claim's lease, or else the time of the next step. */
  heldUntil: number;
  claimId: string | null;
  /** It may be megabytes long, so it is read only when it is asked for. */
  secrets?: Encrypted<RolloutSecrets>;
}

export const Rollouts = new EntitySchema<RolloutRow>({
  name: 'rollouts',
  columns: {
    id: column.key,
    project: column.text,
    state: column.text,
    progress: column.json,
    spec: column.json,
    requestedBy: column.text,
    createdAt: column.number,
    endedAt: column.optionalNumber,
    heldUntil: column.number,
    claimId: column.optionalText,
    secrets: { ...column.text, select: false },
  },
});

/** A conductor advances a rollout only while it holds this lease. */
export const rolloutLeases = new Leases('rollout', Rollouts, {
  expiresAt: 'heldUntil',
  owner: 'claimId',
});

export async function insertRollout(tx: Transaction, row: RolloutRow, secrets: RolloutSecrets) {
  await tx.manager.insert(Rollouts, { ...row, secrets: tx.vault.encrypt(secrets) });
}

export function findRollout(session: Session, id: string): Promise<RolloutRow | null> {
  return session.manager.findOneBy(Rollouts, { id, ...visibleTo(session) });
}

export function lockRollout(tx: Transaction, id: string): Promise<RolloutRow | null> {
  return tx.manager.findOne(Rollouts, { where: { id, ...visibleTo(tx) }, lock: tx.forUpdate });
}

export async function readRolloutSecrets({ manager, vault }: Session, id: string) {
  const row = await manager.findOne(Rollouts, {
    select: { id: true, secrets: true },
    where: { id },
  });
  if (!row?.secrets) throw new Error(`Rollout ${id} is gone.`);
  return vault.decrypt(row.secrets);
}

export function listRollouts(session: Session, batch: SortedBatchQuery): Promise<RolloutRow[]> {
  return session.manager.find(Rollouts, batchOptions(session, batch));
}

/** Writes to a locked rollout, and keeps the caller's copy of the row in step. */
export async function updateRollout(
  { manager }: Transaction,
  row: RolloutRow,
  values: Pick<RolloutRow, 'state' | 'progress' | 'endedAt'>,
): Promise<void> {
  await manager.update(Rollouts, { id: row.id }, values);
  Object.assign(row, values);
}

export async function findDueRollouts(session: Session, limit: number): Promise<string[]> {
  const rows = await session.manager.find(Rollouts, {
    select: { id: true },
    where: { state: In(ACTIVE_ROLLOUT_STATES), heldUntil: hasCome(session) },
    order: { heldUntil: 'ASC' },
    take: limit,
  });
  return rows.map(({ id }) => id);
}

/** Resolves to `undefined` if another was quicker. */
export async function claimRollout(
  tx: Transaction,
  id: string,
  { durationMs }: LeaseOptions,
): Promise<{ lease: Lease } | undefined> {
  const row = await lockRollout(tx, id);
  // The table does not count claims, so each has an owner of its own.
  const lease = row && (await rolloutLeases.acquire(tx, row, { owner: newId(), durationMs }));
  return lease ? { lease } : undefined;
}

/** Deletes one rollout, as each may have thousands of sites. */
export async function purgeRollouts(tx: Transaction, endedBefore: number): Promise<number> {
  const where = { endedAt: LessThan(endedBefore) };
  const row = await tx.manager.findOne(Rollouts, { where, lock: tx.forUpdate });
  if (!row) return 0;
  await tx.manager.delete(Sites, { rolloutId: row.id });
  await tx.manager.delete(Rollouts, { id: row.id });
  return 1;
}
