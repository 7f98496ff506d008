import type { FilterTerm, LabelSelector } from '@gybe/sol-models';
import { LessThan, MoreThan, type EntitySchema } from 'typeorm';
import type { Session } from '../database/session.js';
import { keepToProject, visibleTo } from '../database/actor.js';
import { keepToSelector } from '../labels/labels.js';

export interface BatchQuery {
  /** The last id of the batch before. */
  after: string | undefined;
  limit: number;
  /** A reader uses those that its columns can answer. The caller still has to match them all. */
  terms: FilterTerm[];
  /** Only instances and VIMs have labels. */
  selector?: LabelSelector;
}

export interface SortedBatchQuery extends BatchQuery {
  /** Which come first. By default the oldest do. */
  sort?: 'oldest' | 'newest';
}

/** Reads the next entries of a list. Fewer than `limit` means that there are no more. */
export type BatchReader<Entry> = (session: Session, query: BatchQuery) => Promise<Entry[]>;

/** The options of a `find` for one batch, as far as the actor may see. Ids begin with their time. */
export function batchOptions(session: Session, { after, limit, sort }: SortedBatchQuery) {
  const [beyond, direction] =
    sort === 'newest' ? ([LessThan, 'DESC'] as const) : ([MoreThan, 'ASC'] as const);
  return {
    where: { ...(after !== undefined && { id: beyond(after) }), ...visibleTo(session) },
    order: { id: direction },
    take: limit,
  };
}

/**
 * Reads a table's `document` column, which has no credentials, in the order of its ids, as far as
 * the session's actor may see it.
 * `columns` gives, by attribute, the text columns that copy one, the most selective first.
 * `narrow` may give, for any other term, an SQL condition that every matching row meets.
 */
export function documentReader<Row extends { id: string; project: string; document: object }>(
  table: EntitySchema<Row>,
  columns: Record<string, keyof Row & string>,
  narrow?: (term: FilterTerm) => string | undefined,
): BatchReader<Row['document']> {
  const byRarity = Object.entries({ id: 'id', ...columns });
  return async (session, { after, limit, terms, selector }) => {
    const query = session.manager
      .createQueryBuilder(table, 'row')
      .select('row.document', 'document');
    if (after !== undefined) query.andWhere('row.id > :after', { after });
    for (const condition of terms.map((term) => narrow?.(term))) {
      if (condition) query.andWhere(condition);
    }
    const equalities = byRarity.flatMap(([attribute, column]) =>
      terms.filter((term) => isEquality(term, attribute)).map(({ values }) => ({ column, values })),
    );
    for (const [index, { column, values }] of equalities.entries()) {
      // SQLite has no statistics to choose an index by. A `+` rules one out, and MySQL ignores it.
      const operand = `${index === 0 ? '' : '+ '}row.${column}`;
      query.andWhere(`${operand} IN (:...term${index})`, { [`term${index}`]: values });
    }
    const { name } = table.options;
    if (name === 'instances' || name === 'vims') keepToSelector(query, name, selector);
    keepToProject(session, query, equalities.length > 0);
    const rows = await query.orderBy('row.id').limit(limit).getRawMany<{ document: string }>();
    return rows.map(({ document }) => JSON.parse(document) as Row['document']);
  };
}

export function isEquality({ operator, path }: FilterTerm, attribute: string): boolean {
  return (operator === 'eq' || operator === 'in') && path.map(String).join('/') === attribute;
}
