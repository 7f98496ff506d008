import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { decodeText, messageOf, toWireTime } from '@gybe/sol-models';
import type { BitString } from 'asn1js';
import {
  BasicConstraints,
  Certificate,
  CertificateChainValidationEngine,
  id_BasicConstraints,
  id_KeyUsage,
} from 'pkijs';

/** The first two bits of `keyUsage`: digitalSignature and nonRepudiation. */
const SIGNING_BITS = 0xc0;
/** `openssl cms -verify` asks for emailProtection, so vendors have that as often as codeSigning. */
const SIGNING_PURPOSES = ['1.3.6.1.5.5.7.3.3', '1.3.6.1.5.5.7.3.4', '2.5.29.37.0'];
/** The search for a chain would never end among certificates that have issued each other. */
const MAX_ISSUER_SEARCHES = 64;

/** Reads PEM text with any number of certificates, or one certificate in DER. */
export function parseCertificates(bytes: Buffer): X509Certificate[] {
  const text = bytes.toString('latin1');
  const blocks = text.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g);
  return (blocks ?? [bytes]).map((each) => new X509Certificate(each));
}

/** `role` is the setting or the flag that names the file. */
export async function readCertificates(file: string, role: string): Promise<X509Certificate[]> {
  try {
    return parseCertificates(Buffer.from(decodeText(await readFile(file), file)));
  } catch (cause) {
    throw new Error(`${role} must name PEM certificates: ${messageOf(cause)}`, { cause });
  }
}

export function structureOf({ raw }: X509Certificate): Certificate {
  return Certificate.fromBER(new Uint8Array(raw));
}

export function subjectOf(certificate: X509Certificate): string {
  return onOneLine(certificate.subject);
}

export function issuerOf(certificate: X509Certificate): string {
  return onOneLine(certificate.issuer);
}

/** Node gives nothing for an empty name. */
function onOneLine(name = ''): string {
  return name.replaceAll('\n', ', ');
}

/**
 * Says why `signer` cannot be trusted today, if it cannot. An authority may be a root, an
 * intermediate or the signer itself. `others` may link the two, and are trusted with nothing.
 */
export async function findDistrust(
  signer: X509Certificate,
  others: readonly X509Certificate[],
  authorities: readonly X509Certificate[],
): Promise<string | undefined> {
  const [from, to] = [Date.parse(signer.validFrom), Date.parse(signer.validTo)];
  if (to < Date.now()) return `expired on ${toWireTime(to)}`;
  if (from > Date.now()) return `is not valid before ${toWireTime(from)}`;
  if (authorities.some(({ raw }) => raw.equals(signer.raw))) return undefined;
  if (!maySign(signer)) return 'is not meant for signing code, by its key usage';
  const fault = await findChainFault(signer, others, authorities);
  return fault && `does not lead to a trusted authority from ${issuerOf(signer)} (${fault})`;
}

function maySign(signer: X509Certificate): boolean {
  const usage = extensionOf(structureOf(signer), id_KeyUsage) as BitString | undefined;
  const bits = usage?.valueBlock.valueHexView[0] ?? SIGNING_BITS;
  // Node's `keyUsage` is the extended key usage.
  const purposes = (signer.keyUsage as string[] | undefined) ?? SIGNING_PURPOSES;
  return (bits & SIGNING_BITS) !== 0 && purposes.some((id) => SIGNING_PURPOSES.includes(id));
}

async function findChainFault(
  signer: X509Certificate,
  others: readonly X509Certificate[],
  authorities: readonly X509Certificate[],
): Promise<string | undefined> {
  const leaf = structureOf(signer);
  const links = others.map(structureOf).filter(({ tbsView }) => !isSame(tbsView, leaf.tbsView));
  let searches = 0;
  const { result, resultMessage, certificatePath } = await new CertificateChainValidationEngine({
    trustedCerts: authorities.map(structureOf),
    // The engine validates the last one, once it has dropped every repetition.
    certs: [...links, leaf],
    async findIssuer(certificate, engine) {
      if (++searches > MAX_ISSUER_SEARCHES) return [];
      return engine.defaultFindIssuer(certificate, engine);
    },
  }).verify();
  const [first, ...issuers] = certificatePath ?? [];
  if (!result || first !== leaf) return resultMessage || 'no chain was found';
  // The engine does not look at `pathLenConstraint`.
  const isTooLong = [...new Set(issuers)].some((issuer, below) => below > pathLimitOf(issuer));
  return isTooLong ? 'the chain is longer than an authority in it allows' : undefined;
}

function pathLimitOf(issuer: Certificate): number {
  const constraints = extensionOf(issuer, id_BasicConstraints);
  const limit = constraints instanceof BasicConstraints ? constraints.pathLenConstraint : undefined;
  return typeof limit === 'number' ? limit : Infinity;
}

export function extensionOf({ extensions }: Certificate, id: string): unknown {
  return extensions?.find(({ extnID }) => extnID === id)?.parsedValue;
}

export function isSame(a: Uint8Array, b: Uint8Array): boolean {
  return Buffer.compare(a, b) === 0;
}
