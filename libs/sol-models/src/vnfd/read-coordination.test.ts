import { expect, test } from '@jest/globals';
import { readVnfd } from './read-vnfd.js';
import { edited, FLAVOUR, TOP } from './testing/descriptor.js';

const POLICIES = `  policies:
    - drain:
        type: tosca.policies.nfv.LcmCoordinationAction
        metadata: { gybe.timeout_seconds: 90 }
        properties: { action_name: drain, action: { endpoint_type: mgmt, coordination_stage: start } }
    - on_heal:
        type: tosca.policies.nfv.LcmCoordinationsForLcmOperation
        properties: { vnf_lcm_operation: heal, actions: [drain] }
    - upgrade:
        type: tosca.policies.nfv.VnfPackageChange
        properties:
          selector: [{ source_descriptor_id: v1, destination_descriptor_id: v2, source_flavour_id: simple }]
          actions: [drain]
    - listens:
        type: tosca.policies.nfv.SupportedVnfInterface
        targets: [CP]
        properties:
          interface_name: vnf_lcm_coordination
          details: { uri_components: { scheme: http, authority: { port: '8080' }, path: api } }
`;

async function flavourWith(policies: string, isNew = true) {
  const files = edited([FLAVOUR, '  policies:\n', policies]);
  const readText = (path: string) => Promise.resolve(files[path] ?? '');
  const paths = new Set(Object.keys(files));
  return (await readVnfd({ path: TOP }, { paths, readText }, { isNew })).vnfd.flavours.get(
    'simple',
  );
}

test('policies tie actions to operations, and say where the function listens', async () => {
  const actions = [{ name: 'drain', endpointType: 'MGMT', stage: 'start', timeoutSeconds: 90 }];
  const flavour = await flavourWith(POLICIES);
  expect(flavour?.coordination).toEqual([
    { operation: 'HEAL', actions },
    { operation: 'CHANGE_VNFPKG', actions, change: { from: 'v1', to: 'v2', flavourId: 'simple' } },
  ]);
  expect(flavour?.interfaces?.get('vnf_lcm_coordination')).toEqual({
    scheme: 'http',
    port: 8080,
    path: '/api',
    cpdIds: ['CP'],
    data: {},
  });
});

test.each([
  ['heal, actions: [drain]', 'heal, actions: [drian]', /flavour.yaml.*Did you mean 'drain'/],
  ['heal, actions', 'heal, action', /did you mean actions/],
  ['operation: heal', 'operation: repair', /vnf_lcm_operation must be one of instantiate/],
  ['stage: start', 'stage: before', /coordination_stage must be one of start, end/],
  ['seconds: 90', 'seconds: 0', /gybe.timeout_seconds must be from 1/],
  ['scheme: http', 'scheme: ftp', /must make an http or https URL/],
  ["port: '8080'", 'user_info: me', /a login belongs in/],
])('%s written as %s refuses a new package, but not one in use', async (from, to, message) => {
  const faulty = POLICIES.replace(from, to);
  await expect(flavourWith(faulty)).rejects.toThrow(message);
  expect(await flavourWith(faulty, false)).toHaveProperty('id', 'simple');
});
