import type { VnfInstance } from '@gybe/sol-models';
import { useContext } from 'preact/hooks';
import { Action } from '../actions/action.js';
import { HealDialog } from '../actions/heal.js';
import { PauseAction } from '../actions/pause.js';
import { ScaleDialog } from '../actions/scale.js';
import { UpdateDialog } from '../actions/update.js';
import { useLive } from '../api/live.js';
import { request, type InstanceSummary } from '../api/routes.js';
import { RecentList } from '../parts/lists.js';
import { Notice } from '../parts/badge.js';
import { Card, Facts, Outdated, Page, Unread } from '../parts/page.js';
import { PauseNote } from '../parts/pause-note.js';
import { HEALTH_TONES, InstanceBadges, isUnderWay, isUnwell, ScaleLevel } from '../parts/status.js';
import { Ago } from '../parts/time.js';
import { path, withQuery } from '../route.js';
import { Shell } from '../shell/context.js';
import { AlarmTable } from '../tables/alarms.js';
import { AlertTable } from '../tables/alerts.js';
import { OperationTable } from '../tables/operations.js';
import { deedOf, nameOf } from '../words.js';
import { Vdus } from './vdus.js';

const PARENT = { title: 'Fleet', link: '#/fleet' };
const HISTORY_ROWS = 8;

interface Shown {
  instance: VnfInstance;
  summary: InstanceSummary;
}

export function InstanceView({ id }: { id: string }) {
  const record = useLive(request('GET /vnflcm/v2/vnf_instances/{id}', { params: { id } }));
  const status = useLive(request('GET /gybe/v1/overview/instances/{id}', { params: { id } }));
  const isOnHold = useContext(Shell).overview?.heldSince !== undefined;
  const [instance, summary] = [record.data, status.data];
  if (!instance || !summary) {
    return <Unread title="Instance" parent={PARENT} live={record.error ? record : status} />;
  }
  const obstacle = isOnHold ? 'Gybe is on hold after a restore.' : obstacleOf(summary);
  const history = { vnfInstanceId: id, limit: HISTORY_ROWS };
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
      <div class="columns">
        <div>
          {summary.alarms > 0 && (
            <Card title="Active alarms">
              <RecentList of="alarms" query={{ ...history, state: 'active' }}>
                {(rows) => <AlarmTable rows={rows} isOfOne />}
              </RecentList>
            </Card>
          )}
          <Vdus instance={instance} obstacle={obstacle} />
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
    </Page>
  );
}

function obstacleOf({ operation, instantiationState }: InstanceSummary): string | undefined {
  if (operation) return 'Another operation holds the instance.';
  return instantiationState === 'INSTANTIATED' ? undefined : 'It is not instantiated.';
}

function HalfMade({ id, halfMadeRevision }: InstanceSummary) {
  if (halfMadeRevision === undefined) return null;
  return (
    <Notice tone="bad" title={`The change to revision ${halfMadeRevision} is half made.`}>
      It was given up, and the VIM may have any part of it. <code>gybe rollback {id}</code> takes it
      back.
    </Notice>
  );
}

function Actions({ instance, summary, obstacle }: Shown & { obstacle: string | undefined }) {
  const aspects = summary.scaleStatus;
  return (
    <>
      <Action
        label="Scale"
        obstacle={obstacle ?? (aspects.length === 0 && 'Its package has no scaling aspect.')}
        dialog={(props) => <ScaleDialog {...props} instance={instance} aspects={aspects} />}
      />
      <Action
        label="Heal"
        obstacle={obstacle}
        dialog={(props) => <HealDialog {...props} instance={instance} />}
      />
      <Action
        label="Update"
        obstacle={obstacle}
        dialog={(props) => <UpdateDialog {...props} instance={instance} />}
      />
      <PauseAction instance={summary} />
    </>
  );
}

function Troubles({ operation, health, drift, pause }: InstanceSummary) {
  const isBusy = operation && isUnderWay(operation);
  return (
    <>
      {operation && (
        <Notice
          tone={isBusy ? 'busy' : 'bad'}
          title={`${deedOf(operation)} ${isBusy ? 'is under way' : 'has failed'}.`}
        >
          No other operation can start until it ends.{' '}
          <a href={path`#/operations/${operation.id}`}>
            {isBusy ? 'Follow it' : 'Decide what follows'}
          </a>
        </Notice>
      )}
      {isUnwell(health) && (
        <Notice tone={HEALTH_TONES[health.state]} title={`Its health is ${health.state}.`}>
          This began <Ago time={health.since} />. {health.message}
        </Notice>
      )}
      {drift && (
        <Notice tone="warn" title="The VIM has drifted from the record.">
          First seen <Ago time={drift.since} />.
          <ul>
            {drift.findings.map((finding) => (
              <li>{finding}</li>
            ))}
          </ul>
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
  const vims = Object.values(instance.vimConnectionInfo ?? {});
  const endpoints = vims.map((vim) => vim.interfaceInfo?.endpoint ?? vim.vimId);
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
            Flavour: info?.flavourId,
            Project: summary.project,
            VIM: endpoints.filter((one) => typeof one === 'string').join(', '),
            Namespace: typeof namespace === 'string' && namespace,
            'Heal by alert': switched(properties?.isAutohealEnabled),
            'Scale by alert': switched(properties?.isAutoscaleEnabled),
            Id: <code>{id}</code>,
            VNFD: <code>{instance.vnfdId}</code>,
          }}
        />
      </Card>
    </div>
  );
}
