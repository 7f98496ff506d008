import { randomBytes } from 'node:crypto';
import { appendFile, cp, readFile, symlink, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { VnfPkgInfo } from '@gybe/sol-models';
import { freePort, newSigner, tempDir, testCluster, zipFiles } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { PACKAGES } from '../testing/nfvo.js';
import { Cli, EXAMPLES, folderOf, packageFiles } from './rig.js';

const goodFiles = () =>
  packageFiles({
    'Files/all.yaml': [workload('Deployment', 'gateway'), workload('Pod', 'sessions')],
  });
let gybe: Deployment;
let cli: Cli;

beforeAll(async () => {
  gybe = await deploy('serve', { GYBE_MAX_PACKAGE_MEGABYTES: 8 });
  cli = new Cli({ GYBE_URL: gybe.nfvo.apiUrl });
});
afterAll(() => gybe.stop());

const stored = () => gybe.nfvo.get<VnfPkgInfo[]>(PACKAGES);

async function zipOf(files: Record<string, string>): Promise<string> {
  const path = join(tempDir(), 'package.zip');
  await writeFile(path, await zipFiles(files));
  return path;
}

test('check needs no server, and names the file and line of a fault', async () => {
  const offline = new Cli({ GYBE_URL: `http://127.0.0.1:${await freePort()}` });
  const files = goodFiles();
  expect((await offline.ok('package', 'check', folderOf(files))).stdout).toMatch(
    /Manifests +Files\/all.yaml/,
  );

  const flavour = 'Definitions/flavour_default.yaml';
  const mistyped = folderOf({
    ...files,
    [flavour]: files[flavour]?.replace('aspect: traffic', 'aspect: trafic') ?? '',
  });
  expect((await offline.fails('package', 'check', mistyped)).cause).toBe(
    `gybe: ${mistyped}/${flavour}:56: this flavour has no scaling aspect named "trafic"`,
  );

  const zip = await zipOf({
    ...files,
    'Files/bad.yaml': 'apiVersion: v1\nkind: Secret\ndata:\n\tkey: planted\n',
  });
  const { stdout } = await offline.fails('package', 'check', zip, '--json');
  expect(JSON.parse(stdout)).toMatchObject({ error: { file: `${zip}/Files/bad.yaml`, line: 4 } });
  expect(stdout).not.toContain('planted');
});

test.each([
  ['voice-core', 'BaseHOT/default/nested/proxy.yaml'],
  ['user-plane', 'Files/helm/user-plane/values.yaml'],
  ['user-plane', 'Files/helm/user-plane/Chart.yaml'],
])('check reads what only Heat or Helm would: %s, %s', async (example, path) => {
  const folder = tempDir();
  await cp(join(EXAMPLES, example, 'csar'), folder, { recursive: true });
  const file = join(folder, path);
  const line = (await readFile(file, 'utf8')).split('\n').length + 1;
  await appendFile(file, 'more:\n\tkey: value\n');
  const { stdout } = await cli.fails('package', 'check', folder, '--json');
  expect(JSON.parse(stdout)).toMatchObject({ error: { file, line } });
});

test('a package is uploaded once, however it is zipped, and never replaced', async () => {
  const files = goodFiles();
  const folder = folderOf({ ...files, '.git/config': 'private' });
  expect(await cli.json('package', 'upload', folder, '--dry-run')).toMatchObject({ dryRun: true });
  expect(await stored()).toEqual([]);
  await Promise.all([cli.ok('package', 'upload', folder), cli.ok('package', 'upload', folder)]);
  const saved = Object.entries(files).map(([path, text]) => [`top/${path}`, text] as const);
  const again = await cli.json('package', 'upload', await zipOf(Object.fromEntries(saved)));
  expect(again).toMatchObject({ action: 'none' });
  const packages = await stored();
  expect(packages).toMatchObject([{ onboardingState: 'ONBOARDED' }]);
  const { id = '', vnfdId = '' } = packages[0] ?? {};
  expect((await cli.ok('package', 'list')).stdout).toMatch(
    new RegExp(`Edge Gateway +1.0 +ENABLED .* ${id}`),
  );

  await appendFile(join(folder, 'Files/all.yaml'), '# edited\n');
  expect((await cli.fails('package', 'upload', folder)).cause).toContain('Files/all.yaml differs');
  await cli.ok('package', 'delete', vnfdId);
  expect(await stored()).toEqual([]);
});

test('a package that Gybe refuses leaves nothing behind', async () => {
  const folder = folderOf({ ...goodFiles(), 'Files/disk.qcow2': randomBytes(40 * 2 ** 20) });
  expect((await cli.fails('package', 'upload', folder)).cause).toMatch(/8 M/);
  expect(await stored()).toEqual([]);
});

test('no file from outside the package, and no kubeconfig, is sent with it', async () => {
  const folder = folderOf({ ...goodFiles(), kubeconfig: await readFile(testCluster().kubeconfig) });
  const { cause } = await cli.fails('deploy', folder, '--kubeconfig', join(folder, 'kubeconfig'));
  expect(cause).toContain('would be uploaded with the package');
  await symlink(join(folderOf({ private: 'x' }), 'private'), join(folder, 'Files/link'));
  expect((await cli.fails('package', 'upload', folder)).cause).toContain('Files/link: is neither');
  expect(await stored()).toEqual([]);
});

test('a package is never whole in memory, to be signed or uploaded', async () => {
  const roomy = await deploy('serve');
  const megabytes = 320;
  const folder = folderOf({ ...goodFiles(), 'Files/disk.qcow2': '' });
  await truncate(join(folder, 'Files/disk.qcow2'), megabytes * 2 ** 20);
  const probe = folderOf({
    // `maxRSS` would start at the size of this process, which the command is forked from.
    'peak.cjs': String.raw`process.on('exit', () => {
      console.error(/VmHWM:\s*(\d+)/.exec(require('fs').readFileSync('/proc/self/status'))[1]);
    })`,
  });
  try {
    const NODE_OPTIONS = `--require ${join(probe, 'peak.cjs')}`;
    const probed = cli.with({ GYBE_URL: roomy.nfvo.apiUrl, NODE_OPTIONS });
    const [{ key, cert }, signed] = [await newSigner('Vendor'), join(tempDir(), 'signed.zip')];
    for (const args of [
      ['sign', folder, '--wrap', '--key', key, '--cert', cert, '--out', signed],
      ['upload', signed],
    ]) {
      const { stderr } = await probed.ok('package', ...args);
      expect(Number(stderr) / 1024).toBeLessThan(megabytes * 0.7);
    }
    expect(await roomy.nfvo.get(PACKAGES)).toMatchObject([{ onboardingState: 'ONBOARDED' }]);
  } finally {
    await roomy.stop();
  }
}, 120_000);
