import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ENCRYPTED_COLUMNS } from './encrypted-columns.js';

const ROOT = join(import.meta.dirname, '../../../..');

/** The product's source files, by path from the root. */
function readSources(): [path: string, text: string][] {
  const packages = ['libs', 'services'].flatMap((group) =>
    readdirSync(join(ROOT, group)).map((name) => join(group, name)),
  );
  return [...packages, 'cli']
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder, 'src'), { recursive: true, encoding: 'utf8' }).map((file) =>
        join(folder, 'src', file),
      ),
    )
    .filter((path) => path.endsWith('.ts') && !/\.test\.ts$|\/testing\//.test(path))
    .map((path) => [path, readFileSync(join(ROOT, path), 'utf8')]);
}

const sources = readSources();
const captures = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, capture]) => capture ?? '');

// If one of these fails, add the column to ENCRYPTED_COLUMNS. Never put encrypted text inside JSON.

test('rotation covers exactly the fields that are declared as Encrypted', () => {
  const declared = sources
    .filter(([path]) => !/store\/src\/(keys|database)\//.test(path))
    .flatMap(([path, text]) => {
      const [table = path] = captures(text, /new EntitySchema<[^(]*\(\{\s*name: '(\w+)'/g);
      return captures(text, /^ +(\w+)\??: .*\bEncrypted</gm).map((field) => `${table}.${field}`);
    });
  const covered = ENCRYPTED_COLUMNS.map(({ table, column }) => `${table}.${column}`);
  expect(covered.sort()).toEqual(declared.sort());
});

test('whatever is encrypted goes straight into a column that rotation covers, or onto the bus', () => {
  const columns = new Set(ENCRYPTED_COLUMNS.map(({ column }) => column));
  const strays = sources.flatMap(([path, text]) =>
    captures(text, /(?:(\w+)(?::| =) (?:\w+\.)*)?vault\.encrypt\(/g)
      .filter((field) => !columns.has(field))
      .map(() => path),
  );
  expect(strays.sort()).toEqual([
    'libs/lifecycle/src/conductor-call.ts',
    'libs/lifecycle/src/conductor-call.ts',
    'libs/lifecycle/src/webhook-relay.ts',
    'libs/store/src/instances/revisions.ts',
    'libs/store/src/keys/encrypted-columns.ts',
  ]);
});
