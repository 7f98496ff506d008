import type { ModelEntry } from '@gybe/sol-models';
import { useLive } from '../api/live.js';
import { request, type Collector } from '../api/routes.js';
import { useValue } from '../observable.js';
import { Badge, Notice, type Tone } from '../parts/badge.js';
import { Filter, useChoice } from '../parts/filter.js';
import { InstanceLink, useInstanceNames } from '../parts/instance-names.js';
import { Batches } from '../parts/lists.js';
import { Card, Loaded, Page } from '../parts/page.js';
import { PAGE_ROWS, usePage } from '../parts/pager.js';
import { Lines, Table, type Columns } from '../parts/table.js';
import { Ago } from '../parts/time.js';
import { here, path, route, withQuery } from '../route.js';
import { counted, formatNumber, sentenceCase } from '../words.js';

const POLL_MS = 5000;

const TONES: Record<Collector['state'], Tone> = {
  filling: 'busy',
  current: 'good',
  stale: 'warn',
  failed: 'bad',
};

/** Of the built-in collectors. Another's entries are shown all together. */
const KINDS = new Map([
  ['kubernetes', ['Node', 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'Pod']],
  ['compute', ['Hypervisor', 'Server']],
  ['storage', ['Backend', 'Pool', 'Volume']],
]);

const collectorColumns = (instance: string | undefined): Columns<Collector> => ({
  VIM: ({ vim, collector }) => (
    <Lines under={collector}>
      <a href={withQuery(path`#/model/${vim.id}/${collector}`, { instance })}>
        {vim.endpoint ?? vim.id}
      </a>
    </Lines>
  ),
  State: ({ state, lastError, notes }) => (
    <Lines under={[lastError, ...notes].join(' ').trim()}>
      <Badge tone={TONES[state]}>{sentenceCase(state)}</Badge>
    </Lines>
  ),
  Entries: ({ entries }) => formatNumber(entries),
  Instances: ({ instances }) => formatNumber(instances),
  'Last change': ({ updatedAt }) => updatedAt && <Ago time={updatedAt} />,
  'Last full sync': ({ syncedAt }) => syncedAt && <Ago time={syncedAt} />,
});

/** The one instance that the view is narrowed to, if any, and what says so. */
function useNarrowing() {
  const instance = useValue(route).query.get('instance') ?? undefined;
  const nameFor = useInstanceNames([instance]);
  const summary = instance && (
    <>
      Only the entries of {nameFor(instance)}. <a href={here({ instance: undefined })}>Show all</a>
    </>
  );
  return { instance, summary };
}

export function ModelView() {
  const live = useLive(request('GET /gybe/v1/model'), POLL_MS);
  const { instance, summary } = useNarrowing();
  const silent = live.data?.silentConductors.length ?? 0;
  return (
    <Page
      title="Cluster model"
      summary={summary ?? 'What the conductors know of each VIM that is in use.'}
    >
      {silent > 0 && (
        <Notice tone="warn">
          {counted(silent, 'conductor')} did not answer, so VIMs are missing.
        </Notice>
      )}
      <Card title="Collectors">
        <Loaded live={live}>
          {({ collectors }) => (
            <Table
              rows={collectors.map((one) => ({ ...one, id: `${one.vim.id}/${one.collector}` }))}
              columns={collectorColumns(instance)}
              empty="No model. One starts with the first instance on a cluster or a cloud."
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

export function SnapshotView({ vimId, collector }: { vimId: string; collector: string }) {
  const kinds = Object.fromEntries((KINDS.get(collector) ?? []).map((kind) => [kind, kind]));
  const kind = useChoice('kind', kinds);
  const { instance, summary } = useNarrowing();
  return (
    <Page
      title={`${sentenceCase(collector)} model`}
      summary={summary}
      parent={{ title: 'Cluster model', link: '#/model' }}
    >
      <Card title="Entries" actions={<Filter name="kind" unset="All" choices={kinds} />}>
        <Batches
          of={request('GET /gybe/v1/model/{vimId}/{collector}', {
            params: { vimId, collector },
            query: { kind, instanceId: instance },
          })}
        >
          {({ items, state, lastError }) => (
            <>
              {state !== 'current' && (
                <Notice tone={TONES[state]} title={`${sentenceCase(state)}.`}>
                  {lastError}
                </Notice>
              )}
              <EntryTable entries={items} />
            </>
          )}
        </Batches>
      </Card>
    </Page>
  );
}

function EntryTable({ entries }: { entries: ModelEntry[] }) {
  const { shown, pager } = usePage(entries, PAGE_ROWS, { name: 'entries' });
  const nameFor = useInstanceNames(shown.map(({ instanceId }) => instanceId));
  return (
    <>
      <Table
        rows={shown.map((entry) => ({ entry, id: `${entry.kind}/${entry.id}` }))}
        empty="No entries."
        columns={{
          Name: ({ entry: { id, name, namespace } }) => (
            <Lines under={namespace}>
              <code>{name ?? id}</code>
            </Lines>
          ),
          Kind: ({ entry }) => entry.kind,
          Instance: ({ entry: { instanceId, vduId } }) =>
            instanceId && (
              <Lines under={vduId}>
                <InstanceLink id={instanceId} name={nameFor(instanceId)} />
              </Lines>
            ),
          State: ({ entry }) => (
            <details>
              <summary>{stateOf(entry)}</summary>
              <pre>{JSON.stringify(entry, null, 2)}</pre>
            </details>
          ),
        }}
      />
      {pager}
    </>
  );
}

/** What the built-in collectors' entries say of their health. */
function stateOf(entry: ModelEntry): string {
  const { trouble, ready, replicas, readyReplicas, phase, state, status } = entry;
  if (typeof replicas === 'number') return `${Number(readyReplicas ?? 0)} of ${replicas} ready`;
  const readiness = typeof ready === 'boolean' && (ready ? 'Ready' : 'Not ready');
  const words = [readiness, trouble, !ready && phase, state, status];
  return words.filter((word) => typeof word === 'string').join(', ') || 'Show';
}
