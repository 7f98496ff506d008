import type { IncomingMessage } from 'node:http';
import { CLIENT_LEFT, describeFailure, summaryOf, type RequestSummary } from '@gybe/service-kit';
import type { AuditEntry } from '@gybe/sol-models';
import {
  endAuditEntry,
  insertAuditEntry,
  StoreUnavailable,
  type NewAuditEntry,
  type Store,
  type Transaction,
} from '@gybe/store';
import { LRUCache } from 'lru-cache';
import { HOUR_MS, type ServiceContext } from './service.js';

// The audit trail of requests. No change commits before its entry does.

/** For each caller and process. All who prove no identity count as one. The log has the rest. */
const REFUSALS_PER_HOUR = 300;

/** The text of any other refusal may quote a value from the request. */
const QUOTES_NOTHING = [401, 403, 429];
const DENIED = [401, 403];

const begun = new WeakMap<IncomingMessage, AuditEntry>();

/** Records a change in the one transaction that makes it. */
export async function auditChange(
  tx: Transaction,
  request: IncomingMessage,
  answer: { status: number; location?: string },
): Promise<void> {
  const summary = summaryOf(request, answer);
  if (summary) await insertAuditEntry(tx, entryOf(summary));
}

/** Records a change of several transactions before the first. Its answer completes the entry. */
export async function auditBeginning(store: Pick<Store, 'write'>, request: IncomingMessage) {
  const summary = summaryOf(request);
  if (!summary) return;
  begun.set(request, await store.write('audit', (tx) => insertAuditEntry(tx, entryOf(summary))));
}

/** Returns what a server calls after each answer, to record refusals and complete begun entries. */
export function auditAnswers({ store, logger }: Pick<ServiceContext, 'store' | 'logger'>) {
  const counts = new LRUCache<string, number>({ max: 10_000, ttl: HOUR_MS, noUpdateTTL: true });

  function writerOf(request: IncomingMessage, summary: RequestSummary) {
    const entry = entryOf(summary);
    const started = begun.get(request);
    if (started) return (tx: Transaction) => endAuditEntry(tx, { ...started, ...entry });
    if (!isRefusedAttempt(summary)) return undefined;

    const key = `${entry.project ?? ''}\n${entry.caller}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    if (count > REFUSALS_PER_HOUR + 1) return undefined;
    const reason = `Over ${REFUSALS_PER_HOUR} refusals in an hour. Only the log has the rest.`;
    return (tx: Transaction) =>
      insertAuditEntry(tx, count > REFUSALS_PER_HOUR ? { ...entry, reason } : entry);
  }

  return (request: IncomingMessage, summary: RequestSummary): void => {
    const write = writerOf(request, summary);
    if (!write) return;
    store.write<unknown>('audit', write).catch((error: unknown) => {
      // The request's own line in the log says the same as its entry.
      if (error instanceof StoreUnavailable) return;
      logger.error('A request could not be audited', { reason: describeFailure(error) });
    });
  };
}

function isRefusedAttempt({ status = 0, isChange }: RequestSummary): boolean {
  return DENIED.includes(status) || (isChange && status >= 400 && status !== CLIENT_LEFT);
}

function entryOf(summary: RequestSummary): NewAuditEntry {
  const { requestId, caller, client, method, path, status, location } = summary;
  return {
    caller: caller.name,
    project: caller.project || undefined,
    action: summary.action ?? 'Call a route that does not exist',
    outcome: outcomeOf(status),
    reason: QUOTES_NOTHING.includes(status ?? 0) ? summary.detail : undefined,
    vnfInstanceId: summary.instanceId,
    operationId: summary.operationId,
    request: { id: requestId, client, method, path, status, location },
  };
}

function outcomeOf(status: number | undefined): AuditEntry['outcome'] {
  if (status === undefined || status === CLIENT_LEFT) return 'begun';
  if (status < 400) return 'accepted';
  return status < 500 ? 'refused' : 'failed';
}
