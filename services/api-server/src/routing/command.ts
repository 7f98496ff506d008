import { createHash } from 'node:crypto';
import { auditChange } from '@gybe/lifecycle';
import { Problem } from '@gybe/sol-models';
import {
  findFirstAnswer,
  saveFirstAnswer,
  StoreUnavailable,
  type Answer,
  type StoreView,
  type Transaction,
} from '@gybe/store';
import type { Request } from 'express';
import { sendJson, viewOf } from './http.js';
import {
  requestReader,
  type ContractOf,
  type Declaration,
  type Exact,
  type Handler,
  type ReplyOf,
  type Route,
  type RouteName,
} from './route.js';

const MAX_KEY_LENGTH = 255;
/** The others are idempotent as they are. */
const KEYED_METHODS = ['POST', 'PATCH'];
const KEY_HEADER = { 'Idempotency-Key': 'A repeat with this key gets the first answer' };

/** What a command declares if it creates a resource. */
export const CREATED = { status: 201, headers: { Location: 'The new resource' } };

interface CommandDeclaration extends Declaration {
  /** Names the transaction in traces and crash points. */
  transaction: string;
}

type Outcome<Reply> = Reply extends undefined
  ? { location?: string } | undefined
  : { body: Reply; location?: string } | { status: 303; location: string };

/** The whole of a request's change. A refusal is a thrown `Problem`, which undoes it. */
export type Effect<Reply = undefined> = (tx: Transaction) => Promise<Outcome<Reply>>;

/**
 * Declares a route that changes something in one transaction. `prepare` does whatever may not
 * happen in a transaction, and returns the rest. A POST or PATCH with an `Idempotency-Key` takes
 * effect once, and each repeat gets the first answer.
 */
export function command<const Name extends RouteName, D extends CommandDeclaration>(
  name: Name,
  declaration: Exact<D, CommandDeclaration>,
  prepare: NoInfer<Handler<Name, D, Effect<ReplyOf<D>>>>,
): Route<Name, ContractOf<D>> {
  const { transaction, status: usualStatus = 200, requestHeaders } = declaration;
  const read = requestReader<Name, D>(declaration);
  const isKeyed = KEYED_METHODS.some((method) => name.startsWith(method));
  return {
    name,
    declaration: {
      ...declaration,
      requestHeaders: { ...requestHeaders, ...(isKeyed && KEY_HEADER) },
    },
    async serve(http, response, context) {
      const prepared = async () => {
        const effect = await prepare(read(http, response, context), context);
        return async (tx: Transaction): Promise<Answer> => {
          const answer = { status: usualStatus, ...(await effect(tx)) };
          await auditChange(tx, http, answer);
          return answer;
        };
      };
      const view = viewOf(context.store, http);
      const key = isKeyed ? idempotencyKey(http) : undefined;
      const { status, location, body } =
        key === undefined
          ? await view.write(transaction, await prepared())
          : await once(view, key, fingerprintOf(http), transaction, prepared);
      response.status(status);
      if (location !== undefined) response.setHeader('Location', location);
      if (body === undefined) response.end();
      else sendJson(response, body);
    },
  };
}

async function once(
  store: StoreView,
  key: string,
  fingerprint: string,
  name: string,
  prepare: () => Promise<(tx: Transaction) => Promise<Answer>>,
): Promise<Answer> {
  const recall = () => store.read((session) => findFirstAnswer(session, key));
  let first = await recall();
  if (!first) {
    try {
      const effect = await prepare();
      return await store.write(name, async (tx) => {
        const answer = await effect(tx);
        await saveFirstAnswer(tx, key, { fingerprint, answer });
        return answer;
      });
    } catch (error) {
      // A copy that loses a race fails on the key, or on what the winner did: the instance is busy.
      if (error instanceof StoreUnavailable) throw error;
      first = await recall();
      if (!first) throw error;
    }
  }
  if (first.fingerprint === fingerprint) return first.answer;
  throw new Problem(422, "This 'Idempotency-Key' was first used with another request.");
}

function idempotencyKey(request: Request): string | undefined {
  const key = request.get('Idempotency-Key');
  if (key === undefined || (key !== '' && key.length <= MAX_KEY_LENGTH)) return key;
  throw new Problem(400, `'Idempotency-Key' must have 1 to ${MAX_KEY_LENGTH} characters.`);
}

function fingerprintOf({ originalUrl, body }: Request): string {
  return createHash('sha256')
    .update(JSON.stringify([originalUrl, body]))
    .digest('hex');
}
