import { BusUnavailable, type Bus, type Subscription } from '@gybe/bus';
import type { Capabilities, ReleaseExamination, ReleaseQuery } from '@gybe/infra-drivers';
import {
  isJsonObject,
  Problem,
  type FlavourOffer,
  type Inspection,
  type JsonObject,
  type LcmRequest,
  type ObjectTree,
  type PlannedStep,
  type ProblemDetails,
  type ScaleInfo,
  type TackerInstance,
  type VduMatching,
  type VimAccess,
  type VimConnectionInfo,
} from '@gybe/sol-models';
import type { Actor, Encrypted, Vault } from '@gybe/store';

/** A conductor gives up on the VIM this long before the caller gives up on the conductor. */
const REPLY_MARGIN_MS = 2000;

export interface Channel {
  bus: Bus;
  vault: Vault;
}

export interface ConductorCall<Question, Answer> {
  /** Throws a 503 if no conductor answers in time. */
  ask: (channel: Channel, question: Question) => Promise<Answer>;
  /** `signal` aborts when the time for the work is up. */
  answer: (
    channel: Channel,
    work: (question: Question, signal: AbortSignal) => Promise<Answer>,
  ) => Subscription;
}

/**
 * A question for any one conductor. It travels encrypted, and so does the `confidential` field of
 * the answer. The rest of the answer must hold no secret.
 */
export function conductorCall<Question, Answer>(options: {
  topic: string;
  workMs: number;
  /** Completes "No conductor answered, so …". */
  consequence: string;
}): ConductorCall<Question, Answer> {
  const { topic, workMs, consequence } = options;
  return {
    async ask({ bus, vault }, question) {
      try {
        const answer = await bus.request(topic, vault.encrypt(question), workMs + REPLY_MARGIN_MS);
        return withConfidential(answer, (text) =>
          vault.decrypt(text as Encrypted<unknown>),
        ) as Answer;
      } catch (error) {
        if (!(error instanceof BusUnavailable)) throw error;
        throw new Problem(503, `No conductor answered, so ${consequence}.`);
      }
    },
    answer: ({ bus, vault }, work) =>
      bus.respond(topic, async (encrypted) => {
        const question = vault.decrypt(encrypted as Encrypted<Question>);
        const answer = await work(question, AbortSignal.timeout(workMs));
        return withConfidential(answer, (value) => vault.encrypt(value));
      }),
  };
}

function withConfidential(answer: unknown, convert: (field: unknown) => unknown): unknown {
  if (!isJsonObject(answer) || answer.confidential === undefined) return answer;
  return { ...answer, confidential: convert(answer.confidential) };
}

export type VimCheckResult = { regions: string[] } | { refusal: string };

/** Has a conductor log in to a VIM. */
export const { ask: requestVimCheck, answer: answerVimChecks } = conductorCall<
  VimConnectionInfo,
  VimCheckResult
>({ topic: 'gybe.vim-check', workMs: 8000, consequence: 'the VIM could not be checked' });

export interface AccessQuestion {
  vim: VimConnectionInfo;
  namespace: string;
}

/** Has a conductor find what a VIM's credentials lack, and when they end. */
export const { ask: requestAccess, answer: answerAccess } = conductorCall<
  AccessQuestion,
  VimAccess | { refusal: ProblemDetails }
>({ topic: 'gybe.vim-access', workMs: 25_000, consequence: 'the VIM could not be checked' });

export type CapabilitiesResult = Capabilities | { refusal: ProblemDetails };

/** Has a conductor read a cluster's version and APIs. */
export const { ask: requestCapabilities, answer: answerCapabilities } = conductorCall<
  VimConnectionInfo,
  CapabilitiesResult
>({ topic: 'gybe.capabilities', workMs: 8000, consequence: 'the VIM could not be read' });

export interface PreviewRequest {
  instanceId: string;
  request: LcmRequest;
}

/** A plan without the steps' data, which may hold secrets. */
export interface Preview extends Partial<VduMatching> {
  steps: Required<Omit<PlannedStep, 'data' | 'kind'>>[];
  notes: string[];
  /** As the operation would leave it. */
  scaleStatus: ScaleInfo[];
  /** The diff is masked, but is for operators only. A conductor of an earlier release sends none. */
  confidential?: { diff: string };
}

export type PreviewResult = Preview | { refusal: ProblemDetails };

