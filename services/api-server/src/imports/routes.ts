import { requestAdoption } from '@gybe/lifecycle';
import { callerOf } from '@gybe/service-kit';
import {
  Fields,
  KeyValuePairs,
  Problem,
  TackerId,
  TackerInstance,
  validator,
  VnfPkgInfo,
} from '@gybe/sol-models';
import { findPackage, findVim, type Session } from '@gybe/store';
import { Type } from '@sinclair/typebox';
import { actorOf } from '../routing/http.js';
import { command } from '../routing/command.js';
import { route } from '../routing/route.js';
import { prepareRegistration, Vim } from '../vims/commands.js';
import { Registration } from '../vims/registration.js';
import { createPackage } from '../vnfpkgm/changes.js';

// Creating resources under the ids that Tacker gave them. The bodies are Tacker's records and not
// what people write, so no unknown field is taken for a misspelt one.

const TackerVim = Fields({ id: TackerId, ...Registration.properties });
const TackerPackage = Fields({ id: TackerId, userDefinedData: Type.Optional(KeyValuePairs) });
const ImportNotes = Fields({ notes: Type.Array(Type.String()) });

export const IMPORT_ROUTES = [
  command(
    'POST /gybe/v1/imports/vims',
    {
      summary: "Register a VIM under Tacker's id",
      role: 'admin',
      body: { TackerVim },
      readBody: validator(TackerVim),
      status: 201,
      reply: { Vim },
      transaction: 'import-vim',
    },
    async ({ body: { id, ...registration }, http }, context) => {
      const register = await prepareRegistration(context, callerOf(http), id, registration);
      return async (tx) => {
        if (await findVim(inAnyProject(tx), id)) throw new Problem(409, `VIM ${id} exists.`);
        return register(tx);
      };
    },
  ),
  command(
    'POST /gybe/v1/imports/vnf_packages',
    {
      summary: "Create an empty package under Tacker's id",
      role: 'admin',
      body: { TackerPackage },
      readBody: validator(TackerPackage),
      status: 201,
      reply: { ImportedPackage: VnfPkgInfo },
      transaction: 'import-package',
    },
    ({ body: { id, userDefinedData = {} } }) =>
      async (tx) => {
        if (await findPackage(inAnyProject(tx), id)) {
          throw new Problem(409, `VNF package ${id} exists.`);
        }
        return { body: await createPackage(tx, userDefinedData, id) };
      },
  ),
  route(
    'POST /gybe/v1/imports/vnf_instances',
    {
      summary: "Adopt one of Tacker's instances",
      role: 'admin',
      body: { TackerInstance },
      readBody: validator(TackerInstance),
      status: 201,
      reply: { ImportNotes },
    },
    async ({ body: instance, view, http }, { bus, store, nfvoPackages }) => {
      await nfvoPackages.provide(view, instance.vnfdId);
      const result = await requestAdoption(
        { bus, vault: store.vault },
        { instance, actor: actorOf(http) },
      );
      if ('refusal' in result) throw new Problem(result.refusal.status, result.refusal.detail);
      return result;
    },
  ),
];

/** An id is taken whichever project has it. */
function inAnyProject(session: Session): Session {
  return { ...session, actor: undefined };
}
