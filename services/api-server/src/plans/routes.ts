import { unknownOperation } from '@gybe/lifecycle';
import {
  Effect,
  Fields,
  Linked,
  OneOf,
  standingError,
  STEP_STATES,
  StepFailure,
  Time,
  VersionChange,
  VnfLcmOpOcc,
} from '@gybe/sol-models';
import { findOperation, listSteps, type Instruction, type StepRow } from '@gybe/store';
import { Optional, Type } from '@sinclair/typebox';
import { Intent, intentOf } from '../overview/intent.js';
import { route } from '../routing/route.js';
import { lcmUrls } from '../vnflcm/resources.js';

type Step = Omit<StepRow, 'data'>;

export const PlanStep = Fields({
  id: Type.String(),
  summary: Type.String(),
  /** The ids of the steps that must be done first. */
  after: Type.Array(Type.String()),
  effects: Optional(Type.Array(Effect)),
  state: OneOf(STEP_STATES),
  attempts: Type.Integer(),
  startedAt: Optional(Time),
  endedAt: Optional(Time),
  lastError: Optional(StepFailure),
  waitingFor: Optional(Type.String()),
  dueAt: Optional(Time),
});

const OperationProgress = Linked({
  ...Type.Omit(VnfLcmOpOcc, ['operationParams', 'resourceChanges', 'changedInfo', 'warnings'])
    .properties,
  intent: Optional(Intent),
  requestedBy: Optional(Type.String()),
  /** The revisions that it goes from and to, if it makes one. */
  versions: Optional(VersionChange),
  instructions: Type.Array(
    Fields({
      action: OneOf(['start', 'retry', 'rollback', 'fail', 'cancel']),
      by: Type.String(),
      at: Time,
      requestId: Optional(Type.String()),
    }),
  ),
  phase: OneOf(['do', 'undo']),
  notes: Type.Array(Type.String()),
  plan: Fields({ do: Type.Array(PlanStep), undo: Type.Array(PlanStep) }),
});

export const PLAN_ROUTES = [
  route(
    'GET /gybe/v1/operations/{id}',
    { summary: 'Follow an operation, step by step', role: 'reader', reply: { OperationProgress } },
    async ({ params: { id }, view }, { base }) => {
      const { instanceUrl, operationUrl } = lcmUrls(base);
      const { row, steps } = await view.read(async (session) => ({
        row: await findOperation(session, id),
        steps: await listSteps(session, id),
      }));
      if (!row) throw unknownOperation(id);
      const { operationParams, resourceChanges, changedInfo, warnings, ...summary } = row.document;
      return {
        ...summary,
        intent: intentOf(row.document),
        error: standingError(row.document),
        requestedBy: row.instructions?.[0]?.name,
        versions: row.versions ?? undefined,
        instructions: row.instructions?.map(renderInstruction) ?? [],
        phase: row.phase,
        notes: warnings ?? [],
        plan: {
          do: renderSteps(steps.filter(({ phase }) => phase === 'do')),
          undo: renderSteps(steps.filter(({ phase }) => phase === 'undo')),
        },
        _links: {
          vnfLcmOpOcc: { href: operationUrl(id) },
          vnfInstance: { href: instanceUrl(row.instanceId) },
        },
      };
    },
  ),
];

function renderInstruction({ action, name, at, requestId }: Instruction) {
  return { action, by: name, at: new Date(at).toISOString(), requestId };
}

function renderSteps(steps: Step[]) {
  const names = new Map(steps.map(({ position, name }) => [position, name]));
  return steps.map((step) => ({
    id: step.name,
    summary: step.summary,
    after: step.after.flatMap((position) => names.get(position) ?? []),
    effects: step.effects ?? undefined,
    state: step.state,
    attempts: step.attempts,
    startedAt: toTime(step.startedAt),
    endedAt: toTime(step.endedAt),
    lastError: step.failures.at(-1),
    waitingFor: step.waitingFor ?? undefined,
    dueAt: toTime(step.dueAt),
  }));
}

/** With milliseconds, as most steps take less than a second. */
function toTime(epochMs: number | null): string | undefined {
  return epochMs === null ? undefined : new Date(epochMs).toISOString();
}
