import { isSwitchedOn, RELEASE_LIST, requestValidator, scaledVdus } from '@gybe/sol-models';
import { Type, type Static } from '@sinclair/typebox';
import { problem } from '../../kubernetes/parameters.js';
import type { InstantiateRequest } from '../../plan-request.js';
import { readSetLine } from '../values.js';
import { findChart, type Repositories } from './repository.js';

// This file puts the Helm parameters of Tacker's v1 in the terms of its v2, release by release.

const MAX_RELEASES = 32;
const Text = Type.String({ minLength: 1 });

const Entry = Type.Object({
  helmreleasename: Text,
  exthelmchart: Type.Optional(Type.Unknown()),
  helmchartfile_path: Type.Optional(Text),
  exthelmrepo_url: Type.Optional(Text),
  helmchartname: Type.Optional(Text),
  helmparameter: Type.Optional(Type.Array(Type.String())),
});
type Entry = Static<typeof Entry>;

const readRequest = requestValidator(
  Type.Object({
    additionalParams: Type.Object({
      [RELEASE_LIST]: Type.Array(Entry, { minItems: 1, maxItems: MAX_RELEASES }),
      helm_replica_values: Type.Optional(Type.Record(Type.String(), Text)),
      vdu_mapping: Type.Optional(
        Type.Record(
          Type.String(),
          Type.Object({ kind: Text, name: Text, helmreleasename: Type.Optional(Text) }),
        ),
      ),
    }),
  }),
);

const OF_ONE_RELEASE = /^helm_(chart_path|release_name|parameters|value_names|adopt|observe)$/;

/** Resolves to the instantiation of each release, with its own chart, values and VDUs. */
export async function splitInstantiation(
  request: InstantiateRequest,
  repositories: Repositories,
): Promise<InstantiateRequest[]> {
  const { additionalParams: given } = request;
  const stray = Object.keys(given).find((key) => OF_ONE_RELEASE.test(key));
  if (stray) throw problem(`${stray} cannot be given with ${RELEASE_LIST}`);
  const {
    [RELEASE_LIST]: entries,
    helm_replica_values: replicaValues = {},
    vdu_mapping: mapping = {},
  } = readRequest({ additionalParams: structuredClone(given) }).additionalParams;

  const names = entries.map(({ helmreleasename }) => helmreleasename);
  if (new Set(names).size < names.length) throw problem(`${RELEASE_LIST} names a release twice`);
  const vduIds = request.vdus.map(({ vdu }) => vdu.id);
  const releaseOf = (vduId: string) => {
    const name = mapping[vduId]?.helmreleasename ?? (names.length === 1 ? names[0] : undefined);
    if (name !== undefined && names.includes(name)) return name;
    throw problem(`vdu_mapping.${vduId}.helmreleasename must name a release of ${RELEASE_LIST}`);
  };
  const valueNames = valueNamesOf(replicaValues, vduIds, request.aspects);

  const requests: InstantiateRequest[] = [];
  for (const [index, entry] of entries.entries()) {
    const field = `${RELEASE_LIST}[${index}]`;
    const isOwn = (vduId: string) => releaseOf(vduId) === entry.helmreleasename;
    const own = (byVdu: object) =>
      Object.fromEntries(Object.entries(byVdu).filter(([vduId]) => isOwn(vduId)));
    const stated = {
      namespace: given.namespace,
      helm_release_name: entry.helmreleasename,
      helm_parameters: parametersOf(entry, field),
      helm_value_names: own(valueNames),
      vdu_mapping: own(mapping),
    };
    const vdus = request.vdus.filter(({ vdu }) => isOwn(vdu.id));
    const { url, checksum } = await chartOf(entry, field, repositories);
    const additionalParams = { ...stated, helm_chart_path: url };
    requests.push({ ...request, vdus, additionalParams, chartChecksum: checksum });
  }
  return requests;
}

/** v1 names the value that sets replicas by aspect, and v2 by VDU. */
function valueNamesOf(
  byAspect: Record<string, string>,
  vduIds: string[],
  aspects: InstantiateRequest['aspects'] = new Map(),
) {
  const unknown = Object.keys(byAspect).find((id) => !aspects.has(id));
  if (unknown) throw problem(`helm_replica_values.${unknown} is not an aspect of the flavour`);
  return Object.fromEntries(
    scaledVdus(vduIds, aspects).flatMap(({ id, aspectIds }) =>
      aspectIds.flatMap((aspectId) =>
        Object.hasOwn(byAspect, aspectId) ? [[id, { replica: byAspect[aspectId] }] as const] : [],
      ),
    ),
  );
}

/** Tacker passes each line to `--set`. */
function parametersOf({ helmparameter = [] }: Entry, field: string) {
  const settings = helmparameter.flatMap((line, index) => {
    const { pairs, isWhole } = readSetLine(line);
    if (!isWhole) throw problem(`${field}.helmparameter[${index}] must be key=value, as for --set`);
    return pairs;
  });
  return Object.fromEntries(
    settings.map(([key, value]) => [key, Array.isArray(value) ? `{${value.join()}}` : value]),
  );
}

async function chartOf(entry: Entry, field: string, repositories: Repositories) {
  const required = (key: 'helmchartfile_path' | 'exthelmrepo_url' | 'helmchartname') => {
    if (entry[key] === undefined) throw problem(`${field}.${key} is required`);
    return entry[key];
  };
  return isSwitchedOn(entry.exthelmchart)
    ? findChart(repositories, required('exthelmrepo_url'), required('helmchartname'))
    : { url: required('helmchartfile_path'), checksum: undefined };
}
