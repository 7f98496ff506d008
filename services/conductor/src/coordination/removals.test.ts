import type { PlanContext } from '@gybe/lifecycle';
import type { Effect, LcmRequest } from '@gybe/sol-models';
import type { DecryptedInstance } from '@gybe/store';
import { expect, test } from '@jest/globals';
import { csar, scripted } from '../testing/rig.js';
import { readRemovals } from './removals.js';

const vnfcs = ['a', 'b', 'c'].map((id) => ({
  id,
  vduId: id === 'c' ? 'single' : 'app',
  computeResource: { resourceId: id },
  metadata: { uid: id },
}));
const driver = scripted([], {
  observe: () => Promise.resolve({ vnfcs, metadata: {} }),
  footprint: () => ({
    workloads: [
      { vduId: 'app', kind: 'Deployment', name: 'app' },
      { vduId: 'single', kind: 'Deployment', name: 'single', stopsAtOnce: true },
    ],
  }),
});
const info = { flavourId: 'default', vnfState: 'STARTED' };
const instance = { instantiationState: 'INSTANTIATED', instantiatedVnfInfo: info };
const before = { instance } as DecryptedInstance;
const planning = {
  before,
  connect: () => ({ driver, context: {} }),
  openPackage: () => Promise.resolve(csar),
} as unknown as PlanContext;

test.each([
  ['CHANGE_VNFPKG', 'restart Pod a, restart Pod b, restart Pod c', 'a~ b~ c'],
  ['CHANGE_VNFPKG', 'restart Pod a, restart Pod b, delete Pod b', 'a~ b'],
  ['CHANGE_VNFPKG', 'delete Deployment app, delete Service single', 'a b'],
  ['CHANGE_VNFPKG', 'restart Server a', 'a'],
  ['CHANGE_VNFPKG', 'restart Server a, restart Server b', 'a~ b~'],
  ['HEAL', 'restart Pod a, restart Pod b', 'a b'],
  ['REVERT_TO_SNAPSHOT', 'restart Pod a', 'a~'],
  ['REVERT_TO_SNAPSHOT', 'recreate PersistentVolumeClaim data', 'a b c'],
  ['REVERT_TO_SNAPSHOT', 'update Volume data', 'a b c'],
])('%s with %s takes away %s, where ~ marks a roll', async (operation, text, expected) => {
  const effects = text.split(', ').map((each) => {
    const [action, kind, name] = each.split(' ');
    return { action, kind, name } as Effect;
  });
  const step = { id: 'step', summary: '', after: [], data: null, effects };
  const request = { operation, params: {} } as LcmRequest;
  const { removedBy, rolled } = await readRemovals(
    { steps: [step], outcome: before },
    { request, planning, driver: () => driver },
  );
  const names = removedBy(step).map((vnfc) => vnfc.resource.id + (rolled.has(vnfc) ? '~' : ''));
  expect([...new Set(names)].join(' ')).toBe(expected);
});
