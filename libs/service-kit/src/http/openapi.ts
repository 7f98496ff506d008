import { STATUS_CODES } from 'node:http';

export const OPENAPI_PATH = '/gybe/v1/openapi.json';

const JSON_TYPE = 'application/json';

export interface Parameter {
  name: string;
  in: 'query' | 'header';
  description: string;
  required?: boolean;
  /** A string, unless given. */
  schema?: object;
}

/** One method of one route. */
export interface Endpoint {
  /** Path parameters are in braces. */
  route: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} ${string}`;
  summary: string;
  description?: string;
  /** It is no GET only because it has a body. */
  changesNothing?: true;
  parameters?: Parameter[];
  /** The schema that validates a JSON body, under its name. Or the media type of a file. */
  body?: Record<string, object> | string;
  isBodyOptional?: boolean;
  /** Of a success. 200, unless given. */
  status?: number;
  /** The schema of a success's JSON body, under its name. */
  reply?: Record<string, object>;
  /** The body is an array of what `reply` describes. */
  isList?: boolean;
  /** What the body of a success is, where its schema's name does not say it. */
  shows?: string;
  /** The media types of a body that is not JSON. */
  as?: string[];
  /** What the headers of a success say, by their names. */
  headers?: Record<string, string>;
  /** What other statuses mean, errors apart. */
  also?: Record<number, string>;
}

const ProblemDetails = {
  type: 'object',
  required: ['status', 'detail'],
  properties: {
    status: { type: 'integer' },
    title: { type: 'string' },
    detail: { type: 'string' },
  },
};

const PROBLEM = {
  description: 'A refusal or a failure, with its cause in `detail`',
  content: { 'application/problem+json': { schema: reference('ProblemDetails') } },
};

export function openApiDocument(endpoints: Endpoint[]) {
  const paths: Record<string, Record<string, object>> = {};
  const schemas: Record<string, object> = { ProblemDetails };
  for (const endpoint of endpoints) {
    const [method = '', path = ''] = endpoint.route.split(' ');
    (paths[path] ??= {})[method.toLowerCase()] = operation(method, path, endpoint);
    Object.assign(schemas, typeof endpoint.body === 'object' && endpoint.body, endpoint.reply);
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Gybe',
      version: 'v1',
      description: 'Unknown request fields are ignored, unless they look like misspelt ones.',
    },
    paths,
    components: {
      schemas: JSON.parse(JSON.stringify(schemas, inOpenApiTerms)) as typeof schemas,
      responses: { Problem: PROBLEM },
    },
  };
}

function operation(method: string, path: string, endpoint: Endpoint) {
  const { summary, description, parameters = [], body, isBodyOptional = false } = endpoint;
  const inPath = (path.match(/(?<={)\w+/g) ?? []).map((name) => ({
    name,
    in: 'path',
    required: true,
  }));
  return {
    operationId: [method.toLowerCase(), ...(path.match(/[a-z0-9]+/gi) ?? [])].join('_'),
    tags: [/^\/\w*\/?v[\d.]+|^\/vnf\w+/.exec(path)?.[0] ?? '/'],
    summary,
    description,
    parameters: [...inPath, ...parameters].map((given) => ({
      schema: { type: 'string' },
      ...given,
    })),
    requestBody: body && { required: !isBodyOptional, content: requestContent(method, body) },
    responses: responses(endpoint),
  };
}

function requestContent(method: string, body: NonNullable<Endpoint['body']>) {
  if (typeof body === 'string') return { [body]: {} };
  const types = method === 'PATCH' ? ['application/merge-patch+json', JSON_TYPE] : [JSON_TYPE];
  const [name = ''] = Object.keys(body);
  return Object.fromEntries(types.map((type) => [type, { schema: reference(name) }]));
}

function responses(endpoint: Endpoint) {
  const { status = 200, shows, headers, also = {} } = endpoint;
  return {
    [status]: {
      description: shows ?? STATUS_CODES[status],
      headers:
        headers &&
        mapValues(headers, (description) => ({ description, schema: { type: 'string' } })),
      content: replyContent(endpoint),
    },
    ...mapValues(also, (description) => ({ description })),
    default: { $ref: '#/components/responses/Problem' },
  };
}

function replyContent({ reply = {}, isList, as }: Endpoint) {
  const [name] = Object.keys(reply);
  if (name === undefined) return as && Object.fromEntries(as.map((type) => [type, {}]));
  const schema = isList ? { type: 'array', items: reference(name) } : reference(name);
  return { [JSON_TYPE]: { schema } };
}

/** Our ajv has its own word for a null, and drops the fields that a closed object lacks. */
function inOpenApiTerms(key: string, value: unknown): unknown {
  if (key === 'additionalProperties' && value === false) return undefined;
  const { nullable, ...schema } = Object(value) as { nullable?: unknown };
  return nullable === true ? { anyOf: [schema, { type: 'null' }] } : value;
}

function reference(name: string) {
  return { $ref: `#/components/schemas/${name}` };
}

function mapValues(texts: Record<string, string>, change: (text: string) => object) {
  return Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, change(text)]));
}
