import {
  CHART,
  deriveParams,
  isForHeat,
  MANIFESTS,
  manifestsFor,
  readContents,
  Undecided,
  type OpenedPackage,
} from '@gybe/csar';
import type { FlavoursQuestion } from '@gybe/lifecycle';
import type { Flavour, FlavourOffer, JsonObject } from '@gybe/sol-models';
import type { PlanDependencies } from './planning/context.js';

/** Works out how each flavour of a package can be deployed, as `gybe deploy` does. */
export async function readFlavours(
  { library }: PlanDependencies,
  { vnfdId, project }: FlavoursQuestion,
): Promise<{ flavours: FlavourOffer[] }> {
  const csar = await library.open(vnfdId, project);
  const source = { csar, contents: await readContents(csar) };
  const flavours = [...csar.vnfd.flavours.values()].map((flavour) => ({
    id: flavour.id,
    levels: [...flavour.levels.keys()],
    defaultLevel: flavour.defaultLevelId,
    ...waysOf(source, flavour),
  }));
  return { flavours };
}

/** Where the package leaves a choice between charts and manifests, each is offered. */
function waysOf(source: OpenedPackage, flavour: Flavour): Pick<FlavourOffer, 'ways' | 'problem'> {
  const only = wayOf(source, flavour);
  if (!(only instanceof Undecided)) return { ways: [only] };
  const { charts, unusable } = source.contents;
  const files = unusable.length === 0 && charts.length > 0 ? manifestsFor(source, flavour) : [];
  const ways = [
    ...(files.length > 0 ? [{ [MANIFESTS]: files }] : []),
    ...charts.map((chart) => ({ [CHART]: chart })),
  ].flatMap((stated) => {
    const way = wayOf(source, flavour, stated);
    return way instanceof Undecided ? [] : way;
  });
  return { ways, problem: ways.length === 0 ? only.message : undefined };
}

function wayOf(source: OpenedPackage, flavour: Flavour, stated?: JsonObject) {
  try {
    const { params, objects } = deriveParams(source, flavour, stated);
    const isChart = CHART in params || Boolean(flavour.mciops?.charts.length);
    const isStack = isForHeat(source.csar) && !flavour.mciops && !(MANIFESTS in params);
    return {
      format: isChart ? 'chart' : isStack ? 'stack' : 'manifests',
      additionalParams: params,
      namespace: objects.find(({ namespace }) => namespace)?.namespace,
    } as const;
  } catch (error) {
    if (error instanceof Undecided) return error;
    throw error;
  }
}
