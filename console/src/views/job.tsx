import type { PmJob, Series } from '@gybe/sol-models';
import { useContext } from 'preact/hooks';
import { useLive } from '../api/live.js';
import { request, type OperationSummary, type Values } from '../api/routes.js';
import { Filter, useChoice } from '../parts/filter.js';
import { InstanceLink, useInstanceNames } from '../parts/instance-names.js';
import { Notice } from '../parts/badge.js';
import { Card, Empty, Loaded, Page, Unread } from '../parts/page.js';
import { usePage } from '../parts/pager.js';
import { MAX_LINES, Plot, type Mark } from '../plot/plot.js';
import { path } from '../route.js';
import { Shell } from '../shell/context.js';
import { OperationTable } from '../tables/operations.js';
import { formatDuration, metricTitle, operationName } from '../words.js';
import { jobTitle } from './jobs.js';

const PARENT = { title: 'Measurements', link: '#/measurements' };
const POLL_MS = 5000;
const JOB_POLL_MS = 60_000;
const MINUTE_MS = 60_000;
/** The most that the API gives at once. */
const MAX_OPERATIONS = 200;

const RANGES = { '6h': '6 hours', '1d': '1 day', '1w': '1 week' };
const MINUTES = { '1h': 60, '6h': 6 * 60, '1d': 24 * 60, '1w': 7 * 24 * 60 };

type NameFor = (instanceId: string) => string;

export function JobView({ id }: { id: string }) {
  const live = useLive(request('GET /vnfpm/v2/pm_jobs/{id}', { params: { id } }), JOB_POLL_MS);
  const { overview } = useContext(Shell);
  const minutes = MINUTES[useChoice('time', RANGES) ?? '1h'];
  const nameFor = useInstanceNames(live.data?.objectInstanceIds ?? []);
  if (!live.data || !overview) return <Unread title="Job" parent={PARENT} live={live} />;
  const job = live.data;
  const [first = '', ...others] = job.objectInstanceIds;
  // In whole minutes, so that what is asked for does not change with each tick of the clock.
  const since = (Math.floor(Date.parse(overview.now) / MINUTE_MS) - minutes) * MINUTE_MS;
  return (
    <Page
      title={jobTitle(job)}
      parent={PARENT}
      summary={
        <>
          Of <InstanceLink id={first} name={nameFor(first)} />
          {others.length > 0 && ` and ${others.length} more`}, every{' '}
          {formatDuration(1000 * job.criteria.collectionPeriod)}.
        </>
      }
      actions={<Filter name="time" unset="1 hour" choices={RANGES} />}
    >
      <CollectionProblem jobId={job.id} />
      <History job={job} nameFor={nameFor} since={new Date(since).toISOString()} />
    </Page>
  );
}

/** Why Gybe's own queries for the job bring nothing, if they do not. */
function CollectionProblem({ jobId }: { jobId: string }) {
  const { data } = useLive(
    request('GET /gybe/v1/pm_collections', { query: { filter: `(eq,id,${jobId})` } }),
    POLL_MS,
  );
  const problem = data?.[0]?.problem;
  return problem ? <Notice tone="warn">{problem}</Notice> : null;
}

function History({ job, since, nameFor }: { job: PmJob; nameFor: NameFor; since: string }) {
  const values = useLive(
    request('GET /gybe/v1/pm_jobs/{id}/values', { params: { id: job.id }, query: { since } }),
    POLL_MS,
  );
  const operations = useLive(
    request('GET /gybe/v1/overview/operations', {
      query: {
        vnfInstanceId: job.objectInstanceIds,
        operation: ['SCALE', 'SCALE_TO_LEVEL', 'HEAL'],
        since,
        limit: MAX_OPERATIONS,
      },
    }),
    POLL_MS,
  );
  const plots = ({ series }: Values) =>
    series.length === 0 ? (
      <Card title="Values">
        <Empty>Nothing was reported in this time.</Empty>
      </Card>
    ) : (
      [...Map.groupBy(series, (one) => metricTitle(one.performanceMetric))].map(([title, all]) => (
        <Metric
          key={title}
          nameFor={nameFor}
          title={title}
          series={all}
          operations={operations.data?.items ?? []}
        />
      ))
    );
  return (
    <>
      {(values.data?.isTruncated === true || operations.data?.next !== undefined) && (
        <Notice tone="warn">This time holds too much to show, so the oldest is left out.</Notice>
      )}
      <Loaded live={values}>{plots}</Loaded>
      <Card title="Scales and heals of that time">
        <Loaded live={operations}>{({ items }) => <OperationTable rows={items} />}</Loaded>
      </Card>
    </>
  );
}

interface MetricProps {
  title: string;
  series: Series[];
  operations: OperationSummary[];
  nameFor: NameFor;
}

function Metric({ title, series, operations, nameFor }: MetricProps) {
  const { shown, pager } = usePage(series, MAX_LINES, { name: title });
  const lines = shown.map(({ objectInstanceId, subObjectInstanceId, points }) => ({
    label: [nameFor(objectInstanceId), subObjectInstanceId].join(' ').trim(),
    points,
  }));
  const marks = operations
    .filter(({ vnfInstanceId }) => shown.some((one) => one.objectInstanceId === vnfInstanceId))
    .map(markOf);
  return (
    <Card title={title}>
      <Plot lines={lines} marks={marks} />
      {pager}
    </Card>
  );
}

function markOf({ id, operation, subject, startTime }: OperationSummary): Mark {
  const label = operationName(operation);
  return {
    at: Date.parse(startTime),
    label,
    description: subject ? `${label}: ${subject}` : label,
    tone: operation === 'HEAL' ? 'warn' : 'busy',
    link: path`#/operations/${id}`,
  };
}
