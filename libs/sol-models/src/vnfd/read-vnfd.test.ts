import { describe, expect, test } from '@jest/globals';
import { SourceError } from '../yaml/source-error.js';
import { flavourOf } from './scaling.js';
import { DESCRIPTOR, edited, FLAVOUR, read, TOP, TYPES } from './testing/descriptor.js';
import type { Edit, Files } from './testing/descriptor.js';

const mapOf = <T>(record: Record<string, T>) => new Map(Object.entries(record));
const simpleFlavour = async (files: Files) => flavourOf((await read(files)).vnfd, 'simple');

test('identity is kept as written, and comes from the node, an input or the nearest type', async () => {
  expect((await read(DESCRIPTOR)).vnfd.identity).toEqual({
    vnfdId: 'router-id',
    vnfProvider: 'Acme',
    vnfProductName: 'Router',
    vnfSoftwareVersion: '2.50',
    vnfdVersion: '1.10',
  });
});

test('a flavour is read through derived types, their defaults and groups', async () => {
  expect(await simpleFlavour(DESCRIPTOR)).toEqual({
    id: 'simple',
    chartValues: {},
    virtualCps: [],
    configurableProperties: {},
    vdus: mapOf({
      A: { id: 'A', name: 'a', minInstances: 1, maxInstances: 9, initialDelta: 2 },
      B: { id: 'B', name: 'B', minInstances: 0, maxInstances: Infinity, initialDelta: 2 },
    }),
    aspects: mapOf({
      load: { id: 'load', maxScaleLevel: 2, stepDeltas: [mapOf({ A: 1 }), mapOf({ A: 3 })] },
    }),
    levels: mapOf({ big: { scaleLevels: mapOf({ load: 1 }), vduCounts: mapOf({ B: 4 }) } }),
    defaultLevelId: 'big',
    infrastructure: expect.objectContaining({
      computes: [
        { id: 'A', storageIds: [] },
        { id: 'B', storageIds: [] },
      ],
    }),
  });
});

test('an aspect without step_deltas takes the single delta of its policy', async () => {
  const files = edited([FLAVOUR, ', step_deltas: [d1, d2]', ''], [FLAVOUR, /d1: .*?}, /, '']);
  expect((await simpleFlavour(files)).aspects.get('load')?.stepDeltas).toEqual([mapOf({ A: 3 })]);
});

describe('other ways to write the same descriptor', () => {
  const importing = (notation: string): Edit => [TOP, ' types.yaml', ` ${notation}`];
  const flavourId = (notation: string): Edit => [
    FLAVOUR,
    'properties: { flavour_id: simple }',
    notation,
  ];

  test.each<[string, Edit[]]>([
    ['a named import', [importing('own: types.yaml')]],
    ['a long import', [importing('{ file: ./types.yaml }')]],
    ['a named long import', [importing('own: { file: ../Definitions/types.yaml }')]],
    ['an import from the root', [importing('/Definitions/types.yaml')]],
    [
      'a namespace prefix',
      [
        importing('{ file: types.yaml, namespace_prefix: p }'),
        [TOP, 'acme.Router', 'p:acme.Router'],
      ],
    ],
    ["ETSI's types by URL", [[TOP, 'etsi_', 'https://example.org/v2.6.1/etsi_']]],
    ["ETSI's file, never parsed", [['Definitions/etsi_nfv_sol001_vnfd_types.yaml', '', '{[']]],
    ['imports in a cycle', [[TYPES, /^/, 'imports: [top.yaml, types.yaml]\n']]],
    ['a flavour that nothing imports', [[TOP, ', flavour.yaml', '']]],
    ['a stray template in Definitions', [['Definitions/chart.yaml', '', '{{ .Values }}']]],
    ['a flavour id under value', [flavourId('properties: { flavour_id: { value: simple } }')]],
    [
      'a substitution filter',
      [flavourId('substitution_filter: { properties: [flavour_id: { equal: simple }] }')],
    ],
    ['a quoted count', [[FLAVOUR, 'scale_level: 1', 'scale_level: "1"']]],
    ['a merge key below its override', [[FLAVOUR, 'name: a', 'name: a, <<: { name: z }']]],
    ['empty documents', [[TOP, /^[^]*$/, '---\n$&---\n# The end\n']]],
  ])('%s', async (_, edits) => {
    expect(await read(edited(...edits))).toEqual(await read(DESCRIPTOR));
  });

  test('a single file', async () => {
    const top = DESCRIPTOR[TOP].replace(/imports.*\n/, '') + '        flavour_id: simple\n';
    const nodesAndPolicies = DESCRIPTOR[FLAVOUR].split('  node_templates:\n')[1] ?? '';
    const single = DESCRIPTOR[TYPES] + top + nodesAndPolicies;
    expect(await read({ [TOP]: single })).toEqual(await read(DESCRIPTOR));
  });
});

