import { Problem, type VnfInfoModificationRequest, type VnfInstance } from '@gybe/sol-models';
import { decryptInstance, type DecryptedInstance } from '@gybe/store';
import { readDeployedState } from '../revisions/rollback.js';
import { reconfigurationBy } from './configuration.js';
import {
  checkModification,
  connectionsAfter,
  modifiedRecord,
  shownChanges,
} from './modification.js';
import {
  expectStarted,
  type Operation,
  type OperationPlan,
  type PlanContext,
} from './operation.js';
import { moveToPackage } from './package-content.js';

/** Few PATCHes call the VIM, so that any other can put wrong credentials right. */
export const modify: Operation<'MODIFY_INFO'> = {
  check(params, row, tx) {
    if (reachesVim(params, decryptInstance(tx, row))) expectStarted(row.document);
    if (isContainerUpdate(row.document, params)) configPathsOf(params);
    return checkModification(tx, row, params);
  },

  async plan(params, planning) {
    const identity =
      params.vnfdId === undefined ? undefined : await planning.findIdentity(params.vnfdId);
    const outcome = modifiedRecord(planning.before, params, identity);
    return planChange(params, planning, outcome);
  },

  results: (before, after) => ({ changedInfo: shownChanges(before, after) }),
  connections: (params, before) =>
    reachesVim(params, before) ? connectionsAfter(before, params) : {},
  mayCreateVnfcs: ({ operationParams }) =>
    'vnfdId' in operationParams || 'vnfConfigurableProperties' in operationParams,
  revision: {
    appliedAs: 'patch',
    isMadeBy: (params, before) =>
      reachesVim(params, before) || reconfigurationBy(params, before).api,
  },
};

async function planChange(
  params: VnfInfoModificationRequest,
  planning: PlanContext,
  outcome: DecryptedInstance,
): Promise<OperationPlan> {
  if (isContainerUpdate(planning.before.instance, params)) {
    const configPaths = configPathsOf(params);
    return moveToPackage(planning, outcome, { operation: 'MODIFY_INFO', configPaths });
  }
  const { chart, api } = reconfigurationBy(params, planning.before);
  // To the driver, other values are a change to the package that the instance has.
  if (chart)
    return moveToPackage(planning, outcome, { operation: 'CHANGE_VNFPKG', additionalParams: {} });
  return { steps: [], outcome, desired: api ? await readDeployedState(planning) : undefined };
}

function reachesVim(params: VnfInfoModificationRequest, before: DecryptedInstance): boolean {
  return isContainerUpdate(before.instance, params) || reconfigurationBy(params, before).chart;
}

function isContainerUpdate(
  instance: VnfInstance,
  request: VnfInfoModificationRequest,
): request is VnfInfoModificationRequest & { vnfdId: string } {
  const { vnfdId = instance.vnfdId } = request;
  return instance.instantiationState === 'INSTANTIATED' && vnfdId !== instance.vnfdId;
}

/** The files of the new package that a container update names. Throws a 400 if it is no list. */
function configPathsOf({ metadata }: VnfInfoModificationRequest): string[] {
  const paths = metadata?.configmap_secret_paths ?? [];
  const isPath = (path: unknown): path is string => typeof path === 'string' && path !== '';
  if (Array.isArray(paths) && paths.every(isPath)) return paths;
  throw new Problem(400, "'metadata/configmap_secret_paths' must list paths in the new package.");
}
