import { isJsonObject, type JsonObject } from '@gybe/sol-models';
import { problem } from '../kubernetes/parameters.js';

const MAX_PARAMETERS = 2000;
const MAX_DEPTH = 30;
const MAX_INDEX = 999;
/** An index fills its list up to there, so a short key can stand for very many items. */
const MAX_FILLED_ITEMS = 50_000;
/**
 * Helm needs about 200 bytes of memory for each value, and values add up over the changes of an
 * instance.
 */
const MAX_VALUES = 500_000;
/** Helm reads a number in a values file as a float, and prints this one as `1e+06`. */
const FIRST_MISPRINTED = 1_000_000;

const PAIR = /((?:\\.|[^\\=,])+)=(?:\{((?:\\.|[^\\}])*)\}|(?!\{)((?:\\.|[^\\,])*))(?:,|$)/gsy;
const ITEM = /((?:\\.|[^\\,])*),/gs;

type Path = (string | number)[];

/**
 * Merges `helm_parameters` over `base`. A key at the top is a path, as for `--set`. Helm replaces a
 * list whole, so a list that a path leads into is first copied from the chart's `defaults`.
 * A text at the top gets the type that `--set` would give it, unless the parameters are typed already.
 */
export function withParameters(
  base: JsonObject,
  parameters: unknown,
  defaults: JsonObject = {},
  { isTyped = false } = {},
): JsonObject {
  if (!isJsonObject(parameters)) throw problem('helm_parameters must be an object');
  const entries = Object.entries(parameters);
  if (entries.length > MAX_PARAMETERS) {
    throw problem(`helm_parameters may have at most ${MAX_PARAMETERS} keys. Nest the values`);
  }
  const editor = new ValuesEditor(base, defaults);
  for (const [key, value] of entries) {
    editor.set(readPath(key, 'helm_parameters'), isText(value) && !isTyped ? typed(value) : value);
  }
  if (leavesOf(editor.values).length > MAX_VALUES) {
    throw problem(`helm_parameters would give the chart more than ${MAX_VALUES} values`);
  }
  return editor.values;
}

/** Returns `values` with the chart's own copy of each list that one of the paths leads into. */
export function withListsOn(values: JsonObject, paths: Path[], defaults: JsonObject): JsonObject {
  const editor = new ValuesEditor(values, defaults);
  for (const path of paths.filter(hasIndex)) editor.reach(path);
  return editor.values;
}

export function hasIndex(path: Path): boolean {
  return path.some((part) => typeof part === 'number');
}

/** `a.b[0].c\.d` gives `['a', 'b', 0, 'c.d']`. `field` is where the request has the key. */
export function readPath(key: string, field: string): Path {
  const token = /(?:^(?!\.)|(?<!^)\.)((?:\\.|[^\\.[\]])+)|(?<!^)\[(\d+)\]/gsy;
  const matches = [...key.matchAll(token)];
  const path = matches.map(([, name, index]) => name?.replace(/\\(.)/gs, '$1') ?? Number(index));
  const invalid = (message: string) => problem(`${field}: the key '${key}' ${message}`);
  if (key === '' || matches.map(([text]) => text).join('') !== key) {
    throw invalid('must look like a.b[0].c, with a backslash before a dot inside a name');
  }
  if (path.length > MAX_DEPTH) throw invalid(`has more than ${MAX_DEPTH} parts`);
  if (path.some((part) => typeof part === 'number' && part > MAX_INDEX)) {
    throw invalid(`has an index above ${MAX_INDEX}`);
  }
  return path;
}

/**
 * Reads an argument of `--set` as far as it is well formed, and types nothing. See
 * https://helm.sh/docs/intro/using_helm/#the-format-and-limitations-of---set
 */
export function readSetLine(line: string) {
  const unescaped = (text = '') => text.replace(/\\(.)/gs, '$1');
  const matches = [...line.matchAll(PAIR)];
  const pairs = matches.map(([, key = '', list, scalar]): [string, string | string[]] => {
    const items = list ? [...`${list},`.matchAll(ITEM)].map(([, item]) => unescaped(item)) : [];
    return [key, list === undefined ? unescaped(scalar) : items];
  });
  return { pairs, isWhole: line !== '' && matches.map(([pair]) => pair).join('') === line };
}

/** The reverse of `readPath`, for a path without an index. */
export function keyOfPath(path: string[]): string {
  return path.map((name) => name.replace(/[\\.[\]]/g, '\\$&')).join('.');
}

export function valueAt(values: JsonObject, path: Path): unknown {
  return path.reduce<unknown>(childOf, values);
}

