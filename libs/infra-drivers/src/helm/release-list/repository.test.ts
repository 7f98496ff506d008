import { expect, test } from '@jest/globals';
import { findChart } from './repository.js';

const DIGEST = '1'.repeat(64);
const INDEX = `entries:\n  db:\n    - { version: 1.0.0, urls: [db.tgz], digest: ${DIGEST} }\n`;

function findIn(index: Buffer) {
  const serve = () => Promise.resolve(index);
  const external = { download: serve, read: serve };
  return findChart({ external }, 'https://charts.example/stable/', 'db');
}

test.each([
  ['as Helm writes it', Buffer.from(INDEX)],
  ['with a byte-order mark and CRLF', Buffer.from(`\uFEFF${INDEX.replaceAll('\n', '\r\n')}`)],
  ['in UTF-16', Buffer.from(`\uFEFF${INDEX}`, 'utf16le')],
])('an index is read %s', async (_, index) => {
  expect(await findIn(index)).toEqual({
    url: 'https://charts.example/stable/db.tgz',
    checksum: { algorithm: 'SHA-256', hash: DIGEST },
  });
});

test.each(['<html>a secret</html>', 'a secret: ['])(
  '%s is refused, and not quoted',
  async (text) => {
    await expect(findIn(Buffer.from(text))).rejects.toThrow(/^[^<[]*no index of Helm charts\.$/);
  },
);
