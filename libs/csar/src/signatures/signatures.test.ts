import { createHash, createPrivateKey, generateKeyPairSync, X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SourceError } from '@gybe/sol-models';
import {
  AUTHORITY,
  newSigner,
  openssl,
  saveFile,
  signWithOpenssl,
  tempDir,
  zipFiles,
  type Signer,
} from '@gybe/test-kit';
import { describe, expect, test } from '@jest/globals';
import { repackWrapper, withArchive } from '../archive.js';
import { extractAll, extractPath } from '../extract-path.js';
import { inspectCsar } from '../inspect-csar.js';
import { openCsar } from '../open-csar.js';
import { EXAMPLE, GATEWAY, META, saveZip, textOf, type Files } from '../testing/example.js';
import { subjectOf } from './certificates.js';
import { verifyCms } from './cms.js';
import { signPackage } from './sign.js';
import { splitManifest, type Trust } from './verify.js';

const rsaKey = (modulusLength: number) =>
  saveFile(
    generateKeyPairSync('rsa', { modulusLength }).privateKey.export({
      type: 'pkcs8',
      format: 'pem',
    }),
  );
const root = await newSigner('Root', { extensions: AUTHORITY });
const middle = await newSigner('Middle', { issuer: root, extensions: AUTHORITY });
const vendor = await newSigner('Vendor', { issuer: root });
const rsa = await newSigner('Vendor', { issuer: middle, key: await rsaKey(2048) });
const stranger = await newSigner('Vendor');

const pemOf = ({ cert }: Signer) => readFileSync(cert, 'utf8');
const certificateOf = (signer: Signer) => new X509Certificate(pemOf(signer));
const trusting = (...signers: Signer[]): Trust => ({ authorities: signers.map(certificateOf) });

async function readable(files: Files): Promise<string> {
  const [zip, repacked] = [await saveZip(files), join(tempDir(), 'repacked.zip')];
  return (await repackWrapper(zip, repacked)) ? repacked : zip;
}

async function signatureOf(files: Files, trust?: Trust) {
  const { signature } = await inspectCsar(await readable(files), trust);
  return signature && `${signature.option} ${subjectOf(signature.signer)}`;
}

const entry = (path: string, content: string | Buffer) =>
  `Source: ${path}\nAlgorithm: SHA-256\nHash: ${createHash('sha256').update(content).digest('hex')}\n`;
const listing = (files: Files) =>
  Object.entries(files)
    .map(([path, content]) => entry(path, content))
    .join('\n');
const withHeader = (lines: string) => ({ ...EXAMPLE, [META]: lines + textOf(META) });
const FILES: Files = withHeader('ETSI-Entry-Manifest: a.mf\n');

async function signed(files = FILES, text = listing(files), by = vendor, ...flags: string[]) {
  return { ...files, 'a.mf': text + String(await signWithOpenssl(text, by, ...flags)) };
}

const CSAR = await zipFiles(EXAMPLE);
async function wrapper(by = vendor, ...flags: string[]): Promise<Files> {
  return { 'edge.csar': CSAR, 'edge.cms': await signWithOpenssl(CSAR, by, ...flags) };
}