export function withValue(values: JsonObject, path: Path, value: unknown): JsonObject {
  const editor = new ValuesEditor(values, {});
  editor.set(path, value);
  return editor.values;
}

/** Changes a copy in place, so that many keys cost no more than their sum. */
class ValuesEditor {
  readonly values: JsonObject;
  private filledItems = 0;

  constructor(
    base: JsonObject,
    private readonly defaults: JsonObject,
  ) {
    this.values = copyOf(base);
  }

  set(path: Path, value: unknown): void {
    const parent = this.reach(path);
    const key = path.at(-1) ?? '';
    put(parent, key, mergeValues(childOf(parent, key), copyOf(value)));
  }

  /** Makes what leads to the end of the path, and returns the last map or list on the way. */
  reach(path: Path): object {
    let node: object = this.values;
    let fallback: unknown = this.defaults;
    for (const [at, part] of path.slice(0, -1).entries()) {
      const [next, own] = [path[at + 1], childOf(node, part)];
      // Helm takes no default from inside a list that is given, or from below a null.
      fallback = Array.isArray(node) || own === null ? undefined : childOf(fallback, part);
      const child =
        typeof next === 'number' ? this.listOf(own ?? copyOf(fallback ?? null), next) : mapOf(own);
      put(node, part, child);
      node = child;
    }
    return node;
  }

  private listOf(value: unknown, index: number): unknown[] {
    const items: unknown[] = Array.isArray(value) ? value : [];
    this.filledItems += Math.max(index - items.length, 0);
    if (this.filledItems > MAX_FILLED_ITEMS) {
      throw problem(
        `helm_parameters: the indexes in its keys skip more than ${MAX_FILLED_ITEMS} list items in all`,
      );
    }
    while (items.length <= index) items.push(null);
    return items;
  }
}

function mapOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

function copyOf<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}

function childOf(node: unknown, key: string | number): unknown {
  const isThere = typeof node === 'object' && node !== null && Object.hasOwn(node, key);
  return isThere ? Reflect.get(node, key) : undefined;
}

/** An assignment to `__proto__` would not make a key. */
function put(node: object, key: string | number, value: unknown): void {
  Object.defineProperty(node, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Unlike a merge patch it keeps `null`, by which Helm removes one of the chart's defaults. */
export function mergeValues(node: unknown, value: unknown): unknown {
  if (!isJsonObject(node) || !isJsonObject(value)) return value;
  const entries = new Map(Object.entries(node));
  for (const [key, each] of Object.entries(value))
    entries.set(key, mergeValues(entries.get(key), each));
  return Object.fromEntries(entries);
}

/**
 * Returns `parameters` with the integers that `--set` would make of texts of seven digits or more,
 * or `undefined` if it has none. `withParameters` leaves those as text.
 */
export function withLargeIntegers(parameters: unknown): JsonObject | undefined {
  const changes = Object.entries(mapOf(parameters))
    .filter((entry): entry is [string, string] => isText(entry[1]))
    .map(([key, text]) => [key, typed(text, Number.MAX_SAFE_INTEGER)] as const)
    .filter(([, value]) => leavesOf(value).some(isLargeInteger));
  return changes.length > 0 ? { ...mapOf(parameters), ...Object.fromEntries(changes) } : undefined;
}

/** Gives a text the type that `--set` would. A comma separates only the items of `{a,b}`. */
function typed(text: string, maxInteger = FIRST_MISPRINTED - 1): unknown {
  const items = /^\{([^{}"]*)\}$/.exec(text)?.[1];
  if (items === undefined) return typedScalar(text, maxInteger);
  return items === '' ? [] : items.split(',').map((item) => typedScalar(item, maxInteger));
}

/** See `typedVal` in Helm's pkg/strvals/parser.go. */
function typedScalar(text: string, maxInteger: number): unknown {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  const isInteger = /^(0|-?[1-9]\d*)$/.test(text) && Math.abs(Number(text)) <= maxInteger;
  return isInteger ? Number(text) : text;
}

/** A template prints such a number with an exponent, and `keepIntegers` cannot prevent that. */
export function isMisprinted(value: unknown): boolean {
  return isLarge(value) && !Number.isSafeInteger(value);
}

/** A template would print such an integer with an exponent, but for `keepIntegers`. */
export function isLargeInteger(value: unknown): boolean {
  return isLarge(value) && Number.isSafeInteger(value);
}

function isLarge(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) >= FIRST_MISPRINTED;
}

/** Returns every text, number, boolean and null in `value`. */
export function leavesOf(value: unknown): unknown[] {
  return typeof value === 'object' && value ? Object.values(value).flatMap(leavesOf) : [value];
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}
