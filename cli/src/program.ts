import { flagOf, SETTING_NAMES, Settings, variableOf } from '@gybe/service-kit/settings';
import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addAuditCommand, addHoldCommands } from './client/commands/administration.js';
import { addPackageCommands, addVimCommands } from './client/commands/catalog.js';
import { addContextCommands } from './client/commands/contexts.js';
import { addApplyCommand } from './client/commands/fleet.js';
import { addInstanceCommands } from './client/commands/instances.js';
import { addAutomationCommands, addOperationCommands } from './client/commands/operations.js';
import { runs, USAGE_OUTPUT, wholeNumber } from './client/commands/options.js';
import { addRolloutCommands } from './client/commands/rollouts.js';
import { addSnapshotCommands } from './client/commands/snapshots.js';
import { addCompletionCommands } from './completion.js';
import type { DemoOptions } from './demo/demo.js';
import type { ImportOptions } from './import-tacker/import-tacker.js';
import { addRulesCommand } from './rules/command.js';
import type { ServiceName } from './services.js';

/** Each command imports what it needs when it runs, so that help is instant. */
export function createProgram(): Command {
  const program = new Command('gybe').description(manifest.description).version(manifest.version);
  // After a command, `--version` is that of a chart.
  program.configureOutput(USAGE_OUTPUT).enablePositionalOptions();

  program.commandsGroup('Using Gybe:');
  addInstanceCommands(program);
  addApplyCommand(program);
  addSnapshotCommands(program);
  addRolloutCommands(program);
  addOperationCommands(program);
  addAutomationCommands(program);
  addPackageCommands(program);
  addVimCommands(program);
  addRulesCommand(program);
  addAuditCommand(program);
  addContextCommands(program);
  addCompletionCommands(program);

  program.commandsGroup('Running Gybe:');
  addServerCommands(program);
  addDemoCommand(program);
  addImportCommand(program);
  addBackupCommands(program);
  addHoldCommands(program);
  addKeyCommands(program);
  return program.helpCommand(true);
}

function addServerCommands(program: Command): void {
  commandWithSettings(program, 'serve', 'Run all three services in one process').action(
    async (flags: object) => {
      const { serve } = await import('./server-commands.js');
      await serve(await settingsFrom(flags));
    },
  );

  const services: Record<ServiceName, string> = {
    'api-server': 'Run the REST API, on MySQL and RabbitMQ',
    conductor: 'Run a conductor, which carries operations out',
    'alert-plugin': "Run the receiver of Alertmanager's webhooks",
  };
  for (const [name, description] of Object.entries(services)) {
    commandWithSettings(program, name, description).action(async (flags: object) => {
      const { runService } = await import('./server-commands.js');
      await runService(name as ServiceName, await settingsFrom(flags));
    });
  }

  commandWithSettings(program, 'migrate', 'Bring the database up to date').action(
    async (flags: object) => {
      const { migrateDatabase } = await import('./server-commands.js');
      await migrateDatabase(await settingsFrom(flags));
    },
  );
}

function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('Deploy, scale and heal an example CNF, and stop a bad version of it')
    .option('--kubeconfig <file>', "Use this file's current cluster")
    .option('--namespace <name>', 'Use this namespace instead of making a temporary one')
    .addOption(new Option('--sandbox', 'Use the in-memory sandbox VIM').conflicts('kubeconfig'))
    .addOption(
      new Option('--stay', 'Leave Gybe and its console running, until Ctrl-C').conflicts(
        'namespace',
      ),
    )
    .option('--port <number>', "api-server's port, instead of any free one", wholeNumber(1))
    .action(async (options: DemoOptions) => {
      const { runDemo } = await import('./demo/demo.js');
      await runDemo(options);
    });
}

function commandWithSettings(program: Command, name: string, description: string): Command {
  const command = program.command(name).description(description);
  command.addOption(new Option('--config <file>', 'YAML file of settings').env('GYBE_CONFIG'));
  for (const setting of SETTING_NAMES) {
    const schema = Settings.properties[setting];
    const value = schema.type === 'boolean' ? '[true|false]' : '<value>';
    const fallback = 'default' in schema ? `default: ${JSON.stringify(schema.default)}, ` : '';
    const help = `${schema.description ?? ''} (${fallback}env: ${variableOf(setting)})`;
    command.option(`${flagOf(setting)} ${value}`, help);
  }
  return command;
}

async function settingsFrom({ config, ...flags }: { config?: string }): Promise<Settings> {
  const { createLogger, loadSettings, unknownVariables } = await import('@gybe/service-kit');
  // An empty GYBE_CONFIG counts as unset, like any other variable.
  const file = config === '' ? undefined : config;
  const settings = loadSettings({ flags, env: process.env, file });
  for (const variable of unknownVariables(process.env)) {
    createLogger('warn').warn('A variable is not a setting, and has no effect', { variable });
  }
  return settings;
}

function addImportCommand(program: Command): void {
  const command = program
    .command('import-tacker')
    .description("Adopt a Tacker's VIMs, packages and instances, which keep running")
    .argument('<url>', "Tacker's address. OS_TOKEN holds its token, if it needs one")
    .option('--credentials <file>', 'YAML file of the VIM credentials that Tacker hides')
    .option('--gybe <url>', 'Another name for --url');
  command.on('option:gybe', (url: string) => command.setOptionValueWithSource('url', url, 'cli'));
  runs<ImportOptions>(command, async (session, options, [url = '']) =>
    (await import('./import-tacker/import-tacker.js')).importTacker(session, url, options),
  );
}

function addBackupCommands(program: Command): void {
  commandWithSettings(program, 'backup', 'Save the database to a private file, while Gybe runs')
    .argument('<file>', 'A new file, or - for standard output')
    .action(async (file: string, flags: object) => {
      const { backUp } = await import('./backup.js');
      await backUp(await settingsFrom(flags), file);
    });

  commandWithSettings(program, 'restore', 'Fill the database from a backup, and put Gybe on hold')
    .argument('<file>', 'A backup of either kind of database, or - for standard input')
    .option('--replace', 'Delete what the database has')
    .action(async (file: string, { replace = false, ...flags }: { replace?: boolean }) => {
      const { restore } = await import('./backup.js');
      await restore(await settingsFrom(flags), file, replace);
    });
}

function addKeyCommands(program: Command): void {
  const keys = program.command('keys').description('Look after the key that encrypts credentials');

  commandWithSettings(keys, 'status', 'Show the keys in use, and which services have them').action(
    async (flags: object) => {
      const { showKeys } = await import('./keys.js');
      await showKeys(await settingsFrom(flags));
    },
  );

  commandWithSettings(
    keys,
    'rotate',
    'Re-encrypt everything with GYBE_SECRET_KEY, or with a new key in the data folder, ' +
      'and retire the old key',
  ).action(async (flags: object) => {
    const { rotate } = await import('./keys.js');
    await rotate(await settingsFrom(flags));
  });
}
