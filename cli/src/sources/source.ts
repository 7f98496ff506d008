import { existsSync, statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { META_FILE, objectsIn, unpackChart, type PackageContent } from '@gybe/csar';
import { decodeText, messageOf, parseChartFile, SourceError, VDU_KINDS } from '@gybe/sol-models';
import { filesIn } from '../client/packages/zip-folder.js';
import { readText } from '../client/text-file.js';
import { packFolder, pullChart, type RepositoryOptions } from './fetch-chart.js';
import { kustomize, ProgramMissing } from './programs.js';

// This file tells what a user has named, and reads it unless it is a package already.

/** This is what people have, from which Gybe writes a package. */
export interface Source {
  /** An instance may be called this. */
  name: string;
  content: PackageContent;
  notes: string[];
}

type Kind = 'package' | 'chart' | 'archive' | 'remote' | 'kustomization' | 'manifests';

const CHART_FILE = 'Chart.yaml';
const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const MARKERS = [CHART_FILE, ...KUSTOMIZATIONS];
const YAML = /\.(ya?ml|json)$/i;
const ARCHIVE = /\.(tgz|tar\.gz)$/i;
const HIDDEN = /^\.|^(node_modules|__MACOSX)$/;
const REMOTE = /^(oci|https?):\/\//;
const IN_REPOSITORY = /^\w[\w.-]*\/\w[\w-]*$/;
/** A file that may be meant as a manifest must be one, since to skip it would deploy only a part. */
const NAMES_A_TYPE = /\bapiVersion["']?\s*:|^kind:/m;
const WORKLOAD = new RegExp(`^kind: (${VDU_KINDS.join('|')})\\b`, 'm');
const TOSCA = /^["']?tosca_definitions_version\b/m;
const MAX_LISTED = 5;

/** Resolves to `undefined` if `text` is for the reader of packages: a folder, a zip or an id. */
export async function readSource(
  text: string,
  options: RepositoryOptions,
): Promise<Source | undefined> {
  const kind = options.repo === undefined ? await kindOf(text) : 'remote';
  if (options.version !== undefined && kind !== 'remote') {
    throw new Error(
      `--version chooses a chart in a registry or a repository, and ${text} is none.`,
    );
  }
  const folder = MARKERS.includes(basename(text)) ? dirname(text) : text;
  switch (kind) {
    case 'package':
      return undefined;
    case 'chart':
      return openChart(await packFolder(folder, options), folder);
    case 'archive':
      return openChart(await readFile(text), text);
    case 'remote':
      return openChart(await pull(text, options), text);
    case 'kustomization':
      return buildKustomization(folder);
    case 'manifests':
      return readManifests(text);
  }
}

async function kindOf(text: string): Promise<Kind> {
  if (REMOTE.test(text)) return 'remote';
  if (!existsSync(text)) {
    if (IN_REPOSITORY.test(text) && !existsSync(dirname(text))) return 'remote';
    if (YAML.test(text) || ARCHIVE.test(text)) throw new Error(`There is no file ${text}.`);
    return 'package';
  }
  if (statSync(text).isDirectory()) return kindOfFolder(text);
  if (basename(text) === CHART_FILE) return 'chart';
  if (KUSTOMIZATIONS.includes(basename(text))) return 'kustomization';
  if (ARCHIVE.test(text)) return 'archive';
  return YAML.test(text) ? 'manifests' : 'package';
}

async function kindOfFolder(folder: string): Promise<Kind> {
  if (existsSync(join(folder, META_FILE))) return 'package';
  const names = await readdir(folder);
  const markers = MARKERS.filter((name) => names.includes(name));
  if (markers.includes(CHART_FILE) && markers.length > 1) {
    const files = markers.map((name) => join(folder, name));
    throw new Error(`${folder} is a chart and a Kustomize folder. Name ${files.join(' or ')}.`);
  }
  if (markers.length > 0) return markers.includes(CHART_FILE) ? 'chart' : 'kustomization';

  // A file that cannot be read is reported by the reader that gets it.
  const read = (name: string) => readText(join(folder, name), 'the file').catch(() => '');
  const texts = await Promise.all(names.filter((name) => /\.ya?ml$/.test(name)).map(read));
  const inner = names.find((name) => existsSync(join(folder, name, META_FILE)));
  if (inner !== undefined && texts.some((text) => WORKLOAD.test(text))) {
    throw new Error(
      `${folder} holds manifests and the package ${join(folder, inner)}. Name that, or move it out.`,
    );
  }
  const hasDescriptor = names.includes('Definitions') || texts.some((text) => TOSCA.test(text));
  return inner !== undefined || hasDescriptor ? 'package' : 'manifests';
}

async function pull(text: string, options: RepositoryOptions): Promise<Buffer> {
  try {
    return await pullChart(text, options);
  } catch (cause) {
    const mayBeMistyped = !REMOTE.test(text) && options.repo === undefined;
    const isUnknown =
      cause instanceof ProgramMissing ||
      /repo \S+ not found|repositories\.yaml/.test(messageOf(cause));
    if (!mayBeMistyped || !isUnknown) throw cause;
    const reason =
      cause instanceof ProgramMissing ? cause.message : '`helm repo list` shows those.';
    throw new Error(`${text} is no file or folder, nor in one of Helm's repositories. ${reason}`, {
      cause,
    });
  }
}

/** `place` is what messages call the chart. */
async function openChart(chart: Buffer, place: string): Promise<Source> {
  const files = await unpackChart(chart).catch((error: unknown) => {
    throw new SourceError({ file: place }, `is not a chart's archive (${messageOf(error)})`);
  });
  const file = `${place}/${CHART_FILE}`;
  const { name } = parseChartFile(decodeText(files.get(CHART_FILE) ?? Buffer.of(), file), file);
  if (typeof name === 'string') return { name: slugOf(name), content: { chart }, notes: [] };
  throw new SourceError({ file }, 'is missing, or gives the chart no name');
}

async function buildKustomization(folder: string): Promise<Source> {
  const text = await kustomize(folder);
  if (text.trim() === '') throw new Error(`Kustomize builds no object from ${folder}.`);
  const files = new Map([['kustomized.yaml', Buffer.from(text)]]);
  const name = slugOf(basename(resolve(folder)));
  return { name, content: { name, manifests: files }, notes: [] };
}

/** Reads a file, or those in a folder and below it. Only manifests are kept, and so uploaded. */
async function readManifests(path: string): Promise<Source> {
  const isFolder = statSync(path).isDirectory();
  const folder = isFolder ? path : dirname(path);
  const names = isFolder ? await manifestsIn(path) : [basename(path)];
  const files = new Map<string, Buffer>();
  const notes: string[] = [];
  for (const name of names) {
    const file = join(folder, name);
    const text = await readText(file, 'the manifest');
    if (isFolder && !NAMES_A_TYPE.test(text)) {
      notes.push(`${file} has no Kubernetes object, and is left out.`);
    } else if (objectsIn(text, file).length > 0)
      files.set(
        name.replace(YAML, (end) => end.toLowerCase()),
        Buffer.from(text),
      );
  }
  if (files.size === 0) {
    const reason = isFolder
      ? `is no package, chart or Kustomize folder, and has no manifest`
      : 'has no Kubernetes object';
    throw new SourceError({ file: path }, reason);
  }
  const name = slugOf(isFolder ? basename(resolve(path)) : parse(path).name);
  return { name, content: { name, manifests: files }, notes };
}

async function manifestsIn(folder: string): Promise<string[]> {
  const isMarker = (path: string) => MARKERS.includes(basename(path));
  const paths = await filesIn(folder, HIDDEN);
  const inner = [...new Set(paths.filter(isMarker).map((path) => join(folder, dirname(path))))];
  const outermost = inner.filter((path) => !inner.some((each) => path.startsWith(`${each}/`)));
  if (outermost.length === 0) return paths.filter((path) => YAML.test(path));
  const more = outermost.length > MAX_LISTED ? ' and more' : '';
  throw new Error(
    `${folder} holds charts or Kustomize folders. Name the one to take: ` +
      `${outermost.slice(0, MAX_LISTED).join(', ')}${more}.`,
  );
}

export function slugOf(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? name
  );
}
