import type { Recent } from '../api/routes.js';
import { useAskers } from '../parts/askers.js';
import { usePage } from '../parts/pager.js';
import { Prose } from '../parts/prose.js';
import { OperationBadge } from '../parts/status.js';
import { Lines, Table } from '../parts/table.js';
import { Ago } from '../parts/time.js';
import { path } from '../route.js';
import { deedOf, formatDuration } from '../words.js';
import { useInstanceColumns } from './instance-columns.js';

type Row = Recent<'operations'>['items'][number];

export function OperationTable({ rows, isOfOne }: { rows: Row[]; isOfOne?: boolean }) {
  const instance = useInstanceColumns<Row>(isOfOne, (row) => row.vnfInstanceId);
  const { shown, pager } = usePage(rows);
  const askerOf = useAskers(shown.map(({ requestedBy }) => requestedBy));
  return (
    <>
      <Table<Row>
        rows={shown}
        empty="No operations."
        columns={{
          Operation: (row) => (
            <Lines under={row.subject}>
              <a href={path`#/operations/${row.id}`}>{deedOf(row)}</a>
            </Lines>
          ),
          ...instance,
          State: ({ operationState, error }) => (
            <>
              <OperationBadge state={operationState} />
              {error && (
                <small class="one-line" title={error}>
                  <Prose text={error} />
                </small>
              )}
            </>
          ),
          'Asked by': ({ requestedBy }) => askerOf(requestedBy),
          Started: ({ startTime, endTime }) => (
            <Lines
              under={
                endTime && `took ${formatDuration(Date.parse(endTime) - Date.parse(startTime))}`
              }
            >
              <Ago time={startTime} />
            </Lines>
          ),
        }}
      />
      {pager}
    </>
  );
}
