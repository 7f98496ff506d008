import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import {
  inspectCsar,
  openCsar,
  readContents,
  repackWrapper,
  type Contents,
  type Csar,
  type FileContents,
  type OpenedPackage,
  type PackageSignature,
  type Trust,
  type WrittenPackage,
} from '@gybe/csar';
import { scratchDir } from '@gybe/local-cluster';
import { messageOf, SourceError, type VnfPkgInfo } from '@gybe/sol-models';
import type { ApiClient } from '../api-client.js';
import { packageRoot, zipFolder } from './zip-folder.js';

/** A package that has passed every offline check. */
export interface LocalPackage {
  /** Unless it was given as a zip. */
  folder?: string;
  zipPath: string;
  csar: Csar;
  contents: Contents;
  signature?: PackageSignature;
}

/** This is a package that a command is to deploy, whether Gybe has it yet or not. */
export interface PackageSource extends OpenedPackage {
  folder?: string;
  /** Gybe's copy, if it has one yet. */
  copy?: VnfPkgInfo;
  /** Uploads it, unless Gybe has it. Resolves to the package if it is new. */
  provide(): Promise<VnfPkgInfo | undefined>;
}

/** Checks a folder or a zip. A fault is a `SourceError` whose path an editor can open. */
export async function openPackage(path: string, trust?: Trust): Promise<LocalPackage> {
  const { folder, zipPath } = await asZip(path);
  try {
    return { folder, ...(await openZip(zipPath, trust)) };
  } catch (error) {
    throw locatedIn(folder ?? path, error);
  }
}

export async function openZip(zipPath: string, trust?: Trust): Promise<LocalPackage> {
  const { signature } = await inspectCsar(zipPath, trust);
  const csar = await openCsar(zipPath);
  return { zipPath, csar, signature, contents: await readContents(csar) };
}

/** Gives a folder or a zip as a zip that can be read in place. */
export async function asZip(path: string): Promise<Pick<LocalPackage, 'folder' | 'zipPath'>> {
  const entry = await stat(path).catch((cause: unknown) => {
    throw new Error(`Cannot read the package ${path}: ${messageOf(cause)}`, { cause });
  });
  const zipPath = scratchZip();
  if (entry.isDirectory()) {
    const folder = await packageRoot(path);
    await zipFolder(folder, zipPath);
    return { folder, zipPath };
  }
  const isRepacked = await repackWrapper(path, zipPath).catch((error: unknown) => {
    throw locatedIn(path, error);
  });
  return { zipPath: isRepacked ? zipPath : path };
}

/** Checks a package that Gybe has written, as any other. */
export async function openWritten({ files }: WrittenPackage): Promise<LocalPackage> {
  const { path } = scratchDir('written');
  await writeFiles(path, files);
  return openPackage(path);
}

/** It overwrites no file. */
export async function writeFiles(folder: string, files: FileContents): Promise<void> {
  for (const [path, content] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content, { flag: 'wx' });
  }
}

/** The error, with the package's own path before that of the file at fault. */
export function locatedIn(path: string, error: unknown): unknown {
  if (!(error instanceof SourceError)) return error;
  const file = error.file === 'package' ? path : join(path, error.file);
  return new SourceError({ file, line: error.line }, error.reason);
}

/** A package that Gybe has, by way of a file. */
export async function downloadPackage(api: ApiClient, id: string): Promise<Csar> {
  const zipPath = scratchZip();
  const content = await api.download(id);
  await pipeline(content, createWriteStream(zipPath));
  return openCsar(zipPath);
}

export async function sha512Of(stream: Readable): Promise<string> {
  const hash = createHash('sha512');
  await pipeline(stream, hash);
  return hash.digest('hex');
}

/** It goes when this process ends. */
export function scratchZip(): string {
  return join(scratchDir('package').path, 'package.zip');
}
