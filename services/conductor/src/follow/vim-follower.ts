import type { ModelHold } from '@gybe/infra-drivers';
import { wantsAutoSync } from '@gybe/lifecycle';
import { isStopped, messageOf, unseen } from '@gybe/sol-models';
import {
  deleteDirtyMarks,
  endFollowing,
  findDirtyMarks,
  findInstancesOn,
  holdFollowing,
  listInstancesOn,
  type Following,
} from '@gybe/store';
import { AutoSyncer } from './auto-syncer.js';
import { CheckQueue } from './check-queue.js';
import {
  correctRecord,
  withConnections,
  type ConnectedInstance,
  type FollowerDependencies,
} from './correct-record.js';
import { CredentialAlarms } from './credential-alarms.js';
import { HealthWriter } from './health-writer.js';
import { ObjectChecks } from './object-checks.js';

const BATCH_ROWS = 200;

interface Member {
  /** Changes with the credentials and the footprint. */
  signature?: string;
  /** Only an instance whose driver has a model holds one. */
  model?: ModelHold;
  objects?: ObjectChecks;
}

const NO_DRIVER = unseen('NotFollowed', 'The conductor has no driver for its kind of VIM.');

/** Follows the instances on one VIM endpoint, under one lease. */
export class VimFollower {
  readonly #members = new Map<string, Member>();
  readonly #checks: CheckQueue;
  readonly #syncs: AutoSyncer;
  readonly #health: HealthWriter;
  readonly #credentials: CredentialAlarms;
  /** Where the one scan of the VIM's instances has got to, until it is over. */
  #scannedTo: string | undefined = '';
  #catchingUp: Promise<void> | undefined;
  #lastFailure: string | undefined;
  #isStopped = false;

  constructor(
    private readonly dependencies: FollowerDependencies,
    private readonly following: Following,
  ) {
    const check = (instanceId: string, signal: AbortSignal) => this.#check(instanceId, signal);
    this.#checks = new CheckQueue(check, dependencies.logger);
    this.#syncs = new AutoSyncer(dependencies);
    this.#health = new HealthWriter(dependencies, following);
    this.#credentials = new CredentialAlarms(dependencies, following);
  }

