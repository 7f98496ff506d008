import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import net from 'node:net';
import tls from 'node:tls';
import { CallFailure } from '@gybe/service-kit';
import { messageOf } from '@gybe/sol-models';
import { SocksClient } from 'socks';

/** These are the schemes of a kubeconfig's `proxy-url`, with their default ports. */
export const PROXY_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'socks5:': 1080 };

export interface ProxyOptions {
  proxy: URL;
  timeoutMs: number;
  /** Its `lookup` puts the proxy's own name under the address rule. */
  socket: Pick<net.TcpNetConnectOpts, 'lookup' | 'keepAlive' | 'autoSelectFamily'>;
  /** An `https` proxy may have a certificate from the cluster's authority, or a public one. */
  ca: tls.SecureContextOptions['ca'];
}

interface Destination {
  host: string;
  port: number;
}

/** The proxy resolves the destination's name, since only it may know the names of its site. */
export async function connectThrough(
  options: ProxyOptions,
  destination: Destination,
): Promise<net.Socket> {
  const { proxy, timeoutMs, ca } = options;
  const host = proxy.hostname.replace(/^\[|\]$/g, '');
  const address = { host, port: Number(proxy.port || PROXY_PORTS[proxy.protocol]) };
  const socket =
    proxy.protocol === 'https:'
      ? tls.connect({
          ...options.socket,
          ...address,
          servername: net.isIP(host) ? undefined : host,
          ca: ca && [ca, tls.rootCertificates].flat(),
        })
      : net.connect({ ...options.socket, ...address });
  const timer = setTimeout(
    () => socket.destroy(new Error(`no answer within ${timeoutMs / 1000} s`)),
    timeoutMs,
  );
  try {
    await once(socket, proxy.protocol === 'https:' ? 'secureConnect' : 'connect');
    const login = {
      userId: decodeURIComponent(proxy.username),
      password: decodeURIComponent(proxy.password),
    };
    if (proxy.protocol !== 'socks5:') await sendConnect(socket, destination, login);
    else {
      const server = { ...address, ...login, type: 5 } as const;
      const connection = {
        proxy: server,
        destination,
        existing_socket: socket,
        timeout: timeoutMs,
      };
      await SocksClient.createConnection({ ...connection, command: 'connect' });
    }
    return socket.setNoDelay();
  } catch (error) {
    socket.destroy();
    throw failureOf(proxy, error);
  } finally {
    clearTimeout(timer);
  }
}

async function sendConnect(
  socket: net.Socket,
  { host, port }: Destination,
  { userId, password }: { userId: string; password: string },
): Promise<void> {
  const path = `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
  const login = Buffer.from(`${userId}:${password}`).toString('base64');
  const headers = { Host: path, ...(userId && { 'Proxy-Authorization': `Basic ${login}` }) };
  const sent = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [{ statusCode = 0 }] = (await once(sent, 'connect')) as [IncomingMessage];
  if (statusCode < 200 || statusCode >= 300) throw new Error(`it answered HTTP ${statusCode}`);
}

/** No retry helps if the proxy refuses the login or the destination, or cannot be trusted. */
const REFUSALS = /HTTP 40[1357]|authentication|NotAllowed|certificate/i;

/** The cause is left behind, since an error of `socks` holds the password. */
function failureOf(proxy: URL, error: unknown): Error {
  const message = `the proxy ${proxy.host} failed: ${messageOf(error)}`;
  const isFinal = error instanceof CallFailure || REFUSALS.test(messageOf(error));
  return isFinal ? new CallFailure('forbidden', message) : new Error(message);
}
