import {
  secretsAmong,
  vimEndpointKey,
  vimsWithoutCredentials,
  withMaskedManifests,
  withoutEndpointLogins,
  withoutSecretProperties,
  withSecretsOf,
  type ConfigurationWays,
  type VnfInstance,
} from '@gybe/sol-models';
import { IsNull } from 'typeorm';
import { wakeAlerts } from '../alerts/queue.js';
import { projectOf, visibleTo } from '../database/actor.js';
import { insertRows } from '../database/rows.js';
import type { Session, Transaction } from '../database/session.js';
import { savePodFaults, saveServerFaults } from '../following/faults.js';
import { deleteHealth, openHealth } from '../following/health.js';
import { saveHosts } from '../following/hosts.js';
import { markInstanceDirty } from '../following/dirty-marks.js';
import { InstanceLabels } from '../labels/labels.js';
import { enqueue } from '../outbox/outbox.js';
import { Instances, VnfcLocations, type Findings, type InstanceRow } from './instance-row.js';
import { keepName } from './names.js';
import { Revisions } from './revisions.js';

const LARGE_SECRETS_CHARACTERS = 64 * 1024;

/** An instance with what clients never see. */
export interface DecryptedInstance extends Findings {
  /** Its `vimConnectionInfo` and `extensions.vnfEndpoints` have the credentials, and no property is masked. */
  instance: VnfInstance;
  /** The driver's own record: while instantiated, and after an attempt that may have left objects. */
  deployment?: unknown;
  /** Which properties its package has reach the function, as the last operation found. */
  configurationWays?: ConfigurationWays;
  registeredVimId: string | null;
}

export function findInstance(session: Session, id: string): Promise<InstanceRow | null> {
  return session.manager.findOneBy(Instances, { id, ...visibleTo(session) });
}

export function findInstancesNamed(session: Session, name: string): Promise<InstanceRow[]> {
  return session.manager.find(Instances, { where: { name, project: projectOf(session) }, take: 2 });
}

export function lockInstance(tx: Transaction, id: string): Promise<InstanceRow | null> {
  return tx.manager.findOne(Instances, { where: { id, ...visibleTo(tx) }, lock: tx.forUpdate });
}

export function decryptInstance({ vault }: Session, row: InstanceRow): DecryptedInstance {
  const secrets = row.secrets ? vault.decrypt(row.secrets) : {};
  const { vimConnectionInfo, vnfEndpoints, properties, ...hidden } = secrets;
  const { vnfConfigurableProperties: shown } = row.document;
  const extensions = { ...row.document.extensions, vnfEndpoints };
  return {
    instance: {
      ...row.document,
      ...(vimConnectionInfo && { vimConnectionInfo }),
      ...(vnfEndpoints !== undefined && { extensions }),
      ...(shown && properties && { vnfConfigurableProperties: withSecretsOf(shown, properties) }),
    },
    ...hidden,
    registeredVimId: row.registeredVimId,
  };
}

export function publicInstance(instance: VnfInstance): VnfInstance {
  const { vimConnectionInfo: vims } = instance;
  const masked = withoutSecretProperties(withoutEndpointLogins(withMaskedManifests(instance)));
  return vims ? { ...masked, vimConnectionInfo: vimsWithoutCredentials(vims) } : masked;
}

export async function insertInstance(tx: Transaction, instance: VnfInstance): Promise<void> {
  await tx.manager.insert(Instances, {
    id: instance.id,
    project: projectOf(tx),
    ...documentColumns(instance),
    nextVnfdId: null,
    activeOperationId: null,
    registeredVimId: null,
    vimKey: null,
    version: 1,
    secrets: hasSecretProperties(instance)
      ? secretsOf(tx, { instance, registeredVimId: null })
      : null,
  });
}

/** Changes nothing that clients see, for an instance that an operation holds. */
export async function saveDeployment(tx: Transaction, open: DecryptedInstance): Promise<void> {
  await tx.manager.update(Instances, { id: open.instance.id }, { secrets: secretsOf(tx, open) });
}

function secretsOf(
  { vault }: Session,
  { instance, registeredVimId, ...hidden }: DecryptedInstance,
) {
  const { vimConnectionInfo, extensions } = instance;
  const secrets = vault.encrypt({
    ...hidden,
    vimConnectionInfo,
    vnfEndpoints: extensions?.vnfEndpoints,
    properties: hasSecretProperties(instance) ? instance.vnfConfigurableProperties : undefined,
  });
  return secrets;
}

