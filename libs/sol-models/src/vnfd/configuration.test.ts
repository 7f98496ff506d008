import { expect, test } from '@jest/globals';
import { pickProperties, withPropertiesOf } from './configuration.js';

test('a property is found in either place, and the outer one wins', () => {
  const properties = { a: 1, additionalConfigurableProperties: { a: 2, b: 3, c: 4 } };
  expect(pickProperties(properties, ['a', 'b', 'd', 'constructor'])).toEqual({ a: 1, b: 3 });
});

test('properties are taken from a source in their places, and no other changes', () => {
  const now = { isAutohealEnabled: true, a: 1, additionalConfigurableProperties: { b: 1, c: 1 } };
  const then = { isAutohealEnabled: false, additionalConfigurableProperties: { a: 0, c: 0 } };
  expect(withPropertiesOf(now, then, ['a', 'b'])).toEqual({
    isAutohealEnabled: true,
    additionalConfigurableProperties: { a: 0, c: 1 },
  });
});