  /** Starts reading the VIM's instances or its dirty marks, if that is due, and returns at once. */
  poll(isDirty: boolean): void {
    this.#health.poll();
    this.#credentials.poll();
    if (!isDirty && this.#scannedTo === undefined && this.#members.size > 0) return;
    this.#catchingUp ??= this.#catchUp()
      .then(() => undefined, messageOf)
      .then((reason) => {
        if (reason !== undefined && reason !== this.#lastFailure) {
          this.dependencies.logger.warn("Reading a VIM's instances failed", { reason });
        }
        this.#lastFailure = reason;
        this.#catchingUp = undefined;
      });
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([
      this.#checks.stop(),
      this.#syncs.stop(),
      this.#health.stop(),
      this.#credentials.stop(),
      this.#catchingUp,
    ]);
    for (const { model } of this.#members.values()) model?.release();
  }

  async #check(instanceId: string, signal: AbortSignal): Promise<void> {
    const member = this.#members.get(instanceId);
    const subject = { instanceId, objects: member?.objects };
    const correction = await correctRecord(this.dependencies, this.following, subject, signal);
    if (!correction) return;
    const { instance, isChanged, failure } = correction;
    // Its footprint may have moved with its VNFCs, unless a dirty mark has brought a newer one.
    if (isChanged && member && member === this.#members.get(instanceId)) this.#hold(instance);
    if (failure) throw failure;
    const { open } = instance;
    if (open.drift?.length && wantsAutoSync(open.instance)) this.#syncs.request(instanceId);
  }

  async #catchUp(): Promise<void> {
    let hasMore = true;
    while (hasMore && !this.#isStopped) {
      hasMore = await (this.#scannedTo === undefined
        ? this.#takeDirtyMarks()
        : this.#scan(this.#scannedTo));
    }
    if (hasMore || this.#members.size > 0) return;
    await this.dependencies.store.write('leave-vim', (tx) => endFollowing(tx, this.following));
  }

  async #scan(after: string): Promise<true> {
    const { rows, instances } = await this.dependencies.store.read(async (session) => {
      const rows = await listInstancesOn(session, this.following.vimKey, after, BATCH_ROWS);
      return { rows, instances: await withConnections(session, rows) };
    });
    for (const instance of instances) this.#admit(instance);
    this.#scannedTo = rows.at(BATCH_ROWS - 1)?.id;
    return true;
  }

  /** True if there may be more. */
  async #takeDirtyMarks(): Promise<boolean> {
    const { store } = this.dependencies;
    const { vimKey } = this.following;
    const marks = await store.read((session) => findDirtyMarks(session, vimKey, BATCH_ROWS));
    if (marks.length === 0) return false;
    const dirty = new Set(marks.map(({ instanceId }) => instanceId));
    const instances = await store.read(async (session) =>
      withConnections(session, await findInstancesOn(session, vimKey, [...dirty])),
    );
    for (const instance of instances) {
      dirty.delete(instance.row.id);
      this.#admit(instance);
    }
    for (const departed of dirty) {
      this.#members.get(departed)?.model?.release();
      this.#members.delete(departed);
      this.#health.forget(departed);
      this.#credentials.forget(departed);
    }
    return store.write('clear-dirty-marks', async (tx) => {
      if (!(await holdFollowing(tx, this.following))) return false;
      await deleteDirtyMarks(tx, marks);
      return marks.length === BATCH_ROWS;
    });
  }

  /** Has the instance checked at once, since a large cluster's model takes long to fill. */
  #admit(instance: ConnectedInstance): void {
    if (this.dependencies.drivers.get(instance.vim.vimType)?.footprint)
      this.#checks.request(instance.row.id);
    this.#hold(instance);
    this.#credentials.track(instance.row.id, instance.vim);
  }

  #hold(instance: ConnectedInstance): void {
    const { row, open, vim } = instance;
    const { model } = this.#retain(instance);
    const driver = this.dependencies.drivers.get(vim.vimType);
    const vnfcs = open.instance.instantiatedVnfInfo?.vnfcResourceInfo ?? [];
    const changedAt = Date.now();
    const recorded = driver?.assess?.(vnfcs, open.deployment) ?? NO_DRIVER;
    this.#health.track(row.id, {
      isStopped: isStopped(open.instance),
      vnfcs: vnfcs.map(({ id, vduId, metadata }) => ({ id, vduId, uid: metadata.uid })),
      assess: () => model?.assess(changedAt) ?? recorded,
    });
  }

  #retain({ row: { id: instanceId }, open, vim }: ConnectedInstance): Member {
    const { drivers, models } = this.dependencies;
    const vnfcs = open.instance.instantiatedVnfInfo?.vnfcResourceInfo;
    const footprint = drivers.get(vim.vimType)?.footprint?.(open.deployment, vnfcs);
    const signature = footprint && JSON.stringify([vim.vimType, models.identify(vim), footprint]);
    const known = this.#members.get(instanceId);
    if (known && known.signature === signature) return known;

    const onChange = () => this.#checks.request(instanceId);
    const onHealthChange = () => this.#health.request(instanceId);
    const objects: ObjectChecks = new ObjectChecks(() => model?.versions() ?? new Map());
    const onObjectsChange = () => {
      if (objects.isBehind) onChange();
    };
    const model: ModelHold | undefined =
      footprint &&
      models.retain(vim, { instanceId, footprint, onHealthChange, onObjectsChange }, onChange);
    // Last, so that a model which is still needed is not dropped in between.
    known?.model?.release();
    const member = { signature, model, objects };
    this.#members.set(instanceId, member);
    return member;
  }
}
