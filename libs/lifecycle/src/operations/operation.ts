import type { Csar } from '@gybe/csar';
import type { DesiredState, Driver, PlannedSnapshot, VimContext } from '@gybe/infra-drivers';
import {
  isStopped,
  Problem,
  type AlertedVnfc,
  type InstantiatedVnfInfo,
  type OperationType,
  type PlannedStep,
  type RequestParams,
  type VduMatching,
  type VimConnections,
  type VnfdIdentity,
  type VnfInstance,
  type VnfLcmOpOcc,
} from '@gybe/sol-models';
import type {
  DecryptedInstance,
  InstanceRow,
  OperationInput,
  OperationResults,
  Reservations,
  Session,
  Transaction,
} from '@gybe/store';
import type { FaultReport } from '../alarms/alarms.js';

/** All the rules of one type of operation. Only `check` and `plan` are needed. */
export interface Operation<T extends OperationType> {
  /**
   * Runs before the 202, with the idle instance locked. It throws a `Problem` to refuse the
   * request. It may lock what it reads, but it writes nothing and calls no VIM.
   */
  check(
    params: RequestParams[T],
    row: InstanceRow,
    tx: Transaction,
  ): Admitted | undefined | Promise<Admitted | undefined>;

  /**
   * Runs on a conductor, and perhaps more than once. It may read the VIM and changes nothing. A
   * thrown `Problem` ends the operation ROLLED_BACK.
   */
  plan(params: RequestParams[T], context: PlanContext): Promise<OperationPlan>;

  /** What the completed operation reports besides its `resourceChanges`. */
  results?(before: VnfInstance, after: VnfInstance): OperationResults;

  /** The connections to work with, if not the instance's. With none, no VIM is called. */
  connections?(params: RequestParams[T], before: DecryptedInstance): VimConnections;

  /** The package or flavour that it moves to, whose hooks it runs. */
  target?(params: RequestParams[T]): { vnfdId?: string; flavourId?: string };

  /** An operation that changes what is asked of an instance makes a revision, as this says. */
  revision?: RevisionRules<T>;

  /** Its completion ends the instance's history, so that no rollback leads back beyond it. */
  endsHistory?: true;

  /** Whether it may create VNFCs. An alert about a VNFC that is not on record waits for it if so. */
  mayCreateVnfcs?(operation: VnfLcmOpOcc): boolean;

  /** The alarms to raise when it fails after an alert has started it. `details` say why it failed. */
  failureAlarms?(
    failure: OperationFailure,
    tx: Transaction,
  ): FaultReport[] | Promise<FaultReport[]>;

  /** The cause keys of the alarms that its completion clears, as it shows that this works again. */
  repairs?(operation: VnfLcmOpOcc, info: InstantiatedVnfInfo | undefined): string[];
}

export interface RevisionRules<T extends OperationType> {
  /**
   * How the revision reaches the VIM. An `install` has no revision before it to leave half made. An
   * `upgrade` applies all of it, which also mends a half-made one. A `patch` applies only a part.
   */
  appliedAs: 'install' | 'upgrade' | 'patch';

  /** Whether this request makes one. By default every request does. */
  isMadeBy?(params: RequestParams[T], before: DecryptedInstance): boolean;

  /** The number of the earlier revision that the request brings back. */
  rollbackTo?(params: RequestParams[T]): number | undefined;
}

/** What a check adds to the stored request or corrects in it, and what must outlast the operation. */
export type Admitted = Partial<OperationInput> & { reservations?: Reservations };

export interface OperationFailure {
  operation: VnfLcmOpOcc;
  instance: VnfInstance;
  details: string[];
}

export interface OperationPlan {
  steps: PlannedStep[];
  /** The instance once the steps are done. Its VNFCs are read from the VIM at that time. */
  outcome: DecryptedInstance;
  /** The driver's record of the instance until then, if that is not the present one. */
  provisional?: unknown;
  /** What its revision asks of the VIM, if it makes one. */
  desired?: DesiredState;
  /** The driver's notes for the operator. */
  notes?: string[];
  /** Which workload each VDU has, for a preview. */
  matching?: VduMatching;
  /** What the snapshot that it takes consists of. `sizes` are by VDU id. */
  snapshot?: PlannedSnapshot & { instance: VnfInstance; sizes: Record<string, number> };
}

/** The part of a driver that planning may use. */
export type Planner = Pick<Driver, 'plan' | 'observe' | 'readDrift'>;

/** What an operation starts from. It holds the instance, so `before` stays true to the end. */
export interface PlanContext {
  project: string;
  before: DecryptedInstance;
  /** What the alerts said, if they have started this operation. */
  alerted?: AlertedVnfc[];
  allowsPackageCode: boolean;
  /** The instance's connections, or for an instantiation those that it will have. */
  vims: VimConnections;
  /** Throws a `Problem` if there is no VIM, or no driver for it. */
  connect: () => { driver: Planner; context: VimContext };
  /** Reads the database, outside any transaction. */
  read: <T>(work: (session: Session) => Promise<T>) => Promise<T>;
  openPackage: (vnfdId: string) => Promise<Csar>;
  findIdentity: (vnfdId: string) => Promise<VnfdIdentity | undefined>;
}

export function expectState(
  instance: VnfInstance,
  expected: VnfInstance['instantiationState'],
): void {
  if (instance.instantiationState !== expected) {
    throw new Problem(409, `VNF instance ${instance.id} is ${instance.instantiationState}.`);
  }
}

/** An operation that would bring VNFCs up must not do so in a stopped instance. */
export function expectStarted(instance: VnfInstance): void {
  expectState(instance, 'INSTANTIATED');
  if (isStopped(instance)) {
    throw new Problem(409, `VNF instance ${instance.id} is STOPPED. Start it first.`);
  }
}

/** SOL002 lets some requests name VNFCs. Ignoring that would do the same to all the others. */
export function expectWholeVnf(
  params: Partial<Record<'vnfcInstanceId' | 'vnfcSnapshotInfoId', string | string[]>>,
): void {
  const field = params.vnfcSnapshotInfoId ? 'vnfcSnapshotInfoId' : 'vnfcInstanceId';
  if (!params[field]?.length) return;
  throw new Problem(422, `'${field}' is not supported: this operation takes only a whole VNF.`);
}

/** The caller's check has found the instance instantiated, so anything else is a bug. */
export function instantiatedInfo({ instance }: DecryptedInstance): InstantiatedVnfInfo {
  if (!instance.instantiatedVnfInfo) {
    throw new Error(`Instance ${instance.id} is not instantiated.`);
  }
  return instance.instantiatedVnfInfo;
}
