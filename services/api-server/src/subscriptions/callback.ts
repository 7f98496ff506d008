import { CallFailure, checkUrl, readCredentials, type OutgoingHttp } from '@gybe/service-kit';
import { Problem, type SubscriptionAuthentication } from '@gybe/sol-models';
import type { Endpoint } from '@gybe/store';

export interface CallbackRequest {
  callbackUri: string;
  authentication?: SubscriptionAuthentication;
}

/** Throws a 400 that names the field which could never work. */
export function readEndpoint(
  http: OutgoingHttp,
  { callbackUri: url, authentication }: CallbackRequest,
  version: string,
): Endpoint {
  checkUrl(http, 'callbackUri', url);
  return { url, version, credentials: authentication && readCredentials(http, authentication) };
}

/** SOL013's test of a notification endpoint. It also shows that the owner wants to be called. */
export async function testCallback(
  http: OutgoingHttp,
  { url, version, credentials }: Endpoint,
  statusOfFailure: number,
): Promise<void> {
  try {
    // Notifications follow no redirect, so a callback that needs one would never get any.
    const call = { url, credentials, headers: { Version: version }, followsRedirects: false };
    const reply = await http.send(call);
    if (reply.status !== 204) throw CallFailure.ofReply(url, reply);
  } catch (error) {
    if (!(error instanceof CallFailure)) throw error;
    throw new Problem(statusOfFailure, `A GET of 'callbackUri' must give 204: ${error.message}.`);
  }
}
