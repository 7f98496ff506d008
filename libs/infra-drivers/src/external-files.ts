import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { CallFailure, type OutgoingHttp } from '@gybe/service-kit';
import { Problem, type Checksum } from '@gybe/sol-models';
import { VimFailure } from './vim-failure.js';

/** The client's own time limit starts again with each chunk. */
const DOWNLOAD_TIMEOUT_MS = 120_000;

/** Fetches manifests and charts from URLs, through the outgoing guard. */
export class ExternalFiles {
  constructor(
    private readonly http: Pick<OutgoingHttp, 'download'>,
    /** This is a cache, which is safe to delete. */
    private readonly folder: string,
  ) {}

  /** Resolves to what the URL has now. A failure is retried as one of a VIM would be. */
  async download(url: string, maxBytes: number): Promise<Buffer> {
    const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);
    try {
      return await buffer(await this.http.download({ url, maxBytes, signal }));
    } catch (error) {
      const text = `Could not fetch ${nameOf(url)}`;
      if (signal.aborted) throw new VimFailure('transient', `${text}: it took too long.`);
      if (!(error instanceof CallFailure)) throw error;
      const failureClass = error.isTransient ? 'transient' : 'permanent';
      throw new VimFailure(failureClass, `${text}: ${error.message}.`);
    }
  }

  /** Resolves to the content that has this checksum, or refuses. It is fetched once, and then cached. */
  async read(url: string, checksum: Checksum, maxBytes: number): Promise<Buffer> {
    const file = join(this.folder, hashOf(`${url} ${checksum.hash}`, 'SHA-256'));
    const cached = await readFile(file).catch(() => undefined);
    if (cached && hashOf(cached, checksum.algorithm) === checksum.hash) {
      await utimes(file, new Date(), new Date());
      return cached;
    }
    const content = await this.download(url, maxBytes);
    // The other hash is not told, since a user may have named any URL that only Gybe can reach.
    if (hashOf(content, checksum.algorithm) !== checksum.hash) {
      throw new Problem(422, `${nameOf(url)} does not match its ${checksum.algorithm} hash.`);
    }
    const partial = `${file}.${randomUUID()}`;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(partial, content);
    await rename(partial, file);
    return content;
  }
}

function hashOf(content: Buffer | string, algorithm: string): string {
  return createHash(algorithm.replace('-', '')).update(content).digest('hex');
}

/** The rest of a URL may hold a token. */
function nameOf(url: string): string {
  return URL.parse(url)?.pathname.split('/').at(-1) || 'the file';
}
