import type { Labels, LabelSelector } from '@gybe/sol-models';
import { EntitySchema, In, type ObjectLiteral, type SelectQueryBuilder } from 'typeorm';
import { keepToProject } from '../database/actor.js';
import { column } from '../database/columns.js';
import { groupBy, inBatches, insertRows } from '../database/rows.js';
import type { Session, Transaction } from '../database/session.js';

// An instance has its own labels, and inherits those of its registered VIM. Its own win. Nothing
// is copied, so a VIM's new label holds for all its instances at once.

/** The table of what is labelled. */
export type LabelOwner = 'instances' | 'vims';

interface LabelRow {
  ownerId: string;
  name: string;
  value: string;
}

const columns = { ownerId: column.key, name: column.key, value: column.text };
export const InstanceLabels = new EntitySchema<LabelRow>({ name: 'instance_labels', columns });
export const VimLabels = new EntitySchema<LabelRow>({ name: 'vim_labels', columns });
const TABLES = { instances: InstanceLabels, vims: VimLabels };

/** An instance or a VIM, with its labels. */
export interface Labelled {
  id: string;
  name: string | null;
  /** These are what a selector sees: its own, and those that it inherits. */
  labels: Labels;
  ownLabels: Labels;
}

export interface LabelQuery {
  selector?: LabelSelector;
  /** At most a few hundred. */
  ids?: string[];
  /** The last id of the batch before. */
  after?: string;
  limit?: number;
}

/** Lists what matches in the order of its ids, as far as the session's actor may see it. */
export async function listLabelled(
  session: Session,
  owner: LabelOwner,
  { selector, ids, after, limit }: LabelQuery,
): Promise<Labelled[]> {
  const query = session.manager
    .createQueryBuilder<{ id: string; project: string }>(owner, 'row')
    .select('row.id', 'id')
    .addSelect('row.name', 'name');
  if (owner === 'instances') query.addSelect('row.registeredVimId', 'vimId');
  if (ids) query.andWhere({ id: In(ids) });
  if (after !== undefined) query.andWhere('row.id > :after', { after });
  keepToSelector(query, owner, selector);
  keepToProject(session, query, ids !== undefined);
  const rows = await query
    .orderBy('row.id')
    .limit(limit)
    .getRawMany<{ id: string; name: string | null; vimId?: string | null }>();

  const ownerIds = rows.map(({ id }) => id);
  const own = await labelsById(session, owner, ownerIds);
  const vimIds = new Set(rows.flatMap(({ vimId }) => vimId ?? []));
  const ofVims = await labelsById(session, 'vims', [...vimIds]);
  return rows.map(({ id, name, vimId }) => {
    const ownLabels = own.get(id) ?? {};
    return { id, name, labels: { ...ofVims.get(vimId ?? ''), ...ownLabels }, ownLabels };
  });
}

async function labelsById({ manager }: Session, owner: LabelOwner, ids: string[]) {
  const labels = new Map<string, Labels>();
  for (const batch of inBatches(ids)) {
    const rows = await manager.findBy(TABLES[owner], { ownerId: In(batch) });
    for (const [id, own] of groupBy(rows, ({ ownerId }) => ownerId)) {
      labels.set(id, Object.fromEntries(own.map(({ name, value }) => [name, value])));
    }
  }
  return labels;
}

/**
 * Narrows a query of the owner's table. A requirement costs a row at most two look-ups by primary
 * key, so all the pages of a list together are one pass, whatever the selector.
 */
export function keepToSelector(
  query: SelectQueryBuilder<ObjectLiteral>,
  owner: LabelOwner,
  selector: LabelSelector = [],
): void {
  for (const [index, { key, operator, values }] of selector.entries()) {
    // No label can have this value, so it stands for an absent one.
    const value = `COALESCE(${labelValueIn(query, owner, `labelKey${index}`)}, '!')`;
    const isNegated = operator === 'notin' || operator === 'exists';
    query.andWhere(`${value} ${isNegated ? 'NOT IN' : 'IN'} (:...labelValues${index})`, {
      [`labelKey${index}`]: key,
      [`labelValues${index}`]: values.length > 0 ? values : ['!'],
    });
  }
}

/** The SQL for a row's value of the label whose key is in the query's `parameter`. */
export function labelValueIn({ alias }: { alias: string }, owner: LabelOwner, parameter: string) {
  const valueIn = (table: LabelOwner, idColumn: string) =>
    `(SELECT label.value FROM ${TABLES[table].options.name} label
      WHERE label.ownerId = ${alias}.${idColumn} AND label.name = :${parameter})`;
  const own = valueIn(owner, 'id');
  return owner === 'vims' ? own : `COALESCE(${own}, ${valueIn('vims', 'registeredVimId')})`;
}

/** Replaces all the owner's own labels. The caller holds the lock of its row. */
export async function saveLabels(
  tx: Transaction,
  owner: LabelOwner,
  ownerId: string,
  labels: Labels,
): Promise<void> {
  await tx.manager.delete(TABLES[owner], { ownerId });
  const rows = Object.entries(labels).map(([name, value]) => ({ ownerId, name, value }));
  await insertRows(tx, TABLES[owner], rows);
}
