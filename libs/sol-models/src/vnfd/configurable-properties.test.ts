import { expect, test } from '@jest/globals';
import { undeclaredProperties } from './configurable-properties.js';
import { edited, read, TYPES } from './testing/descriptor.js';

const DATA_TYPES = `data_types:
  acme.Properties:
    derived_from: tosca.datatypes.nfv.VnfConfigurableProperties
    properties:
      additional_configurable_properties: { type: acme.More }
      mode: { type: string, default: fast }
  acme.More:
    properties: { peer: { type: string } }
policy_types:`;

test('a property is declared by a data type, with or without a default, or by Gybe', async () => {
  const { vnfd } = await read(
    edited(
      [TYPES, 'policy_types:', DATA_TYPES],
      [TYPES, '{ type: string }', '$&\n      configurable_properties: { type: acme.Properties }'],
    ),
  );
  const patch = {
    mode: 'slow',
    peer: 'a',
    isAutohealEnabled: true,
    scaleCooldownSeconds: 1,
    deleted: null,
    colour: 'red',
    additionalConfigurableProperties: { peer: 'b', size: 2 },
  };
  expect(undeclaredProperties(vnfd, patch)).toEqual(['colour', 'size']);
});
