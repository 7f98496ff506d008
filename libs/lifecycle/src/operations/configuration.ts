import { isDeepStrictEqual } from 'node:util';
import type { ChartSettings } from '@gybe/infra-drivers';
import {
  configurationWays,
  flavourOf,
  hasReleases,
  modifyInstance,
  namesWithWay,
  pickProperties,
  secretsAmong,
  vendorProperties,
  withPropertiesOf,
  type Flavour,
  type JsonObject,
  type Vnfd,
  type VnfInfoModificationRequest,
  type VnfInstance,
} from '@gybe/sol-models';
import { listRevisions, readRevisionContent, type DecryptedInstance } from '@gybe/store';
import { instantiatedInfo, type PlanContext } from './operation.js';

// The rules by which `vnfConfigurableProperties` are part of what is asked of a function.

/** What the properties set in the flavour's chart. Every plan that brings a package is given it. */
export function chartSettings(
  vnfd: Vnfd,
  flavour: Flavour,
  properties: JsonObject | undefined,
): ChartSettings {
  const { chart } = configurationWays(vnfd, flavour);
  const given = pickProperties(properties, Object.keys(chart));
  return {
    values: Object.entries(chart).flatMap(([property, path]) =>
      Object.hasOwn(given, property) ? { property, path, value: given[property] } : [],
    ),
    hidden: secretsAmong(given),
  };
}

/**
 * Tells by which ways a PATCH changes what the running function is given. It goes by the instance's
 * record, because an admission cannot open a package.
 */
export function reconfigurationBy(
  request: VnfInfoModificationRequest,
  { instance, configurationWays: ways }: DecryptedInstance,
): { chart: boolean; api: boolean } {
  if (!ways || request.vnfConfigurableProperties === undefined) return { chart: false, api: false };
  const after = modifyInstance(instance, request, undefined);
  return {
    chart:
      hasReleases(instance) && changedAmong(Object.keys(ways.chart), instance, after).length > 0,
    api: changedAmong(ways.api, instance, after).length > 0,
  };
}

export function changedAmong(names: string[], before: VnfInstance, after: VnfInstance): string[] {
  const [old, next] = [before, after].map(
    (each) => new Map(Object.entries(pickProperties(each.vnfConfigurableProperties, names))),
  );
  return names.filter((name) => !isDeepStrictEqual(old?.get(name), next?.get(name)));
}

/** Gives a property that is new with a package that package's default, unless it has a value. */
export function withNewDefaults(
  properties: JsonObject | undefined,
  { from, to, flavour }: { from: Vnfd; to: Vnfd; flavour: Flavour },
): JsonObject | undefined {
  const known = new Set(vendorProperties(from));
  const names = namesWithWay(configurationWays(to, flavour)).filter((name) => !known.has(name));
  const set = pickProperties(properties, names);
  const defaults = { ...to.configurableProperties, ...flavour.configurableProperties };
  const unset = names.filter((name) => !Object.hasOwn(set, name));
  return withPropertiesOf(properties, defaults, unset);
}

/**
 * The instance with the properties that an earlier revision gave the function. The others, such as
 * the switches of automation, stay.
 */
export async function withRevisionProperties(
  { before, read, openPackage }: PlanContext,
  number: number,
): Promise<DecryptedInstance> {
  const { revision, properties } = await read(async (session) => {
    const revisions = await listRevisions(session, before.instance.id);
    const found = revisions.find((each) => each.number === number);
    const stored = found && (await readRevisionContent(session, found, 'properties'));
    return { revision: found, properties: stored };
  });
  if (!revision || !properties) return before;
  const { vnfd } = await openPackage(revision.vnfdId);
  const flavour = flavourOf(
    vnfd,
    revision.document.flavourId ?? instantiatedInfo(before).flavourId,
  );
  const vnfConfigurableProperties = withPropertiesOf(
    before.instance.vnfConfigurableProperties,
    properties,
    namesWithWay(configurationWays(vnfd, flavour)),
  );
  return { ...before, instance: { ...before.instance, vnfConfigurableProperties } };
}
