import { isIPv6 } from 'node:net';
import { Optional, Type, type Static } from '@sinclair/typebox';
import { isJsonObject, type JsonObject } from '../json.js';
import { CallbackUri, SubscriptionAuthentication } from '../notifications/delivery.js';
import { Problem } from '../problem.js';
import { Fields } from '../schema-parts.js';
import { requestValidator } from '../validator.js';
import type { VnfInterface } from '../vnfd/model.js';
import type { InstantiatedVnfInfo, VnfInstance } from './instance.js';

// Where Gybe calls SOL002's interfaces: on a function itself, or on the system that manages it.

export const ENDPOINT_TYPES = ['VNF', 'MGMT'] as const;
export type EndpointType = (typeof ENDPOINT_TYPES)[number];

/** `url` is SOL013's `apiRoot`. A function's own may be left to its descriptor. */
export const VnfEndpoint = Fields({
  url: Optional(CallbackUri),
  authentication: Optional(SubscriptionAuthentication),
});
export type VnfEndpoint = Static<typeof VnfEndpoint>;

const VnfEndpoints = Fields({ vnf: Optional(VnfEndpoint), mgmt: Optional(VnfEndpoint) });

const readInstance = requestValidator(
  Type.Object({ extensions: Type.Object({ vnfEndpoints: VnfEndpoints }) }),
);

/**
 * Reads an entry of the instance's `extensions.vnfEndpoints`, and throws a 400 if any is malformed.
 * Only a decrypted instance has the credentials.
 */
export function endpointOf({ extensions }: VnfInstance, type: EndpointType): VnfEndpoint {
  const vnfEndpoints = structuredClone(extensions?.vnfEndpoints ?? {});
  const endpoints = readInstance({ extensions: { vnfEndpoints } }).extensions.vnfEndpoints;
  for (const [key, { url }] of Object.entries(endpoints)) {
    checkEndpointUrl(`extensions/vnfEndpoints/${key}/url`, url);
  }
  return endpoints[type === 'VNF' ? 'vnf' : 'mgmt'] ?? {};
}

/** Clients see the URL, so it may hold no login. The address rule is applied when it is called. */
export function checkEndpointUrl(field: string, text: string | undefined): void {
  if (text === undefined || isEndpointUrl(text)) return;
  throw new Problem(400, `'${field}' must be an http or https URL with no login and no query.`);
}

export function isEndpointUrl(text: string): boolean {
  const url = URL.parse(text);
  return !!url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname;
}

/**
 * The address that a descriptor gives one of the function's interfaces, or `undefined` if the
 * instance does not have it yet. With no host, it is that of the first target CP that has one.
 */
export function declaredUrl(
  declared: VnfInterface,
  { instantiatedVnfInfo: info }: VnfInstance,
): string | undefined {
  const { host, cpdIds } = declared;
  const namespace = info?.metadata?.namespace;
  const named =
    typeof namespace === 'string' ? host?.replaceAll(NAMESPACE_IN_HOST, namespace) : host;
  const address = named ?? (info && addressOfCp(info, cpdIds));
  if (address === undefined || address.includes(NAMESPACE_IN_HOST)) return undefined;
  return urlOf(declared, address);
}

export function urlOf({ scheme, port, path }: VnfInterface, host: string): string {
  return `${scheme}://${isIPv6(host) ? `[${host}]` : host}${port ? `:${port}` : ''}${path}`;
}

/** In a descriptor's `host`, this stands for the instance's Kubernetes namespace. */
export const NAMESPACE_IN_HOST = '{namespace}';

function addressOfCp(info: InstantiatedVnfInfo, cpdIds: string[]): string | undefined {
  const { extCpInfo = [], virtualCpInfo = [], vnfcResourceInfo = [] } = info;
  const cps = [
    ...extCpInfo,
    ...virtualCpInfo,
    ...vnfcResourceInfo.flatMap(({ vnfcCpInfo = [] }) => vnfcCpInfo),
  ];
  return cpdIds
    .flatMap((id) => cps.filter(({ cpdId }) => cpdId === id))
    .flatMap(({ cpProtocolInfo = [] }) => cpProtocolInfo)
    .flatMap(
      ({ ipOverEthernet, virtualCpAddress }) =>
        virtualCpAddress?.loadBalancerIp ??
        (ipOverEthernet?.ipAddresses ?? []).flatMap(({ addresses = [] }) => addresses),
    )[0];
}

/** An instance or a request as clients see it. Of an `authentication`, only `authType` is shown. */
export function withoutEndpointLogins<T extends { extensions?: unknown }>(owner: T): T {
  const { extensions } = owner;
  if (!isJsonObject(extensions) || !isJsonObject(extensions.vnfEndpoints)) return owner;
  const shown = Object.entries(extensions.vnfEndpoints).map(
    ([key, endpoint]): [string, unknown] => [key, publicEndpoint(endpoint)],
  );
  return { ...owner, extensions: { ...extensions, vnfEndpoints: Object.fromEntries(shown) } };
}

/** Lists what is shown, so that a credential under a misspelt name stays hidden. */
export function publicEndpoint(endpoint: unknown): JsonObject | null {
  if (!isJsonObject(endpoint)) return null;
  const { url, authentication } = endpoint;
  return {
    ...(url !== undefined && { url }),
    ...(isJsonObject(authentication) && { authentication: { authType: authentication.authType } }),
  };
}
