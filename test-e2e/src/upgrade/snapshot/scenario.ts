import { randomUUID } from 'node:crypto';
import { EDITIONS, type VnfInstance } from '@gybe/sol-models';
import { createNamespace, eventually, type ClusterAccess } from '@gybe/test-kit';
import * as pm from '../../performance/rig.js';
import { scaleAlert } from '../../testing/alerts.js';
import { vimOf } from '../../testing/cnf.js';
import { firing, INSTANCES, type Nfvo } from '../../testing/nfvo.js';
import { PACKAGE_KINDS, scaleOutOf } from './packages.js';
import { CALLBACK_LOGIN, type Case, type Driver, type Records } from './snapshot.js';

const IMAGES = { first: 'test.invalid/app:1', second: 'test.invalid/app:2' };

type Task = 'instantiate' | 'scale' | 'heal' | 'change_vnfpkg';

/** The state in which the release leaves an operation. One that is queued has no plan yet. */
export type Left = 'idle' | 'parked' | 'failed' | 'queued';

export interface Recipe {
  driver: Driver;
  left: Left;
  task?: Task;
  rollsBack?: true;
  hasAlert?: true;
}

const RECIPES: Recipe[] = [
  { driver: 'manifests', left: 'idle' },
  { driver: 'manifests', left: 'idle', task: 'instantiate' },
  { driver: 'manifests', left: 'queued', task: 'scale' },
  { driver: 'manifests', left: 'parked', task: 'instantiate' },
  { driver: 'manifests', left: 'parked', task: 'scale', hasAlert: true },
  { driver: 'manifests', left: 'parked', task: 'heal' },
  { driver: 'manifests', left: 'parked', task: 'change_vnfpkg' },
  { driver: 'manifests', left: 'failed', task: 'scale' },
  { driver: 'manifests', left: 'failed', task: 'instantiate', rollsBack: true },
  { driver: 'manifests', left: 'failed', task: 'change_vnfpkg', rollsBack: true },
  { driver: 'helm', left: 'idle' },
  { driver: 'helm', left: 'parked', task: 'instantiate' },
  { driver: 'helm', left: 'parked', task: 'change_vnfpkg' },
  { driver: 'helm', left: 'failed', task: 'scale' },
  { driver: 'helm', left: 'failed', task: 'change_vnfpkg', rollsBack: true },
  { driver: 'openstack', left: 'idle' },
  { driver: 'openstack', left: 'parked', task: 'scale' },
  { driver: 'openstack', left: 'failed', task: 'instantiate' },
  { driver: 'openstack', left: 'failed', task: 'scale', rollsBack: true },
  { driver: 'sandbox', left: 'idle' },
  { driver: 'sandbox', left: 'parked', task: 'instantiate' },
  { driver: 'sandbox', left: 'failed', task: 'instantiate', rollsBack: true },
];

export interface Prepared extends Case {
  recipe: Recipe;
  /** Starts the operation that the release is not to finish, and resolves to its id. */
  begin: () => Promise<string>;
}

/** A webhook message with an instance's CPU usage, for a PM job or a threshold. */
export function measurement(labels: Record<string, string>, value: number) {
  const { alerts, ...message } = firing(labels);
  return { ...message, alerts: alerts.map((alert) => ({ ...alert, annotations: { value } })) };
}

/** Registers the VIMs and packages, and brings each instance to where its last operation starts. */
export async function prepareCases(nfvo: Nfvo, cluster: ClusterAccess, cloudUrl: string) {
  const register = async (vim: object) =>
    (await nfvo.must<{ vim: { id: string } }>('POST', '/v1.0/vims', { vim })).body.vim.id;
  const helmVimId = await register({
    type: 'kubernetes',
    name: 'lab',
    auth_url: cluster.server,
    auth_cred: { bearer_token: cluster.token, ssl_ca_cert: cluster.caCert },
    extra: { use_helm: true },
  });
  const cloudVimId = await register({
    type: 'openstack',
    name: 'cloud',
    auth_url: `${cloudUrl}/v3`,
    auth_cred: { username: 'nfv', password: 'cloud-password' },
    vim_project: { name: 'nfv' },
  });
  const vims = {
    manifests: vimOf(cluster),
    helm: { vimType: 'ETSINFV.HELM.V_3', vimId: helmVimId },
    openstack: { vimType: 'ETSINFV.OPENSTACK_KEYSTONE.V_3', vimId: cloudVimId },
  };
  const onboard = async (driver: Driver, image = IMAGES.first) =>
    nfvo.onboard(await PACKAGE_KINDS[driver].build(image));
  const manifests = await onboard('manifests');
  const vnfdIds = {
    manifests,
    sandbox: manifests,
    helm: await onboard('helm'),
    openstack: await onboard('openstack'),
  };
  const nextVnfdIds: Partial<typeof vnfdIds> = {
    manifests: await onboard('manifests', IMAGES.second),
    helm: await onboard('helm', IMAGES.second),
  };

  const prepare = async (recipe: Recipe): Promise<Prepared> => {
    const { driver, left, task, rollsBack } = recipe;
    const name = [driver, left, task, rollsBack && 'rollback'].filter(Boolean).join(' ');
    const body = { vnfdId: vnfdIds[driver], vnfInstanceName: name };
    const instanceId = (await nfvo.must<VnfInstance>('POST', INSTANCES, body)).body.id;
    const isCnf = driver === 'manifests' || driver === 'helm';
    const namespace = isCnf ? await createNamespace(cluster) : undefined;
    const instantiation = {
      flavourId: 'default',
      vimConnectionInfo: { vim: driver === 'sandbox' ? sandboxFor(left) : vims[driver] },
      ...PACKAGE_KINDS[driver].parameters(namespace),
    };
    if (task !== 'instantiate') await nfvo.operate(instanceId, 'instantiate', instantiation);
    const requests = {
      instantiate: instantiation,
      scale: scaleOutOf(driver),
      heal: {},
      change_vnfpkg: { vnfdId: nextVnfdIds[driver] },
    };
    return {
      name,
      driver,
      instanceId,
      namespace,
      size: sizeAfter(recipe),
      image: task === 'change_vnfpkg' && !rollsBack ? IMAGES.second : IMAGES.first,
      instantiation,
      recipe,
      begin: () => nfvo.begin(instanceId, String(task), requests[task ?? 'heal']),
    };
  };
  return Promise.all(RECIPES.map(prepare));
}

