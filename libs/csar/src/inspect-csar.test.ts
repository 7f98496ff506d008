import { createHash } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import { SourceError } from '@gybe/sol-models';
import { inspectCsar } from './inspect-csar.js';
import { declaring, EXAMPLE, GATEWAY, META, saveZip, textOf } from './testing/example.js';
import type { Files } from './testing/example.js';

const TOP = 'Definitions/edge_gateway.yaml';

const inspect = async (...zip: Parameters<typeof saveZip>) => inspectCsar(await saveZip(...zip));
const digest = (content: string, algorithm = 'sha256') =>
  createHash(algorithm).update(content).digest('hex');
const hashLines = (content: string) => `Algorithm: SHA-256\nHash: ${digest(content)}\n`;
const crlf = (text: string) => text.replaceAll('\n', '\r\n');
const withMeta = (from: string | RegExp, to: string): Files => ({
  ...EXAMPLE,
  [META]: textOf(META).replace(from, to),
});

const clean = await inspect(EXAMPLE);

const header = textOf(META).slice(0, textOf(META).indexOf('\nName:'));
const manifest = `metadata:
  vnf_provider_id: Gybe
${textOf(META).slice(header.length).replaceAll('Name:', 'Source:')}
non_mano_artifact_sets:
  notes:
    Source: Files/a.txt
    Source: Files/b.txt
`;

const { [META]: meta, [TOP]: top, ...shared } = EXAMPLE;
const rootDescriptor = textOf(TOP).replace(/- (?=types|flavour)/g, '- Definitions/');
const withoutMeta: Files = {
  ...shared,
  'vnfd.yaml': `${rootDescriptor}metadata: { template_name: edge, template_version: 1.0 }\n`,
  'vnfd.mf': manifest,
};

test('the example onboards with automation on and its manifests hashed', () => {
  expect(clean).toEqual({
    identity: expect.objectContaining({ vnfProductName: 'Edge Gateway', vnfdVersion: '1.0' }),
    configurableProperties: { isAutohealEnabled: true, isAutoscaleEnabled: true },
    softwareImages: [],
    additionalArtifacts: [GATEWAY, 'Files/kubernetes/sessions.yaml'].map((artifactPath) => ({
      artifactPath,
      checksum: { algorithm: 'SHA-256', hash: digest(textOf(artifactPath)) },
      metadata: {},
    })),
  });
});

describe('the same package, saved another way, gives the same result', () => {
  const saved = (encode: (text: string) => string | Buffer): Files => ({
    ...EXAMPLE,
    [META]: encode(textOf(META)),
    [TOP]: encode(textOf(TOP)),
  });
  const utf16 = (text: string) => Buffer.from(`\uFEFF${crlf(text)}`, 'utf16le');
  const inFolder = Object.entries(EXAMPLE).map(([path, file]) => [`a/csar/${path}`, file] as const);

  test.each<[string, Files]>([
    ['CRLF and a byte-order mark', saved((text) => `\uFEFF${crlf(text)}`)],
    ['UTF-16LE', saved(utf16)],
    ['UTF-16BE', saved((text) => utf16(text).swap16())],
    [
      'top folders and macOS litter',
      { ...Object.fromEntries(inFolder), '__MACOSX/a/._csar': 'x', '.DS_Store': 'x' },
    ],
    ['no blank lines in TOSCA.meta', withMeta(/\n\n/g, '\n')],
    ['a wrapped line in TOSCA.meta', withMeta('Created-By: Gybe', '$&\n and friends')],
    ['./ before paths', withMeta(/Name: /g, 'Name: ./')],
    ['a lower-case algorithm', withMeta(/SHA-256/g, 'sha256')],
    [
      'its hashes in a manifest',
      { ...EXAMPLE, [META]: `${header}ETSI-Entry-Manifest: a.mf\n`, 'a.mf': manifest },
    ],
    [
      'its hashes in both places',
      { ...withMeta('Created-By', 'ETSI-Entry-Manifest: a.mf\n$&'), 'a.mf': manifest },
    ],
    ['no TOSCA.meta', withoutMeta],
  ])('%s', async (_, files) => {
    expect(await inspect(files)).toEqual(clean);
  });

  test('backslashes in names', async () => {
    const toBackslashes = (zip: Buffer) => {
      for (const path of Object.keys(EXAMPLE)) {
        zip.write(path.replaceAll('/', '\\'), zip.lastIndexOf(path));
      }
    };
    expect(await inspect(EXAMPLE, toBackslashes)).toEqual(clean);
  });
});

test.each(['224', '384', '512'])('SHA-%s is checked', async (bits) => {
  const lines = `Algorithm: SHA-${bits}\nHash: ${digest('a', `sha${bits}`).toUpperCase()}`;
  expect((await inspect(declaring('a.txt', 'a', lines))).additionalArtifacts).toHaveLength(3);
  await expect(inspect(declaring('a.txt', 'b', lines))).rejects.toThrow('does not match');
});

test('a URL artifact is listed without being fetched, and a disk image is not listed', async () => {
  const url = 'https://example.invalid/a.sh';
  const files = declaring('os.img', 'os', `${hashLines('os')}\nName: ${url}\n${hashLines('')}`);
  const { additionalArtifacts } = await inspect(files);
  expect(additionalArtifacts.slice(2)).toMatchObject([{ artifactPath: url }]);
});

