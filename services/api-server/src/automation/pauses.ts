import { unknownInstance } from '@gybe/lifecycle';
import { Fields, parseLabelSelector, Time } from '@gybe/sol-models';
import {
  ALL_INSTANCES,
  findInstance,
  findPause,
  listInstancePauses,
  listLabelled,
  pauseAutomation,
  resumeAutomation,
  type PauseRow,
  type Session,
} from '@gybe/store';
import { Optional, Type, type Static } from '@sinclair/typebox';
import { command } from '../routing/command.js';
import { linkToNext, NEXT_PAGE, PAGE_QUERY, readPage } from '../routing/listing.js';
import { route } from '../routing/route.js';

// Pausing and resuming what alerts do. The pause for all and an instance's own are separate.

const PauseRequest = Fields({ reason: Optional(Type.String({ maxLength: 1024 })) });

const Selection = Fields({ selector: Type.String() });
const PauseSelection = Fields({ ...Selection.properties, ...PauseRequest.properties });
const SelectedInstances = Fields({ vnfInstanceIds: Type.Array(Type.String()) });

const pauseFields = {
  isPaused: Type.Boolean(),
  pausedAt: Optional(Time),
  pausedBy: Optional(Type.String()),
  reason: Optional(Type.String()),
};
const PausedInstance = Fields({ vnfInstanceId: Type.String(), ...pauseFields });
const Automation = Fields({ ...pauseFields, pausedInstances: Type.Array(PausedInstance) });
const InstanceAutomation = Fields({ ...pauseFields, isPausedForAll: Type.Boolean() });

const PAUSE = {
  role: 'operator',
  body: { PauseRequest },
  isBodyOptional: true,
  status: 204,
  transaction: 'pause-automation',
} as const;
const RESUME = { role: 'operator', status: 204, transaction: 'resume-automation' } as const;

export const PAUSE_ROUTES = [
  route(
    'GET /gybe/v1/automation',
    {
      summary: 'Read the pause for all instances',
      role: 'reader',
      query: PAGE_QUERY,
      reply: { Automation },
      headers: NEXT_PAGE,
    },
    async (request, { settings }) => {
      const pause = await request.view.read((session) => findPause(session, ALL_INSTANCES));
      const { json, nextUrl } = await readPage(request, settings, {
        terms: [],
        read: listInstancePauses,
        select: (own) => ({ vnfInstanceId: own.id, ...render(own) }),
      });
      linkToNext(request.response, nextUrl);
      return {
        ...render(pause),
        pausedInstances: JSON.parse(json) as Static<typeof PausedInstance>[],
      };
    },
  ),
  command(
    'POST /gybe/v1/automation/pause',
    { ...PAUSE, summary: 'Keep alerts from acting on all instances', spansProjects: true },
    ({ body }) =>
      async (tx) => {
        await pauseAutomation(tx, ALL_INSTANCES, body.reason || null);
      },
  ),
  command(
    'POST /gybe/v1/automation/resume',
    { ...RESUME, summary: 'End the pause for all instances', spansProjects: true },
    () => async (tx) => {
      await resumeAutomation(tx, ALL_INSTANCES);
    },
  ),
  command(
    'POST /gybe/v1/automation/pause_selected',
    {
      summary: 'Keep alerts from acting on the instances that match a selector now',
      role: 'operator',
      body: { PauseSelection },
      reply: { SelectedInstances },
      transaction: PAUSE.transaction,
    },
    ({ body }) =>
      async (tx) => {
        const vnfInstanceIds = await selectedIds(tx, body.selector);
        await pauseAutomation(tx, vnfInstanceIds, body.reason || null);
        return { body: { vnfInstanceIds } };
      },
  ),
  command(
    'POST /gybe/v1/automation/resume_selected',
    {
      summary: 'End the pauses of the instances that match a selector',
      role: 'operator',
      body: { Selection },
      reply: { SelectedInstances },
      transaction: RESUME.transaction,
    },
    ({ body }) =>
      async (tx) => {
        const vnfInstanceIds = await selectedIds(tx, body.selector);
        await resumeAutomation(tx, vnfInstanceIds);
        return { body: { vnfInstanceIds } };
      },
  ),
  route(
    'GET /gybe/v1/vnf_instances/{id}/automation',
    { summary: 'Read the pause for an instance', role: 'reader', reply: { InstanceAutomation } },
    ({ params: { id }, view }) =>
      view.read(async (session) => {
        await expectInstance(session, id);
        return {
          ...render(await findPause(session, id)),
          isPausedForAll: (await findPause(session, ALL_INSTANCES)) !== null,
        };
      }),
  ),
  command(
    'POST /gybe/v1/vnf_instances/{id}/automation/pause',
    { ...PAUSE, summary: 'Keep alerts from acting on an instance' },
    ({ params: { id }, body }) =>
      async (tx) => {
        await expectInstance(tx, id);
        await pauseAutomation(tx, id, body.reason || null);
      },
  ),
  command(
    'POST /gybe/v1/vnf_instances/{id}/automation/resume',
    { ...RESUME, summary: 'End the pause for an instance' },
    ({ params: { id } }) =>
      async (tx) => {
        await expectInstance(tx, id);
        await resumeAutomation(tx, id);
      },
  ),
];

async function selectedIds(session: Session, text: string): Promise<string[]> {
  const matches = await listLabelled(session, 'instances', { selector: parseLabelSelector(text) });
  return matches.map(({ id }) => id);
}

async function expectInstance(session: Session, id: string): Promise<void> {
  if (!(await findInstance(session, id))) throw unknownInstance(id);
}

function render(pause: PauseRow | null) {
  if (!pause) return { isPaused: false };
  const { pausedAt, pausedBy, reason } = pause;
  return {
    isPaused: true,
    pausedAt: new Date(pausedAt).toISOString(),
    pausedBy: pausedBy ?? undefined,
    reason: reason ?? undefined,
  };
}
