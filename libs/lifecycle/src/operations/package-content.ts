import type { ChangePackageRequest, ModifyRequest } from '@gybe/infra-drivers';
import {
  carriedSize,
  flavourOf,
  namesReleaseList,
  isStopped,
  Problem,
  selfSizedLevels,
  type Flavour,
  type JsonObject,
} from '@gybe/sol-models';
import type { DecryptedInstance } from '@gybe/store';
import { abandonedChanges, readRestored } from '../revisions/rollback.js';
import { chartSettings, withNewDefaults } from './configuration.js';
import { instantiatedInfo, type OperationPlan, type PlanContext } from './operation.js';
import { withinSizeLimit } from './size-limits.js';

// The rules that are shared by the operations which deploy what a package contains.

const CHART = 'helm_chart_path';
const MANIFESTS = 'lcm-kubernetes-def-files';

/** What a flavour's `Mciop` nodes deploy, as the parameters that say so, unless the request does. */
export function withMciops({ id, mciops }: Flavour, params: JsonObject = {}): JsonObject {
  if (!mciops || CHART in params || MANIFESTS in params || namesReleaseList(params)) return params;
  const { charts, manifests } = mciops;
  if (charts.length > 0 && manifests.length > 0) {
    throw new Problem(422, `The Mciop nodes of flavour ${id} mix charts with plain manifests.`);
  }
  if (charts.length > 0) return { ...params, [CHART]: charts.length > 1 ? charts : charts[0] };
  return manifests.length > 0 ? { ...params, [MANIFESTS]: manifests } : params;
}

export function deploysCharts(flavour: Flavour, params: JsonObject | undefined): boolean {
  return CHART in withMciops(flavour, params) || namesReleaseList(params);
}

export function notesOnMciops({ mciops }: Flavour): string[] {
  return (mciops?.mappingScripts ?? []).map(
    (path) => `The parameter mapping script ${path} is not run. helm_parameters sets values.`,
  );
}

type PackageMove =
  | Pick<ModifyRequest, 'operation' | 'configPaths'>
  | Pick<
      ChangePackageRequest,
      'operation' | 'additionalParams' | 'links' | 'restores' | 'sizes' | 'snapshotData'
    >;

/** Plans the way to the package that `record` names. Its flavour and its scale levels stay. */
export async function moveToPackage(
  planning: PlanContext,
  record: DecryptedInstance,
  move: PackageMove,
): Promise<OperationPlan> {
  const { before, connect, openPackage } = planning;
  const { scaleStatus: levels, maxScaleLevels: oldLimits, ...info } = instantiatedInfo(record);
  const [current, next] = await Promise.all([
    openPackage(before.instance.vnfdId),
    openPackage(record.instance.vnfdId),
  ]);
  const flavour = flavourOf(next.vnfd, info.flavourId);
  const { vdus, ...scaling } = carriedSize(flavour, levels);
  const sizes = ('sizes' in move && move.sizes) || {};
  const { vnfConfigurableProperties: given } = record.instance;
  const properties =
    'restores' in move
      ? given
      : withNewDefaults(given, { from: current.vnfd, to: next.vnfd, flavour });

  const { driver, context } = connect();
  const {
    steps,
    deployment,
    provisional,
    desired,
    notes,
    matching,
    sizedVdus = [],
  } = await driver.plan(
    {
      ...move,
      vnfdId: record.instance.vnfdId,
      deployment: before.deployment,
      abandoned: await abandonedChanges(planning),
      vdus: vdus.map(({ vdu, count }) => ({ vdu, count: sizes[vdu.id] ?? count })),
      aspects: flavour.aspects,
      chartSettings: chartSettings(next.vnfd, flavour, properties),
      readArtifact: withinSizeLimit(next.readArtifact),
      readCurrentArtifact: current.readArtifact,
    },
    context,
  );

  const instantiatedVnfInfo = { ...info, ...(scaling.scaleStatus.length > 0 && scaling) };
  const instance = {
    ...record.instance,
    vnfConfigurableProperties: properties,
    instantiatedVnfInfo,
  };
  // The record may not have a scale by hand yet, which would then pass for the work of this change.
  const live = isStopped(before.instance)
    ? undefined
    : await driver.observe(before.deployment, context);
  const found = { ...record.replicas, ...live?.replicas };
  // A count that the request states is the size asked for, even if a scale by hand has anticipated it.
  const kept = Object.entries(found).filter(([id]) => !sizedVdus.includes(id));
  const outcome = { ...record, instance, deployment, replicas: Object.fromEntries(kept) };
  return withSelfSizedLevels({ steps, notes, provisional, desired, matching, outcome }, flavour);
}

/** Where the chart or manifest gives a VDU its size, the scale level follows that. */
export function withSelfSizedLevels(plan: OperationPlan, flavour: Flavour): OperationPlan {
  const { outcome, matching } = plan;
  const info = instantiatedInfo(outcome);
  if (!matching || !info.scaleStatus) return plan;
  const scaleStatus = selfSizedLevels(flavour, info.scaleStatus, matching.workloads);
  const instance = { ...outcome.instance, instantiatedVnfInfo: { ...info, scaleStatus } };
  return { ...plan, outcome: { ...outcome, instance } };
}

/**
 * Plans the way back to a revision's flavour and values. `record` names the revision's package
 * already. The scale levels stay.
 */
export async function planRollback(
  planning: PlanContext,
  record: DecryptedInstance,
  number: number,
  {
    additionalParams = {},
    links,
  }: Partial<Pick<ChangePackageRequest, 'additionalParams' | 'links'>> = {},
): Promise<OperationPlan> {
  const info = instantiatedInfo(record);
  const { flavourId = info.flavourId, deployment: restores } = await readRestored(planning, number);
  const instance = { ...record.instance, instantiatedVnfInfo: { ...info, flavourId } };
  // Another flavour has other steps, so the counting of levels starts afresh.
  const anchor = flavourId === info.flavourId ? record.anchor : undefined;
  const move = { operation: 'CHANGE_VNFPKG', additionalParams, links, restores } as const;
  return moveToPackage(planning, { ...record, instance, anchor }, move);
}
