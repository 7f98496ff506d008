import { useContext, useState } from 'preact/hooks';
import { useLive } from '../api/live.js';
import { request, type InstanceSummary, type Recent } from '../api/routes.js';
import { Notice } from '../parts/badge.js';
import { Loaded } from '../parts/page.js';
import { PauseNote } from '../parts/pause-note.js';
import { Shell } from '../shell/context.js';
import { counted, nameOf } from '../words.js';
import { Action, Confirm, type Closable } from './action.js';

const SHOWN_ALERTS = 10;

interface Scope {
  /** None means all. */
  instance?: InstanceSummary;
}

export function PauseAction({ instance }: Scope) {
  const { caller, overview } = useContext(Shell);
  const pause = (instance ?? overview)?.pause;
  if (!instance && !caller?.seesAllProjects) return null;
  return (
    <Action
      label={`${pause ? 'Resume' : 'Pause'} ${instance ? '' : 'all '}automation`}
      dialog={(props) => <PauseDialog {...props} instance={instance} pause={pause} />}
    />
  );
}

function PauseDialog({
  instance,
  pause,
  onClose,
}: Scope & Closable & Pick<InstanceSummary, 'pause'>) {
  // Fixed on opening, so a colleague's pause cannot turn this one into a resume.
  const [verb] = useState(pause ? 'Resume' : 'Pause');
  const [reason, setReason] = useState('');
  const { overview } = useContext(Shell);
  const waiting = useLive(
    request('GET /gybe/v1/overview/alerts', {
      query: {
        vnfInstanceId: instance?.id,
        decision: ['received', 'waiting'],
        limit: SHOWN_ALERTS,
      },
    }),
  );
  const affected = instance
    ? nameOf(instance)
    : `the whole fleet (${counted(overview?.instances.instantiated ?? 0, 'running instance')})`;
  return (
    <Confirm
      title={`${verb} automation for ${instance ? nameOf(instance) : 'all instances'}`}
      verb={verb}
      request={verb === 'Pause' ? pauseRequest(reason, instance) : resumeRequest(instance)}
      isReady={verb === 'Resume' || !pause}
      onClose={onClose}
    >
      {pause && (
        <Notice tone="warn" title={verb === 'Pause' ? 'It is paused already.' : undefined}>
          <PauseNote {...pause} />
        </Notice>
      )}
      {verb === 'Pause' && (
        <label class="field">
          Reason, for whoever comes next
          <input maxLength={1024} onInput={(event) => setReason(event.currentTarget.value)} />
        </label>
      )}
      <div class="preview">
        <h3>Preview</h3>
        <p>
          Alerts will {verb === 'Pause' ? 'no longer' : 'again'} scale or heal{' '}
          <strong>{affected}</strong>.{' '}
          {verb === 'Pause'
            ? 'They are recorded, and wait. Operations under way go on, and you can start others.'
            : 'Those that are waiting are judged at once, and may start operations.'}
        </p>
        {verb === 'Resume' && <OtherPauses instance={instance} />}
        <Loaded live={waiting}>{(alerts) => <Waiting {...alerts} />}</Loaded>
      </div>
    </Confirm>
  );
}

function pauseRequest(reason: string, instance?: InstanceSummary) {
  const body = { reason };
  return instance
    ? request('POST /gybe/v1/vnf_instances/{id}/automation/pause', {
        params: { id: instance.id },
        body,
      })
    : request('POST /gybe/v1/automation/pause', { body });
}

function resumeRequest(instance?: InstanceSummary) {
  return instance
    ? request('POST /gybe/v1/vnf_instances/{id}/automation/resume', { params: { id: instance.id } })
    : request('POST /gybe/v1/automation/resume');
}

function OtherPauses({ instance }: Scope) {
  const { overview } = useContext(Shell);
  if (instance) {
    return overview?.pause ? <Notice tone="warn">The pause for all instances stays.</Notice> : null;
  }
  const paused = overview?.instances.paused ?? 0;
  return paused > 0 ? (
    <Notice tone="warn">This leaves the separate pause of {counted(paused, 'instance')}.</Notice>
  ) : null;
}

function Waiting({ items, next }: Recent<'alerts'>) {
  if (items.length === 0) return <p class="muted">No alert is waiting.</p>;
  return (
    <>
      <strong>
        Waiting now: {next && 'more than '}
        {counted(items.length, 'alert')}
      </strong>
      <ul class="step-list">
        {items.map(({ id, kind, labels, vnfInstanceId = '', vnfInstanceName }) => (
          <li key={id}>
            {labels.alertname ?? 'An alert'}, to {kind}{' '}
            {nameOf({ id: vnfInstanceId, vnfInstanceName })}
          </li>
        ))}
      </ul>
    </>
  );
}
