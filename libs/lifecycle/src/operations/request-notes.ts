import {
  configurationWays,
  flavourOf,
  hasReleases,
  isAdoption,
  listed,
  pickProperties,
  shadowedProperties,
  undeclaredProperties,
  vendorProperties,
  VIM_KINDS,
  type Flavour,
  type LcmRequest,
  type VimConnections,
  type VnfInstance,
} from '@gybe/sol-models';
import { changedAmong } from './configuration.js';
import type { PlanContext } from './operation.js';
import { deploysCharts } from './package-content.js';

const LINKS = ['extVirtualLinks', 'extManagedVirtualLinks'];
/** The standard's own properties that are meant for the function, which Gybe has no way for. */
const UNSENT = ['vnfmInterfaceInfo', 'vnfmOauthServerInfo', 'vnfOauthServerInfo'];

/** Tells of what Tacker accepts too, and has no effect with this package or on this kind of VIM. */
export async function notesOnRequest(
  request: LcmRequest,
  planning: PlanContext,
  after: VnfInstance,
): Promise<string[]> {
  const unused = request.operation === 'INSTANTIATE' ? Object.keys(planning.vims).slice(1) : [];
  return [
    ...listed('Only the first entry of vimConnectionInfo is used, and not', unused),
    ...listed('These fields have an effect only on OpenStack', idleLinks(request, planning.vims)),
    ...listed('The vnfcConfigurableProperties of these VNFCs are only stored', vnfcsIn(request)),
    ...(await notesOnProperties(request, planning, after)),
  ];
}

function idleLinks({ params }: LcmRequest, vims: VimConnections): string[] {
  const [vim] = Object.values(vims);
  if (vim && VIM_KINDS.get(vim.vimType)?.vnfc === 'server') return [];
  return Object.entries(params).flatMap(([name, links]) =>
    LINKS.includes(name) && Array.isArray(links) && links.length > 0 ? name : [],
  );
}

function vnfcsIn({ operation, params }: LcmRequest): string[] {
  const changes = operation === 'MODIFY_INFO' ? params.vnfcInfoModifications : [];
  return (changes ?? []).map(({ id }) => id);
}

/** Says which of the properties that a request sets the running function is not given. */
async function notesOnProperties(
  request: LcmRequest,
  { before, openPackage }: PlanContext,
  after: VnfInstance,
): Promise<string[]> {
  const { params } = request;
  const patch = 'vnfConfigurableProperties' in params && params.vnfConfigurableProperties;
  if (!patch) return [];
  const { vnfd } = await openPackage(after.vnfdId);
  const undeclared = listed(
    'The descriptor does not declare these vnfConfigurableProperties, so they are only stored',
    undeclaredProperties(vnfd, patch),
  );
  const info = after.instantiatedVnfInfo;
  if (!info || after.instantiationState !== 'INSTANTIATED') return undeclared;

  const flavour = flavourOf(vnfd, info.flavourId);
  const { chart, api } = configurationWays(vnfd, flavour);
  const delivered = [...(setsValues(request, flavour, after) ? Object.keys(chart) : []), ...api];
  const stored = [...vendorProperties(vnfd), ...UNSENT].filter((name) => !delivered.includes(name));
  const inner = { additionalConfigurableProperties: patch.additionalConfigurableProperties };
  const shadowed = shadowedProperties(after.vnfConfigurableProperties);
  return [
    ...undeclared,
    ...listed(
      'These vnfConfigurableProperties are stored, and only a hook script can apply them',
      changedAmong(Object.keys(pickProperties(patch, stored)), before.instance, after),
    ),
    ...listed(
      'These additionalConfigurableProperties have no effect, as they are also set a level above',
      Object.keys(pickProperties(inner, shadowed)),
    ),
  ];
}

/** An instance has its releases on record only once they are installed. */
function setsValues({ operation, params }: LcmRequest, flavour: Flavour, after: VnfInstance) {
  if (operation !== 'INSTANTIATE') return hasReleases(after);
  return isAdoption(params.additionalParams) || deploysCharts(flavour, params.additionalParams);
}
