import type { VnfInstance } from '@gybe/sol-models';
import { Action, useMayChange } from '../../actions/action.js';
import { Planned } from '../../actions/planned.js';
import { useLive } from '../../api/live.js';
import { request, type InstanceSummary } from '../../api/routes.js';
import { Notice } from '../../parts/badge.js';
import { Diff } from '../../parts/diff.js';
import { Card, Loaded } from '../../parts/page.js';
import { Ago } from '../../parts/time.js';

/** Each reading compares every object in the VIM. New findings have it read at once. */
const POLL_MS = 30_000;

const REMEDIES = {
  Restore: ['restoreOnly', 'Makes again what is missing. What has been edited stays as it is.'],
  Sync: ['sync', 'Makes again what is missing, and undoes edits to what was asked for.'],
} as const;

interface Props {
  instance: VnfInstance;
  drift: NonNullable<InstanceSummary['drift']>;
  obstacle: string | undefined;
}

export function Drift({ instance, drift: { since, findings }, obstacle }: Props) {
  const mayCompare = useMayChange() && obstacle === undefined;
  const actions = Object.entries(REMEDIES).map(([verb, [parameter, meaning]]) => (
    <Action
      label={verb}
      obstacle={obstacle}
      isPrimary={verb === 'Sync'}
      dialog={(props) => (
        <Planned
          {...{ ...props, instance, verb }}
          task={{ operation: 'HEAL', params: { additionalParams: { [parameter]: true } } }}
        >
          <p>{meaning}</p>
        </Planned>
      )}
    />
  ));
  return (
    <Card title="Drift" actions={actions}>
      <Notice tone="warn" title="The VIM has drifted from what was asked.">
        First seen <Ago time={since} />.
        <ul>
          {findings.map((finding) => (
            <li>{finding}</li>
          ))}
        </ul>
      </Notice>
      {mayCompare && <Comparison key={findings.join()} id={instance.id} />}
    </Card>
  );
}

function Comparison({ id }: { id: string }) {
  const live = useLive(
    request('GET /gybe/v1/vnf_instances/{id}/diff', { params: { id } }),
    POLL_MS,
  );
  return (
    <Loaded live={live}>
      {({ diff }) =>
        diff && (
          <div class="padded">
            <small>Lines with − are what the VIM has, and those with + what was asked.</small>
            <Diff text={diff} />
          </div>
        )
      }
    </Loaded>
  );
}
