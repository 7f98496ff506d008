import { isDeepStrictEqual } from 'node:util';
import type { Effect } from '@gybe/sol-models';
import type { ChangePackageRequest } from '../../plan-request.js';
import { changesBetween } from '../../unified-diff.js';
import { readLiveState } from '../heat/live-state.js';
import { isFailed, topOf, type Resource, type Vnfc } from '../heat/resources.js';
import { readSpec } from '../heat/stack.js';
import type { OpenStackDeployment, OpenStackPlan, OpenStackStep, StackSpec } from '../plan-data.js';
import type { Session } from '../session.js';
import { indexed, stackSpecOf } from '../template/compose.js';
import { nfvPathsIn, resourcesOf, textAt } from '../template/hot.js';
import { withoutLeaves, nodeOf, nodesOfVdu } from '../template/nfv.js';
import { planRoll } from '../template/roll.js';
import { loadPackage, type PackageParts } from './load-package.js';
import { planVolumes, type VolumePlan } from './lost-volumes.js';
import { reconnect } from './plan-connectivity.js';
import { countsOf } from './plan-instantiate.js';
import {
  ASSET_LEAVES,
  desiredStateOf,
  objectsOf,
  withRestoredLinks,
  withRestoredValues,
} from './revisions.js';
import { zonesOfNewVnfcs, updateOverridesOf, range, type StackInputs } from './stack-inputs.js';
import { applyStep, resolveTarget, onServer, onStack, type StackTarget } from './stack-target.js';

type Request = ChangePackageRequest<OpenStackDeployment> & StackInputs;

/**
 * Top-level resources that change together: a VNFC with StandardUserData, or a whole VDU with
 * DefaultUserData.
 */
interface Unit {
  name: string;
  resources: string[];
}

interface Rollout {
  units: Unit[];
  vnfcs: Vnfc[];
  /**
   * The stack may still list volumes that an earlier change kept, and whose images this plan
   * deletes.
   */
  hasLeftovers: boolean;
}

export async function planPackageChange(
  session: Session,
  request: Request,
): Promise<OpenStackPlan> {
  const { restores, abandoned = [] } = request;
  const { stack, current, resources, vnfcs } = await readLiveState(session, request.deployment);
  const { flavourId, uploads } = current;
  const { packaged, uploadSteps } = await loadPackage(session, request, flavourId, uploads);
  const draft = restores
    ? withRestoredValues(
        withNewPackage(withRestoredLinks(current, restores), packaged, request),
        restores,
        request,
      )
    : withNewPackage(current, packaged, request);
  const fresh = Object.entries(draft.counts).flatMap(([vduId, to]) =>
    zonesOfNewVnfcs(draft, request, { vduId, from: current.counts[vduId] ?? 0, to }),
  );
  const next = await resolveTarget(session, draft, {
    ...updateOverridesOf(current, request),
    fresh,
  });
  const old = stackSpecOf(current);
  const deleteData = request.additionalParams.deleteData === true;
  const volumes = planVolumes(resources, current, next.deployment, deleteData);

  // The current package's images are kept, because a rollback of this operation needs them.
  const sweep: OpenStackStep = {
    id: 'delete images',
    summary: 'Delete the images of packages before the present one',
    after: [],
    data: {
      action: 'delete-images',
      keep: [current, draft].flatMap(({ uploads }) => Object.values(uploads)),
    },
  };
  const updates = updateSteps(session, old, volumes, {
    units: unitsOf({ ...next, spec: volumes.spec }, request),
    vnfcs,
    hasLeftovers: resources.some(({ generation }) => generation > 0),
  });
  const live = abandoned.length > 0 && stack ? await readSpec(session, stack) : undefined;
  const units = unitsOf({ deployment: current, spec: old }, request);
  const reverts = live ? revertSteps(session, live, old, { units, vnfcs, resources }) : [];
  const first = [sweep, ...uploadSteps].map((step) => ({
    ...step,
    after: idsOf(reverts.slice(-1)),
  }));
  return {
    steps: [...inSequence(reverts, []), ...first, ...inSequence(updates, first)],
    deployment: volumes.deployment,
    changes:
      live && changesBetween({ objects: objectsOf(live) }, desiredStateOf(volumes.deployment)),
    notes: next.notes,
  };
}

function inSequence(steps: OpenStackStep[], first: OpenStackStep[]): OpenStackStep[] {
  return steps.map((step, position) => ({
    ...step,
    after: idsOf(position === 0 ? first : steps.slice(position - 1, position)),
  }));
}

function idsOf(steps: OpenStackStep[]): string[] {
  return steps.map(({ id }) => id);
}

/**
 * Takes the stack from where a half-made change has left it to the one on record, a unit at a time.
 * A unit that has failed goes first, since Heat would try it again with each update of another.
 * Nobody wants the half-made stack back, so these steps have no undo.
 */
