import {
  listed,
  undeclaredProperties,
  VIM_KINDS,
  type LcmRequest,
  type VimConnections,
} from '@gybe/sol-models';
import type { PlanContext } from './operation.js';

const LINKS = ['extVirtualLinks', 'extManagedVirtualLinks'];

/** Tells of what Tacker accepts too, and has no effect with this package or on this kind of VIM. */
export async function notesOnRequest(
  request: LcmRequest,
  planning: PlanContext,
): Promise<string[]> {
  const unused = request.operation === 'INSTANTIATE' ? Object.keys(planning.vims).slice(1) : [];
  return [
    ...listed('Only the first entry of vimConnectionInfo is used, and not', unused),
    ...listed('These fields have an effect only on OpenStack', idleLinks(request, planning.vims)),
    ...listed(
      'The descriptor does not declare these vnfConfigurableProperties, so they are only stored',
      await undeclaredIn(request, planning),
    ),
  ];
}

function idleLinks({ params }: LcmRequest, vims: VimConnections): string[] {
  const [vim] = Object.values(vims);
  if (vim && VIM_KINDS.get(vim.vimType)?.vnfc === 'server') return [];
  return Object.entries(params).flatMap(([name, links]) =>
    LINKS.includes(name) && Array.isArray(links) && links.length > 0 ? name : [],
  );
}

async function undeclaredIn({ params }: LcmRequest, { before, openPackage }: PlanContext) {
  const properties = 'vnfConfigurableProperties' in params && params.vnfConfigurableProperties;
  if (!properties) return [];
  const vnfdId = ('vnfdId' in params ? params.vnfdId : undefined) ?? before.instance.vnfdId;
  return undeclaredProperties((await openPackage(vnfdId)).vnfd, properties);
}
