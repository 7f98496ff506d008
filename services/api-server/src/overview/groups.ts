import { checkLabel, Fields, MapOf, Standings, Time } from '@gybe/sol-models';
import {
  byTrouble,
  groupFleet,
  listLabelKeys,
  listLabelled,
  listVimNames,
  outlineVims,
  type Group,
} from '@gybe/store';
import { Optional, Type } from '@sinclair/typebox';
import { text } from '../routing/query.js';
import { route } from '../routing/route.js';
import { PAGE, SELECTION, selectionOf } from './selection.js';
import { toTime } from './summaries.js';

const condition = {
  /** Each instance counts once, under the worst that holds for it. */
  standings: Standings,
  /** Set while the follower of one of the instances gets no answer from its VIM. */
  silentSince: Optional(Time),
};

const FleetGroups = Fields({
  /** The worst come first. One without a `key` has the instances with no VIM, or not the label. */
  items: Type.Array(
    Fields({ key: Optional(Type.String()), name: Optional(Type.String()), ...condition }),
  ),
  total: Type.Integer(),
  /** What else the fleet can be grouped by. */
  labelKeys: Type.Array(Type.String()),
});

const VimPage = Fields({
  items: Type.Array(
    Fields({
      id: Type.String(),
      name: Type.String(),
      type: Optional(Type.String()),
      host: Optional(Type.String()),
      /** Only a registered VIM has this. Any other is named by instances' own connections. */
      project: Optional(Type.String()),
      vimType: Optional(Type.String()),
      isDefault: Optional(Type.Boolean()),
      /** Where a deployment goes unless it names another. */
      namespace: Optional(Type.String()),
      labels: MapOf(Type.String()),
      ...condition,
    }),
  ),
  total: Type.Integer(),
});

const byName = new Intl.Collator('en', { numeric: true });

export const GROUP_ROUTES = [
  route(
    'GET /gybe/v1/overview/groups',
    {
      summary: 'Count the fleet by VIM, or by a label',
      role: 'reader',
      query: { label: text('The key to group by, in place of the VIM'), ...SELECTION, ...PAGE },
      reply: { FleetGroups },
    },
    ({ query: { label, offset, limit, ...selection }, view }) =>
      view.read(async (session) => {
        if (label !== undefined) checkLabel(label);
        const groups = await groupFleet(session, selectionOf(selection), label);
        const vims = label === undefined ? await listVimNames(session) : [];
        const shown = worstFirst(groups, vims).slice(offset, offset + limit);
        const ids = label === undefined ? shown.flatMap(({ key }) => key ?? []) : [];
        const outlines = await outlineVims(session, ids);
        const items = shown.map(({ key, ...group }) => ({
          key: key ?? undefined,
          name: outlines.find(({ id }) => id === key)?.name ?? key ?? undefined,
          ...conditionOf(group),
        }));
        return { items, total: groups.length, labelKeys: await listLabelKeys(session) };
      }),
  ),
  route(
    'GET /gybe/v1/overview/vims',
    {
      summary: 'List the VIMs that are registered or in use, with the worst first',
      role: 'reader',
      query: PAGE,
      reply: { VimPage },
    },
    ({ query: { offset, limit }, view }) =>
      view.read(async (session) => {
        const registered = await listVimNames(session);
        const groups = new Map<string | null, Group>([
          ...registered.map(({ id }) => [id, { key: id, standings: {} }] as const),
          ...(await groupFleet(session, {})).map((group) => [group.key, group] as const),
        ]);
        groups.delete(null);
        const shown = worstFirst([...groups.values()], registered).slice(offset, offset + limit);
        const ids = shown.flatMap(({ key }) => key ?? []);
        const labelled = await listLabelled(session, 'vims', { ids });
        const items = (await outlineVims(session, ids)).map((vim) => ({
          ...vim,
          labels: labelled.find(({ id }) => id === vim.id)?.labels ?? {},
          ...conditionOf(groups.get(vim.id) ?? { standings: {} }),
        }));
        return { items, total: groups.size };
      }),
  ),
];

function worstFirst(groups: Group[], vims: { id: string; name: string }[]): Group[] {
  const names = new Map<string | null, string>(vims.map(({ id, name }) => [id, name]));
  const nameOf = ({ key }: Group) => names.get(key) ?? key ?? '';
  const isRest = ({ key }: Group) => Number(key === null);
  return groups.sort(
    (a, b) => byTrouble(a, b) || isRest(a) - isRest(b) || byName.compare(nameOf(a), nameOf(b)),
  );
}

function conditionOf({ standings, silentSince }: Omit<Group, 'key'>) {
  return { standings, silentSince: silentSince === undefined ? undefined : toTime(silentSince) };
}
