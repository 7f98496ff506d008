import { createHash, randomUUID } from 'node:crypto';
import { packChart } from '@gybe/csar';
import type { OperationState, VnfInstance, VnfLcmOpOcc } from '@gybe/sol-models';
import {
  eventually,
  helmProgram,
  kubeClient,
  startPeer,
  testCluster,
  uniqueName,
  type HttpPeer,
} from '@gybe/test-kit';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import {
  buildPackage,
  CHART,
  newCnf,
  readyPods,
  recordedPods,
  runningCnf,
  vimOf,
  workload,
} from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import type { Nfvo } from '../testing/nfvo.js';

const V1 = '/vnflcm/v1/vnf_instances';
const PASSWORD = 'planted-password';
const WEB = workload('Deployment', 'web');
const TERMINATION = { terminationType: 'FORCEFUL' };

const kube = kubeClient();
const served = new Map<string, Buffer>();
let gybe: Deployment;
let nfvo: Nfvo;
let site: HttpPeer;
/** Gybe's settings refuse its address. */
let refused: HttpPeer;

beforeAll(async () => {
  const serve = ({ path }: { path: string }) => ({
    status: served.has(path) ? 200 : 404,
    body: served.get(path),
  });
  [site, refused] = await Promise.all([startPeer(serve), startPeer(serve, { host: '127.0.0.2' })]);
  gybe = await deploy('serve', {
    GYBE_HELM_PROGRAM: await helmProgram(3),
    GYBE_REFUSED_NETWORKS: '127.0.0.2/32',
  });
  ({ nfvo } = gybe);
});
afterAll(async () => {
  kube.close();
  await Promise.all([gybe.stop(), site.stop(), refused.stop()]);
});

const sha256 = (content: Buffer) => createHash('sha256').update(content).digest('hex');
const operate = async (id: string, task: string, body: object, expected?: OperationState) =>
  nfvo.settled(await nfvo.begin(id, task, body, V1), expected);

/** Its Deployment is named after the release, and its replicas are the value `size`. */
function chartFiles(name: string, version = '1.0.0'): Record<string, string> {
  const deployment = workload('Deployment', `RELEASE-${name}`, `test.invalid/${name}:${version}`);
  const sized = { ...deployment, spec: { ...(deployment.spec as object), replicas: 'SIZE' } };
  const secret = {
    ...{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'SECRET-login' } },
    stringData: { login: 'LOGIN' },
  };
  return {
    'Chart.yaml': stringify({ apiVersion: 'v2', name, version }),
    'values.yaml': 'size: 1\nuser: none\npassword: none\n',
    'templates/all.yaml': `${stringify(sized)}---\n${stringify(secret)}`
      .replaceAll('RELEASE', '{{ .Release.Name }}')
      .replace('SECRET', '{{ .Values.secret | default .Release.Name }}')
      .replace('SIZE', '{{ .Values.size }}')
      .replace('LOGIN', '{{ .Values.user }}/{{ .Values.password }}'),
  };
}

function archiveOf(name: string, version?: string): Promise<Buffer> {
  const files = Object.entries(chartFiles(name, version));
  return packChart(new Map(files.map(([path, text]) => [path, Buffer.from(text)])));
}

test('a VNFC keeps its id on v1 through heals that name it, and not through one of all', async () => {
  const { id } = await runningCnf(nfvo, [WEB], 2);
  const podsById = async () => {
    const { instantiatedVnfInfo: info } = await nfvo.get<VnfInstance>(`${V1}/${id}`);
    const vnfcs = info?.vnfcResourceInfo ?? [];
    const linked = info?.vnfcInfo?.map(({ vnfcResourceInfoId }) => vnfcResourceInfoId);
    expect(linked).toEqual(vnfcs.map((vnfc) => vnfc.id));
    return Object.fromEntries(vnfcs.map((vnfc) => [vnfc.id, vnfc.computeResource.resourceId]));
  };
  let before = await podsById();
  const [healed = '', other = ''] = Object.keys(before);
  for (let round = 0; round < 2; round++) {
    const heal = await operate(id, 'heal', { vnfcInstanceId: [healed] });
    const after = await podsById();
    expect(after).toEqual({ [healed]: expect.any(String), [other]: other });
    expect(after[healed]).not.toBe(before[healed]);
    expect(Object.keys(await recordedPods(nfvo, id)).sort()).toEqual(Object.values(after).sort());
    const shown = await nfvo.get<VnfLcmOpOcc>(`/vnflcm/v1/vnf_lcm_op_occs/${heal.id}`);
    expect(shown.resourceChanges?.affectedVnfcs).toMatchObject([
      { id: healed, changeType: 'MODIFIED', computeResource: { resourceId: after[healed] } },
    ]);
    before = after;
  }

  await operate(id, 'heal', {});
  expect(Object.keys(await podsById())).toEqual(Object.keys(await recordedPods(nfvo, id)));
});

