import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Flavour, InstantiationLevel, Vdu, Vnfd } from './model.js';
import { flavourOf, initialSize, requestedSize, scaleChanges } from './scaling.js';

type Counts = Record<string, number>;

const mapOf = <T>(record: Record<string, T>) => new Map(Object.entries(record));

function vdu(id: string, more: Partial<Vdu> = {}): [string, Vdu] {
  return [id, { id, name: id, minInstances: 1, maxInstances: Infinity, ...more }];
}

function aspect(id: string, maxScaleLevel: number, ...steps: Counts[]) {
  return [id, { id, maxScaleLevel, stepDeltas: steps.map(mapOf) }] as const;
}

function level(scaleLevels: Counts, vduCounts: Counts = {}): InstantiationLevel {
  return { scaleLevels: mapOf(scaleLevels), vduCounts: mapOf(vduCounts) };
}

function flavour(more: Partial<Flavour> = {}): Flavour {
  return {
    id: 'f',
    configurableProperties: {},
    vdus: new Map([
      vdu('a', { initialDelta: 1 }),
      vdu('b', { initialDelta: 2, minInstances: 0 }),
      vdu('c'),
    ]),
    aspects: new Map([
      aspect('uniform', 3, { a: 2, b: 1 }),
      aspect('stepped', 3, { a: 1 }, { b: 5 }, { a: 10, b: 0 }),
    ]),
    levels: new Map(),
    infrastructure: {
      computes: [],
      storages: [],
      connectionPoints: [],
      links: [],
      placementRules: [],
    },
    ...more,
  };
}

const counts = (of: Flavour, levelId?: string) => initialSize(of, levelId).vdus.map((v) => v.count);
const changes = (...args: Parameters<typeof scaleChanges>): Counts =>
  Object.fromEntries(scaleChanges(...args).map(({ vdu, delta }) => [vdu.id, delta]));
const badRequest = (text: string) =>
  expect.objectContaining({ status: 400, message: expect.stringContaining(text) });

test('an unknown flavour is refused with the known ones', () => {
  const vnfd = { identity: { vnfdId: 'd' }, flavours: mapOf({ f: flavour() }) } as unknown as Vnfd;
  expect(flavourOf(vnfd, 'f').id).toBe('f');
  expect(() => flavourOf(vnfd, 'g')).toThrow(badRequest('no flavour "g". It has: f.'));
});

describe('initialSize', () => {
  const levels = mapOf({ low: level({}), high: level({ uniform: 1 }) });

  test('without levels, every aspect starts at 0', () => {
    expect(initialSize(flavour())).toMatchObject({
      scaleStatus: ['uniform', 'stepped'].map((aspectId) => ({ aspectId, scaleLevel: 0 })),
      maxScaleLevels: ['uniform', 'stepped'].map((aspectId) => ({ aspectId, scaleLevel: 3 })),
    });
    expect(counts(flavour())).toEqual([1, 2, undefined]);
  });

  test.each<[string, InstantiationLevel, (number | undefined)[]]>([
    ['its own counts win', level({ uniform: 3 }, { a: 4, b: 5, c: 6 }), [4, 5, 6]],
    ['the steps of all aspects add up', level({ uniform: 2, stepped: 2 }), [6, 9, undefined]],
    [
      '0 stands only if the profile allows it',
      level({}, { a: 0, b: 0 }),
      [undefined, 0, undefined],
    ],
  ])('at the only level, %s', (_, only, expected) => {
    expect(counts(flavour({ levels: mapOf({ only }) }))).toEqual(expected);
  });

  test('the named level wins over the default', () => {
    const withDefault = flavour({ levels, defaultLevelId: 'high' });
    expect(counts(withDefault)).toEqual([3, 3, undefined]);
    expect(counts(withDefault, 'low')).toEqual([1, 2, undefined]);
  });

  test('an unknown or ambiguous level is refused with the choices', () => {
    expect(() => counts(flavour({ levels }))).toThrow(badRequest('one of: low, high'));
    expect(() => counts(flavour({ levels }), 'x')).toThrow(badRequest('It has: low, high'));
  });
});

