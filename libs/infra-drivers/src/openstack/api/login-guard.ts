import { createHash } from 'node:crypto';
import { VimFailure } from '../../vim-failure.js';
import type { Connection } from './connection.js';
import { isRefusal } from './failures.js';

const HOUR_MS = 3_600_000;
const LONGEST_PAUSE_MS = 24 * HOUR_MS;

interface Pause {
  /** The message of Keystone's refusal. */
  reason: string;
  lengthMs: number;
  until: number;
}

/** What is known of one user with one password. */
interface Account {
  /** It is set once Keystone is known to refuse the password itself. */
  pause?: Pause;
  /**
   * Pauses are kept per project, because Keystone gives the same 401 for a wrong password as for
   * missing roles.
   */
  projectPauses: Map<string, Pause>;
  /** It settles when the last queued login does. */
  last: Promise<unknown>;
  queued: number;
}

/**
 * Pauses logins with credentials that Keystone has refused, because it locks an account after a few
 * failures (`lockout_failure_attempts`). It outlives a `Cloud`, and all those with the same user
 * share it. See https://docs.openstack.org/keystone/ocata/security_compliance.html.
 */
export class LoginGuard {
  private readonly accounts = new Map<string, Account>();

  /**
   * Runs one user's logins one at a time, so that a refusal stops those queued behind it.
   *
   * @param checkPassword Logs in unscoped, which fails only if the user or the password is refused.
   */
  async pass<T>(
    connection: Connection,
    logIn: () => Promise<T>,
    checkPassword: () => Promise<unknown>,
  ): Promise<T> {
    const account = this.accountOf(connection);
    const project = JSON.stringify(connection.project ?? null);
    const result = account.last.then(() => attempt(account, project, logIn, checkPassword));
    account.last = result.catch(() => undefined);
    account.queued++;
    return result.finally(() => account.queued--);
  }

  private accountOf({ keystone, identity }: Connection): Account {
    const key = createHash('sha256')
      .update(JSON.stringify([keystone, identity]))
      .digest('hex');
    for (const [other, account] of this.accounts) {
      if (other !== key && isForgettable(account)) this.accounts.delete(other);
    }
    const account = this.accounts.get(key) ?? {
      projectPauses: new Map<string, Pause>(),
      last: Promise.resolve(),
      queued: 0,
    };
    this.accounts.set(key, account);
    return account;
  }
}

async function attempt<T>(
  account: Account,
  project: string,
  logIn: () => Promise<T>,
  checkPassword: () => Promise<unknown>,
): Promise<T> {
  const { projectPauses } = account;
  for (const pause of [account.pause, projectPauses.get(project)]) {
    if (pause && Date.now() < pause.until) throw failureOf(pause);
  }
  // The password is checked first, or each of the user's projects would add a failure to Keystone's
  // count.
  if ([...projectPauses.keys()].some((other) => other !== project)) {
    await unlessRefused(checkPassword, account.pause, (pause) => (account.pause = pause));
  }
  const login = await unlessRefused(logIn, projectPauses.get(project), (pause) =>
    projectPauses.set(project, pause),
  );
  account.pause = undefined;
  projectPauses.delete(project);
  return login;
}

/** A 401 starts a pause, which is twice as long as the previous one. */
async function unlessRefused<T>(
  call: () => Promise<T>,
  previous: Pause | undefined,
  keep: (pause: Pause) => void,
): Promise<T> {
  try {
    return await call();
  } catch (error) {
    if (!isRefusal(error, 401)) throw error;
    const lengthMs = previous ? Math.min(previous.lengthMs * 2, LONGEST_PAUSE_MS) : HOUR_MS;
    const pause = { reason: error.message, lengthMs, until: Date.now() + lengthMs };
    keep(pause);
    throw failureOf(pause);
  }
}

function failureOf({ reason, until }: Pause): VimFailure {
  const time = new Date(until).toISOString().replace(/\.\d+/, '');
  return new VimFailure(
    'permanent',
    `${reason}. So that Keystone does not lock the account, these are not tried again until ${time}`,
  );
}

function isForgettable({ queued, pause, projectPauses }: Account): boolean {
  const isOld = (each?: Pause) => !each || Date.now() > each.until + LONGEST_PAUSE_MS;
  return queued === 0 && [pause, ...projectPauses.values()].every(isOld);
}
