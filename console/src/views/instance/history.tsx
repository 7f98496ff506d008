import type { Revision, RevisionStatus, VnfInstance } from '@gybe/sol-models';
import { Action, useMayChange } from '../../actions/action.js';
import { ForgetDialog, RollBackDialog } from '../../actions/revisions.js';
import { useLive } from '../../api/live.js';
import { request } from '../../api/routes.js';
import { useValue } from '../../observable.js';
import { Badge, type Tone } from '../../parts/badge.js';
import { Diff } from '../../parts/diff.js';
import { Card, Empty, Loaded } from '../../parts/page.js';
import { Lines, Table } from '../../parts/table.js';
import { Ago } from '../../parts/time.js';
import { here, path, replaceRoute, route } from '../../route.js';
import { operationName } from '../../words.js';

/** A revision never changes, so it is read again only in case the last reading failed. */
export const REVISION_POLL_MS = 60_000;

/** To be deployed is not to be well, so none is green. */
const STATUSES: Record<RevisionStatus, [Tone, string]> = {
  pending: ['busy', 'Under way'],
  stuck: ['bad', 'Needs a decision'],
  deployed: ['busy', 'Deployed'],
  superseded: ['idle', 'Superseded'],
  'rolled-back': ['warn', 'Rolled back'],
  'half-made': ['bad', 'Half made'],
  failed: ['bad', 'Failed'],
  terminated: ['idle', 'Terminated'],
};

export function useRevisions(id: string) {
  return useLive(request('GET /gybe/v1/vnf_instances/{id}/revisions', { params: { id } }));
}

interface Props {
  instance: VnfInstance;
  obstacle: string | undefined;
}

export function History({ instance, obstacle }: Props) {
  const live = useRevisions(instance.id);
  const mayChange = useMayChange();
  return (
    <>
      <Card title="Revisions">
        <Loaded live={live}>
          {(history) => <Revisions history={history} instance={instance} obstacle={obstacle} />}
        </Loaded>
      </Card>
      {mayChange && live.data && <Comparison id={instance.id} history={live.data} />}
    </>
  );
}

function Revisions({ history, instance, obstacle }: Props & { history: Revision[] }) {
  const isHalfMade = history.some(({ status }) => status === 'half-made');
  const actions = (to: Revision) => (
    <span class="row tight">
      {(to.status === 'superseded' || (to.status === 'deployed' && isHalfMade)) && (
        <Action
          label="Roll back"
          obstacle={obstacle}
          dialog={(props) => <RollBackDialog {...props} instance={instance} to={to} />}
        />
      )}
      {to.status === 'superseded' && (
        <Action
          label="Forget"
          obstacle={obstacle}
          dialog={(props) => <ForgetDialog {...props} instance={instance} revision={to} />}
        />
      )}
    </span>
  );
  return (
    <Table<Revision & { id: string }>
      name="revisions"
      rows={history.map((each) => ({ ...each, id: String(each.revision) })).toReversed()}
      empty="It has never been deployed."
      columns={{
        Revision: ({ revision }) => <strong>Revision {revision}</strong>,
        Status: ({ status, error }) => (
          <Lines under={error}>
            <StatusBadge status={status} />
          </Lines>
        ),
        Version: ({ vnfSoftwareVersion, images = [] }) => (
          <Lines under={images.join(', ')}>{vnfSoftwareVersion}</Lines>
        ),
        Why: (revision) => (
          <Lines under={revision.reason}>
            <Origin {...revision} />
          </Lines>
        ),
        Made: ({ createdAt, requestedBy }) => (
          <Lines under={requestedBy && `by ${requestedBy}`}>
            <Ago time={createdAt} />
          </Lines>
        ),
        ...(useMayChange() && { Actions: actions }),
      }}
    />
  );
}

function StatusBadge({ status }: Pick<Revision, 'status'>) {
  const [tone, label] = STATUSES[status];
  if (status === 'deployed') return <span class="badge busy">{label}</span>;
  return <Badge tone={tone}>{label}</Badge>;
}

function Origin({ operation, operationId, rollbackTo }: Revision) {
  if (!operation || !operationId) return <>Found running</>;
  return (
    <a href={path`#/operations/${operationId}`}>
      {rollbackTo === undefined ? operationName(operation) : `Rollback to ${rollbackTo}`}
    </a>
  );
}

/** The revision that a parameter of the address names, or else `fallback`. */
export function useChosen(name: string, history: Revision[], fallback: Revision | undefined) {
  const asked = useValue(route).query.get(name);
  return (history.find(({ revision }) => String(revision) === asked) ?? fallback)?.revision;
}

interface PickerProps {
  label: string;
  /** The parameter of the address that it sets. */
  name: string;
  history: Revision[];
  value: number | undefined;
}

export function RevisionPicker({ label, name, history, value }: PickerProps) {
  return (
    <label class="row muted">
      {label}
      <select
        value={value}
        onChange={({ currentTarget }) => replaceRoute(here({ [name]: currentTarget.value }))}
      >
        {history.toReversed().map(({ revision, vnfSoftwareVersion, status }) => (
          <option key={revision} value={revision}>
            {revision}: {vnfSoftwareVersion}, {STATUSES[status][1].toLowerCase()}
          </option>
        ))}
      </select>
    </label>
  );
}

function Comparison({ id, history }: { id: string; history: Revision[] }) {
  const kept = history.filter(({ status }) => status !== 'terminated');
  const from = useChosen('from', kept, kept.at(-2));
  const to = useChosen('to', kept, kept.at(-1));
  if (from === undefined || to === undefined) return null;
  const pickers = (
    <>
      <RevisionPicker label="From" name="from" history={kept} value={from} />
      <RevisionPicker label="To" name="to" history={kept} value={to} />
    </>
  );
  return (
    <Card title="Compare" actions={pickers}>
      <Changes key={`${from} ${to}`} id={id} revision={String(from)} to={String(to)} />
    </Card>
  );
}

function Changes(params: { id: string; revision: string; to: string }) {
  const live = useLive(
    request('GET /gybe/v1/vnf_instances/{id}/revisions/{revision}/diff/{to}', { params }),
    REVISION_POLL_MS,
  );
  return (
    <Loaded live={live}>
      {({ diff }) =>
        diff ? (
          <div class="padded">
            <Diff text={diff} />
          </div>
        ) : (
          <Empty>They have the same objects.</Empty>
        )
      }
    </Loaded>
  );
}
