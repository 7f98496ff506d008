import type { VnfInstance } from '@gybe/sol-models';
import { useContext } from 'preact/hooks';
import { useLive } from '../../api/live.js';
import { request, type InstanceSummary } from '../../api/routes.js';
import { Notice } from '../../parts/badge.js';
import { SilentSince } from '../../parts/cause.js';
import { useChoice } from '../../parts/filter.js';
import { LabelList } from '../../parts/labels.js';
import { RecentList } from '../../parts/lists.js';
import { Card, Facts, Outdated, Page, Unread } from '../../parts/page.js';
import { PauseNote } from '../../parts/pause-note.js';
import { Prose } from '../../parts/prose.js';
import {
  HEALTH_TONES,
  InstanceBadges,
  isUnderWay,
  isUnwell,
  ScaleLevel,
} from '../../parts/status.js';
import { Ago } from '../../parts/time.js';
import { path, withQuery } from '../../route.js';
import { Shell } from '../../shell/context.js';
import { AlarmTable } from '../../tables/alarms.js';
import { AlertTable } from '../../tables/alerts.js';
import { OperationTable } from '../../tables/operations.js';
import { deedOf, nameOf } from '../../words.js';
import { Actions } from './actions.js';
import { Drift } from './drift.js';
import { History } from './history.js';
import { Objects } from './objects.js';
import { Values } from './values.js';

const PARENT = { title: 'Fleet', link: '#/fleet' };
const HISTORY_ROWS = 8;
const TABS = { history: 'History', values: 'Values' };

interface Shown {
  instance: VnfInstance;
  summary: InstanceSummary;
}

export function InstanceView({ id }: { id: string }) {
  const record = useLive(request('GET /vnflcm/v2/vnf_instances/{id}', { params: { id } }));
  const status = useLive(request('GET /gybe/v1/overview/instances/{id}', { params: { id } }));
  const isOnHold = useContext(Shell).overview?.heldSince !== undefined;
  const tab = useChoice('tab', TABS) ?? '';
  const [instance, summary] = [record.data, status.data];
  if (!instance || !summary) {
    return <Unread title="Instance" parent={PARENT} live={record.error ? record : status} />;
  }
  const obstacle = isOnHold
    ? 'Gybe is on hold after a restore.'
    : summary.operation && 'Another operation holds the instance.';
  return (
    <Page
      title={nameOf(instance)}
      parent={PARENT}
      status={<InstanceBadges instance={summary} />}
      summary={instance.vnfInstanceDescription}
      actions={<Actions instance={instance} summary={summary} obstacle={obstacle} />}
    >
      <Outdated error={record.error ?? status.error} />
      <HalfMade {...summary} />
      <Troubles {...summary} />
      <nav class="tabs" aria-label="About the instance">
        {Object.entries({ '': 'Overview', ...TABS }).map(([name, title]) => (
          <a href={linkTo(id, name)} aria-current={name === tab ? 'page' : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {tab === '' && <Overview instance={instance} summary={summary} obstacle={obstacle} />}
      {tab === 'history' && <History instance={instance} obstacle={obstacle} />}
      {tab === 'values' && <Values id={id} />}
    </Page>
  );
}

function linkTo(id: string, tab: string): string {
  return withQuery(path`#/fleet/${id}`, { tab });
}

function Overview({ instance, summary, obstacle }: Shown & { obstacle: string | undefined }) {
  const history = { vnfInstanceId: instance.id, limit: HISTORY_ROWS };
  return (
    <>
      {summary.drift && <Drift instance={instance} drift={summary.drift} obstacle={obstacle} />}
      <Objects instance={instance} obstacle={obstacle}>
        {summary.alarms > 0 && (
          <Card title="Active alarms">
            <RecentList of="alarms" query={{ ...history, state: 'active' }}>
              {(rows) => <AlarmTable rows={rows} isOfOne />}
            </RecentList>
          </Card>
        )}
      </Objects>
      <div class="columns">
        <div>
          <Card title="Operations">
            <RecentList of="operations" query={history}>
              {(rows) => <OperationTable rows={rows} isOfOne />}
            </RecentList>
          </Card>
          <Card title="Alerts">
            <RecentList of="alerts" query={history}>
              {(rows) => <AlertTable rows={rows} isOfOne />}
            </RecentList>
          </Card>
        </div>
        <Aside instance={instance} summary={summary} />
      </div>
    </>
  );
}

function HalfMade({ id, halfMadeRevision }: InstanceSummary) {
  if (halfMadeRevision === undefined) return null;
  return (
    <Notice tone="bad" title={`The change to revision ${halfMadeRevision} is half made.`}>
      It was given up, and the VIM may have any part of it.{' '}
      <a href={linkTo(id, 'history')}>Roll it back</a>
    </Notice>
  );
}

function Troubles({ operation, error, health, vim, pause }: InstanceSummary) {
  const isBusy = operation && isUnderWay(operation);
  return (
    <>
      {operation && (
        <Notice
          tone={isBusy ? 'busy' : 'bad'}
          title={`${deedOf(operation)} ${isBusy ? 'is under way' : 'has failed'}.`}
        >
          <Prose text={error} /> No other operation can start until it ends.{' '}
          <a href={path`#/operations/${operation.id}`}>
            {isBusy ? 'Follow it' : 'Decide what follows'}
          </a>
        </Notice>
      )}
      {isUnwell(health) && (
        <Notice tone={HEALTH_TONES[health.state]} title={`Its health is ${health.state}.`}>
          {health.reason === 'Unreachable' ? (
            <>
              {vim?.name ?? 'Its VIM'} has <SilentSince time={health.since} />
            </>
          ) : (
            <>
              This began <Ago time={health.since} />
            </>
          )}
          . {health.message}
        </Notice>
      )}
      {pause && (
        <Notice tone="warn" title="Automation is paused.">
          <PauseNote {...pause} />
        </Notice>
      )}
    </>
  );
}

function Aside({ instance, summary }: Shown) {
  const { id, instantiatedVnfInfo: info, vnfConfigurableProperties: properties } = instance;
  const switched = (value: unknown) => (/^true$/i.test(String(value)) ? 'On' : 'Off');
  const { vim, labels } = summary;
  const namespace = info?.metadata?.namespace;
  return (
    <div>
      {summary.scaleStatus.length > 0 && (
        <Card title="Scale levels">
          <div class="levels">
            {summary.scaleStatus.map((level) => (
              <ScaleLevel {...level} />
            ))}
          </div>
        </Card>
      )}
      <Card
        title="Details"
        actions={<a href={withQuery('#/measurements', { instance: id })}>Measurements</a>}
      >
        <Facts
          facts={{
            Product: `${instance.vnfProductName} ${instance.vnfSoftwareVersion}`,
            Provider: instance.vnfProvider,
            Revision: summary.revision,
            Labels: Object.keys(labels).length > 0 && <LabelList labels={labels} />,
            Flavour: info?.flavourId,
            Project: summary.project,
            VIM: vim && <a href={withQuery('#/fleet', { vim: vim.id })}>{vim.name}</a>,
            Namespace: typeof namespace === 'string' && namespace,
            'Heal by alert': switched(properties?.isAutohealEnabled),
            'Scale by alert': switched(properties?.isAutoscaleEnabled),
            'Sync on drift': switched(properties?.isAutosyncEnabled),
            Id: <code>{id}</code>,
            VNFD: <code>{instance.vnfdId}</code>,
          }}
        />
      </Card>
    </div>
  );
}
