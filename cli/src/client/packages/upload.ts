import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { CHART_PROVIDER, readContents, type Csar, type WrittenPackage } from '@gybe/csar';
import type { VnfdIdentity, VnfPkgInfo } from '@gybe/sol-models';
import type { ApiClient } from '../api-client.js';
import { Refusal } from '../failures.js';
import { findPackage, findPackageByVnfd } from '../resolve.js';
import type { Session } from '../session.js';
import {
  downloadPackage,
  openPackage,
  openWritten,
  sha512Of,
  type LocalPackage,
  type PackageSource,
} from './local-package.js';

const STATUS_EVERY_MS = 200;

export type { PackageSource };

/** `text` names a folder, a zip, or a package that Gybe has. */
export function openNamed(session: Session, text: string): Promise<PackageSource> {
  const { api, progress } = session;
  return shared(session, text, async () => {
    progress.status('Checking the package');
    const known =
      existsSync(text) || /\/|\.(zip|csar)$/.test(text) ? undefined : await findPackage(api, text);
    return known ? openStored(api, known) : storable(session, await openPackage(text));
  });
}

/** Opens the package that an instance runs. */
export function openDeployed(session: Session, vnfdId: string): Promise<PackageSource> {
  return shared(session, vnfdId, async () => {
    const info = await findPackageByVnfd(session.api, vnfdId);
    if (!info) throw new Error(`Gybe does not have the instance's package, ${vnfdId}.`);
    return openStored(session.api, info);
  });
}

export function storableWritten(session: Session, written: WrittenPackage): Promise<PackageSource> {
  return shared(session, written.vnfdId, async () => storable(session, await openWritten(written)));
}

function shared({ packages }: Session, key: string, open: () => Promise<PackageSource>) {
  return packages ? packages.open(key, open) : open();
}

async function openStored(api: ApiClient, copy: VnfPkgInfo): Promise<PackageSource> {
  const csar = await downloadPackage(api, copy.id);
  const contents = await readContents(csar);
  return { csar, contents, copy, provide: () => Promise.resolve(undefined) };
}

export async function storable(session: Session, local: LocalPackage): Promise<PackageSource> {
  const copy = await findCopy(session.api, local);
  return {
    ...local,
    copy,
    async provide() {
      if (copy) return undefined;
      const info = await upload(session, local);
      session.progress.line(`Uploaded package ${titleOf(info)}.`);
      return info;
    },
  };
}

/** SOL005 lets only a disabled package be deleted. */
export async function removePackage(api: ApiClient, info: VnfPkgInfo): Promise<void> {
  const { id } = info;
  if (info.operationalState === 'ENABLED') {
    await api.request('PATCH /vnfpkgm/v1/vnf_packages/{id}', {
      params: { id },
      body: { operationalState: 'DISABLED' },
    });
  }
  await api.delete('DELETE /vnfpkgm/v1/vnf_packages/{id}', { params: { id } });
}

export function titleOf(identity: Partial<VnfdIdentity>): string {
  return `${identity.vnfProductName ?? ''} ${versionOf(identity)}`;
}

/** Many versions of a chart have the same software, and its users know it by the chart's version. */
export function versionOf(identity: Partial<VnfdIdentity>): string {
  const { vnfProvider, vnfSoftwareVersion = '', vnfdVersion = vnfSoftwareVersion } = identity;
  const hasOwnVersion = vnfProvider === CHART_PROVIDER && vnfdVersion !== vnfSoftwareVersion;
  return hasOwnVersion ? `${vnfSoftwareVersion} (chart ${vnfdVersion})` : vnfSoftwareVersion;
}

/** Gybe's copy of a package. Throws if it has other content under the same `vnfdId`. */
export async function findCopy(api: ApiClient, local: LocalPackage) {
  const { vnfdId } = local.csar.vnfd.identity;
  const copy = await findPackageByVnfd(api, vnfdId);
  if (!copy || copy.checksum?.hash === (await sha512Of(createReadStream(local.zipPath)))) {
    return copy;
  }
  // Another program zips the same files to other bytes.
  const signer = local.signature?.signer.toString() ?? copy.signingCertificate;
  const file =
    signer === copy.signingCertificate
      ? await firstDifference(local.csar, await downloadPackage(api, copy.id))
      : 'its signature';
  if (file === undefined) return copy;
  throw new Error(
    `Gybe has a package with the descriptor_id ${vnfdId}, and ${file} differs. Give the new ` +
      `version a new descriptor_id, or remove the old with \`gybe package delete ${copy.id}\`.`,
  );
}

async function firstDifference({ files: ours }: Csar, { files: theirs }: Csar) {
  for (const path of new Set([...ours.paths, ...theirs.paths])) {
    if (!ours.paths.has(path) || !theirs.paths.has(path)) return path;
    if ((await sha512Of(ours.stream(path))) !== (await sha512Of(theirs.stream(path)))) return path;
  }
  return undefined;
}

/** Onboards a package. If that fails, no empty one is left behind. */
export async function upload(session: Session, local: LocalPackage): Promise<VnfPkgInfo> {
  const { api, progress } = session;
  const { size } = await stat(local.zipPath);
  let stream: ReturnType<typeof createReadStream> | undefined;
  const ticker = setInterval(() => {
    progress.status(
      `Uploading the package: ${Math.floor((100 * (stream?.bytesRead ?? 0)) / size)}%`,
    );
  }, STATUS_EVERY_MS);
  try {
    return await api.onboard(() => (stream = createReadStream(local.zipPath)), size);
  } catch (error) {
    // Someone else may have uploaded the same files meanwhile.
    const copy = error instanceof Refusal && error.status === 409 && (await findCopy(api, local));
    if (copy) return copy;
    throw error;
  } finally {
    clearInterval(ticker);
  }
}