function revertSteps(
  session: Session,
  live: StackSpec,
  recorded: StackSpec,
  { units, vnfcs, resources }: Pick<Rollout, 'units' | 'vnfcs'> & { resources: Resource[] },
): OpenStackStep[] {
  const failed = new Set(resources.filter(isFailed).map((resource) => topOf(resource).name));
  const hasFailed = (unit: Unit) => Number(unit.resources.some((name) => failed.has(name)));
  const ordered = units.toReversed().toSorted((a, b) => hasFailed(b) - hasFailed(a));
  const { moves } = planRoll(
    recorded,
    live,
    ordered.map((unit) => unit.resources),
  );
  const reverts = ordered.flatMap((unit, position) => {
    const move = moves[position];
    if (!move) return [];
    const effects = restartsOf(unit, vnfcs, 'a change that was given up has reached it');
    const summary = `Take ${unit.name} back from the change that was given up`;
    return applyStep(
      { id: `revert ${unit.name}`, summary, after: [], effects },
      { to: move.revert },
    );
  });
  const what = 'drop what the change that was given up has added';
  const summary = `In stack ${session.stackName}, ${what}`;
  const effects = [onStack(session, 'update', what)];
  return [...reverts, applyStep({ id: 'revert', summary, after: [], effects }, { to: recorded })];
}

function restartsOf({ resources }: Unit, vnfcs: Vnfc[], why: string): Effect[] {
  return vnfcs
    .filter(({ server }) => resources.includes(topOf(server).name))
    .map((vnfc) => onServer(vnfc, 'restart', why));
}

/**
 * Takes flavors and images from the new package, and keeps zones, sizes and the values that clients
 * have set.
 */
function withNewPackage(
  current: OpenStackDeployment,
  packaged: PackageParts,
  request: Request,
): OpenStackDeployment {
  const { connectionPoints, links: linkIds } = packaged.infrastructure;
  const isKept = (cpdId: string) => connectionPoints.some((cp) => cp.id === cpdId && !cp.linkId);
  const links = {
    extVirtualLinks: current.links.extVirtualLinks.map((link) => ({
      ...link,
      extCps: link.extCps.filter(({ cpdId }) => isKept(cpdId)),
    })),
    extManagedVirtualLinks: current.links.extManagedVirtualLinks.filter((link) =>
      linkIds.includes(link.vnfVirtualLinkDescId),
    ),
  };
  const sizes = request.vdus.map(({ vdu, count }) => ({
    vdu,
    count: request.sizes?.[vdu.id] ?? current.counts[vdu.id] ?? count,
  }));
  const nfv = withoutLeaves(current.nfv, 'VDU', (_, leaf) => ASSET_LEAVES.includes(leaf));
  return reconnect({ ...current, ...packaged, links, counts: countsOf(sizes), nfv }, request)
    .reconnected;
}

/** The VDUs that `vdu_params` lists are rolled first, in that order. */
function unitsOf(
  { deployment, spec }: Pick<StackTarget, 'deployment' | 'spec'>,
  { additionalParams }: Request,
): Unit[] {
  const { counts, convention, infrastructure } = deployment;
  const listed = [additionalParams.vdu_params].flat().flatMap((vdu) => textAt(vdu, 'vdu_id') ?? []);
  return [...new Set([...listed, ...Object.keys(counts)])].flatMap((vduId) => {
    if (convention === 'standard') {
      const names = range(0, counts[vduId] ?? 0).map((index) => indexed(vduId, index));
      return names.map((name) => ({ name, resources: [name] }));
    }
    const nodes = nodesOfVdu(infrastructure, vduId);
    const own = [...resourcesOf(spec.template)].filter(([name, resource]) =>
      [name, ...nfvPathsIn(resource).map(([, key]) => nodeOf(key, deployment))].some((node) =>
        nodes.includes(node),
      ),
    );
    return [{ name: vduId, resources: own.map(([name]) => name) }];
  });
}

/** Each step's undo restores the state before it, so a rollback also goes one unit at a time. */
function updateSteps(
  session: Session,
  old: StackSpec,
  { spec: next, effects: onVolumes }: VolumePlan,
  { units, vnfcs, hasLeftovers }: Rollout,
): OpenStackStep[] {
  const { widened, moves, rolled } = planRoll(
    old,
    next,
    units.map(({ resources }) => resources),
  );
  const whole = (id: string, summary: string, from: StackSpec, to: StackSpec) => {
    const effects = [onStack(session, 'update', summary)];
    const step = { id, summary: `In stack ${session.stackName}, ${summary}`, after: [], effects };
    return applyStep(step, { to, undo: { to: from } });
  };
  const rolls = units.flatMap(({ name, resources }, position) => {
    const move = moves[position];
    if (!move) return [];
    const effects = restartsOf(
      { name, resources },
      vnfcs,
      'the new package defines it otherwise',
    ).concat(onVolumes.flatMap(({ top, effect }) => (resources.includes(top) ? effect : [])));
    const summary = `Move ${name} to the new package`;
    const step = { id: `roll ${name}`, summary, after: [], effects };
    return [applyStep(step, { to: move.apply, undo: { to: move.revert } })];
  });
  const isWideEnough = isDeepStrictEqual(old, widened) && !hasLeftovers;
  const steps = [
    ...(isWideEnough ? [] : [whole('widen', 'add what is new', old, widened)]),
    ...rolls,
    ...(isDeepStrictEqual(rolled, next) ? [] : [whole('settle', 'drop what is old', rolled, next)]),
  ];
  const shown = new Set(rolls.flatMap(({ effects = [] }) => effects));
  steps
    .at(-1)
    ?.effects?.push(...onVolumes.flatMap(({ effect }) => (shown.has(effect) ? [] : effect)));
  return steps;
}
