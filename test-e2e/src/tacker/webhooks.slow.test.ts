import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { MODES, prepare, type Deployment } from '../testing/deployment.js';
import { firing, Nfvo } from '../testing/nfvo.js';

const TOKENS = { api: 'the-token-of-an-admin', alerts: 'the-token-of-alertmanager' };
const HEAL = '/alert/auto_healing';
const PATHS = [HEAL, '/alert/auto_scaling', '/alert', '/pm_event', '/pm_threshold'];

describe.each(MODES)("Alertmanager's posts on the API's port, in %s mode", (mode) => {
  let gybe: Deployment;
  let onApiPort: Nfvo;

  beforeAll(async () => {
    const env = {
      GYBE_AUTH_TOKENS: JSON.stringify({ admin: { token: TOKENS.api, role: 'admin' } }),
      GYBE_ALERT_TOKEN: TOKENS.alerts,
      GYBE_AUTO_SCALE: 'false',
    };
    gybe = await prepare(mode, env, 0);
    await Promise.all(gybe.processes.map((service) => service.start().ready()));
    onApiPort = new Nfvo(gybe.nfvo.apiUrl, gybe.nfvo.apiUrl, TOKENS);
  });
  afterAll(() => gybe.stop());

  const stored = async (alertname: string) => {
    const query = `SELECT kind FROM alerts WHERE labels LIKE '%"${alertname}"%' ORDER BY kind`;
    return (await gybe.sql<{ kind: string }>(query)).map(({ kind }) => kind);
  };

  test('are stored before the reply, even where the endpoint is switched off', async () => {
    const message = firing({ alertname: 'Relayed' });
    const statuses = [];
    for (const path of PATHS) statuses.push((await onApiPort.send('POST', path, message)).status);
    expect(statuses).toEqual([204, 404, 204, 204, 204]);
    expect(await stored('Relayed')).toEqual(['fault', 'heal', 'scale']);
    const metrics = await (await fetch(`${gybe.nfvo.alertUrl}/metrics`)).text();
    expect(metrics).toMatch(/^gybe_pm_alerts_total{outcome="ignored"} 2$/m);
  });

  test.each([
    ['no token', 401, 'POST', firing({}), undefined],
    ["the API's token", 401, 'POST', firing({}), TOKENS.api],
    ['no list of alerts', 400, 'POST', {}, TOKENS.alerts],
    ['too many alerts', 413, 'POST', { alerts: Array(100_001).fill(0) }, TOKENS.alerts],
    ['another method', 405, 'GET', undefined, TOKENS.alerts],
  ])("with %s get alert-plugin's own %i", async (_, status, method, message, alerts) => {
    for (const path of PATHS) {
      const own = await gybe.nfvo.with({ alerts }).send(method, path, message);
      const relayed = await onApiPort.with({ alerts }).send(method, path, message);
      expect([relayed.status, relayed.body]).toEqual([status, own.body]);
    }
  });

  test("do not open the API to Alertmanager's token", async () => {
    const reply = await onApiPort.with({ api: TOKENS.alerts }).send('GET', '/gybe/v1/alerts');
    expect(reply.status).toBe(401);
  });

  test('may be larger than a message of the bus, and lose only an alert that is', async () => {
    const alertOf = (mebibytes: number, index: number) => ({
      ...firing({ alertname: 'Large', index: String(index) }).alerts[0],
      annotations: { text: 'x'.repeat(mebibytes * 2 ** 20) },
    });
    const reply = await onApiPort.send('POST', HEAL, { alerts: [3, 3, 5, 3].map(alertOf) });
    expect([reply.status, reply.body.detail]).toEqual([413, expect.stringContaining('4 MiB')]);
    expect(await stored('Large')).toHaveLength(3);
  });

  if (mode === 'serve') return;

  test.each([
    [503, 'Give api-server the same alertToken', {}],
    [403, 'set alertToken or alertUser', { GYBE_PUBLIC_URL: 'https://gybe.example' }],
  ])('get %i from an api-server that lacks the alertToken', async (status, advice, env) => {
    await gybe.apiServer.kill();
    await gybe.apiServer.start({ ...env, GYBE_ALERT_TOKEN: '' }).ready();
    const reply = await onApiPort.with({}).send('POST', HEAL, firing({ alertname: 'Stranger' }));
    expect([reply.status, reply.body.detail]).toEqual([status, expect.stringContaining(advice)]);
    expect(await stored('Stranger')).toEqual([]);
  });
});
