import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { decodeText, messageOf, Problem, SourceError } from '@gybe/sol-models';
import type { PackageFiles, Place } from '@gybe/sol-models';
import yauzl from 'yauzl';
import type { Entry, ZipFile } from 'yauzl';
import { wrapperFiles, type WrapperFiles } from './wrapper.js';
import { writeZip, type ZipEntry } from './write-zip.js';
import { inMiB, listFiles, WHOLE_PACKAGE } from './zip-directory.js';

/** The largest file that is held in memory. */
export const MAX_TEXT_BYTES = 16 * 2 ** 20;

/** A zip that can be read anywhere: from `start` up to, and not including, `end`. */
export interface Bytes {
  size: number;
  bytes: (start: number, end: number) => AsyncIterable<Buffer>;
}

/** The path of a zip file, or a way to read one that is kept elsewhere. */
export type ZipSource = string | Bytes;

/** What an archive's opener has learnt, which saves reading the zip's directory again. */
export interface Directory {
  source: ZipSource;
  files: ReadonlyMap<string, Entry>;
}

export interface Wrapper extends WrapperFiles {
  archive: Archive;
}

/** Opens a package's CSAR for as long as `use` runs, inside its wrapper if it has one. */
export function withArchive<T>(source: ZipSource, use: (archive: Archive) => Promise<T>) {
  return withZip({ source }, async (archive) => {
    const parts = wrapperFiles(archive.paths);
    if (!parts) return use(archive);
    return withZip({ source: await archive.inPlace(parts.csar) }, use, { ...parts, archive });
  });
}

/** Opens a zip as it is, for as long as `use` runs. */
export async function withZip<T>(
  { source, files }: Pick<Directory, 'source'> & Partial<Directory>,
  use: (archive: Archive) => Promise<T>,
  wrapper?: Wrapper,
): Promise<T> {
  const refuseZip = (error: unknown) => {
    const place = wrapper ? { file: wrapper.csar } : WHOLE_PACKAGE;
    throw asSourceError(error, place, 'is not a readable zip archive');
  };
  const options = { autoClose: false, decodeStrings: false };
  const opening =
    typeof source === 'string'
      ? yauzl.openPromise(source, options)
      : yauzl.fromRandomAccessReaderPromise(new ZipReader(source), source.size, options);
  const zip = await opening.catch(refuseZip);
  try {
    const listed = files ?? (await listFiles(zip).catch(refuseZip));
    return await use(new Archive(zip, source, listed, wrapper));
  } finally {
    zip.close();
  }
}

/**
 * Only a CSAR that its wrapper does not compress again can be read in place. If this one does, the
 * same files are written to `destination` without compression, and the result is true.
 */
export function repackWrapper(zipPath: string, destination: string, maxBytes = Infinity) {
  return withZip({ source: zipPath }, async (archive) => {
    const parts = wrapperFiles(archive.paths);
    if (!parts || !archive.entry(parts.csar).compress) return false;
    const entries = [...archive.paths].map((path) => ({ path, ...archive.entry(path) }));
    if (entries.reduce((sum, { size }) => sum + size, 0) > maxBytes) {
      throw new SourceError(WHOLE_PACKAGE, `is a wrapper around more than ${inMiB(maxBytes)}`);
    }
    await writeZip(
      destination,
      entries.map((entry) => ({ ...entry, compress: false })),
    );
    return true;
  });
}

export async function bytesOf(source: ZipSource): Promise<Bytes> {
  if (typeof source !== 'string') return source;
  const { size } = await stat(source);
  return { size, bytes: (start, end) => createReadStream(source, { start, end: end - 1 }) };
}

class ZipReader extends yauzl.RandomAccessReader {
  constructor(private readonly zip: Bytes) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.zip.bytes(start, end), { objectMode: false });
  }
}

export class Archive implements PackageFiles, Directory {
  readonly paths: ReadonlySet<string>;

  constructor(
    private readonly zip: ZipFile,
    readonly source: ZipSource,
    readonly files: ReadonlyMap<string, Entry>,
    readonly wrapper?: Wrapper,
  ) {
    this.paths = new Set(files.keys());
  }

  /** A file, ready to be copied to another zip. */
  entry(file: string): Omit<ZipEntry, 'path'> {
    const compress = this.entryOf(file).compressionMethod !== 0;
    return { size: this.sizeOf(file), content: () => this.chunks(file), compress };
  }

  /** A file that is stored without compression. It stays readable after this archive is closed. */
  async inPlace(file: string): Promise<Bytes> {
    const { size, compress } = this.entry(file);
    if (compress) throw new Error(`${file} is compressed, so its wrapper must be repacked first.`);
    const { fileDataStart: offset } = await this.zip
      .readLocalFileHeaderPromise(this.entryOf(file), { minimal: true })
      .catch((error: unknown) => {
        throw asSourceError(error, { file }, 'is damaged in the archive');
      });
    const whole = await bytesOf(this.source);
    // A damaged CSAR may point beyond its own end, at bytes that its signature does not cover.
    const at = (position: number) => offset + Math.min(position, size);
    return {
      size,
      async *bytes(start, end) {
        if (at(start) < at(end)) yield* whole.bytes(at(start), at(end));
      },
    };
  }

  sizeOf(file: string): number {
    return this.entryOf(file).uncompressedSize;
  }

  /** Fails as soon as the file outgrows its stated size, and at its end if the CRC is wrong. */
  async *chunks(file: string): AsyncGenerator<Buffer> {
    const entry = this.entryOf(file);
    let checksum = 0;
    try {
      const stream: AsyncIterable<Buffer> = await this.zip.openReadStreamPromise(entry);
      for await (const chunk of stream) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (checksum !== entry.crc32) throw new Error('wrong CRC');
    } catch (error) {
      throw asSourceError(error, { file }, 'is damaged in the archive');
    }
  }

  async readBytes(file: string): Promise<Buffer> {
    if (this.sizeOf(file) > MAX_TEXT_BYTES) {
      throw new SourceError({ file }, `is larger than ${inMiB(MAX_TEXT_BYTES)}`);
    }
    return buffer(this.chunks(file));
  }

  async readText(file: string): Promise<string> {
    return decodeText(await this.readBytes(file), file);
  }

  private entryOf(file: string): Entry {
    const entry = this.files.get(file);
    if (!entry) throw new SourceError({ file }, 'is not in the package');
    return entry;
  }
}

/**
 * Turns a zip error into a `SourceError`. A disk or database error is not the package's fault, and
 * stays as it is.
 */
function asSourceError(error: unknown, place: Place, reason: string): unknown {
  const fromSystem = typeof error === 'object' && error !== null && 'syscall' in error;
  if (fromSystem || error instanceof SourceError || error instanceof Problem) return error;
  return new SourceError(place, `${reason} (${messageOf(error)})`);
}
