import type { RolloutRequest } from '@gybe/sol-models';
import { useContext, useState } from 'preact/hooks';
import { useLive, type Live } from '../api/live.js';
import { request, type FleetPage } from '../api/routes.js';
import { Notice } from '../parts/badge.js';
import { Loaded } from '../parts/page.js';
import { path } from '../route.js';
import { Shell } from '../shell/context.js';
import { counted, formatNumber, nameOf } from '../words.js';
import { Confirm, type Closable } from './action.js';
import { Check, LinesField, SelectField, TextField } from './fields.js';
import { linesOf, useForm } from './form.js';
import { PackageField } from './package-field.js';
import { readValues, VALUES_HINT } from './values.js';

const NAMED_SITES = 12;
/** The API takes no more ids in one query. */
const MAX_PICKED = 100;

const DEFAULTS = {
  ...{ selector: '', vnfdId: '', values: '', reason: '', conditions: '' },
  ...{ waves: '1, 10%, 100%', soak: '5', onFailure: 'rollback' },
};
type Form = typeof DEFAULTS;

interface Props extends Closable {
  /** The instances that are ticked. Without any, a selector chooses them. */
  ids?: string[];
  selector?: string;
}

export function StartRolloutDialog({ ids = [], selector = '', onClose }: Props) {
  const { project = '' } = useContext(Shell).caller ?? {};
  const state = useForm({ ...DEFAULTS, selector });
  const { form, set, bind } = state;
  const [needsApproval, setNeedsApproval] = useState(false);
  const sites = ids.length > 0 ? { vnfInstanceIds: ids } : { selector: form.selector.trim() };
  const matches = useMatches(project, sites);
  const { body, problem } = ids.length > MAX_PICKED ? TOO_MANY : requestOf(form);
  return (
    <Confirm
      title="Start a rollout"
      verb="Start"
      request={
        body && request('POST /gybe/v1/rollouts', { body: { ...body, ...sites, needsApproval } })
      }
      isReady={Boolean(matches.data?.total) && !matches.error}
      onDone={({ body }) => (location.hash = path`#/rollouts/${(body as { id: string }).id}`)}
      onClose={onClose}
    >
      {ids.length === 0 && (
        <TextField
          label="Instances with these labels"
          placeholder="tier=edge"
          {...bind('selector')}
        />
      )}
      {sites.selector !== '' && <Matches key={sites.selector} live={matches} />}
      <PackageField
        project={project}
        products={matches.data?.items.map(({ vnfProductName }) => vnfProductName) ?? []}
        unset="The one that each site has"
        value={form.vnfdId}
        onChange={set('vnfdId')}
      />
      <LinesField
        label="Values"
        hint={`${VALUES_HINT} Each site keeps its others.`}
        {...bind('values')}
      />
      <TextField label="Reason, for the history" {...bind('reason')} />
      <Policy {...state} />
      <Check
        label="Wait for approval between waves"
        isOn={needsApproval}
        onChange={setNeedsApproval}
      />
      <small>Every site is previewed first. If one refuses the change, none is touched.</small>
      {problem && (
        <div class="in-sight">
          <Notice tone="warn">{problem}</Notice>
        </div>
      )}
    </Confirm>
  );
}

function Policy({ form, set, bind }: ReturnType<typeof useForm<keyof Form>>) {
  return (
    <>
      <div class="pair">
        <TextField label="Waves" hint="Running totals of sites." {...bind('waves')} />
        <TextField
          label="Soak"
          hint="Minutes for which a site must stay Healthy."
          {...bind('soak')}
        />
      </div>
      <SelectField
        label="If a site fails"
        value={form.onFailure}
        options={[
          ['rollback', 'Take every changed site back'],
          ['pause', 'Pause, and leave it to me'],
        ]}
        onChange={set('onFailure')}
      />
      <details>
        <summary>Gates from Prometheus</summary>
        <LinesField
          label="Conditions"
          hint="One a line. Each must hold for a site as its soak ends."
          placeholder="rate(errors_total{namespace=<<namespace>>}[2m]) < 0.01"
          {...bind('conditions')}
        />
      </details>
    </>
  );
}

type Draft = { body?: RolloutRequest; problem?: string };

const TOO_MANY: Draft = { problem: `Tick up to ${MAX_PICKED} instances, or choose them by label.` };

/** There is neither a request nor a problem until the form asks for a change. */
function requestOf(form: Form): Draft {
  const { vnfdId, reason, soak, onFailure } = form;
  const waves = form.waves.split(/[,\s]+/).filter(Boolean);
  if (waves.length === 0 || !waves.every((wave) => /^\d+%?$/.test(wave))) {
    return { problem: 'Waves are counts or percentages, as in 1, 10%, 100%.' };
  }
  if (!/^\d+(\.\d+)?$/.test(soak.trim())) return { problem: 'The soak is a number of minutes.' };
  const { additionalParams, problem } = readValues(form.values);
  if (problem !== undefined || (!vnfdId && !additionalParams)) return { problem };
  return {
    body: {
      change: { vnfdId: vnfdId || undefined, reason: reason || undefined, additionalParams },
      waves: waves.map((wave) => (wave.endsWith('%') ? wave : Number(wave))),
      soakSeconds: Math.round(60 * Number(soak)),
      onFailure: onFailure === 'pause' ? 'pause' : 'rollback',
      conditions: linesOf(form.conditions),
    },
  };
}

/** The running instances that a rollout would have. An answer about other sites is never given. */
function useMatches(project: string, sites: Pick<RolloutRequest, 'selector' | 'vnfInstanceIds'>) {
  const { selector, vnfInstanceIds: id } = sites;
  const health = ['Healthy', 'Progressing', 'Unknown', 'Degraded'];
  const query = { project, selector, id: id?.slice(0, MAX_PICKED), health, limit: NAMED_SITES };
  const asked = selector === '' ? undefined : request('GET /gybe/v1/overview/instances', { query });
  const live = useLive(asked);
  return asked && (live.error ?? live.path === asked.path) ? live : {};
}

function Matches({ live }: { live: Live<FleetPage> }) {
  return (
    <div class="preview" aria-live="polite">
      <Loaded live={live}>
        {({ items, total }) => (
          <p>
            <strong>{counted(total, 'running instance')}</strong>
            {total > 0 && `: ${items.map(nameOf).join(', ')}`}
            {total > items.length && ` and ${formatNumber(total - items.length)} more`}.
          </p>
        )}
      </Loaded>
    </div>
  );
}
