import type { AuditEntry } from '@gybe/sol-models';
import { eventually, testCluster } from '@gybe/test-kit';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { Cli } from '../cli/rig.js';
import { SCALE_OUT, WEB } from '../recovery/testing/stage.js';
import { scaleAlert } from '../testing/alerts.js';
import { runningCnf } from '../testing/cnf.js';
import { deploy, MODES, type Deployment } from '../testing/deployment.js';
import { INSTANCES, OPERATIONS, type Nfvo } from '../testing/nfvo.js';

jest.setTimeout(120_000);

const REFUSALS_PER_HOUR = 300;

const tokenOf = (name: string) => `token-of-${name}-0123456789`;
const HOLDERS = {
  nfvo: { role: 'operator', project: 'core' },
  viewer: { role: 'reader', project: 'core' },
  lead: { role: 'admin', project: 'core' },
  neighbour: { role: 'admin', project: 'edge' },
  root: { role: 'admin', project: 'admin' },
};
const GYBE_AUTH_TOKENS = JSON.stringify(
  Object.fromEntries(
    Object.entries(HOLDERS).map(([name, rights]) => [name, { token: tokenOf(name), ...rights }]),
  ),
);

describe.each(MODES)('%s', (mode) => {
  let gybe: Deployment;
  let id: string;
  const as = (name: string): Nfvo => gybe.nfvo.with({ api: tokenOf(name), alerts: tokenOf('am') });
  const cliOf = (name: string) =>
    new Cli({ GYBE_URL: gybe.nfvo.apiUrl, GYBE_TOKEN: tokenOf(name) });
  const trail = async (query: string, reader = 'root') =>
    (await as(reader).get<{ items: AuditEntry[] }>(`/gybe/v1/audit?${query}`)).items;

  beforeAll(async () => {
    gybe = await deploy(mode, {
      GYBE_AUTH_TOKENS,
      GYBE_ALERT_TOKEN: tokenOf('am'),
      GYBE_SCALE_COOLDOWN_SECONDS: 0,
    });
    ({ id } = await runningCnf(as('nfvo'), WEB));
  });
  afterAll(() => gybe.stop());

  test('each change has one entry, and a read, a preview or a repeat has none', async () => {
    const scale = () =>
      as('nfvo').must('POST', `${INSTANCES}/${id}/scale`, SCALE_OUT, { 'Idempotency-Key': 'once' });
    const operationId = (await scale()).headers.get('Location')?.split('/').at(-1) ?? '';
    await scale();
    await as('nfvo').settled(operationId);
    await as('nfvo').must('POST', `/gybe/v1/vnf_instances/${id}/preview`, { operation: 'heal' });

    const entries = await trail('caller=nfvo');

    expect(
      entries.map(({ request, outcome }) => [request?.path.split('/').at(-1), outcome]),
    ).toEqual(
      ['scale', 'instantiate', 'vnf_instances', 'package_content', 'vnf_packages'].map((last) => [
        last,
        'accepted',
      ]),
    );
    expect(entries[0]).toMatchObject({
      project: 'core',
      vnfInstanceId: id,
      operationId,
      request: { client: '127.0.0.1', method: 'POST', status: 202 },
    });
    expect(Math.abs(Date.parse(entries[0]?.time ?? '') - Date.now())).toBeLessThan(600_000);
    expect(await trail(`vnfInstanceId=${id}`)).toEqual(entries.slice(0, 3));
  });

  test('so has an operation that an alert starts', async () => {
    const { path, body } = scaleAlert(id, 'web', 'SCALE_IN');
    await as('nfvo').must('POST', path, body);

    const entry = await eventually(
      async () => (await trail('', 'lead')).find(({ request }) => !request),
      gybe.nfvo.patience,
    );

    expect(entry).toMatchObject({
      caller: expect.stringMatching(/^alert /),
      action: 'Begin SCALE automatically',
      vnfInstanceId: id,
    });
    await as('nfvo').settled(entry.operationId ?? '');
  });

  test('refusals are there without what they held, each for its own project', async () => {
    const secret = 'do-not-record-me';
    const terminate = `${INSTANCES}/${id}/terminate`;
    await as('viewer').send('POST', terminate, { terminationType: 'FORCEFUL' });
    const [operation] = await as('nfvo').operationsOf(id);
    await as('neighbour').send('POST', `${OPERATIONS}/${operation?.id}/retry`);
    await as('lead').send('POST', `${terminate}?${secret}`, { terminationType: secret });
    await as(secret).send('GET', INSTANCES);
    await gybe.nfvo.with({ alerts: secret }).send('POST', '/alert/auto_healing', {});

    const refusals = async (reader: string) =>
      (await trail('outcome=refused', reader)).map(
        (each) => `${each.caller} ${each.request?.status}`,
      );
    await eventually(async () =>
      expect((await refusals('root')).sort()).toEqual([
        'lead 400',
        'neighbour 404',
        'unknown 401',
        'unknown 401',
        'viewer 403',
      ]),
    );
    expect((await refusals('lead')).sort()).toEqual(['lead 400', 'viewer 403']);
    expect(await refusals('neighbour')).toEqual(['neighbour 404']);
    expect(JSON.stringify(await trail('', 'neighbour'))).not.toContain(id);
    const stored = JSON.stringify(await gybe.sql('SELECT * FROM audit_entries'));
    for (const text of [secret, 'token-of', testCluster().token])
      expect(stored).not.toContain(text);
    const { stdout } = await cliOf('lead').ok('audit', id, '--refused', '--since', '1h');
    expect(stdout).toMatch(/viewer +Remove.* refused \(403\)/);
    expect((await cliOf('nfvo').fails('audit')).cause).toContain('role admin');
  });

  test('a change whose answer a crash takes has its entry', async () => {
    const { apiServer } = gybe;
    await apiServer.kill();
    await apiServer.start({ GYBE_TEST_CRASH_AT: 'after:commit:create-package' }).ready();
    await expect(as('neighbour').send('POST', '/vnfpkgm/v1/vnf_packages', {})).rejects.toThrow();
    await apiServer.exited;
    await apiServer.start().ready();

    const [made] = await as('neighbour').get<{ id: string }[]>('/vnfpkgm/v1/vnf_packages');
    expect(await trail('caller=neighbour&outcome=accepted')).toMatchObject([
      { request: { status: 201, location: `/vnfpkgm/v1/vnf_packages/${made?.id}` } },
    ]);
  });

  test('a flood of refusals is cut off, and old entries go', async () => {
    for (let sent = 0; sent < REFUSALS_PER_HOUR + 20; sent++) {
      await as('viewer').send('DELETE', `${INSTANCES}/${id}`);
    }
    const all = () => cliOf('root').json<AuditEntry[]>('audit', '--caller', 'viewer', '--all');
    await eventually(async () => expect(await all()).toHaveLength(REFUSALS_PER_HOUR + 2));
    expect(JSON.stringify(await all())).toContain('Only the log has the rest');

    await gybe.apiServer.kill();
    await gybe.apiServer.start({ GYBE_AUDIT_RETENTION_DAYS: 0 }).ready();
    await eventually(async () => expect(await trail('')).toEqual([]));
  });
});
