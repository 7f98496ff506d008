import { createWriteStream } from 'node:fs';
import { Readable, type PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';

export interface ZipEntry {
  path: string;
  size: number;
  content: () => AsyncIterable<Buffer> | Iterable<Buffer>;
  compress?: boolean;
}

/** The same files make the same zip, wherever and whenever they were checked out. */
const FIXED_ATTRIBUTES = { mtime: new Date(2000, 0), forceDosTimestamp: true, mode: 0o100644 };

/** Streams the entries, one at a time, into the file `zipPath`. */
export async function writeZip(zipPath: string, entries: Iterable<ZipEntry>): Promise<void> {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const fail = (error: Error) => output.destroy(error);
  zip.on('error', fail);
  for (const { path, size, content, compress = false } of entries) {
    zip.addReadStreamLazy(path, { ...FIXED_ATTRIBUTES, size, compress }, (provide) => {
      provide(null, Readable.from(content(), { objectMode: false }).on('error', fail));
    });
  }
  zip.end();
  await pipeline(output, createWriteStream(zipPath));
}
