import {
  AliasBudget,
  isJsonObject,
  parseManifests,
  SourceError,
  type JsonObject,
} from '@gybe/sol-models';
import type { Csar } from './open-csar.js';

/** What a package has that could be deployed on Kubernetes. */
export interface Contents {
  /** Folders and archives. */
  charts: string[];
  objects: ManifestObject[];
  /** Files that look like manifests, and cannot be deployed as they are. */
  unusable: SourceError[];
}

export interface ManifestObject {
  file: string;
  /** Where its document begins. */
  line: number;
  kind: string;
  /** Unless it has a `generateName`. */
  name?: string;
  namespace?: string;
}

const LOOKS_LIKE_MANIFEST = /^apiVersion:|^kind:|^\s*\{\s*"?(apiVersion|kind)"?\s*:/m;
const NOT_FOR_KUBERNETES = /^(Definitions|BaseHOT)\//;
/** Questions to the API server, which it does not store. */
const NEEDS_NO_NAME = /Review$/;

/** Reads every manifest, which onboarding does only for those that are declared. */
export async function readContents(csar: Csar): Promise<Contents> {
  const paths = [...csar.files.paths].sort();
  const isDeclared = async (path: string) =>
    (await csar.readArtifact(path).catch(orFault)) !== undefined;
  const folders = paths.flatMap((path) => /^(.+)\/Chart\.yaml$/.exec(path)?.[1] ?? []);
  const isInChart = (path: string) => folders.some((folder) => path.startsWith(`${folder}/`));
  const archives = paths.filter((path) => /\.(tgz|tar\.gz)$/.test(path));
  const charts = [...folders, ...archives].filter((path) => !isInChart(path));
  // A chart's source often lies beside the archive that the package declares.
  const declared: string[] = [];
  for (const chart of charts) {
    if (await isDeclared(archives.includes(chart) ? chart : `${chart}/Chart.yaml`))
      declared.push(chart);
  }

  const aliases = new AliasBudget();
  const objects: ManifestObject[][] = [];
  const unusable: SourceError[] = [];
  for (const file of paths) {
    if (!/\.(ya?ml|json)$/.test(file) || isInChart(file) || NOT_FOR_KUBERNETES.test(file)) continue;
    const found = await readManifest(csar, file, aliases);
    if (found instanceof SourceError) unusable.push(found);
    else objects.push(found);
  }
  return { charts: declared.length > 0 ? declared : charts, objects: objects.flat(), unusable };
}

async function readManifest(
  csar: Csar,
  file: string,
  aliases: AliasBudget,
): Promise<ManifestObject[] | SourceError> {
  const text = await csar.files.readText(file).catch(orFault);
  if (text instanceof SourceError) return /\.json$/.test(file) ? [] : text;
  let objects: ManifestObject[];
  try {
    objects = objectsIn(text, file, aliases);
  } catch (error) {
    const fault = orFault(error);
    if (!LOOKS_LIKE_MANIFEST.test(text)) return [];
    // A hook script may fill it in, so the package is not at fault.
    if (/\{[{%]/.test(text)) return fault;
    throw fault;
  }
  if (objects.length === 0 || (await csar.readArtifact(file)) !== undefined) return objects;
  return new SourceError({ file }, 'is not declared in TOSCA.meta, so it cannot be deployed');
}

/** @throws SourceError */
export function objectsIn(text: string, file: string, aliases?: AliasBudget): ManifestObject[] {
  const objects = parseManifests(text, file, aliases);
  const lines = documentLines(text);
  return objects.flatMap((object, index) => {
    if (/^kustomize\.config\.k8s\.io\//.test(String(object.apiVersion))) return [];
    // The items of a list have no document of their own.
    const line = (lines.length === objects.length ? lines[index] : undefined) ?? 1;
    return summarise(object, { file, line });
  });
}

/** The first line with content, of each document that has any. */
function documentLines(text: string): number[] {
  const starts: number[] = [];
  let isBetween = true;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (/^---(\s|$)/.test(line)) isBetween = true;
    else if (isBetween && !/^\s*(#|$)/.test(line)) {
      starts.push(index + 1);
      isBetween = false;
    }
  }
  return starts;
}

function summarise(object: JsonObject, place: { file: string; line: number }): ManifestObject {
  const kind = String(object.kind);
  const metadata = isJsonObject(object.metadata) ? object.metadata : {};
  const [name, prefix, namespace] = ['name', 'generateName', 'namespace'].map((key) => {
    const value = metadata[key] ?? '';
    if (typeof value === 'string') return value || undefined;
    throw new SourceError(place, `the ${kind}'s metadata.${key} must be a string`);
  });
  if (name ?? prefix ?? NEEDS_NO_NAME.test(kind)) return { ...place, kind, name, namespace };
  throw new SourceError(place, `the ${kind} has no metadata.name`);
}

function orFault(error: unknown): SourceError {
  if (error instanceof SourceError) return error;
  throw error;
}
