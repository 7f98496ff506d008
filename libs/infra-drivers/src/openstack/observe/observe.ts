import { withoutEmptyLists, type VnfcCpInfo, type VnfcResourceInfo } from '@gybe/sol-models';
import type { Observation } from '../../driver.js';
import { readLiveState, withLiveImages } from '../heat/live-state.js';
import type { Vnfc } from '../heat/resources.js';
import { conditionReader, type Condition, type Server } from '../nova.js';
import type { OpenStackDeployment } from '../plan-data.js';
import type { Session } from '../session.js';
import { shownNfv } from '../template/hidden.js';
import { askedOf, describeDrift, findResized, readVnfcs } from './drift.js';
import { attachmentsOf, handleOf } from './link-ports.js';
import { describeCp, describeResources } from './resources.js';

/** Heat lists the instance's resources, and Nova and Neutron give their current state. */
export async function observe(
  session: Session,
  deployment: OpenStackDeployment,
): Promise<Observation> {
  const { stack, resources, vnfcs, ...live } = await readLiveState(session, deployment);
  const current = stack ? await withLiveImages(session, live.current, stack) : live.current;
  const { counts: replicas } = current;
  const { projectName: tenant } = await session.cloud.login(session.context.signal);
  const metadata = { nfv: shownNfv(current), tenant };
  if (!stack) {
    const drift = [`Stack ${session.stackName} is gone.`];
    return { vnfcs: [], missingVdus: Object.keys(replicas), drift, metadata };
  }

  const { seen, ports } = await readVnfcs(session, current, vnfcs);
  const attachments = vnfcs.map((vnfc) => attachmentsOf(current, vnfc, ports));
  const servers = seen.map(({ server }) => server);
  const conditionOf = await conditionReader(session.cloud, servers, session.context.signal);
  return {
    vnfcs: seen.map(({ vnfc, server }, position) => {
      const cps = attachments[position]?.map(describeCp) ?? [];
      return describeVnfc(current, vnfc, server, conditionOf(server), cps);
    }),
    resources: describeResources(current, resources, attachments.flat()),
    replicas,
    drift: [
      ...findResized(current, vnfcs).map(({ finding }) => finding),
      ...seen.flatMap(describeDrift),
    ],
    metadata: { stack_id: stack.id, ...metadata },
  };
}

function describeVnfc(
  deployment: OpenStackDeployment,
  vnfc: Vnfc,
  server: Server | undefined,
  condition: Condition,
  vnfcCpInfo: VnfcCpInfo[],
): VnfcResourceInfo {
  const { vduId, volumes, index, member } = vnfc;
  const leaf = (node: string, name: string) => askedOf(deployment, vnfc, node, name);
  const images = [vnfc.server, ...volumes].map(({ name }) => [
    `image-${name}`,
    leaf(name, 'vcImageId'),
  ]);
  const zone = server?.['OS-EXT-AZ:availability_zone'] || undefined;
  // The names in snake case are those that Tacker's clients read.
  const metadata = {
    name: server?.name,
    ...condition,
    zone,
    creation_time: vnfc.server.createdAt,
    stack_id: vnfc.server.stack,
    parent_stack_id: member?.stack,
    parent_resource_name: member?.name,
    vdu_idx: index,
    vnfc_info_id: index === undefined ? undefined : deployment.vnfcIds[vduId]?.[index],
    flavor: leaf(vduId, 'computeFlavourId'),
    ...(Object.fromEntries(images) as Record<string, string | undefined>),
  };
  const known = Object.entries(metadata).filter(([, value]) => value !== undefined);
  return {
    id: vnfc.server.id,
    vduId,
    computeResource: handleOf(deployment, vnfc.server),
    ...(zone && { zoneId: zone }),
    ...withoutEmptyLists({ storageResourceIds: volumes.map(({ id }) => id), vnfcCpInfo }),
    metadata: { uid: vnfc.server.id, ...Object.fromEntries(known) },
  };
}
