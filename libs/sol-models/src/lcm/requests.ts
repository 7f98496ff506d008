import { Optional, Type, type Static, type TObject } from '@sinclair/typebox';
import type { JsonObject } from '../json.js';
import { Deletable, Fields, Identifier, KeyValuePairs, OneOf } from '../schema-parts.js';
import { ExtManagedVirtualLinkData, ExtVirtualLinkData } from './links.js';
import { CreateVnfSnapshotRequest, RevertToVnfSnapshotRequest } from './snapshot-requests.js';
import type { VimConnectionInfo } from './vim-connection.js';

const InstanceName = Type.String({ maxLength: 255 });
const InstanceDescription = Type.String({ maxLength: 1024 });

/** Why a change is made, for the instance's history. SOL003 has no such field. */
const Reason = Optional(Type.String({ minLength: 1, maxLength: 1024 }));

const Switch = {
  type: ['boolean', 'string', 'null'],
  pattern: '^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])$',
};
const Seconds = { type: ['number', 'null'], minimum: 0 };

/** The `vnfConfigurableProperties` that Gybe reads itself. `null` deletes one. */
export const AUTOMATION_PROPERTIES = {
  isAutohealEnabled: Switch,
  isAutoscaleEnabled: Switch,
  isAutosyncEnabled: Switch,
  scaleCooldownSeconds: {
    ...Seconds,
    type: ['number', 'object', 'null'],
    additionalProperties: Seconds,
  },
};

/** Open to a vendor's own. */
const ConfigurableProperties = Type.Unsafe<JsonObject>({
  type: 'object',
  properties: AUTOMATION_PROPERTIES,
});

export const VimConnection = Fields({
  /** The entry's key, in the array form. */
  id: Optional(Identifier),
  vimType: Identifier,
  vimId: Optional(Identifier),
  interfaceInfo: Optional(KeyValuePairs),
  accessInfo: Optional(KeyValuePairs),
  extra: Optional(KeyValuePairs),
});

/** v2's map or v1's array. */
export type RequestedVims<Entry = VimConnectionInfo> =
  Record<string, Entry> | (VimConnectionInfo & { id?: string })[];

const Vims = <Entry>(mapEntry: object) =>
  Type.Unsafe<RequestedVims<Entry>>({
    type: ['object', 'array'],
    additionalProperties: mapEntry,
    items: VimConnection,
  });

const VimPatch = Vims<Partial<VimConnectionInfo> | null>({
  ...Type.Partial(VimConnection),
  nullable: true,
});

export const CreateVnfRequest = Fields({
  vnfdId: Identifier,
  vnfInstanceName: Optional(InstanceName),
  vnfInstanceDescription: Optional(InstanceDescription),
  metadata: Optional(KeyValuePairs),
});
export type CreateVnfRequest = Static<typeof CreateVnfRequest>;

const ScaleLevel = Fields({ aspectId: Identifier, scaleLevel: Type.Integer({ minimum: 0 }) });

export const InstantiateVnfRequest = Fields({
  flavourId: Identifier,
  instantiationLevelId: Optional(Identifier),
  targetScaleLevelInfo: Optional(Type.Array(ScaleLevel)),
  extVirtualLinks: Optional(Type.Array(ExtVirtualLinkData)),
  extManagedVirtualLinks: Optional(Type.Array(ExtManagedVirtualLinkData)),
  vimConnectionInfo: Optional(Vims<VimConnectionInfo>(VimConnection)),
  localizationLanguage: Optional(Identifier),
  additionalParams: Optional(KeyValuePairs),
  extensions: Optional(KeyValuePairs),
  vnfConfigurableProperties: Optional(ConfigurableProperties),
  reason: Reason,
});
export type InstantiateVnfRequest = Static<typeof InstantiateVnfRequest>;

export const SCALE_TYPES = ['SCALE_OUT', 'SCALE_IN'] as const;
export type ScaleType = (typeof SCALE_TYPES)[number];

export const ScaleVnfRequest = Fields({
  type: OneOf(SCALE_TYPES),
  aspectId: Identifier,
  numberOfSteps: Optional(
    Type.Unsafe<number | string>({
      type: ['integer', 'string'],
      minimum: 1,
      pattern: '^[1-9][0-9]{0,8}$',
    }),
  ),
  additionalParams: Optional(KeyValuePairs),
});
export type ScaleVnfRequest = Static<typeof ScaleVnfRequest>;

export const ScaleVnfToLevelRequest = Fields({
  instantiationLevelId: Optional(Identifier),
  scaleInfo: Optional(Type.Array(ScaleLevel, { minItems: 1 })),
  additionalParams: Optional(KeyValuePairs),
});
export type ScaleVnfToLevelRequest = Static<typeof ScaleVnfToLevelRequest>;

