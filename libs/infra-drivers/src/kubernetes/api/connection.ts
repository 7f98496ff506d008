import type { RequestOptions } from 'node:https';
import type { Cluster, User } from '@kubernetes/client-node';
import type { ChannelOptions, TlsOptions } from '../../http/agents.js';

/** This is a VIM's connection info, validated and in the form of a kubeconfig. */
export interface Connection {
  /** Its `server` has no trailing slash, and may have a path, as behind a gateway. */
  cluster: Cluster;
  user: User;
  proxy?: URL;
  /** This gives credentials that expire, which take the place of the `user`'s. */
  issuer?: Issuer;
  /** No message may repeat these, nor the `Authorization` header. */
  secrets: string[];
}

/** Certificates and keys are PEM text. */
export interface Issued {
  token?: string;
  tls?: Pick<TlsOptions, 'ca' | 'cert' | 'key'>;
  /** Without it, they are used until the cluster turns them down. */
  expiresAt?: number;
}

export interface IssuerContext extends ChannelOptions {
  /** These are the connection's own. */
  tls: TlsOptions;
  /** Aborts when the connection is closed. */
  signal: AbortSignal;
}

/** Gets new credentials, or throws a `VimFailure` that quotes none. */
export type Issuer = (context: IssuerContext) => Promise<Issued>;

export interface Credentials {
  tls: TlsOptions;
  /** This is the `Authorization` header, unless a certificate does the logging in. */
  authorization?: string;
}

// This is loaded on first use. The package's index would keep every generated API in the bundle.
const loadConfigModule = () => import('@kubernetes/client-node/dist/config.js');
let configModule: ReturnType<typeof loadConfigModule> | undefined;

/** Returns what Kubernetes' own client would present to the cluster. */
export async function credentialsOf({ cluster, user }: Connection): Promise<Credentials> {
  const { KubeConfig } = await (configModule ??= loadConfigModule());
  const config = new KubeConfig();
  // The client accepts plain HTTP, as to `kubectl proxy`, only with `skipTLSVerify`.
  const skipTLSVerify = cluster.skipTLSVerify || cluster.server.startsWith('http:');
  config.loadFromClusterAndUser({ ...cluster, skipTLSVerify }, user);
  const options: RequestOptions & { headers: { Authorization?: string } } = { headers: {} };
  await config.applyToHTTPSOptions(options);

  // The client's agent is not used, as it opens a connection for each call.
  const { ca, cert, key, auth, headers } = options;
  return {
    // Skipping verification for plain HTTP must not extend to the identity provider.
    tls: {
      ca,
      cert,
      key,
      rejectUnauthorized: !cluster.skipTLSVerify,
      servername: cluster.tlsServerName,
    },
    authorization: auth ? `Basic ${Buffer.from(auth).toString('base64')}` : headers.Authorization,
  };
}
