import type { Overview } from '../api/routes.js';
import { Ago } from './time.js';

/** Who paused automation, when and why, as a sentence. */
export function PauseNote({ pausedAt, pausedBy, reason }: NonNullable<Overview['pause']>) {
  return (
    <>
      {pausedBy ? (
        <>
          By <strong>{pausedBy}</strong>,
        </>
      ) : (
        'It began'
      )}{' '}
      <Ago time={pausedAt} />
      {reason ? `: ${reason}` : ', with no reason given.'}
    </>
  );
}
