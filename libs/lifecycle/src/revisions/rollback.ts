import type { AbandonedChange, DesiredState } from '@gybe/infra-drivers';
import {
  OPERATION_SPECS,
  Problem,
  wasDeployed,
  type ChangeCurrentVnfPkgRequest,
} from '@gybe/sol-models';
import {
  hasRevisionContent,
  holdPackageByVnfd,
  listRevisions,
  readRevisionContent,
  type DecryptedInstance,
  type InstanceRow,
  type RevisionRow,
  type Session,
  type Transaction,
} from '@gybe/store';
import type { Admitted, PlanContext } from '../operations/operation.js';

// The rules of a CHANGE_VNFPKG that has `additionalParams.rollbackTo`.

/** A package that has been disabled since will do, as the instance has run it before. */
export async function checkRollback(
  tx: Transaction,
  row: InstanceRow,
  { vnfdId, additionalParams = {} }: ChangeCurrentVnfPkgRequest,
  number: number,
): Promise<Admitted> {
  const stated = OPERATION_SPECS.CHANGE_VNFPKG.driverParams?.find((key) => key in additionalParams);
  if (stated !== undefined) {
    throw new Problem(400, `additionalParams.${stated} cannot be given with rollbackTo.`);
  }
  const revision = await findRestorable(tx, row.id, number);
  if (revision.vnfdId !== vnfdId) {
    throw new Problem(400, `'vnfdId' must be that of revision ${number}: '${revision.vnfdId}'.`);
  }
  if (!(await holdPackageByVnfd(tx, row.project, vnfdId))) {
    throw new Problem(422, `The package of revision ${number}, with vnfdId '${vnfdId}', is gone.`);
  }
  return { reservations: { nextVnfdId: vnfdId } };
}

/** Reads the flavour and the driver's record that a rollback brings back. */
export function readRestored({ before, read }: PlanContext, number: number) {
  return read(async (session) => {
    const revision = await findRestorable(session, before.instance.id, number);
    const deployment = await deploymentOf(session, revision, before);
    return { flavourId: revision.document.flavourId, deployment };
  });
}

/** A revision that was found running may have its values only in the instance's own record. */
export async function deploymentOf(
  session: Session,
  revision: RevisionRow,
  instance: DecryptedInstance,
): Promise<unknown> {
  const stored = await readRevisionContent(session, revision, 'deployment');
  return stored === undefined && revision.status === 'deployed' ? instance.deployment : stored;
}

/** Reads what the deployed revision asks of the VIM, for a revision that asks the same. */
export function readDeployedState({ before, read }: PlanContext) {
  return read(async (session) => {
    const revisions = await listRevisions(session, before.instance.id);
    const deployed = revisions.find(({ status }) => status === 'deployed');
    const state = deployed && (await readRevisionContent(session, deployed, 'desired'));
    return state as DesiredState | undefined;
  });
}

/** Reads the half-made changes, oldest first, so that the next one can take away what they left. */
export function abandonedChanges({ before, read }: PlanContext): Promise<AbandonedChange[]> {
  return read(async (session) => {
    const revisions = await listRevisions(session, before.instance.id);
    const changes: AbandonedChange[] = [];
    for (const revision of revisions.filter(({ status }) => status === 'half-made')) {
      changes.push({
        deployment: await readRevisionContent(session, revision, 'deployment'),
        desired: (await readRevisionContent(session, revision, 'desired')) as DesiredState,
      });
    }
    return changes;
  });
}

async function findRestorable(session: Session, instanceId: string, number: number) {
  const revisions = await listRevisions(session, instanceId);
  const revision = revisions.find((each) => each.number === number);
  if (!revision || !wasDeployed(revision)) {
    const state = revision ? `is ${revision.status}` : 'is not kept';
    const choices = revisions.filter(wasDeployed).map((each) => each.number);
    throw new Problem(
      422,
      `Revision ${number} ${state}. A rollback can go to: ${choices.join(', ')}.`,
    );
  }
  if (
    revision.status === 'deployed' ||
    (await hasRevisionContent(session, revision, 'deployment'))
  ) {
    return revision;
  }
  throw new Problem(
    422,
    `The values of revision ${number} are lost: an earlier release of Gybe has replaced them.`,
  );
}
