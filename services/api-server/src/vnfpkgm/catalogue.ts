import { requestFlavours } from '@gybe/lifecycle';
import { Fields, FlavourOffer, Problem, VnfPkgInfo } from '@gybe/sol-models';
import { findPackage, listCatalogue } from '@gybe/store';
import { Type } from '@sinclair/typebox';
import { listing } from '../routing/listing.js';
import { sort } from '../routing/query.js';
import { route } from '../routing/route.js';
import { known } from './changes.js';

// What a person who chooses a package needs, and SOL005 does not tell.

const LARGE = ['softwareImages', 'additionalArtifacts', 'userDefinedData', 'checksum'] as const;

const CatalogueEntry = Fields({
  ...Type.Omit(VnfPkgInfo, LARGE).properties,
  project: Type.String(),
  isInUse: Type.Boolean(),
});

export const CATALOGUE_ROUTES = [
  listing(
    'GET /gybe/v1/catalogue',
    {
      summary: 'List packages, with their projects',
      role: 'reader',
      query: { sort },
      reply: { CatalogueEntry },
    },
    async (session, batch, _context, { query }) =>
      (await listCatalogue(session, { ...batch, ...query })).map(({ document, ...rest }) => {
        const { softwareImages, additionalArtifacts, userDefinedData, checksum, ...info } =
          document;
        return { ...info, ...rest };
      }),
  ),
  route(
    'GET /gybe/v1/vnf_packages/{id}/flavours',
    {
      summary: "List a package's flavours, each with the parameters that deploy it",
      role: 'operator',
      reply: { Flavours: Type.Array(FlavourOffer) },
    },
    async ({ params: { id }, view }, { bus, store }) => {
      const { vnfdId, project } = known(id, await view.read((session) => findPackage(session, id)));
      if (vnfdId === null) throw new Problem(409, `VNF package ${id} is not ONBOARDED.`);
      const result = await requestFlavours({ bus, vault: store.vault }, { vnfdId, project });
      if ('refusal' in result) throw new Problem(result.refusal.status, result.refusal.detail);
      return result.flavours;
    },
  ),
];
