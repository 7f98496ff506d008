import type { VnfInstance } from '@gybe/sol-models';
import { useState } from 'preact/hooks';
import { nameOf } from '../words.js';
import { Choices } from './choices.js';
import { Planned, type ForInstance, type Task } from './planned.js';

const SCOPES = {
  restore: ['Restore what is missing', 'What is running stays as it is.'],
  all: ['Replace everything', 'Every Pod or VM of the instance is made anew, in waves.'],
} satisfies Record<string, [string, string]>;

/** Of one VNFC, or without `vnfcId` of the whole instance. */
export function HealDialog({ vnfcId, ...props }: ForInstance & { vnfcId?: string }) {
  const [scope, setScope] = useState<keyof typeof SCOPES>('restore');
  // Fixed on opening, as the VNFC leaves the record once it is replaced.
  const [name] = useState(() => vnfcId && vnfcName(props.instance, vnfcId));
  if (vnfcId === undefined) {
    const params = { additionalParams: { restoreOnly: scope === 'restore' } };
    return (
      <Planned {...props} verb="Heal" task={{ operation: 'HEAL', params }}>
        <Choices legend="How much" value={scope} onChange={setScope} options={SCOPES} />
      </Planned>
    );
  }
  const task: Task = { operation: 'HEAL', params: { vnfcInstanceId: [vnfcId] } };
  return (
    <Planned {...props} verb="Replace" subject={name} task={task}>
      <p>
        <code>{name}</code> of {nameOf(props.instance)} is taken away, and made anew.
      </p>
    </Planned>
  );
}

/** The name of its Pod or server, as the VIM gives it. */
function vnfcName({ instantiatedVnfInfo: info }: VnfInstance, vnfcId: string): string {
  const vnfc = info?.vnfcInfo?.find(({ id }) => id === vnfcId);
  const resource = info?.vnfcResourceInfo?.find(({ id }) => id === vnfc?.vnfcResourceInfoId);
  return resource?.computeResource.resourceId ?? vnfcId;
}