describe('a manifest that openssl has signed', () => {
  test.each([
    ['LF', listing(FILES)],
    ['CRLF and a byte-order mark', `\uFEFF${listing(FILES).replaceAll('\n', '\r\n')}`],
    [
      'the hashes in a signed TOSCA.meta',
      listing(FILES).replace(entry(GATEWAY, textOf(GATEWAY)), ''),
    ],
  ])('passes with %s', async (_, text) => {
    expect(await signatureOf(await signed(FILES, text), trusting(root))).toBe('OPTION_1 CN=Vendor');
  });

  test('may have its certificate in the file that TOSCA.meta names', async () => {
    const files = withHeader('ETSI-Entry-Manifest: a.mf\nETSI-Entry-Certificate: a.cert\n');
    const bare = await signed(files, listing(files), vendor, '-nocerts');
    expect(await signatureOf({ ...bare, 'a.cert': pemOf(vendor) })).toBe('OPTION_1 CN=Vendor');
    await expect(signatureOf(bare)).rejects.toThrow("without its signer's certificate");
    await expect(signatureOf({ ...bare, 'a.cert': 'a' })).rejects.toThrow(
      'a.cert: is not an X.509',
    );
  });

  test('has nothing deployed from a certificate that it does not hash', async () => {
    const files = withHeader('ETSI-Entry-Manifest: a.mf\nETSI-Entry-Certificate: a.cert\n');
    const cert = { 'a.cert': `print('not signed')\n'''\n${pemOf(vendor)}'''\n` };
    const usesOf = async (text: string) => {
      const zip = await saveZip({ ...(await signed(files, text)), ...cert });
      await inspectCsar(zip, { ...trusting(root), requiresSignature: true });
      const folder = join(tempDir(), 'all');
      await extractAll(zip, folder);
      return [
        existsSync(join(folder, 'a.cert')),
        await extractPath(zip, 'a.cert', join(tempDir(), 'chart')),
        (await (await openCsar(zip)).readArtifact('a.cert')) !== undefined,
      ];
    };
    expect(await usesOf(`${listing(files)}\nSource: a.cert\n`)).toEqual([false, false, false]);
    expect(await usesOf(listing({ ...files, ...cert }))).toEqual([true, true, true]);
  });

  const { [META]: meta = '', ...withoutMeta } = FILES;
  const hook = 'Scripts/hook.py';
  test.each<[string, (files: Files) => Files | Promise<Files>, string]>([
    ['a changed file', (files) => ({ ...files, [GATEWAY]: '' }), 'does not match its SHA-256'],
    ['an added file', (files) => ({ ...files, [hook]: '' }), `does not cover ${hook}:`],
    [
      'a changed line',
      (files) => ({ ...files, [hook]: '', 'a.mf': entry(hook, '') + String(files['a.mf']) }),
      'does not match the lines before it',
    ],
    [
      'a hash after the signature',
      (files) => ({ ...files, [hook]: '', 'a.mf': String(files['a.mf']) + entry(hook, '') }),
      'follows the signature',
    ],
    [
      'a file with no hash',
      () => signed({ ...FILES, [hook]: '' }, `${listing(FILES)}Source: ${hook}\n`),
      `does not cover ${hook}:`,
    ],
    [
      'a URL with no hash',
      () => signed(FILES, `${listing(FILES)}Source: https://files.example/a.yaml\n`),
      'does not cover https://files.example/a.yaml',
    ],
    [
      'an unsigned TOSCA.meta that passes for the certificate',
      async () => ({
        ...(await signed(FILES, listing(withoutMeta))),
        [META]: `ETSI-Entry-Certificate: ${META}\n${String(meta)}\n${pemOf(vendor)}`,
      }),
      `does not cover ${META}`,
    ],
    [
      'nonsense for a signature',
      (files) => ({ ...files, 'a.mf': 'a: b\n-----BEGIN CMS-----\nMIIB\n-----END CMS-----\n' }),
      'a.mf:2: the signature is not CMS',
    ],
    [
      'UTF-16',
      (files) => ({ ...files, 'a.mf': Buffer.from(`\uFEFF${String(files['a.mf'])}`, 'utf16le') }),
      'must be UTF-8',
    ],
  ])('is refused with %s', async (_, change, message) => {
    await expect(signatureOf(await change(await signed()))).rejects.toThrow(message);
  });
});

