import type {
  ConfigurationWays,
  JsonObject,
  Size,
  VimConnections,
  VnfInstance,
} from '@gybe/sol-models';
import { EntitySchema } from 'typeorm';
import { column } from '../database/columns.js';
import type { Encrypted } from '../database/vault.js';

/** What reading the VIM leaves on record besides the VNFCs. */
export interface Findings {
  /** By VDU id, as last read. A deleted workload keeps its count, for a heal. */
  replicas?: Record<string, number>;
  /**
   * The scale baseline: the size that was asked for, from which outside changes are counted.
   * Stored rows have it under this name.
   */
  anchor?: Size & { vnfdId: string };
  /** Where the VIM differs from what was asked, a sentence each. */
  drift?: string[];
  /** The part of `drift` that comes from comparing objects, by their keys. */
  objectDrift?: Record<string, string>;
  /** What hook scripts have added to `instantiatedVnfInfo.metadata`, which each reading replaces. */
  hookMetadata?: JsonObject;
}

export interface InstanceSecrets extends Findings {
  vimConnectionInfo?: VimConnections;
  vnfEndpoints?: unknown;
  /** The `vnfConfigurableProperties` unmasked, if any is secret. */
  properties?: JsonObject;
  configurationWays?: ConfigurationWays;
  deployment?: unknown;
}

export interface InstanceRow {
  id: string;
  project: string;
  name: string | null;
  vnfdId: string;
  /** The package that the active operation moves to, which is thereby in use. */
  nextVnfdId: string | null;
  instantiationState: VnfInstance['instantiationState'];
  /** The operation that holds the instance, from admission until its state is final. */
  activeOperationId: string | null;
  /** The registered VIM whose current credentials the instance uses. */
  registeredVimId: string | null;
  /** Shared by the instances on one VIM endpoint. */
  vimKey: string | null;
  /** Rises with each save, and at the end of each operation. */
  version: number;
  /** What clients may see. */
  document: VnfInstance;
  secrets: Encrypted<InstanceSecrets> | null;
}

export const Instances = new EntitySchema<InstanceRow>({
  name: 'instances',
  columns: {
    id: column.key,
    project: column.text,
    name: column.optionalText,
    vnfdId: column.text,
    nextVnfdId: column.optionalText,
    instantiationState: column.text,
    activeOperationId: column.optionalText,
    registeredVimId: column.optionalText,
    vimKey: column.optionalText,
    version: column.number,
    document: column.json,
    secrets: column.optionalText,
  },
});

/** Finds the instance behind an alert that names only a namespace and a Pod. */
export const VnfcLocations = new EntitySchema<{
  instanceId: string;
  resourceId: string;
  namespace: string;
}>({
  name: 'vnfc_locations',
  columns: { instanceId: column.key, resourceId: column.key, namespace: column.key },
});
