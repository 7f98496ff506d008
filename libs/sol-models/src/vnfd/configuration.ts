import { applyMergePatch, isJsonObject, type JsonObject } from '../json.js';
import { isStandardProperty, vendorProperties } from './configurable-properties.js';
import type { Flavour, Vnfd } from './model.js';
import type { Template } from './tosca/topology.js';

// How `vnfConfigurableProperties` reach a function. A vendor's property may stand beside the
// standard ones or below `additionalConfigurableProperties`, and has the same name in both places.

const ADDITIONAL = 'additionalConfigurableProperties';
const VALUE_KEY = 'gybe.value.';
export const CONFIGURATION_INTERFACE = 'vnf_configuration';

/** The properties that a flavour has a way for. None has both. */
export interface ConfigurationWays {
  /** The path of a chart's value, by the name of the property that sets it. */
  chart: Record<string, string>;
  /** The names of those that go to the function's `/vnfconfig/v1`. */
  api: string[];
}

/** Reads the `gybe.value.NAME: PATH` entries of a VNF node's metadata. */
export function readChartValues(vnf: Template | undefined): Record<string, string> {
  const metadata = vnf?.field.get('metadata');
  const entries = metadata?.kind === 'mapping' ? metadata.values() : [];
  const mapped = entries
    .filter(({ name }) => name.startsWith(VALUE_KEY))
    .map((entry): [string, string] => {
      const name = entry.name.slice(VALUE_KEY.length);
      if (!name || isStandardProperty(name)) {
        throw entry.error(`${VALUE_KEY} must be followed by the name of a vendor's own property`);
      }
      if (!/^(?:\\.|[^\\.[\]])+(?:\.(?:\\.|[^\\.[\]])+)*$/.test(entry.text())) {
        throw entry.error(`${entry.name} must be a path like a.b.c, with no list index`);
      }
      return [name, entry.text()];
    });
  return Object.fromEntries(mapped);
}

export function configurationWays(vnfd: Vnfd, flavour: Flavour): ConfigurationWays {
  const chart = { ...vnfd.chartValues, ...flavour.chartValues };
  const declared = flavour.interfaces?.has(CONFIGURATION_INTERFACE) ? vendorProperties(vnfd) : [];
  return { chart, api: declared.filter((name) => !Object.hasOwn(chart, name)) };
}

export function namesWithWay({ chart, api }: ConfigurationWays): string[] {
  return [...Object.keys(chart), ...api];
}

/** Those of the named properties that are set, side by side. The outer place wins. */
export function pickProperties(properties: JsonObject | undefined, names: string[]): JsonObject {
  const all = new Map([
    ...Object.entries(additionalIn(properties)),
    ...Object.entries(properties ?? {}),
  ]);
  return Object.fromEntries(
    names.flatMap((name) => (all.has(name) ? [[name, all.get(name)]] : [])),
  );
}

/** The names that are set in both places, so that the inner one has no effect. */
export function shadowedProperties(properties: JsonObject = {}): string[] {
  return Object.keys(additionalIn(properties)).filter((name) => Object.hasOwn(properties, name));
}

/** Returns `properties` with the named ones as `source` has them: set in the same place, or unset. */
export function withPropertiesOf(
  properties: JsonObject | undefined,
  source: JsonObject,
  names: string[],
): JsonObject | undefined {
  if (names.length === 0) return properties;
  const replace = (target: JsonObject = {}, from: JsonObject) => {
    const others = Object.entries(target).filter(([name]) => !names.includes(name));
    const taken = Object.entries(from).filter(([name]) => names.includes(name));
    return Object.fromEntries([...others, ...taken]);
  };
  const inner = replace(additionalIn(properties), additionalIn(source));
  const outer = applyMergePatch(replace(properties, source), { [ADDITIONAL]: null });
  return Object.keys(inner).length > 0 ? { ...outer, [ADDITIONAL]: inner } : outer;
}

function additionalIn(properties: JsonObject = {}): JsonObject {
  return isJsonObject(properties[ADDITIONAL]) ? properties[ADDITIONAL] : {};
}
