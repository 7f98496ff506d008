import {
  checkMergedSize,
  Fields,
  Identifier,
  IN_CLUSTER_URL,
  KeyValuePairs,
  OneOf,
  Problem,
  VIM_KINDS,
  withoutSshLogin,
  vimTypeOfRegistration,
  type JsonObject,
} from '@gybe/sol-models';
import type { DecryptedVim } from '@gybe/store';
import { Type, type Static } from '@sinclair/typebox';
import {
  fromKeystoneNames,
  maskedCredentials,
  toBoolean,
  toKeystoneNames,
  withCredentials,
} from './credentials.js';

const Changes = Type.Partial(
  Fields({
    type: Identifier,
    name: Identifier,
    description: Type.String({ maxLength: 1024 }),
    auth_url: Type.String({ maxLength: 2048 }),
    auth_cred: KeyValuePairs,
    vim_project: KeyValuePairs,
    is_default: Type.Unsafe<boolean | string>({ type: ['boolean', 'string'] }),
    extra: KeyValuePairs,
  }),
);
export type Changes = Static<typeof Changes>;

export const Registration = Fields({
  ...Changes.properties,
  type: OneOf([...new Set([...VIM_KINDS.values()].map(({ type }) => type))]),
  name: Identifier,
  tenant_id: Type.Optional(Type.String({ maxLength: 255 })),
});
export type Registration = Static<typeof Registration>;

export const VimRegistration = Fields({ vim: Registration });
export const VimChanges = Fields({ vim: Changes });

/** Its regions are not known until a conductor has logged in. */
export function newVim(id: string, request: Registration, now: string): DecryptedVim {
  const { type, name, auth_url: endpoint = '', tenant_id = '' } = request;
  const vimType = vimTypeOf(type, {});
  const loginServer = VIM_KINDS.get(vimType)?.loginServer;
  if (loginServer !== undefined && endpoint === '') {
    throw new Problem(400, `'vim/auth_url' is required: the URL of ${loginServer}.`);
  }
  const blank: DecryptedVim = {
    document: {
      id,
      tenant_id,
      name,
      description: '',
      type,
      auth_url: endpoint,
      auth_cred: {},
      vim_project: {},
      is_default: false,
      status: 'ACTIVE',
      placement_attr: { regions: [] },
      extra: {},
      created_at: now,
      updated_at: null,
    },
    connection: { vimType, vimId: id, interfaceInfo: { endpoint } },
  };
  return reviseVim(blank, request);
}

export function reviseVim(
  { document, connection: stored }: DecryptedVim,
  changes: Changes,
): DecryptedVim {
  for (const field of ['type', 'auth_url'] as const) {
    if ((changes[field] ?? document[field]) !== document[field]) {
      throw new Problem(400, `'vim/${field}' cannot be changed. Register another VIM instead.`);
    }
  }
  const { name, description, vim_project, is_default } = { ...document, ...changes };
  const extra = withoutSshLogin(changes.extra ?? document.extra);
  const vimType = vimTypeOf(document.type, extra);
  const isKeystone = VIM_KINDS.get(vimType)?.usesKeystone;
  const given = isKeystone ? fromKeystoneNames(changes) : (changes.auth_cred ?? {});
  const connection = { ...withCredentials(stored, given), vimType, extra };
  if (connection.accessInfo?.in_cluster !== undefined && document.auth_url !== IN_CLUSTER_URL) {
    throw new Problem(400, `'vim/auth_cred/in_cluster' needs the 'auth_url' ${IN_CLUSTER_URL}.`);
  }
  const masked = maskedCredentials(connection);
  checkMergedSize(connection.accessInfo, "'vim/auth_cred'");
  return {
    connection,
    document: {
      ...document,
      name,
      description,
      vim_project,
      extra,
      is_default: toBoolean(is_default, 'vim/is_default'),
      auth_cred: isKeystone ? toKeystoneNames(masked) : masked,
    },
  };
}

/** Decides for instantiations to come. An instance keeps the type that it was instantiated with. */
function vimTypeOf(type: string, extra: JsonObject): string {
  const vimType = vimTypeOfRegistration(
    type,
    toBoolean(extra.use_helm ?? false, 'vim/extra/use_helm'),
  );
  if (vimType !== undefined) return vimType;
  const types = [...VIM_KINDS.values()].flatMap((kind) => (kind.usesHelm ? kind.type : []));
  throw new Problem(400, `'vim/extra/use_helm' needs a VIM of type ${types.join(' or ')}.`);
}
