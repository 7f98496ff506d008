import { setImmediate } from 'node:timers/promises';
import type { Settings } from '@gybe/service-kit';
import {
  attributeSelector,
  checkAttribute,
  filterMatcher,
  parseFilter,
  Problem,
  type Attributes,
  type FilterTerm,
} from '@gybe/sol-models';
import type { BatchQuery, BatchReader, Session, StoreView } from '@gybe/store';
import type { TObject } from '@sinclair/typebox';
import type { Response } from 'express';
import type { ApiContext } from '../context.js';
import { sendJsonText, sendStream, shownTo } from './http.js';
import { unchecked } from './query.js';
import {
  requestReader,
  type ApiRequest,
  type Contract,
  type Declaration,
  type Exact,
  type QueryNameOf,
  type ReplyOf,
  type Route,
} from './route.js';

const BATCH_ROWS = 200;

/** A page of large entries ends early, once its JSON is this long. */
const PAGE_CHARACTERS = 8 * 2 ** 20;

export const MARKER = 'nextpage_opaque_marker';

/** The `query` and the `headers` of any route that answers in pages. */
export const PAGE_QUERY = {
  [MARKER]: unchecked("Where a later page begins, from the last one's link"),
};
export const NEXT_PAGE = { Link: 'The next page, while more remain' };

const SELECTORS = {
  all_fields: unchecked('Shows every attribute'),
  fields: unchecked('Attributes to show besides the default ones'),
  exclude_fields: unchecked('Shows all but these attributes, even if the schema requires them'),
  exclude_default: unchecked('Leaves the large attributes out'),
};

const LIST_QUERY = {
  filter: unchecked('Terms such as `(eq,id,1)`, joined by `;`'),
  ...SELECTORS,
  all_records: unchecked('`yes` joins all the pages into one reply'),
  ...PAGE_QUERY,
};

interface ListingDeclaration extends Declaration {
  /** The schema of one entry. */
  reply: Record<string, TObject>;
  /** Filters and selectors may name any path below the entry's fields. This adds to or narrows that. */
  attributes?: Attributes;
  excludedByDefault?: readonly string[];
  /** A query with no selector gets `all_fields`, where SOL013 has `exclude_default`. */
  isWholeByDefault?: boolean;
}

/**
 * Declares the GET of a collection, with SOL013's filter, attribute selectors and paging. `read`
 * gives a batch of whole entries in the order of their ids or its reverse, and filters are applied
 * to those.
 */
export function listing<const Name extends `GET ${string}`, D extends ListingDeclaration>(
  name: Name,
  declaration: Exact<D, ListingDeclaration>,
  read: NoInfer<
    (
      session: Session,
      batch: BatchQuery,
      context: ApiContext,
      request: ApiRequest<Name, D>,
    ) => Promise<(ReplyOf<D> & { id: string })[]>
  >,
): Route<Name, Contract<QueryNameOf<D> | keyof typeof LIST_QUERY, undefined, ReplyOf<D>[]>> {
  const { reply, excludedByDefault = [], isWholeByDefault }: ListingDeclaration = declaration;
  const attributes = { ...fieldsOf(...Object.values(reply)), ...declaration.attributes };
  const readRequest = requestReader<Name, D>(declaration);
  const query = { ...LIST_QUERY, ...declaration.query };
  return {
    name,
    declaration: { ...declaration, query, isList: true, headers: NEXT_PAGE },
    async serve(http, response, context) {
      const request = readRequest(http, response, context);
      const given = request.url.searchParams;
      const filters = given.getAll('filter');
      const terms = filters.length > 0 ? parseFilter(filters.join(';')) : [];
      const isWhole = isWholeByDefault && !Object.keys(SELECTORS).some((key) => given.has(key));
      const select = attributeSelector(given, isWhole ? [] : excludedByDefault);
      for (const { path } of terms) checkAttribute(attributes, path, 'filter');
      checkSelectors(given, attributes);
      // Filters see what the caller may see, or they could spell out the rest.
      const readShown: BatchReader<{ id: string }> = async (session, batch) =>
        (await read(session, batch, context, request)).map((entry) => shownTo(http, entry));
      const pageAt = (url: URL) =>
        readPage({ ...request, url }, context.settings, { terms, read: readShown, select });

      const page = await pageAt(request.url);
      if (page.nextUrl && given.get('all_records') === 'yes') {
        response.setHeader('Content-Type', 'application/json');
        await sendStream(response, joined(page, pageAt));
        return;
      }
      linkToNext(response, page.nextUrl);
      sendJsonText(response, page.json);
    },
  };
}