function hasSecretProperties({ vnfConfigurableProperties }: VnfInstance): boolean {
  return secretsAmong(vnfConfigurableProperties).length > 0;
}

/** Writes the instance's row, and the rows that index its VNFCs. */
export async function updateInstance(tx: Transaction, open: DecryptedInstance): Promise<void> {
  const { instance, registeredVimId } = open;
  const { id: instanceId, vimConnectionInfo } = instance;
  const [vim] = Object.values(vimConnectionInfo ?? {});
  const vimKey = vim ? vimEndpointKey(vim) : null;
  const secrets = secretsOf(tx, open);
  // The document may be megabytes long too, so large secrets get a packet of their own.
  const isLarge = secrets.length > LARGE_SECRETS_CHARACTERS;
  const values = {
    ...documentColumns(instance),
    ...(!isLarge && { secrets }),
    registeredVimId,
    vimKey,
    version: () => 'version + 1',
  };
  const onSameVim = { id: instanceId, vimKey: vimKey ?? IsNull() };
  if ((await tx.manager.update(Instances, onSameVim, values)).affected === 0) {
    // This mark goes to the follower of the VIM that the instance leaves.
    await markInstanceDirty(tx, instanceId);
    await tx.manager.update(Instances, { id: instanceId }, values);
  }
  if (isLarge) await tx.manager.update(Instances, { id: instanceId }, { secrets });

  const vnfcs = instance.instantiatedVnfInfo?.vnfcResourceInfo ?? [];
  // An instance of Pods has no hosts or faults on record, and is spared the queries.
  if (vnfcs.every(({ metadata }) => metadata.namespace === undefined)) {
    await saveHosts(tx, { instanceId, vimKey: vimKey ?? '' }, vnfcs);
    await saveServerFaults(tx, instanceId, vnfcs);
  }
  if (instance.instantiationState === 'INSTANTIATED') {
    await openHealth(tx, instanceId, vimKey ?? '');
  } else {
    await deleteHealth(tx, instanceId);
    await savePodFaults(tx, new Map([[instanceId, []]]), 0);
  }
  const locations = vnfcs.map((vnfc) => ({
    instanceId,
    resourceId: vnfc.computeResource.resourceId,
    namespace: vnfc.metadata.namespace ?? '',
  }));
  await tx.manager.delete(VnfcLocations, { instanceId });
  await insertRows(tx, VnfcLocations, locations);
}

function documentColumns(instance: VnfInstance) {
  return {
    name: instance.vnfInstanceName ?? null,
    vnfdId: instance.vnfdId,
    instantiationState: instance.instantiationState,
    document: publicInstance(instance),
  };
}

/** What an operation needs kept from deletion while it runs. */
export type Reservations = Partial<Pick<InstanceRow, 'nextVnfdId' | 'registeredVimId'>>;

/** Gives the instance to an operation, unless another has it. */
export async function claimInstance(
  tx: Transaction,
  id: string,
  activeOperationId: string,
  reservations: Reservations,
): Promise<boolean> {
  const isFree = { id, activeOperationId: IsNull() };
  return (
    (await tx.manager.update(Instances, isFree, { activeOperationId, ...reservations }))
      .affected === 1
  );
}

/** For the operation that holds the instance, if its grant names another VIM. */
export async function reserveVim(tx: Transaction, id: string, registeredVimId: string | null) {
  await tx.manager.update(Instances, { id }, { registeredVimId });
}

/** Ends an operation's claim, marks the instance dirty, and wakes the alerts that waited for it. */
export async function freeInstance(tx: Transaction, id: string): Promise<void> {
  const values = {
    activeOperationId: null,
    nextVnfdId: null,
    // Even an operation that saved nothing may have changed the VIM, so earlier reads are void.
    version: () => 'version + 1',
    registeredVimId: () => "CASE WHEN instantiationState = 'INSTANTIATED' THEN registeredVimId END",
  };
  await tx.manager.update(Instances, { id }, values);
  await markInstanceDirty(tx, id);
  if (await wakeAlerts(tx, id)) await enqueue(tx, 'alerts', id);
}

export async function deleteInstance(tx: Transaction, id: string): Promise<void> {
  const { manager } = tx;
  await keepName(tx, id);
  await manager.delete(InstanceLabels, { ownerId: id });
  await manager.delete(Revisions, { instanceId: id });
  await manager.delete(Instances, { id });
}
