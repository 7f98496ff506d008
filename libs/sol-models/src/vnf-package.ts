import { Optional, Type, type Static } from '@sinclair/typebox';
import { ProblemDetails } from './problem.js';
import { Fields, KeyValuePairs, OneOf, Time } from './schema-parts.js';
import { Checksum, SoftwareImage, VnfdIdentity } from './vnfd/model.js';

/** SOL005's VnfPackageArtifactInfo. */
export const AdditionalArtifact = Fields({
  artifactPath: Type.String(),
  checksum: Checksum,
  metadata: KeyValuePairs,
});
export type AdditionalArtifact = Static<typeof AdditionalArtifact>;

/** SOL005's VnfPkgInfo, less its `_links` and the `usageState` that follows from the instances. */
export const VnfPkgInfo = Fields({
  ...Type.Partial(VnfdIdentity).properties,
  id: Type.String(),
  onboardingState: OneOf(['CREATED', 'UPLOADING', 'ONBOARDED']),
  operationalState: OneOf(['ENABLED', 'DISABLED']),
  userDefinedData: Optional(KeyValuePairs),
  checksum: Optional(Checksum),
  /** Both are absent unless the package is signed. The certificate is PEM text. */
  packageSecurityOption: Optional(OneOf(['OPTION_1', 'OPTION_2'])),
  signingCertificate: Optional(Type.String()),
  softwareImages: Optional(Type.Array(Fields({ ...SoftwareImage.properties, createdAt: Time }))),
  additionalArtifacts: Optional(Type.Array(AdditionalArtifact)),
  onboardingFailureDetails: Optional(ProblemDetails),
});
export type VnfPkgInfo = Static<typeof VnfPkgInfo>;

/** A flavour, with what an instantiation of it must say. */
export const FlavourOffer = Fields({
  id: Type.String(),
  levels: Type.Array(Type.String()),
  defaultLevel: Optional(Type.String()),
  /** There are several if the package leaves a choice of charts and manifests. */
  ways: Type.Array(
    Fields({
      format: OneOf(['manifests', 'chart', 'stack']),
      additionalParams: KeyValuePairs,
      /** This is set if its manifests name one. */
      namespace: Optional(Type.String()),
    }),
  ),
  /** This says why there is no way. */
  problem: Optional(Type.String()),
});
export type FlavourOffer = Static<typeof FlavourOffer>;
