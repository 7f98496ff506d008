import {
  applyMergePatch,
  changedInfo,
  checkMergedSize,
  Problem,
  renewalIn,
  requestedCoordination,
  toVimMap,
  type LcmRequest,
  type VimConnections,
  type VnfLcmOpOcc,
} from '@gybe/sol-models';
import {
  addRenewedAccess,
  claimInstance,
  decryptInstance,
  findHold,
  findInstance,
  lockInstance,
  lockOperation,
  newId,
  publicInstance,
  renewedAccessOf,
  wakeSteps,
  withRenewal,
  type DecryptedInstance,
  type InstanceRow,
  type OperationInput,
  type Origin,
  type Reservations,
  type Transaction,
} from '@gybe/store';
import { lockIdleInstance, saveInstance } from '../instances.js';
import { rulesFor } from '../operations/index.js';
import { refuseIfObserved } from '../operations/releases.js';
import { beginOperation, recordCompletedOperation, type NewOperation } from './occurrences.js';

interface AdmitOptions extends Pick<OperationInput, 'alerted'> {
  isAutomatic?: boolean;
  origin?: Origin;
  /** What the client should know about how its request was read. */
  warnings?: string[];
}

/**
 * Checks a request against its instance, claims the instance, and writes the operation and its
 * task. A refusal is a `Problem`, thrown before anything is written.
 */
export async function admit(
  tx: Transaction,
  instanceId: string,
  request: LcmRequest,
  { isAutomatic = false, origin = tx.actor, alerted, warnings }: AdmitOptions = {},
): Promise<VnfLcmOpOcc> {
  await refuseOnHold(tx);
  const renewal = await renewCredentials(tx, instanceId, request, { origin, warnings });
  if (renewal) return renewal;
  const { row, order: checked, reservations } = await checkRequest(tx, instanceId, request);
  const order = { ...checked, alerted };
  const id = newId();
  const isClaimed = await claimInstance(tx, instanceId, id, reservations);
  if (!isClaimed) throw new Problem(409, `VNF instance ${instanceId} is busy.`);
  const { project } = row;
  return beginOperation(tx, { id, project, instanceId, isAutomatic, origin, order, warnings }, row);
}

/** The checks of `admit` alone. They lock what they read, and write nothing. */
export async function checkRequest(
  tx: Transaction,
  instanceId: string,
  request: LcmRequest,
): Promise<{ row: InstanceRow; order: OperationInput; reservations: Reservations }> {
  const row = await lockIdleInstance(tx, instanceId);
  refuseIfObserved(row.document, request);
  requestedCoordination(request);
  const { reservations = {}, ...additions } = (await rulesFor(request).check(row, tx)) ?? {};
  return { row, order: { request, ...additions }, reservations };
}

/** During a hold the records may be out of date, so no request can be checked against them. */
async function refuseOnHold(tx: Transaction): Promise<void> {
  if (!(await findHold(tx))) return;
  throw new Problem(
    503,
    'Gybe is on hold after a restore, and starts no operation until the hold is released.',
  );
}

/**
 * Carries out at once a PATCH that only renews the credentials of a busy instance, since the
 * operation that holds it may be unable to end without them. Resolves to `undefined`, with
 * nothing written, for any other request.
 */
async function renewCredentials(
  tx: Transaction,
  instanceId: string,
  request: LcmRequest,
  asked: Pick<NewOperation, 'origin' | 'warnings'>,
): Promise<VnfLcmOpOcc | undefined> {
  if (request.operation !== 'MODIFY_INFO' || !request.params.vimConnectionInfo) return undefined;
  // An operation is locked before its instance.
  const activeId = (await findInstance(tx, instanceId))?.activeOperationId;
  const active = activeId ? await lockOperation(tx, activeId) : null;
  const row = active && (await lockInstance(tx, instanceId));
  if (!active || row?.activeOperationId !== active.id) return undefined;
  // The credentials of a registered VIM are renewed there.
  if (row.registeredVimId) return undefined;

  const before = decryptInstance(tx, row);
  const renewed = renewalIn(request.params, connectionsOf(tx.vault.decrypt(active.order), before));
  if (!renewed) return undefined;
  await addRenewedAccess(tx, active, renewed);
  checkMergedSize(renewedAccessOf(tx, active), `VNF instance ${instanceId}`);
  // Their watches use the old credentials.
  await wakeSteps(tx, active.id, {});
  const after = withRenewal(before, renewed);
  if (row.instantiationState === 'INSTANTIATED') await saveInstance(tx, after);

  const { project } = row;
  return recordCompletedOperation(
    tx,
    { id: newId(), project, instanceId, isAutomatic: false, ...asked, order: { request } },
    { changedInfo: changedInfo(publicInstance(before.instance), publicInstance(after.instance)) },
  );
}

/** The connections that an operation works with. Its request may have brought or changed them. */
function connectionsOf(
  { vims, request }: OperationInput,
  { instance }: DecryptedInstance,
): VimConnections {
  if (vims) return vims;
  const changes = 'vimConnectionInfo' in request.params && request.params.vimConnectionInfo;
  const patch = changes ? toVimMap(changes) : {};
  return applyMergePatch(instance.vimConnectionInfo, patch) as VimConnections;
}
