import { deployedBy, deriveParams, readCertificates, Undecided } from '@gybe/csar';
import type { Flavour } from '@gybe/sol-models';
import { printLines } from '../output.js';
import type { Progress } from '../progress.js';
import type { Result } from '../session.js';
import { locatedIn, openPackage, type LocalPackage } from './local-package.js';
import { describeSignature, signatureLines } from './signatures.js';
import { checkDeployment, checkTemplates } from './templates.js';
import { titleOf } from './upload.js';

/** Onboarding's checks and more, and what `gybe deploy` would make of each flavour. */
export async function checkPackage(
  progress: Progress,
  path: string,
  trustFile?: string,
): Promise<Result> {
  progress.status('Checking the package');
  const isTrusted = trustFile !== undefined;
  const authorities = isTrusted ? await readCertificates(trustFile, '--trust') : undefined;
  const local = await openPackage(path, { authorities, requiresSignature: isTrusted });
  const signature = local.signature ? { ...describeSignature(local.signature), isTrusted } : null;
  const { identity } = local.csar.vnfd;
  const { reports, faults } = await examine(local).catch((error: unknown) => {
    throw locatedIn(local.folder ?? path, error);
  });
  const warnings = [...local.contents.unusable, ...faults].map(({ message }) => message);
  return {
    json: { ...identity, signature, flavours: reports, warnings },
    print() {
      printLines(
        `${titleOf(identity)} by ${identity.vnfProvider}, descriptor_id ${identity.vnfdId}`,
        ...signatureLines(local.signature, isTrusted),
      );
      for (const { id, vdus, aspects, levels, additionalParams, notes } of reports) {
        const facts = Object.entries({
          VDUs: vdus,
          Aspects: aspects,
          Levels: levels,
          ...deployedBy(additionalParams),
        });
        printLines(
          `Flavour ${id}`,
          ...facts.map(([label, list]) => `  ${label.padEnd(11)}${list.join(', ') || 'none'}`),
          ...notes.map((note) => `  Note: ${note}`),
        );
      }
      printLines(...warnings.map((warning) => `Warning: ${warning}`), 'The package is valid.');
    },
  };
}

async function examine(local: LocalPackage) {
  const faults = await checkTemplates(local);
  const flavours = [...local.csar.vnfd.flavours.values()];
  return { reports: await Promise.all(flavours.map((each) => reportOn(local, each))), faults };
}

async function reportOn(local: LocalPackage, flavour: Flavour) {
  const { id, vdus, aspects, levels } = flavour;
  const { params, notes } = deriveOrExplain(local, flavour);
  await checkDeployment(local, flavour, params);
  return {
    id,
    vdus: [...vdus.keys()],
    aspects: [...aspects.keys()],
    levels: [...levels.keys()],
    additionalParams: params,
    notes,
  };
}

function deriveOrExplain(local: LocalPackage, flavour: Flavour) {
  try {
    return deriveParams(local, flavour);
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    return { params: undefined, notes: [error.message] };
  }
}
