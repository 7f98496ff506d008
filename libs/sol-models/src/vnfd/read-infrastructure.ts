import { isJsonObject } from '../json.js';
import type {
  ComputeNode,
  ConnectionPoint,
  Infrastructure,
  PlacementRule,
  VirtualCp,
} from './model.js';
import {
  CONNECTION_POINT,
  POLICIES,
  STORAGE,
  VDU,
  VIRTUAL_CP,
  VIRTUAL_LINK,
} from './tosca/etsi-types.js';
import type { Field } from './tosca/field.js';
import type { Template, Topology } from './tosca/topology.js';

export function readInfrastructure(topology: Topology): Infrastructure {
  const names = (type: string) => topology.nodesOf(type).map(({ name }) => name);
  const links = names(VIRTUAL_LINK);
  const vduIds = new Set(names(VDU));
  return {
    computes: topology.nodesOf(VDU).map(readCompute),
    storages: topology.nodesOf(STORAGE).map((node) => ({
      id: node.name,
      imageName: imageName(node),
    })),
    connectionPoints: topology.nodesOf(CONNECTION_POINT).flatMap((node) => readCp(node, links)),
    links,
    placementRules: [
      ...readRules(topology, 'AFFINITY', vduIds),
      ...readRules(topology, 'ANTI_AFFINITY', vduIds),
    ],
  };
}

/** The ports serve only to recognise a Service, so what is not understood of them is passed over. */
export function readVirtualCps(topology: Topology): VirtualCp[] {
  const inEach = (list: unknown[], key: string) =>
    list.filter(isJsonObject).flatMap((each) => each[key]);
  return topology.nodesOf(VIRTUAL_CP).map((node) => {
    const services = [node.property('additionalServiceData')?.json()].flat();
    const ports = inEach(inEach(services, 'portData'), 'port').map(Number);
    return {
      id: node.name,
      vduIds: required(node, 'target'),
      ports: ports.filter(Number.isInteger),
    };
  });
}

function readCompute(node: Template): ComputeNode {
  const requested = ['capabilities', 'virtual_compute', 'properties']
    .reduce((field: Field | undefined, key) => field?.get(key), node.field)
    ?.get('requested_additional_capabilities');
  // The capabilities are a map with any keys. Tacker reads the one named `properties`.
  const capability = requested?.get('properties') ?? requested?.values()[0];
  return {
    id: node.name,
    flavorName: capability?.get('requested_additional_capability_name')?.text(),
    imageName: imageName(node),
    storageIds: required(node, 'virtual_storage'),
  };
}

function imageName(node: Template): string | undefined {
  return node.property('sw_image_data')?.get('name')?.text();
}

function readCp(node: Template, links: string[]): ConnectionPoint[] {
  const [vduId] = required(node, 'virtual_binding');
  const linkId = required(node, 'virtual_link').find((name) => links.includes(name));
  return vduId === undefined ? [] : [{ id: node.name, vduId, linkId }];
}

function required(node: Template, requirement: string): string[] {
  return (node.field.get('requirements')?.members() ?? [])
    .filter(({ name }) => name === requirement)
    .flatMap((field) => field.shortOr('node') ?? [])
    .flatMap((target) => target.items().map((item) => item.text()));
}

function readRules(topology: Topology, type: PlacementRule['type'], vduIds: ReadonlySet<string>) {
  const policies = topology.policiesOf(
    type === 'AFFINITY' ? POLICIES.affinity : POLICIES.antiAffinity,
  );
  return policies.flatMap((policy): PlacementRule[] => {
    const scope = policy.property('scope')?.text();
    if (scope !== 'zone' && scope !== 'nfvi_node') return [];
    const targets = new Set(topology.targetsOf(policy).map((target) => target.text()));
    return [{ type, scope, vduIds: [...targets].filter((id) => vduIds.has(id)) }];
  });
}
