import type { ComponentChildren } from 'preact';
import { useContext } from 'preact/hooks';
import { Shell } from '../shell/context.js';
import { Empty } from './page.js';
import { usePage } from './pager.js';

/** By heading, what each column shows of a row. */
export type Columns<Row> = Record<string, (row: Row) => ComponentChildren>;

/** To spread among a table's columns. Only those who see several projects get it. */
export function useProjectColumn(): Columns<{ project?: string }> {
  const { caller } = useContext(Shell);
  // Where nobody authenticates, everything is in one project.
  return caller?.seesAllProjects && !caller.isUnrestricted
    ? { Project: ({ project }) => project }
    : {};
}

interface TableProps<Row> {
  rows: Row[];
  columns: Columns<Row>;
  /** What to say in place of a table with no rows. */
  empty: ComponentChildren;
  pageRows?: number;
  /** Unique in the view. With one, the page is kept in the address. */
  name?: string;
}

/** Rows are keyed by id, so an update leaves the focus and any selected text where they are. */
export function Table<Row extends { id: string }>(props: TableProps<Row>) {
  const { shown, pager } = usePage(props.rows, props.pageRows, { name: props.name });
  if (shown.length === 0) return <Empty>{props.empty}</Empty>;
  const columns = Object.entries(props.columns);
  return (
    <>
      <table>
        <thead>
          <tr>
            {columns.map(([heading]) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={row.id}>
              {columns.map(([heading, cell]) => (
                <td key={heading} data-heading={heading}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </>
  );
}

/** A cell of two lines, of which the second is the lesser. */
export function Lines({
  children,
  under,
}: {
  children: ComponentChildren;
  under?: ComponentChildren;
}) {
  return (
    <>
      {children}
      {under && <small>{under}</small>}
    </>
  );
}
