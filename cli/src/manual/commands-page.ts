import { join } from 'node:path';
import { flagOf, SETTING_NAMES } from '@gybe/service-kit/settings';
import { Command, type Option } from 'commander';
import { format, resolveConfig } from 'prettier';
import { withOutputOptions } from '../client/commands/options.js';
import { withConnectionOptions } from '../client/connection.js';
import { createProgram } from '../program.js';

export const COMMANDS_PAGE = join(import.meta.dirname, '../../../docs/reference/commands.md');

const INTRODUCTION = `# Commands

<!-- Made from the command-line definitions by \`npm run docs\`. -->

\`\`\`sh
gybe scale edge-gateway traffic --out --json | jq -r .operation.operationState
\`\`\`

Results go to stdout, and progress and errors to stderr. The exit status is 0 on success, 1 on failure, and
130 or 143 after a signal, which does not stop the operation. A command waits up to 2 minutes for a Gybe
that restarts, and a request that it repeats takes effect once.

## Common options

Commands that call the API take these options, and read your token from \`GYBE_TOKEN\`. Gybe is
looked for at \`--url\`; else at the [context](../how-to/secure.md#sign-people-in) that \`gybe login\` has
saved; else at \`http://127.0.0.1:9890\`, or on the port in \`GYBE_API_PORT\`.
`;

const COMMON_OPTIONS = withConnectionOptions(withOutputOptions(new Command())).options;
const SETTING_FLAGS = new Set(['--config', ...SETTING_NAMES.map(flagOf)]);

/** Renders the command reference. Options that many commands share are listed only once. */
export async function renderCommandsPage(): Promise<string> {
  const common = COMMON_OPTIONS.map((option) =>
    item(option.flags, option.description, env(option)),
  );
  const sections = runnableCommands(createProgram()).map(renderCommand);
  const options = { ...(await resolveConfig(COMMANDS_PAGE)), parser: 'markdown' };
  return format([INTRODUCTION, common.join('\n'), ...sections].join('\n\n'), options);
}

function runnableCommands(parent: Command): Command[] {
  const shown = parent.commands.filter((each) =>
    parent.createHelp().visibleCommands(parent).includes(each),
  );
  return shown.flatMap((each) => (each.commands.length ? runnableCommands(each) : each));
}

function renderCommand(command: Command): string {
  const isSetting = (option: Option) => SETTING_FLAGS.has(option.long ?? '');
  const isCommon = (option: Option) => COMMON_OPTIONS.some(({ flags }) => flags === option.flags);
  const takesSettings = command.options.some(({ long }) => long === '--config');
  const ownOptions = takesSettings
    ? command.options.filter((option) => !isSetting(option))
    : command.options.filter((option) => !isCommon(option));
  const items = [
    ...command.registeredArguments.map((argument) => {
      const name = argument.name() + (argument.variadic ? '...' : '');
      return item(argument.required ? `<${name}>` : `[${name}]`, argument.description, []);
    }),
    ...ownOptions.map((option) => item(option.flags, option.description, details(option))),
  ];
  const settings = takesSettings ? ' It takes the [settings](settings.md) as options.' : '';
  const summary = `${command.description()}.${settings}`;
  return [`## ${fullName(command)}`, summary, items.join('\n')].join('\n\n');
}

function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

function details(option: Option): string[] {
  return [
    ...(option.mandatory ? ['required'] : []),
    ...(option.argChoices ? [option.argChoices.map((choice) => `\`${choice}\``).join(', ')] : []),
    ...(option.defaultValue === undefined
      ? []
      : [`default ${JSON.stringify(option.defaultValue)}`]),
    ...env(option),
  ];
}

function env({ envVar }: Option): string[] {
  return envVar ? [`\`${envVar}\``] : [];
}

function item(name: string, description: string, notes: string[]): string {
  return `- \`${name}\`: ${description}${notes.length ? ` (${notes.join('; ')})` : ''}`;
}
