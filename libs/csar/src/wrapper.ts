import { SourceError } from '@gybe/sol-models';
import { WHOLE_PACKAGE } from './zip-directory.js';

/** The files of SOL004's option 2: a zip around a CSAR and its signature. */
export interface WrapperFiles {
  csar: string;
  signature: string;
  certificates: string[];
}

/** Returns nothing for a zip that is a CSAR itself. A wrapper's other files are never read. */
export function wrapperFiles(paths: ReadonlySet<string>): WrapperFiles | undefined {
  const named = (pattern: RegExp) => [...paths].filter((path) => pattern.test(path));
  const csars = named(/^[^/]+\.(?:csar|zip)$/i);
  const [csar] = csars;
  if (!csar || named(/^TOSCA-Metadata\/|^[^/]+\.ya?ml$/).length > 0) return undefined;

  const signatures = named(/^[^/]+\.(?:cms|p7b|p7s)$/i);
  const [signature] = signatures;
  if (!signature || signatures.length > 1 || csars.length > 1) {
    throw new SourceError(
      WHOLE_PACKAGE,
      `is a wrapper around ${csar}, so it needs exactly one CSAR and one .cms file that signs it`,
    );
  }
  return { csar, signature, certificates: named(/^[^/]+\.(?:cert|crt|cer|pem)$/i) };
}
