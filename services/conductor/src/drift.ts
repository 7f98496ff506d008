import { unifiedDiff, type ObjectChange } from '@gybe/infra-drivers';
import {
  askedOf,
  expectState,
  findSizeDrift,
  lockIdleInstance,
  type DiffAnswer,
  type SizeDrift,
} from '@gybe/lifecycle';
import type { OutgoingHttp } from '@gybe/service-kit';
import { isStopped } from '@gybe/sol-models';
import { listRevisions } from '@gybe/store';
import { readConfigurationDrift } from './configuration/configuration-drift.js';
import { observedRecord } from './follow/observed-record.js';
import { createPlanContext, loadSnapshot, type PlanDependencies } from './planning/context.js';
import { statesInVim } from './revisions.js';

/**
 * Reads an instance's drift from the VIM itself, and records nothing. An instance that an operation
 * holds is refused, since what is asked of it is changing.
 */
export async function readDiff(
  dependencies: PlanDependencies & { http: OutgoingHttp },
  instanceId: string,
  signal: AbortSignal,
): Promise<DiffAnswer> {
  const { snapshot, revisions } = await dependencies.store.write('diff', async (tx) => {
    const row = await lockIdleInstance(tx, instanceId);
    expectState(row.document, 'INSTANTIATED');
    // Like a heal, a reading works on the instance's own connection.
    const request = { operation: 'HEAL', params: {} } as const;
    return {
      snapshot: await loadSnapshot(tx, row, { request }),
      revisions: await listRevisions(tx, instanceId),
    };
  });
  if (isStopped(snapshot.before.instance)) return { findings: [], confidential: { diff: '' } };

  const planning = createPlanContext(dependencies, snapshot, { signal });
  const { before, openPackage } = planning;
  const { driver, context } = planning.connect();
  const [observation, report, configuration] = await Promise.all([
    driver.observe(before.deployment, context),
    driver.readDrift?.(askedOf(before, openPackage), context),
    readConfigurationDrift(dependencies.http, planning),
  ]);
  const open = { ...before, objectDrift: report?.findings };
  const seen = await observedRecord(open, observation, { role: 'follower', openPackage });
  const halfMade = revisions
    .filter(({ status }) => status === 'half-made')
    .map(({ number }) => `The change to revision ${number} is half made.`);

  const changes = [...(report?.changes ?? []), ...findSizeDrift(seen, observation).map(changeOf)];
  const known = changes.length > 0 ? await statesInVim(dependencies, planning) : [];
  return {
    findings: [...halfMade, ...(seen.drift ?? []), ...configuration.findings],
    confidential: { diff: unifiedDiff(changes, known) + configuration.remark },
  };
}

function changeOf({ vduId, asked, seen }: SizeDrift): ObjectChange {
  return { title: `VDU ${vduId}`, before: { replicas: seen }, after: { replicas: asked } };
}