/**
 * Has a conductor check and plan a request, and do no more. The update of a chart begins with this,
 * so the time must do for several renderings of a large umbrella chart on a busy conductor.
 */
export const { ask: requestPreview, answer: answerPreviews } = conductorCall<
  PreviewRequest,
  PreviewResult
>({ topic: 'gybe.preview', workMs: 120_000, consequence: 'there is no preview' });

export interface RevisionQuestion {
  instanceId: string;
  revision: number;
  /** With this, the answer has the diff from that revision instead of the values. */
  from?: number;
}

export interface RevisionAnswer {
  confidential: { values?: JsonObject; diff?: string };
}

/** Has a conductor read a revision, and mask what is secret in it. */
export const { ask: requestRevision, answer: answerRevisions } = conductorCall<
  RevisionQuestion,
  RevisionAnswer | { refusal: ProblemDetails }
>({ topic: 'gybe.revision', workMs: 20_000, consequence: 'the revision could not be read' });

export interface DiffAnswer {
  findings: string[];
  /** The diff is masked, but is for operators only. */
  confidential: { diff: string };
}

/** Has a conductor compare the instance with this id with its VIM. */
export const { ask: requestDiff, answer: answerDiffs } = conductorCall<
  string,
  DiffAnswer | { refusal: ProblemDetails }
>({ topic: 'gybe.diff', workMs: 20_000, consequence: 'the VIM could not be read' });

/** There is no tree if the instance has nothing in its VIM, or that has no objects to read. */
export interface ObjectsAnswer {
  tree?: ObjectTree;
}

/** Has a conductor read the objects of the instance with this id. */
export const { ask: requestObjects, answer: answerObjects } = conductorCall<
  string,
  ObjectsAnswer | { refusal: ProblemDetails }
>({ topic: 'gybe.objects', workMs: 6000, consequence: 'the VIM could not be read' });

export interface FlavoursQuestion {
  vnfdId: string;
  project: string;
}

/** Has a conductor read how a package can be deployed. */
export const { ask: requestFlavours, answer: answerFlavours } = conductorCall<
  FlavoursQuestion,
  { flavours: FlavourOffer[] } | { refusal: ProblemDetails }
>({ topic: 'gybe.flavours', workMs: 20_000, consequence: 'the package could not be read' });

export interface AdoptionRequest {
  instance: TackerInstance;
  actor: Actor;
}

export type AdoptionResult = { notes: string[] } | { refusal: ProblemDetails };

/** Has a conductor find one of Tacker's instances in its VIM, and put it on record. */
export const { ask: requestAdoption, answer: answerAdoptions } = conductorCall<
  AdoptionRequest,
  AdoptionResult
>({ topic: 'gybe.adopt', workMs: 60_000, consequence: 'the instance may not be on record' });

export interface ExaminationRequest extends Omit<ReleaseQuery, 'chart'> {
  /** This is in base64. */
  chart?: string;
  instanceId: string;
  project: string;
  vim: VimConnectionInfo;
}

export interface Examination extends Omit<ReleaseExamination, 'files'> {
  /** Each is a path and its content in base64. A chart's own values may hold a password. */
  confidential: { files: [string, string][] };
}

export type ExaminationResult = Examination | { refusal: ProblemDetails };

/** Has a conductor read a Helm release, and write the package with which it can be adopted. */
export const { ask: requestExamination, answer: answerExaminations } = conductorCall<
  ExaminationRequest,
  ExaminationResult
>({ topic: 'gybe.examine-release', workMs: 120_000, consequence: 'the release could not be read' });

export interface InspectionRequest {
  instanceId: string;
  /** Ids in `vnfcResourceInfo`. With none, only the VIM as a whole is inspected. */
  vnfcIds: string[];
}

export type InspectionResult = Inspection | { refusal: ProblemDetails };

/** Has a conductor read from the VIM what it takes to check an instance's alerts. */
export const { ask: requestInspection, answer: answerInspections } = conductorCall<
  InspectionRequest,
  InspectionResult
>({ topic: 'gybe.inspection', workMs: 8000, consequence: 'the VIM could not be read' });

/** Has a conductor delete from the VIM the data of the snapshot with this id. */
export const { ask: requestSnapshotDeletion, answer: answerSnapshotDeletions } = conductorCall<
  string,
  { refusal?: ProblemDetails }
>({ topic: 'gybe.delete-snapshot', workMs: 60_000, consequence: 'its data may still be there' });
