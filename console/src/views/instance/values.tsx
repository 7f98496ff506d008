import type { Revision } from '@gybe/sol-models';
import { useMayChange } from '../../actions/action.js';
import { keyPart } from '../../actions/values.js';
import { useLive } from '../../api/live.js';
import { request } from '../../api/routes.js';
import { Card, Empty, Loaded } from '../../parts/page.js';
import { Table } from '../../parts/table.js';
import { REVISION_POLL_MS, RevisionPicker, useChosen, useRevisions } from './history.js';

export function Values({ id }: { id: string }) {
  const live = useRevisions(id);
  if (!useMayChange()) return <Empty>Values are shown to operators and admins.</Empty>;
  return <Loaded live={live}>{(history) => <OfHistory id={id} history={history} />}</Loaded>;
}

function OfHistory({ id, history }: { id: string; history: Revision[] }) {
  const kept = history.filter(({ status }) => status !== 'terminated');
  const deployed = kept.find(({ status }) => status === 'deployed') ?? kept.at(-1);
  const revision = useChosen('revision', kept, deployed);
  if (revision === undefined) return <Empty>It is not deployed, so it has no values.</Empty>;
  const picker = (
    <RevisionPicker label="Revision" name="revision" history={kept} value={revision} />
  );
  return (
    <Card title="Values" actions={picker}>
      <OfRevision key={revision} id={id} revision={String(revision)} />
    </Card>
  );
}

function OfRevision(params: { id: string; revision: string }) {
  const live = useLive(
    request('GET /gybe/v1/vnf_instances/{id}/revisions/{revision}/values', { params }),
    REVISION_POLL_MS,
  );
  return (
    <Loaded live={live}>
      {({ values, request: asked }) => (
        <>
          <Table
            name="values"
            rows={leavesOf(values)}
            empty="This revision was given no values."
            columns={{ Key: ({ id }) => <code>{id}</code>, Value: ({ text }) => <pre>{text}</pre> }}
          />
          {asked && (
            <details class="padded ruled">
              <summary>The request that made it</summary>
              <pre>{JSON.stringify(asked, null, 2)}</pre>
            </details>
          )}
        </>
      )}
    </Loaded>
  );
}

/** Each has the key by which `helm --set` would name it. */
function leavesOf(value: unknown, key = ''): { id: string; text: string }[] {
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  if (entries.length === 0 && key) {
    return [{ id: key, text: typeof value === 'string' && value ? value : JSON.stringify(value) }];
  }
  return entries.flatMap(([name, child]) => {
    const step = Array.isArray(value) ? `[${name}]` : `.${keyPart(name)}`;
    return leavesOf(child, key ? key + step : step.slice(1));
  });
}
