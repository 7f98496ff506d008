import { MoreThan, type EntityManager, type QueryRunner } from 'typeorm';
import { insertAuditEntry } from '../audit/audit.js';
import {
  withBareConnection,
  withOwnConnection,
  type DatabaseLocation,
} from '../database/connect.js';
import { appliedMigrations, migrate, MIGRATIONS_TABLE } from '../database/migrate.js';
import { newId } from '../database/rows.js';
import type { Backend, Session } from '../database/session.js';
import { KeyHolders, waitForHolders } from '../keys/keys.js';
import { migrations } from '../schema.js';
import { beginHold } from '../upgrades/place-hold.js';
import { expectKnown, readBackup, TABLES, type BackupHeader, type Batch } from './format.js';

/** A Gybe that has only been started has no row in these. */
const USERS_TABLES = ['instances', 'packages', 'vims', 'subscriptions'];

interface Restore {
  file: string;
  /** From `checkBackup`, which has found the file to be whole. */
  header: BackupHeader;
  /** What the database has may be lost. */
  replace: boolean;
  /** Who does it, for the audit trail. */
  caller: string;
}

/**
 * Makes the database what the backup has, in today's schema and on hold. The rows and the hold are
 * one commit, so a restore that is cut short leaves no part of the backup to be acted on.
 */
export async function restoreBackup(location: DatabaseLocation, restore: Restore): Promise<void> {
  const { file, header, caller } = restore;
  await withBareConnection(location, (runner, backend) => makeWay(runner, backend, restore));
  const then = migrations.filter((Migration) => header.migrations.includes(new Migration().name));
  await migrate(location, then);

  await withBareConnection(location, async (runner, backend) => {
    const { manager } = runner;
    const tables = await ownTables(runner, backend);
    await backend.transact(runner, async () => {
      for (const table of tables) await manager.query(`DELETE FROM ${table}`);
      for await (const batch of readBackup(file)) await insertBatch(manager, batch);
      await beginHold(manager, `restore-${newId()}`, await backend.now(manager));
    });
  });

  await migrate(location);
  await withOwnConnection(location, ({ manager }, backend) =>
    insertAuditEntry(
      { manager: manager as Session['manager'], now: () => backend.now(manager) },
      { caller, action: `Restore the backup of ${header.createdAt}`, outcome: 'accepted' },
    ),
  );
}

/** Refuses a database that is in use. One with a later schema than the backup's loses its tables. */
async function makeWay(runner: QueryRunner, backend: Backend, { header, replace }: Restore) {
  const { manager } = runner;
  const tables = await ownTables(runner, backend);
  const applied = await appliedMigrations(runner, await backend.tables(runner));
  expectKnown(applied, 'The database');
  if (tables.includes(KeyHolders.options.name)) {
    await waitForHolders(
      async () =>
        manager.find(KeyHolders, {
          select: { id: true, name: true, aliveUntil: true },
          where: { aliveUntil: MoreThan(await backend.now(manager)) },
        }),
      (names) => `Stop Gybe's services first (${names}). They would act on what is replaced.`,
    );
  }
  for (const table of replace ? [] : USERS_TABLES.filter((name) => tables.includes(name))) {
    const rows = await manager.query<unknown[]>(`SELECT 1 FROM ${table} LIMIT 1`);
    if (rows.length > 0)
      throw new Error(`The database has ${table}. --replace deletes all it has.`);
  }
  if (applied.every((name) => header.migrations.includes(name))) return;
  // The list of migrations goes last, so that another attempt finds what is left.
  for (const table of [...tables, MIGRATIONS_TABLE]) await manager.query(`DROP TABLE ${table}`);
}

async function ownTables(runner: QueryRunner, backend: Backend): Promise<string[]> {
  return (await backend.tables(runner)).filter((name) => TABLES.includes(name));
}

/** Plain SQL, as the entities describe today's columns, and would encode the values again. */
function insertBatch(manager: EntityManager, { table, columns, rows }: Batch): Promise<unknown> {
  const names = columns.map((name) => manager.dataSource.driver.escape(name));
  const row = `(${columns.map(() => '?').join()})`;
  const sql = `INSERT INTO ${table} (${names.join()}) VALUES ${rows.map(() => row).join()}`;
  return manager.query(sql, rows.flat());
}
