import {
  healthWithRecord,
  objectsOnRecord,
  requestObjects,
  unknownInstance,
  withVnfcIds,
  type Channel,
  type ObjectsAnswer,
} from '@gybe/lifecycle';
import { ObjectTree, Problem } from '@gybe/sol-models';
import { findHealth, findInstanceDocument } from '@gybe/store';
import { route } from '../routing/route.js';

export const OBJECTS_ROUTE = route(
  'GET /gybe/v1/vnf_instances/{id}/objects',
  {
    summary: "Read an instance's objects, down to its Pods, and their latest events",
    role: 'reader',
    reply: { ObjectTree },
  },
  async ({ params: { id }, view }, { bus, store }) => {
    const { instance, health } = await view.read(async (session) => ({
      instance: await findInstanceDocument(session, id),
      health: await findHealth(session, id),
    }));
    if (!instance) throw unknownInstance(id);
    // To ask a VIM that is known to be away would only keep the caller waiting.
    const { tree, failure } =
      health?.reason === 'Unreachable'
        ? { failure: 'The VIM does not answer.' }
        : await ask({ bus, vault: store.vault }, id);
    const { objects, ...rest } = tree ?? {
      isLive: false,
      objects: health ? objectsOnRecord(instance, healthWithRecord(health, instance)) : [],
      events: [],
      notes: failure ? [`${failure} These are the VNFCs on record.`] : [],
    };
    return { ...rest, objects: withVnfcIds(objects, instance) };
  },
);

async function ask(channel: Channel, id: string): Promise<ObjectsAnswer & { failure?: string }> {
  try {
    const answer = await requestObjects(channel, id);
    return 'refusal' in answer ? { failure: answer.refusal.detail.replace(/\.?$/, '.') } : answer;
  } catch (error) {
    if (error instanceof Problem) return { failure: error.message };
    throw error;
  }
}
