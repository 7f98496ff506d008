import { Observable, useValue } from '../observable.js';
import { formatDuration } from '../words.js';

const JUST_NOW_MS = 10_000;

export function Ago({ time }: { time: string }) {
  const age = useValue(clock) - Date.parse(time);
  return (
    <time dateTime={time} title={formatMoment(time)}>
      {age < JUST_NOW_MS ? 'just now' : `${formatDuration(age)} ago`}
    </time>
  );
}

/** On the browser's clock, with the date unless that is today's. */
export function Moment({ time }: { time: string }) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date(clock.value).toDateString();
  return (
    <time dateTime={time} title={formatMoment(time)}>
      {isToday ? date.toLocaleTimeString() : date.toLocaleString()}
    </time>
  );
}

/** In the browser's time zone, which it names. */
export function formatMoment(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' });
}

let skewMs = 0;

/** Epoch milliseconds on the database's clock, once a second. A laptop's own may be far off. */
export const clock = new Observable(Date.now());

const tick = () => clock.set(Date.now() + skewMs);
setInterval(tick, 1000);

export function setClock(serverTime: string): void {
  skewMs = Date.parse(serverTime) - Date.now();
  tick();
}
