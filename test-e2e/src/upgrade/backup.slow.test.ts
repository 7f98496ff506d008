import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createDatabase, eventually, tempDir, testCluster } from '@gybe/test-kit';
import { expect, jest, test } from '@jest/globals';
import { Cli, GYBE } from '../cli/rig.js';
import { SCALE_OUT, WEB } from '../recovery/testing/stage.js';
import { readyPods, runningCnf } from '../testing/cnf.js';
import { deploy, MODES, prepare } from '../testing/deployment.js';
import { INSTANCES } from '../testing/nfvo.js';

jest.setTimeout(180_000);

const KEY = 'cd'.repeat(32);

test.each(MODES)('a running %s is backed up, and comes back on hold', async (mode) => {
  const place = async () => ({
    GYBE_SECRET_KEY: KEY,
    GYBE_DATA_DIR: tempDir(),
    ...(mode === 'services' && { GYBE_DATABASE_URL: await createDatabase() }),
  });
  const [first, second, folder] = [await place(), await place(), tempDir()];
  const [file, admin] = [join(folder, 'gybe.backup'), new Cli(first)];
  const gybe = await deploy(mode, first);
  const { id, namespace } = await runningCnf(gybe.nfvo, WEB);

  await admin.ok('backup', file);
  expect(readdirSync(folder)).toEqual(['gybe.backup']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  for (const secret of [KEY, testCluster().token]) {
    expect(gunzipSync(readFileSync(file)).includes(secret)).toBe(false);
  }
  expect((await admin.fails('backup', file)).cause).toContain('exists');
  expect((await admin.fails('restore', file, '--replace')).cause).toMatch(/Stop/);
  await Promise.all(gybe.processes.map((each) => each.kill('SIGTERM')));
  expect((await admin.fails('restore', file)).cause).toContain('--replace');
  const keyless = new Cli({ ...second, GYBE_SECRET_KEY: 'ef'.repeat(32) });
  expect((await keyless.fails('restore', file)).cause).toContain('needs the secret key');

  const piped = execFileSync(GYBE[0], [GYBE[1], 'backup', '-'], { env: first, stdio: 'pipe' });
  execFileSync(GYBE[0], [GYBE[1], 'restore', '-'], { env: second, input: piped });
  await new Cli(second).ok('restore', file, '--replace');
  const restored = await prepare(mode, second);
  const { nfvo, processes } = restored;
  try {
    await Promise.all(processes.map((each) => each.start().ready()));
    const cli = new Cli({ GYBE_URL: nfvo.apiUrl });
    expect((await nfvo.send('POST', `${INSTANCES}/${id}/scale`, SCALE_OUT)).status).toBe(503);
    expect((await cli.ok('hold')).stdout).toContain('On hold since');
    expect((await cli.ok('audit')).stdout).toContain('Restore the backup of');

    await cli.ok('hold', 'release');
    await nfvo.operate(id, 'scale', SCALE_OUT);
    await eventually(async () => expect(Object.keys(await readyPods(namespace))).toHaveLength(2));
  } finally {
    await restored.stop();
  }
});
