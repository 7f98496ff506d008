import { createPrivateKey, type KeyObject } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import {
  issuerOf,
  openCsar,
  readCertificates,
  readContents,
  signPackage,
  subjectOf,
  type Contents,
  type PackageSignature,
} from '@gybe/csar';
import { messageOf, toWireTime } from '@gybe/sol-models';
import { printLines } from '../output.js';
import type { Progress } from '../progress.js';
import type { OutputOptions, Result } from '../session.js';
import { readText, readTextOrStdin } from '../text-file.js';
import { asZip, locatedIn, openZip, scratchZip } from './local-package.js';
import { titleOf } from './upload.js';
import { isInside } from './zip-folder.js';

export interface SignOptions extends OutputOptions {
  key: string;
  cert: string;
  passphraseFile?: string;
  out: string;
  wrap?: boolean;
}

/** Nothing is written unless the signed package passes every check. */
export async function sign(
  progress: Progress,
  path: string,
  options: SignOptions,
): Promise<Result> {
  const { out, wrap } = options;
  if (existsSync(out)) throw new Error(`${out} exists. Give --out a new file.`);
  const certificates = await readCertificates(options.cert, '--cert');
  const key = await readKey(options);
  progress.status('Signing the package');
  const { folder, zipPath } = await asZip(path);
  if (folder !== undefined && (await isInside(folder, options.key))) {
    throw new Error(`The key ${options.key} is in the package, and would be given away with it.`);
  }

  const signedPath = scratchZip();
  const signed = await signPackage(zipPath, signedPath, wrap ? 'OPTION_2' : 'OPTION_1', {
    key,
    certificates,
  })
    .then(() => openZip(signedPath))
    .catch((error: unknown) => {
      throw locatedIn(folder ?? path, error);
    });
  const before = deployable(await readContents(await openCsar(zipPath)));
  const warnings = [...deployable(signed.contents)]
    .filter((file) => !before.has(file))
    .map((file) => `A signed manifest declares every file, so ${file} can now be deployed too.`);
  await copyFile(signedPath, out, constants.COPYFILE_EXCL);

  const signature = signed.signature && describeSignature(signed.signature);
  return {
    json: { file: out, signature, warnings },
    print() {
      printLines(
        `Wrote ${titleOf(signed.csar.vnfd.identity)} to ${out}, signed by ${signature?.subject}.`,
        ...warnings.map((warning) => `Warning: ${warning}`),
      );
    },
  };
}

function deployable({ charts, objects }: Contents): Set<string> {
  return new Set([...charts, ...objects.map(({ file }) => file)]);
}

async function readKey({ key: file, passphraseFile }: SignOptions): Promise<KeyObject> {
  const key = await readText(file, 'the key');
  const typed = passphraseFile && (await readTextOrStdin(passphraseFile, 'the passphrase'));
  try {
    return createPrivateKey({ key, passphrase: typed?.replace(/\r?\n$/, '') ?? '' });
  } catch (cause) {
    throw new Error(
      `Cannot use ${file} as --key. It must be a PEM private key, with its --passphrase-file ` +
        `if it is encrypted: ${messageOf(cause)}`,
      { cause },
    );
  }
}

export function describeSignature({ option, signer }: PackageSignature) {
  return {
    packageSecurityOption: option,
    subject: subjectOf(signer),
    issuer: issuerOf(signer),
    notAfter: toWireTime(Date.parse(signer.validTo)),
    fingerprint: signer.fingerprint256,
  };
}

export function signatureLines(signature: PackageSignature | undefined, isTrusted: boolean) {
  if (!signature) return ['Not signed'];
  const { subject, issuer, notAfter, fingerprint } = describeSignature(signature);
  return [
    `Signed by ${subject}, in its ${signature.option === 'OPTION_1' ? 'manifest' : 'wrapper'}`,
    `  Issuer     ${issuer}`,
    `  Expires    ${notAfter}`,
    `  SHA-256    ${fingerprint}`,
    `  Trusted    ${isTrusted ? 'yes' : 'not checked, so anybody could have that name. Give --trust'}`,
  ];
}
