import {
  packagePath,
  squeezed,
  VDU_KINDS,
  type Flavour,
  type JsonObject,
  type Vdu,
  type Vnfd,
} from '@gybe/sol-models';
import type { Contents, ManifestObject } from './contents.js';
import type { Csar } from './open-csar.js';

// Works out a request's `additionalParams` from the package. It never guesses between two readings.

export const MANIFESTS = 'lcm-kubernetes-def-files';
export const CHART = 'helm_chart_path';

export interface OpenedPackage {
  csar: Csar;
  contents: Contents;
}

export interface Derived {
  params: JsonObject;
  /** The objects of the chosen manifests. */
  objects: ManifestObject[];
  notes: string[];
}

/** The package leaves a choice to the user. */
export class Undecided extends Error {}

export function chooseFlavour({ flavours }: Vnfd, id?: string): Flavour {
  const [only] = flavours.size === 1 ? flavours.values() : [];
  const flavour = id === undefined ? (only ?? flavours.get('default')) : flavours.get(id);
  if (flavour) return flavour;
  const problem = id === undefined ? 'has several flavours' : `has no flavour '${id}'`;
  throw new Undecided(
    `The package ${problem}. Choose with --flavour: ${[...flavours.keys()].join(', ')}.`,
  );
}

/** What is `stated` always stands. */
export function deriveParams(
  source: OpenedPackage,
  flavour: Flavour,
  stated: JsonObject = {},
): Derived {
  const namesFiles = MANIFESTS in stated || CHART in stated;
  if (!namesFiles && (flavour.mciops ?? isForHeat(source.csar))) {
    return { params: stated, objects: objectsOf(source, flavour.mciops?.manifests), notes: [] };
  }
  const params = namesFiles ? stated : { ...chooseFiles(source, flavour), ...stated };
  const vdus = [...flavour.vdus.values()];
  const { [CHART]: chart, [MANIFESTS]: files } = params;
  const objects = objectsOf(source, files);
  if (chart !== undefined || 'vdu_mapping' in stated) return { params, objects, notes: [] };
  requireOneWorkloadEach(vdus, objects);
  const { mapping, unmatched, spare } = mapVdus(vdus, objects);
  if (!namesFiles && unmatched.length > 0 && spare.length > 0) {
    throw new Undecided(
      `No workload is named after VDU ${unmatched.join(', ')}. Give the VDU the name of its ` +
        `workload (${spare.map(describe).join(', ')}), or a vdu_mapping in a --request file.`,
    );
  }
  const hasMapping = Object.keys(mapping).length > 0;
  const notes = unmatched.map((id) => `VDU ${id} has no workload, which \`gybe deploy\` refuses.`);
  return { params: hasMapping ? { ...params, vdu_mapping: mapping } : params, objects, notes };
}

/** The files that `params` name, under a label for people. */
export function deployedBy(params: JsonObject = {}): Record<string, string[]> {
  const listOf = (value: unknown) => [value].flat().map(String);
  if (CHART in params) return { Chart: listOf(params[CHART]) };
  return MANIFESTS in params ? { Manifests: listOf(params[MANIFESTS]) } : {};
}

export function isForHeat({ files }: Csar): boolean {
  return [...files.paths].some((path) => path.startsWith('BaseHOT/'));
}

function chooseFiles(source: OpenedPackage, flavour: Flavour): JsonObject {
  const { charts, unusable } = source.contents;
  const files = manifestsFor(source, flavour);
  const undecided = (problem: string) =>
    new Undecided(`${problem} Say what to deploy with --manifest, --chart or --request.`);
  // Leaving it out in silence would deploy a part of the function.
  if (unusable[0]) throw undecided(`${unusable[0].message}.`);
  if (charts.length === 1 && files.length === 0) return { [CHART]: charts[0] };
  if (charts.length > 0) {
    throw undecided(`The package has a choice of ${[...charts, ...files].join(', ')}.`);
  }
  if (files.length === 0) throw undecided('The package has no Kubernetes manifest or Helm chart.');

  const seen = new Map<string, ManifestObject>();
  for (const object of objectsOf(source, files).filter(({ name }) => name !== undefined)) {
    const twin = seen.get(describe(object));
    if (twin) throw undecided(`${describe(object)} is in ${placeOf(twin)} and ${placeOf(object)}.`);
    seen.set(describe(object), object);
  }
  return { [MANIFESTS]: files };
}

/** Every manifest but those whose workloads are all VDUs of other flavours only. */
export function manifestsFor({ csar, contents }: OpenedPackage, flavour: Flavour): string[] {
  const isIn = ({ vdus }: Flavour, object: ManifestObject) =>
    [...vdus.values()].some((vdu) => isNamedAfter(object, vdu));
  const isForeign = (object: ManifestObject) =>
    !isIn(flavour, object) && [...csar.vnfd.flavours.values()].some((each) => isIn(each, object));
  const workloads = contents.objects.filter(isWorkload);
  return [...new Set(contents.objects.map(({ file }) => file))].filter((file) => {
    const own = workloads.filter((object) => object.file === file);
    return own.length === 0 || !own.every(isForeign);
  });
}

function requireOneWorkloadEach(vdus: Vdu[], objects: ManifestObject[]): void {
  for (const { id, name } of vdus.filter(({ kind }) => kind === undefined)) {
    const namesakes = objects.filter((object) => isWorkload(object) && object.name === name);
    if (namesakes.length < 2) continue;
    const choices = namesakes.map((each) => `${describe(each)} (${placeOf(each)})`);
    throw new Undecided(
      `VDU ${id} could be ${choices.join(' or ')}. Choose with --manifest, or with a ` +
        'vdu_mapping in a --request file.',
    );
  }
}

/** Maps only the VDUs that Gybe would not find by their `name`. */
function mapVdus(vdus: Vdu[], objects: ManifestObject[]) {
  const workloads = objects.filter(isWorkload);
  const spare = new Set(workloads.filter(({ name }) => !vdus.some((vdu) => vdu.name === name)));
  const mapping = new Map<string, { kind: string; name?: string }>();
  const pair = (vdu: Vdu, [object, rival]: ManifestObject[]) => {
    if (!object || rival) return false;
    mapping.set(vdu.id, { kind: object.kind, name: object.name });
    return spare.delete(object);
  };
  let unmatched = vdus
    .filter((vdu) => !workloads.some(({ name }) => name === vdu.name))
    .filter(
      (vdu) =>
        !pair(
          vdu,
          [...spare].filter((object) => isNamedAfter(object, vdu)),
        ),
    );
  if (unmatched.length === 1) unmatched = unmatched.filter((vdu) => !pair(vdu, [...spare]));
  return {
    mapping: Object.fromEntries(mapping),
    unmatched: unmatched.map(({ id }) => id),
    spare: [...spare],
  };
}

function objectsOf({ contents }: OpenedPackage, files: unknown): ManifestObject[] {
  const chosen = new Set(
    Array.isArray(files) ? files.map((file) => packagePath(String(file))) : [],
  );
  return contents.objects.filter(({ file }) => chosen.has(file));
}

function isWorkload({ kind, name }: ManifestObject): boolean {
  return VDU_KINDS.includes(kind) && name !== undefined;
}

function isNamedAfter({ name = '' }: ManifestObject, vdu: Vdu): boolean {
  return [vdu.name, vdu.id].map(squeezed).includes(squeezed(name));
}

function describe({ kind, name = '' }: ManifestObject): string {
  return `${kind} ${name}`;
}

function placeOf({ file, line }: ManifestObject): string {
  return `${file}:${line}`;
}
