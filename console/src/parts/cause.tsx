import type { InstanceSummary } from '../api/routes.js';
import { Prose } from './prose.js';
import { isUnwell } from './status.js';
import { Ago, Moment } from './time.js';

/** "not answered since 14:02 (5 min ago)". */
export function SilentSince({ time }: { time: string }) {
  return (
    <>
      not answered since <Moment time={time} /> (
      <Ago time={time} />)
    </>
  );
}

/** Why an instance needs attention, in one line. Of several causes, it is the worst one's. */
export function Cause({ instance }: { instance: InstanceSummary }) {
  const { health, error, halfMadeRevision, alarmCause, drift, vim } = instance;
  if (health?.reason === 'Unreachable') {
    return (
      <small class="cause" title={health.message}>
        {vim?.name ?? 'Its VIM'} has <SilentSince time={health.since} />
      </small>
    );
  }
  const text = [
    health?.state === 'Degraded' && health.message,
    error,
    halfMadeRevision !== undefined && `The change to revision ${halfMadeRevision} was given up.`,
    isUnwell(health) && health.message,
    drift?.findings[0],
    alarmCause,
    health?.state === 'Progressing' && health.message,
  ].find((each) => typeof each === 'string');
  if (text === undefined) return null;
  return (
    <small class="cause" title={text}>
      <Prose text={text} />
      {isUnwell(health) && text === health.message && (
        <span class="muted">
          {' '}
          · began <Ago time={health.since} />
        </span>
      )}
    </small>
  );
}
