import { Observable } from './observable.js';

// All that a view shows is in the URL's fragment, so a link to it can be handed to a colleague.

export type QueryValues = Record<string, string | number | readonly string[] | undefined>;

export interface Route {
  /** The decoded parts of the path. */
  parts: string[];
  query: URLSearchParams;
}

export const route = new Observable(readRoute());
addEventListener('hashchange', () => route.set(readRoute()));

function readRoute(): Route {
  const [path = '', query] = location.hash.slice(1).split('?');
  // Unlike `decodeURIComponent`, this does not throw on a link that was cut short.
  const decode = (part: string) => new URLSearchParams(`part=${part}`).get('part') ?? '';
  return { parts: path.split('/').filter(Boolean).map(decode), query: new URLSearchParams(query) };
}

/** A template tag that keeps each value inside its own part of the path. */
export function path(texts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(texts, ...values.map(encodeURIComponent));
}

/** Leaves out the parameters that are empty. */
export function withQuery(base: string, parameters: QueryValues): string {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => (value === '' ? [] : [[name, String(value)]])),
  );
  return pairs.length > 0
    ? `${base}${base.includes('?') ? '&' : '?'}${new URLSearchParams(pairs).toString()}`
    : base;
}

/** The start of the parameters that say at which page each of a view's lists is. */
const PAGE = 'page.';

/** A link to the present view with these parameters changed, and its lists at their beginnings. */
export function here(changes: QueryValues): string {
  const pages = [...route.value.query.keys()].filter((name) => name.startsWith(PAGE));
  return changed({ ...Object.fromEntries(pages.map((name) => [name, undefined])), ...changes });
}

/** Where the address says that this list is. At its beginning, that is empty. */
export function pageOf({ query }: Route, list: string): string {
  return query.get(PAGE + list) ?? '';
}

export function turnPage(list: string, page: string): void {
  location.hash = changed({ [PAGE + list]: page });
}

function changed(changes: QueryValues): string {
  const [base = ''] = location.hash.split('?');
  return withQuery(base || '#/', { ...Object.fromEntries(route.value.query), ...changes });
}

/** Goes there without adding to the history, as for each letter of a search. */
export function replaceRoute(link: string): void {
  history.replaceState(null, '', link);
  route.set(readRoute());
}
