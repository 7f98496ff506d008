import type { ServerFault } from '@gybe/sol-models';
import type { Cloud } from './api/cloud.js';
import { ifAllowed } from './api/failures.js';
import { listComputeServices, type NovaService } from './model/hypervisors.js';
import { isDeleted } from './model/servers.js';
import { epochOf } from './notifications/envelope.js';
import type { Session } from './session.js';

export interface Server extends ServerStatus {
  id: string;
  name: string;
  status: string;
  updated: string;
  fault?: { message: string };
  flavor?: { original_name?: string; ephemeral?: number };
  metadata?: Record<string, string | undefined>;
  /** It is empty for a server that boots from a volume. */
  image?: { id: string } | '';
  'OS-EXT-AZ:availability_zone'?: string;
  'os-extended-volumes:volumes_attached'?: { id: string; delete_on_termination: boolean }[];
}

/** This key of a server's metadata has the id of the snapshot's image that it was rebuilt from. */
export const RESTORED_IMAGE = 'gybe_restored_image';

/** Returns the ids of the server's volumes. */
export function attachedTo(server: Server | undefined): string[] {
  return server?.['os-extended-volumes:volumes_attached']?.map(({ id }) => id) ?? [];
}

export function serverPath(id: string): string {
  return `/servers/${encodeURIComponent(id)}`;
}

export async function findServer(session: Session, id: string): Promise<Server | undefined> {
  const action = `read server ${id}`;
  const server = (await session.find<{ server: Server }>('compute', serverPath(id), action))
    ?.server;
  // Nova still shows a soft-deleted server until it is reclaimed.
  return server?.status.endsWith('DELETED') ? undefined : server;
}

/** Lists the names of the zones that have a working compute host. Any user may make this call. */
export async function availableZones(session: Session): Promise<string[]> {
  const { availabilityZoneInfo: zones } = await session.get<{
    availabilityZoneInfo: { zoneName: string; zoneState: { available: boolean } }[];
  }>('compute', '/os-availability-zone', 'list the availability zones');
  return zones.flatMap(({ zoneName, zoneState }) => (zoneState.available ? zoneName : [])).sort();
}

/**
 * This is three of Nova's heartbeats. Hosts that stop reporting for a common cause do so within
 * one.
 */
const HEARTBEAT_GAP_MS = 30_000;

/**
 * Maps a host to its last heartbeat, if it was seen down together with most other hosts. Hosts
 * return from such an outage one by one, and the last ones would otherwise look as if they had
 * failed alone.
 */
type OutageHosts = Map<string, number>;
const outageHostsByCloud = new WeakMap<Cloud, OutageHosts>();

/** The status fields of a server in Nova's API. Only an admin sees those of the host. */
export interface ServerStatus {
  'OS-EXT-STS:vm_state': string;
  'OS-EXT-STS:task_state'?: string | null;
  'OS-EXT-SRV-ATTR:host'?: string | null;
  host_status?: string;
}

/** What a VNFC's metadata says of its server. */
export interface Condition {
  vmState: string;
  host?: string;
  fault?: ServerFault;
}

/**
 * Reads the compute services if it needs them, and returns a function that gives a server's
 * condition. `undefined` stands for a deleted server.
 */
export async function conditionReader(
  cloud: Cloud,
  servers: (ServerStatus | undefined)[],
  signal: AbortSignal,
): Promise<(server: ServerStatus | undefined) => Condition> {
  const isAnySilent = servers.some((server) => server?.host_status === 'UNKNOWN');
  const services = isAnySilent ? await ifAllowed(listComputeServices(cloud, signal)) : [];
  const outageHosts = outageHostsByCloud.get(cloud) ?? new Map<string, number>();
  outageHostsByCloud.set(cloud, outageHosts);
  return (server) => conditionOf(server, services, outageHosts);
}

/** It both reads and updates `outageHosts`. */
export function conditionOf(
  server: ServerStatus | undefined,
  services: NovaService[] = [],
  outageHosts: OutageHosts = new Map(),
): Condition {
  if (!server || isDeleted(server['OS-EXT-STS:vm_state'])) {
    return { vmState: 'deleted', fault: 'deleted' };
  }
  const host = server['OS-EXT-SRV-ATTR:host'];
  const fault = faultOf(server, services, outageHosts);
  return { vmState: server['OS-EXT-STS:vm_state'], ...(host && { host }), ...(fault && { fault }) };
}

/** A host is `DOWN` if it was forced down, and `UNKNOWN` if it has stopped reporting. */
function faultOf(
  server: ServerStatus,
  services: NovaService[],
  outageHosts: OutageHosts,
): ServerFault | undefined {
  // A server that is being evacuated or rebuilt is already being repaired.
  if (server['OS-EXT-STS:task_state']?.startsWith('rebuild')) return undefined;
  if (server['OS-EXT-STS:vm_state'] === 'error') return 'error';
  const { host_status: status, 'OS-EXT-SRV-ATTR:host': host } = server;
  const isDown =
    status === 'DOWN' || (status === 'UNKNOWN' && hasFailedAlone(host, services, outageHosts));
  return isDown ? 'host-down' : undefined;
}

/**
 * Whether at least half of the other hosts in service have sent a heartbeat well after this one's
 * last. When the cloud's own broker or nova-conductor fails, every host stops reporting while its
 * servers keep running.
 */
function hasFailedAlone(
  name: string | null | undefined,
  services: NovaService[],
  outageHosts: OutageHosts,
): boolean {
  const lastHeartbeat = ({ updated_at }: NovaService) => (updated_at ? epochOf(updated_at) : 0);
  const silent = services.find(({ host }) => host === name);
  if (!silent || outageHosts.get(silent.host) === lastHeartbeat(silent)) return false;
  const others = services.filter(
    (each) => each !== silent && each.status === 'enabled' && !each.forced_down,
  );
  const survivors = others.filter(
    (each) => lastHeartbeat(each) > lastHeartbeat(silent) + HEARTBEAT_GAP_MS,
  );
  if (survivors.length > 0 && survivors.length >= others.length / 2) return true;
  const isOutage = others.filter(({ state }) => state === 'down').length > others.length / 2;
  if (isOutage) outageHosts.set(silent.host, lastHeartbeat(silent));
  return false;
}
