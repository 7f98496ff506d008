import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  OPENSTACK_VIM_TYPE,
  type OperationState,
  type VimAccess,
  type VimDocument,
} from '@gybe/sol-models';
import { eventually } from '@gybe/test-kit';
import { afterAll, expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import { Cli, folderOf } from '../cli/rig.js';
import { CloudClient, KEYSTONE, PATIENCE } from '../testing/openstack.js';
import { VmRig } from '../vms/testing/vm-rig.js';
import { instantiation, voiceCore } from '../vms/testing/voice-core.js';
import { credentialAlarms } from './alarms.js';

const rig = await VmRig.start('nfv');
afterAll(() => rig.gybe.stop());
const vnfdId = await rig.nfvo.onboard(await voiceCore());
const request = await instantiation((await rig.newNetwork('10.9.0.0/24')).networkId);

const { token } = await CloudClient.logIn('nfv');
const headers = {
  'X-Auth-Token': token,
  'X-Subject-Token': token,
  'Content-Type': 'application/json',
};
const { token: owner } = (await (await fetch(`${KEYSTONE}/auth/tokens`, { headers })).json()) as {
  token: Record<'user' | 'project', { id: string }>;
};

async function newCredential(fields: object) {
  const [name, url] = [randomUUID(), `${KEYSTONE}/users/${owner.user.id}/application_credentials`];
  const body = JSON.stringify({ application_credential: { name, ...fields } });
  const reply = (await (await fetch(url, { method: 'POST', headers, body })).json()) as {
    application_credential: Record<'id' | 'name' | 'secret', string>;
  };
  return reply.application_credential;
}

function cliWith(auth: object, auth_type?: string): Cli {
  const clouds = stringify({
    clouds: { lab: { auth_type, auth: { auth_url: KEYSTONE, ...auth } } },
  });
  const file = join(folderOf({ clouds }), 'clouds');
  return new Cli({ GYBE_URL: rig.nfvo.apiUrl, OS_CLIENT_CONFIG_FILE: file });
}

async function cliWithCredential(fields: object): Promise<Cli> {
  const { id, secret } = await newCredential(fields);
  return cliWith(
    { application_credential_id: id, application_credential_secret: secret },
    'v3applicationcredential',
  );
}

const add = (name: string) => ['vim', 'add', '--cloud', 'lab', '--name', name];

test.each([
  [
    'names',
    {
      username: 'nfv',
      project_name: 'nfv',
      user_domain_id: 'default',
      project_domain_id: 'default',
    },
  ],
  ['ids', { user_id: owner.user.id, project_id: owner.project.id }],
])('a password logs in by %s, and a member lacks only what is optional', async (name, auth) => {
  const cli = cliWith({ ...auth, password: 'secret' });
  await cli.ok(...add(name));
  expect(await cli.json('vim', 'check', name)).toEqual({
    vim: name,
    isEnding: false,
    missingRights: [
      { resource: "Nova's os-hypervisors", verbs: ['list'], purpose: expect.any(String) },
    ],
  });
});

async function instantiate(vimId: string, expected?: OperationState) {
  const id = await rig.nfvo.create(vnfdId);
  const vimConnectionInfo = { cloud: { vimType: OPENSTACK_VIM_TYPE, vimId } };
  return rig.nfvo.operate(id, 'instantiate', { ...request, vimConnectionInfo }, expected);
}

test('an application credential that may create no trust is warned of, and is refused a stack', async () => {
  const { name, secret } = await newCredential({});
  const cli = cliWith({
    username: 'nfv',
    application_credential_name: name,
    application_credential_secret: secret,
  });
  const { stdout, stderr } = await cli.ok(...add('restricted'), '--json');
  expect(stderr).toContain("may not create Keystone's trusts");
  const { vim } = JSON.parse(stdout) as { vim: VimDocument };
  expect(vim.auth_cred.application_credential_secret).toBe('***');

  expect((await instantiate(vim.id, 'ROLLED_BACK')).error?.detail).toContain('trusts');
});

test("an application credential's end raises an alarm, which a new login clears", async () => {
  const byPassword = cliWith({ username: 'nfv', password: 'secret', project_name: 'nfv' });
  const { vim } = await byPassword.json<{ vim: VimDocument }>(...add('ending'));
  const { vnfInstanceId: id } = await instantiate(vim.id);
  const alarmsBecome = (alarm: object) =>
    eventually(
      async () => expect(await credentialAlarms(rig.nfvo)).toMatchObject([alarm]),
      PATIENCE,
    );

  const end = new Date(Date.now() + 86_400_000).toISOString().slice(0, 19);
  const cli = await cliWithCredential({ unrestricted: true, expires_at: end });
  await cli.ok(...add('ending'));
  const access = JSON.parse(
    (await cli.fails('vim', 'check', 'ending', '--json')).stdout,
  ) as VimAccess;
  expect(Date.parse(access.validUntil ?? '')).toBe(Date.parse(`${end}Z`));
  // Debian's Keystone refuses trusts even to an unrestricted one.
  expect(access.missingRights).toContainEqual({ resource: "Keystone's trusts", verbs: ['create'] });
  await alarmsBecome({ managedObjectId: id });

  await byPassword.ok(...add('ending'));
  await alarmsBecome({ alarmClearedTime: expect.any(String) });
  await rig.nfvo.operate(id, 'terminate', { terminationType: 'FORCEFUL' });
});
