import type { TerminateRequest } from '../../plan-request.js';
import { readResources, vnfcsOf } from '../heat/resources.js';
import { findStack } from '../heat/stack.js';
import type { OpenStackDeployment, OpenStackPlan, OpenStackStep } from '../plan-data.js';
import type { Session } from '../session.js';
import { onServer, onStack } from './stack-target.js';

/** Nova gives a guest 60 s before it cuts the power. */
const DEFAULT_GRACE_SECONDS = 90;

export async function planTerminate(
  session: Session,
  { deployment, gracePeriodSeconds = DEFAULT_GRACE_SECONDS }: TerminateRequest<OpenStackDeployment>,
): Promise<OpenStackPlan> {
  const vnfcs = vnfcsOf(await readResources(session, await findStack(session)), deployment);
  const graceMs = gracePeriodSeconds * 1000;
  const until = Date.now() + graceMs;
  const shutdowns = (gracePeriodSeconds > 0 ? vnfcs : []).map(
    ({ server: { id: serverId }, vduId }): OpenStackStep => ({
      id: `shut down ${serverId}`,
      summary: `Shut down server ${serverId} of ${vduId}`,
      after: [],
      data: { action: 'shut-down', serverId, until, graceMs },
    }),
  );
  const deletion: OpenStackStep = {
    id: 'delete stack',
    summary: `Delete stack ${session.stackName}`,
    after: shutdowns.map(({ id }) => id),
    data: { action: 'delete-stack' },
    effects: [
      onStack(session, 'delete', 'the VNF is terminated'),
      ...vnfcs.map((vnfc) => onServer(vnfc, 'delete', 'it goes with the stack')),
    ],
  };
  const cleanUp: OpenStackStep = {
    id: 'delete images',
    summary: 'Delete the images that were uploaded for the VNF',
    after: [deletion.id],
    data: { action: 'delete-images', keep: [] },
    effects: Object.values(deployment.uploads).map((name) => ({
      action: 'delete',
      kind: 'Image',
      name,
      reason: 'it was uploaded for the VNF',
    })),
  };
  return { steps: [...shutdowns, deletion, cleanUp], deployment };
}
