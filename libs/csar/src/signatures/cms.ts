import { constants, createHash, createVerify, sign, X509Certificate } from 'node:crypto';
import type { KeyObject } from 'node:crypto';
import { SourceError, type Place } from '@gybe/sol-models';
import { ObjectIdentifier, OctetString, Primitive } from 'asn1js';
import {
  AlgorithmIdentifier,
  Attribute,
  Certificate,
  ContentInfo,
  EncapsulatedContentInfo,
  id_sha256,
  id_sha384,
  id_sha512,
  id_SubjectKeyIdentifier,
  IssuerAndSerialNumber,
  SignedAndUnsignedAttributes,
  SignedData,
  SignerInfo,
} from 'pkijs';
import { extensionOf, isSame, structureOf } from './certificates.js';

// Detached CMS signatures (RFC 5652). PKI.js reads and writes the structures. Its own `sign` and
// `verify` need the content in memory, so Node hashes that as a stream.

/** Streams what is signed, each time it is called. */
export type Content = () => AsyncIterable<Buffer> | Iterable<Buffer>;

export interface SigningKey {
  key: KeyObject;
  /** The key's own certificate, and those that lead from it to an authority. */
  certificates: readonly X509Certificate[];
}

const DIGESTS = new Map([
  [id_sha256, 'sha256'],
  [id_sha384, 'sha384'],
  [id_sha512, 'sha512'],
]);
/** RSA and ECDSA, each with SHA-256. */
const ALGORITHMS = new Map([
  ['rsa', '1.2.840.113549.1.1.11'],
  ['ec', '1.2.840.10045.4.3.2'],
]);
const RSA_PSS = '1.2.840.113549.1.1.10';
const CONTENT_TYPE = '1.2.840.113549.1.9.3';
const MESSAGE_DIGEST = '1.2.840.113549.1.9.4';
const DER_SET = 0x31;

const MIN_RSA_BITS = 2048;
const MAX_SIGNERS = 8;
const MAX_CERTIFICATES = 32;

const PEM = /-----BEGIN (CMS|PKCS7)-----([^-]*)-----END \1-----/;

export interface Verified {
  signers: [X509Certificate, ...X509Certificate[]];
  /** Those inside the signature and those that came with it. */
  certificates: X509Certificate[];
}

/**
 * Proves that every signer of a signature, in PEM or DER, signed `content`. It does not ask who
 * they are.
 *
 * @throws SourceError
 */
export async function verifyCms(
  signature: { bytes: Buffer; place: Place },
  subject: { name: string; content: Content },
  supplied: readonly X509Certificate[],
): Promise<Verified> {
  const refuse = (reason: string) => new SourceError(signature.place, `the signature ${reason}`);
  const parsed = parse(signature.bytes);
  const [first, ...others] = parsed?.signerInfos ?? [];
  if (!parsed || !first) throw refuse('is not CMS or PKCS #7 signed data');
  const certificates = [...parsed.certificates, ...supplied];
  if (parsed.signerInfos.length > MAX_SIGNERS || certificates.length > MAX_CERTIFICATES) {
    throw refuse(`has more than ${MAX_SIGNERS} signers or ${MAX_CERTIFICATES} certificates`);
  }

  async function signerOf(info: SignerInfo): Promise<X509Certificate> {
    const signer = certificates.find((each) => identifies(info, structureOf(each)));
    if (!signer) throw refuse("comes without its signer's certificate");
    const digest = DIGESTS.get(info.digestAlgorithm.algorithmId);
    if (!digest) throw refuse('must use SHA-256, SHA-384 or SHA-512');
    if (!isStrong(signer.publicKey)) throw refuse(`must be made with ${STRONG_KEYS}`);
    if (!(await holds(info, digest, signer.publicKey, subject.content))) {
      throw refuse(
        `does not match ${subject.name}, which has changed since it was signed, ` +
          'or was signed as text (`openssl cms -sign` needs `-binary`)',
      );
    }
    return signer;
  }

  const signers: Verified['signers'] = [await signerOf(first)];
  for (const info of others) signers.push(await signerOf(info));
  return { signers, certificates };
}

function parse(bytes: Buffer) {
  const base64 = PEM.exec(bytes.toString('latin1'))?.[2];
  try {
    const der = base64 === undefined ? bytes : Buffer.from(base64, 'base64');
    const schema: unknown = ContentInfo.fromBER(new Uint8Array(der)).content;
    const { signerInfos, certificates = [] } = new SignedData({ schema });
    const ders = certificates
      .filter((each) => each instanceof Certificate)
      .map((each) => Buffer.from(each.toSchema().toBER()));
    return { signerInfos, certificates: ders.map((each) => usable(new X509Certificate(each))) };
  } catch {
    return undefined;
  }
}

