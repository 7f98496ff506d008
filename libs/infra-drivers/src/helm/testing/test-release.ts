import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { createLogger } from '@gybe/service-kit';
import type { JsonObject, VimConnectionInfo } from '@gybe/sol-models';
import {
  createNamespace,
  helmProgram,
  kubeClient,
  testCluster,
  type HelmVersion,
} from '@gybe/test-kit';
import { afterAll, jest } from '@jest/globals';
import type { Driver } from '../../driver.js';
import type { InstantiateRequest, PlanRequest } from '../../plan-request.js';
import { releaseNameOf } from '../../kubernetes/ownership.js';
import { NamespaceView } from '../../kubernetes/testing/cluster-fixture.js';
import type { TestOperation } from '../../kubernetes/testing/test-operation.js';
import { TestVnf, vdu } from '../../kubernetes/testing/test-vnf.js';
import { createHelmDriver } from '../driver.js';
import type { HelmOptions } from '../program/helm.js';
import type { Chart } from './charts.js';

const CHART_PATH = 'Files/chart';
const packages = new Map<string, Chart>();

async function extract(vnfdId: string, path: string, destination: string): Promise<boolean> {
  await writeChart(packages.get(vnfdId) ?? {}, destination);
  return path === CHART_PATH;
}

async function writeChart(chart: Chart, folder: string): Promise<void> {
  for (const [file, text] of Object.entries(chart)) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file), text);
  }
}

/** Runs `helm` as its user would, behind Gybe's back. The chart is the last argument. */
export function helmAsUser(version: HelmVersion, namespace: string) {
  return async (args: string[], chart?: Chart): Promise<string> => {
    const folder = await mkdtemp(join(tmpdir(), 'gybe-test-chart-'));
    const target = ['-n', namespace, '--kubeconfig', testCluster().kubeconfig];
    try {
      await writeChart(chart ?? {}, folder);
      const all = [...args, ...(chart ? [folder] : []), ...target];
      return (await promisify(execFile)(await helmProgram(version), all)).stdout;
    } finally {
      await rm(folder, { recursive: true });
    }
  };
}

/** An instance whose VDUs are WEB and DB, each with one replica and a value to set that. */
export class TestRelease extends TestVnf {
  readonly name = releaseNameOf(this);
  vdus: InstantiateRequest['vdus'] = ['web', 'db'].map((name) => ({ vdu: vdu(name), count: 1 }));

  planInstall(chart: Chart, params: JsonObject = {}): Promise<TestOperation> {
    const additionalParams = {
      helm_chart_path: CHART_PATH,
      helm_value_names: { WEB: { replica: 'web' }, DB: { replica: 'db' } },
      namespace: this.namespace,
      ...params,
    };
    return this.plan({
      operation: 'INSTANTIATE',
      flavourId: 'default',
      ...packageOf(chart, this.vdus),
      additionalParams,
    });
  }

  async install(chart: Chart, params?: JsonObject): Promise<void> {
    await (await this.planInstall(chart, params)).run();
  }

  /** `chart` has the one workload WEB. */
  planAdoption(chart: Chart, releaseName: string): Promise<TestOperation> {
    const { namespace } = this;
    const params = { helm_chart_path: CHART_PATH, helm_release_name: releaseName, namespace };
    return this.plan({
      operation: 'INSTANTIATE',
      flavourId: 'default',
      ...packageOf(chart, [{ vdu: vdu('web', { isSelfSized: true }) }]),
      additionalParams: { ...params, helm_adopt: true },
    });
  }

  planDisown(): Promise<TestOperation> {
    return this.plan({ operation: 'DISOWN', deployment: this.deployment });
  }

  planUpgrade(chart: Chart, additionalParams: JsonObject = {}): Promise<TestOperation> {
    return this.plan({ operation: 'CHANGE_VNFPKG', ...this.moveTo(chart), additionalParams });
  }

  planPatch(chart: Chart): Promise<TestOperation> {
    return this.plan({ operation: 'MODIFY_INFO', ...this.moveTo(chart), configPaths: [] });
  }

  /** The notes of an instantiation that is not run. */
  async notesOf(chart: Chart, additionalParams: JsonObject): Promise<string[] | undefined> {
    const request: PlanRequest = {
      operation: 'INSTANTIATE',
      flavourId: 'default',
      ...packageOf(chart, this.vdus),
      additionalParams: { helm_chart_path: CHART_PATH, ...additionalParams },
    };
    const { instanceId, vim } = this;
    const { signal } = new AbortController();
    return (await this.driver.plan(request, { instanceId, project: 'default', vim, signal })).notes;
  }

  /** The running `helm` processes that name this release. */
  async processes(): Promise<{ pid: number; commandLine: string }[]> {
    const pids = (await readdir('/proc')).map(Number).filter(Number.isInteger);
    const all = pids.map(async (pid) => ({
      pid,
      commandLine: await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => ''),
    }));
    return (await Promise.all(all)).filter(({ commandLine }) => commandLine.includes(this.name));
  }

  private moveTo(chart: Chart) {
    const next = packageOf(chart, this.vdus);
    return { ...next, deployment: this.deployment, readCurrentArtifact: next.readArtifact };
  }
}

/** Puts the chart in a package of its own. */
export function storeChart(chart: Chart) {
  const vnfdId = randomUUID();
  packages.set(vnfdId, chart);
  return { vnfdId, path: CHART_PATH };
}

function packageOf(chart: Chart, vdus: InstantiateRequest['vdus']) {
  return { vnfdId: storeChart(chart).vnfdId, vdus, readArtifact: () => Promise.resolve(undefined) };
}

const refuseToFetch = () => Promise.reject(new Error('These tests have no repository.'));
export const NO_REPOSITORIES = { download: refuseToFetch, read: refuseToFetch };

export async function testHelmDriver(version: HelmVersion, helm?: Partial<HelmOptions>) {
  const program = await helmProgram(version);
  return createHelmDriver({
    logger: createLogger('silent'),
    concurrencyPerVim: 16,
    requestTimeoutMs: 20_000,
    helm: {
      program,
      concurrency: 2,
      timeoutMs: 120_000,
      extract,
      external: NO_REPOSITORIES,
      ...helm,
    },
  });
}

interface Setup {
  helm?: Partial<HelmOptions>;
  vim?: (ns: NamespaceView) => Promise<VimConnectionInfo>;
}

export function useHelm() {
  // A test starts a dozen processes, and several tests share the processors.
  jest.setTimeout(180_000);
  const kube = kubeClient();
  const drivers: Driver[] = [];
  afterAll(() => {
    for (const driver of drivers) driver.close();
    kube.close();
  });

  async function newRelease(version: HelmVersion, { helm, vim }: Setup = {}) {
    const driver = await testHelmDriver(version, helm);
    drivers.push(driver);
    const ns = new NamespaceView(kube, await createNamespace());
    const release = new TestRelease(driver, ns.name, await vim?.(ns));
    return {
      release,
      ns,
      /** The status of each revision, oldest first. */
      history: async () =>
        (await kube.list(ns.path('secrets'))).flatMap(
          ({ metadata }) => metadata.labels?.status ?? [],
        ),
      pathOf: (plural: string, name: string) =>
        ns.path(`${plural}/${release.name}-${name}`, 'apps/v1'),
    };
  }
  return { kube, newRelease };
}
