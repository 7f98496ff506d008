import { InvalidArgumentError, Option, type Command } from 'commander';
import type { InitOptions } from '../packages/init.js';
import type { SignOptions } from '../packages/signatures.js';
import type { OutputOptions } from '../session.js';
import type { AddVimOptions } from '../vims/actions.js';
import { nonEmpty, runs, selectorOption, wholeNumber, withOutputOptions } from './options.js';
import {
  repeated,
  SOURCE_HELP,
  withScalingOptions,
  withSourceOptions,
  withValuesOptions,
} from './source-options.js';

// These commands keep what instances are made from, and what they run on.

export function addPackageCommands(program: Command): void {
  const group = program
    .command('package')
    .description('Write, check, sign, upload, list and delete packages');
  const actions = () => import('../packages/actions.js');
  const command = (name: string, help: string) => group.command(name).description(help);

  const init = command('init', 'Write the package of a chart or manifests, without a server')
    .argument('<source>', SOURCE_HELP)
    .requiredOption('--out <folder>', 'A new or empty folder', nonEmpty)
    .option('--kube-version <version>', 'The version of Kubernetes that a chart is told', nonEmpty)
    .option('--api-versions <name>', 'An API that it is told of. Repeat it for more', repeated);
  withOutputOptions(withSourceOptions(withScalingOptions(withValuesOptions(init)))).action(
    async (text: string, options: InitOptions) => {
      const { present } = await import('../session.js');
      const { initPackage } = await import('../packages/init.js');
      await present(options, (progress) => initPackage(progress, text, options));
    },
  );
  withOutputOptions(command('check', 'Check a package, without a server'))
    .argument('<package>', 'A folder or a zip')
    .option('--trust <file>', 'Require a signature that leads to these PEM authorities', nonEmpty)
    .action(async (path: string, options: OutputOptions & { trust?: string }) => {
      const { present } = await import('../session.js');
      const { checkPackage } = await import('../packages/check.js');
      await present(options, (progress) => checkPackage(progress, path, options.trust));
    });
  withOutputOptions(command('sign', 'Write a signed copy of a package, without a server'))
    .argument('<package>', 'A folder or a zip')
    .requiredOption('--key <file>', "The signer's private key, in PEM", nonEmpty)
    .requiredOption('--cert <file>', 'Its certificate and any intermediates, in PEM', nonEmpty)
    .option('--passphrase-file <file>', 'For an encrypted key. - is stdin', nonEmpty)
    .requiredOption('--out <file>', 'A new zip', nonEmpty)
    .option('--wrap', 'Sign the whole zip in a wrapper, instead of its manifest')
    .action(async (path: string, options: SignOptions) => {
      const { present } = await import('../session.js');
      const { sign } = await import('../packages/signatures.js');
      await present(options, (progress) => sign(progress, path, options));
    });
  runs(
    command('upload', 'Check a package and onboard it').argument('<package>', 'A folder or a zip'),
    async (session, _options, [path = '']) => (await actions()).uploadPackage(session, path),
  );
  runs(command('list', 'List the packages'), async (session) =>
    (await actions()).listPackages(session),
  );
  runs(
    command('delete', 'Delete a package that no instance uses').argument(
      '<id>',
      'Its id or descriptor_id',
    ),
    async (session, _options, [id = '']) => (await actions()).deletePackage(session, id),
  );
}

const OF_KUBECONFIG = ['kubeconfig', 'context', 'bootstrap'];

function namespaces(name: string, earlier: string[] = []): string[] {
  if (/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(name)) return [...earlier, name];
  throw new InvalidArgumentError('It must be one name of lower-case letters, digits and hyphens.');
}

function withLoginOptions(add: Command): Command {
  return add
    .option('--kubeconfig <file>', 'A cluster. Its credentials are stored in Gybe, encrypted')
    .option('--context <name>', 'Instead of the current context')
    .option('--bootstrap', 'Store none of them: use them once to make a ServiceAccount for Gybe')
    .option(
      '--token-hours <hours>',
      "The life of that account's tokens, instead of 24",
      wholeNumber(1),
    )
    .addOption(
      new Option(
        '--in-cluster',
        "The cluster that Gybe runs in, as its Pod's ServiceAccount",
      ).conflicts(OF_KUBECONFIG),
    )
    .addOption(
      new Option('--cloud <name>', 'An OpenStack cloud in clouds.yaml').conflicts([
        ...OF_KUBECONFIG,
        'inCluster',
        'namespace',
      ]),
    )
    .option(
      '-n, --namespace <name>',
      'Where instances go. Repeat it for more: the first is the default',
      namespaces,
    )
    .option('--name <name>', "Instead of the context's or the cloud's name", nonEmpty)
    .option('--label <key=value>', 'A label of the VIM. Repeat it for more', repeated)
    .option('--default', 'Make it the default VIM, as the first one is anyway');
}

export function addVimCommands(program: Command): void {
  const group = program
    .command('vim')
    .description('Register, check, list, label and delete clusters and clouds');
  const actions = () => import('../vims/actions.js');
  const command = (name: string, help: string) => group.command(name).description(help);

  runs<AddVimOptions>(
    withLoginOptions(command('add', 'Register a VIM, or renew its credentials')),
    async (session, options) => (await actions()).addVim(session, options),
  );
  runs<{ namespace?: string[] }>(
    command(
      'check',
      'Log in to a VIM, list the rights that it lacks, and tell when its credentials end',
    )
      .argument('[vim]', 'Its name or id, if it is not the default')
      .option(
        '-n, --namespace <name>',
        'Instead of those it was added with. Repeat it for more',
        namespaces,
      ),
    async (session, { namespace }, [vim]) =>
      (await import('../vims/check.js')).checkVim(session, vim, namespace),
  );
  runs<{ selector?: string }>(
    command('list', 'List the VIMs').addOption(selectorOption('Only those whose labels match')),
    async (session, { selector }) => (await actions()).showVims(session, selector),
  );
  runs<{ selector?: string }>(
    command('label', "Show, set or remove a VIM's labels, which its instances inherit")
      .argument('[vim]', 'Its name or id')
      .argument('[labels...]', 'key=value sets one, and key- removes one')
      .addOption(selectorOption('Instead of one VIM, all whose labels match')),
    async (session, options, args) =>
      (await import('../labels.js')).label(session, 'vims', args, options),
  );
  runs<{ clear?: boolean }>(
    command('windows', 'Show or set the maintenance windows in which rollouts may change a VIM')
      .argument('<vim>', 'Its name or id')
      .argument('[windows...]', "Each like 'Mon-Fri 22:00-04:00 Europe/Berlin'")
      .option('--clear', 'Remove them all, so that it is always open'),
    async (session, options, args) =>
      (await import('../rollouts/windows.js')).vimWindows(session, args, options),
  );
  runs(
    command('delete', 'Forget a VIM that no instance is on').argument('<vim>', 'Its name or id'),
    async (session, _options, [vim = '']) => (await actions()).deleteVim(session, vim),
  );
}
