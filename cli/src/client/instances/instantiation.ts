import {
  CHART,
  chooseFlavour,
  deployedBy,
  deriveParams,
  type Derived,
  type OpenedPackage,
} from '@gybe/csar';
import {
  lcmRequestReader,
  vimTypeOfRegistration,
  type InstantiateVnfRequest,
  type VnfInstance,
  type VimDocument,
} from '@gybe/sol-models';
import { requireReleaseName } from '../../sources/describe.js';
import type { Preview } from '../operations/preview.js';
import type { PackageSource } from '../packages/upload.js';
import type { Target } from '../vims/target.js';
import { requireNoChartOptions, type StatedRequest } from './stated-request.js';

const readStated = lcmRequestReader('INSTANTIATE', { subject: 'The request', isPartial: true });
const readRequest = lcmRequestReader('INSTANTIATE', { subject: 'The request' });

export interface Instantiation extends Omit<Derived, 'params'> {
  request: InstantiateVnfRequest;
}

/** All that a deployment needs. */
export interface DeployPlan extends Instantiation, Target {
  name: string;
  source: PackageSource;
  /** Gybe has just written the package, from these very values. */
  isWritten: boolean;
  /** An instance of that name that is not instantiated. */
  existing?: VnfInstance;
}

/** Completes a request from the package. `defaults` serve where nothing else names those. */
export function instantiationOf(
  source: OpenedPackage,
  stated: StatedRequest,
  defaults: { namespace?: string; release: string },
): Instantiation {
  // A misspelt field comes first, as it would otherwise show as a choice that was left open.
  const { warnings } = readStated(structuredClone(stated));
  const { flavourId } = stated;
  const flavour = chooseFlavour(
    source.csar.vnfd,
    typeof flavourId === 'string' ? flavourId : undefined,
  );
  const { params, objects, notes } = deriveParams(source, flavour, stated.additionalParams);
  const isChart = CHART in params || Boolean(flavour.mciops?.charts.length);
  if (!isChart) requireNoChartOptions(params);
  const { namespace, release } = defaults;
  const { helm_release_name: name = release } = params;
  const additionalParams = {
    ...(namespace && !objects.some((object) => object.namespace) && { namespace }),
    ...params,
    ...(isChart && typeof name === 'string' && { helm_release_name: requireReleaseName(name) }),
  };
  const request = readRequest({ flavourId: flavour.id, ...stated, additionalParams }).params;

  const level = request.instantiationLevelId;
  if (level !== undefined && !flavour.levels.has(level)) {
    const known = [...flavour.levels.keys()].join(', ') || 'none';
    throw new Error(`Flavour ${flavour.id} has no level '${level}'. It has: ${known}.`);
  }
  return { request, objects, notes: [...warnings, ...notes] };
}

/** The API only warns of such a VDU, as packages for Tacker rely on that. */
export function requireMatchedVdus({ unmatchedVdus = [], workloads = [] }: Preview): void {
  if (unmatchedVdus.length === 0) return;
  const list = workloads.map(
    ({ kind, name, vduId }) => `${kind} ${name}${vduId ? ` (VDU ${vduId})` : ''}`,
  );
  throw new Error(
    `No workload matches VDU ${unmatchedVdus.join(', ')}. Name each VDU after its workload, or ` +
      `give a vdu_mapping in a --request file. The workloads are: ${list.join(', ') || 'none'}.`,
  );
}

export function describeRequest({
  flavourId,
  additionalParams = {},
}: InstantiateVnfRequest): string {
  const { namespace } = additionalParams;
  const [files] = Object.values(deployedBy(additionalParams));
  const place = typeof namespace === 'string' ? ` in namespace ${namespace}` : '';
  return `flavour ${flavourId}${place}${files ? `, from ${files.join(', ')}` : ''}`;
}

/** Without a VIM, the request has a connection of its own. */
export function onVim(request: InstantiateVnfRequest, vim?: VimDocument): InstantiateVnfRequest {
  if (!vim) return request;
  const usesHelm = /^true$/i.test(String(vim.extra.use_helm));
  const vimType = vimTypeOfRegistration(vim.type, usesHelm);
  if (vimType === undefined) throw new Error(`VIM ${vim.name} has the unknown type ${vim.type}.`);
  return { ...request, vimConnectionInfo: { default: { vimType, vimId: vim.id } } };
}
