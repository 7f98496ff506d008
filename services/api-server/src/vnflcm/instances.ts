import {
  admit,
  createVnfInstance,
  deleteVnfInstance,
  unknownInstance,
  withPresentCounts,
} from '@gybe/lifecycle';
import {
  CreateVnfRequest,
  instanceInEdition,
  isAtLeast,
  isJsonObject,
  lcmRequestReader,
  ONLY_IN_V2,
  OPERATION_SPECS,
  OPERATION_TYPES,
  refuseUnservedFields,
  requestValidator,
  type LcmRequest,
  type LcmVersion,
  type OperationType,
  type RequestParams,
  type VnfInstance,
} from '@gybe/sol-models';
import {
  findHealths,
  findInstanceDocument,
  listInstances,
  lockInstance,
  type Session,
  type Transaction,
} from '@gybe/store';
import type { Request } from 'express';
import { viewOfInstance } from '../routing/http.js';
import { command, CREATED } from '../routing/command.js';
import { versionOf } from '../routing/interfaces.js';
import { listing } from '../routing/listing.js';
import { selector } from '../routing/query.js';
import { checkIfMatch, IF_MATCH, resource } from '../routing/resource.js';
import type { Contract, Route } from '../routing/route.js';
import { refuseUnsignedCharts } from '../vnfpkgm/trust.js';
import type { Dialect } from './dialect.js';
import { lcmUrls } from './resources.js';

const EXCLUDED_BY_DEFAULT = [
  'vnfConfigurableProperties',
  'vimConnectionInfo',
  'instantiatedVnfInfo',
  'metadata',
  'extensions',
];

export function instanceRoutes(dialect: Dialect) {
  const { version, instance: reply } = dialect;
  return [
    command(
      `POST /vnflcm/${version}/vnf_instances`,
      {
        summary: 'Create an instance',
        role: 'operator',
        body: { CreateVnfRequest },
        readBody: readCreation,
        ...CREATED,
        reply,
        transaction: 'create-instance',
      },
      async ({ body, view, http }, { base, nfvoPackages }) => {
        // A package that an external NFVO has is fetched before any check looks for it.
        await nfvoPackages.provide(view, body.vnfdId);
        await dialect.checkCreation(view, body);
        return async (tx) => {
          const instance = await createVnfInstance(tx, body);
          const location = lcmUrls(base, version).instanceUrl(instance.id);
          return {
            location,
            body: (await renderer(dialect, tx, [instance], { http, base }))(instance),
          };
        };
      },
    ),
    listing(
      `GET /vnflcm/${version}/vnf_instances`,
      {
        summary: 'List instances',
        role: 'reader',
        query: { selector },
        reply,
        attributes: dialect.instanceAttributes,
        excludedByDefault: EXCLUDED_BY_DEFAULT,
        isWholeByDefault: version === 'v1',
      },
      async (session, batch, { base }, { query, http }) => {
        const instances = await listInstances(session, { ...batch, ...query });
        return instances.map(await renderer(dialect, session, instances, { http, base }));
      },
    ),
    resource(
      `GET /vnflcm/${version}/vnf_instances/{id}`,
      { summary: 'Read an instance', role: 'reader', reply },
      ({ params: { id }, view, http }, { base }) =>
        view.read((session) => show(dialect, session, { http, id, base })),
    ),
    command(
      `DELETE /vnflcm/${version}/vnf_instances/{id}`,
      {
        summary: 'Delete an instance',
        role: 'operator',
        requestHeaders: IF_MATCH,
        status: 204,
        transaction: 'delete-instance',
      },
      ({ params: { id }, http }, { base }) =>
        async (tx) => {
          await expectUnchanged(dialect, tx, { http, id, base });
          await deleteVnfInstance(tx, id);
        },
    ),
    ...operationsOf(version).map((operation) => startRoute(dialect, operation)),
  ];
}

const validateCreation = requestValidator(CreateVnfRequest);

/**
 * A creation has no operation to carry a warning, so it refuses in every edition. The fields of
 * other requests, such as the `vnfPkgId` that some orchestrators send, are only unknown here.
 */
