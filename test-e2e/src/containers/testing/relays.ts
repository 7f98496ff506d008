import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import type { KubeClient, KubeObject } from '@gybe/test-kit';

interface Address {
  host: string;
  port: number;
}

interface EndpointSlice extends KubeObject {
  endpoints: { addresses: string[]; conditions: { ready: boolean } }[] | null;
  ports: { port: number }[] | null;
}

/** They stand in for kube-proxy, and for the route from a Pod to a server on loopback. */
export class Relays {
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();

  /** Resolves to `url` as it is reached at `from`. Port 0 is any. */
  async toServer(url: string, from: Address): Promise<string> {
    const { host, hostname, port } = new URL(url);
    const target = { host: hostname, port: Number(port) };
    return url.replace(host, await this.#listen(from, () => Promise.resolve(target)));
  }

  /** Resolves to a URL on loopback. Each connection goes to the next Pod that is ready then. */
  async toService(kube: KubeClient, namespace: string, name: string): Promise<string> {
    const slices = `/apis/discovery.k8s.io/v1/namespaces/${namespace}/endpointslices`;
    let turn = 0;
    const pick = async () => {
      const found = await kube.list<EndpointSlice>(
        `${slices}?labelSelector=kubernetes.io/service-name=${name}`,
      );
      const ready = found.flatMap(({ endpoints, ports }) =>
        (endpoints ?? [])
          .filter(({ conditions }) => conditions.ready)
          .map(({ addresses: [host = ''] }) => ({ host, port: ports?.[0]?.port ?? 0 })),
      );
      return ready[turn++ % ready.length];
    };
    return `http://${await this.#listen({ host: '127.0.0.1', port: 0 }, pick)}`;
  }

  close(): void {
    for (const server of this.#servers) server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #listen(from: Address, pick: () => Promise<Address | undefined>): Promise<string> {
    const server = createServer({ noDelay: true }, (client) => {
      this.#sockets.add(client.on('error', () => undefined));
      client.on('close', () => this.#sockets.delete(client));
      pick().then(
        (target) => {
          if (!target) client.destroy();
          else
            pipeline(client, connect({ ...target, noDelay: true }), client, () => client.destroy());
        },
        () => client.destroy(),
      );
    });
    this.#servers.push(server);
    await once(server.listen(from), 'listening');
    return `${from.host}:${(server.address() as AddressInfo).port}`;
  }
}
