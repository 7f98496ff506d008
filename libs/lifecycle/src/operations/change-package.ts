import {
  flavourOf,
  Problem,
  type ChangeCurrentVnfPkgRequest,
  type VnfInfoModificationRequest,
} from '@gybe/sol-models';
import { checkRollback } from '../revisions/rollback.js';
import { withRevisionProperties } from './configuration.js';
import {
  checkModification,
  connectionsAfter,
  modifiedRecord,
  shownChanges,
} from './modification.js';
import { expectStarted, instantiatedInfo, type Operation } from './operation.js';
import { moveToPackage, planRollback, withMciops } from './package-content.js';

export const changePackage: Operation<'CHANGE_VNFPKG'> = {
  async check(params, row, tx) {
    expectStarted(row.document);
    const { rollbackTo } = params.additionalParams ?? {};
    if (rollbackTo === undefined) return checkModification(tx, row, asModification(params));
    await checkModification(tx, row, { ...asModification(params), vnfdId: row.vnfdId });
    return checkRollback(tx, row, params, rollbackTo);
  },

  async plan(params, planning) {
    const { extVirtualLinks, extManagedVirtualLinks } = params;
    const { vnfd } = await planning.openPackage(params.vnfdId);
    const links = { extVirtualLinks, extManagedVirtualLinks };
    const { rollbackTo, ...others } = params.additionalParams ?? {};
    const start =
      rollbackTo === undefined
        ? planning.before
        : await withRevisionProperties(planning, rollbackTo);
    const outcome = modifiedRecord(start, asModification(params), vnfd.identity);
    if (rollbackTo !== undefined) {
      return planRollback(planning, outcome, rollbackTo, { additionalParams: others, links });
    }

    const flavour = flavourOf(vnfd, instantiatedInfo(planning.before).flavourId);
    const unknown = params.additionalParams?.vdu_params?.find(
      ({ vdu_id }) => !flavour.vdus.has(vdu_id),
    );
    if (unknown) {
      throw new Problem(
        400,
        `additionalParams.vdu_params names ${unknown.vdu_id}, which is not a VDU of the new package.`,
      );
    }
    const additionalParams = withMciops(flavour, params.additionalParams);
    return moveToPackage(planning, outcome, {
      operation: 'CHANGE_VNFPKG',
      additionalParams,
      links,
    });
  },

  results(before, after) {
    const changed = shownChanges(before, after);
    return { modificationsTriggeredByVnfPkgChange: { vnfdId: after.vnfdId, ...changed } };
  },

  target: ({ vnfdId }) => ({ vnfdId }),
  connections: (params, before) => connectionsAfter(before, asModification(params)),
  mayCreateVnfcs: () => true,
  revision: { appliedAs: 'upgrade', rollbackTo: (params) => params.additionalParams?.rollbackTo },
};

/** What the request does to the record, as the PATCH that would do the same. */
function asModification(request: ChangeCurrentVnfPkgRequest): VnfInfoModificationRequest {
  const { additionalParams, extVirtualLinks, extManagedVirtualLinks, ...modification } = request;
  return modification;
}
