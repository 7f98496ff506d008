import { type Command, InvalidArgumentError, Option, type OutputConfiguration } from 'commander';
import { withConnectionOptions, type ConnectionOptions } from '../connection.js';
import type { OutputOptions, Result, Session } from '../session.js';
import { printable, printableJson } from '../printable.js';

// Everything in this folder is loaded for help, so it imports the code of a command only to run it.

export type ClientOptions = OutputOptions & ConnectionOptions;

export function withOutputOptions(command: Command): Command {
  const option = (flags: string, help: string) => new Option(flags, help).helpGroup('Output:');
  return command
    .addOption(option('--json', 'Print the result or the error as JSON'))
    .addOption(option('--dry-run', 'Say what would happen, and change nothing'))
    .addOption(option('-q, --quiet', 'Show no progress'));
}

/** Finishes a command that talks to Gybe. `work` gets the command, for its arguments and options. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- commander's options are untyped
export function runs<Options>(
  command: Command,
  work: (session: Session, options: Options, args: string[]) => Promise<Result>,
): void {
  withConnectionOptions(withOutputOptions(command)).action(async () => {
    const { presentConnected } = await import('../session.js');
    const options = command.opts<ClientOptions>();
    await presentConnected(options, (session) => work(session, options as Options, command.args));
  });
}

export function withWaitOptions(command: Command): Command {
  return withTimeout(command.option('--no-wait', 'Return once the operation is accepted'));
}

/** For a command that may take VNFCs away. */
export function withChangeOptions(command: Command): Command {
  return withWaitOptions(command.option('--no-coordination', 'Do not ask the function to drain'));
}

export function withTimeout(command: Command): Command {
  const help = 'Stop waiting and fail after this long. The operation goes on';
  return command.option('--timeout <seconds>', help, wholeNumber(1));
}

export function withReason(command: Command): Command {
  return command.option('--reason <text>', "Why, for the instance's history", nonEmpty);
}

export function withLimit(command: Command): Command {
  return command
    .option('--limit <count>', 'Show this many of the newest', wholeNumber(1), 20)
    .option('--all', 'Show them all');
}

export function selectorOption(help: string): Option {
  return new Option('-l, --selector <selector>', help).argParser(nonEmpty);
}

/** An unset shell variable must not stand for a default, such as another namespace. */
export function nonEmpty(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError('It must not be empty.');
}

export function wholeNumber(least: number, advice = ''): (text: string) => number {
  return (text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.${advice}`);
  };
}

/** A mistake on the command line is told like any other failure, and so as JSON where asked. */
export const USAGE_OUTPUT: OutputConfiguration = {
  outputError(message, write) {
    const detail = printable(message.replace(/^error: /, '').trim());
    // The parser has stopped at the mistake, maybe before it came to this option.
    if (process.argv.includes('--json')) console.log(printableJson({ error: { detail } }));
    write(`gybe: ${detail}\n`);
  },
};
