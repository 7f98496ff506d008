import { expectState, expectWholeVnf, instantiatedInfo, type Operation } from './operation.js';

export const operate: Operation<'OPERATE'> = {
  check(params, { document: instance }) {
    expectState(instance, 'INSTANTIATED');
    expectWholeVnf(params);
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
