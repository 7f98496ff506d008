import {
  OPERATION_TYPES,
  wasDeployed,
  type OperationState,
  type OperationType,
  type RevisionStatus,
  type VnfInstance,
} from '@gybe/sol-models';
import {
  decryptInstance,
  deleteRevision,
  findLastCompleted,
  findOperation,
  hasRevisionContent,
  insertRevision,
  listRevisions,
  listSteps,
  pinnedRevisions,
  releaseRevisionContents,
  saveRevisionContent,
  updateRevision,
  type InstanceRow,
  type OperationRow,
  type RevisionRow,
  type Transaction,
} from '@gybe/store';
import { OPERATIONS } from '../operations/index.js';

/**
 * An instance keeps this many revisions that have been deployed, and as many others. They are
 * counted apart, so that no run of failures takes the way back away.
 */
export const KEPT_REVISIONS = 10;

const STATUS_IN: Record<OperationState, RevisionStatus> = {
  STARTING: 'pending',
  PROCESSING: 'pending',
  ROLLING_BACK: 'pending',
  FAILED_TEMP: 'stuck',
  COMPLETED: 'deployed',
  ROLLED_BACK: 'rolled-back',
  FAILED: 'half-made',
};

const appliedAs = (type: OperationType) => OPERATIONS[type].revision?.appliedAs;

/** Whether the instance runs all of such an operation's revision once the operation completes. */
const appliesAll = (type: OperationType) =>
  appliedAs(type) === 'install' || appliedAs(type) === 'upgrade';

type NewRevision = Pick<RevisionRow, 'vnfdId' | 'operationId' | 'createdAt' | 'document'>;

/** The revisions of one instance, for a transaction that has locked it or whose operation holds it. */
export class History {
  private constructor(
    private readonly tx: Transaction,
    private readonly instance: Pick<InstanceRow, 'id' | 'project'>,
    /** Oldest first. */
    public revisions: RevisionRow[],
  ) {}

  static async read(tx: Transaction, instance: Pick<InstanceRow, 'id' | 'project'>) {
    return new History(tx, instance, await listRevisions(tx, instance.id));
  }

  /**
   * Reads the history, and adds what it lacks. A release that knows no revisions may have run
   * beside this one, and a migration leaves the first revision without its values.
   */
  static async catchUp(tx: Transaction, row: InstanceRow): Promise<History> {
    const history = await History.read(tx, row);
    for (const { status, operationId } of [...history.revisions]) {
      const isOpen = status === 'pending' || status === 'stuck';
      if (!isOpen || !operationId || operationId === row.activeOperationId) continue;
      const operation = await findOperation(tx, operationId);
      if (operation) await history.follow(operation);
    }
    if (row.instantiationState === 'INSTANTIATED') await history.#addWhatRuns(row);
    else await history.terminate();
    return history;
  }

  get deployed(): RevisionRow | undefined {
    return this.revisions.find(({ status }) => status === 'deployed');
  }

  madeBy({ id }: Pick<OperationRow, 'id'>): RevisionRow | undefined {
    return this.revisions.find(({ operationId }) => operationId === id);
  }

  async add(revision: NewRevision): Promise<RevisionRow> {
    const { id: instanceId, project } = this.instance;
    const number = (this.revisions.at(-1)?.number ?? 0) + 1;
    const row = { ...revision, instanceId, project, number, status: 'pending' as const };
    await insertRevision(this.tx, row);
    this.revisions.push(row);
    return row;
  }

  /** Adds a revision for what an instance runs already, as its own record has it. */
  async addFound(
    { instance, deployment }: { instance: VnfInstance; deployment?: unknown },
    { operationId, createdAt, document }: Omit<NewRevision, 'vnfdId' | 'document'> & Origin,
  ): Promise<RevisionRow> {
    const { vnfdId, vnfProductName, vnfSoftwareVersion, instantiatedVnfInfo } = instance;
    const found = { vnfProductName, vnfSoftwareVersion, flavourId: instantiatedVnfInfo?.flavourId };
    const row = await this.add({
      vnfdId,
      operationId,
      createdAt,
      document: { ...found, ...document },
    });
    await saveRevisionContent(this.tx, row, 'deployment', deployment);
    await saveProperties(this.tx, row, instance);
    await this.#move('deployed', 'superseded');
    await updateRevision(this.tx, row, { status: 'deployed' });
    await this.#prune();
    return row;
  }

