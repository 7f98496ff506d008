import { canRollBack, type OperationType } from '@gybe/sol-models';
import { instruct } from '../operations/actions.js';
import { activeOperations } from '../operations/listing.js';
import { perform, type WaitOptions } from '../operations/perform.js';
import { printLines } from '../output.js';
import { resolveInstance, resolveRunning } from '../resolve.js';
import type { Result, Session } from '../session.js';

export async function diff({ api }: Session, text: string): Promise<Result> {
  const { id } = await resolveInstance(api, text);
  const drift = await api.request('GET /gybe/v1/vnf_instances/{id}/diff', { params: { id } });
  return {
    json: drift,
    exitCode: drift.isDrifting ? 1 : 0,
    print() {
      if (!drift.isDrifting) printLines(`${text} has no drift.`);
      printLines(...drift.findings);
      if (drift.diff) printLines('', ...drift.diff.trimEnd().split('\n'));
    },
  };
}

/** A sync ends one of these that is stuck. To undo any other could take the instance away. */
const CHANGES: OperationType[] = [
  'CHANGE_VNFPKG',
  'CHANGE_FLAVOUR',
  'MODIFY_INFO',
  'REVERT_TO_SNAPSHOT',
];

export interface SyncOptions extends WaitOptions {
  cause?: string;
}

export async function sync(session: Session, text: string, options: SyncOptions): Promise<Result> {
  const { api, progress } = session;
  const { id } = await resolveInstance(api, text);
  const [active] = await activeOperations(api, id);
  if (active?.operationState === 'FAILED_TEMP' && CHANGES.includes(active.operation)) {
    // A change that cannot be undone is given up, and the sync takes back what it has made.
    const instruction = canRollBack(active.operation) ? 'rollback' : 'fail';
    progress.line(`Ending ${active.operation} operation ${active.id} first, which is stuck.`);
    const ended = await instruct(session, instruction, active.id, { ...options, wait: true });
    if (session.isDryRun || ended.failure) return ended;
  }
  await resolveRunning(api, id);
  const params = { cause: options.cause, additionalParams: { sync: true } };
  return perform(session, id, { operation: 'HEAL', params }, options);
}
