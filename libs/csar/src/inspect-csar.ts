import { AliasBudget, parseManifests, readVnfd } from '@gybe/sol-models';
import type { AdditionalArtifact, JsonObject, SoftwareImage, VnfdIdentity } from '@gybe/sol-models';
import { withArchive } from './archive.js';
import type { Archive } from './archive.js';
import type { DeclaredArtifact } from './declared-artifacts.js';
import { readLayout } from './layout.js';
import { verifySignatures, type PackageSignature, type Trust } from './signatures/verify.js';
import { verifyContents } from './verify-contents.js';
import { isDiskImage } from './zip-directory.js';

export interface CsarSummary {
  identity: VnfdIdentity;
  configurableProperties: JsonObject;
  softwareImages: SoftwareImage[];
  additionalArtifacts: AdditionalArtifact[];
  signature?: PackageSignature;
}

/**
 * Onboarding parses this many bytes of manifests. The rest are first parsed when an instance uses
 * them.
 */
const EARLY_PARSE_BYTES = 4 * 2 ** 20;

/**
 * Runs every check of onboarding on a package. It downloads nothing and writes nothing, so a
 * wrapper must have been through `repackWrapper`.
 *
 * @throws SourceError if the package is at fault; any other error is a failure to read `zipPath`.
 */
export function inspectCsar(zipPath: string, trust: Trust = {}): Promise<CsarSummary> {
  return withArchive(zipPath, async (archive) => {
    const layout = await readLayout(archive);
    const { entry, artifacts } = layout;
    const signature = await verifySignatures(archive, layout, trust);
    const { vnfd, softwareImages } = await readVnfd(entry, archive, { isNew: true });
    await verifyContents(archive, artifacts);
    await checkManifests(archive, artifacts);
    return {
      identity: vnfd.identity,
      configurableProperties: vnfd.configurableProperties,
      softwareImages,
      additionalArtifacts: additionalArtifacts(artifacts, softwareImages),
      signature,
    };
  });
}

/** Parses the declared files that can only be plain Kubernetes manifests. */
async function checkManifests(archive: Archive, artifacts: DeclaredArtifact[]): Promise<void> {
  const aliases = new AliasBudget();
  let bytes = 0;
  for (const path of new Set(artifacts.map((artifact) => artifact.path))) {
    const inChart = /(?:^|\/)(?:templates|charts|crds)\//.test(path);
    if (inChart || !/\.ya?ml$/.test(path) || !archive.paths.has(path)) continue;
    bytes += archive.sizeOf(path);
    if (bytes > EARLY_PARSE_BYTES) return;

    const raw = (await archive.readBytes(path)).toString();
    const isManifest = /^\uFEFF?apiVersion:/m.test(raw) && /^\uFEFF?kind:/m.test(raw);
    if (isManifest && !/\{[{%]/.test(raw))
      parseManifests(await archive.readText(path), path, aliases);
  }
}

function additionalArtifacts(
  artifacts: DeclaredArtifact[],
  images: SoftwareImage[],
): AdditionalArtifact[] {
  const imagePaths = new Set(images.map(({ imagePath }) => imagePath));
  const listed = new Map<string, AdditionalArtifact>();
  for (const { path, checksum } of artifacts) {
    if (!checksum || isDiskImage(path) || imagePaths.has(path)) continue;
    listed.set(path, { artifactPath: path, checksum, metadata: {} });
  }
  return [...listed.values()];
}
