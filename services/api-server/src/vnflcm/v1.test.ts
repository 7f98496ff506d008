import { describe, expect, test, beforeAll } from '@jest/globals';
import { INSTANCES, useApi, VIMS, type Reply } from '../testing/api.js';
import {
  createInstance,
  idOf,
  instantiate,
  INSTANTIATION,
  move,
  started,
  TOKEN,
  VNFC_ID,
  withOperation,
} from '../testing/lifecycle.js';
import { onboard } from '../testing/packages.js';
import { expectProblem } from '../testing/problems.js';

const inV1 = (path: string) => path.replace('/v2/', '/v1/');

describe('/vnflcm/v1', () => {
  const api = useApi('sqlite');
  let first: { path: string; vnfdId: string };
  let vimId: string;
  beforeAll(async () => {
    first = await onboard(api);
    const auth_cred = { bearer_token: TOKEN };
    const vim = { type: 'kubernetes', name: 'a', auth_url: 'https://a.invalid', auth_cred };
    vimId = (await api.client.post<{ vim: { id: string } }>(VIMS, { vim })).body.vim.id;
  });

  const idle = async () => inV1(await createInstance(api, first.vnfdId));
  async function live(): Promise<string> {
    const path = await idle();
    await instantiate(api, path);
    return path;
  }
  const paramsOf = async (reply: Reply) => (await api.client.get(started(reply))).operationParams;

  test('needs no Version header, and an instance made here is there in v2', async () => {
    const body = { vnfdId: first.vnfdId };
    const reply = await api.client.post(inV1(INSTANCES), body, { Version: undefined });
    const path = `${INSTANCES}/${reply.body.id}`;
    expect(reply.status).toBe(201);
    expect(reply.body.vnfPkgId).toBe(idOf(first.path));
    expect(reply.headers.get('Version')).toBe('1.3.0');
    expect(reply.headers.get('Location')).toBe(api.client.base + inV1(path));
    expect(await api.client.get(path)).not.toHaveProperty('vnfPkgId');
  });

  test('shows an instance made in v2 in its own terms, and whole in lists', async () => {
    const path = await createInstance(api, first.vnfdId);
    const operation = await instantiate(api, path);
    const shown = await api.client.get(inV1(path));
    const vims = [{ id: 'vim1', vimType: 'kubernetes', accessInfo: { username: 'gybe' } }];
    expect(shown).toMatchObject({
      vimConnectionInfo: vims,
      instantiatedVnfInfo: {
        vnfcResourceInfo: [{ computeResource: { vimConnectionId: 'vim1' } }],
      },
    });
    expect(shown).not.toHaveProperty('instantiatedVnfInfo.maxScaleLevels');
    expect(JSON.stringify(shown)).not.toMatch(new RegExp(`${TOKEN}|/v2/|change_vnfpkg`));
    expect(await api.client.get(inV1(operation))).toMatchObject({
      operationParams: { vimConnectionInfo: vims },
    });

    const filter = `(eq,id,${shown.id});(eq,vnfPkgId,${idOf(first.path)})`;
    expect(await api.client.list(inV1(INSTANCES), { filter })).toEqual([shown]);
    const [brief] = await api.client.list(inV1(INSTANCES), { filter, exclude_default: '' });
    expect(brief).not.toHaveProperty('instantiatedVnfInfo');
  });

  test("a registered VIM's credentials are used, whatever else its entry has", async () => {
    const entry = { id: 'x', vimId, vimType: 'kubernetes', interfaceInfo: {}, accessInfo: {} };
    const request = { flavourId: 'default', vimConnectionInfo: [entry] };
    const operation = started(await api.client.post(`${await idle()}/instantiate`, request));
    await withOperation(api, operation, (tx, { order }) => {
      expect(tx.vault.decrypt(order).vims?.x?.accessInfo).toEqual({ bearer_token: TOKEN });
      return Promise.resolve();
    });
  });

  const vim = (entry: object) => ({ vimConnectionInfo: [{ vimType: 'kubernetes', ...entry }] });
  test.each([
    ['flavour', () => ({ flavourId: 'nope' }), 'no flavour "nope"'],
    ['level', () => ({ instantiationLevelId: 'nope' }), '"nope"'],
    ['VIM', () => vim({ vimId: 'nope' }), 'VIM nope'],
    ['default VIM', () => vim({}), 'none is the default'],
    ['region', () => vim({ vimId, accessInfo: { region: 'nope' } }), "'accessInfo/region'"],
  ])('an unknown %s is refused at once', async (_, change, detail) => {
    const request = { ...INSTANTIATION, ...change() };
    expectProblem(await api.client.post(`${await idle()}/instantiate`, request), 400, detail);
  });

  test('a heal names VNFCs by their resources', async () => {
    const path = await live();
    const heal = (id: string) => api.client.post(`${path}/heal`, { vnfcInstanceId: [id] });
    expectProblem(await heal('nope'), 400, 'nope');
    expect(await paramsOf(await heal('web-1'))).toEqual({ vnfcInstanceId: [VNFC_ID] });
  });

  test('a PATCH may name the new package by its id', async () => {
    const [path, next] = [await live(), await onboard(api)];
    const patch = (body: object) => api.client.send('PATCH', path, body);
    const vnfPkgId = idOf(next.path);
    expectProblem(await patch({ vnfPkgId: 'nope' }), 400, 'nope');
    expectProblem(await patch({ vnfdId: 'nope' }), 400, 'nope');
    expectProblem(await patch({ vnfPkgId, vnfdId: first.vnfdId }), 400, 'different packages');
    expect(await paramsOf(await patch({ vnfPkgId }))).toEqual({ vnfdId: next.vnfdId });
  });

  test('a change of package, which only v2 can ask for, is listed as a modification', async () => {
    const [path, { vnfdId }] = [await live(), await onboard(api)];
    const change = `${path}/change_vnfpkg`;
    expectProblem(await api.client.post(change, { vnfdId }), 404, 'change_vnfpkg');
    const operation = started(await api.client.post(change.replace('/v1/', '/v2/'), { vnfdId }));
    const filter = `(eq,vnfInstanceId,${idOf(path)});(eq,operation,MODIFY_INFO)`;
    expect(await api.client.list('/vnflcm/v1/vnf_lcm_op_occs', { filter })).toMatchObject([
      { id: idOf(operation) },
    ]);
  });

  test("error handling has v1's statuses and Location", async () => {
    expectProblem(await api.client.post(inV1(INSTANCES), { vnfdId: 'nope' }), 404, 'nope');
    const heal = inV1(started(await api.client.post(`${await live()}/heal`, {})));
    await move(api, heal, 'PROCESSING', 'FAILED_TEMP');
    expectProblem(await api.client.post(`${heal}/rollback`), 409, 'cannot be rolled back');

    const request = { type: 'SCALE_OUT', aspectId: 'web' };
    const scale = inV1(started(await api.client.post(`${await live()}/scale`, request)));
    const cancelled = await api.client.post(`${scale}/cancel`, { cancelMode: 'GRACEFUL' });
    await move(api, scale, 'PROCESSING', 'FAILED_TEMP');
    for (const { status, headers } of [cancelled, await api.client.post(`${scale}/rollback`)]) {
      expect([status, headers.get('Location')]).toEqual([202, api.client.base + scale]);
    }
  });
});
