import type { Rollout } from '@gybe/sol-models';
import { Action } from '../../actions/action.js';
import { StartRolloutDialog } from '../../actions/start-rollout.js';
import { request } from '../../api/routes.js';
import { Batches } from '../../parts/lists.js';
import { Card, Page } from '../../parts/page.js';
import { Prose } from '../../parts/prose.js';
import { Lines, Table, useProjectColumn, type Columns } from '../../parts/table.js';
import { sharesOf, Tally } from '../../parts/tally.js';
import { Ago } from '../../parts/time.js';
import { path } from '../../route.js';
import { RolloutBadge, selectionOf, SITES, useChangeNames } from './words.js';

export function RolloutsView() {
  const nameFor = useChangeNames();
  const columns: Columns<Rollout> = {
    Rollout: (rollout) => (
      <Lines under={selectionOf(rollout)}>
        <a href={path`#/rollouts/${rollout.id}`}>{nameFor(rollout)}</a>
      </Lines>
    ),
    State: (rollout) => (
      <>
        <RolloutBadge {...rollout} />
        {rollout.reason && (
          <small class="cause">
            <Prose text={rollout.reason} />
          </small>
        )}
      </>
    ),
    Wave: ({ wave, waveTotals }) => `${wave} of ${waveTotals.length}`,
    Sites: ({ sites }) => <Tally shares={sharesOf(sites, SITES)} />,
    Started: ({ createdAt, requestedBy }) => (
      <Lines under={`by ${requestedBy}`}>
        <Ago time={createdAt} />
      </Lines>
    ),
    ...useProjectColumn(),
  };
  // Those that have not ended come first, and otherwise the newest.
  const ordered = (rollouts: Rollout[]) =>
    rollouts.toSorted((a, b) => Number(!b.endedAt) - Number(!a.endedAt));
  return (
    <Page
      title="Rollouts"
      summary="One change to many instances, a wave at a time."
      actions={
        <Action
          label="Start a rollout"
          isPrimary
          dialog={(props) => <StartRolloutDialog {...props} />}
        />
      }
    >
      <Card title="All rollouts">
        <Batches of={request('GET /gybe/v1/rollouts', { query: { sort: 'newest' } })}>
          {(rows) => (
            <Table name="list" rows={ordered(rows)} columns={columns} empty="No rollouts." />
          )}
        </Batches>
      </Card>
    </Page>
  );
}
