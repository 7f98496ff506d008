import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type JsonObject } from '../json.js';
import { MASK, SECRET_NAME } from './masks.js';

// Among `vnfConfigurableProperties`, every text and number under a secret's name is a secret.

type Owner = { vnfConfigurableProperties?: unknown };

/** An instance or a request as clients see it. */
export function withoutSecretProperties<T extends Owner>(owner: T): T {
  const { vnfConfigurableProperties: properties } = owner;
  if (!isJsonObject(properties)) return owner;
  return { ...owner, vnfConfigurableProperties: maskProperties(properties) };
}

export function maskProperties(properties: JsonObject): JsonObject {
  return mapSecrets(properties, () => MASK) as JsonObject;
}

export function secretsAmong(properties: unknown): string[] {
  const secrets: string[] = [];
  mapSecrets(properties, (secret) => secrets.push(String(secret)));
  return secrets;
}

/**
 * Puts back the secrets of `whole` wherever `shown` has their masks, so that a client may send back
 * what it has read. A list gets them only if it is unchanged, as its items have no names.
 */
export function withSecretsOf(shown: JsonObject, whole: unknown, isSecret = false): JsonObject {
  const known = new Map(Object.entries(isJsonObject(whole) ? whole : {}));
  const entries = Object.entries(shown).map(([name, value]): [string, unknown] => {
    const [own, isHidden] = [known.get(name), isSecret || SECRET_NAME.test(name)];
    if (isJsonObject(value)) return [name, withSecretsOf(value, own, isHidden)];
    const masked = mapSecrets(own, () => MASK, isHidden);
    return [name, isDeepStrictEqual(value, masked) ? own : value];
  });
  return Object.fromEntries(entries);
}

function mapSecrets(
  node: unknown,
  map: (secret: string | number) => unknown,
  isSecret = false,
): unknown {
  if (Array.isArray(node)) return node.map((item) => mapSecrets(item, map, isSecret));
  if (isJsonObject(node)) {
    return Object.fromEntries(
      Object.entries(node).map(([name, value]) => [
        name,
        mapSecrets(value, map, isSecret || SECRET_NAME.test(name)),
      ]),
    );
  }
  const isText = typeof node === 'number' || (typeof node === 'string' && node !== '');
  return isSecret && isText ? map(node) : node;
}