test('a chart that the package lacks ends FAILED_TEMP, as a manifest does', async () => {
  const vnfdId = await nfvo.onboard(await buildPackage([WEB]));
  const { id, namespace, instantiation } = await newCnf(nfvo, vnfdId);
  const additionalParams = { namespace, helm_chart_path: CHART };
  await nfvo.operate(id, 'instantiate', { ...instantiation, additionalParams });
  const pods = await readyPods(namespace);

  const change = {
    vnfdId: await nfvo.onboard(await buildPackage([WEB])),
    additionalParams: { helm_chart_path: 'Files/none.tgz' },
  };
  const failed = await nfvo.operate(id, 'change_vnfpkg', change, 'FAILED_TEMP');
  expect(failed.error?.detail).toContain("no file or folder 'Files/none.tgz'");
  await nfvo.handle(failed.id, 'rollback', 'ROLLED_BACK');
  expect(await readyPods(namespace)).toEqual(pods);
});

test('a cluster whose CA is not given is not trusted, and the error names the ways out', async () => {
  const { id, instantiation } = await newCnf(nfvo, await nfvo.onboard(await buildPackage([WEB])));
  const cluster = { ...vimOf(testCluster()), interfaceInfo: { endpoint: testCluster().server } };
  const request = { ...instantiation, vimConnectionInfo: { cluster } };
  const { error } = await nfvo.operate(id, 'instantiate', request, 'FAILED_TEMP');
  expect(error?.detail).toMatch(/interfaceInfo.ssl_ca_cert.*skipCertificateVerification/);
});

describe('an artifact at a URL', () => {
  const MANIFEST = Buffer.from(stringify(WEB));

  async function instantiate(url: string, declared: string, state: OperationState, key?: string) {
    const vnfdId = await nfvo.onboard(await buildPackage([WEB], 1, randomUUID(), { declared }));
    const { id, namespace, instantiation } = await newCnf(nfvo, vnfdId);
    const source = key ? { [key]: url } : { 'lcm-kubernetes-def-files': [url] };
    const request = { ...instantiation, additionalParams: { namespace, ...source } };
    const { error } = await nfvo.operate(id, 'instantiate', request, state);
    return { id, namespace, detail: error?.detail };
  }
  const block = (url: string, content: Buffer) =>
    `Name: ${url}\nAlgorithm: SHA-256\nHash: ${sha256(content)}\n`;

  test('is deployed, and restored from the cache when the URL has changed', async () => {
    const url = `${site.url}/web.yaml`;
    served.set('/web.yaml', MANIFEST);
    const { id, namespace } = await instantiate(url, block(url, MANIFEST), 'COMPLETED');
    served.set('/web.yaml', Buffer.from('something else'));
    await kube.delete(`/apis/apps/v1/namespaces/${namespace}/deployments/web`);
    await nfvo.operate(id, 'heal', { additionalParams: { restoreOnly: true } });
    await eventually(async () => expect(Object.keys(await readyPods(namespace))).toHaveLength(1));
  });

  test('may be a chart', async () => {
    const [url, chart] = [`${site.url}/web.tgz`, await archiveOf('web')];
    served.set('/web.tgz', chart);
    const { namespace } = await instantiate(url, block(url, chart), 'COMPLETED', 'helm_chart_path');
    expect(Object.keys(await readyPods(namespace))).toHaveLength(1);
  });

  test('is refused if it differs from its hash', async () => {
    const url = `${site.url}/changed.yaml`;
    served.set('/changed.yaml', MANIFEST);
    const { detail } = await instantiate(url, block(url, Buffer.from('other')), 'ROLLED_BACK');
    expect(detail).toContain('changed.yaml does not match its SHA-256 hash');
  });

  test('is not fetched unless it is declared, with a hash, at an allowed address', async () => {
    const [url, barred] = [`${site.url}/unasked.yaml`, `${refused.url}/unasked.yaml`];
    const outcomes = await Promise.all([
      instantiate(url, '', 'FAILED_TEMP'),
      instantiate(url, `Name: ${url}\n`, 'ROLLED_BACK'),
      instantiate(barred, block(barred, MANIFEST), 'FAILED_TEMP'),
    ]);
    expect(outcomes.map(({ detail }) => detail)).toEqual([
      expect.stringContaining('is not an artifact of the package'),
      expect.stringContaining('must declare the Algorithm and Hash'),
      expect.stringContaining('Could not fetch unasked.yaml'),
    ]);
    const paths = [...site.requests, ...refused.requests].map(({ path }) => path);
    expect(paths).not.toContain('/unasked.yaml');
  });
});

