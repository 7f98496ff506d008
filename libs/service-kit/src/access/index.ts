import type { Logger } from '../logger.js';
import type { Settings } from '../settings/schema.js';
import type { Access } from './gate.js';
import { tokenAuthenticator } from './tokens.js';
import { webhookAuthenticator } from './webhooks.js';

export { callerOf, covers, ROLES, type Caller, type Role } from './caller.js';
export { createGate, isRead, type Access } from './gate.js';
export { isLoopback } from './same-site.js';
export { webhookTerms } from './webhooks.js';

export function tokenAccess(settings: Settings, logger: Logger): Access {
  const authenticator = tokenAuthenticator(settings, logger);
  return { authenticator, hint: 'authTokens, jwtIssuer or keystoneUrl' };
}

export function webhookAccess(settings: Settings): Access {
  const authenticator = webhookAuthenticator(settings);
  // Alertmanager sends a message again at once only after a 5xx.
  return { authenticator, hint: 'alertToken or alertUser', busyStatus: 503 };
}
