import { OneOf, type LcmRequest, type VnfLcmOpOcc } from '@gybe/sol-models';
import type { Static } from '@sinclair/typebox';

/** What was asked for, where SOL003 has one type of operation for several deeds. */
export const Intent = OneOf(['replace', 'restore', 'sync', 'update', 'roll_back']);

export function intentOf(document: VnfLcmOpOcc): Static<typeof Intent> | undefined {
  const request = { operation: document.operation, params: document.operationParams } as LcmRequest;
  if (request.operation === 'MODIFY_INFO') return request.params.vnfdId ? 'update' : undefined;
  if (request.operation === 'CHANGE_VNFPKG') {
    return request.params.additionalParams?.rollbackTo ? 'roll_back' : undefined;
  }
  if (request.operation !== 'HEAL') return undefined;
  const { vnfcInstanceId = [], additionalParams: { sync, restoreOnly } = {} } = request.params;
  if (vnfcInstanceId.length > 0) return 'replace';
  if (sync) return 'sync';
  return restoreOnly ? 'restore' : undefined;
}
