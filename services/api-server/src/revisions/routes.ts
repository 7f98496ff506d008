import {
  forgetRevision,
  publicRevision,
  readHistory,
  requestRevision,
  runsWithValues,
  unknownRevision,
  type RevisionQuestion,
} from '@gybe/lifecycle';
import { Fields, KeyValuePairs, Problem, publicParams, Revision } from '@gybe/sol-models';
import {
  findPackage,
  findRevisionsNeeding,
  readRevisionContent,
  type StoreView,
} from '@gybe/store';
import { Optional, Type } from '@sinclair/typebox';
import type { ApiContext } from '../context.js';
import { command } from '../routing/command.js';
import { route } from '../routing/route.js';
import { known } from '../vnfpkgm/changes.js';

const RevisionValues = Fields({
  revision: Type.Integer(),
  /** A chart's values or a stack's `nfv`, with `***` for whatever is secret. */
  values: KeyValuePairs,
  /** The request that made it, as its operation's `operationParams` show it. */
  request: Optional(KeyValuePairs),
});

const RevisionDiff = Fields({ from: Type.Integer(), to: Type.Integer(), diff: Type.String() });

/** `values` are as in `helm_parameters`, with `helm_parameters_typed`. */
const ComparisonRequest = Fields({ values: KeyValuePairs });
const Comparison = Fields({
  /** It was asked for these values and no others. This is false wherever that is not certain. */
  hasSameValues: Type.Boolean(),
  isHalfMade: Type.Boolean(),
});

const PackageRevisions = Type.Array(
  Fields({ vnfInstanceId: Type.String(), revision: Type.Integer() }),
);

export const REVISION_ROUTES = [
  route(
    'GET /gybe/v1/vnf_instances/{id}/revisions',
    {
      summary: "List an instance's revisions, oldest first",
      role: 'reader',
      reply: { Revisions: Type.Array(Revision) },
    },
    async ({ params, view }) => (await historyOf(view, params.id)).map(publicRevision),
  ),
  route(
    'GET /gybe/v1/vnf_instances/{id}/revisions/{revision}/values',
    { summary: "Read a revision's values", role: 'operator', reply: { RevisionValues } },
    async ({ params, view }, context) => {
      const [instanceId, revision] = [params.id, numberIn(params.revision)];
      const row = (await historyOf(view, instanceId)).find(({ number }) => number === revision);
      if (!row) throw unknownRevision(instanceId, revision);
      const { values = {} } = await ask(context, { instanceId, revision });
      const request = await view.read((session) => readRevisionContent(session, row, 'request'));
      return { revision, values, request: request && publicParams(request) };
    },
  ),
  route(
    'GET /gybe/v1/vnf_instances/{id}/revisions/{revision}/diff/{to}',
    {
      summary: 'Compare the objects of two revisions',
      role: 'operator',
      reply: { RevisionDiff },
    },
    async ({ params, view }, context) => {
      const [from, to] = [numberIn(params.revision), numberIn(params.to)];
      await historyOf(view, params.id);
      const { diff = '' } = await ask(context, { instanceId: params.id, revision: to, from });
      return { from, to, diff };
    },
  ),
  route(
    'POST /gybe/v1/vnf_instances/{id}/compare',
    {
      summary: 'Tell whether the deployed revision has these values, which no reply shows whole',
      role: 'operator',
      changesNothing: true,
      body: { ComparisonRequest },
      reply: { Comparison },
    },
    async ({ params, body, view }) => {
      const history = await historyOf(view, params.id);
      return {
        hasSameValues: await view.read((session) => runsWithValues(session, history, body.values)),
        isHalfMade: history.some(({ status }) => status === 'half-made'),
      };
    },
  ),
  command(
    'DELETE /gybe/v1/vnf_instances/{id}/revisions/{revision}',
    {
      summary: 'Delete an earlier revision, with its values',
      role: 'operator',
      status: 204,
      transaction: 'forget-revision',
    },
    ({ params }) =>
      async (tx) => {
        await forgetRevision(tx, params.id, numberIn(params.revision));
      },
  ),
  route(
    'GET /gybe/v1/vnf_packages/{id}/revisions',
    {
      summary: 'List the first 100 earlier revisions that keep a package from being deleted',
      role: 'reader',
      reply: { PackageRevisions },
    },
    async ({ params: { id }, view }) => {
      const rows = await view.read(async (session) =>
        findRevisionsNeeding(session, known(id, await findPackage(session, id))),
      );
      return rows.map(({ instanceId, number }) => ({
        vnfInstanceId: instanceId,
        revision: number,
      }));
    },
  ),
];

/** Throws a 404 unless the caller may see the instance. */
function historyOf(view: StoreView, instanceId: string) {
  return view.write('read-history', (tx) => readHistory(tx, instanceId));
}

async function ask({ bus, store }: ApiContext, question: RevisionQuestion) {
  const result = await requestRevision({ bus, vault: store.vault }, question);
  if ('refusal' in result) throw new Problem(result.refusal.status, result.refusal.detail);
  return result.confidential;
}

function numberIn(segment: string): number {
  if (/^[1-9]\d{0,8}$/.test(segment)) return Number(segment);
  throw new Problem(404, 'A revision is named by its number.');
}
