import type { QueryOf } from '@gybe/api-server';
import type { ComponentChildren } from 'preact';
import { useLive } from '../api/live.js';
import { request, type ApiRequest, type Recent, type RecentKind } from '../api/routes.js';
import { useValue } from '../observable.js';
import { pageOf, route, turnPage, withQuery, type QueryValues } from '../route.js';
import { Loaded } from './page.js';
import { Pager } from './pager.js';

const MARKER = 'nextpage_opaque_marker';
/** A SOL013 page may have a thousand entries, so it is read less often than a summary. */
const BATCH_POLL_MS = 5000;

/** The markers that led to the present part of a list. They are kept in the address. */
function useTrail(list: string) {
  const markers = pageOf(useValue(route), list).split(' ').filter(Boolean);
  const marker = markers.at(-1);
  const turnTo = (trail: string[]) => () => turnPage(list, trail.join(' '));
  return {
    marker,
    turns: (next: string | undefined) => ({
      back: marker ? turnTo(markers.slice(0, -1)) : undefined,
      forward: next && next !== marker ? turnTo([...markers, next]) : undefined,
    }),
  };
}

interface RecentProps<Kind extends RecentKind> {
  of: Kind;
  query: QueryOf<`GET /gybe/v1/overview/${Kind}`, QueryValues[string]>;
  children: (items: Recent<Kind>['items']) => ComponentChildren;
}

/** The latest of something, with a way to the older ones. */
export function RecentList<Kind extends RecentKind>({ of, query, children }: RecentProps<Kind>) {
  const kind: RecentKind = of;
  const first = request(`GET /gybe/v1/overview/${kind}`, { query: query as QueryValues });
  const { marker, turns } = useTrail(kind);
  const live = useLive({ ...first, path: withQuery(first.path, { before: marker }) });
  return (
    <Loaded live={live}>
      {({ items, next }) => (
        <>
          {children(items)}
          <Pager {...turns(next)} words={['Newer', 'Older']} />
        </>
      )}
    </Loaded>
  );
}

interface BatchProps<Body> {
  /** The request for the first batch. */
  of: ApiRequest<Body>;
  everyMs?: number;
  children: (body: Body) => ComponentChildren;
}

/** The last part of its path, which tells the lists of one view apart. */
function resourceOf({ path }: ApiRequest): string {
  return path.split('?')[0]?.split('/').at(-1) ?? '';
}

/** A resource that SOL013 pages, one batch at a time. */
export function Batches<Body>({ of, everyMs = BATCH_POLL_MS, children }: BatchProps<Body>) {
  const { marker, turns } = useTrail(resourceOf(of));
  const live = useLive({ ...of, path: withQuery(of.path, { [MARKER]: marker }) }, everyMs);
  // Only the marker is taken: the link's host may not be the one by which this page was reached.
  const link = /<(.*)>/.exec(live.headers?.get('Link') ?? '')?.[1];
  const next = link && (new URL(link).searchParams.get(MARKER) ?? undefined);
  return (
    <>
      <Loaded key={marker} live={live}>
        {children}
      </Loaded>
      <Pager {...turns(next)} words={['Previous batch', 'Next batch']}>
        The list is too long to read at once.
      </Pager>
    </>
  );
}
