import { appliedManifests, readSetLine } from '@gybe/infra-drivers';
import {
  isJsonObject,
  isPublicAccessKey,
  maskManifest,
  RELEASE_LIST,
  secretsAmong,
  type JsonObject,
  type VnfInstance,
} from '@gybe/sol-models';
import type { DecryptedInstance } from '@gybe/store';
import type { Job } from '../runner/job.js';

/**
 * The values that no error may quote. They include an earlier script's input, because that script's
 * notes are handed on, even to a hook whose instance has no VIM any more.
 */
export function secretsOf({ request, vims, grant }: Job, instance: VnfInstance): unknown[] {
  const {
    vimConnectionInfo: requested,
    additionalParams,
    vnfConfigurableProperties,
  }: JsonObject = request.params;
  const connections = [instance.vimConnectionInfo, vims, requested, grant?.vimConnectionInfo];
  const {
    helm_parameters,
    vdu_params,
    lcmCoordination,
    [RELEASE_LIST]: releases,
  }: JsonObject = { ...(additionalParams as JsonObject) };
  return [
    ...connections.flatMap(entriesIn).flatMap(credentialsIn),
    entriesIn(instance.extensions?.vnfEndpoints).map(({ authentication }) => authentication),
    isJsonObject(lcmCoordination) && lcmCoordination.endpoint,
    helm_parameters,
    entriesIn(releases).flatMap(valuesOfRelease),
    secretsAmong([instance.vnfConfigurableProperties, vnfConfigurableProperties]),
    entriesIn(vdu_params).map(({ vdu_id, ...logins }) => logins),
  ];
}

function entriesIn(collection: unknown): JsonObject[] {
  return Object.values(collection ?? {}).filter(isJsonObject);
}

function valuesOfRelease({ helmparameter = [] }: JsonObject): unknown[] {
  const lines = [helmparameter].flat().map(String);
  return lines.flatMap((line) => readSetLine(line).pairs.map(([, value]) => value));
}

function credentialsIn({ accessInfo }: JsonObject): unknown[] {
  const fields = isJsonObject(accessInfo) ? Object.entries(accessInfo) : [];
  return fields.flatMap(([key, value]) => (isPublicAccessKey(key) ? [] : [value]));
}

/** A script has the package and the VIM's credentials, so masks would hide nothing from it. */
export function withUnmaskedManifests(open: DecryptedInstance): DecryptedInstance {
  const info = open.instance.instantiatedVnfInfo;
  const masked = info?.metadata?.vdu_reses;
  if (!info || !isJsonObject(masked)) return open;
  const whole = appliedManifests(open.deployment);
  const vdu_reses = Object.fromEntries(
    Object.entries(masked).map(([vduId, manifest]) => [vduId, whole[vduId] ?? manifest]),
  );
  const instantiatedVnfInfo = { ...info, metadata: { ...info.metadata, vdu_reses } };
  return { ...open, instance: { ...open.instance, instantiatedVnfInfo } };
}

/** The texts of the instance's manifests that clients are not shown. */
export function maskedValuesOf({ deployment }: DecryptedInstance): string[] {
  const values: string[] = [];
  for (const manifest of Object.values(appliedManifests(deployment)).filter(isJsonObject)) {
    chooseMasks(manifest, maskManifest(manifest), (text) => values.push(text) > 0);
  }
  return values;
}

/**
 * Masks `values` in a manifest, or a part of one, that a script has copied to an attribute. The
 * store masks `vdu_reses` itself and encrypts the connections, so those stay whole for the next hook.
 */
export function withMaskedCopies(changes: JsonObject, values: readonly string[]): JsonObject {
  const known = new Set(values);
  const masked = chooseMasks(changes, maskManifest(changes), (text) => known.has(text));
  const { vimConnectionInfo, hookMetadata } = changes;
  const result: JsonObject = { ...(masked as JsonObject), vimConnectionInfo };
  if (isJsonObject(hookMetadata) && 'vdu_reses' in hookMetadata) {
    const { vdu_reses } = hookMetadata;
    result.hookMetadata = { ...(result.hookMetadata as JsonObject), vdu_reses };
  }
  return result;
}

/** Copies `whole`, taking the mask from `masked` for each text that `isHidden` picks. */
function chooseMasks(
  whole: unknown,
  masked: unknown,
  isHidden: (text: string) => boolean,
): unknown {
  if (typeof whole === 'string') return whole !== masked && isHidden(whole) ? masked : whole;
  if (Array.isArray(whole) && Array.isArray(masked)) {
    return whole.map((item, index) => chooseMasks(item, masked[index], isHidden));
  }
  if (!isJsonObject(whole) || !isJsonObject(masked)) return whole;
  return Object.fromEntries(
    Object.entries(whole).map(([key, value]) => [key, chooseMasks(value, masked[key], isHidden)]),
  );
}
