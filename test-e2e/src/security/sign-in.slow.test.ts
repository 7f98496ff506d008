import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, startPeer, tempDir } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { Cli, folderOf } from '../cli/rig.js';
import { shows, useChromium, type Tab } from '../console/tab.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { logInAs, startProvider } from './provider.js';

jest.setTimeout(120_000);

const STATIC = 'a-static-token-0123456789';
let gybe: Deployment;
let stopProvider: () => void;
const provider = await startProvider(() => `${gybe.nfvo.apiUrl}/console/`);
const openTab = useChromium(() => gybe.nfvo.apiUrl);

beforeAll(async () => {
  // Gybe starts while its provider is away.
  gybe = await deploy('serve', {
    ...provider.settings,
    GYBE_AUTH_TOKENS: JSON.stringify({ nfvo: { token: STATIC, role: 'admin' } }),
  });
  stopProvider = await provider.start();
});
afterAll(() => gybe.stop().then(stopProvider));

async function signIn(tab: Tab, name: string): Promise<void> {
  tab.servers.push(provider.issuer);
  await tab.button('Continue with 127.0.0.1').click();
  await logInAs(tab.page, name);
}

const count = (what: string) => provider.grants.filter((each) => each === what).length;

test('the console signs in, returns to its page, renews, and leaves nothing', async () => {
  const tab = await openTab('operations');
  await tab.button('Continue with 127.0.0.1').waitFor();
  expect(await tab.violations()).toEqual([]);
  await signIn(tab, 'operator');
  await shows(tab.page.getByRole('banner'), 'operator');
  expect(tab.page.url()).toBe(`${gybe.nfvo.apiUrl}/console/#/operations`);

  const first = await tab.page.evaluate<string>("sessionStorage.getItem('gybe.token')");
  await eventually(() => count('refresh_token') > 0);
  await tab.page.waitForRequest(
    (request) =>
      request.url().includes('/gybe/v1/') && request.headers().authorization !== `Bearer ${first}`,
  );
  await tab.page.reload();
  await tab.page.getByRole('button', { name: 'Sign out' }).click();

  await eventually(() => count('revoked') > 0);
  expect(await tab.page.evaluate('sessionStorage.length')).toBe(0);
  await tab.button('Continue with 127.0.0.1').click();
  await tab.page.getByPlaceholder('Enter any login').waitFor();
});

test('a person with no role, and an answer that was not asked for, are not let in', async () => {
  const tab = await openTab('');
  await signIn(tab, 'visitor');
  await shows(tab.main, "'groups' claim has none of the roleNames");

  await tab.button('Continue with 127.0.0.1').click();
  await tab.page.getByPlaceholder('Enter any login').waitFor();
  const answer = new URLSearchParams({ code: 'a', state: 'another', iss: provider.issuer });
  await tab.page.goto(`${gybe.nfvo.apiUrl}/console/?${answer.toString()}`);
  await shows(tab.main, 'Signing in with the provider failed');
  expect(await tab.page.evaluate('sessionStorage.length')).toBe(0);
});

test('`gybe login` saves a context, which commands renew one at a time', async () => {
  const folder = tempDir();
  const [cli, file] = [new Cli({ XDG_CONFIG_HOME: folder }), join(folder, 'gybe/contexts.json')];
  const login = cli.start('login', gybe.nfvo.apiUrl, '--name', 'live');
  await login.says(/confirm the code/);
  const tab = await openTab('');
  tab.servers.push(provider.issuer);
  await tab.page.goto(/http\S+/.exec(login.output.stderr)?.[0] ?? '');
  await tab.page.getByRole('button', { name: 'Continue' }).click();
  await logInAs(tab.page, 'viewer');
  expect(await login.ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('as viewer, reader of project core'),
  });
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const saved = () => readFileSync(file, 'utf8');
  const renewAt = Number(/"renewAt": (\d+)/.exec(saved())?.[1]);
  const idToken = /"idToken": "(.*)"/.exec(saved())?.[1] ?? '';
  await eventually(() => Date.now() > renewAt + 1);
  await Promise.all([cli.ok('list'), cli.ok('list'), cli.ok('alarms')]);
  expect(saved()).not.toContain(idToken);
  expect(count('invalid_grant')).toBe(0);

  const revoked = count('revoked');
  await cli.ok('logout');
  expect(count('revoked')).toBe(revoked + 1);
  expect(saved()).not.toContain('Token');
  expect((await cli.fails('list')).cause).toContain('gybe login');
});

test("a context's token goes to its own Gybe alone", async () => {
  const cli = new Cli({ XDG_CONFIG_HOME: tempDir() });
  const other = await startPeer(() => ({ status: 404 }));
  const tokens = folderOf({ good: `\ufeff${STATIC}\r\n`, bad: 'not-a-token' });
  const logIn = (name: string) => [
    'login',
    gybe.nfvo.apiUrl,
    '--name',
    name,
    '--token-file',
    join(tokens, name),
  ];
  await cli.fails(...logIn('bad'));
  await cli.ok(...logIn('good'));
  expect(await cli.json('context')).toEqual([
    { name: 'good', url: gybe.nfvo.apiUrl, isCurrent: true, login: 'token' },
  ]);

  await cli.with({ GYBE_TOKEN: 'of-another-gybe' }).ok('audit');
  await cli.ok('audit', '--url', `${gybe.nfvo.apiUrl}/`);
  await cli.fails('list', '--url', other.url);
  expect(other.requests.length).toBeGreaterThan(0);
  expect(JSON.stringify(other.requests)).not.toContain(STATIC);
  const both = await cli.fails('list', '--url', other.url, '--gybe-context', 'good');
  expect(both.cause).toContain('names another');
  expect((await cli.fails('context', 'use', 'bad')).cause).toContain("no context 'bad'");
  await cli.ok('context', 'remove', 'good');
  expect(await cli.json('context')).toEqual([]);
  await other.stop();
});

test('GYBE_TOKEN reaches no context, and GYBE_CONTEXT says which to sign in to and out of', async () => {
  const cli = new Cli({ XDG_CONFIG_HOME: tempDir() });
  const tokenFile = ['--token-file', join(folderOf({ token: STATIC }), 'token')];
  const logins = () => cli.json('context');
  await cli.ok('login', gybe.nfvo.apiUrl, '--name', 'live', ...tokenFile);
  await cli.ok('login', gybe.nfvo.apiUrl, '--name', 'lab', ...tokenFile);
  const onLive = cli.with({ GYBE_CONTEXT: 'live' });

  await onLive.ok('logout');
  expect(await logins()).toEqual([
    { name: 'live', url: gybe.nfvo.apiUrl, isCurrent: false },
    { name: 'lab', url: gybe.nfvo.apiUrl, isCurrent: true, login: 'token' },
  ]);
  expect((await onLive.with({ GYBE_TOKEN: STATIC }).fails('list')).cause).toContain('GYBE_URL');

  await onLive.ok('login', ...tokenFile);
  expect(await logins()).toContainEqual(expect.objectContaining({ name: 'live', login: 'token' }));
});

test('a current context that is gone sends no command to the default address', async () => {
  const cli = new Cli({
    XDG_CONFIG_HOME: folderOf({ 'gybe/contexts.json': '{ "current": "live", "contexts": [] }' }),
    GYBE_API_PORT: new URL(gybe.nfvo.apiUrl).port,
    GYBE_TOKEN: STATIC,
  });
  expect((await cli.fails('list')).cause).toContain("no context 'live'");
});
