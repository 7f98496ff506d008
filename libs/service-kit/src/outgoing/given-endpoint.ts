import { Problem, type SubscriptionAuthentication } from '@gybe/sol-models';
import { CallFailure, type Credentials } from './call.js';
import type { OutgoingHttp } from './outgoing-http.js';

// Checks of an address and a login that a client has given, before any call is made with them.

/** Throws a 400 that names the field. `loginField` is where credentials belong instead. */
export function checkUrl(
  http: OutgoingHttp,
  field: string,
  text: string,
  loginField = 'authentication',
): void {
  try {
    const { username, password } = http.checkUrl(text);
    if (username || password) throw new CallFailure('forbidden', `a login goes in '${loginField}'`);
  } catch (error) {
    if (!(error instanceof CallFailure)) throw error;
    throw new Problem(400, `'${field}' cannot be used: ${error.message}.`);
  }
}

/** Takes the strongest of the types that the other side accepts. Throws a 400 if none can work. */
export function readCredentials(
  http: OutgoingHttp,
  authentication: SubscriptionAuthentication,
): Credentials {
  const credentials = strongestOf(authentication, http.certificateThumbprint);
  if ('tokenEndpoint' in credentials) checkUrl(http, 'tokenEndpoint', credentials.tokenEndpoint);
  return credentials;
}

function strongestOf(
  authentication: SubscriptionAuthentication,
  ownThumbprint: string | undefined,
): Credentials {
  const accepts = new Set(authentication.authType);
  function paramsOf<Name extends keyof SubscriptionAuthentication>(name: Name) {
    const params = authentication[name];
    if (params) return params;
    throw new Problem(400, `'authentication' needs '${name}' for its 'authType'.`);
  }

  if (accepts.has('OAUTH2_CLIENT_CERT')) {
    const { certificateRef, ...login } = paramsOf('paramsOauth2ClientCert');
    if (certificateRef.value === ownThumbprint) return { type: 'oauth2-certificate', ...login };
    throw new Problem(
      400,
      ownThumbprint === undefined
        ? 'OAUTH2_CLIENT_CERT needs the setting clientCertificateFile.'
        : `'certificateRef/value' must be the thumbprint of Gybe's certificate, ${ownThumbprint}.`,
    );
  }
  if (accepts.has('OAUTH2_CLIENT_CREDENTIALS')) {
    return { type: 'oauth2-secret', ...paramsOf('paramsOauth2ClientCredentials') };
  }
  if (accepts.has('BASIC')) return { type: 'basic', ...paramsOf('paramsBasic') };
  throw new Problem(400, "TLS_CERT is not supported as the only 'authType'.");
}
