import { expect, test } from '@jest/globals';
import { maskProperties, secretsAmong, withSecretsOf } from './secret-properties.js';

const WHOLE = {
  level: 'info',
  useToken: true,
  adminPassword: 1234,
  secret: { id: 'one', keys: ['two'] },
  peers: [{ host: 'a', api_key: 'three' }],
};

test("every text and number under a secret's name is masked", () => {
  expect(maskProperties(WHOLE)).toEqual({
    level: 'info',
    useToken: true,
    adminPassword: '***',
    secret: { id: '***', keys: ['***'] },
    peers: [{ host: 'a', api_key: '***' }],
  });
  expect(secretsAmong(WHOLE)).toEqual(['1234', 'one', 'two', 'three']);
});

test('a mask that is sent back keeps its secret, but not in a list that has changed', () => {
  const shown = maskProperties(WHOLE);
  expect(withSecretsOf(shown, WHOLE)).toEqual(WHOLE);
  const changes = { level: '***', adminPassword: 'new', peers: [{ host: 'b', api_key: '***' }] };
  expect(withSecretsOf({ ...shown, ...changes }, WHOLE)).toEqual({ ...WHOLE, ...changes });
});
