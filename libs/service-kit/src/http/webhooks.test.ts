import { expect, test } from '@jest/globals';
import { MAX_ALERTS, readMessage } from './webhooks.js';

test('a message has a limit on its alerts', () => {
  expect(readMessage({ alerts: Array(MAX_ALERTS) }).entries).toHaveLength(MAX_ALERTS);
  expect(() => readMessage({ alerts: Array(MAX_ALERTS + 1) })).toThrow('more than 100000');
});