export const OperateVnfRequest = Fields({
  changeStateTo: OneOf(['STARTED', 'STOPPED']),
  vnfcInstanceId: Optional(
    Type.Array(Type.String(), {
      description: 'Must be empty: only a whole VNF is stopped or started',
    }),
  ),
  stopType: Optional(OneOf(['FORCEFUL', 'GRACEFUL'])),
  gracefulStopTimeout: Optional(Type.Integer({ minimum: 0, maximum: 2 ** 31 - 1 })),
  additionalParams: Optional(KeyValuePairs),
});
export type OperateVnfRequest = Static<typeof OperateVnfRequest>;

export const HealVnfRequest = Fields({
  cause: Optional(Type.String()),
  vnfcInstanceId: Optional(Type.Array(Type.String({ minLength: 1 }))),
  healScript: Optional(Type.String()),
  additionalParams: Optional(
    Type.Object({
      all: Optional(Type.Boolean()),
      restoreOnly: Optional(Type.Boolean()),
      sync: Optional(Type.Boolean()),
      force: Optional(Type.Boolean()),
    }),
  ),
});
export type HealVnfRequest = Static<typeof HealVnfRequest>;

export const TerminateVnfRequest = Fields({
  terminationType: OneOf(['FORCEFUL', 'GRACEFUL']),
  gracefulTerminationTimeout: Optional(Type.Integer({ minimum: 0, maximum: 2 ** 31 - 1 })),
  additionalParams: Optional(KeyValuePairs),
});
export type TerminateVnfRequest = Static<typeof TerminateVnfRequest>;

export const VnfInfoModificationRequest = Fields({
  vnfInstanceName: Deletable(InstanceName),
  vnfInstanceDescription: Deletable(InstanceDescription),
  vnfdId: Optional(Identifier),
  vnfConfigurableProperties: Deletable(ConfigurableProperties),
  metadata: Deletable(KeyValuePairs),
  extensions: Deletable(KeyValuePairs),
  vimConnectionInfo: Optional(VimPatch),
  vnfcInfoModifications: Optional(
    Type.Array(Fields({ id: Type.String(), vnfcConfigurableProperties: KeyValuePairs })),
  ),
  reason: Reason,
});
export type VnfInfoModificationRequest = Static<typeof VnfInfoModificationRequest>;

export const ChangeCurrentVnfPkgRequest = Fields({
  vnfdId: Identifier,
  extVirtualLinks: Optional(Type.Array(ExtVirtualLinkData)),
  extManagedVirtualLinks: Optional(Type.Array(ExtManagedVirtualLinkData)),
  vimConnectionInfo: Optional(VimPatch),
  additionalParams: Optional(
    Type.Object({
      deleteData: Optional(Type.Boolean()),
      /** The number of a revision, whose package and values the change brings back. */
      rollbackTo: Optional(Type.Integer({ minimum: 1 })),
      upgrade_type: Optional(OneOf(['RollingUpdate'])),
      vdu_params: Optional(Type.Array(Type.Object({ vdu_id: Identifier }))),
    }),
  ),
  extensions: Optional(KeyValuePairs),
  vnfConfigurableProperties: Optional(ConfigurableProperties),
  reason: Reason,
});
export type ChangeCurrentVnfPkgRequest = Static<typeof ChangeCurrentVnfPkgRequest>;

export const ChangeVnfFlavourRequest = Fields({
  newFlavourId: Identifier,
  instantiationLevelId: Optional(Identifier),
  targetScaleLevelInfo: InstantiateVnfRequest.properties.targetScaleLevelInfo,
  extVirtualLinks: InstantiateVnfRequest.properties.extVirtualLinks,
  extManagedVirtualLinks: InstantiateVnfRequest.properties.extManagedVirtualLinks,
  vimConnectionInfo: Optional(VimPatch),
  additionalParams: Optional(Type.Object({ deleteData: Optional(Type.Boolean()) })),
  extensions: Optional(KeyValuePairs),
  vnfConfigurableProperties: Optional(ConfigurableProperties),
  reason: Reason,
});
export type ChangeVnfFlavourRequest = Static<typeof ChangeVnfFlavourRequest>;

export const ChangeExtVnfConnectivityRequest = Fields({
  extVirtualLinks: Type.Array(ExtVirtualLinkData, { minItems: 1 }),
  vimConnectionInfo: Optional(VimPatch),
  additionalParams: Optional(KeyValuePairs),
});
export type ChangeExtVnfConnectivityRequest = Static<typeof ChangeExtVnfConnectivityRequest>;

export const CANCEL_MODES = ['GRACEFUL', 'FORCEFUL'] as const;
export type CancelMode = (typeof CANCEL_MODES)[number];

export const CancelRequest = Fields({ cancelMode: OneOf(CANCEL_MODES) });

