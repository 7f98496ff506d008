import type { ReplyOf } from '@gybe/api-server';
import {
  describeHealth,
  describeLabels,
  isStopped,
  type HealthStatus,
  type HealthSummary,
  type InstanceHealth,
  type ScaleInfo,
  type VnfInstance,
} from '@gybe/sol-models';
import { term } from '../filter.js';
import { labelsOf, listLabelled } from '../labels.js';
import { activeOperations, latestOperations, type Operation } from '../operations/listing.js';
import { levelsOf } from '../operations/preview.js';
import { printFacts, printLines, printTable, type Cell } from '../output.js';
import { versionOf } from '../packages/upload.js';
import { resolveInstance } from '../resolve.js';
import type { Result, Session } from '../session.js';
import { listVims } from '../vims/registry.js';
import { describeHalfMade, halfMadeIds, readRevisions } from './history.js';

const LISTED_FIELDS = ['vnfState', 'scaleStatus', 'vnfcInfo'].map(
  (name) => `instantiatedVnfInfo/${name}`,
);
const MAX_LISTED_ASPECTS = 4;
const LIST_HEAD = 'NAME STATE READY HEALTH PRODUCT VERSION SCALE VIM OPERATION ID'.split(' ');
const RECENT_OPERATIONS = 5;

type Pause = ReplyOf<'GET /gybe/v1/vnf_instances/{id}/automation'>;

export interface ListOptions {
  filter?: string;
  selector?: string;
  showLabels?: boolean;
}

/** An umbrella chart has an aspect for each of its many workloads, and `gybe show` has them all. */
function highestLevelsOf(scaleStatus: ScaleInfo[] = []): string {
  if (scaleStatus.length <= MAX_LISTED_ASPECTS) return levelsOf(scaleStatus);
  const highest = scaleStatus.toSorted((a, b) => b.scaleLevel - a.scaleLevel);
  const shown = highest.slice(0, MAX_LISTED_ASPECTS - 1);
  return `${levelsOf(shown)},+${scaleStatus.length - shown.length}`;
}

