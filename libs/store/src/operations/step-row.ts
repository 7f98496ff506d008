import type { Effect, StepFailure, StepState } from '@gybe/sol-models';
import { EntitySchema } from 'typeorm';
import { column } from '../database/columns.js';
import type { Encrypted } from '../database/vault.js';
import type { Phase } from './operation-row.js';

/**
 * A phase begins as a lone `plan` step. That adds the driver's `vim` steps and a last `record`
 * step, which writes the result to the instance. So all three retry and resume alike, as do
 * the `hook` steps that run a package's scripts, and the `coordination` and `configuration` steps
 * that call its function.
 */
export type StepKind = 'plan' | 'vim' | 'hook' | 'coordination' | 'configuration' | 'record';

/** `stopped` steps had begun when their operation failed or was cancelled. */

/**
 * The plan's graph lives in these rows: a step counts its unfinished predecessors and lists its
 * successors. A conductor reads only the steps that are due, however large the plan.
 */
export interface StepRow {
  operationId: string;
  phase: Phase;
  position: number;
  kind: StepKind;
  /** The `PLAN_VERSION` that a conductor needs to run it. */
  version: number;
  /** The id that the driver gave it. */
  name: string;
  summary: string;
  /** Positions of its predecessors and successors. */
  after: number[];
  next: number[];
  blockers: number;
  data: Encrypted<unknown>;
  /** What it changes in the VIM, according to the diff made when it was planned. */
  effects: Effect[] | null;

  state: StepState;
  /** When it runs next. Set exactly while running, waiting or retrying. */
  dueAt: number | null;
  /** The conductor that will wake this waiting step. */
  watchedBy: string | null;
  /** The first try and each retry. Checks of a wait do not count. */
  attempts: number;
  /** When its last predecessor was done. From then on it may have had effects. */
  startedAt: number | null;
  endedAt: number | null;
  waitingFor: string | null;
  /** Since the operation was last started or retried, oldest first. */
  failures: StepFailure[];
  /** Places that the retry policy has given up on. */
  avoid: string[];
}

export const Steps = new EntitySchema<StepRow>({
  name: 'operation_steps',
  columns: {
    operationId: column.key,
    phase: column.key,
    position: { type: Number, primary: true },
    kind: column.text,
    version: column.number,
    name: column.text,
    summary: column.text,
    after: column.json,
    next: column.json,
    blockers: column.number,
    data: column.text,
    effects: { ...column.json, nullable: true },
    state: column.text,
    dueAt: column.optionalNumber,
    watchedBy: column.optionalText,
    attempts: column.number,
    startedAt: column.optionalNumber,
    endedAt: column.optionalNumber,
    waitingFor: column.optionalText,
    failures: column.json,
    avoid: column.json,
  },
});

/**
 * The form of an operation's request and of its steps' data. Raise it with any change that an
 * earlier release would misread, and keep reading the earlier forms.
 */
export const PLAN_VERSION = 3;
