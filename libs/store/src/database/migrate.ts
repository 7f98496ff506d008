import { setTimeout as sleep } from 'node:timers/promises';
import { MigrationExecutor, type MigrationInterface, type QueryRunner } from 'typeorm';
import { migrations as released } from '../schema.js';
import { classify, isDeadlock, isLockTimeout } from './errors.js';
import { backendFor, type DatabaseLocation } from './connect.js';

/**
 * While a migration waits for a table, every service's use of that table queues behind it. If one
 * of them holds a row that the table's present user needs, the server sees no deadlock, and all
 * stand still. So a migration soon gives way, and comes again.
 */
const TABLE_WAIT_SECONDS = 1;
const GIVE_WAY_MS = 1000;
const ATTEMPTS = 60;

/** Brings the schema up to date, and returns the names of the migrations that it ran. */
export async function migrate(
  location: DatabaseLocation,
  migrations: (new () => MigrationInterface)[] = released,
): Promise<string[]> {
  const backend = backendFor(location, 'migrations');
  try {
    await backend.dataSource.setOptions({ migrations }).initialize();
    const runner = backend.dataSource.createQueryRunner();
    if ('mysqlUrl' in location) {
      await runner.query(`SET SESSION lock_wait_timeout = ${TABLE_WAIT_SECONDS}`);
    }
    return await runPending(runner).finally(() => runner.release());
  } catch (error) {
    throw classify(error);
  } finally {
    await backend.close();
  }
}

async function runPending(runner: QueryRunner): Promise<string[]> {
  const executor = new MigrationExecutor(runner.dataSource, runner);
  executor.transaction = 'each';
  const pending = await executor.getPendingMigrations();
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    try {
      await executor.executePendingMigrations();
      return pending.map(({ name }) => name);
    } catch (error) {
      if (!isLockTimeout(error) && !isDeadlock(error)) throw error;
      await sleep(GIVE_WAY_MS);
    }
  }
  throw new Error(
    `A table stayed in use through ${ATTEMPTS} attempts to migrate it. ` +
      'Let any backup or other long transaction end, and run `gybe migrate` again.',
  );
}

export const MIGRATIONS_TABLE = 'migrations';

/** Unlike TypeORM's own reader, it makes no table where `tables` lack one. */
export async function appliedMigrations({ manager }: QueryRunner, tables: string[]) {
  if (!tables.includes(MIGRATIONS_TABLE)) return [];
  const rows = await manager.query<{ name: string }[]>(`SELECT name FROM ${MIGRATIONS_TABLE}`);
  return rows.map(({ name }) => name);
}