describe('configurable_properties', () => {
  const ofType: Edit = [
    TYPES,
    '      provider: { type: string }\n',
    '      configurable_properties: { type: acme.Knobs, default: { is_autoscale_enabled: yes } }\n',
  ];
  const ofDataType: Edit = [
    TYPES,
    /$/,
    `data_types:
  acme.BaseKnobs:
    derived_from: tosca.datatypes.nfv.VnfConfigurableProperties
    properties:
      is_autoheal_enabled: { type: boolean, default: true }
      is_autoscale_enabled: { type: boolean, default: false }
  acme.Knobs:
    derived_from: acme.BaseKnobs
    properties: { additional_configurable_properties: { type: acme.More } }
  acme.More:
    properties: { log_level: { default: info }, port: { default: 80 }, next: { type: acme.More } }
`,
  ];
  const onNode = (values: string): Edit => [
    TOP,
    /$/,
    `        configurable_properties: ${values}\n`,
  ];

  test("the node's values lie over its type's default, and that over the data type's", async () => {
    const node = onNode('{ additional_configurable_properties: { port: 81 } }');
    expect((await read(edited(ofType, ofDataType, node))).vnfd.configurableProperties).toEqual({
      isAutohealEnabled: true,
      isAutoscaleEnabled: true,
      additionalConfigurableProperties: { log_level: 'info', port: 81 },
    });
  });

  test('a flavour holds only what its own VNF node sets', async () => {
    const values = 'configurable_properties: { is_autoheal_enabled: "false" }';
    const node = `    VNF: { type: acme.Router, properties: { ${values} } }\n$&`;
    const flavour = await simpleFlavour(edited(ofType, ofDataType, [FLAVOUR, '  groups:', node]));
    expect(flavour.configurableProperties).toEqual({ isAutohealEnabled: false });
  });

  test('a switch must be a boolean', async () => {
    await expect(read(edited(onNode('{ is_autoheal_enabled: maybe }')))).rejects.toThrow(
      `${TOP}:13: is_autoheal_enabled must be true or false`,
    );
  });

  test('data types that multiply without end are refused', async () => {
    const type = (n: number) => `{ type: t${n + 1} }`;
    const types = Array.from(
      { length: 30 },
      (_, n) => `  t${n}: { properties: { a: ${type(n)}, b: ${type(n)} } }`,
    );
    const bomb: Edit = [TYPES, /$/, `data_types:\n${types.join('\n')}`];
    await expect(read(edited(ofType, [TYPES, 'acme.Knobs', 't0'], bomb))).rejects.toThrow(
      'the descriptor expands to more than',
    );
  });
});

describe('software images', () => {
  const data = `sw_image_data: { name: os, version: 1.10, checksum: { algorithm: sha-256, hash: ab },
      container_format: bare, disk_format: qcow2, min_disk: 1.5 GB, size: 2MiB }`;
  const artifact = '{ type: tosca.artifacts.nfv.SwImage, file: ../os.img }';
  const withImage = (properties: string, artifacts: string): Edit => [
    FLAVOUR,
    'properties: { name: a }',
    `artifacts: { ${artifacts} }, properties: { ${properties} }`,
  ];
  const imageFile: Edit = ['os.img', '', 'bytes'];

  test('an image is described in bytes and by its path in the package', async () => {
    const { softwareImages } = await read(edited(withImage(data, `os: ${artifact}`), imageFile));
    expect(softwareImages).toMatchObject([
      { id: 'A', version: '1.10', minDisk: 1.5e9, minRam: 0, size: 2 ** 21, imagePath: 'os.img' },
    ]);
  });

  test.each<[string, Edit[]]>([
    ['the image os.img is not in the package', [withImage(data, `os: ${artifact}`)]],
    [
      'A gives no value for the property sw_image_data',
      [withImage('', `os: ${artifact}`), imageFile],
    ],
    ['A has more than one software image', [withImage(data, `a: ${artifact}, b: ${artifact}`)]],
  ])('refused: %s', async (reason, edits) => {
    await expect(read(edited(...edits))).rejects.toThrow(`${FLAVOUR}:4: ${reason}`);
  });
});

