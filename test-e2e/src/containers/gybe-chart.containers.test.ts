import { chmodSync } from 'node:fs';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { VnfInstance } from '@gybe/sol-models';
import * as kit from '@gybe/test-kit';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { gybeRelease, SEPARATE, type GybeRelease } from '../chart/release.js';
import { Cli } from '../cli/rig.js';
import { healAlert } from '../testing/alerts.js';
import { INSTANCES, Nfvo } from '../testing/nfvo.js';
import { PATIENCE, PersistentNfvo } from '../testing/persistent-nfvo.js';
import { Client } from './testing/client.js';
import { buildGybeImage, GYBE_IMAGE } from './testing/gybe-image.js';
import { Relays } from './testing/relays.js';
import { CHART, REPLICAS, webPackage } from './testing/web-cnf.js';

// The steps of docs/how-to/run-on-kubernetes.md, with Gybe in containers of its own.

jest.setTimeout(600_000);
const kube = kit.kubeClient();
const relays = new Relays();
const namespaces: string[] = [];

/** The test's node is small, and runs the tests too. */
const SMALL = { resources: { requests: { cpu: '10m', memory: '128Mi' } } };

beforeAll(async () => {
  await relays.toServer(kit.testCluster().server, { host: kit.API_SERVICE_ADDRESS, port: 443 });
  await buildGybeImage();
});
afterAll(async () => {
  await Promise.all(namespaces.map((name) => kube.delete(`/api/v1/namespaces/${name}`)));
  relays.close();
  kube.close();
});

async function prepare(version: kit.HelmVersion) {
  const [release, edge] = [await gybeRelease(kube, version), await kit.createNamespace()];
  namespaces.push(release.namespace, edge);
  return { release, edge, values: { image: GYBE_IMAGE, namespaces: [edge] } };
}

/** Registers Gybe's own cluster, and has Gybe deploy a chart there. */
async function deployWeb(release: GybeRelease, edge: string) {
  const { 'admin-token': api = '', 'alert-token': alerts } = await release.credentials();
  const [apiUrl, alertUrl] = [
    await relays.toService(kube, release.namespace, 'gybe'),
    await relays.toService(kube, release.namespace, 'gybe-alerts'),
  ];
  const nfvo = new PersistentNfvo(new Nfvo(apiUrl, alertUrl, { api, alerts }));
  nfvo.patience = PATIENCE;
  const cli = new Cli({ GYBE_URL: apiUrl, GYBE_TOKEN: api });
  await cli.ok('vim', 'add', '--in-cluster', '--namespace', edge);

  const id = await nfvo.create(
    await nfvo.onboard(await webPackage({ format: 'chart', kind: 'StatefulSet' }, 'hello')),
  );
  await nfvo.operate(id, 'instantiate', {
    flavourId: 'default',
    additionalParams: { helm_chart_path: CHART, namespace: edge },
    vnfConfigurableProperties: { isAutohealEnabled: true },
  });
  const client = new Client(kube, edge);
  expect(Object.values(await client.callAll())).toEqual(Array(REPLICAS).fill('hello'));
  return { nfvo, cli, id, client };
}

async function podsOf({ path }: GybeRelease): Promise<string[]> {
  const pods = await kube.list(path('pods?labelSelector=pod-template-hash'));
  return pods.map(({ metadata }) => metadata.name);
}

async function upgrade(release: GybeRelease, values: object): Promise<void> {
  const old = await podsOf(release);
  await release.deploy({ ...values, settings: { pageSize: 500 } }, '--wait');
  await kit.eventually(
    async () => (await podsOf(release)).every((name) => !old.includes(name)),
    PATIENCE,
  );
}

const firstVnfcOf = (instance: VnfInstance) =>
  instance.instantiatedVnfInfo?.vnfcInfo?.[0]?.id ?? '';

test('`gybe serve` heals a CNF in its own cluster, and keeps it through an upgrade', async () => {
  const { release, edge, values } = await prepare(3);
  const folder = kit.tempDir();
  chmodSync(folder, 0o777);
  await kube.post('/api/v1/persistentvolumes', {
    metadata: { name: release.namespace },
    spec: {
      capacity: { storage: '10Gi' },
      accessModes: ['ReadWriteOnce'],
      hostPath: { path: folder },
    },
  });
  await release.deploy({ ...values, serve: SMALL }, '--wait');
  const { nfvo, id, client } = await deployWeb(release, edge);

  await upgrade(release, { ...values, serve: SMALL });

  const [sick] = await client.pods();
  if (sick) await client.call(sick, '/cgi-bin/corrupt');
  await kit.eventually(async () => Object.keys(await client.callAll()).length < REPLICAS, PATIENCE);
  await nfvo.operate(id, 'heal', { vnfcInstanceId: [firstVnfcOf(await nfvo.instance(id))] });
  const answers = await client.callAll();
  expect(Object.values(answers)).toEqual(Array(REPLICAS).fill('hello'));
  expect(answers).not.toHaveProperty(sick?.metadata.uid ?? '');
  await release.helm('uninstall', 'gybe');
});

test('the three services are upgraded under load, and refuse and repeat nothing', async () => {
  const { release, edge, values } = await prepare(4);
  const fromPods = (url: string) => relays.toServer(url, { host: kit.NODE_ADDRESS, port: 0 });
  await release.addSecret('backends', {
    database: await fromPods(await kit.createDatabase()),
    broker: await fromPods(await kit.createBroker()),
  });
  const token = `#a:"token'{of}*the-nfvo`;
  await release.addSecret('nfvo', { token: `${token}\n` });
  const all = {
    ...values,
    ...SEPARATE,
    apiServer: SMALL,
    conductor: SMALL,
    alertPlugin: { ...SMALL, replicas: 1 },
    authTokens: { nfvo: { role: 'reader', project: 'admin', existingSecret: 'nfvo' } },
  };
  await release.deploy(all, '--wait');
  const { nfvo, id, client } = await deployWeb(release, edge);

  const load = { isOver: false, heals: 0, statuses: new Set<number | string | undefined>() };
  const healing = async () => {
    for (; !load.isOver; load.heals++) {
      await nfvo.operate(id, 'heal', { vnfcInstanceId: [firstVnfcOf(await nfvo.instance(id))] });
    }
  };
  // It repeats no call, so it sees any moment at which the Service has no Pod that answers.
  const reading = async () => {
    const options = {
      agent: false,
      headers: { Version: '2.0.0', Authorization: `Bearer ${token}` },
    };
    while (!load.isOver) {
      const status = await new Promise<number | string | undefined>((resolve) => {
        const call = get(`${nfvo.apiUrl}${INSTANCES}/${id}`, options);
        call.on('response', (reply) => resolve(reply.resume().statusCode));
        call.on('error', ({ message }) => resolve(message));
      });
      load.statuses.add(status);
      await sleep(100);
    }
  };
  const upgrading = upgrade(release, all).finally(() => (load.isOver = true));
  await Promise.all([upgrading, healing(), reading()]);

  expect([...load.statuses]).toEqual([200]);
  expect(load.heals).toBeGreaterThan(1);
  expect((await nfvo.operationsOf(id)).map(({ operationState }) => operationState)).toEqual(
    Array(1 + load.heals).fill('COMPLETED'),
  );
  const { path, body } = healAlert(id, 'gone');
  expect((await nfvo.send('POST', path, body)).status).toBe(204);
  expect(Object.values(await client.callAll())).toEqual(Array(REPLICAS).fill('hello'));
});
