import {
  CallFailure,
  locateOnOrigin,
  type Call,
  type OutgoingHttp,
  type Reply,
  type Settings,
} from '@gybe/service-kit';
import { Problem, type Credentials } from '@gybe/sol-models';

/** A call to one of the NFVO's interfaces. */
export interface NfvoCall extends Pick<Call, 'method' | 'body' | 'signal'> {
  /** Below `nfvoUrl`. A whole URL must be one that `locate` gave. */
  path: string | URL;
  version: string;
}

/** The orchestrator that the settings name. Its methods throw a `CallFailure`. */
export class ExternalNfvo {
  private constructor(
    private readonly http: OutgoingHttp,
    private readonly root: string,
    private readonly credentials: Credentials | undefined,
  ) {}

  /** `undefined` if the built-in NFVO is in charge. Throws if the settings do not add up. */
  static from({ settings, http }: { settings: Settings; http: OutgoingHttp }) {
    if (settings.nfvoUrl === undefined) return undefined;
    const root = settings.nfvoUrl.replace(/\/+$/, '');
    return new ExternalNfvo(http.forOperator, root, credentialsIn(settings));
  }

  /** Resolves only with a success. */
  async send({ path, version, ...call }: NfvoCall): Promise<Reply> {
    const address = this.#address(path, version);
    const reply = await this.http.send({ ...call, ...address });
    if (reply.status >= 300) throw CallFailure.ofReply(address.url, reply);
    return reply;
  }

  async *downloadZip(
    { path, version }: Pick<NfvoCall, 'path' | 'version'>,
    maxBytes: number,
  ): AsyncGenerator<Buffer> {
    const { headers, ...address } = this.#address(path, version);
    const Accept = 'application/zip, application/json';
    yield* await this.http.download({ ...address, headers: { ...headers, Accept }, maxBytes });
  }

  /** Where a `Location` in the reply to `path` leads. */
  locate(location: string, path: string): URL | undefined {
    return locateOnOrigin(location, this.root + path);
  }

  #address(path: string | URL, version: string) {
    const url = typeof path === 'string' ? this.root + path : path.href;
    return { url, credentials: this.credentials, headers: { Version: version } };
  }
}

/** For the client: the NFVO's own status if it said no, and 502 or 503 if it did not work. */
export function nfvoProblem(action: string, failure: CallFailure): Problem {
  const { status = 0, detail } = failure.reply ?? {};
  const reason = `Could not ${action}: ${failure.message}${detail ? `: ${detail}` : '.'}`;
  if (failure.isTransient) return new Problem(503, reason);
  // A 401 would tell the client that its own token is bad.
  const isRefusal = failure.kind === 'status' && status >= 400 && status < 500 && status !== 401;
  return new Problem(isRefusal ? status : 502, reason);
}

function credentialsIn(settings: Settings): Credentials | undefined {
  const { nfvoTokenUrl: tokenEndpoint, nfvoClientId: clientId, nfvoClientPassword } = settings;
  if (clientId === undefined) {
    if ((tokenEndpoint ?? nfvoClientPassword) === undefined) return undefined;
    throw new Error('nfvoTokenUrl and nfvoClientPassword need nfvoClientId.');
  }
  if (nfvoClientPassword !== undefined) {
    return tokenEndpoint === undefined
      ? { type: 'basic', userName: clientId, password: nfvoClientPassword }
      : { type: 'oauth2-secret', tokenEndpoint, clientId, clientPassword: nfvoClientPassword };
  }
  if (tokenEndpoint !== undefined && settings.clientCertificateFile !== undefined) {
    return { type: 'oauth2-certificate', tokenEndpoint, clientId };
  }
  throw new Error(
    'nfvoClientId needs nfvoClientPassword, or else nfvoTokenUrl and clientCertificateFile.',
  );
}
