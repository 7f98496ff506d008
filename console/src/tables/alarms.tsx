import type { Alarm } from '@gybe/sol-models';
import { Acknowledgement } from '../actions/acknowledge.js';
import type { Recent } from '../api/routes.js';
import { Badge, type Tone } from '../parts/badge.js';
import { Prose } from '../parts/prose.js';
import { Lines, Table } from '../parts/table.js';
import { Ago } from '../parts/time.js';
import { sentenceCase } from '../words.js';
import { useInstanceColumns } from './instance-columns.js';

type Row = Recent<'alarms'>['items'][number];

const SHOWN_NAMES = 3;

const TONES: Record<Alarm['perceivedSeverity'], Tone> = {
  CRITICAL: 'bad',
  MAJOR: 'bad',
  MINOR: 'warn',
  WARNING: 'warn',
  INDETERMINATE: 'idle',
  CLEARED: 'good',
};

export function AlarmTable({ rows, isOfOne }: { rows: Row[]; isOfOne?: boolean }) {
  const instance = useInstanceColumns<Row>(isOfOne, (row) => row.managedObjectId);
  return (
    <Table<Row>
      rows={rows}
      empty="No alarms."
      columns={{
        Severity: ({ perceivedSeverity, alarmClearedTime }) => (
          <Badge tone={alarmClearedTime ? 'idle' : TONES[perceivedSeverity]}>
            {sentenceCase(perceivedSeverity)}
          </Badge>
        ),
        Cause: ({ probableCause, faultDetails, vnfcNames }) => (
          <>
            {probableCause}
            {vnfcNames.length > 0 && (
              <small>
                <code>{listed(vnfcNames)}</code>
              </small>
            )}
            {readable(faultDetails).map((detail) => (
              <small>
                <Prose text={detail} />
              </small>
            ))}
          </>
        ),
        ...instance,
        Raised: ({ alarmRaisedTime, alarmClearedTime }) => (
          <Lines
            under={
              alarmClearedTime && (
                <>
                  cleared <Ago time={alarmClearedTime} />
                </>
              )
            }
          >
            <Ago time={alarmRaisedTime} />
          </Lines>
        ),
        Acknowledged: (alarm) => <Acknowledgement alarm={alarm} />,
      }}
    />
  );
}

function listed(names: string[]): string {
  const more = names.length - SHOWN_NAMES;
  return names.slice(0, SHOWN_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** An alert's details are in Tacker's form, which is for programs to read. */
function readable(details: string[]): string[] {
  return details
    .filter((detail) => !detail.startsWith('fingerprint: '))
    .map((detail) => detail.replace(/^detail: /, '').replace(/^operation: /, 'See operation '));
}
