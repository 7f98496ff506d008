import { randomUUID } from 'node:crypto';
import { HELM_VIM_TYPE } from '@gybe/sol-models';
import { eventually } from '@gybe/test-kit';
import { expect, test } from '@jest/globals';
import { RELEASE_ANNOTATION, releaseNameOf } from '../ownership.js';
import { useRelays } from '../testing/api-relay.js';
import { useCluster } from '../testing/cluster-fixture.js';
import { barePod, object, workload } from '../testing/manifests.js';
import { instanceIn, useModels } from '../testing/model-fixture.js';
import { testVim, TestVnf } from '../testing/test-vnf.js';

const { kube, newVnf } = useCluster();
const newModel = useModels();
const newRelay = useRelays();

test.concurrent('each Pod is given to the VDU that owns it, and no secret is kept', async () => {
  const { vnf, ns } = await newVnf();
  const env = [{ name: 'PIN', value: 'env-value' }];
  const pod = { containers: [{ name: 'main', image: 'app', env }] };
  const counts = { web: 2, db: 1, agent: undefined, set: 1, solo: undefined };
  const manifests = [
    workload('Deployment', 'web', 2, { pod }),
    workload('StatefulSet', 'db', 1),
    workload('DaemonSet', 'agent'),
    workload('ReplicaSet', 'set', 1),
    barePod('solo', pod),
    object('v1', 'Secret', 'keys', { stringData: { pin: 'secret-value' } }),
  ];
  const vnfcs = await vnf.instantiate(manifests, { counts });
  const lookalike = workload('Deployment', 'web-2', 1, { app: 'web' });
  await kube.post(ns.path('deployments', 'apps/v1'), lookalike);
  const model = await newModel();
  await model.follow(vnf);
  const { instanceId } = vnf;

  const pods = () => model.snapshot().page({ kind: 'Pod' }).entries;
  await eventually(() => pods().some(({ id }) => id.startsWith(`${ns.name}/web-2-`)));

  const snapshot = model.snapshot();
  const owned = snapshot.page({ kind: 'Pod', instanceId }).entries;
  expect(owned.map(({ vnfcId, vduId }) => [vnfcId, vduId]).sort()).toEqual(
    vnfcs.map(({ id, vduId }) => [id, vduId]).sort(),
  );
  const web = snapshot.get('Deployment', `${ns.name}/web`);
  expect(web).toMatchObject({ instanceId, vduId: 'WEB', replicas: 2, images: ['app'] });
  const solo = snapshot.get('Pod', `${ns.name}/solo`);
  expect(snapshot.get('Node', String(solo?.node))).toMatchObject({ ready: true });
  expect(JSON.stringify(snapshot.page())).not.toMatch(/env-value|secret-value|"Secret"/);
});

test.concurrent("a workload is a Helm instance's only if it is in its release", async () => {
  const { ns } = await newVnf();
  const instanceId = randomUUID();
  const releases = { ours: releaseNameOf({ instanceId }), taken: 'other' };
  for (const [name, release] of Object.entries(releases)) {
    const metadata = { name, annotations: { [RELEASE_ANNOTATION]: release } };
    const set = { ...workload('StatefulSet', name, 1), metadata };
    await kube.post(ns.path('statefulsets', 'apps/v1'), set);
  }
  const workloads = ['ours', 'taken'].map((name) => ({ vduId: name, kind: 'StatefulSet', name }));
  const model = await newModel();
  const vim = { ...testVim(), vimType: HELM_VIM_TYPE };
  await model.follow({ instanceId, vim, footprint: () => ({ namespace: ns.name, workloads }) });

  const pod = (name: string) => model.snapshot().get('Pod', `${ns.name}/${name}-0`);
  await eventually(() => !!pod('ours') && !!pod('taken'));

  expect(pod('ours')).toMatchObject({ instanceId, vduId: 'ours', vnfcId: 'ours-0' });
  expect(pod('taken')).not.toHaveProperty('instanceId');
});

