import {
  auditAnswers,
  DAY_MS,
  enforceRetention,
  HOUR_MS,
  superviseHealth,
  type ServiceContext,
  type StartService,
} from '@gybe/lifecycle';
import {
  answerProblems,
  notFound,
  repeat,
  serveHttp,
  tokenAccess,
  WEBHOOK_ENDPOINTS,
  type Stoppable,
} from '@gybe/service-kit';
import {
  findClearChunk,
  protectClearText,
  purgeAuditEntries,
  purgeIdempotencyKeys,
} from '@gybe/store';
import { Router } from 'express';
import { consoleFiles } from './console-files.js';
import { apiContext } from './context.js';
import { ROUTES } from './routes.js';
import { announceVersions } from './routing/interfaces.js';
import { endpointsOf, routerOf } from './routing/router.js';
import { tackerError } from './vims/routes.js';
import { fetchPackages } from './vnfpkgm/fetches.js';
import { purgeAbandonedUploads } from './vnfpkgm/leftovers.js';
import { purgeIdleCopies } from './vnfpkgm/nfvo-packages.js';
import { trustOf } from './vnfpkgm/trust.js';
import { webhooks } from './webhooks.js';

/** The routes that need no token, and all the others. */
export function routers(service: ServiceContext): { open: Router; guarded: Router } {
  const context = apiContext(service);
  const open = ROUTES.filter(({ declaration }) => declaration.role === 'anyone');
  const guarded = ROUTES.filter(({ declaration }) => declaration.role !== 'anyone');
  return {
    open: routerOf(open, context),
    guarded: Router()
      .use(announceVersions(), routerOf(guarded, context))
      .use('/v1.0', notFound, answerProblems(context.logger, tackerError)),
  };
}

const CLEAR_TEXT_INTERVAL_MS = 2000;

function protectEarlierData({ store, logger }: ServiceContext): Stoppable {
  let isDone = false;
  return repeat('Encrypting earlier data', CLEAR_TEXT_INTERVAL_MS, logger, async (stopping) => {
    // An upload may store a chunk in clear just after a sweep, or an earlier release may come back.
    if (isDone && !(await store.read(findClearChunk))) return;
    isDone = await protectClearText(store, stopping);
    if (isDone) logger.info('No package or manifest is stored in clear');
  });
}

export const startApiServer: StartService = async (context) => {
  const { settings, logger, metrics, store } = context;
  // A fault in these settings stops the start, and not the first upload.
  await trustOf(settings);
  const { open, guarded } = routers(context);
  const access = tokenAccess(settings, logger);
  const server = await serveHttp({
    settings,
    access,
    port: settings.apiPort,
    logger,
    metrics,
    checkReady: () => store.ping(),
    openRoutes: open.use('/console', consoleFiles(settings)),
    routes: guarded,
    endpoints: endpointsOf(ROUTES),
    guests: { routes: webhooks(context, access), endpoints: WEBHOOK_ENDPOINTS },
    onAnswer: auditAnswers(context),
  });
  const parts = [
    server,
    protectEarlierData(context),
    superviseHealth(context),
    fetchPackages(context),
    ...purgeAbandonedUploads(context),
    purgeIdleCopies(context),
    enforceRetention(context, {
      name: 'idempotency keys',
      keepMs: settings.dedupeRetentionHours * HOUR_MS,
      purge: purgeIdempotencyKeys,
    }),
    enforceRetention(context, {
      name: 'audit entries',
      keepMs: settings.auditRetentionDays * DAY_MS,
      purge: purgeAuditEntries,
    }),
  ];
  return {
    async stop() {
      await Promise.all(parts.map((part) => part.stop()));
    },
  };
};
