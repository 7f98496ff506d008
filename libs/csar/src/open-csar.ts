import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { isUrl, packagePath, readVnfd } from '@gybe/sol-models';
import type { Checksum, PackageFiles, SoftwareImage, Vnfd } from '@gybe/sol-models';
import { withArchive, withZip, type Directory } from './archive.js';
import type { DeclaredArtifact } from './declared-artifacts.js';
import { readLayout } from './layout.js';
import { deployableFiles } from './signatures/verify.js';

/** Holds no file handle, so it can be kept for as long as its zip stays in place. */
export interface Csar {
  vnfd: Vnfd;
  softwareImages: SoftwareImage[];
  /**
   * Gives access to every file, declared or not, because Heat templates are found by their folder.
   */
  files: Pick<PackageFiles, 'paths' | 'readText'> & { stream: (path: string) => Readable };
  /**
   * Reads a file that TOSCA.meta or the manifest declares, or any file if they declare none.
   * Resolves to `undefined` for every other path.
   *
   * @throws SourceError if the file is too large or is not text.
   */
  readArtifact: (path: string) => Promise<string | undefined>;
  /** These are the artifacts that the package declares by URL, each with its hash if it gives one. */
  externalArtifacts: ReadonlyMap<string, Checksum | undefined>;
}

/** Opens a package that has passed `inspectCsar`. Hashes are not checked again. */
export function openCsar(zipPath: string): Promise<Csar> {
  return withArchive(zipPath, async (archive) => {
    const { entry, artifacts } = await readLayout(archive);
    const { vnfd, softwareImages } = await readVnfd(entry, archive);
    const declared = new Set(artifacts.map(({ path }) => path));
    const { source, files } = archive;
    const deployable = new Set(await deployableFiles(archive));
    const served = [...files].filter(
      ([path]) => deployable.has(path) && (declared.size === 0 || declared.has(path)),
    );
    return {
      vnfd,
      softwareImages,
      files: fileReader({ source, files }),
      readArtifact: artifactReader({ source, files: new Map(served) }),
      externalArtifacts: externalAmong(artifacts),
    };
  });
}

/** TOSCA.meta and the manifest may both name a URL, and only one of them its hash. */
function externalAmong(artifacts: readonly DeclaredArtifact[]): Csar['externalArtifacts'] {
  const external = new Map<string, Checksum | undefined>();
  for (const { path, checksum } of artifacts) {
    if (isUrl(path)) external.set(path, checksum ?? external.get(path));
  }
  return external;
}

function fileReader(directory: Directory): Csar['files'] {
  return {
    paths: new Set(directory.files.keys()),
    readText: (path) => withZip(directory, (archive) => archive.readText(path)),
    stream(path) {
      const content = new PassThrough();
      withZip(directory, (archive) => pipeline(archive.chunks(path), content)).catch(
        (error: unknown) => content.destroy(error as Error),
      );
      return content;
    },
  };
}

function artifactReader({ source, files }: Directory): Csar['readArtifact'] {
  return async (reference) => {
    const path = packagePath(reference);
    const entry = files.get(path);
    if (!entry) return undefined;
    return withZip({ source, files: new Map([[path, entry]]) }, (archive) =>
      archive.readText(path),
    );
  };
}