function readCreation(body: unknown): CreateVnfRequest {
  const { certificateConfigurationData } = isJsonObject(body) ? body : {};
  refuseUnservedFields({ certificateConfigurationData });
  return validateCreation(body);
}

/** A modification is a PATCH. Any other operation is posted to its name in lower case. */
type StartRoute = {
  [T in OperationType]: Route<
    T extends 'MODIFY_INFO'
      ? `PATCH /vnflcm/${LcmVersion}/vnf_instances/{id}`
      : `POST /vnflcm/${LcmVersion}/vnf_instances/{id}/${Lowercase<T>}`,
    Contract<never, RequestParams[T], undefined>
  >;
}[OperationType];

function operationsOf(version: LcmVersion): readonly OperationType[] {
  return OPERATION_TYPES.filter((type) => version !== 'v1' || !ONLY_IN_V2.includes(type));
}

function startRoute(dialect: Dialect, operation: OperationType): StartRoute {
  const { summary, request: schema, requestName } = OPERATION_SPECS[operation];
  const isPatch = operation === 'MODIFY_INFO';
  const path = `/vnflcm/${dialect.version}/vnf_instances/{id}` as const;
  return command(
    isPatch ? `PATCH ${path}` : `POST ${path}/${operation.toLowerCase()}`,
    {
      summary,
      role: 'operator',
      requestHeaders: IF_MATCH,
      body: isPatch ? dialect.modification : { [requestName]: schema },
      readBody: checkedLater,
      status: 202,
      headers: { Location: 'The operation' },
      transaction: 'admit',
    },
    async ({ params: { id }, body, http }, context) => {
      const { store, base, nfvoPackages, settings } = context;
      // Tacker ignores fields that it does not know, so in its editions they only get a warning.
      if (isAtLeast(versionOf(http), '2.1.0')) refuseUnservedFields(body);
      const view = await viewOfInstance(store, http, id);
      const { request, warnings } = readRequest(
        operation,
        await dialect.translate(view, operation, body),
      );
      refuseUnsignedCharts(settings, request);
      await nfvoPackages.provideFor(view, id, request);
      const settled = await dialect.settle(context, view, id, request);
      return async (tx) => {
        await expectUnchanged(dialect, tx, { http, id, base });
        const admitted = await admit(tx, id, settled, { warnings });
        return { location: lcmUrls(base, dialect.version).operationUrl(admitted.id) };
      };
    },
  ) as StartRoute;
}

/** The dialect translates a body before `readRequest` checks it, and may need the store for that. */
function checkedLater(body: unknown): unknown {
  return body;
}

const readers = Object.fromEntries(
  OPERATION_TYPES.map((type) => [type, lcmRequestReader(type)]),
) as {
  [T in OperationType]: ReturnType<typeof lcmRequestReader<T>>;
};

export function readRequest<T extends OperationType>(
  operation: T,
  body: unknown,
): { request: LcmRequest<T>; warnings: string[] } {
  const { params, warnings } = readers[operation](body);
  return { request: { operation, params }, warnings };
}

interface Asker {
  http: Request;
  base: string;
}

/** Gives the function that shows one of these instances in the edition that was asked for. */
async function renderer(
  dialect: Dialect,
  session: Session,
  instances: VnfInstance[],
  { http, base }: Asker,
) {
  const render = await dialect.instanceRenderer(session, instances, base);
  const edition = versionOf(http);
  const ids = isAtLeast(edition, '2.10.0') ? instances.map(({ id }) => id) : [];
  const rows = ids.length > 0 ? await findHealths(session, ids) : [];
  const healths = new Map(rows.map((row) => [row.id, row]));
  return (instance: VnfInstance) =>
    render(instanceInEdition(withPresentCounts(instance, healths.get(instance.id)), edition));
}

async function show(dialect: Dialect, session: Session, asked: Asker & { id: string }) {
  const instance = await findInstanceDocument(session, asked.id);
  if (!instance) throw unknownInstance(asked.id);
  return (await renderer(dialect, session, [instance], asked))(instance);
}

function expectUnchanged(
  dialect: Dialect,
  tx: Transaction,
  asked: Asker & { id: string },
): Promise<void> {
  return checkIfMatch(asked.http, async () => {
    await lockInstance(tx, asked.id);
    return show(dialect, tx, asked);
  });
}
