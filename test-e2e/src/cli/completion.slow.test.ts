import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { tempDir } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { buildPackage, workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { INSTANCES } from '../testing/nfvo.js';
import { Cli, folderOf, GYBE } from './rig.js';

const bin = folderOf({ gybe: `#!/bin/sh\nexec '${GYBE[0]}' '${GYBE[1]}' "$@"\n` });
chmodSync(join(bin, 'gybe'), 0o755);
const env = { PATH: [bin, process.env.PATH].join(delimiter), XDG_CONFIG_HOME: tempDir() };

let gybe: Deployment;
beforeAll(async () => {
  const { nfvo } = (gybe = await deploy('serve'));
  const vnfdId = await nfvo.onboard(await buildPackage([workload('Deployment', 'web')]));
  for (const vnfInstanceName of ['gateway-north', 'gateway-south', 'gateway-$(id)', 'router']) {
    await nfvo.must('POST', INSTANCES, { vnfdId, vnfInstanceName });
  }
  await new Cli(env).ok('login', nfvo.apiUrl);
});
afterAll(() => gybe.stop());

/** What Bash would offer for a Tab at the end of the line. */
function offered(line: string): string[] {
  const script = `source <(gybe completion bash); COMP_LINE=$1 COMP_POINT=\${#1}; _gybe; echo "\${COMPREPLY[*]}"`;
  const output = execFileSync('bash', ['--norc', '-c', script, 'bash', line], {
    env,
    encoding: 'utf8',
  });
  return output.split(/\s+/).filter(Boolean);
}

test.each([
  ['gybe term', ['terminate']],
  ['gybe hold ', ['show', 'keep', 'abandon', 'release', 'help']],
  ['gybe audit --ref', ['--refused']],
  ['gybe hold release --undecided ', ['keep', 'abandon']],
  ['gybe show --json gate', ['gateway-north', 'gateway-south']],
  ['gybe pause router r', ['router']],
  ['gybe deploy ', []],
])('%j completes to %j', (line, words) => {
  expect(offered(line)).toEqual(words);
});

test('a context is completed past the colon in its name', () => {
  expect(offered('gybe list --gybe-context 127.0.0.1:')).toEqual([new URL(gybe.nfvo.apiUrl).port]);
});
