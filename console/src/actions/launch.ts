import type { InstantiateVnfRequest, Labels } from '@gybe/sol-models';
import { newIdempotencyKey, send, type ApiError, type Reply } from '../api/client.js';
import { request } from '../api/routes.js';

export interface Order {
  /** Without the id of an instance that is not deployed, a new one is made. */
  id?: string;
  name: string;
  project: string;
  vnfdId: string;
  labels: Labels;
  instantiation: InstantiateVnfRequest;
}

/**
 * Creates an instance and instantiates it. After a lost answer it can be run again, and goes on
 * where it was. After a refusal, no instance that it made is left.
 */
export class Launch {
  readonly #keys = { creation: newIdempotencyKey(), instantiation: newIdempotencyKey() };
  #stage: 'new' | 'named' | 'previewed' = 'new';

  constructor(private readonly order: Order) {}

  async run(): Promise<Reply<unknown>> {
    const { id, instantiation: body } = this.order;
    const params = { id: id ?? (await this.#create()) };
    try {
      if (this.#stage !== 'previewed') await this.#prepare(params);
      this.#stage = 'previewed';
      return await send({
        ...request('POST /vnflcm/v2/vnf_instances/{id}/instantiate', { params, body }),
        idempotencyKey: this.#keys.instantiation,
      });
    } catch (error) {
      const mayHaveBegun = this.#stage === 'previewed' && (error as ApiError).isTransient;
      if (id === undefined && !mayHaveBegun) await this.#discard(params);
      throw error;
    }
  }

  /** Commands find an instance by its name, which a namesake would make ambiguous. */
  async #create(): Promise<string> {
    const { name, project, vnfdId } = this.order;
    if (this.#stage === 'new') {
      const query = { search: name, project, limit: 200 };
      const { body } = await send(request('GET /gybe/v1/overview/instances', { query }));
      if (body.items.some(({ vnfInstanceName }) => vnfInstanceName === name)) {
        throw new Error(`There is an instance named ${name} already.`);
      }
      this.#stage = 'named';
    }
    const { body } = await send({
      ...request('POST /vnflcm/v2/vnf_instances', { body: { vnfdId, vnfInstanceName: name } }),
      idempotencyKey: this.#keys.creation,
    });
    return body.id;
  }

  /** The preview brings a refusal here, where it can be mended, and not to a failed operation. */
  async #prepare(params: { id: string }): Promise<void> {
    const { labels, instantiation } = this.order;
    await send(request('PATCH /gybe/v1/vnf_instances/{id}/labels', { params, body: { labels } }));
    const body = { operation: 'INSTANTIATE', params: instantiation };
    const { body: preview } = await send(
      request('POST /gybe/v1/vnf_instances/{id}/preview', { params, body }),
    );
    const [unmatched] = preview.unmatchedVdus ?? [];
    if (unmatched) throw new Error(`No workload of the package matches its VDU ${unmatched}.`);
  }

  /** If this fails too, the next run finds the same instance by its key. */
  async #discard(params: { id: string }): Promise<void> {
    try {
      await send(request('DELETE /vnflcm/v2/vnf_instances/{id}', { params }));
    } catch {
      return;
    }
    this.#stage = 'new';
    Object.assign(this.#keys, {
      creation: newIdempotencyKey(),
      instantiation: newIdempotencyKey(),
    });
  }
}
