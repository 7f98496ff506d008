import { readCertificates, type Trust } from '@gybe/csar';
import type { Settings } from '@gybe/service-kit';

/** Reads the authorities anew each time, so that changing them takes no restart. */
export async function trustOf({ packageCaFile, requireSignedPackages }: Settings): Promise<Trust> {
  if (packageCaFile !== undefined) {
    const authorities = await readCertificates(packageCaFile, 'packageCaFile');
    return { authorities, requiresSignature: requireSignedPackages };
  }
  if (!requireSignedPackages) return {};
  throw new Error('requireSignedPackages needs packageCaFile, as anybody can sign a package.');
}
