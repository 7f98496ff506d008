import { setTimeout as sleep } from 'node:timers/promises';
import { createAmqpBus, createMemoryBus } from '@gybe/bus';
import { startRelay, type StartService } from '@gybe/lifecycle';
import {
  crashPoint,
  createMetrics,
  OutgoingHttp,
  startTracing,
  type Logger,
  type Settings,
  type Stoppable,
} from '@gybe/service-kit';
import { migrate, placeHold, Store, StoreUnavailable, type DatabaseLocation } from '@gybe/store';
import manifest from '../../package.json' with { type: 'json' };
import { observeBackends } from './backend-metrics.js';
import { databaseLocation } from './data-folder.js';

const RECONNECT_MS = 500;

/** Services start in this order, so everything behind the API is up by the time it answers. */
const LOADERS = {
  conductor: async () => (await import('@gybe/conductor')).startConductor,
  'alert-plugin': async () => (await import('@gybe/alert-plugin')).startAlertPlugin,
  'api-server': async () => (await import('@gybe/api-server')).startApiServer,
} satisfies Record<string, () => Promise<StartService>>;

export type ServiceName = keyof typeof LOADERS;
export const SERVICE_NAMES = Object.keys(LOADERS) as ServiceName[];

export interface Running extends Stoppable {
  /** Rejects if the database turns out to be unusable, or has moved to a key that this process lacks. */
  failed: Promise<never>;
}

interface StartOptions {
  secretKey: string;
  migrate: boolean;
  logger: Logger;
}

/** Wires services to one store, bus and relay. It waits for neither database nor broker. */
export async function startServices(
  names: ServiceName[],
  settings: Settings,
  options: StartOptions,
): Promise<Running> {
  const { secretKey } = options;
  const [alone] = names.length === 1 ? names : [];
  const logger = options.logger.child({ service: alone });
  const metrics = createMetrics(manifest.version);
  const service = { name: alone ? `gybe-${alone}` : 'gybe', version: manifest.version };
  const tracing = await startTracing({ settings, service, logger, metrics });
  const http = new OutgoingHttp(settings);
  const location = await databaseLocation(settings);
  const store = new Store({
    location,
    secretKey,
    otherSecretKeys: settings.otherSecretKeys,
    crashPoint,
  });
  const connect = async () => {
    if (options.migrate) await migrate(location);
    await holdIfAsked(location, settings, logger);
    await store.connect();
  };
  const isConnected = await tryToConnect(connect, logger);

  const { amqpUrl } = settings;
  const bus = amqpUrl ? createAmqpBus(amqpUrl, { logger }) : createMemoryBus({ logger });
  const relay = startRelay({ store, bus, logger });
  observeBackends({ store, bus, metrics });
  const services: Stoppable[] = [];
  for (const name of names) {
    const start = await LOADERS[name]();
    services.push(
      await start({ settings, store, bus, http, metrics, logger: logger.child({ service: name }) }),
    );
  }

  const connected = isConnected ? Promise.resolve() : keepTrying(connect, logger);
  return {
    failed: connected.then(() => store.untilLockedOut()),
    async stop() {
      await Promise.all(services.map((service) => service.stop()));
      http.close();
      await relay.stop();
      await bus.close();
      await store.close();
      await tracing.stop();
    },
  };
}

/**
 * Resolves to false if the database is unreachable. Throws errors that only the operator can fix.
 */
async function tryToConnect(connect: () => Promise<void>, logger?: Logger): Promise<boolean> {
  try {
    await connect();
    return true;
  } catch (error) {
    if (!(error instanceof StoreUnavailable)) throw error;
    logger?.warn('Waiting for the database', { reason: error.message });
    return false;
  }
}

async function keepTrying(connect: () => Promise<void>, logger: Logger): Promise<void> {
  do await sleep(RECONNECT_MS);
  while (!(await tryToConnect(connect)));
  logger.info('Connected to the database');
}

/**
 * Acts on the `hold` setting. A hold that has been released stays released, or a restart with the
 * setting left on would stop all healing.
 */
export async function holdIfAsked(
  location: DatabaseLocation,
  { hold: name }: Pick<Settings, 'hold'>,
  logger: Pick<Logger, 'warn'>,
): Promise<void> {
  if (name === undefined) return;
  const { releasedAt } = await placeHold(location, name);
  logger.warn(
    releasedAt === null
      ? `On hold '${name}': nothing acts on a VIM until \`gybe hold release\`.`
      : `Not holding: '${name}' was released at ${new Date(releasedAt).toISOString()}. ` +
          'Unset the hold setting, or give it a new name after another restore.',
  );
}
