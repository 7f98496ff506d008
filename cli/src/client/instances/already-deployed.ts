import { isDeepStrictEqual } from 'node:util';
import {
  isJsonObject,
  maskProperties,
  type JsonObject,
  type Labels,
  type Vnfd,
  type VnfInstance,
} from '@gybe/sol-models';
import { hasValues, VALUES_PARAMS, valuesIn } from '../../sources/values.js';
import type { ApiClient } from '../api-client.js';
import { term } from '../filter.js';
import { labelsOf } from '../labels.js';
import { verdictOn } from '../operations/follow.js';
import { conclude, type WaitOptions } from '../operations/perform.js';
import { readPreview } from '../operations/preview.js';
import { titleOf } from '../packages/upload.js';
import { told, type Result, type Session } from '../session.js';
import type { StatedRequest } from './stated-request.js';
import type { Operation } from '../operations/listing.js';

/** What the user has asked for in so many words. */
interface Wanted {
  vnfd: Vnfd;
  stated: StatedRequest;
  labels: Labels;
  /** Null for a cluster that is not registered yet. */
  vimId?: string | null;
}

/** A second `deploy` changes nothing. It succeeds only if the first has done what it asks for. */
export async function alreadyDeployed(
  session: Session,
  instance: VnfInstance,
  active: Operation | undefined,
  wanted: Wanted,
  options: WaitOptions,
): Promise<Result> {
  const name = instance.vnfInstanceName ?? instance.id;
  const isComingUp = active?.operation === 'INSTANTIATE' && active.operationState !== 'FAILED_TEMP';
  if (active && !isComingUp) throw new Error(`${name} is busy. ${verdictOn(active)}`);
  if (instance.vnfdId !== wanted.vnfd.identity.vnfdId) {
    throw new Error(
      `${name} runs another package, ${titleOf(instance)}. \`gybe update\` moves it to this ` +
        'one, and --name deploys a second instance.',
    );
  }
  const difference = differenceFrom(instance, await requestOf(session.api, instance.id), wanted);
  if (difference) {
    throw new Error(
      `${name} is deployed with another ${difference}. --name deploys a second instance.`,
    );
  }
  const { ownLabels } = await labelsOf(session.api, 'vnf_instances', instance.id);
  const lacking = Object.entries(wanted.labels).find(([key, value]) => ownLabels[key] !== value);
  if (lacking) {
    throw new Error(`${name} is deployed without ${lacking.join('=')}. \`gybe label\` sets it.`);
  }
  if (hasValues(wanted.stated.additionalParams)) {
    if (active) throw new Error(`${name} is busy. ${verdictOn(active)}`);
    await requireSameValues(session.api, instance, wanted.stated);
  }
  if (active && !session.isDryRun) return conclude(session, active.id, options);
  const state = active ? 'being deployed' : 'deployed';
  return told(session, { instance }, `${name} is ${state} already, with this package.`);
}

/** No reply shows an instance's values, but a preview shows whether these would change anything. */
async function requireSameValues(api: ApiClient, instance: VnfInstance, stated: StatedRequest) {
  const { id, vnfdId, vnfInstanceName = id } = instance;
  const params = { vnfdId, additionalParams: valuesIn(stated.additionalParams) };
  const { changes } = await readPreview(api, id, { operation: 'CHANGE_VNFPKG', params });
  const [change] = changes;
  if (!change) return;
  throw new Error(
    `${vnfInstanceName} is deployed, and these values would ${change.action} ${change.kind} ` +
      `${change.name}. \`gybe update\` applies them, and --name deploys a second instance.`,
  );
}

/** Its last instantiation, with the parameters of later changes of package. Empty if imported. */
async function requestOf(api: ApiClient, instanceId: string): Promise<StatedRequest> {
  const filter = [
    term('eq', 'vnfInstanceId', instanceId),
    term('in', 'operation', 'INSTANTIATE', 'CHANGE_VNFPKG'),
    term('in', 'operationState', 'STARTING', 'PROCESSING', 'COMPLETED'),
  ].join(';');
  const operations = await api.list('GET /vnflcm/v2/vnf_lcm_op_occs', {
    filter,
    fields: 'operationParams',
  });
  const since = operations.findLastIndex(({ operation }) => operation === 'INSTANTIATE');
  const requests = operations.slice(Math.max(since, 0)).map((each) => each.operationParams ?? {});
  const params = requests.flatMap(({ additionalParams }) =>
    Object.entries(mapping(additionalParams)),
  );
  return { ...requests[0], additionalParams: Object.fromEntries(params) };
}

type Pair = [name: string, asked: unknown, actual: unknown];

function pairsOf(asked: unknown, actual: JsonObject = {}): Pair[] {
  return Object.entries(mapping(asked)).map(([key, value]) => [key, value, actual[key]]);
}

function differenceFrom(instance: VnfInstance, request: StatedRequest, wanted: Wanted) {
  const { vnfd, stated, vimId } = wanted;
  const { instantiatedVnfInfo, vimConnectionInfo, instantiationState } = instance;
  const info = instantiationState === 'INSTANTIATED' ? instantiatedVnfInfo : undefined;
  const [vim] = Object.values(mapping(info ? vimConnectionInfo : request.vimConnectionInfo));
  const params: JsonObject = { namespace: info?.metadata?.namespace, ...request.additionalParams };
  const flavourId = String(info?.flavourId ?? request.flavourId);
  const level = request.instantiationLevelId ?? vnfd.flavours.get(flavourId)?.defaultLevelId;
  const pairs: Pair[] = [
    ['VIM', vimId, mapping(vim).vimId],
    ['flavour', stated.flavourId, flavourId],
    ['level', stated.instantiationLevelId, level],
    ...pairsOf(
      maskProperties(mapping(stated.vnfConfigurableProperties)),
      instance.vnfConfigurableProperties,
    ),
    ...pairsOf(stated.additionalParams, params).filter(([key]) => !VALUES_PARAMS.includes(key)),
  ];
  return pairs.find(
    ([, asked, actual]) => asked !== undefined && !isDeepStrictEqual(asked, actual),
  )?.[0];
}

function mapping(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}
