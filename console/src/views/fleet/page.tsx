import type { Condition, HealthState } from '@gybe/sol-models';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Action, ActionButton, useMayChange } from '../../actions/action.js';
import { PauseAction } from '../../actions/pause.js';
import { StartRolloutDialog } from '../../actions/start-rollout.js';
import { useLive } from '../../api/live.js';
import { request, type Caller, type InstanceSummary } from '../../api/routes.js';
import { useValue } from '../../observable.js';
import { Badge, type Tone } from '../../parts/badge.js';
import { Cause } from '../../parts/cause.js';
import { InstanceLink } from '../../parts/instance-names.js';
import { LabelList } from '../../parts/labels.js';
import { Card, Loaded, Page } from '../../parts/page.js';
import { OffsetPager, PAGE_ROWS } from '../../parts/pager.js';
import { InstanceBadges } from '../../parts/status.js';
import { Lines, Table, useProjectColumn } from '../../parts/table.js';
import { here, replaceRoute, route } from '../../route.js';
import { Shell } from '../../shell/context.js';
import { OperationTable } from '../../tables/operations.js';
import { counted, formatNumber, nameOf } from '../../words.js';
import { CONDITIONS, HEALTHS, narrowed, useFilters, type Filters } from './filters.js';
import { Groups } from './groups.js';

const LATEST_OPERATIONS = 5;

export function FleetView() {
  const { overview } = useContext(Shell);
  const filters = useFilters();
  const latest = useLive(
    request('GET /gybe/v1/overview/operations', { query: { limit: LATEST_OPERATIONS } }),
  );
  const { total = 0, instantiated = 0, attention = 0 } = overview?.instances ?? {};
  const verdict = attention > 0 && (
    <a class="verdict" href="#/fleet?condition=attention">
      <Badge tone="bad">
        {formatNumber(attention)} {attention === 1 ? 'needs' : 'need'} attention
      </Badge>
    </a>
  );
  return (
    <Page
      title="Fleet"
      status={verdict}
      summary={overview && `${counted(total, 'instance')}, ${formatNumber(instantiated)} deployed.`}
      actions={<PauseAction />}
    >
      <Tiles {...filters} />
      {overview?.instances.total !== 0 && <Groups filters={filters} />}
      <Instances filters={filters} />
      <Card title="Latest operations" actions={<a href="#/operations">All operations</a>}>
        <Loaded live={latest}>{({ items }) => <OperationTable rows={items} />}</Loaded>
      </Card>
    </Page>
  );
}

/** Each counts the instances in a state or a condition, and narrows the list to them. */
function Tiles(chosen: Filters) {
  const { overview } = useContext(Shell);
  const tile = (
    { health, condition }: Partial<Filters>,
    [label, tone]: [string, Tone],
    count: number | undefined,
  ) => (
    <a
      class={`tile ${count ? tone : 'idle'}`}
      href={narrowed({ health, condition })}
      aria-current={health === chosen.health && condition === chosen.condition}
    >
      <strong>{count === undefined ? '–' : formatNumber(count)}</strong> {label}
    </a>
  );
  const byHealth = (health: HealthState) =>
    tile({ health }, HEALTHS[health], overview?.health[health]);
  const byCondition = (condition: Condition) =>
    tile({ condition }, CONDITIONS[condition], overview?.instances[condition]);
  return (
    <nav class="tiles" aria-label="Instances by condition">
      {tile({}, ['All instances', 'idle'], overview?.instances.total)}
      {(['Degraded', 'Unknown'] as const).map(byHealth)}
      {(['failed', 'alarmed', 'drifting', 'busy', 'paused'] as const).map(byCondition)}
    </nav>
  );
}

