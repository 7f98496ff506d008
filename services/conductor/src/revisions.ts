import {
  changesBetween,
  SecretMask,
  unifiedDiff,
  type DesiredState,
  type Plan,
} from '@gybe/infra-drivers';
import {
  deploymentOf,
  unknownInstance,
  unknownRevision,
  type PlanContext,
  type RevisionAnswer,
  type RevisionQuestion,
} from '@gybe/lifecycle';
import {
  configurationWays,
  pickProperties,
  Problem,
  secretsAmong,
  wasDeployed,
} from '@gybe/sol-models';
import { findInstance, listRevisions, readRevisionContent, type RevisionRow } from '@gybe/store';
import { driverFor } from './drivers.js';
import { createPlanContext, loadSnapshot, type PlanDependencies } from './planning/context.js';

// The readings of revisions that need a driver, or must be masked.

/** The values of a revision, and its diff from another if the question names one. */
export async function readRevision(
  dependencies: PlanDependencies,
  { instanceId, revision, from }: RevisionQuestion,
  signal: AbortSignal,
): Promise<RevisionAnswer> {
  const { snapshot, revisions } = await dependencies.store.read(async (session) => {
    const row = await findInstance(session, instanceId);
    if (!row) throw unknownInstance(instanceId);
    // Like a heal, a reading works on the instance's own connection.
    const request = { operation: 'HEAL', params: {} } as const;
    return {
      snapshot: await loadSnapshot(session, row, { request }),
      revisions: await listRevisions(session, instanceId),
    };
  });
  const planning = createPlanContext(dependencies, snapshot, { signal });
  const stateOf = async (number: number) => {
    const row = revisions.find((each) => each.number === number);
    if (!row) throw unknownRevision(instanceId, number);
    const state = await desiredStateOf(dependencies, planning, row);
    if (state) return withSentProperties(state, planning, row);
    throw new Problem(409, `Revision ${number} is ${row.status}, and has no values on record.`);
  };

  const state = await stateOf(revision);
  if (from === undefined) {
    return { confidential: { values: new SecretMask([state]).values(state.values) } };
  }
  const earlier = await stateOf(from);
  return { confidential: { diff: unifiedDiff(changesBetween(earlier, state), [earlier, state]) } };
}

/** Adds what a revision sends to the function's own interface, as one more object. */
async function withSentProperties(
  state: DesiredState,
  { read, openPackage }: PlanContext,
  revision: RevisionRow,
): Promise<DesiredState> {
  const properties = await read((session) => readRevisionContent(session, revision, 'properties'));
  // Only the package of a revision that was deployed is sure to be there.
  if (!properties || !wasDeployed(revision)) return state;
  const { vnfd } = await openPackage(revision.vnfdId);
  const flavour = vnfd.flavours.get(revision.document.flavourId ?? '');
  const vnfSpecificData = pickProperties(
    properties,
    flavour ? configurationWays(vnfd, flavour).api : [],
  );
  if (Object.keys(vnfSpecificData).length === 0) return state;
  return {
    ...state,
    objects: { ...state.objects, Configuration: { vnfSpecificData } },
    hidden: [...(state.hidden ?? []), ...secretsAmong(vnfSpecificData)],
  };
}

/** The masked diff of what a driver's plans would do to the objects in the VIM. */
export async function diffOfPlans(
  dependencies: PlanDependencies,
  planning: PlanContext,
  plans: Plan[],
): Promise<string> {
  if (plans.length === 0) return '';
  const { context } = planning.connect();
  const driver = driverFor(dependencies.drivers, context.vim.vimType);
  const found = await Promise.all(
    plans.map(async (plan) => plan.changes ?? (await driver.changesOf?.(plan, context)) ?? []),
  );
  const changes = found.flat();
  if (changes.length === 0) return '';
  const planned = plans.flatMap((plan) => plan.desired ?? []);
  return unifiedDiff(changes, [...(await statesInVim(dependencies, planning)), ...planned]);
}

/** The states whose secrets the VIM may hold: the deployed one, and any change that was given up. */
export async function statesInVim(
  dependencies: PlanDependencies,
  planning: PlanContext,
): Promise<DesiredState[]> {
  const revisions = await planning.read((session) =>
    listRevisions(session, planning.before.instance.id),
  );
  const chosen = revisions.filter(({ status }) => status === 'deployed' || status === 'half-made');
  const states = chosen.map((each) => desiredStateOf(dependencies, planning, each));
  return (await Promise.all(states)).filter((state) => state !== undefined);
}

/** The driver works it out for a revision that was found running, or was too large to store. */
async function desiredStateOf(
  { drivers }: PlanDependencies,
  planning: PlanContext,
  revision: RevisionRow,
): Promise<DesiredState | undefined> {
  const stored = await planning.read((session) =>
    readRevisionContent(session, revision, 'desired'),
  );
  if (stored) return stored as DesiredState;
  const deployment = await planning.read((session) =>
    deploymentOf(session, revision, planning.before),
  );
  if (deployment === undefined) return undefined;

  const { context } = planning.connect();
  const { readArtifact } = await planning.openPackage(revision.vnfdId);
  const request = { deployment, isDeployed: revision.status === 'deployed', readArtifact };
  const state = await driverFor(drivers, context.vim.vimType).readDesired?.(request, context);
  return state ?? { values: {}, objects: {}, images: [] };
}
