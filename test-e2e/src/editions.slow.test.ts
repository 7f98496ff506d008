import { HELM_VIM_TYPE, type VnfInstance } from '@gybe/sol-models';
import {
  createNamespace,
  eventually,
  helmProgram,
  kubeClient,
  startPeer,
  testCluster,
} from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { heardBy } from './monitoring/faults.js';
import { readyPods, vimOf, workload, type Manifest } from './testing/cnf.js';
import { deploy, type Deployment } from './testing/deployment.js';
import { manifestFile, packageOf, vduNode } from './testing/descriptors.js';
import { INSTANCES, type Nfvo } from './testing/nfvo.js';

const kube = kubeClient();
let gybe: Deployment;
let nfvo: Nfvo;
let vnfdId: string;

function service(name: string, spec: object): Manifest {
  return { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec };
}

const OBJECTS = manifestFile(
  workload('Deployment', 'amf'),
  workload('StatefulSet', 'db'),
  service('ngap', {
    type: 'LoadBalancer',
    selector: { app: 'amf' },
    ports: [{ name: 'ngap', port: 38412, protocol: 'SCTP' }],
  }),
  service('sbi', { selector: { app: 'amf' }, ports: [{ port: 80 }] }),
  service('peers', { selector: { app: 'db' }, clusterIP: 'None' }),
  service('elsewhere', { type: 'ExternalName', externalName: 'nrf.invalid' }),
);

beforeAll(async () => {
  gybe = await deploy('serve', { GYBE_HELM_PROGRAM: await helmProgram(4) });
  nfvo = gybe.nfvo;
  const N2 = {
    type: 'tosca.nodes.nfv.VirtualCp',
    properties: { additionalServiceData: [{ portData: [{ port: 38412 }] }] },
    requirements: [{ target: 'amf' }],
  };
  const flavour = {
    nodes: { amf: vduNode('amf'), db: vduNode('db'), N2 },
    aspects: { front: { amf: 1 }, back: { db: 1 } },
    levels: { usual: { scale: { back: 1 }, counts: { amf: 1, db: 2 } } },
  };
  const files = {
    'all.yaml': OBJECTS,
    'chart/Chart.yaml': 'apiVersion: v2\nname: core\nversion: 1.0.0\n',
    'chart/values.yaml': 'amf: { replicas: 1 }\ndb: { replicas: 1 }\n',
    'chart/templates/all.yaml': OBJECTS.replace(
      /name: (amf|db)\nspec:\n/g,
      '$&  replicas: {{ .Values.$1.replicas }}\n',
    ),
  };
  vnfdId = await nfvo.onboard(await packageOf({ one: flavour, two: flavour }, files));
});
afterAll(async () => {
  kube.close();
  await gybe.stop();
});

const SOURCES = {
  manifests: { params: { 'lcm-kubernetes-def-files': ['all.yaml'] }, vim: {} },
  'a chart': { params: { helm_chart_path: 'chart' }, vim: { vimType: HELM_VIM_TYPE } },
};

async function instantiate({ params, vim }: { params: object; vim: object }, more: object) {
  const [id, namespace] = await Promise.all([nfvo.create(vnfdId), createNamespace()]);
  const operation = await nfvo.operate(id, 'instantiate', {
    flavourId: 'one',
    vimConnectionInfo: { edge: { ...vimOf(testCluster()), ...vim } },
    additionalParams: { ...params, namespace },
    ...more,
  });
  const infoIn = async (Version: string) =>
    (await nfvo.must<VnfInstance>('GET', `${INSTANCES}/${id}`, undefined, { Version })).body
      .instantiatedVnfInfo;
  const countsBecome = (expected: string[]) =>
    eventually(async () => {
      const { mcioInfo = [] } = (await infoIn('2.12.0')) ?? {};
      expect(
        mcioInfo.map((m) => `${m.mcioId} ${m.availableInstances}/${m.desiredInstances}`),
      ).toEqual(expected);
    }, nfvo.patience);
  return { id, namespace, operation, infoIn, countsBecome };
}

const front = (scaleLevel: number) => ({
  targetScaleLevelInfo: [{ aspectId: 'front', scaleLevel }],
});
const address = (ip: string) => ({
  layerProtocol: 'IP_OVER_ETHERNET',
  ipOverEthernet: { ipAddresses: [{ type: 'IPV4', addresses: [ip] }] },
});

