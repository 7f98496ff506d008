import { Optional, Type, type Static } from '@sinclair/typebox';
import { CallbackUri, SubscriptionAuthentication } from '../notifications/delivery.js';
import { Problem } from '../problem.js';
import { Deletable, Fields, Identifier, KeyValuePairs, OneOf } from '../schema-parts.js';
import { parseTime } from '../sol013/match.js';
import {
  METRIC_GROUPS,
  offeredMeasures,
  PM_OBJECT_TYPES,
  type Measure,
  type PmObjectType,
} from './metrics.js';

const MAX_OBJECTS = 100;
const MAX_PERIOD_SECONDS = 7 * 86_400;
/** This limits one series in one report. Prometheus refuses a range of more than 11,000 samples. */
const MAX_REPORT_SAMPLES = 3600;
const MAX_REPORT_VALUES = 60_000;

const Ids = (minItems: number) =>
  Type.Array(Identifier, { minItems, maxItems: MAX_OBJECTS, uniqueItems: true });
const Period = Type.Integer({ minimum: 1, maximum: MAX_PERIOD_SECONDS });

const common = {
  objectType: OneOf(PM_OBJECT_TYPES),
  subObjectInstanceIds: Optional(Ids(0)),
  callbackUri: CallbackUri,
  authentication: Optional(SubscriptionAuthentication),
  /** Tacker's clients put an SSH login here. Nothing of it is kept. */
  metadata: Optional(KeyValuePairs),
};

export const CreatePmJobRequest = Fields({
  ...common,
  objectInstanceIds: Ids(1),
  criteria: Fields({
    performanceMetric: Optional(Type.Array(Identifier, { maxItems: 6 * MAX_OBJECTS })),
    performanceMetricGroup: Optional(Ids(0)),
    collectionPeriod: Period,
    reportingPeriod: Period,
    reportingBoundary: Optional(Identifier),
  }),
});

export const CreateThresholdRequest = Fields({
  ...common,
  objectInstanceId: Identifier,
  criteria: Fields({
    performanceMetric: Identifier,
    thresholdType: OneOf(['SIMPLE']),
    simpleThresholdDetails: Fields({
      thresholdValue: Type.Number(),
      hysteresis: Type.Number({ minimum: 0 }),
    }),
  }),
});

/** SOL003's PmJobModifications and ThresholdModifications. */
export const CallbackModifications = Fields({
  callbackUri: Optional(CallbackUri),
  authentication: Deletable(SubscriptionAuthentication),
});

const NOT_KEPT = ['authentication', 'metadata'] as const;

/** SOL003's PmJob, less its `reports` and `_links`. */
export const PmJob = Fields({
  id: Type.String(),
  ...Type.Omit(CreatePmJobRequest, NOT_KEPT).properties,
});
export type PmJob = Static<typeof PmJob>;

/** SOL003's Threshold, less its `_links`. */
export const Threshold = Fields({
  id: Type.String(),
  ...Type.Omit(CreateThresholdRequest, NOT_KEPT).properties,
});
export type Threshold = Static<typeof Threshold>;

export interface MonitorRequest<Document> {
  document: Document;
  authentication?: SubscriptionAuthentication;
}

/** Throws a 400 that names the field. */
export function readPmJobRequest(
  body: Static<typeof CreatePmJobRequest>,
  id: string,
): MonitorRequest<PmJob> {
  const { authentication, metadata, ...fields } = body;
  const { objectType, objectInstanceIds, subObjectInstanceIds = [], criteria } = fields;
  const { performanceMetric = [], performanceMetricGroup = [], reportingBoundary } = criteria;
  if (subObjectInstanceIds.length > 0 && objectInstanceIds.length > 1) {
    throw new Problem(400, "'subObjectInstanceIds' needs a single one of 'objectInstanceIds'.");
  }
  if (performanceMetric.length + performanceMetricGroup.length === 0) {
    throw new Problem(400, "'criteria' needs a 'performanceMetric' or a 'performanceMetricGroup'.");
  }
  if (performanceMetricGroup.some((group) => group !== METRIC_GROUPS[objectType])) {
    const detail = `must be ${METRIC_GROUPS[objectType]} for a ${objectType}`;
    throw new Problem(400, `'criteria/performanceMetricGroup' ${detail}.`);
  }
  if (reportingBoundary !== undefined && Number.isNaN(parseTime(reportingBoundary))) {
    throw new Problem(400, "'criteria/reportingBoundary' must be an RFC 3339 time.");
  }
  checkMetrics(objectType, objectInstanceIds, performanceMetric);
  const document = { id, ...fields };
  checkReportSize(document);
  return { document, authentication };
}

