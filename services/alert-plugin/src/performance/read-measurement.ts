import { WEBHOOKS } from '@gybe/service-kit';
import { isJsonObject, type Series } from '@gybe/sol-models';
import type { MonitorKind } from '@gybe/store';
import { readDelivery } from '../intake/webhook.js';
import type { Refusal } from '../policy/intent.js';

const KINDS = {
  pmJob: { ...WEBHOOKS.pmJob, functionType: 'vnfpm', idLabel: 'job_id' },
  threshold: { ...WEBHOOKS.threshold, functionType: 'vnfpm_threshold', idLabel: 'threshold_id' },
} as const satisfies Record<MonitorKind, object>;

/** The value that an alert carries. */
export interface Measurement {
  monitorId: string;
  subject: Omit<Series, 'points'>;
  value: number;
  startsAt: number;
}

export function readMeasurement(kind: MonitorKind, entry: unknown): Measurement | Refusal {
  const { path, functionType, idLabel } = KINDS[kind];
  // A delivery's kind only tells episodes apart, and a measurement has none.
  const { labels, status, startsAt, flaw } = readDelivery('scale', withoutNullLabels(entry));
  if (flaw !== undefined) return { refusal: flaw };
  if (
    !/^(tacker|gybe)$/.test(labels.receiver_type ?? '') ||
    labels.function_type !== functionType
  ) {
    return {
      refusal: `${path} needs receiver_type gybe or tacker, and function_type ${functionType}.`,
    };
  }
  if (kind === 'threshold' && status === 'resolved') return { refusal: 'It has resolved.' };

  const { [idLabel]: monitorId, object_instance_id: objectInstanceId, metric } = labels;
  if (!monitorId || !objectInstanceId || !metric) {
    return { refusal: `It needs the labels '${idLabel}', 'object_instance_id' and 'metric'.` };
  }
  const value = valueOf(entry);
  if (!Number.isFinite(value)) return { refusal: "Its annotation 'value' must be a number." };
  const subObjectInstanceId = labels.sub_object_instance_id || undefined;
  return {
    monitorId,
    subject: { objectInstanceId, subObjectInstanceId, performanceMetric: metric },
    value,
    startsAt: Date.parse(startsAt ?? ''),
  };
}

/** Tacker's own samples say "no sub-object" with a null. */
function withoutNullLabels(entry: unknown): unknown {
  if (!isJsonObject(entry) || !isJsonObject(entry.labels)) return entry;
  const labels = Object.entries(entry.labels).filter(([, value]) => value !== null);
  return { ...entry, labels: Object.fromEntries(labels) };
}

function valueOf(entry: unknown): number {
  const value = isJsonObject(entry) && isJsonObject(entry.annotations) && entry.annotations.value;
  const isNumeric = typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');
  return isNumeric ? Number(value) : NaN;
}
