import { messageOf, SourceError } from '@gybe/sol-models';
import type { ApiClient } from './api-client.js';
import type { ConnectionOptions } from './connection.js';
import { connect } from './contexts/target.js';
import { NoAnswer, Refusal } from './failures.js';
import { printJson, printLines } from './output.js';
import type { PackageSource } from './packages/local-package.js';
import { Progress } from './progress.js';

export interface OutputOptions {
  json?: boolean;
  dryRun?: boolean;
  quiet?: boolean;
}

/** What a command has to work with. */
export interface Session {
  api: ApiClient;
  progress: Progress;
  isDryRun: boolean;
  /** A command that works on several instances at once opens its packages through this. */
  packages?: { open(key: string, open: () => Promise<PackageSource>): Promise<PackageSource> };
}

/** What a command has to say, to a program and to a person. */
export interface Result {
  json: object;
  print(): void;
  /** Why the command has failed, although it has a result. */
  failure?: string;
  /** This is for a command whose exit status is an answer. */
  exitCode?: number;
}

export const NOTHING_CHANGED = 'This was a dry run, which has changed nothing.';

/** A result that a person gets as a few lines. */
export function told({ isDryRun }: Session, json: object, ...lines: string[]): Result {
  if (!isDryRun) return { json, print: () => printLines(...lines) };
  return { json: { dryRun: true, ...json }, print: () => printLines(...lines, NOTHING_CHANGED) };
}

/** This remembers what a command has added to Gybe so far. */
export interface Undo {
  add(what: string, remove: () => Promise<unknown>): void;
  /** From here on, what has been added stays. */
  forget(): void;
}

/** If `work` fails, what it has added is removed again, the latest first. */
export async function withUndo<T>({ progress }: Session, work: (undo: Undo) => Promise<T>) {
  const added = new Map<string, () => Promise<unknown>>();
  try {
    return await work({
      add: (what, remove) => added.set(what, remove),
      forget: () => added.clear(),
    });
  } catch (error) {
    // A Gybe that does not answer would keep each removal waiting too.
    for (const [what, remove] of error instanceof NoAnswer ? [] : [...added].reverse()) {
      await remove().then(
        () => progress.line(`Removed ${what} again.`),
        (cause: unknown) => progress.warn(`Could not remove ${what} again: ${messageOf(cause)}`),
      );
    }
    throw error;
  }
}

/** Prints a command's result or, with `--json`, its error. A failure is thrown on. */
export async function present(
  { json, quiet }: OutputOptions,
  work: (progress: Progress) => Promise<Result>,
): Promise<void> {
  const progress = new Progress(quiet);
  for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
    process.once(signal, () => {
      progress.stop();
      process.exit(code);
    });
  }
  const result = await work(progress)
    .finally(() => progress.stop())
    .catch((error: unknown) => {
      if (json) printJson({ error: describe(error) });
      throw error;
    });
  const { failure } = result;
  if (json) printJson(failure ? { ...result.json, error: { detail: failure } } : result.json);
  else result.print();
  if (failure) throw new Error(failure);
  process.exitCode = result.exitCode;
}

export function presentConnected(
  options: OutputOptions & ConnectionOptions,
  work: (session: Session) => Promise<Result>,
): Promise<void> {
  return present(options, async (progress) => {
    const api = await connect(options);
    api.onDelay = (reason) => progress.line(`Trying again. ${reason}`);
    return work({ api, progress, isDryRun: options.dryRun ?? false });
  });
}

function describe(error: unknown) {
  const detail = messageOf(error);
  if (error instanceof SourceError) return { detail, file: error.file, line: error.line };
  return error instanceof Refusal ? { detail, status: error.status } : { detail };
}
