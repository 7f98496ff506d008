import { hash } from 'node:crypto';
import type { Validity } from '@gybe/infra-drivers';
import { findInstancesWithEndingCredentials, HOUR_MS, reportCredentialsEnd } from '@gybe/lifecycle';
import { messageOf, type VimConnectionInfo } from '@gybe/sol-models';
import { holdFollowing, type Following } from '@gybe/store';
import { isEnding } from '../credentials/validity.js';
import type { FollowerDependencies } from './correct-record.js';

/** A review that finds no change reads nothing but memory. */
const REVIEW_MS = 5000;
const RETRY_MS = 300_000;

interface Tracked {
  vim: VimConnectionInfo;
  /** Unlike the identity of a model, this changes with a renewed token. */
  identity: string;
  /** This is the end that the instance's alarm tells of, `null` if it has none, and absent until that is known. */
  reported?: number | null;
}

/** The `validity` of credentials with no end is `null`. It is absent if it could not be read. */
interface Reading {
  validity?: Validity | null;
  staleAt: number;
}

/** Keeps an alarm on each of a VIM's instances for as long as its credentials are near their end. */
export class CredentialAlarms {
  readonly #tracked = new Map<string, Tracked>();
  readonly #stopping = new AbortController();
  #readings = new Map<string, Reading>();
  #dueAt = 0;
  #reviewing: Promise<unknown> | undefined;

  constructor(
    private readonly dependencies: FollowerDependencies,
    private readonly following: Following,
  ) {}

  track(instanceId: string, vim: VimConnectionInfo): void {
    if (!this.dependencies.drivers.get(vim.vimType)?.access) return;
    const identity = hash('sha256', JSON.stringify([vim.interfaceInfo, vim.accessInfo]));
    this.#tracked.set(instanceId, { vim, identity });
  }

  forget(instanceId: string): void {
    this.#tracked.delete(instanceId);
  }

  /** Starts a review if one is due, and returns at once. */
  poll(): void {
    if (Date.now() < this.#dueAt) return;
    this.#reviewing ??= this.#review()
      .catch((error: unknown) => this.#warn("Reviewing a VIM's credentials failed", error))
      .finally(() => {
        this.#dueAt = Date.now() + REVIEW_MS;
        this.#reviewing = undefined;
      });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#reviewing;
  }

  async #review(): Promise<void> {
    const { store, settings } = this.dependencies;
    const readings = new Map<string, Reading>();
    let alarmed: Set<string> | undefined;
    for (const [instanceId, tracked] of this.#tracked) {
      if (this.#stopping.signal.aborted) return;
      const reading = readings.get(tracked.identity) ?? (await this.#read(tracked));
      readings.set(tracked.identity, reading);
      const { validity } = reading;
      const end = validity && (isEnding(validity, settings) ? validity.until : null);
      if (end === undefined || end === tracked.reported) continue;
      alarmed ??= new Set(await store.read(findInstancesWithEndingCredentials));
      if (end !== null || alarmed.has(instanceId)) {
        await store.write('report-credentials', async (tx) => {
          if (await holdFollowing(tx, this.following))
            await reportCredentialsEnd(tx, instanceId, end);
        });
      }
      tracked.reported = end;
    }
    this.#readings = readings;
  }

  /** A cloud has to be asked, and may not answer. What it said last then still holds. */
  async #read({ vim, identity }: Tracked): Promise<Reading> {
    const last = this.#readings.get(identity);
    if (last && Date.now() < last.staleAt) return last;
    try {
      const { access } = this.dependencies.drivers.get(vim.vimType) ?? {};
      const validity = await access?.readValidity(vim, this.#stopping.signal);
      return { validity: validity ?? null, staleAt: Date.now() + HOUR_MS };
    } catch (error) {
      if (!last) this.#warn("Reading when a VIM's credentials end failed", error);
      return { ...last, staleAt: Date.now() + RETRY_MS };
    }
  }

  #warn(message: string, error: unknown): void {
    if (!this.#stopping.signal.aborted)
      this.dependencies.logger.warn(message, { reason: messageOf(error) });
  }
}