describe('a wrapper that openssl has signed', () => {
  test.each<[string, Signer, string[]]>([
    ['ECDSA', vendor, []],
    ['DER and SHA-512', vendor, ['-outform', 'DER', '-md', 'sha512']],
    ['no signed attributes', vendor, ['-noattr']],
    ["the key's identifier", vendor, ['-keyid']],
    ['RSA, through an intermediate', rsa, ['-certfile', middle.cert]],
    ['RSA-PSS', rsa, ['-certfile', middle.cert, '-keyopt', 'rsa_padding_mode:pss']],
  ])('with %s passes, and fails for another CSAR', async (_, by, flags) => {
    const files = await wrapper(by, ...flags);
    expect(await signatureOf(files, trusting(root))).toBe('OPTION_2 CN=Vendor');
    const other = { ...files, 'edge.csar': await zipFiles({ ...EXAMPLE, more: '' }) };
    await expect(signatureOf(other)).rejects.toThrow('edge.cms: the signature does not match');
  });

  test('is read as its CSAR is, with the certificate beside it', async () => {
    const files = {
      ...(await wrapper(vendor, '-nocerts')),
      'edge.cert': certificateOf(vendor).raw,
    };
    expect(await signatureOf(files)).toBe('OPTION_2 CN=Vendor');
    const csar = await openCsar(await readable(files));
    expect(await csar.readArtifact(GATEWAY)).toBe(textOf(GATEWAY));
    expect(csar.files.paths).toEqual(new Set(Object.keys(EXAMPLE)));
  });

  test('covers the files that its manifest leaves out, and checks that signature too', async () => {
    const around = async (files: Files) => {
      const csar = await zipFiles(files);
      return { 'a.csar': csar, 'a.cms': await signWithOpenssl(csar, vendor) };
    };
    const inner = { ...(await signed(FILES, listing(FILES), stranger)), more: '' };
    expect(await signatureOf(await around(inner))).toBe('OPTION_2 CN=Vendor');
    await expect(signatureOf(await around(inner), trusting(root))).rejects.toThrow('a.mf:');
  });

  test('is refused with no signature, a weak one, or too much content', async () => {
    await expect(signatureOf({ 'edge.csar': CSAR })).rejects.toThrow('one .cms file');
    await expect(signatureOf(await wrapper(vendor, '-md', 'sha1'))).rejects.toThrow('SHA-256');
    const weak = await newSigner('Weak', { key: await rsaKey(1024) });
    await expect(signatureOf(await wrapper(weak))).rejects.toThrow('2048 bits');
    const zip = await saveZip(await wrapper());
    await expect(repackWrapper(zip, `${zip}.new`, 100)).rejects.toThrow('around more than');
  });
});

test('a damaged signature is refused as such, or still names the same key', async () => {
  const der = await signWithOpenssl('text', vendor, '-outform', 'DER');
  const subject = { name: 'a', content: () => [Buffer.from('text')] };
  let refusals = 0;
  for (let at = 0; at < der.length; at += 5) {
    const bytes = Buffer.from(der).fill(der.readUInt8(at) ^ 0x21, at, at + 1);
    await verifyCms({ bytes, place: { file: 'a.cms' } }, subject, []).then(
      ({ signers }) => {
        expect(signers[0].publicKey.equals(certificateOf(vendor).publicKey)).toBe(true);
      },
      (error: unknown) => {
        expect(error).toBeInstanceOf(SourceError);
        refusals++;
      },
    );
  }
  expect(refusals).toBeGreaterThan(der.length / 10);
});

test("an artifact's own signature is checked, and does not make the package a signed one", async () => {
  const text = `${entry(GATEWAY, textOf(GATEWAY))}Signature: g.sig.cms\nCertificate: g.cert\n`;
  const signing = async (content: string, by = vendor) => ({
    'g.sig.cms': await signWithOpenssl(content, by, '-nocerts'),
    'g.cert': pemOf(by),
  });
  const unsigned = { ...FILES, 'a.mf': text };
  const good = await signing(textOf(GATEWAY));
  expect(await signatureOf({ ...unsigned, ...good }, trusting(root))).toBeUndefined();
  const whole = await signed({ ...FILES, ...good }, listing(FILES) + text);
  expect(await signatureOf(whole, trusting(root))).toBe('OPTION_1 CN=Vendor');

  await expect(signatureOf(unsigned)).rejects.toThrow('g.sig.cms is not in the package');
  await expect(signatureOf({ ...whole, ...(await signing('other')) })).rejects.toThrow(
    `g.sig.cms: the signature does not match ${GATEWAY}`,
  );
  const foreign = { ...whole, ...(await signing(textOf(GATEWAY), stranger)) };
  await expect(signatureOf(foreign, trusting(root))).rejects.toThrow('g.sig.cms: the certificate');
});