test.each([
  ['Files/chart/templates/a.yaml', 'apiVersion: v1\nkind: [\n'],
  ['Files/a.yaml', 'apiVersion: v1\nkind: Pod\nmetadata: {{ .Values.metadata }}\n'],
  ['BaseHOT/a.yaml', 'heat_template_version: 2013-05-23\n'],
])('%s is not taken for a Kubernetes manifest', async (path, text) => {
  expect(await inspect(declaring(path, text))).toEqual(clean);
});

test.each<[string, Files]>([
  [`${META}:1: Entry-Definitions is missing`, withMeta(/Entry-D.*/, '')],
  [`${META}:4: Entry-Definitions names Definitions/x.yaml, which`, withMeta('edge_gateway', 'x')],
  [`${META}:3: expected a line of the form`, withMeta('Created-By:', 'Created by')],
  [`${META}:3: ETSI-Entry-Manifest must name`, withMeta('Created-By', 'ETSI-Entry-Manifest')],
  [`${META}:6: Files/kubernetes/x.yaml is not in`, withMeta('/gateway', '/x')],
  [`${META}:6: an artifact needs both`, withMeta(/Algorithm.*\n/, '')],
  [`${META}:7: an artifact has no key Colour`, withMeta('Content-Type', 'Colour')],
  [`${META}:8: Algorithm must be one of`, withMeta('SHA-256', 'MD5')],
  [`${META}:8: Hash has no Name or Source`, withMeta(/Name.*\n/, '')],
  [`${META}:9: a SHA-256 Hash has 64 hex digits`, withMeta('Hash: ', 'Hash: 0')],
  [
    `${META}:6: ${GATEWAY} does not match its SHA-256 Hash: its hash is ${digest('')}`,
    { ...EXAMPLE, [GATEWAY]: '' },
  ],
  [`${META}:16: os.img does not match`, declaring('os.img', 'a', hashLines('b'))],
  ['line endings differ (hashed with LF', { ...EXAMPLE, [GATEWAY]: crlf(textOf(GATEWAY)) }],
  ['line endings differ (hashed with CRLF', declaring('a.txt', 'a\n', hashLines('a\r\n'))],
  ['it has gained a byte-order mark', declaring('a.txt', '\uFEFFa', hashLines('a'))],
  ['a.yaml:3: invalid YAML: a tab', declaring('a.yaml', 'apiVersion: v1\nkind:\n\ta: b')],
  [`${TOP}:2: is not UTF-8 text`, { ...EXAMPLE, [TOP]: Buffer.from('a:\n# café\n', 'latin1') }],
  [`${TOP}: is larger than 16 MiB`, { ...EXAMPLE, [TOP]: Buffer.alloc(2 ** 24 + 1) }],
  ['exactly one YAML file at its root (it has 0)', shared],
  ['exactly one YAML file at its root (it has 2)', { ...withoutMeta, 'b.yml': '' }],
  ['zip only what is in csar/', { [`csar/${META}`]: textOf(META), 'instantiate.json': '{}' }],
  ['b.mf: the manifest must be named vnfd.mf', { ...withoutMeta, 'b.mf': '' }],
  [
    'vnfd.yaml:1: the file gives no value for metadata',
    { ...withoutMeta, 'vnfd.yaml': rootDescriptor },
  ],
])('refused: %s', async (message, files) => {
  const inspection = inspect(files);
  await expect(inspection).rejects.toThrow(SourceError);
  await expect(inspection).rejects.toThrow(message);
});

describe('a digest in a manifest', () => {
  const entry = `Source: ${GATEWAY}\n${hashLines(textOf(GATEWAY))}`;
  const sets = 'non_mano_artifact_sets:\n  notes:\n    Source: Files/a.txt\n';
  const metadata = 'metadata:\nvnf_provider_id: Gybe\n';
  const certificate = '-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n';

  test.each([
    ['sets after it', metadata + entry + sets],
    ['metadata after it', entry + metadata],
    ['a place inside a set', `non_mano_artifact_sets:\n  notes:\n${entry.replace(/^/gm, '    ')}`],
    ['a certificate before it', metadata + certificate + entry],
    [
      "openssl's lines between certificates",
      `${entry}${certificate}subject=CN = acme\n${certificate}`,
    ],
    [
      'free text before it, after a certificate',
      `${certificate}Bag Attributes\n${entry}  signed\n`,
    ],
    ['a trailer that names no file', `${entry}${certificate}Name: Acme\n\nAlgorithm: RSA\n`],
    ['a trailer with a bad digest', `${entry}${certificate}Source: a\nAlgorithm: MD5\nHash: 0\n`],
  ])('is read with %s', async (_, text) => {
    const meta = `${header}ETSI-Entry-Manifest: a.mf\n`;
    const { additionalArtifacts } = await inspect({ ...EXAMPLE, [META]: meta, 'a.mf': text });
    expect(additionalArtifacts).toMatchObject([{ artifactPath: GATEWAY }]);
  });
});

test('aliases are bounded in all manifests together', async () => {
  const tier = (name: string, item: string) => `${name}: &${name} [${`${item},`.repeat(20)}]\n`;
  const text = `apiVersion: v1\nkind: A\n${tier('a', 'x')}${tier('b', '*a')}${tier('c', '*b')}${tier('d', '*c')}`;
  const paths = Array.from({ length: 40 }, (_, index) => `Files/${index}.yaml`);
  const meta = textOf(META) + paths.map((path) => `\nName: ${path}\n`).join('');
  const files = Object.fromEntries(paths.map((path) => [path, text]));
  await expect(inspect({ ...EXAMPLE, ...files, [META]: meta })).rejects.toThrow('aliases expand');
});
