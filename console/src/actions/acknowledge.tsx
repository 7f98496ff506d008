import type { Alarm } from '@gybe/sol-models';
import { useContext } from 'preact/hooks';
import { ApiError, send } from '../api/client.js';
import { request } from '../api/routes.js';
import { useSubmit } from '../api/live.js';
import { Failure } from '../parts/badge.js';
import { Ago } from '../parts/time.js';
import { Shell } from '../shell/context.js';
import { useMayChange } from './action.js';

/** It changes nothing in a VIM, and can be taken back, so it asks for no confirmation. */
export function Acknowledgement({ alarm }: { alarm: Alarm }) {
  const { id, alarmAcknowledgedTime: time } = alarm;
  const mayChange = useMayChange();
  const { isOffline } = useContext(Shell);
  const { isBusy, error, submit } = useSubmit();
  const body = { ackState: time ? 'UNACKNOWLEDGED' : 'ACKNOWLEDGED' } as const;
  const toggle = () =>
    send(request('PATCH /vnffm/v1/alarms/{id}', { params: { id }, body })).catch(
      (error: unknown) => {
        // SOL003 refuses the state that an alarm has already, which is the one that was wanted.
        if (!(error instanceof ApiError && error.status === 409)) throw error;
      },
    );
  // By the second click of two, the button may have turned into its opposite.
  const onClick = ({ detail: clicks }: MouseEvent) => clicks < 2 && submit(toggle);
  if (!mayChange) return time ? <Ago time={time} /> : <>No</>;
  return (
    <div class="row">
      {time && <Ago time={time} />}
      <button class="small" disabled={isOffline} aria-disabled={isBusy} onClick={onClick}>
        {time ? 'Take back' : 'Acknowledge'}
      </button>
      <Failure error={error} />
    </div>
  );
}
