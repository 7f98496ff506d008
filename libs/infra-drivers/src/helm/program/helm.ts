import { mkdir, rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_CHART_BYTES } from '@gybe/csar';
import { Problem, SourceError, type JsonObject } from '@gybe/sol-models';
import { waitFor, type StepContext, type StepOutcome } from '../../driver.js';
import type { ExternalFiles } from '../../external-files.js';
import { CallLimiter } from '../../http/call-limiter.js';
import type { InstanceReader, StepClient } from '../../kubernetes/api/client.js';
import { toYamlJson } from '../../kubernetes/api/transport.js';
import { missingArtifact } from '../../kubernetes/manifests.js';
import { releaseNameOf } from '../../kubernetes/ownership.js';
import { VimSlots } from '../../vim-slots.js';
import type { ReleaseSpec } from '../plan-data.js';
import { chartOnDisk, readChart, type Chart } from './chart-files.js';
import { keepIntegers } from './integers.js';
import {
  installRelay,
  kubeconfigIn,
  runProgram,
  withWorkspace,
  type Invocation,
  type PostRender,
} from './process.js';
import { dropExternalSchemas } from './schemas.js';
import { withTunnel } from './tunnel.js';

/** A plan reads an instance in two ways: through the API server, and by running `helm`. */
export interface HelmPlanContext {
  kube: InstanceReader;
  helm: Helm;
  project: string;
  signal: AbortSignal;
  /** This is the chart, if its package is not stored yet. */
  chartArchive?: Buffer;
}

/** A step may also write, in either way. */
export interface HelmStepContext extends HelmPlanContext {
  kube: StepClient;
  write: StepContext['write'];
  report: StepContext['report'];
}

/** Helm 3.17 is the oldest version that has every flag we pass. */
const OLDEST_MINOR_OF_3 = 17;
/** Lets Helm run into its own time limit first, as it can then name the hook that is late. */
const KILL_DELAY_MS = 15_000;

export interface HelmOptions {
  /** This is a name to look up on PATH, or a path. */
  program: string;
  /**
   * This many processes may change releases on one VIM at once. As many again may render charts for
   * it.
   */
  concurrency: number;
  /** This limits one run, with all its hooks. */
  timeoutMs: number;
  extract: Extract;
  /** This reads chart repositories. */
  external: Pick<ExternalFiles, 'download' | 'read'>;
}

export interface Command {
  verb: 'template' | 'install' | 'upgrade' | 'rollback' | 'uninstall';
  namespace: string;
  /** These follow the release's name. They must never hold a user's text. */
  args: string[];
  source?: Pick<ReleaseSpec, 'chart' | 'values'>;
  postRender?: PostRender;
  /** The release holds these values already, so an error might quote them. */
  stored?: (JsonObject | undefined)[];
}

/** Ends a step's run before its `helm` starts. `Helm.inStep` turns it into a wait. */
class NoFreeSlot extends Error {
  constructor(readonly endpoint: string) {
    super(`No Helm slot is free for ${endpoint}.`);
  }
}

/** Runs `helm` on the release of an instance. Each VIM has its own slots, so it delays only itself. */
export class Helm {
  /** The key is the gate of a VIM's API calls, because all the VIM's credentials share that. */
  private readonly readers = new WeakMap<CallLimiter, CallLimiter>();
  private readonly writers: VimSlots;
  /** This limits the work that reaches no cluster. */
  private readonly offline: CallLimiter;
  private major: number | undefined;

  constructor(
    readonly options: HelmOptions,
    private readonly requestTimeoutMs: number,
  ) {
    this.writers = new VimSlots(options.concurrency);
    this.offline = new CallLimiter(options.concurrency);
  }

  /** Runs a step that may call `change`. If its VIM has no free slot, the step waits for one. */
  async inStep(context: StepContext, run: () => Promise<StepOutcome>): Promise<StepOutcome> {
    try {
      return await run();
    } catch (error) {
      if (!(error instanceof NoFreeSlot)) throw error;
      context.wakeOn(this.writers.freeSlot(error.endpoint));
      const { concurrency } = this.options;
      return waitFor(`a Helm slot: all ${concurrency} of this VIM are in use (helmConcurrency)`);
    }
  }

  /** Returns 3 or 4. Throws a `Problem` if the program is missing or of another version. */
  async majorVersion(signal: AbortSignal): Promise<number> {
    return (this.major ??= await this.offline.run(() => this.readVersion(signal), signal));
  }

  read(context: HelmPlanContext, command: Command): Promise<string> {
    const { gate } = context.kube.cluster;
    const readers = this.readers.get(gate) ?? new CallLimiter(this.options.concurrency);
    this.readers.set(gate, readers);
    return readers.run(() => this.run(context, command, (start) => start()), context.signal);
  }

  /** Reads a chart's plain files, with no run of `helm`. */
  inspect(context: HelmPlanContext, chart: ReleaseSpec['chart']): Promise<Chart> {
    const run = () =>
      withWorkspace(async ({ folder }) => {
        const path = await this.copyChart(context, chart, folder);
        return readChart(await chartOnDisk(path, String(chart.path))).catch(refuseChart);
      });
    return this.offline.run(run, context.signal);
  }

