import { tapExchanges } from '@gybe/bus';
import {
  CloudFeeds,
  CloudPool,
  ClusterPool,
  createHelmDriver,
  createKubernetesDriver,
  createModelManager,
  createOpenStackDriver,
  createSandboxDriver,
  openStackCollectors,
  podIdentity,
  withCharts,
  withPrometheusRule,
  type Driver,
  type ExternalFiles,
} from '@gybe/infra-drivers';
import type { PackageLibrary } from '@gybe/lifecycle';
import { AddressRule, type Logger, type Settings, type Stoppable } from '@gybe/service-kit';
import {
  HELM_VIM_TYPE,
  KUBERNETES_VIM_TYPE,
  OPENSTACK_VIM_TYPE,
  Problem,
  SANDBOX_VIM_TYPE,
} from '@gybe/sol-models';

/** By `vimType`. */
export type Drivers = ReadonlyMap<string, Driver>;

/** The drivers, and the cluster models that share their connections and watches. */
export async function createDrivers(
  settings: Settings,
  logger: Logger,
  { library, external }: { library: PackageLibrary; external: ExternalFiles },
) {
  const options = {
    logger,
    addressRule: new AddressRule(settings),
    concurrencyPerVim: settings.vimConcurrency,
    requestTimeoutMs: settings.vimTimeoutSeconds * 1000,
  };
  const clusters = new ClusterPool({
    ...options,
    plugins: settings.credentialPlugins,
    pod: podIdentity(settings.serviceAccountDir),
  });
  const clouds = new CloudPool(options);
  const feeds = new CloudFeeds(settings, clouds, logger);
  const helm = {
    program: settings.helmProgram,
    concurrency: settings.helmConcurrency,
    timeoutMs: Math.ceil(settings.helmTimeoutSeconds * 1000),
    extract: library.extract.bind(library),
    external,
  };
  const openStack = {
    openPackage: library.open.bind(library),
    deadlineSeconds: settings.vmOperationDeadlineSeconds,
    bestEffortPlacement: settings.placementFallbackBestEffort,
    isNotifiedBy: feeds.isConnected.bind(feeds),
  };
  const helmDriver = createHelmDriver({ ...options, helm }, clusters);
  const kubernetesDriver = withCharts(createKubernetesDriver(options, clusters), helmDriver);
  const drivers = new Map<string, Driver>([
    [KUBERNETES_VIM_TYPE, withPrometheusRule(kubernetesDriver, clusters)],
    [HELM_VIM_TYPE, withPrometheusRule(helmDriver, clusters)],
    [OPENSTACK_VIM_TYPE, createOpenStackDriver(openStack, clouds)],
  ]);
  if (settings.sandbox) drivers.set(SANDBOX_VIM_TYPE, createSandboxDriver());
  const pollMs = settings.openstackPollSeconds * 1000;
  const collectors = openStackCollectors({ clouds, feeds, pollMs });
  const models = await createModelManager(settings, clusters, logger, collectors);
  return { drivers, models, feeds };
}

export function driverFor(drivers: Drivers, vimType: string): Driver {
  const driver = drivers.get(vimType);
  if (driver) return driver;
  throw new Problem(
    400,
    vimType === SANDBOX_VIM_TYPE
      ? 'The sandbox VIM is off. GYBE_SANDBOX=true turns it on.'
      : `The vimType '${vimType}' is not supported. Use ${[...drivers.keys()].join(' or ')}.`,
  );
}

/** oslo.messaging ends a routing key with the priority. Failures have the second. */
const PRIORITIES = ['info', 'error'];

/** Listens to each cloud's broker, on a queue of this conductor's own. */
export function consumeNotifications(
  { openstackTopics }: Pick<Settings, 'openstackTopics'>,
  feeds: CloudFeeds,
): Stoppable {
  const bindings = openstackTopics.flatMap((name) => {
    const [exchange = '', ...topic] = name.split('.');
    return PRIORITIES.map((priority) => ({ exchange, routingKey: [...topic, priority].join('.') }));
  });
  const taps = feeds.brokers.map((feed) => tapExchanges(feed.broker, bindings, feed, feed.logger));
  return {
    async stop() {
      await Promise.all(taps.map((tap) => tap.stop()));
    },
  };
}
