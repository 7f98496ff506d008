import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { condaForge, findPrograms, run } from '@gybe/local-cluster';
import { tempDir } from './files.js';

/** The paths of a certificate and its key, in PEM. */
export interface Signer {
  cert: string;
  key: string;
}

export const AUTHORITY = ['basicConstraints=critical,CA:TRUE', 'keyUsage=critical,keyCertSign'];

export async function openssl(...args: string[]): Promise<void> {
  await run((await findPrograms(['openssl'], condaForge('openssl'))).openssl, args);
}

export async function saveFile(content: string | Uint8Array, name = 'file'): Promise<string> {
  const path = join(tempDir(), name);
  await writeFile(path, content);
  return path;
}

interface Issue {
  /** Without one, the certificate is self-signed. */
  issuer?: Signer;
  extensions?: string[];
  days?: number;
  /** The path of a key to use instead of a new EC key. */
  key?: string;
}

/** Has `openssl` make a certificate for the common name `name`. */
export async function newSigner(name: string, options: Issue = {}): Promise<Signer> {
  const { issuer, extensions = [], days = 30 } = options;
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const key = options.key ?? (await saveFile(privateKey.export({ type: 'sec1', format: 'pem' })));
  const [request, cert] = [join(tempDir(), 'request'), join(tempDir(), 'cert')];
  const config = await saveFile('[req]\ndistinguished_name = subject\n[subject]\n');
  const subject = `/CN=${name}`;
  await openssl('req', '-new', '-config', config, '-key', key, '-subj', subject, '-out', request);
  await openssl(
    ...['x509', '-req', '-in', request, '-out', cert, '-days', String(days)],
    ...['-set_serial', `0x${randomBytes(8).toString('hex')}`],
    ...['-extfile', await saveFile(['subjectKeyIdentifier=hash', ...extensions].join('\n'))],
    ...(issuer ? ['-CA', issuer.cert, '-CAkey', issuer.key] : ['-signkey', key]),
  );
  return { cert, key };
}

/** A detached signature by `openssl cms`, in PEM unless `flags` say otherwise. */
export async function signWithOpenssl(
  content: string | Uint8Array,
  { cert, key }: Signer,
  ...flags: string[]
): Promise<Buffer> {
  const out = join(tempDir(), 'signature');
  await openssl(
    ...['cms', '-sign', '-binary', '-outform', 'PEM', '-in', await saveFile(content)],
    ...['-out', out, '-signer', cert, '-inkey', key, ...flags],
  );
  return readFile(out);
}
