import type { Recent } from '../api/routes.js';
import { Badge, type Tone } from '../parts/badge.js';
import { Prose } from '../parts/prose.js';
import { OPERATION_STATES } from '../parts/status.js';
import { Lines, Table } from '../parts/table.js';
import { Ago } from '../parts/time.js';
import { formatNumber, sentenceCase } from '../words.js';
import { useInstanceColumns } from './instance-columns.js';

type Row = Recent<'alerts'>['items'][number];

const TONES: Record<Row['decision'], Tone> = {
  received: 'busy',
  waiting: 'warn',
  acted: 'idle',
  ignored: 'idle',
  dropped: 'idle',
  suppressed: 'bad',
};

export function AlertTable({ rows, isOfOne }: { rows: Row[]; isOfOne?: boolean }) {
  const instance = useInstanceColumns<Row>(isOfOne, (row) => row.vnfInstanceId);
  return (
    <Table<Row>
      rows={rows}
      empty="No alerts."
      columns={{
        Alert: (row) => <Labels {...row} />,
        ...instance,
        Now: ({ status }) =>
          status === 'firing' ? (
            <Badge tone="warn">Firing</Badge>
          ) : (
            sentenceCase(status ?? 'malformed')
          ),
        Outcome: (row) => <Outcome {...row} />,
        'Last heard': ({ lastDeliveredAt, deliveries }) => (
          <Lines under={deliveries > 1 && `${formatNumber(deliveries)} times`}>
            <Ago time={lastDeliveredAt} />
          </Lines>
        ),
      }}
    />
  );
}

/** To have acted is not yet good news. That depends on how the operation ends. */
function Outcome({ kind, decision, reason, operationState, operationError }: Row) {
  const [tone, state] =
    decision === 'acted' && operationState ? OPERATION_STATES[operationState] : [TONES[decision]];
  return (
    <>
      <Badge tone={tone}>
        {state ? `${sentenceCase(kind)}: ${state.toLowerCase()}` : sentenceCase(decision)}
      </Badge>
      <small>
        <Prose text={[reason, state && operationError].join(' ')} />
      </small>
    </>
  );
}

function Labels({ labels, kind, subject }: Row) {
  return (
    <Lines under={subject && <code>{subject}</code>}>
      <details>
        <summary>{labels.alertname ?? 'Unnamed'}</summary>
        <small>{sentenceCase(kind)} alert</small>
        {Object.entries(labels).map(([name, value]) => (
          <small key={name}>
            <code>
              {name}={value}
            </code>
          </small>
        ))}
      </details>
    </Lines>
  );
}
