import { Optional, Type, type Static } from '@sinclair/typebox';
import { Fields, OneOf } from './schema-parts.js';

/** One node of an operation's plan. Its targets are absolute, so running it twice is harmless. */
export interface PlannedStep<Data = unknown> {
  /** Unique within the plan. */
  id: string;
  /** For people: "Scale Deployment core/upf to 5 replicas". Never holds a secret. */
  summary: string;
  /** Ids of the steps that must be done first. They stand earlier in the plan. */
  after: string[];
  /** Set on a step that runs a script of the package, or calls the function. Any other is the driver's. */
  kind?: 'hook' | 'coordination' | 'configuration';
  /** JSON that the driver needs to run and to undo the step. Stored encrypted, never shown. */
  data: Data;
  /** What running the step changes in the VIM, for a preview. A step that only waits has none. */
  effects?: Effect[];
}

/** One change to one object. A `restart` replaces a Pod or a server with a new one. */
export const Effect = Fields({
  action: OneOf(['create', 'update', 'recreate', 'scale', 'restart', 'delete']),
  kind: Type.String(),
  namespace: Optional(Type.String()),
  name: Type.String(),
  /** Why, or by how much: "it reads key 'mtu' of ConfigMap upf". Never holds a secret. */
  reason: Type.String(),
  /** Once its step has begun, the operation cannot be rolled back. */
  isIrreversible: Optional(Type.Boolean()),
});
export type Effect = Static<typeof Effect>;

export const FAILURE_CLASSES = ['transient', 'capacity', 'permanent'] as const;
export type FailureClass = (typeof FAILURE_CLASSES)[number];

export const STEP_STATES = [
  'pending',
  'running',
  'waiting',
  'retrying',
  'done',
  'failed',
  'stopped',
] as const;
export type StepState = (typeof STEP_STATES)[number];

/** One failed attempt at a step. */
export const StepFailure = Fields({
  failureClass: OneOf(FAILURE_CLASSES),
  detail: Type.String(),
  /** The zone that was tried, where the driver chooses one. */
  place: Optional(Type.String()),
});
export type StepFailure = Static<typeof StepFailure>;
