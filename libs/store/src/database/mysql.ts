import mysql, { type PoolConnection, type PoolOptions } from 'mysql2';
import { DataSource, type QueryRunner } from 'typeorm';
import { SCHEMA_OPTIONS } from '../schema.js';
import type { Backend, Purpose, RawRow } from './session.js';
import { isDemoted, StoreUnavailable } from './errors.js';
import { parseMysqlUrl } from './mysql-url.js';
import { onLargeStatement, PacketLimit } from './packet-limit.js';

const POOL_SIZE = 16;

/**
 * The server drops a connection that is silent this long. A service that freezes in a transaction
 * thus loses its row locks before its leases run out.
 */
const SILENCE_LIMIT_SECONDS = 8;

/** A session's limit, so that a frozen server gives a 503. It outlasts another's frozen locks. */
const SESSION_DEADLINE_MS = 10_000;

/** UNIX_TIMESTAMP(NOW()) would go through local time, which repeats an hour each autumn. */
const CLOCK = "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)";

/** These make Gybe's statements mean the same, whatever a server's own defaults are. */
const SESSION_SETTINGS = [
  'NAMES utf8mb4 COLLATE utf8mb4_unicode_ci',
  // With NO_BACKSLASH_ESCAPES or EMPTY_STRING_IS_NULL, values would be stored wrongly.
  "sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'",
  "autocommit = 1, completion_type = 'NO_CHAIN', sql_auto_is_null = 0",
  'sql_safe_updates = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615',
  `wait_timeout = ${SILENCE_LIMIT_SECONDS}`,
  // A statement whose session has given up would otherwise wait on for 50 s, with its locks.
  `innodb_lock_wait_timeout = ${SESSION_DEADLINE_MS / 1000}`,
];
const SESSION_SET_UP = [
  `SET ${SESSION_SETTINGS.join(', ')}`,
  'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED',
];

/**
 * Both servers are queried in TypeORM's MariaDB dialect. It writes a shared lock as `LOCK IN SHARE
 * MODE`, which both accept, whereas MariaDB lacks `FOR SHARE`. Migrations use the MySQL dialect.
 */
export function mysqlBackend(url: string, purpose: Purpose): Backend {
  const connections = new Connections();
  const dataSource = new DataSource({
    type: purpose === 'migrations' ? 'mysql' : 'mariadb',
    driver: { createPool: (options: PoolOptions) => connections.createPool(options) },
    extra: {
      ...parseMysqlUrl(url),
      maxIdle: POOL_SIZE - 1, // mysql2 retires idle connections only when this is below the limit
      idleTimeout: (SILENCE_LIMIT_SECONDS - 3) * 1000,
      gracefulEnd: true,
    },
    poolSize: POOL_SIZE,
    connectTimeout: 3000,
    bigNumberStrings: false,
    trace: false,
    subscribers: [PacketLimit],
    ...SCHEMA_OPTIONS,
  });
  return {
    dataSource,
    hasRowLocks: true,
    clock: CLOCK,
    withConnection(work) {
      const runner = dataSource.createQueryRunner();
      return withDeadline(runner, connections, () => work(runner));
    },
    transact: ({ manager }, work) => manager.transaction(work),
    async tables({ manager }) {
      return (await manager.query<RawRow[]>('SHOW TABLES')).map((row) =>
        String(Object.values(row)),
      );
    },
    async beginSnapshot(runner) {
      // The reader, such as a pipe to another machine, may keep the connection waiting.
      await runner.query('SET wait_timeout = 600, net_write_timeout = 600');
      await runner.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ');
      await runner.query('START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY');
    },
    async stream(runner, sql) {
      const connection = (await runner.connect()) as PoolConnection;
      const rows = connection.query(sql).stream({ highWaterMark: 4 });
      return rows as AsyncIterable<RawRow>;
    },
    async now(manager) {
      const [row] = await manager.query<[{ now: number }]>(`SELECT ${CLOCK} AS now`);
      return row.now;
    },
    async close() {
      // A connection that the server has already dropped fails to close, which changes nothing.
      if (dataSource.isInitialized) await dataSource.destroy().catch(() => undefined);
    },
  };
}

/** A pool's connections. After a fail-over, those that are open still lead to the old server. */
class Connections {
  readonly #idle = new Set<PoolConnection>();
  #current = new WeakSet<PoolConnection>();

  createPool(options: PoolOptions): mysql.Pool {
    return mysql
      .createPool(options)
      .on('connection', (connection) => {
        this.#current.add(connection);
        for (const statement of SESSION_SET_UP) {
          connection.query(statement, (error) => error && connection.destroy());
        }
        for (const event of ['end', 'error']) {
          connection.once(event, () => this.#idle.delete(connection));
        }
      })
      .on('acquire', (connection) => this.#idle.delete(connection))
      .on('release', (connection) => this.#idle.add(connection));
  }

  /** Closes the idle ones now. Those in use are closed by `closeIfOutdated`, when their work ends. */
  outdateAll(): void {
    this.#current = new WeakSet();
    for (const connection of this.#idle) connection.destroy();
    this.#idle.clear();
  }

  closeIfOutdated(connection: PoolConnection): void {
    if (!this.#current.has(connection)) connection.destroy();
  }
}

function withDeadline<T>(
  runner: QueryRunner,
  connections: Connections,
  work: () => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    let connection: PoolConnection | undefined;
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      // The caller is told that the work failed, so it must not go on to commit.
      connection?.destroy();
      reject(new StoreUnavailable('no answer in time'));
    }, SESSION_DEADLINE_MS);

    async function connectAndWork(): Promise<T> {
      try {
        connection = (await runner.connect()) as PoolConnection;
        if (isLate) throw new StoreUnavailable('no connection in time');
        onLargeStatement(runner, () => timer.refresh());
        return await work();
      } catch (error) {
        if (isDemoted(error)) connections.outdateAll();
        throw error;
      } finally {
        clearTimeout(timer);
        if (connection) connections.closeIfOutdated(connection);
        await runner.release();
      }
    }
    connectAndWork().then(resolve, reject);
  });
}
