import { readNewest, type LimitOptions } from './newest.js';
import { printLines, printTable } from './output.js';
import { resolveInstance } from './resolve.js';
import type { Result, Session } from './session.js';

export interface AlarmOptions extends LimitOptions {
  cleared?: boolean;
}

/** Lists the active alarms or the cleared ones, newest first. */
export async function listAlarms(
  { api, progress }: Session,
  text: string | undefined,
  { cleared, limit, all }: AlarmOptions,
): Promise<Result> {
  const state = cleared ? 'cleared' : 'active';
  const vnfInstanceId = text === undefined ? undefined : (await resolveInstance(api, text)).id;
  const alarms = await readNewest(progress, { limit, all }, (part) =>
    api.request('GET /gybe/v1/overview/alarms', { query: { vnfInstanceId, state, ...part } }),
  );

  const rows = alarms.map((alarm) => [
    alarm.alarmRaisedTime.replace(/\.\d+/, ''),
    alarm.vnfInstanceName ?? alarm.managedObjectId,
    alarm.perceivedSeverity,
    alarm.faultType,
    alarm.faultDetails[0] ?? alarm.probableCause,
  ]);
  return {
    json: alarms,
    print() {
      if (rows.length === 0) printLines(`There is no ${state} alarm.`);
      else printTable(['RAISED', 'INSTANCE', 'SEVERITY', 'FAULT', 'CAUSE'], rows);
    },
  };
}
