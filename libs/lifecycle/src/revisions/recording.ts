import type { DesiredState } from '@gybe/infra-drivers';
import { Problem, type LcmRequest, type Revision, type Version } from '@gybe/sol-models';
import {
  decryptInstance,
  deleteRevision,
  findPackageByVnfd,
  lockInstance,
  pinnedRevisions,
  saveRevisionContent,
  updateOperation,
  updateRevision,
  type DecryptedInstance,
  type InstanceRow,
  type OperationRow,
  type RevisionRow,
  type Transaction,
} from '@gybe/store';
import { identityOf, lockIdleInstance, unknownInstance } from '../instances.js';
import { OPERATIONS, rulesFor } from '../operations/index.js';
import { History, originOf, saveProperties } from './history.js';

// Each function here runs in the transaction of the change that it records.

/** Objects beyond this size might not fit a packet. They are rendered again when they are asked for. */
const MAX_DESIRED_CHARACTERS = 8 * 2 ** 20;

/** Gives an operation that has just been admitted its revision, if it changes what is asked. */
export async function beginRevision(
  tx: Transaction,
  operation: OperationRow,
  request: LcmRequest,
  instance: InstanceRow,
): Promise<RevisionRow | undefined> {
  const rules = rulesFor(request);
  if (!rules.makesRevision(() => decryptInstance(tx, instance))) return undefined;
  const history = await History.catchUp(tx, instance);
  const named = 'vnfdId' in request.params ? request.params.vnfdId : rules.target()?.vnfdId;
  const vnfdId = named ?? instance.vnfdId;
  const vnfPackage = await findPackageByVnfd(tx, instance.project, vnfdId);
  const { vnfProductName, vnfSoftwareVersion } = vnfPackage
    ? identityOf(vnfPackage)
    : instance.document;
  const origin = originOf(operation);
  const document = {
    ...origin.document,
    vnfProductName,
    vnfSoftwareVersion,
    reason: 'reason' in request.params ? request.params.reason : undefined,
    rollbackTo: rules.rollbackTo(),
  };
  const { deployed } = history;
  const revision = await history.add({ ...origin, vnfdId, document });
  // Credentials are no part of what was asked, and must not outlast their renewal.
  const params = { ...request.params, vimConnectionInfo: undefined };
  await saveRevisionContent(tx, revision, 'request', { ...request, params } as LcmRequest);
  const versions = { from: deployed && versionOf(deployed), to: versionOf(revision) };
  await updateOperation(tx, operation, { versions });
  return revision;
}

/** Stores what the request has come to, which is known once the driver has planned it. */
export async function recordPlannedRevision(
  tx: Transaction,
  operation: OperationRow,
  { outcome, desired }: { outcome: DecryptedInstance; desired?: DesiredState },
): Promise<void> {
  const history = operation.phase === 'do' ? await historyWith(tx, operation) : undefined;
  const revision = history?.madeBy(operation);
  if (!revision) return;
  await saveRevisionContent(tx, revision, 'deployment', outcome.deployment);
  await saveProperties(tx, revision, outcome.instance);
  await recordDesired(tx, revision, desired, outcome.instance.instantiatedVnfInfo?.flavourId);
}

/** Gives an instance that Gybe has taken over, and has just saved, its first revision. */
export async function recordAdoption(
  tx: Transaction,
  project: string,
  { open, desired, reason }: { open: DecryptedInstance; desired?: DesiredState; reason: string },
): Promise<void> {
  const history = await History.read(tx, { id: open.instance.id, project });
  await history.terminate();
  const document = { requestedBy: tx.actor?.name, reason };
  const origin = { operationId: null, createdAt: await tx.now(), document };
  await recordDesired(tx, await history.addFound(open, origin), desired);
}

async function recordDesired(
  tx: Transaction,
  revision: RevisionRow,
  desired: DesiredState | undefined,
  flavourId = revision.document.flavourId,
): Promise<void> {
  const document = { ...revision.document, flavourId, images: desired?.images };
  await updateRevision(tx, revision, { document });
  if (desired && JSON.stringify(desired).length <= MAX_DESIRED_CHARACTERS) {
    await saveRevisionContent(tx, revision, 'desired', desired);
  }
}

/** Follows a change of an operation's state. */
export async function reviseHistory(tx: Transaction, operation: OperationRow): Promise<void> {
  const { type, state, instanceId: id, project } = operation;
  if (OPERATIONS[type].endsHistory && state === 'COMPLETED') {
    await (await History.read(tx, { id, project })).terminate();
  }
  await (await historyWith(tx, operation))?.follow(operation);
}

/**
 * Reads the history if the operation has a revision in it. One that an earlier release has admitted
 * gets its revision now, unless it has completed: `History.catchUp` finds those.
 */
async function historyWith(tx: Transaction, operation: OperationRow): Promise<History | undefined> {
  const { instanceId: id, project, type, state, versions } = operation;
  if (!OPERATIONS[type].revision) return undefined;
  const instance = !versions && state !== 'COMPLETED' && (await lockInstance(tx, id));
  if (instance)
    await beginRevision(tx, operation, tx.vault.decrypt(operation.order).request, instance);
  return operation.versions ? History.read(tx, { id, project }) : undefined;
}

/** Oldest first. It takes a transaction, because the history may have to catch up. */
export async function readHistory(tx: Transaction, instanceId: string): Promise<RevisionRow[]> {
  const row = await lockInstance(tx, instanceId);
  if (!row) throw unknownInstance(instanceId);
  return (await History.catchUp(tx, row)).revisions;
}

/** Deletes a revision with its values, which lets go of its package. */
export async function forgetRevision(tx: Transaction, instanceId: string, number: number) {
  const { revisions } = await History.catchUp(tx, await lockIdleInstance(tx, instanceId));
  const revision = revisions.find((each) => each.number === number);
  if (!revision) throw unknownRevision(instanceId, number);
  if (revision.status === 'deployed' || revision.status === 'half-made') {
    throw new Problem(409, `Revision ${number} is ${revision.status}, so it must be kept.`);
  }
  // The next revision counts on from the last, and no number may ever mean two.
  if (revision === revisions.at(-1)) {
    throw new Problem(409, `Revision ${number} is the latest, so it must be kept.`);
  }
  const snapshotId = (await pinnedRevisions(tx, instanceId)).get(number);
  if (snapshotId) {
    throw new Problem(409, `VNF snapshot ${snapshotId} needs revision ${number}. Delete it first.`);
  }
  await deleteRevision(tx, revision);
}

export function unknownRevision(instanceId: string, number: number): Problem {
  return new Problem(404, `VNF instance ${instanceId} keeps no revision ${number}.`);
}

export function publicRevision(row: RevisionRow): Revision {
  const { status, operationId, createdAt, document } = row;
  return {
    ...versionOf(row),
    status,
    ...document,
    createdAt: new Date(createdAt).toISOString(),
    operationId: operationId ?? undefined,
  };
}

function versionOf({ number, vnfdId, document }: RevisionRow): Version {
  return { revision: number, vnfdId, vnfSoftwareVersion: document.vnfSoftwareVersion };
}
