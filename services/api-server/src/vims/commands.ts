import { isDeepStrictEqual } from 'node:util';
import { requestVimCheck } from '@gybe/lifecycle';
import type { Caller } from '@gybe/service-kit';
import {
  Fields,
  ownLoginIn,
  Problem,
  toWireTime,
  VimDocument,
  type VimConnectionInfo,
} from '@gybe/sol-models';
import {
  DEFAULT_PROJECT,
  deleteVim,
  findInstanceOnVim,
  findVim,
  insertVim,
  isDuplicateKey,
  lockVim,
  findSnapshotOnVim,
  projectOf,
  saveVim,
  type DecryptedVim,
  type StoreView,
} from '@gybe/store';
import type { Static } from '@sinclair/typebox';
import type { ApiContext } from '../context.js';
import type { Effect } from '../routing/command.js';
import { inRegistryTerms } from './credentials.js';
import { newVim, reviseVim, type Changes, type Registration } from './registration.js';

export const Vim = Fields({ vim: VimDocument });
type Vim = Static<typeof Vim>;

export function unknownVim(id: string): Problem {
  return new Problem(404, `VIM ${id} not found.`);
}

export function known(id: string, vim: DecryptedVim | undefined): DecryptedVim {
  if (!vim) throw unknownVim(id);
  return vim;
}

export async function prepareRegistration(
  context: ApiContext,
  caller: Caller,
  id: string,
  request: Registration,
): Promise<Effect<Vim>> {
  const vim = newVim(id, request, toWireTime(Date.now()));
  vim.document.placement_attr = await logIn(context, caller, vim.connection);
  return async (tx) => {
    // With no projects Tacker shows what the client gave.
    if (projectOf(tx) !== DEFAULT_PROJECT) vim.document.tenant_id = projectOf(tx);
    await insertVim(tx, vim).catch(explainSecondDefault);
    const location = `${context.base}/v1.0/vims/${id}`;
    return { location, body: { vim: vim.document } };
  };
}

export async function prepareUpdate(
  context: ApiContext,
  caller: Caller,
  view: StoreView,
  id: string,
  changes: Changes,
): Promise<Effect<Vim>> {
  const before = known(id, await view.read((session) => findVim(session, id)));
  const { connection } = reviseVim(before, changes);
  // A VIM that is down can still be renamed, or stop being the default.
  const isUnchanged = isDeepStrictEqual(connection, before.connection);
  const placement = isUnchanged ? undefined : await logIn(context, caller, connection);

  return async (tx) => {
    const vim = reviseVim(known(id, await lockVim(tx, id)), changes);
    if (!isDeepStrictEqual(vim.connection, connection)) {
      throw new Problem(409, `Another request changed VIM ${id} meanwhile. Try again.`);
    }
    if (placement) vim.document.placement_attr = placement;
    vim.document.updated_at = toWireTime(Date.now());
    await saveVim(tx, vim).catch(explainSecondDefault);
    return { body: { vim: vim.document } };
  };
}

export function removal(id: string): Effect {
  return async (tx) => {
    // An instantiation holds the row of the VIM that it chooses, so none can slip past this lock.
    known(id, await lockVim(tx, id));
    const instanceId = await findInstanceOnVim(tx, id);
    if (instanceId) throw new Problem(409, `VIM ${id} is in use by VNF instance ${instanceId}.`);
    const snapshotId = await findSnapshotOnVim(tx, id);
    if (snapshotId) throw new Problem(409, `VIM ${id} has the data of VNF snapshot ${snapshotId}.`);
    await deleteVim(tx, id);
  };
}

/** Whoever has a VIM use a login of Gybe itself gains its rights, whatever their project. */
export function checkOwnLogin(
  { settings }: ApiContext,
  caller: Caller,
  connection: VimConnectionInfo,
): void {
  const key = ownLoginIn(connection);
  const isTrusted = caller.seesAllProjects || settings.ownLoginProjects.includes(caller.project);
  if (key === undefined || (isTrusted && caller.role === 'admin')) return;
  throw new Problem(
    403,
    `'vim/auth_cred/${key}' uses a login of Gybe itself. That takes an admin of the ` +
      'adminProject, or of a project in the setting ownLoginProjects.',
  );
}

async function logIn(context: ApiContext, caller: Caller, connection: VimConnectionInfo) {
  checkOwnLogin(context, caller, connection);
  const { bus, store } = context;
  const result = await requestVimCheck({ bus, vault: store.vault }, connection);
  if ('regions' in result) return { regions: result.regions };
  throw new Problem(422, `The VIM cannot be used: ${inRegistryTerms(result.refusal)}`);
}

function explainSecondDefault(error: unknown): never {
  if (!isDuplicateKey(error)) throw error;
  throw new Problem(409, "Another VIM is the default. Set its 'is_default' to false first.");
}
