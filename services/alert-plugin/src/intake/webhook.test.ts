import { expect, test } from '@jest/globals';
import { firing, resolved } from '../testing/fixtures.js';
import { MAX_LABEL_CHARACTERS, readDelivery } from './webhook.js';

const keyOf = (entry: unknown) => readDelivery('heal', entry).episodeKey;
const LABELS = { a: '1', b: '2' };

test.each([
  ['2024-05-01T10:00:00Z', '2024-05-01T10:00:00Z'],
  ['2024-05-01T10:00:00.000Z', '2024-05-01T10:00:00Z'],
  ['2024-05-01t10:00:00.500z', '2024-05-01T10:00:00.5Z'],
  ['2024-05-01T19:00:00.123456789+09:00', '2024-05-01T10:00:00.123456789Z'],
  ['2024-04-30T23:30:00.010-10:30', '2024-05-01T10:00:00.01Z'],
  ['0001-01-01T00:00:00Z', '0001-01-01T00:00:00Z'],
])('%s is the instant %s', (written, instant) => {
  expect(readDelivery('heal', firing(LABELS, written)).startsAt).toBe(instant);
  expect(keyOf(firing(LABELS, written))).toBe(keyOf(firing(LABELS, instant)));
});

test('an episode is the same whatever its status, fingerprint, annotations and label order', () => {
  const copy = { ...resolved({ b: '2', a: '1' }), fingerprint: 'f', annotations: { value: '9' } };
  expect(keyOf(copy)).toBe(keyOf(firing(LABELS)));
});

test('a label or a nanosecond makes another episode', () => {
  const entries = [
    firing(LABELS),
    firing(LABELS, '2020-01-01T00:00:00.000000001Z'),
    firing({ a: '1', b: '3' }),
    firing({ a: '1","b","2' }),
    firing(JSON.parse('{"a":"1","b":"2","__proto__":"x"}') as typeof LABELS),
  ];
  expect(new Set(entries.map(keyOf)).size).toBe(entries.length);
});

test.each([
  ["no 'labels'", 7],
  ["no 'labels'", { status: 'firing', labels: [] }],
  ["label 'n' is not a string", { ...firing({}), labels: { n: 1 } }],
  ['labels are longer', firing({ long: 'x'.repeat(MAX_LABEL_CHARACTERS) })],
  ["'status'", { ...firing(LABELS), status: 'pending' }],
  ["'startsAt'", { status: 'firing', labels: LABELS }],
  ["'startsAt'", firing(LABELS, '2020-01-01T00:00:00')],
  ["'startsAt'", firing(LABELS, '2020-13-01T00:00:00Z')],
])('a malformed alert says %s, and is no copy of a sound one', (flaw, entry) => {
  expect(readDelivery('heal', entry).flaw).toContain(flaw);
  expect(keyOf(entry)).not.toBe(keyOf(firing(LABELS)));
});
