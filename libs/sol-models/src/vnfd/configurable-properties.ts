import { isJsonObject } from '../json.js';
import type { JsonObject } from '../json.js';
import { AUTOMATION_PROPERTIES } from '../lcm/requests.js';
import { MAX_NAME_LENGTH } from '../validator.js';
import type { Vnfd } from './model.js';
import type { Field } from './tosca/field.js';
import type { Template } from './tosca/topology.js';
import type { TypeHierarchy, Types } from './tosca/types.js';

const PROPERTY = 'configurable_properties';
const ADDITIONAL = 'additional_configurable_properties';
const MAX_TYPE_NESTING = 32;

const SWITCHES = new Set(['is_autoheal_enabled', 'is_autoscale_enabled']);

/** A vendor's own properties keep their names. */
const API_NAMES = new Map([
  ['is_autoheal_enabled', 'isAutohealEnabled'],
  ['is_autoscale_enabled', 'isAutoscaleEnabled'],
  ['vnfm_interface_info', 'vnfmInterfaceInfo'],
  ['vnfm_oauth_server_info', 'vnfmOauthServerInfo'],
  ['vnf_oauth_server_info', 'vnfOauthServerInfo'],
  [ADDITIONAL, 'additionalConfigurableProperties'],
]);

const STANDARD_NAMES = new Set([
  ...API_NAMES.values(),
  ...Object.keys(AUTOMATION_PROPERTIES),
  'is_writable_anytime',
]);

/**
 * The node's own values win over the default of its type, which wins over the defaults of the data
 * type.
 */
export function configurableProperties(vnf: Template, types: Types): JsonObject {
  return withApiNames(overlay(defaultOf(vnf.type, PROPERTY, types, []), ownValues(vnf)));
}

/** Leaves out the defaults, which would override what the top-level node sets. */
export function ownConfigurableProperties(vnf: Template | undefined): JsonObject {
  return withApiNames(vnf && ownValues(vnf));
}

/** The names in the data type of the properties, and in that of the additional ones. */
export function declaredProperties(vnf: Template, types: Types): string[] {
  const typeOf = (owner: TypeHierarchy | undefined, property: string) => {
    const reference = owner?.inherited(property, 'type');
    return reference && types.resolve('data_types', reference);
  };
  const main = typeOf(vnf.type, PROPERTY);
  return [main, typeOf(main, ADDITIONAL)].flatMap((type) => [...(type?.propertyNames() ?? [])]);
}

/** Whether ETSI or Gybe gives a property its meaning, so that it is not the function's own. */
export function isStandardProperty(name: string): boolean {
  return STANDARD_NAMES.has(name);
}

/** The function's own properties, which the descriptor declares or gives a value. */
export function vendorProperties(vnfd: Vnfd): string[] {
  const names = [vnfd, ...vnfd.flavours.values()].flatMap((each) => [
    ...namesIn(each.configurableProperties),
    ...Object.keys(each.chartValues ?? {}),
  ]);
  return [...new Set([...(vnfd.declaredProperties ?? []), ...names])].filter(
    (name) => !isStandardProperty(name) && !API_NAMES.has(name),
  );
}

/** The names that `patch` sets, and that neither the descriptor nor Gybe knows. */
export function undeclaredProperties(vnfd: Vnfd, patch: JsonObject): string[] {
  const declared = new Set([...STANDARD_NAMES, ...vendorProperties(vnfd)]);
  return namesIn(patch).flatMap((name) =>
    declared.has(name) ? [] : name.slice(0, MAX_NAME_LENGTH),
  );
}

/** Clients write an additional property either beside the standard ones or below their own key. */
function namesIn({ additionalConfigurableProperties: more, ...main }: JsonObject): string[] {
  const entries = [main, isJsonObject(more) ? more : {}].flatMap((each) => Object.entries(each));
  return entries.flatMap(([name, value]) => (value === null ? [] : name));
}

function ownValues(vnf: Template): unknown {
  return valueOf(PROPERTY, vnf.ownProperty(PROPERTY));
}

/** `enclosing` holds the data types being expanded, since one may contain itself. */
function defaultOf(
  owner: TypeHierarchy,
  property: string,
  types: Types,
  enclosing: string[],
): unknown {
  const declared = valueOf(property, owner.inherited(property, 'default'));
  const reference = owner.inherited(property, 'type');
  if (!reference || enclosing.includes(reference.text())) return declared;
  if (enclosing.length >= MAX_TYPE_NESTING) {
    throw reference.error(`data types are nested more than ${MAX_TYPE_NESTING} levels deep`);
  }

  const type = types.resolve('data_types', reference);
  const defaults = [...type.propertyNames()]
    .map((name) => [name, defaultOf(type, name, types, [...enclosing, reference.text()])] as const)
    .filter(([, value]) => value !== undefined);
  return defaults.length > 0 ? overlay(Object.fromEntries(defaults), declared) : declared;
}

function valueOf(property: string, field: Field | undefined): unknown {
  if (!field) return undefined;
  if (property !== PROPERTY) return SWITCHES.has(property) ? field.boolean() : field.json();
  return Object.fromEntries(
    field.values().map((value) => [value.name, valueOf(value.name, value)]),
  );
}

function overlay(under: unknown, over: unknown): unknown {
  if (!isJsonObject(under) || !isJsonObject(over)) return over ?? under;
  const merged = new Map(Object.entries(under));
  for (const [key, value] of Object.entries(over)) merged.set(key, overlay(merged.get(key), value));
  return Object.fromEntries(merged);
}

function withApiNames(values: unknown): JsonObject {
  const entries = isJsonObject(values) ? Object.entries(values) : [];
  return Object.fromEntries(entries.map(([name, value]) => [API_NAMES.get(name) ?? name, value]));
}
