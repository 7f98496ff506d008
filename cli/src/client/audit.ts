import { readNewest, type LimitOptions } from './newest.js';
import { printLines, printTable } from './output.js';
import { instanceNames, resolveInstance, UUID } from './resolve.js';
import type { Result, Session } from './session.js';

export interface AuditOptions extends LimitOptions {
  caller?: string;
  refused?: boolean;
  since?: string;
}

export async function listAudit(
  { api, progress }: Session,
  text: string | undefined,
  { caller, refused, since, ...limits }: AuditOptions,
): Promise<Result> {
  // The trail outlives an instance, so a whole id is not looked up.
  const vnfInstanceId = text && !UUID.test(text) ? (await resolveInstance(api, text)).id : text;
  const query = { vnfInstanceId, caller, since, outcome: refused ? 'refused' : undefined };
  const entries = await readNewest(progress, limits, (part) =>
    api.request('GET /gybe/v1/audit', { query: { ...query, ...part } }),
  );
  const nameOf = await instanceNames(
    api,
    entries.map((entry) => entry.vnfInstanceId),
  );
  const rows = entries.map(({ time, caller, action, outcome, vnfInstanceId, request }) => [
    time.replace(/\.\d+/, ''),
    caller,
    action,
    vnfInstanceId ? nameOf(vnfInstanceId) : (request?.location ?? request?.path),
    outcome === 'accepted' || !request?.status ? outcome : `${outcome} (${request.status})`,
  ]);
  return {
    json: entries,
    print() {
      if (rows.length === 0) printLines('The audit trail has no such entry.');
      else printTable(['TIME', 'WHO', 'WHAT', 'ON', 'OUTCOME'], rows);
    },
  };
}
