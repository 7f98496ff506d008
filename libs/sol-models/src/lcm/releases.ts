import type { JsonObject } from '../json.js';
import { isSwitchedOn, type VnfInstance } from './instance.js';
import type { LcmRequest } from './requests.js';

// A Helm release that runs already comes to Gybe by an instantiation, and leaves it by a termination.
// Neither starts or stops anything, and an NFVO hears of both as it does of any other.

export const DISOWNING: LcmRequest = {
  operation: 'TERMINATE',
  params: { terminationType: 'GRACEFUL', additionalParams: { helm_disown: true } },
};

/** Tells whether an instantiation with these `additionalParams` takes a release as it finds it. */
export function isAdoption(additionalParams: JsonObject = {}): boolean {
  return additionalParams.helm_adopt === true || additionalParams.helm_observe === true;
}

/** In Tacker's v1, this one of the `additionalParams` lists the releases to install. */
export const RELEASE_LIST = 'using_helm_install_param';

export function namesReleaseList(additionalParams: JsonObject = {}): boolean {
  return RELEASE_LIST in additionalParams && isSwitchedOn(additionalParams.use_helm ?? true);
}

/** Tells whether a termination with these `additionalParams` leaves its release running. */
export function isDisowning(additionalParams: JsonObject = {}): boolean {
  return additionalParams.helm_disown === true;
}

/** Tells whether the request changes only who manages a release. */
export function isHandover({ operation, params }: LcmRequest): boolean {
  if (operation === 'INSTANTIATE') return isAdoption(params.additionalParams);
  return operation === 'TERMINATE' && isDisowning(params.additionalParams);
}

/** Returns the instance's Helm release. `managedBy` names who manages one that Gybe only observes. */
export function releaseOfInstance({ instantiatedVnfInfo }: VnfInstance) {
  const {
    release_name: name,
    namespace,
    managed_by: manager,
  } = instantiatedVnfInfo?.metadata ?? {};
  if (typeof name !== 'string' || typeof namespace !== 'string') return undefined;
  return { name, namespace, managedBy: typeof manager === 'string' ? manager : undefined };
}

/** Tells whether the instance is one Helm release or several. */
export function hasReleases(instance: VnfInstance): boolean {
  const releases = instance.instantiatedVnfInfo?.metadata?.releases;
  return releaseOfInstance(instance) !== undefined || Array.isArray(releases);
}

/** Tacker names a release `vnf` and the instance's id without dashes. This reverses that. */
export function instanceIdIn(releaseName: string): string | undefined {
  const digits = /^vnf([0-9a-f]{32})$/.exec(releaseName)?.[1];
  return digits?.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
