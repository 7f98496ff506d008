import type { ComponentChildren } from 'preact';
import { useLive } from '../api/live.js';
import { request } from '../api/routes.js';
import { withQuery } from '../route.js';
import { NAME_POLL_MS } from './instance-names.js';

/** Gybe records what an alert has started under the name `alert ID`. */
function alertOf(asker: string | undefined): string | undefined {
  return /^alert ([\da-f-]{36})$/.exec(asker ?? '')?.[1];
}

/** Words who has asked for something, for up to 100 askers. An alert gets its name and a link. */
export function useAskers(askers: (string | undefined)[]) {
  const id = [...new Set(askers.flatMap((asker) => alertOf(asker) ?? []))];
  const { data } = useLive(
    id.length > 0
      ? request('GET /gybe/v1/overview/alerts', { query: { id, limit: id.length } })
      : undefined,
    NAME_POLL_MS,
  );
  return (asker = 'Unknown'): ComponentChildren => {
    const id = alertOf(asker);
    if (!id) return asker === 'gybe' ? 'Gybe' : asker;
    // An alert is purged sooner than its operation.
    const alert = data?.items.find((one) => one.id === id);
    if (!alert) return 'An alert';
    return <a href={withQuery('#/alerts', { id })}>{alert.labels.alertname ?? 'An alert'}</a>;
  };
}
