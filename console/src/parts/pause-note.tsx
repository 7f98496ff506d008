import type { Overview } from '../api/routes.js';
import { Ago } from './time.js';

/** Who paused automation, when and why, as a sentence. */
export function PauseNote({ pausedAt, reason }: NonNullable<Overview['pause']>) {
  return (
    <>
      It began <Ago time={pausedAt} />. {reason}
    </>
  );
}
