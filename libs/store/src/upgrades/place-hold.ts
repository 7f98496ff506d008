import { IsNull, Not, type EntityManager } from 'typeorm';
import { Alerts } from '../alerts/alert-row.js';
import { isDuplicateKey } from '../database/errors.js';
import { withOwnConnection, type DatabaseLocation } from '../database/connect.js';
import { Operations } from '../operations/operation-row.js';
import { type HoldRow, Holds, KeptOperations, UNDER_WAY } from './hold.js';

/**
 * Places the hold called `name`, unless the database has had it, and returns it as it now is.
 * It has a connection of its own, so that it can come before a process's store is usable.
 */
export function placeHold(location: DatabaseLocation, name: string): Promise<HoldRow> {
  return withOwnConnection(location, async ({ manager }, backend) => {
    const now = await backend.now(manager);
    await manager
      .transaction(() => beginHold(manager, name, now))
      .catch((error: unknown) => {
        if (!isDuplicateKey(error)) throw error;
      });
    return manager.findOneByOrFail(Holds, { name });
  });
}

/** Call it in a transaction. It uses only columns that every released schema has. */
export async function beginHold(manager: EntityManager, name: string, now: number): Promise<void> {
  await manager.insert(Holds, { name, placedAt: now, releasedAt: null, releasedBy: null });
  await manager.deleteAll(KeptOperations);
  // This fences out any conductor that is still at work.
  await manager.update(Operations, UNDER_WAY, {
    leaseOwner: null,
    leaseExpiresAt: null,
    leaseEpoch: () => 'leaseEpoch + 1',
  });
  // Since the backup these may have been served, or have resolved. What still fires comes again.
  await manager.update(
    Alerts,
    { dueAt: Not(IsNull()) },
    {
      decision: 'dropped',
      reason: 'It was waiting when the database was backed up, and may be out of date.',
      decidedAt: now,
      dueAt: null,
      blockingOperationId: null,
      blockingVimKey: null,
    },
  );
}
