import type { OperationState, VnfLcmOpOcc } from '@gybe/sol-models';
import { eventually, kubeClient } from '@gybe/test-kit';
import { expect } from '@jest/globals';
import { healAlert, scaleAlert, type AlertCall } from '../../testing/alerts.js';
import { buildPackage, workload, type Manifest, type newCnf } from '../../testing/cnf.js';
import { CoordinatedFunction, coordinationsOf } from '../../testing/coordinated-function.js';
import { OPERATIONS } from '../../testing/nfvo.js';
import { PATIENCE, type PersistentNfvo } from '../../testing/persistent-nfvo.js';

export type Cnf = Awaited<ReturnType<typeof newCnf>>;

const SETTINGS: Manifest = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } };

/** A plan that forks and joins, and Pods that do and do not keep their names. */
export const MANIFESTS = [SETTINGS, workload('Deployment', 'web'), workload('StatefulSet', 'db')];

/** Brings a new instance to where the workflow begins, and returns a function that runs it. */
export type Workflow = (nfvo: PersistentNfvo, cnf: Cnf) => Promise<() => Promise<VnfLcmOpOcc>>;

async function operate(nfvo: PersistentNfvo, { id }: Cnf, task: string, body: object) {
  return nfvo.ended(await nfvo.begin(id, task, body));
}

function instantiate(nfvo: PersistentNfvo, cnf: Cnf) {
  return operate(nfvo, cnf, 'instantiate', cnf.instantiation);
}

function byRequest(task: string, body: object): Workflow {
  return async (nfvo, cnf) => {
    await instantiate(nfvo, cnf);
    return () => operate(nfvo, cnf, task, body);
  };
}

function byAlert(alertFor: (instanceId: string) => AlertCall): Workflow {
  return async (nfvo, cnf) => {
    await instantiate(nfvo, cnf);
    return async () => {
      const { path, body, alertname } = alertFor(cnf.id);
      await nfvo.must('POST', path, body);
      return nfvo.ended(await nfvo.actedOn(cnf.id, alertname));
    };
  };
}

/** Finds one of its names taken, after it has created the other objects. */
const failingInstantiate: Workflow = async (nfvo, cnf) => {
  const kube = kubeClient();
  const path = `/apis/apps/v1/namespaces/${cnf.namespace}/statefulsets`;
  await kube.post(path, workload('StatefulSet', 'db')).finally(() => kube.close());
  return () => instantiate(nfvo, cnf);
};

const rollback: Workflow = async (nfvo, cnf) => {
  const fail = await failingInstantiate(nfvo, cnf);
  const { id } = await fail();
  return async () => {
    await nfvo.must('POST', `${OPERATIONS}/${id}/rollback`);
    return nfvo.ended(id);
  };
};

const rollbackToRevision: Workflow = async (nfvo, cnf) => {
  await instantiate(nfvo, cnf);
  const { vnfdId } = await nfvo.instance(cnf.id);
  const edited = [{ ...SETTINGS, data: { mtu: '9000' } }, ...MANIFESTS.slice(1)];
  await operate(nfvo, cnf, 'change_vnfpkg', {
    vnfdId: await nfvo.onboard(await buildPackage(edited)),
  });
  return () => operate(nfvo, cnf, 'change_vnfpkg', { vnfdId, additionalParams: { rollbackTo: 1 } });
};

/** One function serves every run, since its address is a part of the end state. */
let drainer: Promise<CoordinatedFunction> | undefined;
export const stopDrainer = async () => (await drainer)?.stop();

/**
 * A crash may lose the answer to a request, which is then sent again under the same key. Whatever
 * the crash, the function must come to one drain, and with `isCancelled` to its cancellation.
 */
function coordinatedScaleIn(isCancelled: boolean): Workflow {
  return async (nfvo, cnf) => {
    const fn = await (drainer ??= CoordinatedFunction.start());
    fn.behave(cnf.id, { polls: isCancelled ? Infinity : 1, retryAfter: '0' });
    await instantiate(nfvo, cnf);
    await operate(nfvo, cnf, 'scale', { type: 'SCALE_OUT', aspectId: 'db' });
    const lcmCoordination = { action: 'drain', endpoint: { url: fn.url } };
    const request = { type: 'SCALE_IN', aspectId: 'db', additionalParams: { lcmCoordination } };
    return async () => {
      const id = await nfvo.begin(cnf.id, 'scale', request);
      if (isCancelled) {
        await eventually(() => fn.drainsOf(cnf.id).some(({ polls }) => polls > 0), PATIENCE);
        await nfvo.must('POST', `${OPERATIONS}/${id}/cancel`, { cancelMode: 'GRACEFUL' });
      }
      const ended = await nfvo.ended(id);
      const result = isCancelled ? 'CANCELLED' : 'CONTINUE';
      expect(fn.drainsOf(cnf.id)).toMatchObject([{ result }]);
      expect(await coordinationsOf(nfvo, id)).toMatchObject([{ coordinationResult: result }]);
      return ended;
    };
  };
}
const cancelledDrain = coordinatedScaleIn(true);

export const WORKFLOWS = {
  instantiate: (nfvo, cnf) => Promise.resolve(() => instantiate(nfvo, cnf)),
  scale: byRequest('scale', { type: 'SCALE_OUT', aspectId: 'web' }),
  heal: byRequest('heal', {}),
  modify: byRequest('modify', { vnfInstanceName: 'renamed' }),
  terminate: byRequest('terminate', { terminationType: 'FORCEFUL' }),
  'failing instantiate': failingInstantiate,
  rollback,
  'rollback to a revision': rollbackToRevision,
  'heal by alert': byAlert((id) => healAlert(id, 'db-db-0')),
  'scale by alert': byAlert((id) => scaleAlert(id, 'db')),
  'drained scale-in': coordinatedScaleIn(false),
  'cancelled drain': cancelledDrain,
} satisfies Record<string, Workflow>;

/** Of the workflows that do not end COMPLETED. */
export const ENDINGS = new Map<Workflow, OperationState>([
  [failingInstantiate, 'FAILED_TEMP'],
  [rollback, 'ROLLED_BACK'],
  [cancelledDrain, 'FAILED_TEMP'],
]);
