import type { ComponentChildren } from 'preact';
import { Prose } from './prose.js';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'idle';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return (
    <span class={`badge ${tone}`}>
      <Icon name={tone} />
      {children}
    </span>
  );
}

const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5';

const PATHS = {
  grid: 'M2 2h4.5v4.5H2zM9.5 2H14v4.5H9.5zM2 9.5h4.5V14H2zM9.5 9.5H14V14H9.5z',
  steps: 'M2 3.5h6M5 8h7M9 12.5h5',
  bell: 'M2.5 11.5h11L12 9V6a4 4 0 0 0-8 0v3zM6.5 14h3',
  bolt: 'M9 1.5 3 9h4.5L7 14.5 13 7H8.5z',
  chart: 'M2 2v12h12M5 10l2.5-3.5 2.5 2L13.5 4',
  box: 'M8 1.5 14 4.5v7l-6 3-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7',
  layers: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
  waves: 'M2 14v-3h3v3zM6.5 14V7h3v7zM11 14V2h3v12z',
  server: 'M2 2.5h12v4.5H2zM2 9h12v4.5H2zM4.5 4.75h.01M4.5 11.25h.01',
  sun: 'M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1',
  moon: 'M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7',
  keyboard: 'M1.5 4h13v8h-13zM4.5 6.75h.01M8 6.75h.01M11.5 6.75h.01M5 9.5h6',
  leave: 'M6 2.5H2.5v11H6M7 8h7M11 5l3 3-3 3',
  menu: 'M2 4h12M2 8h12M2 12h12',
  close: 'M4 4l8 8M12 4l-8 8',
  // One shape for each tone, so that colour is never all that tells them apart.
  good: `${RING}M5.25 8.25l2 2 3.5-4.25`,
  bad: `${RING}M5.75 5.75l4.5 4.5M10.25 5.75l-4.5 4.5`,
  warn: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5h.01',
  busy: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  idle: `${RING}M5.5 8h5`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface NoticeProps {
  tone: Tone;
  title?: string;
  /** A screen reader says it at once. */
  isUrgent?: boolean;
  children: ComponentChildren;
}

export function Notice({ tone, title, isUrgent, children }: NoticeProps) {
  return (
    <div class={`notice ${tone}`} role={isUrgent ? 'alert' : undefined}>
      <Icon name={tone} />
      <div>
        {title && <strong>{title} </strong>}
        {typeof children === 'string' ? <Prose text={children} /> : children}
      </div>
    </div>
  );
}

export function Failure({ error }: { error: Error | undefined }) {
  if (!error) return null;
  return (
    <Notice tone="bad" isUrgent>
      {error.message}
    </Notice>
  );
}
