import type { PmJob } from '@gybe/sol-models';
import { request } from '../api/routes.js';
import { useValue } from '../observable.js';
import { InstanceLink, useInstanceNames, useInstances } from '../parts/instance-names.js';
import { Batches } from '../parts/lists.js';
import { Card, Page } from '../parts/page.js';
import { PAGE_ROWS, usePage } from '../parts/pager.js';
import { Lines, Table, useProjectColumn } from '../parts/table.js';
import { path, route } from '../route.js';
import { formatDuration, metricTitle } from '../words.js';

export function jobTitle({ criteria }: PmJob): string {
  const { performanceMetric = [], performanceMetricGroup = [] } = criteria;
  return [...new Set([...performanceMetricGroup, ...performanceMetric.map(metricTitle)])].join(
    ', ',
  );
}

export function JobsView() {
  const id = useValue(route).query.get('instance') ?? undefined;
  const nameFor = useInstanceNames([id]);
  const filter = id && `(eq,objectInstanceIds,'${id.replaceAll("'", "''")}')`;
  return (
    <Page title="Measurements" summary="What is measured, plotted beside the scales and heals.">
      <Card
        title={id ? `Jobs of ${nameFor(id)}` : 'Jobs'}
        actions={id && <a href="#/measurements">All jobs</a>}
      >
        <Batches of={request('GET /vnfpm/v2/pm_jobs', { query: { filter } })}>
          {(rows) => <JobTable jobs={rows} />}
        </Batches>
      </Card>
    </Page>
  );
}

function JobTable({ jobs }: { jobs: PmJob[] }) {
  const { shown, pager } = usePage(jobs, PAGE_ROWS, { name: 'jobs' });
  const instanceOf = useInstances(shown.map(({ objectInstanceIds }) => objectInstanceIds[0]));
  const project = useProjectColumn();
  const advice = (
    <>
      No jobs. <code>POST /vnfpm/v2/pm_jobs</code> creates one.
    </>
  );
  return (
    <>
      <Table
        rows={shown.map((job) => ({
          ...job,
          project: instanceOf(job.objectInstanceIds[0] ?? '').project,
        }))}
        empty={advice}
        columns={{
          Job: (job) => (
            <Lines under={job.id}>
              <a href={path`#/measurements/${job.id}`}>{jobTitle(job)}</a>
            </Lines>
          ),
          Instance: ({ objectInstanceIds: [first = '', ...others] }) => (
            <Lines under={others.length > 0 && `and ${others.length} more`}>
              <InstanceLink {...instanceOf(first)} />
            </Lines>
          ),
          ...project,
          Object: ({ objectType }) => objectType,
          Every: ({ criteria }) => formatDuration(1000 * criteria.collectionPeriod),
        }}
      />
      {pager}
    </>
  );
}