describe('using_helm_install_param', () => {
  const LOCAL = { exthelmchart: 'false', helmreleasename: 'front', helmchartfile_path: 'web' };
  const remote = (helmchartname = 'db') => ({
    exthelmchart: 'true',
    helmreleasename: 'back',
    helmrepositoryname: 'ours',
    exthelmrepo_url: `${site.url}/charts`,
    helmchartname,
    helmparameter: [`password=${PASSWORD},user=a\\,b`],
  });
  let vimId: string;
  let vnfdId: string;

  const onboard = async (version?: string) => {
    const chart = Object.entries(chartFiles('web', version));
    const files = Object.fromEntries(chart.map(([path, text]) => [`web/${path}`, text]));
    const manifests = [WEB, workload('Deployment', 'db')];
    return nfvo.onboard(await buildPackage(manifests, 1, randomUUID(), { files }));
  };

  beforeAll(async () => {
    const entry = async (version: string, url = `db-${version}.tgz`) => {
      const archive = await archiveOf('db', version);
      served.set(`/charts/db-${version}.tgz`, archive);
      return { version, urls: [url], digest: sha256(archive) };
    };
    const entries = {
      db: await Promise.all(['1.9.0', '2.0.0-rc.1', '1.10.0'].map((version) => entry(version))),
      oci: [await entry('1.0.0', 'oci://registry.invalid/db')],
      altered: [{ ...(await entry('1.1.0')), digest: '0'.repeat(64) }],
    };
    served.set('/charts/index.yaml', Buffer.from(stringify({ apiVersion: 'v1', entries })));

    const { server, token, caCert } = testCluster();
    const { body } = await nfvo.must<{ vim: { id: string } }>('POST', '/v1.0/vims', {
      vim: {
        ...{ type: 'kubernetes', name: 'lab', auth_url: server },
        auth_cred: { bearer_token: token, ssl_ca_cert: caCert },
        extra: { helm_info: `{'masternode_password': '${PASSWORD}'}` },
      },
    });
    vimId = body.vim.id;
    vnfdId = await onboard();
  });

  async function install(releases: object[], state?: OperationState, more = {}) {
    const [id, namespace] = [await nfvo.create(vnfdId), uniqueName('releases')];
    const additionalParams = {
      namespace,
      use_helm: 'true',
      using_helm_install_param: releases,
      helm_replica_values: { web: 'size', db: 'size' },
      vdu_mapping: {
        web: { kind: 'Deployment', name: 'front-web', helmreleasename: 'front' },
        db: { kind: 'Deployment', name: 'back-db', helmreleasename: 'back' },
      },
      ...more,
    };
    const vimConnectionInfo = [{ id: 'lab', vimId, vimType: 'kubernetes' }];
    const request = { flavourId: 'default', vimConnectionInfo, additionalParams };
    return { id, namespace, operation: await operate(id, 'instantiate', request, state) };
  }

  const releasesIn = async (namespace: string) => {
    const secrets = await kube.list(`/api/v1/namespaces/${namespace}/secrets`);
    return [...new Set(secrets.flatMap(({ metadata }) => metadata.labels?.name ?? []))].sort();
  };

  test('makes a release of each entry, which go through life as one instance', async () => {
    const { id, namespace, operation } = await install([LOCAL, remote()]);
    const path = (name: string) => `/apis/apps/v1/namespaces/${namespace}/deployments/${name}`;
    const expectPods = async (...names: string[]) => {
      const pods = await readyPods(namespace);
      expect(Object.keys(pods).map((pod) => /^\w+-\w+/.exec(pod)?.[0])).toEqual(names);
      expect(await recordedPods(nfvo, id)).toEqual(pods);
      return Object.keys(pods);
    };
    const expectHealth = (state: string) =>
      eventually(async () => {
        expect(await nfvo.get(`/gybe/v1/vnf_instances/${id}/health`)).toMatchObject({ state });
      });
    expect(operation.warnings ?? []).toEqual([]);
    expect(await releasesIn(namespace)).toEqual(['back', 'front']);
    expect(JSON.stringify(await kube.get(path('back-db')))).toContain('db:1.10.0');
    expect(await kube.get(`/api/v1/namespaces/${namespace}/secrets/back-login`)).toMatchObject({
      data: { login: btoa(`a,b/${PASSWORD}`) },
    });
    await expectHealth('Healthy');
    const tree = JSON.stringify(await nfvo.get(`/gybe/v1/vnf_instances/${id}/objects`));
    for (const pod of await expectPods('back-db', 'front-web')) expect(tree).toContain(pod);

    await operate(id, 'scale', { type: 'SCALE_OUT', aspectId: 'db' });
    const [db1, db2, web] = await expectPods('back-db', 'back-db', 'front-web');
    await operate(id, 'heal', { vnfcInstanceId: [web] });
    const healed = await expectPods('back-db', 'back-db', 'front-web');
    expect(healed).toEqual([db1, db2, expect.not.stringContaining(String(web))]);

    await kube.delete(path('back-db'), { propagationPolicy: 'Foreground' });
    await expectHealth('Degraded');
    await eventually(async () => !(await kube.find(path('back-db'))));
    await nfvo.operate(id, 'heal', { additionalParams: { sync: true } });
    const restored = await expectPods('back-db', 'back-db', 'front-web');

    await operate(id, 'modify', { vnfdId: await onboard('1.0.1') });
    expect(JSON.stringify(await kube.get(path('front-web')))).toContain('web:1.0.1');
    expect(Object.keys(await readyPods(namespace)).slice(0, 2)).toEqual(restored.slice(0, 2));

    await nfvo.operate(id, 'change_vnfpkg', { vnfdId, additionalParams: { rollbackTo: 1 } });
    expect(JSON.stringify(await kube.get(path('front-web')))).toContain('web:1.0.0');
    const withValues = { vnfdId, additionalParams: { helm_parameters: { size: 3 } } };
    const { error } = await nfvo.operate(id, 'change_vnfpkg', withValues, 'ROLLED_BACK');
    expect(error?.detail).toContain('several Helm releases');

    await operate(id, 'operate', { changeStateTo: 'STOPPED' });
    expect(await readyPods(namespace)).toEqual({});
    await operate(id, 'operate', { changeStateTo: 'STARTED' });
    await expectPods('back-db', 'back-db', 'front-web');

    const revision = `/gybe/v1/vnf_instances/${id}/revisions/1/values`;
    const shown = [`${V1}/${id}`, '/v1.0/vims', revision].map((each) => nfvo.get(each));
    const replies = await Promise.all([...shown, nfvo.operationsOf(id)]);
    expect(JSON.stringify(replies)).not.toContain(PASSWORD);

    await operate(id, 'terminate', TERMINATION);
    expect([await releasesIn(namespace), await readyPods(namespace)]).toEqual([[], {}]);
  }, 180_000);

  test('is rolled back as a whole if a later release fails', async () => {
    // Both charts render this Secret, which Helm finds out only when the first release has made it.
    const shared = { helmparameter: ['secret=shared'] };
    const releases = [LOCAL, remote()].map((release) => ({ ...release, ...shared }));
    const { namespace, operation } = await install(releases, 'FAILED_TEMP');
    expect(await releasesIn(namespace)).toContain('front');
    await nfvo.handle(operation.id, 'rollback', 'ROLLED_BACK');
    expect([await releasesIn(namespace), await readyPods(namespace)]).toEqual([[], {}]);
  });

  test('makes an ordinary instance of a single release', async () => {
    const { id } = await install([LOCAL], 'COMPLETED', { vdu_mapping: undefined });
    const { instantiatedVnfInfo } = await nfvo.instance(id);
    expect(instantiatedVnfInfo?.metadata).toMatchObject({ release_name: 'front' });
  });

  test.each([
    ['lists no stable version of absent', () => [LOCAL, remote('absent')]],
    ['does not serve oci over HTTP', () => [LOCAL, remote('oci')]],
    ['does not match its SHA-256 hash', () => [LOCAL, remote('altered')]],
    ['[1].exthelmrepo_url is required', () => [LOCAL, { ...remote(), exthelmrepo_url: undefined }]],
    [
      '[0].helmparameter[0] must be key=value',
      () => [{ ...remote(), helmparameter: ['a'] }, LOCAL],
    ],
    [
      'cannot hold a login',
      () => [LOCAL, { ...remote(), exthelmrepo_url: site.url.replace('//', `//me:${PASSWORD}@`) }],
    ],
    ['names a release twice', () => [LOCAL, LOCAL]],
    ['vdu_mapping.db.helmreleasename must name a release', () => [LOCAL]],
  ])('is refused before anything is made, and says: %s', async (detail, releases) => {
    const { namespace, operation } = await install(releases(), 'ROLLED_BACK');
    expect(operation.error?.detail).toContain(detail);
    expect(JSON.stringify(operation)).not.toContain(PASSWORD);
    expect(await kube.find(`/api/v1/namespaces/${namespace}`)).toBeFalsy();
  });
});
