import { Optional, Type, type Static } from '@sinclair/typebox';
import { Fields, Identifier, KeyValuePairs, Time } from '../schema-parts.js';
import { VnfInstance } from './instance.js';
import { ResourceHandle } from './resources.js';

// SOL003's snapshots, less their `_links`.

export const VnfcSnapshotInfo = Fields({
  id: Type.String(),
  vnfcInstanceId: Type.String(),
  vnfcResourceInfoId: Type.String(),
  creationStartedAt: Time,
  creationFinishedAt: Optional(Time),
  computeSnapshotResource: Optional(ResourceHandle),
  storageSnapshotResources: Optional(
    Type.Array(
      Fields({ storageResourceId: Type.String(), storageSnapshotResource: ResourceHandle }),
    ),
  ),
});
export type VnfcSnapshotInfo = Static<typeof VnfcSnapshotInfo>;

export const VnfSnapshot = Fields({
  id: Type.String(),
  vnfInstanceId: Type.String(),
  vnfdId: Type.String(),
  creationStartedAt: Time,
  /** Only a snapshot that has this can be reverted to. */
  creationFinishedAt: Optional(Time),
  vnfInstance: VnfInstance,
  vnfcSnapshots: Type.Array(VnfcSnapshotInfo),
  userDefinedData: Optional(KeyValuePairs),
});
export type VnfSnapshot = Static<typeof VnfSnapshot>;

export const VnfSnapshotInfo = Fields({
  id: Type.String(),
  vnfSnapshotPkgId: Optional(Identifier),
  vnfSnapshot: Optional(VnfSnapshot),
});
export type VnfSnapshotInfo = Static<typeof VnfSnapshotInfo>;
