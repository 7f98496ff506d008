import { readFile } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { messageOf, Problem } from '@gybe/sol-models';
import { VimFailure } from '../../../vim-failure.js';
import type { Connection } from '../connection.js';

// See https://kubernetes.io/docs/tasks/run-application/access-api-from-pod/

/** The kubelet replaces a token at least two minutes before it expires. */
const REREAD_MS = 60_000;

export interface PodIdentity {
  server: string;
  /** The kubelet keeps `token` and `ca.crt` here. */
  folder: string;
}

/** Returns `undefined` outside a Pod. */
export function podIdentity(folder: string): PodIdentity | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  if (!host || !port) return undefined;
  return { server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`, folder };
}

export function podConnection(pod: PodIdentity | undefined): Connection {
  if (!pod) {
    throw new Problem(
      422,
      'The conductor does not run in a Pod: it has no KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT.',
    );
  }
  const read = (name: string) =>
    readFile(join(pod.folder, name), 'utf8').catch((error: unknown) => {
      const advice = 'The Pod must mount its token, in the folder of the setting serviceAccountDir';
      throw new VimFailure(
        'permanent',
        `Could not log in as the Pod: ${messageOf(error)}. ${advice}`,
      );
    });
  return {
    cluster: { name: 'vim', server: pod.server, skipTLSVerify: false },
    user: { name: 'gybe' },
    issuer: async () => ({
      token: (await read('token')).trim(),
      tls: { ca: await read('ca.crt') },
      expiresAt: Date.now() + REREAD_MS,
    }),
    secrets: [],
  };
}
