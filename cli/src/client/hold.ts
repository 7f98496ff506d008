import { printLines, printTable } from './output.js';
import { instanceNames } from './resolve.js';
import { told, type Result, type Session } from './session.js';

export type Decision = 'keep' | 'abandon';

export async function showHold({ api }: Session): Promise<Result> {
  const hold = await api.request('GET /gybe/v1/hold');
  if (!hold.isHeld) return { json: hold, print: () => printLines('Gybe is not on hold.') };
  const held = await api.list('GET /gybe/v1/hold/operations');
  const nameOf = await instanceNames(
    api,
    held.map(({ vnfInstanceId }) => vnfInstanceId),
  );
  const rows = held.map(({ id, vnfInstanceId, operation, startTime, decision }) => [
    id,
    nameOf(vnfInstanceId),
    operation,
    startTime,
    decision,
  ]);
  return {
    json: { ...hold, held },
    print() {
      printLines(`On hold since ${hold.heldSince ?? ''}. \`gybe hold release\` ends that.`);
      if (rows.length > 0) printTable(['ID', 'INSTANCE', 'OPERATION', 'BEGUN', 'DECISION'], rows);
    },
  };
}

export async function decideHeld(session: Session, decision: Decision, id: string) {
  if (!session.isDryRun) {
    const route = `POST /gybe/v1/hold/operations/{id}/${decision}` as const;
    await session.api.request(route, { params: { id } });
  }
  const fate = decision === 'keep' ? 'goes on after the release' : 'is abandoned';
  return told(session, { id, decision }, `Operation ${id} ${fate}.`);
}

export async function releaseHold(session: Session, undecided: Decision | undefined) {
  if (!session.isDryRun) {
    await session.api.request('POST /gybe/v1/hold/release', { body: { undecided } });
  }
  return told(session, { isHeld: false }, 'The hold is released.');
}
