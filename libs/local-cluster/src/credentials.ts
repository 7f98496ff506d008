import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { condaForge, findPrograms, run } from './programs.js';

/** Both are PEM text. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface CertificateAuthority {
  cert: string;
  /** Issues a certificate for a client or a loopback server, and saves `NAME.crt` and `NAME.key`. */
  issue(name: string, subject: string): Promise<KeyPair>;
}

/** That of the Service `kubernetes`, which is the first in the cluster's range. */
export const API_SERVICE_ADDRESS = '10.96.0.1';

const OPENSSL_CONFIG = `
[req]
distinguished_name = subject
[subject]
[authority]
basicConstraints = critical, CA:TRUE
keyUsage = critical, keyCertSign
[leaf]
basicConstraints = CA:FALSE
extendedKeyUsage = serverAuth, clientAuth
subjectAltName = IP:127.0.0.1, IP:${API_SERVICE_ADDRESS}, DNS:localhost
`;

function newPrivateKey(): string {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return privateKey.export({ type: 'sec1', format: 'pem' }).toString();
}

/** Makes a throwaway authority in `dir`, as `ca.crt` and `ca.key`. */
export async function createCertificateAuthority(
  dir: string,
  program?: string,
): Promise<CertificateAuthority> {
  const openssl = program ?? (await findPrograms(['openssl'], condaForge('openssl'))).openssl;
  const read = (file: string) => readFile(join(dir, file), 'utf8');
  const command = (words: string, ...rest: string[]) =>
    run(openssl, [...words.split(' '), ...rest], { cwd: dir });
  const request = async (name: string, subject: string, options: string) => {
    await writeFile(join(dir, `${name}.key`), newPrivateKey(), { mode: 0o600 });
    await command(`req -new -config openssl.cnf -key ${name}.key ${options} -subj`, subject);
  };

  await writeFile(join(dir, 'openssl.cnf'), OPENSSL_CONFIG);
  await request('ca', '/CN=gybe-local-ca', '-x509 -days 365 -extensions authority -out ca.crt');

  return {
    cert: await read('ca.crt'),
    async issue(name, subject) {
      await request(name, subject, `-out ${name}.csr`);
      await command(
        `x509 -req -in ${name}.csr -out ${name}.crt -CA ca.crt -CAkey ca.key -days 365 -sha256`,
        ...['-extfile', 'openssl.cnf', '-extensions', 'leaf'],
        ...['-set_serial', `0x${randomBytes(8).toString('hex')}`],
      );
      return { cert: await read(`${name}.crt`), key: await read(`${name}.key`) };
    },
  };
}

/** An administrator's credentials for a cluster. Certificates and keys are PEM text. */
export interface ClusterAccess {
  server: string;
  token: string;
  caCert: string;
  clientCert: string;
  clientKey: string;
  /** The path of a kubeconfig file that uses the token. */
  kubeconfig: string;
}

/** Writes the files that a control plane at `server` and its clients need into `dir`. */
export async function createClusterAccess(
  dir: string,
  server: string,
  openssl: string,
): Promise<ClusterAccess> {
  const authority = await createCertificateAuthority(dir, openssl);
  await authority.issue('server', '/CN=kube-apiserver');
  const client = await authority.issue('client', '/O=system:masters/CN=certificate-admin');
  const token = randomBytes(24).toString('hex');

  const authorityData = Buffer.from(authority.cert).toString('base64');
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'local', cluster: { server, 'certificate-authority-data': authorityData } }],
    users: [{ name: 'admin', user: { token } }],
    contexts: [{ name: 'local', context: { cluster: 'local', user: 'admin' } }],
    'current-context': 'local',
  };
  const write = (file: string, text: string) => writeFile(join(dir, file), text, { mode: 0o600 });
  await write('kubeconfig', JSON.stringify(kubeconfig, null, 2));
  await write('tokens.csv', `${token},admin,admin,system:masters\n`);
  await write('service-account.key', newPrivateKey());

  return {
    server,
    token,
    caCert: authority.cert,
    clientCert: client.cert,
    clientKey: client.key,
    kubeconfig: join(dir, 'kubeconfig'),
  };
}
