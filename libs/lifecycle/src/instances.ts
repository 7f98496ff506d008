import {
  lcmNotification,
  Problem,
  releaseOfInstance,
  type CreateVnfRequest,
  type LcmEvent,
  type VnfdIdentity,
  type VnfInstance,
} from '@gybe/sol-models';
import {
  appendNotification,
  deleteInstance,
  findInstanceDocument,
  findOperation,
  findSubscribers,
  holdPackageByVnfd,
  insertInstance,
  lockActiveAlarms,
  lockInstance,
  newId,
  projectOf,
  publicInstance,
  saveDrift,
  updateInstance,
  type DecryptedInstance,
  type InstanceRow,
  type PackageRow,
  type Transaction,
} from '@gybe/store';
import { clearAlarms } from './alarms/alarms.js';
import { reportDrift } from './alarms/own-alarms.js';

export async function createVnfInstance(
  tx: Transaction,
  request: CreateVnfRequest,
): Promise<VnfInstance> {
  const vnfPackage = await holdUsablePackage(tx, projectOf(tx), request.vnfdId);
  const defaults = vnfPackage.configurableProperties;
  const instance: VnfInstance = {
    id: newId(),
    ...request,
    ...identityOf(vnfPackage),
    instantiationState: 'NOT_INSTANTIATED',
    ...(Object.keys(defaults).length > 0 && { vnfConfigurableProperties: defaults }),
  };
  await insertInstance(tx, instance);
  await announceLcmEvent(tx, instance.id, { type: 'VnfIdentifierCreationNotification' });
  return publicInstance(instance);
}

/** Gybe never terminates a release that it only observes, so that instance may go as it is. */
export async function deleteVnfInstance(tx: Transaction, id: string): Promise<void> {
  const row = await lockIdleInstance(tx, id);
  if (row.instantiationState === 'INSTANTIATED') {
    if (releaseOfInstance(row.document)?.managedBy === undefined) {
      throw new Problem(409, `VNF instance ${id} is instantiated. Terminate it first.`);
    }
    const { vimConnectionInfo, instantiatedVnfInfo, ...rest } = row.document;
    const instance = { ...rest, instantiationState: 'NOT_INSTANTIATED' } as const;
    await saveInstance(tx, { instance, registeredVimId: null });
  }
  await announceLcmEvent(tx, id, { type: 'VnfIdentifierDeletionNotification' });
  await deleteInstance(tx, id);
}

/** Saves a locked instance, and brings its alarms into line with what it now says. */
export async function saveInstance(tx: Transaction, open: DecryptedInstance): Promise<void> {
  const { instance, drift = [] } = open;
  await updateInstance(tx, open);
  if (await saveDrift(tx, instance.id, drift)) await reportDrift(tx, instance.id, drift);
  if (instance.instantiationState === 'NOT_INSTANTIATED') {
    await clearAlarms(tx, await lockActiveAlarms(tx, instance.id));
  }
}

/** Queues the event's notifications. Call it in the change's transaction, while the instance exists. */
export async function announceLcmEvent(
  tx: Transaction,
  instanceId: string,
  event: LcmEvent,
): Promise<void> {
  const subscribers = await findSubscribers(tx, 'lcm', instanceId);
  const instance = subscribers.length > 0 && (await findInstanceDocument(tx, instanceId));
  if (!instance) return;
  for (const subscription of subscribers) {
    const content = lcmNotification(subscription, instance, event);
    if (content)
      await appendNotification(tx, { subscriptionId: subscription.id, instanceId }, content);
  }
}

export function unknownInstance(id: string): Problem {
  return new Problem(404, `VNF instance ${id} not found.`);
}

/** Throws a 404, or a 409 that names the operation in the way. */
export async function lockIdleInstance(tx: Transaction, id: string): Promise<InstanceRow> {
  const row = await lockInstance(tx, id);
  if (!row) throw unknownInstance(id);
  const active = row.activeOperationId && (await findOperation(tx, row.activeOperationId));
  if (!active) return row;
  const advice = active.state === 'FAILED_TEMP' ? ' Retry it, roll it back or fail it.' : '';
  throw new Problem(
    409,
    `VNF instance ${id} is busy: ${active.type} operation ${active.id} is ${active.state}.${advice}`,
  );
}

export async function holdUsablePackage(
  tx: Transaction,
  project: string,
  vnfdId: string,
): Promise<PackageRow> {
  const row = await holdPackageByVnfd(tx, project, vnfdId);
  if (!row) throw new Problem(422, `No onboarded package has the vnfdId '${vnfdId}'.`);
  if (row.document.operationalState !== 'ENABLED') {
    throw new Problem(422, `The package with vnfdId '${vnfdId}' is DISABLED.`);
  }
  return row;
}

/** The package must be onboarded, as only then does it have all five fields. */
export function identityOf({ document }: PackageRow): VnfdIdentity {
  const { vnfdId, vnfProvider, vnfProductName, vnfSoftwareVersion, vnfdVersion } =
    document as VnfdIdentity;
  return { vnfdId, vnfProvider, vnfProductName, vnfSoftwareVersion, vnfdVersion };
}
