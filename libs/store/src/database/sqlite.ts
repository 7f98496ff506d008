import Database from 'libsql';
import pLimit from 'p-limit';
import { DataSource } from 'typeorm';
import { SCHEMA_OPTIONS } from '../schema.js';
import type { Backend, RawRow, Session } from './session.js';
import { isBusy } from './errors.js';

/** How long to wait for another process's write, such as a key rotation's. It blocks the event loop. */
const LOCK_WAIT_MS = 2000;

export function sqliteBackend(file: string): Backend {
  let database: Database.Database;
  const dataSource = new DataSource({
    type: 'better-sqlite3',
    driver: Database,
    database: file,
    enableWAL: true,
    prepareDatabase: (opened: Database.Database) => {
      database = opened;
      // Anything less could lose an acknowledged request in a power cut.
      database.pragma('synchronous = FULL');
      database.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
    },
    statementCacheSize: 500,
    ...SCHEMA_OPTIONS,
  });

  /** libsql leaves a statement open that has met a lock, and with it a snapshot that goes stale. */
  async function reopenIfBusy(error: unknown): Promise<never> {
    if (isBusy(error)) {
      await dataSource.destroy();
      await dataSource.initialize();
    }
    throw error;
  }

  // TypeORM gives every caller the same connection, so overlapping work would share a transaction.
  const oneAtATime = pLimit(1);
  return {
    dataSource,
    hasRowLocks: false,
    clock: "CAST(ROUND(unixepoch('subsec') * 1000) AS INTEGER)",
    withConnection: (work) =>
      oneAtATime(() => work(dataSource.createQueryRunner()).catch(reopenIfBusy)),
    async transact(_runner, work) {
      // A transaction that begins by reading cannot wait for the lock later, and fails at once.
      database.exec('BEGIN IMMEDIATE');
      try {
        const result = await work();
        database.exec('COMMIT');
        return result;
      } catch (error) {
        // Some errors, such as a full disk, have rolled it back already.
        if (database.inTransaction) database.exec('ROLLBACK');
        throw error;
      }
    },
    async tables({ manager }) {
      const rows = await manager.query<{ name: string }[]>(
        "SELECT name FROM sqlite_master WHERE type = 'table'",
      );
      return rows.map(({ name }) => name);
    },
    // The first read fixes what a transaction sees.
    beginSnapshot: (runner) => runner.query('BEGIN'),
    stream: (_runner, sql) => Promise.resolve(database.prepare(sql).iterate() as Iterable<RawRow>),
    now: () => Promise.resolve(Date.now()),
    close: () =>
      oneAtATime(async () => {
        if (dataSource.isInitialized) await dataSource.destroy();
      }),
  };
}

/** From now on SQLite zeroes what is deleted or replaced, which would otherwise stay in free pages. */
export function eraseDeletedBytes(session: Session): Promise<void> {
  return pragma(session, 'secure_delete = ON');
}

/** Empties SQLite's write-ahead log, which holds earlier versions of rows. */
export function truncateLog(session: Session): Promise<void> {
  return pragma(session, 'wal_checkpoint(TRUNCATE)');
}

/** Does nothing on MySQL. */
async function pragma({ manager }: Session, text: string): Promise<void> {
  if (manager.dataSource.options.type === 'better-sqlite3') await manager.query(`PRAGMA ${text}`);
}

/** A connection that is garbage-collected would be closed, and lose its lock. */
const held: Database.Database[] = [];

/**
 * Locks a file for the rest of this process's life, unless another process has. The lock is
 * SQLite's, and so the kernel's: it ends with its process, even one that is killed.
 */
export function lockFile(file: string): boolean {
  const database = new Database(file);
  try {
    database.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
  } catch (error) {
    database.close();
    if (isBusy(error)) return false;
    throw error;
  }
  held.push(database);
  return true;
}
