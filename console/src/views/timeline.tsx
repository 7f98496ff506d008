import type { Step } from '../api/routes.js';
import { clock } from '../parts/time.js';
import { useValue } from '../observable.js';
import { Icon, type Tone } from '../parts/badge.js';
import { Card } from '../parts/page.js';
import { PAGE_ROWS, usePage } from '../parts/pager.js';
import { Prose } from '../parts/prose.js';
import { formatDuration, formatNumber, sentenceCase } from '../words.js';

const TONES: Record<Step['state'], Tone> = {
  pending: 'idle',
  running: 'busy',
  waiting: 'busy',
  retrying: 'warn',
  done: 'good',
  failed: 'bad',
  stopped: 'warn',
};

/** In epoch milliseconds. */
interface Span {
  start: number;
  end: number;
}

/** A plan's steps, each with a bar for when it ran. A long plan opens where the work is. */
export function Timeline({ title, steps }: { title: string; steps: Step[] }) {
  const now = useValue(clock);
  const spans = steps.flatMap((step) => spanOf(step, now) ?? []);
  const whole = {
    start: spans.reduce((first, { start }) => Math.min(first, start), Infinity),
    end: spans.reduce((last, { end }) => Math.max(last, end), 0),
  };
  const firstLeft = steps.findIndex(({ state }) => state !== 'done');
  const { shown, pager } = usePage(steps, PAGE_ROWS, {
    name: title.toLowerCase(),
    startAt: firstLeft,
  });
  const done = steps.filter(({ state }) => state === 'done').length;
  const progress = (
    <span class="muted" role="status">
      {formatNumber(done)} of {formatNumber(steps.length)} done
    </span>
  );
  return (
    <Card title={title} actions={progress}>
      <ol class="timeline">
        {shown.map((step) => (
          <StepLine key={step.id} step={step} span={spanOf(step, now)} whole={whole} />
        ))}
      </ol>
      {pager}
    </Card>
  );
}

function spanOf({ state, startedAt, endedAt }: Step, now: number): Span | undefined {
  if (startedAt === undefined) return undefined;
  const start = Date.parse(startedAt);
  if (endedAt !== undefined) return { start, end: Date.parse(endedAt) };
  const isActive = state === 'running' || state === 'waiting' || state === 'retrying';
  return { start, end: isActive ? Math.max(start, now) : start };
}

function StepLine({ step, span, whole }: { step: Step; span: Span | undefined; whole: Span }) {
  const { summary, state, attempts, waitingFor, lastError } = step;
  const share = (ms: number) => `${(100 * ms) / Math.max(1, whole.end - whole.start)}%`;
  const took = span && (state === 'done' || span.end > span.start) && span.end - span.start;
  return (
    <li class={TONES[state]}>
      <Icon name={TONES[state]} />
      <div>
        {summary}
        <small class={state === 'done' && attempts < 2 ? 'unseen' : undefined}>
          {sentenceCase(state)}
          {(state === 'waiting' || state === 'running') && waitingFor && (
            <Prose text={`: ${waitingFor}`} />
          )}
          {attempts > 1 && `, attempt ${attempts}`}
        </small>
        {lastError && state !== 'done' && (
          <small class="error">
            <Prose text={lastError.detail} />
          </small>
        )}
      </div>
      <span class="track" aria-hidden="true">
        {span && (
          <span
            style={{ left: share(span.start - whole.start), width: share(span.end - span.start) }}
          />
        )}
      </span>
      <span class="muted">{typeof took === 'number' && formatDuration(took)}</span>
    </li>
  );
}
