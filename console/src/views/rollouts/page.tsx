import type { Rollout, RolloutSite, SiteState } from '@gybe/sol-models';
import { RolloutActions } from '../../actions/steer-rollout.js';
import { useLive } from '../../api/live.js';
import { request } from '../../api/routes.js';
import { useValue } from '../../observable.js';
import { Badge, Notice, type Tone } from '../../parts/badge.js';
import { Filter, useChoice } from '../../parts/filter.js';
import { InstanceLink } from '../../parts/instance-names.js';
import { Batches } from '../../parts/lists.js';
import { Card, Facts, Outdated, Page, Unread } from '../../parts/page.js';
import { Prose } from '../../parts/prose.js';
import { Lines, Table, type Columns } from '../../parts/table.js';
import { clock, formatMoment } from '../../parts/time.js';
import { path } from '../../route.js';
import { counted, formatDuration } from '../../words.js';
import { Waves } from './waves.js';
import { RolloutBadge, selectionOf, SITES, toneOf, useChangeNames } from './words.js';

const PARENT = { title: 'Rollouts', link: '#/rollouts' };
const POLL_MS = 1000;
const SITES_POLL_MS = 2000;

const STATES = Object.keys(SITES) as SiteState[];
const FILTERS = { trouble: 'In trouble', busy: 'Under way', good: 'Updated' };
const TONES: Record<keyof typeof FILTERS, Tone[]> = {
  trouble: ['bad', 'warn'],
  busy: ['busy'],
  good: ['good'],
};

export function RolloutView({ id }: { id: string }) {
  const live = useLive(request('GET /gybe/v1/rollouts/{id}', { params: { id } }), POLL_MS);
  const nameFor = useChangeNames();
  const rollout = live.data;
  if (!rollout) return <Unread title="Rollout" parent={PARENT} live={live} />;
  return (
    <Page
      title={nameFor(rollout)}
      parent={PARENT}
      status={<RolloutBadge {...rollout} />}
      summary={`To ${selectionOf(rollout)}.`}
      actions={<RolloutActions rollout={rollout} />}
    >
      <Outdated error={live.error} />
      {rollout.reason && (
        <Notice tone={toneOf(rollout)}>
          <Prose text={rollout.reason} />
        </Notice>
      )}
      <Waves rollout={rollout} />
      <div class="columns">
        <div>
          <Sites id={id} />
        </div>
        <div>
          <Details {...rollout} />
        </div>
      </div>
    </Page>
  );
}

const COLUMNS: Columns<RolloutSite> = {
  Site: ({ id, name }) => <InstanceLink id={id} name={name} />,
  State: ({ state, failure, detail, unhealthyBefore, soakEndsAt }) => {
    const before = unhealthyBefore && `Before the rollout it was ${unhealthyBefore}`;
    const note = [before, failure, detail].filter(Boolean).join(' ');
    return (
      <Lines under={note && <Prose text={note} />}>
        <span class="row tight">
          <Badge tone={SITES[state][0]}>{SITES[state][1]}</Badge>
          {soakEndsAt && <TimeLeft until={soakEndsAt} />}
        </span>
      </Lines>
    );
  },
  Wave: ({ wave }) => wave,
  Operations: ({ operationId, revertOperationId }) => (
    <span class="row">
      {operationId && <a href={path`#/operations/${operationId}`}>Update</a>}
      {revertOperationId && <a href={path`#/operations/${revertOperationId}`}>Rollback</a>}
    </span>
  ),
};

function TimeLeft({ until }: { until: string }) {
  const left = Date.parse(until) - useValue(clock);
  return left < 1000 ? null : (
    <span class="muted">{formatDuration(left - (left % 1000))} left</span>
  );
}

function Sites({ id }: { id: string }) {
  const chosen = useChoice('sites', FILTERS);
  const states = chosen && STATES.filter((state) => TONES[chosen].includes(SITES[state][0]));
  const query = { filter: states && `(in,state,${states.join()})` };
  const ordered = (sites: RolloutSite[]) =>
    sites.toSorted(
      (a, b) =>
        STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
        (a.name ?? '').localeCompare(b.name ?? '', 'en', { numeric: true }),
    );
  return (
    <Card title="Sites" actions={<Filter name="sites" unset="All" choices={FILTERS} />}>
      <Batches
        of={request('GET /gybe/v1/rollouts/{id}/sites', { params: { id }, query })}
        everyMs={SITES_POLL_MS}
      >
        {(sites) => (
          <Table name="rows" rows={ordered(sites)} columns={COLUMNS} empty="No such site." />
        )}
      </Batches>
    </Card>
  );
}

function Details(rollout: Rollout) {
  const { changes, createdAt, endedAt, onFailure, maxFailures, conditions, windows } = rollout;
  const reason = changes[0]?.reason;
  const tolerated = maxFailures > 0 ? `, after ${counted(maxFailures, 'failure')}` : '';
  return (
    <Card title="Details">
      <Facts
        facts={{
          Reason: typeof reason === 'string' && reason,
          'Asked by': rollout.requestedBy,
          Project: rollout.project,
          Started: formatMoment(createdAt),
          Ended: endedAt && formatMoment(endedAt),
          'On failure': (onFailure === 'pause' ? 'Pause' : 'Roll back') + tolerated,
          'At once': `Up to ${counted(rollout.maxConcurrent, 'site')}`,
          'One at a time': rollout.oneAtATimeBy && `By ${rollout.oneAtATimeBy}`,
          Conditions: conditions.length > 0 && <pre>{conditions.join('\n')}</pre>,
          Webhook: rollout.webhookOrigin,
          Windows: windows.join(', or '),
          Id: <code>{rollout.id}</code>,
        }}
      />
    </Card>
  );
}
