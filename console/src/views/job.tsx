import type { PmJob, Series } from '@gybe/sol-models';
import { useContext } from 'preact/hooks';
import { useLive } from '../api/live.js';
import { request, type OperationSummary, type Values } from '../api/routes.js';
import { Filter, useChoice } from '../parts/filter.js';
import { InstanceLink, useInstances } from '../parts/instance-names.js';
import { Notice } from '../parts/badge.js';
import { Card, Empty, Loaded, Page, Unread } from '../parts/page.js';
import { usePage } from '../parts/pager.js';
import { OPERATION_STATES } from '../parts/status.js';
import { formatMoment } from '../parts/time.js';
import type { Mark, Range } from '../plot/marks.js';
import { MAX_LINES, Plot } from '../plot/plot.js';
import { runsOf } from '../plot/runs.js';
import { unitOf } from '../plot/units.js';
import { path } from '../route.js';
import { Shell } from '../shell/context.js';
import { OperationTable } from '../tables/operations.js';
import { deedOf, formatDuration, metricTitle } from '../words.js';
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
  const instanceOf = useInstances(live.data?.objectInstanceIds ?? []);
  const nameFor = (instanceId: string) => instanceOf(instanceId).name;
  if (!live.data || !overview) return <Unread title="Job" parent={PARENT} live={live} />;
  const job = live.data;
  const [first = '', ...others] = job.objectInstanceIds;
  // In whole minutes, so that what is asked for does not change with each tick of the clock.
  const now = Date.parse(overview.now);
  const since = (Math.floor(now / MINUTE_MS) - minutes) * MINUTE_MS;
  return (
    <Page
      title={jobTitle(job)}
      parent={PARENT}
      summary={
        <>
          Of <InstanceLink {...instanceOf(first)} />
          {others.length > 0 && ` and ${others.length} more`}, every{' '}
          {formatDuration(1000 * job.criteria.collectionPeriod)}.
        </>
      }
      actions={<Filter name="time" unset="1 hour" choices={RANGES} />}
    >
      <CollectionProblem jobId={job.id} />
      <History job={job} nameFor={nameFor} range={[since, now]} />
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

interface Shown {
  job: PmJob;
  nameFor: NameFor;
  range: Range;
}

function History(props: Shown) {
  const { job, range } = props;
  const since = new Date(range[0]).toISOString();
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
          {...props}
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

interface MetricProps extends Shown {
  title: string;
  series: Series[];
  operations: OperationSummary[];
}

function Metric({ job, title, series, operations, nameFor, range }: MetricProps) {
  const { shown, pager } = usePage(series, MAX_LINES, { name: title });
  const lines = shown
    .map(({ objectInstanceId, subObjectInstanceId, points }) => ({
      label: [nameFor(objectInstanceId), subObjectInstanceId].join(' ').trim(),
      // What was read for a longer range stays until the answer for this one comes.
      runs: runsOf(
        points.filter(([at]) => at >= range[0]),
        1000 * job.criteria.collectionPeriod,
      ),
    }))
    .filter(({ runs }) => runs.length > 0);
  const marks = operations
    .filter(({ vnfInstanceId }) => shown.some((one) => one.objectInstanceId === vnfInstanceId))
    .map(markOf);
  return (
    <Card title={title}>
      <Plot
        lines={lines}
        marks={marks}
        range={range}
        unit={unitOf(series[0]?.performanceMetric ?? '')}
      />
      {pager}
    </Card>
  );
}

function markOf(operation: OperationSummary): Mark {
  const { id, operationState, subject, startTime } = operation;
  const [tone, state] = OPERATION_STATES[operationState];
  const deed = deedOf(operation);
  const label = operationState === 'COMPLETED' ? deed : `${deed}: ${state.toLowerCase()}`;
  return {
    at: Date.parse(startTime),
    label,
    description: [label, subject, formatMoment(startTime)].filter(Boolean).join(', '),
    tone,
    link: path`#/operations/${id}`,
  };
}
