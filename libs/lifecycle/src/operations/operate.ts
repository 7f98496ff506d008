import { Problem } from '@gybe/sol-models';
import { expectState, instantiatedInfo, type Operation } from './operation.js';

export const operate: Operation<'OPERATE'> = {
  check({ vnfcInstanceId = [] }, { document: instance }) {
    expectState(instance, 'INSTANTIATED');
    if (vnfcInstanceId.length === 0) return;
    throw new Problem(
      422,
      "'vnfcInstanceId' is not supported: only a whole VNF is stopped or started. " +
        'To restart a VNFC, heal it.',
    );
  },

  async plan(params, { before, connect }) {
    // SOL003 takes a stop of no type for a forceful one.
    const { changeStateTo: vnfState, stopType = 'FORCEFUL', gracefulStopTimeout } = params;

    const { driver, context } = connect();
    const { steps, deployment, notes } = await driver.plan(
      {
        operation: 'OPERATE',
        deployment: before.deployment,
        state: vnfState,
        gracePeriodSeconds: stopType === 'GRACEFUL' ? gracefulStopTimeout : 0,
        replicas: before.anchor?.replicas,
      },
      context,
    );

    const instantiatedVnfInfo = { ...instantiatedInfo(before), vnfState };
    const instance = { ...before.instance, instantiatedVnfInfo };
    return { steps, notes, outcome: { ...before, instance, deployment } };
  },
};
