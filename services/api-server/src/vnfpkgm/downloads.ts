import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { locateDescriptor, StoredPackage } from '@gybe/lifecycle';
import { packagePath, Problem, type VnfPkgInfo } from '@gybe/sol-models';
import { findPackage, type Store, type StoreView } from '@gybe/store';
import { ZipFile } from 'yazl';
import { route } from '../routing/route.js';
import { known } from './changes.js';
import { sendRanged, sliced } from './ranges.js';

const ZIP = 'application/zip';
const TEXT = 'text/plain';

/** Several times what onboarding lets a descriptor have, as ETSI's own files come on top. */
const MAX_DESCRIPTOR_BYTES = 32 * 2 ** 20;

/** Any file of a package may hold a Secret or a password, the descriptor too. */
const role = 'operator';

const RANGED = {
  requestHeaders: { Range: 'One range of bytes' },
  also: { 206: 'The range that was asked for' },
};

export const DOWNLOAD_ROUTES = [
  route(
    'GET /vnfpkgm/v1/vnf_packages/{id}/package_content',
    {
      summary: 'Download the content',
      role,
      shows: 'The zip that has the `checksum`, with its signatures',
      as: [ZIP],
      ...RANGED,
    },
    async ({ params, view, response }, { store }) => {
      const { zip } = await openPackage(store, view, params.id);
      await sendRanged(response, { type: ZIP, size: zip.size, read: (...at) => zip.bytes(...at) });
    },
  ),
  route(
    'GET /vnfpkgm/v1/vnf_packages/{id}/vnfd',
    {
      summary: 'Download the descriptor',
      role,
      shows: 'Its only file if the client takes text, or else a zip of its files',
      as: [TEXT, ZIP],
    },
    async ({ params, view, http, response }, { store }) => {
      const { zip } = await openPackage(store, view, params.id);
      await zip.withArchive(async (archive) => {
        const { files, metadata } = await locateDescriptor(archive);
        const [entry] = files;
        if (entry && files.length === 1 && http.accepts(TEXT)) {
          response.setHeader('Content-Type', TEXT).end(await archive.readBytes(entry));
          return;
        }
        if (!http.accepts(ZIP)) {
          const types = files.length === 1 ? `${TEXT} or ${ZIP}` : `${ZIP}: it has several files`;
          throw new Problem(406, `For this descriptor, the 'Accept' header must admit ${types}.`);
        }
        if (files.reduce((sum, file) => sum + archive.sizeOf(file), 0) > MAX_DESCRIPTOR_BYTES) {
          throw new Problem(422, 'The descriptor is too large to serve. Download the package.');
        }
        const bundle = new ZipFile();
        for (const file of [...metadata, ...files])
          bundle.addBuffer(await archive.readBytes(file), file);
        bundle.end();
        response.setHeader('Content-Type', ZIP).end(await buffer(bundle.outputStream));
      });
    },
  ),
  route(
    'GET /vnfpkgm/v1/vnf_packages/{id}/artifacts/{path}',
    {
      summary: 'Download an artifact',
      role,
      shows: 'The file',
      as: ['application/octet-stream', TEXT],
      ...RANGED,
    },
    async ({ params, view, response }, { store }) => {
      const { info, zip } = await openPackage(store, view, params.id);
      const path = packagePath(params.path);
      await zip.withArchive(async (archive) => {
        if (!isListed(info, path) || !archive.paths.has(path)) {
          throw new Problem(404, `VNF package ${params.id} has no artifact ${path}.`);
        }
        await sendRanged(response, {
          type: path.endsWith('.txt') ? TEXT : 'application/octet-stream',
          name: posix.basename(path),
          size: archive.sizeOf(path),
          read: (start, end) => sliced(archive.chunks(path), start, end),
        });
      });
    },
  ),
];

function isListed({ additionalArtifacts = [], softwareImages = [] }: VnfPkgInfo, path: string) {
  return (
    additionalArtifacts.some(({ artifactPath }) => artifactPath === path) ||
    softwareImages.some(({ imagePath }) => imagePath === path)
  );
}

async function openPackage(store: Store, view: StoreView, id: string) {
  const row = known(id, await view.read((session) => findPackage(session, id)));
  if (row.contentId === null) throw new Problem(409, `VNF package ${id} is not ONBOARDED.`);
  return { info: row.document, zip: await StoredPackage.open(store, row.contentId) };
}