/** The fields of objects as attributes, below which any name may follow. */
export function fieldsOf(...schemas: TObject[]): Attributes {
  const names = schemas.flatMap(({ properties }) => Object.keys(properties));
  return Object.fromEntries(names.map((name) => [name, true]));
}

/** Attributes of ETSI's that Gybe never sets, as lines of words. A filter on one matches nothing. */
export function unset(...lines: string[]): Attributes {
  return Object.fromEntries(lines.flatMap((line) => line.split(' ')).map((name) => [name, true]));
}

export function linkToNext(response: Response, nextUrl: string | undefined): void {
  if (nextUrl) response.setHeader('Link', `<${nextUrl}>;rel="next"`);
}

function checkSelectors(query: URLSearchParams, attributes: Attributes): void {
  for (const parameter of ['fields', 'exclude_fields']) {
    const paths = query.getAll(parameter).flatMap((list) => list.split(','));
    for (const path of paths) checkAttribute(attributes, path.split('/'), parameter);
  }
  if (!['yes', 'no'].includes(query.get('all_records') ?? 'no')) {
    throw new Problem(400, "'all_records' must be yes or no.");
  }
}

/** One array of all the pages, of which only one is in memory at a time. */
async function* joined(first: Page, pageAt: (url: URL) => Promise<Page>): AsyncGenerator<string> {
  let page = first;
  yield page.json.slice(0, -1);
  while (page.nextUrl) {
    page = await pageAt(new URL(page.nextUrl));
    if (page.json !== '[]') yield `,${page.json.slice(1, -1)}`;
  }
  yield ']';
}

interface Scan<Entry> {
  terms: FilterTerm[];
  read: BatchReader<Entry>;
  /** What the page shows of an entry that matches. */
  select: (entry: Entry) => unknown;
}

interface Page {
  /** An array. */
  json: string;
  nextUrl?: string;
}

/** Reads the page that the URL's marker names. The scan ends early if the client has gone. */
export async function readPage<Entry extends { id: string }>(
  { url, view, response }: { url: URL; view: StoreView; response: Response },
  settings: Settings,
  { terms, read, select }: Scan<Entry>,
): Promise<Page> {
  const matches = filterMatcher(terms);
  const next = new URL(url);
  const shown: string[] = [];
  let characters = 0;
  const page = (nextUrl?: string) => ({ json: `[${shown.join(',')}]`, nextUrl });

  let after = url.searchParams.get(MARKER) ?? undefined;
  let lastShown = '';
  while (!response.destroyed) {
    const batch = await view.read((session) => read(session, { after, limit: BATCH_ROWS, terms }));
    for (const entry of batch.filter(matches)) {
      if (shown.length === settings.pageSize || characters >= PAGE_CHARACTERS) {
        next.searchParams.set(MARKER, lastShown);
        return page(next.href);
      }
      const json = JSON.stringify(select(entry));
      shown.push(json);
      characters += json.length;
      lastShown = entry.id;
    }
    if (batch.length < BATCH_ROWS) break;
    after = batch.at(-1)?.id;
    // SQLite answers without I/O, so a long scan would otherwise keep other requests waiting.
    await setImmediate();
  }
  return page();
}
