import type { FlavourOffer, InstantiateVnfRequest, VnfInstance } from '@gybe/sol-models';
import { useEffect, useRef, useState } from 'preact/hooks';
import { send, type ApiError } from '../api/client.js';
import { useLive, type Live } from '../api/live.js';
import { request, type CatalogueEntry, type Vim } from '../api/routes.js';
import { Notice } from '../parts/badge.js';
import { Loaded } from '../parts/page.js';
import { nameOf, packageName } from '../words.js';
import type { Closable } from './action.js';
import { LinesField, SelectField, TextField } from './fields.js';
import { pairsOf, useForm } from './form.js';
import { Launch } from './launch.js';
import { followOperation } from './planned.js';
import { Procedure } from './procedure.js';
import { VALUES_HINT, valuesOf } from './values.js';

/** A package's content never changes. */
const FLAVOURS_POLL_MS = 60_000;
const VIMS_AT_ONCE = 200;

const BLANK = {
  ...{ name: '', labels: '', vim: '', flavour: '', level: '' },
  ...{ way: '0', namespace: '', values: '', more: '' },
};
type Form = typeof BLANK;
type Way = FlavourOffer['ways'][number];

interface Props extends Closable {
  entry: CatalogueEntry;
  /** One that is not deployed. Without it, a new one is made. */
  instance?: VnfInstance;
}

export function DeployDialog({ entry, instance, onClose }: Props) {
  const state = useForm({ ...BLANK, name: instance?.vnfInstanceName ?? '' });
  const { form, bind } = state;
  const flavours = useLive(
    request('GET /gybe/v1/vnf_packages/{id}/flavours', { params: { id: entry.id } }),
    FLAVOURS_POLL_MS,
  );
  const vims = useVimsOf(entry.project);
  const choice = choose(form, flavours.data ?? [], vims.data ?? []);
  const launches = useRef(new Map<string, Launch>()).current;

  const run = async () => {
    const order = {
      ...{ id: instance?.id, name: form.name.trim(), project: entry.project },
      vnfdId: entry.vnfdId ?? '',
      labels: pairsOf(form.labels.split(/[,\s]+/).filter(Boolean), 'Labels'),
      instantiation: instantiationOf(form, choice),
    };
    const key = JSON.stringify(order);
    const launch = launches.get(key) ?? new Launch(order);
    launches.set(key, launch);
    followOperation(await launch.run());
  };
  const isNamed = instance !== undefined || form.name.trim() !== '';
  return (
    <Procedure
      title={`Deploy ${instance ? nameOf(instance) : packageName(entry)}`}
      verb="Deploy"
      isReady={isNamed && choice.way !== undefined && choice.vim !== undefined}
      {...{ run, onClose }}
    >
      {!instance && (
        <div class="pair">
          <TextField label="Name" {...bind('name')} />
          <TextField label="Labels" placeholder="tier=edge, region=north" {...bind('labels')} />
        </div>
      )}
      <Loaded live={flavours}>
        {(offers) => (
          <Loaded live={vims}>{() => <Settings {...{ state, choice, offers }} />}</Loaded>
        )}
      </Loaded>
    </Procedure>
  );
}

type Choice = ReturnType<typeof choose>;

/** What the form says, with a default for all that it leaves open. */
function choose(form: Form, offers: FlavourOffer[], all: Vim[]) {
  const flavour = offers.find(({ id }) => id === (form.flavour || 'default')) ?? offers[0];
  const way = flavour?.ways[Number(form.way)] ?? flavour?.ways[0];
  const unfit = way?.format === 'stack' ? 'kubernetes' : 'openstack';
  const vims = all.filter(({ type }) => type !== unfit);
  // Of several VIMs, none is picked by chance.
  const fallback = vims.length === 1 ? vims[0] : vims.find(({ isDefault }) => isDefault);
  const vim = vims.find(({ id }) => id === form.vim) ?? fallback;
  const level = flavour?.levels.includes(form.level) ? form.level : flavour?.defaultLevel;
  return { flavour, way, vims, vim, level };
}

