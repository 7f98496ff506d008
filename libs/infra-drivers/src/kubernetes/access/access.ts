import type { VimConnectionInfo } from '@gybe/sol-models';
import type { AccessDriver } from '../../access-driver.js';
import { Reader } from '../api/client.js';
import type { ClusterPool } from '../api/cluster-pool.js';
import { asMissing, lacking, servedRights } from './rights.js';
import { readRenewal, requestToken, rightToRenew, validityOf } from './tokens.js';

export function clusterAccess(clusters: ClusterPool): AccessDriver {
  const readerOf = (vim: VimConnectionInfo, signal: AbortSignal) =>
    new Reader(clusters.get(vim), signal);
  return {
    async missingRights(vim, namespace, signal) {
      const reader = readerOf(vim, signal);
      const rights = await lacking(reader, await servedRights(reader), namespace);
      const missing = rights.map((right) => asMissing(right, namespace));
      const account = readRenewal(vim)?.account;
      if (!account) return missing;
      const renewal = await lacking(reader, [rightToRenew(account)], account.namespace);
      return [...missing, ...renewal.map((right) => asMissing(right, account.namespace))];
    },

    readValidity: (vim) => Promise.resolve(validityOf(vim, clusters.get(vim).connection)),

    async renew(vim, signal) {
      const renewal = readRenewal(vim);
      if (!renewal) return undefined;
      const { account, seconds } = renewal;
      return { renewed_token: await requestToken(readerOf(vim, signal), account, seconds) };
    },
  };
}
