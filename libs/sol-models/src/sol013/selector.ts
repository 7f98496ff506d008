import { isJsonObject } from '../json.js';
import { Problem } from '../problem.js';
import { unescapeName } from './filter.js';

/** Attribute paths as a tree. `true` stands for a whole attribute. */
type Paths = Map<string, Paths | true>;

const CONFLICTS = [
  ['all_fields', 'fields'],
  ['all_fields', 'exclude_fields'],
  ['all_fields', 'exclude_default'],
  ['exclude_fields', 'fields'],
  ['exclude_fields', 'exclude_default'],
] as const;

/** Applies the query's attribute selectors (SOL013 clause 5.3) to each resource of a list. */
export function attributeSelector(
  query: URLSearchParams,
  excludedByDefault: readonly string[],
): (resource: object) => unknown {
  const conflict = CONFLICTS.find((names) => names.every((name) => query.has(name)));
  if (conflict) throw new Problem(400, `'${conflict[0]}' cannot be used with '${conflict[1]}'.`);

  if (query.has('all_fields')) return (resource) => resource;
  if (query.has('exclude_fields')) {
    const unwanted = readPaths(query, 'exclude_fields');
    return (resource) => omit(resource, unwanted);
  }
  const wanted = readPaths(query, 'fields');
  const excluded = treeOf(excludedByDefault, 'exclude_default');
  return (resource) => omitUnlessWanted(resource, excluded, wanted);
}

function omitUnlessWanted(resource: object, excluded: Paths, wanted: Paths | undefined): object {
  return mapFields(resource, (name, value) => {
    const [unwanted, asked] = [excluded.get(name), wanted?.get(name)];
    if (unwanted === true) return pick(value, asked);
    const isWhole = !unwanted || asked === true || !isJsonObject(value);
    return isWhole ? value : omitUnlessWanted(value, unwanted, asked);
  });
}

function readPaths(query: URLSearchParams, parameter: string): Paths {
  return treeOf(
    query.getAll(parameter).flatMap((list) => list.split(',')),
    parameter,
  );
}

function treeOf(paths: readonly string[], parameter: string): Paths {
  const root: Paths = new Map();
  for (const path of paths) {
    const names = path.split('/').map((name) => unescapeName(name, parameter));
    let parent = root;
    for (const [index, name] of names.entries()) {
      const child: Paths | true =
        index === names.length - 1 || (parent.get(name) ?? (new Map() as Paths));
      parent.set(name, child);
      if (child === true) break;
      parent = child;
    }
  }
  return root;
}

function pick(value: unknown, paths: Paths | true | undefined): unknown {
  if (paths === true) return value;
  if (!paths) return undefined;
  if (Array.isArray(value)) return value.flatMap((element) => pick(element, paths) ?? []);
  if (!isJsonObject(value)) return undefined;
  return mapFields(value, (name, field) => pick(field, paths.get(name)));
}

function omit(value: unknown, paths: Paths | true | undefined): unknown {
  if (paths === true) return undefined;
  if (!paths) return value;
  if (Array.isArray(value)) return value.map((element) => omit(element, paths));
  if (!isJsonObject(value)) return value;
  return mapFields(value, (name, field) => omit(field, paths.get(name)));
}

/** Leaves out the fields for which `change` gives `undefined`. */
function mapFields(object: object, change: (name: string, value: unknown) => unknown): object {
  const changed = Object.entries(object).map(
    ([name, value]) => [name, change(name, value)] as const,
  );
  return Object.fromEntries(changed.filter(([, value]) => value !== undefined));
}