  /** Waits for hooks and for nothing else. It must be called within `inStep`. */
  async change(context: HelmStepContext, command: Command): Promise<void> {
    const { signal, write } = context;
    // Helm 4's server-side apply would conflict with whoever has scaled a workload.
    const needsClientSideApply =
      (await this.majorVersion(signal)) > 3 && command.verb !== 'uninstall';
    const args = [
      ...command.args,
      `--timeout=${this.options.timeoutMs}ms`,
      ...(needsClientSideApply ? ['--server-side=false'] : []),
    ];
    const { endpoint } = context.kube.cluster;
    // The lease is confirmed after the unpacking, just before the process starts.
    const output = await this.writers.use(endpoint, () =>
      this.run(context, { ...command, args }, write),
    );
    if (output === undefined) throw new NoFreeSlot(endpoint);
  }

  private run(
    context: HelmPlanContext,
    { verb, namespace, args, source, stored, postRender }: Command,
    permit: (start: () => Promise<string>) => Promise<string>,
  ): Promise<string> {
    const { kube, signal } = context;
    return withWorkspace(async (workspace) => {
      const chartArgs = source ? await this.unpack(context, source, workspace.folder) : [];
      const relay = postRender
        ? await installRelay(workspace, await this.majorVersion(signal))
        : [];
      const { secrets, route, ...cluster } = await kube.cluster.transport.delegate();
      const release = releaseNameOf(kube);
      const invocation: Invocation = {
        program: this.options.program,
        args: [verb, release, ...chartArgs, ...args, ...relay, `--namespace=${namespace}`],
        input: source && toYamlJson(source.values),
        postRender,
        secrets: [source?.values, stored, secrets],
        timeoutMs: this.options.timeoutMs + KILL_DELAY_MS,
        signal,
      };
      const tunnel = { ...cluster, route: { ...route, requestTimeoutMs: this.requestTimeoutMs } };
      return withTunnel(tunnel, async (kubeconfig) => {
        await writeFile(kubeconfigIn(workspace), kubeconfig, { mode: 0o600 });
        return permit(() => runProgram(workspace, invocation));
      });
    });
  }

  private async unpack(
    context: HelmPlanContext,
    { chart, values }: NonNullable<Command['source']>,
    folder: string,
  ): Promise<string[]> {
    const path = await this.copyChart(context, chart, folder);
    await dropExternalSchemas(path, String(chart.path)).catch(refuseChart);
    await keepIntegers(path, String(chart.path), values).catch(refuseChart);
    return [path, '--values=-'];
  }

  private async copyChart(
    { project, chartArchive }: HelmPlanContext,
    chart: ReleaseSpec['chart'],
    folder: string,
  ) {
    const { extract, external } = this.options;
    const archive = chart.checksum
      ? await external.read(String(chart.path), chart.checksum, MAX_CHART_BYTES)
      : chartArchive;
    if (!archive) return unpackChart(extract, chart, folder, project);
    const path = join(folder, 'chart');
    await writeFile(path, archive);
    return path;
  }

  private async readVersion(signal: AbortSignal): Promise<number> {
    const { program, timeoutMs } = this.options;
    const args: Invocation['args'] = ['version', '--short'];
    const output = await withWorkspace((workspace) =>
      runProgram(workspace, { program, args, timeoutMs: timeoutMs + KILL_DELAY_MS, signal }),
    );
    const [major, minor = 0] = /^v(\d+)\.(\d+)/.exec(output)?.slice(1).map(Number) ?? [];
    if (major === 4 || (major === 3 && minor >= OLDEST_MINOR_OF_3)) return major;
    const found = `'${program}' is '${output.trim().slice(0, 60)}'`;
    throw new Problem(422, `Helm 3.${OLDEST_MINOR_OF_3} to 4.x is needed, and ${found}.`);
  }
}

function refuseChart(error: unknown): never {
  throw error instanceof SourceError ? new Problem(422, `${error.message}.`) : error;
}

/** Copies a file or a folder out of a package. Returns false if it has none at `path`. */
type Extract = (
  vnfdId: string,
  path: string,
  destination: string,
  project: string,
) => Promise<boolean>;

const UMBRELLA = 'apiVersion: v2\nname: vnf\nversion: 1.0.0\n';

/**
 * Resolves to where the chart is. Several charts become the subcharts of an empty umbrella chart.
 */
async function unpackChart(
  extract: Extract,
  { vnfdId, path }: ReleaseSpec['chart'],
  folder: string,
  project: string,
): Promise<string> {
  const copy = async (source: string, destination: string) => {
    if (await extract(vnfdId, source, destination, project)) return;
    throw missingArtifact(`helm_chart_path: the package has no file or folder '${source}'`);
  };
  const chart = join(folder, 'chart');
  if (!Array.isArray(path)) {
    await copy(path, chart);
    return chart;
  }

  await mkdir(join(chart, 'charts'), { recursive: true });
  await writeFile(join(chart, 'Chart.yaml'), UMBRELLA);
  for (const [index, source] of path.entries()) {
    const subchart = join(chart, 'charts', `part${index}`);
    await copy(source, subchart);
    // Helm knows a packed subchart by its extension alone.
    if ((await stat(subchart)).isFile()) await rename(subchart, `${subchart}.tgz`);
  }
  return chart;
}
