import type { VnfInstance } from '@gybe/sol-models';
import { Action } from '../../actions/action.js';
import { DeployDialog } from '../../actions/deploy.js';
import { HealDialog } from '../../actions/heal.js';
import { PauseAction } from '../../actions/pause.js';
import { ScaleDialog } from '../../actions/scale.js';
import { DeleteInstanceDialog, TerminateDialog } from '../../actions/terminate.js';
import { UpdateDialog } from '../../actions/update.js';
import { useLive } from '../../api/live.js';
import { request, type InstanceSummary } from '../../api/routes.js';

const PACKAGE_POLL_MS = 30_000;

interface Props {
  instance: VnfInstance;
  summary: InstanceSummary;
  /** Why no operation can start now. */
  obstacle: string | undefined;
}

export function Actions({ instance, summary, obstacle }: Props) {
  const aspects = summary.scaleStatus;
  if (summary.instantiationState !== 'INSTANTIATED') {
    return <Undeployed instance={instance} summary={summary} obstacle={obstacle} />;
  }
  return (
    <>
      <Action
        label="Scale"
        obstacle={obstacle ?? (aspects.length === 0 && 'Its package has no scaling aspect.')}
        dialog={(props) => <ScaleDialog {...props} instance={instance} aspects={aspects} />}
      />
      <Action
        label="Heal"
        obstacle={obstacle}
        dialog={(props) => <HealDialog {...props} instance={instance} />}
      />
      <Action
        label="Update"
        obstacle={obstacle}
        dialog={(props) => (
          <UpdateDialog {...props} instance={instance} project={summary.project} />
        )}
      />
      <PauseAction instance={summary} />
      <Action
        label="Terminate"
        obstacle={obstacle}
        dialog={(props) => <TerminateDialog {...props} instance={instance} />}
      />
    </>
  );
}

function Undeployed({ instance, summary, obstacle }: Props) {
  const filter = `(eq,vnfdId,'${instance.vnfdId.replaceAll("'", "''")}')`;
  const { data } = useLive(
    request('GET /gybe/v1/catalogue', { query: { filter } }),
    PACKAGE_POLL_MS,
  );
  const entry = data?.find(({ project }) => project === summary.project);
  return (
    <>
      <Action
        label="Deploy"
        isPrimary
        obstacle={obstacle ?? (!entry && 'Its package has not been read yet.')}
        dialog={(props) => entry && <DeployDialog {...props} entry={entry} instance={instance} />}
      />
      <Action
        label="Delete"
        obstacle={obstacle}
        dialog={(props) => <DeleteInstanceDialog {...props} instance={instance} />}
      />
    </>
  );
}
