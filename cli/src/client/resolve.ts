import type { ReplyOf } from '@gybe/api-server';
import type { VnfInstance } from '@gybe/sol-models';
import type { ApiClient } from './api-client.js';
import { term } from './filter.js';
import { activeOperations, latestOperations, type Operation } from './operations/listing.js';
import { verdictOn } from './operations/follow.js';

// From what a person types to the one resource that it means. A name wins over an id's prefix.

export const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const ID_PREFIX = /^[0-9a-f][0-9a-f-]{3,}$/;
const MAX_LISTED = 5;

export function isPrefixOf(id: string, text: string): boolean {
  return ID_PREFIX.test(text) && id.startsWith(text);
}

/** Undefined if there is none. Throws if there are several. */
export function theOnly<T extends { id: string }>(matches: T[], kinds: string, text: string) {
  if (matches.length < 2) return matches[0];
  const ids = matches.slice(0, MAX_LISTED).map(({ id }) => id);
  const more = matches.length > MAX_LISTED ? ' and more' : '';
  throw new Error(`'${text}' matches ${matches.length} ${kinds}: ${ids.join(', ')}${more}.`);
}

export async function findInstanceNamed(api: ApiClient, name: string) {
  const query = { filter: term('eq', 'vnfInstanceName', name), all_fields: 'true' };
  return theOnly(await api.list('GET /vnflcm/v2/vnf_instances', query), 'instances', name);
}

export async function resolveInstance(api: ApiClient, text: string): Promise<VnfInstance> {
  const byId = () => findById(api, '/vnflcm/v2/vnf_instances', 'instances', text);
  const byName = () => findInstanceNamed(api, text);
  // A whole id comes first, so that no name can hide an instance.
  const [first, second] = UUID.test(text) ? [byId, byName] : [byName, byId];
  const instance = (await first()) ?? (await second());
  if (instance) return instance;
  throw new Error(`No instance has the name or id '${text}'. \`gybe list\` shows them.`);
}

/** An instance's name or whole id stands for its latest operation. */
export async function resolveOperation(api: ApiClient, text: string): Promise<Operation> {
  const named = UUID.test(text) ? undefined : await findInstanceNamed(api, text);
  const operation =
    (!named && (await findById(api, '/vnflcm/v2/vnf_lcm_op_occs', 'operations', text))) ||
    (await latestOperations(api, 1, [term('eq', 'vnfInstanceId', named?.id ?? text)]))[0];
  if (operation) return operation;
  throw new Error(`No operation has the id or instance '${text}'. \`gybe ops\` shows them.`);
}

export async function findPackageByVnfd(api: ApiClient, vnfdId: string) {
  const query = { filter: term('eq', 'vnfdId', vnfdId), fields: 'checksum' };
  return theOnly(await api.list('GET /vnfpkgm/v1/vnf_packages', query), 'packages', vnfdId);
}

export async function findPackage(api: ApiClient, text: string) {
  return (
    (await findPackageByVnfd(api, text)) ??
    findById(api, '/vnfpkgm/v1/vnf_packages', 'packages', text)
  );
}

type Collection =
  '/vnflcm/v2/vnf_instances' | '/vnflcm/v2/vnf_lcm_op_occs' | '/vnfpkgm/v1/vnf_packages';

async function findById<Path extends Collection>(
  api: ApiClient,
  path: Path,
  kinds: string,
  text: string,
) {
  const read = (id: string) =>
    api.find<`GET ${Collection}/{id}`>(`GET ${path}/{id}`, { params: { id } }) as Promise<
      ReplyOf<`GET ${Path}/{id}`> | undefined
    >;
  if (UUID.test(text)) return read(text);
  if (!ID_PREFIX.test(text)) return undefined;
  const holders = await api.list<`GET ${Collection}`>(`GET ${path}`, {
    filter: term('cont', 'id', text),
  });
  const matches = holders.filter(({ id }) => isPrefixOf(id, text));
  const match = theOnly(matches, kinds, text);
  return match && read(match.id);
}

/** An instance's record says nothing of the operation that is changing it. */
export async function requireIdle(api: ApiClient, { id, vnfInstanceName = id }: VnfInstance) {
  const [active] = await activeOperations(api, id);
  if (active) throw new Error(`${vnfInstanceName} is busy. ${verdictOn(active)}`);
}

/** The instance that `text` names, if it is running and free for another operation. */
export async function resolveRunning(api: ApiClient, text: string): Promise<VnfInstance> {
  const instance = await resolveInstance(api, text);
  await requireIdle(api, instance);
  if (instance.instantiationState === 'INSTANTIATED') return instance;
  throw new Error(`${text} is not instantiated. \`gybe deploy --name\` brings it up.`);
}

/** Keeps the query well within the length of a request line. */
const IDS_AT_ONCE = 100;

/** Resolves to a function that gives an instance's name, or its id if it has none or is gone. */
export async function instanceNames(api: ApiClient, ids: (string | undefined)[]) {
  const wanted = [...new Set(ids)].filter((id): id is string => /^[\w-]{1,64}$/.test(id ?? ''));
  const names = new Map<string | undefined, string | undefined>();
  for (let start = 0; start < wanted.length; start += IDS_AT_ONCE) {
    const filter = term('in', 'id', ...wanted.slice(start, start + IDS_AT_ONCE));
    for (const { id, vnfInstanceName } of await api.list('GET /vnflcm/v2/vnf_instances', {
      filter,
    })) {
      names.set(id, vnfInstanceName);
    }
  }
  return (id: string | undefined) => names.get(id) ?? id;
}