function Instances({ filters }: { filters: Filters }) {
  const offset = Math.max(0, Number.parseInt(useValue(route).query.get('offset') ?? '') || 0);
  const [picked, setPicked] = useState<ReadonlySet<string>>(new Set());
  const fleet = useLive(
    request('GET /gybe/v1/overview/instances', {
      query: { ...filters, sort: 'standing', offset, limit: PAGE_ROWS },
    }),
  );
  const ids = [...picked];
  const tools = (
    <>
      {Object.values(filters).some(Boolean) && <a href="#/fleet">Clear filters</a>}
      <SelectAll rows={fleet.data?.items ?? []} picked={picked} onPick={setPicked} />
      <Action
        label={ids.length > 0 ? `Roll out to ${ids.length}` : 'Roll out'}
        dialog={(props) => <StartRolloutDialog {...props} ids={ids} selector={filters.selector} />}
      />
      <input
        id="selector"
        aria-label="Filter by label"
        placeholder="Labels, as in tier=edge"
        spellcheck={false}
        key={filters.selector}
        defaultValue={filters.selector}
        onChange={({ currentTarget }) => replaceRoute(narrowed({ selector: currentTarget.value }))}
      />
      <Search value={filters.search} />
    </>
  );
  const go = (to: number) => replaceRoute(here({ offset: to || undefined }));
  return (
    <Card title="Instances" actions={tools}>
      <Loaded live={fleet}>
        {({ items, total }) => (
          <>
            <InstanceTable rows={items} picked={picked} onPick={setPicked} />
            <OffsetPager offset={offset} total={total} go={go} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Search({ value }: { value: string }) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (route.value.query.has('search')) field.current?.focus();
  }, []);
  return (
    <input
      ref={field}
      id="search"
      type="search"
      aria-label="Search the fleet"
      placeholder="Search by name, id, Pod or server"
      maxLength={255}
      value={value}
      onInput={({ currentTarget }) => replaceRoute(narrowed({ search: currentTarget.value }))}
    />
  );
}

interface TableProps {
  rows: InstanceSummary[];
  /** The ids of those that are ticked for a rollout, on any page. */
  picked: ReadonlySet<string>;
  onPick: (picked: ReadonlySet<string>) => void;
}

/** A rollout has only running instances of the caller's own project. */
function mayPick({ project, instantiationState }: InstanceSummary, caller: Caller | undefined) {
  return project === caller?.project && instantiationState === 'INSTANTIATED';
}

function SelectAll({ rows, picked, onPick }: TableProps) {
  const { caller } = useContext(Shell);
  const ids = picked.size > 0 ? [] : rows.filter((row) => mayPick(row, caller)).map(({ id }) => id);
  return (
    <ActionButton
      label={picked.size > 0 ? 'Select none' : 'Select these'}
      obstacle={picked.size + ids.length === 0 && 'None is a running instance of your project.'}
      onClick={() => onPick(new Set(ids))}
    />
  );
}

function InstanceTable({ rows, picked, onPick }: TableProps) {
  const { caller, overview } = useContext(Shell);
  const mayChange = useMayChange();
  const advice = (
    <>
      There is no instance yet. Deploy one from <a href="#/packages">a package</a>.
    </>
  );
  const toggle = (id: string) =>
    onPick(new Set(picked.has(id) ? [...picked].filter((one) => one !== id) : [...picked, id]));
  const tick = (row: InstanceSummary) => (
    <input
      type="checkbox"
      aria-label={`Select ${nameOf(row)}`}
      checked={picked.has(row.id)}
      disabled={!picked.has(row.id) && !mayPick(row, caller)}
      onChange={() => toggle(row.id)}
    />
  );
  return (
    <div class={mayChange ? 'fleet pickable' : 'fleet'}>
      <Table<InstanceSummary>
        rows={rows}
        empty={overview?.instances.total === 0 ? advice : 'No instance matches.'}
        columns={{
          Name: (instance) => (
            <>
              {mayChange && tick(instance)}
              <Lines under={<LabelList labels={instance.labels} />}>
                <InstanceLink id={instance.id} name={instance.vnfInstanceName} />
              </Lines>
            </>
          ),
          Health: (instance) => (
            <>
              <InstanceBadges instance={instance} />
              <Cause instance={instance} />
            </>
          ),
          Ready: ({ health: { ready = 0, desired = 0 } = {} }) =>
            desired > 0 && `${ready} of ${desired}`,
          VIM: ({ vim }) => vim?.name,
          Product: ({ vnfProductName, vnfSoftwareVersion }) => (
            <Lines under={vnfSoftwareVersion}>{vnfProductName}</Lines>
          ),
          ...useProjectColumn(),
        }}
      />
    </div>
  );
}
