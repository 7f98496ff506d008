import { isJsonObject, type JsonObject } from '../json.js';
import { withoutCoordinationLogin } from './coordination.js';
import type { VnfInstance } from './instance.js';
import { MASK, SECRET_NAME } from './masks.js';
import { RELEASE_LIST } from './releases.js';
import { toVimMap, vimsWithoutCredentials } from './requested-vims.js';
import type { ChangeCurrentVnfPkgRequest, LcmRequest } from './requests.js';
import { withoutSecretProperties } from './secret-properties.js';
import type { VimConnectionInfo } from './vim-connection.js';
import { withoutEndpointLogins } from './vnf-endpoints.js';

/** Lists of `{name, value}`: a container's variables, and the headers of a probe or a hook. */
const NAMED_VALUES = new Set(['env', 'httpHeaders']);
/** Command lines of containers, probes and hooks. */
const WORD_LISTS = new Set(['command', 'args']);
/** Maps of free text. kubectl keeps a copy of the whole manifest in an annotation. */
const TEXT_MAPS = new Set(['annotations', 'volumeAttributes', 'options']);

/**
 * A workload's manifest in the same shape, without the values in which a Pod can be handed a
 * password. Only the workload knows which of them are secret, so all are masked.
 */
export function maskManifest(manifest: JsonObject): JsonObject {
  return mapValues(manifest, maskField);
}

/** Masks `instantiatedVnfInfo.metadata.vdu_reses`, where Tacker's clients expect the manifests. */
export function withMaskedManifests(instance: VnfInstance): VnfInstance {
  const info = instance.instantiatedVnfInfo;
  const manifests = info?.metadata?.vdu_reses;
  if (!info || !isJsonObject(manifests)) return instance;
  const metadata = { ...info.metadata, vdu_reses: mapValues(manifests, maskWithin) };
  return { ...instance, instantiatedVnfInfo: { ...info, metadata } };
}

function maskField(value: unknown, key: string): unknown {
  if (Array.isArray(value) && WORD_LISTS.has(key)) return value.map(() => MASK);
  if (Array.isArray(value) && NAMED_VALUES.has(key)) {
    return value.map((entry: unknown) =>
      isJsonObject(entry) && 'value' in entry ? { ...entry, value: MASK } : entry,
    );
  }
  if (isJsonObject(value) && TEXT_MAPS.has(key)) return mapValues(value, () => MASK);
  // A probe's path may have a token in its query, and a Git volume's URL a login.
  if (typeof value === 'string' && key === 'path') return value.replace(/\?.*/s, `?${MASK}`);
  if (typeof value === 'string' && key === 'repository') return MASK;
  return key === 'labels' || key === 'matchLabels' ? value : maskWithin(value);
}

function maskWithin(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(maskWithin);
  return isJsonObject(value) ? maskManifest(value) : value;
}

function mapValues(object: JsonObject, map: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

/** `name` is the key that the leaf, or the list with it, stands under. */
export function mapLeaves(
  node: unknown,
  map: (leaf: unknown, name: string) => unknown,
  name = '',
): unknown {
  if (Array.isArray(node)) return node.map((item) => mapLeaves(item, map, name));
  return isJsonObject(node)
    ? mapValues(node, (child, key) => mapLeaves(child, map, key))
    : map(node, name);
}

/** Gybe fills these leaves of a stack's `nfv`, and the instance's record shows them in any case. */
const STACK_LAYOUT = new Set([
  ...['computeFlavourId', 'vcImageId', 'locationConstraints', 'desired_capacity'],
  ...['network', 'fixed_ips', 'subnet', 'ip_address'],
]);

/** Tells whether a leaf of a stack's `nfv` holds what only a client can have put there. */
export function isGivenStackValue(leaf: unknown, name: string): boolean {
  return (typeof leaf === 'string' || typeof leaf === 'number') && !STACK_LAYOUT.has(name);
}

/** Where any given value may be a secret, all are masked. Otherwise their names decide. */
export function maskStackValues(nfv: unknown, which: 'given' | 'named'): unknown {
  const isSecret = (leaf: unknown, name: string) =>
    which === 'given' ? isGivenStackValue(leaf, name) : SECRET_NAME.test(name);
  return mapLeaves(nfv, (leaf, name) => (isSecret(leaf, name) ? MASK : leaf));
}

/** A request as `operationParams` shows it. */
export function publicParams(request: LcmRequest): JsonObject {
  const params =
    request.operation === 'CHANGE_VNFPKG' ? withoutLogins(request.params) : request.params;
  const hidden = withoutSecretProperties<JsonObject>(params);
  const shown = withoutCoordinationLogin(
    withoutEndpointLogins(withoutStackSecrets(withoutReleaseSecrets(withoutHelmValues(hidden)))),
  );
  if (!('vimConnectionInfo' in params) || !params.vimConnectionInfo) return shown;
  const vims = toVimMap<Partial<VimConnectionInfo> | null>(params.vimConnectionInfo);
  return { ...shown, vimConnectionInfo: vimsWithoutCredentials(vims) };
}

/** Tacker's `vdu_params` may hold the logins of VNFCs, so only their `vdu_id` is ever shown. */
function withoutLogins(request: ChangeCurrentVnfPkgRequest): ChangeCurrentVnfPkgRequest {
  const vduParams = request.additionalParams?.vdu_params?.map(({ vdu_id }) => ({ vdu_id }));
  if (!vduParams) return request;
  return { ...request, additionalParams: { ...request.additionalParams, vdu_params: vduParams } };
}

/** A request is shown before its Heat templates are read, which alone say what is hidden. */
function withoutStackSecrets(params: JsonObject): JsonObject {
  const { additionalParams } = params;
  if (!isJsonObject(additionalParams) || !additionalParams.nfv) return params;
  const nfv = maskStackValues(additionalParams.nfv, 'given');
  return { ...params, additionalParams: { ...additionalParams, nfv } };
}

/** Only the chart knows which of its values are secret, so all of them are masked. */
function withoutHelmValues(params: JsonObject): JsonObject {
  const { additionalParams } = params;
  if (!isJsonObject(additionalParams) || !additionalParams.helm_parameters) return params;
  const { helm_parameters: values } = additionalParams;
  const masked = isJsonObject(values)
    ? Object.fromEntries(Object.keys(values).map((key) => [key, MASK]))
    : MASK;
  return { ...params, additionalParams: { ...additionalParams, helm_parameters: masked } };
}

/**
 * Tacker's v1 has the values in each release's `helmparameter`, of which only the keys are shown.
 * A login in a repository's URL is refused, but only once the request is on record.
 */
function withoutReleaseSecrets(params: JsonObject): JsonObject {
  const { additionalParams } = params;
  if (!isJsonObject(additionalParams) || !(RELEASE_LIST in additionalParams)) return params;
  const maskLine = (line: unknown) => (/^[^=]+=/.exec(String(line))?.[0] ?? '') + MASK;
  const list = additionalParams[RELEASE_LIST];
  const masked = [list].flat().map((entry) => {
    if (!isJsonObject(entry)) return entry;
    const { helmparameter: lines, exthelmrepo_url: url } = entry;
    return {
      ...entry,
      ...(lines !== undefined && { helmparameter: [lines].flat().map(maskLine) }),
      ...(typeof url === 'string' && { exthelmrepo_url: url.replace(/\/\/[^/]*@/, `//${MASK}@`) }),
    };
  });
  return { ...params, additionalParams: { ...additionalParams, [RELEASE_LIST]: masked } };
}
