import {
  flavourOf,
  isPublicAccessKey,
  Problem,
  requestedSize,
  toVimMap,
  type InstantiateVnfRequest,
  type VimConnectionInfo,
  type VnfInstance,
} from '@gybe/sol-models';
import { findVimOrDefault, type StoreView } from '@gybe/store';
import type { ApiContext } from '../context.js';

/** v1 refuses an unknown flavour, level, VIM or region at once, where v2 answers 202 first. */
export async function settleInstantiation(
  { readDescriptor }: ApiContext,
  view: StoreView,
  { vnfdId }: VnfInstance,
  request: InstantiateVnfRequest,
): Promise<InstantiateVnfRequest> {
  const vnfd = await readDescriptor(view, vnfdId);
  if (vnfd) requestedSize(flavourOf(vnfd, request.flavourId), request);

  const vims = toVimMap<VimConnectionInfo>(request.vimConnectionInfo ?? {});
  const [key, first] = Object.entries(vims)[0] ?? [];
  if (key === undefined || !first || describesOwnVim(first)) return request;
  return { ...request, vimConnectionInfo: { ...vims, [key]: await registered(view, first) } };
}

/** v1's clients send a registered VIM's id along with parts that Tacker never reads. */
function describesOwnVim({ vimId, interfaceInfo, accessInfo = {} }: VimConnectionInfo): boolean {
  const hasEndpoint = interfaceInfo?.endpoint !== undefined;
  const hasCredentials = Object.keys(accessInfo).some((key) => !isPublicAccessKey(key));
  return vimId === undefined ? hasEndpoint || hasCredentials : hasEndpoint && hasCredentials;
}

/** A reference to the VIM that the entry names, or else to the default one. */
async function registered(view: StoreView, entry: VimConnectionInfo): Promise<VimConnectionInfo> {
  const vim = await view.read((session) => findVimOrDefault(session, entry.vimId));
  if (!vim) {
    const fault = entry.vimId
      ? `VIM ${entry.vimId}, which is not registered`
      : 'no VIM, and none is the default';
    throw new Problem(400, `'vimConnectionInfo' names ${fault}.`);
  }
  const { id: vimId, placement_attr } = vim.document;
  const { vimType, accessInfo } = vim.connection;
  const regions = accessInfo?.region === undefined ? placement_attr.regions : [accessInfo.region];
  const region = entry.accessInfo?.region;
  if (region === undefined || regions.some((known) => known === region)) return { vimType, vimId };
  throw new Problem(
    400,
    `'accessInfo/region' is not a region that VIM ${vimId} is registered for.`,
  );
}
