import http from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction, type Socket } from 'node:net';
import { checkServerIdentity, createSecureContext, type ConnectionOptions } from 'node:tls';
import type { AddressRule } from '@gybe/service-kit';
import { connectThrough, type ProxyOptions } from './proxy.js';

/**
 * This is below the Kubernetes API server's 90 s, so no request is sent on a socket that the server
 * is closing.
 */
const IDLE_SOCKET_MS = 60_000;

/** `servername` is the name in the server's certificate, if that is not the host of its URL. */
export type TlsOptions = Pick<
  ConnectionOptions,
  'ca' | 'cert' | 'key' | 'rejectUnauthorized' | 'servername'
>;

export interface ChannelOptions {
  addressRule: AddressRule;
  requestTimeoutMs: number;
  /** Its `username` and `password` log in to it. */
  proxy?: URL;
}

export type Agents = Record<'http' | 'https', http.Agent>;

/** Returns pools of connections to a VIM. The caller checks each URL with `checkDestination`. */
export function createAgents(
  tls: TlsOptions,
  options: ChannelOptions,
  maxSockets = Infinity,
): Agents {
  const { rejectUnauthorized, servername, ...keys } = tls;
  const socket = { keepAlive: true, autoSelectFamily: true, lookup: lookupBy(options.addressRule) };
  const pooling = { ...socket, keepAliveMsecs: 15_000, timeout: IDLE_SOCKET_MS, maxSockets };
  const secure = { secureContext: createSecureContext(keys), rejectUnauthorized };
  const agents = {
    http: new http.Agent(pooling),
    https: new https.Agent({ ...pooling, ...secure, ...(servername && expecting(servername)) }),
  };
  const { proxy, requestTimeoutMs: timeoutMs } = options;
  if (!proxy) return agents;
  const through = { proxy, timeoutMs, socket, ca: keys.ca };
  useProxy(agents.http, through);
  useProxy(agents.https, through);
  return agents;
}

/** Throws if the address rule refuses the URL, or the proxy on the way to it. */
export function checkDestination(url: string, { addressRule, proxy }: ChannelOptions): URL {
  if (!proxy) return addressRule.checkUrl(url);
  addressRule.checkUrl(`http://${proxy.host}`);
  return addressRule.checkBehindProxy(url);
}

function expecting(name: string): https.AgentOptions {
  return {
    // TLS cannot ask for an address by name, but a certificate can have one.
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_host, certificate) => checkServerIdentity(name, certificate),
  };
}

function useProxy(agent: http.Agent, through: ProxyOptions): void {
  const startTls = agent instanceof https.Agent ? agent.createConnection.bind(agent) : undefined;
  agent.createConnection = (request, done) => {
    connectThrough(through, { host: request.host ?? '', port: Number(request.port) })
      .then((socket) => {
        const overSocket = { ...request, socket };
        const stream = (startTls?.(overSocket) ?? socket) as Socket;
        done?.(null, stream.setTimeout(request.timeout ?? IDLE_SOCKET_MS));
      })
      .catch(done as (error: unknown) => void);
    return undefined;
  };
}

function lookupBy(rule: AddressRule): LookupFunction {
  return (hostname, _options, done) => {
    rule.resolve(hostname).then(
      (found) =>
        done(
          null,
          found.map((address) => ({ address, family: isIP(address) })),
        ),
      (error: unknown) => done(error as Error, []),
    );
  };
}
