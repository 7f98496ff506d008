import type {
  DataSource,
  EntityManager,
  EntitySchema,
  FindOptionsWhere,
  InsertResult,
  QueryRunner,
  UpdateResult,
} from 'typeorm';
import type { Task } from '../outbox/outbox-row.js';
import type { Actor } from './actor.js';
import type { Vault } from './vault.js';

/** New values for a row's columns. A function gives SQL, and what is undefined stays as it is. */
export type Changes<Row> = { [Column in keyof Row]?: Row[Column] | (() => string) };

/**
 * Further signatures for two of TypeORM's methods. Its own look inside a JSON column as if that were
 * a relation, and so reject any document that has a field of type `unknown`.
 */
interface WholeColumns {
  insert<Row>(table: EntitySchema<Row>, rows: NoInfer<Row | Row[]>): Promise<InsertResult>;
  update<Row>(
    table: EntitySchema<Row>,
    where: NoInfer<FindOptionsWhere<Row> | FindOptionsWhere<Row>[]>,
    changes: NoInfer<Changes<Row>>,
  ): Promise<UpdateResult>;
}

/** Access to the database, valid until the callback that received it returns. */
export interface Session {
  readonly manager: WholeColumns & EntityManager;
  readonly vault: Vault;
  readonly actor?: Actor;
  /**
   * Epoch milliseconds on the database's clock, which all services share. It is read once a
   * session, so take locks first.
   */
  now(): Promise<number>;
  /** The same clock as SQL, which spares a statement that only compares with it a round trip. */
  readonly clock: string;
}

/**
 * Await each statement before the next. One that is queued behind a deadlock would run after the
 * server has rolled the transaction back, and so would be committed on its own.
 */
export interface Transaction extends Session {
  /** `lock` options for a find. SQLite needs none, since its transactions never overlap. */
  readonly forUpdate: { mode: 'pessimistic_write' } | undefined;
  readonly forShare: { mode: 'pessimistic_read' } | undefined;
  /** Outbox rows to publish as soon as this transaction has committed. */
  readonly toPublish: Task[];
}

export type RawRow = Record<string, string | number | Buffer | null>;

/** What differs between SQLite and a database server. */
export interface Backend {
  readonly dataSource: DataSource;
  readonly hasRowLocks: boolean;
  /** SQL for the time in epoch milliseconds. */
  readonly clock: string;
  /** Gives `work` a connection that nothing else uses meanwhile. */
  withConnection<T>(work: (runner: QueryRunner) => Promise<T>): Promise<T>;
  transact<T>(runner: QueryRunner, work: () => Promise<T>): Promise<T>;
  /** The names of all tables, and of any that are not Gybe's. */
  tables(runner: QueryRunner): Promise<string[]>;
  /** Has `runner` see the database as it is now, for as long as it takes, while others write. */
  beginSnapshot(runner: QueryRunner): Promise<void>;
  /** Gives a query's rows as the driver reads them, with few in memory at a time. */
  stream(runner: QueryRunner, sql: string): Promise<Iterable<RawRow> | AsyncIterable<RawRow>>;
  now(manager: EntityManager): Promise<number>;
  close(): Promise<void>;
}

export type Purpose = 'queries' | 'migrations';
