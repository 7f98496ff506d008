import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { repackWrapper } from '@gybe/csar';
import type { Settings } from '@gybe/service-kit';
import { Problem } from '@gybe/sol-models';
import { newId } from '@gybe/store';

export interface Upload {
  path: string;
  sha512: string;
}

export function uploadFolder({ dataDir }: Settings): string {
  return join(dataDir, 'uploads');
}

/** Saves a package as a file that can be read in place, and lasts as long as `use` does. */
export async function withUpload<T>(
  settings: Settings,
  content: AsyncIterable<Buffer>,
  use: (upload: Upload) => Promise<T>,
): Promise<T> {
  const folder = uploadFolder(settings);
  // A package may hold Secrets.
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `${newId()}.zip`);
  const repacked = join(folder, `${newId()}.zip`);
  try {
    const sha512 = await save(content, path);
    if (!(await repackWrapper(path, repacked, settings.maxPackageMegabytes * 2 ** 20))) {
      return await use({ path, sha512 });
    }
    await rm(path);
    return await use({ path: repacked, sha512: await sha512Of(repacked) });
  } finally {
    await Promise.all([path, repacked].map((file) => rm(file, { force: true })));
  }
}

async function sha512Of(path: string): Promise<string> {
  const hash = createHash('sha512');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

async function save(content: AsyncIterable<Buffer>, path: string): Promise<string> {
  const hash = createHash('sha512');
  async function* hashed() {
    for await (const piece of content) {
      hash.update(piece);
      yield piece;
    }
  }

  const file = createWriteStream(path);
  const closed = new Promise<void>((resolve) => file.once('close', resolve));
  // A file that is still being opened would appear after it had been removed.
  await pipeline(hashed, file).finally(() => closed);
  return hash.digest('hex');
}

export async function* bodyOf(request: IncomingMessage, settings: Settings) {
  function checkSize(bytes: number): void {
    if (bytes > settings.maxPackageMegabytes * 2 ** 20) throw new Problem(413, tooLarge(settings));
  }

  try {
    checkSize(Number(request.headers['content-length'] ?? 0));
    let bytes = 0;
    // Destroying the request would close the connection before a refusal could be sent.
    const body = request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>;
    for await (const piece of body) {
      checkSize((bytes += piece.length));
      yield piece;
    }
  } catch (error) {
    throw request.readableAborted ? new Problem(400, 'The upload was cut short.') : error;
  } finally {
    // Many clients read no answer until they have sent everything.
    request.resume();
  }
}

export function tooLarge({ maxPackageMegabytes }: Settings): string {
  return `The package is larger than ${maxPackageMegabytes} MB (maxPackageMegabytes).`;
}
