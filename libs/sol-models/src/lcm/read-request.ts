import type { TObject } from '@sinclair/typebox';
import { isJsonObject, type JsonObject } from '../json.js';
import {
  absentFrom,
  MAX_NAME_LENGTH,
  misspelt,
  nearMiss,
  unknownFields,
  validator,
} from '../validator.js';
import { OPERATION_SPECS, type OperationType, type RequestParams } from './requests.js';
import { fieldsWithoutEffect } from './unserved-fields.js';

const MAX_LISTED_FIELDS = 20;
const PLAIN_WORD = /^[a-z]+$/;
const IN_PARAMS = 'additionalParams/';
const VNFC_IDS = 'vnfcInstanceId';
const RESTORE_ONLY = `${IN_PARAMS}restoreOnly`;
const SYNC = `${IN_PARAMS}sync`;

/**
 * Makes the function that validates an operation's request. A field that is misspelt, or written
 * at the wrong level, is a 400 that names the one that was meant, since the operation would do
 * something else without it. The other unknown fields are named in `warnings`.
 * With `isPartial`, required fields may be missing.
 */
export function lcmRequestReader<T extends OperationType>(
  operation: T,
  { subject, isPartial = false }: { subject?: string; isPartial?: boolean } = {},
): (body: unknown) => { params: RequestParams[T]; warnings: string[] } {
  const { request, driverParams = [] } = OPERATION_SPECS[operation];
  const schema = isPartial ? { ...request, required: [] } : request;
  const validate = validator(schema, subject);
  const fields = Object.keys(schema.properties);
  const { properties = {} } = (schema.properties.additionalParams ?? {}) as Partial<TObject>;
  const knownParams = [...Object.keys(properties), ...driverParams, 'lcmCoordination'];

  return (body) => {
    const ignored = unknownFields(schema, body);
    const unread = isJsonObject(body) ? unreadParams(body, fields, knownParams) : [];
    const warnings = [
      ...listed('These fields are unknown, and were ignored', ignored),
      ...listed('These fields have no effect', fieldsWithoutEffect(body)),
      ...listed('Gybe does not read these additionalParams, and only passes them on', unread),
    ];
    return { params: validate(body) as RequestParams[T], warnings };
  };
}

function unreadParams(body: JsonObject, fields: string[], knownParams: string[]): string[] {
  const params = isJsonObject(body.additionalParams) ? body.additionalParams : {};
  // A plain word, such as `type` or `cause`, may well be a vendor's own parameter.
  const absent = [
    ...absentFrom(params, knownParams).map((param) => IN_PARAMS + param),
    ...absentFrom(body, fields).filter((field) => !PLAIN_WORD.test(field)),
  ];
  const strays = Object.entries(body).filter(([key]) => !fields.includes(key));
  const unread = Object.entries(params).filter(([key]) => !knownParams.includes(key));

  const distinctive = absent.filter((path) => !PLAIN_WORD.test(nameOf(path)));
  for (const [key, value] of strays) {
    // No hook reads a field at the top, so an object there may name VNFCs too.
    if (isJsonObject(value)) refuse([key], healLimitMeant(key, Object.keys(value), absent));
    refuse([key], nearPath(key, absent) ?? healLimitMeant(key, value, absent));
    for (const [inner, child] of entriesOf(value)) {
      refuse([key, inner], nearPath(inner, distinctive) ?? healLimitMeant(inner, child, absent));
    }
  }
  // An object here is a hook's or the NFVO's, so only what would limit a heal is looked for in it.
  const limits = absent.includes(VNFC_IDS) ? absent.filter(isHealLimit) : [];
  for (const [key, value] of unread) {
    refuse(['additionalParams', key], nearPath(key, absent) ?? healLimitMeant(key, value, absent));
    for (const [inner] of entriesOf(value)) {
      refuse(['additionalParams', key, inner], nearPath(inner, limits));
    }
  }
  return unread.map(([key]) => key.slice(0, MAX_NAME_LENGTH));
}

/** A heal with no limit replaces every VNFC, so any attempt to give one counts, if its value fits. */
function healLimitMeant(key: string, value: unknown, absent: string[]): string | undefined {
  if (!absent.includes(VNFC_IDS)) return undefined;
  const isText = typeof value === 'string';
  if (/^vnfc/i.test(key) && (isText || Array.isArray(value))) return VNFC_IDS;
  const isOn = value === true || value === 1 || (isText && /^(true|yes|on|only)$/i.test(value));
  if (/^sync/i.test(key) && isOn && absent.includes(SYNC)) return SYNC;
  return /^restore/i.test(key) && isOn && absent.includes(RESTORE_ONLY) ? RESTORE_ONLY : undefined;
}

function isHealLimit(path: string): boolean {
  return [VNFC_IDS, RESTORE_ONLY, SYNC].includes(path);
}

function nearPath(key: string, paths: string[]): string | undefined {
  const name = nearMiss(key, paths.map(nameOf));
  return paths.find((path) => nameOf(path) === name);
}

function nameOf(path: string): string {
  return path.replace(IN_PARAMS, '');
}

function entriesOf(value: unknown): [string, unknown][] {
  return isJsonObject(value) ? Object.entries(value) : [];
}

function refuse(keys: string[], meant: string | undefined): void {
  if (meant) throw misspelt(keys.map((key) => key.slice(0, MAX_NAME_LENGTH)).join('/'), meant);
}

/** A warning about some names, if there are any. */
export function listed(heading: string, names: string[]): string[] {
  if (names.length === 0) return [];
  const more = names.length - MAX_LISTED_FIELDS;
  const rest = more > 0 ? `, and ${more} more` : '';
  return [`${heading}: ${names.slice(0, MAX_LISTED_FIELDS).join(', ')}${rest}.`];
}