describe('scaleChanges', () => {
  test.each<[string, number, number, Counts]>([
    ['uniform', 0, 1, { a: 2, b: 1 }],
    ['uniform', 3, 1, { a: -4, b: -2 }],
    ['uniform', 2, 2, {}],
    ['stepped', 1, 2, { b: 5 }],
    ['stepped', 3, 2, { a: -10 }],
    ['stepped', 0, 3, { a: 11, b: 5 }],
  ])('%s from %i to %i', (aspectId, from, to, expected) => {
    expect(changes(flavour(), aspectId, from, to)).toEqual(expected);
  });

  test.each([4, -1, 1.5, NaN])('level %d is refused', (to) => {
    expect(() => changes(flavour(), 'uniform', 0, to)).toThrow(badRequest('levels are 0 to 3'));
  });

  test('an unknown aspect is refused with the known ones', () => {
    expect(() => changes(flavour(), 'x', 0, 1)).toThrow(badRequest('It has: uniform, stepped'));
  });

  test('any walk between levels ends at the size of an instance that starts there', () => {
    const step = fc.record({ a: fc.nat(9), b: fc.nat(9) }, { requiredKeys: [] });
    const steps = fc
      .constantFrom(1, 6)
      .chain((n) => fc.array(step, { minLength: n, maxLength: n }));
    const property = fc.property(steps, fc.array(fc.nat(6)), (stepDeltas, walk) => {
      const aspects = new Map([aspect('x', 6, ...stepDeltas)]);
      let [at, a, b] = [0, 1, 2];
      for (const to of walk) {
        const change = changes(flavour({ aspects }), 'x', at, to);
        [at, a, b] = [to, a + (change.a ?? 0), b + (change.b ?? 0)];
      }
      const there = flavour({ aspects, levels: mapOf({ there: level({ x: at }) }) });
      expect(counts(there)).toEqual([a, b, undefined]);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('targetScaleLevelInfo', () => {
  const sizeOf = (of: Flavour, targets: Counts) => {
    const targetScaleLevelInfo = Object.entries(targets).map(([aspectId, scaleLevel]) => ({
      aspectId,
      scaleLevel,
    }));
    const { scaleStatus, vdus } = requestedSize(of, { targetScaleLevelInfo });
    return [scaleStatus.map(({ scaleLevel }) => scaleLevel), vdus.map(({ count }) => count)];
  };
  const levels = mapOf({ usual: level({ uniform: 1, stepped: 1 }, { c: 7 }), other: level({}) });
  const withDefault = flavour({ levels, defaultLevelId: 'usual' });

  test.each<[string, Flavour, Counts, unknown]>([
    [
      'leaves other aspects at the default level',
      withDefault,
      { uniform: 3 },
      [
        [3, 1],
        [8, 5, 7],
      ],
    ],
    [
      'may be below the default level',
      withDefault,
      { uniform: 0 },
      [
        [0, 1],
        [2, 2, 7],
      ],
    ],
    [
      'needs no default level',
      flavour({ levels }),
      { stepped: 2 },
      [
        [0, 2],
        [2, 7, undefined],
      ],
    ],
    [
      'sizes a workload that would size itself',
      flavour({
        vdus: new Map([vdu('a', { isSelfSized: true }), vdu('c', { isSelfSized: true })]),
      }),
      { uniform: 2 },
      [
        [2, 0],
        [5, undefined],
      ],
    ],
  ])('%s', (_, of, targets, expected) => {
    expect(sizeOf(of, targets)).toEqual(expected);
  });

  test.each<[Counts, Partial<Vdu>, string]>([
    [{ none: 1 }, {}, 'no scaling aspect "none"'],
    [{ uniform: 4 }, {}, 'its levels are 0 to 3'],
    [{ uniform: 1 }, {}, 'cannot size a'],
    [{ uniform: 2 }, { initialDelta: 1, maxInstances: 4 }, 'gives a 5 VNFCs, not 1 to 4'],
  ])('%j is refused for the VDU %j', (targets, a, text) => {
    expect(() => sizeOf(flavour({ vdus: new Map([vdu('a', a)]) }), targets)).toThrow(text);
  });
});
