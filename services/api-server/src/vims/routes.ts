import { callerOf } from '@gybe/service-kit';
import {
  checkAttribute,
  Fields,
  MAX_FILTER_VALUES,
  Problem,
  VimDocument,
  type FilterTerm,
  type ProblemDetails,
} from '@gybe/sol-models';
import { findVim, listVims, newId } from '@gybe/store';
import { Optional, Type } from '@sinclair/typebox';
import { command, CREATED } from '../routing/command.js';
import { fieldsOf, PAGE_QUERY, readPage, unset } from '../routing/listing.js';
import { selector, unchecked } from '../routing/query.js';
import { route } from '../routing/route.js';
import { known, prepareRegistration, prepareUpdate, removal, Vim } from './commands.js';
import { VimChanges, VimRegistration } from './registration.js';

// Tacker's VIM registry.

const Links = Type.Array(Fields({ rel: Type.String(), href: Type.String() }));
const Vims = Fields({ vims: Type.Array(VimDocument), vims_links: Optional(Links) });
const RegistryVersions = Fields({
  versions: Type.Array(Fields({ id: Type.String(), status: Type.String(), links: Links })),
});

const fields = unchecked(
  'Shows only this field, even if the schema requires others. It may be repeated',
);
const value = unchecked('A value to find. It may be repeated');
const SEARCH = {
  id: value,
  name: value,
  type: value,
  tenant_id: value,
  is_default: value,
  status: value,
};
const ignoredQuery = ['limit', 'marker', 'page_reverse', 'sort_key', 'sort_dir', 'verbose'];

export const VIM_ROUTES = [
  route(
    'GET /',
    {
      summary: "List the VIM registry's versions, by which Tacker's client finds it",
      role: 'anyone',
      reply: { RegistryVersions },
    },
    (_request, { base }) => ({
      versions: [{ id: 'v1.0', status: 'CURRENT', links: [{ rel: 'self', href: `${base}/v1.0` }] }],
    }),
  ),
  command(
    'POST /v1.0/vims',
    {
      summary: 'Register a VIM',
      role: 'admin',
      body: { VimRegistration },
      ...CREATED,
      reply: { Vim },
      transaction: 'register-vim',
    },
    ({ body, http }, context) => prepareRegistration(context, callerOf(http), newId(), body.vim),
  ),
  route(
    'GET /v1.0/vims',
    {
      summary: 'List VIMs',
      role: 'reader',
      query: { ...SEARCH, selector, fields, ...PAGE_QUERY },
      ignoredQuery,
      reply: { Vims },
    },
    async (request, { settings }) => {
      const { json, nextUrl } = await readPage(request, settings, {
        terms: searchTerms(request.url),
        read: (session, batch) => listVims(session, { ...batch, selector: request.query.selector }),
        select: fieldSelector(request.query.fields),
      });
      return {
        vims: JSON.parse(json) as VimDocument[],
        vims_links: nextUrl ? [{ rel: 'next', href: nextUrl }] : undefined,
      };
    },
  ),
  route(
    'GET /v1.0/vims/{id}',
    { summary: 'Read a VIM', role: 'reader', query: { fields }, ignoredQuery, reply: { Vim } },
    async ({ params: { id }, query, view }) => {
      const { document } = known(id, await view.read((session) => findVim(session, id)));
      return { vim: fieldSelector(query.fields)(document) };
    },
  ),
  command(
    'PUT /v1.0/vims/{id}',
    {
      summary: 'Change a VIM',
      role: 'admin',
      body: { VimChanges },
      reply: { Vim },
      transaction: 'update-vim',
    },
    ({ params, body, view, http }, context) =>
      prepareUpdate(context, callerOf(http), view, params.id, body.vim),
  ),
  command(
    'DELETE /v1.0/vims/{id}',
    { summary: 'Delete a VIM', role: 'admin', status: 204, transaction: 'delete-vim' },
    ({ params }) => removal(params.id),
  ),
];

function searchTerms({ searchParams }: URL): FilterTerm[] {
  if (searchParams.size > MAX_FILTER_VALUES) {
    throw new Problem(400, `The query has more than ${MAX_FILTER_VALUES} values.`);
  }
  return Object.keys(SEARCH)
    .filter((name) => searchParams.has(name))
    .map((name) => ({
      operator: 'in',
      path: [name],
      values: searchParams.getAll(name),
    }));
}

function fieldSelector(names: string[]): (vim: VimDocument) => VimDocument {
  for (const name of names) {
    checkAttribute({ ...fieldsOf(VimDocument), ...unset('project_id shared') }, [name], 'fields');
  }
  if (names.length === 0) return (vim) => vim;
  return (vim) =>
    Object.fromEntries(Object.entries(vim).filter(([name]) => names.includes(name))) as VimDocument;
}

/** What Tacker's client reads of an error under `/v1.0`. */
export function tackerError({ title = '', detail }: ProblemDetails) {
  return { TackerError: { type: title.replaceAll(' ', ''), message: detail, detail: '' } };
}
