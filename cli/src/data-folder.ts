import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Settings } from '@gybe/service-kit';
import { lockFile, type DatabaseLocation } from '@gybe/store';

const sqliteFileIn = (dataDir: string) => join(dataDir, 'gybe.sqlite');

/**
 * Locks the folder until `gybe serve` exits. Other commands take no lock, so they can run beside
 * it.
 */
export async function lockDataFolder({ dataDir }: Settings): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  if (lockFile(join(dataDir, 'serve.lock'))) return;
  throw new Error(
    `Another \`gybe serve\` is already running on ${dataDir}. Stop it, or give this one another --data-dir.`,
  );
}

export async function databaseLocation({
  databaseUrl,
  dataDir,
}: Settings): Promise<DatabaseLocation> {
  if (databaseUrl) return { mysqlUrl: databaseUrl };
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const sqliteFile = sqliteFileIn(dataDir);
  // The file is private because not all of it is encrypted, and an existing folder may be
  // world-readable.
  await writeFile(sqliteFile, '', { flag: 'a', mode: 0o600 });
  return { sqliteFile };
}

/** Throws if there is no database yet, for commands that must not create an empty one. */
export function existingDatabase({ databaseUrl, dataDir }: Settings): DatabaseLocation {
  if (databaseUrl) return { mysqlUrl: databaseUrl };
  const sqliteFile = sqliteFileIn(dataDir);
  if (existsSync(sqliteFile)) return { sqliteFile };
  throw new Error(`GYBE_DATABASE_URL is not set, and there is no ${sqliteFile}.`);
}

/** Names the files in which `gybe serve` keeps its key. `next` exists only during a rotation. */
export function keyFiles(dataDir: string) {
  return { current: join(dataDir, 'secret.key'), next: join(dataDir, 'secret.key.next') };
}

/** If the settings have no key, this adds the data folder's keys, and creates one on first use. */
export async function withDataFolderKeys(
  settings: Settings,
): Promise<Settings & { secretKey: string }> {
  const { secretKey, otherSecretKeys, dataDir } = settings;
  if (secretKey) return { ...settings, secretKey };
  const files = keyFiles(dataDir);
  // The next key is read first, so that a rotation that ends between the two reads cannot hide it.
  const next = await readKey(files.next);
  return {
    ...settings,
    secretKey: await readOrMakeKey(files.current),
    otherSecretKeys: otherSecretKeys.concat(next ?? []),
  };
}

/** Resolves to `undefined` if there is no such file. */
export async function readKey(file: string): Promise<string | undefined> {
  const text = await readFile(file, 'utf8').catch(ignoreCode('ENOENT'));
  const key = text?.trim();
  if (key === undefined || /^[0-9a-f]{64}$/i.test(key)) return key;
  throw new Error(`${file} must hold 64 hex digits.`);
}

/**
 * Flushes a new key to disk before returning it, so nothing is encrypted with a key that could be
 * lost.
 */
export async function readOrMakeKey(file: string): Promise<string> {
  const key = await readKey(file);
  if (key) return key;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  // Unlike a rename, a hard link never replaces an existing key. The draft is complete before it is
  // linked.
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
  await link(draft, file)
    .catch(ignoreCode('EEXIST'))
    .finally(() => rm(draft));
  await flushFolder(dirname(file));
  return readOrMakeKey(file);
}

/** Overwrites the current key, so call it only after the database has retired that key. */
export async function promoteNextKey(dataDir: string): Promise<void> {
  const { current, next } = keyFiles(dataDir);
  await rename(next, current);
  await flushFolder(dataDir);
}

export async function flushFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

function ignoreCode(code: string) {
  return (error: unknown): undefined => {
    if ((error as NodeJS.ErrnoException).code !== code) throw error;
  };
}
