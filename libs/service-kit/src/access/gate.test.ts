import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCertificateAuthority, eventually, tempDir, untilNoError } from '@gybe/test-kit';
import { beforeAll, describe, expect, jest, test } from '@jest/globals';
import { loadSettings } from '../settings/load.js';
import { createGate } from './gate.js';
import { refusal, startGated } from './testing/gated-server.js';

const [TOKEN, OTHER] = ['first-static-token', 'second-static-token'];
const authTokens = {
  nfvo: { token: TOKEN, role: 'operator', project: 'core' },
  root: { token: OTHER, role: 'admin', project: 'admin' },
};

describe('static tokens', () => {
  test('are taken from either header, and give a name, a role and a project', async () => {
    const { ask, withToken } = await startGated({ authTokens });
    const nfvo = { name: 'nfvo', role: 'operator', project: 'core', seesAllProjects: false };
    expect((await withToken(TOKEN)).body).toEqual(nfvo);
    expect((await ask({ headers: { 'X-Auth-Token': TOKEN } })).body).toEqual(nfvo);
    expect((await ask({ headers: { Authorization: `bearer  ${TOKEN}` } })).body).toEqual(nfvo);
    expect((await withToken(OTHER)).body).toMatchObject({ name: 'root', seesAllProjects: true });
  });

  test('are needed for all but health, metrics and the description', async () => {
    const { ask, withToken } = await startGated({ authTokens });
    expect(await ask()).toMatchObject({
      ...refusal(401, 'Send a token'),
      headers: { 'www-authenticate': 'Bearer realm="gybe"' },
    });
    expect(await withToken(`${TOKEN}x`)).toMatchObject(refusal(401, /^The token is not known.$/));
    for (const path of ['/healthz', '/readyz', '/metrics', '/gybe/v1/openapi.json']) {
      expect([path, (await ask({ path })).status]).toEqual([path, 200]);
    }
  });

  test.each([
    [{ authTokens: { a: { token: 'short', role: 'admin' } } }, /authTokens\/a\/token.*16/],
    [{ authTokens: { a: { token: TOKEN, role: 'boss' } } }, /authTokens\/a\/role/],
    [{ authTokens: { a: authTokens.nfvo, b: authTokens.nfvo } }, /'b' has the same token as 'a'/],
    [{ jwtIssuer: 'https://id.example' }, /jwtAudience or oidcClientId/],
    [{ jwtIssuer: 'id', oidcClientId: 'gybe' }, /must be the URL/],
    [{ tlsClientCaFile: 'ca.pem' }, /need tlsCertificateFile/],
    [{ tlsCertificateFile: 'absent.pem' }, /tlsCertificateFile.*absent.pem/],
  ])('%j stops the start', async (flags, message) => {
    await expect(startGated(flags)).rejects.toThrow(message);
  });
});

describe('webhooks', () => {
  const basic = (login: string) => ({ auth: login });
  const flags = {
    alertToken: TOKEN,
    alertUser: 'am',
    alertPassword: 'pässword: with colon',
    authTokens,
  };

  test("take a bearer token or a login, and not the API's tokens", async () => {
    const { ask, withToken } = await startGated(flags, { takes: 'webhooks' });
    expect((await withToken(TOKEN)).body).toMatchObject({ name: 'alertmanager' });
    expect((await ask(basic('am:pässword: with colon'))).status).toBe(200);
    for (const reply of [await ask(), await ask(basic('am:')), await withToken(OTHER)]) {
      expect(reply).toMatchObject(refusal(401, 'alertToken'));
    }
  });

  test('a kind that is not set up lets nobody in', async () => {
    const { ask } = await startGated({ alertToken: TOKEN }, { takes: 'webhooks' });
    expect((await ask(basic(':'))).status).toBe(401);
    await expect(startGated({ alertUser: 'am' }, { takes: 'webhooks' })).rejects.toThrow(
      'go together',
    );
  });
});

describe('with no authentication', () => {
  const gateOn = (flags: object) => () =>
    createGate(loadSettings({ flags }), { authenticator: undefined, hint: 'authTokens' });

  test.each(['0.0.0.0', '::', '192.0.2.1', 'gybe.example'])('%s needs leave', (host) => {
    expect(gateOn({ host })).toThrow(/no authentication.*authTokens.*allowUnauthenticated/);
    expect(gateOn({ host, allowUnauthenticated: true })).not.toThrow();
    expect(gateOn({ host, tlsClientCaFile: 'ca.pem' })).not.toThrow();
  });

  test.each(['127.0.0.1', '127.0.0.2', '::1', 'localhost'])('%s needs none', (host) => {
    expect(gateOn({ host })).not.toThrow();
  });

  test("another site's page is refused, by its Origin or its Host", async () => {
    const flags = { publicUrl: 'https://gybe.example/api', allowedHosts: ['Inner'] };
    const { ask, port } = await startGated(flags);
    const statusOf = async (headers: Record<string, string>, path = '/') =>
      (await ask({ method: 'POST', path, headers })).status;
    const own = `127.0.0.1:${port}`;
    for (const Origin of ['https://other.example', 'null', 'http://127.0.0.1:1', '']) {
      expect([Origin, await statusOf({ Origin })]).toEqual([Origin, 403]);
    }
    expect(await statusOf({ Host: 'other.example', Origin: 'http://other.example' })).toBe(403);
    expect(
      await ask({ path: '/metrics', headers: { Host: 'localhost.other.example' } }),
    ).toMatchObject(refusal(403, 'allowedHosts'));

    for (const Origin of [`http://${own}`, 'https://gybe.example'])
      expect(await statusOf({ Origin })).toBe(200);
    for (const Host of [own, 'LOCALHOST:1', '[::1]:1', 'gybe.example', 'inner:9890']) {
      expect([Host, await statusOf({ Host })]).toEqual([Host, 200]);
    }
  });
});

