import {
  keyOfPath,
  mergeValues,
  readSetLine,
  withParameters,
} from '@gybe/infra-drivers/package-readers';
import { parseValuesFile, type JsonObject } from '@gybe/sol-models';
import { readTextOrStdin } from '../client/text-file.js';

/** Each flag may be repeated. */
export interface ValuesOptions {
  values?: string[];
  set?: string[];
  setString?: string[];
  setFile?: string[];
  setLiteral?: string[];
}

/** A key is a path such as `a.b[0].c`, with a backslash before a dot inside a name. */
type Setting = [key: string, value: unknown];

export const NO_CHART = 'Values are for a Helm chart, and this deploys none.';

/** These are the `additionalParams` that hold values. */
export const VALUES_PARAMS = ['helm_parameters', 'helm_parameters_typed'];

export function hasValues(params: JsonObject): boolean {
  return VALUES_PARAMS.some((key) => key in params);
}

export function valuesIn(params: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(params).filter(([key]) => VALUES_PARAMS.includes(key)));
}

/** Returns a request's `additionalParams` with the flags' values laid over its own. */
export async function withValues(params: JsonObject, options: ValuesOptions): Promise<JsonObject> {
  const settings = await readSettings(options);
  if (settings.length === 0) return params;
  const own = Object.entries<unknown>({ ...(params.helm_parameters as JsonObject | undefined) });
  // Gybe is told to type no text, so those of a request file are typed here, as it would have.
  const asTyped = (value: unknown) =>
    params.helm_parameters_typed === true ? value : withParameters({}, { value }).value;
  const values = new Map(own.map(([key, value]) => [key, asTyped(value)]));
  // The conductor applies the keys in order, so one that is set again moves to the end.
  for (const [key, value] of settings) {
    const merged = mergeValues(values.get(key), value);
    values.delete(key);
    values.set(key, merged);
  }
  return { ...params, helm_parameters: Object.fromEntries(values), helm_parameters_typed: true };
}

/**
 * Returns what the flags set, the weakest first. As with Helm, the kind of flag counts before its
 * place. See https://github.com/helm/helm/blob/v3.19.0/pkg/cli/values/options.go
 */
async function readSettings(options: ValuesOptions): Promise<Setting[]> {
  const { values = [], set = [], setString = [], setFile = [], setLiteral = [] } = options;
  const readFile = (file: string) => readTextOrStdin(file, 'the file of --set-file');
  return [
    ...settingsOf(await readValuesFiles(values.flatMap((files) => files.split(',')))),
    ...(await readPairs('--set', set, typed)),
    ...(await readPairs('--set-string', setString, (text) => text)),
    ...(await readPairs('--set-file', setFile, readFile)),
    ...setLiteral.map(readLiteral),
  ];
}

/** A later file wins. */
export async function readValuesFiles(files: string[]): Promise<JsonObject> {
  let values: unknown = {};
  for (const file of files) {
    const text = await readTextOrStdin(file, 'the values file');
    values = parseValuesFile(text, file === '-' ? 'stdin' : file).reduce(mergeValues, values);
  }
  return values as JsonObject;
}

function settingsOf(values: JsonObject): Setting[] {
  return Object.entries(values).map(([name, value]) => [keyOfPath([name]), value]);
}

/** Returns the `additionalParams` that give a chart these values, as a values file would. */
export function parametersOf(values: JsonObject): { helm_parameters?: JsonObject } & JsonObject {
  const settings = settingsOf(values);
  if (settings.length === 0) return {};
  return { helm_parameters: Object.fromEntries(settings), helm_parameters_typed: true };
}

async function readPairs(flag: string, lines: string[], read: (text: string) => unknown) {
  const settings: Setting[] = [];
  for (const line of lines) {
    const { pairs, isWhole } = readSetLine(line);
    if (!isWhole) {
      // The rest of the line may be part of a password, so only a key is repeated.
      const key = pairs.at(-1)?.[0];
      throw new Error(
        `${flag} takes key=value or key={a,b}, with commas between several` +
          `${key ? `, and what follows ${key} is neither` : ''}. Write a comma in a value as \\,`,
      );
    }
    for (const [key, value] of pairs) {
      settings.push([
        key,
        await (Array.isArray(value) ? Promise.all(value.map((item) => read(item))) : read(value)),
      ]);
    }
  }
  return settings;
}

function readLiteral(line: string): Setting {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(line) ?? [];
  if (key === undefined) throw new Error('--set-literal takes key=value.');
  return [key, value];
}

/**
 * See `typedVal` in Helm's pkg/strvals/parser.go. An integer that JSON cannot carry exactly stays
 * text, which prints the same.
 */
function typed(text: string): unknown {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  const isInteger = /^(0|[1-9]\d*|[-+]\d+)$/.test(text) && Number.isSafeInteger(Number(text));
  return isInteger ? Number(text) : text;
}
