import { describe, expect, test } from '@jest/globals';
import { INSTANCES, PACKAGES, useApi, VIMS } from '../testing/api.js';
import { createInstance, move, started } from '../testing/lifecycle.js';
import { onboard } from '../testing/packages.js';
import { expectProblem } from '../testing/problems.js';

const LCM = ['2.0.0', '2.1.0', '2.2.0', '2.3.0', '2.10.0', '2.11.0', '2.12.0'];

describe('wire rules', () => {
  const api = useApi('sqlite', { publicUrl: 'https://vnfm.invalid/gybe/', pageSize: 1 });

  test.each([
    ['/vnflcm', ['1.3.0', ...LCM]],
    ['/vnflcm/v1', ['1.3.0']],
    ['/vnflcm/v2', LCM],
    ['/vnffm/v1', ['1.3.0', '1.4.0', '1.5.0', '1.10.0', '1.11.0', '1.12.0']],
    ['/vnfpm/v2', ['2.1.0', '2.2.0', '2.10.0', '2.11.0', '2.12.0']],
    ['/vnfpkgm', ['1.3.0']],
    ['/vnfpkgm/v1', ['1.3.0']],
  ])('%s lists its versions to anyone', async (uriPrefix, versions) => {
    const path = `${uriPrefix}/api_versions`;
    const { body } = await api.client.send('GET', path, undefined, { Version: undefined });
    const apiVersions = versions.map((version) => ({ version, isDeprecated: false }));
    expect(body).toEqual({ uriPrefix, apiVersions });
  });

  test.each([
    [{ Version: undefined }, 400, "'Version'"],
    [{ Version: '2.0' }, 400, "'Version'"],
    [{ Version: '1.3.0' }, 406, '1.3.0'],
    [{ Version: '2.13.0' }, 406, LCM.join(', ')],
    [{ Accept: 'application/xml' }, 406, "'Accept'"],
    [{ 'Content-Type': 'application/xml' }, 415, 'Content-Type'],
    [{ Version: '2.0.0-impl:acme', 'Content-Type': 'text/plain' }, 422, 'No onboarded package'],
  ])('the headers %j get %d, with the common headers', async (headers, status, detail) => {
    const reply = await api.client.post(INSTANCES, { vnfdId: 'nope' }, headers);
    expectProblem(reply, status, detail);
    expect(Object.fromEntries(reply.headers)).toMatchObject({
      version: '2.0.0',
      'accept-ranges': 'none',
      'x-openstack-request-id': expect.stringMatching(/^req-[\da-f-]{36}$/),
    });
  });

  test('a method that a path lacks is a 405 that lists the others', async () => {
    const reply = await api.client.send('PUT', INSTANCES, {});
    expectProblem(reply, 405, 'PUT');
    expect(reply.headers.get('Allow')).toBe('GET, POST');
  });

  test.each(['/vnflcm/v2/nothing', '/vnflcm/v3/api_versions', '/else'])(
    '%s is a 404',
    async (path) => {
      expectProblem(await api.client.send('GET', path), 404, path);
    },
  );

  test('a body must be JSON of at most 1 MB', async () => {
    const sized = (length: number) => ({ vnfdId: 'nope', metadata: { a: 'x'.repeat(length) } });
    expectProblem(await api.client.post(INSTANCES, '{"vnfdId":'), 400, 'not valid JSON');
    expectProblem(await api.client.post(INSTANCES, sized(2 ** 20)), 413, '1048576');
    expectProblem(await api.client.post(INSTANCES, sized(1_000_000)), 422, 'nope');
  });

  test('links begin with the public URL', async () => {
    await api.client.post(PACKAGES, {});
    const created = await api.client.post(PACKAGES, {});
    const listed = await api.client.send('GET', PACKAGES);
    const root = `https://vnfm.invalid/gybe${PACKAGES}`;
    expect(created.headers.get('Location')).toBe(`${root}/${created.body.id}`);
    expect(listed.headers.get('Link')).toContain(`<${root}?nextpage_opaque_marker=`);
  });

  test.each(['v1', 'v2'])('If-Match guards an instance in %s', async (version) => {
    const path = (await createInstance(api, (await onboard(api)).vnfdId)).replace('v2', version);
    const tag = (await api.client.send('GET', path)).headers.get('ETag') ?? '';
    const revalidation = { 'If-None-Match': tag, 'Cache-Control': 'max-age=0' };
    expect((await api.client.send('GET', path, undefined, revalidation)).status).toBe(304);

    const patch = (tags: string) => api.client.send('PATCH', path, {}, { 'If-Match': tags });
    expectProblem(await patch('"stale"'), 412, 'If-Match');
    await move(api, started(await patch(`"stale", ${tag}`)), 'COMPLETED');
    const remove = (tags: string) => api.client.send('DELETE', path, '', { 'If-Match': tags });
    expectProblem(await remove(`W/${tag}`), 412, 'If-Match');
    expect((await remove('*')).status).toBe(204);
  });

  test('of two changes to a package under one ETag, one is refused', async () => {
    const path = `${PACKAGES}/${(await api.client.post(PACKAGES, {})).body.id}`;
    const guard = { 'If-Match': (await api.client.send('GET', path)).headers.get('ETag') ?? '' };
    const replies = await Promise.all(
      ['a', 'b'].map((by) => api.client.send('PATCH', path, { userDefinedData: { by } }, guard)),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 412]);
    expectProblem(await api.client.send('DELETE', path, '', guard), 412, 'If-Match');
  });

  test('without the database, requests and readiness get 503 until it is back', async () => {
    await api.context.store.close();
    for (const reply of [
      await api.client.send('GET', '/readyz'),
      await api.client.send('GET', INSTANCES),
      await api.client.send('GET', VIMS),
      await api.client.post(PACKAGES, {}, { 'Idempotency-Key': 'k' }),
    ]) {
      expectProblem(reply, 503, 'database');
      expect(reply.headers.get('Retry-After')).toMatch(/^\d+$/);
    }
    await api.context.store.connect();
    expect(await api.client.get('/readyz')).toEqual({ status: 'ready' });
  });
});