/** Throws unless both libraries can read a certificate, since each reads parts of it late. */
export function usable(certificate: X509Certificate): X509Certificate {
  structureOf(certificate);
  isStrong(certificate.publicKey);
  return certificate;
}

function identifies(info: SignerInfo, certificate: Certificate): boolean {
  const id: unknown = info.sid;
  if (id instanceof IssuerAndSerialNumber) {
    return (
      id.issuer.isEqual(certificate.issuer) && id.serialNumber.isEqual(certificate.serialNumber)
    );
  }
  const keyId = extensionOf(certificate, id_SubjectKeyIdentifier);
  return (
    id instanceof Primitive &&
    keyId instanceof OctetString &&
    isSame(id.valueBlock.valueHexView, keyId.valueBlock.valueHexView)
  );
}

const STRONG_KEYS = `an EC key, or an RSA key of ${MIN_RSA_BITS} bits or more`;

function isStrong({ asymmetricKeyType: type, asymmetricKeyDetails: details }: KeyObject): boolean {
  return type === 'ec' || (type === 'rsa' && (details?.modulusLength ?? 0) >= MIN_RSA_BITS);
}

async function holds(info: SignerInfo, digest: string, key: KeyObject, content: Content) {
  const { signedAttrs, signature, signatureAlgorithm } = info;
  const verifier = createVerify(digest);
  if (signedAttrs) {
    const stated: unknown = signedAttrs.attributes.find(({ type }) => type === MESSAGE_DIGEST)
      ?.values[0];
    if (!(stated instanceof OctetString)) return false;
    if (!isSame(stated.valueBlock.valueHexView, await digestOf(digest, content))) return false;
    verifier.update(new Uint8Array(signedAttrs.encodedValue));
  } else {
    for await (const chunk of content()) verifier.update(chunk);
  }
  const isPss = signatureAlgorithm.algorithmId === RSA_PSS;
  const padding = isPss ? constants.RSA_PKCS1_PSS_PADDING : undefined;
  try {
    return verifier.verify({ key, padding }, signature.valueBlock.valueHexView);
  } catch {
    // Node throws if the value is not even of the right form.
    return false;
  }
}

export async function digestOf(algorithm: string, content: Content): Promise<Buffer> {
  const hash = createHash(algorithm);
  for await (const chunk of content()) hash.update(chunk);
  return hash.digest();
}

/** Returns a signature in PEM, with the certificates inside. */
export async function signCms(content: Content, { key, certificates }: SigningKey) {
  const algorithmId = ALGORITHMS.get(key.asymmetricKeyType ?? '');
  if (!algorithmId || !isStrong(key)) throw new Error(`The key must be ${STRONG_KEYS}.`);
  const own = certificates.find((each) => each.checkPrivateKey(key));
  if (!own) throw new Error('The key does not belong to the certificate.');

  const digest = new OctetString({ valueHex: await digestOf('sha256', content) });
  const signedAttrs = new SignedAndUnsignedAttributes({
    type: 0,
    attributes: [
      new Attribute({
        type: CONTENT_TYPE,
        values: [new ObjectIdentifier({ value: ContentInfo.DATA })],
      }),
      new Attribute({ type: MESSAGE_DIGEST, values: [digest] }),
    ],
  });
  // The attributes are stored under an implicit tag, and signed as a SET.
  const signed = Buffer.from(signedAttrs.toSchema().toBER()).fill(DER_SET, 0, 1);
  const { issuer, serialNumber } = structureOf(own);
  const digestAlgorithm = new AlgorithmIdentifier({ algorithmId: id_sha256 });
  const signerInfo = new SignerInfo({
    version: 1,
    sid: new IssuerAndSerialNumber({ issuer, serialNumber }),
    digestAlgorithm,
    signedAttrs,
    signatureAlgorithm: new AlgorithmIdentifier({ algorithmId }),
    signature: new OctetString({ valueHex: sign('sha256', signed, key) }),
  });
  const data = new SignedData({
    digestAlgorithms: [digestAlgorithm],
    encapContentInfo: new EncapsulatedContentInfo({ eContentType: ContentInfo.DATA }),
    certificates: certificates.map(structureOf),
    signerInfos: [signerInfo],
  });
  const info = new ContentInfo({ contentType: ContentInfo.SIGNED_DATA, content: data.toSchema() });
  const lines = info.toString('base64').replace(/.{1,64}/g, '$&\n');
  return `-----BEGIN CMS-----\n${lines}-----END CMS-----\n`;
}
