import { configurableProperties, declaredProperties } from './configurable-properties.js';
import { readChartValues } from './configuration.js';
import type { Flavour, SoftwareImage, Vnfd, VnfdIdentity } from './model.js';
import type { PackageFiles } from './package-files.js';
import { readSoftwareImages } from './read-artifacts.js';
import { readFlavour } from './read-flavour.js';
import { loadDefinitions } from './tosca/definitions.js';
import { isEtsiTypesFile, VNF } from './tosca/etsi-types.js';
import type { Field } from './tosca/field.js';
import { checkKeys } from './tosca/stray-keys.js';
import { Topology, type Template } from './tosca/topology.js';
import { Types } from './tosca/types.js';

export interface VnfdEntry {
  path: string;
  /**
   * It is set if no TOSCA.meta names the file, which must then have a name and a version in its
   * `metadata`.
   */
  standsAlone?: boolean;
}

const MAX_IDENTITY_LENGTH = 255;

/**
 * Reads and checks a SOL001 descriptor. With `isNew` it also refuses misspelt and misplaced keys.
 * That check is left out for a package that is already in use, which must still open.
 *
 * @throws SourceError
 */
export async function readVnfd(
  { path, standsAlone }: VnfdEntry,
  files: PackageFiles,
  { isNew = false } = {},
): Promise<{ vnfd: Vnfd; softwareImages: SoftwareImage[] }> {
  const definitions = await loadDefinitions(path, files);
  const { entry, documents } = definitions;
  entry.require('tosca_definitions_version');
  if (standsAlone) {
    for (const key of ['template_name', 'template_version']) entry.require('metadata').require(key);
  }

  const types = new Types(definitions);
  const top = new Topology(entry.require('topology_template'), types);
  const vnf = top.vnfNode();
  if (!vnf) throw top.field.error(`no node has a type that derives from ${VNF}`);

  const others = [...documents.values()]
    .filter((document) => document !== entry)
    .flatMap((document) => document.get('topology_template') ?? [])
    .map((template) => new Topology(template, types));
  if (isNew) checkKeys(documents.values(), [top, ...others]);
  const topologies = flavourTopologies(top, others);
  return {
    vnfd: {
      identity: readIdentity(vnf),
      configurableProperties: configurableProperties(vnf, types),
      declaredProperties: declaredProperties(vnf, types),
      chartValues: readChartValues(vnf),
      flavours: readFlavours(topologies, files.paths, isNew),
    },
    softwareImages: readSoftwareImages(topologies, types, files.paths),
  };
}

/**
 * Lists the paths of a descriptor's files, entry first, with the package's copies of ETSI's types.
 */
export async function descriptorFiles(entry: string, files: PackageFiles): Promise<string[]> {
  const { documents } = await loadDefinitions(entry, files);
  return [...new Set([...documents.keys(), ...[...files.paths].filter(isEtsiTypesFile)])];
}

function readIdentity(vnf: Template): VnfdIdentity {
  const text = (name: string) => {
    const field = vnf.require(name);
    if (field.text().trim() && field.text().length <= MAX_IDENTITY_LENGTH) return field.text();
    throw field.error(`${name} must have 1 to ${MAX_IDENTITY_LENGTH} characters`);
  };
  return {
    vnfdId: text('descriptor_id'),
    vnfProvider: text('provider'),
    vnfProductName: text('product_name'),
    vnfSoftwareVersion: text('software_version'),
    vnfdVersion: text('descriptor_version'),
  };
}

/** The top-level file is a flavour itself when it has VDUs, as in a descriptor of one file. */
function flavourTopologies(top: Topology, others: Topology[]): Topology[] {
  const hasVdus = (topology: Topology) => topology.vduNodes().length > 0;
  const flavours = others.filter(
    (other) => other.field.get('substitution_mappings') ?? hasVdus(other),
  );
  if (hasVdus(top)) return [top, ...flavours];
  if (flavours.length > 0) return flavours;
  throw top.field.error('there is no flavour: no VDU here, and no file with substitution_mappings');
}

function readFlavours(
  topologies: Topology[],
  paths: ReadonlySet<string>,
  isNew: boolean,
): Map<string, Flavour> {
  const files = new Map<string, string>();
  const flavours = new Map<string, Flavour>();
  for (const topology of topologies) {
    const field = flavourId(topology);
    const id = field.text();
    const otherFile = files.get(id);
    if (otherFile) throw field.error(`flavour "${id}" is also defined in ${otherFile}`);
    files.set(id, topology.field.file);
    flavours.set(id, readFlavour(id, topology, paths, isNew));
  }
  return flavours;
}

function flavourId(topology: Topology): Field {
  const mappings = topology.field.get('substitution_mappings');
  const named = (properties?: Field) =>
    properties?.members().find(({ name }) => name === 'flavour_id');
  const mapped = named(mappings?.get('properties'))?.shortOr('value');
  const filtered = named(mappings?.get('substitution_filter')?.get('properties'))?.items()[0];
  // A list maps the property to an input, and says nothing of its value.
  const id =
    (mapped?.kind === 'scalar' ? mapped : undefined) ??
    filtered?.shortOr('equal') ??
    topology.vnfNode()?.property('flavour_id');
  if (id) return id;
  throw (mappings ?? topology.field).error('substitution_mappings gives no properties.flavour_id');
}
