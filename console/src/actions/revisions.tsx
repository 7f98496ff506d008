import type { Revision } from '@gybe/sol-models';
import { useState } from 'preact/hooks';
import { request } from '../api/routes.js';
import { nameOf } from '../words.js';
import { Confirm } from './action.js';
import { Check, TextField } from './fields.js';
import { Planned, type ForInstance } from './planned.js';

export function RollBackDialog({ to, ...props }: ForInstance & { to: Revision }) {
  const [reason, setReason] = useState('');
  const [deleteData, setDeleteData] = useState(false);
  const { revision: rollbackTo, vnfdId, vnfSoftwareVersion } = to;
  const additionalParams = { rollbackTo, ...(deleteData && { deleteData }) };
  return (
    <Planned
      {...props}
      verb="Roll back"
      task={{
        operation: 'CHANGE_VNFPKG',
        params: { vnfdId, reason: reason || undefined, additionalParams },
      }}
    >
      <p>
        Goes back to revision {rollbackTo} ({vnfSoftwareVersion}), with its package and its values.
        The size stays as it is.
      </p>
      <TextField label="Reason, for the history" value={reason} onInput={setReason} />
      <Check
        label="Delete data"
        hint="Volumes that the revision has no place for are deleted."
        isOn={deleteData}
        onChange={setDeleteData}
      />
    </Planned>
  );
}

export function ForgetDialog({
  instance,
  revision,
  onClose,
}: ForInstance & { revision: Revision }) {
  const params = { id: instance.id, revision: String(revision.revision) };
  return (
    <Confirm
      title={`Forget revision ${params.revision} of ${nameOf(instance)}`}
      verb="Forget"
      isDestructive
      request={request('DELETE /gybe/v1/vnf_instances/{id}/revisions/{revision}', { params })}
      onClose={onClose}
    >
      <p>
        Its values are deleted, and nobody can roll back to it. Nothing that is running changes.
      </p>
    </Confirm>
  );
}
