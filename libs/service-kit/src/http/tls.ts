import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { createSecureContext, TLSSocket, type Server, type TlsOptions } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '@gybe/sol-models';
import type { Logger } from '../logger.js';
import { repeat, type Stoppable } from '../repeat.js';
import type { Settings } from '../settings/schema.js';

const RENEWAL_CHECK_MS = 2000;

/** Undefined for plain HTTP. */
export function serverTls(settings: Settings): TlsOptions | undefined {
  const { tlsCertificateFile, tlsKeyFile, tlsClientCaFile } = settings;
  if (!tlsCertificateFile) {
    if (!tlsKeyFile && !tlsClientCaFile) return undefined;
    throw new Error('tlsKeyFile and tlsClientCaFile need tlsCertificateFile.');
  }
  const keys = named('tlsCertificateFile and tlsKeyFile', 'a PEM certificate and its key', () => {
    const pair = {
      cert: readPem(tlsCertificateFile),
      key: readPem(tlsKeyFile ?? tlsCertificateFile),
    };
    createSecureContext(pair);
    return pair;
  });
  if (!tlsClientCaFile) return keys;
  const ca = named('tlsClientCaFile', 'PEM certificates', () => {
    const pem = readPem(tlsClientCaFile);
    // Node would ignore what it cannot read, and then refuse every caller.
    new X509Certificate(pem);
    return pem;
  });
  // The handshake lets anybody through, as health probes have no certificate. The gate does not.
  return { ...keys, ca, requestCert: true, rejectUnauthorized: false };
}

/**
 * Has new connections use what the files hold now. While they do not fit together, as halfway
 * through a renewal, the earlier certificate stays. The files are polled, because Kubernetes renews
 * a mounted Secret by swapping a link, which a watch of the file does not see.
 */
export function followRenewals(
  server: Server,
  served: TlsOptions | undefined,
  settings: Settings,
  logger: Logger,
): Stoppable {
  return repeat('Reading the TLS certificate', RENEWAL_CHECK_MS, logger, () => {
    const read = serverTls(settings);
    if (read && !isDeepStrictEqual(read, served)) {
      server.setSecureContext(read);
      served = read;
      logger.info('Took up a renewed TLS certificate');
    }
    return Promise.resolve();
  });
}

/** Only one that a trusted authority has signed. */
export function clientCertificateOf({ socket }: IncomingMessage) {
  return socket instanceof TLSSocket && socket.authorized
    ? socket.getPeerX509Certificate()
    : undefined;
}

function readPem(file: string): string {
  return new TextDecoder().decode(readFileSync(file));
}

function named<T>(settings: string, expected: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Error(`${settings} must name ${expected}: ${messageOf(error)}`, { cause: error });
  }
}