export async function listInstances(
  { api }: Session,
  { filter, selector, showLabels }: ListOptions,
): Promise<Result> {
  const instances = await api.list('GET /vnflcm/v2/vnf_instances', {
    filter,
    selector,
    fields: ['vimConnectionInfo', ...LISTED_FIELDS].join(),
  });
  const healths = new Map(
    (await api.list('GET /gybe/v1/health')).map(({ id, ...health }) => [id, health]),
  );
  const vimNames = new Map((await listVims(api)).map(({ id, name }) => [id, name]));
  const labelled = await listLabelled(api, 'vnf_instances', selector);
  const labels = new Map(labelled.map((each) => [each.id, each.labels]));
  const active = new Map((await activeOperations(api)).map((each) => [each.vnfInstanceId, each]));
  const halfMade = await halfMadeIds(api);
  const drifted = new Set((await api.list('GET /gybe/v1/drift')).map(({ id }) => id));
  const rows = instances.map((instance) => {
    const { id, vnfInstanceName, vnfProductName } = instance;
    const info = runningInfo(instance);
    const [operation, health] = [active.get(id), healths.get(id)];
    return [
      vnfInstanceName,
      halfMade.has(id) ? 'HALF_MADE' : drifted.has(id) ? 'DRIFTED' : stateOf(instance),
      readyOf(health),
      health && [health.state, health.reason].filter(Boolean).join(':'),
      vnfProductName,
      versionOf(instance),
      highestLevelsOf(info?.scaleStatus),
      vimNames.get(vimOf(instance)?.vimId ?? '') ?? endpointOf(instance)?.replace(/^\w+:\/\//, ''),
      operation && `${operation.operation}:${operation.operationState}`,
      id,
      ...(showLabels ? [describeLabels(labels.get(id) ?? {})] : []),
    ];
  });
  return {
    json: instances.map((each) => ({
      ...each,
      labels: labels.get(each.id),
      health: healths.get(each.id),
      activeOperation: active.get(each.id),
      isHalfMade: halfMade.has(each.id),
      isDrifting: drifted.has(each.id),
    })),
    print() {
      if (rows.length > 0) printTable(showLabels ? [...LIST_HEAD, 'LABELS'] : LIST_HEAD, rows);
      else
        printLines(
          (filter ?? selector)
            ? 'No instance matches.'
            : 'There is no instance. `gybe deploy` makes one.',
        );
    },
  };
}

export async function showInstance({ api }: Session, text: string): Promise<Result> {
  const instance = await resolveInstance(api, text);
  const params = { id: instance.id };
  const [operations, { findings: drift }, automation, revisions, health] = await Promise.all([
    latestOperations(api, RECENT_OPERATIONS, [term('eq', 'vnfInstanceId', instance.id)]),
    api.request('GET /gybe/v1/vnf_instances/{id}/drift', { params }),
    api.request('GET /gybe/v1/vnf_instances/{id}/automation', { params }),
    readRevisions(api, instance.id),
    runningInfo(instance) && api.request('GET /gybe/v1/vnf_instances/{id}/health', { params }),
  ]);
  const { labels } = await labelsOf(api, 'vnf_instances', instance.id);
  return {
    json: { instance, labels, health, operations, drift, automation, revisions },
    print() {
      printFacts({
        ...factsOf(instance, health, automation),
        Labels: describeLabels(labels),
        Revision: revisions.find(({ status }) => status === 'deployed')?.revision.toString(),
        Attention: describeHalfMade(revisions, text),
      });
      if (health) printHealth(instance, health);
      printSection(
        ['DRIFT'],
        drift.map((finding) => [finding]),
      );
      printSection(['STARTED', 'OPERATION', 'STATE', 'ID'], operations.toReversed().map(rowOf));
    },
  };
}

function printHealth(instance: VnfInstance, { vdus, objects }: InstanceHealth): void {
  const statusOf = (part: HealthStatus) => [part.state, sinceOf(part), part.reason];
  const head = ['HEALTH', 'SINCE', 'REASON'];
  printSection(
    ['VDU', 'READY', ...head],
    vdus.map((vdu) => [vdu.id, readyOf(vdu), ...statusOf(vdu)]),
  );

  // The record waits for an operation to end, and health does not, so either may have more VNFCs.
  const recorded = runningInfo(instance)?.vnfcInfo ?? [];
  const states = new Map(recorded.map((each) => [each.vnfcResourceInfoId, each.vnfcState]));
  const seen = vdus.flatMap(({ id: vduId, vnfcs }) =>
    vnfcs.map((vnfc) => [vnfc.id, vduId, states.get(vnfc.id), vnfc.restarts, ...statusOf(vnfc)]),
  );
  const seenIds = new Set(seen.map(([id]) => id));
  const unseen = recorded
    .filter((each) => !seenIds.has(each.vnfcResourceInfoId))
    .map((each) => [each.vnfcResourceInfoId, each.vduId, each.vnfcState, '', '', '', '']);
  printSection(['VNFC', 'VDU', 'STATE', 'RESTARTS', ...head], [...seen, ...unseen]);
  printSection(
    ['OBJECT', ...head],
    objects.map((object) => [object.id, ...statusOf(object)]),
  );
}

function readyOf({ ready, desired }: Partial<HealthSummary> = {}): string | undefined {
  return desired === undefined ? undefined : `${ready ?? 0}/${desired}`;
}

function sinceOf({ since }: HealthStatus): string {
  return since.replace(/\.\d+/, '');
}

function vimOf(instance: VnfInstance) {
  return Object.values((runningInfo(instance) && instance.vimConnectionInfo) ?? {})[0];
}

function endpointOf(instance: VnfInstance): string | undefined {
  return textOf(vimOf(instance)?.interfaceInfo?.endpoint);
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function factsOf(instance: VnfInstance, health: InstanceHealth | undefined, pause: Pause) {
  const info = runningInfo(instance);
  const maxima = new Map(info?.maxScaleLevels?.map((each) => [each.aspectId, each.scaleLevel]));
  return {
    Name: instance.vnfInstanceName,
    Id: instance.id,
    Description: instance.vnfInstanceDescription,
    State: stateOf(instance),
    Health: health && `${describeHealth(health)} since ${sinceOf(health)}`,
    Cause: health?.message,
    Package: `${instance.vnfProductName} ${instance.vnfSoftwareVersion} (${instance.vnfdId})`,
    Flavour: info?.flavourId,
    VIM: endpointOf(instance) ?? vimOf(instance)?.vimId,
    Namespace: textOf(info?.metadata?.namespace),
    Scale: info?.scaleStatus
      ?.map(
        ({ aspectId, scaleLevel }) => `${aspectId} ${scaleLevel} of ${maxima.get(aspectId) ?? '?'}`,
      )
      .join(', '),
    Automation: automationOf(instance, pause),
  };
}

function automationOf({ vnfConfigurableProperties: set = {} }: VnfInstance, pause: Pause): string {
  const onOrOff = (value: unknown) => (/^true$/i.test(String(value)) ? 'on' : 'off');
  const switches = `heal ${onOrOff(set.isAutohealEnabled)}, scale ${onOrOff(set.isAutoscaleEnabled)}`;
  const by = pause.pausedBy ? ` by ${pause.pausedBy}` : '';
  if (pause.isPaused) return `${switches}; paused${by}${pause.reason ? `: ${pause.reason}` : ''}`;
  return pause.isPausedForAll ? `${switches}; paused for all instances` : switches;
}

function printSection(head: string[], rows: Cell[][]): void {
  if (rows.length === 0) return;
  printLines('');
  printTable(head, rows);
}

function rowOf({ startTime, operation, operationState, id }: Operation): string[] {
  return [startTime, operation, operationState, id];
}

/** A terminated instance keeps some of this, as in Tacker. */
function runningInfo({ instantiationState, instantiatedVnfInfo }: VnfInstance) {
  return instantiationState === 'INSTANTIATED' ? instantiatedVnfInfo : undefined;
}

function stateOf(instance: VnfInstance): string {
  return isStopped(instance) ? 'STOPPED' : instance.instantiationState;
}
