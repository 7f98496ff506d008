import { ApiError, send } from '../api/client.js';
import { useLive } from '../api/live.js';
import { request, type CatalogueEntry } from '../api/routes.js';
import { Notice } from '../parts/badge.js';
import { useInstanceNames } from '../parts/instance-names.js';
import { Loaded } from '../parts/page.js';
import { path } from '../route.js';
import { packageName } from '../words.js';
import type { Closable } from './action.js';
import { Procedure } from './procedure.js';

export function DeletePackageDialog({ entry, onClose }: Closable & { entry: CatalogueEntry }) {
  const params = { id: entry.id };
  const keepers = useLive(request('GET /gybe/v1/vnf_packages/{id}/revisions', { params }));
  const nameFor = useInstanceNames(keepers.data?.map(({ vnfInstanceId }) => vnfInstanceId) ?? []);
  return (
    <Procedure
      title={`Delete ${packageName(entry)}`}
      verb="Delete"
      isDestructive
      isReady={keepers.data?.length === 0 && !entry.isInUse}
      run={() => remove(entry)}
      onClose={onClose}
    >
      <Loaded live={keepers}>
        {(revisions) =>
          revisions.length === 0 ? (
            <p>The package is deleted with its content. Nothing that is running changes.</p>
          ) : (
            <Notice tone="warn" title="It is kept for a rollback.">
              To delete it, forget these revisions first.
              <ul>
                {revisions.map(({ vnfInstanceId: id, revision }) => (
                  <li>
                    <a href={`${path`#/fleet/${id}`}?tab=history`}>
                      Revision {revision} of {nameFor(id)}
                    </a>
                  </li>
                ))}
              </ul>
            </Notice>
          )
        }
      </Loaded>
    </Procedure>
  );
}

/** Only a disabled package can be deleted. One that turns out to be needed is enabled again. */
async function remove({ id, operationalState }: CatalogueEntry): Promise<void> {
  const params = { id };
  const switchTo = (state: 'ENABLED' | 'DISABLED') =>
    send(
      request('PATCH /vnfpkgm/v1/vnf_packages/{id}', { params, body: { operationalState: state } }),
    );
  const wasEnabled = operationalState === 'ENABLED';
  if (wasEnabled) await switchTo('DISABLED');
  try {
    await send(request('DELETE /vnfpkgm/v1/vnf_packages/{id}', { params }));
  } catch (error) {
    if (wasEnabled && error instanceof ApiError && error.status === 409) await switchTo('ENABLED');
    throw error;
  }
}
