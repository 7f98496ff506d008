import type { Alarm } from '@gybe/sol-models';
import type { Nfvo } from '../testing/nfvo.js';

export async function credentialAlarms(nfvo: Nfvo): Promise<Alarm[]> {
  const path = '/vnffm/v1/alarms?filter=(eq,faultType,CredentialsEnding)';
  return (await nfvo.must<Alarm[]>('GET', path, undefined, { Version: '1.3.0' })).body;
}
