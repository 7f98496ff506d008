import type { InstanceObject, ObjectEvent, ObjectTree, VnfInstance } from '@gybe/sol-models';
import type { ComponentChildren } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { ActionButton, useMayChange } from '../../actions/action.js';
import { HealDialog } from '../../actions/heal.js';
import { useLive } from '../../api/live.js';
import { request } from '../../api/routes.js';
import { Badge, Notice } from '../../parts/badge.js';
import { Card, Loaded } from '../../parts/page.js';
import { HealthBadge } from '../../parts/status.js';
import { Lines, Table } from '../../parts/table.js';
import { Ago } from '../../parts/time.js';
import { withQuery } from '../../route.js';
import { Shell } from '../../shell/context.js';
import { counted } from '../../words.js';

/** Each reading goes to the VIM. */
const POLL_MS = 3000;
const PAGE_EVENTS = 5;

interface Props {
  instance: VnfInstance;
  /** Why nothing can be healed now. */
  obstacle: string | undefined;
  /** It goes between the objects and their events. */
  children: ComponentChildren;
}

/** An instance's objects as its VIM has them now, and what has lately happened to them. */
export function Objects({ instance, obstacle, children }: Props) {
  const { caller } = useContext(Shell);
  // Kept here, as the dialog must outlast the row of the VNFC that it replaces.
  const [healing, setHealing] = useState<string>();
  const live = useLive(
    request('GET /gybe/v1/vnf_instances/{id}/objects', { params: { id: instance.id } }),
    POLL_MS,
  );
  const toModel = caller?.seesAllProjects && (
    <a href={withQuery('#/model', { instance: instance.id })}>In the cluster model</a>
  );
  return (
    <>
      <Card title="Objects" actions={toModel}>
        <Loaded live={live}>
          {({ objects, notes }) => (
            <>
              {notes.map((note) => (
                <Notice tone="warn">{note}</Notice>
              ))}
              <Tree objects={objects} obstacle={obstacle} onHeal={setHealing} />
            </>
          )}
        </Loaded>
        {healing && (
          <HealDialog instance={instance} vnfcId={healing} onClose={() => setHealing(undefined)} />
        )}
      </Card>
      {children}
      {live.data?.isLive && <Events {...live.data} />}
    </>
  );
}

/** `branches` says, for each of its owners but the first and then for itself, whether more follow. */
type Row = InstanceObject & { branches: boolean[] };

const ORDER = ['Degraded', 'Unknown', 'Progressing'];

/** Among siblings the unwell come first, so that they are on the first page. */
function rowsOf(objects: InstanceObject[]): Row[] {
  const children = Map.groupBy(objects, ({ parentId }) => parentId);
  const rank = ({ health }: InstanceObject) => ORDER.indexOf(health?.state ?? '') + 1 || Infinity;
  const below = (parentId: string | undefined, above?: boolean[]): Row[] =>
    (children.get(parentId) ?? [])
      .toSorted((a, b) => rank(a) - rank(b) || 0)
      .flatMap((object, index, all) => {
        const branches = above ? [...above, index < all.length - 1] : [];
        return [{ ...object, branches }, ...below(object.id, branches)];
      });
  return below(undefined);
}

interface TreeProps extends Pick<Props, 'obstacle'> {
  objects: InstanceObject[];
  onHeal: (vnfcId: string) => void;
}

function Tree({ objects, obstacle, onHeal }: TreeProps) {
  const heal = ({ vnfcId, presence }: Row) =>
    vnfcId &&
    !presence && (
      <ActionButton label="Replace" obstacle={obstacle} onClick={() => onHeal(vnfcId)} />
    );
  return (
    <div class="tree">
      <Table<Row>
        name="objects"
        rows={rowsOf(objects)}
        empty="It has nothing in a VIM."
        columns={{
          Object: (row) => <Name {...row} />,
          Health: (row) => <State {...row} />,
          Restarts: ({ restarts }) => (restarts ? <strong>{restarts}</strong> : restarts),
          Node: ({ host }) => host && <Host {...host} />,
          ...(useMayChange() && { Action: heal }),
        }}
      />
    </div>
  );
}

function Name({ kind, name, images = [], branches }: Row) {
  return (
    <>
      {branches.map((goesOn, depth) => (
        <span
          class={`branch ${goesOn ? 'goes-on' : ''} ${depth === branches.length - 1 ? 'own' : ''}`}
        />
      ))}
      <div>
        <span class="kind">{kind}</span> <code>{name}</code>
        {images.length > 0 && <small>{images.join(', ')}</small>}
      </div>
    </>
  );
}

function State({ health, presence, ready, desired }: Row) {
  const isTold = presence === 'Missing' ? health !== undefined : health?.reason === presence;
  return (
    <Lines under={health?.message}>
      <span class="row">
        {health && <HealthBadge {...health} />}
        {presence && !isTold && <Badge tone="warn">{presence}</Badge>}
        {!health && !presence && <span class="muted">Present</span>}
        {desired !== undefined && (
          <span class="muted">
            {ready} of {desired} ready
          </span>
        )}
      </span>
    </Lines>
  );
}

function Host({ name, isReady, isCordoned }: NonNullable<InstanceObject['host']>) {
  return (
    <span class="row tight">
      {name} {isReady === false && <Badge tone="bad">Not ready</Badge>}
      {isCordoned && <Badge tone="warn">Cordoned</Badge>}
    </span>
  );
}

function Events({ objects, events }: ObjectTree) {
  const names = new Map(objects.map(({ id, kind, name }) => [id, `${kind} ${name}`]));
  return (
    <Card title="Recent events">
      <Table<ObjectEvent & { id: string }>
        name="events"
        rows={events.map((event, index) => ({ ...event, id: String(index) }))}
        pageRows={PAGE_EVENTS}
        empty="The cluster has no event about these objects."
        columns={{
          Reason: ({ isWarning, reason }) =>
            isWarning ? <Badge tone="warn">{reason}</Badge> : <span class="whole">{reason}</span>,
          Message: ({ objectId, message }) => (
            <div class="wide">
              <Lines under={names.get(objectId)}>{message}</Lines>
            </div>
          ),
          'Last seen': ({ lastSeenAt, count }) => (
            <Lines under={count > 1 && counted(count, 'time')}>
              <Ago time={lastSeenAt} />
            </Lines>
          ),
        }}
      />
    </Card>
  );
}
