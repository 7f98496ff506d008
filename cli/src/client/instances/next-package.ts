import { CHART, readWrittenPackage, writePackage, type PackageContent } from '@gybe/csar';
import type { Vnfd, VnfInstance, WorkloadInfo } from '@gybe/sol-models';
import { boundsOf, hasBounds, workloadsOf, type BoundsOptions } from '../../sources/describe.js';
import type { Source } from '../../sources/source.js';
import { Refusal } from '../failures.js';
import { readPreview } from '../operations/preview.js';
import {
  openDeployed,
  removePackage,
  storableWritten,
  type PackageSource,
} from '../packages/upload.js';
import type { Session, Undo } from '../session.js';
import { BOUNDS_ARE_WRITTEN, type StatedRequest } from './stated-request.js';

export interface Change {
  session: Session;
  instance: VnfInstance;
  stated: StatedRequest;
  options: BoundsOptions;
  undo: Undo;
  /** If the instance is busy or away, its present workloads are taken to stay. */
  mayBeUnreachable?: boolean;
}

/**
 * Returns the package for an instance's next revision, from a new source or else from the one that
 * it runs. Its VDUs keep their names and bounds, and a workload that is new gets one.
 */
export async function nextPackage(change: Change, source?: Source): Promise<PackageSource> {
  const { session, instance, stated, options, undo } = change;
  const current = await openDeployed(session, instance.vnfdId);
  const written = await readWrittenPackage(current.csar);
  const content = source?.content ?? written?.content;
  if (!content) {
    if (hasBounds(options)) throw new Error(BOUNDS_ARE_WRITTEN);
    return current;
  }
  requireSameKind(instance, content);

  const previous = current.csar.vnfd;
  const write = (workloads: WorkloadInfo[], given: BoundsOptions) =>
    packageOf(session, content, workloads, previous, given);
  const { namespace, release_name: name } = instance.instantiatedVnfInfo?.metadata ?? {};
  const params = stated.additionalParams;
  const render = () =>
    workloadsOf(content, { name: String(name), namespace: String(namespace), params });
  if (!('chart' in content)) return write(await render(), options);

  // The instance's values never leave Gybe, so only a conductor can tell what the chart will run.
  // It needs the chart in a package. That draft has the present VDUs, and is usually right.
  const workloads = written?.workloads ?? (await render());
  const draft = source ? await write(workloads, {}) : current;
  if (session.isDryRun && !draft.copy) return draft;
  const uploaded = await draft.provide();
  const removeDraft = async () => uploaded && removePackage(session.api, uploaded);
  if (uploaded) undo.add('the package', removeDraft);
  const { vnfdId } = draft.csar.vnfd.identity;
  const preview = await readPreview(session.api, instance.id, {
    operation: 'CHANGE_VNFPKG',
    params: { ...stated, vnfdId },
  }).catch((error: unknown) => {
    const isBlocked = error instanceof Refusal && [409, 503].includes(error.status ?? 0);
    if (!isBlocked || !change.mayBeUnreachable) throw error;
  });
  const next = await write(preview?.workloads ?? workloads, options);
  if (session.isDryRun) return next.copy ? next : draft;
  if (next.csar.vnfd.identity.vnfdId !== vnfdId) await removeDraft();
  return next;
}

/** Tells whether a package was written from this very chart, or these very manifests. */
export async function isWrittenFrom(session: Session, vnfdId: string, { content }: Source) {
  const { csar } = await openDeployed(session, vnfdId);
  const written = await readWrittenPackage(csar);
  if (!written) return false;
  const again = await writePackage(content, written.workloads, { previous: csar.vnfd });
  return again.vnfdId === vnfdId;
}

function requireSameKind(instance: VnfInstance, content: PackageContent): void {
  const isRelease = CHART in (instance.instantiatedVnfInfo?.metadata ?? {});
  if (isRelease === 'chart' in content) return;
  const [is, given] = isRelease ? ['a', 'manifests'] : ['no', 'a chart'];
  throw new Error(
    `The instance is ${is} Helm release, so it cannot move to ${given}. Deploy a new one.`,
  );
}

async function packageOf(
  session: Session,
  content: PackageContent,
  workloads: WorkloadInfo[],
  previous: Vnfd,
  options: BoundsOptions,
): Promise<PackageSource> {
  const bounds = boundsOf(options, workloads);
  const written = await writePackage(content, workloads, { previous, bounds });
  return storableWritten(session, written);
}
