import { randomUUID } from 'node:crypto';
import { Problem, type Effect } from '@gybe/sol-models';
import { inLayers, lastOf, listed } from '../../kubernetes/steps.js';
import type { ChangePackageRequest, PlanRequest } from '../../plan-request.js';
import { inUse, readResources, vnfcsOf, VOLUME, type Vnfc } from '../heat/resources.js';
import { findStack } from '../heat/stack.js';
import { attachedTo, findServer } from '../nova.js';
import type {
  OpenStackDeployment,
  OpenStackPlan,
  OpenStackStep,
  OpenStackStepData,
  SavedDisks,
} from '../plan-data.js';
import { planPackageChange } from '../plan/plan-package-change.js';
import { planScale } from '../plan/plan-scale.js';
import { applyStep, onServer } from '../plan/stack-target.js';
import type { Session } from '../session.js';
import { stackSpecOf } from '../template/compose.js';
import { faultsOf, snapshotsOf } from './storage.js';

type Request = PlanRequest<OpenStackDeployment> & ChangePackageRequest<OpenStackDeployment>;

/**
 * Sizes and revision go first, as they can be rolled back. Cinder reverts a volume in place, and only
 * to its latest snapshot, so no copy of the present data can be kept, and that part comes last.
 */
export async function planRevert(session: Session, request: Request): Promise<OpenStackPlan> {
  const { deployment, restores = deployment, sizes = {} } = request;
  if (restores.flavourId !== deployment.flavourId) {
    throw new Problem(422, `The snapshot was taken of the flavour ${restores.flavourId}.`);
  }
  const changes = request.vdus.flatMap(({ vdu }) => {
    const [from, to] = [deployment.counts[vdu.id], sizes[vdu.id]];
    return from === undefined || to === undefined || from === to ? [] : { vdu, delta: to - from };
  });
  const scale = await planScale(session, { ...request, operation: 'SCALE', changes });
  const resized = changes.length > 0 ? scale.deployment : deployment;
  const change = await planPackageChange(session, { ...request, deployment: resized });
  const plan = {
    ...change,
    steps: following(scale.steps, change.steps),
    notes: [...new Set([...(scale.notes ?? []), ...(change.notes ?? [])])],
  };
  const { vnfcs, volumeIds } = await readStack(session, deployment);
  const saved = request.snapshotData as SavedDisks | undefined;
  const lost = volumesDeletedBy(scale, vnfcs, volumeIds).map((id) => `volume ${id}`);
  const renewed = saved ? await usersOf(session, saved, vnfcs) : [];
  const savedVdus = new Set(saved?.servers.map(({ vduId }) => vduId));
  for (const { vnfc, hasDisk } of renewed) {
    if (hasDisk && !savedVdus.has(vnfc.vduId)) lost.push(`the disk of server ${vnfc.server.id}`);
  }
  if (lost.length > 0 && request.additionalParams.deleteData !== true) {
    const loss = `The revert would delete what the snapshot does not have: ${listed(lost)}.`;
    throw new Problem(422, `${loss} Set additionalParams.deleteData to allow that.`);
  }
  if (!saved) return plan;

  const strays = saved.volumes.filter((id) => !volumeIds.includes(id));
  const faults = [
    ...strays.map((id) => `volume ${id} is no longer in the stack`),
    ...(await faultsOf(session, saved)),
  ];
  if (faults.length > 0) {
    throw new Problem(422, `The data cannot be brought back: ${listed(faults, '; ')}.`);
  }
  const restarts = vnfcs
    .filter((vnfc) => savedVdus.has(vnfc.vduId) || renewed.some((each) => each.vnfc === vnfc))
    .map((vnfc) => onServer(vnfc, 'restart', "it starts again on the snapshot's data"));
  const before = following([checkStep('first', saved)], plan.steps);
  return { ...plan, steps: following(before, dataSteps(plan.deployment, saved, restarts)) };
}

function following(first: OpenStackStep[], next: OpenStackStep[]): OpenStackStep[] {
  const after = lastOf(first);
  return [...first, ...next.map((step) => (step.after.length > 0 ? step : { ...step, after }))];
}

function checkStep(when: string, saved: SavedDisks): OpenStackStep {
  const summary = "Check that the snapshot's data can be brought back";
  return { id: `check ${when}`, summary, after: [], data: { action: 'check-copies', saved } };
}

