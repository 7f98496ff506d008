import { Problem } from '@gybe/sol-models';
import {
  findSnapshot,
  holdPackageByVnfd,
  listRevisions,
  type InstanceRow,
  type Session,
  type SnapshotRow,
} from '@gybe/store';
import { deploymentOf } from '../revisions/rollback.js';
import { lockNamedSnapshot, unknownSnapshot } from '../snapshots/snapshots.js';
import { changePackage } from './change-package.js';
import { withRevisionProperties } from './configuration.js';
import { modifiedRecord } from './modification.js';
import { expectStarted, expectWholeVnf, instantiatedInfo, type Operation } from './operation.js';
import { moveToPackage } from './package-content.js';

/** A rollback to the snapshot's revision, which also brings back its sizes and its data. */
export const revertToSnapshot: Operation<'REVERT_TO_SNAPSHOT'> = {
  async check(params, row, tx) {
    expectWholeVnf(params);
    expectStarted(row.document);
    const snapshot = await lockNamedSnapshot(tx, row.project, params.vnfSnapshotInfoId);
    expectRevertible(snapshot, row);
    const { revision, info } = await readTaken(tx, snapshot);
    const { vnfdId, number } = revision;
    if (!(await holdPackageByVnfd(tx, row.project, vnfdId))) {
      throw new Problem(422, `The package of the snapshot, with vnfdId '${vnfdId}', is gone.`);
    }
    const revertsTo = { revision: number, vnfdId, flavourId: info.flavourId };
    const additionalParams = { ...params.additionalParams, revertsTo };
    return {
      request: { operation: 'REVERT_TO_SNAPSHOT', params: { ...params, additionalParams } },
      reservations: { nextVnfdId: vnfdId },
    };
  },

  async plan({ vnfSnapshotInfoId: id, additionalParams: { deleteData } = {} }, planning) {
    const { before } = planning;
    const { revision, info, restores, secrets } = await planning.read(async (session) => {
      const snapshot = await findSnapshot(session, id);
      if (!snapshot?.secrets) throw unknownSnapshot(id, 422);
      const taken = await readTaken(session, snapshot);
      const restores = await deploymentOf(session, taken.revision, before);
      return { ...taken, restores, secrets: session.vault.decrypt(snapshot.secrets) };
    });
    const { vnfdId } = revision;
    const { vnfd } = await planning.openPackage(vnfdId);
    const configured = await withRevisionProperties(planning, revision.number);
    // The sizes that were asked for since say nothing of the snapshot's, so following starts afresh.
    const { anchor, ...record } = modifiedRecord(configured, { vnfdId }, vnfd.identity);
    const { flavourId, scaleStatus } = info;
    const instantiatedVnfInfo = { ...instantiatedInfo(record), flavourId, scaleStatus };
    return moveToPackage(
      planning,
      { ...record, instance: { ...record.instance, instantiatedVnfInfo } },
      {
        operation: 'CHANGE_VNFPKG',
        additionalParams: { deleteData },
        restores,
        sizes: secrets.sizes,
        snapshotData: secrets.data,
      },
    );
  },

  results: (before, after) =>
    (before.vnfdId !== after.vnfdId && changePackage.results?.(before, after)) || {},
  target: ({ additionalParams }) => additionalParams?.revertsTo ?? {},
  mayCreateVnfcs: () => true,
  revision: {
    appliedAs: 'upgrade',
    rollbackTo: ({ additionalParams }) => additionalParams?.revertsTo?.revision,
  },
};

const UNUSABLE = {
  empty: 'is empty',
  incomplete: 'is incomplete, as the operation that took it was given up',
  deleting: 'is being deleted',
};

function expectRevertible({ id, state, instanceId, vimKey }: SnapshotRow, row: InstanceRow): void {
  if (state !== 'complete') throw new Problem(409, `VNF snapshot ${id} ${UNUSABLE[state]}.`);
  if (instanceId !== row.id) {
    throw new Problem(422, `VNF snapshot ${id} was taken from VNF instance ${instanceId ?? ''}.`);
  }
  if (vimKey !== row.vimKey) {
    throw new Problem(422, `VNF snapshot ${id} was taken while the instance was on another VIM.`);
  }
}

async function readTaken(session: Session, { id, instanceId, document, ...row }: SnapshotRow) {
  const revisions = await listRevisions(session, instanceId ?? '');
  const revision = revisions.find(({ number }) => number === row.revision);
  const info = document.vnfSnapshot?.vnfInstance.instantiatedVnfInfo;
  if (revision && info) return { revision, info };
  throw new Problem(422, `The instance no longer has the revision of VNF snapshot ${id}.`);
}
