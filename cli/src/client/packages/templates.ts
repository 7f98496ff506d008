import { buffer } from 'node:stream/consumers';
import { deployedBy, MAX_CHART_BYTES, type Csar, type OpenedPackage } from '@gybe/csar';
import {
  readBaseHot,
  readChart,
  readManifests,
  type Chart,
} from '@gybe/infra-drivers/package-readers';
import {
  packagePath,
  parseHeatTemplate,
  SourceError,
  type Flavour,
  type JsonObject,
} from '@gybe/sol-models';

const TOP_TEMPLATE = /^BaseHOT\/[^/]+\/[^/.][^/]*\.ya?ml$/i;
const NESTED_FILE = /^BaseHOT\/[^/]+\/nested\/[^/.][^/]*\.ya?ml$/i;

/**
 * Parses what otherwise only Heat or Helm would, at the first deployment. Nothing is rendered.
 * Resolves to the faults of archives, which need not be charts unless a flavour deploys them.
 */
export async function checkTemplates({ csar, contents }: OpenedPackage): Promise<SourceError[]> {
  const { files } = csar;
  for (const file of files.paths) {
    if (TOP_TEMPLATE.test(file)) parseHeatTemplate(await files.readText(file), file);
    else if (NESTED_FILE.test(file)) {
      // It may be a script's data, which `get_file` reads.
      const text = await files.readText(file);
      if (/^heat_template_version:/m.test(text)) parseHeatTemplate(text, file);
    }
  }
  const faults: SourceError[] = [];
  for (const chart of contents.charts) {
    await openChart(csar, chart).catch((error: unknown) => {
      const mayBeNoChart = error instanceof SourceError && error.line === undefined;
      if (!mayBeNoChart || !files.paths.has(chart)) throw error;
      faults.push(error);
    });
  }
  return faults;
}

/** Opens what a deployment of the flavour with `params` would, with the drivers' own readers. */
export async function checkDeployment(
  { csar }: OpenedPackage,
  { id, mciops }: Flavour,
  params?: JsonObject,
): Promise<void> {
  const { Chart: charts = mciops?.charts, Manifests: manifests = mciops?.manifests } =
    deployedBy(params);
  for (const chart of charts ?? []) await openChart(csar, packagePath(chart));
  if (manifests?.length) await readManifests(manifests, csar.readArtifact);
  const hasHeatTemplates = [...csar.files.paths].some((path) => path.startsWith(`BaseHOT/${id}/`));
  if (hasHeatTemplates) await readBaseHot(csar.files, id);
}

/** Reads a chart's folder or archive as a conductor does. `undefined` if the package has neither. */
async function openChart({ files }: Csar, chart: string): Promise<Chart | undefined> {
  const read = (path: string) => buffer(bounded(files, path ? `${chart}/${path}` : chart));
  if (files.paths.has(chart)) return readChart({ name: chart, read });
  const inside = [...files.paths].filter((path) => path.startsWith(`${chart}/`));
  const paths = inside.map((path) => path.slice(chart.length + 1));
  return paths.length > 0 ? readChart({ name: chart, paths, read }) : undefined;
}

async function* bounded(files: Csar['files'], file: string): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of files.stream(file) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_CHART_BYTES) throw new SourceError({ file }, 'is too large for a chart');
    yield chunk;
  }
}
