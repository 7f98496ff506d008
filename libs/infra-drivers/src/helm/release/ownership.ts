import {
  instanceIdIn,
  isAdoption,
  isReleaseName,
  Problem,
  RELEASE_NAME_RULE,
  type JsonObject,
} from '@gybe/sol-models';
import type { ReleaseQuery } from '../../driver.js';
import type { PlanRequest } from '../../plan-request.js';
import type { InstanceReader, ReleaseId } from '../../kubernetes/api/client.js';
import { releaseNameOf } from '../../kubernetes/ownership.js';
import { problem, readNamespace } from '../../kubernetes/parameters.js';
import type { HelmDeployment } from '../plan-data.js';
import { findRevisions, ForeignRelease, listRevisions } from './revisions.js';

// Helm's objects name their release, and the release's record names its instance. Anyone may choose
// a release's name, so nothing is read as the instance's or written until the record has been checked.

export function readReleaseName(name: unknown): string {
  if (typeof name === 'string' && isReleaseName(name)) return name;
  throw problem(`helm_release_name must be ${RELEASE_NAME_RULE}`);
}

/** Returns `undefined` for a release that has Tacker's name. */
export function releaseOf(deployment: HelmDeployment): ReleaseId | undefined {
  const { releaseName: name, namespace, managedBy } = deployment;
  if (name === undefined) return undefined;
  return managedBy === undefined ? { name, namespace } : { name, namespace, mode: 'observing' };
}

/** An instantiation names the release, and no later request can rename it. */
export function releaseIn(
  request: PlanRequest<HelmDeployment>,
  instanceId: string,
): ReleaseId | undefined {
  const params = ('additionalParams' in request && request.additionalParams) || {};
  const release = 'deployment' in request ? releaseOf(request.deployment) : undefined;
  const current = releaseNameOf({ instanceId, release });
  const name = readReleaseName(params.helm_release_name ?? current);
  if (request.operation === 'INSTANTIATE' && isAdoption(params)) {
    const observes = params.helm_observe === true;
    return adoptedRelease({ releaseName: name, namespace: namespaceIn(params), observes });
  }
  if (name === current) return release;
  if (request.operation !== 'INSTANTIATE') {
    throw problem(`helm_release_name must stay ${current}, since Helm cannot rename a release`);
  }
  if (instanceIdIn(name)) throw problem("helm_release_name is made of another instance's id");
  return { name, namespace: namespaceIn(params) };
}

export function adoptedRelease({ releaseName, namespace, observes }: ReleaseQuery): ReleaseId {
  const mode = observes ? 'observing' : 'adopting';
  return { name: readReleaseName(releaseName), namespace: namespaceIn({ namespace }), mode };
}

function namespaceIn({ namespace }: JsonObject): string {
  return readNamespace(namespace ?? '') ?? 'default';
}

/**
 * Resolves to the refusal, if the release is someone else's. Tacker's name is the instance's alone,
 * and an observed release is meant to be someone else's, so those are spared the read.
 */
export async function findForeign(kube: InstanceReader): Promise<ForeignRelease | undefined> {
  try {
    const { release } = kube;
    if (release && release.mode !== 'observing') await listRevisions(kube, release.namespace);
    return undefined;
  } catch (error) {
    if (error instanceof ForeignRelease) return error;
    throw error;
  }
}

export function unlessForeign(error: unknown): undefined {
  if (!(error instanceof ForeignRelease)) throw error;
  return undefined;
}

/** An instantiation that was given up may have left a release, which another name would orphan. */
export async function refuseSecondRelease(
  kube: InstanceReader,
  earlier: HelmDeployment,
): Promise<void> {
  const [{ instanceId }, release] = [kube, releaseOf(earlier)];
  if (release?.name === kube.release?.name && release?.namespace === kube.release?.namespace)
    return;
  const name = releaseNameOf({ instanceId, release });
  const latest = (await findRevisions(kube, earlier.namespace, name)).at(-1);
  if (!latest || (release && latest.instanceId !== instanceId)) return;
  throw new Problem(
    409,
    `An earlier attempt has left Helm release ${name} in namespace ${earlier.namespace}. ` +
      'Give that name and namespace again, or uninstall it.',
  );
}
