import type { LcmRequest, OperationType, VimConnections, VnfLcmOpOcc } from '@gybe/sol-models';
import type { InstanceRow, DecryptedInstance, Transaction } from '@gybe/store';
import { changeConnectivity } from './change-connectivity.js';
import { changeFlavour } from './change-flavour.js';
import { changePackage } from './change-package.js';
import { createSnapshot } from './create-snapshot.js';
import { heal } from './heal.js';
import { instantiate } from './instantiate.js';
import { modify } from './modify.js';
import { operate } from './operate.js';
import type { Operation, PlanContext } from './operation.js';
import { revertToSnapshot } from './revert-to-snapshot.js';
import { scaleToLevel } from './scale-to-level.js';
import { scale } from './scale.js';
import { terminate } from './terminate.js';

export const OPERATIONS: { readonly [T in OperationType]: Operation<T> } = {
  INSTANTIATE: instantiate,
  SCALE: scale,
  HEAL: heal,
  TERMINATE: terminate,
  CHANGE_EXT_CONN: changeConnectivity,
  MODIFY_INFO: modify,
  CHANGE_VNFPKG: changePackage,
  SCALE_TO_LEVEL: scaleToLevel,
  OPERATE: operate,
  CHANGE_FLAVOUR: changeFlavour,
  CREATE_SNAPSHOT: createSnapshot,
  REVERT_TO_SNAPSHOT: revertToSnapshot,
};

/** The rules that need a request's parameters, with those filled in. */
export function rulesFor<T extends OperationType>({ operation, params }: LcmRequest<T>) {
  const rules = OPERATIONS[operation];
  return {
    check: (row: InstanceRow, tx: Transaction) => rules.check(params, row, tx),
    plan: (context: PlanContext) => rules.plan(params, context),
    connections: (before: DecryptedInstance): VimConnections | undefined =>
      rules.connections?.(params, before),
    target: () => rules.target?.(params),
    makesRevision: (readInstance: () => DecryptedInstance) =>
      rules.revision !== undefined && (rules.revision.isMadeBy?.(params, readInstance()) ?? true),
    rollbackTo: () => rules.revision?.rollbackTo?.(params),
  };
}

export function mayCreateVnfcs(operation: VnfLcmOpOcc): boolean {
  return OPERATIONS[operation.operation].mayCreateVnfcs?.(operation) ?? false;
}
