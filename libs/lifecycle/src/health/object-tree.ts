import {
  HEALTH_STATES,
  type FoundObject,
  type HealthStatus,
  type InstanceHealth,
  type InstanceObject,
  type VnfInstance,
} from '@gybe/sol-models';
import { judgeFinding, type HealthContext } from './judge.js';

/** Lists each object before those that it owns. An owner has the worst state among them. */
export function judgeObjects(
  found: FoundObject[],
  context: HealthContext,
  parentId?: string,
): InstanceObject[] {
  return found.flatMap(({ finding, hasEnded, children = [], ...facts }) => {
    const below = judgeObjects(children, context, facts.id);
    const own = finding && judgeFinding(finding, context);
    const living = new Set(children.flatMap((child) => (child.hasEnded ? [] : child.id)));
    const parts = below.filter(({ id }) => living.has(id));
    const rank = (status?: HealthStatus) => (status ? HEALTH_STATES.indexOf(status.state) : -1);
    const health = parts
      .map((part) => part.health && { state: part.health.state, since: part.health.since })
      .reduce((worst, each) => (rank(each) > rank(worst) ? each : worst), own);
    return [{ ...facts, parentId, health }, ...below];
  });
}

/** The tree of an instance whose VIM has no objects to read, or does not answer. */
export function objectsOnRecord(instance: VnfInstance, health: InstanceHealth): InstanceObject[] {
  const { vnfcResourceInfo = [] } = instance.instantiatedVnfInfo ?? {};
  const resources = new Map(vnfcResourceInfo.map((resource) => [resource.id, resource]));
  return health.vdus.flatMap(({ id: vduId, ready, desired, vnfcs, ...status }) => {
    const parentId = `VDU/${vduId}`;
    const below = vnfcs.map(({ id, restarts, ...health }): InstanceObject => {
      const { computeResource, metadata, zoneId } = resources.get(id) ?? {};
      const namespace = metadata?.namespace;
      const place = [metadata?.zone ?? zoneId, metadata?.host]
        .filter((part) => typeof part === 'string')
        .join(' · ');
      return {
        ...{ id, parentId, kind: 'VNFC', name: computeResource?.resourceId ?? id, namespace },
        ...{ health, restarts, host: place ? { name: place } : undefined },
      };
    });
    const health = { state: status.state, since: status.since };
    return [{ id: parentId, kind: 'VDU', name: vduId, vduId, health, ready, desired }, ...below];
  });
}

/** Gives each Pod or server that is on record the id by which a heal names it. */
export function withVnfcIds(objects: InstanceObject[], instance: VnfInstance): InstanceObject[] {
  const { vnfcInfo = [], vnfcResourceInfo = [] } = instance.instantiatedVnfInfo ?? {};
  const vnfcIds = new Map(vnfcInfo.map(({ id, vnfcResourceInfoId }) => [vnfcResourceInfoId, id]));
  const placeOf = (namespace: string | undefined, name: string) => `${namespace ?? ''}/${name}`;
  const byPlace = new Map(
    vnfcResourceInfo.map(({ id, computeResource, metadata }) => [
      placeOf(metadata.namespace, computeResource.resourceId),
      vnfcIds.get(id),
    ]),
  );
  return objects.map((object) =>
    object.kind === 'Pod' || object.kind === 'VNFC'
      ? { ...object, vnfcId: byPlace.get(placeOf(object.namespace, object.name)) }
      : object,
  );
}
