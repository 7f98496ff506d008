import { nearMiss } from '../../validator.js';
import { CONTAINER_VDU, POLICIES, STORAGE, VDU, VNF } from './etsi-types.js';
import type { Field } from './field.js';
import type { Template, Topology } from './topology.js';

// A misspelt or wrongly indented key would be ignored, and the VNF would silently lack that part.

const FILE_KEYS = [
  ...['tosca_definitions_version', 'description', 'metadata', 'namespace', 'dsl_definitions'],
  ...['repositories', 'imports', 'topology_template', 'artifact_types', 'data_types'],
  ...['capability_types', 'interface_types', 'relationship_types', 'node_types', 'group_types'],
  'policy_types',
];
const TOPOLOGY_SECTIONS = ['substitution_mappings', 'node_templates', 'groups', 'policies'];
const TEMPLATE_KEYS = ['properties', 'requirements', 'artifacts', 'interfaces', 'targets'];
/**
 * These are the optional properties that Gybe reads, by type. A misspelt required one is already
 * reported as missing.
 */
const OPTIONAL_PROPERTIES = Object.entries({
  [VNF]: ['configurable_properties'],
  [VDU]: ['vdu_profile', 'sw_image_data'],
  [CONTAINER_VDU]: ['vdu_profile', 'mcio_identification_data'],
  [STORAGE]: ['sw_image_data'],
  [POLICIES.coordinations]: ['actions'],
  [POLICIES.packageChange]: ['actions'],
  [POLICIES.interfaces]: ['details'],
  [POLICIES.levels]: ['default_level'],
});

/**
 * Refuses keys that look like a misspelt or misplaced form of a known key.
 *
 * @throws SourceError
 */
export function checkKeys(files: Iterable<Field>, topologies: Topology[]): void {
  for (const file of files) {
    refuseMisplaced(file, TOPOLOGY_SECTIONS, 'inside topology_template; indent it');
    refuseNearMisses(file, FILE_KEYS);
  }
  for (const topology of topologies) {
    refuseNearMisses(topology.field, TOPOLOGY_SECTIONS);
    for (const template of [...topology.allNodes(), ...topology.policies]) checkTemplate(template);
  }
}

function checkTemplate({ field, type }: Template): void {
  const optional = OPTIONAL_PROPERTIES.flatMap(([name, keys]) => (type.is(name) ? keys : []));
  refuseMisplaced(field, TOPOLOGY_SECTIONS, 'directly in topology_template; indent it less');
  refuseMisplaced(field, optional, 'inside properties; indent it');
  refuseNearMisses(field, TEMPLATE_KEYS);
  const properties = field.get('properties');
  if (properties) refuseNearMisses(properties, optional, type.propertyNames());
}

function refuseMisplaced(parent: Field, keys: string[], advice: string): void {
  for (const key of parent.keys()) {
    const meant = nearMiss(key, keys);
    if (meant) throw parent.errorAt(key, `${meant} belongs ${advice}`);
  }
}

function refuseNearMisses(parent: Field, known: string[], declared = new Set<string>()): void {
  const keys = parent.keys();
  const absent = known.filter((key) => !keys.includes(key));
  for (const key of keys.filter((each) => !known.includes(each) && !declared.has(each))) {
    const meant = nearMiss(key, absent);
    if (meant)
      throw parent.errorAt(key, `${parent.name} has no key ${key}; did you mean ${meant}?`);
  }
}
