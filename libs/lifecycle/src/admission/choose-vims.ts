import {
  Problem,
  checkRequestedVims,
  toVimMap,
  type Grant,
  type RequestedVims,
  type VimConnectionInfo,
  type VimConnections,
} from '@gybe/sol-models';
import { holdVimConnection, type Transaction } from '@gybe/store';

/**
 * The connections of a new deployment. A first entry that lacks an endpoint or credentials gives
 * way to the registered VIM that it names, and one that says nothing to the default VIM. With no
 * default either the result is empty, and the conductor refuses the operation, as Tacker does.
 */
export async function chooseVims(
  tx: Transaction,
  project: string,
  requested: RequestedVims = {},
): Promise<{ vims: VimConnections; registeredVimId: string | null }> {
  const vims = toVimMap<VimConnectionInfo>(requested);
  checkRequestedVims(vims);
  const [key = 'default', first] = Object.entries(vims)[0] ?? [];
  const registered = await registeredVimFor(tx, project, first);
  return registered
    ? { vims: { ...vims, [key]: registered }, registeredVimId: registered.vimId ?? null }
    : { vims, registeredVimId: null };
}

async function registeredVimFor(
  tx: Transaction,
  project: string,
  entry: VimConnectionInfo | undefined,
) {
  if (entry?.vimId === undefined) {
    // An entry that describes some other VIM is never quietly sent to the default one.
    if (entry?.interfaceInfo ?? entry?.accessInfo) return undefined;
    const fallback = await holdVimConnection(tx, project, undefined);
    return !entry || entry.vimType === fallback?.vimType ? fallback : undefined;
  }
  if (entry.interfaceInfo && entry.accessInfo) return undefined;
  const named = await holdVimConnection(tx, project, entry.vimId);
  if (named) return named;
  throw new Problem(404, `'vimConnectionInfo' names VIM ${entry.vimId}, which is not registered.`);
}

/**
 * The connections of a new deployment, if its grant has a say in them. The grant's entries replace
 * the request's by key, and the one in which it places the resources comes first, and so is used.
 */
export async function chooseGrantedVims(
  tx: Transaction,
  project: string,
  requested: RequestedVims = {},
  grant: Grant,
) {
  const granted = toVimMap<VimConnectionInfo>(grant.vimConnectionInfo ?? {});
  const vims = { ...toVimMap<VimConnectionInfo>(requested), ...granted };
  const key = grant.addResources?.find(({ vimConnectionId }) => vimConnectionId)?.vimConnectionId;
  const named = Object.entries(vims).filter(([candidate]) => candidate === key);
  if (Object.keys(granted).length + named.length === 0) return undefined;
  return chooseVims(tx, project, { ...Object.fromEntries(named), ...vims });
}
