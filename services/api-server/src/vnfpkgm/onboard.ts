import { createReadStream } from 'node:fs';
import { inspectCsar, type CsarSummary } from '@gybe/csar';
import type { ServiceContext } from '@gybe/lifecycle';
import type { Logger } from '@gybe/service-kit';
import {
  Problem,
  problemDetails,
  SourceError,
  toWireTime,
  type ProblemDetails,
  type VnfPkgInfo,
} from '@gybe/sol-models';
import {
  attachContent,
  CHUNK_BYTES,
  findPackage,
  findPackageByVnfd,
  holdContent,
  insertChunk,
  isDuplicateKey,
  lockPackage,
  newId,
  projectOf,
  savePackageDocument,
  type PackageRow,
  type StoreView,
  type Transaction,
} from '@gybe/store';
import type { Request } from 'express';
import { viewOf } from '../routing/http.js';
import { createPackage, known } from './changes.js';
import { discardContent } from './leftovers.js';
import { bodyOf, withUpload, type Upload } from './receive.js';
import { trustOf } from './trust.js';

export class VnfdTaken extends Error {
  constructor(vnfdId: string, owner = 'another package') {
    super(`The descriptor_id '${vnfdId}' is already that of ${owner}.`);
  }
}

/** Locks the package that is to get the content, and throws if it no longer waits for it. */
export type Claim = (tx: Transaction) => Promise<VnfPkgInfo>;

export interface Target {
  project: string;
  claim: Claim;
}

function expectZip(request: Request): void {
  if (request.is('multipart')) {
    throw new Problem(415, 'Send the zip file itself as the body, as application/zip.');
  }
}

/**
 * Creates a package with its content in one commit, so an upload that is refused or cut short leaves
 * nothing. The same bytes again give the same package, which is how a lost reply is had again.
 */
export async function onboardNew(context: ServiceContext, request: Request): Promise<string> {
  expectZip(request);
  const claim: Claim = (tx) => {
    if (request.socket.destroyed) throw new Problem(400, 'The upload was given up.');
    return createPackage(tx, {});
  };
  const store = viewOf(context.store, request);
  return withUpload(context.settings, bodyOf(request, context.settings), async (upload) => {
    const csar = await inspectCsar(upload.path, await trustOf(context.settings));
    const row = await acceptOnce({ ...context, store }, upload, csar, claim);
    if (row.document.checksum?.hash === upload.sha512) return row.id;
    throw new Problem(409, new VnfdTaken(csar.identity.vnfdId, `package ${row.id}`).message);
  }).catch((error: unknown) => {
    throw error instanceof SourceError ? new Problem(422, error.message) : error;
  });
}

/** Resolves to the package that has the upload's `vnfdId`, which may have been there before. */
export async function acceptOnce(
  context: { store: StoreView; logger: Logger },
  upload: Upload,
  csar: CsarSummary,
  claim: Claim,
): Promise<PackageRow> {
  const { vnfdId } = csar.identity;
  const project = projectOf(context.store);
  await accept(context, upload, csar, { project, claim }).catch((error: unknown) => {
    if (!(error instanceof VnfdTaken)) throw error;
  });
  const row = await context.store.read((session) => findPackageByVnfd(session, project, vnfdId));
  if (!row) throw new Problem(409, `The package with vnfdId '${vnfdId}' has just been deleted.`);
  return row;
}

export async function onboardUpload(context: ServiceContext, id: string, request: Request) {
  expectZip(request);
  const row = known(
    id,
    await viewOf(context.store, request).read((session) => findPackage(session, id)),
  );
  awaitingContent(id, row);
  const claim: Claim = async (tx) => awaitingContent(id, await lockPackage(tx, id));
  await onboard(context, bodyOf(request, context.settings), { project: row.project, claim });
}

/**
 * Takes a package to ONBOARDED, or records why its content is no good. The package changes in a
 * single commit at the end, so a crash leaves nothing to undo.
 */
export async function onboard(
  context: ServiceContext,
  content: AsyncIterable<Buffer>,
  target: Target,
): Promise<void> {
  try {
    await withUpload(context.settings, content, async (upload) => {
      const csar = await inspectCsar(upload.path, await trustOf(context.settings));
      await accept(context, upload, csar, target);
    });
  } catch (error) {
    if (!(error instanceof SourceError || error instanceof VnfdTaken)) throw error;
    await reject(context.store, target.claim, problemDetails(422, error.message));
  }
}

/** Leaves the package ready for another upload. */
export function reject(store: StoreView, claim: Claim, onboardingFailureDetails: ProblemDetails) {
  return store.write('reject-package', async (tx) => {
    const failure = { onboardingState: 'CREATED', onboardingFailureDetails } as const;
    await savePackageDocument(tx, { ...(await claim(tx)), ...failure });
  });
}

export function awaitingContent(id: string, row: PackageRow | null): VnfPkgInfo {
  const { document } = known(id, row);
  if (document.onboardingState === 'CREATED') return document;
  throw new Problem(409, `VNF package ${id} is already ${document.onboardingState}.`);
}

/** Stores an upload that has been inspected. Throws a `VnfdTaken` if it comes second. */
export async function accept(
  context: { store: StoreView; logger: Logger },
  { path, sha512 }: Upload,
  csar: CsarSummary,
  { project, claim }: Target,
) {
  const { store } = context;
  const { vnfdId } = csar.identity;
  const owner = await store.read((session) => findPackageByVnfd(session, project, vnfdId));
  if (owner) throw new VnfdTaken(vnfdId, `package ${owner.id}`);

  const contentId = newId();
  try {
    const chunks = await storeChunks(store, contentId, path);
    const content = { contentId, chunks, sha512 };
    await store.write('onboard-package', async (tx) => commit(tx, await claim(tx), csar, content));
  } catch (error) {
    await discardContent(context, contentId);
    throw isDuplicateKey(error) ? new VnfdTaken(vnfdId) : error;
  }
}

/** Reading the file between transactions lets other requests in. Returns the number of chunks. */
async function storeChunks(store: StoreView, contentId: string, path: string): Promise<number> {
  let position = 0;
  for await (const data of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
    await store.write('store-chunk', (tx) => insertChunk(tx, contentId, position, data as Buffer));
    position++;
  }
  return position;
}

async function commit(
  tx: Transaction,
  { onboardingFailureDetails, ...info }: VnfPkgInfo,
  { identity, configurableProperties, softwareImages, additionalArtifacts, signature }: CsarSummary,
  { contentId, chunks, sha512 }: { contentId: string; chunks: number; sha512: string },
): Promise<void> {
  const { id } = info;
  if ((await holdContent(tx, contentId)) !== chunks) {
    throw new Problem(503, 'Storing the package took so long that it was purged. Upload it again.');
  }
  const createdAt = toWireTime(await tx.now());
  const document: VnfPkgInfo = {
    ...info,
    ...identity,
    onboardingState: 'ONBOARDED',
    operationalState: 'ENABLED',
    checksum: { algorithm: 'sha512', hash: sha512 },
    packageSecurityOption: signature?.option,
    signingCertificate: signature?.signer.toString(),
    softwareImages: softwareImages.map((image) => ({ ...image, createdAt })),
    additionalArtifacts,
  };
  const row = { id, vnfdId: identity.vnfdId, contentId, document, configurableProperties };
  if (!(await attachContent(tx, row)))
    throw new Problem(409, `VNF package ${id} is already ONBOARDED.`);
}
