import { isDeepStrictEqual } from 'node:util';
import {
  applyMergePatch,
  checkMergedSize,
  Fields,
  KeyValuePairs,
  OneOf,
  Problem,
  type JsonObject,
  type VnfPkgInfo,
} from '@gybe/sol-models';
import {
  deletePackage,
  findRevisionsNeeding,
  pinnedRevisions,
  insertPackage,
  lockPackage,
  newId,
  packagesInUse,
  savePackageDocument,
  type PackageRow,
  type Transaction,
} from '@gybe/store';
import { Type, type Static } from '@sinclair/typebox';

export const PackageCreation = Fields({ userDefinedData: Type.Optional(KeyValuePairs) });

export const PackageChanges = Fields({
  operationalState: Type.Optional(OneOf(['ENABLED', 'DISABLED'])),
  userDefinedData: Type.Optional(KeyValuePairs),
});
type PackageChanges = Static<typeof PackageChanges>;

export function known(id: string, row: PackageRow | null): PackageRow {
  if (!row) throw new Problem(404, `VNF package ${id} not found.`);
  return row;
}

export async function createPackage(
  tx: Transaction,
  userDefinedData: JsonObject,
  id = newId(),
): Promise<VnfPkgInfo> {
  const info: VnfPkgInfo = {
    id,
    onboardingState: 'CREATED',
    operationalState: 'DISABLED',
    userDefinedData,
  };
  await insertPackage(tx, info);
  return info;
}

/** Returns what changed. */
export async function modifyPackage(
  tx: Transaction,
  id: string,
  { operationalState, userDefinedData: patch }: PackageChanges,
): Promise<PackageChanges> {
  if (!operationalState && !patch) {
    throw new Problem(400, "The request needs 'operationalState' or 'userDefinedData'.");
  }
  const { document } = known(id, await lockPackage(tx, id));
  if (operationalState && document.onboardingState !== 'ONBOARDED') {
    throw new Problem(400, `'operationalState' cannot be set until package ${id} is ONBOARDED.`);
  }
  if (operationalState === document.operationalState) {
    throw new Problem(409, `VNF package ${id} is already ${operationalState}.`);
  }
  const before = document.userDefinedData ?? {};
  const after = applyMergePatch(before, patch ?? {});
  checkMergedSize(after, "'userDefinedData'");
  const changed = Object.entries(patch ?? {}).filter(
    ([key]) => !isDeepStrictEqual(before[key], after[key]),
  );
  if (!operationalState && changed.length === 0) {
    throw new Problem(409, `VNF package ${id} already has this 'userDefinedData'.`);
  }
  await savePackageDocument(tx, {
    ...document,
    operationalState: operationalState ?? document.operationalState,
    userDefinedData: after,
  });
  return {
    operationalState,
    userDefinedData: changed.length > 0 ? Object.fromEntries(changed) : undefined,
  };
}

/** Whatever starts to use a package holds its row, so under this lock nothing can. */
export async function removePackage(tx: Transaction, id: string): Promise<PackageRow> {
  const row = known(id, await lockPackage(tx, id));
  if (row.document.operationalState === 'ENABLED') {
    throw new Problem(409, `VNF package ${id} is ENABLED. Disable it first.`);
  }
  if ((await packagesInUse(tx, [id])).has(id)) {
    throw new Problem(409, `VNF package ${id} is IN_USE. Delete its VNF instances first.`);
  }
  // This is asked second, as a change that completes meanwhile leaves a revision behind.
  const [revision] = await findRevisionsNeeding(tx, row);
  const snapshotId =
    revision && (await pinnedRevisions(tx, revision.instanceId)).get(revision.number);
  if (snapshotId) {
    throw new Problem(
      409,
      `VNF package ${id} is kept for VNF snapshot ${snapshotId}. Delete that first.`,
    );
  }
  if (revision) {
    throw new Problem(
      409,
      `VNF package ${id} is kept for a rollback to revision ${revision.number} of VNF instance ` +
        `${revision.instanceId}. Delete that revision, or terminate the instance, first.`,
    );
  }
  await deletePackage(tx, id);
  return row;
}
