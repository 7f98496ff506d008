import { Optional, Type, type Static } from '@sinclair/typebox';
import { Fields, Identifier, KeyValuePairs } from '../schema-parts.js';

const MAX_EXCLUDED_VOLUMES = 1000;

const OfOneVnfc = Optional(Type.String({ description: 'Refused: a snapshot is of a whole VNF' }));

const Exclusions = {
  /** Takes only the revision and the sizes. */
  excludeData: Optional(Type.Boolean()),
  /** Leaves these out, by the names that a refusal gives them. */
  excludeVolumes: Optional(Type.Array(Identifier, { maxItems: MAX_EXCLUDED_VOLUMES })),
};

export const CreateVnfSnapshotRequest = Fields({
  /** An empty snapshot to fill. Without it, admission makes one and writes its id here. */
  vnfSnapshotInfoId: Optional(Identifier),
  vnfcInstanceId: OfOneVnfc,
  additionalParams: Optional(
    Type.Object({ ...Exclusions, volumeSnapshotClassName: Optional(Identifier) }),
  ),
  userDefinedData: Optional(KeyValuePairs),
});
export type CreateVnfSnapshotRequest = Static<typeof CreateVnfSnapshotRequest>;

export const RevertToVnfSnapshotRequest = Fields({
  vnfSnapshotInfoId: Identifier,
  vnfcInstanceId: OfOneVnfc,
  vnfcSnapshotInfoId: OfOneVnfc,
  additionalParams: Optional(
    Type.Object({
      /** Lets the revert delete the volumes that the snapshot's revision and sizes do not have. */
      deleteData: Optional(Type.Boolean()),
      /** Admission writes the snapshot's revision here, over whatever a client has sent. */
      revertsTo: Optional(
        Fields(
          { revision: Type.Integer(), vnfdId: Identifier, flavourId: Identifier },
          { readOnly: true },
        ),
      ),
    }),
  ),
  reason: Optional(Type.String({ minLength: 1, maxLength: 1024 })),
});
export type RevertToVnfSnapshotRequest = Static<typeof RevertToVnfSnapshotRequest>;
