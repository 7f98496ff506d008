import { isJsonObject } from '@gybe/sol-models';
import type { KubernetesDeployment } from '../../kubernetes/plan-data.js';
import type { HelmDeployment } from '../plan-data.js';

/** The record of an instance that is several releases. Its other fields are the sums of theirs. */
export interface ReleaseList extends KubernetesDeployment {
  /** They are in the order of installation, and share a namespace. */
  releases: HelmDeployment[];
}

export function isReleaseList(record: unknown): record is ReleaseList {
  return isJsonObject(record) && 'releases' in record;
}

/** The record may be any driver's. */
export function releasesIn(record: unknown): HelmDeployment[] {
  if (isReleaseList(record)) return record.releases;
  return isJsonObject(record) && 'chart' in record ? [record as unknown as HelmDeployment] : [];
}

export function listOf(releases: HelmDeployment[]): ReleaseList {
  return {
    namespace: releases[0]?.namespace ?? '',
    files: [],
    layers: releases.flatMap(({ layers }) => layers),
    workloads: releases.flatMap(({ workloads }) => workloads),
    leftovers: releases.flatMap(({ leftovers = [] }) => leftovers),
    releases,
  };
}
