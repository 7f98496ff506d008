import type { ReplyOf } from '@gybe/api-server';
import type { LcmRequest } from '@gybe/sol-models';
import type { ApiClient } from './api-client.js';
import { term } from './filter.js';
import { conclude, perform, start, type WaitOptions } from './operations/perform.js';
import { printFacts, printLines, printTable } from './output.js';
import { instanceNames, isPrefixOf, resolveInstance, resolveRunning, theOnly } from './resolve.js';
import { told, type Result, type Session } from './session.js';

type Snapshot = ReplyOf<'GET /vnflcm/v2/vnf_snapshots/{id}'>;

export interface CreateOptions extends WaitOptions {
  name?: string;
  class?: string;
  excludeData?: boolean;
  excludeVolume?: string[];
}

export async function create(session: Session, text: string, options: CreateOptions) {
  const { api } = session;
  const { name, excludeData, excludeVolume: excludeVolumes } = options;
  const { id: instanceId } = await resolveRunning(api, text);
  const [taken] = name === undefined ? [] : await named(api, name);
  if (taken) throw new Error(`Snapshot ${taken.id} is called '${name ?? ''}' already.`);
  const request: LcmRequest = {
    operation: 'CREATE_SNAPSHOT',
    params: {
      additionalParams: { excludeData, excludeVolumes, volumeSnapshotClassName: options.class },
      userDefinedData: name === undefined ? undefined : { name },
    },
  };
  if (session.isDryRun) return perform(session, instanceId, request, options);

  const params = { id: await start(api, instanceId, request) };
  const result = await conclude(session, params.id, options);
  const { operationState, vnfSnapshotInfoId: id = '' } = await api.request(
    'GET /vnflcm/v2/vnf_lcm_op_occs/{id}',
    { params },
  );
  // A refused request leaves its snapshot empty, and nobody else knows of that.
  if (operationState === 'ROLLED_BACK') {
    await api.request('DELETE /vnflcm/v2/vnf_snapshots/{id}', { params: { id } });
  }
  if (operationState !== 'COMPLETED') return result;
  const print = () => {
    result.print();
    printLines(`Took snapshot ${id}.`);
  };
  return { ...result, print };
}

export async function list({ api }: Session, text: string | undefined): Promise<Result> {
  const instance = text === undefined ? undefined : await resolveInstance(api, text);
  const snapshots = await api.list('GET /vnflcm/v2/vnf_snapshots', {
    fields: 'vnfSnapshot/vnfInstance/vnfSoftwareVersion',
    ...(instance && { filter: term('eq', 'vnfSnapshot/vnfInstanceId', instance.id) }),
  });
  const nameOfInstance = await instanceNames(
    api,
    snapshots.map(({ vnfSnapshot }) => vnfSnapshot?.vnfInstanceId),
  );
  const rows = snapshots.map((snapshot) => {
    const { vnfInstanceId, creationStartedAt, vnfInstance } = snapshot.vnfSnapshot ?? {};
    return [
      snapshot.id,
      nameOf(snapshot),
      nameOfInstance(vnfInstanceId),
      stateOf(snapshot),
      creationStartedAt,
      vnfInstance?.vnfSoftwareVersion,
    ];
  });
  const head = ['ID', 'NAME', 'INSTANCE', 'STATE', 'TAKEN', 'VERSION'];
  return {
    json: snapshots,
    print: () => (rows.length > 0 ? printTable(head, rows) : printLines('There are no snapshots.')),
  };
}

export async function show({ api }: Session, text: string): Promise<Result> {
  const snapshot = await resolveSnapshot(api, text);
  const { vnfInstance, creationStartedAt, vnfcSnapshots = [] } = snapshot.vnfSnapshot ?? {};
  const rows = vnfcSnapshots.map(
    ({ vnfcInstanceId, computeSnapshotResource: disk, storageSnapshotResources: volumes = [] }) => [
      vnfcInstanceId,
      [...(disk ? [disk] : []), ...volumes.map((each) => each.storageSnapshotResource)]
        .map(({ resourceId }) => resourceId)
        .join(),
    ],
  );
  return {
    json: snapshot,
    print() {
      printFacts({
        Id: snapshot.id,
        Name: nameOf(snapshot),
        State: stateOf(snapshot),
        Taken: creationStartedAt,
        Instance: vnfInstance?.vnfInstanceName ?? vnfInstance?.id,
        Package: vnfInstance && `${vnfInstance.vnfProductName} ${vnfInstance.vnfSoftwareVersion}`,
      });
      if (rows.length === 0) return;
      printLines('');
      printTable(['VNFC', 'DATA'], rows);
    },
  };
}

export interface RevertOptions extends WaitOptions {
  deleteData?: boolean;
  reason?: string;
}

export async function revert(session: Session, text: string, options: RevertOptions) {
  const { id: vnfSnapshotInfoId, vnfSnapshot } = await resolveSnapshot(session.api, text);
  if (!vnfSnapshot) throw new Error(`Snapshot ${text} is empty.`);
  const { id } = await resolveRunning(session.api, vnfSnapshot.vnfInstanceId);
  const { deleteData, reason } = options;
  const params = { vnfSnapshotInfoId, reason, additionalParams: { deleteData } };
  return perform(session, id, { operation: 'REVERT_TO_SNAPSHOT', params }, options);
}

export async function remove(session: Session, text: string, options: { keepData?: boolean }) {
  const { id } = await resolveSnapshot(session.api, text);
  if (session.isDryRun) return told(session, { id }, `Snapshot ${id} would be deleted.`);
  await session.api.request('DELETE /vnflcm/v2/vnf_snapshots/{id}', {
    params: { id },
    query: { keep_data: options.keepData ? 'yes' : 'no' },
  });
  return told(session, { id }, `Deleted snapshot ${id}.`);
}

/** A whole id comes first, so that no name can hide a snapshot. A name wins over an id's prefix. */
async function resolveSnapshot(api: ApiClient, text: string): Promise<Snapshot> {
  const holders = await api.list('GET /vnflcm/v2/vnf_snapshots', {
    filter: term('cont', 'id', text),
  });
  const prefixed = holders.filter(({ id }) => isPrefixOf(id, text));
  const found =
    holders.find(({ id }) => id === text) ??
    theOnly(await named(api, text), 'snapshots', text) ??
    theOnly(prefixed, 'snapshots', text);
  if (found) return api.request('GET /vnflcm/v2/vnf_snapshots/{id}', { params: { id: found.id } });
  throw new Error(`No snapshot has the name or id '${text}'. \`gybe snapshot list\` shows them.`);
}

function named(api: ApiClient, name: string): Promise<Snapshot[]> {
  const filter = term('eq', 'vnfSnapshot/userDefinedData/name', name);
  return api.list('GET /vnflcm/v2/vnf_snapshots', { filter });
}

function nameOf({ vnfSnapshot }: Snapshot): string | undefined {
  const name = vnfSnapshot?.userDefinedData?.name;
  return typeof name === 'string' ? name : undefined;
}

function stateOf({ vnfSnapshot }: Snapshot): string {
  if (!vnfSnapshot) return 'empty';
  return vnfSnapshot.creationFinishedAt ? 'complete' : 'incomplete';
}
