import { isDeepStrictEqual } from 'node:util';
import type { ServiceContext } from '@gybe/lifecycle';
import { describeFailure, repeat, type Stoppable } from '@gybe/service-kit';
import { findVimConnection, listVims, lockVim, saveVim } from '@gybe/store';
import pLimit from 'p-limit';
import type { Drivers } from '../drivers.js';
import { isRenewalDue } from './validity.js';

const INTERVAL_MS = 60_000;
const BATCH_ROWS = 500;
/** A VIM that does not answer holds one of these until its call times out. */
const CONCURRENCY = 32;

type Dependencies = Pick<ServiceContext, 'store' | 'settings' | 'logger'> & { drivers: Drivers };

/**
 * Replaces the tokens of registered VIMs that have `token_lifetime_seconds`. It takes no lease: a
 * new token revokes no other, and is stored only in place of the one that fetched it. So any number
 * of conductors may do this at once, and die at any point.
 */
export function renewTokens(dependencies: Dependencies): Stoppable {
  const { store, settings, logger } = dependencies;
  const limit = pLimit(CONCURRENCY);
  const failing = new Set<string>();
  const renewOrReport = async (id: string, signal: AbortSignal) => {
    try {
      await renew(dependencies, id, signal);
      failing.delete(id);
    } catch (error) {
      if (signal.aborted || failing.has(id)) return;
      failing.add(id);
      logger.warn("Renewing a VIM's token failed", { vimId: id, reason: describeFailure(error) });
    }
  };
  const intervalMs = Math.min(INTERVAL_MS, settings.tokenRenewalSeconds * 1000);
  return repeat('Renewing tokens', intervalMs, logger, async (stopping) => {
    let after: string | undefined;
    do {
      const query = { after, limit: BATCH_ROWS, terms: [] };
      const vims = await store.read((session) => listVims(session, query));
      const renewable = vims.filter(({ auth_cred }) => auth_cred.token_lifetime_seconds);
      await Promise.all(renewable.map(({ id }) => limit(() => renewOrReport(id, stopping))));
      after = vims.at(BATCH_ROWS - 1)?.id;
    } while (after !== undefined && !stopping.aborted);
  });
}

async function renew(
  { store, settings, drivers, logger }: Dependencies,
  id: string,
  signal: AbortSignal,
) {
  signal.throwIfAborted();
  const vim = await store.read((session) => findVimConnection(session, id));
  const access = vim && drivers.get(vim.vimType)?.access;
  if (!vim || !access?.renew) return;
  const validity = await access.readValidity(vim, signal);
  const renewed = validity && isRenewalDue(validity, settings) && (await access.renew(vim, signal));
  if (!renewed) return;
  const isStored = await store.write('renew-token', async (tx) => {
    const current = await lockVim(tx, id);
    if (!current || !isDeepStrictEqual(current.connection, vim)) return false;
    const connection = { ...vim, accessInfo: { ...vim.accessInfo, ...renewed } };
    await saveVim(tx, { ...current, connection });
    return true;
  });
  if (isStored) logger.info("Renewed a VIM's token", { vimId: id });
}
