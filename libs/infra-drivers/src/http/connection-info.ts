import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { Problem, type JsonObject } from '@gybe/sol-models';
import { PROXY_PORTS } from './proxy.js';

/** A section of a VIM's connection info. Its `Problem`s name the field, and never quote a value. */
export class Fields {
  constructor(
    private readonly section: string,
    private readonly values: JsonObject = {},
  ) {}

  optional(key: string): string | undefined {
    const value = this.values[key] ?? '';
    if (typeof value !== 'string') throw this.problem(key, 'must be a string');
    return value === '' ? undefined : value;
  }

  required(key: string): string {
    const value = this.optional(key);
    if (value === undefined) throw this.problem(key, 'is required');
    return value;
  }

  flag(key: string): boolean {
    const value = this.values[key] ?? false;
    if (value === true || value === 'true') return true;
    if (value === false || value === 'false') return false;
    throw this.problem(key, 'must be true or false');
  }

  url(key: string): string {
    const url = URL.parse(this.required(key));
    if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
      throw this.problem(key, 'must be an http or https URL with no user, query or fragment');
    }
    return url.href;
  }

  problem(key: string, complaint: string): Problem {
    return new Problem(400, `${this.section}.${key} ${complaint}.`);
  }
}

/** Certificates and keys are PEM text. */
export interface VimTls {
  ca?: string;
  cert?: string;
  key?: string;
  rejectUnauthorized: boolean;
  servername?: string;
}

export function readTls(interfaceInfo: Fields, accessInfo: Fields): VimTls {
  const skipsVerification =
    interfaceInfo.flag('skipCertificateVerification') ||
    interfaceInfo.flag('insecure_skip_tls_verify');
  return {
    ca: readCaCertificate(interfaceInfo),
    ...readClientCertificate(accessInfo),
    servername: interfaceInfo.optional('tls_server_name'),
    rejectUnauthorized: !skipsVerification,
  };
}

/** The password is not in the given URL, since clients can read `interfaceInfo`. */
export function readProxy(interfaceInfo: Fields, accessInfo: Fields): URL | undefined {
  const text = interfaceInfo.optional('proxy_url');
  if (text === undefined) return undefined;
  const url = URL.parse(text);
  if (!url?.hostname || !Object.hasOwn(PROXY_PORTS, url.protocol)) {
    throw interfaceInfo.problem('proxy_url', 'must be an http, https or socks5 URL');
  }
  url.password = encodeURIComponent(accessInfo.optional('proxy_password') ?? '');
  return url;
}

function readCaCertificate(interfaceInfo: Fields): string | undefined {
  const text = interfaceInfo.optional('ssl_ca_cert');
  // Tacker's client sends "None" for a VIM that has no certificate.
  if (text === undefined || text === 'None') return undefined;
  const pem = repairPem(text);
  try {
    new X509Certificate(pem);
  } catch {
    throw interfaceInfo.problem('ssl_ca_cert', 'must be a certificate in PEM form');
  }
  return pem;
}

function readClientCertificate(access: Fields): Pick<VimTls, 'cert' | 'key'> {
  if (!access.optional('client_cert') && !access.optional('client_key')) return {};
  const cert = repairPem(access.required('client_cert'));
  const key = repairPem(access.required('client_key'));
  try {
    createSecureContext({ cert, key });
  } catch {
    throw access.problem('client_cert', 'and client_key must be a matching, unencrypted PEM pair');
  }
  return { cert, key };
}

/** Restores the line breaks of a PEM text, which a folded YAML scalar turns into spaces. */
function repairPem(text: string): string {
  return (text.match(/-----[A-Z ]+-----|[^\s-]+/g) ?? [text]).join('\n') + '\n';
}
