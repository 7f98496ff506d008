import { Option, type Command } from 'commander';
import type { CreateOptions, RevertOptions } from '../snapshots.js';
import { nonEmpty, runs, withReason, withWaitOptions } from './options.js';

const snapshots = () => import('../snapshots.js');
const NAMED = "Its name, id or id's prefix";

export function addSnapshotCommands(program: Command): void {
  const group = program
    .command('snapshot')
    .description("Keep an instance's revision, sizes and data, and go back to them");
  const onSnapshot = (name: string, help: string) =>
    group.command(name).description(help).argument('<snapshot>', NAMED);

  const create = group
    .command('create')
    .description('Take a snapshot of an instance, which goes on running')
    .argument('<instance>', NAMED)
    .option('--name <name>', 'What to call it', nonEmpty)
    .option('--class <name>', 'The VolumeSnapshotClass, on Kubernetes', nonEmpty)
    .option(
      '--exclude-volume <name>',
      'Leave this volume out. May be repeated',
      (name, earlier?: string[]) => [...(earlier ?? []), nonEmpty(name)],
    )
    .addOption(
      new Option('--exclude-data', 'Take only the revision and the sizes').conflicts([
        'class',
        'excludeVolume',
      ]),
    );
  runs<CreateOptions>(withWaitOptions(create), async (session, options, [text = '']) =>
    (await snapshots()).create(session, text, options),
  );

  runs(
    group
      .command('list')
      .description('List snapshots, oldest first')
      .argument('[instance]', 'Only those of this one'),
    async (session, _options, [text]) => (await snapshots()).list(session, text),
  );

  runs(onSnapshot('show', 'Show what a snapshot holds'), async (session, _options, [text = '']) =>
    (await snapshots()).show(session, text),
  );

  const revert = onSnapshot(
    'revert',
    'Bring its instance back to it. With data, that stops the instance, and discards newer data',
  ).option('--delete-data', 'Also delete the volumes that the snapshot does not have');
  runs<RevertOptions>(withWaitOptions(withReason(revert)), async (session, options, [text = '']) =>
    (await snapshots()).revert(session, text, options),
  );

  runs<{ keepData?: boolean }>(
    onSnapshot('delete', 'Delete a snapshot, with its data in the VIM').option(
      '--keep-data',
      'Leave the VIM alone, as when it is gone for good',
    ),
    async (session, options, [text = '']) => (await snapshots()).remove(session, text, options),
  );
}
