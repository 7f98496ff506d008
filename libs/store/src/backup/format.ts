import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf } from '@gybe/sol-models';
import type { RawRow } from '../database/session.js';
import { migrations, SCHEMA_OPTIONS } from '../schema.js';

// A backup is gzipped JSON lines, the same for SQLite and MySQL: a header, each table's heading and
// rows, and an ending that counts the rows. What the database has encrypted stays so.

export const FORMAT = 'gybe-backup/1';

export interface BackupHeader {
  format: typeof FORMAT;
  createdAt: string;
  /** Those that had run, which say what tables and columns there are. */
  migrations: string[];
  /** The secret keys that its values need. */
  keyIds: string[];
}

export interface Heading {
  table: string;
  columns: string[];
}

type Value = RawRow[string];
type Cell = Exclude<Value, Buffer> | { base64: string };
export type Line = BackupHeader | Heading | Cell[] | { rows: number };

/** Every table that Gybe has ever had, since no migration drops one. */
export const TABLES = SCHEMA_OPTIONS.entities.map(({ options }) => options.name);

const MIGRATION_NAMES: string[] = migrations.map((Migration) => new Migration().name);

export function toCell(value: Value | ArrayBuffer): Cell {
  if (typeof value !== 'object' || value === null) return value;
  return { base64: Buffer.from(value as ArrayBuffer).toString('base64') };
}

function fromCell(cell: Cell): Value {
  return typeof cell === 'object' && cell ? Buffer.from(cell.base64, 'base64') : cell;
}

export interface Batch extends Heading {
  rows: Value[][];
}

/** These keep a statement inside SQLite's limit on parameters and MySQL's on packets. */
const BATCH_ROWS = 200;
const BATCH_CHARACTERS = 2 ** 20;

/** Reads a whole backup, and throws unless this release can restore it. */
export async function checkBackup(file: string): Promise<BackupHeader> {
  const batches = readBackup(file);
  for (;;) {
    const { done, value } = await batches.next();
    if (done) return value;
  }
}

/** Yields the rows in batches that fit one statement, and returns the header. */
export async function* readBackup(file: string): AsyncGenerator<Batch, BackupHeader> {
  let header: BackupHeader | undefined;
  let batch: Batch | undefined;
  let [characters, count, ending] = [0, 0, -1];
  for await (const [line, length] of linesOf(file)) {
    if (!header) {
      header = checkHeader(line);
      continue;
    }
    const isFull = batch?.rows.length === BATCH_ROWS || characters + length > BATCH_CHARACTERS;
    if (batch?.rows.length && (isFull || !Array.isArray(line))) {
      yield batch;
      [batch, characters] = [{ ...batch, rows: [] }, 0];
    }
    if (Array.isArray(line)) {
      batch?.rows.push(line.map(fromCell));
      characters += length;
      count++;
    } else if ('table' in line) batch = { ...checkHeading(line), rows: [] };
    else if ('rows' in line) ending = line.rows;
  }
  if (!header || ending !== count) throw new Error('The backup is incomplete.');
  return header;
}

async function* linesOf(file: string): AsyncGenerator<[Line, number]> {
  const input: Readable = pipeline(createReadStream(file), createGunzip(), () => undefined);
  try {
    for await (const text of splitLines(input)) yield [JSON.parse(text) as Line, text.length];
  } catch (cause) {
    // JSON's error would quote the text.
    const reason = cause instanceof SyntaxError ? 'it is not JSON' : messageOf(cause);
    throw new Error(`The file is damaged, or is not from \`gybe backup\`: ${reason}`, { cause });
  } finally {
    input.destroy();
  }
}

/**
 * From Node.js 24 on, `readline` also ends a line at U+2028, which JSON leaves in a text as it is.
 * And it reads a thousand lines ahead, each of which may be a megabyte of a package.
 */
async function* splitLines(input: Readable): AsyncGenerator<string> {
  let begun = '';
  for await (const chunk of input.setEncoding('utf8') as AsyncIterable<string>) {
    const [first = '', ...others] = chunk.split('\n');
    const lines = [begun + first, ...others];
    begun = lines.pop() ?? '';
    yield* lines;
  }
  if (begun) yield begun;
}

function checkHeader(line: Line): BackupHeader {
  const header = line as Partial<BackupHeader> | null;
  if (header?.format !== FORMAT) throw new Error('The file is not from `gybe backup`.');
  expectKnown((header as BackupHeader).migrations, 'The backup');
  return header as BackupHeader;
}

export function expectKnown(names: string[], subject: string): void {
  const unknown = names.find((name) => !MIGRATION_NAMES.includes(name));
  if (unknown === undefined) return;
  throw new Error(
    `${subject} is of a later release, which has the migration ${unknown}. Use that.`,
  );
}

/** These names go into SQL. */
function checkHeading({ table, columns }: Heading): Heading {
  if (TABLES.includes(table) && columns.every((name) => /^\w+$/.test(name))) {
    return { table, columns };
  }
  throw new Error('The backup names a table or a column that Gybe does not have.');
}