/** What is true of a type of operation on every VIM. */
export interface OperationSpec {
  /** One line for the API's reference. */
  summary: string;
  /** The schema of its request, and the name that SOL003 gives that. */
  request: TObject;
  requestName: string;
  /** The `additionalParams` that drivers read and check, besides those in the request's schema. */
  driverParams?: readonly string[];
  /** The stem of its hooks' names in SOL001, where that is not its own name in lower case. */
  hookName?: string;
  /** What it has deleted cannot be brought back, so it has no rollback. */
  isIrreversible?: true;
  /** It asks no NFVO for a grant, and so is never STARTING. */
  skipsGrant?: true;
}

const USER_DATA_PARAMS = ['lcm-operation-user-data', 'lcm-operation-user-data-class', 'nfv'];
const DEPLOYMENT_PARAMS = [
  'prometheusRule',
  'lcm-kubernetes-def-files',
  'namespace',
  'vdu_mapping',
  'helm_chart_path',
  'helm_release_name',
  'helm_parameters',
  'helm_parameters_typed',
  'helm_value_names',
  ...USER_DATA_PARAMS,
];

const SPECS = {
  INSTANTIATE: {
    summary: 'Deploy an instance',
    request: InstantiateVnfRequest,
    requestName: 'InstantiateVnfRequest',
    driverParams: [
      ...DEPLOYMENT_PARAMS,
      'helm_adopt',
      'helm_observe',
      'use_helm',
      'using_helm_install_param',
      'helm_replica_values',
    ],
  },
  SCALE: {
    summary: 'Scale one aspect by steps',
    request: ScaleVnfRequest,
    requestName: 'ScaleVnfRequest',
    driverParams: USER_DATA_PARAMS,
  },
  HEAL: {
    summary: 'Replace some or all VNFCs',
    request: HealVnfRequest,
    requestName: 'HealVnfRequest',
    driverParams: USER_DATA_PARAMS,
    isIrreversible: true,
  },
  TERMINATE: {
    summary: "Remove an instance's resources",
    request: TerminateVnfRequest,
    requestName: 'TerminateVnfRequest',
    driverParams: [...USER_DATA_PARAMS, 'helm_disown'],
    isIrreversible: true,
  },
  CHANGE_EXT_CONN: {
    summary: 'Change external links',
    request: ChangeExtVnfConnectivityRequest,
    requestName: 'ChangeExtVnfConnectivityRequest',
    driverParams: USER_DATA_PARAMS,
    hookName: 'change_external_connectivity',
  },
  MODIFY_INFO: {
    summary: 'Modify an instance, or update its containers from another package',
    request: VnfInfoModificationRequest,
    requestName: 'VnfInfoModificationRequest',
    hookName: 'modify_information',
    skipsGrant: true,
  },
  CHANGE_VNFPKG: {
    summary: 'Move to another package',
    request: ChangeCurrentVnfPkgRequest,
    requestName: 'ChangeCurrentVnfPkgRequest',
    driverParams: [...DEPLOYMENT_PARAMS, 'helm_reset_values'],
    hookName: 'change_current_package',
  },
  SCALE_TO_LEVEL: {
    summary: 'Scale to a level',
    request: ScaleVnfToLevelRequest,
    requestName: 'ScaleVnfToLevelRequest',
    driverParams: USER_DATA_PARAMS,
  },
  OPERATE: {
    summary: 'Stop or start an instance',
    request: OperateVnfRequest,
    requestName: 'OperateVnfRequest',
  },
  CHANGE_FLAVOUR: {
    summary: 'Move to another flavour',
    request: ChangeVnfFlavourRequest,
    requestName: 'ChangeVnfFlavourRequest',
    driverParams: DEPLOYMENT_PARAMS,
  },
  CREATE_SNAPSHOT: {
    summary: "Take a snapshot of an instance's revision, sizes and data",
    request: CreateVnfSnapshotRequest,
    requestName: 'CreateVnfSnapshotRequest',
  },
  REVERT_TO_SNAPSHOT: {
    summary: "Bring back a snapshot's revision, sizes and data",
    request: RevertToVnfSnapshotRequest,
    requestName: 'RevertToVnfSnapshotRequest',
  },
} satisfies Record<string, OperationSpec>;

export type OperationType = keyof typeof SPECS;
export type RequestParams = { [T in OperationType]: Static<(typeof SPECS)[T]['request']> };

/** Routes, the OpenAPI document, previews, retry settings and metrics all follow this table. */
export const OPERATION_SPECS: Readonly<Record<OperationType, OperationSpec>> = SPECS;
export const OPERATION_TYPES = Object.keys(SPECS) as readonly OperationType[];

/** An operation with its parameters. Indexing a table by `operation` keeps the two in step. */
export type LcmRequest<T extends OperationType = OperationType> = {
  [Operation in T]: { operation: Operation; params: RequestParams[Operation] };
}[T];
