import { join } from 'node:path';
import { ExternalFiles } from '@gybe/infra-drivers';
import {
  answerAccess,
  answerAdoptions,
  answerCapabilities,
  answerDiffs,
  answerExaminations,
  answerFlavours,
  answerInspections,
  answerObjects,
  answerPreviews,
  answerRevisions,
  answerSnapshotDeletions,
  answerVimChecks,
  consumeTasks,
  DAY_MS,
  enforceRetention,
  HOUR_MS,
  PackageLibrary,
  startRollouts,
  type PreviewRequest,
  type ServiceContext,
} from '@gybe/lifecycle';
import { serveHttp, tokenAccess, type Stoppable } from '@gybe/service-kit';
import { Problem } from '@gybe/sol-models';
import {
  newId,
  purgeNames,
  purgeOperations,
  purgeProcessedTasks,
  recordHeartbeat,
} from '@gybe/store';
import { adopt } from './adopt.js';
import { checkVim, examineRelease, orRefusal, preview, readCapabilities } from './answers.js';
import { renewTokens } from './credentials/renewal.js';
import { readAccess } from './credentials/validity.js';
import { readDiff } from './drift.js';
import { consumeNotifications, createDrivers, type Drivers } from './drivers.js';
import { readFlavours } from './flavours.js';
import { hostModels } from './follow/follower.js';
import { Inspector } from './inspection.js';
import { grantingIn } from './nfvo/seek-grant.js';
import { startNotifier } from './notify/notifier.js';
import { readObjects } from './object-tree.js';
import { loadRetryPolicy } from './retry/policy.js';
import { readRevision } from './revisions.js';
import { Runner } from './runner/runner.js';
import { deleteSnapshotData } from './snapshots.js';
import { observeVims } from './telemetry/vim-metrics.js';

export async function startConductor(given: ServiceContext): Promise<Stoppable> {
  const conductorId = newId();
  const context = { ...given, logger: given.logger.child({ conductorId }) };
  const { settings, store, bus, logger, metrics } = context;
  const granting = grantingIn(context);
  const cache = join(settings.dataDir, 'packages');
  const external = new ExternalFiles(context.http, cache);
  const library = new PackageLibrary(store, cache, external);
  const { drivers, models, feeds } = await createDrivers(settings, logger, { library, external });
  const policy = await loadRetryPolicy(settings, drivers, logger);
  const scripts = settings.allowPackageCode
    ? { program: settings.pythonProgram, timeoutMs: settings.hookTimeoutSeconds * 1000, library }
    : undefined;
  const runner = new Runner({
    ...context,
    conductorId,
    drivers,
    library,
    scripts,
    policy,
    granting,
  });
  observeVims(metrics, models);
  const http = await serveHealth(context);

  const channel = { bus, vault: store.vault };
  const inspector = new Inspector(store, drivers);
  const planning = { store, drivers, library };
  const dryRun = (question: PreviewRequest, signal: AbortSignal) =>
    preview({ ...planning, scripts, http: context.http }, question, signal);
  runner.start();
  const work = [
    consumeTasks(bus, 'operations', settings.taskConcurrency, (task) => runner.process(task)),
    answerPreviews(channel, dryRun),
    answerAdoptions(channel, (request, signal) => adopt(planning, request, signal)),
    answerRevisions(channel, (question, signal) =>
      orRefusal(signal, () => readRevision(planning, question, signal)),
    ),
    answerDiffs(channel, (instanceId, signal) =>
      orRefusal(signal, () => readDiff({ ...planning, http: context.http }, instanceId, signal)),
    ),
    answerSnapshotDeletions(channel, (id, signal) =>
      orRefusal(signal, () => deleteSnapshotData(planning, id, signal)),
    ),
    answerObjects(channel, (id, signal) =>
      orRefusal(signal, () => readObjects(planning, id, signal)),
    ),
    answerFlavours(channel, (asked, signal) =>
      orRefusal(signal, () => readFlavours(planning, asked)),
    ),
    answerInspections(channel, (request, signal) => inspector.answer(request, signal)),
    ...startVimWork(context, drivers),
    consumeNotifications(settings, feeds),
    hostModels(context, { conductorId, drivers, models, library }),
    startNotifier(context, conductorId),
    startRollouts({ ...context, preview: dryRun }),
    ...startPurges(context),
  ];
  return {
    async stop() {
      // Consumers stop first, so that what the runner hands over goes to another conductor.
      await Promise.all([...work, runner, http].map((part) => part.stop()));
      for (const driver of drivers.values()) driver.close();
      // An ended heartbeat has the others take over the watches now; failing that, it lapses.
      await store
        .read((session) => recordHeartbeat(session, conductorId, 0))
        .catch(() => undefined);
    },
  };
}

/** This work is on a VIM as a whole, and on no instance. */
function startVimWork(context: ServiceContext, drivers: Drivers): Stoppable[] {
  const { bus, store, settings } = context;
  const channel = { bus, vault: store.vault };
  return [
    answerVimChecks(channel, (vim, signal) => checkVim(drivers, vim, signal)),
    answerAccess(channel, (question, signal) => readAccess(drivers, settings, question, signal)),
    answerCapabilities(channel, (vim, signal) => readCapabilities(drivers, vim, signal)),
    answerExaminations(channel, (request, signal) => examineRelease({ drivers }, request, signal)),
    renewTokens({ ...context, drivers }),
  ];
}

function startPurges(context: ServiceContext): Stoppable[] {
  const { settings } = context;
  return [
    enforceRetention(context, {
      name: 'operations',
      keepMs: settings.operationRetentionDays * DAY_MS,
      purge: async (tx, before) => (await purgeOperations(tx, before)) + (await purgeNames(tx)),
    }),
    enforceRetention(context, {
      name: 'dedupe rows',
      keepMs: settings.dedupeRetentionHours * HOUR_MS,
      purge: purgeProcessedTasks,
    }),
  ];
}

function serveHealth({ settings, store, bus, logger, metrics }: ServiceContext) {
  return serveHttp({
    settings,
    access: tokenAccess(settings, logger),
    port: settings.conductorPort,
    logger,
    metrics,
    async checkReady() {
      await store.ping();
      if (!bus.connected || !bus.consuming) throw new Problem(503, 'The broker is unavailable.');
    },
  });
}
