import { META_FILE, readLayout, withArchive, type Archive } from '@gybe/csar';
import { descriptorFiles, readVnfd, type Vnfd } from '@gybe/sol-models';
import { CHUNK_BYTES, measureContent, readChunk, type Store } from '@gybe/store';

/**
 * Reads parts of a package straight from the database, so that a small file costs little however
 * large the zip. It keeps one chunk in memory, and is meant to last for one request.
 */
export class StoredPackage {
  #chunk?: { position: number; data: Buffer };

  private constructor(
    private readonly store: Store,
    private readonly contentId: string,
    readonly size: number,
  ) {}

  static async open(store: Store, contentId: string): Promise<StoredPackage> {
    const size = await store.read((session) => measureContent(session, contentId));
    return new StoredPackage(store, contentId, size);
  }

  /** The zip's bytes from `start` up to, and not including, `end`. */
  async *bytes(start: number, end: number): AsyncGenerator<Buffer> {
    for (let offset = start; offset < end;) {
      const skipped = offset % CHUNK_BYTES;
      const chunk = await this.#read(Math.floor(offset / CHUNK_BYTES));
      const piece = chunk?.subarray(skipped, skipped + end - offset);
      if (!piece?.length) throw new Error('The package was deleted while it was being read.');
      yield piece;
      offset += piece.length;
    }
  }

  withArchive<T>(use: (archive: Archive) => Promise<T>): Promise<T> {
    return withArchive({ size: this.size, bytes: (...range) => this.bytes(...range) }, use);
  }

  readVnfd(): Promise<Vnfd> {
    return this.withArchive(async (archive) => {
      const { entry } = await readLayout(archive);
      return (await readVnfd(entry, archive)).vnfd;
    });
  }

  async #read(position: number): Promise<Buffer | undefined> {
    if (this.#chunk?.position === position) return this.#chunk.data;
    const data = await this.store.read((session) => readChunk(session, this.contentId, position));
    if (data) this.#chunk = { position, data };
    return data;
  }
}

/** The paths of the descriptor's files, entry first, and of the TOSCA.meta that names it. */
export async function locateDescriptor(archive: Archive) {
  const { entry } = await readLayout(archive);
  return {
    files: await descriptorFiles(entry.path, archive),
    metadata: archive.paths.has(META_FILE) ? [META_FILE] : [],
  };
}
