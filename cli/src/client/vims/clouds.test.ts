import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@gybe/test-kit';
import { expect, test } from '@jest/globals';
import { readCloud } from './clouds.js';

function read(entry: string, secure = '', more: NodeJS.ProcessEnv = {}) {
  const folder = tempDir();
  const env = {
    OS_CLIENT_CONFIG_FILE: join(folder, 'clouds'),
    OS_CLIENT_SECURE_FILE: join(folder, 'secure'),
    ...more,
  };
  writeFileSync(env.OS_CLIENT_CONFIG_FILE, `\uFEFFclouds:\r\n  lab: {${entry}}\r\n`);
  writeFileSync(env.OS_CLIENT_SECURE_FILE, `clouds: {lab: {${secure}}}`);
  return readCloud('lab', env);
}

const AT = 'auth_url: "https://keystone.invalid"';
const LOGIN = `auth: {${AT}, username: me, password: planted, project_name: nfv}`;

test("Horizon's file takes its password from secure.yaml, as written, and its project by id", async () => {
  const entry = `auth: {${AT}, username: me, project_id: 0123, project_name: nfv, user_domain_name: corp}, region_name: one`;
  expect((await read(entry, 'auth: {password: 007}')).credentials).toMatchObject({
    username: 'me',
    password: '007',
    user_domain_name: 'corp',
    project_id: '0123',
    project_name: null,
    region_name: 'one',
    cert_verify: true,
  });
  await expect(read(entry)).rejects.toThrow(/cloud 'lab' has no password.*secure.yaml/);
});

test('an application credential takes no password along', async () => {
  const auth = `${AT}, application-credential-id: a, application_credential_secret: b, password: c`;
  expect(
    (await read(`auth_type: v3applicationcredential, auth: {${auth}}`)).credentials,
  ).toMatchObject({
    application_credential_id: 'a',
    application_credential_secret: 'b',
    password: null,
  });
});

test.each([
  ['verify: False', { cert_verify: false }],
  ['insecure: yes', { cert_verify: false }],
  ['verify: /etc/ca.pem', { cert_verify: true }],
  ['regions: [{name: one}]', { region_name: 'one' }],
  ['default_domain: corp', { user_domain_id: 'corp', project_domain_id: 'corp' }],
])('%s', async (more, credentials) => {
  expect((await read(`${LOGIN}, ${more}`)).credentials).toMatchObject(credentials);
});

test('OS_REGION_NAME chooses among regions, and makes another VIM of the cloud', async () => {
  const entry = `${LOGIN}, regions: [one, two]`;
  await expect(read(entry)).rejects.toThrow('OS_REGION_NAME: one, two');
  const [one, two] = [
    await read(entry, '', { OS_REGION_NAME: 'one' }),
    await read(entry, '', { OS_REGION_NAME: 'two' }),
  ];
  expect(two.credentials.region_name).toBe('two');
  expect(one.identity).not.toEqual(two.identity);
  expect(JSON.stringify(one.identity)).not.toContain('planted');
});

test.each([
  ['auth: {username: me}', 'has no auth_url'],
  ['auth: {auth_url: "https://me:planted@keystone.invalid"}', 'a URL with no user'],
  [`auth: {${AT}, username: me, password: a}`, 'has no project_name'],
  [`${LOGIN}, auth_type: v3oidcpassword`, 'Gybe needs password or v3applicationcredential'],
  [`${LOGIN}, cacert: /nowhere.pem`, "Cannot read the cloud's cacert /nowhere.pem"],
])('%s is refused', async (entry, message) => {
  await expect(read(entry)).rejects.toThrow(message);
});
