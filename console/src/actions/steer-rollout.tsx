import type { Rollout } from '@gybe/sol-models';
import { useState } from 'preact/hooks';
import { request } from '../api/routes.js';
import { Notice } from '../parts/badge.js';
import { counted } from '../words.js';
import { ActionButton, Confirm } from './action.js';

interface Command {
  label: string;
  isOffered: (rollout: Rollout) => unknown;
  meaning: (rollout: Rollout) => string;
  isDestructive?: boolean;
}

const COMMANDS = {
  approve: {
    label: 'Approve',
    isOffered: ({ waitingFor }) => waitingFor === 'approval',
    meaning: ({ wave, waveTotals: totals }) =>
      `Wave ${wave} has passed its gates. Wave ${wave + 1} begins, and changes ` +
      `${counted((totals[wave] ?? 0) - (totals[wave - 1] ?? 0), 'more site')}.`,
  },
  resume: {
    label: 'Resume',
    isOffered: ({ state, sites }) =>
      state === 'PAUSED' || (state === 'INCOMPLETE' && (sites['left-behind'] ?? sites.failed)),
    meaning: () => 'It goes on, and tries again the sites that have failed or were left behind.',
  },
  pause: {
    label: 'Pause',
    isOffered: ({ state }) => state === 'RUNNING',
    meaning: () => 'No further site is changed. Those that are changing or soaking go on.',
  },
  abort: {
    label: 'Abort',
    isOffered: ({ state }) => ['RUNNING', 'PAUSED', 'ROLLING_BACK'].includes(state),
    meaning: () =>
      'It ends for good. Sites that have the change keep it, and a change that has failed halfway is undone.',
    isDestructive: true,
  },
  rollback: {
    label: 'Roll back',
    isOffered: ({ state, sites }) =>
      state !== 'ROLLING_BACK' &&
      (['changing', 'soaking', 'updated', 'failed', 'stuck', 'left-behind'] as const).some(
        (each) => sites[each],
      ),
    meaning: () => 'Every site that has the change goes back to its earlier revision.',
    isDestructive: true,
  },
} satisfies Record<string, Command>;

type Name = keyof typeof COMMANDS;

export function RolloutActions({ rollout }: { rollout: Rollout }) {
  // Kept here, as a dialog must outlast its button.
  const [opened, setOpened] = useState<{ name: Name; seen: Rollout }>();
  return (
    <>
      {(Object.keys(COMMANDS) as Name[])
        .filter((name) => COMMANDS[name].isOffered(rollout))
        .map((name) => (
          <ActionButton
            key={name}
            label={COMMANDS[name].label}
            isPrimary={name === 'approve' || name === 'resume'}
            onClick={() => setOpened({ name, seen: rollout })}
          />
        ))}
      {opened && <Steer {...opened} rollout={rollout} onClose={() => setOpened(undefined)} />}
    </>
  );
}

interface SteerProps {
  name: Name;
  /** As it was when the dialog opened. */
  seen: Rollout;
  rollout: Rollout;
  onClose: () => void;
}

function Steer({ name, seen, rollout, onClose }: SteerProps) {
  const { label, isOffered, meaning, isDestructive }: Command = COMMANDS[name];
  // An approval is of the wave that the person has looked at, and of no later one.
  const isReady = Boolean(isOffered(rollout)) && (name !== 'approve' || rollout.wave === seen.wave);
  return (
    <Confirm
      title={`${label} ${name === 'approve' ? `wave ${seen.wave + 1}` : 'the rollout'}`}
      verb={label}
      request={requestFor(name, seen)}
      {...{ isDestructive, isReady, onClose }}
    >
      <p>{meaning(seen)}</p>
      {!isReady && <Notice tone="warn">The rollout has moved on meanwhile.</Notice>}
    </Confirm>
  );
}

function requestFor(name: Name, { id, wave }: Rollout) {
  const params = { id };
  switch (name) {
    case 'approve':
      return request('POST /gybe/v1/rollouts/{id}/approve', { params, body: { afterWave: wave } });
    case 'rollback':
      return request('POST /gybe/v1/rollouts/{id}/rollback', { params, body: {} });
    default:
      return request(`POST /gybe/v1/rollouts/{id}/${name}`, { params });
  }
}
