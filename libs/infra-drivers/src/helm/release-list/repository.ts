import { decodeText, isJsonObject, Problem, type Checksum } from '@gybe/sol-models';
import { Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import semver from 'semver';
import type { HelmOptions } from '../program/helm.js';

// See https://helm.sh/docs/topics/chart_repository/#the-index-file

/** The largest public repositories have about 30 MiB. */
const MAX_INDEX_BYTES = 64 * 2 ** 20;

export type Repositories = Pick<HelmOptions, 'external'>;

const Entry = Type.Object({
  version: Type.String(),
  urls: Type.Array(Type.String()),
  digest: Type.String({ pattern: '^(sha256:)?[0-9a-f]{64}$' }),
});

/** Finds what `helm install` would take from a repository: the newest version that is no pre-release. */
export async function findChart(
  { external }: Repositories,
  repository: string,
  name: string,
): Promise<{ url: string; checksum: Checksum }> {
  const { username, password } = URL.parse(repository) ?? {};
  if (username || password) throw new Problem(400, "A repository's URL cannot hold a login.");
  const base = repository.replace(/\/*$/, '/');
  const listed = entriesIn(await external.download(`${base}index.yaml`, MAX_INDEX_BYTES))[name];
  const entries = [listed].flat().filter((entry) => Value.Check(Entry, entry));
  const newest = semver.maxSatisfying(
    entries.map(({ version }) => version),
    '*',
  );
  const entry = entries.find(({ version }) => version === newest);
  if (!entry) {
    throw new Problem(422, `The repository lists no stable version of ${name} with a digest.`);
  }
  const url = URL.parse(entry.urls[0] ?? '', base)?.href;
  if (!url || !/^https?:/.test(url)) {
    const advice = 'Put the chart in the package';
    throw new Problem(422, `The repository does not serve ${name} over HTTP. ${advice}.`);
  }
  return { url, checksum: { algorithm: 'SHA-256', hash: entry.digest.slice(-64) } };
}

/** The parser of descriptors would hold the conductor for longer than its leases on a large index. */
function entriesIn(index: Buffer): Record<string, unknown> {
  try {
    const content = load(decodeText(index, 'index.yaml'), { schema: FAILSAFE_SCHEMA });
    if (isJsonObject(content) && isJsonObject(content.entries)) return content.entries;
  } catch {
    // The parser's message would quote whatever the URL has.
  }
  throw new Problem(422, "The repository's index.yaml is no index of Helm charts.");
}
