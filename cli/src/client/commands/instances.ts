import { Option, type Command } from 'commander';
import type { HealOptions, ScaleOptions, TerminateOptions } from '../instances/changes.js';
import type { ConfigureOptions } from '../instances/configure.js';
import type { DeployOptions } from '../instances/deploy.js';
import type { SyncOptions } from '../instances/drift.js';
import type { AdoptOptions } from '../instances/releases.js';
import type { UpdateOptions } from '../instances/update.js';
import type { ListOptions } from '../instances/views.js';
import type { WaitOptions } from '../operations/perform.js';
import { addHistoryCommands } from './history.js';
import {
  nonEmpty,
  runs,
  selectorOption,
  wholeNumber,
  withReason,
  withTimeout,
  withWaitOptions,
  withChangeOptions,
} from './options.js';
import { kubernetesLabels, RULE_OPTIONS, withRuleOptions } from './rule-options.js';
import {
  repeated,
  SOURCE_HELP,
  VALUES_OPTIONS,
  withScalingOptions,
  withSourceOptions,
  withValuesOptions,
} from './source-options.js';

const SOURCE_OR_PACKAGE = `${SOURCE_HELP}. Or a package: its folder, zip or id`;
const changes = () => import('../instances/changes.js');
const drift = () => import('../instances/drift.js');
const releases = () => import('../instances/releases.js');
const views = () => import('../instances/views.js');

export function addInstanceCommands(program: Command): void {
  const onInstance = (name: string, help: string) =>
    program.command(name).description(help).argument('<instance>', "Its name, id or id's prefix");

  addDeploy(
    program
      .command('deploy')
      .description('Bring a chart, manifests or a package up as an instance'),
  );
  runs<ListOptions>(
    program
      .command('list')
      .description('List the instances, with their health')
      .addOption(selectorOption('Only those whose labels match, such as region=north,!canary'))
      .option('--show-labels', 'Add a column of labels')
      .option('--filter <filter>', 'A SOL013 filter, such as (cont,vnfInstanceName,edge)'),
    async (session, options) => (await views()).listInstances(session, options),
  );
  runs(
    onInstance('show', 'Show an instance, its health, VNFCs, drift and last operations'),
    async (session, _options, [text = '']) => (await views()).showInstance(session, text),
  );
  runs<{ selector?: string }>(
    program
      .command('label')
      .description("Show, set or remove an instance's labels")
      .argument('[instance]', "Its name, id or id's prefix")
      .argument('[labels...]', 'key=value sets one, and key- removes one')
      .addOption(selectorOption('Instead of one instance, all whose labels match')),
    async (session, options, args) =>
      (await import('../labels.js')).label(session, 'vnf_instances', args, options),
  );
  addScale(onInstance('scale', 'Scale an instance'));
  addHeal(onInstance('heal', 'Replace VNFCs, or restore what is missing'));
  addDiff(onInstance('diff', 'Show its drift. Exits 1 if there is any, and 2 on an error'));
  addSync(onInstance('sync', 'Take its drift back, or end a half-made change'));
  addUpdate(onInstance('update', 'Move an instance to another version, or change its values'));
  addConfigure(onInstance('configure', "Change an instance's configurable properties"));
  addHistoryCommands(program);
  addTerminate(onInstance('terminate', 'Remove an instance from its VIM'));
  addAdopt(
    program.command('adopt').description('Take over a running Helm release, with no restart'),
  );
  runs<WaitOptions>(
    withTimeout(onInstance('disown', "Hand an instance's Helm release back, running")),
    async (session, options, [text = '']) => (await releases()).disown(session, text, options),
  );
}

function addDeploy(command: Command): void {
  command
    .argument('<source>', SOURCE_OR_PACKAGE)
    .option('--name <name>', "The instance's name, instead of the source's", nonEmpty)
    .option('--release <name>', "The Helm release's name, instead of the instance's", nonEmpty)
    .option('--kubeconfig <file>', 'Deploy to this cluster, as after `gybe vim add`')
    .option('--context <name>', "Instead of the kubeconfig's current context")
    .addOption(new Option('--vim <vim>', 'Instead of the default VIM').conflicts('kubeconfig'))
    .option('-n, --namespace <name>', "Instead of the manifests' or the context's", nonEmpty)
    .option('--label <key=value>', 'A label of the instance. Repeat it for more', repeated)
    .option('--flavour <id>', 'The deployment flavour', nonEmpty)
    .option('--level <id>', 'The instantiation level', nonEmpty);
  runs<DeployOptions>(
    withWaitOptions(withRequestOptions(command)),
    async (session, options, [path = '']) =>
      (await import('../instances/deploy.js')).deploy(session, path, options),
  );
}

function addAdopt(command: Command): void {
  const observe = new Option('--observe', 'Leave it to Flux or Argo CD, and only heal its Pods');
  command
    .argument('<release>', "The release's name")
    .option('-n, --namespace <name>', "Instead of the context's", nonEmpty)
    .option('--chart <source>', 'Its chart, if that has subcharts', nonEmpty)
    .addOption(observe.conflicts(['chart', 'autoScale']))
    .option('--name <name>', "The instance's name, instead of the release's", nonEmpty)
    .option('--kubeconfig <file>', 'It runs on this cluster, as after `gybe vim add`')
    .option('--context <name>', "Instead of the kubeconfig's current context")
    .addOption(new Option('--vim <vim>', 'Instead of the default VIM').conflicts('kubeconfig'))
    .option('--auto-heal', 'Let alerts heal it')
    .option('--auto-scale', 'Let alerts scale it');
  runs<AdoptOptions>(
    withWaitOptions(withSourceOptions(command)),
    async (session, options, [name = '']) => (await releases()).adopt(session, name, options),
  );
}

