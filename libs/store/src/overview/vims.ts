import {
  VIM_KINDS,
  vimTypeOfRegistration,
  type VimConnectionInfo,
  type VnfInstance,
} from '@gybe/sol-models';
import { In, IsNull } from 'typeorm';
import { visibleTo } from '../database/actor.js';
import type { Session } from '../database/session.js';
import { Instances } from '../instances/instance-row.js';
import { decryptInstance } from '../instances/instances.js';
import { findVim, Vims } from '../vims/vims.js';

// A VIM goes by the id of its registration. One that only instances' own connections name goes by
// the key of its endpoint.

export interface VimOutline {
  id: string;
  name: string;
  type?: string;
  /** Its host and port. The rest of an address may hold a secret. */
  host?: string;
  /** Only a registered VIM has these. */
  project?: string;
  vimType?: string;
  isDefault?: boolean;
  namespace?: string;
}

/** The names of the VIMs that are registered, as far as the actor may see them. */
export function listVimNames(session: Session): Promise<{ id: string; name: string }[]> {
  return session.manager.find(Vims, {
    select: { id: true, name: true },
    where: visibleTo(session),
  });
}

/** In the order of `ids`, of which there are at most a few hundred. */
export async function outlineVims(session: Session, ids: string[]): Promise<VimOutline[]> {
  const registered = await findRegisteredVims(session, ids);
  const outlines = [];
  for (const id of ids) {
    const known = registered.find((vim) => vim.id === id);
    const instance = known ? null : await findInstanceAt(session, id);
    outlines.push(known ?? (instance && outlineOfOwn(id, instance.document)));
  }
  return outlines.filter((outline) => outline !== null);
}

export async function findRegisteredVims(session: Session, ids: string[]): Promise<VimOutline[]> {
  const rows = await session.manager.find(Vims, {
    select: { id: true, project: true, document: true },
    where: { id: In(ids), ...visibleTo(session) },
  });
  return rows.map(({ id, project, document: { name, type, auth_url, is_default, extra } }) => ({
    ...{ id, name, type, host: hostOf(auth_url), project, isDefault: is_default },
    vimType: vimTypeOfRegistration(type, /^true$/i.test(String(extra.use_helm))),
    namespace: typeof extra.namespace === 'string' ? extra.namespace : undefined,
  }));
}

/** Of the VIM that an instance reaches by a connection of its own. */
export function outlineOfOwn(id: string, { vimConnectionInfo = {} }: VnfInstance): VimOutline {
  const [vim] = Object.values(vimConnectionInfo);
  const type = VIM_KINDS.get(vim?.vimType ?? '')?.type;
  const host = hostOf(vim?.interfaceInfo?.endpoint);
  return { id, name: host ?? type ?? id, type, host };
}

/** A VIM that is not registered is reached with the credentials of one instance on it. */
export async function findConnectionTo(
  session: Session,
  id: string,
): Promise<VimConnectionInfo | undefined> {
  const registered = await findVim(session, id);
  if (registered) return registered.connection;
  const row = await findInstanceAt(session, id);
  if (!row) return undefined;
  return Object.values(decryptInstance(session, row).instance.vimConnectionInfo ?? {})[0];
}

function findInstanceAt(session: Session, vimKey: string) {
  const where = { vimKey, registeredVimId: IsNull(), ...visibleTo(session) };
  return session.manager.findOneBy(Instances, where);
}

function hostOf(endpoint: unknown): string | undefined {
  return (typeof endpoint === 'string' && URL.parse(endpoint)?.host) || undefined;
}
