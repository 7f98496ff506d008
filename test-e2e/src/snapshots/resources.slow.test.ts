import { randomUUID } from 'node:crypto';
import type { Revision, VnfPkgInfo, VnfSnapshotInfo } from '@gybe/sol-models';
import { eventually, startPeer } from '@gybe/test-kit';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { Cli } from '../cli/rig.js';
import { buildPackage, workload } from '../testing/cnf.js';
import { deploy, MODES, type Deployment } from '../testing/deployment.js';
import { INSTANCES, PACKAGES, type Nfvo } from '../testing/nfvo.js';
import { StandInCsi } from '../testing/stand-in-csi.js';
import { instantiate, readSnapshot, SNAPSHOTS, statefulCnf, takeSnapshot } from './stateful.js';

jest.setTimeout(240_000);
const KEPT_REVISIONS = 10;
const USERS = {
  ada: { token: randomUUID(), role: 'admin', project: 'core' },
  bo: { token: randomUUID(), role: 'admin', project: 'edge' },
};

const csi = new StandInCsi();
beforeAll(() => csi.start());
afterAll(() => csi.stop());

describe.each(MODES)('%s', (mode) => {
  let gybe: Deployment;
  let nfvo: Nfvo;

  beforeAll(async () => {
    gybe = await deploy(mode, {
      GYBE_AUTH_TOKENS: JSON.stringify(USERS),
      GYBE_ALERT_TOKEN: randomUUID(),
      GYBE_PAGE_SIZE: 2,
      GYBE_SANDBOX: 'true',
    });
    nfvo = gybe.nfvo.with({ api: USERS.ada.token });
  });
  afterAll(() => gybe.stop());

  const release = async (as = nfvo) =>
    as.onboard(await buildPackage([workload('Deployment', 'web')]));
  const request = {
    flavourId: 'default',
    vimConnectionInfo: { vim: { vimType: 'GYBE.SANDBOX.V_1' } },
  };

  /** The sandbox lives in one conductor's memory, so with several only the records mean anything. */
  async function sandboxed(as = nfvo) {
    const vnfdId = await release(as);
    const id = await as.create(vnfdId);
    await as.operate(id, 'instantiate', request);
    return { id, vnfdId };
  }

  async function expectRefusal(status: number, detail: string, ...call: Parameters<Nfvo['send']>) {
    expect(await nfvo.send(...call)).toMatchObject({
      status,
      body: { detail: expect.stringContaining(detail) },
    });
  }

  test('an empty snapshot can be modified, and is filled once', async () => {
    const { id } = await sandboxed();
    const { status, headers, body } = await nfvo.send<VnfSnapshotInfo>('POST', SNAPSHOTS, {});
    const path = `${SNAPSHOTS}/${body.id}`;
    expect([status, headers.get('Location')]).toEqual([201, nfvo.apiUrl + path]);
    const tag = { 'If-Match': String((await nfvo.send('GET', path)).headers.get('ETag')) };
    const patch = { vnfSnapshotPkgId: 'pkg' };
    expect(await nfvo.send('PATCH', path, patch, tag)).toMatchObject({ status: 200, body: patch });
    expect(await nfvo.get(path)).toMatchObject(patch);
    await expectRefusal(412, 'ETag', 'DELETE', path, undefined, tag);
    await expectRefusal(422, "'vnfSnapshot' is not supported", 'PATCH', path, { vnfSnapshot: {} });

    const named = { vnfSnapshotInfoId: body.id };
    await expectRefusal(409, 'is empty', 'POST', `${INSTANCES}/${id}/revert_to_snapshot`, named);
    await takeSnapshot(nfvo, id, { ...named, userDefinedData: { ticket: 7 } });
    expect(await nfvo.get(path)).toMatchObject({
      vnfSnapshot: { vnfInstanceId: id, vnfInstance: { id }, userDefinedData: { ticket: 7 } },
      _links: { takenFrom: { href: `${nfvo.apiUrl}${INSTANCES}/${id}` } },
    });
    await expectRefusal(409, 'taken already', 'POST', `${INSTANCES}/${id}/create_snapshot`, named);
    await expectRefusal(409, 'taken already', 'PATCH', path, patch);
    const other = await sandboxed();
    const elsewhere = `${INSTANCES}/${other.id}/revert_to_snapshot`;
    await expectRefusal(422, `taken from VNF instance ${id}`, 'POST', elsewhere, named);
    await nfvo.must('DELETE', path);
    await expectRefusal(404, 'not found', 'GET', path);
  });

  test("another project can neither fill a project's snapshot nor revert to it", async () => {
    const bo = nfvo.with({ api: USERS.bo.token });
    const { body } = await bo.must<VnfSnapshotInfo>('POST', SNAPSHOTS, {});
    const { id } = await sandboxed();
    for (const task of ['create_snapshot', 'revert_to_snapshot']) {
      const named = { vnfSnapshotInfoId: body.id };
      await expectRefusal(422, 'not found', 'POST', `${INSTANCES}/${id}/${task}`, named);
    }
    expect(await readSnapshot(bo, body.id)).toEqual(body);
  });

  test('a list is filtered and paged, and leaves the large attributes out', async () => {
    const { id } = await sandboxed();
    const ids = [];
    for (let count = 0; count < 3; count++) ids.push(await takeSnapshot(nfvo, id));
    const list = `${SNAPSHOTS}?filter=(eq,vnfSnapshot/vnfInstanceId,${id})`;
    const first = await nfvo.must<VnfSnapshotInfo[]>('GET', list);
    const next = /<(.*)>/.exec(String(first.headers.get('Link')))?.[1]?.replace(nfvo.apiUrl, '');
    const all = [...first.body, ...(await nfvo.get<VnfSnapshotInfo[]>(String(next)))];
    expect(all.map((each) => each.id)).toEqual(ids);
    expect(all[0]).toHaveProperty('vnfSnapshot.creationFinishedAt');
    expect(all[0]).not.toHaveProperty('vnfSnapshot.vnfInstance');
    const [chosen] = await nfvo.get<VnfSnapshotInfo[]>(`${list}&fields=vnfSnapshot/vnfInstance/id`);
    expect(chosen?.vnfSnapshot?.vnfInstance).toEqual({ id });
    await expectRefusal(400, 'colour', 'GET', `${SNAPSHOTS}?filter=(eq,vnfSnapshot/colour,red)`);
  });

  test('a snapshot keeps its revision and its package, until it is deleted', async () => {
    const { id, vnfdId } = await sandboxed();
    const vnfSnapshotInfoId = await takeSnapshot(nfvo, id);
    const next = await release();
    for (let count = 0; count <= KEPT_REVISIONS; count++) {
      await nfvo.operate(id, 'change_vnfpkg', { vnfdId: next });
    }
    const revisions = `/gybe/v1/vnf_instances/${id}/revisions`;
    const kept = await nfvo.get<Revision[]>(revisions);
    expect(kept.slice(0, 2).map(({ revision }) => revision)).toEqual([1, 3]);
    await expectRefusal(409, vnfSnapshotInfoId, 'DELETE', `${revisions}/1`);

    await nfvo.operate(id, 'terminate', { terminationType: 'FORCEFUL' });
    const withValues = `SELECT number FROM revisions WHERE instanceId = '${id}' AND request IS NOT NULL`;
    expect(await gybe.sql(withValues)).toEqual([{ number: 1 }]);
    const [found] = await nfvo.get<[VnfPkgInfo]>(`${PACKAGES}?filter=(eq,vnfdId,${vnfdId})`);
    const vnfPackage = `${PACKAGES}/${found.id}`;
    await nfvo.must('PATCH', vnfPackage, { operationalState: 'DISABLED' });
    await expectRefusal(409, vnfSnapshotInfoId, 'DELETE', vnfPackage);

    await nfvo.must('DELETE', `${SNAPSHOTS}/${vnfSnapshotInfoId}`);
    expect(await gybe.sql(withValues)).toEqual([]);
    await nfvo.must('DELETE', vnfPackage);
  });

  test('the commands take, list, revert to and delete a snapshot, and subscribers hear of it', async () => {
    const { id, namespace } = await instantiate(nfvo, csi, statefulCnf(csi, 1));
    const subscriber = await startPeer(() => ({ status: 204 }));
    await nfvo.must('POST', '/vnflcm/v2/subscriptions', {
      callbackUri: subscriber.url,
      filter: {
        operationTypes: ['CREATE_SNAPSHOT', 'REVERT_TO_SNAPSHOT'],
        operationStates: ['COMPLETED'],
        notificationTypes: ['VnfLcmOperationOccurrenceNotification'],
      },
    });
    const cli = new Cli({ GYBE_URL: nfvo.apiUrl, GYBE_TOKEN: USERS.ada.token });
    await csi.write(namespace, 'monday');
    const refused = await cli.fails('snapshot', 'create', id, '--class', 'gold');
    expect(refused.cause).toContain('no VolumeSnapshotClass gold');
    await cli.ok('snapshot', 'create', id, '--name', 'monday', '--exclude-volume', 'data-db-0');
    expect((await cli.ok('snapshot', 'list', id)).stdout).toMatch(
      /^ID.*\n\S+ +monday .* complete .*\n$/,
    );
    const { stdout } = await cli.ok('snapshot', 'show', 'monday', '--json');
    expect(stdout).toContain('"storageResourceId": "files"');
    expect(stdout).not.toContain('bearer_token');

    await csi.write(namespace, 'tuesday');
    await cli.ok('snapshot', 'revert', 'monday');
    expect(await csi.read(namespace)).toEqual({
      files: 'files: monday',
      'data-db-0': 'data-db-0: tuesday',
    });
    await cli.ok('snapshot', 'delete', 'monday');
    await eventually(async () => expect(await csi.snapshots(namespace)).toEqual([]));
    await eventually(() =>
      expect(JSON.stringify(subscriber.requests)).toMatch(/CREATE_SNAPSHOT.*REVERT_TO_SNAPSHOT/),
    );
    await subscriber.stop();
  });
});
