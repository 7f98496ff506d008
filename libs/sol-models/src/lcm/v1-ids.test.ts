import { expect, test } from '@jest/globals';
import type { VnfcResourceInfo } from './instance.js';
import { keepingV1Id, v1IdOf, withV1Ids } from './v1-ids.js';

const vnfc = (id: string, vduId: string, place = {}): VnfcResourceInfo => ({
  id,
  vduId,
  computeResource: { resourceId: id, vimLevelResourceType: 'any' },
  metadata: { uid: id, ...place },
});

test('a new server has the id of the one at its index, in whatever order they are listed', () => {
  const server = (id: string, vdu_idx: number) => vnfc(id, 'proxy', { vdu_idx });
  const recorded = [server('a', 0), server('b', 1)].map(keepingV1Id);
  expect(withV1Ids(recorded, [server('y', 1), server('x', 0)]).map(v1IdOf)).toEqual(['b', 'a']);
});

test('an id passes to one Pod of the same VDU, and only from a marked VNFC', () => {
  const recorded = [keepingV1Id(vnfc('a', 'web')), vnfc('b', 'db')];
  const found = [vnfc('x', 'db'), vnfc('y', 'web'), vnfc('z', 'web')];
  expect(withV1Ids(recorded, found).map(v1IdOf)).toEqual(['x', 'a', 'z']);
});

test('a Pod that is replaced under its own name keeps no mark', () => {
  const pod = vnfc('db-0', 'db');
  expect(withV1Ids([keepingV1Id(pod)], [pod])).toEqual([pod]);
});
