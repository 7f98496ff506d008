import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import type { Settings } from '../settings/schema.js';
import { CallFailure } from './call.js';
import { HostNames, Networks } from './destinations.js';

/**
 * Clouds serve a machine's credentials on link-local addresses, and AWS also does on this IPv6 one.
 */
const ALWAYS_REFUSED = ['169.254.0.0/16', 'fe80::/10', 'fd00:ec2::254/128'];

export type AddressSettings = Partial<Pick<Settings, 'refusedNetworks' | 'allowedDestinations'>>;

type Resolver = (hostname: string) => Promise<string[]>;

const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, '');

/**
 * Decides which user-supplied addresses Gybe may call, to prevent server-side request forgery.
 * Private networks are allowed by default, because NFVOs and VIMs are there. A refusal is a
 * `forbidden` `CallFailure`, and never reveals what a name resolves to.
 */
export class AddressRule {
  readonly #refused = new Networks();
  readonly #allowed: { networks: Networks; names: HostNames } | undefined;
  readonly #lookups = new Map<string, Promise<string[]>>();

  constructor(
    { refusedNetworks = [], allowedDestinations = [] }: AddressSettings = {},
    private readonly resolver = systemResolver,
  ) {
    for (const network of [...ALWAYS_REFUSED, ...refusedNetworks]) {
      if (this.#refused.add(network)) continue;
      throw new Error(`refusedNetworks: '${network}' is not a network such as 10.0.0.0/8.`);
    }
    if (allowedDestinations.length === 0) return;
    this.#allowed = { networks: new Networks(), names: new HostNames() };
    for (const entry of allowedDestinations) {
      if (this.#allowed.networks.add(entry) || this.#allowed.names.add(entry)) continue;
      throw new Error(
        `allowedDestinations: '${entry}' is neither a network such as 10.0.0.0/8 ` +
          'nor a host name such as nfvo.example or *.example, with no scheme or port.',
      );
    }
  }

  /** Checks the URL without a DNS lookup. `resolve` checks the addresses of a host name. */
  checkUrl(text: string): URL {
    const url = URL.parse(text);
    if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
      throw new CallFailure('forbidden', 'the address is not an http or https URL');
    }
    const host = hostOf(url);
    if (isIP(host)) this.#checkAddress(host, host);
    else if (this.#allowed?.networks.isEmpty && !this.#allowed.names.has(host))
      throw unlisted(host);
    return url;
  }

  /**
   * Checks a URL whose host a proxy resolves. What a name stands for is then unknown, so under
   * `allowedDestinations` the name itself must be listed.
   */
  checkBehindProxy(text: string): URL {
    const url = this.checkUrl(text);
    const host = hostOf(url);
    if (this.#allowed && !isIP(host) && !this.#allowed.names.has(host)) throw unlisted(host);
    return url;
  }

  /**
   * Every address of the name must pass. The socket connects to what this returns, so a name
   * cannot change after its check.
   */
  async resolve(hostname: string): Promise<string[]> {
    const addresses = await this.#lookUp(hostname);
    for (const address of addresses) this.#checkAddress(address, hostname);
    return addresses;
  }

  /** Runs both checks, for a URL that is called later or by another program. */
  async checkAhead(text: string): Promise<void> {
    const host = hostOf(this.checkUrl(text));
    if (!isIP(host)) await this.resolve(host);
  }

  /**
   * Shares concurrent lookups of a name, so that one that hangs blocks only one of Node's few
   * threads.
   */
  #lookUp(hostname: string): Promise<string[]> {
    const pending =
      this.#lookups.get(hostname) ??
      this.resolver(hostname).finally(() => this.#lookups.delete(hostname));
    this.#lookups.set(hostname, pending);
    return pending;
  }

  #checkAddress(address: string, host: string): void {
    if (this.#refused.has(address)) {
      throw new CallFailure('forbidden', `${host} is link-local, or in one of the refusedNetworks`);
    }
    const allowed = this.#allowed;
    if (allowed && !allowed.names.has(host) && !allowed.networks.has(address)) throw unlisted(host);
  }
}

function unlisted(host: string): CallFailure {
  return new CallFailure('forbidden', `${host} is not among the allowedDestinations`);
}