/** Throws a 400 that names the field. */
export function readThresholdRequest(
  body: Static<typeof CreateThresholdRequest>,
  id: string,
): MonitorRequest<Threshold> {
  const { authentication, metadata, ...fields } = body;
  checkMetrics(fields.objectType, [fields.objectInstanceId], [fields.criteria.performanceMetric]);
  return { document: { id, ...fields }, authentication };
}

function checkMetrics(objectType: PmObjectType, instanceIds: string[], metrics: string[]): void {
  const namesFor = (id: string) =>
    offeredMeasures(objectType, id).map(({ performanceMetric }) => performanceMetric);
  const offered = new Set(instanceIds.flatMap(namesFor));
  const unknown = metrics.find((metric) => !offered.has(metric));
  if (unknown === undefined) return;
  throw new Problem(
    400,
    `'criteria/performanceMetric' has '${unknown}'. ` +
      `The metrics of a ${objectType} are ${namesFor('<its instance id>').join(', ')}.`,
  );
}

function checkReportSize(job: PmJob): void {
  const { collectionPeriod, reportingPeriod } = job.criteria;
  const series = measuresOf(job).length * (job.subObjectInstanceIds?.length || 1);
  const samples = Math.min(MAX_REPORT_SAMPLES, Math.floor(MAX_REPORT_VALUES / series));
  if (reportingPeriod <= samples * collectionPeriod) return;
  throw new Problem(
    400,
    `A report would be too large: 'criteria/reportingPeriod' may be at most ${samples} times ` +
      "'collectionPeriod' for this job.",
  );
}

/**
 * A PM job or a threshold. Both are measured in the same way, and differ in what they do with a
 * value.
 */
export type Monitor = PmJob | Threshold;

/** Epoch milliseconds, and the value at that time. */
export type Point = [at: number, value: number];

export const Series = Fields({
  objectInstanceId: Type.String(),
  subObjectInstanceId: Optional(Type.String()),
  performanceMetric: Type.String(),
  /** The oldest point comes first. */
  points: Type.Array(Type.Unsafe<Point>(Type.Array(Type.Number(), { minItems: 2, maxItems: 2 }))),
});
export type Series = Static<typeof Series>;

export function isPmJob(monitor: Monitor): monitor is PmJob {
  return 'objectInstanceIds' in monitor;
}

export function objectsOf(monitor: Monitor): string[] {
  return isPmJob(monitor) ? monitor.objectInstanceIds : [monitor.objectInstanceId];
}

export function measuresOf(monitor: Monitor): Measure[] {
  const offered = objectsOf(monitor).flatMap((id) => offeredMeasures(monitor.objectType, id));
  if (isPmJob(monitor) && monitor.criteria.performanceMetricGroup?.length) return offered;
  const wanted = new Set([monitor.criteria.performanceMetric].flat());
  return offered.filter(({ performanceMetric }) => wanted.has(performanceMetric));
}

/** Returns the time after which nothing is measured, which may be `Infinity`. */
export function boundaryOf(monitor: Monitor): number {
  const boundary = isPmJob(monitor) ? monitor.criteria.reportingBoundary : undefined;
  return boundary === undefined ? Infinity : parseTime(boundary);
}

export function seriesKey(series: Omit<Series, 'points'>): string {
  const { objectInstanceId, subObjectInstanceId, performanceMetric } = series;
  return JSON.stringify([objectInstanceId, performanceMetric, subObjectInstanceId]);
}

export function objectLink(instanceId: string): { href: string } {
  return { href: `/vnflcm/v2/vnf_instances/${instanceId}` };
}