function addScale(command: Command): void {
  const steps = wholeNumber(1, ' An aspect goes before the option.');
  const ways = [
    new Option('--out [steps]', 'Add a step, or several').argParser(steps),
    new Option('--in [steps]', 'Remove a step, or several').argParser(steps),
    new Option('--to <level>', 'Go to this scale level').argParser(wholeNumber(0)),
    new Option('--level <id>', 'Take every aspect to this instantiation level'),
  ];
  command.argument('[aspect]', 'Needed if the instance has several');
  for (const way of ways) {
    command.addOption(
      way.conflicts(ways.filter((each) => each !== way).map((each) => each.name())),
    );
  }
  runs<ScaleOptions>(withChangeOptions(command), async (session, options, [text = '', aspect]) =>
    (await changes()).scale(session, [text, aspect], options),
  );
}

function addHeal(command: Command): void {
  const restoreOnly = new Option(
    '--restore-only',
    'Make missing objects again, and replace no VNFC',
  );
  command
    .argument('[vnfcs...]', 'Pods, servers, VNFCs or whole VDUs')
    .option('--all', 'Replace every VNFC')
    .addOption(restoreOnly.conflicts(['all', 'withStorage', 'force']))
    .option('--force', 'Replace them all at once, whatever their disruption budgets say')
    .option('--with-storage', 'Replace their volumes too, whose data is lost')
    .option('--cause <text>', "The reason, for the operation's record");
  runs<HealOptions>(withChangeOptions(command), async (session, options, [text = '', ...names]) =>
    (await changes()).heal(session, [text, names], options),
  );
}

/** The exit status is that of diff(1) and of `kubectl diff`. */
function addDiff(command: Command): void {
  const TROUBLE = 2;
  command
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : TROUBLE))
    .hook('preAction', () => void (process.exitCode = TROUBLE));
  runs(command, async (session, _options, [text = '']) => (await drift()).diff(session, text));
}

function addSync(command: Command): void {
  command.option('--cause <text>', "The reason, for the operation's record");
  runs<SyncOptions>(withChangeOptions(command), async (session, options, [text = '']) =>
    (await drift()).sync(session, text, options),
  );
}

function addUpdate(command: Command): void {
  const configOnly = new Option('--config-only', 'Apply only images, ConfigMaps and Secrets');
  const others = ['request', 'manifest', 'chart', 'autoHeal', 'autoScale', 'autoSync', 'monitor'];
  command
    .argument('[source]', SOURCE_OR_PACKAGE)
    .addOption(configOnly.conflicts([...others, ...VALUES_OPTIONS, ...RULE_OPTIONS, 'resetValues']))
    .option('--reset-values', 'Drop the values that were given before');
  runs<UpdateOptions>(
    withChangeOptions(withRequestOptions(command)),
    async (session, options, [text = '', path]) =>
      (await import('../instances/update.js')).update(session, [text, path], options),
  );
}

function addConfigure(command: Command): void {
  command
    .option('-f, --values <file>', 'A YAML file of properties, or - for stdin', repeated)
    .option('--set <key=value>', 'Properties, with commas between. null unsets one', repeated)
    .option('--set-string <key=value>', 'The same, but each stays text', repeated);
  runs<ConfigureOptions>(
    withWaitOptions(withReason(command)),
    async (session, options, [text = '']) =>
      (await import('../instances/configure.js')).configure(session, text, options),
  );
}

function addTerminate(command: Command): void {
  command
    .addOption(new Option('--force', 'Give the VNFCs no time to stop').conflicts('grace'))
    .option('--grace <seconds>', 'Give them no more than this', wholeNumber(0))
    .option('--delete', "Delete the instance's record too");
  runs<TerminateOptions>(withChangeOptions(command), async (session, options, [text = '']) =>
    (await changes()).terminate(session, text, options),
  );
}

function withMonitorOptions(command: Command): Command {
  const option = (flags: string, help: string) =>
    new Option(flags, help).helpGroup('Prometheus rules:');
  command
    .addOption(option('--monitor', 'Give it a PrometheusRule. Each option below implies this'))
    .addOption(option('--no-monitor', 'Do not, or take it away'));
  const label = option('--rule-label <name=value>', 'A label by which Prometheus selects it');
  return withRuleOptions(command).addOption(label.argParser(kubernetesLabels));
}

function withRequestOptions(command: Command): Command {
  const withValues = withValuesOptions(withReason(command));
  return withSourceOptions(withMonitorOptions(withScalingOptions(withValues)))
    .option('--auto-sync', 'Take drift back unasked')
    .option('--no-auto-sync', 'Do not')
    .option('--manifest <path>', 'A manifest in the package. Repeat it for more', repeated)
    .addOption(
      new Option('--chart <path>', 'A chart in the package')
        .argParser(nonEmpty)
        .conflicts('manifest'),
    )
    .option('--request <file>', "The API's request as JSON or YAML, whole or in part");
}
