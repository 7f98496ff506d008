import {
  beginSnapshotDeletion,
  createEmptySnapshot,
  endSnapshotDeletion,
  expectEmpty,
  lockIdleSnapshot,
  requestSnapshotDeletion,
  unknownSnapshot,
} from '@gybe/lifecycle';
import {
  Deletable,
  Fields,
  Identifier,
  instanceInEdition,
  isJsonObject,
  Linked,
  Problem,
  requestValidator,
  VnfSnapshot,
  VnfSnapshotInfo,
} from '@gybe/sol-models';
import {
  findSnapshot,
  listSnapshots,
  lockSnapshot,
  newId,
  projectOf,
  updateSnapshot,
  type Session,
  type Transaction,
} from '@gybe/store';
import { Optional, type Static, type TSchema } from '@sinclair/typebox';
import type { Request } from 'express';
import { command, CREATED } from '../routing/command.js';
import { versionOf } from '../routing/interfaces.js';
import { fieldsOf, listing, unset } from '../routing/listing.js';
import { choice } from '../routing/query.js';
import { checkIfMatch, IF_MATCH, resource } from '../routing/resource.js';
import { V2 } from './dialect.js';
import { lcmUrls, ShownInstance } from './resources.js';

/** A list leaves `vnfInstance` and `vnfcSnapshots` out by default. */
const Shown = Linked({
  ...VnfSnapshotInfo.properties,
  vnfSnapshot: Optional(
    Linked({
      ...VnfSnapshot.properties,
      vnfInstance: Optional(ShownInstance),
      vnfcSnapshots: Optional(VnfSnapshot.properties.vnfcSnapshots),
    }),
  ),
});
const reply = { VnfSnapshotInfo: Shown };

const CreateVnfSnapshotInfoRequest = Fields({ vnfSnapshotPkgId: Optional(Identifier) });
const VnfSnapshotInfoModifications = Fields({ vnfSnapshotPkgId: Deletable(Identifier) });

export const SNAPSHOT_ROUTES = [
  command(
    'POST /vnflcm/v2/vnf_snapshots',
    {
      summary: 'Create an empty snapshot, for create_snapshot to fill',
      role: 'operator',
      body: { CreateVnfSnapshotInfoRequest },
      isBodyOptional: true,
      readBody: refusingExtraction(CreateVnfSnapshotInfoRequest),
      ...CREATED,
      reply,
      transaction: 'create-snapshot',
    },
    ({ body, http }, { base }) =>
      async (tx) => {
        const { id } = await createEmptySnapshot(tx, projectOf(tx), { id: newId(), ...body });
        const location = lcmUrls(base).snapshotUrl(id);
        return { location, body: await show(tx, { http, base, id }) };
      },
  ),
  listing(
    'GET /vnflcm/v2/vnf_snapshots',
    {
      summary: 'List snapshots',
      role: 'reader',
      reply,
      attributes: { vnfSnapshot: { ...fieldsOf(VnfSnapshot), ...unset('vnfStateSnapshotInfo') } },
      excludedByDefault: ['vnfSnapshot/vnfInstance', 'vnfSnapshot/vnfcSnapshots'],
    },
    async (session, batch, { base }, { http }) =>
      (await listSnapshots(session, batch)).map(await renderer(session, { http, base })),
  ),
  resource(
    'GET /vnflcm/v2/vnf_snapshots/{id}',
    { summary: 'Read a snapshot', role: 'reader', reply },
    ({ params: { id }, view, http }, { base }) =>
      view.read((session) => show(session, { http, base, id })),
  ),
  command(
    'PATCH /vnflcm/v2/vnf_snapshots/{id}',
    {
      summary: 'Modify an empty snapshot',
      role: 'operator',
      requestHeaders: IF_MATCH,
      body: { VnfSnapshotInfoModifications },
      readBody: refusingExtraction(VnfSnapshotInfoModifications),
      reply: { VnfSnapshotInfoModifications },
      transaction: 'modify-snapshot',
    },
    ({ params: { id }, body, http }, { base }) =>
      async (tx) => {
        await expectUnchanged(tx, { http, base, id });
        const row = await lockIdleSnapshot(tx, id);
        expectEmpty(row);
        const { vnfSnapshotPkgId } = { ...row.document, ...body };
        const document = { id, vnfSnapshotPkgId: vnfSnapshotPkgId ?? undefined };
        await updateSnapshot(tx, row, { document });
        return { body };
      },
  ),
  command(
    'DELETE /vnflcm/v2/vnf_snapshots/{id}',
    {
      summary: 'Delete a snapshot, with its data in the VIM',
      role: 'operator',
      requestHeaders: IF_MATCH,
      query: {
        keep_data: choice('`yes` leaves the VIM alone, as when it is gone for good', ['yes', 'no']),
      },
      status: 204,
      transaction: 'delete-snapshot',
    },
    // The record goes last, so that whatever fails, a repeat of the request finds what is left.
    async ({ params: { id }, query, view, http }, { base, bus, store: { vault } }) => {
      const row = await view.write('begin-snapshot-deletion', async (tx) => {
        await expectUnchanged(tx, { http, base, id });
        return beginSnapshotDeletion(tx, id);
      });
      if (query.keep_data !== 'yes' && row.secrets && vault.decrypt(row.secrets).vim) {
        const { refusal } = await requestSnapshotDeletion({ bus, vault }, id);
        if (refusal) throw new Problem(refusal.status, refusal.detail);
      }
      return async (tx) => {
        await endSnapshotDeletion(tx, row);
      };
    },
  ),
];

/** A client gives `vnfSnapshot` only for a snapshot that it has extracted from a package. */
function refusingExtraction<Schema extends TSchema>(schema: Schema) {
  const validate = requestValidator(schema);
  return (body: unknown): Static<Schema> => {
    if (!isJsonObject(body) || !('vnfSnapshot' in body)) return validate(body);
    const reason = 'Gybe does not extract snapshot packages, so only create_snapshot fills it.';
    throw new Problem(422, `'vnfSnapshot' is not supported. ${reason}`);
  };
}

interface Asker {
  http: Request;
  base: string;
}

async function renderer(session: Session, { http, base }: Asker) {
  const { instanceUrl, snapshotUrl } = lcmUrls(base);
  const renderInstance = await V2.instanceRenderer(session, [], base);
  return ({ vnfSnapshot: taken, ...info }: VnfSnapshotInfo): Static<typeof Shown> => {
    const self = { href: snapshotUrl(info.id) };
    if (!taken) return { ...info, _links: { self } };
    const vnfInstance = renderInstance(instanceInEdition(taken.vnfInstance, versionOf(http)));
    return {
      ...info,
      vnfSnapshot: { ...taken, vnfInstance, _links: { self } },
      _links: { self, takenFrom: { href: instanceUrl(taken.vnfInstanceId) } },
    };
  };
}

async function show(session: Session, asked: Asker & { id: string }) {
  const row = await findSnapshot(session, asked.id);
  if (!row) throw unknownSnapshot(asked.id);
  return (await renderer(session, asked))(row.document);
}

function expectUnchanged(tx: Transaction, asked: Asker & { id: string }): Promise<void> {
  return checkIfMatch(asked.http, async () => {
    await lockSnapshot(tx, asked.id);
    return show(tx, asked);
  });
}
