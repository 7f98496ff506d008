import { useContext } from 'preact/hooks';
import type { ApiError } from '../api/client.js';
import { Notice } from '../parts/badge.js';
import { PauseNote } from '../parts/pause-note.js';
import { Ago } from '../parts/time.js';
import { Shell } from './context.js';

/** What changes the meaning of every view. */
export function Banners({ error }: { error: ApiError | undefined }) {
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
