import { Option, type Command } from 'commander';
import type { HistoryOptions, RollbackOptions } from '../instances/history.js';
import { runs, wholeNumber, withReason, withChangeOptions } from './options.js';

const history = () => import('../instances/history.js');

export function addHistoryCommands(program: Command): void {
  const onInstance = (name: string, help: string) =>
    program.command(name).description(help).argument('<instance>', "Its name, id or id's prefix");
  const revision = wholeNumber(1);

  runs<HistoryOptions>(
    onInstance('history', "List an instance's revisions, oldest first")
      .option('--diff <revision>', 'Show what this one changed in the objects', revision)
      .option('--from <revision>', 'Compare with this one, not the one deployed before', revision)
      .addOption(
        new Option('--forget <revision>', 'Delete this one, which frees its package')
          .argParser(revision)
          .conflicts('diff'),
      ),
    async (session, options, [text = '']) => (await history()).showHistory(session, text, options),
  );

  runs<{ revision?: number }>(
    onInstance('values', "Show an instance's values, with secrets masked").option(
      '--revision <revision>',
      'Instead of the deployed one',
      revision,
    ),
    async (session, options, [text = '']) => (await history()).showValues(session, text, options),
  );

  const rollback = onInstance('rollback', 'Take the last change back: stuck, half made or complete')
    .option('--to <revision>', "Bring this revision's package and values back", revision)
    .option('--delete-data', 'Delete the volumes that the revision does not have');
  runs<RollbackOptions>(
    withChangeOptions(withReason(rollback)),
    async (session, options, [text = '']) => (await history()).rollBack(session, text, options),
  );
}
