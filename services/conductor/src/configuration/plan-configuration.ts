import {
  changedAmong,
  findEndpoint,
  instantiatedInfo,
  type OperationPlan,
  type PlanContext,
} from '@gybe/lifecycle';
import {
  CONFIGURATION_INTERFACE,
  configurationWays,
  flavourOf,
  isHandover,
  isJsonObject,
  isStopped,
  namesWithWay,
  pickProperties,
  Problem,
  type JsonObject,
  type LcmRequest,
  type PlannedStep,
  type VnfInterface,
} from '@gybe/sol-models';
import {
  listRevisions,
  readRevisionContent,
  type DecryptedInstance,
  type Phase,
} from '@gybe/store';

export interface ConfigurationStep {
  /** A JSON merge patch that leads to all that is asked, from whatever Gybe may have sent before. */
  patch: JsonObject;
  declared: VnfInterface;
  /** The instance as the VIM's steps leave it, but for its VNFCs. */
  outcome: DecryptedInstance;
}

export const NO_ADDRESS =
  "the function's vnf_configuration interface has no address. Give it in extensions.vnfEndpoints.vnf.url";

/**
 * Ends a plan by sending the function its properties, if its package has it take any that way. New
 * VNFCs may know nothing of them, so they are sent again after every change in the VIM. In a rollback
 * this comes last too, as the VNFCs to be configured are those that it brings back.
 */
export async function withConfiguration(
  plan: OperationPlan,
  request: LcmRequest,
  planning: PlanContext,
  phase: Phase,
): Promise<OperationPlan> {
  const { configurationWays: earlier, ...record } = plan.outcome;
  const { instance } = record;
  if (instance.instantiationState !== 'INSTANTIATED') return { ...plan, outcome: record };
  const { vnfd } = await planning.openPackage(instance.vnfdId);
  const flavour = flavourOf(vnfd, instantiatedInfo(record).flavourId);
  const ways = configurationWays(vnfd, flavour);
  if (namesWithWay(ways).length === 0) return { ...plan, outcome: record };

  const outcome = { ...record, configurationWays: ways };
  const declared = flavour.interfaces?.get(CONFIGURATION_INTERFACE);
  const { before } = planning;
  const changed = changedAmong(ways.api, before.instance, instance);
  const [url, urlBefore] = [instance, before.instance].map(
    (each) => findEndpoint(each, 'VNF', declared)?.url,
  );
  const isDue =
    phase === 'undo' || changed.length > 0 || url !== urlBefore || mayLoseIt(plan, request);
  if (!declared || !isDue || isStopped(instance) || needsNone(request, phase)) {
    return { ...plan, outcome };
  }
  if (request.operation === 'MODIFY_INFO' && changed.length > 0 && url === undefined) {
    throw new Problem(422, `${changed.join(', ')} cannot be changed, as ${NO_ADDRESS}.`);
  }

  const sent = [
    before.instance.vnfConfigurableProperties,
    ...(await unsettledProperties(planning)),
  ];
  const patch = patchOver(
    sent.map((each) => pickProperties(each, ways.api)),
    pickProperties(instance.vnfConfigurableProperties, ways.api),
  );
  if (Object.keys(patch).length === 0) return { ...plan, outcome };
  const step = stepAfter(plan.steps, { patch, declared, outcome }, changed);
  return { ...plan, outcome, steps: [...plan.steps, step] };
}

/** A sync with no steps counts, as Gybe does not see what the function has made of its properties. */
function mayLoseIt({ steps }: OperationPlan, { operation }: LcmRequest): boolean {
  return steps.length > 0 || operation === 'HEAL';
}

/** Nothing comes up in these, and an interface that is down must not stand in their way. */
function needsNone(request: LcmRequest, phase: Phase): boolean {
  if (request.operation === 'CREATE_SNAPSHOT') return true;
  if (request.operation !== 'SCALE') return isHandover(request);
  return request.params.type === (phase === 'do' ? 'SCALE_IN' : 'SCALE_OUT');
}

/** Those of the changes that were given up, and of the one that is being rolled back. */
function unsettledProperties({ before, read }: PlanContext) {
  return read(async (session) => {
    const found: (JsonObject | undefined)[] = [];
    for (const revision of await listRevisions(session, before.instance.id)) {
      if (revision.status !== 'half-made' && revision.status !== 'pending') continue;
      found.push(await readRevisionContent(session, revision, 'properties'));
    }
    return found;
  });
}

/** Returns `next`, with a null for each key that it lacks and one of `earlier` has, at any depth. */
function patchOver(earlier: unknown[], next: JsonObject): JsonObject {
  const objects = earlier.filter(isJsonObject);
  const patch = new Map<string, unknown>(objects.flatMap(Object.keys).map((key) => [key, null]));
  for (const [key, value] of Object.entries(next)) {
    const inner = objects.map((each) => each[key]);
    patch.set(key, isJsonObject(value) ? patchOver(inner, value) : value);
  }
  return Object.fromEntries(patch);
}

function stepAfter(
  steps: PlannedStep[],
  data: ConfigurationStep,
  changed: string[],
): PlannedStep<ConfigurationStep> {
  const followed = new Set(steps.flatMap((step) => step.after));
  const reason = changed.length > 0 ? `it changes ${changed.join(', ')}` : 'it is sent again';
  return {
    id: 'configuration',
    kind: 'configuration',
    summary: 'Send the function its configuration',
    after: steps.map(({ id }) => id).filter((id) => !followed.has(id)),
    data,
    effects: [{ action: 'update', kind: 'Configuration', name: 'vnfSpecificData', reason }],
  };
}
