import { vimEndpointKey, type VimConnectionInfo } from '@gybe/sol-models';
import {
  decryptInstance,
  findInstance,
  findSnapshot,
  findVimConnection,
  type Session,
  type SnapshotRow,
} from '@gybe/store';
import { driverFor } from './drivers.js';
import type { PlanDependencies } from './planning/context.js';

/** Has the VIM delete the data of a snapshot that is marked for deletion. It is safe to repeat. */
export async function deleteSnapshotData(
  { store, drivers }: Pick<PlanDependencies, 'store' | 'drivers'>,
  id: string,
  signal: AbortSignal,
): Promise<object> {
  const found = await store.read(async (session) => {
    const row = await findSnapshot(session, id);
    if (row?.state !== 'deleting' || !row.secrets) return undefined;
    const { data, vim } = session.vault.decrypt(row.secrets);
    return vim && { row, data, vim: await withNewestCredentials(session, row, vim) };
  });
  if (!found) return {};
  const { row, data, vim } = found;
  const context = { instanceId: row.instanceId ?? '', project: row.project, vim, signal };
  await driverFor(drivers, vim.vimType).deleteSnapshot?.(data, context);
  return {};
}

/** Those that the snapshot was taken with may have been renewed since. */
async function withNewestCredentials(
  session: Session,
  { instanceId, registeredVimId }: SnapshotRow,
  vim: VimConnectionInfo,
): Promise<VimConnectionInfo> {
  const registered = registeredVimId && (await findVimConnection(session, registeredVimId));
  const row = instanceId !== null && (await findInstance(session, instanceId));
  const vims = row ? decryptInstance(session, row).instance.vimConnectionInfo : undefined;
  const [own] = Object.values(vims ?? {});
  const isSameVim = own && vimEndpointKey(own) === vimEndpointKey(vim);
  const { interfaceInfo, accessInfo } = registered || (isSameVim ? own : vim);
  return { ...vim, interfaceInfo, accessInfo };
}
