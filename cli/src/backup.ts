import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Settings } from '@gybe/service-kit';
import {
  checkBackup,
  keyIdOf,
  restoreBackup,
  writeBackup,
  type BackupHeader,
  type DatabaseLocation,
} from '@gybe/store';
import {
  databaseLocation,
  existingDatabase,
  flushFolder,
  keyFiles,
  lockDataFolder,
  readKey,
} from './data-folder.js';

const STANDARD_STREAM = '-';

export async function backUp(settings: Settings, file: string): Promise<void> {
  const location = existingDatabase(settings);
  const isPiped = file === STANDARD_STREAM;
  if (isPiped && process.stdout.isTTY) throw new Error('Redirect the output, or name a file.');
  const { createdAt, keyIds } = await (isPiped
    ? writeBackup(location, process.stdout)
    : writeToFile(location, file));
  const source = settings.secretKey ? 'GYBE_SECRET_KEY' : keyFiles(settings.dataDir).current;
  console.error(
    `Backed up the database as it was at ${createdAt}.\n` +
      `A restore needs the secret key ${keyIds.join(' and ')}. Keep a copy of ${source}, apart from the backup.`,
  );
}

/** The file is private from its first byte, and has its name only once it is whole. */
async function writeToFile(location: DatabaseLocation, file: string): Promise<BackupHeader> {
  if (existsSync(file)) throw new Error(`${file} exists. Give the backup another name.`);
  if (!existsSync(dirname(file))) throw new Error(`There is no folder ${dirname(file)}.`);
  const draft = `${file}.${randomUUID()}.partial`;
  const output = await openPrivately(draft);
  try {
    const header = await writeBackup(location, output);
    await rename(draft, file);
    await flushFolder(dirname(file));
    return header;
  } finally {
    output.destroy();
    await rm(draft, { force: true });
  }
}

async function openPrivately(file: string) {
  const output = createWriteStream(file, { flags: 'wx', mode: 0o600, flush: true });
  await once(output, 'open');
  return output;
}

export async function restore(settings: Settings, file: string, replace: boolean): Promise<void> {
  if (!settings.databaseUrl) await lockDataFolder(settings);
  if (file !== STANDARD_STREAM) return restoreFile(settings, file, replace);
  // A backup is read twice, to check it before anything is deleted.
  const copy = join(tmpdir(), `gybe-restore-${randomUUID()}`);
  try {
    await pipeline(process.stdin, await openPrivately(copy));
    await restoreFile(settings, copy, replace);
  } finally {
    await rm(copy, { force: true });
  }
}

async function restoreFile(settings: Settings, file: string, replace: boolean): Promise<void> {
  if (!existsSync(file)) throw new Error(`There is no file ${file}.`);
  const header = await checkBackup(file);
  await expectKeys(settings, header);
  const location = await databaseLocation(settings);
  await restoreBackup(location, { file, header, replace, caller: accountName() });
  console.log(
    `Restored the backup of ${header.createdAt}.\n` +
      'Gybe will start on hold: nothing acts on a VIM until `gybe hold release`.',
  );
}

async function expectKeys({ secretKey, otherSecretKeys, dataDir }: Settings, header: BackupHeader) {
  const { current, next } = keyFiles(dataDir);
  const own = secretKey ? [secretKey] : [await readKey(current), await readKey(next)];
  const held = [...own, ...otherSecretKeys].flatMap((key) => (key ? keyIdOf(key) : []));
  const missing = header.keyIds.find((keyId) => !held.includes(keyId));
  if (missing === undefined) return;
  throw new Error(
    `The backup needs the secret key ${missing}. Give it as GYBE_SECRET_KEY, or put it in ${current}.`,
  );
}

/** A container's user may have an id and no name. */
function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.() ?? 'unknown'}`;
  }
}