test.concurrent('an instance hears of what alters its record, and of nothing else', async () => {
  const { vnf, ns } = await newVnf();
  const neighbour = new TestVnf(vnf.driver, ns.name);
  await neighbour.instantiate([barePod('neighbour')]);
  await vnf.instantiate([workload('StatefulSet', 'db', 1), workload('Deployment', 'web', 0)]);
  const model = await newModel();
  model.retain(neighbour);
  await model.follow(vnf);
  const entry = (kind: string, name: string) => model.snapshot().get(kind, `${ns.name}/${name}`);
  const toldOf = async (change: () => Promise<unknown>, hasArrived: () => boolean) => {
    model.told.length = 0;
    await change();
    await eventually(hasArrived);
    return [...new Set(model.told)];
  };
  const uid = entry('Pod', 'db-0')?.uid;
  const web = ns.path('deployments/web', 'apps/v1');

  const notReady = await toldOf(
    () => ns.setReady('db-0', false),
    () => entry('Pod', 'db-0')?.ready === false,
  );
  const replaced = await toldOf(
    () => kube.delete(ns.path('pods/db-0')),
    () => ![uid, undefined].includes(entry('Pod', 'db-0')?.uid),
  );
  const scaled = await toldOf(
    () => kube.patch(web, { spec: { replicas: 1 } }),
    () => entry('Deployment', 'web')?.readyReplicas === 1,
  );
  const deleted = await toldOf(
    () => kube.delete(web),
    () => !entry('Deployment', 'web'),
  );

  const { instanceId } = vnf;
  expect(notReady).toEqual([]);
  expect([replaced, scaled, deleted]).toEqual([[instanceId], [instanceId], [instanceId]]);
});

test.concurrent(
  'a confined token gets the namespaces in use and no nodes, and says so',
  async () => {
    const [{ ns }, { ns: barred }] = await Promise.all([newVnf(), newVnf()]);
    const model = await newModel();
    const vnf = new TestVnf(model.driver, ns.name, await ns.confinedVim());
    await vnf.instantiate([barePod('before')]);
    await model.follow(vnf);

    await kube.post(ns.path('pods'), barePod('after'));
    model.retain(instanceIn(barred.name, vnf.vim));

    await eventually(() => {
      const snapshot = model.snapshot();
      expect(snapshot.page().entries.map(({ name }) => name)).toEqual(['after', 'before']);
      expect(snapshot.status.state).toBe('current');
      expect(snapshot.status.notes).toEqual(
        expect.arrayContaining([
          'The credentials may not watch nodes, so the model has none.',
          "The credentials may not watch pods in the whole cluster, only in the instances' namespaces.",
          `The credentials may not watch pods in namespace ${barred.name}, so the model has none.`,
        ]),
      );
    });
  },
);

test.concurrent('waits share its watches, reads cost no call, and release ends it', async () => {
  const { ns } = await newVnf();
  const relay = await newRelay(ns.name);
  const model = await newModel();
  const vim = testVim(undefined, { endpoint: relay.url });
  const release = await model.follow(instanceIn(ns.name, vim));
  // Probes go on by the clock, whatever is read.
  const lists = () =>
    relay.requests
      .filter(({ url }) => !url.searchParams.has('watch') && url.pathname !== '/version')
      .map(({ url }) => url.pathname);
  const listsToFill = lists();
  model.snapshot().page();
  const watched = () => [...relay.watches.values()].map((path) => path.split('/').at(-1)).sort();

  await kube.post(ns.path('pods'), barePod('seen'));
  await eventually(() => model.snapshot().get('Pod', `${ns.name}/seen`)?.ready === true);
  expect(lists()).toEqual(listsToFill);
  await new TestVnf(model.driver, ns.name, vim).instantiate([workload('Deployment', 'web', 1)]);

  const kinds = ['daemonsets', 'deployments', 'nodes', 'pods', 'replicasets', 'statefulsets'];
  await eventually(() => expect(watched()).toEqual(kinds));
  release();
  // The wait has asked for Pods only if the Deployment was not Ready at its first look.
  await eventually(() => expect(watched().join()).toMatch(/^deployments(,pods)?$/));
  expect(model.manager.list()).toEqual([]);
});
