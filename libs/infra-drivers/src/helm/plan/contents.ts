import type { ObjectChange, Plan, RevisionRequest } from '../../driver.js';
import type { DesiredState } from '../../plan-request.js';
import type { InstanceReader } from '../../kubernetes/api/client.js';
import {
  changeOfScale,
  changesOfComparisons,
  changesOfStep,
  desiredStateOf,
  objectChange,
} from '../../kubernetes/object-changes.js';
import type { HelmDeployment, HelmStepData, ScaleReleaseStep } from '../plan-data.js';
import type { HelmPlanContext } from '../program/helm.js';
import { hooksOf } from '../release/hooks.js';
import { objectsIn, withHelmMetadata } from '../release/objects.js';
import { baseRevision, listRevisions, readRecord } from '../release/revisions.js';
import type { Draft } from './draft.js';
import { render } from './render.js';

// This file tells what a release consists of, for Gybe's own revisions and for previews.

/** Hooks are among the objects, since a value may land in a Secret that only a hook has. */
export function contentsOf(draft: Draft): Pick<Plan, 'desired' | 'changes'> {
  const { spec, prerequisites, comparisons, removals, allHooks } = draft;
  return {
    desired: withHidden(
      desiredStateOf([...comparisons, ...allHooks], spec.values),
      draft.deployment,
    ),
    changes: [...changesOfComparisons([...prerequisites, ...comparisons]), ...removals.changes],
  };
}

/**
 * Prefers Helm's own record of the revision, which has what the chart generated. Helm keeps only so
 * many of those, so an old revision may have to be rendered again.
 */
export async function readDesired(
  context: HelmPlanContext,
  { deployment, isDeployed }: Pick<RevisionRequest<HelmDeployment>, 'deployment' | 'isDeployed'>,
): Promise<DesiredState | undefined> {
  // Gybe asks nothing of a release that it only observes.
  if (deployment.managedBy) return undefined;
  const { kube } = context;
  const { namespace, values, sources = [] } = deployment;
  const revisions = await listRevisions(kube, namespace);
  const own = revisions.findLast(({ deployId }) => deployId && deployId === sources.at(-1)?.mark);
  const revision = own ?? (isDeployed ? baseRevision(revisions) : undefined);
  const record = revision && (await readRecord(kube, revision));
  const { objects, hooks } = record
    ? {
        objects: await objectsIn(kube, record, namespace),
        hooks: await hooksOf(kube, record, namespace),
      }
    : await render(context, deployment, true);
  const all = [...withHelmMetadata(objects, kube, namespace), ...hooks];
  return withHidden(desiredStateOf(all, values), deployment);
}

function withHidden(state: DesiredState, { settings }: HelmDeployment): DesiredState {
  return settings ? { ...state, hidden: settings.hidden } : state;
}

/** An installation and an upgrade have their changes in the plan itself. */
export async function changesOfHelmStep(
  kube: InstanceReader,
  step: HelmStepData,
): Promise<ObjectChange[]> {
  switch (step.action) {
    case 'helm-scale':
      return changesOfScale(step);
    case 'helm-claim':
    case 'helm-disown':
    case 'helm-deploy':
    case 'helm-amend':
    case 'helm-uninstall':
    case 'helm-await':
    case 'helm-expire':
      return [];
    default:
      return changesOfStep(kube, step);
  }
}

function changesOfScale({ scales, edited, added, dropped }: ScaleReleaseStep): ObjectChange[] {
  const moved = (objects: typeof added) => objects.filter(({ stays }) => !stays);
  return [
    ...scales.map(changeOfScale),
    ...edited.map(({ ref, from, to }) => objectChange(ref, from, to)),
    ...moved(added).map(({ ref, manifest }) => objectChange(ref, undefined, manifest)),
    ...moved(dropped).map(({ ref, manifest }) => objectChange(ref, manifest, undefined)),
  ];
}
