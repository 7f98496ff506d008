import { Argument, type Command, type Option } from 'commander';
import type { ConnectionOptions } from './client/connection.js';

// A shell's script only passes the words on, so it stays right through upgrades. The answer has a
// word to a line. Where it has none, the shell completes file names.

const SCRIPTS = {
  bash: `_gybe() {
  local words
  read -ra words <<<"\${COMP_LINE:0:COMP_POINT}"
  [[ \${COMP_LINE:COMP_POINT-1:1} == ' ' ]] && words+=('')
  mapfile -t COMPREPLY < <(gybe __complete -- "\${words[@]:1}" 2>/dev/null)
  # Bash replaces only what follows the last colon.
  local head=\${words[-1]%"\${words[-1]##*:}"}
  COMPREPLY=("\${COMPREPLY[@]#"$head"}")
}
complete -o default -F _gybe gybe`,
  zsh: `_gybe() {
  local -a found=(\${(f)"$(gybe __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _gybe gybe`,
  fish: `function __gybe
  set -l word (commandline -ct)
  gybe __complete -- (commandline -opc)[2..] "$word" 2>/dev/null | string match -r '.+'
  or __fish_complete_path "$word"
end
complete -c gybe -f -a '(__gybe)'`,
};

/** A Gybe that is away must not hold the prompt for longer. */
const PATIENCE_MS = 3000;
const MAX_NAMES = 200;
/** Bash puts a word on the command line unquoted, and other people name instances. */
const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description('Print the script that completes commands in a shell')
    .addArgument(new Argument('<shell>', 'Your shell').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => console.log(SCRIPTS[shell]));

  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => {
      setTimeout(() => process.exit(), PATIENCE_MS).unref();
      const typed = words.at(-1) ?? '';
      const found = await candidates(program, words.slice(0, -1), typed);
      for (const word of found)
        if (word.startsWith(typed) && PLAIN_WORD.test(word)) console.log(word);
    });
}

async function candidates(program: Command, words: string[], typed: string): Promise<string[]> {
  const { command, given, count, pending } = parse(program, words);
  const help = command.createHelp();
  const namesOf = (what: string) => savedNames(what, typed, given);
  // `--context` is a kubeconfig's.
  if (pending) return pending.argChoices ?? namesOf(pending.name().replace(/^context$/, ''));
  if (typed.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  if (command.commands.length > 0) return help.visibleCommands(command).map((each) => each.name());
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[count] ?? (last?.variadic ? last : undefined);
  return argument?.argChoices ?? namesOf(argument?.name() ?? '');
}

/** `count` is of the arguments so far, and `pending` is an option that lacks its value. */
function parse(program: Command, words: string[]) {
  const given: Record<string, string> = {};
  let [command, count] = [program, 0];
  let pending: Option | undefined;
  for (const word of words) {
    const subcommand = command.commands.find((each) => each.name() === word);
    if (pending) [given[pending.attributeName()], pending] = [word, undefined];
    else if (subcommand) command = subcommand;
    else if (!word.startsWith('-')) count++;
    else pending = command.options.find((o) => o.required && [o.long, o.short].includes(word));
  }
  for (const option of command.options) {
    const value = option.envVar && process.env[option.envVar];
    if (value) given[option.attributeName()] ??= value;
  }
  return { command, given, count, pending };
}

async function savedNames(what: string, typed: string, options: ConnectionOptions) {
  if (what === 'context' || what === 'gybe-context') {
    const { readContexts } = await import('./client/contexts/file.js');
    return (await readContexts()).contexts.map(({ name }) => name);
  }
  if (!/^(instances?|vim)$/.test(what)) return [];
  const api = await (await import('./client/contexts/target.js')).connect(options);
  if (what === 'vim') return (await api.list('GET /v1.0/vims')).map(({ name }) => name);
  const query = { search: typed, limit: String(MAX_NAMES) };
  const { items } = await api.request('GET /gybe/v1/overview/instances', { query });
  return items.map(({ vnfInstanceName, id }) => vnfInstanceName ?? id);
}
