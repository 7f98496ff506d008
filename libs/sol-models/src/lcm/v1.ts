import type { TObject, TProperties } from '@sinclair/typebox';
import { isJsonObject, type JsonObject } from '../json.js';
import type { InstantiatedVnfInfo, VnfInstance } from './instance.js';
import type { AffectedVnfc, VnfLcmOpOcc } from './operation.js';
import type { OperationType } from './requests.js';
import { rewrite, vimConnectionIdOf, withVimConnectionId } from './resource-handles.js';
import { affectedInV1, v1IdOf } from './v1-ids.js';
import { KUBERNETES_VIM_TYPE } from './vim-connection.js';

// Records are kept in the terms of v2. These put them in those of SOL003 2.6.1 and Tacker's v1.

type Resource = JsonObject & { id: string };

export function instanceInV1(instance: VnfInstance): Resource {
  const { vimConnectionInfo, instantiatedVnfInfo, ...attributes } = instance;
  if (instance.instantiationState !== 'INSTANTIATED' || !instantiatedVnfInfo) return attributes;

  const { maxScaleLevels, metadata: { namespace, tenant } = {}, ...info } = instantiatedVnfInfo;
  const deployed = { vimConnectionInfo, instantiatedVnfInfo: vnfcsInV1(info) };
  return {
    ...attributes,
    ...(inV1(withVimConnectionId(deployed, vimConnectionIdOf(instance))) as JsonObject),
    ...(namespace !== undefined && { metadata: { ...instance.metadata, namespace, tenant } }),
  };
}

function vnfcsInV1(info: InstantiatedVnfInfo): InstantiatedVnfInfo {
  const { vnfcResourceInfo, vnfcInfo = [] } = info;
  if (!vnfcResourceInfo) return info;
  const ids = new Map(vnfcResourceInfo.map((vnfc) => [vnfc.id, v1IdOf(vnfc)]));
  return {
    ...info,
    vnfcResourceInfo: vnfcResourceInfo.map((vnfc) => ({ ...vnfc, id: v1IdOf(vnfc) })),
    vnfcInfo: vnfcInfo.map((vnfc) => ({
      ...vnfc,
      vnfcResourceInfoId: ids.get(vnfc.vnfcResourceInfoId) ?? vnfc.vnfcResourceInfoId,
    })),
  };
}

/** 2.6.1 has no names for these, so it shows each as a modification of the instance. */
export const ONLY_IN_V2: readonly OperationType[] = [
  'CHANGE_VNFPKG',
  'CREATE_SNAPSHOT',
  'REVERT_TO_SNAPSHOT',
];

export function operationInV1(operation: VnfLcmOpOcc): Resource {
  const {
    modificationsTriggeredByVnfPkgChange: changedInfo,
    vnfSnapshotInfoId,
    ...attributes
  } = operation;
  const shown = ONLY_IN_V2.includes(operation.operation)
    ? { ...attributes, operation: 'MODIFY_INFO', changedInfo }
    : attributes;
  return inV1(shown) as Resource;
}

interface Shape {
  properties?: Record<string, Shape>;
  additionalProperties?: Shape;
  items?: Shape;
}

/** The schema of what `inV1` makes of a resource, which may have some optional fields `more`. */
export function schemaInV1<T extends TObject>(schema: T, more: TProperties = {}): T {
  const adding = (shape: Shape = {}, name: string) => ({
    ...shape,
    properties: { ...shape.properties, [name]: { type: 'string' } },
  });
  const whole = { ...schema, properties: { ...schema.properties, ...more } };
  return JSON.parse(JSON.stringify(whole), (name, field: Shape) => {
    if (name === 'cpConfig') return { type: 'array', items: field.additionalProperties };
    if (name === 'vimConnectionInfo') {
      return { type: 'array', items: adding(field.additionalProperties, 'id') };
    }
    if (name === 'affectedVirtualLinks') {
      return { ...field, items: adding(field.items, 'virtualLinkDescId') };
    }
    return field;
  }) as T;
}

function inV1(value: unknown): unknown {
  return rewrite(value, (name, field) => {
    if (name === 'vimType' && field === KUBERNETES_VIM_TYPE) return 'kubernetes';
    if (name === 'cpConfig' && isJsonObject(field)) return Object.values(field);
    if (name === 'vimConnectionInfo' && isJsonObject(field)) {
      return Object.entries(field).flatMap(([id, vim]) => (vim ? { id, ...vim } : []));
    }
    if (name === 'affectedVnfcs' && Array.isArray(field))
      return affectedInV1(field as AffectedVnfc[]);
    if (name === 'affectedVirtualLinks' && Array.isArray(field)) {
      return field.map((link: JsonObject) => ({
        virtualLinkDescId: link.vnfVirtualLinkDescId,
        ...link,
      }));
    }
    return field;
  });
}

/** The path segment after `/vnflcm`: SOL003 2.6.1, or 3.3.1 and later. They share one store. */
export type LcmVersion = 'v1' | 'v2';
