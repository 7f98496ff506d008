import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { createBroker, createDatabase, freePort, tempDir } from '@gybe/test-kit';
import Database from 'libsql';
import { createConnection } from 'mysql2/promise';
import { Nfvo } from './nfvo.js';
import { GybeProcess, runGybe, type Env } from './gybe-process.js';

/** One process on SQLite; or api-server, alert-plugin and two conductors on MySQL and RabbitMQ. */
export const MODES = ['serve', 'services'] as const;
export type Mode = (typeof MODES)[number];

/** A running Gybe. In `serve` mode every role is the same process. */
export interface Deployment {
  nfvo: Nfvo;
  apiServer: GybeProcess;
  alertPlugin: GybeProcess;
  conductors: GybeProcess[];
  processes: GybeProcess[];
  /** Reads or changes the database behind the services' backs. */
  sql<Row>(query: string): Promise<Row[]>;
  stop(): Promise<void>;
}

/** `env` may bring its own `GYBE_DATABASE_URL` and `GYBE_AMQP_URL`. */
export async function deploy(mode: Mode, env: Env = {}): Promise<Deployment> {
  const deployment = await prepare(mode, env);
  await Promise.all(deployment.processes.map((service) => service.start().ready()));
  return deployment;
}

/** A deployment whose database is migrated, and whose processes are yet to be started. */
export async function prepare(
  mode: Mode,
  overrides: Env = {},
  conductors = 2,
): Promise<Deployment> {
  const [apiPort, alertPort] = [await freePort(), await freePort()];
  const dataDir = String(overrides.GYBE_DATA_DIR ?? tempDir());
  const env: Env = {
    GYBE_DATA_DIR: dataDir,
    GYBE_API_PORT: apiPort,
    GYBE_ALERT_PORT: alertPort,
    ...(mode === 'services' && {
      GYBE_DATABASE_URL: overrides.GYBE_DATABASE_URL ?? (await createDatabase()),
      GYBE_AMQP_URL: overrides.GYBE_AMQP_URL ?? (await createBroker()),
      GYBE_SECRET_KEY: randomBytes(32).toString('hex'),
    }),
    ...overrides,
  };
  const url = (port: number) => `http://127.0.0.1:${port}`;
  const conductor = async (command: string, own: Env = {}) => {
    const port = await freePort();
    const readyAt = command === 'serve' ? apiPort : port;
    return new GybeProcess(command, { ...env, ...own, GYBE_CONDUCTOR_PORT: port }, url(readyAt));
  };

  let roles: Pick<Deployment, 'apiServer' | 'alertPlugin' | 'conductors'>;
  if (mode === 'serve') {
    const all = await conductor('serve');
    roles = { apiServer: all, alertPlugin: all, conductors: [all] };
  } else {
    const { code, stderr } = await runGybe(['migrate'], env);
    if (code !== 0) throw new Error(stderr);
    roles = {
      apiServer: new GybeProcess('api-server', env, url(apiPort)),
      alertPlugin: new GybeProcess('alert-plugin', env, url(alertPort)),
      conductors: await Promise.all(
        Array.from({ length: conductors }, () =>
          conductor('conductor', { GYBE_DATA_DIR: tempDir() }),
        ),
      ),
    };
  }

  const processes = [...new Set([roles.apiServer, roles.alertPlugin, ...roles.conductors])];
  return {
    ...roles,
    processes,
    nfvo: new Nfvo(url(apiPort), url(alertPort)),
    sql: (query) =>
      mode === 'serve'
        ? querySqlite(join(dataDir, 'gybe.sqlite'), query)
        : queryMysql(String(env.GYBE_DATABASE_URL), query),
    async stop() {
      await Promise.all(processes.map((service) => service.kill()));
    },
  };
}

function querySqlite<Row>(file: string, query: string): Promise<Row[]> {
  const database = new Database(file);
  try {
    // Gybe may be in the middle of a write of its own.
    database.exec('PRAGMA busy_timeout = 10000');
    return Promise.resolve(database.prepare(query).all() as Row[]);
  } finally {
    database.close();
  }
}

async function queryMysql<Row>(url: string, query: string): Promise<Row[]> {
  const connection = await createConnection(url);
  try {
    return (await connection.query(query))[0] as Row[];
  } finally {
    await connection.end();
  }
}
