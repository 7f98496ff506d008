import { describeRight, type MissingRight, type VimAccess } from '@gybe/sol-models';
import { printLines, printTable } from '../output.js';
import type { Result, Session } from '../session.js';
import { defaultAmong, listVims, namespacesOf, vimAmong } from './registry.js';

/** Fails if the VIM lacks a right that is not optional, or if its credentials are about to end. */
export async function checkVim(
  { api, progress }: Session,
  text: string | undefined,
  given?: string[],
): Promise<Result> {
  const vims = await listVims(api);
  const vim = text === undefined ? defaultAmong(vims, 'its name') : vimAmong(vims, text);
  if (!vim) throw new Error('No VIM is registered. `gybe vim add` registers one.');
  const [first = 'default', ...others] = given ?? namespacesOf(vim);

  progress.status(`Logging in to ${vim.auth_url}`);
  const read = (namespace: string) =>
    api.request('GET /gybe/v1/vims/{id}/access', { params: { id: vim.id }, query: { namespace } });
  const access: VimAccess = await read(first);
  for (const namespace of others)
    access.missingRights.push(...(await read(namespace)).missingRights);
  // A right on the whole cluster is in the answer for each namespace.
  const missingRights = [
    ...new Map(access.missingRights.map((right) => [describeRight(right), right])).values(),
  ];

  const { validUntil, isEnding } = access;
  const isRenewed = Boolean(vim.auth_cred.token_lifetime_seconds);
  const faults = [
    ...(missingRights.some(({ purpose }) => !purpose) ? ['lacks rights that Gybe needs'] : []),
    ...(isEnding ? ['has credentials that are about to end'] : []),
  ];
  return {
    json: { vim: vim.name, ...access, missingRights },
    failure: faults.length > 0 ? `VIM ${vim.name} ${faults.join(', and ')}.` : undefined,
    print() {
      printLines(`Logged in to VIM ${vim.name} (${vim.auth_url}).`);
      if (validUntil)
        printLines(
          `Its credentials are valid until ${validUntil}${isRenewed ? ', and Gybe renews them' : ''}.`,
        );
      if (missingRights.length === 0) printLines('No right is missing.');
      else printTable(['MISSING', 'ON', 'NAMESPACE', 'NEEDED FOR'], missingRights.map(rowOf));
    },
  };
}

function rowOf({
  verbs,
  resource,
  namespace = '-',
  purpose = 'any instance',
}: MissingRight): string[] {
  return [verbs.join(','), resource, namespace, purpose];
}
