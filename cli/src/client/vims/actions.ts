import { describeLabels, IN_CLUSTER_URL } from '@gybe/sol-models';
import type { ApiClient } from '../api-client.js';
import { term } from '../filter.js';
import { listLabelled, patchLabels, readLabels } from '../labels.js';
import { printLines, printTable } from '../output.js';
import { told, type Result, type Session } from '../session.js';
import { readKubeconfig } from './kubeconfig.js';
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
  namespace?: string;
  name?: string;
  default?: boolean;
  label?: string[];
}

export async function addVim(session: Session, options: AddVimOptions): Promise<Result> {
  const { api, isDryRun } = session;
  api.keepToOwnProject();
  const labels = readLabels(options.label);
  const registration = await planRegistration(session, await readLogin(options), options);
  const { name, login, existing, currentDefault } = registration;
  const json = { action: existing ? 'update' : 'create' };
  const line = describeRegistration(registration, !isDryRun);
  if (isDryRun) {
    const is_default = options.default ?? (existing ? existing.is_default : !currentDefault);
    const vim = { name, auth_url: login.server, is_default };
    return told(session, { ...json, vim }, is_default ? `${line} It would be the default.` : line);
  }

  let vim = await register(session, registration);
  if (options.label) await patchLabels(api, 'vims', vim.id, labels);
  if (options.default && !vim.is_default) {
    if (currentDefault) await changeVim(api, currentDefault.id, { is_default: false });
    vim = await changeVim(api, vim.id, { is_default: true });
  }
  return told(session, { ...json, vim }, vim.is_default ? `${line} It is the default.` : line);
}

async function readLogin({
  kubeconfig,
  context,
  inCluster,
  namespace,
}: AddVimOptions): Promise<VimLogin> {
  if (inCluster) {
    const credentials = { in_cluster: true };
    return {
      type: 'kubernetes',
      name: 'in-cluster',
      server: IN_CLUSTER_URL,
      namespace,
      credentials,
    };
  }
  if (kubeconfig === undefined) throw new Error('Give --kubeconfig or --in-cluster.');
  const login = await readKubeconfig(kubeconfig, { context });
  return { ...login, namespace: namespace ?? login.namespace };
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
