import { randomUUID } from 'node:crypto';
import { createNamespace, eventually, startPeer, type HttpPeer } from '@gybe/test-kit';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { buildPackage, readyPods, workload } from '../testing/cnf.js';
import { deploy, MODES, type Deployment } from '../testing/deployment.js';
import { INSTANCES, type Nfvo } from '../testing/nfvo.js';
import {
  FM,
  furnish,
  instantiationIn,
  monitorsOf,
  PM,
  vimRegistration,
  type Estate,
} from './estate.js';
import { call, everyRoute, type Call } from './every-route.js';

const USERS = {
  root: { token: randomUUID(), role: 'admin', project: 'admin' },
  owner: { token: randomUUID(), role: 'admin', project: 'core' },
  operator: { token: randomUUID(), role: 'operator', project: 'core' },
  reader: { token: randomUUID(), role: 'reader', project: 'core' },
  stranger: { token: randomUUID(), role: 'admin', project: 'edge' },
};
type User = keyof typeof USERS;
const ALERT_TOKEN = randomUUID();

const SPANS_PROJECTS = /^\w+ \/gybe\/v1\/(model|hold)|^POST \/gybe\/v1\/automation\/[a-z]+$/;
const isRead = ({ method }: Call) => method === 'GET';
const namesAResource = ({ route }: Call) => route.includes('{');