/** Cinder reverts only a detached volume, and Nova detaches no boot volume. So Heat makes new servers. */
function dataSteps(deployment: OpenStackDeployment, saved: SavedDisks, restarts: Effect[]) {
  const { snapshotId, volumes, servers } = saved;
  const mark = randomUUID();
  const reverts = volumes.map((volumeId): OpenStackStep => ({
    id: `revert ${volumeId}`,
    summary: `Revert volume ${volumeId}`,
    after: [],
    effects: [overwriting('Volume', volumeId)],
    data: { action: 'revert-volume', snapshotId, volumeId, mark },
  }));
  const release: OpenStackStep = {
    id: 'release volumes',
    summary: 'Delete the servers that hold the volumes',
    after: [],
    data: { action: 'release-volumes', volumeIds: volumes, mark },
  };
  const rebuild = applyStep(
    { id: 'build servers', summary: 'Build those servers again', after: [] },
    { to: stackSpecOf(deployment) },
  );
  const { infrastructure, convention } = deployment;
  const disks = [...new Set(servers.map(({ vduId }) => vduId))].map((vduId): OpenStackStep => ({
    id: `restore disks ${vduId}`,
    summary: `Rebuild the servers of ${vduId} from the snapshot's images`,
    after: [],
    effects: [overwriting('Disk', vduId)],
    data: {
      action: 'restore-disks',
      snapshotId,
      servers: servers.filter((server) => server.vduId === vduId),
      layout: { infrastructure, convention },
      mark,
    },
  }));
  const check = { ...checkStep('again', saved), effects: restarts };
  const ofVolumes = volumes.length > 0 ? [[release], reverts, [rebuild]] : [];
  // No layer of several steps follows another, so there is no join among these.
  return inLayers<OpenStackStepData>([[check], ...ofVolumes, disks]) as OpenStackStep[];
}

function overwriting(kind: string, name: string): Effect {
  const reason = "it loses what it holds now, and gets the snapshot's data";
  return { action: 'update', kind, name, reason, isIrreversible: true };
}

async function readStack(session: Session, deployment: OpenStackDeployment) {
  const resources = await readResources(session, await findStack(session));
  const volumeIds = inUse(resources).flatMap(({ type, id }) => (type === VOLUME ? id : []));
  return { vnfcs: vnfcsOf(resources, deployment), volumeIds };
}

async function usersOf(session: Session, { volumes }: SavedDisks, vnfcs: Vnfc[]) {
  const saved = new Set(volumes);
  const users = vnfcs.map(async (vnfc) => {
    const server = await findServer(session, vnfc.server.id);
    const hasDisk = !!server?.image || !!server?.flavor?.ephemeral;
    return attachedTo(server).some((id) => saved.has(id)) ? [{ vnfc, hasDisk }] : [];
  });
  return (await Promise.all(users)).flat();
}

/** Reads from a plan's effects which of the stack's volumes it deletes or replaces. */
function volumesDeletedBy({ steps }: OpenStackPlan, vnfcs: Vnfc[], all: string[]): string[] {
  const ofServers = new Map(vnfcs.map(({ server, volumes }) => [server.id, volumes]));
  const ids = steps
    .flatMap(({ effects = [] }) => effects)
    .filter(({ action }) => action === 'delete' || action === 'recreate')
    .flatMap(({ kind, name }) => {
      if (kind === 'Stack') return all;
      return kind === 'Volume' ? name : (ofServers.get(name) ?? []).map(({ id }) => id);
    });
  return [...new Set(ids)];
}

/** Cinder deletes no volume that has a snapshot, so such a plan would stop with the servers gone. */
export async function refuseIfSnapshotted(
  session: Session,
  deployment: OpenStackDeployment,
  plan: OpenStackPlan,
): Promise<void> {
  if (!deployment.hasSnapshots) return;
  const { vnfcs, volumeIds } = await readStack(session, deployment);
  const listings = volumesDeletedBy(plan, vnfcs, volumeIds).map((id) => snapshotsOf(session, id));
  const held = (await Promise.all(listings))
    .flat()
    .filter(({ status }) => status !== 'deleting')
    .map(({ volume_id, name, id }) => `volume ${volume_id} has ${name ?? id}`);
  if (held.length === 0) return;
  const rule = 'Cinder deletes no volume that has a snapshot';
  throw new Problem(409, `${rule}, and ${listed(held, '; ')}. Delete the snapshot first.`);
}
