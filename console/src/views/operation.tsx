import { RecoveryActions } from '../actions/recover.js';
import { useLive } from '../api/live.js';
import { request, type Operation } from '../api/routes.js';
import { useAskers } from '../parts/askers.js';
import { InstanceLink, useInstances } from '../parts/instance-names.js';
import { Notice } from '../parts/badge.js';
import { Card, Facts, Outdated, Page, Unread } from '../parts/page.js';
import { OperationBadge } from '../parts/status.js';
import { Ago, formatMoment } from '../parts/time.js';
import { deedOf } from '../words.js';
import { Timeline } from './timeline.js';

const PARENT = { title: 'Operations', link: '#/operations' };
const POLL_MS = 1000;

const DEEDS: Record<Operation['instructions'][number]['action'], string> = {
  start: 'Started',
  retry: 'Retried',
  rollback: 'Rolled back',
  cancel: 'Cancelled',
  fail: 'Marked failed',
};

export function OperationView({ id }: { id: string }) {
  const live = useLive(request('GET /gybe/v1/operations/{id}', { params: { id } }), POLL_MS);
  const operation = live.data;
  const instanceOf = useInstances([operation?.vnfInstanceId]);
  const askerOf = useAskers([operation?.requestedBy]);
  if (!operation) return <Unread title="Operation" parent={PARENT} live={live} />;
  const { operationState, vnfInstanceId, startTime, error, notes, plan } = operation;
  const instance = instanceOf(vnfInstanceId);
  return (
    <Page
      title={`${deedOf(operation)} ${instance.name}`}
      parent={PARENT}
      status={<OperationBadge state={operationState} />}
      actions={<RecoveryActions operation={operation} />}
    >
      <Outdated error={live.error} />
      {operation.isCancelPending && <Notice tone="warn">It is being cancelled.</Notice>}
      {error && (
        <Notice tone={operationState === 'FAILED_TEMP' ? 'bad' : 'warn'} title="What went wrong:">
          {error.detail}
        </Notice>
      )}
      {notes.map((note) => (
        <Notice tone="warn">{note}</Notice>
      ))}
      <div class="columns">
        <div>
          {plan.undo.length > 0 && <Timeline title="Rollback" steps={plan.undo} />}
          <Timeline title="Steps" steps={plan.do} />
        </div>
        <div>
          <Card title="Details">
            <Facts
              facts={{
                Instance: <InstanceLink {...instance} />,
                Project: instance.project,
                'Asked by': askerOf(operation.requestedBy),
                Started: formatMoment(startTime),
                State: <code>{operationState}</code>,
                Id: <code>{id}</code>,
              }}
            />
          </Card>
          {operation.instructions.length > 0 && <Instructions {...operation} askerOf={askerOf} />}
        </div>
      </div>
    </Page>
  );
}

function Instructions({
  instructions,
  askerOf,
}: Operation & { askerOf: ReturnType<typeof useAskers> }) {
  return (
    <Card title="Who asked">
      <ol class="entries">
        {instructions.map(({ action, by, at, requestId }) => (
          <li>
            {DEEDS[action]} by <strong>{askerOf(by)}</strong> <Ago time={at} />
            {requestId && <small>Request {requestId}</small>}
          </li>
        ))}
      </ol>
    </Card>
  );
}
