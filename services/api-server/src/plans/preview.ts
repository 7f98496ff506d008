import { requestPreview, unknownInstance, type Preview } from '@gybe/lifecycle';
import {
  Effect,
  Fields,
  KeyValuePairs,
  OneOf,
  OPERATION_TYPES,
  Problem,
  ScaleInfo,
  unknownFields,
  validator,
  VduMatching,
  type OperationType,
} from '@gybe/sol-models';
import { findInstanceDocument } from '@gybe/store';
import { Type } from '@sinclair/typebox';
import { viewOfInstance } from '../routing/http.js';
import { route } from '../routing/route.js';
import { readRequest } from '../vnflcm/instances.js';
import { PlanStep } from './routes.js';

/** An operation is named as in its occurrences, or as in the path of its task. */
const PreviewRequest = Fields({
  operation: OneOf([...OPERATION_TYPES, ...OPERATION_TYPES.map((type) => type.toLowerCase())]),
  params: Type.Optional(KeyValuePairs),
});

const Effects = Type.Array(Fields({ ...Effect.properties, step: Type.String() }));

const OperationPreview = Fields({
  vnfInstanceId: Type.String(),
  operation: OneOf(OPERATION_TYPES),
  changes: Effects,
  restarts: Effects,
  notes: Type.Array(Type.String()),
  /** As the operation would leave it. */
  scaleStatus: Type.Array(ScaleInfo),
  ...Type.Partial(VduMatching).properties,
  /** A unified diff of the objects, with whatever is secret masked. */
  diff: Type.String(),
  steps: Type.Array(Type.Pick(PlanStep, ['id', 'summary', 'after'])),
});

const validate = validator(PreviewRequest);

/** A field beside `params` was meant for the operation, and without it the preview is of another. */
function readBody(body: unknown) {
  const [stray] = unknownFields(PreviewRequest, body);
  if (stray === undefined) return validate(body);
  const advice = "The operation's own fields go in 'params'.";
  throw new Problem(400, `The request has no field '${stray}'. ${advice}`);
}

export const PREVIEW_ROUTES = [
  route(
    'POST /gybe/v1/vnf_instances/{id}/preview',
    {
      summary: 'Plan an operation without running it',
      role: 'operator',
      changesNothing: true,
      body: { PreviewRequest },
      readBody,
      reply: { OperationPreview },
    },
    async ({ params: { id: instanceId }, body, http }, { bus, store, nfvoPackages }) => {
      const operation = body.operation.toUpperCase() as OperationType;
      const { request, warnings } = readRequest(operation, body.params ?? {});
      const view = await viewOfInstance(store, http, instanceId);
      const isVisible = await view.read((session) => findInstanceDocument(session, instanceId));
      if (!isVisible) throw unknownInstance(instanceId);
      await nfvoPackages.provideFor(view, instanceId, request);
      const result = await requestPreview({ bus, vault: store.vault }, { instanceId, request });
      if ('refusal' in result) throw new Problem(result.refusal.status, result.refusal.detail);
      const notes = [...warnings, ...result.notes];
      return { vnfInstanceId: instanceId, operation, ...render({ ...result, notes }) };
    },
  ),
];

function render({ steps, notes, scaleStatus, workloads, unmatchedVdus, confidential }: Preview) {
  const effects = steps.flatMap(({ id, effects }) =>
    effects.map((effect) => ({ ...effect, step: id })),
  );
  return {
    changes: effects.filter(({ action }) => action !== 'restart'),
    restarts: effects.filter(({ action }) => action === 'restart'),
    notes,
    scaleStatus,
    workloads,
    unmatchedVdus,
    diff: confidential?.diff ?? '',
    steps: steps.map(({ id, summary, after }) => ({ id, summary, after })),
  };
}
