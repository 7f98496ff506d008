import {
  CreatePmJobRequest,
  Fields,
  Link,
  objectLink,
  OneOf,
  performanceReport,
  PM_JOBS_PATH,
  PM_OBJECT_TYPES,
  PmJob,
  Problem,
  readPmJobRequest,
  reportPath,
  schemaAttributes,
  Series,
  Time,
  toWireTime,
} from '@gybe/sol-models';
import {
  findRecentReports,
  findReport,
  findValues,
  newId,
  subscriptionReader,
  type Session,
} from '@gybe/store';
import { Optional, Type } from '@sinclair/typebox';
import { command, CREATED } from '../routing/command.js';
import { listing, unset } from '../routing/listing.js';
import { time } from '../routing/query.js';
import { resource } from '../routing/resource.js';
import { route } from '../routing/route.js';
import {
  DELETION,
  deletion,
  MODIFICATION,
  prepareCreation,
  prepareModification,
  requireMonitor,
} from './monitors.js';

/** Older ones can still be read at the address that their notification gave. */
const LISTED_REPORTS = 100;
const MAX_VALUES = 20_000;

const reply = {
  PmJob: Fields({
    ...PmJob.properties,
    reports: Optional(Type.Array(Fields({ href: Type.String(), readyTime: Time }))),
    _links: Fields({ self: Link, objects: Type.Array(Link) }),
  }),
};

const PerformanceReport = Fields({
  entries: Type.Array(
    Fields({
      objectType: OneOf(PM_OBJECT_TYPES),
      ...Type.Omit(Series, ['points']).properties,
      performanceValues: Type.Array(Fields({ timeStamp: Time, value: Type.String() })),
    }),
  ),
});

const PmValues = Fields({
  series: Type.Array(Series),
  /** Older values were left out. */
  isTruncated: Type.Boolean(),
});

const readJobs = subscriptionReader('pmJob');

export const JOB_ROUTES = [
  command(
    'POST /vnfpm/v2/pm_jobs',
    {
      summary: 'Create a PM job',
      role: 'operator',
      body: { CreatePmJobRequest },
      ...CREATED,
      reply,
      transaction: 'create-monitor',
    },
    (request, context) => {
      const job = readPmJobRequest(request.body, newId());
      return prepareCreation(context, request, job, linked(job.document, context.base));
    },
  ),
  listing(
    'GET /vnfpm/v2/pm_jobs',
    {
      summary: 'List PM jobs',
      role: 'reader',
      reply,
      attributes: { ...unset('metadata'), criteria: schemaAttributes(PmJob.properties.criteria) },
      excludedByDefault: ['reports'],
    },
    async (session, batch, { base }, { url }) => {
      // Reports cost a query for each job, which a list that cannot show or match them is spared.
      const needsReports = /all_fields|exclude_fields|reports/.test(url.searchParams.toString());
      const shown = [];
      for (const job of await readJobs(session, batch)) {
        shown.push(needsReports ? await withReports(session, job, base) : linked(job, base));
      }
      return shown;
    },
  ),
  resource(
    'GET /vnfpm/v2/pm_jobs/{id}',
    { summary: 'Read a PM job', role: 'reader', reply },
    ({ params, view }, { base }) =>
      view.read(async (session) =>
        withReports(session, await requireMonitor(session, 'pmJob', params.id), base),
      ),
  ),
  command(
    'PATCH /vnfpm/v2/pm_jobs/{id}',
    { summary: "Change a PM job's callback", ...MODIFICATION },
    (request, context) =>
      prepareModification(context, 'pmJob', request, (session, job) =>
        withReports(session, job, context.base),
      ),
  ),
  command(
    'DELETE /vnfpm/v2/pm_jobs/{id}',
    { summary: 'Delete a PM job', ...DELETION },
    ({ params }) => deletion('pmJob', params.id),
  ),
  resource(
    'GET /vnfpm/v2/pm_jobs/{id}/reports/{reportId}',
    { summary: 'Read a report', role: 'reader', reply: { PerformanceReport } },
    ({ params: { id, reportId }, view }) =>
      view.read(async (session) => {
        const job = await requireMonitor(session, 'pmJob', id);
        const series = await findReport(session, id, reportId);
        if (!series) throw new Problem(404, `Report ${reportId} not found. It may have expired.`);
        return performanceReport(job, series);
      }),
  ),
  route(
    'GET /gybe/v1/pm_jobs/{id}/values',
    {
      summary: "Read a PM job's reports as series to plot",
      role: 'reader',
      query: { since: time('Only values from this time on') },
      reply: { PmValues },
    },
    ({ params: { id }, query: { since = 0 }, view }) =>
      view.read(async (session) => {
        await requireMonitor(session, 'pmJob', id);
        return findValues(session, id, { since, maxValues: MAX_VALUES });
      }),
  ),
];

function linked(job: PmJob, base: string) {
  return {
    ...job,
    _links: {
      self: { href: `${base}${PM_JOBS_PATH}/${job.id}` },
      objects: job.objectInstanceIds.map((id) => ({ href: base + objectLink(id).href })),
    },
  };
}

async function withReports(session: Session, job: PmJob, base: string) {
  const recent = await findRecentReports(session, job.id, LISTED_REPORTS);
  const reports = recent.map(({ id, readyAt }) => ({
    href: base + reportPath(job.id, id),
    readyTime: toWireTime(readyAt),
  }));
  return { ...linked(job, base), ...(reports.length > 0 && { reports }) };
}
