import { CHART } from '@gybe/csar';
import type { JsonObject, LabelChanges, LcmRequest, VnfInstance } from '@gybe/sol-models';
import type { Source } from '../../sources/source.js';
import { parametersOf } from '../../sources/values.js';
import { deployRead } from '../instances/deploy.js';
import { isWrittenFrom, nextPackage } from '../instances/next-package.js';
import { requireNoChartOptions, switchesOf, withReason } from '../instances/stated-request.js';
import { packageChange } from '../instances/update.js';
import { perform } from '../operations/perform.js';
import { openNamed, type PackageSource } from '../packages/upload.js';
import { withUndo, type Result, type Session } from '../session.js';
import { originMark, type FleetIdentity } from './inventory.js';
import type { Member } from './members.js';

// This file finds how one instance differs from the file, and has `deploy` or `update` mend that.

export interface ChangeOptions {
  reason?: string;
  /** In seconds. */
  timeout?: number;
}

/** What an operation has to change. `half-made` is what a change that was given up has left. */
export type Difference = 'source' | 'values' | 'half-made' | 'switches';

export function changesRevision(differences: Difference[]): boolean {
  return differences.some((each) => each !== 'switches');
}

/** Compares members with what Gybe has on record. It asks no VIM, so a site may be away. */
export class Comparer {
  /** Many instances run one package, and writing it again to compare takes a while. */
  readonly #isWrittenFrom = new Map<Source, Map<string, Promise<boolean>>>();

  constructor(private readonly session: Session) {}

  async differences(member: Member, instance: VnfInstance): Promise<Difference[]> {
    const { vnfConfigurableProperties: properties = {} } = instance;
    const values = parametersOf(member.values);
    if (!isRelease(instance) && !member.entry.given) requireNoChartOptions(values);
    const { hasSameValues, isHalfMade } = await this.session.api.request(
      'POST /gybe/v1/vnf_instances/{id}/compare',
      { params: { id: instance.id }, body: { values: values.helm_parameters ?? {} } },
    );
    const found: [Difference, boolean][] = [
      ['source', !(await this.#runsSource(member, instance))],
      ['values', isRelease(instance) && !hasSameValues],
      ['half-made', isHalfMade],
      [
        'switches',
        Object.entries(switchesOf(member.entry) ?? {}).some(
          ([name, isOn]) => /^true$/i.test(String(properties[name])) !== isOn,
        ),
      ],
    ];
    return found.flatMap(([difference, isFound]) => (isFound ? difference : []));
  }

  async #runsSource({ entry: { given, text } }: Member, { vnfdId }: VnfInstance) {
    if (!given) return (await openNamed(this.session, text)).csar.vnfd.identity.vnfdId === vnfdId;
    const known = this.#isWrittenFrom.get(given) ?? new Map<string, Promise<boolean>>();
    const answer = known.get(vnfdId) ?? isWrittenFrom(this.session, vnfdId, given);
    this.#isWrittenFrom.set(given, known.set(vnfdId, answer));
    return answer;
  }
}

function isRelease({ instantiatedVnfInfo }: VnfInstance): boolean {
  return CHART in (instantiatedVnfInfo?.metadata ?? {});
}

/** A member that does not exist yet gets its labels as it is created. */
export function labelChangesOf({ labels, existing }: Member): LabelChanges {
  if (!existing) return {};
  const [wanted, own] = [
    new Map(Object.entries(labels)),
    new Map(Object.entries(existing.ownLabels)),
  ];
  const keys = [...own.keys(), ...wanted.keys()].filter((key) => own.get(key) !== wanted.get(key));
  return Object.fromEntries(keys.map((key) => [key, wanted.get(key) ?? null]));
}

export function create(
  session: Session,
  member: Member,
  fleet: FleetIdentity,
  { reason, timeout }: ChangeOptions,
): Promise<Result> {
  const { name, entry, site, namespace, release, values, labels, stage } = member;
  const additionalParams = {
    ...entry.stated.additionalParams,
    ...(namespace && { namespace }),
    ...(release && { helm_release_name: release }),
    ...parametersOf(values),
  };
  const wanted = {
    text: entry.text,
    given: entry.given,
    stated: { ...entry.stated, additionalParams },
    labels,
    metadata: originMark(fleet, stage),
    target: { vim: site },
    // Every site then has the same names for the chart's objects, such as its Services.
    defaultRelease: entry.name,
  };
  return deployRead(session, wanted, { name, reason, timeout });
}

/** Moves the instance to the file's source, with the file's values in the place of its own. */
export async function change(
  session: Session,
  member: Member,
  instance: VnfInstance,
  differences: Difference[],
  { reason, timeout }: ChangeOptions,
): Promise<Result> {
  const switches = switchesOf(member.entry);
  const fields = switches ? { vnfConfigurableProperties: switches } : {};
  let request: LcmRequest = { operation: 'MODIFY_INFO', params: fields };
  if (changesRevision(differences)) {
    const additionalParams: JsonObject = isRelease(instance)
      ? { ...parametersOf(member.values), helm_reset_values: true }
      : {};
    const stated = { ...fields, additionalParams };
    // Only a package that Gybe has can be previewed, so even a dry run uploads it for a while.
    const uploading = { ...session, isDryRun: false };
    const { given, text } = member.entry;
    const source: PackageSource = await withUndo(uploading, (undo) =>
      given
        ? nextPackage({ session: uploading, instance, stated, options: {}, undo }, given)
        : openNamed(uploading, text),
    );
    request = await packageChange(session, instance, source, stated);
    await source.provide();
  }
  return perform(session, instance.id, withReason(request, { reason }), { timeout });
}
