import { relayWebhooks, type ServiceContext } from '@gybe/lifecycle';
import {
  createGate,
  isLoopback,
  webhookAccess,
  webhookRoutes,
  WEBHOOKS,
  type Access,
  type Settings,
} from '@gybe/service-kit';
import { Problem } from '@gybe/sol-models';
import { Router } from 'express';

const PATHS = Object.values(WEBHOOKS).map(({ path }) => path);

/**
 * Serves Alertmanager's paths behind alert-plugin's gate, in place of the API's. So no token of the
 * API can post an alert, and Alertmanager's opens nothing else.
 */
export function webhooks(context: ServiceContext, api: Access): Router {
  const { settings } = context;
  const access = webhookAccess(settings);
  if (wouldOpenTheApi(settings, api, access)) {
    return Router().use(PATHS, () => {
      throw new Problem(403, `To take alerts on this port, set ${access.hint}.`);
    });
  }
  const { outer, inner } = createGate(settings, access);
  return Router()
    .use(PATHS, outer, inner)
    .use(webhookRoutes(relayWebhooks(context)));
}

/** The API asks for a token and is reachable from the network, perhaps through a proxy. */
function wouldOpenTheApi(settings: Settings, api: Access, webhook: Access): boolean {
  const { host, publicUrl, tlsClientCaFile, allowUnauthenticated } = settings;
  if (!api.authenticator || webhook.authenticator || tlsClientCaFile) return false;
  const hosts = publicUrl ? [host, new URL(publicUrl).hostname] : [host];
  return !allowUnauthenticated && !hosts.every(isLoopback);
}