describe('with trusted authorities', () => {
  const through = async (by: Signer, ...links: Signer[]) =>
    wrapper(by, '-certfile', await saveFile(links.map(pemOf).join('')));

  test('an intermediate or the signer itself may be one', async () => {
    expect(await signatureOf(await wrapper(rsa), trusting(middle))).toBeDefined();
    expect(await signatureOf(await wrapper(stranger), trusting(root, stranger))).toBeDefined();
  });

  test('an unsigned package is refused only if that is asked for', async () => {
    expect(await signatureOf(EXAMPLE, trusting(root))).toBeUndefined();
    const strict = { ...trusting(root), requiresSignature: true };
    await expect(signatureOf(EXAMPLE, strict)).rejects.toThrow('is not signed');
  });

  const below = (issuer: Signer, ...extensions: string[]) => newSigner('A', { issuer, extensions });
  const UNTRUSTED = 'does not lead to a trusted authority';
  test.each<[string, () => Promise<Files>, string]>([
    ['a stranger who brings a trusted chain', () => through(stranger, vendor, root), UNTRUSTED],
    ['a missing intermediate', () => wrapper(rsa), UNTRUSTED],
    [
      'a certificate that a leaf issued',
      async () => through(await below(vendor), vendor),
      UNTRUSTED,
    ],
    [
      "another authority of the root's name",
      async () => {
        const twin = await newSigner('Root', { extensions: AUTHORITY });
        return through(await below(twin), twin);
      },
      UNTRUSTED,
    ],
    [
      'authorities that have issued each other',
      async () => {
        const seed = await newSigner('One', { extensions: AUTHORITY });
        const two = await newSigner('Two', { issuer: seed, extensions: AUTHORITY });
        const one = await newSigner('One', { issuer: two, extensions: AUTHORITY, key: seed.key });
        return through(await below(one), one, two);
      },
      UNTRUSTED,
    ],
    [
      'a chain that is too long',
      async () => {
        const extensions = ['basicConstraints=CA:TRUE,pathlen:0'];
        const last = await newSigner('Last', { issuer: root, extensions });
        expect(
          await signatureOf(await through(await below(last), last), trusting(root)),
        ).toBeDefined();
        const extra = await newSigner('Extra', { issuer: last, extensions: AUTHORITY });
        return through(await below(extra), extra, last);
      },
      'longer than',
    ],
    [
      'an expired certificate',
      async () => wrapper(await newSigner('Old', { issuer: root, days: -1 })),
      'the certificate of CN=Old expired on',
    ],
    [
      "a web server's certificate",
      async () => wrapper(await below(root, 'extendedKeyUsage=serverAuth')),
      'not meant for signing',
    ],
    [
      'a second signer who is a stranger',
      () => wrapper(vendor, '-signer', stranger.cert, '-inkey', stranger.key),
      UNTRUSTED,
    ],
  ])('%s is refused', async (_, make, message) => {
    const files = await make();
    expect(await signatureOf(files)).toBeDefined();
    await expect(signatureOf(files, trusting(root))).rejects.toThrow(message);
  });
});

describe.each([
  ['an EC key', vendor, []],
  ['an RSA key', rsa, [middle]],
])('what Gybe signs with %s', (_, by, links) => {
  const key = {
    key: createPrivateKey(readFileSync(by.key)),
    certificates: [by, ...links].map(certificateOf),
  };
  const verifyWithOpenssl = async (content: Buffer, signature: Buffer) =>
    openssl(
      ...['cms', '-verify', '-binary', '-inform', 'PEM', '-in', await saveFile(signature)],
      ...['-content', await saveFile(content), '-CAfile', root.cert, '-out', await saveFile('')],
    );

  test.each<[string, () => Files | Promise<Files>]>([
    ['no manifest', () => EXAMPLE],
    ['a stale signature', async () => ({ ...(await signed(FILES, 'a: b\n', stranger)), b: '' })],
    ['a wrapper', () => wrapper(stranger)],
  ])('passes openssl as a manifest, in a package that had %s', async (_, make) => {
    const out = join(tempDir(), 'signed.zip');
    await signPackage(await readable(await make()), out, 'OPTION_1', key);
    expect((await inspectCsar(out, trusting(root))).signature?.option).toBe('OPTION_1');
    const manifest = await withArchive(out, (archive) =>
      archive.readBytes([...archive.paths].find((path) => path.endsWith('.mf')) ?? ''),
    );
    const { signed: text, signature } = splitManifest(manifest);
    await verifyWithOpenssl(text, signature);
  });

  test('passes openssl as a wrapper', async () => {
    const out = join(tempDir(), 'signed.zip');
    await signPackage(await saveFile(CSAR), out, 'OPTION_2', key);
    expect((await inspectCsar(out, trusting(root))).signature?.option).toBe('OPTION_2');
    await withArchive(out, async ({ wrapper: outer }) => {
      const signature = (await outer?.archive.readBytes('package.cms')) ?? Buffer.of();
      expect(await outer?.archive.readBytes('package.csar')).toEqual(CSAR);
      await verifyWithOpenssl(CSAR, signature);
      await expect(verifyWithOpenssl(CSAR.subarray(1), signature)).rejects.toThrow('verif');
    });
  });
});
