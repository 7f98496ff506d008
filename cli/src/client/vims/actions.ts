import { describeLabels, describeRight, IN_CLUSTER_URL, messageOf } from '@gybe/sol-models';
import type { ApiClient } from '../api-client.js';
import { term } from '../filter.js';
import { listLabelled, patchLabels, readLabels } from '../labels.js';
import { printLines, printTable } from '../output.js';
import { told, type Result, type Session } from '../session.js';
import { readCloud } from './clouds.js';
import { ownKubeconfig, readKubeconfig } from './kubeconfig.js';
import {
  changeVim,
  describeRegistration,
  listVims,
  planRegistration,
  register,
  resolveVim,
  type VimLogin,
} from './registry.js';

export interface AddVimOptions {
  kubeconfig?: string;
  context?: string;
  inCluster?: boolean;
  bootstrap?: boolean;
  tokenHours?: number;
  cloud?: string;
  namespace?: string[];
  name?: string;
  default?: boolean;
  label?: string[];
}

export async function addVim(session: Session, options: AddVimOptions): Promise<Result> {
  const { api, isDryRun } = session;
  api.keepToOwnProject();
  const labels = readLabels(options.label);
  let registration = await planRegistration(session, await readLogin(options), options);
  if (options.bootstrap) {
    const { bootstrap } = await import('./bootstrap.js');
    registration = await bootstrap(session, registration, options.tokenHours);
  }
  const { name, login, existing, currentDefault } = registration;
  const json = { action: existing ? 'update' : 'create' };
  const line = describeRegistration(registration, !isDryRun);
  if (isDryRun) {
    const is_default = options.default ?? (existing ? existing.is_default : !currentDefault);
    const vim = { name, auth_url: login.server, is_default };
    return told(session, { ...json, vim }, is_default ? `${line} It would be the default.` : line);
  }

  let vim = await register(session, registration);
  if (login.credentials.application_credential_secret) await warnOfMissingRights(session, vim.id);
  if (options.label) await patchLabels(api, 'vims', vim.id, labels);
  if (options.default && !vim.is_default) {
    if (currentDefault) await changeVim(api, currentDefault.id, { is_default: false });
    vim = await changeVim(api, vim.id, { is_default: true });
  }
  return told(session, { ...json, vim }, vim.is_default ? `${line} It is the default.` : line);
}

/** Many clouds let an application credential log in, and then refuse it every stack. */
async function warnOfMissingRights({ api, progress }: Session, id: string): Promise<void> {
  try {
    const { missingRights } = await api.request('GET /gybe/v1/vims/{id}/access', {
      params: { id },
    });
    for (const right of missingRights.filter(({ purpose }) => !purpose)) {
      progress.warn(
        `The credential may not ${describeRight(right)}, which any instance needs. Use a password.`,
      );
    }
  } catch (error) {
    progress.warn(`Could not check its rights: ${messageOf(error)}`);
  }
}

async function readLogin(options: AddVimOptions): Promise<VimLogin> {
  const { kubeconfig, cloud, namespace: namespaces } = options;
  if (options.tokenHours && !options.bootstrap) throw new Error('--token-hours needs --bootstrap.');
  if (cloud !== undefined) return readCloud(cloud);
  if (options.inCluster) {
    const credentials = { in_cluster: true };
    return {
      type: 'kubernetes',
      name: 'in-cluster',
      server: IN_CLUSTER_URL,
      namespaces,
      credentials,
    };
  }
  const file = kubeconfig ?? (options.bootstrap ? ownKubeconfig() : undefined);
  if (file === undefined)
    throw new Error('Give --kubeconfig, --bootstrap, --in-cluster or --cloud.');
  const login = await readKubeconfig(file, options);
  return { ...login, namespaces: namespaces ?? login.namespaces };
}

export async function showVims({ api }: Session, selector?: string): Promise<Result> {
  const labelled = await listLabelled(api, 'vims', selector);
  const labelsById = new Map(labelled.map(({ id, labels }) => [id, labels]));
  const vims = (await listVims(api)).flatMap((vim) => {
    const labels = labelsById.get(vim.id);
    return labels ? { ...vim, labels } : [];
  });
  const rows = vims.map(({ name, type, is_default, auth_url, id, labels }) => [
    name,
    type,
    is_default ? 'yes' : 'no',
    auth_url,
    id,
    describeLabels(labels),
  ]);
  return {
    json: vims,
    print() {
      if (vims.length > 0) printTable(['NAME', 'TYPE', 'DEFAULT', 'ADDRESS', 'ID', 'LABELS'], rows);
      else if (selector) printLines('No VIM matches.');
      else printLines('No VIM is registered. `gybe vim add` registers one.');
    },
  };
}

export async function deleteVim(session: Session, text: string): Promise<Result> {
  const { api, isDryRun } = session;
  const vim = await resolveVim(api, text);
  await (isDryRun
    ? requireUnused(api, vim.id)
    : api.delete('DELETE /v1.0/vims/{id}', { params: { id: vim.id } }));
  return told(session, { vim }, `${isDryRun ? 'Would delete' : 'Deleted'} VIM ${vim.name}.`);
}

async function requireUnused(api: ApiClient, id: string): Promise<void> {
  const filter = term('eq', 'instantiationState', 'INSTANTIATED');
  const running = await api.list('GET /vnflcm/v2/vnf_instances', {
    filter,
    fields: 'vimConnectionInfo',
  });
  const user = running.find(({ vimConnectionInfo = {} }) =>
    Object.values(vimConnectionInfo).some(({ vimId }) => vimId === id),
  );
  if (user) throw new Error(`VIM ${id} is in use by VNF instance ${user.id}.`);
}
