import { SourceError } from '../yaml/source-error.js';
import { ownConfigurableProperties } from './configurable-properties.js';
import { readChartValues } from './configuration.js';
import {
  SELF_SIZED,
  TEMPLATE_KEY,
  type Flavour,
  type InstantiationLevel,
  type ScalingAspect,
  type Vdu,
} from './model.js';
import { readHooks, readMciops } from './read-artifacts.js';
import { lookUp, readAspects, recordCount } from './read-aspects.js';
import { readCoordination } from './read-coordination.js';
import { readInfrastructure, readVirtualCps } from './read-infrastructure.js';
import { readInterfaces } from './read-interfaces.js';
import { POLICIES } from './tosca/etsi-types.js';
import type { Field } from './tosca/field.js';
import type { Template, Topology } from './tosca/topology.js';

export function readFlavour(
  id: string,
  topology: Topology,
  paths: ReadonlySet<string>,
  isNew: boolean,
): Flavour {
  // A package may have been onboarded before these policies were checked, and must still open.
  const unlessFaulty = <T>(read: (topology: Topology) => T): T | undefined => {
    try {
      return read(topology);
    } catch (error) {
      if (isNew || !(error instanceof SourceError)) throw error;
      return undefined;
    }
  };
  topology.checkReferences();
  const vdus = readVdus(topology);
  const aspects = readAspects(topology, vdus);
  return {
    id,
    configurableProperties: ownConfigurableProperties(topology.vnfNode()),
    vdus,
    aspects,
    ...readLevels(topology, vdus, aspects),
    infrastructure: readInfrastructure(topology),
    virtualCps: readVirtualCps(topology),
    mciops: readMciops(topology, paths),
    chartValues: readChartValues(topology.vnfNode()),
    hooks: readHooks(topology, paths),
    coordination: unlessFaulty(readCoordination),
    interfaces: unlessFaulty(readInterfaces),
  };
}

function readVdus(topology: Topology): Map<string, Vdu> {
  const vdus = new Map(topology.vduNodes().map((node) => [node.name, readVdu(node)]));
  for (const policy of topology.policiesOf(POLICIES.initialDelta)) {
    const count = policy.require('initial_delta').require('number_of_instances').count();
    for (const target of topology.targetsOf(policy)) {
      const vdu = lookUp(vdus, 'VDU', target);
      if ((vdu.initialDelta ?? count) !== count) {
        throw target.error(`${vdu.id} already has another initial delta`);
      }
      vdu.initialDelta = count;
    }
  }
  return vdus;
}

function readVdu(node: Template): Vdu {
  const profile = node.property('vdu_profile');
  const minInstances = profile?.get('min_number_of_instances')?.count() ?? 0;
  const maxInstances = profile?.get('max_number_of_instances')?.count() ?? Infinity;
  if (profile && minInstances > maxInstances) {
    throw profile.error('min_number_of_instances is above max_number_of_instances');
  }
  const mcio = node.property('mcio_identification_data');
  const name = (mcio?.require('name') ?? node.property('name'))?.text() ?? node.name;
  const kind = mcio?.require('type').text();
  const own = readMetadata(node.field.get('metadata'));
  return { id: node.name, name, ...(kind && { kind }), minInstances, maxInstances, ...own };
}

function readMetadata(metadata: Field | undefined): Pick<Vdu, 'isSelfSized' | 'template'> {
  if (metadata?.kind !== 'mapping') return {};
  const [size, template] = [metadata.get(SELF_SIZED.key), metadata.get(TEMPLATE_KEY)?.text()];
  if (size && size.text() !== SELF_SIZED.value) {
    throw size.error(`${SELF_SIZED.key} can only be ${SELF_SIZED.value}`);
  }
  return { ...(size && { isSelfSized: true }), ...(template && { template }) };
}

function readLevels(
  topology: Topology,
  vdus: Flavour['vdus'],
  aspects: Flavour['aspects'],
): Pick<Flavour, 'levels' | 'defaultLevelId'> {
  const levels = new Map<string, InstantiationLevel & { vduCounts: Map<string, number> }>();
  let defaultLevel: Field | undefined;
  for (const policy of topology.policiesOf(POLICIES.levels)) {
    for (const level of policy.require('levels').values()) {
      if (levels.has(level.name)) throw level.error(`level ${level.name} is defined twice`);
      levels.set(level.name, { scaleLevels: scaleLevels(level, aspects), vduCounts: new Map() });
    }
    defaultLevel ??= policy.property('default_level');
  }
  if (defaultLevel) lookUp(levels, 'instantiation level', defaultLevel);

  for (const policy of topology.policiesOf(POLICIES.vduLevels)) {
    for (const target of topology.targetsOf(policy)) {
      const vdu = lookUp(vdus, 'VDU', target);
      for (const level of policy.require('levels').values()) {
        const { vduCounts } = lookUp(levels, 'instantiation level', level, level.name);
        recordCount(vduCounts, vdu, level);
      }
    }
  }
  return { levels, defaultLevelId: defaultLevel?.text() };
}

function scaleLevels(level: Field, aspects: ReadonlyMap<string, ScalingAspect>) {
  return new Map(
    (level.get('scale_info')?.values() ?? []).map((info) => {
      const { id, maxScaleLevel } = lookUp(aspects, 'scaling aspect', info, info.name);
      const scaleLevel = info.require('scale_level');
      if (scaleLevel.count() > maxScaleLevel) {
        throw scaleLevel.error(`scale_level is above the max_scale_level of ${id}`);
      }
      return [id, scaleLevel.count()];
    }),
  );
}
