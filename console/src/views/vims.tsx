import type { ReplyOf } from '@gybe/api-server';
import { useEffect, useState } from 'preact/hooks';
import { send, type ApiError } from '../api/client.js';
import { useLive } from '../api/live.js';
import { request, type Vim } from '../api/routes.js';
import { useValue } from '../observable.js';
import { Badge } from '../parts/badge.js';
import { SilentSince } from '../parts/cause.js';
import { LabelList } from '../parts/labels.js';
import { Card, Loaded, Page } from '../parts/page.js';
import { OffsetPager } from '../parts/pager.js';
import { Lines, Table, useProjectColumn, type Columns } from '../parts/table.js';
import { sharesOfFleet, Tally } from '../parts/tally.js';
import { Ago } from '../parts/time.js';
import { here, replaceRoute, route, withQuery } from '../route.js';

const PAGE_VIMS = 20;
const POLL_MS = 5000;
/** Each check is a login. */
const CHECK_MS = 30_000;
/** A browser has six connections to a server, and a silent VIM holds one for seconds. */
const CHECKS_AT_ONCE = 3;

const TYPES: Record<string, string | undefined> = {
  kubernetes: 'Kubernetes',
  openstack: 'OpenStack',
  sandbox: 'Sandbox',
};

type Check = ReplyOf<'GET /gybe/v1/vims/{id}/status'> | ApiError;

export function VimsView() {
  const offset = Math.max(0, Number.parseInt(useValue(route).query.get('offset') ?? '') || 0);
  const live = useLive(
    request('GET /gybe/v1/overview/vims', { query: { offset, limit: PAGE_VIMS } }),
    POLL_MS,
  );
  const checks = useChecks(live.data?.items ?? []);
  const columns: Columns<Vim> = {
    Name: ({ id, name, isDefault, labels }) => (
      <Lines under={<LabelList labels={labels} />}>
        <a href={withQuery('#/fleet', { vim: id })}>{name}</a>{' '}
        {isDefault && <span class="muted">default</span>}
      </Lines>
    ),
    State: (vim) => <Answer vim={vim} check={checks.get(vim.id)} />,
    Instances: ({ standings }) => {
      const shares = sharesOfFleet(standings);
      return shares.length > 0 ? <Tally shares={shares} /> : <span class="muted">None</span>;
    },
    Type: ({ type = '', host, project }) => (
      <Lines under={project === undefined ? 'Not registered' : host}>{TYPES[type] ?? type}</Lines>
    ),
    ...useProjectColumn(),
  };
  const advice = (
    <>
      There is no VIM yet. <code>gybe vim add</code> registers one.
    </>
  );
  const go = (to: number) => replaceRoute(here({ offset: to || undefined }));
  return (
    <Page title="VIMs" summary="The clusters and clouds that instances run on.">
      <Card title="Clusters and clouds">
        <Loaded live={live}>
          {({ items, total }) => (
            <>
              <Table rows={items} columns={columns} empty={advice} />
              <OffsetPager offset={offset} total={total} size={PAGE_VIMS} go={go} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

/** A follower that has lost the VIM counts for more than a login that may be half a minute old. */
function Answer({ vim: { silentSince }, check }: { vim: Vim; check: Check | undefined }) {
  const detail = check instanceof Error ? check.message : check?.detail;
  if (silentSince) {
    return (
      <Lines
        under={
          <>
            It has <SilentSince time={silentSince} />. {detail}
          </>
        }
      >
        <Badge tone="bad">Does not answer</Badge>
      </Lines>
    );
  }
  if (!check) return <Badge tone="busy">Checking</Badge>;
  if (check instanceof Error) {
    return (
      <Lines under={detail}>
        <Badge tone="warn">Unknown</Badge>
      </Lines>
    );
  }
  return (
    <Lines
      under={
        <>
          Checked <Ago time={check.checkedAt} />. {detail}
        </>
      }
    >
      {check.answers ? <Badge tone="good">Answers</Badge> : <Badge tone="bad">Cannot log in</Badge>}
    </Lines>
  );
}

/** Checks the VIMs again and again while the tab can be seen, and at once if one comes or goes. */
function useChecks(vims: Vim[]): ReadonlyMap<string, Check> {
  const [checks, setChecks] = useState<ReadonlyMap<string, Check>>(new Map());
  const which = vims.map(({ id, silentSince = '' }) => id + silentSince).toSorted();
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const round = async () => {
      // Those that are known to be silent go last, so that they keep no other waiting.
      const queue = vims
        .toSorted((a, b) => Number(!b.silentSince) - Number(!a.silentSince))
        .values();
      const work = async () => {
        for (const { id } of queue) {
          const asked = request('GET /gybe/v1/vims/{id}/status', { params: { id } });
          const check = await send({ ...asked, signal }).then(
            ({ body }) => body,
            (error: unknown) => error as ApiError,
          );
          if (signal.aborted) return;
          setChecks((last) => new Map(last).set(id, check));
        }
      };
      if (!document.hidden) await Promise.all(Array.from({ length: CHECKS_AT_ONCE }, work));
      if (!signal.aborted)
        timer = setTimeout(() => void round(), document.hidden ? POLL_MS : CHECK_MS);
    };
    void round();
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [which.join()]);
  return checks;
}