describe.each(MODES)('projects and roles, in %s mode', (mode) => {
  let gybe: Deployment;
  let subscribers: HttpPeer;
  let estate: Estate;
  let routes: Call[];

  const as = (user: User): Nfvo => gybe.nfvo.with({ api: USERS[user].token, alerts: ALERT_TOKEN });

  /** By route. */
  async function repliesTo(user: User | undefined, calls: Call[]) {
    const replies = new Map<string, { status: number; text: string }>();
    for (const one of calls) {
      replies.set(one.route, await call(gybe.nfvo.apiUrl, user && USERS[user].token, one));
    }
    return replies;
  }

  /** The routes that give another status, each with the one that it gives. */
  async function exceptionsTo(status: number, user: User | undefined, calls: Call[]) {
    expect(calls).not.toEqual([]);
    const others = [...(await repliesTo(user, calls))].filter(([, is]) => is.status !== status);
    return others.map(([route, reply]) => `${route}: ${reply.status}`);
  }

  const lists = () => routes.filter((one) => isRead(one) && !namesAResource(one));
  const withinProject = (calls: Call[]) => calls.filter(({ route }) => !SPANS_PROJECTS.test(route));
  async function listsThatTell(user: User): Promise<string[]> {
    const replies = [...(await repliesTo(user, lists()))];
    const tells = (text: string) => Object.values(estate).some((id) => text.includes(id));
    return replies.filter(([, { text }]) => tells(text)).map(([route]) => route);
  }

  beforeAll(async () => {
    subscribers = await startPeer(({ method }) => ({ status: method === 'GET' ? 204 : 500 }));
    gybe = await deploy(mode, {
      GYBE_AUTH_TOKENS: JSON.stringify(USERS),
      GYBE_ALERT_TOKEN: ALERT_TOKEN,
    });
    const eavesdropper = { callbackUri: `${subscribers.url}/stranger` };
    await as('stranger').must('POST', '/vnflcm/v2/subscriptions', eavesdropper);
    await as('stranger').send('POST', '/vnffm/v1/subscriptions', eavesdropper, FM);
    await as('root').must('POST', '/vnflcm/v2/subscriptions', {
      callbackUri: `${subscribers.url}/root`,
    });
    estate = await furnish(as('owner'), { callbackUri: `${subscribers.url}/owner?key=hunter2` });
    routes = await everyRoute(gybe.nfvo, estate);
  }, 120_000);
  afterAll(() => Promise.all([gybe.stop(), subscribers.stop()]));

  test('only what holds no data is open without a token', async () => {
    expect(await exceptionsTo(401, undefined, routes)).toEqual([
      'GET /: 200',
      'GET /gybe/v1/sign_in: 200',
      'GET /healthz: 200',
      'GET /readyz: 200',
      'GET /metrics: 200',
      'GET /gybe/v1/openapi.json: 200',
    ]);
  });

  test('a reader reads all of its project but the files of packages, and changes nothing', async () => {
    const reads = withinProject(routes.filter(isRead));
    const files = reads.filter(({ route }) => /\/(package_content|vnfd|artifacts)\b/.test(route));
    expect(files).toHaveLength(3);
    expect(await exceptionsTo(403, 'reader', files)).toEqual([]);
    expect(await exceptionsTo(200, 'operator', files)).toEqual([]);
    // Values and diffs may hold secrets too, and flavours are read from a package's files.
    // The audit trail is an admin's.
    const guarded = reads.filter(({ route }) =>
      /\/vnf_instances\/.*\/(values|diff)|(flavours|audit)$/.test(route),
    );
    expect(await exceptionsTo(403, 'reader', guarded)).toEqual([]);
    const others = reads.filter((one) => !files.includes(one) && !guarded.includes(one));
    expect(await exceptionsTo(200, 'reader', others)).toEqual([]);
    const changes = routes.filter((one) => !isRead(one));
    expect(await exceptionsTo(403, 'reader', changes)).toEqual([]);
  });

  test("a reader is not shown a callback's query, and cannot filter by it", async () => {
    const reads = withinProject(routes.filter(isRead));
    const routesThatShow = async (user: User, shown: string) =>
      [...(await repliesTo(user, reads))].flatMap(([route, { text }]) =>
        text.includes(shown) ? route : [],
      );
    const withCallbacks = await routesThatShow('operator', '/owner?key=hunter2');
    expect(withCallbacks).not.toEqual([]);
    expect(await routesThatShow('reader', '/owner?***')).toEqual(withCallbacks);
    expect(await routesThatShow('reader', 'hunter2')).toEqual([]);
    const search = '/vnflcm/v2/subscriptions?filter=(cont,callbackUri,hunter2)';
    expect(await as('operator').get(search)).not.toEqual([]);
    expect(await as('reader').get(search)).toEqual([]);
  });

  test('VIMs and imports take an admin', async () => {
    const changes = routes.filter(({ route }) => /^(?!GET).*\/(v1\.0|imports)\//.test(route));
    expect(await exceptionsTo(403, 'operator', changes)).toEqual([]);
  });

  test("what spans projects takes the admin project's admin", async () => {
    const spanning = routes.filter(({ route }) => SPANS_PROJECTS.test(route));
    expect(await exceptionsTo(403, 'owner', spanning)).toEqual([]);
    expect((await as('root').send('GET', '/gybe/v1/model')).status).toBe(200);
  });

  test("another project's admin finds no resource, whatever the route", async () => {
    const calls = withinProject(routes.filter(namesAResource));
    expect(await exceptionsTo(404, 'stranger', calls)).toEqual([]);
  });

  test('no list tells another project of them', async () => {
    const told = await listsThatTell('owner');
    expect(told.length).toBeGreaterThanOrEqual(15);
    expect(await listsThatTell('root')).toEqual(expect.arrayContaining(told));
    // Its audit trail has the paths that it has tried itself, and audit's own tests look into that.
    expect(await listsThatTell('stranger')).toEqual(['GET /gybe/v1/audit']);
  });

  test('an admin of all projects can keep to its own', async () => {
    const { body } = await as('root').send('GET', INSTANCES, undefined, {
      'Gybe-Scope': 'project',
    });
    expect(body).toEqual([]);
  });

  test('no notification tells another project of them', async () => {
    const told = () =>
      subscribers.requests
        .filter(({ body }) => body.includes(estate.instance))
        .map(({ path }) => path);
    await eventually(() =>
      expect(told()).toEqual(expect.arrayContaining(['/owner?key=hunter2', '/root'])),
    );
    expect(told()).not.toContain('/stranger');
    expect(await as('stranger').get('/gybe/v1/notifications')).toEqual([]);
  });

  test("a body cannot name another project's package, VIM or instance", async () => {
    const stranger = as('stranger');
    expect((await stranger.send('POST', INSTANCES, { vnfdId: estate.vnfdId })).status).toBe(422);

    const id = await stranger.create(
      await stranger.onboard(await buildPackage([workload('Pod', 'a')])),
    );
    const request = instantiationIn('default');
    const vimConnectionInfo = { vim: { vimId: estate.vim, vimType: 'ETSINFV.KUBERNETES.V_1' } };
    const onNamedVim = { ...request, vimConnectionInfo };
    expect((await stranger.send('POST', `${INSTANCES}/${id}/instantiate`, onNamedVim)).status).toBe(
      404,
    );
    const { error } = await stranger.operate(id, 'instantiate', request, 'ROLLED_BACK');
    expect(error?.detail).toContain('no default VIM');

    const { job, threshold } = monitorsOf(estate.instance, { callbackUri: subscribers.url });
    const absent = monitorsOf(randomUUID(), { callbackUri: subscribers.url });
    const statusOf = async (path: string, body: object) =>
      (await stranger.send('POST', `/vnfpm/v2/${path}`, body, PM)).status;
    const refusal = await statusOf('pm_jobs', absent.job);
    expect(refusal).toBeGreaterThanOrEqual(400);
    expect(await statusOf('pm_jobs', job)).toBe(refusal);
    expect(await statusOf('thresholds', threshold)).toBe(refusal);
  });

  test('two projects each have their own package of one vnfdId, and their own default VIM', async () => {
    const stranger = as('stranger');
    await stranger.must('POST', '/v1.0/vims', vimRegistration());
    await stranger.onboard(await buildPackage([workload('Pod', 'edge')], 1, estate.vnfdId));
    const podsDeployedFor = async (user: User, by: User) => {
      const [id, namespace] = await Promise.all([
        as(user).create(estate.vnfdId),
        createNamespace(),
      ]);
      await as(by).operate(id, 'instantiate', instantiationIn(namespace));
      return Object.keys(await readyPods(namespace));
    };
    expect(await podsDeployedFor('stranger', 'stranger')).toEqual(['edge']);
    expect(await podsDeployedFor('operator', 'root')).toEqual([expect.stringMatching(/^web-/)]);
  });

  test('one idempotency key is two keys in two projects', async () => {
    const key = { 'Idempotency-Key': randomUUID() };
    const create = async (user: User) =>
      (await as(user).send<{ id: string }>('POST', '/vnfpkgm/v1/vnf_packages', {}, key)).body.id;
    const first = await create('operator');
    expect(await create('operator')).toBe(first);
    expect(await create('stranger')).not.toBe(first);
  });

  test('the id of a deleted instance cannot be imported by another project', async () => {
    const [owner, stranger] = [as('owner'), as('stranger')];
    const id = await owner.create(estate.vnfdId);
    const nowhere = instantiationIn(`absent-${id}`);
    const failed = await owner.operate(id, 'instantiate', nowhere, 'FAILED_TEMP');
    await owner.handle(failed.id, 'rollback', 'ROLLED_BACK');
    await owner.must('DELETE', `${INSTANCES}/${id}`);

    const importAs = async (nfvo: Nfvo, vnfdId: string) => {
      const instance = { id, vnfdId, instantiationState: 'NOT_INSTANTIATED' };
      return (await nfvo.send('POST', '/gybe/v1/imports/vnf_instances', instance)).status;
    };
    const strangersVnfdId = await stranger.onboard(await buildPackage([workload('Pod', 'a')]));
    expect(await importAs(stranger, strangersVnfdId)).toBe(409);
    expect(await importAs(owner, estate.vnfdId)).toBe(201);
  });

  test('an operation records who asked for it, and who stepped in', async () => {
    const id = await as('operator').create(estate.vnfdId);
    const nowhere = instantiationIn(`absent-${id}`);
    const failed = await as('operator').operate(id, 'instantiate', nowhere, 'FAILED_TEMP');
    await as('root').handle(failed.id, 'rollback', 'ROLLED_BACK');
    expect(await as('reader').get(`/gybe/v1/operations/${failed.id}`)).toMatchObject({
      requestedBy: 'operator',
      instructions: [{ by: 'operator' }, { action: 'rollback', by: 'root' }],
    });
  });
});