function instantiationOf(form: Form, { flavour, way, vim, level }: Choice): InstantiateVnfRequest {
  const { additionalParams, ...more } = objectOf(form.more);
  const namespace = form.namespace.trim() || vim?.namespace;
  const name = form.name.trim();
  const values = way?.format === 'chart' ? valuesOf(form.values) : undefined;
  if (values && additionalParams?.helm_parameters) {
    throw new Error('Give values in Values or as helm_parameters, and not in both.');
  }
  return {
    flavourId: flavour?.id ?? '',
    instantiationLevelId: level,
    vimConnectionInfo: { default: { vimType: vim?.vimType ?? '', vimId: vim?.id } },
    ...more,
    additionalParams: {
      ...way?.additionalParams,
      ...(way && takesNamespace(way) && namespace && { namespace }),
      ...(way?.format === 'chart' && name && { helm_release_name: name }),
      ...values,
      ...additionalParams,
    },
  };
}

function takesNamespace({ format, namespace }: Way): boolean {
  return format !== 'stack' && namespace === undefined;
}

function objectOf(text: string): Partial<InstantiateVnfRequest> {
  try {
    const value: unknown = JSON.parse(text.trim() || '{}');
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  } catch {
    // The parser's message may quote a password.
  }
  throw new Error('More of the request: this is no JSON object.');
}

interface SettingsProps {
  state: ReturnType<typeof useForm<keyof Form>>;
  choice: Choice;
  offers: FlavourOffer[];
}

function Settings({ state: { form, set, bind }, choice, offers }: SettingsProps) {
  const { flavour, way, vims, vim, level = '' } = choice;
  const { levels = [], ways = [], problem } = flavour ?? {};
  const select = (name: keyof Form, label: string, value = '', options: [string, string][]) => (
    <SelectField {...{ label, value, options }} onChange={set(name)} />
  );
  const plain = (texts: string[]) => texts.map((text): [string, string] => [text, text]);
  const orNone = (label: string, isSet: unknown): [string, string][] =>
    isSet ? [] : [['', label]];
  return (
    <>
      {vims.length === 0 && (
        <Notice tone="warn" title="No VIM can run it.">
          An admin registers one with <code>gybe vim add</code>.
        </Notice>
      )}
      <div class="pair">
        {select('vim', 'VIM', vim?.id, [
          ...orNone('Choose a VIM', vim),
          ...vims.map(({ id, name }): [string, string] => [id, name]),
        ])}
        {way && takesNamespace(way) && (
          <TextField
            label="Namespace"
            placeholder={vim?.namespace ?? 'default'}
            {...bind('namespace')}
          />
        )}
        {offers.length > 1 &&
          select('flavour', 'Flavour', flavour?.id, plain(offers.map(({ id }) => id)))}
        {levels.length > 1 &&
          select('level', 'Size', level, [...orNone('Initial', level), ...plain(levels)])}
        {ways.length > 1 &&
          select(
            'way',
            'Deploy from',
            form.way,
            ways.map((each, at) => [String(at), sourceOf(each)]),
          )}
      </div>
      {problem && <Notice tone="bad">{problem}</Notice>}
      {way?.format === 'chart' && (
        <LinesField label="Values" hint={VALUES_HINT} {...bind('values')} />
      )}
      <details open={way?.format === 'stack'}>
        <summary>Advanced</summary>
        <LinesField
          label="More of the request"
          hint="JSON, such as extVirtualLinks or additionalParams."
          {...bind('more')}
        />
      </details>
    </>
  );
}

function sourceOf({ additionalParams: { helm_chart_path: chart } }: Way): string {
  return typeof chart === 'string' ? `Chart ${chart}` : 'Its manifests';
}

/** All the VIMs that are registered in a project, by name. They are read once. */
function useVimsOf(project: string): Live<Vim[]> {
  const [live, setLive] = useState<Live<Vim[]>>({});
  useEffect(() => {
    readVims().then(
      (vims) => setLive({ data: vims.filter((vim) => vim.project === project) }),
      (error: unknown) => setLive({ error: error as ApiError }),
    );
  }, [project]);
  return live;
}

async function readVims(): Promise<Vim[]> {
  const vims = new Map<string, Vim>();
  for (let offset = 0, total = 1; offset < total; offset += VIMS_AT_ONCE) {
    const query = { offset, limit: VIMS_AT_ONCE };
    const { body } = await send(request('GET /gybe/v1/overview/vims', { query }));
    for (const vim of body.items) vims.set(vim.id, vim);
    total = body.total;
  }
  return [...vims.values()].sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}
