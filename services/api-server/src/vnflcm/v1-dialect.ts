import {
  Fields,
  Identifier,
  instanceInV1,
  operationInV1,
  Problem,
  requestValidator,
  schemaInV1,
  toVimMap,
  v1IdOf,
  vnfcInfoId,
  VnfInfoModificationRequest,
  type HealVnfRequest,
  type LcmRequest,
  type VnfInstance,
} from '@gybe/sol-models';
import {
  findInstanceDocument,
  findPackage,
  findPackageByVnfd,
  findPackageIds,
  projectOf,
  type StoreView,
} from '@gybe/store';
import { Type } from '@sinclair/typebox';
import type { ApiContext } from '../context.js';
import type { Dialect } from './dialect.js';
import {
  INSTANCE_ATTRIBUTES,
  instanceLinks,
  operationLinks,
  ShownInstance,
  ShownOperation,
  VIM_CONNECTION,
} from './resources.js';
import { settleInstantiation } from './v1-instantiation.js';

const V1ModificationRequest = Fields({
  ...VnfInfoModificationRequest.properties,
  vnfPkgId: Type.Optional(Identifier),
  vimConnectionInfoDeleteIds: Type.Optional(Type.Array(Identifier)),
});

const readModification = requestValidator(V1ModificationRequest);

/**
 * v1's resources and their schemas are both rewritten from v2's at run time, so the compiler knows
 * them only by v2's types. The tests check each reply against the schema.
 */
export const V1: Dialect = {
  version: 'v1',
  instance: { V1VnfInstance: schemaInV1(ShownInstance, { vnfPkgId: Type.String() }) },
  operation: { V1VnfLcmOpOcc: schemaInV1(ShownOperation) },
  modification: { V1ModificationRequest },
  // The connections are in a list.
  instanceAttributes: { ...INSTANCE_ATTRIBUTES, vimConnectionInfo: VIM_CONNECTION },
  translate: (view, operation, body) =>
    operation === 'MODIFY_INFO' ? translateModification(view, body) : Promise.resolve(body),
  settle,
  checkCreation: (view, { vnfdId }) => expectPackage(view, vnfdId, 404),
  async instanceRenderer(session, instances, base) {
    const packageIds = await findPackageIds(
      session,
      instances.map(({ id }) => id),
    );
    return (instance) => ({
      ...(instanceInV1(instance) as VnfInstance),
      _links: instanceLinks(instance, base, 'v1'),
      vnfPkgId: packageIds.get(instance.id),
    });
  },
  renderOperation: (operation, base) => ({
    ...(operationInV1(operation) as typeof operation),
    _links: operationLinks(operation, base, 'v1'),
  }),
};

async function settle(
  context: ApiContext,
  view: StoreView,
  instanceId: string,
  request: LcmRequest,
): Promise<LcmRequest> {
  const instance = await view.read((session) => findInstanceDocument(session, instanceId));
  if (!instance) return request;
  const { operation, params } = request;
  if (operation === 'INSTANTIATE' && instance.instantiationState === 'NOT_INSTANTIATED') {
    return { operation, params: await settleInstantiation(context, view, instance, params) };
  }
  if (operation === 'HEAL') return { operation, params: withVnfcInfoIds(instance, params) };
  if (operation === 'MODIFY_INFO' && params.vnfdId) await expectPackage(view, params.vnfdId, 400);
  if (operation === 'SCALE') expectAspects(instance);
  return request;
}

async function expectPackage(view: StoreView, vnfdId: string, status: number): Promise<void> {
  const row = await view.read((session) => findPackageByVnfd(session, projectOf(session), vnfdId));
  if (!row) throw new Problem(status, `No onboarded package has the vnfdId '${vnfdId}'.`);
}

async function translateModification(view: StoreView, body: unknown) {
  // Unknown fields are kept for the reader of v2's request, which names them in its warnings.
  const known = readModification(structuredClone(body));
  const {
    vnfPkgId,
    vimConnectionInfoDeleteIds = [],
    ...changes
  } = { ...(body as object), ...known };
  if (vimConnectionInfoDeleteIds.length > 0) {
    changes.vimConnectionInfo = {
      ...Object.fromEntries(vimConnectionInfoDeleteIds.map((id) => [id, null])),
      ...toVimMap(changes.vimConnectionInfo ?? {}),
    };
  }
  if (vnfPkgId === undefined) return changes;
  const vnfdId = (await view.read((session) => findPackage(session, vnfPkgId)))?.vnfdId;
  if (!vnfdId) throw new Problem(400, `'vnfPkgId' names no onboarded package: ${vnfPkgId}.`);
  if ((changes.vnfdId ?? vnfdId) === vnfdId) return { ...changes, vnfdId };
  throw new Problem(400, "'vnfPkgId' and 'vnfdId' name different packages.");
}

/** v1 names a VNFC by the id in `vnfcResourceInfo`. */
function withVnfcInfoIds(instance: VnfInstance, request: HealVnfRequest): HealVnfRequest {
  const vnfcs = instance.instantiatedVnfInfo?.vnfcResourceInfo ?? [];
  const ids = new Map(vnfcs.map((vnfc) => [v1IdOf(vnfc), vnfcInfoId(vnfc)]));
  const vnfcInstanceId = request.vnfcInstanceId?.map((id) => ids.get(id) ?? id);
  return vnfcInstanceId ? { ...request, vnfcInstanceId } : request;
}

function expectAspects({ id, instantiationState, instantiatedVnfInfo }: VnfInstance): void {
  if (instantiationState === 'INSTANTIATED' && !instantiatedVnfInfo?.scaleStatus?.length) {
    throw new Problem(409, `VNF instance ${id} has no scaling aspects.`);
  }
}
