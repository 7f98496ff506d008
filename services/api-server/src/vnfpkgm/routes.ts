import { Linked, OneOf, VnfPkgInfo } from '@gybe/sol-models';
import {
  findPackage,
  listPackages,
  lockPackage,
  packagesInUse,
  type Session,
  type Transaction,
} from '@gybe/store';
import type { Request } from 'express';
import { command, CREATED } from '../routing/command.js';
import { fieldsOf, listing, unset } from '../routing/listing.js';
import { checkIfMatch, IF_MATCH, resource } from '../routing/resource.js';
import { route } from '../routing/route.js';
import { PROBLEM } from '../vnflcm/resources.js';
import {
  createPackage,
  known,
  modifyPackage,
  PackageChanges,
  PackageCreation,
  removePackage,
} from './changes.js';
import { prepareFetch, UploadFromUriRequest } from './fetches.js';
import { discardContent } from './leftovers.js';
import { onboardNew, onboardUpload } from './onboard.js';

// SOL005's package interface, less the downloads.

const reply = {
  VnfPkgInfo: Linked({ ...VnfPkgInfo.properties, usageState: OneOf(['IN_USE', 'NOT_IN_USE']) }),
};

export const PACKAGE_ROUTES = [
  command(
    'POST /vnfpkgm/v1/vnf_packages',
    {
      summary: 'Create an empty package',
      role: 'operator',
      body: { PackageCreation },
      isBodyOptional: true,
      ...CREATED,
      reply,
      transaction: 'create-package',
    },
    ({ body: { userDefinedData = {} } }, { base }) =>
      async (tx) => {
        const created = render(await createPackage(tx, userDefinedData), false, base);
        return { location: created._links.self.href, body: created };
      },
  ),
  route(
    'POST /gybe/v1/vnf_packages',
    {
      summary: 'Create a package from a zip, or nothing',
      role: 'operator',
      body: 'application/zip',
      reply,
    },
    async ({ view, http, response }, context) => {
      const id = await onboardNew(context, http);
      const made = await view.read((session) => show(session, id, context.base));
      response.location(made._links.self.href);
      return made;
    },
  ),
  listing(
    'GET /vnfpkgm/v1/vnf_packages',
    {
      summary: 'List packages',
      role: 'reader',
      reply,
      attributes: {
        ...unset('vnfmInfo compatibleSpecificationVersions'),
        checksum: fieldsOf(VnfPkgInfo.properties.checksum),
        onboardingFailureDetails: PROBLEM,
      },
      excludedByDefault: ['softwareImages', 'additionalArtifacts', 'userDefinedData', 'checksum'],
    },
    async (session, batch, { base }) => {
      const packages = await listPackages(session, batch);
      const inUse = await packagesInUse(
        session,
        packages.map(({ id }) => id),
      );
      return packages.map((info) => render(info, inUse.has(info.id), base));
    },
  ),
  resource(
    'GET /vnfpkgm/v1/vnf_packages/{id}',
    { summary: 'Read a package', role: 'reader', reply },
    ({ params, view }, { base }) => view.read((session) => show(session, params.id, base)),
  ),
  command(
    'PATCH /vnfpkgm/v1/vnf_packages/{id}',
    {
      summary: 'Enable or disable a package, or change its user data',
      role: 'operator',
      requestHeaders: IF_MATCH,
      body: { PackageChanges },
      reply: { PackageChanges },
      shows: 'What changed',
      transaction: 'modify-package',
    },
    ({ params: { id }, body, http }, { base }) =>
      async (tx) => {
        await expectUnchanged(tx, http, id, base);
        return { body: await modifyPackage(tx, id, body) };
      },
  ),
  route(
    'DELETE /vnfpkgm/v1/vnf_packages/{id}',
    { summary: 'Delete a package', role: 'operator', requestHeaders: IF_MATCH, status: 204 },
    async ({ params: { id }, view, http }, context) => {
      const { contentId } = await view.write('delete-package', async (tx) => {
        await expectUnchanged(tx, http, id, context.base);
        return removePackage(tx, id);
      });
      if (contentId !== null) await discardContent(context, contentId);
    },
  ),
  route(
    'PUT /vnfpkgm/v1/vnf_packages/{id}/package_content',
    { summary: 'Upload content', role: 'operator', body: 'application/zip', status: 202 },
    async ({ params, http }, context) => {
      await onboardUpload(context, params.id, http);
    },
  ),
  command(
    'POST /vnfpkgm/v1/vnf_packages/{id}/package_content/upload_from_uri',
    {
      summary: 'Have the content fetched',
      role: 'operator',
      body: { UploadFromUriRequest },
      status: 202,
      transaction: 'request-fetch',
    },
    ({ params, body }, context) => prepareFetch(context, params.id, body),
  ),
];

async function show(session: Session, id: string, base: string) {
  const { document } = known(id, await findPackage(session, id));
  return render(document, (await packagesInUse(session, [id])).has(id), base);
}

function expectUnchanged(tx: Transaction, http: Request, id: string, base: string): Promise<void> {
  return checkIfMatch(http, async () => {
    await lockPackage(tx, id);
    return show(tx, id, base);
  });
}

function render(info: VnfPkgInfo, isInUse: boolean, base: string) {
  const href = `${base}/vnfpkgm/v1/vnf_packages/${info.id}`;
  return {
    ...info,
    usageState: isInUse ? ('IN_USE' as const) : ('NOT_IN_USE' as const),
    _links: {
      self: { href },
      ...(info.vnfdId !== undefined && { vnfd: { href: `${href}/vnfd` } }),
      packageContent: { href: `${href}/package_content` },
    },
  };
}
