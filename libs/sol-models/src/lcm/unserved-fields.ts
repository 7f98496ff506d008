import { isJsonObject } from '../json.js';
import { Problem } from '../problem.js';
import { MAX_NAME_LENGTH } from '../validator.js';
import { FREE_FORM } from './resource-handles.js';

// The fields of SOL002's and SOL003's requests that Gybe does not carry out, at whatever depth.

const NO_TRUNKS = 'Gybe makes no trunks';
const NO_SECONDARY_NETWORKS = 'Secondary networks belong in the manifests or the chart';
const NO_REPOSITORIES = 'Charts come from the package, and images from where they say';
const ONLY_IN_REPLIES = 'Only a reply has it';

/** Those that Tacker does not know, each with the reason to give for refusing it. */
const REFUSED = new Map([
  ['selectedDeployableModule', 'A flavour is always deployed whole'],
  ['certificateConfigurationData', 'Gybe manages no certificates of a VNF'],
  ['createExtLinkPort', 'The template says which ports are made'],
  ['trunkResourceId', NO_TRUNKS],
  ['segmentationType', NO_TRUNKS],
  ['extNetAttDefResourceData', NO_SECONDARY_NETWORKS],
  ['intNetAttDefResourceData', NO_SECONDARY_NETWORKS],
  ['netAttDefResourceId', NO_SECONDARY_NETWORKS],
  ['virtualCpAddress', "A Service's address belongs in the manifests or the chart's values"],
  ['cirConnectionInfo', NO_REPOSITORIES],
  ['mciopRepositoryInfo', NO_REPOSITORIES],
  ['containerNamespace', ONLY_IN_REPLIES],
  ['vimLevelAdditionalResourceInfo', ONLY_IN_REPLIES],
  ['scaleInfo/vnfdId', ONLY_IN_REPLIES],
  ['targetScaleLevelInfo/vnfdId', ONLY_IN_REPLIES],
  ['vnfPkgId', "Name the package by its 'vnfdId'"],
  ['vnfcInfoModificationsDeleteIds', "Set a VNFC's properties to null to delete them"],
]);

const always = () => true;

/** Those that Tacker accepts, each with a test of whether this value goes unheeded. */
const WITHOUT_EFFECT = new Map<string, (value: unknown) => boolean>([
  ['healScript', always],
  ['parentCpConfigId', always],
  ['segmentationId', always],
  ['macAddress', always],
  ['addressRange', always],
  ['numDynamicAddresses', (count) => Number(count) > 1],
]);

/** Throws a 422 that names the first field which Gybe would have to drop. */
export function refuseUnservedFields(body: unknown): void {
  for (const { name, path } of fieldsIn(body)) {
    const reason = REFUSED.get(name) ?? REFUSED.get(path.replace(/\/\d+/, ''));
    if (reason) throw new Problem(422, `'${path}' is not supported. ${reason}.`);
  }
}

/** The paths of the fields that are accepted for the sake of Tacker's clients, and change nothing. */
export function fieldsWithoutEffect(body: unknown): string[] {
  return [...fieldsIn(body)].flatMap(({ name, path, value }) => {
    if (name !== 'fixedAddresses') return WITHOUT_EFFECT.get(name)?.(value) ? path : [];
    return Array.isArray(value) && value.length > 1 ? `${path} after the first` : [];
  });
}

interface Found {
  name: string;
  path: string;
  value: unknown;
}

function* fieldsIn(parent: unknown, prefix = ''): Generator<Found> {
  if (typeof parent !== 'object' || parent === null) return;
  for (const [name, value] of Object.entries(parent)) {
    if (isUnset(value) || FREE_FORM.has(name)) continue;
    const path = prefix + name.slice(0, MAX_NAME_LENGTH);
    if (!Array.isArray(parent)) yield { name, path, value };
    yield* fieldsIn(value, `${path}/`);
  }
}

/** Generated clients send such values for what they have not set. */
function isUnset(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isJsonObject(value) ? Object.keys(value).length === 0 : !value;
}
