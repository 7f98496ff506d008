import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  AUTHORITY,
  createNamespace,
  kubeClient,
  newSigner,
  openssl,
  saveFile,
  tempDir,
  testCluster,
} from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { Cli, configMap, folderOf, packageFiles } from './rig.js';

const META = 'TOSCA-Metadata/TOSCA.meta';
const root = await newSigner('Root', { extensions: AUTHORITY });
const vendor = await newSigner('Vendor', { issuer: root });
const files = () =>
  packageFiles({
    'Files/all.yaml': [workload('Deployment', 'gateway'), workload('Deployment', 'sessions')],
  });
let gybe: Deployment;
let cli: Cli;

beforeAll(async () => {
  const settings = { GYBE_PACKAGE_CA_FILE: root.cert, GYBE_REQUIRE_SIGNED_PACKAGES: 'true' };
  gybe = await deploy('serve', settings);
  cli = new Cli({ GYBE_URL: gybe.nfvo.apiUrl });
  await cli.ok('vim', 'add', '--kubeconfig', testCluster().kubeconfig);
});
afterAll(() => gybe.stop());

function signing(folder: string, { key, cert } = vendor) {
  const out = join(tempDir(), 'signed.zip');
  return { out, args: ['package', 'sign', folder, '--key', key, '--cert', cert, '--out', out] };
}

test.each([
  ['manifest', []],
  ['wrapper', ['--wrap']],
])('a package that is signed in its %s is checked and deployed', async (place, flags) => {
  const folder = folderOf(files());
  expect((await cli.fails('package', 'upload', folder)).cause).toContain('is not signed');
  const { out, args } = signing(folder);
  await cli.ok(...args, ...flags);

  const { stdout } = await cli.ok('package', 'check', out);
  expect(stdout).toContain(`Signed by CN=Vendor, in its ${place}`);
  expect(stdout).toMatch(/Trusted +not checked/);
  expect(await cli.json('package', 'check', out, '--trust', root.cert)).toMatchObject({
    signature: { subject: 'CN=Vendor', issuer: 'CN=Root', isTrusted: true },
  });
  const other = await newSigner('Other');
  const { cause } = await cli.fails('package', 'check', out, '--trust', other.cert);
  expect(cause).toContain('does not lead to a trusted authority');

  const namespace = await createNamespace();
  await cli.ok('deploy', out, '--name', place, '--namespace', namespace);
  await kubeClient().get(`/apis/apps/v1/namespaces/${namespace}/deployments/gateway`);
});

test('sign takes an encrypted key, and writes nothing that would be wrong', async () => {
  const [key, passphrase] = [join(tempDir(), 'key'), await saveFile('open sesame\n')];
  await openssl(
    'pkey',
    '-in',
    vendor.key,
    '-aes256',
    '-passout',
    `file:${passphrase}`,
    '-out',
    key,
  );
  const { [META]: meta = '', ...others } = files();
  const spare = {
    ...others,
    [META]: `${meta}\nName: Files/all.yaml\n`,
    'Files/spare.yaml': JSON.stringify(configMap('spare', 'a')),
  };
  const { out, args } = signing(folderOf(spare), { ...vendor, key });
  expect((await cli.fails(...args)).cause).toContain('--passphrase-file');
  expect(existsSync(out)).toBe(false);
  const { stdout } = await cli.ok(...args, '--passphrase-file', passphrase);
  expect(stdout).toContain('Files/spare.yaml can now be deployed too');

  const mismatched = signing(folderOf(files()), { ...vendor, key: root.key });
  expect((await cli.fails(...mismatched.args)).cause).toContain('does not belong');
  const folder = folderOf({ ...files(), 'a.key': readFileSync(vendor.key) });
  const careless = signing(folder, { ...vendor, key: join(folder, 'a.key') });
  expect((await cli.fails(...careless.args)).cause).toContain('is in the package');
});
