import type { JsonObject, VnfPkgInfo } from '@gybe/sol-models';
import { EntitySchema, In, IsNull } from 'typeorm';
import { projectOf, visibleTo } from '../database/actor.js';
import { column } from '../database/columns.js';
import type { Session, Transaction } from '../database/session.js';
import { Instances } from '../instances/instance-row.js';
import { batchOptions, documentReader, type SortedBatchQuery } from '../lists/batches.js';
import { PackageFetches } from './fetches.js';

export interface PackageRow {
  id: string;
  project: string;
  /** Unique in its project. Set, like `contentId`, once the package is onboarded. */
  vnfdId: string | null;
  contentId: string | null;
  document: VnfPkgInfo;
  /** The `vnfConfigurableProperties` that a new instance starts with. */
  configurableProperties: JsonObject;
}

export const Packages = new EntitySchema<PackageRow>({
  name: 'packages',
  columns: {
    id: column.key,
    project: column.text,
    vnfdId: column.optionalText,
    contentId: column.optionalText,
    document: column.json,
    configurableProperties: column.json,
  },
});

export function findPackageByVnfd(session: Session, project: string, vnfdId: string) {
  return session.manager.findOneBy(Packages, { project, vnfdId });
}

/** The id of each instance's package, by the instance's. */
export async function findPackageIds({ manager }: Session, instanceIds: string[]) {
  if (instanceIds.length === 0) return new Map<string, string>();
  const rows = await manager
    .createQueryBuilder(Instances, 'instance')
    .select('instance.id', 'instanceId')
    .addSelect('package.id', 'id')
    .innerJoin(
      Packages.options.name,
      'package',
      'package.vnfdId = instance.vnfdId AND package.project = instance.project',
    )
    .where({ id: In(instanceIds) })
    .getRawMany<{ instanceId: string; id: string }>();
  return new Map(rows.map(({ instanceId, id }) => [instanceId, id]));
}

/** Keeps the package from being disabled or deleted until the transaction ends. */
export function holdPackageByVnfd(tx: Transaction, project: string, vnfdId: string) {
  return tx.manager.findOne(Packages, { where: { project, vnfdId }, lock: tx.forShare });
}

export function findPackage(session: Session, id: string): Promise<PackageRow | null> {
  return session.manager.findOneBy(Packages, { id, ...visibleTo(session) });
}

export function lockPackage(tx: Transaction, id: string): Promise<PackageRow | null> {
  return tx.manager.findOne(Packages, { where: { id, ...visibleTo(tx) }, lock: tx.forUpdate });
}

export const listPackages = documentReader(Packages, { vnfdId: 'vnfdId' });

export async function listCatalogue(session: Session, batch: SortedBatchQuery) {
  const rows = await session.manager.find(Packages, {
    select: { id: true, project: true, document: true },
    ...batchOptions(session, batch),
  });
  const inUse = await packagesInUse(
    session,
    rows.map(({ id }) => id),
  );
  return rows.map(({ id, project, document }) => ({ project, document, isInUse: inUse.has(id) }));
}

/**
 * Those of the packages that an instance uses or is moving to. It is one statement, so an instance
 * that completes its move meanwhile is seen on one side or the other.
 */
export async function packagesInUse({ manager }: Session, ids: string[]): Promise<Set<string>> {
  const isNamedBy = (instanceColumn: string) =>
    `EXISTS (SELECT 1 FROM instances WHERE instances.${instanceColumn} = package.vnfdId
     AND + instances.project = package.project)`;
  const rows = await manager
    .createQueryBuilder(Packages, 'package')
    .select('package.id', 'id')
    .where({ id: In(ids) })
    .andWhere(`(${isNamedBy('vnfdId')} OR ${isNamedBy('nextVnfdId')})`)
    .getRawMany<{ id: string }>();
  return new Set(rows.map(({ id }) => id));
}

export async function insertPackage(tx: Transaction, document: VnfPkgInfo): Promise<void> {
  await tx.manager.insert(Packages, {
    id: document.id,
    project: projectOf(tx),
    vnfdId: null,
    contentId: null,
    document,
    configurableProperties: {},
  });
}

/** Of a locked package. */
export async function savePackageDocument(tx: Transaction, document: VnfPkgInfo): Promise<void> {
  await tx.manager.update(Packages, { id: document.id }, { document });
}

/**
 * Gives a package its content, unless it has some. A `vnfdId` that its project has fails the
 * transaction as a duplicate key.
 */
export async function attachContent(
  tx: Transaction,
  { id, ...values }: Omit<PackageRow, 'project'>,
) {
  return (await tx.manager.update(Packages, { id, contentId: IsNull() }, values)).affected === 1;
}

/** Leaves the content to `discardChunks`, as it may be too large for one transaction. */
export async function deletePackage({ manager }: Transaction, id: string): Promise<void> {
  await manager.delete(PackageFetches, { packageId: id });
  await manager.delete(Packages, { id });
}
