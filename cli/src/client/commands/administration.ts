import { InvalidArgumentError, Option, type Command } from 'commander';
import type { AuditOptions } from '../audit.js';
import type { Decision } from '../hold.js';
import { nonEmpty, runs, withLimit } from './options.js';

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

export function addAuditCommand(program: Command): void {
  const audit = program
    .command('audit')
    .description('List who changed what, and what was refused, newest first')
    .argument('[instance]', 'Only what concerns this instance. A deleted one takes its whole id')
    .option('--caller <name>', 'Only what this caller did', nonEmpty)
    .option('--refused', 'Only what was refused')
    .option('--since <time>', 'Only from then on: 30m, 12h, 7d, or an RFC 3339 time', timeOf);
  runs<AuditOptions>(withLimit(audit), async (session, options, [text]) =>
    (await import('../audit.js')).listAudit(session, text, options),
  );
}

/** The server checks a time that is written out. */
function timeOf(text: string): string {
  const [, count, unit = ''] = /^(\d{1,5})([mhd])$/.exec(text) ?? [];
  if (count) return new Date(Date.now() - Number(count) * (UNIT_MS[unit] ?? 0)).toISOString();
  if (/^\d{4}-\d\d-\d\dT/.test(text)) return text;
  throw new InvalidArgumentError('It must be like 30m, 12h, 7d or 2030-01-01T00:00:00Z.');
}

const DECISIONS: Record<Decision, string> = {
  keep: 'Let a held operation go on after the release',
  abandon: 'End a held operation without touching its VIM',
};

export function addHoldCommands(program: Command): void {
  const group = program.command('hold').description('See and release the hold after a restore');
  const actions = () => import('../hold.js');

  const show = group.command('show', { isDefault: true });
  runs(show.description('List the held operations (the default)'), async (session) =>
    (await actions()).showHold(session),
  );
  for (const [name, help] of Object.entries(DECISIONS)) {
    const command = group.command(name).description(help).argument('<operation>', 'Its id');
    runs(command, async (session, _options, [id = '']) =>
      (await actions()).decideHeld(session, name as Decision, id),
    );
  }
  const undecided = new Option('--undecided <decision>', 'What becomes of the other operations');
  const release = group.command('release').description('Let Gybe act again');
  runs<{ undecided?: Decision }>(
    release.addOption(undecided.choices(Object.keys(DECISIONS))),
    async (session, options) => (await actions()).releaseHold(session, options.undecided),
  );
}
