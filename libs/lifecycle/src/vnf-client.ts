import {
  checkUrl,
  locateOnOrigin,
  readCredentials,
  type Call,
  type OutgoingHttp,
  type Reply,
} from '@gybe/service-kit';
import {
  declaredUrl,
  endpointOf,
  type Credentials,
  type EndpointType,
  type VnfEndpoint,
  type VnfInstance,
  type VnfInterface,
} from '@gybe/sol-models';

/** One of SOL002's interfaces, such as `{ path: '/vnfconfig/v1', version: '1.2.0' }`. */
export interface VnfApi {
  path: string;
  version: string;
}

/** An endpoint whose address is known. It holds credentials, so it is stored only encrypted. */
export type LocatedEndpoint = VnfEndpoint & { url: string };

export interface VnfCall extends Omit<Call, 'url' | 'credentials' | 'followsRedirects'> {
  /** Below the interface's root. A whole URL must be one that `locate` gave. */
  path: string | URL;
}

/**
 * Finds where a decrypted instance, or its manager, serves an interface. The instance's own address
 * wins over the one that the flavour has `declared` for that interface.
 */
export function findEndpoint(
  instance: VnfInstance,
  type: EndpointType,
  declared: VnfInterface | undefined,
): LocatedEndpoint | undefined {
  const own = endpointOf(instance, type);
  const url = own.url ?? (type === 'VNF' && declared ? declaredUrl(declared, instance) : undefined);
  return url === undefined ? undefined : { ...own, url };
}

/** Calls one interface of a function or of its manager, subject to the address rule. */
export class VnfClient {
  readonly #root: string;
  readonly #credentials: Credentials | undefined;

  /** Throws a `Problem`, with no network use, if no call to this endpoint could work. */
  constructor(
    private readonly http: OutgoingHttp,
    { url, authentication }: LocatedEndpoint,
    private readonly api: VnfApi,
  ) {
    const given = url.replace(/\/+$/, '');
    this.#root = given.endsWith(api.path) ? given : given + api.path;
    checkUrl(http, 'url', this.#root);
    this.#credentials = authentication && readCredentials(http, authentication);
  }

  /** Resolves with any status, and throws a `CallFailure` if there is no answer. */
  send({ path, headers, ...call }: VnfCall): Promise<Reply> {
    return this.http.send({
      ...call,
      url: typeof path === 'string' ? this.#root + path : path.href,
      headers: { ...headers, Version: this.api.version },
      credentials: this.#credentials,
      followsRedirects: false,
    });
  }

  /**
   * Where a `Location` in the reply to `path` leads. Its host is ignored, as a function behind a
   * Service seldom knows the address that it is called at.
   */
  locate(location: string, path: string): URL | undefined {
    return locateOnOrigin(location, this.#root + path);
  }
}
