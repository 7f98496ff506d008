import {
  MAX_NAME_LENGTH,
  parseLabelSelector,
  parseTime,
  Problem,
  suggestion,
  type LabelSelector,
} from '@gybe/sol-models';

// The kinds of query parameter that a route can declare. A bad value is a 400 that names it.

const MAX_VALUES = 100;
const MAX_LENGTH = 255;

export interface QueryParameter<Value = unknown> {
  description: string;
  /** For the OpenAPI document. */
  schema: object;
  /** Gets each value that the query has under `name`, and so none if it is absent. */
  read(values: string[], name: string): Value;
}

export type Query = Record<string, QueryParameter>;

const STRING = { type: 'string' };

/** A parameter that the handler checks itself. */
export function unchecked(description: string): QueryParameter<string[]> {
  return { description, schema: STRING, read: (values) => values };
}

export function texts(description: string): QueryParameter<string[]> {
  return { description, schema: { type: 'array', items: STRING }, read: withinLimits };
}

export function text(description: string): QueryParameter<string | undefined> {
  return { description, schema: STRING, read: atMostOne };
}

export function choices<const Choice extends string>(
  description: string,
  allowed: readonly Choice[],
): QueryParameter<Choice[]> {
  return {
    description,
    schema: { type: 'array', items: { ...STRING, enum: allowed } },
    read: (values, name) => withinLimits(values, name).map((one) => among(allowed, one, name)),
  };
}

export function choice<const Choice extends string>(
  description: string,
  allowed: readonly Choice[],
): QueryParameter<Choice | undefined> {
  return {
    description,
    schema: { ...STRING, enum: allowed },
    read(values, name) {
      const value = atMostOne(values, name);
      return value === undefined ? undefined : among(allowed, value, name);
    },
  };
}

export function integer(
  description: string,
  range: { minimum: number; maximum: number; default: number },
): QueryParameter<number> {
  const { minimum, maximum } = range;
  return {
    description,
    schema: { type: 'integer', ...range },
    read(values, name) {
      const value = atMostOne(values, name) ?? String(range.default);
      const number = /^\d+$/.test(value) ? Number(value) : NaN;
      if (number >= minimum && number <= maximum) return number;
      throw invalid(name, `a whole number from ${minimum} to ${maximum}`);
    },
  };
}

/** An RFC 3339 time, which the handler gets in epoch milliseconds. */
export function time(description: string): QueryParameter<number | undefined> {
  return {
    description,
    schema: { ...STRING, format: 'date-time' },
    read(values, name) {
      const value = atMostOne(values, name);
      if (value === undefined) return undefined;
      // The + of an offset arrives as a space, unless it was encoded.
      const epochMs = parseTime(value.replace(' ', '+'));
      if (Number.isNaN(epochMs)) throw invalid(name, 'a time such as 2030-01-01T00:00:00Z');
      return epochMs;
    },
  };
}

/** If it is repeated, all must hold. */
export const selector: QueryParameter<LabelSelector | undefined> = {
  description: 'A label selector, as in Kubernetes: `region=north,tier in (edge,core),!canary`',
  schema: STRING,
  read: (values) => (values.length > 0 ? parseLabelSelector(values.join()) : undefined),
};

export const limit = integer('How many `items`', { minimum: 1, maximum: 200, default: 50 });

export const sort = choice('Which come first. By default the oldest do', ['oldest', 'newest']);

/** Of a list that comes newest first, in parts. */
export const RECENT_QUERY = {
  vnfInstanceId: texts("Only these instances'"),
  before: text('The `next` of the answer before'),
  limit,
};

/** Refuses a parameter that is neither declared nor to be ignored, as SOL013 asks. */
export function expectKnownQuery(
  given: URLSearchParams,
  declared: Query,
  ignored: readonly string[],
): void {
  const known = Object.keys(declared);
  const unknown = [...given.keys()]
    .find((name) => !known.includes(name) && !ignored.includes(name))
    ?.slice(0, MAX_NAME_LENGTH);
  if (unknown === undefined) return;
  throw new Problem(400, `Unknown parameter '${unknown}'. ${suggestion(unknown, known)}`);
}

export function readQuery(given: URLSearchParams, declared: Query): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(declared).map(([name, kind]) => [name, kind.read(given.getAll(name), name)]),
  );
}

function withinLimits(values: string[], name: string): string[] {
  if (values.length > MAX_VALUES) throw invalid(name, `given at most ${MAX_VALUES} times`);
  if (values.every(({ length }) => length <= MAX_LENGTH)) return values;
  throw invalid(name, `at most ${MAX_LENGTH} characters long`);
}

function atMostOne(values: string[], name: string): string | undefined {
  if (withinLimits(values, name).length > 1) throw invalid(name, 'given once');
  return values[0];
}

function among<Choice extends string>(allowed: readonly Choice[], value: string, name: string) {
  const found = allowed.find((each) => each === value);
  if (found === undefined) throw invalid(name, `one of ${allowed.join(', ')}`);
  return found;
}

function invalid(name: string, rule: string): Problem {
  return new Problem(400, `'${name}' must be ${rule}.`);
}
