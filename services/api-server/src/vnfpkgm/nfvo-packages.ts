import { createHash } from 'node:crypto';
import { inspectCsar } from '@gybe/csar';
import {
  enforceRetention,
  ExternalNfvo,
  HOUR_MS,
  nfvoProblem,
  type ServiceContext,
} from '@gybe/lifecycle';
import { CallFailure, crashPoint, type Stoppable } from '@gybe/service-kit';
import { isJsonObject, Problem, SourceError, type LcmRequest } from '@gybe/sol-models';
import {
  findInstanceDocument,
  insertCopy,
  isUploaded,
  keepCopy,
  projectOf,
  purgeIdleCopy,
  type StoreView,
  type Transaction,
} from '@gybe/store';
import { accept, VnfdTaken } from './onboard.js';
import { withUpload, type Upload } from './receive.js';
import { trustOf } from './trust.js';

const VERSION = '2.1.0';

const pathOf = (vnfdId: string) =>
  `/vnfpkgm/v2/onboarded_vnf_packages/${encodeURIComponent(vnfdId)}`;

/** Copies an external NFVO's packages as requests come to need them. With none, it does nothing. */
export class NfvoPackages {
  readonly #nfvo: ExternalNfvo | undefined;
  readonly #fetches = new Map<string, Promise<void>>();

  constructor(private readonly context: ServiceContext) {
    this.#nfvo = ExternalNfvo.from(context);
  }

  /** Requests that need the same package at once share its download. */
  async provide(view: StoreView, vnfdId: string): Promise<void> {
    if (!this.#nfvo) return;
    const key = JSON.stringify([projectOf(view), vnfdId]);
    const fetching =
      this.#fetches.get(key) ??
      this.#fetch(view, this.#nfvo, vnfdId).finally(() => this.#fetches.delete(key));
    this.#fetches.set(key, fetching);
    await fetching.catch((error: unknown) => {
      throw explain(vnfdId, error);
    });
  }

  /** The package that a request moves its instance to, if any. */
  async provideFor(view: StoreView, instanceId: string, { params }: LcmRequest): Promise<void> {
    if (!this.#nfvo || !('vnfdId' in params) || params.vnfdId === undefined) return;
    // A revision keeps its own copy, whatever has become of the NFVO's.
    if ('additionalParams' in params && params.additionalParams?.rollbackTo) return;
    const instance = await view.read((session) => findInstanceDocument(session, instanceId));
    if (instance && instance.vnfdId !== params.vnfdId) await this.provide(view, params.vnfdId);
  }

  async #fetch(view: StoreView, nfvo: ExternalNfvo, vnfdId: string): Promise<void> {
    const { settings } = this.context;
    if (await view.read((session) => isUploaded(session, vnfdId))) return;
    const { body } = await nfvo.send({ path: pathOf(vnfdId), version: VERSION });
    const id = enabledPackageId(vnfdId, body);
    if (await view.write('keep-copy', (tx) => keepCopy(tx, vnfdId, id))) return;

    crashPoint('before:fetch:package');
    const content = { path: `${pathOf(vnfdId)}/package_content`, version: VERSION };
    const zip = nfvo.downloadZip(content, settings.maxPackageMegabytes * 2 ** 20);
    await withUpload(settings, zip, (upload) => this.#keep(view, id, vnfdId, upload));
  }

  async #keep(view: StoreView, id: string, vnfdId: string, upload: Upload): Promise<void> {
    crashPoint('after:fetch:package');
    const csar = await inspectCsar(upload.path, await trustOf(this.context.settings));
    if (csar.identity.vnfdId !== vnfdId) {
      throw unusable(vnfdId, `Its descriptor_id is '${csar.identity.vnfdId}'.`);
    }
    try {
      const target = { project: projectOf(view), claim: (tx: Transaction) => insertCopy(tx, id) };
      await accept({ ...this.context, store: view }, upload, csar, target);
    } catch (error) {
      // Another replica got there first.
      if (!(error instanceof VnfdTaken)) throw error;
    }
  }
}

export function purgeIdleCopies(context: ServiceContext): Stoppable {
  const retention = { name: 'copies of packages', keepMs: HOUR_MS, purge: purgeIdleCopy };
  return enforceRetention(context, retention);
}

/** A copy goes by the NFVO's id, or by a hash of one that could not be an id here. */
function enabledPackageId(vnfdId: string, info: unknown): string {
  const { id, operationalState: state } = isJsonObject(info) ? info : {};
  if (state === 'DISABLED') {
    throw new Problem(422, `The NFVO's package with vnfdId '${vnfdId}' is DISABLED.`);
  }
  if (state !== 'ENABLED') {
    throw new Problem(502, `The NFVO gave no 'operationalState' for the vnfdId '${vnfdId}'.`);
  }
  const name = typeof id === 'string' ? id : vnfdId;
  return /^[\w-]{1,64}$/.test(name) ? name : createHash('sha256').update(name).digest('hex');
}

function explain(vnfdId: string, error: unknown): unknown {
  if (error instanceof SourceError) return unusable(vnfdId, error.message);
  if (!(error instanceof CallFailure)) return error;
  return nfvoProblem(`get the package with vnfdId '${vnfdId}' from the NFVO`, error);
}

function unusable(vnfdId: string, reason: string): Problem {
  return new Problem(422, `The NFVO's package with vnfdId '${vnfdId}' cannot be used. ${reason}`);
}
