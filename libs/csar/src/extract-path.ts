import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { packagePath, Problem } from '@gybe/sol-models';
import { withArchive, type Archive } from './archive.js';
import { deployableFiles } from './signatures/verify.js';
import { inMiB, isDiskImage } from './zip-directory.js';

/** This is the limit that Helm itself applies when it unpacks a chart. */
const MAX_EXTRACTED_BYTES = 100 * 2 ** 20;

/**
 * Copies a file or a folder of a package, declared or not, to the new path `destination`. Resolves
 * to false if the package has no such path.
 */
export function extractPath(zipPath: string, reference: string, destination: string) {
  const root = packagePath(reference).replace(/\/$/, '');
  return withArchive(zipPath, async (archive) => {
    const paths = (await deployableFiles(archive)).filter((path) =>
      `${path}/`.startsWith(`${root}/`),
    );
    await copyOut(archive, paths, root, (path) => destination + path.slice(root.length));
    return paths.length > 0;
  });
}

/** Copies all of a package but its disk images to the new folder `destination`. */
export function extractAll(zipPath: string, destination: string): Promise<void> {
  return withArchive(zipPath, async (archive) => {
    const paths = (await deployableFiles(archive)).filter((path) => !isDiskImage(path));
    const subject = 'Without its disk images, the package';
    return copyOut(archive, paths, subject, (path) => `${destination}/${path}`);
  });
}

async function copyOut(
  archive: Archive,
  paths: string[],
  subject: string,
  targetOf: (path: string) => string,
) {
  if (paths.reduce((sum, path) => sum + archive.sizeOf(path), 0) > MAX_EXTRACTED_BYTES) {
    throw new Problem(422, `${subject} is larger than ${inMiB(MAX_EXTRACTED_BYTES)}.`);
  }
  for (const path of paths) {
    await mkdir(dirname(targetOf(path)), { recursive: true });
    await pipeline(archive.chunks(path), createWriteStream(targetOf(path)));
  }
}
