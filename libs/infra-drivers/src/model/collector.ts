import type { Logger } from '@gybe/service-kit';
import type { Assessment, VimConnectionInfo } from '@gybe/sol-models';
import type { Footprint } from '../driver.js';

/** A kind of collector. One is started for each VIM of these types that an instance uses. */
export interface CollectorPlugin extends NamedCollector {
  vimTypes: readonly string[];
  /**
   * Returns the further collectors that an instance needs. Those of one name run once on a VIM, for
   * as long as any instance needs them.
   */
  companionsFor?(footprint: Footprint): NamedCollector[];
}

export interface NamedCollector {
  name: string;
  /** If set, no instance's health waits for this collector to start. */
  ignoresHealth?: boolean;
  /** It must return at once. Anything slow belongs in `sync`. */
  start(context: CollectorContext): Collector;
}

export interface CollectorContext {
  vim: VimConnectionInfo;
  logger: Logger;
  /** Returns the footprints of the instances that use the VIM now. */
  footprints(): Footprint[];
  /** Runs the handlers that match. */
  notify(notification: Notification): void;
  /**
   * Marks the model stale and schedules a full sync. Call it when notifications may have been
   * missed.
   */
  resync(reason: string): void;
}

export interface Collector<E extends Entry = Entry, Payload = unknown> {
  /** Lists everything. If it rejects, the previous model stays and the sync is retried. */
  sync(signal: AbortSignal): Promise<FullSync<E, Payload>>;

  handlers?: NotificationHandler<E, Payload>[];

  /**
   * Is called when an entry is read, so that an event never has to update the owner of other
   * entries.
   */
  ownerOf?(entry: E, model: ModelView<E>): Owner | undefined;

  /** Returns the instances whose VNFCs, replicas or drift this change of one entry can alter. */
  affectedBy?(before: E | undefined, after: E | undefined, model: ModelView<E>): string[];

  /** With this, the collector has a say in the health of instances. */
  health?: HealthReader<E>;

  /** With this, the collector tells when an instance's objects must be compared for drift. */
  versions?: VersionReader<E>;

  /** Rejects if the VIM does not answer. It is called every few seconds, so it must be cheap. */
  probe?(signal: AbortSignal): Promise<unknown>;

  /** Is called when an instance starts or stops using the VIM. */
  footprintsChanged?(): void;

  close?(): void;
}

export interface HealthReader<E extends Entry = Entry> {
  /** Returns the key under which `childrenOf` finds the entry. */
  parentOf?(entry: E): string | undefined;
  /** Returns the workloads and objects whose health can change with this entry. */
  subjectsOf(entry: E, model: HealthView<E>): ObjectName[];
  /** Is called only while the model is current. */
  assess(instance: AssessedInstance, model: HealthView<E>): Assessment;
}

/**
 * This has, by an object's key, a text that changes whenever the object may have drifted or come
 * back. It is `undefined` where the model cannot tell.
 */
export type ObjectVersions = ReadonlyMap<string, string | undefined>;

/** In `ObjectVersions`, this is the key of whatever the VIM itself keeps of what was asked. */
export const BASIS = '';

export interface VersionReader<E extends Entry = Entry> {
  /** Returns the key under which `childrenOf` finds the entry. */
  parentOf?(entry: E): string | undefined;
  /** Returns the instances for which the entry's `version` counts. */
  instancesOf(entry: E, holdersOf: (object: ObjectName) => readonly string[]): readonly string[];
  /** Returns the versions of those of the instance's objects that this collector sees. */
  read(instance: Omit<AssessedInstance, 'changedAt'>, model: HealthView<E>): [string, string][];
}

export interface AssessedInstance {
  instanceId: string;
  footprint: Footprint;
  /** Gybe may have changed the instance in the VIM up to this time, in epoch milliseconds. */
  changedAt: number;
}

/** This is the model as it is now, so it must not be kept. */
export interface HealthView<E extends Entry = Entry> {
  get(kind: string, id: string): E | undefined;
  childrenOf(parent: string): E[];
}

export interface ObjectName {
  kind: string;
  namespace?: string;
  name: string;
}

/** An entry must be small and plain JSON. API clients see all of it. */
export interface Entry {
  /** See `ObjectVersions`. */
  version?: string;
  kind: string;
  /** It must be unique within its kind. */
  id: string;
}

export interface FullSync<E extends Entry = Entry, Payload = unknown> {
  entries: E[];
  /** What a reader should know, such as what the credentials may not see. */
  notes?: string[];
  /** Returns true for a notification that is older than the entries, which is then dropped. */
  supersedes?(notification: Notification<Payload>): boolean;
}

export interface Notification<Payload = unknown> {
  publisher: string;
  eventType: string;
  payload: Payload;
}

export interface NotificationHandler<E extends Entry = Entry, Payload = unknown> {
  publisher: string | RegExp;
  eventType: string | RegExp;
  /**
   * It must be synchronous. A notification that arrives during a full sync is handled twice: on the
   * current model, and then on the one that replaces it.
   */
  handle(payload: Payload, model: ModelWriter<E>): void;
}

export interface ModelWriter<E extends Entry = Entry> {
  get(kind: string, id: string): E | undefined;
  put(entry: E): void;
  remove(kind: string, id: string): void;
}

export interface ModelView<E extends Entry = Entry> {
  get(kind: string, id: string): E | undefined;
  /** Returns the VDUs whose footprints name this workload. */
  claimsOn(workload: ObjectName): readonly Claim[];
}

export interface Claim {
  instanceId: string;
  vduId: string;
  vnfcId?: string;
  releaseNames?: Footprint['releaseNames'];
}

export interface Owner {
  instanceId: string;
  vduId?: string;
  vnfcId?: string;
}
