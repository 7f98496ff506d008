import type { RequestedVims, VnfInfoModificationRequest } from './requests.js';
import {
  KUBERNETES_VIM_TYPE,
  checkRequestedVims,
  type VimConnectionInfo,
  type VimConnections,
  withoutCredentials,
} from './vim-connection.js';
import { isDeepStrictEqual } from 'node:util';
import { applyMergePatch, type JsonObject } from '../json.js';

type Entry = Partial<VimConnectionInfo> | null;

/** Either form as a map, with v1's type name for Kubernetes translated. */
export function toVimMap<T extends Entry>(
  vims: RequestedVims<T>,
): Record<string, T | VimConnectionInfo> {
  const entries: [string, T | VimConnectionInfo][] = Array.isArray(vims)
    ? vims.map(({ id, ...vim }, index) => [id ?? `vim${index + 1}`, vim])
    : Object.entries(vims);
  return Object.fromEntries(
    entries.map(([key, vim]) => [
      key,
      vim?.vimType === 'kubernetes' ? { ...vim, vimType: KUBERNETES_VIM_TYPE } : vim,
    ]),
  );
}

export function vimsWithoutCredentials<T extends Entry>(vims: Record<string, T>) {
  return Object.fromEntries(
    Object.entries(vims).map(([key, vim]) => [key, vim && withoutCredentials(vim)]),
  );
}

/** By the key of a VIM connection: a merge patch for its `accessInfo`. */
export type RenewedAccess = Record<string, JsonObject>;

/** These say where the resources are, not who asks for them. */
const PLACE_KEYS = ['region', 'project', 'projectDomain', 'projectId', 'projectDomainId'];

/**
 * The new credentials, if they are all that a PATCH would change in these connections. It may
 * repeat their other fields.
 */
export function renewalIn(
  { vimConnectionInfo = {}, ...others }: VnfInfoModificationRequest,
  vims: VimConnections,
): RenewedAccess | undefined {
  const patch = toVimMap(vimConnectionInfo);
  checkRequestedVims(patch);
  const entries = Object.entries(patch);
  if (entries.length === 0 || Object.keys(others).length > 0) return undefined;
  const renewed: [string, JsonObject][] = [];
  for (const [key, entry] of entries) {
    const current = Object.hasOwn(vims, key) ? vims[key] : undefined;
    if (!current || !entry?.accessInfo) return undefined;
    const { accessInfo, ...address } = entry;
    const access = applyMergePatch(current.accessInfo, accessInfo);
    const isSamePlace =
      isDeepStrictEqual(applyMergePatch(current, address), applyMergePatch(current, {})) &&
      PLACE_KEYS.every((name) => access[name] === current.accessInfo?.[name]);
    if (!isSamePlace) return undefined;
    renewed.push([key, accessInfo]);
  }
  return Object.fromEntries(renewed);
}

export function withRenewedAccess(vims: VimConnections, renewed: RenewedAccess): VimConnections {
  return Object.fromEntries(
    Object.entries(vims).map(([key, vim]) => {
      const patch = Object.hasOwn(renewed, key) ? renewed[key] : undefined;
      return [key, patch ? { ...vim, accessInfo: applyMergePatch(vim.accessInfo, patch) } : vim];
    }),
  );
}
