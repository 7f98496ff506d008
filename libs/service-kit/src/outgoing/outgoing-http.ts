import { createHash, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { createSecureContext, type SecureContext } from 'node:tls';
import { isJsonObject, MASK, messageOf } from '@gybe/sol-models';
import type { Settings } from '../settings/schema.js';
import { AddressRule, type AddressSettings } from './address-rule.js';
import { CallFailure, type Call, type Credentials, type Reply } from './call.js';
import { basicAuthorization, Tokens } from './tokens.js';
import { Transport, type OpenReply } from './transport.js';

const MAX_DETAIL_LENGTH = 1000;

export type OutgoingSettings = AddressSettings &
  Pick<Settings, 'outgoingTimeoutSeconds' | 'clientCertificateFile' | 'clientKeyFile'>;

/**
 * A reply with the secrets that were sent, so that they can be masked if the server quotes them.
 */
type Answer = OpenReply & { secrets?: string[] };

/**
 * The client for every address that a user supplies. It throws a `CallFailure`, or the reason of
 * the call's signal. Its only retry is one with a new token after a 401.
 */
export class OutgoingHttp {
  /** The thumbprint of Gybe's client certificate, if it has one. */
  readonly certificateThumbprint: string | undefined;
  /**
   * A client for addresses that come from the settings, which `allowedDestinations` need not list.
   */
  readonly forOperator: OutgoingHttp;
  readonly #rule: AddressRule;
  readonly #plain: Transport;
  readonly #mutual: Transport | undefined;
  readonly #tokens = new Tokens(async (call, credentials) =>
    readReply(await this.#transportFor(credentials).open(call)),
  );

  constructor(settings: OutgoingSettings) {
    const timeoutMs = settings.outgoingTimeoutSeconds * 1000;
    const certificate = loadClientCertificate(settings);
    this.certificateThumbprint = certificate?.thumbprint;
    this.#rule = new AddressRule(settings);
    this.#plain = new Transport(this.#rule, timeoutMs);
    this.#mutual = certificate && new Transport(this.#rule, timeoutMs, certificate.secureContext);
    // It has its own connections and tokens, because a reused connection is not checked again.
    this.forOperator = settings.allowedDestinations?.length
      ? new OutgoingHttp({ ...settings, allowedDestinations: [] })
      : this;
  }

  /** Throws, with no network use, if the URL is malformed or spells out a refused address. */
  checkUrl(url: string): URL {
    return this.#rule.checkUrl(url);
  }

  /** Resolves with any status. */
  async send(call: Call): Promise<Reply> {
    return readReply(await this.#open(call), call.messageFields);
  }

  /** Streams the body of a 200. The timeout restarts with each chunk, so start reading at once. */
  async download(call: Call & { maxBytes: number }): Promise<AsyncIterable<Buffer>> {
    const headers = { Accept: '*/*', ...call.headers };
    const answer = await this.#open({ ...call, headers }, call.maxBytes);
    if (answer.status === 200) return answer.chunks;
    throw CallFailure.ofReply(call.url, await readReply(answer));
  }

  close(): void {
    this.#plain.close();
    this.#mutual?.close();
    if (this.forOperator !== this) this.forOperator.close();
  }

  async #open(call: Call, maxFileBytes?: number): Promise<Answer> {
    const { credentials } = call;
    if (!credentials) return this.#plain.open(call, maxFileBytes);
    this.checkUrl(call.url);
    const openWith = async (Authorization: string): Promise<Answer> => {
      const authorized = { ...call, headers: { ...call.headers, Authorization } };
      const answer = await this.#transportFor(credentials).open(authorized, maxFileBytes);
      const password = credentials.type === 'basic' ? credentials.password : '';
      return { ...answer, secrets: [Authorization.replace(/^\w+ /, ''), password] };
    };
    if (credentials.type === 'basic') {
      return openWith(basicAuthorization(credentials.userName, credentials.password));
    }
    const token = await this.#tokens.get(credentials);
    const answer = await openWith(`Bearer ${token}`);
    if (answer.status !== 401) return answer;
    await readReply(answer);
    this.#tokens.forget(credentials, token);
    return openWith(`Bearer ${await this.#tokens.get(credentials)}`);
  }

  #transportFor({ type }: Credentials): Transport {
    if (type !== 'oauth2-certificate') return this.#plain;
    if (this.#mutual) return this.#mutual;
    throw new CallFailure('forbidden', 'the setting clientCertificateFile names no certificate');
  }
}

async function readReply(
  { chunks, secrets = [], ...head }: Answer,
  messageFields?: readonly string[],
): Promise<Reply> {
  const mask = (message: string) =>
    secrets
      .filter(Boolean)
      .reduce((masked, secret) => masked.replaceAll(secret, MASK), message)
      .slice(0, MAX_DETAIL_LENGTH);
  const maskMessages = (key: string, value: unknown) =>
    typeof value === 'string' && messageFields?.includes(key) ? mask(value) : value;
  const body = parseJson(await text(chunks), messageFields && maskMessages);
  if (!isJsonObject(body) || typeof body.detail !== 'string') return { ...head, body };
  return { ...head, body, detail: mask(body.detail) };
}

function parseJson(json: string, reviver?: (key: string, value: unknown) => unknown): unknown {
  try {
    return JSON.parse(json, reviver);
  } catch {
    return undefined;
  }
}

export interface ClientCertificate {
  secureContext: SecureContext;
  /** RFC 8705's `x5t#S256`. */
  thumbprint: string;
}

function loadClientCertificate({
  clientCertificateFile,
  clientKeyFile = clientCertificateFile,
}: Pick<Settings, 'clientCertificateFile' | 'clientKeyFile'>): ClientCertificate | undefined {
  if (clientCertificateFile === undefined || clientKeyFile === undefined) return undefined;
  try {
    const cert = readFileSync(clientCertificateFile);
    return {
      secureContext: createSecureContext({ cert, key: readFileSync(clientKeyFile) }),
      thumbprint: createHash('sha256').update(new X509Certificate(cert).raw).digest('base64url'),
    };
  } catch (error) {
    throw new Error(
      `clientCertificateFile and clientKeyFile must name a PEM certificate and its key: ${messageOf(error)}`,
      { cause: error },
    );
  }
}
