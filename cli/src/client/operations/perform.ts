import { additionalParamsOf, type LcmRequest, type OperationState } from '@gybe/sol-models';
import type { ApiClient } from '../api-client.js';
import { printLines } from '../output.js';
import { NOTHING_CHANGED, type Result, type Session } from '../session.js';
import { follow, verdictOn } from './follow.js';
import { printPreview, readPreview } from './preview.js';
import type { Operation } from './listing.js';

const CHANGE_SIGNS = { ADDED: '+', REMOVED: '-', MODIFIED: '~' };

export interface WaitOptions {
  wait?: boolean;
  /** In seconds. */
  timeout?: number;
}

/** Starts an operation and reports its end; in a dry run, reports its preview. */
export async function perform(
  session: Session,
  instanceId: string,
  asked: LcmRequest,
  options: WaitOptions & { coordination?: boolean },
): Promise<Result> {
  const request = options.coordination === false ? withoutCoordination(asked) : asked;
  if (!session.isDryRun) {
    return conclude(session, await start(session.api, instanceId, request), options);
  }
  const preview = await readPreview(session.api, instanceId, request);
  return {
    json: { dryRun: true, preview },
    print() {
      printPreview(preview);
      printLines(NOTHING_CHANGED);
    },
  };
}

function withoutCoordination(request: LcmRequest): LcmRequest {
  if (request.operation === 'MODIFY_INFO') {
    throw new Error('A container update has no additionalParams, and so no --no-coordination.');
  }
  const additionalParams = { ...additionalParamsOf(request), lcmCoordination: false };
  return { ...request, params: { ...request.params, additionalParams } } as LcmRequest;
}

/** Resolves to the operation's id. */
export async function start(api: ApiClient, instanceId: string, { operation, params }: LcmRequest) {
  const path = `/vnflcm/v2/vnf_instances/${instanceId}`;
  const { headers } = await (operation === 'MODIFY_INFO'
    ? api.send('PATCH', path, params, { 'Content-Type': 'application/merge-patch+json' })
    : api.send('POST', `${path}/${operation.toLowerCase()}`, params));
  return String(headers.location).replace(/.*\//, '');
}

/** Waits for an operation, unless told not to. To end in any but a `wanted` state is a failure. */
export async function conclude(
  session: Session,
  id: string,
  { wait = true, timeout }: WaitOptions,
  wanted: OperationState[] = ['COMPLETED'],
): Promise<Result> {
  const { api } = session;
  if (wait) await follow(session, id, timeout);
  const operation = await api.request('GET /vnflcm/v2/vnf_lcm_op_occs/{id}', { params: { id } });
  const instance = await api.find('GET /vnflcm/v2/vnf_instances/{id}', {
    params: { id: operation.vnfInstanceId },
  });
  const isFailure = wait && !wanted.includes(operation.operationState);
  return {
    json: { operation, instance },
    failure: isFailure ? verdictOn(operation) : undefined,
    print() {
      const notes = (operation.warnings ?? []).map((note) => `Note: ${note}`);
      // Whoever rolls an operation back, or gives it up, knows what was wrong with it.
      const isAbandoned = !wanted.includes('COMPLETED');
      if (isFailure) printLines(...notes);
      else if (isAbandoned) printLines(verdictOn({ ...operation, error: undefined }));
      else printLines(verdictOn(operation), ...changesOf(operation), ...notes);
    },
  };
}

/** A line for each VNFC that came, went or was replaced. */
export function changesOf({ resourceChanges }: Operation): string[] {
  return (resourceChanges?.affectedVnfcs ?? []).map(
    ({ changeType, vduId, id }) => `  ${CHANGE_SIGNS[changeType]} ${id} (${vduId})`,
  );
}
