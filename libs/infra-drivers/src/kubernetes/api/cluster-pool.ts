import { AddressRule, type Logger } from '@gybe/service-kit';
import { vimAddress, type VimConnectionInfo } from '@gybe/sol-models';
import { CallLimiter } from '../../http/call-limiter.js';
import { vimIdentity } from '../../model/vim-identity.js';
import type { Connection } from './connection.js';
import { readConnection, type OwnLogins } from './read-connection.js';
import { Discovery } from './discovery.js';
import { Transport } from './transport.js';
import { WatchHub } from './watch.js';

const IDLE_MS = 10 * 60_000;

export interface ClusterPoolOptions extends OwnLogins {
  logger: Logger;
  /**
   * This limits the calls in flight to one endpoint, whatever their credentials. Watches do not
   * count.
   */
  concurrencyPerVim: number;
  requestTimeoutMs: number;
  /** The default rule refuses only link-local addresses. */
  addressRule?: AddressRule;
  /**
   * This is the shortest `timeoutSeconds` of a watch. A silent connection is noticed within 2.5
   * times this.
   */
  watchSeconds?: number;
}

/** The pool keeps one of these for each endpoint and set of credentials. */
export interface Cluster {
  endpoint: string;
  /** This also tells apart the clusters that have one endpoint behind different proxies. */
  address: string;
  connection: Connection;
  logger: Logger;
  transport: Transport;
  gate: CallLimiter;
  discovery: Discovery;
  watches: WatchHub;
}

export class ClusterPool {
  private readonly entries = new Map<string, { cluster: Cluster; idleTimer: NodeJS.Timeout }>();

  constructor(private readonly options: ClusterPoolOptions) {}

  get(vim: VimConnectionInfo): Cluster {
    const key = vimIdentity(vim);
    const entry = this.entries.get(key) ?? {
      cluster: this.open(vim),
      idleTimer: setTimeout(() => this.closeIfIdle(key), IDLE_MS).unref(),
    };
    this.entries.set(key, entry);
    entry.idleTimer.refresh();
    const renewed = vim.accessInfo?.renewed_token;
    if (typeof renewed === 'string') entry.cluster.transport.login.offer(renewed);
    return entry.cluster;
  }

  close(): void {
    for (const key of this.entries.keys()) this.drop(key);
  }

  private open(vim: VimConnectionInfo): Cluster {
    const connection = readConnection(vim, this.options);
    const endpoint = connection.cluster.server;
    const logger = this.options.logger.child({ endpoint });
    const { addressRule = new AddressRule(), requestTimeoutMs } = this.options;
    const transport = new Transport(connection, { addressRule, requestTimeoutMs });
    const address = vimAddress(vim);
    const sibling = [...this.entries.values()].find((open) => open.cluster.address === address);
    return {
      endpoint,
      address,
      connection,
      logger,
      transport,
      gate: sibling?.cluster.gate ?? new CallLimiter(this.options.concurrencyPerVim),
      discovery: new Discovery(),
      watches: new WatchHub(transport, logger, this.options.watchSeconds),
    };
  }

  private closeIfIdle(key: string): void {
    const entry = this.entries.get(key);
    if (entry?.cluster.watches.isWatching) entry.idleTimer.refresh();
    else this.drop(key);
  }

  private drop(key: string): void {
    const entry = this.entries.get(key);
    clearTimeout(entry?.idleTimer);
    entry?.cluster.watches.close();
    entry?.cluster.transport.close();
    this.entries.delete(key);
  }
}
