import { isDeepStrictEqual } from 'node:util';
import {
  changedInfo,
  checkMergedSize,
  endpointOf,
  leavesRegisteredVim,
  MASK,
  modifyInstance,
  Problem,
  secretsAmong,
  type JsonObject,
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
  if (secretsAmong(instance.vnfConfigurableProperties).includes(MASK)) {
    throw new Problem(
      400,
      `'vnfConfigurableProperties' has ${MASK} in place of a secret. Give the secret itself.`,
    );
  }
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
  const { vimConnectionInfo } = shown;
  const start =
    before.registeredVimId && leavesRegisteredVim(shown, params)
      ? {
          ...before,
          instance: { ...before.instance, vimConnectionInfo },
          registeredVimId: null,
        }
      : before;
  return { ...start, instance: modifyInstance(start.instance, params, identity) };
}

/** The attributes that differ, as clients see them. A changed secret counts, though its mask is the same. */
export function shownChanges(before: VnfInstance, after: VnfInstance): JsonObject {
  const shown = publicInstance(after);
  const changes = changedInfo(publicInstance(before), shown);
  const { vnfConfigurableProperties } = shown;
  const isSame = isDeepStrictEqual(
    before.vnfConfigurableProperties,
    after.vnfConfigurableProperties,
  );
  return isSame || !vnfConfigurableProperties ? changes : { ...changes, vnfConfigurableProperties };
}

/** An operation that modifies the instance's connections works with the new ones. */
export function connectionsAfter(
  before: DecryptedInstance,
  params: VnfInfoModificationRequest,
): VimConnections {
  return modifiedRecord(before, params).instance.vimConnectionInfo ?? {};
}
