import type { EntitySchema, ObjectLiteral } from 'typeorm';
import { IdempotencyKeys } from '../idempotency/answers.js';
import { Instances } from '../instances/instance-row.js';
import { Revisions } from '../instances/revisions.js';
import { Snapshots } from '../instances/snapshots.js';
import { Subscriptions } from '../notifications/subscriptions.js';
import { Operations } from '../operations/operation-row.js';
import { Steps } from '../operations/step-row.js';
import { PackageChunks } from '../packages/content.js';
import { PackageFetches } from '../packages/fetches.js';
import { Rollouts } from '../rollouts/rollouts.js';
import { Vims } from '../vims/vims.js';
import type { Session, Transaction } from '../database/session.js';
import type { StoreView } from '../database/store.js';
import { encryptedPrefix, type Encrypted } from '../database/vault.js';

/** One transaction locks at most this many rows. Their values are in memory one at a time. */
const BATCH_ROWS = 50;
const PREFIX_LENGTH = encryptedPrefix('0'.repeat(16)).length;

export interface EncryptedColumn {
  table: string;
  column: string;
  primaryKey: string[];
}

function columnOf<Row>(
  { options }: EntitySchema<Row>,
  column: keyof Row & string,
): EncryptedColumn {
  const names = Object.keys(options.columns) as (keyof Row & string)[];
  const primaryKey = names.filter((name) => options.columns[name]?.primary);
  return { table: options.name, column, primaryKey };
}

/** What a rotation re-encrypts. A column that is left out is lost with the old key. */
export const ENCRYPTED_COLUMNS = [
  columnOf(Vims, 'connection'),
  columnOf(Subscriptions, 'endpoint'),
  columnOf(PackageFetches, 'source'),
  columnOf(PackageChunks, 'dataKey'),
  columnOf(Instances, 'secrets'),
  columnOf(Revisions, 'request'),
  columnOf(Revisions, 'deployment'),
  columnOf(Revisions, 'desired'),
  columnOf(Revisions, 'properties'),
  columnOf(Snapshots, 'secrets'),
  columnOf(Rollouts, 'secrets'),
  columnOf(Operations, 'order'),
  columnOf(Operations, 'hookResults'),
  columnOf(Operations, 'renewedAccess'),
  columnOf(Steps, 'data'),
  columnOf(IdempotencyKeys, 'first'),
];

/** A row's primary key, by column. */
type RowKey = Record<string, string | number>;

/** Makes one pass over the column. Resolves to the number of values that had one of `oldKeyIds`. */
export async function reencryptColumn(
  store: StoreView,
  target: EncryptedColumn,
  oldKeyIds: string[],
): Promise<number> {
  const oldPrefixes = new Set<unknown>(oldKeyIds.map(encryptedPrefix));
  let found = 0;
  let after: RowKey | undefined;
  do {
    const page = await store.read((session) => readPage(session, target, after));
    const stale = page.filter(({ prefix }) => oldPrefixes.has(prefix));
    if (stale.length > 0) {
      await store.write('reseal', async (tx) => {
        for (const { key } of stale) await reencryptRow(tx, target, key);
      });
    }
    found += stale.length;
    after = page[BATCH_ROWS - 1]?.key;
  } while (after);
  return found;
}

/** Pages by primary key and without a filter, so that a statement's work is bounded on any size of table. */
async function readPage({ manager }: Session, target: EncryptedColumn, after?: RowKey) {
  const { table, column, primaryKey } = target;
  const keys = primaryKey.map((name) => `row.${name}`);
  const query = manager
    .createQueryBuilder(table, 'row')
    .select(`SUBSTR(row.${column}, 1, ${PREFIX_LENGTH})`, 'prefix')
    .limit(BATCH_ROWS);
  for (const name of primaryKey) query.addSelect(`row.${name}`, name).addOrderBy(`row.${name}`);
  if (after) {
    const values = primaryKey.map((name) => after[name]);
    // MySQL does not seek by a comparison of rows, so the first column is bounded as well.
    query
      .where(`${keys[0] ?? ''} >= :first`, { first: values[0] })
      .andWhere(`(${keys.join(', ')}) > (:...values)`, { values });
  }
  const rows = await query.getRawMany<RowKey>();
  return rows.map(({ prefix, ...key }) => ({ key, prefix }));
}

/** Reads the value under the row's lock, so that a change made since the page was read is kept. */
async function reencryptRow(tx: Transaction, target: EncryptedColumn, key: RowKey): Promise<void> {
  const { table, column } = target;
  const row = await tx.manager.findOne<ObjectLiteral>(table, {
    select: { [column]: true },
    where: key,
    lock: tx.forUpdate,
  });
  const encrypted = row?.[column] as Encrypted<unknown> | null | undefined;
  if (!encrypted) return;
  let value: unknown;
  try {
    value = tx.vault.decrypt(encrypted);
  } catch (cause) {
    const id = target.primaryKey.map((name) => key[name]).join('/');
    const damage = `${table}.${column} of the row ${id} is damaged`;
    throw new Error(`${damage}. Restore or delete that row, and run this again.`, { cause });
  }
  await tx.manager.update(table, key, { [column]: tx.vault.encrypt(value) });
}
