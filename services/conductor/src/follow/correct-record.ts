import { isDeepStrictEqual } from 'node:util';
import type { DriftRequest, ModelManager } from '@gybe/infra-drivers';
import { askedOf, saveInstance, type AutoSyncSettings, type PackageLibrary } from '@gybe/lifecycle';
import type { Logger, Settings } from '@gybe/service-kit';
import { isStopped, type VimConnectionInfo } from '@gybe/sol-models';
import {
  decryptInstance,
  enqueue,
  findInstancesOn,
  findVimConnection,
  holdFollowing,
  lockInstance,
  wakeAlerts,
  type DecryptedInstance,
  type Following,
  type InstanceRow,
  type Session,
  type Store,
  type Transaction,
} from '@gybe/store';
import type { Drivers } from '../drivers.js';
import type { ObjectChecks } from './object-checks.js';
import { observedRecord } from './observed-record.js';

export interface FollowerDependencies {
  store: Pick<Store, 'read' | 'write'>;
  drivers: Drivers;
  models: Pick<ModelManager, 'identify' | 'retain'>;
  library: Pick<PackageLibrary, 'open'>;
  logger: Logger;
  settings: Pick<Settings, 'podFaultSeconds' | 'credentialAlarmDays'> & AutoSyncSettings;
}

/** An instantiated instance, with the connection that reaches it now. */
export interface ConnectedInstance {
  row: InstanceRow;
  open: DecryptedInstance;
  vim: VimConnectionInfo;
}

/** Leaves out the instances that are not instantiated. */
export async function withConnections(
  session: Session,
  rows: InstanceRow[],
): Promise<ConnectedInstance[]> {
  const registered = new Map<string | null, VimConnectionInfo | undefined>();
  for (const id of new Set(rows.map(({ registeredVimId }) => registeredVimId))) {
    if (id !== null) registered.set(id, await findVimConnection(session, id));
  }
  return rows.flatMap((row) => {
    if (row.instantiationState !== 'INSTANTIATED') return [];
    const open = decryptInstance(session, row);
    const [stored] = Object.values(open.instance.vimConnectionInfo ?? {});
    if (!stored) return [];
    const { interfaceInfo, accessInfo } = registered.get(row.registeredVimId) ?? stored;
    return [{ row, open, vim: { ...stored, interfaceInfo, accessInfo } }];
  });
}

export interface Correction {
  /** This is the instance as it is on record now. */
  instance: ConnectedInstance;
  isChanged: boolean;
  /** This says why its objects could not be compared. The rest of its record is current even so. */
  failure?: Error;
}

/**
 * Reads an idle instance from its VIM, and saves what differs. Rejects, with the record as it was,
 * if the VIM cannot be read. An instance that is or becomes busy is left: its operation ends with a
 * dirty mark, which leads here again. Resolves to `undefined` for such an instance.
 */
export async function correctRecord(
  { store, drivers, library, logger }: FollowerDependencies,
  following: Following,
  { instanceId, objects }: { instanceId: string; objects?: ObjectChecks },
  signal: AbortSignal,
): Promise<Correction | undefined> {
  const [instance] = await store.read(async (session) =>
    withConnections(session, await findInstancesOn(session, following.vimKey, [instanceId])),
  );
  if (instance?.row.activeOperationId !== null) return;
  const { row, open, vim } = instance;
  const driver = drivers.get(vim.vimType);
  if (!driver?.footprint) return;

  const { project } = row;
  const context = { instanceId, project, vim, signal };
  const openPackage = (vnfdId: string) => library.open(vnfdId, project);
  const readDrift = driver.readDrift?.bind(driver);
  const observation = await driver.observe(open.deployment, context);
  let { objectDrift } = open;
  let failure: Error | undefined;
  try {
    if (objects && readDrift && !isStopped(open.instance)) {
      const read = (request: DriftRequest) => readDrift(request, context);
      objectDrift = await objects.check(askedOf(open, openPackage), objectDrift ?? {}, read);
    }
  } catch (error) {
    failure = error as Error;
  }
  const observer = { role: 'follower', openPackage } as const;
  const corrected = await observedRecord({ ...open, objectDrift }, observation, observer);
  if (isDeepStrictEqual(asStored(corrected), asStored(open))) {
    return { instance, isChanged: false, failure };
  }
  const isSaved = await store.write('correct-instance', (tx) =>
    correctInstance(tx, following, row, corrected),
  );
  if (!isSaved) return;
  report(logger.child({ instanceId }), open, corrected);
  return { instance: { ...instance, open: corrected }, isChanged: true, failure };
}

function asStored(open: DecryptedInstance): unknown {
  return JSON.parse(JSON.stringify(open));
}

function report(logger: Logger, before: DecryptedInstance, after: DecryptedInstance): void {
  const [had = [], has = []] = [before.drift, after.drift];
  for (const reason of has.filter((text) => !had.includes(text))) {
    logger.warn('An instance has drifted', { reason });
  }
  if (had.length > 0 && has.length === 0) logger.info('An instance has stopped drifting');

  const [from, to] = [before, after].map((open) => open.instance.instantiatedVnfInfo?.scaleStatus);
  if (isDeepStrictEqual(from, to)) return;
  logger.info('An instance was scaled from outside', { scaleStatus: JSON.stringify(to) });
}

/**
 * Saves what a follower has read from the VIM since it read `seen`. False, with nothing written,
 * if it has lost the VIM, or if any operation has held the instance since.
 */
async function correctInstance(
  tx: Transaction,
  following: Following,
  seen: Pick<InstanceRow, 'id' | 'version'>,
  corrected: DecryptedInstance,
): Promise<boolean> {
  const row = await lockInstance(tx, seen.id);
  if (row?.version !== seen.version || row.activeOperationId !== null) return false;
  if (!(await holdFollowing(tx, following))) return false;
  await saveInstance(tx, corrected);
  if (await wakeAlerts(tx, row.id)) await enqueue(tx, 'alerts', row.id);
  return true;
}
