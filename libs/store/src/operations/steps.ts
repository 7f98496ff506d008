import { In, IsNull, MoreThan, Not } from 'typeorm';
import { groupBy, inBatches } from '../database/rows.js';
import type { Session, Transaction } from '../database/session.js';
import { stepsAt, stepsOf, type PlanKey } from './plans.js';
import { Steps, type StepKind, type StepRow } from './step-row.js';

export type ScheduledStep = StepRow & { dueAt: number };

/** The steps that run next, soonest first. Some may not be due yet. */
export async function nextSteps(
  session: Session,
  plan: PlanKey,
  limit: number,
): Promise<ScheduledStep[]> {
  const steps = await session.manager.find(Steps, {
    where: { ...stepsOf(plan), dueAt: Not(IsNull()) },
    order: { dueAt: 'ASC' },
    take: limit,
  });
  return steps as ScheduledStep[];
}

/** The steps of one kind, in either phase, that have begun and are not done. */
export function findUnfinishedSteps(
  { manager }: Session,
  operationId: string,
  kind: StepKind,
): Promise<StepRow[]> {
  return manager.findBy(Steps, { operationId, kind, state: Not(In(['pending', 'done'])) });
}

export async function updateStep(
  tx: Transaction,
  { operationId, phase, position }: StepRow,
  values: Partial<StepRow>,
): Promise<void> {
  await tx.manager.update(Steps, { operationId, phase, position }, values);
}

/** Marks steps done, and starts each successor that waited for nothing else. */
export async function finishSteps(tx: Transaction, plan: PlanKey, done: StepRow[]): Promise<void> {
  const now = await tx.now();
  const finished = { state: 'done' as const, endedAt: now, dueAt: null, watchedBy: null };
  for (const batch of inBatches(done)) {
    await tx.manager.update(Steps, stepsAt(plan, batch), { ...finished, waitingFor: null });
  }

  const counts = new Map<number, number>();
  for (const position of done.flatMap(({ next }) => next)) {
    counts.set(position, (counts.get(position) ?? 0) + 1);
  }
  const successors = [...counts].map(([position, count]) => ({ position, count }));
  for (const [count, group] of groupBy(successors, (successor) => successor.count)) {
    for (const batch of inBatches(group)) await unblock(tx, plan, batch, count);
  }
}

/** Takes `count` blockers from each of the steps, and starts those that have no more. */
async function unblock(
  tx: Transaction,
  plan: PlanKey,
  steps: Pick<StepRow, 'position'>[],
  count: number,
): Promise<void> {
  const now = await tx.now();
  const { affected } = await tx.manager.update(
    Steps,
    { ...stepsAt(plan, steps), blockers: count },
    { state: 'running', blockers: 0, dueAt: now, startedAt: now, attempts: () => 'attempts + 1' },
  );
  if (affected === steps.length) return;
  const stillBlocked = { ...stepsAt(plan, steps), blockers: MoreThan(count) };
  await tx.manager.update(Steps, stillBlocked, { blockers: () => `blockers - ${count}` });
}

/** Takes every step that is under way off the schedule. */
export async function stopSteps(tx: Transaction, plan: PlanKey): Promise<void> {
  const underWay = { ...stepsOf(plan), dueAt: Not(IsNull()) };
  await tx.manager.update(Steps, underWay, { state: 'stopped', dueAt: null, watchedBy: null });
}