  /** Gives the operation's revision the status that follows from its state. */
  async follow(operation: OperationRow): Promise<void> {
    const revision = this.madeBy(operation);
    if (!revision) return;
    const status = await this.#statusOf(operation);
    if (status === 'deployed') await this.#move('deployed', 'superseded');
    if (status === 'deployed' && appliesAll(operation.type)) {
      await this.#move('half-made', 'failed');
    }
    const document = { ...revision.document, error: operation.document.error?.detail };
    await updateRevision(this.tx, revision, { status, document });
    await this.#prune();
  }

  /** No rollback leads back beyond a termination, so the values and the packages are let go. */
  async terminate(): Promise<void> {
    if (!this.deployed) return;
    await this.#move('deployed', 'terminated');
    await this.#move('superseded', 'terminated');
    await this.#move('half-made', 'failed');
    await releaseRevisionContents(this.tx, this.instance.id, this.revisions);
  }

  /** An operation that was given up before its plan has changed nothing. */
  async #statusOf({ id, type, state }: OperationRow): Promise<RevisionStatus> {
    if (state !== 'FAILED') return STATUS_IN[state];
    const wasPlanned = (await listSteps(this.tx, id)).some(({ kind }) => kind === 'record');
    return wasPlanned && appliedAs(type) !== 'install' ? STATUS_IN[state] : 'failed';
  }

  async #addWhatRuns(row: InstanceRow): Promise<void> {
    const { tx, deployed } = this;
    const last = await findLastCompleted(tx, row.id, OPERATION_TYPES.filter(appliesAll));
    const isMissed = last && !this.madeBy(last) && (last.endedAt ?? 0) > (deployed?.createdAt ?? 0);
    if (isMissed) {
      if (appliedAs(last.type) === 'install') await this.terminate();
      await this.addFound(decryptInstance(tx, row), originOf(last));
    } else if (deployed?.vnfdId !== row.vnfdId) {
      const document = { reason: 'Found running' };
      const origin = { operationId: null, createdAt: await tx.now(), document };
      await this.addFound(decryptInstance(tx, row), origin);
    } else if (!(await hasRevisionContent(tx, deployed, 'properties'))) {
      const { deployment, instance } = decryptInstance(tx, row);
      await saveProperties(tx, deployed, instance);
      if (await hasRevisionContent(tx, deployed, 'deployment')) return;
      await saveRevisionContent(tx, deployed, 'deployment', deployment);
    }
  }

  async #move(from: RevisionStatus, status: RevisionStatus): Promise<void> {
    for (const revision of this.revisions.filter((each) => each.status === from)) {
      await updateRevision(this.tx, revision, { status });
    }
  }

  async #prune(): Promise<void> {
    const surplus = [true, false].flatMap((isWayBack) =>
      this.revisions.filter((each) => wasDeployed(each) === isWayBack).slice(0, -KEPT_REVISIONS),
    );
    if (surplus.length === 0) return;
    const pinned = await pinnedRevisions(this.tx, this.instance.id);
    // The way back from a half-made change needs to know what it was.
    const going = surplus.filter(
      ({ status, number }) => status !== 'half-made' && !pinned.has(number),
    );
    for (const revision of going) await deleteRevision(this.tx, revision);
    this.revisions = this.revisions.filter((each) => !going.includes(each));
  }
}

export function saveProperties(tx: Transaction, revision: RevisionRow, instance: VnfInstance) {
  return saveRevisionContent(tx, revision, 'properties', instance.vnfConfigurableProperties ?? {});
}

interface Origin {
  document: Partial<RevisionRow['document']>;
}

/** Who asked for an operation, and when. */
export function originOf({ id, type, instructions, document }: OperationRow) {
  const [start] = instructions ?? [];
  return {
    operationId: id,
    createdAt: start?.at ?? Date.parse(document.startTime),
    document: { operation: type, requestedBy: start?.name },
  };
}
