import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net, { type AddressInfo, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { createCertificateAuthority, tempDir, testCluster } from '@gybe/test-kit';

export const PROXY_USER = 'site';
export const PROXY_PASSWORD = 'p@ss:/word';

/**
 * A proxy with a password, on loopback. It leads to the test cluster whatever it is asked for, so a
 * name that resolves nowhere stands for a site behind NAT. `asked` lists the destinations.
 */
export async function startSiteProxy(scheme: 'http' | 'https' | 'socks5') {
  const asked: string[] = [];
  const sockets = new Set<Duplex>();
  const relay: Relay = (client, destination) => {
    asked.push(destination);
    const cluster = net.connect(Number(new URL(testCluster().server).port), '127.0.0.1');
    cluster.on('error', () => client.destroy());
    client.on('close', () => cluster.destroy());
    client.pipe(cluster).pipe(client);
  };
  const authority = scheme === 'https' ? await createCertificateAuthority(tempDir()) : undefined;
  const keys = await authority?.issue('proxy', '/CN=proxy');
  const server: net.Server =
    scheme === 'socks5'
      ? net.createServer((client) => void serveSocks(client, relay).catch(() => client.destroy()))
      : (keys ? https.createServer(keys) : http.createServer()).on('connect', serveConnect(relay));
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    asked,
    caCert: authority?.cert ?? '',
    url: (password = PROXY_PASSWORD) =>
      `${scheme}://${PROXY_USER}:${encodeURIComponent(password)}@${host}`,
    cut,
    stop() {
      server.close();
      cut();
    },
  };
}

type Relay = (client: Duplex, destination: string) => void;

function serveConnect(relay: Relay) {
  return ({ url = '', headers }: http.IncomingMessage, client: Duplex) => {
    client.on('error', () => undefined);
    const isKnown =
      headers['proxy-authorization'] === `Basic ${btoa(`${PROXY_USER}:${PROXY_PASSWORD}`)}`;
    if (!isKnown) return void client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    relay(client, url);
  };
}

/** See RFC 1928 and RFC 1929. A client sends each message whole, and waits for its answer. */
async function serveSocks(client: Socket, relay: Relay): Promise<void> {
  const next = async () => ((await once(client, 'data')) as [Buffer])[0];
  const counted = (text: string) => [text.length, ...Buffer.from(text)];
  await next();
  client.write(Buffer.from([5, 2]));
  const isKnown = (await next()).equals(
    Buffer.from([1, ...counted(PROXY_USER), ...counted(PROXY_PASSWORD)]),
  );
  if (!isKnown) return void client.end(Buffer.from([1, 1]));
  client.write(Buffer.from([1, 0]));
  const request = await next();
  const host =
    request[3] === 3 ? request.subarray(5, -2).toString() : request.subarray(4, -2).join('.');
  client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  relay(client, `${host}:${request.readUInt16BE(request.length - 2)}`);
}
