import { createReadStream, existsSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { writeZip } from '@gybe/csar';
import { SourceError } from '@gybe/sol-models';

const LEFT_OUT = /^(\.git|\.hg|\.svn|\.DS_Store|__MACOSX|__pycache__|\..*\.swp|.*~)$/;
const PACKED_ALREADY = /\.(qcow2|tgz|gz|xz|zip)$/i;

/** The folder itself if it is a package, or else the one package directly in it. */
export async function packageRoot(folder: string): Promise<string> {
  const hasMeta = (path: string) => existsSync(join(path, 'TOSCA-Metadata/TOSCA.meta'));
  if (hasMeta(folder)) return folder;
  const names = await readdir(folder);
  const inner = names.map((name) => join(folder, name)).filter(hasMeta);
  if (inner.length > 1) throw new Error(`${folder} has several packages: ${inner.join(', ')}.`);
  if (inner[0]) return inner[0];
  if (names.some((name) => /\.ya?ml$/.test(name))) return folder;
  const reason = 'is no package: it needs TOSCA-Metadata/TOSCA.meta, or a descriptor at its root';
  throw new SourceError({ file: folder }, reason);
}

/** A pipe, such as a shell's `<(…)`, has no real path. */
export async function isInside(folder: string, file: string): Promise<boolean> {
  const path = relative(await realpath(folder), await realpath(file).catch(() => file));
  return path.split(sep)[0] !== '..' && !isAbsolute(path);
}

/** Streams the files, one at a time, into the new file `zipPath`. */
export async function zipFolder(folder: string, zipPath: string): Promise<void> {
  const entries = (await filesIn(folder, LEFT_OUT)).map(async (path) => ({
    path,
    size: (await stat(join(folder, path))).size,
    content: () => createReadStream(join(folder, path)),
    compress: !PACKED_ALREADY.test(path),
  }));
  await writeZip(zipPath, await Promise.all(entries));
}

/** Lists the files below `root` in order, less those under a name that `leftOut` matches. */
export async function filesIn(root: string, leftOut: RegExp, prefix = ''): Promise<string[]> {
  const found: string[][] = [];
  for (const entry of await readdir(join(root, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (leftOut.test(entry.name)) continue;
    if (entry.isDirectory()) found.push(await filesIn(root, leftOut, `${path}/`));
    else if (entry.isFile() || (await isLinkWithin(root, join(root, path)))) found.push([path]);
    else {
      // Following it could send any file of this machine to Gybe.
      const reason = 'is neither a file nor a link to a file of the package';
      throw new SourceError({ file: join(root, path) }, reason);
    }
  }
  return found.flat().sort();
}

async function isLinkWithin(root: string, link: string): Promise<boolean> {
  return existsSync(link) && (await stat(link)).isFile() && (await isInside(root, link));
}
