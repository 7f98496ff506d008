import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isJsonObject } from '@gybe/sol-models';
import { testData } from '@gybe/test-kit';
import { parse } from 'yaml';

// ETSI's OpenAPI files of edition 3.7.1, with their references resolved and their defects mended.

export interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  required?: string[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  not?: Schema;
}

export interface Message {
  headers?: Record<string, object>;
  content?: Record<string, { schema: Schema }>;
}

type Replies = Record<string, Message | undefined>;

export interface StandardOperation {
  /** As in `GET /vnflcm/v2/vnf_instances/{id}`. For a notification, its type. */
  name: string;
  requestBody?: Message;
  responses: Replies;
}

/** The interfaces that a VNFM provides, by their roots. */
const INTERFACES = {
  '/vnflcm/v2': 'VNFLifecycleManagement',
  '/vnffm/v1': 'VNFFaultManagement',
  '/vnfpm/v2': 'VNFPerformanceManagement',
  '/vnfind/v1': 'VNFIndicator',
};

const renamed = (schema: Schema, from: string, to: string, shape: Schema): Schema => {
  const { [from]: wrong, ...properties } = schema.properties ?? {};
  return wrong ? { ...schema, properties: { ...properties, [to]: shape } } : schema;
};
const withField = (schema: Schema, name: string, change: (field: Schema) => Schema): Schema => ({
  ...schema,
  properties: { ...schema.properties, [name]: change(schema.properties?.[name] ?? {}) },
});
const listOf = (items: Schema): Schema => ({ type: 'array', items });
const anything = (): Schema => ({});
const notRequiring =
  (...names: string[]) =>
  (schema: Schema): Schema => ({
    ...schema,
    required: schema.required?.filter((name) => !names.includes(name)),
  });
const withoutChoice = ({ oneOf, ...schema }: Schema) => schema;

/** Where a file departs from the standard's text so that no valid document fits, by definition. */
const MENDS: Record<string, (schema: Schema) => Schema> = {
  // It requires `scaleLevel`, and describes that as a string named `scaleToLevel`.
  ScaleInfo: (schema) => renamed(schema, 'scaleToLevel', 'scaleLevel', { type: 'integer' }),
  // The choice between kinds of address stands one level too high.
  IpOverEthernetAddressInfo: withoutChoice,
  IpOverEthernetAddressData: withoutChoice,
  // It demands exactly one of two fields, of which there is at most one.
  VnfLcmOpOcc: ({ oneOf = [], ...schema }) => ({
    ...schema,
    not: { required: oneOf.flatMap(({ required = [] }) => required) },
  }),
  // It describes one report in place of the list.
  PmJob: (schema) => withField(schema, 'reports', listOf),
  // It requires `performanceValues` in the singular. A measured value may be of any type.
  PerformanceReport: (schema) =>
    withField(schema, 'entries', ({ items = {} }) =>
      listOf({
        ...withField(items, 'performanceValues', (values) =>
          listOf(withField(values.items ?? {}, 'value', anything)),
        ),
        required: items.required?.map((name) => name.replace(/Value$/, 'Values')),
      }),
    ),
  // Both require fields under the names of a draft. A list leaves `vnfcSnapshots` out by default.
  VnfSnapshot: notRequiring('triggeredAt', 'vnfInfo', 'vnfcSnapshots'),
  VnfcSnapshotInfo: notRequiring('triggeredAt', 'vnfcResourceId'),
  ThresholdCrossedNotification: (schema) => withField(schema, 'performanceValue', anything),
};

/**
 * Several collections are described as one of their entries, one snapshot as a list, and one 202 as
 * having a body. SOL013 lets any request get 422, which not every operation lists.
 */
function mendedReplies(name: string, responses: Replies): Replies {
  const { 200: found, 202: accepted, 400: refusal } = responses;
  const schema = schemaOf(found);
  const entry = schema?.items ?? schema;
  const isCollection = /^GET .*(?<!api_version)s$/.test(name);
  return {
    422: refusal,
    ...responses,
    ...(accepted && { 202: { headers: accepted.headers } }),
    ...(entry && { 200: { content: { json: { schema: isCollection ? listOf(entry) : entry } } } }),
  };
}