test.each<[...Edit, number, string]>([
  [TOP, ' types.yaml', ' gone.yaml', 2, 'Definitions/gone.yaml is not in the package'],
  [TOP, ' types.yaml', ' ../../types.yaml', 2, '../types.yaml is not in the package'],
  [TOP, ' types.yaml', ' https://example.org/types.yaml', 2, 'imports are not downloaded'],
  [TOP, 'acme.Router', 'acme.Ruoter', 7, 'type acme.Ruoter is not one of'],
  [TOP, 'acme.Router', 'tosca.nodes.Root', 3, 'no node has a type that derives from'],
  [TOP, 'product_name: Router', 'product_name:', 6, 'no value for the property product_name'],
  [TOP, 'product_name: Router', 'product_name: ""', 12, 'must have 1 to 255 characters'],
  [TOP, 'product_name: Router', 'product_name: [a]', 12, 'product_name must be text'],
  [TOP, 'get_input: release', 'get_input: x', 11, 'not among the inputs'],
  [TOP, /$/, '---\na: 1', 14, 'holds one YAML document'],
  [TYPES, 'tosca.nodes.nfv.VNF', 'acme.Router', 3, 'acme.Router derives from itself'],
  [TYPES, 'min_number_of_instances: 1', 'min_number_of_instances: 10', 15, 'is above max'],
  [FLAVOUR, /^[^]*$/, '# Nothing', 1, 'the file is empty'],
  [FLAVOUR, 'flavour_id: simple', '', 2, 'gives no properties.flavour_id'],
  [FLAVOUR, 'nfv.ScalingAspects', 'nfv.ScalingAspect', 11, "is not one of ETSI's"],
  [FLAVOUR, 'virtual_binding: A', 'virtual_binding: Z', 6, 'no node or group named "Z"'],
  [FLAVOUR, '[A, B]', '[A, Z]', 7, 'no node or group named "Z"'],
  [FLAVOUR, 'targets: [A]', 'targets: [CP]', 15, 'no VDU named "CP"'],
  [FLAVOUR, 'aspect: load', 'aspect: x', 17, 'no scaling aspect named "x"'],
  [FLAVOUR, '[d1, d2]', '[d1, d3]', 12, 'no policy defines the delta "d3"'],
  [FLAVOUR, ', step_deltas: [d1, d2]', '', 18, 'name none of these deltas'],
  [FLAVOUR, 'max_scale_level: 2', 'max_scale_level: 3', 12, 'one for each of the 3 steps'],
  [FLAVOUR, 'max_scale_level: 2', 'max_scale_level: -1', 12, 'must be a whole number'],
  [FLAVOUR, 'default_level: big', 'default_level: x', 22, 'no instantiation level named "x"'],
  [FLAVOUR, 'load: { scale_level', 'x: { scale_level', 23, 'no scaling aspect named "x"'],
  [FLAVOUR, ' scale_level: 1', ' scale_level: 3', 23, 'above the max_scale_level of load'],
  [FLAVOUR, 'big: { number', 'x: { number', 27, 'no instantiation level named "x"'],
  [FLAVOUR, / {4}- levels:[^]*?(?= {4}- b)/, '', 22, 'no instantiation level named "big"'],
  [FLAVOUR, / {4}- b_levels[^]*(?=4)/, '$&4 } } }\n$&1', 31, 'gives B a different count for big'],
  ['Definitions/copy.yaml', '', DESCRIPTOR[FLAVOUR], 2, `also defined in ${FLAVOUR}`],
])('in %s, changing %s is refused at its line', async (file, from, to, line, reason) => {
  const reading = read(edited([file, from, to]));
  await expect(reading).rejects.toThrow(SourceError);
  await expect(reading).rejects.toMatchObject({
    file,
    line,
    reason: expect.stringContaining(reason),
  });
});

test('a descriptor with no flavour is refused', async () => {
  await expect(read(edited([FLAVOUR, /^[^]*$/, 'description: none']))).rejects.toThrow(
    `${TOP}:3: there is no flavour`,
  );
});
