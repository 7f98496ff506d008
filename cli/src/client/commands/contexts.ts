import type { Command } from 'commander';
import { withTlsOptions } from '../connection.js';
import type { LoginOptions } from '../contexts/login.js';
import type { Result } from '../session.js';
import { nonEmpty } from './options.js';

/** Finishes a command that needs no connection of the usual kind. */
function runsAlone(command: Command, work: (args: string[]) => Promise<Result>): void {
  command.option('--json', 'Print the result or the error as JSON').action(async () => {
    const { present } = await import('../session.js');
    await present(command.opts(), () => work(command.args));
  });
}

export function addContextCommands(program: Command): void {
  const logins = () => import('../contexts/login.js');
  const choices = () => import('../contexts/choose.js');

  const login = program
    .command('login')
    .description('Sign in to a Gybe, and make it the current context')
    .argument('[url]', "api-server's address. By default the current context's")
    .option('--name <name>', "The context's name, instead of the host", nonEmpty)
    .option('--token-file <file>', 'Use the token in this file, or - for standard input', nonEmpty);
  runsAlone(withTlsOptions(login), async ([url]) =>
    (await logins()).logIn(url, login.opts<LoginOptions>()),
  );

  const logout = program
    .command('logout')
    .description("Forget a context's tokens")
    .argument('[context]', 'By default the current one');
  runsAlone(logout, async ([name]) => (await logins()).logOut(name, false));

  const group = program.command('context').description('List, choose and remove saved Gybes');
  const list = group.command('list', { isDefault: true });
  runsAlone(list.description('List the contexts (the default)'), async () =>
    (await choices()).listContexts(),
  );
  const onContext = (name: string, help: string) =>
    group.command(name).description(help).argument('<context>', 'Its name');
  runsAlone(onContext('use', 'Send later commands to this context'), async ([name = '']) =>
    (await choices()).useContext(name),
  );
  runsAlone(onContext('remove', 'Sign out of a context, and forget it'), async ([name = '']) =>
    (await logins()).logOut(name, true),
  );
}
