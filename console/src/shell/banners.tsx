import { useContext } from 'preact/hooks';
import type { ApiError } from '../api/client.js';
import { Notice } from '../parts/badge.js';
import { PauseNote } from '../parts/pause-note.js';
import { Ago } from '../parts/time.js';
import { Shell } from './context.js';

interface Errors {
  error: ApiError | undefined;
  /** Why it is not known who has signed in. */
  callerError: ApiError | undefined;
}

/** What changes the meaning of every view. */
export function Banners({ error, callerError }: Errors) {
  const { overview } = useContext(Shell);
  return (
    <>
      {error && (
        <div class="sticky">
          <Notice tone="bad" title="Not live." isUrgent>
            {error.message} Trying again.{' '}
            {overview && `What you see is from ${new Date(overview.now).toLocaleTimeString()}.`}
          </Notice>
        </div>
      )}
      {callerError && !error && (
        <Notice tone="warn" title="No action is offered until Gybe tells who you are.">
          {callerError.message} Trying again.
        </Notice>
      )}
      {overview?.heldSince && (
        <Notice tone="warn" title="Gybe is on hold after a restore.">
          It began <Ago time={overview.heldSince} />. No operation runs until an admin releases it.
        </Notice>
      )}
      {overview?.pause && (
        <Notice tone="warn" title="Automation is paused for all instances.">
          <PauseNote {...overview.pause} />
        </Notice>
      )}
    </>
  );
}
