import type { VimDocument } from '@gybe/sol-models';
import type { Session, Undo } from '../session.js';
import { readKubeconfig } from './kubeconfig.js';
import {
  defaultVim,
  describeRegistration,
  planRegistration,
  register,
  resolveVim,
  type Registration,
} from './registry.js';

/** These say which VIM a new instance is on. */
export interface TargetOptions {
  kubeconfig?: string;
  context?: string;
  vim?: string;
}

/** This is a VIM, or a cluster that is yet to be registered. With neither, the request has one. */
export interface Target {
  registration?: Registration;
  vim?: VimDocument;
}

/** Changes nothing. */
export async function chooseTarget(session: Session, options: TargetOptions): Promise<Target> {
  const { kubeconfig, context, vim: name } = options;
  if (kubeconfig !== undefined) {
    const registration = await planRegistration(
      session,
      await readKubeconfig(kubeconfig, { context }),
    );
    return { registration, vim: registration.existing };
  }
  if (context !== undefined) throw new Error('--context needs --kubeconfig.');
  if (name !== undefined) return { vim: await resolveVim(session.api, name) };
  const vim = await defaultVim(session.api);
  if (vim) return { vim };
  throw new Error('Gybe knows no cluster. Give --kubeconfig, or run `gybe vim add` first.');
}

/** Returns the namespace of the kubeconfig's context, if it has one. */
export function namespaceOf({ registration, vim }: Target): string | undefined {
  const namespace = registration ? registration.login.namespaces?.[0] : vim?.extra.namespace;
  return typeof namespace === 'string' ? namespace : undefined;
}

export async function registered(session: Session, target: Target, undo: Undo): Promise<Target> {
  const { registration } = target;
  if (!registration) return target;
  const vim = await register(session, registration);
  session.progress.line(describeRegistration(registration, true));
  const remove = () => session.api.delete('DELETE /v1.0/vims/{id}', { params: { id: vim.id } });
  if (!registration.existing) undo.add('the VIM', remove);
  return { vim };
}
