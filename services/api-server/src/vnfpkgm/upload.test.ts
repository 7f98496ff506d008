import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, utimes, writeFile } from 'node:fs/promises';
import { request, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { PackageLibrary } from '@gybe/lifecycle';
import { insertChunk, type Store } from '@gybe/store';
import { BACKENDS } from '@gybe/store/testing';
import { eventually, tempDir } from '@gybe/test-kit';
import { afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { PACKAGES, useApi } from '../testing/api.js';
import { idOf } from '../testing/lifecycle.js';
import { createPackage, csarOf, ENTRY, onboard, upload } from '../testing/packages.js';
import { expectProblem } from '../testing/problems.js';
import { ABANDONED_AFTER_MS } from './leftovers.js';
import { uploadFolder } from './receive.js';

const MB = 2 ** 20;
const LIMIT_MB = 10;

const libraryOn = (store: Store) =>
  new PackageLibrary(store, tempDir(), {
    read: () => Promise.reject(new Error('No URL is read.')),
  });

describe.each(BACKENDS)('uploads on %s', (backend) => {
  const api = useApi(backend, { maxPackageMegabytes: LIMIT_MB });
  let folder: string;
  beforeAll(async () => {
    folder = uploadFolder(api.context.settings);
    await mkdir(folder);
  });

  const sql = (statement: string) =>
    api.context.store.read(({ manager }) => manager.query<object[]>(statement));
  const orphans = () =>
    sql(`SELECT DISTINCT contentId FROM package_chunks chunk
         WHERE NOT EXISTS (SELECT 1 FROM packages WHERE contentId = chunk.contentId)`);

  /** An upload of unstated length, whose body the test writes. */
  const beginUpload = (path: string) =>
    request(`${api.client.base}${path}/package_content`, { method: 'PUT', agent: false });

  afterEach(async () => {
    expect({ files: await readdir(folder), chunks: await orphans() }).toEqual({
      files: [],
      chunks: [],
    });
  });

  test('a package of many chunks is onboarded by the 202, read back whole, and deleted', async () => {
    const [path, vnfdId] = [await createPackage(api), randomUUID()];
    const zip = await csarOf(vnfdId, { 'Files/filler.img': randomBytes(9 * MB) });
    expect(await upload(api, path, zip)).toMatchObject({ status: 202, text: '' });
    expect(await api.client.get(path)).toMatchObject({
      onboardingState: 'ONBOARDED',
      operationalState: 'ENABLED',
      vnfdId,
      checksum: { algorithm: 'sha512', hash: createHash('sha512').update(zip).digest('hex') },
      additionalArtifacts: [{ artifactPath: 'Files/kubernetes/gateway.yaml' }, {}],
    });
    const { vnfd } = await libraryOn(api.context.store).open(vnfdId, 'default');
    expect(vnfd.identity.vnfdId).toBe(vnfdId);

    expectProblem(await upload(api, path, zip), 409, 'already ONBOARDED');
    await api.client.send('PATCH', path, { operationalState: 'DISABLED' });
    expect((await api.client.send('DELETE', path)).status).toBe(204);
  });

  test('a bad package says where and why, and can be uploaded again', async () => {
    const path = await createPackage(api);
    for (const [zip, detail] of [
      [Buffer.alloc(0), /zip/],
      [Buffer.from('not an archive'), /zip/],
      [
        await csarOf('x', { [ENTRY]: 'a: 1\nb: *nowhere\n' }),
        /^Definitions\/edge_gateway.yaml:2: ./,
      ],
    ] as const) {
      expect((await upload(api, path, zip)).status).toBe(202);
      expect(await api.client.get(path)).toMatchObject({
        onboardingState: 'CREATED',
        onboardingFailureDetails: { status: 422, detail: expect.stringMatching(detail) },
      });
    }
    await upload(api, path, await csarOf(randomUUID()));
    const onboarded = await api.client.get(path);
    expect(onboarded.onboardingState).toBe('ONBOARDED');
    expect(onboarded).not.toHaveProperty('onboardingFailureDetails');
  });

  test('a second package with the same vnfdId is told of the first', async () => {
    const [first, second] = [await onboard(api), await createPackage(api)];
    await upload(api, second, await csarOf(first.vnfdId));
    expect(await api.client.get(second)).toMatchObject({
      onboardingState: 'CREATED',
      onboardingFailureDetails: { detail: expect.stringContaining(idOf(first.path)) },
    });
  });

  test('of several uploads at once to one package, one is kept', async () => {
    const path = await createPackage(api);
    const vnfdIds = [randomUUID(), randomUUID(), randomUUID()];
    const zips = await Promise.all(vnfdIds.map((vnfdId) => csarOf(vnfdId)));
    const replies = await Promise.all(zips.map((zip) => upload(api, path, zip)));
    const statuses = replies.map(({ status }) => status);
    expect(statuses.toSorted()).toEqual([202, 409, 409]);
    expect((await api.client.get(path)).vnfdId).toBe(vnfdIds[statuses.indexOf(202)]);
  });

  test('of several packages at once with one vnfdId, one is onboarded', async () => {
    const zip = await csarOf(randomUUID());
    const paths = await Promise.all([1, 2, 3].map(() => createPackage(api)));
    const replies = await Promise.all(paths.map((path) => upload(api, path, zip)));
    expect(replies.map(({ status }) => status)).toEqual([202, 202, 202]);
    const filter = `(in,id,${paths.map(idOf).join(',')});(eq,onboardingFailureDetails/status,422)`;
    expect(await api.client.list(PACKAGES, { filter })).toHaveLength(2);
  });

  test('an upload that is cut short changes nothing', async () => {
    const path = await createPackage(api);
    const before = await api.client.get(path);
    const sending = beginUpload(path);
    sending.write(randomBytes(1000));
    await eventually(async () => (await readdir(folder)).length === 1);
    await once(sending.destroy(), 'error');
    await eventually(async () => (await readdir(folder)).length === 0);
    expect(await api.client.get(path)).toEqual(before);
  });

  test('an upload over the limit is a 413, whether or not it states its length', async () => {
    const [path, tooLarge] = [await createPackage(api), Buffer.alloc(LIMIT_MB * MB + 1)];
    expectProblem(await upload(api, path, tooLarge), 413, `${LIMIT_MB} MB`);
    const sending = beginUpload(path);
    sending.write(tooLarge);
    const [response] = (await once(sending, 'response')) as [IncomingMessage];
    sending.destroy();
    expect(response.statusCode).toBe(413);
  });

  test('an upload to no package, or as a form, is refused', async () => {
    expectProblem(await upload(api, `${PACKAGES}/nope`, Buffer.from('x')), 404, 'nope');
    const form = { 'Content-Type': 'multipart/form-data; boundary=b' };
    const content = `${await createPackage(api)}/package_content`;
    expectProblem(await api.client.send('PUT', content, 'x', form), 415, 'application/zip');
  });

  test('what a crash left is purged once it is old, and nothing else is', async () => {
    const { store } = api.context;
    const { vnfdId } = await onboard(api);
    const leave = async (name: string) => {
      await writeFile(join(folder, name), '');
      await store.write('test', async (tx) => {
        for (let position = 0; position < 20; position++) {
          await insertChunk(tx, name, position, Buffer.from('x'));
        }
      });
    };
    async function age(name: string): Promise<void> {
      const longAgo = Date.now() - ABANDONED_AFTER_MS - 60_000;
      await utimes(join(folder, name), new Date(longAgo), new Date(longAgo));
      await sql(`UPDATE package_chunks SET createdAt = ${longAgo}`);
    }
    const purgedDownTo = async (names: string[]) => {
      await api.startReplica();
      await eventually(async () => {
        expect(await readdir(folder)).toEqual(names);
        expect(await orphans()).toEqual(names.map((contentId) => ({ contentId })));
      });
    };

    await leave('old');
    await age('old');
    await leave('recent');
    await purgedDownTo(['recent']);
    await age('recent');
    await purgedDownTo([]);
    const { vnfd } = await libraryOn(store).open(vnfdId, 'default');
    expect(vnfd.identity.vnfdId).toBe(vnfdId);
  });
});
