import { setMaxListeners } from 'node:events';
import type { JsonObject } from '@gybe/sol-models';
import type { StepContext, VimContext } from '../../driver.js';
import { holdsSecrets, PODS } from '../kinds.js';
import type { Manifest } from '../plan-data.js';
import type { Cluster } from './cluster-pool.js';
import type { ServedType } from './discovery.js';
import { isStatusError, unless } from './failures.js';
import {
  collectionPath,
  describe,
  describeAll,
  kindOf,
  metadataOnly,
  objectPath,
  refOf,
  type Collection,
  type KubeObject,
  type ObjectRef,
  type Typed,
} from './resources.js';
import type { ApiRequest } from './transport.js';
import type { Change, WatchTarget } from './watch.js';

const PAGE_SIZE = 500;

export const FIELD_MANAGER = 'gybe';

interface Write {
  method: 'POST' | 'PATCH' | 'APPLY';
  body: object;
}

interface ListOptions {
  labelSelector?: string;
  fieldSelector?: string;
  onlyMetadata?: boolean;
}

interface Page<T> {
  metadata?: { continue?: string; resourceVersion?: string };
  items?: T[] | null;
}

/** Reads from the cluster itself, never from a cache. */
export class Reader {
  private readonly versions = new Map<string, string>();
  private readonly successors = new Map<string, Promise<ServedType | undefined>>();

  constructor(
    readonly cluster: Cluster,
    protected readonly signal: AbortSignal,
  ) {
    // Each call listens to the signal while it lasts, and a plan makes many at once.
    setMaxListeners(0, signal);
  }

  call<T>(request: ApiRequest): Promise<T> {
    const { gate, transport } = this.cluster;
    return gate.run(() => transport.json<T>(request, this.signal), this.signal);
  }

  /**
   * Returns `undefined` only if the server says that there is no such object. Of a Secret it reads
   * only the metadata.
   */
  get<T extends KubeObject = KubeObject>(ref: ObjectRef): Promise<T | undefined> {
    return this.read(ref, holdsSecrets(ref) ? metadataOnly('object') : undefined);
  }

  /**
   * This is the only read that returns a Secret's values. They may go into encrypted step data, and
   * nowhere else.
   */
  getWhole<T extends KubeObject = KubeObject>(ref: ObjectRef): Promise<T | undefined> {
    return this.read(ref);
  }

  /**
   * An object outlives the API version that it was created in, so a 404 for the type is followed by
   * a read in a served version.
   */
  private async read<T>(ref: ObjectRef, accept?: string): Promise<T | undefined> {
    const attempt = { action: `read ${describe(ref)}`, confidential: holdsSecrets(ref) && !accept };
    const send = () => this.call<T>({ ...attempt, path: objectPath(this.served(ref)), accept });
    try {
      return await send();
    } catch (error) {
      if (!isStatusError(error, 404)) throw error;
      const type = error.detail === 'unserved type' && (await this.servedTypeOf(ref));
      if (!type) return undefined;
      this.versions.set(kindOf(ref), type.apiVersion);
      return unless([404], send());
    }
  }

  /** Finds the type in a version that the cluster serves now. Each type is looked up once. */
  servedTypeOf(type: Typed): Promise<ServedType | undefined> {
    const key = `${type.apiVersion}/${type.kind}`;
    const found = this.successors.get(key) ?? this.cluster.discovery.findServed(this, type);
    this.successors.set(key, found);
    return found;
  }

  /** Returns the type in the API version in which a read has found it. */
  protected served<T extends Typed>(type: T): T {
    return { ...type, apiVersion: this.versions.get(kindOf(type)) ?? type.apiVersion };
  }

  /**
   * Returns what the server would make of a write. Unless `strict`, it drops fields that it does
   * not know.
   */
  dryRun<T>(ref: ObjectRef, write: Write, strict = true): Promise<T> {
    const request = this.requestOf(
      write.method === 'POST' ? 'create' : 'update',
      ref,
      write,
      strict,
    );
    return this.call<T>({ ...request, query: { ...request.query, dryRun: 'All' } });
  }

