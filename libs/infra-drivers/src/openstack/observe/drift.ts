import { ifAllowed } from '../api/failures.js';
import type { Vnfc } from '../heat/resources.js';
import { attachedTo, findServer, RESTORED_IMAGE, type Server } from '../nova.js';
import type { OpenStackDeployment } from '../plan-data.js';
import type { Session } from '../session.js';
import { indexed, stackSpecOf } from '../template/compose.js';
import { resourcesOf, textAt, valueAt } from '../template/hot.js';
import { CAPACITY } from '../template/nfv.js';
import { suppliedPorts, type Port } from './link-ports.js';

/** A VNFC of the stack, with how Nova, Neutron and Cinder differ from what was asked. */
export interface SeenVnfc {
  vnfc: Vnfc;
  server: Server | undefined;
  /** Each of these completes a sentence about the server. */
  edits: string[];
  lostPorts: string[];
  lostVolumes: string[];
}

/** Keeps the request line within the 8 KB that web servers allow. */
const PORTS_PER_CALL = 100;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Returns what the stack's `nfv` gives a node of the VNFC, if the template asks for that. */
export function askedOf({ nfv }: OpenStackDeployment, { index }: Vnfc, node: string, leaf: string) {
  return textAt(nfv, 'VDU', index === undefined ? node : indexed(node, index), leaf);
}

/**
 * Heat does not notice what is done behind its back, so its resources are looked for in their own
 * services. That takes a further read only where the server itself leaves a doubt.
 */
export async function readVnfcs(session: Session, deployment: OpenStackDeployment, vnfcs: Vnfc[]) {
  const portIds = [
    ...vnfcs.flatMap(({ ports }) => ports.map(({ id }) => id)),
    ...suppliedPorts(deployment).map(({ handle }) => handle.resourceId),
  ];
  const [servers, ports] = await Promise.all([
    Promise.all(vnfcs.map(({ server }) => findServer(session, server.id))),
    readPorts(session, portIds),
  ]);
  const seen = vnfcs.map(async (vnfc, position): Promise<SeenVnfc> => {
    const server = servers[position];
    const [edits, lostVolumes] = await Promise.all([
      server ? findEdits(session, deployment, vnfc, server) : [],
      findLostVolumes(session, vnfc, server),
    ]);
    const lostPorts = vnfc.ports.flatMap(({ id }) => (id && !ports.has(id) ? [id] : []));
    return { vnfc, server, edits, lostPorts, lostVolumes };
  });
  return { seen: await Promise.all(seen), ports };
}

export function describeDrift({ vnfc, server, edits, lostPorts, lostVolumes }: SeenVnfc): string[] {
  const { vduId } = vnfc;
  return [
    ...(server ? edits : ['is gone']).map(
      (state) => `Server ${vnfc.server.id} of ${vduId} ${state}.`,
    ),
    ...lostPorts.map((id) => `Port ${id} of ${vduId} is gone.`),
    ...lostVolumes.map((id) => `Volume ${id} of ${vduId} is gone.`),
  ];
}

/** Finds the VDUs that an update of the stack by hand has resized. */
export function findResized(deployment: OpenStackDeployment, vnfcs: Vnfc[]) {
  // A template that does not take a VDU's count from Gybe decides on it alone.
  const isCounted = (vduId: string) =>
    deployment.convention === 'standard'
      ? resourcesOf(stackSpecOf(deployment).template).has(indexed(vduId, 0))
      : valueAt(deployment.nfv, ['VDU', vduId, CAPACITY]) !== undefined;
  return Object.entries(deployment.counts).flatMap(([vduId, asked]) => {
    const seen = vnfcs.filter((vnfc) => vnfc.vduId === vduId).length;
    if (seen === asked || !isCounted(vduId)) return [];
    const finding = `The stack has ${seen} of ${vduId} instead of the ${asked} asked for.`;
    return [{ finding, hasSurplus: seen > asked }];
  });
}

async function readPorts(session: Session, ids: string[]): Promise<Map<string, Port>> {
  const calls: Promise<Port[]>[] = [];
  for (let start = 0; start < ids.length; start += PORTS_PER_CALL) {
    const batch = ids.slice(start, start + PORTS_PER_CALL);
    const filter = batch.map((id) => `id=${encodeURIComponent(id)}`).join('&');
    calls.push(session.list('network', `/ports?${filter}`, "read the VNF's ports"));
  }
  return new Map((await Promise.all(calls)).flat().map((port) => [port.id, port]));
}

async function findEdits(
  session: Session,
  deployment: OpenStackDeployment,
  vnfc: Vnfc,
  server: Server,
) {
  const flavour = askedOf(deployment, vnfc, vnfc.vduId, 'computeFlavourId');
  const image = askedOf(deployment, vnfc, vnfc.server.name, 'vcImageId');
  const [otherFlavour, otherImage] = await Promise.all([
    flavour && findOtherFlavour(session, server, flavour),
    image && findOtherImage(session, server, image),
  ]);
  return [
    ...(otherFlavour ? [`has flavour ${otherFlavour} instead of ${String(flavour)}`] : []),
    ...(otherImage ? [`has image ${otherImage} instead of ${String(image)}`] : []),
  ];
}

/** A server names its flavour, and a template may give either a name or an id. */
async function findOtherFlavour(session: Session, server: Server, asked: string) {
  const name = server.flavor?.original_name;
  if (name === undefined || name === asked) return undefined;
  const listing = session.list<{ id: string; name: string }>(
    'compute',
    '/flavors',
    'list flavours',
  );
  const flavours = (await ifAllowed(listing)) ?? [];
  const found =
    flavours.find(({ id }) => id === asked) ?? flavours.find((each) => each.name === asked);
  // A flavour that has been deleted may well have been this server's.
  return found && found.name !== name ? name : undefined;
}

/** A server has its image's id, unless it boots from a volume. A template may give a name. */
async function findOtherImage(session: Session, server: Server, asked: string) {
  const id = server.image ? server.image.id : undefined;
  if (id === undefined || id === asked || id === server.metadata?.[RESTORED_IMAGE])
    return undefined;
  if (UUID.test(asked)) return id;
  const path = `/images/${encodeURIComponent(id)}`;
  const found = await ifAllowed(session.find<{ name?: string }>('image', path, `read image ${id}`));
  if (found?.name === undefined || found.name === asked) return undefined;
  // An image is often renamed to make way for its successor, which changes no server.
  return (await wasRebuilt(session, server)) ? found.name : undefined;
}

async function wasRebuilt(session: Session, { id }: Server) {
  const reading = session.find<{ instanceActions: { action: string }[] }>(
    'compute',
    `/servers/${encodeURIComponent(id)}/os-instance-actions`,
    `read the actions of server ${id}`,
  );
  const { instanceActions = [] } = (await ifAllowed(reading)) ?? {};
  return instanceActions.some(({ action }) => action === 'rebuild');
}

async function findLostVolumes(session: Session, { volumes }: Vnfc, server: Server | undefined) {
  const attached = new Set(attachedTo(server));
  const lost = volumes
    .filter(({ id }) => id && !attached.has(id))
    .map(async ({ id }) => {
      const path = `/volumes/${encodeURIComponent(id)}`;
      const reading = session.find('volume', path, `read volume ${id}`);
      return (await ifAllowed(reading.then((volume) => !volume))) ? [id] : [];
    });
  return (await Promise.all(lost)).flat();
}
