import { readCertificates, type Trust } from '@gybe/csar';
import type { Settings } from '@gybe/service-kit';
import {
  isJsonObject,
  isSwitchedOn,
  namesReleaseList,
  Problem,
  RELEASE_LIST,
  type LcmRequest,
} from '@gybe/sol-models';

/** Reads the authorities anew each time, so that changing them takes no restart. */
export async function trustOf({ packageCaFile, requireSignedPackages }: Settings): Promise<Trust> {
  if (packageCaFile !== undefined) {
    const authorities = await readCertificates(packageCaFile, 'packageCaFile');
    return { authorities, requiresSignature: requireSignedPackages };
  }
  if (!requireSignedPackages) return {};
  throw new Error('requireSignedPackages needs packageCaFile, as anybody can sign a package.');
}

/** A chart in a repository is the one thing that a request can deploy and no package vouches for. */
export function refuseUnsignedCharts(settings: Settings, { operation, params }: LcmRequest): void {
  if (!settings.requireSignedPackages || operation !== 'INSTANTIATE') return;
  if (!namesReleaseList(params.additionalParams)) return;
  const entries = [params.additionalParams?.[RELEASE_LIST]].flat().filter(isJsonObject);
  if (!entries.some(({ exthelmchart }) => isSwitchedOn(exthelmchart))) return;
  throw new Problem(
    422,
    "With requireSignedPackages, a chart must be in the package, so 'exthelmchart' is refused.",
  );
}
