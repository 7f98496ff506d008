import type { Validity } from '@gybe/infra-drivers';
import { DAY_MS, type AccessQuestion } from '@gybe/lifecycle';
import type { Settings } from '@gybe/service-kit';
import { toWireTime, type VimAccess } from '@gybe/sol-models';
import { orRefusal } from '../answers.js';
import { driverFor, type Drivers } from '../drivers.js';

// Credentials that Gybe renews are replaced within the first third of their life, and an alarm comes
// in the last third at the earliest. So one comes for them only after renewals have failed for long.

export type ExpirySettings = Pick<Settings, 'credentialAlarmDays'>;

const thirdOf = ({ from = -Infinity, until }: Validity) => (until - from) / 3;

export function isEnding(validity: Validity, { credentialAlarmDays }: ExpirySettings): boolean {
  return Date.now() >= validity.until - Math.min(credentialAlarmDays * DAY_MS, thirdOf(validity));
}

export function isRenewalDue(
  validity: Validity,
  { tokenRenewalSeconds }: Pick<Settings, 'tokenRenewalSeconds'>,
): boolean {
  return (
    Date.now() >= (validity.from ?? 0) + Math.min(tokenRenewalSeconds * 1000, thirdOf(validity))
  );
}

export function readAccess(
  drivers: Drivers,
  settings: ExpirySettings,
  { vim, namespace }: AccessQuestion,
  signal: AbortSignal,
) {
  return orRefusal<VimAccess>(signal, async () => {
    const driver = driverFor(drivers, vim.vimType);
    await driver.check(vim, signal);
    const validity = await driver.access?.readValidity(vim, signal);
    return {
      missingRights: (await driver.access?.missingRights(vim, namespace, signal)) ?? [],
      validUntil: validity && toWireTime(validity.until),
      isEnding: validity !== undefined && isEnding(validity, settings),
    };
  });
}