const files = new Map<string, unknown>();

function read(file: string): unknown {
  if (!files.has(file)) files.set(file, parse(readFileSync(file, 'utf8'), { uniqueKeys: false }));
  return files.get(file);
}

function inline(node: unknown, file: string): unknown {
  if (Array.isArray(node)) return node.map((each) => inline(each, file));
  if (!isJsonObject(node)) return node;
  if (typeof node.$ref !== 'string') {
    return Object.fromEntries(Object.entries(node).map(([key, each]) => [key, inline(each, file)]));
  }
  const [path = '', pointer = ''] = node.$ref.split('#');
  const target = path ? resolve(dirname(file), path) : file;
  const keys = pointer.split('/').filter(Boolean);
  const found = keys.reduce((at, key) => (isJsonObject(at) ? at[key] : undefined), read(target));
  if (found === undefined) throw new Error(`${file} refers to ${node.$ref}, which is missing.`);
  const whole = inline(found, target) as Schema;
  return MENDS[keys.at(-1) ?? '']?.(whole) ?? whole;
}

function operationsIn(document: string, name: string, root: string): StandardOperation[] {
  const file = testData('schemas/openapi-3.7.1', document, name, `${name}.yaml`);
  const paths = inline({ $ref: '#/paths' }, file) as Record<string, object>;
  return Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item as Record<string, Partial<StandardOperation>>).flatMap(
      ([method, { requestBody, responses = {} }]) => {
        // A method that is listed only to be refused has no success.
        if (!Object.keys(responses).some((status) => status.startsWith('2'))) return [];
        // One file misspells this path.
        const route = routeName(method, root + path.replace('api-versions', 'api_versions'));
        return { name: route, requestBody, responses: mendedReplies(route, responses) };
      },
    ),
  );
}

export function routeName(method: string, path: string): string {
  return `${method.toUpperCase()} ${path.replaceAll(/\{\w+}/g, '{id}')}`;
}

/** An operation that both documents have comes twice, SOL003's first. */
export function standardOperations(): StandardOperation[] {
  const versions = operationsIn('SOL003', 'APIVersion', '').filter(({ name }) =>
    Object.keys(INTERFACES).some((root) => name === `GET ${dirname(root)}/api_versions`),
  );
  return ['SOL003', 'SOL002']
    .flatMap((document) =>
      Object.entries(INTERFACES).flatMap(([root, name]) => operationsIn(document, name, root)),
    )
    .concat(versions);
}

export function standardNotifications(): StandardOperation[] {
  return ['SOL003', 'SOL002']
    .flatMap((document) =>
      Object.values(INTERFACES).flatMap((name) =>
        operationsIn(document, `${name}Notification`, ''),
      ),
    )
    .filter(({ name }) => name.startsWith('POST'))
    .map((operation) => ({ ...operation, name: operation.name.replace(/.*[-_]/, '') }));
}

/** What a VNFM may call on a function to configure it. */
export function configurationOperations(): StandardOperation[] {
  return operationsIn('SOL002', 'VNFConfiguration', '/vnfconfig/v1');
}

export function schemaOf(message: Message | undefined): Schema | undefined {
  return Object.values(message?.content ?? {})[0]?.schema;
}

/** The path of each field that a schema describes, through lists and maps. */
export function fieldsOf(schema: Schema | boolean | undefined): string[] {
  if (typeof schema !== 'object') return [];
  const { properties = {}, items, additionalProperties, anyOf = [] } = schema;
  return [
    ...Object.entries(properties).flatMap(([name, field]) => [
      name,
      ...fieldsOf(field).map((path) => `${name}/${path}`),
    ]),
    ...[items, additionalProperties, ...anyOf].flatMap(fieldsOf),
  ];
}
