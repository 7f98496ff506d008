import { deployedBy } from '@gybe/csar';
import { printLines, printTable } from '../output.js';
import { printPreview, readPreview } from '../operations/preview.js';
import { titleOf } from '../packages/upload.js';
import { NOTHING_CHANGED, type Result, type Session } from '../session.js';
import { describeRegistration } from '../vims/registry.js';
import { describeRequest, onVim, requireMatchedVdus, type DeployPlan } from './instantiation.js';

/** The dry run of `deploy`. Gybe previews only what it has, so a first one reads the package. */
export async function dryRun({ api }: Session, plan: DeployPlan): Promise<Result> {
  const { name, source, registration, vim, existing, request, objects, notes } = plan;
  const { identity } = source.csar.vnfd;
  const { flavourId, additionalParams = {} } = request;
  const hasAll = existing?.vnfdId === identity.vnfdId && (!registration || vim);
  const preview = hasAll
    ? await readPreview(api, existing.id, { operation: 'INSTANTIATE', params: onVim(request, vim) })
    : undefined;
  if (preview && !plan.isWritten) requireMatchedVdus(preview);

  // The rest of the request may hold passwords.
  const { namespace, vdu_mapping, helm_value_names } = additionalParams;
  const [files] = Object.values(deployedBy(additionalParams));
  const vdus = [...(source.csar.vnfd.flavours.get(flavourId)?.vdus.keys() ?? [])];
  const steps = [
    plan.isWritten && `Would write a package with the VDUs ${vdus.join(', ')}.`,
    registration && describeRegistration(registration, false),
    !source.copy && `Would upload package ${titleOf(identity)}.`,
    !existing && `Would create instance ${name}.`,
    `Would instantiate ${describeRequest(request)}.`,
  ].filter((step) => typeof step === 'string');
  const choices = { flavourId, namespace, files, vdu_mapping, helm_value_names };
  return {
    json: { dryRun: true, name, steps, ...choices, objects, notes, preview },
    print() {
      printLines(...steps);
      const rows = objects.map(({ kind, name, file, line }) => [
        'create',
        kind,
        name,
        `${file}:${line}`,
      ]);
      if (preview) printPreview(preview);
      else if (rows.length > 0) printTable(['WOULD', 'KIND', 'NAME', 'FROM'], rows);
      printLines(...notes.map((note) => `Note: ${note}`));
      if (!preview) printLines('The cluster was not asked, as Gybe has no such instance yet.');
      printLines(NOTHING_CHANGED);
    },
  };
}
