import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  extractAll,
  extractPath,
  MAX_CHART_BYTES,
  MAX_TEXT_BYTES,
  openCsar,
  type Csar,
} from '@gybe/csar';
import type { ExternalFiles } from '@gybe/infra-drivers';
import { decodeText, isUrl, Problem } from '@gybe/sol-models';
import { findPackageByVnfd, newId, readChunk, type Store } from '@gybe/store';
import { LRUCache } from 'lru-cache';
import { DAY_MS } from './service.js';

const PACKAGES_IN_MEMORY = 100;
const UNUSED_FILE_LIFETIME_MS = 7 * DAY_MS;

/** Opens onboarded packages, through a cache on disk that is keyed by hash and safe to delete. */
export class PackageLibrary {
  readonly #opened = new LRUCache<string, Promise<Csar>>({ max: PACKAGES_IN_MEMORY });
  readonly #downloads = new Map<string, Promise<void>>();

  constructor(
    private readonly store: Store,
    private readonly folder: string,
    private readonly external: Pick<ExternalFiles, 'read'>,
  ) {}

  /** Its `readArtifact` also fetches what the package declares by URL. */
  async open(vnfdId: string, project: string): Promise<Csar> {
    const { hash, file } = await this.#fetch(vnfdId, project);
    const opened = this.#opened.get(hash) ?? this.#openFile(file);
    this.#opened.set(hash, opened);
    return opened.catch((error: unknown) => {
      this.#opened.delete(hash);
      throw error;
    });
  }

  /** Copies a file or a folder out of a package, or from a URL that it declares. False if it has none at `path`. */
  async extract(
    vnfdId: string,
    path: string,
    destination: string,
    project: string,
  ): Promise<boolean> {
    if (!isUrl(path))
      return extractPath((await this.#fetch(vnfdId, project)).file, path, destination);
    const content = await this.#readExternal(
      await this.open(vnfdId, project),
      path,
      MAX_CHART_BYTES,
    );
    if (content) await writeFile(destination, content);
    return content !== undefined;
  }

  /** Copies all of a package but its disk images. */
  async extractAll(vnfdId: string, destination: string, project: string): Promise<void> {
    await extractAll((await this.#fetch(vnfdId, project)).file, destination);
  }

  async #openFile(file: string): Promise<Csar> {
    const csar = await openCsar(file);
    return {
      ...csar,
      readArtifact: async (path) => {
        const content = await this.#readExternal(csar, path, MAX_TEXT_BYTES);
        return content ? decodeText(content, path) : csar.readArtifact(path);
      },
    };
  }

  async #readExternal({ externalArtifacts }: Csar, url: string, maxBytes: number) {
    if (!externalArtifacts.has(url)) return undefined;
    const checksum = externalArtifacts.get(url);
    if (checksum) return this.external.read(url, checksum, maxBytes);
    throw new Problem(422, `The package must declare the Algorithm and Hash of ${url}.`);
  }

  async #fetch(vnfdId: string, project: string): Promise<{ hash: string; file: string }> {
    const row = await this.store.read((session) => findPackageByVnfd(session, project, vnfdId));
    const hash = row?.document.checksum?.hash;
    if (!row?.contentId || !hash) {
      throw new Problem(422, `No onboarded package has the vnfdId '${vnfdId}'.`);
    }
    const file = join(this.folder, `${hash}.zip`);
    if (!(await touch(file))) await this.#downloadOnce(row.contentId, hash, file);
    return { hash, file };
  }

  #downloadOnce(contentId: string, hash: string, file: string): Promise<void> {
    const download =
      this.#downloads.get(hash) ??
      this.#download(contentId, hash, file).finally(() => this.#downloads.delete(hash));
    this.#downloads.set(hash, download);
    return download;
  }

  async #download(contentId: string, hash: string, file: string): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await this.#removeUnused();
    const partial = `${file}.${newId()}`;
    try {
      await pipeline(this.#chunks(contentId, hash), createWriteStream(partial, { flush: true }));
      await rename(partial, file);
    } finally {
      await rm(partial, { force: true });
    }
  }

  async *#chunks(contentId: string, hash: string): AsyncGenerator<Buffer> {
    const digest = createHash('sha512');
    for (let position = 0; ; position++) {
      const chunk = await this.store.read((session) => readChunk(session, contentId, position));
      if (!chunk) break;
      digest.update(chunk);
      yield chunk;
    }
    if (digest.digest('hex') !== hash) {
      throw new Problem(500, 'The stored content of the package does not match its checksum.');
    }
  }

  async #removeUnused(): Promise<void> {
    for (const name of await readdir(this.folder)) {
      const path = join(this.folder, name);
      // Another conductor may share the folder, and have renamed or removed the file.
      const lastUsed = (await stat(path).catch(() => undefined))?.mtimeMs ?? Infinity;
      if (lastUsed < Date.now() - UNUSED_FILE_LIFETIME_MS) await rm(path, { force: true });
    }
  }
}

/** Marks a file as used. False if there is none. */
function touch(file: string): Promise<boolean> {
  const now = new Date();
  return utimes(file, now, now).then(
    () => true,
    () => false,
  );
}
