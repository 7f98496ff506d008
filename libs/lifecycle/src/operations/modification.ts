import {
  checkMergedSize,
  endpointOf,
  leavesRegisteredVim,
  modifyInstance,
  standingCoordination,
  type VimConnections,
  type VnfdIdentity,
  type VnfInfoModificationRequest,
  type VnfInstance,
} from '@gybe/sol-models';
import {
  decryptInstance,
  publicInstance,
  type DecryptedInstance,
  type InstanceRow,
  type Transaction,
} from '@gybe/store';
import { holdUsablePackage } from '../instances.js';
import type { Admitted } from './operation.js';

// The rules that are shared by the operations which patch the instance's record.

export async function checkModification(
  tx: Transaction,
  row: InstanceRow,
  params: VnfInfoModificationRequest,
): Promise<Admitted> {
  const { document: instance, registeredVimId } = row;
  // A dry run of the patch finds the refusals that would otherwise come after the 202.
  checkRecord(modifyInstance(decryptInstance(tx, row).instance, params, undefined));
  if (registeredVimId) leavesRegisteredVim(instance, params);
  if (params.vnfdId === undefined || params.vnfdId === instance.vnfdId) return {};
  await holdUsablePackage(tx, row.project, params.vnfdId);
  return { reservations: { nextVnfdId: params.vnfdId } };
}

/** Checks what clients have written. What the VIM reports grows with the VNF, and has no limit. */
export function checkRecord(instance: VnfInstance): void {
  const { instantiatedVnfInfo, ...attributes } = instance;
  endpointOf(instance, 'VNF');
  standingCoordination(instance);
  const vnfcProperties = instantiatedVnfInfo?.vnfcInfo?.flatMap(
    (vnfc) => vnfc.vnfcConfigurableProperties ?? [],
  );
  checkMergedSize([attributes, vnfcProperties], `VNF instance ${attributes.id}`);
}

/** The record after a PATCH. An instance that leaves its registered VIM takes no credentials along. */
export function modifiedRecord(
  before: DecryptedInstance,
  params: VnfInfoModificationRequest,
  identity?: VnfdIdentity,
): DecryptedInstance {
  const shown = publicInstance(before.instance);
  const { extensions } = before.instance;
  const start =
    before.registeredVimId && leavesRegisteredVim(shown, params)
      ? {
          ...before,
          instance: { ...shown, ...(extensions && { extensions }) },
          registeredVimId: null,
        }
      : before;
  return { ...start, instance: modifyInstance(start.instance, params, identity) };
}

/** An operation that modifies the instance's connections works with the new ones. */
export function connectionsAfter(
  before: DecryptedInstance,
  params: VnfInfoModificationRequest,
): VimConnections {
  return modifiedRecord(before, params).instance.vimConnectionInfo ?? {};
}
