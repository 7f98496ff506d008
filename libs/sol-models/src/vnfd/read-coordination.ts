import { MAX_COORDINATION_SECONDS } from '../lcm/coordination.js';
import { suggestion } from '../validator.js';
import type { CoordinationAction, CoordinationRule } from './model.js';
import { POLICIES } from './tosca/etsi-types.js';
import type { Field } from './tosca/field.js';
import type { Template, Topology } from './tosca/topology.js';

/** SOL001 has no place for a time limit, so it is in the policy's `metadata`. */
const TIMEOUT_KEY = 'gybe.timeout_seconds';

const OPERATIONS = [
  ...['instantiate', 'scale', 'scale_to_level', 'change_flavour', 'terminate', 'heal', 'operate'],
  ...['change_ext_conn', 'modify_info', 'create_snapshot', 'revert_to_snapshot', 'change_vnfpkg'],
  'select_depl_mods',
];

/** Reads which coordination actions the flavour ties to which operations. */
export function readCoordination(topology: Topology): CoordinationRule[] | undefined {
  const declared = new Map(
    topology
      .policiesOf(POLICIES.coordinationAction)
      .map(readAction)
      .map((action) => [action.name, action]),
  );
  const actionsOf = (policy: Template): CoordinationAction[] =>
    (policy.property('actions')?.items() ?? []).map((name) => {
      const action = declared.get(name.text());
      if (action) return action;
      const advice = suggestion(name.text(), [...declared.keys()]);
      throw name.error(`no LcmCoordinationAction has the action_name ${name.text()}. ${advice}`);
    });

  const ofOperations = topology.policiesOf(POLICIES.coordinations).flatMap((policy) =>
    policy
      .require('vnf_lcm_operation')
      .items()
      .map((name) => ({
        operation: oneOf(name, OPERATIONS).toUpperCase(),
        actions: actionsOf(policy),
      })),
  );
  const ofChanges = topology
    .policiesOf(POLICIES.packageChange)
    .filter((policy) => policy.property('actions'))
    .flatMap((policy) =>
      policy
        .require('selector')
        .items()
        .map((selector) => ({
          operation: 'CHANGE_VNFPKG',
          actions: actionsOf(policy),
          change: {
            from: selector.require('source_descriptor_id').text(),
            to: selector.require('destination_descriptor_id').text(),
            flavourId: selector.require('source_flavour_id').text(),
          },
        })),
    );
  const rules = [...ofOperations, ...ofChanges];
  return rules.length > 0 ? rules : undefined;
}

function readAction(policy: Template): CoordinationAction {
  const action = policy.property('action');
  const [type, stage] = [action?.get('endpoint_type'), action?.get('coordination_stage')];
  const timeout = policy.field.get('metadata')?.get(TIMEOUT_KEY);
  if (timeout && (timeout.count() < 1 || timeout.count() > MAX_COORDINATION_SECONDS)) {
    throw timeout.error(`${TIMEOUT_KEY} must be from 1 to ${MAX_COORDINATION_SECONDS}`);
  }
  return {
    name: policy.require('action_name').text(),
    endpointType: type && oneOf(type, ['vnf', 'mgmt']) === 'mgmt' ? 'MGMT' : 'VNF',
    stage: stage ? oneOf(stage, ['start', 'end']) : 'start',
    timeoutSeconds: timeout?.count(),
  };
}

function oneOf<const Value extends string>(field: Field, values: readonly Value[]): Value {
  const value = values.find((each) => each === field.text());
  if (value !== undefined) return value;
  throw field.error(`${field.name} must be one of ${values.join(', ')}`);
}
