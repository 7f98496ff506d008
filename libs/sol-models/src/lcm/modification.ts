import { isDeepStrictEqual } from 'node:util';
import { applyMergePatch, type JsonObject } from '../json.js';
import { Problem } from '../problem.js';
import type { VnfdIdentity } from '../vnfd/model.js';
import type { InstantiatedVnfInfo, VnfInstance } from './instance.js';
import { toVimMap } from './requested-vims.js';
import type { VnfInfoModificationRequest } from './requests.js';
import { isPublicAccessKey, checkRequestedVims, type VimConnections } from './vim-connection.js';
import { withSecretsOf } from './secret-properties.js';

type VnfcModifications = NonNullable<VnfInfoModificationRequest['vnfcInfoModifications']>;

/**
 * The instance after a PATCH, or a 400 if the request does not fit it.
 * `identity` is that of the package the request moves to, if it names one.
 */
export function modifyInstance(
  instance: VnfInstance,
  request: VnfInfoModificationRequest,
  identity: VnfdIdentity | undefined,
): VnfInstance {
  const { vimConnectionInfo, vnfcInfoModifications, reason, ...plainFields } = request;
  // The request's schema admits only fields of an instance, with their types.
  const patched = applyMergePatch(instance, { ...plainFields, ...identity });
  const modified = patched as unknown as VnfInstance;
  const { vnfConfigurableProperties: properties } = modified;
  if (properties) {
    modified.vnfConfigurableProperties = withSecretsOf(
      properties,
      instance.vnfConfigurableProperties,
    );
  }
  if (vimConnectionInfo) {
    const patch = toVimMap(vimConnectionInfo);
    checkRequestedVims(patch);
    modified.vimConnectionInfo = modifyVims(instance, patch);
  }
  if (vnfcInfoModifications) {
    modified.instantiatedVnfInfo = modifyVnfcs(instance.instantiatedVnfInfo, vnfcInfoModifications);
  }
  return modified;
}

function modifyVims(instance: VnfInstance, patch: JsonObject): VimConnections {
  if (instance.instantiationState !== 'INSTANTIATED') {
    throw new Problem(400, "'vimConnectionInfo' cannot be modified while NOT_INSTANTIATED.");
  }
  const vims = applyMergePatch(instance.vimConnectionInfo, patch) as VimConnections;
  const untyped = Object.keys(vims).find((key) => !vims[key]?.vimType);
  if (untyped !== undefined) {
    throw new Problem(400, `'vimConnectionInfo/${untyped}' must have a 'vimType'.`);
  }
  const [typeBefore, typeAfter] = [instance.vimConnectionInfo ?? {}, vims].map(
    (connections) => Object.values(connections)[0]?.vimType,
  );
  if (typeAfter !== typeBefore) {
    throw new Problem(400, "'vimConnectionInfo' must keep a first entry of the same 'vimType'.");
  }
  return vims;
}

/**
 * Whether a PATCH gives an instance on a registered VIM a connection of its own. It must then
 * bring credentials too, or the registered ones could be sent to an address of its choosing.
 * `instance` is as clients see it.
 */
export function leavesRegisteredVim(
  instance: VnfInstance,
  request: VnfInfoModificationRequest,
): boolean {
  const [before, after] = [instance, modifyInstance(instance, request, undefined)].map(
    ({ vimConnectionInfo = {} }) => Object.values(vimConnectionInfo)[0],
  );
  if (Object.keys(after?.accessInfo ?? {}).some((key) => !isPublicAccessKey(key))) return true;
  const parts = ['vimId', 'interfaceInfo', 'accessInfo'] as const;
  if (parts.every((part) => isDeepStrictEqual(before?.[part], after?.[part]))) return false;
  throw new Problem(
    400,
    `The instance uses registered VIM ${before?.vimId ?? ''}. Update that VIM, ` +
      "or give 'vimConnectionInfo' credentials of its own.",
  );
}

function modifyVnfcs(info: InstantiatedVnfInfo | undefined, changes: VnfcModifications) {
  const vnfcs = new Map(info?.vnfcInfo?.map((vnfc) => [vnfc.id, vnfc]));
  for (const { id, vnfcConfigurableProperties: patch } of changes) {
    const vnfc = vnfcs.get(id);
    if (!vnfc) throw new Problem(400, `'vnfcInfoModifications' names an unknown VNFC '${id}'.`);
    const vnfcConfigurableProperties = applyMergePatch(vnfc.vnfcConfigurableProperties, patch);
    vnfcs.set(id, { ...vnfc, vnfcConfigurableProperties });
  }
  return info?.vnfcInfo ? { ...info, vnfcInfo: [...vnfcs.values()] } : info;
}

/** The `changedInfo` of a PATCH: each attribute that differs, with its whole new value. */
export function changedInfo(before: VnfInstance, after: VnfInstance): JsonObject {
  const { instantiatedVnfInfo, ...attributes } = after;
  const previous: JsonObject = { ...before };
  const changed: JsonObject = Object.fromEntries(
    Object.entries(attributes).filter(([name, value]) => !isDeepStrictEqual(value, previous[name])),
  );
  const properties = new Map(
    before.instantiatedVnfInfo?.vnfcInfo?.map((vnfc) => [vnfc.id, vnfc.vnfcConfigurableProperties]),
  );
  const vnfcInfoModifications = instantiatedVnfInfo?.vnfcInfo
    ?.filter((vnfc) => !isDeepStrictEqual(vnfc.vnfcConfigurableProperties, properties.get(vnfc.id)))
    .map(({ id, vnfcConfigurableProperties }) => ({ id, vnfcConfigurableProperties }));
  return vnfcInfoModifications?.length ? { ...changed, vnfcInfoModifications } : changed;
}
