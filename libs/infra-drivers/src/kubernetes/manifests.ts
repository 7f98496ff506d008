import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  AliasBudget,
  isJsonObject,
  parseManifests,
  SourceError,
  type JsonObject,
} from '@gybe/sol-models';
import type { InstantiateRequest } from '../plan-request.js';
import { VimFailure } from '../vim-failure.js';
import type { Reader } from './api/client.js';
import type { ServedType } from './api/discovery.js';
import {
  describe,
  groupOf,
  keyOf,
  refOf,
  type Definition,
  type ObjectRef,
} from './api/resources.js';
import { DEFINITIONS, is, isVduKind, STATEFUL_SETS } from './kinds.js';
import { INSTANCE_LABEL } from './ownership.js';
import type { Manifest, OwnObject } from './plan-data.js';

export const MAX_OBJECTS = 5000;
const API_VERSION = /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9][a-z0-9-]*$/;

export interface SourcedManifest {
  file: string;
  manifest: Manifest;
}

export async function readManifests(
  files: string[],
  readArtifact: InstantiateRequest['readArtifact'],
): Promise<SourcedManifest[]> {
  const aliases = new AliasBudget();
  let manifests: SourcedManifest[] = [];
  for (const file of files) {
    const text = await readArtifact(file);
    if (text === undefined) throw missingArtifact(`${file} is not an artifact of the package`);
    manifests = manifests.concat(manifestsIn(text, file, aliases));
    if (manifests.length > MAX_OBJECTS) {
      throw badPackage(`${file}: an instance may have at most ${MAX_OBJECTS} objects`);
    }
  }
  if (manifests.length === 0) throw badPackage(`There is no object in ${files.join(', ')}`);
  return manifests;
}

export function manifestsIn(text: string, file: string, aliases?: AliasBudget): SourcedManifest[] {
  return parse(text, file, aliases).map((object) => ({ file, manifest: checked(object, file) }));
}

export function badPackage(message: string): VimFailure {
  return new VimFailure('permanent', `${message}.`, { status: 400, isRefusal: true });
}

/** Tacker's clients expect FAILED_TEMP for this, and roll the operation back themselves. */
export function missingArtifact(message: string): VimFailure {
  return new VimFailure('permanent', `${message}.`, { status: 400 });
}

function parse(text: string, file: string, aliases?: AliasBudget): JsonObject[] {
  try {
    return parseManifests(text, file, aliases);
  } catch (error) {
    throw error instanceof SourceError ? badPackage(error.message) : error;
  }
}

/** Checks only what the driver itself reads. The API server judges the rest. */
function checked(object: JsonObject, file: string): Manifest {
  const manifest = { ...object, metadata: object.metadata ?? {} } as Manifest;
  const invalid = (message: string) => badPackage(`${file}: ${manifest.kind}: ${message}`);
  if (!API_VERSION.test(manifest.apiVersion)) throw invalid('apiVersion is malformed');
  if (!isJsonObject(manifest.metadata)) throw invalid('metadata must be a mapping');
  for (const key of ['labels', 'annotations']) {
    const value = manifest.metadata[key] ?? {};
    if (!isJsonObject(value)) throw invalid(`metadata.${key} must be a mapping`);
  }
  for (const key of ['name', 'generateName', 'namespace']) {
    const value = manifest.metadata[key] ?? '';
    if (typeof value !== 'string') throw invalid(`metadata.${key} must be a string`);
    // Names become path segments.
    if (/^\.\.?$|[/%]/.test(value)) throw invalid(`metadata.${key} may not be "${value}"`);
  }
  return manifest;
}

export type DefinitionSpec = Partial<Definition['spec']>;

export interface TypedManifest extends SourcedManifest {
  type: Omit<ServedType, 'verbs'>;
  /** This is false for a kind that the server answers and does not keep, such as a TokenReview. */
  stored: boolean;
  /** This is set if a CustomResourceDefinition among the manifests defines the kind. */
  definition?: DefinitionSpec;
}

