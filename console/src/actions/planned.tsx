import type { Effect, LcmRequest, VnfInstance } from '@gybe/sol-models';
import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { send, type ApiError, type Reply } from '../api/client.js';
import { request, type Preview, type Step } from '../api/routes.js';
import { Notice } from '../parts/badge.js';
import { Diff } from '../parts/diff.js';
import { usePage } from '../parts/pager.js';
import { Prose } from '../parts/prose.js';
import { path } from '../route.js';
import { counted, nameOf, sentenceCase } from '../words.js';
import { Confirm, type Closable } from './action.js';

/** Spares the VIM a plan for each press of an arrow key. */
const SETTLE_MS = 200;
const PAGE_ITEMS = 20;

export type Task = LcmRequest<
  'SCALE_TO_LEVEL' | 'HEAL' | 'CHANGE_VNFPKG' | 'MODIFY_INFO' | 'TERMINATE'
>;

export interface ForInstance extends Closable {
  instance: VnfInstance;
}

interface PlannedProps extends ForInstance {
  verb: string;
  /** What the verb is done to, if not the whole instance. */
  subject?: string;
  /** Undefined until the form asks for something. */
  task: Task | undefined;
  isDestructive?: boolean;
  /** It is previewed, and cannot be confirmed yet. */
  isHeld?: boolean;
  children: ComponentChildren;
}

/** A form for an operation, with a conductor's plan for it. Nothing starts without that plan. */
export function Planned(props: PlannedProps) {
  const { instance, verb, subject = nameOf(instance), task, onClose, children } = props;
  const { preview, error, retry } = usePreview(instance, task);
  const isIdle = task && preview && changesNothing(instance, task, preview);
  return (
    <Confirm
      title={`${verb} ${subject}`}
      verb={verb}
      request={task && requestFor(instance, task)}
      isReady={preview !== undefined && !isIdle && !props.isHeld}
      isDestructive={props.isDestructive}
      onDone={followOperation}
      onClose={onClose}
    >
      {children}
      <div class="preview" aria-live="polite">
        <h3>Preview</h3>
        {!task && <p class="muted">Choose a change to see what it would do.</p>}
        {task && !preview && !error && <p class="muted loading">Planning…</p>}
        {error && (
          <Notice tone="bad" title={error.isTransient ? 'No preview.' : 'This would be refused.'}>
            <Prose text={error.message} />{' '}
            <button class="link" onClick={retry}>
              Try again
            </button>
          </Notice>
        )}
        {preview && (isIdle ? <Idle {...preview} /> : <Plan {...preview} />)}
      </div>
    </Confirm>
  );
}

/** Most operations change the instance's record, even where they leave the VIM as it is. */
function changesNothing(instance: VnfInstance, task: Task, { changes, restarts }: Preview) {
  if (changes.length + restarts.length > 0) return false;
  if (task.operation !== 'SCALE_TO_LEVEL') return task.operation === 'HEAL';
  const levels = instance.instantiatedVnfInfo?.scaleStatus ?? [];
  return task.params.scaleInfo?.every((to) =>
    levels.some((now) => now.aspectId === to.aspectId && now.scaleLevel === to.scaleLevel),
  );
}

function requestFor({ id }: VnfInstance, { operation, params: body }: Task) {
  const params = { id };
  switch (operation) {
    case 'SCALE_TO_LEVEL':
      return request('POST /vnflcm/v2/vnf_instances/{id}/scale_to_level', { params, body });
    case 'HEAL':
      return request('POST /vnflcm/v2/vnf_instances/{id}/heal', { params, body });
    case 'CHANGE_VNFPKG':
      return request('POST /vnflcm/v2/vnf_instances/{id}/change_vnfpkg', { params, body });
    case 'TERMINATE':
      return request('POST /vnflcm/v2/vnf_instances/{id}/terminate', { params, body });
    case 'MODIFY_INFO':
      return request('PATCH /vnflcm/v2/vnf_instances/{id}', { params, body });
  }
}

export function followOperation({ headers }: Reply<unknown>): void {
  location.hash = path`#/operations/${headers.get('Location')?.split('/').at(-1) ?? ''}`;
}

/** Plans again when the task changes, or the instance does. */
function usePreview(instance: VnfInstance, task: Task | undefined) {
  const [attempt, setAttempt] = useState(0);
  const question = JSON.stringify([task, instance, attempt]);
  const [answer, setAnswer] = useState<{ question: string; preview?: Preview; error?: ApiError }>();
  useEffect(() => {
    if (!task) return;
    const asking = new AbortController();
    const { signal } = asking;
    const params = { id: instance.id };
    const asked = request('POST /gybe/v1/vnf_instances/{id}/preview', { params, body: task });
    const timer = setTimeout(() => {
      send({ ...asked, signal }).then(
        ({ body }) => signal.aborted || setAnswer({ question, preview: body }),
        (error: unknown) => signal.aborted || setAnswer({ question, error: error as ApiError }),
      );
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  }, [question]);
  const { preview, error } = answer?.question === question ? answer : {};
  return { preview, error, retry: () => setAttempt(attempt + 1) };
}

function Idle({ notes }: Preview) {
  return (
    <>
      <p>
        <strong>Nothing would change,</strong> so there is nothing to confirm.
      </p>
      {notes.map((note) => (
        <Notice tone="warn">{note}</Notice>
      ))}
    </>
  );
}

function Plan({ changes, restarts, notes, diff, steps }: Preview) {
  const { shown, pager } = usePage([...changes, ...restarts], PAGE_ITEMS);
  return (
    <>
      <p>
        <strong>
          {counted(changes.length, 'change')}, {counted(restarts.length, 'restart')}.
        </strong>{' '}
        <span class="muted">Nothing has been done yet.</span>
      </p>
      {notes.map((note) => (
        <Notice tone="warn">{note}</Notice>
      ))}
      {shown.length > 0 && <ul class="effects">{shown.map(effectItem)}</ul>}
      {pager}
      {diff && (
        <details>
          <summary>The diff</summary>
          <Diff text={diff} />
        </details>
      )}
      {steps.length > 0 && (
        <details open={shown.length === 0}>
          <summary>{counted(steps.length, 'step')}</summary>
          <StepList steps={steps} />
        </details>
      )}
    </>
  );
}

function effectItem({ action, kind, namespace, name, reason }: Effect) {
  const tone = action === 'delete' ? 'bad' : /^re/.test(action) ? 'warn' : 'busy';
  return (
    <li>
      <span class={`badge ${tone}`}>{sentenceCase(action)}</span>
      <div>
        {kind} <code>{namespace ? `${namespace}/${name}` : name}</code>
        <small>{reason}</small>
      </div>
    </li>
  );
}

export function StepList({ steps }: { steps: Pick<Step, 'id' | 'summary'>[] }) {
  const { shown, pager } = usePage(steps, PAGE_ITEMS);
  return (
    <>
      <ul class="step-list">
        {shown.map(({ summary }) => (
          <li>{summary}</li>
        ))}
      </ul>
      {pager}
    </>
  );
}