test('with tokens any Host will do, but no foreign Origin', async () => {
  const { ask } = await startGated({ authTokens });
  const headers = { 'X-Auth-Token': TOKEN, Host: 'api-server:9890' };
  expect((await ask({ headers })).status).toBe(200);
  expect((await ask({ headers: { ...headers, Origin: 'https://other.example' } })).status).toBe(
    403,
  );
});

describe('rate', () => {
  test.each([
    ['requestsPerSecond', 'GET'],
    ['changesPerSecond', 'POST'],
  ])('a caller over %s is refused for a moment, and nobody else is', async (setting, method) => {
    const { ask } = await startGated({ authTokens, [setting]: 1 });
    const send = (token: string) => ask({ method, headers: { 'X-Auth-Token': token } });
    await eventually(async () => {
      const [, refused] = [await send(TOKEN), await send(TOKEN)];
      expect(refused).toMatchObject({
        ...refusal(429, `1 ${setting}`),
        headers: { 'retry-after': '1' },
      });
    });
    expect((await send(OTHER)).status).toBe(200);
    await eventually(async () => (await send(TOKEN)).status === 200);
  });

  test('Alertmanager gets a 503, after which it tries again', async () => {
    const { ask } = await startGated({ changesPerSecond: 1 }, { takes: 'webhooks' });
    await eventually(async () => {
      expect(await ask({ method: 'POST' })).toMatchObject(refusal(503, 'changesPerSecond'));
    });
  });
});

describe('TLS', () => {
  const [dir, strangers] = [tempDir(), tempDir()];
  const files = {
    tlsCertificateFile: join(dir, 'server.crt'),
    tlsKeyFile: join(dir, 'server.key'),
  };
  const mutual = { ...files, tlsClientCaFile: join(dir, 'ca.crt') };
  let ca: string;
  let client: { cert: string; key: string };
  let stranger: typeof client;
  beforeAll(async () => {
    const authority = await createCertificateAuthority(dir);
    ca = authority.cert;
    await authority.issue('server', '/CN=gybe');
    client = await authority.issue('client', '/O=core/CN=nfvo');
    stranger = await (await createCertificateAuthority(strangers)).issue('client', '/CN=nfvo');
  });

  test('is served, also from one file with a byte-order mark and CRLF', async () => {
    const tlsCertificateFile = join(dir, 'both.pem');
    const both = Object.values(files)
      .map((file) => readFileSync(file, 'utf8'))
      .join('');
    writeFileSync(tlsCertificateFile, `\ufeff${both.replaceAll('\n', '\r\n')}`);
    for (const flags of [files, { tlsCertificateFile }]) {
      const { ask } = await startGated(flags);
      expect((await ask({ ca })).status).toBe(200);
      await expect(ask()).rejects.toThrow(/certificate/);
    }
  });

  test('mutual TLS lets in, and names, only those whom the authority has signed for', async () => {
    const { ask } = await startGated(mutual);
    expect((await ask({ ca, ...client })).body).toMatchObject({ name: 'O=core,CN=nfvo' });
    expect(await ask({ ca, path: '/metrics' })).toMatchObject(refusal(403, 'client certificate'));
    const outcome = await ask({ ca, ...stranger }).then(
      ({ status }) => status,
      () => 'cut off',
    );
    expect([403, 'cut off']).toContain(outcome);
    expect((await ask({ ca, path: '/readyz' })).status).toBe(200);
  });

  test('a renewed certificate is taken up, and half a renewal is not', async () => {
    const [folder, renewal] = [tempDir(), tempDir()];
    const own = {
      tlsCertificateFile: join(folder, 'tls.crt'),
      tlsKeyFile: join(folder, 'tls.key'),
    };
    copyFileSync(files.tlsCertificateFile, own.tlsCertificateFile);
    copyFileSync(files.tlsKeyFile, own.tlsKeyFile);
    const authority = await createCertificateAuthority(renewal);
    const { cert, key } = await authority.issue('server', '/CN=gybe');
    const { ask, logger } = await startGated(own);
    const warn = jest.spyOn(logger, 'warn');

    writeFileSync(own.tlsCertificateFile, cert);
    await eventually(() => expect(JSON.stringify(warn.mock.calls)).toContain('tlsKeyFile'));
    expect((await ask({ ca })).status).toBe(200);

    writeFileSync(own.tlsKeyFile, key);
    await untilNoError(() => ask({ ca: authority.cert }));
    await expect(ask({ ca })).rejects.toThrow(/certificate/);
  });

  test('with tokens too, a caller needs both', async () => {
    const { ask } = await startGated({ ...mutual, authTokens });
    const headers = { 'X-Auth-Token': TOKEN };
    expect((await ask({ ca, ...client })).status).toBe(401);
    expect((await ask({ ca, headers })).status).toBe(403);
    expect((await ask({ ca, ...client, headers })).body).toMatchObject({ name: 'nfvo' });
  });

  test('a file of authorities that holds none stops the start', async () => {
    await expect(startGated({ ...files, tlsClientCaFile: files.tlsKeyFile })).rejects.toThrow(
      'tlsClientCaFile must name',
    );
  });
});
