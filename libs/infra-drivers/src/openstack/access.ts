import { Problem, type MissingRight } from '@gybe/sol-models';
import type { AccessDriver } from '../access-driver.js';
import { SERVICES, type Service } from './api/catalog.js';
import type { CloudPool } from './api/cloud-pool.js';
import type { Cloud } from './api/cloud.js';
import { ifAllowed } from './api/failures.js';

/** A cloud cannot be asked what it would allow, so only reads are tried. */
const READS: { service: Service; path: string; purpose?: string }[] = [
  { service: 'orchestration', path: '/stacks' },
  { service: 'compute', path: '/servers' },
  { service: 'image', path: '/images' },
  { service: 'network', path: '/ports' },
  { service: 'volume', path: '/volumes', purpose: 'packages that have them' },
  { service: 'compute', path: '/os-hypervisors', purpose: 'telling a dead compute host' },
];

/** Heat makes a trust for each stack, in the name of its user. */
const TRUSTS: MissingRight = { resource: "Keystone's trusts", verbs: ['create'] };

/** Heat would answer 500 and give no reason, which is retried until the deadline. */
export async function refuseWithoutTrusts(cloud: Cloud, signal: AbortSignal): Promise<void> {
  if (await cloud.credentials.mayCreateTrusts(signal)) return;
  throw new Problem(
    422,
    "Keystone lets the VIM's application credential create no trusts, and Heat needs one for each " +
      'stack. Use an unrestricted credential if the cloud allows that, or else a password.',
  );
}

export function cloudAccess(clouds: CloudPool): AccessDriver {
  return {
    async missingRights(vim, _namespace, signal) {
      const cloud = clouds.get(vim);
      const { catalog } = await cloud.login(signal);
      const reads = READS.filter(({ service, purpose }) => !purpose || catalog.offers(service));
      const missing = await Promise.all(
        reads.map(async ({ service, path, purpose }) => {
          const reply = await ifAllowed(cloud.call(service, { path, query: { limit: 1 }, signal }));
          const resource = `${SERVICES[service].name}'s ${path.slice(1)}`;
          return reply ? [] : [{ resource, verbs: ['list'], purpose }];
        }),
      );
      return [
        ...((await cloud.credentials.mayCreateTrusts(signal)) ? [] : [TRUSTS]),
        ...missing.flat(),
      ];
    },

    async readValidity(vim, signal) {
      const until = await clouds.get(vim).credentials.readExpiry(signal);
      return until === undefined ? undefined : { until };
    },
  };
}
