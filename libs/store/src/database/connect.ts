import { MigrationExecutor, type QueryRunner } from 'typeorm';
import type { Backend, Purpose } from './session.js';
import { classify } from './errors.js';
import { mysqlBackend } from './mysql.js';
import { sqliteBackend } from './sqlite.js';

export type DatabaseLocation = { mysqlUrl: string } | { sqliteFile: string };

export function backendFor(location: DatabaseLocation, purpose: Purpose = 'queries'): Backend {
  return 'mysqlUrl' in location
    ? mysqlBackend(location.mysqlUrl, purpose)
    : sqliteBackend(location.sqliteFile);
}

/** Connects, and throws unless every migration has run. */
export async function openCurrentSchema(backend: Backend): Promise<void> {
  const { dataSource } = backend;
  try {
    if (!dataSource.isInitialized) await dataSource.initialize();
    const pending = await backend.withConnection((runner) =>
      new MigrationExecutor(dataSource, runner).getPendingMigrations(),
    );
    if (pending.length > 0) {
      throw new Error('The database schema is out of date. Run `gybe migrate`.');
    }
  } catch (error) {
    throw classify(error);
  }
}

/** Opens the database for one piece of work, without a `Store` and so without a secret key. */
export async function withOwnConnection<T>(
  location: DatabaseLocation,
  work: (runner: QueryRunner, backend: Backend) => Promise<T>,
): Promise<T> {
  const backend = backendFor(location);
  try {
    await openCurrentSchema(backend);
    return await backend.withConnection((runner) => work(runner, backend));
  } catch (error) {
    throw classify(error);
  } finally {
    await backend.close();
  }
}

/** As `withOwnConnection`, but on any schema or none, and with no limit on the time that it takes. */
export async function withBareConnection<T>(
  location: DatabaseLocation,
  work: (runner: QueryRunner, backend: Backend) => Promise<T>,
): Promise<T> {
  const backend = backendFor(location);
  try {
    await backend.dataSource.initialize();
    const runner = backend.dataSource.createQueryRunner();
    return await work(runner, backend).finally(() => runner.release());
  } catch (error) {
    throw classify(error);
  } finally {
    await backend.close();
  }
}
