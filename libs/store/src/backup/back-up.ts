import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { QueryRunner } from 'typeorm';
import { withBareConnection, type DatabaseLocation } from '../database/connect.js';
import { appliedMigrations } from '../database/migrate.js';
import type { Backend } from '../database/session.js';
import { KeyHolders, SecretKeys } from '../keys/keys.js';
import { expectKnown, FORMAT, TABLES, toCell, type BackupHeader, type Line } from './format.js';

/** Writing lines one by one would cost a trip to zlib's thread for each. */
const CHUNK_CHARACTERS = 2 ** 18;

/**
 * Writes the database as it is at one instant, and keeps nobody from using it meanwhile. The schema
 * may be an earlier release's, so that there can be a backup before an upgrade.
 */
export function writeBackup(location: DatabaseLocation, output: Writable): Promise<BackupHeader> {
  return withBareConnection(location, async (runner, backend) => {
    await backend.beginSnapshot(runner);
    const present = await backend.tables(runner);
    const migrations = await appliedMigrations(runner, present);
    if (!present.includes(SecretKeys.options.name)) {
      throw new Error("The database has none of Gybe's tables.");
    }
    expectKnown(migrations, 'The database');
    const keys = await runner.manager.findBy(SecretKeys, { isRetired: false });
    const header: BackupHeader = {
      format: FORMAT,
      createdAt: new Date(await backend.now(runner.manager)).toISOString(),
      migrations,
      keyIds: keys.map(({ keyId }) => keyId),
    };
    // The processes that run now will not be running after a restore.
    const tables = TABLES.filter(
      (name) => present.includes(name) && name !== KeyHolders.options.name,
    );
    const lines = linesOf(runner, backend, header, tables);
    await pipeline(inChunks(lines), createGzip({ level: 1 }), output);
    return header;
  });
}

async function* linesOf(
  runner: QueryRunner,
  backend: Backend,
  header: BackupHeader,
  tables: string[],
): AsyncGenerator<Line> {
  yield header;
  let rows = 0;
  for (const table of tables) {
    const before = rows;
    for await (const row of await backend.stream(runner, `SELECT * FROM ${table}`)) {
      if (rows++ === before) yield { table, columns: Object.keys(row) };
      yield Object.values(row).map(toCell);
    }
  }
  yield { rows };
}

async function* inChunks(lines: AsyncIterable<Line>): AsyncGenerator<string> {
  let chunk = '';
  for await (const line of lines) {
    chunk += `${JSON.stringify(line)}\n`;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}
