import type { ReplyOf } from '@gybe/api-server';
import { useLive } from '../../api/live.js';
import { request } from '../../api/routes.js';
import { useValue } from '../../observable.js';
import { Icon } from '../../parts/badge.js';
import { Card, Loaded } from '../../parts/page.js';
import { OffsetPager } from '../../parts/pager.js';
import { sharesOfFleet, Tally } from '../../parts/tally.js';
import { Moment } from '../../parts/time.js';
import { here, pageOf, replaceRoute, route, turnPage } from '../../route.js';
import { narrowed, type Filters } from './filters.js';

const PAGE_GROUPS = 8;

type Group = ReplyOf<'GET /gybe/v1/overview/groups'>['items'][number];

/** Shows where the trouble is. A group narrows the list to its instances, and again widens it. */
export function Groups({ filters }: { filters: Filters }) {
  const address = useValue(route);
  const label = address.query.get('group') ?? '';
  const offset = Math.max(0, Number.parseInt(pageOf(address, 'groups')) || 0);
  // A comma between parentheses belongs to a set of values.
  const terms = filters.selector.split(/,(?![^()]*\))/).map((term) => term.trim());
  const isOwn = (term: string) => term.startsWith(`${label}=`) || term === `!${label}`;
  const others = terms.filter((term) => term && !isOwn(term));
  const unnarrowed = label ? { selector: others.join() } : { vim: '' };
  const live = useLive(
    request('GET /gybe/v1/overview/groups', {
      query: { ...filters, ...unnarrowed, label, offset, limit: PAGE_GROUPS },
    }),
  );

  const choiceOf = ({ key }: Group) => {
    if (!label) return key && { isChosen: key === filters.vim, changes: { vim: key } };
    const term = key === undefined ? `!${label}` : `${label}=${key}`;
    return { isChosen: terms.includes(term), changes: { selector: [...others, term].join() } };
  };
  const tile = (group: Group) => {
    const { isChosen = false, changes } = choiceOf(group) || {};
    const link = changes && narrowed(isChosen ? unnarrowed : changes);
    return <GroupTile key={group.key} {...{ group, label, link, isChosen }} />;
  };
  return (
    <Card title="Where" actions={<GroupBy label={label} keys={live.data?.labelKeys ?? []} />}>
      <Loaded live={live}>
        {({ items, total }) => (
          <>
            {items.length > 0 && <div class="groups">{items.map(tile)}</div>}
            <OffsetPager
              {...{ offset, total, size: PAGE_GROUPS }}
              go={(to) => turnPage('groups', to ? String(to) : '')}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function GroupBy({ label, keys }: { label: string; keys: string[] }) {
  return (
    <label class="row muted">
      Group by
      <select
        value={label}
        onChange={({ currentTarget }) => replaceRoute(here({ group: currentTarget.value }))}
      >
        <option value="">VIM</option>
        {[...new Set([...keys, label])].filter(Boolean).map((key) => (
          <option key={key} value={key}>
            Label {key}
          </option>
        ))}
      </select>
    </label>
  );
}

interface TileProps {
  group: Group;
  label: string;
  /** The instances that are on no VIM have none. */
  link: string | undefined;
  isChosen: boolean;
}

function GroupTile({ group: { name, standings, silentSince }, label, link, isChosen }: TileProps) {
  const shares = sharesOfFleet(standings);
  const tone = shares[0]?.tone ?? 'idle';
  const rest = label ? `No ${label}` : 'On no VIM yet';
  return (
    <a class={`group ${tone}`} href={link} aria-current={link ? isChosen : undefined}>
      <strong>
        <Icon name={tone} />
        {name === undefined ? rest : label ? `${label}=${name}` : name}
      </strong>
      <Tally shares={shares} />
      {silentSince && !label && (
        <small>
          Not answered since <Moment time={silentSince} />
        </small>
      )}
    </a>
  );
}
