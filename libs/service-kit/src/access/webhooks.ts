import { Problem } from '@gybe/sol-models';
import { serverTls } from '../http/tls.js';
import type { Settings } from '../settings/schema.js';
import { BEARER_CHALLENGE, credentialsOf, digestOf, type Authenticator } from './authenticator.js';
import { unrestricted } from './caller.js';

const ALERTMANAGER = unrestricted('alertmanager');

/** Takes what Alertmanager's `http_config` can send. Undefined if nothing is set up. */
export function webhookAuthenticator(settings: Settings): Authenticator | undefined {
  const { alertToken, alertUser, alertPassword } = settings;
  if (!alertUser !== !alertPassword) {
    throw new Error('alertUser and alertPassword go together: set both, or neither.');
  }
  const bearer = alertToken && digestOf(alertToken);
  const basic = alertUser && digestOf(`${alertUser}:${alertPassword ?? ''}`);
  if (!bearer && !basic) return undefined;

  return {
    challenges: [...(bearer ? [BEARER_CHALLENGE] : []), ...(basic ? ['Basic realm="gybe"'] : [])],
    identify(request) {
      const token = credentialsOf(request, 'bearer') ?? '';
      const login = Buffer.from(credentialsOf(request, 'basic') ?? '', 'base64');
      if (digestOf(token) === bearer || digestOf(login) === basic) return ALERTMANAGER;
      throw new Problem(401, 'Send the alertToken, or the alertUser and alertPassword.');
    },
  };
}

/** A digest that is the same in two processes only if they let the same callers post alerts. */
export function webhookTerms(settings: Settings): string {
  const { alertToken, alertUser, alertPassword } = settings;
  return digestOf(JSON.stringify([alertToken, alertUser, alertPassword, serverTls(settings)?.ca]));
}
