import { createWriteStream, readFileSync, writeFileSync } from 'node:fs';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { tempDir } from '@gybe/test-kit';
import { describe, expect, jest, test } from '@jest/globals';
import { withBareConnection, type DatabaseLocation } from '../database/connect.js';
import { migrate } from '../database/migrate.js';
import { inspect } from '../database/store.js';
import { migrations } from '../schema.js';
import {
  BACKENDS,
  migrateToLaterRelease,
  newDatabase,
  type BackendName,
} from '../testing/index.js';
import { findHold } from '../upgrades/hold.js';
import { writeBackup } from './back-up.js';
import { checkBackup, TABLES, toCell } from './format.js';
import { restoreBackup } from './restore.js';

jest.setTimeout(180_000);

const RELEASED = migrations.slice(0, 15);
const AWKWARD = "line\n\r\u2028 'quote' \\ ? \u{1F4DE} trailing ";

const sql = (location: DatabaseLocation, text: string, values: unknown[] = []) =>
  withBareConnection(location, ({ manager }) =>
    manager.query<Record<string, never>[]>(text, values),
  );

const addHold = (location: DatabaseLocation, name: string) =>
  sql(location, 'INSERT INTO holds VALUES (?, ?, ?, ?)', [name, 2 ** 41, 2 ** 41 + 1, null]);

async function filled(backend: BackendName, chunks = 2, schema = migrations) {
  const location = await newDatabase(backend);
  await migrate(location, schema);
  await addHold(location, AWKWARD);
  await withBareConnection(location, async ({ manager }) => {
    const insert =
      'INSERT INTO package_chunks (contentId, position, createdAt, data) VALUES (?, ?, 0, ?)';
    for (let i = 0; i < chunks; i++) await manager.query(insert, ['a', i, randomBytes(2 ** 20)]);
  });
  return location;
}

async function contentOf(location: DatabaseLocation) {
  const chunks = await sql(location, 'SELECT data FROM package_chunks ORDER BY position');
  const holds = await sql(location, 'SELECT * FROM holds WHERE releasedAt IS NOT NULL');
  return { holds, chunks: chunks.map((row) => Object.values(row).map(toCell)) };
}

async function backUp(location: DatabaseLocation): Promise<string> {
  const file = join(tempDir(), 'backup');
  await writeBackup(location, createWriteStream(file));
  return file;
}

const restore = async (location: DatabaseLocation, file: string) =>
  restoreBackup(location, { file, header: await checkBackup(file), replace: true, caller: 'root' });

function rewritten(file: string, change: (text: string) => string): string {
  writeFileSync(file, gzipSync(change(gunzipSync(readFileSync(file)).toString())));
  return file;
}

describe.each(BACKENDS)('a backup of %s', (backend) => {
  test.each(BACKENDS)('comes back whole on %s, and on hold', async (target) => {
    const [source, restored] = [await filled(backend), await newDatabase(target)];

    await restore(restored, await backUp(source));

    expect(await contentOf(restored)).toEqual(await contentOf(source));
    expect(await inspect(restored, findHold)).toMatchObject({ name: expect.any(String) });
  });

  test("of a release's schema replaces a later one, and is migrated", async () => {
    const [source, restored] = [await filled(backend, 1, RELEASED), await filled(backend, 3)];

    await restore(restored, await backUp(source));

    expect(await contentOf(restored)).toEqual(await contentOf(source));
    expect(await migrate(restored)).toEqual([]);
  });

  test('is of one instant, and keeps no writer waiting', async () => {
    const source = await filled(backend, 12);
    const [file, slow] = [join(tempDir(), 'backup'), new PassThrough()];
    const written = writeBackup(source, slow);
    await once(slow, 'readable');

    await sql(source, "INSERT INTO vim_labels VALUES ('late', 'a', 'b')");
    await Promise.all([written, pipeline(slow, createWriteStream(file))]);

    expect(gunzipSync(readFileSync(file)).toString()).not.toContain('"vim_labels"');
    expect(gunzipSync(readFileSync(await backUp(source))).toString()).toContain('"vim_labels"');
  });

  test('fails if its reader does', async () => {
    const full = new Writable({ write: (_data, _encoding, done) => done(new Error('No space')) });
    await expect(writeBackup(await filled(backend, 12), full)).rejects.toThrow('No space');
  });

  test('that the database refuses halfway leaves what was there', async () => {
    const [source, target] = [await filled(backend), await filled(backend)];
    const before = await contentOf(target);
    const file = rewritten(await backUp(source), (text) => text.replace('["a",1,', '["a",0,'));

    await expect(restore(target, file)).rejects.toThrow(/UNIQUE|Duplicate/);

    expect(await contentOf(target)).toEqual(before);
  });
});

test('a file that is cut short, altered, foreign or too new is refused', async () => {
  const source = await filled('sqlite');
  const changed = async (change: (text: string) => string) =>
    checkBackup(rewritten(await backUp(source), change));
  const cut = await backUp(source);
  writeFileSync(cut, readFileSync(cut).subarray(0, -100));

  await expect(checkBackup(cut)).rejects.toThrow('damaged');
  await expect(checkBackup(import.meta.filename)).rejects.toThrow('not from `gybe backup`');
  await expect(changed((text) => text.replace(/{"rows".*/s, ''))).rejects.toThrow('incomplete');
  await expect(changed(() => '{}')).rejects.toThrow('not from `gybe backup`');
  await expect(changed((text) => text.replace('"holds"', '"a; b"'))).rejects.toThrow('a table');
  await expect(changed((text) => text.replace('Lifecycle', 'Next'))).rejects.toThrow('later');
  await migrateToLaterRelease(source);
  await expect(backUp(source)).rejects.toThrow('later release');
});

test('a backup covers every table that the migrations make', async () => {
  const location = await filled('sqlite', 0);
  const tables = await withBareConnection(location, (runner, backend) => backend.tables(runner));
  expect(tables.sort()).toEqual([...TABLES, 'migrations', 'sqlite_sequence'].sort());
});
