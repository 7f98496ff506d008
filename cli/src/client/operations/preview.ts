import type { ReplyOf } from '@gybe/api-server';
import type { LcmRequest, ScaleInfo } from '@gybe/sol-models';
import type { ApiClient } from '../api-client.js';
import { printLines, printTable, printText } from '../output.js';

export type Preview = ReplyOf<'POST /gybe/v1/vnf_instances/{id}/preview'>;

export function readPreview(api: ApiClient, instanceId: string, request: LcmRequest) {
  return api.request('POST /gybe/v1/vnf_instances/{id}/preview', {
    params: { id: instanceId },
    body: request,
  });
}

export function printPreview(preview: Preview): void {
  const { changes, restarts, notes, diff, scaleStatus, steps } = preview;
  if (diff) printText(`${diff}\n`);
  const rows = [...changes, ...restarts].map(({ action, kind, namespace, name, reason }) => [
    action,
    kind,
    namespace ? `${namespace}/${name}` : name,
    reason,
  ]);
  if (rows.length > 0) printTable(['WOULD', 'KIND', 'NAME', 'WHY'], rows);
  else printLines('No object would change.');
  const asks = steps.filter(({ id }) => id.startsWith('coordinate:'));
  printLines(...asks.map(({ summary }) => `Coordination: ${summary}`));
  if (scaleStatus.length > 0) printLines(`Scale levels afterwards: ${levelsOf(scaleStatus)}`);
  printLines(...notes.map((note) => `Note: ${note}`));
}

export function levelsOf(scaleStatus: ScaleInfo[] = []): string {
  return scaleStatus.map(({ aspectId, scaleLevel }) => `${aspectId}=${scaleLevel}`).join(',');
}