  protected requestOf(verb: string, ref: ObjectRef, write: Write, strict: boolean): ApiRequest {
    const { method } = write;
    const target = this.served(ref);
    return {
      ...write,
      path: method === 'POST' ? collectionPath(target) : objectPath(target),
      query: {
        fieldManager: FIELD_MANAGER,
        fieldValidation: strict ? 'Strict' : 'Ignore',
        force: method === 'APPLY' ? 'true' : undefined,
      },
      action: `${verb} ${describe(ref)}`,
      confidential: holdsSecrets(ref),
    };
  }

  async list<T extends KubeObject = KubeObject>(
    collection: Collection,
    options: ListOptions = {},
  ): Promise<T[]> {
    const items: T[] = [];
    for await (const item of this.each<T>(collection, options)) items.push(item);
    return items;
  }

  /** Holds one page at a time, and reads no further than the caller does. */
  async *each<T extends KubeObject = KubeObject>(
    collection: Collection,
    options: ListOptions,
  ): AsyncGenerator<T> {
    for await (const page of this.pages<T>(collection, options)) yield* page.items ?? [];
  }

  /** Every page shows the collection at the same version. */
  async *pages<T extends KubeObject = KubeObject>(
    collection: Collection,
    { onlyMetadata, ...selectors }: ListOptions,
  ): AsyncGenerator<Page<T>> {
    let next: string | undefined;
    do {
      const page: Page<T> = await this.call({
        path: collectionPath(collection),
        action: `list ${describeAll(collection)}`,
        query: { ...selectors, limit: PAGE_SIZE, continue: next },
        accept: onlyMetadata ? metadataOnly('list') : undefined,
      });
      yield page;
      next = page.metadata?.continue;
    } while (next);
  }
}

/** Helm tells releases apart by name and namespace. */
export interface ReleaseId {
  name: string;
  namespace: string;
  /** This is set while the release is not the instance's own, or not yet. */
  mode?: 'adopting' | 'observing';
}

/** This is what tells an instance's objects from all others. */
export interface InstanceIdentity {
  readonly instanceId: string;
  /** This is set for a Helm release that was given a name. Any other has Tacker's. */
  readonly release?: ReleaseId;
}

/** This reader works for one VNF instance. */
export class InstanceReader extends Reader implements InstanceIdentity {
  readonly instanceId: string;

  constructor(
    cluster: Cluster,
    context: VimContext,
    readonly release?: ReleaseId,
  ) {
    super(cluster, context.signal);
    this.instanceId = context.instanceId;
  }
}

/**
 * A server-side apply creates a missing object whatever resourceVersion it names, and refuses to
 * change one that has another. This version is older than any object's, so an apply with it can
 * only create.
 */
const NO_VERSION = '1';

/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

interface DeleteOptions {
  gracePeriodSeconds?: number;
  propagationPolicy?: 'Background' | 'Foreground';
}

/**
 * This client serves one run of one step. Each write to an existing object takes that object as it
 * was read, and the server answers 409 if it has changed since.
 */
export class StepClient extends InstanceReader {
  /**
   * After a write the controllers have had no time to react, so it is too early to read events for
   * a reason.
   */
  hasWritten = false;

  constructor(
    cluster: Cluster,
    private readonly context: StepContext,
    release?: ReleaseId,
  ) {
    super(cluster, context, release);
  }

  create(ref: ObjectRef, body: object, strict = true): Promise<KubeObject> {
    return this.send(this.requestOf('create', ref, { method: 'POST', body }, strict));
  }

  /** Creates an object whose fields no later apply of Gybe's removes, as it does not own them. */
  createAs(fieldManager: string, ref: ObjectRef, body: object): Promise<KubeObject> {
    const request = this.requestOf('create', ref, { method: 'POST', body }, true);
    return this.send({ ...request, query: { ...request.query, fieldManager } });
  }

  /** Sends a server-side apply. Without an object that was read, it only creates. */
  apply<T = KubeObject>(
    ref: ObjectRef,
    read: KubeObject | undefined,
    manifest: Manifest,
  ): Promise<T> {
    const metadata = { ...manifest.metadata, resourceVersion: NO_VERSION };
    const body = read ? withPreconditions(manifest, read) : { ...manifest, metadata };
    return this.send(
      this.requestOf(read ? 'update' : 'create', ref, { method: 'APPLY', body }, true),
    );
  }

