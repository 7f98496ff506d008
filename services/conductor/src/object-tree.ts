import { judgeObjects, unknownInstance, type ObjectsAnswer } from '@gybe/lifecycle';
import { isStopped, UNDER_WAY_STATES } from '@gybe/sol-models';
import { findInstance, findOperation, renewedAccessOf, type Session } from '@gybe/store';
import { driverFor } from './drivers.js';
import { loadSnapshot, type PlanDependencies } from './planning/context.js';

/** Reads an instance's objects from its VIM, even while an operation holds it. */
export async function readObjects(
  { store, drivers }: PlanDependencies,
  instanceId: string,
  signal: AbortSignal,
): Promise<ObjectsAnswer> {
  const { snapshot, operation } = await store.read((session) => load(session, instanceId));
  const { vim, project, before } = snapshot;
  if (!vim || !before.deployment) return {};
  const found = await driverFor(drivers, vim.vimType).readObjects?.(before.deployment, {
    ...{ instanceId, project, vim, signal },
  });
  if (!found) return {};
  const objects = judgeObjects(found.objects, {
    now: Date.now(),
    isStopped: isStopped(before.instance),
    operation: UNDER_WAY_STATES.some((is) => is === operation?.state) ? operation?.type : undefined,
    vnfcs: [],
  });
  return { tree: { ...found, objects, isLive: true } };
}

/** Until an instantiation completes, only its operation has the connection. */
async function load(session: Session, instanceId: string) {
  const row = await findInstance(session, instanceId);
  if (!row) throw unknownInstance(instanceId);
  const operation = row.activeOperationId
    ? await findOperation(session, row.activeOperationId)
    : null;
  const order =
    operation?.type === 'INSTANTIATE'
      ? session.vault.decrypt(operation.order)
      : ({ request: { operation: 'HEAL', params: {} } } as const);
  const renewed = operation ? renewedAccessOf(session, operation) : undefined;
  return { snapshot: await loadSnapshot(session, row, order, renewed), operation };
}
