import { isJsonObject } from '@gybe/sol-models';
import type { PeerRequest } from '@gybe/test-kit';
import { Ajv } from 'ajv';
import { Nfvo, type Reply } from '../testing/nfvo.js';
import {
  schemaOf,
  standardNotifications,
  standardOperations,
  type Schema,
  type StandardOperation,
} from './standard.js';

/** Those of edition 3.7.1, by the start of a path. */
const VERSIONS = { '/vnflcm': '2.3.0', '/vnffm': '1.5.0', '/vnfpm': '2.2.0' };

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** An orchestrator of edition 3.7.1, which holds all that it is sent to ETSI's files. */
export class Examiner extends Nfvo {
  readonly operations = standardOperations();
  readonly notifications = standardNotifications();
  /** The operations that have succeeded, and the notifications that have come. */
  readonly examined = new Set<string>();
  readonly faults = new Set<string>();
  /** The names of the fields that came, and that neither SOL003 nor SOL002 has there. */
  readonly extras = new Set<string>();
  readonly #ajv = new Ajv({
    strict: false,
    validateSchema: false,
    allErrors: true,
    logger: false,
    formats: { 'date-time': RFC_3339 },
  });

  override async send<Body>(method: string, path: string, body?: object): Promise<Reply<Body>> {
    const Version = versionAt(path);
    const reply = await super.send<Body>(method, path, body, Version ? { Version } : {});
    if (!Version) return reply;
    const asked = `${method} ${path.replace(/\?.*/, '')}`;
    const same = this.operations.filter(({ name }) =>
      new RegExp(`^${name.replaceAll('{id}', '[^/]+')}$`).test(asked),
    );
    this.#examineReply(same, reply);
    if (reply.headers.get('Version') !== Version) this.faults.add(`${asked}: another Version`);
    return reply;
  }

  examineNotification({ body: text, headers }: PeerRequest): void {
    const body = JSON.parse(text) as { notificationType: string };
    const name = body.notificationType;
    const same = this.notifications.filter((each) => each.name === name);
    this.#examineBody(
      name,
      same.map(({ requestBody }) => schemaOf(requestBody)),
      body,
    );
    const root = { V: '/vnflcm', A: '/vnffm' }[name.charAt(0)] ?? '/vnfpm';
    if (headers.version !== versionAt(root)) this.faults.add(`${name}: another Version`);
    this.examined.add(name);
  }

  #examineReply(same: StandardOperation[], { status, headers, body }: Reply<unknown>): void {
    if (!same[0]) throw new Error('The standard has no such operation.');
    const { name, responses } = same[0];
    const subject = `${name} ${status}`;
    if (!responses[status]) this.faults.add(`${subject}: not a status of the standard's`);
    if (responses[status]?.headers?.Location && !headers.has('Location')) {
      this.faults.add(`${subject}: no Location`);
    }
    const schemas = same.map((each) => schemaOf(each.responses[status]));
    if (body !== '' || schemas[0]) this.#examineBody(subject, schemas, body);
    // An empty list shows nothing.
    if (status < 300 && !(Array.isArray(body) && body.length === 0)) this.examined.add(name);
  }

  #examineBody(subject: string, schemas: (Schema | undefined)[], body: unknown): void {
    const [schema] = schemas;
    if (!schema) {
      this.faults.add(`${subject}: the standard has no body here`);
      return;
    }
    const validate = this.#ajv.compile(schema);
    validate(body);
    for (const { instancePath, message = '' } of validate.errors ?? []) {
      this.faults.add(`${subject}: ${instancePath.replaceAll(/\/\d+/g, '')} ${message}`);
    }
    for (const path of extrasIn(body, schemas)) this.extras.add(path);
  }
}

function versionAt(path: string): string | undefined {
  return Object.entries(VERSIONS).find(([root]) => path.startsWith(root))?.[1];
}

/** Names each as `parent/field`. What a schema leaves open has none. */
export function extrasIn(value: unknown, schemas: (Schema | undefined)[], parent = ''): string[] {
  if (Array.isArray(value)) {
    const items = schemas.map((schema) => schema?.items);
    return value.flatMap((item) => extrasIn(item, items, parent));
  }
  if (!isJsonObject(value)) return [];
  const isClosed = schemas.some((schema) => schema?.properties);
  return Object.entries(value).flatMap(([name, field]) => {
    const shapes = schemas
      .map((schema) => schema?.properties?.[name] ?? schema?.additionalProperties)
      .filter((shape) => typeof shape === 'object');
    if (shapes.length > 0) return extrasIn(field, shapes, name);
    return isClosed ? `${parent}/${name}` : [];
  });
}
