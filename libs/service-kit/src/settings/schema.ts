import { Fields } from '@gybe/sol-models/schema-parts';
import type { Static } from '@sinclair/typebox';
import {
  access,
  alerts,
  faults,
  keys,
  model,
  nfvo,
  operations,
  outgoing,
  vimLogins,
  performance,
  retention,
  service,
  telemetry,
  upgrades,
} from './groups.js';

export type { CredentialPlugin, RetryRule } from './groups.js';

/** The key is the heading that the docs give the group. */
export const SETTING_GROUPS = {
  Services: service,
  Access: access,
  'Secret keys': keys,
  'Logs and traces': telemetry,
  'Outgoing calls': outgoing,
  'Logins to VIMs': vimLogins,
  'Subscribers and the NFVO': nfvo,
  Alerts: alerts,
  'Fault management': faults,
  'Performance management': performance,
  Operations: operations,
  Upgrades: upgrades,
  'The cluster model': model,
  Retention: retention,
};

/** Every setting. `apiPort` is also `--api-port` and `GYBE_API_PORT`. */
export const Settings = Fields({
  ...service,
  ...access,
  ...keys,
  ...telemetry,
  ...outgoing,
  ...vimLogins,
  ...nfvo,
  ...alerts,
  ...faults,
  ...performance,
  ...operations,
  ...upgrades,
  ...model,
  ...retention,
});

export type Settings = Static<typeof Settings>;
export type SettingName = keyof Settings;

export const SETTING_NAMES = Object.keys(Settings.properties) as SettingName[];

export function flagOf(name: SettingName): string {
  return `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
}

export function variableOf(name: SettingName): string {
  return `GYBE_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}
