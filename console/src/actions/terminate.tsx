import { useState } from 'preact/hooks';
import { request } from '../api/routes.js';
import { nameOf } from '../words.js';
import { Confirm } from './action.js';
import { Choices } from './choices.js';
import { TextField } from './fields.js';
import { Planned, type ForInstance } from './planned.js';

const WAYS = {
  GRACEFUL: ['Gracefully', 'Pods and VMs get their time to shut down.'],
  FORCEFUL: ['At once', 'Whatever they are doing is cut off.'],
} satisfies Record<string, [string, string]>;

/** Nothing brings the data back, so the name must be typed. */
export function TerminateDialog(props: ForInstance) {
  const [terminationType, setType] = useState<keyof typeof WAYS>('GRACEFUL');
  const [typed, setTyped] = useState('');
  const name = props.instance.vnfInstanceName || props.instance.id;
  return (
    <Planned
      {...props}
      verb="Terminate"
      isDestructive
      isHeld={typed.trim() !== name.trim()}
      task={{ operation: 'TERMINATE', params: { terminationType } }}
    >
      <p>Its service ends, and its objects are deleted with their data. This cannot be undone.</p>
      <Choices legend="How" value={terminationType} onChange={setType} options={WAYS} />
      <TextField label={`Type ${name} to confirm`} value={typed} onInput={setTyped} />
    </Planned>
  );
}

export function DeleteInstanceDialog({ instance, onClose }: ForInstance) {
  return (
    <Confirm
      title={`Delete ${nameOf(instance)}`}
      verb="Delete"
      isDestructive
      request={request('DELETE /vnflcm/v2/vnf_instances/{id}', { params: { id: instance.id } })}
      onDone={() => (location.hash = '#/fleet')}
      onClose={onClose}
    >
      <p>It is not deployed. Its record, its labels and its revisions are deleted.</p>
    </Confirm>
  );
}