  patch<T = KubeObject>(
    ref: ObjectRef,
    read: KubeObject,
    patch: JsonObject,
    strict = true,
  ): Promise<T> {
    const body = withPreconditions(patch, read);
    return this.send(this.requestOf('update', ref, { method: 'PATCH', body }, strict));
  }

  async scale(ref: ObjectRef, read: KubeObject, replicas: number): Promise<void> {
    const body = withPreconditions({ spec: { replicas } }, read);
    const request = this.requestOf('scale', ref, { method: 'PATCH', body }, true);
    await this.send({ ...request, path: `${request.path}/scale` });
  }

  async delete(ref: ObjectRef, read: KubeObject, options: DeleteOptions = {}): Promise<void> {
    const preconditions = { uid: read.metadata.uid };
    const body = { propagationPolicy: 'Background', ...options, preconditions };
    const [path, action] = [objectPath(this.served(ref)), `delete ${describe(ref)}`];
    await unless([404], this.send({ method: 'DELETE', path, body, action }));
  }

  deletePod(pod: KubeObject, options?: DeleteOptions): Promise<void> {
    return this.delete(refOf(PODS, pod.metadata), pod, options);
  }

  async evict(ref: ObjectRef, read: KubeObject, { dryRun = false } = {}): Promise<void> {
    const body = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name: ref.name, namespace: ref.namespace },
      deleteOptions: { preconditions: { uid: read.metadata.uid }, dryRun: dryRun ? ['All'] : [] },
    };
    const path = `${objectPath(ref)}/eviction`;
    await unless(
      [404],
      this.send({ method: 'POST', path, body, action: `evict ${describe(ref)}` }),
    );
  }

  /**
   * Has the step run again after a change to `subject` that `matters`. Returns a function that
   * wakes it directly.
   */
  wakeOn<T extends KubeObject>(subject: WatchTarget, matters: (change: Change<T>) => boolean) {
    let wakeStep: (() => void) | undefined;
    this.context.wakeOn((wake) => {
      wakeStep = wake;
      return this.cluster.watches.listen(this.served(subject), (change) => {
        if (change === 'unknown' || matters(change as Change<T>)) wake();
      });
    });
    return () => wakeStep?.();
  }

  /** Has the step run again after a time, for a change that no watch would report. */
  wakeAfter(ms: number): void {
    this.context.wakeOn((wake) => {
      const timer = setTimeout(wake, Math.min(ms, MAX_TIMER_MS));
      return () => clearTimeout(timer);
    });
  }

  private send<T>(request: ApiRequest): Promise<T> {
    const { gate, transport } = this.cluster;
    const send = () => transport.json<T>(request, this.signal);
    this.hasWritten = true;
    // The lease is confirmed after the queue, so that nothing delays the call that it permits.
    return gate.run(() => this.context.write(send), this.signal);
  }
}

function withPreconditions(
  body: JsonObject,
  { metadata: { uid, resourceVersion } }: KubeObject,
): JsonObject {
  return { ...body, metadata: { ...(body.metadata as object), uid, resourceVersion } };
}

/**
 * A read that only serves to describe a plan must not fail it, so a refused one gives `undefined`.
 * The step itself will meet the error, if it persists.
 */
export function unlessUnreadable<T>(reading: Promise<T>): Promise<T | undefined> {
  return unless([403, 500, 503], reading);
}

/** Returns `undefined` if the server will not say. */
export function lookUp(reader: Reader, ref: ObjectRef): Promise<{ live?: KubeObject } | undefined> {
  return unlessUnreadable(reader.get(ref).then((live) => ({ live })));
}

const MAX_CONFLICT_RETRIES = 8;

/**
 * Runs `update` again at once if the server answers 409, which means that the object changed between
 * the read and the write, most often because its controller wrote the status. So `update` must begin
 * with that read. See https://pkg.go.dev/k8s.io/client-go/util/retry#RetryOnConflict
 */
export async function retryOnConflict<T>(update: () => Promise<T>): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await update();
    } catch (error) {
      if (!isStatusError(error, 409) || retries === MAX_CONFLICT_RETRIES) throw error;
    }
  }
}
