import {
  cancelOperation,
  failOperation,
  retryOperation,
  rollBackOperation,
  unknownOperation,
} from '@gybe/lifecycle';
import {
  CancelRequest,
  canRollBack,
  ONLY_IN_V2,
  operationInEdition,
  Problem,
  type FilterTerm,
  type VnfLcmOpOcc,
} from '@gybe/sol-models';
import { findOperation, listOperations, type BatchQuery } from '@gybe/store';
import type { Request } from 'express';
import { command } from '../routing/command.js';
import { versionOf } from '../routing/interfaces.js';
import { listing } from '../routing/listing.js';
import { resource } from '../routing/resource.js';
import type { Dialect } from './dialect.js';
import { lcmUrls, OPERATION_ATTRIBUTES } from './resources.js';

const EXCLUDED_BY_DEFAULT = [
  'operationParams',
  'error',
  'resourceChanges',
  'changedInfo',
  'changedExtConnectivity',
];

export function operationRoutes(dialect: Dialect) {
  const { version, operation: reply } = dialect;
  return [
    listing(
      `GET /vnflcm/${version}/vnf_lcm_op_occs`,
      {
        summary: 'List operations',
        role: 'reader',
        ignoredQuery: ['exclude-fields'],
        reply,
        attributes: OPERATION_ATTRIBUTES,
        excludedByDefault: EXCLUDED_BY_DEFAULT,
      },
      async (session, batch, { base }, { http }) => {
        const found = await listOperations(
          session,
          version === 'v1' ? withPackageChanges(batch) : batch,
        );
        return found.map((operation) => render(dialect, operation, base, http));
      },
    ),
    resource(
      `GET /vnflcm/${version}/vnf_lcm_op_occs/{id}`,
      { summary: 'Read an operation', role: 'reader', reply },
      async ({ params: { id }, view, http }, { base }) => {
        const row = await view.read((session) => findOperation(session, id));
        if (!row) throw unknownOperation(id);
        return render(dialect, row.document, base, http);
      },
    ),
    ...instructionRoutes(dialect),
  ];
}

function instructionRoutes(dialect: Dialect) {
  const { version, operation: reply } = dialect;
  const isV1 = version === 'v1';
  const accepted = (id: string, base: string) => ({
    location: isV1 ? lcmUrls(base, version).operationUrl(id) : undefined,
  });
  return [
    command(
      `POST /vnflcm/${version}/vnf_lcm_op_occs/{id}/retry`,
      { summary: 'Retry a failed operation', role: 'operator', status: 202, transaction: 'retry' },
      ({ params }) =>
        async (tx) => {
          await retryOperation(tx, params.id);
        },
    ),
    command(
      `POST /vnflcm/${version}/vnf_lcm_op_occs/{id}/rollback`,
      {
        summary: 'Undo a failed operation',
        role: 'operator',
        status: 202,
        transaction: 'rollback',
      },
      ({ params }, { base }) =>
        async (tx) => {
          const type = isV1 && (await findOperation(tx, params.id))?.type;
          if (type && !canRollBack(type)) {
            throw new Problem(
              409,
              `A ${type} operation cannot be rolled back. Retry it or fail it.`,
            );
          }
          await rollBackOperation(tx, params.id);
          return accepted(params.id, base);
        },
    ),
    command(
      `POST /vnflcm/${version}/vnf_lcm_op_occs/{id}/fail`,
      { summary: 'Give a failed operation up', role: 'operator', reply, transaction: 'fail' },
      ({ params, http }, { base }) =>
        async (tx) => ({ body: render(dialect, await failOperation(tx, params.id), base, http) }),
    ),
    command(
      `POST /vnflcm/${version}/vnf_lcm_op_occs/{id}/cancel`,
      {
        summary: 'Stop an operation',
        role: 'operator',
        body: { CancelRequest },
        status: 202,
        transaction: 'cancel',
      },
      ({ params, body }, { base }) =>
        async (tx) => {
          await cancelOperation(tx, params.id, body.cancelMode);
          return accepted(params.id, base);
        },
    ),
  ];
}

function render(dialect: Dialect, operation: VnfLcmOpOcc, base: string, http: Request) {
  return dialect.renderOperation(operationInEdition(operation, versionOf(http)), base);
}

/** v1 shows what it has no name for as a modification, so a search for those has to read them too. */
function withPackageChanges(query: BatchQuery): BatchQuery {
  const widen = (term: FilterTerm) =>
    term.path[0] === 'operation' && term.values.includes('MODIFY_INFO')
      ? { ...term, values: [...term.values, ...ONLY_IN_V2] }
      : term;
  return { ...query, terms: query.terms.map(widen) };
}