/** Finds each manifest's type among the definitions beside it, or else asks the cluster. */
export async function resolveTypes(
  reader: Reader,
  manifests: SourcedManifest[],
): Promise<TypedManifest[]> {
  const typed = await resolveEach(reader, manifests);
  return manifests.map(({ file, manifest: { apiVersion, kind } }, index) => {
    if (typed[index]) return typed[index];
    const message = `${file}: the cluster does not serve kind ${kind} in ${apiVersion}.`;
    throw new VimFailure('permanent', message);
  });
}

/**
 * Resolves manifests that were applied once. One whose version the cluster has removed gets a
 * version that it serves, and one whose kind has been uninstalled is left out.
 */
export async function resolveServed(
  reader: Reader,
  manifests: SourcedManifest[],
): Promise<TypedManifest[]> {
  const typed = await resolveEach(reader, manifests);
  const found = manifests.map(async ({ file, manifest }, index): Promise<TypedManifest[]> => {
    if (typed[index]) return [typed[index]];
    const type = await reader.servedTypeOf(manifest);
    if (!type) return [];
    return [{ file, manifest: { ...manifest, apiVersion: type.apiVersion }, type, stored: true }];
  });
  return (await Promise.all(found)).flat();
}

async function resolveEach(reader: Reader, manifests: SourcedManifest[]) {
  const definitions = new Map(
    manifests
      .filter(({ manifest }) => is(manifest, DEFINITIONS))
      .map(({ manifest }): DefinitionSpec => manifest.spec ?? {})
      .map((spec) => [`${spec.names?.kind ?? ''}.${spec.group ?? ''}`, spec]),
  );
  const definitionOf = (manifest: Manifest) =>
    definitions.get(`${manifest.kind}.${groupOf(manifest)}`);
  const served = await discover(
    reader,
    manifests.map(({ manifest }) => manifest).filter((manifest) => !definitionOf(manifest)),
  );

  return manifests.map(({ file, manifest }): TypedManifest | undefined => {
    const { apiVersion, kind } = manifest;
    const definition = definitionOf(manifest);
    if (definition) {
      const namespaced = definition.scope !== 'Cluster';
      const type = { apiVersion, kind, plural: definition.names?.plural ?? '', namespaced };
      return { file, manifest, type, stored: true, definition };
    }
    const type = served.get(apiVersion)?.find((each) => each.kind === kind);
    return type && { file, manifest, type, stored: type.verbs.includes('get') };
  });
}

async function discover(reader: Reader, manifests: Manifest[]): Promise<Map<string, ServedType[]>> {
  const kinds = new Map<string, Set<string>>();
  for (const { apiVersion, kind } of manifests) {
    kinds.set(apiVersion, (kinds.get(apiVersion) ?? new Set<string>()).add(kind));
  }
  const { discovery } = reader.cluster;
  const entries = [...kinds].map(
    async ([apiVersion, wanted]) =>
      [apiVersion, await discovery.typesOf(reader, apiVersion, [...wanted])] as const,
  );
  return new Map(await Promise.all(entries));
}

/** As in Kubernetes, a generated name has at most 58 characters of prefix and five more. */
const MAX_PREFIX_LENGTH = 58;

export interface PlacedObject extends TypedManifest, OwnObject {}

/**
 * Returns the namespace of all the instance's objects: the request's, or the one that they agree
 * on.
 */
export function chooseNamespace(manifests: TypedManifest[], requested: string | undefined): string {
  if (requested) return requested;
  const files = new Map(
    manifests
      .filter(({ type }) => type.namespaced)
      .map(({ file, manifest }) => [textOf(manifest.metadata.namespace) ?? 'default', file]),
  );
  if (files.size <= 1) return [...files.keys()][0] ?? 'default';
  const found = [...files].map(([namespace, file]) => `${namespace} in ${file}`).join(', ');
  throw badPackage(
    `The manifests disagree on the namespace (${found}). Set additionalParams.namespace`,
  );
}

/**
 * Manifests as projects publish them may name a main namespace, and others such as `kube-system` for
 * a few objects. The main one is the instance's if they name that, or else their first workload's.
 */