test.each(Object.entries(SOURCES))(
  'a CNF of %s, as each edition tells it',
  async (_, source) => {
    const { id, namespace, infoIn, countsBecome } = await instantiate(source, front(2));
    expect(Object.keys(await readyPods(namespace))).toHaveLength(5);
    await countsBecome(['Deployment/amf 3/3', 'StatefulSet/db 2/2']);

    const ngap = `/api/v1/namespaces/${namespace}/services/ngap`;
    const { spec } = await kube.get<{ spec: { clusterIP: string } }>(ngap);
    const latest = await infoIn('2.10.0');
    expect(latest).toMatchObject({
      scaleStatus: [{ scaleLevel: 2 }, { scaleLevel: 1 }],
      mcioInfo: [{ vduId: 'amf', cismId: 'edge', mcioNamespace: namespace }, { vduId: 'db' }],
    });
    expect(latest?.vnfcResourceInfo?.[0]?.computeResource.containerNamespace).toBe(namespace);
    const cps = Object.fromEntries(latest?.virtualCpInfo?.map((cp) => [cp.cpdId, cp]) ?? []);
    expect(Object.keys(cps).sort()).toEqual(['N2', 'peers', 'sbi']);
    expect(cps).toMatchObject({
      N2: {
        vduIds: ['amf'],
        cpProtocolInfo: [address(spec.clusterIP)],
        additionalServiceInfo: [{ portInfo: [{ protocol: 'SCTP', port: 38412 }] }],
      },
      peers: {
        vduIds: ['db'],
        cpProtocolInfo: [],
        metadata: { dnsName: `peers.${namespace}.svc` },
      },
    });

    // A load balancer's address comes later, and changes only the Service's status.
    await eventually(async () => {
      const { state } = await nfvo.get<{ state: string }>(`/gybe/v1/vnf_instances/${id}/health`);
      return state === 'Healthy';
    });
    await kube.patch(`${ngap}/status`, {
      status: { loadBalancer: { ingress: [{ ip: '192.0.2.7' }] } },
    });
    const externalIn = async (edition: string) =>
      (await infoIn(edition))?.extCpInfo?.find(({ cpdId }) => cpdId === 'N2');
    await eventually(async () => {
      expect(await externalIn('2.12.0')).toMatchObject({
        associatedVirtualCpId: cps.N2?.cpInstanceId,
        cpProtocolInfo: [{ virtualCpAddress: { loadBalancerIp: '192.0.2.7' } }, {}],
      });
    });
    expect(await externalIn('2.3.0')).toMatchObject({
      associatedVipCpId: cps.N2?.cpInstanceId,
      cpProtocolInfo: [address('192.0.2.7'), address(spec.clusterIP)],
      metadata: { ports: '38412/SCTP' },
    });
    expect(JSON.stringify(await infoIn('2.3.0'))).not.toMatch(/mcio|virtualCp|containerNamespace/i);
    expect(JSON.stringify(await infoIn('2.0.0'))).not.toMatch(/mcio|CpInfo/);

    await nfvo.operate(id, 'change_flavour', {
      newFlavourId: 'two',
      additionalParams: source.params,
      ...front(1),
    });
    await countsBecome(['Deployment/amf 2/2', 'StatefulSet/db 2/2']);
    await kube.delete(ngap);
    await eventually(async () => (await externalIn('2.12.0')) === undefined);
  },
  120_000,
);

test('a Pod that crashes is not available, though the record has not changed', async () => {
  const { namespace, countsBecome } = await instantiate(SOURCES.manifests, {});
  await countsBecome(['Deployment/amf 1/1', 'StatefulSet/db 2/2']);
  await kube.patch(`/api/v1/namespaces/${namespace}/pods/db-1/status`, {
    status: { conditions: [{ type: 'Ready', status: 'False' }] },
  });
  await countsBecome(['Deployment/amf 1/1', 'StatefulSet/db 1/2']);
});

test('what has no effect gets a warning, and a subscriber its own edition', async () => {
  const peer = await startPeer(() => ({ status: 204 }));
  const subscription = { callbackUri: `${peer.url}/new` };
  await nfvo.must('POST', '/vnflcm/v2/subscriptions', subscription, { Version: '2.12.0' });
  const { id, operation } = await instantiate(SOURCES.manifests, {
    vnfConfigurableProperties: { isAutohealEnabled: false, colour: 'red' },
    extVirtualLinks: [{ id: 'a', resourceId: 'b', extCps: [{ cpdId: 'N2' }] }],
  });
  expect(operation.warnings).toEqual([
    expect.stringMatching(/only on OpenStack: extVirtualLinks\.$/),
    expect.stringMatching(/does not declare .*: colour\.$/),
  ]);
  const { warnings } = await nfvo.operate(id, 'modify', { vnfConfigurableProperties: { size: 1 } });
  expect(warnings).toContainEqual(expect.stringMatching(/does not declare .*: size\.$/));

  await eventually(() => heardBy(peer, '/new').length > 0).finally(() => peer.stop());
  expect(new Set(peer.requests.map(({ headers }) => headers.version))).toEqual(new Set(['2.12.0']));
});
