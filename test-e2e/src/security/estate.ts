import { randomUUID } from 'node:crypto';
import type { VnfPkgInfo } from '@gybe/sol-models';
import { createNamespace, eventually, kubeClient, testCluster } from '@gybe/test-kit';
import { healAlert } from '../testing/alerts.js';
import { buildPackage, MANIFEST, workload } from '../testing/cnf.js';
import { firing, PACKAGES, type Nfvo } from '../testing/nfvo.js';
import { label, ROLLOUTS } from '../testing/rollouts.js';

export const FM = { Version: '1.3.0' };
export const PM = { Version: '2.1.0' };

/** The ids of one project's resources, one of each kind. */
export type Estate = Awaited<ReturnType<typeof furnish>>;

interface Callback {
  callbackUri: string;
  authentication?: object;
}

export function vimRegistration(token = testCluster().token) {
  const { server, caCert } = testCluster();
  const auth_cred = { bearer_token: token, ssl_ca_cert: caCert };
  const vim = { name: 'lab', type: 'kubernetes', is_default: true, auth_url: server, auth_cred };
  return { vim: { ...vim, vim_project: { name: 'default' } } };
}

export function instantiationIn(namespace: string) {
  const additionalParams = { 'lcm-kubernetes-def-files': [MANIFEST], namespace };
  return { flavourId: 'default', additionalParams };
}

export function monitorsOf(instance: string, callback: Callback & { metadata?: object }) {
  const performanceMetric = `VCpuUsageMeanVnf.${instance}`;
  return {
    performanceMetric,
    job: {
      ...callback,
      objectType: 'Vnf',
      objectInstanceIds: [instance],
      criteria: { performanceMetric: [performanceMetric], collectionPeriod: 5, reportingPeriod: 5 },
    },
    threshold: {
      ...callback,
      objectType: 'Vnf',
      objectInstanceId: instance,
      criteria: {
        performanceMetric,
        thresholdType: 'SIMPLE',
        simpleThresholdDetails: { thresholdValue: 1, hysteresis: 0 },
      },
    },
  };
}

/**
 * Gives the caller's project something in every list. For the list of undelivered notifications,
 * the callback must refuse them.
 */
export async function furnish(nfvo: Nfvo, callback: Callback, pmMetadata?: object) {
  const create = async (path: string, body: object, headers?: Record<string, string>) => {
    const reply = await nfvo.send<{ id: string; vim?: { id: string } }>(
      'POST',
      path,
      body,
      headers,
    );
    if (reply.status !== 201) throw new Error(`${path}: ${JSON.stringify(reply.body)}`);
    return (reply.body.vim ?? reply.body).id;
  };
  const firstOf = (path: string, headers?: Record<string, string>) =>
    eventually(async () => {
      const [first] = (await nfvo.send<{ id: string }[]>('GET', path, undefined, headers)).body;
      if (!first) throw new Error(`${path} is empty.`);
      return first.id;
    });

  const vim = await create('/v1.0/vims', vimRegistration());
  const lcmSubscription = await create('/vnflcm/v2/subscriptions', callback);
  const v1Subscription = await create('/vnflcm/v1/subscriptions', callback, { Version: '1.3.0' });
  const fmSubscription = await create('/vnffm/v1/subscriptions', callback, FM);

  const vnfdId = randomUUID();
  await nfvo.onboard(await buildPackage([workload('Deployment', 'web')], 1, vnfdId));
  const [vnfPackage] = await nfvo.get<[VnfPkgInfo]>(PACKAGES);
  const [instance, namespace] = await Promise.all([nfvo.create(vnfdId), createNamespace()]);
  const operation = await nfvo.operate(instance, 'instantiate', instantiationIn(namespace));

  const { job, threshold, performanceMetric } = monitorsOf(instance, {
    ...callback,
    metadata: pmMetadata,
  });
  const pmJob = await create('/vnfpm/v2/pm_jobs', job, PM);
  const report = await reportOn(nfvo, { pmJob, instance, performanceMetric });

  // The instance has this package already, so the rollout ends with no operation.
  await label(nfvo, instance, { estate: instance });
  const rollout = await create(ROLLOUTS, { selector: `estate=${instance}`, change: { vnfdId } });

  await nfvo.must('POST', `/gybe/v1/vnf_instances/${instance}/automation/pause`);
  const heal = healAlert(instance, 'web-1');
  await nfvo.must('POST', heal.path, heal.body);
  // Drift, which also raises an alarm.
  const kube = kubeClient();
  await kube.delete(`/apis/apps/v1/namespaces/${namespace}/deployments/web`);
  kube.close();
  await firstOf('/gybe/v1/drift');

  return {
    vim,
    lcmSubscription,
    v1Subscription,
    fmSubscription,
    vnfdId,
    vnfPackage: vnfPackage.id,
    instance,
    operation: operation.id,
    pmJob,
    report,
    rollout,
    snapshot: await create('/vnflcm/v2/vnf_snapshots', {}),
    threshold: await create('/vnfpm/v2/thresholds', threshold, PM),
    alert: await firstOf('/gybe/v1/alerts'),
    alarm: await firstOf('/vnffm/v1/alarms', FM),
  };
}

/** Feeds a job one value, and resolves to the id of its report. */
async function reportOn(
  nfvo: Nfvo,
  {
    pmJob,
    instance,
    performanceMetric,
  }: Record<'pmJob' | 'instance' | 'performanceMetric', string>,
): Promise<string> {
  const labels = { job_id: pmJob, object_instance_id: instance, metric: performanceMetric };
  const [alert] = firing({ function_type: 'vnfpm', ...labels }).alerts;
  await nfvo.must('POST', '/pm_event', { alerts: [{ ...alert, annotations: { value: '2' } }] });
  const path = `/vnfpm/v2/pm_jobs/${pmJob}`;
  const { body } = await nfvo.send<{ reports: [{ href: string }] }>('GET', path, undefined, PM);
  return body.reports[0].href.replace(/.*\//, '');
}
