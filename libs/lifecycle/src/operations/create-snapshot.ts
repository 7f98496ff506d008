import type { Observation } from '@gybe/infra-drivers';
import { isStopped, Problem, withVnfcs } from '@gybe/sol-models';
import { listRevisions, listSnapshotsOf, newId, type DecryptedInstance } from '@gybe/store';
import { expectEmpty, lockNamedSnapshot } from '../snapshots/snapshots.js';
import { expectState, expectWholeVnf, instantiatedInfo, type Operation } from './operation.js';

/** Each keeps a revision and perhaps a package, so a schedule that never deletes must be stopped. */
export const MAX_SNAPSHOTS = 100;

export const createSnapshot: Operation<'CREATE_SNAPSHOT'> = {
  async check(params, { id, project, document }, tx) {
    expectWholeVnf(params);
    expectState(document, 'INSTANTIATED');
    const halfMade = (await listRevisions(tx, id)).find(({ status }) => status === 'half-made');
    if (halfMade) {
      const fault = `Revision ${halfMade.number} of VNF instance ${id} is half made`;
      throw new Problem(409, `${fault}, so no revision says what runs. Roll it back first.`);
    }
    if ((await listSnapshotsOf(tx, id)).length >= MAX_SNAPSHOTS) {
      const limit = `VNF instance ${id} has ${MAX_SNAPSHOTS} snapshots, which is the limit.`;
      throw new Problem(409, `${limit} Delete one first.`);
    }
    const { vnfSnapshotInfoId: given } = params;
    if (given !== undefined) expectEmpty(await lockNamedSnapshot(tx, project, given));
    const vnfSnapshotInfoId = given ?? newId();
    return { request: { operation: 'CREATE_SNAPSHOT', params: { ...params, vnfSnapshotInfoId } } };
  },

  async plan({ vnfSnapshotInfoId: snapshotId = '', additionalParams = {} }, { before, connect }) {
    const { excludeData, excludeVolumes = [], volumeSnapshotClassName } = additionalParams;
    const { driver, context } = connect();
    const observation = await driver.observe(before.deployment, context);
    // The record may not have caught up with a VNFC that has just been replaced.
    const instance = isStopped(before.instance)
      ? before.instance
      : {
          ...before.instance,
          instantiatedVnfInfo: withVnfcs(instantiatedInfo(before), observation.vnfcs),
        };
    const taken = { instance, sizes: sizesOf(before, observation), resources: [] };
    if (excludeData) return { steps: [], outcome: before, snapshot: taken };

    const { steps, notes, deployment, provisional, snapshot } = await driver.plan(
      {
        operation: 'CREATE_SNAPSHOT',
        deployment: before.deployment,
        snapshotId,
        excludeVolumes,
        volumeSnapshotClassName,
      },
      context,
    );
    return {
      steps,
      notes,
      provisional,
      outcome: { ...before, deployment },
      snapshot: { ...taken, ...snapshot },
    };
  },
};

/** A workload that is stopped or missing counts at the size that it would come back with. */
function sizesOf(before: DecryptedInstance, { replicas, vnfcs }: Observation) {
  if (replicas) return { ...before.replicas, ...(!isStopped(before.instance) && replicas) };
  const sizes = new Map<string, number>();
  for (const { vduId } of vnfcs) sizes.set(vduId, (sizes.get(vduId) ?? 0) + 1);
  return Object.fromEntries(sizes);
}
