import { isDeepStrictEqual } from 'node:util';
import { applyMergePatch, isJsonObject, type JsonObject } from '@gybe/sol-models';
import { problem } from '../../kubernetes/parameters.js';
import type { ChartSettings } from '../../plan-request.js';
import type { PropertyLinks, ReleaseSpec, VduLinks } from '../plan-data.js';
import { readPath, valueAt, withValue } from '../values.js';
import type { Configuration } from './parameters.js';

// The values that an instance's configurable properties set. They win over all others.

const pathOf = (key: string) => readPath(key, 'gybe.value');

/** Returns the values without those that properties have set, so that an unset one leaves no trace. */
export function withoutSettings({ values, settings }: ReleaseSpec & PropertyLinks): JsonObject {
  return (settings?.paths ?? []).reduce(without, values);
}

export function withSettings(
  configuration: Configuration,
  { values: settings, hidden }: ChartSettings = { values: [], hidden: [] },
): Configuration {
  if (settings.length === 0) return configuration;
  const values = settings.reduce(
    (result, { path, value }) => withValue(without(result, path), pathOf(path), value),
    configuration.values,
  );
  return {
    ...configuration,
    values,
    settings: { paths: settings.map(({ path }) => path), hidden },
  };
}

function without(values: JsonObject, key: string): JsonObject {
  const drop = (node: JsonObject, [name = '', ...rest]: string[]): JsonObject => {
    const child = node[name];
    if (rest.length === 0) return applyMergePatch(node, { [name]: null });
    return isJsonObject(child) ? { ...node, [name]: drop(child, rest) } : node;
  };
  return drop(values, pathOf(key).map(String));
}

/** A scale writes such a value, so the property would be overruled in silence. */
export function refuseSettingOfSize({ valueNames }: VduLinks, settings?: ChartSettings): void {
  for (const [vduId, { replica }] of Object.entries(valueNames)) {
    const clash = settings?.values.find(({ path }) => `${replica}.`.startsWith(`${path}.`));
    if (!clash) continue;
    throw problem(
      `the configurable property ${clash.property} would set ${replica}, the size of ${vduId}`,
    );
  }
}

/** `given` has the request's own values. */
export function notesOnSettings(given: JsonObject, settings?: ChartSettings): string[] {
  return (settings?.values ?? [])
    .filter(({ path, value }) => !isDeepStrictEqual(valueAt(given, pathOf(path)) ?? value, value))
    .map(
      ({ path, property }) =>
        `The value given for ${path} is not used, as the configurable property ${property} sets it.`,
    );
}
