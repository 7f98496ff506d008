import type { HealthState, HealthStatus, OperationState } from '@gybe/sol-models';
import type { InstanceSummary } from '../api/routes.js';
import { counted, deedOf } from '../words.js';
import { Badge, type Tone } from './badge.js';

export const OPERATION_STATES: Record<OperationState, [Tone, string]> = {
  STARTING: ['busy', 'Starting'],
  PROCESSING: ['busy', 'Running'],
  ROLLING_BACK: ['busy', 'Rolling back'],
  FAILED_TEMP: ['bad', 'Needs a decision'],
  COMPLETED: ['good', 'Completed'],
  ROLLED_BACK: ['warn', 'Rolled back'],
  FAILED: ['bad', 'Failed'],
};

export const UNDER_WAY: OperationState[] = ['STARTING', 'PROCESSING', 'ROLLING_BACK'];

export function isUnderWay({ operationState }: { operationState: OperationState }): boolean {
  return UNDER_WAY.includes(operationState);
}

export function OperationBadge({ state }: { state: OperationState }) {
  const [tone, label] = OPERATION_STATES[state];
  return (
    <span title={state}>
      <Badge tone={tone}>{label}</Badge>
    </span>
  );
}

export const HEALTH_TONES: Record<HealthState, Tone> = {
  Healthy: 'good',
  Progressing: 'busy',
  Unknown: 'warn',
  Degraded: 'bad',
};

export function isUnwell(health: HealthStatus | undefined): health is HealthStatus {
  return health?.state === 'Degraded' || health?.state === 'Unknown';
}

export function HealthBadge({ state, reason, message }: HealthStatus) {
  return (
    <span title={message}>
      <Badge tone={HEALTH_TONES[state]}>{reason ? `${state} (${reason})` : state}</Badge>
    </span>
  );
}

/** All that is the matter with an instance, worst first, or else what it is doing. */
export function InstanceBadges({ instance }: { instance: InstanceSummary }) {
  const { operation, health, alarms, drift, pause } = instance;
  const name = operation && deedOf(operation);
  const hasFailed = operation?.operationState === 'FAILED_TEMP';
  return (
    <span class="row tight">
      {instance.halfMadeRevision !== undefined && <Badge tone="bad">Half-made change</Badge>}
      {hasFailed && <Badge tone="bad">{name} failed</Badge>}
      {isUnwell(health) && <HealthBadge {...health} />}
      {alarms > 0 && <Badge tone="bad">{counted(alarms, 'alarm')}</Badge>}
      {drift && <Badge tone="warn">Drifting</Badge>}
      {operation && !hasFailed && <Badge tone="busy">{name} under way</Badge>}
      {!operation && !drift && alarms === 0 && !isUnwell(health) && <AtRest {...instance} />}
      {pause && <Badge tone="idle">Automation paused</Badge>}
    </span>
  );
}

function AtRest({ instantiationState, isStopped, health }: InstanceSummary) {
  if (instantiationState !== 'INSTANTIATED') return <Badge tone="idle">Not deployed</Badge>;
  if (isStopped) return <Badge tone="idle">Stopped</Badge>;
  return health ? <HealthBadge {...health} /> : <Badge tone="idle">Deployed</Badge>;
}

export function ScaleLevel(props: InstanceSummary['scaleStatus'][number]) {
  const { aspectId, scaleLevel, maxScaleLevel } = props;
  return (
    <div class="level">
      <span>{aspectId}</span>
      <span class="meter" aria-hidden="true">
        <span style={{ width: `${(100 * scaleLevel) / Math.max(1, maxScaleLevel)}%` }} />
      </span>
      <span class="muted">
        {scaleLevel} of {maxScaleLevel}
      </span>
    </div>
  );
}