function sizeAfter({ driver, left, task, rollsBack, hasAlert }: Recipe): number {
  if (task === 'instantiate' && (rollsBack ?? left === 'idle')) return 0;
  const initial = PACKAGE_KINDS[driver].size;
  return initial + (task === 'scale' && !rollsBack ? 1 : 0) + (hasAlert ? 1 : 0);
}

function sandboxFor(left: Left) {
  const interfaceInfo = {
    ...(left === 'parked' && { startMs: 4000 }),
    ...(left === 'failed' && { faults: [{ class: 'permanent' }] }),
  };
  return { vimType: 'GYBE.SANDBOX.V_1', interfaceInfo };
}

/** Subscribes to the operations of one instance, and to the alarms and measurements of another. */
export async function addRecords(nfvo: Nfvo, cases: Prepared[], url: string): Promise<Records> {
  const monitoredId = String(cases.find(({ name }) => name === 'manifests idle')?.instanceId);
  const alertedId = String(cases.find(({ recipe }) => recipe.hasAlert)?.instanceId);
  const authentication = { authType: ['BASIC'], paramsBasic: CALLBACK_LOGIN };
  const subscription = (path: string, id: string) => ({
    callbackUri: url + path,
    filter: { vnfInstanceSubscriptionFilter: { vnfInstanceIds: [id] } },
    authentication,
  });
  await nfvo.must('POST', '/vnflcm/v2/subscriptions', subscription('/lcm', alertedId));
  await nfvo.must('POST', '/vnffm/v1/subscriptions', subscription('/fm', monitoredId), {
    Version: EDITIONS.vnffm[0],
  });
  const monitor = async (path: string, request: object) =>
    (await pm.vnfpm(nfvo, 'POST', path, { ...request, authentication })).id;
  const jobId = await monitor(pm.JOBS, pm.jobRequest(monitoredId, `${url}/job`));
  const threshold = pm.thresholdRequest(monitoredId, `${url}/threshold`);
  const thresholdId = await monitor(pm.THRESHOLDS, threshold);

  const measure = (path: string, which: Parameters<typeof pm.labelsFor>[1]) =>
    nfvo.must('POST', path, measurement(pm.labelsFor(monitoredId, which), 90));
  await measure('/pm_event', { job_id: jobId });
  await measure('/pm_threshold', { threshold_id: thresholdId });
  const { vnfdId, instantiatedVnfInfo } = await nfvo.instance(monitoredId);
  const pod = String(instantiatedVnfInfo?.vnfcResourceInfo?.[0]?.id);
  const fault = { function_type: 'vnffm', perceived_severity: 'MAJOR' };
  const raised = firing({ ...fault, vnf_instance_id: monitoredId, pod });
  await nfvo.must('POST', '/alert', raised);
  const resolved = {
    ...raised,
    alerts: raised.alerts.map((alert) => ({ ...alert, status: 'resolved' })),
  };

  const [key, body] = [randomUUID(), { vnfdId }];
  const created = await nfvo.must<VnfInstance>('POST', INSTANCES, body, { 'Idempotency-Key': key });
  const idempotent = { key, body, instanceId: created.body.id };
  return { monitoredId, resolvedAlert: resolved, jobId, thresholdId, alertedId, idempotent };
}

/** Sends a scale alert, which has to wait as the instance is busy. */
export async function addWaitingAlert(nfvo: Nfvo, instanceId: string): Promise<void> {
  const { path, body } = scaleAlert(instanceId, 'web');
  await nfvo.must('POST', path, body);
  const waiting = '/gybe/v1/alerts?filter=(eq,decision,waiting)';
  await eventually(async () => (await nfvo.get<unknown[]>(waiting)).length === 1);
}
