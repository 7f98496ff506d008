import { isJsonObject } from '../json.js';
import type { VnfInstance } from './instance.js';

const HANDLES = ['computeResource', 'networkResource', 'storageResource', 'resourceHandle'];

/** The key of the connection that the instance uses. */
export function vimConnectionIdOf({ vimConnectionInfo = {} }: VnfInstance): string | undefined {
  return Object.keys(vimConnectionInfo)[0];
}

/** Names the connection in each ResourceHandle within `value` that names none. */
export function withVimConnectionId<T>(value: T, vimConnectionId: string | undefined): T {
  const named = (handle: unknown) =>
    isJsonObject(handle) ? { vimConnectionId, ...handle } : handle;
  if (vimConnectionId === undefined) return value;
  return rewrite(value, (name, field) => (HANDLES.includes(name) ? named(field) : field)) as T;
}

/** What clients and drivers write in these is never taken for the standard's attributes. */
export const FREE_FORM: ReadonlySet<string> = new Set([
  'accessInfo',
  'additionalParams',
  'extensions',
  'extra',
  'interfaceInfo',
  'metadata',
  'userDefinedData',
  'vnfConfigurableProperties',
  'vnfcConfigurableProperties',
]);

/** A copy in which `change` has been applied to each of the standard's attributes, at any depth. */
export function rewrite(
  value: unknown,
  change: (name: string, field: unknown) => unknown,
): unknown {
  if (Array.isArray(value)) return value.map((element) => rewrite(element, change));
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).map(([name, field]): [string, unknown] => {
    const changed = change(name, field);
    return [name, FREE_FORM.has(name) ? changed : rewrite(changed, change)];
  });
  return Object.fromEntries(fields);
}