export function splitNamespaces(
  manifests: TypedManifest[],
  ofInstance: string | undefined,
): { main?: string; others: string[] } {
  const namedBy = (some: TypedManifest[]) =>
    some.flatMap(
      ({ type, manifest }) => (type.namespaced && textOf(manifest.metadata.namespace)) || [],
    );
  const named = [...new Set(namedBy(manifests))];
  if (named.length < 2) return { others: [] };
  const [ofWorkload] = namedBy(manifests.filter(({ type }) => isVduKind(type)));
  const main = named.find((each) => each === ofInstance) ?? ofWorkload;
  return { main, others: named.filter((each) => each !== main) };
}

interface Placement {
  /** An object that names one of these namespaces stays there. */
  others?: string[];
  /** A claim template cannot be changed, so one that Tacker made without the label stays so. */
  staysBare?: (set: ObjectRef) => boolean;
}

/** Gives each object its final name, its namespace and the instance's label. */
export function placeObjects(
  manifests: TypedManifest[],
  namespace: string,
  instanceId: string,
  { others = [], staysBare = () => false }: Placement = {},
): PlacedObject[] {
  const placed = new Map<string, PlacedObject>();
  for (const [index, typed] of manifests.entries()) {
    const own = others.find((each) => each === typed.manifest.metadata.namespace) ?? namespace;
    const bare = placeObject(typed, typed.type.namespaced ? own : undefined, instanceId, index);
    const object = withClaims(bare, instanceId, staysBare(bare.ref));
    const key = object.stored ? keyOf(object.ref) : String(index);
    const twin = placed.get(key);
    if (twin && !isDeepStrictEqual(twin.manifest, object.manifest)) {
      const where = `${twin.file} and ${object.file}`;
      throw badPackage(`${describe(object.ref)} is defined twice, differently, in ${where}`);
    }
    placed.set(key, object);
  }
  return [...placed.values()];
}

function placeObject(
  typed: TypedManifest,
  namespace: string | undefined,
  instanceId: string,
  index: number,
): PlacedObject {
  const { manifest: source, type, stored, file } = typed;
  if (!stored) {
    const ref = refOf(type, { namespace, name: textOf(source.metadata.name) ?? `in ${file}` });
    return { ...typed, ref, manifest: { ...source, metadata: { ...source.metadata, namespace } } };
  }
  const name = textOf(source.metadata.name) ?? generateName(typed, `${instanceId}/${index}`);
  // A manifest exported from a cluster carries that cluster's identifiers.
  const { uid, resourceVersion, managedFields, ...metadata } = source.metadata;
  const manifest = labelled({ ...source, metadata: { ...metadata, name, namespace } }, instanceId);
  const ref = refOf(type, { name, namespace });
  return { ...typed, ref, manifest };
}

/**
 * The name is chosen here and not by the server, so that a second attempt finds the first one's
 * object.
 */
function generateName({ file, manifest }: TypedManifest, seed: string): string {
  const prefix = textOf(manifest.metadata.generateName);
  if (!prefix) throw badPackage(`${file}: ${manifest.kind}: metadata.name is required`);
  const suffix = createHash('sha256').update(seed).digest('hex').slice(0, 5);
  return prefix.slice(0, MAX_PREFIX_LENGTH) + suffix;
}

/** Claims inherit their template's labels, which tells ours from those that were there before. */
function withClaims(object: PlacedObject, instanceId: string, staysBare: boolean): PlacedObject {
  const { manifest } = object;
  const templates: unknown = manifest.spec?.volumeClaimTemplates;
  if (!is(manifest, STATEFUL_SETS) || !Array.isArray(templates)) return object;
  if (!templates.every(hasMetadata)) return object;
  const claimTemplates = templates.flatMap(({ metadata }) => textOf(metadata.name) ?? []);
  if (staysBare) return { ...object, claimTemplates, hasBareClaims: true };
  const volumeClaimTemplates = templates.map((template) => labelled(template, instanceId));
  const spec = { ...manifest.spec, volumeClaimTemplates };
  return { ...object, claimTemplates, manifest: { ...manifest, spec } };
}

function labelled<T extends Pick<Manifest, 'metadata'>>(object: T, instanceId: string): T {
  const labels = { ...object.metadata.labels, [INSTANCE_LABEL]: instanceId };
  return { ...object, metadata: { ...object.metadata, labels } };
}

function hasMetadata(value: unknown): value is { metadata: JsonObject } {
  return isJsonObject(value) && isJsonObject(value.metadata);
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
