import { PauseAction } from '../actions/pause.js';
import { useValue } from '../observable.js';
import { Filter, useChoice } from '../parts/filter.js';
import { RecentList } from '../parts/lists.js';
import { Card, Page } from '../parts/page.js';
import { route } from '../route.js';
import { AlertTable } from '../tables/alerts.js';

const DECISIONS = {
  waiting: 'Waiting',
  acted: 'Acted',
  suppressed: 'Suppressed',
  dropped: 'Dropped',
  ignored: 'Ignored',
};

export function AlertsView() {
  const chosen = useChoice('decision', DECISIONS);
  const decision = chosen === 'waiting' ? ['received', 'waiting'] : chosen;
  const id = useValue(route).query.get('id') ?? undefined;
  return (
    <Page
      title="Alerts"
      summary="What Alertmanager has sent, what Gybe decided, and why."
      actions={<PauseAction />}
    >
      <Card
        title={id ? 'One alert' : 'Newest first'}
        actions={
          id ? (
            <a href="#/alerts">All alerts</a>
          ) : (
            <Filter name="decision" unset="All" choices={DECISIONS} />
          )
        }
      >
        <RecentList of="alerts" query={{ id, decision }}>
          {(rows) => <AlertTable rows={rows} />}
        </RecentList>
      </Card>
    </Page>
  );
}
